//! The work of the instructions on interfaces.
//!
//! An interface holds a type descriptor, and each descriptor has a table of answers indexed by selector: the function
//! for a method's name, or whether the type implements an interface. It is filled in as questions are asked.

use goesc_check::TypeId;
use goesc_ir::MethodName;
use goesc_runtime::{Address, Any, Type, TypeDesc, compare};
use goesc_syntax::Symbol;

use super::{Cpu, Exit};
use crate::bytecode::{Function, Selector, Source};
use crate::machine::{Machine, Trap};

const IMPLEMENTS: usize = 1;
const LACKS_A_METHOD: usize = 2;

#[inline(always)]
pub(crate) unsafe fn dynamic_type(word: u64) -> Option<Type> {
    // SAFETY: the first word of an interface is nil or a descriptor.
    unsafe { (word as *const TypeDesc).as_ref() }
}

#[inline(always)]
pub(crate) unsafe fn implements(machine: &mut Machine, dynamic: u64, selector: u32) -> bool {
    // SAFETY: the module's contract.
    let Some(ty) = (unsafe { dynamic_type(dynamic) }) else { return false };
    match ty.method(selector) {
        0 => machine.answer(ty, selector) == IMPLEMENTS,
        known => known == IMPLEMENTS,
    }
}

#[inline(always)]
pub(crate) unsafe fn equal(cpu: &mut Cpu, dynamic: u64, a: u64, b: u64) -> Result<bool, Exit> {
    // SAFETY: the operands are the words of two interfaces.
    cpu.check(unsafe {
        let ty = dynamic_type(dynamic);
        compare::equal_interfaces(Any { ty, data: a as Address }, Any { ty, data: b as Address })
    })
}

pub(crate) unsafe fn assertion_failed(cpu: &mut Cpu, dynamic: u64, interface: u32, wanted: u32) -> Exit {
    // SAFETY: the module's contract.
    let have = unsafe { dynamic_type(dynamic) };
    cpu.machine.trap(Trap::Assertion { interface: TypeId(interface), have, want: TypeId(wanted) }).into()
}

impl Machine<'_> {
    /// The method whose first parameter is the data word of an interface that holds a `ty`.
    pub(crate) fn method(&mut self, ty: Type, name: MethodName) -> Option<&'static Function> {
        let func = self.program.method(TypeId(ty.id), name)?;
        Some(self.code.function(Source::Go(func)))
    }

    pub(crate) fn missing_method(&mut self, ty: Type, interface: TypeId) -> Option<Symbol> {
        self.program.checker_mut().missing_method(TypeId(ty.id), interface).map(|name| name.symbol)
    }

    /// Works out an entry of a descriptor's table.
    #[cold]
    pub(super) fn answer(&mut self, ty: Type, selector: u32) -> usize {
        let answer = match self.code.selector_meaning(selector) {
            Selector::Method(name) => {
                std::ptr::from_ref(self.method(ty, name).expect("the dynamic type implements the interface")) as usize
            }
            Selector::Interface(interface) => self.missing_method(ty, interface).map_or(IMPLEMENTS, |_| LACKS_A_METHOD),
        };
        ty.set_method(selector, answer);
        answer
    }
}
