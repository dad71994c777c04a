//! Names the registers of variables, if the compiler has been asked for that.

use goesc_code::variables::{Name, Part};
use goesc_ir::{FuncId, VarId};

use super::Translator;
use super::value::Storage;

impl Translator<'_, '_> {
    /// Notes that the variable belongs to the inlined call that is being translated, if there is one.
    pub(super) fn note_owner(&mut self, var: VarId) {
        if let Some(inside) = self.builder.at.inside.filter(|_| self.compiler.options.names_registers) {
            self.inlined_vars.insert(var, self.builder.graph.inlined_calls[inside].callee);
        }
    }

    /// `func` has been translated whole.
    pub(super) fn name_registers(&mut self, func: FuncId) {
        for (var, storage) in std::mem::take(&mut self.vars) {
            if !self.ir.vars[var].is_named_in_source() {
                continue;
            }
            let name = Name { var, func: self.inlined_vars.get(&var).copied().unwrap_or(func), part: Part::Address };
            match storage {
                Storage::Memory(pointer) => self.builder.graph.names.add(pointer, name),
                Storage::Registers(registers) => {
                    let leaves = self.leaves(self.ir.vars[var].ty).expect("the variable is in registers");
                    for (&reg, leaf) in registers.iter().zip(&*leaves) {
                        self.builder.graph.names.add(reg, Name { part: Part::At(leaf.offset as u32), ..name });
                    }
                }
            }
        }
    }
}
