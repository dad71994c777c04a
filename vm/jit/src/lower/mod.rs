//! Turns the flow graph into Cranelift's.
//!
//! Blocks are taken in order, each with a [`Cache`] of what the processor holds of the frames. A slot is loaded when it
//! is first read, and stored only before a call or an exit that needs it. No value but the frame's address lives across
//! a call, so Cranelift has little to spill, and what the collector reads is always in the frame.

mod arithmetic;
mod cache;
mod calls;
mod checks;
mod control;
mod helpers;
mod memory;
mod merge;
mod regions;
mod select;
mod trampolines;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, SigRef, Value};
use cranelift_codegen::isa::CallConv;
use goesc_code::{Effect, Op};
use goesc_syntax::IdVec;
use hashbrown::HashMap;

use crate::flow::{Action, BlockId, Graph, Order, Slot, Step};
use crate::loops::Loops;
use crate::plan::{FrameId, Plan};
use crate::runtime::Runtime;
use crate::sites::{Header, Layout};
use cache::Cache;
use merge::{Join, Path};
pub use trampolines::{entry_trampoline, refuel_trampoline};

/// Go's memory needn't be aligned, and every access has been checked.
const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

struct Lowering<'l> {
    cursor: FuncCursor<'l>,
    graph: &'l Graph,
    plan: &'l Plan,
    runtime: &'l Runtime,
    order: &'l Order,
    loops: &'l Loops,
    unit: u32,
    /// The address of the outermost frame.
    fp: Value,
    /// Of the path that is being written.
    cache: Cache,
    is_cold: bool,
    /// The paths that wait for each block, and the heads of the loops that have been started.
    arriving: IdVec<BlockId, Vec<Path>>,
    heads: IdVec<BlockId, Option<Join>>,
    /// What a recovered panic will read. These are stored as soon as they are set.
    kept_for_recovery: Vec<Slot>,
    /// The blocks in which all exits of a kind end.
    tails: [Option<ir::Block>; 2],
    report: Option<ir::StackSlot>,
    signatures: HashMap<(CallConv, usize, usize), SigRef>,
    layout: Layout,
}

pub fn lower(func: &mut ir::Function, graph: &Graph, plan: &Plan, runtime: &Runtime, unit: u32) -> Layout {
    let order = graph.order();
    let loops = Loops::new(graph, plan, &order, makes_call);
    let root = &plan.frames[Plan::ROOT].body;
    let (layout, mut cursor) = (layout_of(plan), FuncCursor::new(func));
    let entry = cursor.func.dfg.make_block();
    cursor.insert_block(entry);
    let [fp, fuel] = [(); 2].map(|()| cursor.func.dfg.append_block_param(entry, I64));
    let mut lowering = Lowering {
        cursor,
        graph,
        plan,
        runtime,
        order: &order,
        loops: &loops,
        unit,
        fp,
        cache: Cache::new(fuel),
        is_cold: false,
        arriving: graph.per_block(Vec::new()),
        heads: graph.per_block(None),
        kept_for_recovery: root.recover_line.iter().flat_map(|&line| root.liveness().live_at(line)).collect(),
        tails: [None; 2],
        report: None,
        signatures: HashMap::new(),
        layout,
    };
    lowering.prologue(entry);
    for &block in &order.blocks {
        if block == Graph::ENTRY || lowering.begin(block) {
            graph.blocks[block].steps.iter().for_each(|step| lowering.step(block, step));
        }
    }
    lowering.layout
}

fn layout_of(plan: &Plan) -> Layout {
    let header = |frame: FrameId| {
        let caller = plan.frames[frame].call.map(|call| call.place);
        let resume = |place| plan.address(caller.expect("it is inlined").frame, plan.line(place).outs_offset);
        Header { offset: plan.frames[frame].base, caller: caller.map(|place| (place.frame.0 as usize, resume(place))) }
    };
    let (parameters, results) = (calls::parameter_count(plan), plan.frames[Plan::ROOT].body.result_count());
    let frames = plan.frames.ids().map(header).collect();
    Layout { stack_needed: calls::stack_needed(plan), parameters, results, sites: Vec::new(), frames }
}

/// Whether the step's usual path calls anything.
fn makes_call(step: &Step) -> bool {
    match step.action {
        Action::Run(Op::Bump | Op::ResetRegion) => false,
        Action::Run(op) => op.info().effect == Effect::Calls || helpers::is_helped(op, &step.inputs),
        _ => false,
    }
}

impl Lowering<'_> {
    fn step(&mut self, block: BlockId, step: &Step) {
        let edges = &self.graph.blocks[block].edges;
        match step.action {
            Action::Run(Op::Return | Op::Return1) => self.return_results(step),
            Action::Run(op) if op.info().effect == Effect::Control => self.control(block, op, step),
            Action::Run(op) if op.info().effect == Effect::Calls => self.call(op, step),
            Action::Run(Op::Bump) if self.runtime.region_windows != 0 => self.bump(step),
            Action::Run(Op::ResetRegion) if self.runtime.region_windows != 0 => self.reset_region(step),
            Action::Run(op) if helpers::is_helped(op, &step.inputs) => self.help(op, step),
            Action::Run(op) if op.info().effect == Effect::Pure => self.arithmetic(op, step),
            Action::Run(op) => self.access(op, step),
            Action::Enter(frame) => self.enter_inlined(frame, step),
            Action::Leave => self.move_all(step),
            Action::IfType(_) | Action::IfFunction(_) => {
                let is_found = self.is_callee(step);
                self.branch(block, is_found, [edges[0], edges[1]]);
            }
            Action::Toll => {
                let has_fuel = self.burn_one();
                self.branch(block, has_fuel, [edges[0], edges[1]]);
            }
            Action::Refuel => self.refuel(step.place),
            Action::Exit(reason) => self.exit(step.place, reason),
        }
    }

    fn word(&mut self, word: u64) -> Value {
        self.cursor.ins().iconst(I64, word as i64)
    }

    fn new_block(&mut self, is_cold: bool) -> ir::Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        if is_cold {
            self.cursor.func.layout.set_cold(block);
        }
        block
    }

    fn type_of(&self, value: Value) -> ir::Type {
        self.cursor.func.dfg.value_type(value)
    }
}
