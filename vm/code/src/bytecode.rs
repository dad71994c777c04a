//! A compiled function, and its encoding.
//!
//! An instruction is a word for its handler, then its inputs, its outputs and its targets. A register is named by its
//! offset in the frame, in four bytes. A target is a whole address, since all that follows a jump waits for it.

use goesc_runtime::WORD;
use smallvec::SmallVec;

use crate::graph::{Arg, Inst};
use crate::{Metadata, Mode, Operand, StaticId};

const NARROW: usize = size_of::<u32>();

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
}

impl<Target> Line<Target> {
    /// The length of the encoded instruction.
    pub fn size(&self) -> usize {
        let mut size = WORD * (1 + self.targets.len());
        self.for_each_field(0, |_, width| size += width);
        size
    }

    /// Visits the inputs and the outputs as they are encoded, each with its width in bytes.
    fn for_each_field(&self, frame_size: u32, mut visit: impl FnMut(Arg, usize)) {
        let mut args = self.inst.args.iter().copied();
        for &kind in self.inst.op.info().inputs {
            match kind {
                Operand::FrameSize => visit(Arg::Const(frame_size.into()), NARROW),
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
    /// Writes the code where it will stay. `handlers` has the first word of each line, and `value_of` resolves statics.
    pub fn encode(&self, handlers: &[usize], value_of: impl Fn(StaticId) -> u64) -> Box<[u8]> {
        let mut code = vec![0; self.offsets[self.lines.len()] as usize].into_boxed_slice();
        let (entry, mut end) = (code.as_ptr() as u64, 0);
        let mut put = |word: u64, width: usize| {
            assert!(width == WORD || word <= u32::MAX.into(), "a narrow operand fits");
            code[end..end + width].copy_from_slice(&word.to_le_bytes()[..width]);
            end += width;
        };
        for (line, &handler) in self.lines.iter().zip(handlers) {
            put(handler as u64, WORD);
            line.for_each_field(self.metadata.frame_size, |arg, width| match arg {
                Arg::Reg(reg) => put(reg.0.into(), width),
                Arg::Const(word) => put(word, width),
                Arg::Static { id, offset } => put(value_of(id) + u64::from(offset), width),
            });
            line.targets.iter().for_each(|&target| put(entry + u64::from(self.offsets[target]), WORD));
        }
        code
    }
}
