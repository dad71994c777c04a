//! Natives of package `errors`.

use goesc_runtime::Any;

use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "isComparable" => |error: Any| error.ty.is_none_or(|ty| ty.comparable))
}
