//! Callers trust Go's summaries of the built-in packages, so goesc's bodies must leak no more than Go's do.

use goesc_analysis::{Leaks, Options, Program, Sink};
use goesc_check::{Name, TypeId, Types};
use goesc_ir::traits::recorded::{self, Recorded};
use goesc_ir::{Body, FuncId};
use goesc_syntax::Symbol;

use crate::analyse;

/// A program that names one of these is refused.
const UNSUPPORTED: [&str; 2] = ["os.StartProcess", "syscall.Exec"];

/// goesc's function of that name, if it has one.
pub fn find(program: &mut Program, name: &str) -> Option<FuncId> {
    let (path, local) = name.split_once('.')?;
    let Some((receiver, method)) = local.split_once('.') else { return program.library_func(path, local).unwrap() };
    let checker = program.checker_mut();
    let package = checker.import(path).unwrap();
    let object = checker.member(package, receiver.trim_matches(['(', '*', ')'])).unwrap()?;
    let base = checker.object(object).ty;
    let ty = if receiver.contains('*') { program.types_mut().pointer(base) } else { base };
    let func = program.method_expression(ty, Name::exported(Symbol::new(method)).into())?;
    (program.ir().funcs[func].name == name).then_some(func)
}

/// Whether a leak of a parameter of type `ty` could make a caller's pointer dangle.
fn matters(types: &Types, ty: TypeId, assumed: Leaks, (sink, derefs): (Sink, u8)) -> bool {
    let is_text = matches!(types.underlying(ty), TypeId::STRING | TypeId::BYTES);
    match sink {
        // A native counts as writing through every pointer. What is really written is part of a function's behaviour.
        Sink::Mutator => false,
        _ if !types.has_pointers(ty) => false,
        Sink::Callee if types.signature(ty).is_none() => !is_text && !assumed.allows(Sink::Heap, derefs + 1),
        _ => true,
    }
}

fn faults(program: &mut Program, entry: Recorded, func: FuncId) -> Vec<String> {
    program.prepare(func).unwrap_or_else(|errors| panic!("{}", errors[0].to_text(program.sources())));
    let (ir, actual) = (program.ir(), program.actual_summary(func).unwrap());
    let assumed = Leaks::recorded(&ir.funcs[func]).unwrap();
    assert_eq!(assumed.len(), actual.len(), "{} has other parameters than Go's", entry.name);
    let mut found = Vec::new();
    for (index, (&assumed, actual)) in assumed.iter().zip(actual).enumerate() {
        let ty = ir.vars[ir.funcs[func].params[index]].ty;
        let is_native = matches!(ir.funcs[func].body, Body::External);
        let is_real = |sink| sink != Sink::Callee || !is_native;
        let extra = actual.iter().filter(|&(sink, derefs)| is_real(sink) && !assumed.allows(sink, derefs));
        for (sink, _) in extra.filter(|&leak| matters(program.types(), ty, assumed, leak)) {
            let last_step = program.parameter_cause(func, index, sink).and_then(|cause| cause.last_step());
            let at = last_step.map(|step| format!("{:?} at {}", step.action, program.sources().location(step.pos)));
            found.push(format!("{} #{index}: Go {assumed}, goesc {actual}: {}", entry.name, at.unwrap_or_default()));
        }
    }
    found
}

#[test]
fn each_summary_covers_what_our_body_does() {
    analyse("package main\nfunc main() {}", Options::default(), |program| {
        let plain = recorded::all().filter(|entry| !entry.is_generic());
        let mut entries: Vec<_> = plain.filter_map(|entry| Some((entry, find(program, entry.name)?))).collect();
        entries.retain(|&(entry, func)| {
            !UNSUPPORTED.contains(&entry.name) && !program.ir().funcs[func].traits.outdoes_summary
        });
        assert!(entries.len() > 1000, "only {} functions were found", entries.len());
        let faults: Vec<_> = entries.into_iter().flat_map(|(entry, func)| faults(program, entry, func)).collect();
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    });
}

#[test]
fn a_recorded_call_leaves_the_body_unread() {
    let source = "package main\nimport \"strings\"\nfunc main() { println(strings.Replace(\"a\", \"b\", \"c\", 1)) }";
    analyse(source, Options::default(), |program| {
        let replace = program.library_func("strings", "Replace").unwrap().unwrap();
        assert!(matches!(program.ir().funcs[replace].body, Body::Pending));
        assert_eq!(program.summary(replace), Some(&*Leaks::recorded(&program.ir().funcs[replace]).unwrap()));
    });
}
