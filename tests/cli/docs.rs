//! Keeps the docs true: their links, and the output of their commands. `UPDATE_DOCS=1` rewrites that output instead.

use std::path::Path;
use std::{env, fs};

use regex_lite::Regex;

use crate::{Scratch, words};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The section of the guide that only Go's own library can run.
const NEEDS_GO: &str = "An HTTP handler";
/// The section that has a program of its own.
const LEAK: &str = "What keeps it alive?";

#[test]
fn the_guide_shows_what_goesc_prints() {
    follow_page("docs/hunting.md", "fees.go", |heading| ![NEEDS_GO, LEAK].contains(&heading));
}

#[test]
fn the_guide_follows_a_leak_to_its_holder() {
    follow_page("docs/hunting.md", "feed.go", |heading| heading == LEAK);
}

#[test]
#[ignore = "needs Go"]
fn so_does_its_hunt_in_a_handler() {
    crate::libraries::show_go();
    follow_page("docs/hunting.md", "search_test.go", |heading| heading == NEEDS_GO);
}

#[test]
fn so_does_the_walkthrough() {
    follow_page("docs/internals/walkthrough.md", "main.go", |_| true);
}

#[test]
fn so_does_the_page_on_lifetimes() {
    follow_page("docs/lifetimes.md", "main.go", |_| true);
}

#[test]
fn so_does_the_page_on_trace() {
    follow_page("docs/trace.md", "main.go", |_| true);
}

#[test]
#[ignore = "needs Go"]
fn so_does_the_page_on_check() {
    crate::libraries::show_go();
    follow_page("docs/check.md", "log.go", |_| true);
}

#[test]
fn so_does_the_page_on_snippets() {
    follow_page("docs/snippets.md", "main.go", |_| true);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#\s]*)(?:#([^)]+))?\)").unwrap();
    let files = walkdir::WalkDir::new(Path::new(ROOT).join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        // Every other piece is code, where `f[T](x)` is no link.
        let prose: String = fs::read_to_string(&page).unwrap().split('`').step_by(2).collect();
        for found in link.captures_iter(&prose) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let is_there = target.exists() && found.get(2).is_none_or(|anchor| has_heading(&target, anchor.as_str()));
            assert!(is_there, "{}: {}", page.display(), &found[0]);
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let as_anchor = |heading: &str| {
        heading.trim().to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && as_anchor(line.trim_start_matches('#')) == anchor)
}

/// A `go` block is the `program`, a `diff` block edits it, and a `console` block has commands with what they print.
/// Only the sections whose headings are `wanted` are followed.
fn follow_page(page: &str, program: &str, wanted: fn(&str) -> bool) {
    let path = Path::new(ROOT).join(page);
    let (guide, scratch) = (fs::read_to_string(&path).unwrap(), Scratch::new(&[]));
    let mut is_wanted = wanted("");
    let follow = |block: &str| {
        is_wanted = block.lines().rev().find_map(|line| line.strip_prefix("## ")).map_or(is_wanted, wanted);
        match block.split_once('\n').filter(|_| is_wanted).unwrap_or_default() {
            ("go", source) => scratch.write(program, source),
            ("diff", edit) => apply(&scratch, program, edit),
            ("console", session) => return format!("console\n{}", replay(&scratch, session)),
            _ => {}
        }
        block.to_owned()
    };
    let parts: Vec<_> = guide.split("```").map(follow).collect();
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, parts.join("```")).unwrap();
    }
    // What Go's `testing` allocates for itself depends on the processor's name and on the times that it prints.
    let testings_own = r"cpu: .*|--std=go,(?s:.*?)\n\n";
    // Lines move between releases of Go.
    let in_goroot = r"/usr/local/go/src/\S+";
    let unsteady = Regex::new(&format!(
        r"\d+\.\d+(ns|µs|ms|s)\b|[\d.]+ ns/op|[\d,]+ (were )?watched|0x[0-9a-f]{{8,}}|{in_goroot}|{testings_own}"
    ))
    .unwrap();
    let steady = |text| words(&unsteady.replace_all(text, ""));
    for (shown, real) in guide.split("```").zip(&parts) {
        assert!(steady(shown) == steady(real), "{page} has\n{shown}\nand goesc prints\n{real}\nSee UPDATE_DOCS.");
    }
    assert!(guide.matches("$ goesc").count() >= 2);
}

fn apply(scratch: &Scratch, program: &str, edit: &str) {
    let side =
        |other| edit.lines().filter(|line| !line.starts_with(other)).map(|line| format!("{}\n", &line[1..])).collect();
    let (old, new): (String, String) = (side('+'), side('-'));
    let source = scratch.read(program);
    assert!(source.contains(&old), "the program has no\n{old}");
    scratch.write(program, &source.replacen(&old, &new, 1));
}

fn replay(scratch: &Scratch, session: &str) -> String {
    let run = |command: &str| {
        let ran = scratch.goesc(&command.split_whitespace().collect::<Vec<_>>());
        let shown = format!("$ goesc {command}\n{}{}", ran.stdout, ran.stderr);
        // A page shows Go where it is usually installed.
        let goroot = crate::libraries::variables().into_iter().find(|&(name, _)| name == "GOROOT");
        goroot.map_or(shown.clone(), |(_, folder)| shown.replace(folder, "/usr/local/go"))
    };
    session.lines().filter_map(|line| line.strip_prefix("$ goesc ")).map(run).collect()
}
