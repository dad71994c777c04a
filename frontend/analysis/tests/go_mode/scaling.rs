//! Code that would need a walk of the whole graph for each of its many results.

use std::fmt::Write;

use goesc_analysis::Sink;

use crate::{analyse, without_inlining};

/// Functions in a ring, each of which returns its parameter or what the next one makes of it.
fn ring(count: usize) -> String {
    let mut source = String::from("package main\nfunc main() {}\n");
    for index in 0..count {
        let next = (index + 1) % count;
        writeln!(source, "func f{index}(p *int) *int {{ if p == nil {{ return p }}; return f{next}(p) }}").unwrap();
    }
    source
}

#[test]
fn past_the_limit_on_work_results_count_as_the_heap() {
    let check = || {
        analyse(&ring(3000), without_inlining(0), |program| {
            let ring = program.ir().funcs.iter().filter(|(_, func)| func.name.starts_with("main.f"));
            let leaks: Vec<_> = ring.map(|(id, _)| program.summary(id).unwrap()[0].get(Sink::Heap)).collect();
            assert_eq!(leaks, [Some(0); 3000]);
        });
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}
