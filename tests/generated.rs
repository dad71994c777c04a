//! A quick batch of generated programs. docs/testing.md says how to run a long one.

use goesc_generate::{Goesc, MODES, program};

fn agree(seeds: std::ops::Range<u64>) {
    let goesc = Goesc::new(env!("CARGO_BIN_EXE_goesc").into()).unwrap();
    for seed in seeds {
        if let Some(difference) = goesc.compare_modes(&program(seed).to_string(), &MODES).unwrap() {
            panic!("seed {seed} {difference}");
        }
    }
}

#[test]
fn the_first_programs_print_the_same_in_every_mode() {
    agree(0..15);
}

#[test]
fn so_do_the_next() {
    agree(15..30);
}

#[test]
fn shrinking_keeps_only_what_a_failure_needs() {
    let whole = program(1);
    let before = whole.to_string();
    let after = whole.shrink(|candidate| candidate.to_string().contains(" := ")).to_string();
    assert_eq!(before, program(1).to_string());
    assert!(after.contains(" := ") && after.len() < before.len() / 10, "{after}");
}
