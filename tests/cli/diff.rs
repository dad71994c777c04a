//! `goesc diff`.

use crate::Scratch;

const OLD: &str = "package main

var kept any

func main() {
	for range 100 {
		kept = new([2]int)
	}
	for range 300 {
		kept = new([2]int)
	}
	for range 600 {
		name := [4]int{}
		kept = &name
	}
}
";

/// Has `old.json` for `OLD`, and `new.json` for `edited`.
fn measured(edited: &str) -> Scratch {
    let scratch = Scratch::new(&[]);
    for (source, path) in [(OLD, "old.json"), (edited, "new.json")] {
        scratch.write("main.go", source);
        scratch.goesc(&["run", "--stats-json", path, "main.go"]);
    }
    scratch
}

#[test]
fn moved_lines_and_renamed_variables_change_nothing() {
    let scratch = measured(&OLD.replace("\tfor", "\n\t// More.\n  for").replace("name", "title"));
    let ran = scratch.goesc(&["diff", "--max-growth=0", "old.json", "new.json"]);
    ran.says(0, &["heap objects 1,000 1,000 +0 +0.0%", "Every site allocates as much as before."]);
}

#[test]
fn sites_that_grew_came_or_went_are_listed_by_their_change() {
    let edited = OLD
        .replace("300", "350")
        .replace("kept = &name", "_ = name")
        .replace("main() {", "main() {\nkept = new([2]int)");
    measured(&edited).goesc(&["diff", "old.json", "new.json"]).says(
        0,
        &[
            "heap objects 1,000 451 -549 -54.9%",
            "600 0 -600 -18.8 KiB main.go:13:3 (gone) name",
            "300 350 +50 +800 B main.go:11:13 new([2]int)",
            "0 1 +1 +16 B main.go:6:11 (new)",
        ],
    );
}

#[test]
fn growth_past_the_limit_fails() {
    let diff = |scratch: &Scratch, limit| scratch.goesc(&["diff", "--max-growth", limit, "old.json", "new.json"]);
    let more_objects = measured(&OLD.replace("300", "350"));
    diff(&more_objects, "5%").says(0, &["+5.0%"]);
    diff(&more_objects, "4.9").says(1, &["heap objects grew from 1000 to 1050 (+5.0%), past the limit of 4.9%"]);
    diff(&more_objects, "much").says(2, &["expected a percentage"]);
    diff(&measured(&OLD.replace("[4]", "[8]")), "50").says(1, &["heap bytes grew"]);
    diff(&measured(&OLD.replace("kept = &name", "panic(name)")), "50").says(1, &["cannot judge growth: new.json"]);
}

/// `format_1.json` is what a release that wrote format 1 made of `format_1.go`. It must never be written again.
#[test]
fn format_1_is_read_whole_against_either_format() {
    let (source, kept) = (include_str!("kept/format_1.go"), include_str!("kept/format_1.json"));
    let scratch = Scratch::new(&[("main.go", source), ("kept.json", kept)]);
    // The earliest files don't name their library.
    scratch.write("earliest.json", &kept.replace("\"std\": \"builtin\",", "").replace("\"portable\": [],", ""));
    scratch.goesc(&["run", "--stats-json=same.json", "main.go"]);
    for [old, new] in [["kept.json", "earliest.json"], ["earliest.json", "same.json"], ["same.json", "kept.json"]] {
        let ran = scratch.goesc(&["diff", "--max-growth=0", old, new]);
        ran.says(0, &["heap objects 350 350 +0", "Every site allocates as much as before."]);
        assert!(!ran.stdout.contains("differ"), "{ran:?}");
    }
    scratch.write("main.go", &source.replace("0 {", "00 {"));
    scratch.goesc(&["run", "--stats-json=more.json", "main.go"]);
    let sites = ["200 2,000 +1,800", "&node{...}", "100 1,000 +900", "strings.Repeat", "50 500 +450", "count: "];
    scratch.goesc(&["diff", "kept.json", "more.json"]).says(0, &sites);
}

#[test]
fn a_file_of_another_format_is_refused_by_name() {
    let scratch = measured(OLD);
    let good = scratch.read("old.json");
    for (text, message) in [
        (good.replace("\"format\": 2", "\"format\": 3"), "odd.json has format 3"),
        (good[..good.len() / 2].to_owned(), "odd.json is not a --stats-json file"),
        ("[]".to_owned(), "odd.json is not a --stats-json file: it has no \"format\""),
        ("{\"format\": 1}".to_owned(), "missing field"),
    ] {
        scratch.write("odd.json", &text);
        scratch.goesc(&["diff", "old.json", "odd.json"]).refuses(&[message]);
    }
    scratch.goesc(&["diff", "gone.json", "old.json"]).refuses(&["gone.json: no such file"]);
    scratch.write("odd.json", &format!("\u{feff}{}", good.replace('\n', "\r\n").replace("\"wall_ns", "\"later_field")));
    scratch.goesc(&["diff", "old.json", "odd.json"]).says(0, &["as much as before"]);
}
