//! Natives of package `reflect`.

mod construct;
mod describe;
mod tag;
mod values;

use goesc_natives::{Native, natives};

use crate::machine::Machine;
pub(super) use describe::{FieldDetails, details};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    describe::find(name)
        .or_else(|| construct::find(name))
        .or_else(|| values::find(name))
        .or_else(|| natives!(name, "findTag" => tag::find_tag))
}
