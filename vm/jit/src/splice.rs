//! Joins the bytecode of a plan's frames into one flow graph.
//!
//! Ensures: fuel is burnt on the same edges and calls as in the interpreter. An edge that isn't compiled leads to an exit
//! before its branch, so that the interpreter takes it, and counts it.

use goesc_code::frame::parameter;
use goesc_code::graph::Arg;
use goesc_code::{Effect, Op, Writes};
use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use crate::flow::{Action, Block, BlockId, Edge, Graph, Input, Step};
use crate::plan::{FrameId, Place, Plan};
use crate::sites::Reason;

pub fn splice(plan: &Plan) -> Graph {
    let mut splicer = Splicer { plan, graph: Graph::default(), known: HashMap::new(), pending: Vec::new() };
    let start = Place { frame: Plan::ROOT, line: plan.of_loop.as_ref().map_or(0, |(head, _)| *head) };
    let entry = splicer.new_block(start);
    let first = splicer.block_at(start);
    splicer.jump(entry, start, first, 1.0);
    while let Some((block, place)) = splicer.pending.pop() {
        splicer.fill(block, place);
    }
    splicer.graph
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Lines,
    /// Burns fuel, and then goes to the lines.
    Toll,
}

struct Splicer<'p> {
    plan: &'p Plan,
    graph: Graph,
    known: HashMap<(Place, Purpose), BlockId>,
    /// The blocks that have yet to get their lines.
    pending: Vec<(BlockId, Place)>,
}

fn bare(action: Action, place: Place) -> Step {
    Step { action, inputs: SmallVec::new(), outs: SmallVec::new(), place, passes: [false; 2] }
}

