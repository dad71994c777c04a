//! Writes the tables that say what each offset of the code stands for.

use std::ops::Range;

use goesc_code::graph::Graph;
use goesc_code::{FrameObject, LivePointer, Metadata, Position};

use super::linear::Linear;
use super::liveness::{Liveness, Spans};
use super::slots::Slots;

/// Returns the offset of each line, and of the code's end, with the tables.
pub fn describe(graph: &Graph, linear: &Linear, liveness: &Liveness, slots: &Slots) -> (Vec<u32>, Metadata) {
    let (mut offsets, mut end) = (Vec::with_capacity(linear.lines.len() + 1), 0);
    let mut positions: Vec<(u32, Position)> = Vec::new();
    for line in &linear.lines {
        offsets.push(end);
        if positions.last().is_none_or(|&(_, at)| at != line.inst.at) {
            positions.push((end, line.inst.at));
        }
        end = u32::try_from(end as usize + line.size()).expect("the limit on a file's size bounds its code");
    }
    offsets.push(end);
    let heads = linear.loop_heads.iter().copied().chain([graph.entry()]);
    let preemptible = heads.filter(|&head| !graph.is_atomic(graph.blocks[head].starts_inside));
    let mut preemption_points: Vec<u32> = preemptible.map(|head| offsets[linear.starts[head]]).collect();
    preemption_points.sort_unstable();
    preemption_points.dedup();
    let with_pointers = graph.objects.iter().zip(&slots.objects).filter(|((element, _), _)| element.has_pointers());
    let objects = with_pointers.map(|(&(element, count), &offset)| FrameObject {
        offset,
        size: (element.size as u64 * count) as u32,
        element,
    });
    let metadata = Metadata {
        frame_size: slots.frame_size,
        recover_offset: graph.recover.map(|block| offsets[linear.starts[block]]),
        objects: objects.collect(),
        pointers: live_pointers(graph, linear, liveness, slots, &offsets),
        variables: super::variables::describe(graph, linear, liveness, slots, &offsets),
        preemption_points,
        positions,
        inlined_calls: graph.inlined_calls.values().iter().copied().collect(),
    };
    (offsets, metadata)
}

fn live_pointers(
    graph: &Graph,
    linear: &Linear,
    liveness: &Liveness,
    slots: &Slots,
    offsets: &[u32],
) -> Vec<LivePointer> {
    let mut pointers = Vec::new();
    for (reg, spans) in liveness.spans.iter().filter(|&(reg, _)| graph.is_pointer(reg)) {
        let live = |Range { start, end }| LivePointer { start, end, slot: slots.of[reg] };
        pointers.extend(live_offsets(spans, linear, offsets).map(live));
    }
    pointers
}

/// The parts of the code in which a register with these spans is live. `offsets` has the place of each line.
pub fn live_offsets(spans: &Spans, linear: &Linear, offsets: &[u32]) -> impl Iterator<Item = Range<u32>> {
    let offset_of = |step: u32| offsets[linear.steps[step as usize]];
    // A value is live from the end of the instruction that writes it to just inside the last that reads it. That last one
    // may have vanished, and its offset then belongs to the code of some other path.
    let in_code = move |span: &Range<u32>| {
        offset_of(span.start.div_ceil(2))..(offset_of(span.end / 2) + 1).min(offset_of(span.end.div_ceil(2)))
    };
    spans.iter().map(in_code).filter(|offsets| !offsets.is_empty())
}
