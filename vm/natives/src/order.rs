//! Package internal/order: sorting values of the basic types.

use goesc_runtime::{Address, Any, Kind, Text};

use crate::{Env, Metered, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    // SAFETY: Go passes an element of a slice that isn't empty, with its data and length.
    natives!(name, "SortBasic" => |sample, data, len| unsafe { sort_basic(sample, data, len) })
}

/// # Safety
/// `len` elements of the type of `sample` are at `data`.
unsafe fn sort_basic(sample: Any, data: Address, len: usize) -> Metered<()> {
    macro_rules! with_elements {
        ($ty:ty, $sort:expr) => {
            // SAFETY: the caller's promise, and the sort reads them by no other path.
            $sort(unsafe { std::slice::from_raw_parts_mut(data.cast::<$ty>(), len) })
        };
    }
    match sample.ty.expect("the sample is a value").kind {
        Kind::Int | Kind::Int64 => with_elements!(i64, <[_]>::sort_unstable),
        Kind::Int32 => with_elements!(i32, <[_]>::sort_unstable),
        Kind::Int16 => with_elements!(i16, <[_]>::sort_unstable),
        Kind::Int8 => with_elements!(i8, <[_]>::sort_unstable),
        Kind::Uint | Kind::Uint64 | Kind::Uintptr => with_elements!(u64, <[_]>::sort_unstable),
        Kind::Uint32 => with_elements!(u32, <[_]>::sort_unstable),
        Kind::Uint16 => with_elements!(u16, <[_]>::sort_unstable),
        Kind::Uint8 => with_elements!(u8, <[_]>::sort_unstable),
        Kind::Float64 => with_elements!(f64, sort_floats),
        Kind::Float32 => with_elements!(f32, sort_floats),
        Kind::String => with_elements!(Text, |texts: &mut [Text]| texts.sort_unstable_by(|a, b| (**a).cmp(b))),
        _ => unreachable!("the type is one of cmp.Ordered"),
    }
    Metered { value: (), bytes: len * (len | 1).ilog2() as usize * goesc_runtime::WORD }
}

/// NaN comes first, and the two zeros are equal.
fn sort_floats<T: Copy + Into<f64>>(floats: &mut [T]) {
    floats.sort_unstable_by(|&a, &b| {
        let (a, b): (f64, f64) = (a.into(), b.into());
        a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
    });
}