impl Splicer<'_> {
    fn new_block(&mut self, place: Place) -> BlockId {
        self.graph.blocks.push(Block { place, steps: Vec::new(), edges: SmallVec::new() })
    }

    fn end(&mut self, block: BlockId, step: Step, edges: SmallVec<[Edge; 2]>) {
        self.graph.blocks[block].steps.push(step);
        self.graph.blocks[block].edges = edges;
    }

    fn jump(&mut self, block: BlockId, place: Place, to: BlockId, weight: f32) {
        self.end(block, bare(Action::Run(Op::Jump), place), smallvec![Edge { to, weight }]);
    }

    fn block_at(&mut self, place: Place) -> BlockId {
        if let Some(&block) = self.known.get(&(place, Purpose::Lines)) {
            return block;
        }
        let block = self.new_block(place);
        self.known.insert((place, Purpose::Lines), block);
        self.pending.push((block, place));
        block
    }

    fn toll_before(&mut self, place: Place, weight: f32) -> BlockId {
        if let Some(&block) = self.known.get(&(place, Purpose::Toll)) {
            self.graph.blocks[block].edges[0].weight += weight;
            return block;
        }
        let (block, empty, lines) = (self.new_block(place), self.new_block(place), self.block_at(place));
        self.known.insert((place, Purpose::Toll), block);
        self.end(
            block,
            bare(Action::Toll, place),
            smallvec![Edge { to: lines, weight }, Edge { to: empty, weight: -1.0 }],
        );
        self.graph.blocks[empty].steps.push(bare(Action::Refuel, place));
        self.jump(empty, place, lines, -1.0);
        block
    }

    /// The line as it stands, with its registers as slots.
    fn step(&self, place: Place) -> Step {
        let (line, base) = (self.plan.line(place), self.plan.frames[place.frame].base);
        let input = |arg: &Arg| match *arg {
            Arg::Reg(reg) => Input::Slot(base + reg.0),
            other => Input::Const(other.constant().expect("linked code has no statics")),
        };
        let (inputs, outs) =
            (line.args.iter().map(input).collect(), line.outs.iter().map(|out| base + out.0).collect());
        Step { inputs, outs, ..bare(Action::Run(line.op), place) }
    }

    fn fill(&mut self, block: BlockId, mut place: Place) {
        let plan = self.plan;
        loop {
            assert!(plan.covers(place), "only a branch leaves a loop");
            let info = plan.line(place).op.info();
            match info.writes {
                Writes::Branch | Writes::Jump => return self.branch(block, place),
                Writes::Leave => return self.leave(block, place),
                _ => {}
            }
            if info.effect == Effect::Calls {
                let is_here = |&frame: &FrameId| plan.frames[frame].call.is_some_and(|call| call.place == place);
                let inlined: Vec<FrameId> = plan.frames.ids().filter(is_here).collect();
                if !inlined.is_empty() {
                    return self.inline(block, place, inlined);
                }
            }
            let step = self.step(place);
            self.graph.blocks[block].steps.push(step);
            if plan.frames[place.frame].body.is_target[place.line + 1] {
                let next = self.block_at(place.next());
                return self.jump(block, place, next, plan.weight(place));
            }
            place = place.next();
        }
    }

    fn branch(&mut self, block: BlockId, place: Place) {
        let line = self.plan.line(place);
        let taken = line.targets.iter().map(|target| (target.line, target.count, target.closes_loop));
        let passed = (line.op.info().writes == Writes::Branch).then_some((place.line + 1, line.passed, false));
        let mut exits = [None; 2];
        let edges = taken.chain(passed).map(|(target, count, closes_loop)| {
            let (target, weight) = (Place { line: target, ..place }, self.plan.scaled(place.frame, count as f32));
            let is_untried = count == 0 && self.plan.omits_untried && line.op != Op::Jump;
            let is_covered = self.plan.covers(target);
            if is_untried || !is_covered {
                let reason = if is_covered { Reason::Untried } else { Reason::Done };
                return Edge {
                    to: *exits[usize::from(is_covered)].get_or_insert_with(|| self.exit(place, reason)),
                    weight,
                };
            }
            Edge { to: if closes_loop { self.toll_before(target, weight) } else { self.block_at(target) }, weight }
        });
        let edges = edges.collect();
        self.end(block, self.step(place), edges);
    }

    fn exit(&mut self, place: Place, reason: Reason) -> BlockId {
        let block = self.new_block(place);
        self.end(block, bare(Action::Exit(reason), place), SmallVec::new());
        block
    }

    fn leave(&mut self, block: BlockId, place: Place) {
        let step = self.step(place);
        match (self.plan.line(place).op, self.plan.frames[place.frame].call) {
            (Op::ReturnAndPoison, _) => self.end(block, bare(Action::Exit(Reason::Done), place), SmallVec::new()),
            (Op::Unreachable, _) | (_, None) => self.end(block, step, SmallVec::new()),
            (_, Some(call)) => {
                let outs = self.step(call.place).outs;
                self.graph.blocks[block].steps.push(Step { action: Action::Leave, outs, ..step });
                let after = self.block_at(call.place.next());
                self.jump(block, place, after, self.plan.weight(place));
            }
        }
    }

    /// An indirect call tests for each callee in turn, the likeliest first, and is made as usual if it finds none.
    fn inline(&mut self, mut block: BlockId, place: Place, mut frames: Vec<FrameId>) {
        let (plan, call) = (self.plan, self.step(place));
        let chosen = |frame: FrameId| plan.frames[frame].call.expect("the frame is an inlined call's");
        let test = match plan.line(place).op {
            Op::Call => return self.enter(block, &call.inputs[1..], frames[0], plan.weight(place)),
            Op::CallMethod => Action::IfType,
            _ => Action::IfFunction,
        };
        let args = match plan.line(place).op {
            Op::CallMethod => call.inputs[2..].to_vec(),
            _ => [&call.inputs[1..], &call.inputs[..1]].concat(),
        };
        frames.sort_by(|&a, &b| chosen(b).share.total_cmp(&chosen(a).share));
        let mut rest = plan.weight(place);
        for frame in frames {
            let (found, other, weight) =
                (self.new_block(place), self.new_block(place), plan.weight(place) * chosen(frame).share);
            rest = (rest - weight).max(0.0);
            let step = Step { inputs: call.inputs[..1].into(), ..bare(test(chosen(frame).callee), place) };
            self.end(block, step, smallvec![Edge { to: found, weight }, Edge { to: other, weight: rest }]);
            self.enter(found, &args, frame, weight);
            block = other;
        }
        self.graph.blocks[block].steps.push(call);
        let after = self.block_at(place.next());
        self.jump(block, place, after, rest);
    }

    fn enter(&mut self, block: BlockId, args: &[Input], frame: FrameId, weight: f32) {
        let (callee, entry) = (&self.plan.frames[frame], Place { frame, line: 0 });
        let passed = args.iter().enumerate().map(|(index, &arg)| (arg, callee.base + parameter(index)));
        let (inputs, outs) = passed.filter(|&(_, slot)| self.plan.is_live(entry, slot)).unzip();
        let place = callee.call.expect("the frame is an inlined call's").place;
        self.graph.blocks[block].steps.push(Step { inputs, outs, ..bare(Action::Enter(frame), place) });
        let first = if callee.body.burns_fuel { self.toll_before(entry, weight) } else { self.block_at(entry) };
        self.jump(block, entry, first, weight);
    }
}
