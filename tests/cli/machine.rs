//! The flags and variables that steer the heap and the scheduler, and the reports of a crash.

use crate::{Ran, Scratch};

/// Runs a `main` with these imports, declarations and statements. The statements start on line 4.
fn run(flags: &[&str], variables: &[(&'static str, &str)], [imports, body, rest]: [&str; 3]) -> (Scratch, Ran) {
    let source = format!("package main\nimport ({imports})\nfunc main() {{\n{body}\n}}\n{rest}\n");
    let mut scratch = Scratch::new(&[("main.go", &source)]);
    scratch.variables.extend(variables.iter().map(|&(name, value)| (name, value.into())));
    let ran = scratch.goesc(&[&["run"], flags, &["main.go"]].concat());
    (scratch, ran)
}

/// The report of a crash, without folders and program counters.
#[track_caller]
fn report(ran: &Ran) -> String {
    assert_eq!(ran.status, 2, "{ran:#?}");
    let shorten = |line: &str| match line.rsplit_once('/').and_then(|(_, place)| place.split_once(" +0x")) {
        Some((place, _)) => format!("\t{place}\n"),
        None => format!("{line}\n"),
    };
    ran.stderr.lines().map(shorten).collect()
}

const GARBAGE: [&str; 3] = ["", "for range 64 { sink = make([]byte, 1<<20) }", "var sink []byte"];

#[test]
fn the_heap_limit_counts_what_survives() {
    run(&["--max-heap=3MB"], &[], GARBAGE).1.prints("");
    let hoard = ["", "for { list = &node{list} }", "type node struct{ next *node }\nvar list *node"];
    assert!(report(&run(&["--max-heap=1MB"], &[], hoard).1).starts_with("fatal error: out of memory\n"));
}

#[test]
fn gogc_and_gomemlimit_set_the_pace() {
    let cycles = |variables: &[(&'static str, &str)]| {
        let (_, ran) = run(&[], &[variables, &[("GODEBUG", "gctrace=1")]].concat(), GARBAGE);
        assert!(ran.stderr.lines().all(|line| line.starts_with("gc ") && line.ends_with(" 1 P")), "{ran:#?}");
        ran.stderr.lines().count()
    };
    assert!(cycles(&[]) > 3 * cycles(&[("GOGC", "400")]));
    assert_eq!(cycles(&[("GOGC", "off")]), 0);
    assert_eq!(cycles(&[("GOGC", "off"), ("GOMEMLIMIT", "24MiB")]), 2);
    run(&[], &[("GOMEMLIMIT", "lots")], GARBAGE).1.refuses(&["GOMEMLIMIT=lots"]);
}

#[test]
fn a_seed_fixes_map_order_and_select() {
    let body = "m, c := map[int]bool{}, make(chan int)
        close(c)
        for i := range 40 { m[i] = true }
        for key := range m { select { case <-c: print(key, \"a\"); case <-c: print(key, \"b\") } }";
    let order = |flags: &[&str]| run(flags, &[], ["", body, ""]).1.stderr;
    assert_eq!(order(&["--seed=1"]), order(&["--seed=1"]));
    assert_ne!(order(&["--seed=1"]), order(&["--seed=2"]));
    assert_ne!(order(&[]), order(&[]));
}

#[test]
fn verify_finds_a_pointer_into_a_frame_that_has_ended() {
    let smuggle = "var kept *int
        func keep(depth int) {
            if depth > 0 { keep(depth - 1); return }
            var local int
            address := uintptr(unsafe.Pointer(&local))
            kept = *(**int)(unsafe.Pointer(&address))
        }";
    let program = ["\"unsafe\"", "keep(3)", smuggle];
    run(&[], &[], program).1.prints("");
    assert!(report(&run(&["--verify"], &[], program).1).contains("leads into a frame or region that has ended"));
}

#[test]
fn a_trace_has_inlined_calls_earlier_panics_and_the_creator() {
    let rest = "func work(s []int) {\ndefer func() { panic(\"second\") }()\nprintln(last(s))\n}\nfunc last(s []int) int { return s[3] }";
    let program = ["", "go work(nil); select {}", rest];
    let panics = "panic: runtime error: index out of range [3] with length 0\n\tpanic: second\n";
    let trace = report(&run(&[], &[], program).1);
    let (above, below) = trace.split_once("panic(...)\n\tpanic.go:").unwrap();
    assert_eq!(above, format!("{panics}\ngoroutine 2 [running]:\nmain.work.func1()\n\tmain.go:7\n"));
    assert_eq!(
        below.split_once('\n').unwrap().1,
        "main.last(...)\n\tmain.go:10\nmain.work(...)\n\tmain.go:8\ncreated by main.main in goroutine 1\n\tmain.go:4\n"
    );
    assert_eq!(report(&run(&[], &[("GOTRACEBACK", "none")], program).1), panics);
    assert!(report(&run(&[], &[("GOTRACEBACK", "all")], program).1).contains("goroutine 1 [select (no cases)]:"));
}

#[test]
fn a_deadlock_shows_what_each_goroutine_waits_for() {
    let trace = report(&run(&[], &[], ["", "var c chan int; go func() { c <- 1 }(); <-make(chan int)", ""]).1);
    let headings: Vec<_> = trace.lines().filter(|line| line.starts_with("goroutine ")).collect();
    assert_eq!(headings, ["goroutine 1 [chan receive]:", "goroutine 2 [chan send (nil chan)]:"]);
}

#[test]
fn a_long_trace_keeps_both_ends() {
    let down = "func down(n int) { if n == 1000 { panic(n) }; down(n + 1) }";
    let trace = report(&run(&[], &[], ["", "down(1)", down]).1);
    assert!(trace.contains("\n...901 frames elided...\n") && trace.ends_with("main.main()\n\tmain.go:4\n"), "{trace}");
}

#[test]
fn a_crash_is_also_reported_to_the_file_that_was_set() {
    let body = "f, _ := os.Create(\"crash\"); debug.SetCrashOutput(f, debug.CrashOptions{}); f.Close()
        println(\"ordinary\"); panic(\"boom\")";
    let (scratch, ran) = run(&[], &[], ["\"os\"; \"runtime/debug\"", body, ""]);
    assert_eq!(format!("ordinary\n{}", scratch.read("crash")), ran.stderr);
}

also_with_go!(
    the_heap_limit_counts_what_survives,
    gogc_and_gomemlimit_set_the_pace,
    a_seed_fixes_map_order_and_select,
    verify_finds_a_pointer_into_a_frame_that_has_ended,
    a_trace_has_inlined_calls_earlier_panics_and_the_creator,
    a_deadlock_shows_what_each_goroutine_waits_for,
    a_long_trace_keeps_both_ends,
    a_crash_is_also_reported_to_the_file_that_was_set,
);
