//! Huge and deep programs run, and those past a limit are refused, under caps on memory and processor time.
//!
//! The caps are far above what linear work needs, and far below what quadratic work would.

use std::process::Command;

const CAPS: &str = "ulimit -t 120 && ulimit -v 8000000 && exec \"$@\"";

/// Runs a `main` that starts with `x` at 1 and prints it at the end. Returns the status and stderr.
fn run(declarations: &str, body: &str, flags: &[&str]) -> (Option<i32>, String) {
    let file = tempfile::Builder::new().suffix(".go").tempfile().unwrap();
    let source = format!("package main\nvar one = 1\n{declarations}\nfunc main() {{\nx := one\n{body}\nprint(x)\n}}\n");
    std::fs::write(&file, source).unwrap();
    let mut command = Command::new("sh");
    let output = command
        .args(["-c", CAPS, "sh", env!("CARGO_BIN_EXE_goesc"), "run", "--std=builtin"])
        .args(flags)
        .arg(file.path())
        .output();
    let output = output.unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).chars().take(500).collect())
}

#[track_caller]
fn gives(declarations: &str, body: &str, x: usize) {
    assert_eq!(run(declarations, body, &[]), (Some(0), x.to_string()));
}

#[track_caller]
fn refuses(declarations: &str, body: &str, message: &str) {
    let (status, stderr) = run(declarations, body, &[]);
    assert!(status == Some(1) && stderr.contains(message), "{status:?}: {stderr}");
}

/// `form` for each of 1 to `count`, with `N` and `M` for n and n - 1.
fn each(form: &str, count: usize) -> String {
    (1..=count).map(|n| form.replace('N', &n.to_string()).replace('M', &(n - 1).to_string())).collect()
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

#[test]
fn chains_of_100_000_operators_run() {
    gives("", &format!("x = x{}", " + x".repeat(100_000)), 100_001);
    gives("", &format!("if {} x > 0 {{ x++ }}", each("x != -N && ", 100_000)), 2);
}

#[test]
fn a_chain_of_100_000_else_ifs_runs() {
    gives("", &format!("x = 99_999\n{} {{}}", each("if x == N { x = 2 * N } else ", 100_000)), 199_998);
}

#[test]
fn a_literal_of_a_million_elements_runs() {
    gives(&format!("var table = []int{{{}}}", each("N,", 1_000_000)), "x = table[len(table)-x]", 1_000_000);
}

#[test]
fn brackets_and_blocks_nest_2_000_deep_in_every_mode() {
    let nests = [
        format!("x = {}", nest("(x + ", "x", ")", 2_000)),
        format!("x = {}", nest("next(", "x", ")", 2_000)),
        nest("if x > 0 { x++\n", "", "}", 2_000),
        format!("s := {}int{}\nx = s{}", "[]".repeat(2_000), nest("{", "2001", "}", 2_000), "[0]".repeat(2_000)),
    ];
    let body = nests.map(|nest| format!("x = one\n{nest}\nif x != 2001 {{ panic(x) }}\n")).concat();
    for mode in ["--escape=off", "--escape=go", "--escape=precise"] {
        assert_eq!(run("func next(n int) int { return n + 1 }", &body, &[mode]), (Some(0), "2001".into()));
    }
}

#[test]
fn loops_nest_2_000_deep() {
    gives("", &nest("for i := 0; i < one; i++ { x += i + 1\n", "", "}", 2_000), 2_001);
}

#[test]
fn function_literals_nest_2_000_deep() {
    gives("", &nest("func() { x++\n", "", "}()\n", 2_000), 2_001);
}

#[test]
fn a_file_of_64_megabytes_runs_and_a_larger_one_is_refused() {
    let file = |bytes: usize| format!("var text = `{}`", "a".repeat(bytes));
    gives(&file((64 << 20) - 200), "x = len(text)", (64 << 20) - 200);
    refuses(&file(64 << 20), "", "file too large: the limit is 64 MB");
}

#[test]
fn thousands_of_variables_live_across_thousands_of_branches() {
    let [declare, change, add] = ["vN := one\n", "if x == N { vN++ }\n", "x += vN\n"].map(|form| each(form, 5_000));
    gives("", &format!("{declare}for range 2 {{\n{change}}}\n{add}"), 5_003);
}

#[test]
fn functions_have_tens_of_thousands_of_cases_labels_and_jumps() {
    gives("", &format!("switch {{\n{}}}", each("case x == N: x++; fallthrough\n", 20_000) + "default:"), 20_001);
    gives("", &each("if x < 0 { goto lN }; x++; lN:\n", 20_000), 20_001);
    gives("", &format!("for x < 2 {{\n{}}}", each("if x++; x == -N { continue }\n", 20_000)), 20_001);
}

#[test]
fn taller_and_deeper_trees_are_refused() {
    refuses("", &format!("x = x{}", " + x".repeat(1_000_000)), "chain too long");
    refuses("", &("if x == 0 {} else ".repeat(200_000) + "{}"), "chain too long");
    refuses("", &format!("x = {}", nest("(", "x", ")", 1_000_000)), "nested too deeply");
    refuses("", &nest("{", "", "}", 1_000_000), "nested too deeply");
}

#[test]
fn runaway_instantiation_is_refused() {
    let functions = each("func fN[T any](a T) int { return fM(&a) + fM([]T{a}) }\n", 60);
    let declarations = format!("func f0[T any](T) int {{ return 1 }}\n{functions}");
    refuses(&declarations, "x = f60(x)", "generic functions need more than 100000 instances");
}

#[test]
fn runaway_constants_are_refused() {
    refuses(&format!("const c0 = 3\n{}", each("const cN = cM * cM\n", 60)), "", "overflow");
    refuses("const c = 1 << 1e9", "", "invalid shift count");
}
