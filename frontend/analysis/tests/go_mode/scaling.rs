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

/// Each level makes a closure that calls the level below twice, so inlining it all would take 2^30 copies.
#[test]
fn inlining_stops_before_it_grows_exponentially() {
    let mut source = String::from("package main\nfunc main() { f30()() }\nfunc f0() func() { return func() {} }\n");
    for (below, level) in (0..30).zip(1..) {
        writeln!(source, "func f{level}() func() {{ return func() {{ f{below}()(); f{below}()() }} }}").unwrap();
    }
    let funcs = analyse(&source, goesc_analysis::Options::default(), |program| program.ir().funcs.len());
    assert!((1_000..100_000).contains(&funcs), "{funcs}");
}
