//! Appends instructions and blocks to a graph.

use smallvec::smallvec;

use crate::bytecode::{Location, Op};
use crate::compile::graph::{Arg, Block, BlockId, Graph, Inst, Reg};

pub struct Builder {
    pub graph: Graph,
    /// Where the instructions that are added now come from.
    pub at: Location,
    /// They belong to a `//go:nosplit` function.
    pub atomic: bool,
    /// The block that is being filled. After a jump there is none, until the next one starts.
    current: Option<BlockId>,
}

impl Builder {
    pub fn new() -> Builder {
        let at = Location { pos: goesc_syntax::Pos::NONE, inside: None };
        Builder { graph: Graph::default(), at, atomic: false, current: None }
    }

    /// Adds to the start of a block that is finished.
    pub fn zero_at_start(&mut self, block: BlockId, registers: &[Reg]) {
        let insts = &mut self.graph.blocks[block].insts;
        let at = insts[0].at;
        insts.splice(..0, registers.iter().map(|&reg| Inst::new(Op::Move, &[Arg::ZERO], &[reg], at)));
    }

    pub fn reg(&mut self, is_pointer: bool) -> Reg {
        self.graph.is_pointer.push(is_pointer)
    }

    pub fn parameter(&mut self, is_pointer: bool) -> Reg {
        let reg = self.reg(is_pointer);
        self.graph.params.push(reg);
        reg
    }

    pub fn block(&mut self) -> BlockId {
        self.graph.blocks.push(Block::default())
    }

    pub fn cold_block(&mut self) -> BlockId {
        self.graph.blocks.push(Block { cold: true, ..Block::default() })
    }

    /// Goes on in `block`, which the code so far runs into.
    pub fn start(&mut self, block: BlockId) {
        self.jump(block);
        self.graph.order.push(block);
        self.graph.blocks[block].starts_atomic = self.atomic;
        self.current = Some(block);
    }

    pub fn emit(&mut self, op: Op, args: &[Arg], outs: &[Reg]) {
        if self.current.is_none() {
            let block = self.block();
            self.start(block);
        }
        let block = &mut self.graph.blocks[self.current.expect("a block was just started")];
        block.has_atomic_code |= self.atomic;
        block.insts.push(Inst::new(op, args, outs, self.at));
    }

    /// An instruction without outputs.
    pub fn run(&mut self, op: Op, args: &[Arg]) {
        self.emit(op, args, &[]);
    }

    /// An instruction with an output for each of `are_pointers`.
    pub fn outputs<const N: usize>(&mut self, op: Op, args: &[Arg], are_pointers: [bool; N]) -> [Arg; N] {
        let outs = are_pointers.map(|is_pointer| self.reg(is_pointer));
        self.emit(op, args, &outs);
        outs.map(Arg::Reg)
    }

    /// An instruction whose output is no pointer.
    pub fn word(&mut self, op: Op, args: &[Arg]) -> Arg {
        self.outputs(op, args, [false])[0]
    }

    pub fn pointer(&mut self, op: Op, args: &[Arg]) -> Arg {
        self.outputs(op, args, [true])[0]
    }

    pub fn set(&mut self, reg: Reg, value: Arg) {
        self.emit(Op::Move, &[value], &[reg]);
    }

    /// A new register that starts as `value`, and can be set again.
    pub fn variable(&mut self, value: Arg, is_pointer: bool) -> Reg {
        let reg = self.reg(is_pointer);
        self.set(reg, value);
        reg
    }

    /// The value as it is now, whatever happens to its register later.
    pub fn freeze(&mut self, value: Arg) -> Arg {
        value.reg().map_or(value, |reg| self.variable(value, self.graph.is_pointer[reg]).into())
    }

    pub fn terminate(&mut self, op: Op, args: &[Arg], targets: &[BlockId]) {
        self.run(op, args);
        self.graph.blocks[self.current.take().expect("emitting starts a block")].targets = targets.into();
    }

    pub fn jump(&mut self, target: BlockId) {
        if let Some(block) = self.current.take() {
            let block = &mut self.graph.blocks[block];
            block.insts.push(Inst::new(Op::Jump, &[], &[], self.at));
            block.targets = smallvec![target];
        }
    }

    pub fn branch(&mut self, op: Op, a: Arg, b: Arg, yes: BlockId, no: BlockId) {
        self.terminate(op, &[a, b], &[yes, no]);
    }

    /// Goes to `target` if the test holds, and else on.
    pub fn jump_if(&mut self, op: Op, a: Arg, b: Arg, target: BlockId) {
        let next = self.block();
        self.branch(op, a, b, target, next);
        self.start(next);
    }

    /// Goes on if the test holds, and else to `target`.
    pub fn jump_unless(&mut self, op: Op, a: Arg, b: Arg, target: BlockId) {
        let next = self.block();
        self.branch(op, a, b, next, target);
        self.start(next);
    }

    pub fn unreachable(&mut self) {
        self.terminate(Op::Unreachable, &[], &[]);
    }
}
