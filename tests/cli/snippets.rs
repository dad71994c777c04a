//! Source as a reader pastes it: snippets, `-e`, stdin and the playground's archives.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Ran, Scratch, interrupt};

also_with_go!(
    a_snippet_is_completed_at_its_own_positions,
    a_shared_name_is_the_package_that_has_the_members,
    a_snippets_tests_and_benchmarks_run,
    an_archive_is_a_module,
    without_optimisations_counts_and_capacities_are_gos,
    statistics_start_on_a_line_of_their_own,
);

const LEAK: &str = "var kept []*int\n\nfunc keep(n int) {\n\tkept = append(kept, &n)\n}\n\nfor i := range 50 {\n\tkeep(i)\n}\n\
                    fmt.Println(len(kept))\n";

const ARCHIVE: &str = "import \"example.com/m/shop\"\n\nfmt.Println(*shop.Open(), double(2))\n\
                       -- go.mod --\nmodule example.com/m\n\
                       -- double.go --\nfunc double(n int) int { return 2 * n }\n\
                       -- shop/shop.go --\npackage shop\n\n//go:noinline\nfunc Open() *int {\n\tn := 0\n\
                       \tfor i := range 4 {\n\t\tn += i\n\t}\n\treturn &n\n}\n";

fn run(source: &str) -> Ran {
    Scratch::new(&[("s.go", source)]).goesc(&["run", "s.go"])
}

fn decisions(source: &str) -> String {
    let ran = Scratch::new(&[("s.go", source)]).goesc(&["build", "-gcflags=-m -l", "s.go"]);
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.stderr
}

fn piped(scratch: &Scratch, arguments: &[&str], stdin: &str) -> Ran {
    Ran::of(scratch.command(arguments), stdin)
}

#[test]
fn a_snippet_is_completed_at_its_own_positions() {
    let source = "n := 1\nfunc (t T) name() string { return strings.ToUpper(t.s) }\nimport \"os\"\ntype T struct{ s string }\n\
                  func() { n++ }()\nfunc(k int) int { n += k; return n }(2)\nconst c = 7\nfmt.Println(n, c, T{\"a\"}.name())";
    run(source).prints("4 7 A\n");
    run(&format!("\u{FEFF}{}", source.replace('\n', "\r\n"))).prints("4 7 A\n");
    run("func main() {\n\tx := 1\n\tswitch v := any(x).(type) {\n\t}\n\tfmt.Println(`ok`)\n}").prints("ok\n");
    run("//go:build linux\n\nfmt.Println(1)").prints("1\n");
    assert_eq!(decisions("x := 1; c := make(chan *int, 1); c <- &x"), "./s.go:1:1: moved to heap: x\n");
    run("x := 1\n  y := x + \"a\"").refuses(&["./s.go:2:8: "]);
    run("func at(s []int) int {\n\treturn s[1]\n}\n\nat(nil)\n")
        .says(2, &["main.at(", "s.go:2", "main.main()", "s.go:5"]);
}

#[test]
fn functions_alone_are_analysed() {
    let source = "func leak() *int {\n\tx := 1 //goesc:stack\n\treturn &x\n}\n";
    let scratch = Scratch::new(&[("s.go", source), ("other.go", source)]);
    let built = scratch.goesc(&["build", "-gcflags=-m", "s.go"]);
    assert_eq!(built.stderr, "./s.go:1:6: can inline leak\n./s.go:2:2: moved to heap: x\n");
    scratch.goesc(&["explain", "s.go:2"]).says(0, &["x", "s.go:2:2", "return &x"]);
    scratch.goesc(&["explain", "-e", "func ptr[T any](v T) *T { return &v }"]).refuses(&["ptr is generic"]);
    scratch
        .goesc(&["explain", "-e", "func _() {}\nfunc init() {}\nfunc f() {}"])
        .prints("prog.go: nothing here uses the heap\n");
    scratch.goesc(&["check", "s.go"]).says(1, &["s.go:2", "FAIL: 1 of 1"]);
    scratch.goesc(&["s.go"]).says(0, &["no statements and no func main", "goesc explain"]);
    scratch
        .goesc(&["check", "-e", "//goesc:stack\np := new(int)\nfunc f() {}\nq := new(int) //goesc:stack"])
        .prints("ok: 2 directives checked\n");
}

