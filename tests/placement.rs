//! Random programs that pass pointers around must print the same whether their objects are placed or all on the heap.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

const FUNCTIONS: usize = 100;

const PRELUDE: &str = "package main

type node struct { p *int; next *node }

var (
	serial, fuel, sum, zero int
	root = node{p: &zero}
	keptPointer, keptNode = &zero, &root
)

func fresh() int { serial++; return serial }
func spent() bool { fuel--; return fuel < 0 }
func pointerOf(p *int, _ *node) *int { return p }
func nodeOf(_ *int, n *node) *node { return n }
func (n *node) get() *int { return n.p }

//go:noinline
func report(p *int, n *node) { println(sum, *p, *n.p, *n.next.p, *keptPointer, *keptNode.p, *keptNode.next.p) }
";

/// Every variable starts out valid, and every statement keeps it so.
const LOCALS: &str = "
	if spent() { return &zero, &root }
	a, b := fresh(), fresh()
	q, v, w, array := &a, node{&b, &root}, &node{new(fresh()), &root}, [1]*int{new(fresh())}
	pp, t, m, i, g := &q, []*int{new(fresh())}, map[int]*int{0: &zero}, any(node{&zero, &root}), func() *int { return &zero }
	_, _, _, _, _, _, _, _, _ = q, v, w, array, pp, t, m, i, g
";

/// In a form, a capital after `$` stands for something to be chosen in turn. The first forms of each kind end there.
const POINTERS: [&str; 20] = [
    "p",
    "&a",
    "q",
    "*pp",
    "v.p",
    "array[0]",
    "m[0]",
    "i.(node).p",
    "new(fresh())",
    "&x",
    "&x",
    "g()",
    "$N.p",
    "$N.p",
    "$S[0]",
    "pointerOf($C)",
    "pointerOf($C)",
    "$N.get()",
    "func() *int { return $P }()",
    "func(p *int) *int { return p }($P)",
];
const NODES: [&str; 8] =
    ["n", "(&v)", "w", "$N.next", "(&node{$P, $N})", "nodeOf($C)", "nodeOf($C)", "(&[]node{{$P, $N}}[0])"];
const SLICES: [&str; 8] = [
    "s",
    "t",
    "array[:]",
    "[]*int{$P}",
    "append($S, $P)",
    "append([]*int(nil), $P)",
    "$S[:1]",
    "append($S[:0], $S...)",
];
const STATEMENTS: [&str; 26] = [
    "sum += *$P",
    "*$P += 1000",
    "q = $P",
    "q = $P",
    "v.p, v.next = $P, $N",
    "v = *$N",
    "w = $N",
    "w = $N",
    "array[0] = $P",
    "t = $S",
    "pp = &v.p",
    "*pp = $P",
    "m[0] = $P",
    "$S[0] = $P",
    "i = node{$P, $N}",
    "keptPointer = $P",
    "keptNode = $N",
    "g = $N.get",
    "copy($S, $S)",
    "for _, e := range $S { q = e }",
    "g = func() *int { if spent() { return &zero }; $L $B; return $P }",
    "for range 2 { $L $B; $B }",
    "for x := fresh(); !spent() && x%3 > 0; x++ { $B; sum += *q }",
    "defer func() { $B; sum += *q + *w.p }()",
    "func() { $L $B }()",
    "if fresh()%2 == 0 { $B; $B }",
];

struct Generator {
    random: Rng,
    out: String,
    /// The function that is being written.
    current: usize,
}

impl Generator {
    fn choose(&mut self, forms: &[&str], plain: usize, depth: usize) {
        let form = forms[self.random.usize(..if depth < 4 { forms.len() } else { plain })];
        self.expand(form, depth + 1);
    }

    fn expand(&mut self, form: &str, depth: usize) {
        let mut pieces = form.split('$');
        self.out.extend(pieces.next());
        for piece in pieces {
            match &piece[..1] {
                "P" => self.choose(&POINTERS, 11, depth),
                "N" => self.choose(&NODES, 3, depth),
                "S" => self.choose(&SLICES, 3, depth),
                "B" => self.choose(&STATEMENTS, 20, depth),
                "L" => self.out.push_str("x := fresh(); _ = x;"),
                _ => {
                    // Mostly an earlier function, so that some components have one member and some have several.
                    let callee = self.random.usize(self.current.saturating_sub(12)..(self.current + 2).min(FUNCTIONS));
                    self.expand(&format!("f{callee}($P, $N, $S)"), depth);
                }
            }
            self.out.push_str(&piece[1..]);
        }
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), out: PRELUDE.to_owned(), current: 0 };
    let mut main = String::from("\nfunc main() {\n\troot.next = &root\n");
    for index in 0..FUNCTIONS {
        generator.current = index;
        let statements = "\t$B\n".repeat(generator.random.usize(1..5));
        let header = format!("\nfunc f{index}(p *int, n *node, s []*int) (*int, *node) {{{LOCALS}\t$L\n");
        generator.expand(&format!("{header}{statements}\treturn $P, $N\n}}\n"), 0);
        let call = format!("f{index}(&x, &node{{&y, &root}}, []*int{{new(fresh())}})");
        writeln!(main, "\treport(func() (*int, *node) {{ fuel = 20; x, y := fresh(), fresh(); return {call} }}())")
            .unwrap();
    }
    generator.out + &main + "}\n"
}

fn run(path: &Path, flags: &[&str]) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_goesc"));
    let output = command.arg("run").args(flags).arg(path).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{} with {flags:?}:\n{printed}", path.display());
    printed
}

#[test]
fn placing_objects_in_frames_changes_no_result() {
    for seed in 0..2 {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("pointers{seed}.go"));
        std::fs::write(&path, program(seed)).unwrap();
        for inlining in ["-gcflags=", "-gcflags=-l"] {
            let on_the_heap = run(&path, &[inlining, "--escape=off"]);
            assert_eq!(on_the_heap.lines().count(), FUNCTIONS);
            assert!(run(&path, &[inlining, "--verify"]) == on_the_heap, "{} with {inlining}", path.display());
        }
    }
}
