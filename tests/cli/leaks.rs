//! `--leaks`.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Scratch, Signal, interrupt};

also_with_go!(
    paths_stay_short_through_every_kind_of_structure,
    exactly_the_goroutines_that_nothing_can_wake_are_stuck,
    a_test_shows_its_own_variables_and_what_it_strands,
    an_interrupted_server_shows_all_that_it_held,
);

const MIB: u64 = 1 << 20;

fn leaks(source: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::new(&[("main.go", source)]);
    scratch.goesc(&[&["run", "--leaks", "--stats-json=s.json"], flags, &["main.go"]].concat()).says(0, &["live heap"]);
    scratch.json("s.json")
}

fn list<'v>(value: &'v Value, field: &str) -> &'v [Value] {
    value[field].as_array().unwrap()
}

#[track_caller]
fn entry<'v>(stats: &'v Value, path: &str) -> &'v Value {
    let all = list(stats, "retained");
    let paths = || Vec::from_iter(all.iter().map(|entry| &entry["path"]));
    all.iter().find(|entry| entry["path"] == path).unwrap_or_else(|| panic!("no {path} among {:#?}", paths()))
}

fn bytes(entry: &Value) -> u64 {
    entry["bytes"].as_u64().unwrap()
}

#[test]
fn paths_stay_short_through_every_kind_of_structure() {
    for flag in ["--jit=off", "--jit=eager", "--jit=hasty", "-gcflags=-l", "--escape=off"] {
        let stats = leaks(include_str!("leaks/shapes.go"), &[flag]);
        for (path, wanted) in [
            ("main.head(.next)*.data", 1000 * 1024),
            ("main.root(.left|.right)*.blob", 1023 * 1024),
            ("main.fs(.children[])*.content", 1000 * 2048),
            ("main.main: a.shapes[].pixels", 1000 * 1024),
            ("main.main: a.queue[]", 1000 * 1024),
            // The list is just as near to the two entries at its ends.
            ("main.main: a.cache.items[].Value.value", 998 * 1024),
        ] {
            let found = entry(&stats, path);
            assert_eq!((bytes(found), &found["shared_bytes"]), (wanted, &json!(0)), "{path} with {flag}");
        }
        // No field of a session has most of the bytes, so the collection stays whole.
        assert_eq!(list(entry(&stats, "main.main: a.sessions"), "parts").len(), 3);
        let shared = entry(&stats, "main.byID[]");
        assert_eq!(shared["shared_bytes"], 1000 * 1024);
        assert_eq!(shared["also"], json!([{"path": "main.byID[]", "holder": "main.byName[]"}]));
        assert_eq!(
            (&shared["sites"][0]["text"], &shared["sites"][0]["objects"]),
            (&json!("make([]byte, 1024)"), &json!(1000))
        );
        assert_eq!(list(&stats, "retained").iter().map(bytes).sum::<u64>(), bytes(&stats["largest_live"]));
    }
}

#[test]
fn a_peak_between_collections_is_found_in_the_variable_that_held_it() {
    let source = r#"package main
type service struct{ hooks []func() int }
func (s *service) serve() {
    buffer := make([]byte, 4096)
    s.hooks = append(s.hooks, func() int { return len(buffer) })
}
func run() int {
    server := &service{}
    for range 768 { server.serve() }
    return len(server.hooks)
}
func main() { println(run()) }"#;
    let stats = leaks(source, &[]);
    let top = &stats["retained"][0];
    assert_eq!((&top["path"], &stats["gc"]["cycles"]), (&json!("main.run: server.hooks[].buffer"), &json!(0)));
    assert!((3 * MIB * 15 / 16..=3 * MIB).contains(&bytes(top)), "{top}");
}

#[test]
fn exactly_the_goroutines_that_nothing_can_wake_are_stuck() {
    let source = include_str!("leaks/stuck.go");
    let marks =
        source.lines().zip(1..).filter_map(|(text, line)| Some((line, text.split_once("// stuck: ")?.1.to_owned())));
    let wanted: Vec<(u64, String)> = marks.collect();
    for flag in ["--jit=off", "--jit=eager"] {
        let stats = leaks(source, &[flag]);
        let describe = |row: &Value| {
            (row["line"].as_u64().unwrap(), format!("{} {}", row["goroutines"], row["state"].as_str().unwrap()))
        };
        let mut found = Vec::from_iter(list(&stats, "stuck").iter().map(describe));
        found.sort();
        assert_eq!(found, wanted);
        let most = &stats["stuck"][0];
        assert_eq!((bytes(&most["holds"][0]), &most["holds"][0]["path"]), (3 * MIB, &json!("main.main.func8: p.buf")));
        assert_eq!(most["started"][0]["line"], most["line"].as_u64().unwrap() - 1);
    }
}

