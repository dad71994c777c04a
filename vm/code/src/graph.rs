//! The control-flow graph that the optimiser works on: bytecode instructions over unlimited registers.

use goesc_ir::Atomicity;
use goesc_runtime::Type;
use goesc_syntax::{IdVec, index_type};
use smallvec::SmallVec;

use crate::variables::Names;
use crate::{Effect, InlinedCall, InlinedId, Op, Position, StaticId};

index_type!(
    /// A register of one word.
    Reg
);
index_type!(BlockId);

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegKind {
    /// An integer of any width, a boolean, or the bits of a `float32`.
    Integer,
    Float,
    /// A pointer that the collector must see.
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Arg {
    Reg(Reg),
    Const(u64),
    /// The value of a static, plus `offset`.
    Static {
        id: StaticId,
        offset: u32,
    },
}

impl Arg {
    pub const ZERO: Arg = Arg::Const(0);

    pub fn reg(self) -> Option<Reg> {
        if let Arg::Reg(reg) = self { Some(reg) } else { None }
    }

    /// The number, if it is known without linking.
    pub fn constant(self) -> Option<u64> {
        if let Arg::Const(word) = self { Some(word) } else { None }
    }

    /// Whether it is the same each time that its instruction runs, and so needs no register.
    pub fn is_immediate(self) -> bool {
        self.reg().is_none()
    }
}

impl From<Reg> for Arg {
    fn from(reg: Reg) -> Arg {
        Arg::Reg(reg)
    }
}

impl From<StaticId> for Arg {
    fn from(id: StaticId) -> Arg {
        Arg::Static { id, offset: 0 }
    }
}

impl From<u64> for Arg {
    fn from(word: u64) -> Arg {
        Arg::Const(word)
    }
}

pub type Args = SmallVec<[Arg; 4]>;
pub type Regs = SmallVec<[Reg; 4]>;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Inst {
    pub op: Op,
    /// One per input of the instruction, with a list spelled out.
    pub args: Args,
    pub outs: Regs,
    pub at: Position,
}

impl Inst {
    pub fn new(op: Op, args: &[Arg], outs: &[Reg], at: Position) -> Inst {
        Inst { op, args: args.into(), outs: outs.into(), at }
    }

    pub fn effect(&self) -> Effect {
        self.op.info().effect
    }

    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        self.args.iter().filter_map(|arg| arg.reg())
    }
}

/// On entry to its block, `out` takes the input that belongs to the block that control came from.
#[derive(Clone, Debug)]
pub struct Phi {
    pub out: Reg,
    pub inputs: Vec<(BlockId, Arg)>,
}

#[derive(Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    /// The last one, and no other, has [`Effect::Control`].
    pub insts: Vec<Inst>,
    /// For a branch: where it goes if taken, and where if not.
    pub targets: SmallVec<[BlockId; 2]>,
    /// Rarely runs, so it is laid out at the end.
    pub cold: bool,
    /// Its calls are written inside a loop.
    pub calls_in_loop: bool,
    /// The inlined call in the midst of which it starts.
    pub starts_inside: Option<InlinedId>,
}

impl Block {
    pub fn terminator(&self) -> &Inst {
        self.insts.last().expect("every block is terminated")
    }

    pub fn insert_before_terminator(&mut self, inst: Inst) {
        self.insts.insert(self.insts.len() - 1, inst);
    }
}

#[derive(Default)]
pub struct Graph {
    pub blocks: IdVec<BlockId, Block>,
    /// The blocks that are in use, in the order of the source. The first is the entry, and nothing jumps to it.
    pub order: Vec<BlockId>,
    pub kinds: IdVec<Reg, RegKind>,
    /// Set by the caller. The last is the closure.
    pub params: Vec<Reg>,
    /// Where a recovered panic resumes. It follows a `Recoverable`, and reads only what was set before that.
    pub recover: Option<BlockId>,
    /// The frame has room for so many values of each type. They get their offsets when the code is emitted.
    pub objects: Vec<(Type, u64)>,
    pub atomicity: Atomicity,
    pub inlined_calls: IdVec<InlinedId, InlinedCall>,
    pub names: Names,
}

/// A value for each register or block of a graph.
pub fn table<I: goesc_syntax::Id, T: Clone>(len: usize, value: T) -> IdVec<I, T> {
    std::iter::repeat_n(value, len).collect()
}

/// The nodes that `entry` leads to, of a graph that has `len`. `successor` gives each of a node's in turn.
pub fn reverse_postorder<I: goesc_syntax::Id>(
    entry: I,
    len: usize,
    successor: impl Fn(I, usize) -> Option<I>,
) -> Vec<I> {
    let (mut seen, mut finished) = (table::<I, bool>(len, false), Vec::with_capacity(len));
    let mut path = vec![(entry, 0)];
    while let Some((node, next)) = path.last_mut() {
        match successor(*node, *next) {
            Some(target) => {
                *next += 1;
                if !std::mem::replace(&mut seen[target], true) {
                    path.push((target, 0));
                }
            }
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished
}

pub type Predecessors = IdVec<BlockId, SmallVec<[BlockId; 2]>>;

impl Graph {
    pub fn entry(&self) -> BlockId {
        self.order[0]
    }

    pub fn is_pointer(&self, reg: Reg) -> bool {
        self.kinds[reg] == RegKind::Pointer
    }

    /// Whether no other goroutine may run in the midst of the code of this inlined call, or of the function's own.
    pub fn is_atomic(&self, inside: Option<InlinedId>) -> bool {
        let Some(inlined) = inside.map(|id| &self.inlined_calls[id]) else {
            return self.atomicity == Atomicity::Atomic;
        };
        match inlined.atomicity {
            Atomicity::AsItsCaller => self.is_atomic(inlined.call.inside),
            own => own == Atomicity::Atomic,
        }
    }

    pub fn per_reg<T: Clone>(&self, value: T) -> IdVec<Reg, T> {
        table(self.kinds.len(), value)
    }

    pub fn per_block<T: Clone>(&self, value: T) -> IdVec<BlockId, T> {
        table(self.blocks.len(), value)
    }

    /// Each is listed once, however many of its edges lead to the block.
    pub fn predecessors(&self) -> Predecessors {
        let mut predecessors: Predecessors = self.per_block(SmallVec::new());
        for &block in &self.order {
            for &target in &self.blocks[block].targets {
                if predecessors[target].last() != Some(&block) {
                    predecessors[target].push(block);
                }
            }
        }
        predecessors
    }

    /// The reachable blocks, each after all that lead to it other than round a loop.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        reverse_postorder(self.entry(), self.blocks.len(), |block, index| {
            self.blocks[block].targets.get(index).copied()
        })
    }

    /// Visits every argument of every instruction and phi.
    pub fn for_each_arg(&mut self, mut visit: impl FnMut(&mut Arg)) {
        for &block in &self.order {
            let block = &mut self.blocks[block];
            block.phis.iter_mut().flat_map(|phi| &mut phi.inputs).for_each(|(_, arg)| visit(arg));
            block.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(&mut visit);
        }
    }
}
