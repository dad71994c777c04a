//! Checks a function's pointer maps against its graph. A debug build does this for every function.
//!
//! The maps come from live ranges, which are translated to offsets after instructions have been added and dropped. This
//! works out afresh, by plain data flow, which pointers the graph needs wherever a frame can wait during a collection.

use goesc_syntax::IdVec;
use hashbrown::HashSet;

use super::linear::Linear;
use super::slots::Slots;
use goesc_code::graph::{BlockId, Graph, Reg};
use goesc_code::{Effect, Metadata};

/// The data flow keeps a set of registers for each block, which a huge function has too many of.
const MOST_BLOCKS_BY_REGISTERS: usize = 1 << 22;

/// A place where a frame can wait, and the slots of the pointers that it will need afterwards.
pub struct Safepoint {
    point: Point,
    roots: Vec<u32>,
}

enum Point {
    /// The start of a block, where a goroutine may be preempted.
    Before(BlockId),
    /// The end of the instruction that is this step of `Liveness`.
    After(usize),
    /// The return address of such an instruction, which points at its list of outputs.
    Return { step: usize, outputs: usize },
}

type Live = HashSet<Reg>;

pub fn of(graph: &Graph, slots: &Slots) -> Vec<Safepoint> {
    if graph.order.len() * graph.kinds.len() > MOST_BLOCKS_BY_REGISTERS {
        return Vec::new();
    }
    let at_start = live_at_starts(graph);
    let (mut safepoints, mut first_step) = (Vec::new(), 0);
    let mut add = |point, live: &Live| {
        safepoints.push(Safepoint { point, roots: live.iter().map(|&reg| slots.of[reg]).collect() })
    };
    for &id in &graph.order {
        let insts = &graph.blocks[id].insts;
        let mut live = live_at_end(graph, id, &at_start);
        for (index, inst) in insts.iter().enumerate().rev() {
            let step = first_step + 1 + index;
            if matches!(inst.effect(), Effect::RuntimeCall | Effect::Allocates) {
                add(Point::After(step), &live);
            }
            live.retain(|reg| !inst.outs.contains(reg));
            if inst.effect() == Effect::Calls {
                add(Point::Return { step, outputs: inst.outs.len() }, &live);
            }
            live.extend(inst.reads().filter(|&reg| graph.is_pointer(reg)));
        }
        add(Point::Before(id), &live);
        first_step += 1 + insts.len();
    }
    safepoints
}

/// The pointers that each block needs once its phis are set.
fn live_at_starts(graph: &Graph) -> IdVec<BlockId, Live> {
    let (mut at_start, mut changed) = (graph.per_block(Live::new()), true);
    let order = graph.reverse_postorder();
    while std::mem::take(&mut changed) {
        for &id in order.iter().rev() {
            let mut live = live_at_end(graph, id, &at_start);
            for inst in graph.blocks[id].insts.iter().rev() {
                inst.outs.iter().for_each(|out| _ = live.remove(out));
                live.extend(inst.reads().filter(|&reg| graph.is_pointer(reg)));
            }
            changed |= live.len() != at_start[id].len();
            at_start[id] = live;
        }
    }
    at_start
}

fn live_at_end(graph: &Graph, id: BlockId, at_start: &IdVec<BlockId, Live>) -> Live {
    let mut live = Live::new();
    for &target in &graph.blocks[id].targets {
        let phis = &graph.blocks[target].phis;
        live.extend(at_start[target].iter().filter(|&&reg| phis.iter().all(|phi| phi.out != reg)));
        let inputs = phis.iter().flat_map(|phi| &phi.inputs).filter(|(from, _)| *from == id);
        live.extend(inputs.filter_map(|(_, arg)| arg.reg()).filter(|&reg| graph.is_pointer(reg)));
    }
    live
}

/// `offsets` has the place of each line in the code.
pub fn check(safepoints: &[Safepoint], linear: &Linear, metadata: &Metadata, offsets: &[u32]) -> Result<(), String> {
    for Safepoint { point, roots } in safepoints.iter().filter(|safepoint| !safepoint.roots.is_empty()) {
        let end_of = |step: usize| offsets[linear.steps[step] + 1];
        let offset = match *point {
            Point::Before(block) if linear.loop_heads.contains(&block) => offsets[linear.starts[block]],
            Point::Before(_) => continue,
            Point::After(step) => end_of(step),
            Point::Return { step, outputs } => end_of(step) - (outputs * size_of::<u32>()) as u32,
        };
        let listed: HashSet<u32> = metadata.live_pointers(offset).collect();
        if let Some(slot) = roots.iter().find(|slot| !listed.contains(*slot)) {
            return Err(format!("r{slot} holds a live pointer at offset {offset}, and the collector isn't told"));
        }
    }
    Ok(())
}
