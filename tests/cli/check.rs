//! `goesc check`.

use crate::Scratch;

/// Has `check` judge declarations, which start on line 6.
fn check(declarations: &str) -> crate::Ran {
    let imports = r#"import ("fmt"; "slices"; "strconv"; "strings"; "sync")"#;
    let uses = "var _, _, _, _, _ = fmt.Sprint, slices.Sort[[]int], strconv.Itoa, strings.Cut, sync.Mutex{}";
    let source = format!("package p\n{imports}\n{uses}\ntype T struct{{ a, b int }}\nvar kept *T\n{declarations}\n");
    Scratch::new(&[("p.go", &source)]).goesc(&["check", "p.go"])
}

#[test]
fn promises_that_hold_pass() {
    for declarations in [
        "func f() int {\nt := &T{} //goesc:stack\nreturn t.a }",
        "func f() int {\n//goesc:stack // why\n// More.\n\nt := T{}\nreturn t.a }",
        "func f() int {\nb := make([]int, 64) //goesc:stack\nreturn len(b) }",
        "func g() *T { return &T{} }\nfunc f() int {\nt := g() //goesc:stack\nreturn t.a }",
        "func f(t T) int { //goesc:stack\nreturn (&t).a }",
        "// f is quick.\n//\n//goesc:noalloc\nfunc f(n int) int { if n == 0 { return 0 }; return f(n-1) }",
        "//goesc:noalloc\nfunc f(s string) int { a, _, _ := strings.Cut(strings.TrimSpace(s), \",\"); return len(a) }",
        "//goesc:noalloc\nfunc f(s []T) { slices.SortFunc(s, func(x, y T) int { return x.a - y.a }) }",
        "//goesc:noalloc\nfunc f(s string) (n int) { for range strings.SplitSeq(s, \",\") { n++ }; return }",
        "//goesc:noalloc\nfunc f(m *sync.Mutex) { m.Lock(); defer m.Unlock() }",
        "//goesc:noalloc\nfunc f(n int) { if n < 0 { panic(fmt.Sprint(n)) } }",
        "//goesc:noalloc except-growth\nfunc f(b []byte) []byte { return strconv.AppendInt(append(b, 1), 5, 10) }",
        "//goesc:noalloc\nfunc f[E any](e E) E { return e }\nvar _ = f(1)",
    ] {
        let ran = check(declarations);
        assert_eq!(
            (ran.status, ran.stdout.as_str()),
            (0, "ok: 1 directive checked\n"),
            "{declarations}\n{}",
            ran.stderr
        );
    }
}

#[test]
fn a_broken_stack_comment_fails_with_the_explanation() {
    check("func f() {\nt := T{} //goesc:stack\nkept = &t }").says(
        1,
        &[
            "./p.go:7:10: //goesc:stack does not hold: t escapes to the heap",
            "./p.go:8:8: its address is taken",
            "help: Store values",
            "FAIL: 1 of 1 directive",
        ],
    );
    for (declarations, why) in [
        ("func f(n int) int {\nb := make([]int, n) //goesc:stack\nreturn len(b) }", "isn't constant"),
        (
            "//go:noinline\nfunc g() *T { return &T{} }\nfunc f() int {\nt := g() //goesc:stack\nreturn t.a }",
            "g is not inlined",
        ),
        (
            "func f(s string) int {\nw := strings.Split(s, s) //goesc:stack\nreturn len(w) }",
            "strings.Split can allocate",
        ),
        ("func f() {\nfunc() {\nkept = &T{} //goesc:stack\n}() }", "escapes"),
    ] {
        check(declarations).says(1, &["//goesc:stack does not hold", why]);
    }
}

#[test]
fn noalloc_finds_every_way_to_allocate() {
    for (function, why) in [
        ("f(b []int) []int { return append(b, 1) }", "except-growth"),
        ("f(m map[int]int) { m[1] = 2 }", "the map grows"),
        ("f(a, b string) int { return len(a + b) }", "a new string is made"),
        ("f(n int) any { return n }", "escapes to the heap"),
        ("f() { c := make(chan int); close(c) }", "channels"),
        ("f() { go f() }", "a go statement allocates"),
        ("f(n int) string { return strconv.Itoa(n) }", "strconv.Itoa can allocate"),
        ("f(s fmt.Stringer) { _ = s.String() }", "the interface method String may allocate"),
        ("f(g func()) { g() }", "a func value may allocate"),
        ("f(g func()) { defer g() }", "a func value may allocate"),
        ("f(s []T, g func(x, y T) int) { slices.SortFunc(s, g) }", "may allocate"),
        ("f(s []T) { slices.SortFunc(s, func(x, y T) int { kept = &x; return 0 }) }", "x escapes"),
        ("f[E any](e E) any { return e }\nvar _, _ = f(kept), f(T{})", "this `T` (16 bytes) is copied"),
    ] {
        check(&format!("//goesc:noalloc\nfunc {function}"))
            .says(1, &["./p.go:6:1: //goesc:noalloc does not hold", why]);
    }
}

