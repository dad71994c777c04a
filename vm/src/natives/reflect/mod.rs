//! Natives of package `reflect`.
//!
//! The Go half checks kinds and bounds before it calls one, so each trusts that a pointer leads to a value of the
//! type that comes with it.

mod construct;
mod describe;
mod tag;
mod values;

use goesc_check::TypeId;
use goesc_natives::{Native, natives};
use goesc_runtime::Type;

use crate::machine::Machine;
pub(super) use describe::{FieldDetails, details};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    describe::find(name)
        .or_else(|| construct::find(name))
        .or_else(|| values::find(name))
        .or_else(|| natives!(name, "findTag" => tag::find_tag))
}

pub(super) fn type_id(ty: Type) -> TypeId {
    TypeId(ty.id)
}
