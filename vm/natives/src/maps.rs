//! Package maps.

use goesc_runtime::map::{self, MapType};
use goesc_runtime::{Any, OutOfMemory};

use crate::{Env, Native, natives};

pub(crate) fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "clone" => clone)
}

fn clone(env: &mut Env, original: Any) -> Result<Any, OutOfMemory> {
    let ty = MapType::of(original.ty.expect("the value is a map"));
    // SAFETY: a map is pointer-shaped, so it is the interface's data word.
    let copy = unsafe { map::clone(&mut env.heap, ty, original.data.cast(), env.row) };
    // Keys that are in a map can be hashed, which leaves one way to fail.
    Ok(Any { data: copy.map_err(|_| OutOfMemory)?.cast(), ..original })
}
