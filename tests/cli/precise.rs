//! What `--escape=precise` keeps off the heap. That it keeps too much there is for the programs' own output to show.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Scratch;
use super::dependencies::check_module;

/// The statistics of a program in `go` mode and in `precise` mode.
struct Runs {
    go: Value,
    precise: Value,
}

impl Runs {
    fn of(path: &Path) -> Runs {
        let [go, precise] = ["--escape=go", "--escape=precise"].map(|mode| {
            let scratch = Scratch::new(&[]);
            scratch.goesc(&["run", mode, "--seed=1", "--stats-json=stats.json", path.to_str().unwrap()]);
            serde_json::from_str(&scratch.read("stats.json")).unwrap()
        });
        Runs { go, precise }
    }

    fn heap_objects(&self) -> [u64; 2] {
        [&self.go, &self.precise].map(|stats| stats["heap"]["objects"].as_u64().unwrap())
    }

    /// How many of the user's sites make heap objects in `go` mode, and how many of those make none in `precise`.
    fn sites_removed(&self) -> [usize; 2] {
        let [go, precise] = [&self.go, &self.precise].map(|stats| {
            let name = |row: &Value| ["file", "line", "column", "text"].map(|field| row[field].to_string());
            users_rows(stats).filter(|row| row["heap_objects"] != 0).map(name).collect::<BTreeSet<_>>()
        });
        [go.len(), go.difference(&precise).count()]
    }
}

fn users_rows(stats: &Value) -> impl Iterator<Item = &Value> {
    stats["sites"].as_array().unwrap().iter().filter(|row| row.get("inside").is_none())
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(name)
}

/// Those that run.
fn programs_in(name: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path());
    let outputs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "out"));
    outputs.map(|path| path.with_extension("go")).collect()
}

#[test]
fn each_limit_is_overcome_and_named() {
    let path = folder("precise/avoided.go");
    let (source, runs) = (fs::read_to_string(&path).unwrap(), Runs::of(&path));
    let marked = source.lines().zip(1..).filter_map(|(text, line)| Some((text.split_once("// limit: ")?.1, line)));
    let mut limits = BTreeSet::new();
    for (limit, line) in marked {
        let [go, precise] = [&runs.go, &runs.precise]
            .map(|stats| users_rows(stats).filter(|row| row["line"] == line).collect::<Vec<_>>());
        assert!(go.iter().any(|row| row["heap_objects"] != 0), "line {line} in go mode: {go:#?}");
        assert!(precise.iter().all(|row| row["heap_objects"] == 0), "line {line}: {precise:#?}");
        assert!(precise.iter().any(|row| row["limit"] == limit), "line {line}: {precise:#?}");
        limits.insert(limit);
    }
    assert_eq!(limits.len(), 11);
    // Once for each round would be 50.
    assert!(runs.heap_objects()[1] < 20, "{:#?}", runs.precise["sites"]);
}

