//! Why something escapes, in a few plain words.

use goesc_ir::SiteKind;

use super::Printer;
use crate::escape::{Ending, Exit, Holder};

/// For an object whose way ends at `ending`. It is `held` if another object that escapes points to it.
pub fn reason(printer: &Printer, ending: Ending, held: bool) -> String {
    let fate = match ending {
        Ending::Heap { exit, .. } => exit_words(printer, exit),
        Ending::Returned(_) => "returned".to_owned(),
        Ending::Outlived(Holder::Var(var)) => format!("assigned to {}, which outlives it", printer.var(var)),
        Ending::Outlived(_) => "kept past the end of its loop or closure".to_owned(),
    };
    if held { format!("held by an object that is {fate}") } else { fate }
}

fn exit_words(printer: &Printer, exit: Exit) -> String {
    let words = match exit {
        Exit::Global(global) => {
            return format!("stored in the package variable {}", printer.qualified(&printer.ir.globals[global].name));
        }
        Exit::Callee { callee, .. } => return format!("passed to {}", printer.func_value(callee, false)),
        Exit::InterfaceMethod(method) => return format!("passed to the interface method {method}"),
        Exit::ThroughPointer => "stored through a pointer",
        Exit::SliceElement => "stored in a slice",
        Exit::MapKey | Exit::MapLiteralKey => "used as a map key",
        Exit::MapValue | Exit::MapLiteralValue => "stored in a map",
        Exit::Channel => "sent on a channel",
        Exit::Appended | Exit::AppendedSlice => "appended to a slice",
        Exit::Regrown => "in a slice that is appended to",
        Exit::Copied => "copied to a slice",
        Exit::Panic => "passed to panic",
        Exit::Goroutine => "used by a goroutine",
        Exit::RepeatedDefer => "deferred in a loop",
        Exit::FuncValue => "passed to a func value",
        Exit::GenericMethod(_) => "passed to a method of a type parameter",
        Exit::MethodValue => "returned by a method value",
        Exit::Uintptr => "converted to a uintptr",
        Exit::TooLarge => "too large for the stack",
    };
    words.to_owned()
}

/// For a site that doesn't escape, or that the analysis doesn't look at. Some of those allocate all the same.
pub fn reason_for_staying(kind: SiteKind) -> &'static str {
    match kind {
        SiteKind::MakeChan => "channels are always on the heap",
        SiteKind::MapInsert => "the map grows",
        SiteKind::Append => "does not escape, but append grows it on the heap past 32 bytes",
        SiteKind::Concat | SiteKind::StringConversion => "does not escape, but uses the heap past a length of 32",
        _ => "does not escape",
    }
}
