//! The page of `goesc trace`. Each program of the tour is stepped through until it shows its lesson.

use serde_json::json;

use super::{Browser, HOSTILE};
use crate::trace::program;
use crate::{Scratch, words};

struct Stepper {
    page: Browser,
    _scratch: Scratch,
}

impl Stepper {
    fn new(scratch: Scratch, flags: &[&str]) -> Self {
        scratch.goesc(&[&["trace", "--html=r.html"], flags, &["main.go"]].concat()).says(0, &[]);
        Self { page: Browser::open(&scratch), _scratch: scratch }
    }

    fn tour(name: &str) -> Self {
        Self::new(program(&format!("tour/{name}")), &["-gcflags=-l"])
    }

    /// Presses the right arrow until the narration has these words.
    #[track_caller]
    fn until(&mut self, wanted: &str) -> &mut Self {
        for _ in 0..60 {
            self.page.press(&["ArrowRight"]);
            if self.narration().contains(wanted) {
                return self;
            }
        }
        panic!("no step says {wanted}");
    }

    fn narration(&mut self) -> String {
        words(&self.page.texts("#narration > *").join(" "))
    }

    fn names(&mut self, selector: &str) -> Vec<String> {
        let names = format!("all({}).map((node) => node.dataset.name ?? node.dataset.function)", json!(selector));
        serde_json::from_value(self.page.value(&names)).unwrap()
    }

    /// The objects that aren't garbage.
    fn heap(&mut self) -> Vec<String> {
        self.names("#heap .object:not(.garbage, .swept)")
    }

    fn in_frame(&mut self, function: &str) -> Vec<String> {
        self.names(&format!(".call[data-function='{function}'] .cell:not(.elsewhere)"))
    }

    /// Each arrow as `holder → target`, by the boxes that its two ends are drawn on.
    fn arrows(&mut self, kind: &str) -> Vec<String> {
        let script = format!(
            "all('#arrows .{kind}').map(({{children: [line, head]}}) => {{
                const corner = all('#arrows')[0].getBoundingClientRect();
                const at = ({{x, y}}) => all('.cell, .object').find((node) => {{
                    const box = node.getBoundingClientRect();
                    return Math.abs(corner.x + x - box.x - box.width / 2) <= box.width / 2 + 1
                        && Math.abs(corner.y + y - box.y - box.height / 2) <= box.height / 2;
                }})?.dataset.name;
                return `${{at(line.getPointAtLength(0))}} → ${{at(head.getPointAtLength(0))}}`;
            }})"
        );
        serde_json::from_value(self.page.value(&script)).unwrap()
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_returned_pointer_would_dangle_and_a_returned_value_is_copied() {
    let mut tour = Stepper::tour("1_returned");
    tour.until("byValue returns");
    assert_eq!(tour.page.rows("[data-function=main] [data-name='byValue()'] .value"), ["X 0", "Y 0"]);
    assert!(tour.heap().is_empty());
    tour.until("Heap p (16 B): returned").until("byPointer returns");
    assert!(tour.narration().contains("Would dangle byPointer() points to p #1"));
    // One arrow leads to the object, and one to where the frame would have had it.
    assert_eq!([tour.arrows("dangling"), tour.arrows("ghost")], [["byPointer() → p"], ["byPointer() → p"]]);
    assert_eq!(tour.names(".returned"), ["byPointer"]);

    let step = tour.page.text("#link");
    tour.page.click("#modes button", "precise");
    assert!(tour.heap().is_empty() && tour.arrows("dangling").is_empty() && tour.page.text("#link") == step);
    tour.page.click("#modes button", "go");
    tour.until("Stack new(Point)");
    assert_eq!(tour.names(".frame"), ["main", "keptLocal"]);
    assert_eq!(tour.arrows("pointer"), ["p → new(Point)"]);
    tour.page.click("#modes button", "off");
    assert_eq!(tour.arrows("pointer"), ["p → Point"]);
    assert!(tour.until("Line 33 has run").heap().is_empty());
    assert_eq!(tour.names("#heap .garbage"), ["p", "Point"]);
}

#[test]
#[ignore = "needs Chromium"]
fn only_the_parameter_that_is_kept_is_on_the_heap() {
    let mut tour = Stepper::tour("2_parameters");
    tour.until("deposit is called");
    assert_eq!(tour.arrows("pointer"), ["a → changed"]);
    assert_eq!([tour.in_frame("main"), tour.heap()], [&["sum", "i", "changed", "compared"][..], &["remembered"]]);
    tour.until("remember returns");
    assert_eq!(tour.arrows("pointer"), ["latest → remembered"]);
    tour.until("Would dangle latest points to remembered #1");
}

#[test]
#[ignore = "needs Chromium"]
fn a_car_takes_its_engine_along() {
    let mut tour = Stepper::tour("3_fields");
    tour.until("Line 15 has run");
    assert!(tour.arrows("pointer") == ["car → engine"] && tour.heap().is_empty());
    tour.until("deliver returns");
    assert_eq!(tour.heap(), ["engine", "Car"]);
    assert_eq!(tour.arrows("dangling"), ["deliver() → Car", "Car → engine"]);
}

#[test]
#[ignore = "needs Chromium"]
fn containers_of_pointers_have_an_object_for_each_element() {
    let mut tour = Stepper::tour("4_containers");
    tour.until("Line 19 has run");
    assert_eq!(tour.heap(), ["chan *Item"]);
    assert!(tour.arrows("pointer").contains(&"values → make([]Item, 0, 1000)".to_owned()));
    tour.until("Line 22 has run");
    assert_eq!(
        tour.page.texts(".reason")[1..],
        ["Why: appended to a slice", "Why: stored in a map", "Why: sent on a channel"]
    );
    assert_eq!(tour.arrows("pointer").iter().filter(|arrow| arrow.ends_with("→ Item")).count(), 3);
    tour.until("Would dangle pointers[0] points to Item #2");
}

