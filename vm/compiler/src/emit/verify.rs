//! Checks what the handlers take on trust. A debug build does this for every function.

use hashbrown::{HashMap, HashSet};

use super::linear::{Line, Linear};
use goesc_code::frame;
use goesc_code::{Metadata, Operand, Writes};

/// Following the flow takes a set of registers for each branch, which a huge function has too many of.
const MOST_LINES_BY_FRAME_BYTES: usize = 1 << 24;

/// `offsets` has the place of each line in the code, and `params` the number of words that a caller sets.
pub fn verify(linear: &Linear, metadata: &Metadata, offsets: &[u32], params: usize) -> Result<(), String> {
    for (number, line) in linear.lines.iter().enumerate() {
        check_operands(line, linear, metadata)
            .map_err(|fault| format!("line {number}, {:?}: {fault}", line.inst.op))?;
    }
    let is_huge = linear.lines.len() * metadata.frame_size as usize > MOST_LINES_BY_FRAME_BYTES;
    if is_huge { Ok(()) } else { check_flow(linear, metadata, offsets, params) }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(fault)
}

fn check_operands(line: &Line, linear: &Linear, metadata: &Metadata) -> Result<(), &'static str> {
    let (inst, info) = (&line.inst, line.inst.op.info());
    let named = info.arguments().take_while(|&kind| kind != Operand::List).count();
    require(inst.args.len() == named || inst.args.len() > named && info.has_list(), "wrong number of inputs")?;
    require(info.allows(line.mode), "no such variant")?;
    let mut mode = line.mode;
    for (kind, arg) in info.arguments().zip(&inst.args) {
        let is_constant = match kind {
            Operand::Region => arg.is_immediate(),
            Operand::Register { accumulator, constant, .. } => mode.step(accumulator.is_some(), constant).1,
            kind => kind != Operand::List,
        };
        require(is_constant == arg.is_immediate(), "an input isn't encoded as its variant reads it")?;
    }
    let outputs_fit = match info.writes {
        Writes::Register(_) => inst.outs.len() == 1 && line.targets.is_empty(),
        Writes::Registers => line.targets.is_empty(),
        Writes::Branch => inst.outs.is_empty() && line.targets.len() == 1,
        Writes::Jump => {
            line.targets.len() as u64 == 1 + inst.args.get(1).and_then(|count| count.constant()).unwrap_or(0)
        }
        Writes::Leave => inst.outs.is_empty() && line.targets.is_empty(),
    };
    require(outputs_fit, "wrong number of outputs or targets")?;
    require(line.targets.iter().all(|&target| linear.starts[target] < linear.lines.len()), "a jump leaves the code")?;
    inst.reads().chain(inst.outs.iter().copied()).try_for_each(|slot| {
        let before = metadata.objects.partition_point(|object| object.offset <= slot.0);
        let in_object = metadata.objects[..before].last().is_some_and(|object| slot.0 < object.offset + object.size);
        let in_frame = (frame::HEADER..metadata.frame_size).contains(&slot.0) && slot.0 % 8 == 0;
        require(in_frame && !in_object, "a register lies outside the frame's registers")
    })
}

/// On every path, a register is written before it is read and before the collector is told that it holds a pointer;
/// and control doesn't run off the end.
fn check_flow(linear: &Linear, metadata: &Metadata, offsets: &[u32], params: usize) -> Result<(), String> {
    let mut becoming_live: HashMap<u32, Vec<u32>> = HashMap::new();
    metadata.pointers.iter().for_each(|live| becoming_live.entry(live.start).or_default().push(live.slot));
    let targets: HashSet<usize> =
        linear.lines.iter().flat_map(|line| &line.targets).map(|&to| linear.starts[to]).collect();
    let mut written_at: HashMap<usize, HashSet<u32>> = HashMap::new();
    let mut pending = vec![(0, (0..params).map(frame::parameter).collect::<HashSet<u32>>())];
    while let Some((start, mut written)) = pending.pop() {
        for (number, offset) in offsets.iter().enumerate().skip(start) {
            if targets.contains(&number) && !narrows(&mut written_at, number, &mut written) {
                break;
            }
            let line = linear.lines.get(number).ok_or("control runs off the end")?;
            let roots = becoming_live.get(offset).into_iter().flatten().copied();
            if let Some(slot) = line.inst.reads().map(|reg| reg.0).chain(roots).find(|slot| !written.contains(slot)) {
                return Err(format!("line {number}, {:?}: r{slot} may not have been written", line.inst.op));
            }
            written.extend(line.inst.outs.iter().map(|out| out.0));
            pending.extend(line.targets.iter().map(|&target| (linear.starts[target], written.clone())));
            if matches!(line.inst.op.info().writes, Writes::Jump | Writes::Leave) {
                break;
            }
        }
    }
    Ok(())
}

/// Keeps what is written on this path and on all the earlier ones. Says whether that is news.
fn narrows(written_at: &mut HashMap<usize, HashSet<u32>>, line: usize, written: &mut HashSet<u32>) -> bool {
    if let Some(known) = written_at.get(&line) {
        written.retain(|slot| known.contains(slot));
        if written.len() == known.len() {
            return false;
        }
    }
    written_at.insert(line, written.clone());
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use goesc_code::graph::{Arg, BlockId, Inst, Reg};
    use goesc_code::{LivePointer, Mode, Op, Position};

    /// Each line has its inputs and outputs, and is its own block. A branch goes to the last line.
    fn verdict(lines: &[(Op, &[u32], &[u32])], pointers: Vec<LivePointer>) -> Result<(), String> {
        let at = Position::NONE;
        let line = |&(op, inputs, outputs): &(Op, &[u32], &[u32])| {
            let (args, outs) = (inputs.iter().map(|&slot| Arg::Reg(Reg(slot))), outputs.iter().copied().map(Reg));
            let target = (op.info().writes == Writes::Branch).then_some(BlockId(lines.len() as u32 - 1));
            let inst = Inst { op, args: args.collect(), outs: outs.collect(), at };
            Line { inst, mode: Mode::default(), targets: target.into_iter().collect(), closes_loop: Default::default() }
        };
        let starts = (0..lines.len()).collect();
        let linear = Linear { lines: lines.iter().map(line).collect(), starts, steps: vec![], loop_heads: vec![] };
        let metadata = Metadata { frame_size: 32, pointers, ..Metadata::default() };
        verify(&linear, &metadata, &[0, 1, 2, 3], 1)
    }

    #[test]
    fn refuses_what_a_handler_would_trust() {
        let (copy, test) = ((Op::Move, &[16][..], &[24][..]), (Op::JumpEq, &[16, 16][..], &[][..]));
        let leave = (Op::Return1, &[24][..], &[][..]);
        assert_eq!(verdict(&[copy, test, leave], vec![]), Ok(()));
        let fault = |lines: &[_], pointers| verdict(lines, pointers).unwrap_err();
        assert_eq!(fault(&[test, copy, leave], vec![]), "line 2, Return1: r24 may not have been written");
        let early_root = vec![LivePointer { start: 0, end: 2, slot: 24 }];
        assert_eq!(fault(&[copy, leave], early_root), "line 0, Move: r24 may not have been written");
        assert_eq!(fault(&[copy], vec![]), "control runs off the end");
        assert_eq!(
            fault(&[(Op::Move, &[16], &[32])], vec![]),
            "line 0, Move: a register lies outside the frame's registers"
        );
        assert_eq!(fault(&[(Op::Add, &[16], &[24])], vec![]), "line 0, Add: wrong number of inputs");
    }
}
