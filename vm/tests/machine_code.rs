//! Machine code gives each instruction of arithmetic the meaning that the table does.
#![cfg(target_arch = "x86_64")]

use goesc_code::frame::parameter;
use goesc_code::graph::{Arg, Inst, Reg};
use goesc_code::instructions::arithmetic::Reciprocal;
use goesc_code::{Bytecode, Class, Effect, Line, Metadata, Mode, Op, Operand, Position, Writes};
use goesc_host::CodeMemory;
use goesc_jit::{Alone, Compiler, Plan, Runtime, Start};

static NO_LIMIT: usize = usize::MAX;

fn edges(is_float: bool) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(1);
    if is_float {
        let sizes = [
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            1e-310,
            2147483647.5,
            2147483648.0,
            2147483649.0,
            9.223372036854776e18,
            1e19,
            1e300,
        ];
        return sizes
            .into_iter()
            .chain([f64::INFINITY, f64::NAN])
            .flat_map(|size| [size, -size])
            .map(f64::to_bits)
            .collect();
    }
    let sizes = [
        0,
        1,
        2,
        7,
        31,
        32,
        63,
        64,
        65,
        127,
        128,
        255,
        1 << 15,
        1 << 31,
        u32::MAX.into(),
        1 << 32,
        1 << 63,
        (1 << 53) + 1,
    ];
    sizes.into_iter().chain((0..4).map(|_| random.u64(..))).flat_map(|size| [size, size.wrapping_neg()]).collect()
}

/// The operands that are always constants, in the forms that the compiler gives them.
fn fixed_operands(op: Op) -> Vec<Vec<u64>> {
    let reciprocal = |divisor: u64| {
        let Reciprocal { factor, shift } = Reciprocal::new(divisor, matches!(op, Op::DivConst | Op::RemConst));
        [factor, shift.into(), divisor][..op.info().inputs.len() - 1].to_vec()
    };
    match op {
        Op::DivShift => vec![vec![1], vec![5], vec![62]],
        Op::RemMask | Op::JumpAny | Op::JumpNone => vec![vec![1], vec![255], vec![(1 << 40) - 1]],
        Op::DivConst | Op::DivConstU | Op::RemConst | Op::RemConstU => {
            [3, 7, 10, 1_000_003, (1 << 62) + 1].map(reciprocal).into()
        }
        _ => vec![vec![]],
    }
}

fn line(op: Op, args: &[Arg], outs: &[Reg], targets: &[usize]) -> Line {
    let mut constants =
        op.info().arguments().zip(args).filter(|(kind, _)| matches!(kind, Operand::Register { constant: true, .. }));
    let constant = constants.position(|(_, arg)| arg.is_immediate()).map_or(0, |index| index as u8 + 1);
    Line {
        inst: Inst::new(op, args, outs, Position::NONE),
        mode: Mode::new(0, constant),
        targets: targets.into(),
        closes_loop: targets.iter().map(|_| false).collect(),
    }
}

/// A function that returns the instruction's result, or whether its branch is taken. It first cuts each parameter down to
/// a mask, so that the compiler knows its range.
fn function(op: Op, args: &[Arg], mask: u64) -> Bytecode {
    let (result, give) = (Reg(parameter(0)), |word: Arg| line(Op::Return1, &[word], &[], &[]));
    let masked = args.iter().filter_map(|arg| arg.reg()).filter(|_| mask != u64::MAX);
    let mut lines: Vec<Line> = masked.map(|reg| line(Op::And, &[reg.into(), mask.into()], &[reg], &[])).collect();
    lines.extend(match op.info().writes {
        Writes::Branch => vec![line(op, args, &[], &[lines.len() + 2]), give(Arg::ZERO), give(1_u64.into())],
        _ => vec![line(op, args, &[result], &[]), give(result.into())],
    });
    let ends = lines.iter().scan(0, |end, line| Some(*end + line.size() as u32).inspect(|&next| *end = next));
    let offsets = [0].into_iter().chain(ends).collect();
    Bytecode { lines, offsets, metadata: Metadata { frame_size: parameter(2), ..Metadata::default() } }
}

fn is_same(op: Op, got: u64, wanted: u64) -> bool {
    let name = op.info().name;
    let are_nan = match op {
        Op::F32Add | Op::F32Sub | Op::F32Mul | Op::F32Div | Op::Narrow => {
            [got, wanted].iter().all(|&word| f32::from_bits(word as u32).is_nan())
        }
        _ => {
            name.starts_with('F')
                && !name.starts_with("Float")
                && [got, wanted].iter().all(|&word| f64::from_bits(word).is_nan())
        }
    };
    got == wanted || are_nan
}

#[test]
fn arithmetic_and_branches_mean_what_the_table_says() {
    let mut compiler =
        Compiler::new(Runtime { stack_limit: &raw const NO_LIMIT as u64, ..Runtime::UNCONNECTED }).unwrap();
    let mut memory = CodeMemory::default();
    let trampoline = unsafe { memory.add(&compiler.trampolines().unwrap().entry) }.unwrap();
    let trampoline: extern "C" fn(*mut u64, isize, usize) -> isize = unsafe { std::mem::transmute(trampoline) };
    let has_meaning = |op: &Op| {
        matches!(op.info().effect, Effect::Pure | Effect::Control) && op.evaluate([Some(2); 4].into_iter()).is_some()
    };
    let mut checked = 0;
    // The runtime does the work of `FloatToUint`.
    for op in Op::ALL.into_iter().filter(has_meaning).filter(|&op| op != Op::FloatToUint) {
        let inputs = op.info().inputs;
        let registers = inputs.iter().filter(|kind| matches!(kind, Operand::Register { .. })).count();
        let is_float = matches!(inputs[0], Operand::Register { class: Class::Float, .. });
        let values = edges(is_float);
        let takes_constant = matches!(inputs.get(1), Some(Operand::Register { constant: true, .. }));
        let seconds = [None].into_iter().chain(values.iter().step_by(3).filter(|_| takes_constant).copied().map(Some));
        let masks = if is_float { &[u64::MAX][..] } else { &[u64::MAX, i64::MAX as u64, u32::MAX as u64, 63] };
        for (second, fixed) in
            seconds.flat_map(|second| fixed_operands(op).into_iter().map(move |fixed| (second, fixed)))
        {
            for &mask in masks {
                let mut args: Vec<Arg> = (0..registers).map(|index| Reg(parameter(index)).into()).collect();
                second.into_iter().for_each(|word| args[1] = word.into());
                args.extend(fixed.iter().map(|&word| Arg::Const(word)));
                let plan = Plan::new(&Alone(&function(op, &args, mask)), 0, Start::Entry, false).unwrap();
                let code = unsafe { memory.add(&compiler.compile(&plan, 0).unwrap().bytes) }.unwrap();
                for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                    let mut frame = [0, 0, a, b, 0, 0, 0, 0, 0];
                    let words: Vec<u64> = args
                        .iter()
                        .map(|arg| arg.constant().unwrap_or_else(|| frame[arg.reg().unwrap().0 as usize / 8] & mask))
                        .collect();
                    let wanted = op.evaluate(words.iter().copied().map(Some)).unwrap();
                    trampoline(frame.as_mut_ptr(), 1, code);
                    assert!(is_same(op, frame[2], wanted), "{op:?} of {words:x?} is {wanted:x}, not {:x}", frame[2]);
                }
            }
        }
        checked += 1;
    }
    assert!(checked >= 80, "{checked}");
}
