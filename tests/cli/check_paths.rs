//! `goesc check` judges a call by the paths that it can take with its arguments.

use crate::{Ran, Scratch};

/// A dependency with the habits of the libraries that boast of not allocating.
const LIBRARY: &str = r#"package lib

import "sync"

var Kept any

type Sink interface{ Write([]byte) }
type Logger struct {
	Level int
	Sink  Sink
}
type Event struct {
	buf  []byte
	sink Sink
}

var events = sync.Pool{New: func() any { return &Event{buf: make([]byte, 0, 500)} }}

func (l *Logger) At(level int) *Event {
	if level < l.Level {
		return nil
	}
	e := events.Get().(*Event)
	e.buf, e.sink = e.buf[:0], l.Sink
	return e
}
func (e *Event) Str(s string) *Event {
	if e != nil {
		e.buf = append(e.buf, s...)
	}
	return e
}
func (e *Event) Send() {
	if e != nil {
		e.sink.Write(e.buf)
		events.Put(e)
	}
}

// Get copies a value only if the path asks for that, or if the value has an escape.
func Get(text, path string) string {
	if len(path) > 0 && path[0] == '@' {
		return Get(string(append([]byte(nil), text...)), path[1:])
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			return text[:i] + text[i+1:]
		}
	}
	return text
}

type Record struct {
	front [3]int
	count int
	back  []int
}

func (r *Record) Add(values ...int) {
	for _, value := range values {
		if r.count < len(r.front) {
			r.front[r.count] = value
			r.count++
		} else {
			r.back = append(r.back, value)
		}
	}
}

func Size(value any) int {
	switch value := value.(type) {
	case nil:
		return 0
	case string:
		return len(value)
	case interface{ Size() int }:
		return value.Size()
	}
	Kept = new([64]byte)
	return -1
}

func Digits(n int) string {
	if n >= 0 && n < 10 {
		return "0123456789"[n : n+1]
	}
	return string([]byte{byte(n), byte(n >> 8)})
}

func Read(s Sink, failure error) (*Record, error) {
	if failure != nil {
		return nil, failure
	}
	r := new(Record)
	Kept = r
	return r, nil
}

func Must(ok bool) {
	if !ok {
		message := new(string)
		Kept = message
		panic(message)
	}
}

func Append(b []byte, s string) []byte {
	b = append(b, '"')
	b = append(b, s...)
	return append(b, '"')
}

//go:noinline
func Each(n int, f func(int)) {
	if n > 0 {
		f(n)
		Each(n-1, f)
	}
}
"#;

fn module(library: &str, main: &str) -> Scratch {
    Scratch::new(&[
        ("go.mod", "module m\n\ngo 1.26\n\nrequire lib v0.0.0\n\nreplace lib => ./lib\n"),
        ("lib/go.mod", "module lib\n\ngo 1.26\n"),
        ("lib/lib.go", library),
        ("main.go", main),
    ])
}

/// The declarations start on line 6.
fn with_library(declarations: &str) -> Scratch {
    let types = "type quiet struct{}; func (quiet) Write([]byte) {}; func (quiet) Size() int { return 0 }";
    module(LIBRARY, &format!("package p\nimport \"lib\"\n{types}\nvar _ lib.Sink\nvar text string\n{declarations}\n"))
}

fn noalloc(function: &str) -> Ran {
    with_library(&format!("//goesc:noalloc\nfunc {function}")).goesc(&["check"])
}

#[test]
fn what_the_arguments_rule_out_does_not_count() {
    for function in [
        "f(s string) { l := lib.Logger{Level: 2}; l.At(1).Str(s).Send() }",
        r#"f() { text = lib.Get("plain", "name") }"#,
        "f(n int) { var r lib.Record; r.Add(n, n); r.Add(n) }",
        "f(s string) { lib.Size(nil); lib.Size(\"s\"); lib.Size(quiet{}) }",
        "f(n int) { text = lib.Digits(7); text = lib.Digits(n & 7) }",
        "f(n int) { if 0 <= n && n < 10 { text = lib.Digits(n) } }",
        "f(ok bool) { lib.Must(ok) }",
        r#"f() int { var b [8]byte; return len(lib.Append(b[:0], "six123")) }"#,
        "f(n int) (sum int) { lib.Each(n, func(i int) { sum += i }); return }",
        "f() { var s lib.Sink = quiet{}; if text != \"\" { s = quiet{} }; s.Write(nil) }",
        "f(n int) int { if n > 4 { return 0 }; return len(make([]int, n)) }",
        "f() { g(false) }\nfunc g(debug bool) { if debug { lib.Kept = new(int) } }",
        "f(n int) { if n < 0 { p := new(int); lib.Kept = p; panic(n) } }",
    ] {
        let ran = noalloc(function);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("ok: 1 directive checked\n", ""), "{function}");
    }
}

