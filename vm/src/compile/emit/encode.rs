//! Writes instructions as bytes, with the tables that describe them.

use super::linear::{Line, Linear};
use super::liveness::Liveness;
use super::safepoints::{self, Safepoint};
use super::slots::Slots;
use crate::bytecode::sequences::{self, Shape};
use crate::bytecode::{Compiled, Effect, LivePointer, Location, Operand, Outcome};
use crate::compile::graph::{Arg, Graph};
use crate::interpret::profile::Profile;
use crate::machine::Ip;

pub fn encode(
    graph: Graph,
    linear: &Linear,
    liveness: &Liveness,
    slots: &Slots,
    safepoints: &[Safepoint],
    profile: Option<&mut Profile>,
) -> Compiled {
    let mut code = Vec::with_capacity(linear.lines.len() * 24);
    let mut offsets = Vec::with_capacity(linear.lines.len() + 1);
    let mut locations: Vec<(u32, Location)> = Vec::new();
    let shapes: Vec<Shape> = (0..linear.lines.len()).map(|index| shape(linear, index)).collect();
    for (line, handler) in linear.lines.iter().zip(sequences::handlers(&shapes)) {
        let offset = u32::try_from(code.len()).expect("the limit on a file's size bounds its code");
        offsets.push(offset);
        if locations.last().is_none_or(|&(_, at)| at != line.inst.at) {
            locations.push((offset, line.inst.at));
        }
        code.extend((handler as usize).to_ne_bytes());
        write_operands(&mut code, line, linear.frame_size);
    }
    offsets.push(code.len() as u32);
    let mut code: Box<[u8]> = code.into();
    let entry = code.as_ptr() as usize;
    for (index, line) in linear.lines.iter().enumerate() {
        let end = offsets[index + 1] as usize;
        let room = code[end - line.targets.len() * size_of::<Ip>()..end].chunks_exact_mut(size_of::<Ip>());
        for (bytes, &target) in room.zip(&line.targets) {
            bytes.copy_from_slice(&(entry + offsets[linear.starts[target]] as usize).to_ne_bytes());
        }
    }
    if let Some(profile) = profile {
        for (&shape, &offset) in shapes.iter().zip(&offsets) {
            let handler = profile.watch(Ip::at(&code[offset as usize]), shape) as usize;
            code[offset as usize..][..size_of::<usize>()].copy_from_slice(&handler.to_ne_bytes());
        }
    }
    let heads =
        linear.loop_heads.iter().copied().chain([graph.entry()]).filter(|&head| !graph.blocks[head].starts_atomic);
    let mut preemption_points: Vec<u32> = heads.map(|head| offsets[linear.starts[head]]).collect();
    preemption_points.sort_unstable();
    preemption_points.dedup();
    let compiled = Compiled {
        code,
        frame_size: linear.frame_size,
        recover_offset: graph.recover.map(|block| offsets[linear.starts[block]]),
        pointers: live_pointers(&graph, liveness, slots, |step| offsets[linear.steps[step as usize]]),
        preemption_points,
        locations,
        objects: graph.objects,
        inlined_calls: graph.inlined_calls,
    };
    debug_assert_eq!(super::verify::verify(linear, &compiled, &offsets, graph.params.len()), Ok(()));
    debug_assert_eq!(safepoints::check(safepoints, linear, &compiled, &offsets), Ok(()));
    compiled
}

fn shape(linear: &Linear, index: usize) -> Shape {
    let Line { inst, mode, targets } = &linear.lines[index];
    let ends_run = match inst.op.info().outcome {
        Outcome::Branch => linear.starts[targets[0]] <= index,
        Outcome::Jump | Outcome::Leave => true,
        _ => inst.effect() == Effect::Calls,
    };
    Shape { op: inst.op, mode: *mode, ends_run }
}

/// Leaves room for the targets, which come last.
fn write_operands(code: &mut Vec<u8>, line: &Line, frame_size: u32) {
    let register = |code: &mut Vec<u8>, arg: Arg| {
        code.extend(arg.reg().expect("constants were moved to registers").0.to_ne_bytes())
    };
    let mut args = line.inst.args.iter().copied();
    for &kind in line.inst.op.info().inputs {
        match kind {
            Operand::FrameSize => code.extend(frame_size.to_ne_bytes()),
            Operand::List => {
                code.extend((args.len() as u32).to_ne_bytes());
                args.by_ref().for_each(|arg| register(code, arg));
            }
            _ => match (kind, args.next().expect("every input has an argument")) {
                (Operand::Small | Operand::Site, Arg::Const(word)) => {
                    code.extend(u32::try_from(word).expect("a small operand fits").to_ne_bytes());
                }
                (Operand::Register { constant: false, .. }, arg) | (Operand::Register { .. }, arg @ Arg::Reg(_)) => {
                    register(code, arg);
                }
                (_, arg) => code.extend(arg.constant().expect("the operand is a constant").to_ne_bytes()),
            },
        }
    }
    line.inst.outs.iter().for_each(|&out| register(code, out.into()));
    code.resize(code.len() + line.targets.len() * size_of::<Ip>(), 0);
}

/// `offset_of` gives the offset at which a step of [`Liveness`] starts.
fn live_pointers(
    graph: &Graph,
    liveness: &Liveness,
    slots: &Slots,
    offset_of: impl Fn(u32) -> u32,
) -> Vec<LivePointer> {
    let mut pointers = Vec::new();
    for (reg, spans) in liveness.spans.iter().filter(|&(reg, _)| graph.is_pointer[reg]) {
        for span in spans {
            // A value is live from the end of the instruction that writes it to just inside the last that reads it.
            // That last one may have vanished, and its offset then belongs to the code of some other path.
            let start = offset_of(span.start.div_ceil(2));
            let end = (offset_of(span.end / 2) + 1).min(offset_of(span.end.div_ceil(2)));
            if start < end {
                pointers.push(LivePointer { start, end, slot: slots.of[reg] });
            }
        }
    }
    pointers
}
