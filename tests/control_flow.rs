//! A property: a nest of loops and jumps takes the same path whether it ranges over integers or over functions, with
//! inlining or without. The nests are random, from fixed seeds.

use std::fmt::Write;

const NESTS: u64 = 60;
const DEEPEST: usize = 4;

const PRELUDE: &str = "package main

var trace []byte
var ticks int

func note(n int) { trace = append(trace, byte(n)) }
func tick(n int) bool { ticks++; return ticks < 200 && ticks%n == 0 }

func inlined(yield func(int) bool) {
    for i := range 3 {
        if !yield(i) { return }
    }
}

func made(n int) func(func(int) bool) {
    return func(yield func(int) bool) { _ = yield(0) && yield(1) && yield(n - 1) }
}

//go:noinline
func opaque(yield func(int) bool) { inlined(yield) }

func path(nest func() int) string {
    trace, ticks = nil, 0
    note(nest())
    return string(trace)
}
";

/// Writes one function. Both spellings of a nest draw the same numbers.
struct Nest {
    random: fastrand::Rng,
    over_functions: bool,
    /// The numbers of the enclosing loops.
    loops: Vec<u32>,
    count: u32,
    text: String,
}

impl Nest {
    fn function(name: &str, seed: u64, over_functions: bool) -> String {
        let random = fastrand::Rng::with_seed(seed);
        let mut nest = Nest { random, over_functions, loops: Vec::new(), count: 0, text: String::new() };
        nest.range();
        format!("func {name}() int {{\n{}return 0\n}}\n", nest.text)
    }

    /// Go refuses an unused label, so each has a jump that is never taken.
    fn range(&mut self) {
        self.count += 1;
        let (n, operand) = (self.count, ["inlined", "made(3)", "opaque", "3"][self.random.usize(..4)]);
        let operand = if self.over_functions { operand } else { "3" };
        _ = writeln!(self.text, "before{n}:\nnote({n})\nloop{n}:\nfor i{n} := range {operand} {{\nnote(i{n})");
        _ = writeln!(self.text, "if ticks < 0 {{ goto before{n} }} else if ticks < 0 {{ goto after{n} }}");
        _ = writeln!(self.text, "if ticks < 0 {{ break loop{n} }}");
        self.loops.push(n);
        (0..self.random.usize(1..4)).for_each(|_| self.statement());
        self.loops.pop();
        _ = writeln!(self.text, "}}\nnote(100)\nafter{n}:\nnote(101)");
    }

    fn statement(&mut self) {
        let n = self.loops[self.random.usize(..self.loops.len())];
        let action = match self.random.usize(..13) {
            0..4 if self.loops.len() < DEEPEST => return self.range(),
            4 => "break".to_owned(),
            5 => "continue".to_owned(),
            6 => format!("break loop{n}"),
            7 => format!("continue loop{n}"),
            8 => format!("goto before{n}"),
            9 => format!("goto after{n}"),
            10 => format!("return i{n} + 1"),
            11 => format!("defer func() {{ note(i{n} + 50) }}()"),
            _ => format!("switch {{ case tick(2): break; case tick(2): continue; default: i{n}++ }}; note(i{n})"),
        };
        _ = writeln!(self.text, "if tick({}) {{ {action} }}", self.random.usize(2..6));
    }
}

#[test]
fn ranges_over_functions_jump_like_other_loops() {
    let (mut program, mut main) = (PRELUDE.to_owned(), String::new());
    for seed in 0..NESTS {
        program += &Nest::function(&format!("plain{seed}"), seed, false);
        program += &Nest::function(&format!("yielded{seed}"), seed, true);
        _ = writeln!(main, "if path(plain{seed}) == path(yielded{seed}) {{ same++ }} else {{ println({seed}) }}");
    }
    let file = tempfile::Builder::new().suffix(".go").tempfile().unwrap();
    std::fs::write(&file, format!("{program}func main() {{\nsame := 0\n{main}println(same, \"agree\")\n}}\n")).unwrap();
    for flags in ["-gcflags=", "-gcflags=-l"] {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_goesc"));
        command.args(["run", "--verify", flags]).arg(file.path()).assert().success().stderr(format!("{NESTS} agree\n"));
    }
}
