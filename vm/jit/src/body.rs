//! A copy of one function's bytecode, with what it has recorded.

use std::sync::OnceLock;

use goesc_code::profile::Decoded;
use goesc_code::{Accumulator, Effect, LivePointer, Metadata, Op, Writes};

use crate::liveness::Liveness;

pub struct Body {
    /// The address of its first instruction.
    pub(crate) entry: u64,
    pub(crate) lines: Vec<Decoded>,
    pub(crate) frame_size: u32,
    pub(crate) burns_fuel: bool,
    /// How often it has been called, and how often each line has run.
    pub(crate) calls: f32,
    pub(crate) runs: Vec<f32>,
    /// Whether a jump leads to each line.
    pub(crate) is_target: Vec<bool>,
    pub(crate) recover_line: Option<usize>,
    pointers: Vec<LivePointer>,
    liveness: OnceLock<Liveness>,
}

impl Body {
    pub fn new(entry: u64, lines: Vec<Decoded>, metadata: &Metadata, burns_fuel: bool, calls: u32) -> Body {
        let (mut runs, mut is_target) = (vec![0.0; lines.len()], vec![false; lines.len()]);
        for target in lines.iter().flat_map(|line| &line.targets) {
            runs[target.line] += target.count as f32;
            is_target[target.line] = true;
        }
        let mut falling = calls as f32;
        for (line, runs) in lines.iter().zip(&mut runs) {
            *runs += falling;
            falling = if line.op.info().effect == Effect::Control { line.passed as f32 } else { *runs };
        }
        let recover_line = metadata.recover_offset.map(|offset| lines.partition_point(|line| line.offset < offset));
        let (frame_size, pointers, liveness) = (metadata.frame_size, metadata.pointers.clone(), OnceLock::new());
        let calls = calls.max(1) as f32;
        Body { entry, lines, frame_size, burns_fuel, calls, runs, is_target, recover_line, pointers, liveness }
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(&self.lines))
    }

    /// The registers that the collector reads in a frame that waits at `offset`.
    pub(crate) fn pointers_at(&self, offset: u32) -> impl Iterator<Item = u32> {
        self.pointers.iter().filter(move |live| (live.start..live.end).contains(&offset)).map(|live| live.slot)
    }

    pub(crate) fn result_count(&self) -> usize {
        let is_return = |line: &&Decoded| matches!(line.op, Op::Return | Op::Return1 | Op::ReturnAndPoison);
        self.lines.iter().find(is_return).map_or(0, |line| line.args.len())
    }

    /// The lines that control may go on to.
    pub(crate) fn successors(lines: &[Decoded], number: usize) -> impl Iterator<Item = usize> {
        let goes_on = !matches!(lines[number].op.info().writes, Writes::Jump | Writes::Leave);
        lines[number].targets.iter().map(|target| target.line).chain(goes_on.then_some(number + 1))
    }

    /// The register whose value the interpreter has in an accumulator before a line, if it has any.
    pub(crate) fn accumulated(&self, number: usize, accumulator: Accumulator) -> Option<u32> {
        let sets_it = |line: &&Decoded| match line.op.info().writes {
            Writes::Register(written) => written == accumulator,
            _ => line.op.info().effect == Effect::Calls && line.outs.len() == 1 && accumulator == Accumulator::Integer,
        };
        let run = (0..number).rev().take_while(|&before| !self.is_target[before + 1]);
        run.map(|before| &self.lines[before]).find(sets_it).map(|line| line.outs[0].0)
    }

    /// Whether each line can lead back to the `head` of its loop.
    pub(crate) fn loop_at(&self, head: usize) -> Vec<bool> {
        let mut predecessors = vec![Vec::new(); self.lines.len()];
        for number in 0..self.lines.len() {
            Body::successors(&self.lines, number).for_each(|next| predecessors[next].push(number));
        }
        let closes_it =
            |&number: &usize| self.lines[number].targets.iter().any(|target| target.closes_loop && target.line == head);
        let mut pending: Vec<usize> = predecessors[head].iter().copied().filter(closes_it).collect();
        let mut is_member = vec![false; self.lines.len()];
        is_member[head] = true;
        while let Some(number) = pending.pop() {
            if !std::mem::replace(&mut is_member[number], true) {
                pending.extend(&predecessors[number]);
            }
        }
        is_member
    }
}
