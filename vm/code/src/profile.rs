//! What encoded code records of its own run, and how it is read back for the native tier.

use std::mem::offset_of;

use goesc_runtime::WORD;
use smallvec::SmallVec;

use crate::bytecode::NARROW;
use crate::graph::{Arg, Args, Reg, Regs};
use crate::{Mode, Op, Operand, Writes};

/// A target of a jump, as it lies in the code.
#[repr(C, packed)]
#[derive(Clone, Copy)]
pub struct Edge {
    /// A whole address, since all that follows a jump waits for it.
    pub target: u64,
    /// How often it was taken.
    pub count: u32,
    /// A mask. The interpreter pauses whenever `count` has none of its bits.
    pub period: u16,
    /// The fuel that it burns.
    pub toll: u16,
}

impl Edge {
    pub(crate) fn put(self, put: &mut impl FnMut(u64, usize)) {
        put(self.target, WORD);
        put(self.count.into(), NARROW);
        put(self.period.into(), size_of::<u16>());
        put(self.toll.into(), size_of::<u16>());
    }
}

/// The latest callees of an indirect call: functions for a func value, and type descriptors for a method.
#[repr(C, packed)]
pub struct Seen {
    count: u32,
    latest: [u64; Seen::LEN],
}

impl Seen {
    pub const LEN: usize = 8;

    #[inline(always)]
    pub fn note(&mut self, callee: u64) {
        self.count = self.count.wrapping_add(1);
        self.latest[self.count as usize % Self::LEN] = callee;
    }
}

/// With these, code can be decoded. They take a twentieth of the memory that its lines did.
#[derive(Clone, Copy)]
pub struct Shape {
    pub op: Op,
    pub mode: Mode,
    pub outs: u32,
}

/// An instruction of linked code, with what it has recorded.
#[derive(Clone)]
pub struct Decoded {
    pub op: Op,
    pub mode: Mode,
    /// Registers and constants. Every static has become its value.
    pub args: Args,
    pub outs: Regs,
    pub offset: u32,
    /// Where its list of outputs starts, which is where a call returns to.
    pub outs_offset: u32,
    pub targets: SmallVec<[Target; 1]>,
    /// How often a branch wasn't taken.
    pub passed: u32,
    /// See [`Seen`].
    pub seen: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub line: usize,
    pub count: u32,
    pub closes_loop: bool,
    /// Where the code has its [`Edge::period`].
    pub period_offset: u32,
}

/// Reads back the code that was encoded at the address `entry`.
pub fn decode(code: &[u8], entry: u64, shapes: &[Shape]) -> Vec<Decoded> {
    let mut reader = Reader { code, at: 0 };
    let mut lines: Vec<Decoded> = shapes.iter().map(|&shape| reader.line(shape, entry)).collect();
    let offsets: Vec<u32> = lines.iter().map(|line| line.offset).collect();
    for target in lines.iter_mut().flat_map(|line| &mut line.targets) {
        target.line = offsets.binary_search(&(target.line as u32)).expect("a jump leads to an instruction");
    }
    lines
}

struct Reader<'c> {
    code: &'c [u8],
    at: usize,
}

impl Reader<'_> {
    fn take(&mut self, width: usize) -> u64 {
        let mut word = [0; WORD];
        word[..width].copy_from_slice(&self.code[self.at..][..width]);
        self.at += width;
        u64::from_le_bytes(word)
    }

    fn register(&mut self) -> Reg {
        Reg(self.take(NARROW) as u32)
    }

    /// Its targets are still offsets.
    fn line(&mut self, Shape { op, mode, outs }: Shape, entry: u64) -> Decoded {
        let (offset, info) = (self.at as u32, op.info());
        self.at += WORD;
        let (mut args, mut seen, mut rest) = (Args::new(), Vec::new(), mode);
        for &kind in info.inputs {
            match kind {
                Operand::FrameSize => self.at += NARROW,
                Operand::Seen => {
                    self.at += offset_of!(Seen, latest);
                    seen.extend((0..Seen::LEN).map(|_| self.take(WORD)).filter(|&callee| callee != 0));
                }
                Operand::List => (0..self.take(NARROW)).for_each(|_| args.push(self.register().into())),
                Operand::Register { accumulator, constant, .. } => {
                    let is_constant = !info.has_list() && rest.step(accumulator.is_some(), constant).1;
                    args.push(if is_constant { self.take(WORD).into() } else { self.register().into() });
                }
                Operand::Region => {
                    args.push(Some(self.register()).filter(|reg| reg.0 != 0).map_or(Arg::ZERO, Arg::Reg))
                }
                Operand::Wide => args.push(self.take(WORD).into()),
                Operand::Small | Operand::Object | Operand::Site => args.push(self.take(NARROW).into()),
            }
        }
        let outs_offset = self.at as u32;
        let outs = (0..outs).map(|_| self.register()).collect();
        let target_count = match info.writes {
            Writes::Branch => 1,
            Writes::Jump => 1 + args.get(1).and_then(|count| count.constant()).unwrap_or(0),
            _ => 0,
        };
        let targets = (0..target_count).map(|_| {
            let period_offset = (self.at + offset_of!(Edge, period)) as u32;
            let (line, count) = ((self.take(WORD) - entry) as usize, self.take(NARROW) as u32);
            self.at += size_of::<u16>();
            let closes_loop = self.take(size_of::<u16>()) != 0;
            Target { line, count, closes_loop, period_offset }
        });
        let targets = targets.collect();
        let passed = if info.writes == Writes::Branch { self.take(NARROW) as u32 } else { 0 };
        Decoded { op, mode, args, outs, offset, outs_offset, targets, passed, seen }
    }
}
