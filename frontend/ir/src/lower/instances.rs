//! The generic code that Go compiles whether it is needed or not. No run uses it, but `-m` reports on it.

use goesc_check::{PackageId, TypeId};
use goesc_syntax::Id;

use super::assign::detour_nodes;
use super::call::STATIC_DICTIONARY;
use super::{Builder, Lowerer, Recipe};
use crate::{Callee, Func, FuncId, FuncKind, Stmt, VarId};

impl Lowerer<'_> {
    /// Declares every method of each instance of the package's generic types, from the type with index `next` on.
    pub fn instantiate_methods(&mut self, package: PackageId, next: &mut usize) {
        while *next < self.checker.types.count() {
            let (ty, types) = (TypeId::from_index(*next), &mut self.checker.types);
            *next += 1;
            let is_generic =
                types.named(ty).is_some_and(|decl| decl.package == Some(package) && !decl.params.is_empty());
            if !is_generic || types.has_params(ty) {
                continue;
            }
            let pointer = types.pointer(ty);
            for method in self.checker.method_set(pointer).iter().filter(|method| method.path.is_empty()) {
                method.func.map(|object| self.declared(object, Some(method.type_args.clone())));
            }
        }
    }

    /// Go shares the code of instances, and makes for each a function that only calls that code with a dictionary.
    pub fn instance_entry(&mut self, instance: FuncId) {
        if self.derived.get(&instance) == Some(&true) && !self.ir.funcs[instance].has_receiver {
            return;
        }
        let Func { name, package, pos, type_args, params, results, no_inline, .. } = &self.ir.funcs[instance];
        let types = |vars: &[VarId]| vars.iter().map(|&var| self.ir.vars[var].ty).collect::<Vec<_>>();
        let (params, results) = (types(params), types(results));
        let entry =
            Func::new(name.clone(), *package, *pos, FuncKind::Wrapper, self.traits(*package, Some(*package), name));
        let entry =
            self.ir.funcs.push(Func { instance: true, type_args: type_args.clone(), no_inline: *no_inline, ..entry });
        self.invent_signature(entry, &params, &results);
        self.recipes.insert(entry, Recipe::Enter(instance));
    }
}

impl Builder<'_, '_> {
    pub(super) fn enter(mut self, instance: FuncId) -> Vec<Stmt> {
        let (pos, results) = (self.func().pos, self.func().results.len());
        let args = self.func().params.iter().map(|&param| self.var(param, pos)).collect();
        self.charge(STATIC_DICTIONARY + if results > 1 { detour_nodes(results) } else { 0 });
        vec![self.final_call(Callee::Static(instance), args, pos)]
    }
}