#[test]
fn the_lines_marked_local_leave_the_heap() {
    let mut wrong = Vec::new();
    for path in ["order", "goroutines", "versions"].map(|name| folder(&format!("precise/{name}.go"))) {
        let (source, runs) = (fs::read_to_string(&path).unwrap(), Runs::of(&path));
        for (text, line) in source.lines().zip(1..).filter(|(text, _)| text.ends_with("// local")) {
            let [go, precise] = [&runs.go, &runs.precise].map(|stats| {
                let mut rows = stats["sites"].as_array().unwrap().iter().filter(|row| row["line"] == line);
                rows.any(|row| row["heap_objects"] != 0)
            });
            wrong.extend((!go || precise).then(|| format!("{text}: in go mode {go}, in precise {precise}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_result_of_a_fixed_size_is_in_its_callers_frame() {
    let stats = Runs::of(&folder("pressure/result_pointer.go")).precise;
    let row = users_rows(&stats).find(|row| row["text"] == "&order{...}").unwrap();
    assert_eq!([&row["stack_objects"], &row["region_objects"], &row["heap_objects"]], [1_000_000, 0, 0]);
}

#[test]
fn a_dependency_is_read_for_a_program_and_for_a_test() {
    let lib = "package lib
        import \"strings\"
        type Entry struct { Words []string }
        //go:noinline
        func Parse(text string) *Entry { return &Entry{strings.Split(text, \" \")} }
        //go:noinline
        func Count(n int) int { return len(Parse(strings.Repeat(\"a \", n)).Words) }";
    let main = "package main
        import \"x.io/lib\"
        func work() int { return len(lib.Parse(\"a b c\").Words) + lib.Count(40) }
        func main() { for range 100 { work() } }";
    let test = "package main
        import \"testing\"
        func BenchmarkWork(b *testing.B) { for b.Loop() { if n := work(); n == 0 { b.Fatal(n) } } }";
    let module = "module m\ngo 1.26\nrequire x.io/lib v1.0.0\nreplace x.io/lib => ./lib\n";
    let scratch = Scratch::new(&[
        ("go.mod", module),
        ("main.go", main),
        ("main_test.go", test),
        ("lib/go.mod", "module x.io/lib\ngo 1.26\n"),
        ("lib/lib.go", lib),
    ]);
    assert_eq!(Runs::of(&scratch.path("main.go")).heap_objects(), [500, 0]);
    for (mode, objects) in [("--escape=go", " 5 allocs/op"), ("--escape=precise", " 0 allocs/op")] {
        scratch.goesc(&["test", mode, "-bench=.", "-benchmem", "-benchtime=100x"]).says(0, &[objects]);
    }
}

#[test]
fn the_favourable_cases_lose_nine_tenths_of_their_objects() {
    for path in programs_in("precision") {
        let [go, precise] = Runs::of(&path).heap_objects();
        assert!(precise * 10 <= go, "{}: {precise} of {go}", path.display());
    }
}

#[test]
fn no_trap_makes_more_objects_than_in_go_mode() {
    for path in programs_in("traps").into_iter().chain(programs_in("precise")) {
        let [go, precise] = Runs::of(&path).heap_objects();
        assert!(precise <= go, "{}: {precise}, against {go}", path.display());
    }
}

#[test]
fn a_long_loop_holds_bounded_storage() {
    let source = "package main
        func main() {
            var last []int
            for n := range 50_000 {
                last = make([]int, 100+n%2)
            }
            println(len(last))
        }";
    let scratch = Scratch::new(&[("main.go", source)]);
    let stats = Runs::of(&scratch.path("main.go")).precise;
    let [in_regions, in_heap] = ["region", "heap"].map(|part| stats[part]["objects"].as_u64().unwrap());
    assert!(in_regions > 1000 && in_regions + in_heap == 50_000, "{stats:#}");
    assert!(stats["region"]["reserved_bytes"].as_u64().unwrap() < 4 << 20, "{stats:#}");
}

#[test]
fn verify_finds_a_pointer_into_a_released_region() {
    // An address that goes by way of text is hidden from any analysis.
    let source = r#"package main
        import ("fmt"; "strconv"; "unsafe")
        var hidden unsafe.Pointer
        //go:noinline
        func hide(n int) {
            address, _ := strconv.ParseUint(fmt.Sprintf("%p", make([]int, n)), 0, 64)
            hidden = unsafe.Pointer(uintptr(address))
        }
        func main() { hide(100) }"#;
    let ran = Scratch::new(&[("main.go", source)]).goesc(&["run", "--escape=precise", "--verify", "main.go"]);
    assert!(ran.status == 2 && ran.stderr.contains("leads into a frame or region that has ended"), "{ran:#?}");
}

#[test]
fn a_dependency_may_call_the_program_by_linkname() {
    let main = r#"package main
import "x.io/lib"
//go:noinline
func offer(take func(*int)) { n := 7; take(&n) }
func main() { offer(func(*int) {}); lib.Pull(); println(*lib.Kept) }"#;
    let lib = r#"package lib
import _ "unsafe"
var Kept *int
//go:linkname offer main.offer
func offer(take func(*int))
//go:noinline
func Pull() { offer(func(p *int) { Kept = p }) }"#;
    let module = "module m\ngo 1.26\nrequire x.io/lib v1.0.0\n";
    let scratch = Scratch::new(&[("go.mod", module), ("main.go", main), ("go/pkg/mod/x.io/lib@v1.0.0/lib.go", lib)]);
    let ran = scratch.goesc(&["run", "--escape=precise", "--verify", "."]);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, "7\n"));
}

#[test]
fn a_dependency_may_name_the_programs_functions_and_variables() {
    let app = check_module("called_back");
    let core = app.join("core");
    Scratch::new(&[]).goesc(&["test", "--escape=precise", "--verify", core.to_str().unwrap()]).says(0, &["ok"]);
    // What no caller can get at still leaves the heap.
    let [go, precise] = Runs::of(&app).heap_objects();
    assert!(precise + 100 <= go, "{precise} of {go}");
}

#[test]
fn verify_under_stress_finds_a_pointer_into_a_slot_before_it_is_used() {
    // Nothing allocates between the end of the call or iteration and the use.
    let hide = r#"address, _ := strconv.ParseUint(fmt.Sprintf("%p", new([4]int)), 0, 64)
        hidden = (*int)(unsafe.Pointer(uintptr(address)))"#;
    let use_it = "println(*hidden); hidden = nil";
    let after_call = format!("//go:noinline\nfunc hide() {{ {hide} }}\nfunc main() {{ hide(); {use_it} }}");
    let in_loop = format!("func main() {{ for n := range 2 {{ if n == 0 {{ {hide} }} else {{ {use_it} }} }} }}");
    for code in [after_call, in_loop] {
        let source = format!("package main\nimport (\"fmt\"; \"strconv\"; \"unsafe\")\nvar hidden *int\n{code}");
        let scratch = Scratch::new(&[("main.go", &source)]);
        let ran = scratch.goesc(&["run", "--escape=precise", "--verify", "--gc-stress", "main.go"]);
        assert!(ran.status == 2 && ran.stderr.starts_with("fatal error: verify: the reachable pointer"), "{ran:#?}");
    }
}

#[test]
fn the_deepest_recursion_that_fits_in_go_mode_fits_in_precise() {
    let bodies = [
        "return f(n-1) + 1",
        "return len(make([]int, 5+n%2)) + f(n-1)",
        "for i := range 1 { row := make([]int, 5+n%2); row[i] = f(n-1); n = row[0] }; return n",
        "return chain(n).depth",
    ];
    for body in bodies {
        let source = format!(
            r#"package main
            import ("os"; "runtime/debug"; "strconv")
            type link struct {{ next *link; depth int }}
            func chain(n int) *link {{ if n == 0 {{ return nil }}; return &link{{chain(n - 1), n}} }}
            func f(n int) int {{ if n == 0 {{ return 0 }}; {body} }}
            func main() {{ debug.SetMaxStack(1 << 20); n, _ := strconv.Atoi(os.Args[1]); f(n) }}"#
        );
        let scratch = Scratch::new(&[("main.go", &source)]);
        let run = |mode, depth: u32| scratch.goesc(&["run", mode, "main.go", &depth.to_string()]);
        let depths: Vec<u32> = (1..1 << 17).collect();
        let deepest = depths.partition_point(|&depth| run("--escape=go", depth).status == 0) as u32;
        assert!(deepest > 1000, "{body}: {deepest}");
        run("--escape=precise", deepest).prints("");
        run("--escape=precise", 4 * deepest).says(2, &["exceeds 1048576-byte limit", "stack overflow"]);
    }
}

#[test]
fn a_string_that_a_library_may_share_is_not_copied() {
    let main = r#"package main
import ("strconv"; "x.io/lib")
func main() {
    text := strconv.Itoa(1000)
    for range 100 { lib.Join("", text) }
}"#;
    let lib = "package lib\nvar Kept string\n//go:noinline\nfunc Join(a, b string) { Kept = a + b }";
    let module = "module m\ngo 1.26\nrequire x.io/lib v1.0.0\nreplace x.io/lib => ./lib\n";
    let files =
        [("go.mod", module), ("main.go", main), ("lib/go.mod", "module x.io/lib\ngo 1.26\n"), ("lib/lib.go", lib)];
    let scratch = Scratch::new(&files);
    assert_eq!(Runs::of(&scratch.path("main.go")).heap_objects(), [1, 1]);
}

#[test]
#[ignore = "runs every benchmark program twice"]
fn a_quarter_of_ordinary_sites_leave_the_heap() {
    let programs =
        ["bench", "workloads", "language", "library", "runtime", "gc", "tour"].into_iter().flat_map(programs_in);
    let counts: Vec<_> = programs.map(|path| Runs::of(&path).sites_removed()).collect();
    let [sites, removed] = [0, 1].map(|index| counts.iter().map(|count| count[index]).sum::<usize>());
    assert!(removed * 4 >= sites, "{removed} of {sites}");
}

also_with_go!(
    the_favourable_cases_lose_nine_tenths_of_their_objects,
    the_lines_marked_local_leave_the_heap,
    a_dependency_is_read_for_a_program_and_for_a_test,
);