#[test]
fn in_a_deadlock_every_goroutine_is_stuck() {
    let source = "package main\nvar c = make(chan int)\nfunc main() {\n go func() { <-c }()\n select {}\n}";
    let ran = Scratch::new(&[("main.go", source)]).goesc(&["run", "--leaks", "main.go"]);
    ran.says(
        2,
        &["deadlock!", "2 goroutines can never go on", "main.go:5 select {}", "main.go:4", "started at main.go:4"],
    );
}

#[test]
fn the_program_cannot_tell_that_it_is_watched() {
    let source = r#"package main
import ("fmt"; "runtime"; "weak")
var kept [][]byte
func main() {
    gone, cleared := weak.Make(new([64]int)), -1
    for i := range 20_000 {
        if b := make([]byte, 1000); i%3 == 0 { kept = append(kept, b) }
        if i%500 == 499 && cleared < 0 && gone.Value() == nil { cleared = i }
        if i == 15_000 { runtime.GC() }
    }
    var m runtime.MemStats
    runtime.ReadMemStats(&m)
    fmt.Println(cleared, m.NumGC, m.NumForcedGC, m.Mallocs, m.Frees, m.HeapAlloc, m.NextGC)
}"#;
    let scratch = Scratch::new(&[("main.go", source)]);
    let [plain, watched] = [&[][..], &["--leaks"]].map(|flags| {
        let ran = scratch.goesc(&[&["run", "--seed=1", "--stats-json=s.json"], flags, &["main.go"]].concat());
        let stats = scratch.json("s.json");
        assert_eq!((ran.status, stats["retained"].is_array()), (0, !flags.is_empty()));
        (ran.stdout, stats["heap"].clone(), stats["sites"].clone(), stats["gc"]["cycles"].clone())
    });
    assert_eq!(plain, watched);
}

#[test]
fn a_test_shows_its_own_variables_and_what_it_strands() {
    let test = |name: &str, size: u32| {
        format!(
            r#"package {name}
import ("runtime"; "testing")
func TestIndex(t *testing.T) {{
    index := map[int][]byte{{}}
    for i := range {size} {{ index[i] = make([]byte, 8192) }}
    done := make(chan int)
    go func() {{ done <- 1 }}()
    runtime.Gosched()
    t.Log(len(index))
}}"#
        )
    };
    let files = [("go.mod", "module m\ngo 1.26\n"), ("a/a_test.go", &test("a", 200)), ("b/b_test.go", &test("b", 400))];
    let scratch = Scratch::new(&files);
    let each = |name| [name, "1 goroutine can never go on", "chan send"];
    let ran = scratch.goesc(&["test", "--leaks", "--stats-json=s.json", "./..."]);
    ran.says(0, &[each("m/a.TestIndex: index[]"), each("m/b.TestIndex: index[]")].concat());
    let stats = scratch.json("s.json");
    assert_eq!((&stats["retained"][0]["path"], list(&stats, "stuck").len()), (&json!("m/b.TestIndex: index[]"), 2));
}

#[test]
fn an_interrupted_server_shows_all_that_it_held() {
    let source = r#"package main
import ("fmt"; "time")
func main() {
    var bodies [][]byte
    for range 200 { bodies = append(bodies, make([]byte, 64<<10)) }
    fmt.Println("ready")
    time.Sleep(time.Minute)
    fmt.Println(len(bodies[0]))
}"#;
    let scratch = Scratch::new(&[("main.go", source)]);
    let mut command = scratch.command(&["run", "--leaks", "main.go"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let signal = interrupt(&mut child, |child| {
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    });
    let mut report = String::new();
    child.stderr.unwrap().read_to_string(&mut report).unwrap();
    assert_eq!(signal, Some(Signal::INT.as_raw()));
    assert!(crate::words(&report).contains("12.5 MiB 200 main.main: bodies[]"), "{report}");
}
