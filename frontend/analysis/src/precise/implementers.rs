//! Finds what an interface call may run when its receiver comes from the world, as it does out of a pool.
//!
//! If the method's name or signature belongs to a package outside the standard library, only such packages can declare
//! it, and all their declarations are known. A promoted method leads to one of those.

use goesc_check::{TypeId, TypeKind, Types};
use goesc_ir::MethodName;
use goesc_ir::traits::table::GENERIC_METHODS;

use super::explore::Explorer;

/// Past this many, one of them is likely to keep the arguments anyway.
const MOST_IMPLEMENTERS: usize = 24;

impl Explorer<'_, '_> {
    /// The receiver types of all the methods that have this name and signature, if they can be known.
    pub fn implementers(&mut self, name: MethodName, signature: TypeId) -> Option<Vec<TypeId>> {
        let program = &mut *self.program;
        let find = || {
            let is_outside = |package| !program.checker().origin(package).is_standard();
            let is_foreign = name.package.is_some_and(is_outside)
                || !GENERIC_METHODS.contains(&name.name.as_str()) && mentions(program.types(), signature, &is_outside);
            let receivers =
                is_foreign.then(|| program.checker_mut().receivers_outside_library(name.into(), signature))??;
            (receivers.len() <= MOST_IMPLEMENTERS).then_some(receivers)
        };
        self.shelf.implementers.entry((name, signature)).or_insert_with(find).clone()
    }
}

/// Whether a type is written with one that such a package declares.
fn mentions(types: &Types, ty: TypeId, is_wanted: &impl Fn(goesc_check::PackageId) -> bool) -> bool {
    match types.kind(ty) {
        TypeKind::Named { decl, .. } => types.decl(*decl).package.is_some_and(is_wanted),
        TypeKind::Func(func) => func.params.iter().chain(func.results.iter()).any(|&ty| mentions(types, ty, is_wanted)),
        _ => types.elem(ty).is_some_and(|elem| mentions(types, elem, is_wanted)),
    }
}
