//! The call stacks of a run's heap objects. They share their outer calls, so they are kept as a tree.

use std::collections::BTreeMap;

use goesc_ir::FuncId;
use goesc_syntax::{Pos, Symbol};
use goesc_vm::{Count, Statistics};
use hashbrown::HashMap;

use super::lifetimes::Fate;
use super::stats::{Benchmark, Call, Frame, Position, SiteShare, Stack, Stats};
use crate::commands::HARNESS;
use crate::hunt::Hunter;

impl Stats {
    /// The frames of a stack, innermost first.
    pub fn frames_of(&self, stack: &Stack) -> impl Iterator<Item = &Frame> + Clone {
        self.frame_indices(stack).map(|index| &self.frames[index])
    }

    /// Whether the indices of a file that has been read lead anywhere, and callers come before their callees.
    pub fn has_sound_stacks(&self) -> bool {
        let is_call = |call: Option<usize>, before| call.is_none_or(|call| call < before);
        self.stacks.iter().all(|stack| stack.site < self.sites.len() && is_call(stack.call, self.calls.len()))
            && self
                .calls
                .iter()
                .enumerate()
                .all(|(index, call)| call.frame < self.frames.len() && is_call(call.caller, index))
    }

    pub fn frame_indices(&self, stack: &Stack) -> impl Iterator<Item = usize> + Clone {
        self.frames_from(stack.call)
    }

    /// The indices of the frames of a call and of its callers.
    pub fn frames_from(&self, call: Option<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(call, |&call| self.calls[call].caller).map(|call| self.calls[call].frame)
    }

    /// Takes the stacks and benchmarks of `run`. `sites` has the index in `self.sites` for each of its rows.
    pub(super) fn add_stacks(&mut self, hunter: &Hunter, run: &Statistics, sites: &[Option<usize>], package: &str) {
        let mut tree = Tree::default();
        let calls = tree.add_calls(hunter, run);
        let mut stack = |index: usize, heap: Count, live: Count, fates: &[goesc_vm::Fate]| {
            let row = &run.stacks[index];
            let site = sites[row.site].filter(|_| heap.objects > 0)?;
            let call = tree.with_native(row.call.and_then(|call| calls[call]), row.native);
            let (heap_objects, heap_bytes) = (heap.objects, heap.bytes);
            let (live_objects, live_bytes) = (live.objects, live.bytes);
            let fate = |&goesc_vm::Fate { call, is_own, watched, weight }| Fate {
                call: call.and_then(|call| calls[call]),
                own: is_own,
                watched,
                weight,
            };
            let fates = fates.iter().map(fate).collect();
            Some(Stack { site, call, heap_objects, heap_bytes, live_objects, live_bytes, lifetime: None, fates })
        };
        self.stacks = summed(
            run.stacks.iter().enumerate().filter_map(|(index, row)| stack(index, row.heap, row.live, &row.fates)),
        );
        for goesc_vm::Benchmark { name, operations, stacks } in &run.benchmarks {
            let stacks = stacks.iter().filter_map(|&(index, count)| stack(index, count, Count::default(), &[]));
            self.benchmarks.push(Benchmark::new(package.to_owned(), name.clone(), *operations, summed(stacks)));
        }
        (self.frames, self.calls) = (tree.frames, tree.calls);
    }
}

impl Benchmark {
    pub(super) fn new(package: String, name: String, operations: u64, stacks: Vec<Stack>) -> Self {
        let sum = |stacks: &[Stack], figure: fn(&Stack) -> u64| stacks.iter().map(figure).sum();
        let share = |stacks: &[Stack]| SiteShare {
            site: stacks[0].site,
            heap_objects: sum(stacks, |stack| stack.heap_objects),
            heap_bytes: sum(stacks, |stack| stack.heap_bytes),
        };
        let (heap_objects, heap_bytes) =
            (sum(&stacks, |stack| stack.heap_objects), sum(&stacks, |stack| stack.heap_bytes));
        let sites = stacks.chunk_by(|a, b| a.site == b.site).map(share).collect();
        Self { package, name, operations, heap_objects, heap_bytes, lifetime: None, sites, stacks }
    }

