//! Gives each object and each register its place in the frame.
//!
//! A phi shares a slot with each input that is never live at the same time, which makes that input's move vanish. Each
//! such web then takes a slot from its first point to its last. Slots are unlimited, and reused only to keep frames small.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use goesc_runtime::WORD;
use goesc_syntax::IdVec;
use hashbrown::HashMap;

use super::liveness::Liveness;
use crate::CompileError;
use goesc_code::frame;
use goesc_code::graph::{Graph, Reg};

pub struct Slots {
    /// Offsets in the frame.
    pub of: IdVec<Reg, u32>,
    /// The offset of each object.
    pub objects: Vec<u32>,
    /// A slot that no register has, for moves that go round in a circle.
    pub spare: u32,
    pub frame_size: u32,
}

pub fn assign(graph: &Graph, liveness: &Liveness) -> Result<Slots, CompileError> {
    let (mut objects, mut objects_end) = (Vec::new(), u64::from(frame::parameter(graph.params.len())));
    for &(element, count) in &graph.objects {
        objects.push(objects_end as u32);
        objects_end += (element.size as u64 * count).next_multiple_of(WORD as u64);
    }
    if objects_end + (graph.kinds.len() as u64 + 1) * WORD as u64 > i32::MAX as u64 {
        return Err(CompileError::FrameTooLarge);
    }
    let mut webs = Webs { leader: graph.kinds.ids().collect(), spans: HashMap::new(), liveness };
    // A move on a loop's back edge runs most often, so those have the first claim.
    for backward in [true, false] {
        for &block in &graph.order {
            for phi in &graph.blocks[block].phis {
                for &(from, arg) in &phi.inputs {
                    let closes_loop = liveness.blocks[from].start >= liveness.blocks[block].start;
                    if let Some(input) = arg.reg().filter(|_| closes_loop == backward) {
                        webs.join(phi.out, input);
                    }
                }
            }
        }
    }
    let mut extents = graph.per_reg((u32::MAX, 0));
    for (reg, spans) in liveness.spans.iter() {
        if let (Some(first), Some(last)) = (spans.first(), spans.last()) {
            let extent = &mut extents[webs.leader(reg)];
            *extent = (extent.0.min(first.start), extent.1.max(last.end));
        }
    }
    let mut fixed = graph.per_reg(None);
    for (index, &param) in graph.params.iter().enumerate() {
        fixed[webs.leader(param)] = Some(frame::parameter(index));
    }
    let (mut of, spare) = scan(graph, &extents, &fixed, objects_end as u32);
    graph.kinds.ids().for_each(|reg| of[reg] = of[webs.leader(reg)]);
    Ok(Slots { of, objects, spare, frame_size: spare + WORD as u32 })
}

/// Walks the webs in order of their first points. Returns their slots, from `end` on, and the first offset past them.
fn scan(
    graph: &Graph,
    extents: &IdVec<Reg, (u32, u32)>,
    fixed: &IdVec<Reg, Option<u32>>,
    mut end: u32,
) -> (IdVec<Reg, u32>, u32) {
    let mut webs: Vec<Reg> = extents.iter().filter(|(_, extent)| extent.1 > 0).map(|(reg, _)| reg).collect();
    webs.sort_unstable_by_key(|&web| extents[web].0);
    let mut slots = graph.per_reg(0);
    let (mut taken, mut free) = (BinaryHeap::<Reverse<(u32, u32)>>::new(), Vec::new());
    for web in webs {
        let (start, last) = extents[web];
        while let Some(&Reverse((until, slot))) = taken.peek()
            && until <= start
        {
            taken.pop();
            free.push(slot);
        }
        slots[web] = fixed[web].or_else(|| free.pop()).unwrap_or_else(|| {
            end += WORD as u32;
            end - WORD as u32
        });
        taken.push(Reverse((last, slots[web])));
    }
    (slots, end)
}

/// Sets of registers that share a slot.
struct Webs<'l> {
    leader: IdVec<Reg, Reg>,
    /// For the leaders that have been met: the end of each live span, by its start.
    spans: HashMap<Reg, BTreeMap<u32, u32>>,
    liveness: &'l Liveness,
}

impl Webs<'_> {
    fn leader(&mut self, mut reg: Reg) -> Reg {
        while self.leader[reg] != reg {
            self.leader[reg] = self.leader[self.leader[reg]];
            reg = self.leader[reg];
        }
        reg
    }

    fn take_spans(&mut self, leader: Reg) -> (Reg, BTreeMap<u32, u32>) {
        let own = || self.liveness.spans[leader].iter().map(|span| (span.start, span.end)).collect();
        (leader, self.spans.remove(&leader).unwrap_or_else(own))
    }

    /// Joins two webs, unless they are ever live together.
    fn join(&mut self, a: Reg, b: Reg) {
        let (a, b) = (self.leader(a), self.leader(b));
        if a == b {
            return;
        }
        let (mut large, mut small) = (self.take_spans(a), self.take_spans(b));
        if large.1.len() < small.1.len() {
            std::mem::swap(&mut large, &mut small);
        }
        let clashes =
            |(start, end): (&u32, &u32)| large.1.range(..end).next_back().is_some_and(|(_, last)| last > start);
        if small.1.iter().any(clashes) {
            self.spans.insert(small.0, small.1);
        } else {
            large.1.extend(small.1);
            self.leader[small.0] = large.0;
        }
        self.spans.insert(large.0, large.1);
    }
}
