//! The field and the group of the curve P-256.
//!
//! A number is four words, the least significant first, and stands in Montgomery's form: x is kept as x × 2²⁵⁶. A point is in
//! Jacobian coordinates: (X, Y, Z) means (X/Z², Y/Z³), and Z is zero at infinity.

use std::array::from_fn;
use std::cell::Cell;
use std::ops::{Add, Mul, Sub};

use super::vectors::add_multiple;
use crate::{Env, Native, natives};

type Words = [u64; 4];
type Point = [Element; 3];
type AffinePoint = [Element; 2];

struct Modulus {
    words: Words,
    /// Its negated inverse, modulo 2⁶⁴.
    inverse: u64,
}

const PRIME: Modulus = Modulus { words: [u64::MAX, 0xffff_ffff, 0, 0xffff_ffff_0000_0001], inverse: 1 };
/// The order of the group.
const ORDER: Modulus = Modulus {
    words: [0xf3b9_cac2_fc63_2551, 0xbce6_faad_a717_9e84, u64::MAX, 0xffff_ffff_0000_0000],
    inverse: 0xccd1_c8aa_ee00_bc4f,
};
const ZERO: Element = Element([0; 4]);
const ONE: Element = Element([1, 0xffff_ffff_0000_0000, u64::MAX, 0xffff_fffe]);

/// A member of the field: less than `PRIME`.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Element(Words);

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "p256Mul" => |out: &Cell<Element>, a: &Cell<Element>, b: &Cell<Element>| out.set(a.get() * b.get()),
        "p256Sqr" => |out: &Cell<Words>, a: &Cell<Words>, times: usize| out.set(PRIME.square(a.get(), times)),
        "p256FromMont" => |out: &Cell<Element>, a: &Cell<Element>| out.set(a.get() * Element([1, 0, 0, 0])),
        "p256OrdMul" => |out: &Cell<Words>, a: &Cell<Words>, b: &Cell<Words>| out.set(ORDER.multiply(a.get(), b.get())),
        "p256OrdSqr" => |out: &Cell<Words>, a: &Cell<Words>, times: usize| out.set(ORDER.square(a.get(), times)),
        "p256NegCond" => |a: &Cell<Element>, negates: bool| a.set(a.get().negated_if(negates)),
        "p256MovCond" => |out: &Cell<Point>, a: &Cell<Point>, b: &Cell<Point>, takes_a: bool| {
            out.set(choose_point(takes_a, a.get(), b.get()));
        },
        "p256Select" => look_up::<3, 16>,
        "p256SelectAffine" => look_up::<2, 32>,
        "p256PointDoubleAsm" => |out: &Cell<Point>, a: &Cell<Point>| out.set(double(a.get())),
        "p256PointAddAsm" => |out: &Cell<Point>, a: &Cell<Point>, b: &Cell<Point>| {
            let (sum, are_equal) = add(a.get(), b.get());
            out.set(sum);
            are_equal
        },
        "p256PointAddAffineAsm" => add_affine,
    )
}

/// `a` if the condition holds, or else `b`.
#[inline(always)]
fn choose(condition: bool, a: Words, b: Words) -> Words {
    // If the optimiser knew where the mask came from, it could make a branch of this.
    let mask = std::hint::black_box(u64::from(condition).wrapping_neg());
    from_fn(|at| a[at] & mask | b[at] & !mask)
}

fn choose_point<const N: usize>(condition: bool, a: [Element; N], b: [Element; N]) -> [Element; N] {
    from_fn(|at| Element(choose(condition, a[at].0, b[at].0)))
}

/// Adds or subtracts, and returns the last carry too.
#[inline(always)]
fn ripple(mut a: Words, b: Words, step: fn(u64, u64, bool) -> (u64, bool)) -> (Words, bool) {
    let mut carry = false;
    for at in 0..4 {
        (a[at], carry) = step(a[at], b[at], carry);
    }
    (a, carry)
}

impl Modulus {
    /// Reduces a number that is less than twice the modulus. `overflow` is its 257th bit.
    #[inline(always)]
    fn reduce(&self, words: Words, overflow: bool) -> Words {
        let (reduced, borrow) = ripple(words, self.words, u64::borrowing_sub);
        choose(borrow & !overflow, words, reduced)
    }

