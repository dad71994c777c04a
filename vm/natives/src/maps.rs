//! Package maps.

use goesc_runtime::map::{self, MapType};
use goesc_runtime::{Any, Dynamic, Kind, OutOfMemory};

use crate::{Env, Metered, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "clone" => clone)
}

fn clone(env: &mut Env, original: Dynamic) -> Result<Metered<Any>, OutOfMemory> {
    let ty = MapType::of(original.ty.filter(|ty| ty.kind == Kind::Map).expect("the value is a map"));
    // SAFETY: a map is pointer-shaped, so it is the interface's data word.
    let (copy, bytes) = unsafe {
        (map::clone(&mut env.heap, ty, original.data.cast(), env.booking)?, map::bytes(ty, original.data.cast()))
    };
    Ok(Metered { value: Any { data: copy.cast(), ..*original }, bytes })
}
