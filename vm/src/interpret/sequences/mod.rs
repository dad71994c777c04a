//! Handlers that run several instructions in a row, with one dispatch.
//!
//! A sequence changes nothing but the handler of its first instruction. The others keep theirs, so any of them can
//! still be jumped to or resumed at, and nothing else needs to know that sequences exist.

use std::sync::LazyLock;

use goesc_code::instructions::row;
use goesc_code::{Effect, Line, Mode, Op, Writes};
use hashbrown::HashMap;

use super::decode::handler_of;
use super::{Handler, THREADED, Variant, handler};

const LONGEST: usize = 5;

/// An instruction, as far as sequences care.
#[derive(Clone, Copy)]
pub struct Member {
    pub op: Op,
    pub mode: Mode,
    /// Control rarely or never goes on to the next instruction without a dispatch.
    pub ends_run: bool,
}

pub fn members(lines: &[Line]) -> Vec<Member> {
    let member = |(index, Line { inst, mode, targets, .. }): (usize, &Line)| {
        let ends_run = match inst.op.info().writes {
            Writes::Branch => targets[0] <= index,
            Writes::Jump | Writes::Leave => true,
            _ => inst.op.info().effect == Effect::Calls,
        };
        Member { op: inst.op, mode: *mode, ends_run }
    };
    lines.iter().enumerate().map(member).collect()
}

/// The key of a sequence that has one more instruction than that of `key`.
const fn extend(key: u64, op: Op, mode: Mode) -> u64 {
    key << 12 | ((op as u64 + 1) * Mode::COUNT as u64 + mode.0 as u64)
}

macro_rules! routine {
    ($op:ident $mode:literal) => { Variant<row::$op, $mode> };
    ($op:ident $mode:literal $($rest:tt)+) => { (routine!($op $mode), routine!($($rest)+)) };
}

macro_rules! sequences {
    ($($($op:ident $mode:literal),+;)*) => {
        &[$((
            { let key = 0; $(let key = extend(key, Op::$op, Mode($mode));)+ key },
            handler::<routine!($($op $mode)+)> as Handler,
        )),*]
    };
}

/// `tools/choose-sequences.py` writes both tables. A debug build has only the first, which keeps it quick to compile.
const COMMON: &[(u64, Handler)] = include!("common.rs");
#[cfg(not(debug_assertions))]
const OTHERS: &[(u64, Handler)] = include!("others.rs");
#[cfg(debug_assertions)]
const OTHERS: &[(u64, Handler)] = &[];

static SEQUENCES: LazyLock<HashMap<u64, Handler>> = LazyLock::new(|| COMMON.iter().chain(OTHERS).copied().collect());

/// The handler of each instruction, such that a run from any of them takes the fewest dispatches.
pub fn handlers(code: &[Member]) -> Vec<Handler> {
    let mut handlers: Vec<Handler> = code.iter().map(|member| handler_of(member.op, member.mode)).collect();
    let mut dispatches = vec![0u32; code.len() + 1];
    for first in (0..code.len()).rev().filter(|_| THREADED) {
        let (mut key, mut fewest) = (0, u32::MAX);
        for (last, member) in code.iter().enumerate().skip(first).take(LONGEST) {
            key = extend(key, member.op, member.mode);
            let rest = if member.ends_run { 0 } else { dispatches[last + 1] };
            let handler = if last == first { Some(handlers[first]) } else { SEQUENCES.get(&key).copied() };
            if let Some(handler) = handler.filter(|_| rest <= fewest) {
                (handlers[first], fewest) = (handler, rest);
            }
            if member.ends_run {
                break;
            }
        }
        dispatches[first] = fewest + 1;
    }
    handlers
}