#[test]
#[ignore = "needs Chromium"]
fn an_interface_points_to_a_copy() {
    let mut tour = Stepper::tour("5_interfaces");
    tour.until("width is called");
    assert!(tour.in_frame("main") == ["sum", "i", "size", "size"] && tour.heap().is_empty());
    assert_eq!(tour.arrows("pointer"), ["v → size"]);
    tour.until("Heap size (16 B): passed to fmt.Fprintln");
    assert!(
        tour.names("#heap .object").contains(&"Size".to_owned()) && tour.in_frame("main").contains(&"size".to_owned())
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_closure_that_is_returned_takes_its_variable_to_the_heap() {
    let mut tour = Stepper::tour("6_closures");
    tour.until("counter returns");
    assert_eq!(tour.arrows("dangling"), ["counter() → closure", "closure → count"]);
    tour.until("Line 12 has run");
    assert_eq!(tour.heap(), ["count", "closure"]);
    assert_eq!(tour.page.text("#heap .changed"), "1");
    tour.until("twice is called");
    assert_eq!(tour.in_frame("countTwice"), ["count", "func literal"]);
    assert!(tour.arrows("pointer").ends_with(&["f → func literal".to_owned(), "func literal → count".to_owned()]));
}

#[test]
#[ignore = "needs Chromium"]
fn one_byte_more_goes_to_the_heap() {
    let mut tour = Stepper::tour("7_too_large");
    tour.until("Stack make([]byte, 65536)");
    assert!(tour.arrows("pointer") == ["buffer → make([]byte, 65536)"] && tour.heap().is_empty());
    tour.until("Heap make([]byte, 65537)");
    assert_eq!(tour.page.text(".reason"), "Why: too large for the stack");
}

#[test]
#[ignore = "needs Chromium"]
fn keys_links_and_clicks_move_about_in_any_window() {
    let mut tour = Stepper::new(program("tour/1_returned"), &["-gcflags=-l", "--gc-stress"]);
    let place = |page: &mut Browser| page.value("location.hash");
    tour.page.press(&["h"]);
    let (picture, address) = (tour.page.text("main"), place(&mut tour.page));
    assert_eq!(
        (address.as_str(), tour.page.text("#source .chosen .line-number").as_str()),
        (Some("#mode=go&step=9"), "19")
    );
    tour.until("Swept");
    assert_eq!(tour.names(".swept"), ["p"]);
    tour.page.press(&["End", "ArrowRight"]);
    assert!(tour.narration().contains("The program ended after"));
    tour.page.press(&["Home", "ArrowLeft", "m", "m", "m"]);
    tour.page.click("#source .row", "return &p");
    tour.page.press(&["ArrowLeft"]);
    assert_eq!(tour.page.text("main"), picture);
    tour.page.reload();
    assert_eq!((tour.page.text("main"), place(&mut tour.page)), (picture, address));
    tour.page.visit("#mode=constructor&step=-5");
    assert_eq!(place(&mut tour.page), "#mode=go&step=1");

    tour.page.visit("#step=11");
    tour.page.resize(380, 700);
    tour.page.press(&["ArrowLeft", "ArrowRight"]);
    for part in ["#next", "#modes .chosen", "#source .chosen", "#narration h2", ".object"] {
        assert!(tour.page.sees(part), "{part}");
    }
    assert_eq!(tour.page.value("document.documentElement.scrollWidth"), 380);
    assert_eq!(tour.arrows("dangling"), ["byPointer() → p"]);
    let colour = |page: &mut Browser| page.value("getComputedStyle(all('#arrows g')[0]).color");
    let light = colour(&mut tour.page);
    tour.page.darken();
    assert_ne!(colour(&mut tour.page), light);
}

#[test]
#[ignore = "needs Chromium"]
fn goroutines_have_stacks_of_their_own_and_text_stays_text() {
    let source = format!(
        "package main\n\nfunc main() {{\n\ttexts := make(chan string)\n\tgo func() {{\n\t\ttext := `{HOSTILE}`\n\t\ttexts <- text\n\t}}()\n\t<-texts\n}}\n"
    );
    let mut tour = Stepper::new(Scratch::new(&[("main.go", &source)]), &[]);
    tour.until("Line 6 has run");
    assert_eq!(tour.page.texts(".goroutine h2")[0], "Stack of goroutine 1 waits: chan receive");
    assert!(
        tour.page.text(".goroutine + .goroutine [data-name=text] .text").starts_with("\"</script><!--<script><img")
    );
    assert!(tour.page.text("#source .chosen").contains(HOSTILE));
    assert_eq!(tour.page.value("[all('img').length, document.title]"), json!([0, "goesc trace"]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_step_far_into_a_long_run_is_the_same_from_either_side() {
    let source = program("tour/1_returned").read("main.go").replace("range 5", "range 1000");
    let mut tour = Stepper::new(Scratch::new(&[("main.go", &source)]), &["-gcflags=-l", "--steps=10000"]);
    tour.page.visit("#step=9751");
    let picture = tour.page.text("main");
    tour.page.press(&["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"]);
    assert_eq!(
        (tour.page.text("main"), tour.page.text("[data-function=main] [data-name=i] .text")),
        (picture, "649".to_owned())
    );
    tour.page.press(&["End"]);
    assert!(tour.narration().contains("The trace stops after 10,000 steps, at main.go:"));
}
