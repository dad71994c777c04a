//! The compiler needs no machine, and compiling changes nothing that a second compilation could see.

use bumpalo::Bump;
use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_code::Source;
use goesc_compiler::Compiler;
use goesc_library::BuiltIns;
use goesc_syntax::{Parser, SourceMap, Symbol};

const SOURCE: &str = r#"package main

import "strconv"

type shape interface{ area() int }
type square struct{ side int }

func (s square) area() int { return s.side * s.side }

var names = map[string]shape{"unit": square{1}}

func label(n int) string { return "n=" + strconv.Itoa(n) }

func main() {
	for i := range 3 {
		defer func() { println(label(i), names["unit"].area(), []int{1, 2, 3}[i]) }()
	}
}
"#;

#[test]
fn a_function_compiles_to_the_same_code_again() {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("main.go", SOURCE.as_bytes())];
    let root = PackageSource { path: Symbol::new("main"), files, origin: Origin::User, version: LATEST_VERSION };
    let parser = Parser::new(&arena, &sources);
    let mut program = Program::new(parser, Box::new(BuiltIns(&sources)), root, Options::default()).unwrap();
    let funcs = program.prepare_user_code().unwrap();
    let mut compiler = Compiler::new(goesc_compiler::Options { counts_frame_objects: true, ..Default::default() });
    let mut compile_all = || {
        let encode = |&func| {
            let code = compiler.compile(&mut program, Source::Go(func)).ok().unwrap();
            let line = |line: &goesc_code::Line| (line.inst.op, line.inst.args.clone(), line.inst.outs.clone());
            (code.lines.iter().map(line).collect::<Vec<_>>(), code.metadata.frame_size)
        };
        funcs.iter().map(encode).collect::<Vec<_>>()
    };
    let first = compile_all();
    assert!(first.len() >= 5);
    assert_eq!(compile_all(), first);
}