    /// Its name, with its package if the run has benchmarks in several.
    pub fn title(&self, stats: &Stats) -> String {
        match stats.benchmarks.iter().all(|other| other.package == self.package) {
            true => self.name.clone(),
            false => format!("{}.{}", self.package, self.name),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.package, &self.name) == (&other.package, &other.name)
    }
}

/// Those of a site, among `stacks` in the order of their sites.
pub(super) fn stacks_of(stacks: &[Stack], site: usize) -> &[Stack] {
    &stacks[stacks.partition_point(|stack| stack.site < site)..stacks.partition_point(|stack| stack.site <= site)]
}

/// One stack for each site and call, in their order.
pub(super) fn summed(stacks: impl Iterator<Item = Stack>) -> Vec<Stack> {
    let mut sums = BTreeMap::new();
    for stack in stacks {
        let add = |sum: &mut Stack| {
            sum.heap_objects += stack.heap_objects;
            sum.heap_bytes += stack.heap_bytes;
            sum.live_objects += stack.live_objects;
            sum.live_bytes += stack.live_bytes;
            sum.fates.extend(&stack.fates);
        };
        sums.entry((stack.site, stack.call)).and_modify(add).or_insert(stack);
    }
    sums.into_values().collect()
}

/// Holds each frame and each call once.
#[derive(Default)]
pub(super) struct Tree {
    pub frames: Vec<Frame>,
    pub calls: Vec<Call>,
    frame_indices: HashMap<Frame, usize>,
    call_indices: HashMap<Call, usize>,
}

impl Tree {
    pub fn frame(&mut self, frame: Frame) -> usize {
        *self.frame_indices.entry(frame).or_insert_with_key(|frame| {
            self.frames.push(frame.clone());
            self.frames.len() - 1
        })
    }

    pub fn call(&mut self, call: Call) -> usize {
        *self.call_indices.entry(call).or_insert_with(|| {
            self.calls.push(call);
            self.calls.len() - 1
        })
    }

    /// Adds the calls of `run` that led to a heap object or that one died in, and returns the index that each has here.
    fn add_calls(&mut self, hunter: &Hunter, run: &Statistics) -> Vec<Option<usize>> {
        let mut is_used = vec![false; run.calls.len()];
        let rows = run.stacks.iter().filter(|row| row.heap.objects > 0);
        for innermost in rows.flat_map(|row| row.fates.iter().map(|fate| fate.call).chain([row.call])) {
            let mut outward = std::iter::successors(innermost, |&call| run.calls[call].caller);
            outward.find(|&call| std::mem::replace(&mut is_used[call], true));
        }
        let (mut indices, mut frames) = (Vec::<Option<usize>>::new(), HashMap::new());
        for (&goesc_vm::Call { caller, function, pos }, is_used) in run.calls.iter().zip(is_used) {
            let index = is_used.then(|| {
                let frame = *frames.entry((function, pos)).or_insert_with(|| self.frame(frame(hunter, function, pos)));
                self.call(Call { frame, caller: caller.and_then(|caller| indices[caller]) })
            });
            indices.push(index);
        }
        indices
    }

    /// A native has no Go source, and has a frame of the machine's only if it was called as a value.
    fn with_native(&mut self, caller: Option<usize>, native: Option<Symbol>) -> Option<usize> {
        let innermost = caller.map(|call| &self.frames[self.calls[call].frame].function);
        let Some(name) = native.filter(|name| innermost.is_none_or(|known| known != name.as_str())) else {
            return caller;
        };
        let frame = self.frame(Frame { function: name.as_str().to_owned(), ..Frame::default() });
        Some(self.call(Call { frame, caller }))
    }
}

fn frame(hunter: &Hunter, func: FuncId, pos: Pos) -> Frame {
    let position = if pos.is_known() { Position::of(hunter, pos) } else { Position::default() };
    let own = hunter.program.is_user_code(func) && !position.file.ends_with(HARNESS);
    Frame { function: hunter.program.ir().funcs[func].name.clone(), position, own }
}