#[test]
fn noalloc_follows_callees_into_other_packages_and_tests_are_checked() {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\n\ngo 1.26\n"),
        ("main.go", "package main\n\nimport \"m/lib\"\n\n//goesc:noalloc\nfunc main() { lib.Outer(); lib.Same(1) }\n"),
        (
            "lib/lib.go",
            "package lib\n\nvar p *int\n\n//go:noinline\nfunc Outer() { inner() }\n\nfunc inner() { p = nil }\n",
        ),
        ("lib/same.go", "package lib\n\n//goesc:noalloc\nfunc Same[T any](v T) T { return v }\n"),
        ("lib/lib_test.go", "package lib\n\n//goesc:noalloc\nfunc helper() {}\n"),
    ]);
    scratch.goesc(&["check", "./..."]).prints("ok: 3 directives checked\n");
    scratch.goesc(&["check", "--no-tests", "./..."]).prints("ok: 2 directives checked\n");
    scratch.goesc(&["check", "./lib"]).refuses(&["lib/same.go:3:1", "nothing instantiates Same"]);
    scratch.write("lib/lib.go", &scratch.read("lib/lib.go").replace("nil", "new(int)"));
    let path = ["./main.go:5:1", "lib.Outer is called", "lib.inner is inlined here", "lib/lib.go:8", "FAIL: 1 of 3"];
    scratch.goesc(&["check", "./..."]).says(1, &path);
}

#[test]
fn a_misplaced_or_misspelt_directive_is_an_error() {
    for (declarations, message) in [
        ("//goesc:noallocs\nfunc f() {}", "unknown directive //goesc:noallocs: write //goesc:noalloc"),
        ("//goesc:heap\nfunc f() {}", "write //goesc:stack or //goesc:noalloc"),
        ("//goesc: noalloc\nfunc f() {}", "write //goesc:noalloc"),
        ("// goesc:noalloc\nfunc f() {}", "not read as a directive: write //goesc:noalloc"),
        ("//gosec:noalloc\nfunc f() {}", "not read as a directive"),
        ("//go:noalloc\nfunc f() {}", "not read as a directive"),
        ("func f() { var _ T /* goesc:stack */ }", "write //goesc:stack"),
        ("//goesc:noalloc please\nfunc f() {}", "only except-growth"),
        ("//goesc:noalloc\nvar v int", "misplaced //goesc:noalloc"),
        ("func f() {\n//goesc:noalloc\nf() }", "misplaced //goesc:noalloc"),
        ("//goesc:noalloc", "misplaced //goesc:noalloc"),
        ("//goesc:stack\nfunc f(t T) {}", "misplaced //goesc:stack"),
        ("func f() {\nreturn //goesc:stack\n}", "the line declares, allocates and calls nothing"),
    ] {
        check(declarations).refuses(&[message]);
    }
    let prose = "// goesc: see below\n// Write goesc:stack on a line.\n//\t//goesc:stack\nvar s = `//goesc:stak`";
    check(prose).says(0, &["ok: no //goesc:stack"]);
}

#[test]
fn with_the_precise_analysis_more_stays_on_the_stack() {
    let source = "package main\nimport \"fmt\"\nfunc main() {\nn := 1 //goesc:stack\nfmt.Println(&n)\n}\n";
    let scratch = Scratch::new(&[("main.go", source)]);
    scratch.goesc(&["check"]).says(1, &["n escapes to the heap"]);
    scratch.goesc(&["check", "--escape=precise"]).prints("ok: 1 directive checked\n");
}

#[test]
fn a_file_saved_on_windows_is_checked_the_same() {
    let source = "\u{feff}package p\r\n//goesc:noalloc\r\nfunc f() {\r\n\tn := 1 //goesc:stack\r\n\t_ = &n\r\n}";
    Scratch::new(&[("p.go", source)]).goesc(&["check"]).prints("ok: 2 directives checked\n");
}

also_with_go!(
    promises_that_hold_pass,
    a_broken_stack_comment_fails_with_the_explanation,
    noalloc_finds_every_way_to_allocate,
    with_the_precise_analysis_more_stays_on_the_stack,
);
