//! Changes to the shape of the graph.

use goesc_code::graph::{Block, BlockId, Graph, Inst};
use goesc_code::{Effect, Op, Writes};

/// The most instructions, moves aside, that are copied to save a jump.
const SMALL_TEST: usize = 6;
/// The most instructions of any kind.
const SMALL_BLOCK: usize = 24;
/// The most tests of one function that are copied to earlier blocks. In a run of `if` statements that leaves no block
/// which all paths share, so every variable that one of them sets needs a phi in each of the later ones.
const MOST_EARLY_TESTS: usize = 100;

/// Drops the blocks that can't be reached, and joins each block to a sole successor that nothing else leads to.
pub fn tidy(graph: &mut Graph) {
    let mut in_use = graph.per_block(false);
    graph.reverse_postorder().into_iter().for_each(|block| in_use[block] = true);
    graph.order.retain(|&block| in_use[block]);
    let predecessors = graph.predecessors();
    let mut marks = graph.per_block(None);
    // What each absorbed block has become part of.
    let mut absorber = graph.per_block(None);
    for index in 0..graph.order.len() {
        let block = graph.order[index];
        predecessors[block].iter().for_each(|&from| marks[from] = Some(block));
        graph.blocks[block].phis.iter_mut().for_each(|phi| phi.inputs.retain(|&(from, _)| marks[from] == Some(block)));
    }
    for block in graph.reverse_postorder() {
        while absorber[block].is_none()
            && let [next] = graph.blocks[block].targets[..]
            && predecessors[next].len() == 1
            && graph.recover != Some(next)
        {
            absorb(graph, block, next);
            absorber[next] = Some(block);
        }
    }
    graph.order.retain(|&block| absorber[block].is_none());
    for &block in &graph.order {
        for (from, _) in graph.blocks[block].phis.iter_mut().flat_map(|phi| &mut phi.inputs) {
            *from = absorber[*from].unwrap_or(*from);
        }
    }
}

fn absorb(graph: &mut Graph, block: BlockId, next: BlockId) {
    let Block { phis, insts, targets, .. } = std::mem::take(&mut graph.blocks[next]);
    let block = &mut graph.blocks[block];
    let at = block.insts.pop().expect("every block is terminated").at;
    block.insts.extend(phis.iter().map(|phi| Inst::new(Op::Move, &[phi.inputs[0].1], &[phi.out], at)));
    block.insts.extend(insts);
    block.targets = targets;
}

/// Moves the test of a loop to its foot, and lets an inlined `return true` go straight to where it is wanted.
pub fn copy_tests(graph: &mut Graph) {
    copy_small_blocks(graph, Copying::Tests);
}

/// Gives a jump to a loop's foot or to a return its own copy of that.
pub fn copy_tails(graph: &mut Graph) {
    copy_small_blocks(graph, Copying::Tails);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Copying {
    Tests,
    Tails,
}

/// Replaces a jump to a small block that ends in a branch or a return by a copy of that block.
fn copy_small_blocks(graph: &mut Graph, copying: Copying) {
    let mut copied = graph.per_block(false);
    let (mut position, mut early_tests) = (graph.per_block(0), 0);
    graph.order.iter().enumerate().for_each(|(index, &block)| position[block] = index);
    for index in 0..graph.order.len() {
        let block = graph.order[index];
        let is_tail = |test: BlockId| {
            let targets = &graph.blocks[test].targets;
            position[test] > index + 1
                && (targets.is_empty() || targets.iter().any(|&target| position[target] <= index))
        };
        if let [next] = graph.blocks[block].targets[..]
            && let Some((ends, test)) = small_test_at(graph, next)
            && (copying == Copying::Tests || is_tail(test))
            && !copied[test]
            && !graph.blocks[block].cold
        {
            let is_early = copying == Copying::Tests && position[test] > index;
            early_tests += usize::from(is_early);
            if is_early && early_tests > MOST_EARLY_TESTS {
                continue;
            }
            let (insts, targets) = (graph.blocks[test].insts.clone(), graph.blocks[test].targets.clone());
            copied[block] = true;
            let block = &mut graph.blocks[block];
            block.insts.pop();
            block.insts.extend(ends.into_iter().chain(insts));
            block.targets = targets;
        }
    }
    tidy(graph);
}

/// The block that a jump to `start` comes to, if that is a small test, with each `EndCall` on the way. Those count for
/// nothing here: the shape of a loop decides what fuel it burns, and watching a run must not change its schedule.
fn small_test_at(graph: &Graph, start: BlockId) -> Option<(Vec<Inst>, BlockId)> {
    let work = |block: BlockId| graph.blocks[block].insts.iter().filter(|inst| inst.op != Op::EndCall);
    let is_empty = |block: BlockId| graph.blocks[block].targets.len() == 1 && work(block).nth(1).is_none();
    let chain = std::iter::successors(Some(start), |&block| is_empty(block).then(|| graph.blocks[block].targets[0]));
    let id = chain.clone().take(SMALL_TEST).find(|&block| !is_empty(block))?;
    let block = &graph.blocks[id];
    let is_cheap = |inst: &Inst| {
        matches!(inst.effect(), Effect::Pure | Effect::Guarded | Effect::Checks | Effect::Loads | Effect::Control)
    };
    let last = block.terminator().op;
    let small = work(id).nth(SMALL_BLOCK).is_none()
        && matches!(last.info().writes, Writes::Branch | Writes::Leave)
        && last != Op::Recoverable
        // A copy would make a loop start, and so allow a switch, in the midst of an atomic function.
        && !work(id).any(|inst| graph.is_atomic(inst.at.inside))
        && graph.recover != Some(id)
        && work(id).all(is_cheap)
        && work(id).filter(|inst| inst.op != Op::Move).count() <= SMALL_TEST;
    let passed = chain.take_while(|&block| block != id).flat_map(|block| &graph.blocks[block].insts);
    small.then(|| (passed.filter(|inst| inst.op == Op::EndCall).cloned().collect(), id))
}
