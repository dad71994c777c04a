//! The lines of `-m` and `-m=2`.

use std::collections::BTreeSet;
use std::fs;

use goesc_analysis::Options;

use crate::{analyse, go_files, project, without_inlining};

fn lines(source: &str, options: Options) -> Vec<String> {
    analyse(source, options, |program| {
        let located = |message: &goesc_analysis::Message| {
            let at = program.sources().location(message.pos);
            format!("{}:{}: {}", at.line, at.column, message.text)
        };
        program.messages().iter().map(located).collect()
    })
}

#[test]
fn the_programs_get_the_lines_that_go_gave_them() {
    check_folder("programs/escape", |source| lines(source, without_inlining(1)));
}

#[test]
fn inlining_and_its_costs_are_as_in_go() {
    check_folder("programs/inlining", |source| {
        let [decisions, explained] = [1, 2].map(|verbosity| lines(source, Options { verbosity, ..Options::default() }));
        let costs = explained.iter().filter(|line| line.contains(" cost "));
        let without_body = |line: &String| line.split(" as: ").next().unwrap().to_owned();
        decisions.into_iter().chain(costs.map(without_body)).collect()
    });
}

/// Each line of these programs ends with what Go says of it: `// escape: COLUMN: TEXT | COLUMN: TEXT`.
fn check_folder(folder: &str, lines: impl Fn(&str) -> Vec<String>) {
    let paths = go_files(&project().join(folder));
    assert!(!paths.is_empty());
    for path in paths {
        let source = fs::read_to_string(&path).unwrap();
        let comments =
            (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once("// escape: ")?.1)));
        let wanted: BTreeSet<String> = comments
            .flat_map(|(line, comment)| comment.split(" | ").map(move |text| format!("{line}:{text}")))
            .collect();
        let got = BTreeSet::from_iter(lines(&source));
        let (missing, extra): (Vec<_>, Vec<_>) = (wanted.difference(&got).collect(), got.difference(&wanted).collect());
        assert!(missing.is_empty() && extra.is_empty(), "{}\nmissing {missing:#?}\nextra {extra:#?}", path.display());
    }
}

#[test]
fn the_second_level_shows_each_flow() {
    let source = "package main
type T struct{ p *int }
var sink *int
func keep(t *T) { sink = t.p }
func main() {
	z := 2
	u := &T{p: &z}
	keep(u)
}
";
    let wanted = "\
4:11: parameter t leaks to {heap} for keep with derefs=1:
4:11:   flow: {heap} ← *t:
4:11:     from t.p (dot of pointer) at main.go:4:27
4:11:     from sink = t.p (assign) at main.go:4:24
4:11: leaking param content: t
6:2: z escapes to heap in main:
6:2:   flow: {storage for &T{...}} ← &z:
6:2:     from &z (address-of) at main.go:7:13
6:2:     from T{...} (struct literal element) at main.go:7:9
6:2:   flow: u ← &{storage for &T{...}}:
6:2:     from &T{...} (spill) at main.go:7:7
6:2:     from u := &T{...} (assign) at main.go:7:4
6:2:   flow: {heap} ← *u:
6:2:     from keep(u) (call parameter) at main.go:8:6
6:2: moved to heap: z
7:7: &T{...} does not escape";
    assert_eq!(lines(source, without_inlining(2)).join("\n"), wanted);
}

#[test]
fn the_second_level_shows_inlinable_bodies_and_reports_their_steps_at_the_call() {
    let source = "package main
type T struct{ p *int }
var sink chan *T
func (t *T) step(n int, more ...int) (int, bool) {
	var total int
	if m := len(more); m > n { total++ } else { total += 1 }
	for range more {}
	return total, t == nil
}
func wrap(p *int) *T { return &T{p} }
//go:noinline
func send(p *int) { sink <- wrap(p); sink <- &T{} }
func main() {}
";
    let wanted = [
        "4:6: can inline (*T).step with cost 27 as: method(*T) func(int, ...int) (int, bool) \
         { total = <nil>; if m > n { total++ } else { total += 1 }; for loop; return total, t == nil }",
        "10:6: can inline wrap with cost 5 as: func(*int) *T { return &T{...} }",
        "12:11:     from p := p (assign-pair) at main.go:12:33",
        "12:33:     from ~r0 = &T{...} (assign-pair) at main.go:12:33",
        "12:46:     from sink <- (&T{}) (send) at main.go:12:43",
    ];
    let got = lines(source, Options { verbosity: 2, ..Options::default() });
    assert!(wanted.iter().all(|line| got.iter().any(|got| got == line)), "{got:#?}");
}
