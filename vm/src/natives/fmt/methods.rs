//! Which method, if any, prints a value.

use goesc_check::{TypeId, Types};
use goesc_natives::fmt::Directive;
use goesc_runtime::{Kind, Type};

use crate::frontend::type_id;
use crate::machine::Machine;
use crate::natives::reflect::details;

/// The values of Go's `method`.
#[derive(Clone, Copy)]
pub enum Method {
    String = 1,
    Error,
    GoString,
    Format,
}

/// What fmt needs to know of a type.
#[derive(Clone, Copy, Default)]
pub struct Printing {
    pub is_error: bool,
    pub is_reflect_value: bool,
    is_stringer: bool,
    is_go_stringer: bool,
    is_formatter: bool,
}

impl Printing {
    pub(super) fn of(machine: &mut Machine, ty: Type) -> Printing {
        if ty.unnamed.get() && ty.kind != Kind::Pointer && ty.kind != Kind::Struct {
            return Printing::default();
        }
        *details(machine, ty).printing.get_or_init(|| Printing::work_out(machine, type_id(ty)))
    }

    fn work_out(machine: &mut Machine, ty: TypeId) -> Printing {
        let front = &mut machine.front;
        let [error, string, go_string, format] =
            ["Error", "String", "GoString", "Format"].map(|name| front.method_type(ty, name));
        let gives_text = Some(front.intern(|types| types.func(&[], &[TypeId::STRING], false)));
        let types = front.types();
        let format = format.and_then(|format| types.signature(format)).filter(|format| format.results.is_empty());
        Printing {
            is_error: error == gives_text,
            is_reflect_value: is_named(types, ty, "reflect", "Value"),
            is_stringer: string == gives_text,
            is_go_stringer: go_string == gives_text,
            is_formatter: format.is_some_and(
                |format| matches!(*format.params, [state, TypeId::RUNE] if is_named(types, state, "fmt", "State")),
            ),
        }
    }

    pub(super) fn method(self, directive: &Directive, verb: char) -> Option<Method> {
        if self.is_formatter {
            Some(Method::Format)
        } else if directive.with_go_syntax {
            self.is_go_stringer.then_some(Method::GoString)
        } else if !matches!(verb, 'v' | 's' | 'q' | 'x' | 'X') {
            None
        } else if self.is_error {
            Some(Method::Error)
        } else {
            self.is_stringer.then_some(Method::String)
        }
    }
}

fn is_named(types: &Types, ty: TypeId, path: &str, name: &str) -> bool {
    let is_in_package = |package| types.package(package).path == path;
    types.named(ty).is_some_and(|decl| decl.name == name && decl.package.is_some_and(is_in_package))
}
