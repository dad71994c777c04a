//! Inlining beyond Go's: the graph of a small callee takes the place of its call.
//!
//! Needs: a graph as translation made it, whose registers may be set many times.
//! Ensures: the same, with the callees' blocks, registers and frame objects added.
//! This comes after escape analysis, and each site keeps its placement, so no count changes. Each instruction remembers
//! the call that it is inside, so no stack trace does either.
//! Ends because: calls are followed only `DEEPEST` deep, and a function has a budget.

mod candidates;
mod ends;

use goesc_analysis::Program;
use goesc_check::Checked;
use goesc_code::graph::{Arg, Block, BlockId, Graph, Inst, Reg};
use goesc_code::{InlinedCall, InlinedId, Op, Operand, Position, Source, Static};
use goesc_ir::{FuncId, FuncKind};
use smallvec::smallvec;

use crate::Compiler;
use crate::translate::translate;
pub use candidates::Candidates;

/// The largest callee, in nodes of its tree, at a call in a loop and at any other.
const LARGEST_IN_LOOP: usize = 200;
const LARGEST_ELSEWHERE: usize = 100;
/// The nodes that one function may gain.
const BUDGET: usize = 800;
const DEEPEST: usize = 2;

pub fn inline_calls(graph: &mut Graph, compiler: &mut Compiler, program: &mut Program, source: Source) -> Checked<()> {
    let Some(func) = source.func().filter(|_| !compiler.options.has_probes) else { return Ok(()) };
    let largest_elsewhere = if may_be_hot(program, func) { LARGEST_ELSEWHERE } else { 0 };
    Inliner { compiler, program, budget: BUDGET }.expand(graph, DEEPEST, largest_elsewhere)?;
    if compiler.options.marks_ends_of_calls {
        ends::drop_needless(graph);
    }
    Ok(())
}

/// The most calls of this function that can share a frame.
pub fn most_calls_in_a_frame(program: &Program, func: FuncId) -> usize {
    if candidates::is_small(program, func) { DEEPEST + 1 } else { 1 }
}

/// Whether `func` may run often enough for its calls outside loops to be worth the time to compile.
fn may_be_hot(program: &Program, id: FuncId) -> bool {
    let func = &program.ir().funcs[id];
    let runs_once = func.kind == FuncKind::Initializer || func.traits.is_main;
    func.kind == FuncKind::Wrapper || !runs_once && (func.instance || program.is_user_code(id))
}

struct Inliner<'i, 'a> {
    compiler: &'i mut Compiler,
    program: &'i mut Program<'a>,
    budget: usize,
}

impl Inliner<'_, '_> {
    /// `depth` is how many more levels of calls may be followed. `largest` bounds a callee outside the graph's loops.
    fn expand(&mut self, graph: &mut Graph, depth: usize, largest: usize) -> Checked<()> {
        if depth == 0 || !self.program.options().inlining {
            return Ok(());
        }
        for mut id in std::mem::take(&mut graph.order) {
            graph.order.push(id);
            let largest = if graph.blocks[id].calls_in_loop { LARGEST_IN_LOOP } else { largest };
            let mut index = 0;
            while let Some(inst) = graph.blocks[id].insts.get(index) {
                index += 1;
                if let Some((callee, source)) = self.choose(inst, largest)? {
                    let mut body = translate(self.compiler, self.program, source)?;
                    self.expand(&mut body, depth - 1, largest)?;
                    (id, index) = (splice(graph, id, index - 1, callee, body), 0);
                }
            }
        }
        Ok(())
    }

    /// The callee, if the instruction is a call that is to be inlined. Its size is then taken from the budget.
    fn choose(&mut self, inst: &Inst, largest: usize) -> Checked<Option<(FuncId, Source)>> {
        let largest = largest.min(self.budget);
        let (Op::Call, Some(&Arg::Static { id, .. }), 1..) = (inst.op, inst.args.first(), largest) else {
            return Ok(None);
        };
        let Static::Function(source @ (Source::Go(callee) | Source::Version(callee, _))) = self.compiler.statics[id]
        else {
            return Ok(None);
        };
        let poisons_frames = self.compiler.options.poisons_frames;
        let size = self.compiler.candidates.size(self.program, callee, poisons_frames)?;
        let Some(size) = size.filter(|&size| size <= largest) else { return Ok(None) };
        if !candidates::plan_allows(self.program, source, poisons_frames) {
            return Ok(None);
        }
        self.budget -= size;
        Ok(Some((callee, source)))
    }
}

