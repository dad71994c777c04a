//! The page's figures, against the terminal's.

use super::Browser;
use crate::{Scratch, words};

/// Both instances of `use` have a site at one position. `precise` can keep only the first off the heap.
const GENERIC: &str = "package main

var kept any

type visitor[T any] struct{ visit func(*T) }

//go:noinline
func use[T any](v *visitor[T]) {
	var x T
	v.visit(&x)
}

var ints = &visitor[int]{func(p *int) { *p++ }}
var texts = &visitor[string]{func(p *string) { kept = p }}

func main() {
	for range 5000 { use(ints) }
	for range 300 { use(texts) }
	kept = new([1280]byte)
}
";

#[test]
#[ignore = "needs Chromium"]
fn sites_that_share_a_position_have_the_figures_that_compare_prints() {
    let scratch = Scratch::new(&[("main.go", GENERIC)]);
    let ran = scratch.goesc(&["compare", "--html=r.html", "main.go"]);
    ran.says(0, &["5,000 5,000 0 main.go:9:6"]);
    let mut page = Browser::open(&scratch);
    let totals = page.rows("#totals tr");
    assert!(totals.len() > 5 && words(&ran.stdout).starts_with(&totals.join(" ")), "{totals:?}");
    assert!(page.text("#notes").contains("--escape=precise made 5,000 fewer heap objects than go."));
    assert!(page.text("#notes").contains("the same in every mode.") && page.text("#warnings").is_empty());

    let detail = page.text("#detail");
    assert!(detail.contains("5,000 in off, 5,000 in go, 0 in precise.") && detail.contains("saved 5,000 of 5,000"));
    page.click("#detail ul a", "x (string)");
    let detail = page.text("#detail");
    assert!(detail.contains("300 in off, 300 in go, 300 in precise.") && !detail.contains("--escape=precise"));
    page.click("#modes a", "precise");
    assert!(page.text("#view .chosen").contains("x (string)"));

    page.click("#views a", "Differences");
    let rows = page.rows("#view tbody tr");
    assert!(rows.len() == 1 && rows[0].starts_with("5,000 5,000 0 main.go:9:6 x (int)"), "{rows:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn rows_have_the_figures_of_the_summary_with_totals_for_lines_and_columns() {
    let scratch = Scratch::new(&[("main.go", GENERIC)]);
    let ran = scratch.goesc(&["run", "--stats", "--html=r.html", "main.go"]);
    let mut page = Browser::open(&scratch);
    let mut column = |number: u32| page.texts(&format!("#view tbody td:nth-child({number})"));
    let [objects, bytes, lines, places] = [1, 2, 3, 4].map(&mut column);
    assert_eq!(lines, ["5,300", "5,300", "1"]);
    assert_eq!(bytes[2], "1.2 KiB");
    for row in 0..3 {
        ran.says(0, &[&format!("{} {} {}", objects[row], bytes[row], places[row])]);
    }
    let total = page.texts("#view tfoot td");
    ran.says(0, &[&format!("heap {} objects, {};", total[0], total[1])]);
    assert_eq!(page.texts("#chart *").len(), 0);
    assert!(page.text("#chart-caption").starts_with("No collection ran"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_says_when_modes_disagree_or_a_test_fails() {
    let main = "package main
import (\"fmt\"; \"testing\")
func main() { fmt.Println(testing.AllocsPerRun(1, func() { _ = &struct{ a, b int }{} })) }
";
    let test = "package main\nimport \"testing\"\nfunc TestFails(t *testing.T) { t.Fail() }\n";
    let scratch = Scratch::new(&[("go.mod", "module m\n\ngo 1.26\n"), ("main.go", main), ("main_test.go", test)]);
    let ran = scratch.goesc(&["compare", "--html=r.html", "."]);
    let mut page = Browser::open(&scratch);
    let warning = words(&page.text("#warnings"));
    assert!(warning.starts_with("Stdout differs at line 1:") && page.sees("#warnings"));
    ran.says(1, &[&warning]);
    assert!(page.text("#notes").contains("did not do the same work") && !page.text("#notes").contains("fewer"));

    scratch.goesc(&["test", "--html=r.html"]).says(1, &["FAIL"]);
    page.reload();
    assert_eq!(page.text("#warnings"), "The tests failed, with exit status 1.");
}
