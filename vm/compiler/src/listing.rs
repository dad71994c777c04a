//! The text of `-S` and `tool dump graph`.

use std::fmt::Write;

use goesc_analysis::Program;
use goesc_check::{Checked, TypeId, TypeStyle};
use goesc_code::graph::{Arg, Graph, Inst, Reg, RegKind};
use goesc_code::instructions::operands::NO_SITE;
use goesc_code::{Bytecode, Class, Op, Operand, Selector, Source, Static, Statics};
use goesc_ir::{Body, FuncId, Placement, SiteId, SiteKind};
use goesc_runtime::{Type, TypeDesc};
use hashbrown::HashSet;

use crate::translate::GROUP_ENTRIES;
use crate::{CompileError, Compiler};

/// What to list of each function.
#[derive(Clone, Copy)]
pub enum Listing<'l> {
    /// The graph after these steps, which [`crate::step_names`] names.
    Graphs(&'l [String]),
    Bytecode,
}

impl Listing<'_> {
    pub fn of(self, program: &mut Program, funcs: &[FuncId]) -> Checked<String> {
        let (mut compiler, mut text) = (Compiler::default(), String::new());
        let mut pending: Vec<_> = funcs.iter().rev().map(|&func| Source::Go(func)).collect();
        pending.retain(|source| {
            source.func().is_some_and(|func| !matches!(program.ir().funcs[func].body, Body::External))
        });
        let mut versions = HashSet::new();
        while let Some(source) = pending.pop() {
            let name = name_of(program, source);
            let compiled = compiler.compile_watching(program, source, &mut |compiler, program, step, graph| {
                if matches!(self, Listing::Graphs(wanted) if wanted.iter().any(|wanted| wanted == step)) {
                    Printer { program, statics: &compiler.statics }.graph(
                        &mut text,
                        &format!("{name} after {step}"),
                        graph,
                    );
                }
            });
            // A version of one of the functions follows the first code that names it.
            let args = compiled.iter().flat_map(|code| &code.lines).flat_map(|line| &line.inst.args);
            pending.extend(
                args.filter_map(|arg| match *arg {
                    Arg::Static { id, .. } => match compiler.statics[id] {
                        Static::Function(version @ Source::Version(func, _)) if funcs.contains(&func) => Some(version),
                        _ => None,
                    },
                    _ => None,
                })
                .filter(|&version| versions.insert(version)),
            );
            match compiled {
                Ok(code) if matches!(self, Listing::Bytecode) => {
                    Printer { program, statics: &compiler.statics }.bytecode(&mut text, &name, &code)
                }
                Ok(_) => {}
                Err(CompileError::Source(errors)) => return Err(errors),
                Err(CompileError::FrameTooLarge) => text += &format!("{name} cannot run: it needs too much memory\n"),
            }
        }
        Ok(text)
    }
}

pub fn name_of(program: &Program, source: Source) -> String {
    match source {
        Source::Go(func) => program.ir().funcs[func].name.clone(),
        Source::Version(func, number) => format!("{}#{number}", program.ir().funcs[func].name),
        other => format!("{other:?}"),
    }
}

struct Printer<'p, 'a> {
    program: &'p Program<'a>,
    statics: &'p Statics,
}

impl Printer<'_, '_> {
    /// Registers are named by their offsets in the frame, and targets by their line numbers.
    fn bytecode(&self, text: &mut String, name: &str, code: &Bytecode) {
        let _ = writeln!(text, "{name} frame={}", code.metadata.frame_size);
        for (number, line) in code.lines.iter().enumerate() {
            let targets = line.targets.iter().map(|target| format!("{target:04}"));
            let _ =
                writeln!(text, "\t{number:04} {}", self.instruction(&line.inst, &|reg| format!("r{}", reg.0), targets));
        }
    }

    /// A register's name starts with its kind: `i`, `f` or `p`.
    fn graph(&self, text: &mut String, heading: &str, graph: &Graph) {
        let register = |reg: Reg| match graph.kinds[reg] {
            RegKind::Integer => format!("i{}", reg.0),
            RegKind::Float => format!("f{}", reg.0),
            RegKind::Pointer => format!("p{}", reg.0),
        };
        let _ = writeln!(text, "{heading} ({})", list(graph.params.iter().copied().map(register)));
        for &id in &graph.order {
            let block = &graph.blocks[id];
            let _ = writeln!(text, "b{}:{}", id.0, if block.cold { " cold" } else { "" });
            for phi in &block.phis {
                let is_float = graph.kinds[phi.out] == RegKind::Float;
                let inputs = phi
                    .inputs
                    .iter()
                    .map(|&(from, arg)| format!("b{}: {}", from.0, self.arg(arg, is_float, &register)));
                let _ = writeln!(text, "\tPhi\t{} -> {}", list(inputs), register(phi.out));
            }
            for (index, inst) in block.insts.iter().enumerate() {
                let targets = if index + 1 == block.insts.len() { &block.targets[..] } else { &[] };
                let targets = targets.iter().map(|target| format!("b{}", target.0));
                let _ = writeln!(text, "\t{}", self.instruction(inst, &register, targets));
            }
        }
    }