#[test]
fn a_var_is_the_packages_only_where_it_must_or_plainly_is() {
    let moves_x = |source: &str| decisions(&format!("{source}\nx := 1\np = &x")).contains("moved to heap: x");
    for global in [
        "var p *int\nfunc f() {}",
        "println()\nvar p *int\nfunc f() { p = nil }",
        "println()\nvar p *int\nvar q = &p\nfunc f() { q = nil }",
        "println()\nvar p *int\nfunc f() { { p := 1; _ = p }; _ = map[*int]int{p: 1} }",
        "println()\nvar p *int\nfunc f() { p := p }",
    ] {
        assert!(moves_x(global), "{global}");
    }
    for local in [
        "var p *int",
        "func f() {}\nvar p *int",
        "println()\nvar p *int\nfunc f(p int) (q int) { return p }",
        "println()\nvar p *int\ntype T struct{ p int }\nfunc f() int { return T{p: 1}.p }",
        "println()\nvar p *int\nfunc f(v any) { for p := range 3 { _ = p }; switch p := v.(type) { default: _ = p } }",
    ] {
        assert!(!moves_x(local), "{local}");
    }
    run("n := 2\nvar s = make([]int, n)\nfmt.Println(s)").prints("[0 0]\n");
    run("n := 0\nfunc add() { n++ }").refuses(&["s.go:2:14: undefined: n", "s.go:1:1: this one is local", "var n ="]);
}

#[test]
fn a_shared_name_is_the_package_that_has_the_members() {
    run("fmt.Println(rand.Intn(1))").prints("0\n");
    run("fmt.Println(rand.IntN(1), unsafe.Sizeof(0))").prints("0 8\n");
    run("type T struct{ Len int }\nfunc f(list T) int { return list.Len }\nfmt.Println(f(T{2}), list.New().Len())")
        .prints("2 0\n");
    run("fmt.Println(user.Name)").refuses(&["s.go:1:13: undefined: user\n"]);
    run("fmt.Pritnln(1)").refuses(&["did you mean fmt.Println?"]);
}

#[test]
#[ignore = "needs Go"]
fn any_of_gos_packages_is_found() {
    crate::libraries::show_go();
    let page = |value| format!("template.Must(template.New(``).Parse(`{{{{.}}}}`)).Execute(os.Stdout, {value})");
    run(&page("`<`")).prints("<");
    run(&page("[]any{template.HTML(``), `<`}")).prints("[ &lt;]");
    run("n, _ := rand.Int(rand.Reader, big.NewInt(1))\nfmt.Println(n, httptest.NewRecorder().Code)").prints("0 200\n");
    run("fmt.Println(runtime.FuncForPC(reflect.ValueOf(rand.Read).Pointer()).Name())").prints("crypto/rand.Read\n");
}

#[test]
fn whole_files_packages_and_the_compiler_stay_strict() {
    run("package main\n\nfunc main() { fmt.Println() }").refuses(&["undefined: fmt"]);
    run("package main\n\nfunc main() { x := 1 }").refuses(&["declared and not used: x"]);
    run("import \"fmt\"\npackage main").refuses(&["package statement must be first"]);
    run("// nothing\n").refuses(&["expected 'package'"]);
    let scratch = Scratch::new(&[("s.go", "func main() {}")]);
    scratch.goesc(&["tool", "compile", "s.go"]).refuses(&["package statement must be first"]);
    scratch.goesc(&["run", "."]).prints("");
    scratch.write("whole.go", "package main");
    scratch.goesc(&["run", "."]).refuses(&["package statement must be first"]);
}

