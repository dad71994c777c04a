//! A quick batch of generated programs. docs/internals/testing.md says how to run a long one.

use std::ops::Range;

use goesc_generate::{Difference, Goesc, MODES, Recipe, program};

fn each_program(recipe: Recipe, seeds: Range<u64>, compare: impl Fn(&Goesc, &str) -> Option<Difference>) {
    let goesc = Goesc::new(env!("CARGO_BIN_EXE_goesc").into()).unwrap();
    for seed in seeds {
        if let Some(difference) = compare(&goesc, &program(recipe, seed).to_string()) {
            panic!("{recipe:?}, seed {seed} {difference}");
        }
    }
}

fn in_every_mode(goesc: &Goesc, source: &str) -> Option<Difference> {
    goesc.compare_modes(source, &MODES).unwrap()
}

#[test]
fn the_first_programs_print_the_same_in_every_mode() {
    each_program(Recipe::Mixed, 0..15, in_every_mode);
}

#[test]
fn so_do_the_next() {
    each_program(Recipe::Mixed, 15..30, in_every_mode);
}

#[test]
fn so_do_those_whose_code_is_mostly_in_dependencies() {
    let mut goesc = Goesc::new(env!("CARGO_BIN_EXE_goesc").into()).unwrap();
    goesc.in_modules = true;
    for seed in 40..52 {
        let difference = goesc.compare_modes(&program(Recipe::Mixed, seed).to_string(), &["precise"]).unwrap();
        assert!(difference.is_none(), "seed {seed} {}", difference.unwrap());
    }
}

#[test]
fn placing_objects_in_frames_changes_no_result_in_a_large_call_graph() {
    each_program(Recipe::CallGraph, 0..2, |goesc, source| {
        assert_eq!(goesc.output(source).unwrap().lines().count(), 100);
        in_every_mode(goesc, source)
    });
}

#[test]
fn ranges_over_functions_jump_like_other_loops() {
    each_program(Recipe::LoopNests, 0..3, |goesc, source| {
        assert!(source.contains("range thrice") && source.contains("goto "));
        assert_eq!(goesc.output(source).unwrap().lines().count(), 30);
        goesc.compare_loops(source).unwrap()
    });
}

fn in_every_tier(goesc: &Goesc, source: &str) -> Option<Difference> {
    (0..5).step_by(2).find_map(|seed| goesc.compare_tiers(source, &MODES, seed).unwrap())
}

#[test]
fn hot_loops_print_and_count_the_same_in_every_tier() {
    each_program(Recipe::HotLoops, 0..2, in_every_tier);
}

#[test]
fn so_do_programs_with_a_little_of_everything() {
    each_program(Recipe::Mixed, 30..32, in_every_tier);
}

#[test]
fn shrinking_keeps_only_what_a_failure_needs() {
    let whole = program(Recipe::Mixed, 1);
    let before = whole.to_string();
    let after = whole.shrink(|candidate| candidate.to_string().contains(" := ")).to_string();
    assert_eq!(before, program(Recipe::Mixed, 1).to_string());
    assert!(after.contains(" := ") && after.len() < before.len() / 10, "{after}");
}