    /// `a × b / 2²⁵⁶`. Each round adds the multiple of the modulus that clears one more low word.
    #[inline(always)]
    fn multiply(&self, a: Words, b: Words) -> Words {
        let (sum, a, modulus) = ([0; 8].map(Cell::new), a.map(Cell::new), self.words.map(Cell::new));
        let mut overflow = false;
        for at in 0..4 {
            let window = &sum[at..at + 4];
            let product_carry = add_multiple(window, window, &a, b[at], 0);
            let clearing_carry = add_multiple(window, window, &modulus, sum[at].get().wrapping_mul(self.inverse), 0);
            let top;
            (top, overflow) = product_carry.carrying_add(clearing_carry, overflow);
            sum[at + 4].set(top);
        }
        self.reduce(from_fn(|at| sum[at + 4].get()), overflow)
    }

    #[inline(always)]
    fn square(&self, a: Words, times: usize) -> Words {
        (0..times).fold(a, |a, _| self.multiply(a, a))
    }
}

impl Add for Element {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (sum, overflow) = ripple(self.0, other.0, u64::carrying_add);
        Element(PRIME.reduce(sum, overflow))
    }
}

impl Sub for Element {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (difference, borrow) = ripple(self.0, other.0, u64::borrowing_sub);
        Element(ripple(difference, choose(borrow, PRIME.words, ZERO.0), u64::carrying_add).0)
    }
}

impl Mul for Element {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        Element(PRIME.multiply(self.0, other.0))
    }
}

impl Element {
    fn twice(self) -> Self {
        self + self
    }

    fn negated_if(self, condition: bool) -> Self {
        Element(choose(condition, (ZERO - self).0, self.0))
    }

    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }
}

/// The entry at `position`, counting from 1, or zeros. It reads them all. Go keeps one table as bytes, with no alignment.
fn look_up<const N: usize, const ENTRIES: usize>(
    out: &Cell<[Element; N]>,
    table: &Cell<[[[[u8; 8]; 4]; N]; ENTRIES]>,
    position: usize,
) {
    let entries = table.as_array_of_cells().iter();
    let points = entries.map(|entry| entry.get().map(|number| Element(number.map(u64::from_le_bytes))));
    out.set(points.zip(1..).fold([ZERO; N], |found, (point, at)| choose_point(at == position, point, found)));
}

/// The curve's coefficient is -3, so the tangent's slope has the numerator 3(X - Z²)(X + Z²).
fn double([x, y, z]: Point) -> Point {
    let (zz, two_yy) = (z * z, (y * y).twice());
    let third = (x - zz) * (x + zz);
    let (slope, scaled_x) = (third.twice() + third, (x * two_yy).twice());
    let new_x = slope * slope - scaled_x.twice();
    [new_x, slope * (scaled_x - new_x) - (two_yy * two_yy).twice(), (y * z).twice()]
}

/// The sum means nothing if either point is at infinity, or if they are equal, which the second result tells.
fn add([x1, y1, z1]: Point, [x2, y2, z2]: Point) -> (Point, bool) {
    add_on_one_scale(rescale([x1, y1], z2), rescale([x2, y2], z1), z1 * z2)
}

/// The X and Y of the same point when its Z is multiplied by `factor`.
fn rescale([x, y]: AffinePoint, factor: Element) -> AffinePoint {
    let square = factor * factor;
    [x * square, y * square * factor]
}

/// Adds two points that have the same `z`.
fn add_on_one_scale([x1, y1]: AffinePoint, [x2, y2]: AffinePoint, z: Element) -> (Point, bool) {
    let (run, rise) = (x2 - x1, y2 - y1);
    let run_squared = run * run;
    let (run_cubed, scaled_x) = (run_squared * run, x1 * run_squared);
    let x = rise * rise - run_cubed - scaled_x.twice();
    ([x, rise * (scaled_x - x) - y1 * run_cubed, z * run], run.is_zero() & rise.is_zero())
}

/// `a + b` or `a - b`, where either may be left out.
fn add_affine(out: &Cell<Point>, a: &Cell<Point>, b: &Cell<AffinePoint>, subtracts: bool, has_b: bool, has_a: bool) {
    let ([x1, y1, z1], [x2, y2]) = (a.get(), b.get());
    let y2 = y2.negated_if(subtracts);
    let (sum, _) = add_on_one_scale([x1, y1], rescale([x2, y2], z1), z1);
    out.set(choose_point(has_a, choose_point(has_b, sum, a.get()), [x2, y2, ONE]));
}
