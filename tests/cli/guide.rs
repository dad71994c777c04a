//! Follows docs/hunting.md from top to bottom. With `UPDATE_GUIDE=1`, it rewrites the output there instead.
//!
//! A `go` block is the program, a `diff` block edits it, and a `console` block has commands with what they print.

use std::{env, fs};

use regex_lite::Regex;

use crate::{Scratch, words};

const GUIDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/hunting.md");
const PROGRAM: &str = "fees.go";

#[test]
fn the_guide_shows_what_goesc_prints() {
    let (guide, scratch) = (fs::read_to_string(GUIDE).unwrap(), Scratch::new(&[]));
    let follow = |block: &str| {
        match block.split_once('\n').unwrap_or_default() {
            ("go", source) => scratch.write(PROGRAM, source),
            ("diff", edit) => apply(&scratch, edit),
            ("console", session) => return format!("console\n{}", replay(&scratch, session)),
            _ => {}
        }
        block.to_owned()
    };
    let parts: Vec<_> = guide.split("```").map(follow).collect();
    if env::var_os("UPDATE_GUIDE").is_some() {
        return fs::write(GUIDE, parts.join("```")).unwrap();
    }
    let times = Regex::new(r"\d+\.\d(ns|µs|ms|s)\b").unwrap();
    let steady = |text| words(&times.replace_all(text, "TIME"));
    for (shown, real) in guide.split("```").zip(&parts) {
        assert!(steady(shown) == steady(real), "the guide has\n{shown}\nand goesc prints\n{real}\nSee UPDATE_GUIDE.");
    }
    assert!(guide.matches("$ goesc").count() >= 5);
}

fn apply(scratch: &Scratch, edit: &str) {
    let side =
        |other| edit.lines().filter(|line| !line.starts_with(other)).map(|line| format!("{}\n", &line[1..])).collect();
    let (old, new): (String, String) = (side('+'), side('-'));
    let source = scratch.read(PROGRAM);
    assert!(source.contains(&old), "the program has no\n{old}");
    scratch.write(PROGRAM, &source.replacen(&old, &new, 1));
}

fn replay(scratch: &Scratch, session: &str) -> String {
    let run = |command: &str| {
        let ran = scratch.goesc(&command.split_whitespace().collect::<Vec<_>>());
        format!("$ goesc {command}\n{}{}", ran.stdout, ran.stderr)
    };
    session.lines().filter_map(|line| line.strip_prefix("$ goesc ")).map(run).collect()
}