#[test]
fn a_sure_allocation_in_a_library_fails_with_its_path() {
    noalloc("f(n int) { text = lib.Digits(n) }").says(
        1,
        &[
            "./main.go:6:1: //goesc:noalloc does not hold: lib.Digits can allocate, and does in all but special cases",
            "./main.go:7:24: lib.Digits is called",
            "lib.go:84:2: this is false: if n >= 0 && n < 10",
            "lib.go:87:16: string([]byte{...}) is allocated",
            "FAIL: 1 of 1 directive",
        ],
    );
    for (function, why) in [
        (r#"f(s string) { text = lib.Get(s, "@copy") }"#, "lib.Get can allocate"),
        ("f(n int) { var r lib.Record; r.Add(n, n); r.Add(n, n) }", "lib.(*Record).Add allocates in every call"),
        ("f() { lib.Size(1.5) }", "lib.Size allocates in every call"),
        ("f(err error) { lib.Read(nil, err) }", "lib.Read can allocate"),
        (
            r#"f() int { var b [8]byte; return len(lib.Append(b[:0], text[:60])) }"#,
            "lib.Append allocates in every call",
        ),
        ("f(n int) { lib.Each(n, func(i int) { lib.Kept = &i }) }", "i escapes to the heap"),
        ("f(g func(int)) { lib.Each(3, g) }", "lib.Each calls a func value that may allocate"),
    ] {
        noalloc(function).says(1, &["//goesc:noalloc does not hold", why]);
    }
}

#[test]
fn what_only_a_run_can_tell_passes_with_its_path_and_fails_if_strict() {
    let scratch = with_library("//goesc:noalloc\nfunc f(l *lib.Logger, s string) { l.At(1).Str(s).Send() }");
    let report = [
        "./main.go:6:1: //goesc:noalloc needs a run: lib.(*Event).Send calls code that is chosen at run time",
        "lib.go:34:2: this is true: if e != nil",
        "lib.go:35:3: which Write this runs is not known until run time",
        "testing.AllocsPerRun",
        "goesc diff",
        "./main.go:7:39: lib.(*Logger).At allocates if it has nothing to reuse",
        "./main.go:7:46: lib.(*Event).Str allocates if a buffer has to grow",
    ];
    scratch.goesc(&["check"]).says(0, &["ok: 1 directive checked; only a run can confirm 1"]).says(0, &report);
    scratch.goesc(&["check", "--strict"]).says(1, &report).says(1, &["FAIL: 1 of 1 directive"]);
    noalloc(r#"f(s string) { text = lib.Get(s, "name") }"#)
        .says(0, &["needs a run: lib.Get may allocate, depending on the data", r"this is true: if text[i] == '\\'"]);
    noalloc("f() { lib.Must(false) }").says(0, &["needs a run", "Every call of the function ends in a panic"]);
}

#[test]
fn every_path_in_the_users_own_code_counts() {
    for function in [
        "f(n int) { if n == 5 { lib.Kept = new(int) } }",
        "f() { for { lib.Kept = new(int) } }",
        "f() { lib.Kept = new(int); select {} }",
        "f(n int) { if n > 0 { return }; again: lib.Kept = new(int); goto again }",
        "f() { for i := range 1000 { if i == 999 { lib.Kept = new(int) } } }",
        "f() { defer func() { recover() }(); lib.Kept = new(int); panic(1) }",
        "f() { on := false; defer func() { if on { lib.Kept = new(int) } }(); on = true }",
        "f(n int) { on := [2]bool{}; on[n] = true; if on[1] { lib.Kept = new(int) } }",
        "f(n int) { var a, b bool; p := &a; if n > 0 { p = &b }; *p = true; if b { lib.Kept = new(int) } }",
        "f() { var n uint8 = 200; if n += 100; n == 44 { lib.Kept = new(int) } }",
        "f() { g(300) }\nfunc g(n int) { if n == 0 { lib.Kept = new(int) } else { g(n - 1) } }",
    ] {
        noalloc(function).says(1, &["//goesc:noalloc does not hold", "new(int) escapes to the heap"]);
    }
}

#[test]
fn except_growth_excuses_only_a_buffer_that_can_be_reused() {
    let check = |function| with_library(&format!("//goesc:noalloc except-growth\nfunc {function}")).goesc(&["check"]);
    check("f(b []byte) []byte { return lib.Append(append(b, 1), text) }").prints("ok: 1 directive checked\n");
    check("f(b []byte, n int) []byte { return append(b, make([]byte, n)...) }").prints("ok: 1 directive checked\n");
    check("f() []byte { return lib.Append(nil, text) }").says(1, &["lib.Append allocates in every call"]);
    check("f(b []int) []int { return append(b[:0:0], 1) }").says(1, &["There is never room here"]);
    check("f() int { var b [8]byte; return len(append(b[:0], text...)) }").says(0, &["needs a run"]);
    check("f(n int) { m := map[int]int{}; for i := range n { m[i] = i } }").says(0, &["needs a run"]);
}

#[test]
fn a_stack_comment_goes_by_the_arguments_too() {
    let check = |call| with_library(&format!("func f(n int) {{\n_ = {call} //goesc:stack\n}}")).goesc(&["check"]);
    check("lib.Digits(3)").prints("ok: 1 directive checked\n");
    check("lib.Get(text[:n], \"@\")").says(1, &["//goesc:stack does not hold: lib.Get"]);
    check("lib.Get(text, \"\")").says(0, &["//goesc:stack needs a run: lib.Get"]);
}

#[test]
fn past_the_budget_nothing_is_skipped() {
    let calls: String = (0..200).map(|n| format!("func g{n}(n int) {{ g{0}(2*n); g{0}(2*n+1) }}\n", n + 1)).collect();
    noalloc(&format!("f() {{ g0(1) }}\n{calls}func g200(n int) {{ if n == 77 {{ lib.Kept = new(int) }} }}"))
        .says(1, &["new(int) escapes to the heap"]);
    let (open, close) = ("for i := 0; i < n; i++ { ".repeat(40), " }".repeat(40));
    noalloc(&format!("f(n int) {{ k := 0; {open} k++ {close}; if k == 9000 {{ lib.Kept = new(int) }} }}"))
        .says(1, &["new(int) escapes to the heap"]);
}

/// Random statements over `a`, `b`, `t`, `p` and `s`. Each ends, and none panics.
fn random_code(random: &mut fastrand::Rng, depth: u32) -> String {
    let term = |random: &mut fastrand::Rng| {
        ["a", "b", "*p", "t.n", "t.row[1]", "t.row[a&3]", "len(s)", "s[0]", "1", "2", "3", "-1"][random.usize(..12)]
    };
    let place = ["a", "b", "*p", "t.n", "t.row[1]", "t.row[b&3]", "s[0]"][random.usize(..7)];
    let (x, y, z) = (term(random), term(random), term(random));
    let op = ["+", "-", "*", "&", "|"][random.usize(..5)];
    let condition = format!("{x} {} {y}", ["==", "!=", "<", ">="][random.usize(..4)]);
    let (choice, label) = (random.u32(..if depth == 0 { 9 } else { 21 }), random.u32(..));
    let mut inner = || [(); 2].map(|()| random_code(random, depth - 1)).join("; ");
    match choice {
        0 | 1 => format!("{place} = {y} {op} {z}"),
        2 => format!("p = &{place}"),
        3 => format!("set(&{place}, {z})"),
        4 => format!("s = t.row[{}:]", ["1", "a&1"][label as usize % 2]),
        5 => format!("copy(s, []int{{{x}, {y}}})"),
        6 => format!("if {condition} {{ return }}"),
        7 | 8 => format!("if {condition} && {z} > 0 {{ Kept = new(int) }}"),
        9 | 10 => format!("if {condition} {{ {} }} else {{ {} }}", inner(), inner()),
        11 => format!("if {condition} || {z} == 1 {{ {} }}", inner()),
        12 => format!("for i := 0; i < {z}&3; i++ {{ {}; if {condition} {{ break }} }}", inner()),
        13 => format!("for _, v := range s {{ {place} += v; {} }}", inner()),
        14 => format!("switch v := {x}; v {{ case 1: {}; fallthrough; case 2: b++; default: {} }}", inner(), inner()),
        15 => format!("func() {{ {} }}()", inner()),
        16 => format!("call(func() {{ {} }})", inner()),
        17 => format!("defer func() {{ {} }}()", inner()),
        18 => format!("{{ n := 0; L{label}: {{ {} }}; if n++; n < 3 {{ goto L{label} }} }}", inner()),
        19 => format!("for range twice {{ {} }}", inner()),
        _ => format!("for range 200 {{ {place}++ }}"),
    }
}

#[test]
fn verdicts_on_random_libraries_agree_with_runs() {
    const CASES: usize = 150;
    let mut random = fastrand::Rng::with_seed(1);
    let mut library = "package lib\nvar Kept *int\ntype T struct{ n int; row [4]int }
        //go:noinline\nfunc set(p *int, n int) { *p = n }
        //go:noinline\nfunc call(f func()) { f() }
        func twice(yield func() bool) { _ = yield() && yield() }\n"
        .replace("  ", "");
    let (mut main, mut runs) = ("package main\nimport (\"lib\"; \"testing\")\n".to_owned(), String::new());
    for case in 0..CASES {
        let code = [(); 4].map(|()| random_code(&mut random, 2)).join("\n");
        library += &format!("func F{case}(a, b int) {{\nvar t T; p, s := &t.n, t.row[2:]; _, _ = p, s\n{code}\n}}\n");
        let [a, b] = [(); 2].map(|()| ["0", "1", "2", "n"][random.usize(..4)]);
        main += &format!("func f{case}(n int) {{ lib.F{case}({a}, {b}) }} //goesc:noalloc\n");
        runs += &format!("f{case}, ");
    }
    main += &format!(
        "func main() {{ for _, f := range []func(int){{{runs}}} {{ count := 0
            for n := -2; n < 6; n++ {{ if testing.AllocsPerRun(1, func() {{ f(n) }}) > 0 {{ count++ }} }}
            println(count) }} }}"
    );
    let scratch = module(&library, &main);
    let (checked, ran) = (scratch.goesc(&["check"]), scratch.goesc(&["run", "."]));
    let (mut proved, mut sure) = (0, 0);
    for (case, allocating_runs) in ran.stderr.lines().enumerate() {
        match checked.stderr.lines().find(|line| line.starts_with(&format!("./main.go:{}:", case + 3))) {
            None => {
                assert_eq!(allocating_runs, "0", "F{case} passed:\n{library}");
                proved += 1;
            }
            Some(verdict) if verdict.ends_with("allocates in every call") => {
                assert_eq!(allocating_runs, "8", "F{case} failed:\n{library}");
                sure += 1;
            }
            Some(_) => {}
        }
    }
    assert!(proved >= CASES / 5 && sure >= CASES / 30, "{proved} proved, {sure} sure: {}", ran.stderr);
}

