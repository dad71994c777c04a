//! The tables of Marsaglia and Tsang's ziggurat method, computed at first use.
//!
//! A ziggurat covers a falling density with layers of equal area. Layer 0 is the base, which includes the tail; then
//! they run from the top down.

use std::sync::LazyLock;

use crate::math::exp;

pub(super) static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let dimensions =
        Dimensions { layers: 128, tail: 3.442619855899, area: 9.91256303526217e-3, scale: (1u64 << 31) as f64 };
    Ziggurat::new(&dimensions, |x| exp(-0.5 * x * x), |y| (-2.0 * libm::log(y)).sqrt())
});

pub(super) static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let dimensions =
        Dimensions { layers: 256, tail: 7.697117470131487, area: 3.949659822581572e-3, scale: (1u64 << 32) as f64 };
    Ziggurat::new(&dimensions, |x| exp(-x), |y| -libm::log(y))
});

struct Dimensions {
    layers: usize,
    /// Where the tail starts.
    tail: f64,
    area: f64,
    /// The bound on the magnitude of a random integer.
    scale: f64,
}

/// The integers below which a point is surely under the curve, the width of one integer, and the heights of the
/// layer's bottom and top.
type Layer = (u32, f32, f32, f32);

pub(super) struct Ziggurat(Vec<Layer>);

impl Ziggurat {
    fn new(dimensions: &Dimensions, density: fn(f64) -> f64, inverse: fn(f64) -> f64) -> Ziggurat {
        let mut widths = vec![0.0; dimensions.layers];
        widths[dimensions.layers - 1] = dimensions.tail;
        for i in (1..dimensions.layers - 1).rev() {
            widths[i] = inverse(dimensions.area / widths[i + 1] + density(widths[i + 1]));
        }
        let layer = |inner: f64, outer: f64| {
            (
                (inner / outer * dimensions.scale) as u32,
                (outer / dimensions.scale) as f32,
                density(outer) as f32,
                density(inner) as f32,
            )
        };
        let base = layer(dimensions.tail, dimensions.area / density(dimensions.tail));
        Ziggurat(std::iter::once(base).chain(widths.windows(2).map(|pair| layer(pair[0], pair[1]))).collect())
    }

    pub(super) fn layer(&self, index: u8) -> Layer {
        self.0[usize::from(index)]
    }
}