    fn instruction(
        &self,
        inst: &Inst,
        register: &dyn Fn(Reg) -> String,
        targets: impl Iterator<Item = String>,
    ) -> String {
        let place = self.program.sources().location(inst.at.pos);
        let inputs = inst.op.info().arguments().zip(&inst.args).filter_map(|(kind, &arg)| match kind {
            Operand::Site => None,
            Operand::Region if arg == Arg::ZERO => None,
            _ => Some(self.arg(arg, matches!(kind, Operand::Register { class: Class::Float, .. }), register)),
        });
        let mut row = format!("({}:{})\t{}\t{}", place.file, place.line, inst.op.info().name, list(inputs));
        let outputs = list(inst.outs.iter().copied().map(register).chain(targets));
        if !outputs.is_empty() {
            row += &format!(" -> {outputs}");
        }
        if let Some(name) = self.allocator(inst) {
            row += &format!("\t; runtime.{name}");
        }
        row.trim_end().to_owned()
    }

    fn arg(&self, arg: Arg, is_float: bool, register: &dyn Fn(Reg) -> String) -> String {
        match arg {
            Arg::Reg(reg) => register(reg),
            Arg::Const(word) if is_float => format!("{:?}", f64::from_bits(word)),
            Arg::Const(word) if i32::try_from(word as i64).is_ok() => (word as i64).to_string(),
            Arg::Const(word) => format!("{word:#x}"),
            Arg::Static { id, offset: 0 } => self.name(&self.statics[id]),
            Arg::Static { id, offset } => format!("{}+{offset}", self.name(&self.statics[id])),
        }
    }

    fn name(&self, named: &Static) -> String {
        const LONGEST_TEXT: usize = 32;
        match *named {
            Static::Type(ty) | Static::MapType(ty) => self.type_name(ty),
            Static::Function(source) => name_of(self.program, source),
            Static::FuncValue(source) => format!("&{}", name_of(self.program, source)),
            Static::Native { func, .. } => name_of(self.program, Source::Go(func)),
            Static::Selector(Selector::Method(method)) => method.name.to_string(),
            Static::TypeId(ty) | Static::Selector(Selector::Interface(ty)) => {
                self.program.types().display(ty, TypeStyle::Reflect)
            }
            Static::Global(global, _) => format!("&{}", self.program.ir().globals[global].name),
            Static::Room { element, count, .. } => format!("&[{count}]{}", self.type_name(element)),
            Static::Counter { .. } => "&counter".to_owned(),
            Static::Text(ref text) if text.len() > LONGEST_TEXT => {
                format!("\"{}...\"", text[..LONGEST_TEXT].escape_ascii())
            }
            Static::Text(ref text) => format!("\"{}\"", text.escape_ascii()),
            Static::Data(ref data) => format!("&data[{}]", data.bytes.len()),
            Static::Zeros(_) => "&zeros".to_owned(),
            Static::ZeroBase => "&zerobase".to_owned(),
            Static::SmallValues => "&smallvalues".to_owned(),
        }
    }

    fn type_name(&self, ty: Type) -> String {
        match ty.id {
            TypeDesc::NO_ID => format!("{} bytes", ty.size),
            id => self.program.types().display(TypeId(id), TypeStyle::Reflect),
        }
    }

    /// The function that Go's compiler would call where this instruction may allocate.
    fn allocator(&self, inst: &Inst) -> Option<&'static str> {
        let mut args = inst.op.info().arguments().zip(&inst.args).skip_while(|(kind, _)| *kind != Operand::Site);
        let (site, region) = (args.next()?.1.constant()? as u32, *args.next()?.1);
        let site = (site != NO_SITE).then(|| &self.program.ir().sites[SiteId(site)]);
        Some(match (inst.op, site.map(|site| site.kind)) {
            (Op::New | Op::Bump, _) if region != Arg::ZERO => return None,
            (Op::New, Some(SiteKind::Variable(_) | SiteKind::New)) => "newobject",
            (Op::New, Some(SiteKind::Box)) => "convT",
            (Op::New, _) => "mallocgc",
            (Op::MakeSlice, _) => "makeslice",
            (Op::GrowSlice, _) => "growslice",
            (Op::Concat, _) => "concatstrings",
            (Op::StringsToBytes, _) => "stringtoslicebyte",
            (Op::BytesToString, _) => "slicebytetostring",
            (Op::StringToRunes, _) => "stringtoslicerune",
            (Op::RunesToString, _) => "slicerunetostring",
            (Op::RuneToString, _) => "intstring",
            (Op::MakeMap, _) if inst.args[0].constant().is_none_or(|hint| hint > GROUP_ENTRIES) => "makemap",
            // Go's code sets up a small map in the frame by itself.
            (Op::MakeMap, _) if site.is_some_and(|site| site.placement == Placement::Frame) => return None,
            (Op::MakeMap, _) => "makemap_small",
            (Op::MakeChan, _) => "makechan",
            _ => "mapassign",
        })
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