#[test]
fn what_was_pasted_with_the_code_is_named() {
    for (source, wanted) in [
        ("1  package main\n2\n3  func main() {}", "1:1: line numbers"),
        (" 9x := 1\n10y := 2", "1:2: line numbers"),
        ("1. x := 1", "1:1: line numbers"),
        ("1\n2\nx := 1\ny := 2", "1:1: line numbers"),
        ("• x := 1", "1:1: a bullet"),
        ("x := 1\n- y := 2", "2:1: a bullet"),
        ("* fmt.Println(1)", "1:1: a bullet"),
        ("+func f() {}", "1:1: the + of a diff"),
        ("```go\npackage main\n```", "1:1: a Markdown fence"),
        ("func f() {}\n\n$ go run main.go", "3:1: a shell prompt"),
        ("go build -gcflags=-m main.go", "1:1: a shell command"),
        ("func f() {}\n./main.go:1:6: can inline f", "2:1: a command's output"),
        ("func f() {\n\t...\n}", "2:2: ... stands for code"),
        ("type T struct { … }", "1:17: ... stands for code"),
        ("f(1, ...)", "1:6: ... stands for code"),
        ("package main\n\nfunc main() { ... }", "help: ... stands for code"),
        ("fmt.Println(“a”)", "a curly quote"),
        ("\u{A0}x := 1", "a non-breaking space"),
        ("x := 1\nif x > 0 {\n\treturn &x\n}", "put these in a function"),
        ("func main() {}\nx := 1", "2:1: statement outside a function"),
    ] {
        run(source).refuses(&[wanted]);
    }
    let lookalikes = "func build(n ...int) {}\np := new(int)\n* p = [...]int{\n1,\n}[0]\ngo build ([]int{}...)\n\
                      /*\n * 1 */ s := `\n1 a\n...\n`\nfmt.Println(*p, len(s))";
    run(lookalikes).prints("1 9\n");
}

#[test]
fn code_comes_from_a_flag_or_stdin() {
    let scratch = Scratch::new(&[("go.mod", "module m\n"), ("lib/lib.go", "package lib\n\nconst N = 3\n")]);
    let echo = "b, _ := io.ReadAll(os.Stdin); fmt.Println(os.Args[1:], string(b))";
    piped(&scratch, &["-e", echo, "a.go", "-b"], "in").prints("[a.go -b] in\n");
    piped(&scratch, &["run", "-e", echo, "--seed=1", "--", "-b"], "in").prints("[-b] in\n");
    piped(&scratch, &["run", "-", "a", "--stats"], echo).prints("[a --stats] \n");
    piped(&scratch, &["-"], crate::HELLO).prints("hello\n");
    scratch.goesc(&["-e", "import \"m/lib\"; fmt.Println(lib.N)"]).prints("3\n");
    scratch.goesc(&["-e", "x := y"]).refuses(&["./prog.go:1:6: undefined: y"]);
    scratch.goesc(&["build", "-e", "x := 1", "./lib"]).refuses(&["-e gives the whole program"]);
}

#[test]
fn every_command_takes_such_code() {
    let scratch = Scratch::new(&[]);
    for (source, stdin) in [(&["-e", LEAK][..], ""), (&["-"], LEAK)] {
        let goesc = |command: &[&str]| piped(&scratch, &[command, source].concat(), stdin);
        goesc(&["build", "-gcflags=-m"]).says(0, &["./prog.go:3:11: moved to heap: n"]);
        goesc(&["explain"]).says(0, &["prog.go:3:11", "kept = append(kept, &n)"]);
        goesc(&["compare"]).says(0, &["the same in every mode"]);
        goesc(&["run", "--escape=precise", "--stats", "--html=p.html"]).says(0, &["50", "prog.go:", "goesc explain"]);
        assert!(scratch.read("p.html").contains("func keep(n int)"));
    }
    piped(&scratch, &["run", "-gcflags=-l", "--stats", "-"], LEAK)
        .says(0, &["goesc explain -gcflags=-l --in - prog.go:3"]);
    piped(&scratch, &["explain", "--in", "-", "prog.go:3"], LEAK).says(0, &["prog.go:3:11"]);
    scratch.goesc(&["explain", "-e", LEAK, "prog.go:3"]).says(0, &["prog.go:3:11"]);
}

#[test]
fn a_snippets_tests_and_benchmarks_run() {
    let source = "var sink []byte\n\nfunc BenchmarkMake(b *testing.B) {\n\tfor range b.N {\n\t\tsink = make([]byte, 64)\n\t}\n}\n\n\
                  func TestFails(t *testing.T) { t.Error(`no`) }\n";
    let scratch = Scratch::new(&[("s.go", source)]);
    scratch.goesc(&["test", "s.go"]).says(1, &["FAIL: TestFails", "s.go:9: no"]);
    let bench = ["test", "-run=^$", "-bench=.", "-benchtime=100x", "-benchmem"];
    for given in [&["s.go"][..], &["-"], &["-e", source]] {
        piped(&scratch, &[&bench, given].concat(), source).says(0, &["BenchmarkMake", "64 B/op 1 allocs/op"]);
    }
    piped(&scratch, &["compare", "-bench=.", "-"], source).says(0, &["The tests pass in every mode"]);
    scratch.goesc(&bench).says(0, &["BenchmarkMake", "64 B/op 1 allocs/op"]);
    scratch.goesc(&["explain", "s.go:5"]).says(0, &["s.go:5:14"]);
}

