//! Appends instructions and blocks to a graph.

use smallvec::smallvec;

use goesc_code::graph::{Arg, Block, BlockId, Graph, Inst, Reg, RegKind};
use goesc_code::{Accumulator, Op, Position, Writes};

pub struct Builder {
    pub graph: Graph,
    /// Where the instructions that are added now come from.
    pub at: Position,
    /// How many loops they are in.
    pub loop_depth: usize,
    /// The block that is being filled. After a jump there is none, until the next one starts.
    current: Option<BlockId>,
}

impl Builder {
    pub fn new() -> Builder {
        Builder { graph: Graph::default(), at: Position::NONE, loop_depth: 0, current: None }
    }

    /// The `zeroed` registers are set as the function starts.
    pub fn finish(mut self, zeroed: &[Reg]) -> Graph {
        let insts = &mut self.graph.blocks[self.graph.order[0]].insts;
        let at = insts[0].at;
        insts.splice(..0, zeroed.iter().map(|&reg| Inst::new(Op::Move, &[Arg::ZERO], &[reg], at)));
        self.graph
    }

    pub fn reg(&mut self, kind: RegKind) -> Reg {
        self.graph.kinds.push(kind)
    }

    pub fn parameter(&mut self, kind: RegKind) -> Reg {
        let reg = self.reg(kind);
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
        self.graph.blocks[block].starts_inside = self.at.inside;
        self.current = Some(block);
    }

    pub fn emit(&mut self, op: Op, args: &[Arg], outs: &[Reg]) {
        if self.current.is_none() {
            let block = self.block();
            self.start(block);
        }
        let block = &mut self.graph.blocks[self.current.expect("a block was just started")];
        if op == Op::Call {
            block.calls_in_loop = self.loop_depth > 0;
        }
        block.insts.push(Inst::new(op, args, outs, self.at));
    }

    /// An instruction without outputs.
    pub fn run(&mut self, op: Op, args: &[Arg]) {
        self.emit(op, args, &[]);
    }

    /// An instruction with an output for each of `kinds`.
    pub fn outputs<const N: usize>(&mut self, op: Op, args: &[Arg], kinds: [RegKind; N]) -> [Arg; N] {
        let outs = kinds.map(|kind| self.reg(kind));
        self.emit(op, args, &outs);
        outs.map(Arg::Reg)
    }

    /// An instruction whose output is no pointer.
    pub fn word(&mut self, op: Op, args: &[Arg]) -> Arg {
        let is_float = op.info().writes == Writes::Register(Accumulator::Float);
        self.outputs(op, args, [if is_float { RegKind::Float } else { RegKind::Integer }])[0]
    }

    pub fn pointer(&mut self, op: Op, args: &[Arg]) -> Arg {
        self.outputs(op, args, [RegKind::Pointer])[0]
    }

    pub fn set(&mut self, reg: Reg, value: Arg) {
        self.emit(Op::Move, &[value], &[reg]);
    }

    /// A new register that starts as `value`, and can be set again.
    pub fn variable(&mut self, value: Arg, kind: RegKind) -> Reg {
        let reg = self.reg(kind);
        self.set(reg, value);
        reg
    }

    /// The value as it is now, whatever happens to its register later.
    pub fn freeze(&mut self, value: Arg) -> Arg {
        value.reg().map_or(value, |reg| self.variable(value, self.graph.kinds[reg]).into())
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
