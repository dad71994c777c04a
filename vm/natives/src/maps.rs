//! Package maps.

use goesc_runtime::map::{self, MapType};
use goesc_runtime::{Any, OutOfMemory};

use crate::{Env, Metered, Native, natives};

pub(crate) fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "clone" => clone)
}

fn clone(env: &mut Env, original: Any) -> Result<Metered<Any>, OutOfMemory> {
    let ty = MapType::of(original.ty.expect("the value is a map"));
    // SAFETY: a map is pointer-shaped, so it is the interface's data word.
    let (copy, bytes) = unsafe {
        (map::clone(&mut env.heap, ty, original.data.cast(), env.row)?, map::bytes(ty, original.data.cast()))
    };
    Ok(Metered { value: Any { data: copy.cast(), ..original }, bytes })
}