#[test]
fn an_archive_is_a_module() {
    let scratch =
        Scratch::new(&[("a.txtar", ARCHIVE), ("a.go", &ARCHIVE.replace('\n', "\r\n")), ("tmp/go.work", "broken")]);
    let scratch = scratch.with_folder("TMPDIR", "tmp");
    for given in [&["a.txtar"][..], &["a.go"], &["-"], &["-e", ARCHIVE]] {
        let goesc = |command: &[&str]| piped(&scratch, &[command, given].concat(), ARCHIVE);
        goesc(&["run"]).prints("6 4\n");
        goesc(&["build", "-gcflags=all=-m"]).says(0, &["shop/shop.go:5:2: moved to heap: n"]);
        goesc(&["explain"]).says(0, &["shop/shop.go:5:2"]);
    }
    scratch.goesc(&["compare", "a.txtar"]).says(0, &["the same in every mode"]);
    scratch.goesc(&["run", "--stats", "a.txtar"]).says(0, &["shop.go:5", "goesc explain --in a.txtar "]);
    scratch.goesc(&["explain", "--in", "a.txtar", "shop/shop.go:5"]).says(0, &["shop/shop.go:5:2"]);
    scratch.goesc(&["explain", "a.txtar:5"]).refuses(&["--in a.txtar FILE.go:5"]);
    let embeds = "import _ \"embed\"\n//go:embed d.txt\nvar d string\nfmt.Print(d)\n-- d.txt --\ndata\n";
    scratch.goesc(&["-e", embeds]).prints("data\n");
    let tested = "-- a.go --\npackage a\n-- a_test.go --\npackage a\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n";
    piped(&scratch, &["test", "-v", "-"], tested).says(0, &["PASS: TestA", "ok play.ground"]);
    assert_eq!(fs::read_dir(scratch.path("tmp")).unwrap().count(), 1);
}

#[test]
fn an_archive_writes_only_to_its_own_folder_and_leaves_nothing() {
    let scratch = Scratch::new(&[("tmp/keep", "")]).with_folder("TMPDIR", "tmp");
    let absolute = scratch.path("tmp/out.go").display().to_string();
    for name in ["../out.go", "a/../../out.go", &absolute] {
        scratch.goesc(&["-e", &format!("println()\n-- {name} --\n")]).refuses(&[name, "relative path"]);
    }
    scratch.goesc(&["-e", "println()\n-- prog.go --\n"]).refuses(&["prog.go twice"]);
    scratch.goesc(&["-e", "-- a/a.go --\npackage a"]).refuses(&["no Go file at its top"]);
    scratch.goesc(&["-e", "println()\n-- go.mod --\nmodle m"]).refuses(&["goesc: go.mod:1: "]);
    let many: String = (0..1001).map(|number| format!("-- {number} --\n")).collect();
    scratch.goesc(&["-e", &many]).refuses(&["archive too large"]);
    let sleeps = "fmt.Println()\ntime.Sleep(time.Minute)\n-- d.txt --\n";
    let mut child = scratch.command(&["-e", sleeps]).stdout(Stdio::piped()).spawn().unwrap();
    let signal = interrupt(&mut child, |child| _ = BufReader::new(child.stdout.as_mut().unwrap()).lines().next());
    assert_eq!((signal, fs::read_dir(scratch.path("tmp")).unwrap().count()), (Some(2), 1));
}

#[test]
fn no_report_is_written_over_a_snippet_or_an_archive() {
    let scratch = Scratch::new(&[("snippet", LEAK), ("archive", ARCHIVE)]);
    for name in ["snippet", "archive"] {
        scratch.goesc(&["run", "--html", name, name]).refuses(&["which is a source file"]);
    }
}

