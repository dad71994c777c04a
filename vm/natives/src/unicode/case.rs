//! Unicode's simple case mappings, which take one character to one.

use goesc_runtime::Slice;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

/// In the order of unicode.UpperCase and its kin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Upper,
    Lower,
    Title,
}

impl Case {
    pub(crate) const ALL: [Case; 3] = [Case::Upper, Case::Lower, Case::Title];
}

/// The crate has the full mappings. Where one is longer than a character, the simple mapping follows from the others.
#[inline]
pub(crate) fn to_case(c: char, case: Case) -> char {
    let single = |full: [u32; 3]| char::from_u32(full[0]).filter(|&first| first != '\0' && full[1] == 0);
    let title = || single(unicode_case_mapping::to_titlecase(c));
    match case {
        Case::Lower if c.is_ascii() => c.to_ascii_lowercase(),
        _ if c.is_ascii() => c.to_ascii_uppercase(),
        Case::Lower => single([unicode_case_mapping::to_lowercase(c)[0], 0, 0]).unwrap_or(c),
        Case::Title => title().unwrap_or(c),
        Case::Upper => match unicode_case_mapping::to_uppercase(c) {
            full @ [_, 0, _] => single(full).unwrap_or(c),
            _ => title().unwrap_or(c),
        },
    }
}

/// The one character that stands for all that differ from `c` only in case.
#[inline]
pub(crate) fn fold(c: char) -> u32 {
    if c.is_ascii() {
        c.to_ascii_lowercase().into()
    } else {
        unicode_case_mapping::case_folded(c).map_or(c.into(), u32::from)
    }
}

/// The next larger character that folds as `c` does, or else the smallest.
pub(super) fn next_in_orbit(c: char) -> char {
    let mut orbit = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    orbit.case_fold_simple();
    let mut members = orbit.iter().flat_map(|range| range.start()..=range.end());
    members.find(|&member| member > c).unwrap_or(orbit.ranges()[0].start())
}

/// Go's unicode.CaseRange.
#[repr(C)]
pub(super) struct CaseRange {
    low: u32,
    high: u32,
    deltas: [i32; 3],
}

/// unicode.CaseRanges: runs of equal deltas, and runs of upper and lower case by turns.
pub(super) fn ranges() -> Slice<CaseRange> {
    const ALTERNATING: [i32; 3] = [0x11_0000; 3];
    const PAIR: [[i32; 3]; 2] = [[0, 1, 0], [-1, 0, -1]];
    let mut ranges: Vec<CaseRange> = Vec::new();
    for c in super::tables::class("Changes_When_Casemapped").iter().flat_map(|range| range.start()..=range.end()) {
        let (code, deltas) = (u32::from(c), Case::ALL.map(|case| to_case(c, case) as i32 - c as i32));
        match ranges.last_mut().filter(|last| last.high + 1 == code) {
            _ if deltas == [0; 3] => {}
            Some(last) if last.deltas == ALTERNATING && deltas == PAIR[(code - last.low) as usize % 2] => {
                last.high = code
            }
            Some(last) if last.deltas == deltas => last.high = code,
            _ => ranges.push(CaseRange {
                low: code,
                high: code,
                deltas: if deltas == PAIR[0] { ALTERNATING } else { deltas },
            }),
        }
    }
    super::tables::leak(ranges)
}
