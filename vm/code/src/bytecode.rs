//! A compiled function, and its encoding.
//!
//! An instruction is a word for its handler, then its inputs, its outputs and its targets. A register is named by its
//! offset in the frame, in four bytes. A target is an [`Edge`]. A branch ends with a count of the times it wasn't taken.

use goesc_runtime::WORD;
use smallvec::SmallVec;

use crate::graph::{Arg, Inst};
use crate::profile::{Edge, Seen, Shape};
use crate::{Effect, Metadata, Mode, Op, Operand, StaticId, Writes};

pub(crate) const NARROW: usize = size_of::<u32>();

/// A function that is ready to be linked.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Bytecode {
    pub lines: Vec<Line>,
    /// Where each line starts in the encoded code, and then that code's length.
    pub offsets: Vec<u32>,
    pub metadata: Metadata,
}

/// One instruction, with the variant of its handler.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Line<Target = usize> {
    /// Its registers and objects are offsets in the frame.
    pub inst: Inst,
    pub mode: Mode,
    /// In finished code, numbers of lines.
    pub targets: SmallVec<[Target; 1]>,
    /// For each target, whether it goes back to the head of a loop, which burns fuel.
    pub closes_loop: SmallVec<[bool; 1]>,
}

impl<Target> Line<Target> {
    /// The length of the encoded instruction.
    pub fn size(&self) -> usize {
        let mut size = WORD;
        self.for_each_field(0, |_, width| size += width);
        size + self.targets.len() * size_of::<Edge>() + if self.is_branch() { NARROW } else { 0 }
    }

    fn is_branch(&self) -> bool {
        self.inst.op.info().writes == Writes::Branch
    }

    /// Visits the inputs and the outputs as they are encoded, each with its width in bytes.
    fn for_each_field(&self, frame_size: u32, mut visit: impl FnMut(Arg, usize)) {
        let mut args = self.inst.args.iter().copied();
        for &kind in self.inst.op.info().inputs {
            match kind {
                Operand::FrameSize => visit(Arg::Const(frame_size.into()), NARROW),
                Operand::Seen => visit(Arg::ZERO, size_of::<Seen>()),
                Operand::List => {
                    visit(Arg::Const(args.len() as u64), NARROW);
                    args.by_ref().for_each(|arg| visit(arg, NARROW));
                }
                _ => {
                    let arg = args.next().expect("every input has an argument");
                    let is_wide = arg.reg().is_none() && matches!(kind, Operand::Register { .. } | Operand::Wide);
                    visit(arg, if is_wide { WORD } else { NARROW });
                }
            }
        }
        self.inst.outs.iter().for_each(|&out| visit(out.into(), NARROW));
    }
}

impl Bytecode {
    /// Writes the code where it will stay. `handlers` has the first word of each line, `value_of` resolves statics, and
    /// `loop_period` is the [`Edge::period`] of the jumps that close loops.
    pub fn encode(&self, handlers: &[usize], value_of: impl Fn(StaticId) -> u64, loop_period: u16) -> Box<[u8]> {
        let mut code = vec![0; self.offsets[self.lines.len()] as usize].into_boxed_slice();
        let entry = code.as_ptr() as u64;
        for ((line, &handler), &start) in self.lines.iter().zip(handlers).zip(&self.offsets) {
            let mut end = start as usize;
            let mut put = |word: u64, width: usize| {
                assert!(width >= WORD || word <= u32::MAX.into(), "a narrow operand fits");
                code[end..][..width.min(WORD)].copy_from_slice(&word.to_le_bytes()[..width.min(WORD)]);
                end += width;
            };
            put(handler as u64, WORD);
            line.for_each_field(self.metadata.frame_size, |arg, width| match arg {
                Arg::Reg(reg) => put(reg.0.into(), width),
                Arg::Const(word) => put(word, width),
                Arg::Static { id, offset } => put(value_of(id) + u64::from(offset), width),
            });
            for (&target, &closes_loop) in line.targets.iter().zip(&line.closes_loop) {
                let period = if closes_loop { loop_period } else { u16::MAX };
                let target = entry + u64::from(self.offsets[target]);
                Edge { target, count: 0, period, toll: closes_loop.into() }.put(&mut put);
            }
        }
        code
    }

    /// What the encoded code doesn't say of each line.
    pub fn shapes(&self) -> Box<[Shape]> {
        self.lines
            .iter()
            .map(|line| Shape { op: line.inst.op, mode: line.mode, outs: line.inst.outs.len() as u32 })
            .collect()
    }

    /// The fuel that a call of the function burns. Without a loop, only a function that makes several calls can run for
    /// longer than its stack takes to fill. The others burn none, and so cost no test when machine code inlines them.
    /// Nor does an initialiser that has waited for a use, which in another run may not have.
    pub fn toll(&self) -> u16 {
        let returns = |pair: &&[Line]| pair[0].inst.effect() == Effect::Calls && pair[1].inst.op != Op::Unreachable;
        let is_initializer = || self.lines.iter().any(|line| line.inst.op == Op::BeginInitializer);
        (self.lines.windows(2).filter(returns).count() > 1 && !is_initializer()).into()
    }
}

/// What an instruction burns by going through so many bytes.
#[inline(always)]
pub const fn fuel_for(bytes: usize) -> isize {
    (bytes / 32) as isize
}