/// The figures are those of `go run`, with each flag.
#[test]
fn without_optimisations_counts_and_capacities_are_gos() {
    let source = "var n, text, raw, sink = 3, strings.Repeat(`a`, 45), make([]byte, 40), 0\n\
                  //go:noinline\nfunc built() []int { var s []int; for i := range n { s = append(s, i) }; return s }\n\
                  func count(f func()) { fmt.Print(testing.AllocsPerRun(10, f), `:`, sink, ` `) }\n\
                  count(func() { var s []byte; s = append(s, 1); sink = cap(s) })\n\
                  count(func() { s := make([]int, n); sink = cap(s) })\n\
                  count(func() { sink = cap(built()) })\n\
                  count(func() { sink = len([]rune(text)) })\n\
                  count(func() { sink = len(string(raw)) })\n\
                  count(func() { sink = len(append(raw[:0], make([]byte, n+33)...)) })\n";
    let scratch = Scratch::new(&[("s.go", source)]);
    scratch.goesc(&["s.go"]).prints("0:32 0:3 1:3 0:45 0:40 0:36 ");
    for flags in ["-N", "-N -l"] {
        scratch.goesc(&["-gcflags", flags, "s.go"]).prints("1:8 1:3 3:4 1:45 1:40 1:36 ");
    }
    scratch.goesc(&["build", "-gcflags", "-N -l -m", "s.go"]).says(0, &["make([]int, n) does not escape"]);
}

#[test]
fn typography_in_a_flag_is_named() {
    let scratch = Scratch::new(&[("s.go", "fmt.Println(os.Args[1:])"), ("“s”.go", "fmt.Println(1)")]);
    for (arguments, wanted) in [
        (&["build", "-gcflags=“-m", "-l”", "s.go"][..], "a curly quote; type \" instead"),
        (&["run", "-gcflags", "‘-m’", "s.go"], "a curly quote; type ' instead"),
        (&["run", "--html=“p.html”", "s.go"], "a curly quote"),
        (&["run", "-gcflags=-m –l", "s.go"], "a typographic dash"),
        (&["run", "–gcflags=-m", "s.go"], "a typographic dash"),
        (&["—stats", "s.go"], "a typographic dash"),
    ] {
        scratch.goesc(arguments).says(2, &[wanted]);
    }
    scratch.goesc(&["s.go", "“a”"]).prints("[“a”]\n");
    scratch.goesc(&["“s”.go"]).prints("1\n");
}

#[test]
fn a_missing_file_is_not_blamed_on_a_missing_go() {
    let scratch = Scratch::new(&[]);
    for command in ["run", "build", "explain", "test"] {
        let ran = scratch.goesc(&[command, "examples/escape"]);
        ran.refuses(&["examples/escape: no such file or directory"]);
        assert!(!ran.stderr.contains("install"), "{ran:?}");
    }
    scratch.goesc(&["-e", "json.Valid(nil)"]).refuses(&["prog.go:1:1: package encoding/json", "install Go 1.26"]);
}

#[test]
fn statistics_start_on_a_line_of_their_own() {
    let scratch = Scratch::new(&[]);
    let together = |code| {
        let file = File::create(scratch.path("out")).unwrap();
        scratch.command(&["--stats", "-e", code]).stdout(file.try_clone().unwrap()).stderr(file).status().unwrap();
        scratch.read("out")
    };
    for code in ["fmt.Print(`ab`)", "print(`ab`)", "fmt.Println(`ab`)", "print(`a`); fmt.Println(`b`)"] {
        assert!(together(code).starts_with("ab\ngoesc: "), "{code}");
    }
    let apart = scratch.goesc(&["--stats", "-e", "fmt.Print(`ab`)"]);
    assert!(apart.stdout == "ab" && apart.stderr.starts_with("goesc: "), "{apart:?}");
}

#[test]
fn the_listing_names_makemap_only_where_go_calls_it() {
    let called = |body: &str| {
        let code = format!("var kept map[int]int\nfunc f(n int) int {{ {body}; return len(m) }}");
        let listing = Scratch::new(&[]).goesc(&["build", "-gcflags=-S", "-e", &code]).stderr;
        assert!(listing.contains("MakeMap"), "{listing}");
        listing.split_whitespace().find(|word| word.starts_with("runtime.makemap")).map(str::to_owned)
    };
    assert_eq!(called("m := map[int]int{n: 1}"), None);
    assert_eq!(called("m := make(map[int]int, 9)").unwrap(), "runtime.makemap");
    assert_eq!(called("m := make(map[int]int, n)").unwrap(), "runtime.makemap");
    assert_eq!(called("m := map[int]int{}; kept = m").unwrap(), "runtime.makemap_small");
}
