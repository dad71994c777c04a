//! Callers trust Go's summaries of the built-in packages, so goesc's bodies must leak no more than Go's do.

use goesc_analysis::recorded::{self, Recorded};
use goesc_analysis::{Options, Program, Sink};
use goesc_check::Name;
use goesc_ir::{Body, FuncId};
use goesc_syntax::Symbol;

use crate::analyse;

/// goesc's function of that name, if it has one and it isn't generic.
fn find(program: &mut Program, name: &str) -> Option<FuncId> {
    let (path, local) = name.split_once('.').filter(|_| !name.contains('['))?;
    let Some((receiver, method)) = local.split_once('.') else { return program.library_func(path, local).unwrap() };
    let checker = program.checker_mut();
    let package = checker.import(path).unwrap();
    let object = checker.member(package, receiver.trim_matches(['(', '*', ')'])).unwrap()?;
    let base = checker.object(object).ty;
    let ty = if receiver.contains('*') { program.types_mut().pointer(base) } else { base };
    let func = program.method_expression(ty, Name::exported(Symbol::new(method)).into())?;
    (program.ir().funcs[func].name == name).then_some(func)
}

fn faults(program: &mut Program, entry: Recorded, func: FuncId) -> Vec<String> {
    program.prepare(func).unwrap_or_else(|errors| panic!("{}", errors[0].to_text(program.sources())));
    let (assumed, actual) = (entry.summary(), program.actual_summary(func).unwrap());
    assert_eq!(assumed.len(), actual.len(), "{} has other parameters than Go's", entry.name);
    let mut found = Vec::new();
    for (index, (assumed, actual)) in assumed.iter().zip(actual).enumerate() {
        let ir = program.ir();
        let has_pointers = program.types().has_pointers(ir.vars[ir.funcs[func].params[index]].ty);
        // A native counts as writing through every pointer. What is really written is part of a function's behaviour.
        let is_real = |sink| sink != Sink::Mutator && (sink != Sink::Callee || !matches!(ir.funcs[func].body, Body::External));
        let leaks = actual.iter().filter(|&(sink, _)| has_pointers && is_real(sink));
        for (sink, derefs) in leaks.filter(|&(sink, derefs)| !assumed.allows(sink, derefs)) {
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
        let entries: Vec<_> = recorded::all().filter_map(|entry| Some((entry, find(program, entry.name)?))).collect();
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
        assert_eq!(program.summary(replace), Some(&*recorded::lookup("strings.Replace").unwrap().summary()));
    });
}
