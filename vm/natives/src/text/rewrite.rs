//! Making changed copies of text.

use std::io::Write;

use goesc_runtime::{Items, OutOfMemory, Slice, Text};

use super::search;
use crate::scratch::{lend, lend_changed};
use crate::unicode::{self, Case};
use crate::{Env, utf8};

/// Lends the text in another case, and says whether that differs.
pub(super) fn to_case(text: Text, case: usize) -> (Slice, bool) {
    let case = Case::ALL[case];
    lend_changed(&text, |out| match case {
        _ if !text.is_ascii() => utf8::chars(&text).for_each(|(_, c, _)| utf8::push(out, unicode::to_case(c, case))),
        Case::Lower => out.extend(text.iter().map(u8::to_ascii_lowercase)),
        Case::Upper | Case::Title => out.extend(text.iter().map(u8::to_ascii_uppercase)),
    })
}

/// Lends the text with one `replacement` for each run of stray bytes.
pub(super) fn to_valid_utf8(text: Text, replacement: Text) -> Slice {
    lend(|out| {
        for (index, chunk) in text.utf8_chunks().enumerate() {
            out.extend_from_slice(chunk.valid().as_bytes());
            let continues_run = index > 0 && chunk.valid().is_empty();
            if !chunk.invalid().is_empty() && !continues_run {
                out.extend_from_slice(&replacement);
            }
        }
    })
}

/// Fills `out`, which has just the room, with `text` whose first `count` copies of `old` are `new`.
///
/// # Safety
/// `out` overlaps no other argument.
pub(super) unsafe fn fill_replaced(mut out: Items, text: Text, old: Text, new: Text, count: usize) {
    // SAFETY: the caller's promise.
    let mut out = unsafe { out.as_mut_slice() };
    let mut put = |bytes: &[u8]| out.write_all(bytes).expect("the caller measured the result");
    let mut rest = &*text;
    for done in 0..count {
        // An empty string is found at the start, and then after each character.
        let at = if old.is_empty() && done > 0 {
            utf8::decode(rest).1
        } else {
            search::first(rest, &old).expect("the caller counted the copies")
        };
        put(&rest[..at]);
        put(&new);
        rest = &rest[at + old.len()..];
    }
    put(rest);
}

/// In the index of a Replacer, the chain of the empty old strings follows those of the 256 first bytes.
const EMPTY_CHAIN: usize = 256;
const CHAINS: usize = EMPTY_CHAIN + 1;

/// Links a Replacer's pairs by the first byte of their old string, in argument order. The chains' heads come first,
/// then one link for each pair. A link is the place of the next pair's own link, or 0.
pub(super) fn index_pairs(env: &mut Env, pairs: Items<Text>) -> Result<Slice<u32>, OutOfMemory> {
    env.slice_with(CHAINS + pairs.len() / 2, |links: &mut [u32]| {
        for (pair, old) in pairs.iter().step_by(2).enumerate().rev() {
            let head = old.first().map_or(EMPTY_CHAIN, |&byte| byte.into());
            links[CHAINS + pair] = links[head];
            links[head] = (CHAINS + pair) as u32;
        }
    })
}

/// Lends the text with a Replacer's replacements made, and says whether that differs.
pub(super) fn replace_pairs(text: Text, pairs: Items<Text>, links: Items<u32>) -> (Slice, bool) {
    let follow = |link: usize| Some(links[link] as usize).filter(|&next| next != 0);
    let chain = |head: usize| std::iter::successors(follow(head), |&link| follow(link)).map(|link| 2 * (link - CHAINS));
    let empty = chain(EMPTY_CHAIN).next();
    lend_changed(&text, |out| {
        let mut rest = &*text;
        loop {
            let found = rest.first().and_then(|&byte| chain(byte.into()).find(|&old| rest.starts_with(&pairs[old])));
            if let Some(old) = empty.filter(|&empty| found.is_none_or(|found| empty < found)) {
                out.extend_from_slice(&pairs[old + 1]);
            }
            let (written, read) = match found {
                Some(old) => (&*pairs[old + 1], pairs[old].len()),
                None if rest.is_empty() => break,
                None => {
                    let unmatched = |byte: &&u8| empty.is_none() && links[usize::from(**byte)] == 0;
                    let run = 1 + rest[1..].iter().take_while(unmatched).count();
                    (&rest[..run], run)
                }
            };
            out.extend_from_slice(written);
            rest = &rest[read..];
        }
    })
}
