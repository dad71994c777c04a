//! Nothing that a program or its user can see depends on whether it runs as bytecode or as machine code.

use crate::Scratch;

const TIERS: [&str; 3] = ["--jit=on", "--jit=eager", "--jit=hasty"];

/// Runs the program in each tier, and returns what it printed in all of them.
fn same_in_every_tier(flags: &[&str], status: i32, source: &str) -> String {
    let scratch = Scratch::new(&[("main.go", source)]);
    let outcome = |tier| {
        let ran = scratch.goesc(&[&["run", tier, "--seed=1", "--stats-json=stats.json"], flags, &["main.go"]].concat());
        let stats = scratch.json("stats.json");
        (ran.status, ran.stdout + &ran.stderr, stats["sites"].clone(), stats["heap"]["objects"].clone())
    };
    let in_bytecode = outcome("--jit=off");
    assert_eq!(in_bytecode.0, status, "{}", in_bytecode.1);
    TIERS.into_iter().for_each(|tier| assert_eq!(outcome(tier), in_bytecode, "{tier}"));
    in_bytecode.1
}

#[test]
fn goroutines_are_preempted_at_the_very_same_places() {
    let source = r#"package main
var last, steps int
func step(id int) { steps++; if last != id { last = id; println(id, steps) } }
func fib(id, n int) int { step(id); if n < 2 { return n }; return fib(id, n-1) + fib(id, n-2) }
type walker interface{ walk(int) }
type left struct{}
type right struct{ spare []byte }
func (left) walk(id int) { step(id) }
func (r *right) walk(id int) { step(id); copy(r.spare, r.spare[1:]); if steps%1000 == 0 { defer func() { recover() }(); _ = r.spare[steps] } }
func main() {
	done := make(chan int)
	go func() { done <- fib(1, 29) }()
	go func() { for i := range 2000 { for j := 0; j < i; j += 2 { step(2) } }; done <- 0 }()
	go func() { all := []walker{left{}, &right{make([]byte, 200)}}; for i := range 500000 { all[i%2].walk(3) }; done <- 0 }()
	go func() { m := map[string]int{}; s := ""; for i := range 200000 { step(4); if s += "é"; i%50 == 0 { s = "" }; for range s { m[s]++; break } }; done <- 0 }()
	println(<-done + <-done + <-done + <-done)
}"#;
    assert!(same_in_every_tier(&[], 0, source).lines().count() > 12);
}

#[test]
fn a_stack_overflows_at_the_same_call() {
    let source = r#"package main
import "runtime/debug"
func leaf(n int) int { var room [20]int; room[n%20] = n; return room[3] }
//go:noinline
func down(n int) int { if n%7 == 0 { return down(n+1) + leaf(n) }; return across(n + 1) }
//go:noinline
func across(n int) int { return leaf(n) + down(n) }
func main() { debug.SetMaxStack(40 << 20); down(0) }"#;
    let report = same_in_every_tier(&["-gcflags=-l"], 2, source);
    assert!(report.contains("stack overflow") && report.contains("frames elided"), "{report}");
}

#[test]
fn a_failed_check_in_an_inlined_call_has_its_trace_and_keeps_its_callers_pointers() {
    let source = r#"package main
import ("runtime"; "weak")
type node struct{ values []int }
//go:noinline
func inner(n *node, i int) int { return n.values[i/5000] }
//go:noinline
func outer(i int, watch *weak.Pointer[node]) int {
	kept := &node{[]int{i}}
	*watch = weak.Make(kept)
	return inner(&node{[]int{1}}, i) + kept.values[0]
}
func main() {
	var watch weak.Pointer[node]
	defer func() { runtime.GC(); println(watch.Value().values[0]) }()
	for i := 0; ; i++ { outer(i, &watch) }
}"#;
    let report = same_in_every_tier(&[], 2, source);
    assert!(report.starts_with("5000\npanic: runtime error: index out of range [1] with length 1"), "{report}");
    assert!(report.contains("main.inner(") && report.contains("main.outer("), "{report}");
}

#[test]
fn a_path_that_is_first_taken_late_has_all_the_live_values() {
    let source = r#"package main
//go:noinline
func many(a, b, c, d, e, f int, x, y float64) (int, int, int, int, int, int, int, int, float64) {
	if a == 7000 { return f, e, d, c, b, a, 1, 2, y - x }
	return a, b, c, d, e, f, a + f, b * e, x / y
}
func main() {
	sum, share, list := 0, 0.5, []*int{}
	for i := range 10000 {
		a, b, c, d, e, f, g, h, x := many(i, i+1, i+2, i+3, i+4, sum%100, share, float64(i+1))
		share = share/2 + x
		if sum += a - b + c*d - e + f + g - h; i > 9000 && share < 1 { list = append(list, new(sum)) }
	}
	println(sum, share, len(list), *list[5])
}"#;
    let wanted = same_in_every_tier(&[], 0, source);
    assert_eq!(same_in_every_tier(&["--gc-stress", "--verify"], 0, source), wanted);
}

#[test]
fn a_switch_may_both_close_a_loop_and_leave_it() {
    let source = r#"package main
var at int
//go:noinline
func next() int { at++; return at % 7 }
//go:noinline
func scan() int {
	for {
		switch next() {
		case 1: if next() == 0 { return -1 }
		case 4: at += 7; return at * 2
		case 6: return 1
		case 8: return 8
		case 9: return 9
		}
	}
}
func main() { sum := 0; for range 3000 { sum += scan() }; println(sum) }"#;
    assert_eq!(same_in_every_tier(&[], 0, source), "31513500\n");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_perf_map_names_what_was_compiled() {
    let source = "package main\nimport \"os\"\n//go:noinline\nfunc hot() {}\nfunc main() { hot(); print(os.Getpid()) }";
    let mut scratch = Scratch::new(&[("main.go", source)]);
    scratch.variables.push(("GOESC_PERF_MAP", "1".into()));
    let names = |tier| {
        let path = format!("/tmp/perf-{}.map", scratch.goesc(&["run", tier, "main.go"]).stderr);
        std::fs::read_to_string(&path).inspect(|_| std::fs::remove_file(&path).unwrap()).unwrap_or_default()
    };
    assert!(names("--jit=eager").lines().any(|line| line.ends_with(" main.hot")));
    assert_eq!(names("--jit=off"), "");
}
