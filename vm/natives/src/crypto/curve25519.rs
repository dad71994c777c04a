//! Multiplication modulo 2²⁵⁵ - 19. An element is five limbs of about 51 bits, the least significant first.

use std::array::from_fn;
use std::cell::Cell;

use crate::{Env, Native, natives};

type Element = [u64; 5];
const LIMB_BITS: u32 = 51;

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "feMul" => |out: &Cell<Element>, a: &Cell<Element>, b: &Cell<Element>| out.set(multiply(a.get(), b.get())),
        "feSquare" => |out: &Cell<Element>, a: &Cell<Element>| out.set(multiply(a.get(), a.get())),
    )
}

/// What passes the top limb comes round to the bottom, times 19.
fn multiply(a: Element, b: Element) -> Element {
    let partner = |column: usize, i: usize| if i <= column { b[column - i] } else { 19 * b[column + 5 - i] };
    let columns = from_fn(|column| (0..5).map(|i| u128::from(a[i]) * u128::from(partner(column, i))).sum());
    carry(carry(columns).map(u128::from))
}

/// Moves each limb's excess one place up, all at once.
fn carry(limbs: [u128; 5]) -> Element {
    let excess = limbs.map(|limb| (limb >> LIMB_BITS) as u64);
    from_fn(|at| limbs[at] as u64 % (1 << LIMB_BITS) + if at == 0 { 19 * excess[4] } else { excess[at - 1] })
}