#[test]
#[ignore = "needs Go"]
fn gos_slog_and_strconv_are_judged_by_their_arguments() {
    crate::libraries::show_go();
    let check = |call: &str| {
        let imports = r#"import ("bytes"; "context"; "log/slog"; "strconv"); var _, _ = bytes.Cut, strconv.Itoa"#;
        let function = format!("func f(ctx context.Context, l *slog.Logger, b []byte, s string, n int) {{ {call} }}");
        Scratch::new(&[("p.go", &format!("package p\n{imports}\n//goesc:noalloc\n{function}\n"))])
            .goesc(&["check", "p.go"])
    };
    let attrs = |count| format!("l.LogAttrs(ctx, slog.LevelInfo, s, {})", "slog.Int(s, n), ".repeat(count));
    check(r#"strconv.Itoa(42); strconv.Atoi("42"); _ = slog.String(s, s).Value.String()"#)
        .prints("ok: 1 directive checked\n");
    check(&attrs(5)).says(0, &["needs a run: slog.(*Logger).LogAttrs calls code that is chosen at run time"]);
    check(&attrs(6)).says(0, &["needs a run", "this is false: if !l.Enabled(ctx, level)", "AddAttrs", "has no room"]);
    check("l.Enabled(ctx, slog.LevelDebug)").says(0, &["needs a run", "which Enabled this runs"]);
    check(r#"l.Debug("constant", "key", 1)"#).says(0, &["needs a run"]);
    check(r#"l.Debug("variable", "key", s)"#).says(1, &["s escapes to the heap"]);
    check(r#"l.With("key", 1)"#).says(1, &["slog.(*Logger).With allocates in every call"]);
    check("strconv.AppendInt(b, int64(n), 10)").says(0, &["allocates if a buffer has to grow"]);
    check("strconv.AppendInt(nil, int64(n), 10)").says(1, &["strconv.AppendInt can allocate"]);
    check(r#"strconv.Atoi("4x")"#).says(1, &["strconv.Atoi allocates in every call"]);
    check("var w bytes.Buffer; w.WriteString(s)").says(1, &["bytes.(*Buffer).WriteString can allocate"]);
}

also_with_go!(
    what_the_arguments_rule_out_does_not_count,
    what_only_a_run_can_tell_passes_with_its_path_and_fails_if_strict
);
