//! The text of `-S`.

use std::fmt::Write;

use goesc_analysis::Program;
use goesc_check::{Checked, TypeId, TypeStyle};
use goesc_ir::{FuncId, SiteId, SiteKind};
use goesc_runtime::TypeDesc;

use super::emit::{Line, Linear};
use super::graph::Arg;
use crate::bytecode::{Function, Op, Operand, Source};
use crate::interpret::operands::Site;
use crate::machine::Machine;
use crate::{Ending, Options};

/// Lists the bytecode of `funcs`. Registers are named by their offsets in the frame, and targets by their line numbers.
pub fn listing<'a>(program: Program<'a>, funcs: &[FuncId]) -> (Program<'a>, Checked<String>) {
    let mut machine = Machine::new(program, Options::default());
    let mut text = String::new();
    for &func in funcs {
        if matches!(machine.program.ir().funcs[func].body, goesc_ir::Body::External) {
            continue;
        }
        let mut kept = None;
        let compiled = machine.compile(&Source::Go(func), |linear| kept = Some(linear.clone()));
        match (compiled, kept, machine.take_ending()) {
            (Ok(_), Some(linear), _) => write_function(&mut text, &machine.program, func, &linear),
            (_, _, Some(Ending::Refused(errors))) => return (machine.program, Err(errors)),
            _ => text += &format!("{} cannot run: it needs too much memory\n", machine.program.ir().funcs[func].name),
        }
    }
    (machine.program, Ok(text))
}

fn write_function(text: &mut String, program: &Program, func: FuncId, linear: &Linear) {
    let _ = writeln!(text, "{} frame={}", program.ir().funcs[func].name, linear.frame_size);
    for (number, line) in linear.lines.iter().enumerate() {
        let (inst, place) = (&line.inst, program.sources().location(line.inst.at.pos));
        let inputs = inst.op.info().arguments().zip(&inst.args).filter_map(|(kind, &arg)| operand(program, kind, arg));
        let outs = inst.outs.iter().map(|out| format!("r{}", out.0));
        let outputs: Vec<String> =
            outs.chain(line.targets.iter().map(|&target| format!("{:04}", linear.starts[target]))).collect();
        let mut row = format!("\t{number:04} ({}:{})\t{}\t", place.file, place.line, inst.op.info().name);
        row += &inputs.collect::<Vec<_>>().join(", ");
        if !outputs.is_empty() {
            row += &format!(" -> {}", outputs.join(", "));
        }
        if let Some(name) = allocator(program, line) {
            row += &format!("\t; runtime.{name}");
        }
        let _ = writeln!(text, "{}", row.trim_end());
    }
}

fn operand(program: &Program, kind: Operand, arg: Arg) -> Option<String> {
    let word = match arg {
        Arg::Reg(reg) => return Some(format!("r{}", reg.0)),
        Arg::Const(word) => word,
    };
    Some(match kind {
        Operand::Site => return None,
        // SAFETY: the operand's kind says what it points to, and that is never freed.
        Operand::Type => match unsafe { &*(word as *const TypeDesc) } {
            ty if ty.id == TypeDesc::NO_ID => format!("{} bytes", ty.size),
            ty => program.types().display(TypeId(ty.id), TypeStyle::Reflect),
        },
        // SAFETY: as above.
        Operand::Function => match unsafe { &*(word as *const Function) }.source {
            Source::Go(func) => program.ir().funcs[func].name.clone(),
            ref other => format!("{other:?}"),
        },
        Operand::Register { accumulator: Some(crate::bytecode::Accumulator::Float), .. } => {
            format!("{:?}", f64::from_bits(word))
        }
        _ if i32::try_from(word as i64).is_ok() => (word as i64).to_string(),
        _ => format!("{word:#x}"),
    })
}

/// The function that Go's compiler would call where this instruction may allocate.
fn allocator(program: &Program, line: &Line) -> Option<&'static str> {
    let site = line.inst.op.info().arguments().zip(&line.inst.args).find(|(kind, _)| *kind == Operand::Site)?.1;
    let kind = Site(site.constant()? as u32).id().map(|site: SiteId| program.ir().sites[site].kind);
    Some(match (line.inst.op, kind) {
        (Op::New, Some(SiteKind::Variable(_) | SiteKind::New)) => "newobject",
        (Op::New, Some(SiteKind::Box)) => "convT",
        (Op::New, _) => "mallocgc",
        (Op::NewInRegion, _) => return None,
        (Op::MakeSlice, _) => "makeslice",
        (Op::GrowSlice, _) => "growslice",
        (Op::Concat, _) => "concatstrings",
        (Op::StringsToBytes, _) => "stringtoslicebyte",
        (Op::BytesToString, _) => "slicebytetostring",
        (Op::StringToRunes, _) => "stringtoslicerune",
        (Op::RunesToString, _) => "slicerunetostring",
        (Op::RuneToString, _) => "intstring",
        (Op::MakeMap, _) => "makemap",
        (Op::MakeChan, _) => "makechan",
        _ => "mapassign",
    })
}
