//! The work of the instructions on interfaces.
//!
//! An interface holds a type descriptor, and each descriptor has a table of answers indexed by selector: the function
//! for a method's name, or whether the type implements an interface. It is filled in as questions are asked.

use goesc_check::TypeId;
use goesc_code::Selector;
use goesc_runtime::{Address, Any, Type, TypeDesc, compare};

use super::{Cpu, Exit};
use crate::machine::{Machine, Trap};

#[inline(always)]
pub unsafe fn dynamic_type(word: u64) -> Option<Type> {
    // SAFETY: the first word of an interface is nil or a descriptor.
    unsafe { (word as *const TypeDesc).as_ref() }
}

#[inline(always)]
pub unsafe fn implements(machine: &mut Machine, dynamic: u64, selector: u32) -> bool {
    // SAFETY: the module's contract.
    let Some(ty) = (unsafe { dynamic_type(dynamic) }) else { return false };
    match ty.method(selector) {
        0 => machine.image.answer(&mut machine.front, ty, selector) == Selector::IMPLEMENTS,
        known => known == Selector::IMPLEMENTS,
    }
}

#[inline(always)]
pub unsafe fn equal(cpu: &mut Cpu, dynamic: u64, a: u64, b: u64) -> Result<bool, Exit> {
    // SAFETY: the operands are the words of two interfaces.
    cpu.check(unsafe {
        let ty = dynamic_type(dynamic);
        compare::equal_interfaces(Any { ty, data: a as Address }, Any { ty, data: b as Address })
    })
}

pub unsafe fn assertion_failed(cpu: &mut Cpu, dynamic: u64, interface: u32, wanted: u32) -> Exit {
    // SAFETY: the module's contract.
    let have = unsafe { dynamic_type(dynamic) };
    cpu.machine.scheduler.trap(Trap::Assertion { interface: TypeId(interface), have, want: TypeId(wanted) }).into()
}
