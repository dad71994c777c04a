//! Small sources that stand for something huge are checked as graphs, or refused.

use crate::support::{check, errors_of, user_file};

/// The first error in `first`, `step` for each of 1 to `count`, and `last`. `step` has `N` and `M` for n and n - 1.
fn first_error(first: &str, step: &str, count: usize, last: &str) -> Option<String> {
    let steps: String =
        (1..=count).map(|n| step.replace('N', &n.to_string()).replace('M', &(n - 1).to_string()) + "\n").collect();
    let errors = check(user_file(&format!("package p\n{first}\n{steps}{last}\n")), errors_of);
    errors.first().map(|error| error.split_once(": ").unwrap().1.to_owned())
}

#[test]
fn aliases_of_exponential_size_are_inferred_and_quoted() {
    let (first, step) = ("type a0[T any] = []T", "type aN[T any] = struct{ x, y *aM[T] }");
    assert_eq!(first_error(first, step, 60, "func f[T any](a60[T]) {}\nfunc g(x a60[int]) { f(x) }"), None);
    assert!(first_error(first, step, 60, "var _ int = a60[int]{}").unwrap().len() < 5000);
}

#[test]
fn a_string_that_keeps_doubling_is_refused() {
    assert_eq!(first_error("const s0 = \"ab\"", "const sN = sM + sM", 60, "").unwrap(), "constant string is too long");
}

#[test]
fn exponentially_many_instances_are_refused() {
    let error = first_error("type t0[T any] int", "type tN[T any] struct{ x *tM[[]T]; y *tM[*T] }", 60, "");
    assert_eq!(error.unwrap(), "generic types need more than 250000 instances");
}

#[test]
fn a_type_that_embeds_ever_larger_instances_is_refused() {
    let error = first_error("type t[T any] struct{ *t[[]T] }", "", 0, "var _ = t[int]{}.absent");
    assert!(error.unwrap().starts_with("instantiation cycle"));
}