/// Replaces the call at `index` in `block` by `body`. Returns the block with the instructions that followed the call.
fn splice(graph: &mut Graph, block: BlockId, index: usize, callee: FuncId, body: Graph) -> BlockId {
    let before = &mut graph.blocks[block];
    let (insts, targets) = (before.insts.split_off(index + 1), std::mem::take(&mut before.targets));
    let (call, cold) = (before.insts.pop().expect("the call is there"), before.cold);
    let after = graph.blocks.push(Block { insts, targets, cold, starts_inside: call.at.inside, ..Block::default() });
    let inlined = graph.inlined_calls.push(InlinedCall { callee, call: call.at, atomicity: body.atomicity });
    let shift = Renumbering {
        regs: graph.kinds.len() as u32,
        blocks: graph.blocks.len() as u32,
        objects: graph.objects.len() as u64,
        inlined,
    };

    // A call may leave out the last hidden words, which such a callee doesn't read.
    let args = call.args[1..].iter().copied().chain(std::iter::repeat(Arg::ZERO));
    let moves =
        body.params.iter().zip(args).map(|(&param, arg)| Inst::new(Op::Move, &[arg], &[shift.reg(param)], call.at));
    let before = &mut graph.blocks[block];
    before.insts.extend(moves.chain([Inst::new(Op::Jump, &[], &[], call.at)]));
    before.targets = smallvec![shift.block(body.entry())];

    graph.order.extend(body.order.iter().map(|&block| shift.block(block)).chain([after]));
    body.kinds.values().iter().for_each(|&kind| _ = graph.kinds.push(kind));
    graph.objects.extend(&body.objects);
    graph.names.include(body.names, |reg| shift.reg(reg));
    for nested in body.inlined_calls.values() {
        graph.inlined_calls.push(InlinedCall { call: shift.position(nested.call), ..*nested });
    }
    let mut blocks = body.blocks;
    for id in blocks.ids() {
        let mut block = shift.apply(std::mem::take(&mut blocks[id]));
        if let Some(leave) = block.insts.pop_if(|last| last.op == Op::Return) {
            let moves =
                leave.args.iter().zip(&call.outs).map(|(&word, &out)| Inst::new(Op::Move, &[word], &[out], leave.at));
            block.insts.extend(moves.chain([Inst::new(Op::Jump, &[], &[], leave.at)]));
            block.targets = smallvec![after];
        }
        graph.blocks.push(block);
    }
    after
}

/// Turns the numbers of a callee's graph into those that it has inside its caller's.
struct Renumbering {
    regs: u32,
    blocks: u32,
    objects: u64,
    /// The call itself. Those that were inlined into the callee follow it.
    inlined: InlinedId,
}

impl Renumbering {
    fn reg(&self, reg: Reg) -> Reg {
        Reg(reg.0 + self.regs)
    }

    fn block(&self, block: BlockId) -> BlockId {
        BlockId(block.0 + self.blocks)
    }

    fn inside(&self, inside: Option<InlinedId>) -> Option<InlinedId> {
        Some(inside.map_or(self.inlined, |nested| InlinedId(self.inlined.0 + 1 + nested.0)))
    }

    fn position(&self, at: Position) -> Position {
        Position { inside: self.inside(at.inside), ..at }
    }

    fn apply(&self, mut block: Block) -> Block {
        block.starts_inside = self.inside(block.starts_inside);
        block.targets.iter_mut().for_each(|target| *target = self.block(*target));
        for inst in &mut block.insts {
            inst.at = self.position(inst.at);
            inst.outs.iter_mut().for_each(|out| *out = self.reg(*out));
            for (kind, arg) in inst.op.info().arguments().zip(&mut inst.args) {
                match (kind, arg) {
                    (_, Arg::Reg(reg)) => *reg = self.reg(*reg),
                    (Operand::Object, Arg::Const(number @ 1..)) => *number += self.objects,
                    _ => {}
                }
            }
        }
        block
    }
}
