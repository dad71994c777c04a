//! Writes the blocks out as one list of instructions over slots, with no phis and no needless jumps, and picks the
//! variant of each.

use goesc_syntax::IdVec;
use hashbrown::HashMap;

use super::liveness::Liveness;
use super::slots::Slots;
use goesc_code::graph::{Arg, BlockId, Graph, Inst, Reg};
use goesc_code::{Accumulator, Effect, Mode, Op, Operand, Position, Writes};

pub struct Linear {
    pub lines: Vec<Line>,
    /// The first line of each block.
    pub starts: IdVec<BlockId, usize>,
    /// The first line of each step of [`Liveness`], and then the number of lines.
    pub steps: Vec<usize>,
    /// Every cycle has a jump to one of these, which is where a goroutine can be preempted.
    pub loop_heads: Vec<BlockId>,
}

pub type Line = goesc_code::Line<BlockId>;

type Moves = Vec<(Reg, Arg)>;

pub fn linearize(graph: &mut Graph, liveness: &Liveness, slots: &Slots) -> Linear {
    let slot = |reg: Reg| Reg(slots.of[reg]);
    graph.for_each_arg(|arg| *arg = arg.reg().map_or(*arg, |reg| slot(reg).into()));
    let mut moves: IdVec<BlockId, Moves> = graph.per_block(Vec::new());
    for phi in graph.order.iter().flat_map(|&block| &graph.blocks[block].phis) {
        let real = phi.inputs.iter().filter(|&&(_, arg)| arg != slot(phi.out).into());
        real.for_each(|&(from, arg)| moves[from].push((slot(phi.out), arg)));
    }
    let destinations = skip_empty_blocks(graph, &moves);
    let mut linear = Linear {
        lines: Vec::with_capacity(liveness.point_count as usize / 2),
        starts: graph.per_block(0),
        steps: Vec::with_capacity(liveness.point_count as usize / 2 + 1),
        loop_heads: Vec::new(),
    };
    let mut rank = graph.per_block(0);
    graph.reverse_postorder().into_iter().enumerate().for_each(|(index, block)| rank[block] = index);
    let mut kept = graph.order.iter().copied().filter(|&block| destinations[block] == block).skip(1);
    for &id in &graph.order {
        let block = &mut graph.blocks[id];
        linear.starts[id] = linear.lines.len();
        linear.steps.push(linear.lines.len());
        for mut inst in block.insts.drain(..) {
            linear.steps.push(linear.lines.len());
            inst.outs.iter_mut().for_each(|out| *out = slot(*out));
            for (kind, arg) in inst.op.info().arguments().zip(&mut inst.args) {
                if let (Operand::Object, Arg::Const(number @ 1..)) = (kind, arg) {
                    *number = slots.objects[*number as usize - 1].into();
                }
            }
            if inst.effect() != Effect::Control {
                linear.push(inst, &[]);
            } else if destinations[id] == id {
                linear.move_all(std::mem::take(&mut moves[id]), Reg(slots.spare), inst.at);
                block.targets.iter_mut().for_each(|target| *target = destinations[*target]);
                let closes_loop = |&target: &BlockId| rank[target] <= rank[id];
                linear.loop_heads.extend(block.targets.iter().copied().filter(closes_loop));
                let first = linear.lines.len();
                linear.terminate(inst, &block.targets, kept.next().filter(|next| !closes_loop(next)));
                linear.lines[first..]
                    .iter_mut()
                    .for_each(|line| line.closes_loop = line.targets.iter().map(closes_loop).collect());
            }
        }
    }
    linear.steps.push(linear.lines.len());
    graph.order.iter().for_each(|&block| linear.starts[block] = linear.starts[destinations[block]]);
    linear.choose_modes(graph.recover);
    linear
}

/// Where a jump to each block really goes.
fn skip_empty_blocks(graph: &Graph, moves: &IdVec<BlockId, Moves>) -> IdVec<BlockId, BlockId> {
    let mut destinations: IdVec<BlockId, BlockId> = graph.blocks.ids().collect();
    let last = |destinations: &mut IdVec<BlockId, BlockId>, mut block: BlockId| {
        while destinations[block] != block {
            destinations[block] = destinations[destinations[block]];
            block = destinations[block];
        }
        block
    };
    for &id in &graph.order[1..] {
        let block = &graph.blocks[id];
        if block.insts[0].op == Op::Jump && moves[id].is_empty() {
            // In an empty loop this is the block itself, which then stays.
            destinations[id] = last(&mut destinations, block.targets[0]);
        }
    }
    graph.order.iter().for_each(|&block| destinations[block] = last(&mut destinations, block));
    destinations
}

impl Linear {
    pub fn into_lines(self) -> Vec<goesc_code::Line> {
        let finish = |Line { inst, mode, targets, closes_loop }| goesc_code::Line {
            inst,
            mode,
            closes_loop,
            targets: targets.iter().map(|&target| self.starts[target]).collect(),
        };
        self.lines.into_iter().map(finish).collect()
    }

