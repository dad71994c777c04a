//! The compiler needs no machine, and compiling changes nothing that a second compilation could see.

use bumpalo::Bump;
use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_code::variables::Name;
use goesc_code::{Bytecode, Source};
use goesc_compiler::Compiler;
use goesc_ir::FuncId;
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

fn with_program(test: impl FnOnce(Program)) {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("main.go", SOURCE.as_bytes())];
    let root = PackageSource { path: Symbol::new("main"), files, origin: Origin::User, version: LATEST_VERSION };
    let parser = Parser::new(&arena, &sources);
    test(Program::new(parser, Box::new(BuiltIns(&sources)), root, Options::default()).unwrap());
}

fn compile_all(compiler: &mut Compiler, program: &mut Program, funcs: &[FuncId]) -> Vec<Bytecode> {
    funcs.iter().map(|&func| compiler.compile(program, Source::Go(func)).ok().unwrap()).collect()
}

fn listing(all: &[Bytecode]) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let line = |line: &goesc_code::Line| (line.inst.op, line.inst.args.clone(), line.inst.outs.clone());
    all.iter().map(|code| (code.lines.iter().map(line).collect::<Vec<_>>(), code.metadata.frame_size)).collect()
}

#[test]
fn a_function_compiles_to_the_same_code_again() {
    with_program(|mut program| {
        let funcs = program.prepare_user_code().unwrap();
        let mut compiler = Compiler::new(goesc_compiler::Options { counts_frame_objects: true, ..Default::default() });
        let first = compile_all(&mut compiler, &mut program, &funcs);
        assert!(first.len() >= 5);
        assert_eq!(listing(&compile_all(&mut compiler, &mut program, &funcs)), listing(&first));
    });
}

#[test]
fn naming_the_registers_changes_no_code() {
    with_program(|mut program| {
        let funcs = program.prepare_user_code().unwrap();
        let [plain, named] = [false, true].map(|names_registers| {
            let mut compiler = Compiler::new(goesc_compiler::Options { names_registers, ..Default::default() });
            compile_all(&mut compiler, &mut program, &funcs)
        });
        assert_eq!(listing(&named), listing(&plain));
        let names = |all: &[Bytecode]| -> Vec<String> {
            let name =
                |name: Name| format!("{}: {}", program.ir().funcs[name.func].name, program.ir().vars[name.var].name);
            all.iter().flat_map(|code| &code.metadata.variables.bindings).map(|binding| name(binding.name)).collect()
        };
        assert_eq!(names(&plain), [""; 0]);
        for wanted in ["main.label: n", "main.square.area: s", "main.main: i"] {
            assert!(names(&named).iter().any(|name| name == wanted), "{wanted} in {:?}", names(&named));
        }
    });
}
