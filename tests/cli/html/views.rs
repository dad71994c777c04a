//! The flame graph, benchmarks, regions and leaks.

use serde_json::json;

use super::Browser;
use crate::Scratch;

const CALLERS: &str = "package main

import \"strings\"

type node struct{ next *node }

var kept *node
var text string

func newNode() *node { return &node{} }

//go:noinline
func often() {
	kept = newNode()
	kept = newNode()
}

//go:noinline
func seldom() {
	kept = newNode()
	text = strings.Repeat(\"x\", 4096)
}

func main() {
	for range 300 { often() }
	for range 200 { seldom() }
}
";

/// In hundredths of the graph's width, for each box with this label.
fn widths(page: &mut Browser, label: &str) -> serde_json::Value {
    let boxes = format!("all('.flames a').filter((box) => box.textContent === {})", json!(label));
    page.value(&format!("{boxes}.map((box) => Math.round(100 * box.offsetWidth / box.parentNode.offsetWidth))"))
}

#[test]
#[ignore = "needs Chromium"]
fn lifetimes_have_columns_beside_each_site() {
    let source =
        CALLERS.replace("\ttext = strings.Repeat(\"x\", 4096)", "\ttext = strings.Repeat(\"x\", 4096)\n\ttext = \"\"");
    let scratch = Scratch::new(&[("main.go", &source)]);
    scratch.goesc(&["run", "--lifetimes", "--html=r.html", "main.go"]).says(0, &["dies in main.seldom"]);
    let mut page = Browser::open(&scratch);
    let rows = page.rows("#view tbody tr");
    assert!(rows.iter().any(|row| row.contains("100% main.go:21:23 dies in main.seldom")), "{rows:#?}");
    page.click("#view a", "main.go:21:23");
    assert!(page.texts("#detail .fact").iter().any(|fact| fact.contains("100% died in main.seldom")));
}

#[test]
#[ignore = "needs Chromium"]
fn the_flame_graph_divides_allocations_by_caller_and_leads_to_the_source() {
    let scratch = Scratch::new(&[("main.go", CALLERS)]);
    let ran = scratch.goesc(&["run", "--stats", "--html=r.html", "main.go"]);
    ran.says(0, &["heap 1,000 objects", "800 6.2 KiB main.go:10:31", "(3 copies, by inlining)"]);
    let mut page = Browser::open(&scratch);
    let row = page.rows("#view .chosen").remove(0);
    assert!(row.starts_with("800 6.2 KiB 800 main.go:10:31") && row.ends_with("(3 copies, by inlining)"), "{row}");
    assert_eq!(page.texts("#source .on-heap"), ["800", "300", "300", "200", "200"]);

    page.click("#views a", "Flame graph");
    assert_eq!([widths(&mut page, "main.often"), widths(&mut page, "&node{}")], [json!([60]), json!([60, 20])]);
    page.click(".toolbar a", "bytes");
    assert_eq!(widths(&mut page, "strings.Repeat"), json!([99]));
    page.click(".flames a", "strings.Repeat");
    assert!(page.text("#detail .fact").contains("200 objects, 800.0 KiB"));
    assert_eq!(page.text("#source .chosen .line-number"), "21");

    page.press(&["Escape"]);
    assert_eq!(widths(&mut page, "strings.Repeat"), json!([99]));
    page.click(".toolbar a", "objects");
    page.click(".flames a", "main.main");
    page.press(&["ArrowUp", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"]);
    assert_eq!(page.text(".flames .chosen:focus"), "main.seldom");
    page.reload();
    assert_eq!([widths(&mut page, "main.often"), widths(&mut page, "&node{}")], [json!([]), json!([50])]);
    page.click(".flames a", "&node");
    assert!(page.text("#detail h2").starts_with("&node{} escapes to the heap"));
    assert_eq!(page.text("#source .target"), "&node{}");
}

#[test]
#[ignore = "needs Chromium"]
fn benchmarks_are_shown_per_operation_without_their_set_up() {
    let test = "package m

import \"testing\"

var kept *[48]byte

func BenchmarkHalves(b *testing.B) {
	for range 77 { kept = new([48]byte) }
	b.ResetTimer()
	for i := range b.N {
		for range 2 + i%2 { kept = new([48]byte) }
	}
}

func BenchmarkNothing(b *testing.B) {
	for range b.N {}
}
";
    let scratch = Scratch::new(&[("go.mod", "module m\n\ngo 1.26\n"), ("m_test.go", test)]);
    let ran = scratch.goesc(&["test", "-bench=.", "-benchtime=100x", "--stats", "--html=r.html"]);
    ran.says(0, &["BenchmarkHalves: 2.5 objects, 120 B in each of 100", "2.5 120 B m_test.go:11:33"]);
    let mut page = Browser::open(&scratch);
    let rows = page.rows("#view tbody tr");
    assert!(rows.len() == 1 && rows[0].starts_with("2.5 120 B 2.5 m_test.go:11:33"), "{rows:?}");
    assert_eq!(page.texts("#source .on-heap"), ["2.5/op"]);
    page.click("#views a", "Benchmarks");
    assert_eq!(page.rows("#view tbody tr"), ["2.5 120 B 100 BenchmarkHalves", "0 0 B 100 BenchmarkNothing"]);
    page.click("#view tbody a", "Nothing");
    assert_eq!([page.text("#scope :checked"), page.text("#view")], ["BenchmarkNothing", "Nothing was allocated."]);
    page.visit("#bench=");
    assert!(page.text("#view tbody").contains("m_test.go:8:"));
}

#[test]
#[ignore = "needs Chromium"]
fn regions_are_a_placement_of_their_own() {
    let main = "package main

//go:noinline
func sum(n int) int {
	scratch := make([]int, n)
	scratch[n-1] = n
	return scratch[0] + scratch[n-1]
}

func main() {
	for i := range 700 { sum(100 + i) }
}
";
    let scratch = Scratch::new(&[("main.go", main)]);
    let ran = scratch.goesc(&["run", "--escape=precise", "--stats", "--html=r.html", "main.go"]);
    ran.says(0, &["region 700 objects"]);
    let mut page = Browser::open(&scratch);
    assert!(page.rows("#totals tr").contains(&"region objects 700".to_owned()));
    assert_eq!([&page.texts("#view th")[2], &page.texts("#view tbody td")[2]], ["region", "700"]);
    assert_eq!(page.text("#source .region"), "make([]int, n)");
}

#[test]
#[ignore = "needs Chromium"]
fn leaks_lead_to_their_holders_and_to_where_goroutines_wait() {
    let main = "package main

import \"runtime\"

type entry struct{ body []byte }

var cache = map[int]*entry{}

func send(results chan []byte) {
	results <- make([]byte, 8192)
}

func main() {
	for i := range 500 {
		cache[i] = &entry{make([]byte, 4096)}
	}
	for range 12 {
		go send(make(chan []byte))
	}
	for range 50 { runtime.Gosched() }
}
";
    let scratch = Scratch::new(&[("main.go", main)]);
    let ran = scratch.goesc(&["run", "--leaks", "--html=r.html", "main.go"]);
    let mut page = Browser::open(&scratch);
    let cells = page.texts("#view .chosen td");
    assert!(cells[3].starts_with("main.cache"), "{cells:?}");
    ran.says(0, &[&format!("{} {} {}", cells[0], cells[1], cells[3])]);
    assert_eq!(page.text("#source .target"), "make([]byte, 4096)");
    page.click("#detail ul a", "main.go:15");
    assert!(page.text("#detail h2").starts_with("make([]byte, 4096) escapes to the heap"));

    page.click("#views a", "Stuck goroutines");
    let cells = page.texts("#view .chosen td");
    assert_eq!(cells[1..], ["12", "main.go:10", "chan send, in main.send"]);
    ran.says(0, &[&cells[..3].join(" ")]);
    assert_eq!(page.text("#source .chosen .line-number"), "10");
    page.click("#detail ol a", "12 started in main.main");
    assert_eq!(page.text("#source .chosen .line-number"), "18");
}