    fn push(&mut self, mut inst: Inst, targets: &[BlockId]) {
        let is_needless = inst.op == Op::Move && inst.args[0] == inst.outs[0].into();
        // A `Reinterpret` stays even if it moves nothing. The slot holds a pointer on one side of it and not on the
        // other, so the two sides need addresses of their own.
        if inst.op == Op::Reinterpret {
            inst.op = Op::Move;
        }
        if !is_needless {
            self.lines.push(Line {
                inst,
                mode: Mode::default(),
                targets: targets.into(),
                closes_loop: Default::default(),
            });
        }
    }

    /// Makes all the moves as if at once.
    fn move_all(&mut self, moves: Moves, spare: Reg, at: Position) {
        if moves.is_empty() {
            return;
        }
        let mut sources: HashMap<Reg, Arg> = moves.iter().copied().collect();
        let mut readers: HashMap<Arg, usize> = HashMap::new();
        moves.iter().for_each(|&(_, source)| *readers.entry(source).or_default() += 1);
        for breaks_circles in [false, true] {
            for &(first, _) in &moves {
                let saved = readers.get(&Arg::Reg(first)).is_some_and(|&count| count > 0);
                if !sources.contains_key(&first) || saved && !breaks_circles {
                    continue;
                }
                if saved {
                    self.push(Inst::new(Op::Move, &[first.into()], &[spare], at), &[]);
                }
                // Each move may free the register that it reads to be written in turn.
                let mut next = Some(first);
                while let Some((out, source)) = next.and_then(|out| sources.remove_entry(&out)) {
                    let from = if saved && source == first.into() { spare.into() } else { source };
                    self.push(Inst::new(Op::Move, &[from], &[out], at), &[]);
                    let count = readers.get_mut(&source).expect("every source was counted");
                    *count -= 1;
                    next = source.reg().filter(|_| *count == 0);
                }
            }
        }
    }

    fn terminate(&mut self, mut inst: Inst, targets: &[BlockId], next: Option<BlockId>) {
        let jump = Inst::new(Op::Jump, &[], &[], inst.at);
        let otherwise = match (inst.op, inst.op.info().writes, targets) {
            (Op::Jump, _, &[only]) | (Op::Recoverable, _, &[_, only]) => only,
            (_, Writes::Branch, &[mut taken, mut otherwise]) => {
                if Some(taken) == next || Some(otherwise) != next && self.is_behind(otherwise) {
                    inst.op.negate(&mut inst.args);
                    std::mem::swap(&mut taken, &mut otherwise);
                }
                self.push(inst, &[taken]);
                otherwise
            }
            _ => return self.push(inst, targets),
        };
        if Some(otherwise) != next {
            self.push(jump, &[otherwise]);
        }
    }

    /// A jump backward is the one that is usually taken.
    fn is_behind(&self, block: BlockId) -> bool {
        self.starts[block] > 0
    }

    fn choose_modes(&mut self, recover: Option<BlockId>) {
        let mut is_target = vec![false; self.lines.len()];
        for target in self.lines.iter().flat_map(|line| &line.targets).chain(&recover) {
            is_target[self.starts[*target]] = true;
        }
        let mut held = Held::default();
        for (line, &is_target) in self.lines.iter_mut().zip(&is_target) {
            if is_target {
                held = Held::default();
            }
            line.mode = held.mode_for(&mut line.inst);
            held.step(&line.inst);
        }
    }
}

/// The register that each accumulator has a copy of.
#[derive(Default)]
struct Held([Option<Reg>; 2]);

impl Held {
    fn has(&self, kind: Operand, arg: Arg) -> bool {
        let Operand::Register { accumulator: Some(accumulator), .. } = kind else { return false };
        self.0[accumulator as usize].is_some_and(|reg| arg == reg.into())
    }

    fn mode_for(&self, inst: &mut Inst) -> Mode {
        let info = inst.op.info();
        if info.has_list() {
            return Mode::for_list(
                inst.args.len() - info.arguments().take_while(|&kind| kind != Operand::List).count(),
            );
        }
        if inst.op.commutes() && self.has(info.inputs[0], inst.args[1]) && inst.args[0].reg().is_some() {
            inst.args.swap(0, 1);
        }
        let (mut accumulators, mut constants) = (0, 0);
        let (mut accumulated, mut constant) = (0, 0);
        for (kind, &arg) in info.arguments().zip(&inst.args) {
            let Operand::Register { accumulator, constant: may_be_constant, .. } = kind else { continue };
            accumulators += u8::from(accumulator.is_some());
            constants += u8::from(may_be_constant);
            if arg.is_immediate() {
                constant = constants;
            } else if self.has(kind, arg) {
                accumulated = accumulators;
            }
        }
        Mode::new(accumulated, constant)
    }

    fn step(&mut self, inst: &Inst) {
        let info = inst.op.info();
        if info.effect.is_outlined() || info.effect == Effect::Calls {
            *self = Held::default();
        }
        self.0.iter_mut().for_each(|held| *held = held.filter(|reg| !inst.outs.contains(reg)));
        match (info.writes, &inst.outs[..]) {
            (Writes::Register(accumulator), &[out]) if !info.effect.is_outlined() => {
                self.0[accumulator as usize] = Some(out)
            }
            (_, &[out]) if info.effect == Effect::Calls => self.0[Accumulator::Integer as usize] = Some(out),
            _ => {}
        }
    }
}
