//! Names the limit of Go's analysis that sent a site to the heap, when the precise one has found it a better place.

use goesc_ir::{FuncId, SiteId, SiteKind};

use crate::{Cause, Ending, Exit, Program, Rule, Sink};

/// Each callee's cause is followed into the next, which in a recursion may go round.
const DEEPEST: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Limit {
    InterfaceCall,
    FuncValue,
    LibraryArgument,
    IndirectStore,
    Container,
    Goroutine,
    Returned,
    OuterVariable,
    RunTimeSize,
    FixedSize,
    MergedFlows,
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Limit::InterfaceCall => "interface call",
            Limit::FuncValue => "func value",
            Limit::LibraryArgument => "library argument",
            Limit::IndirectStore => "indirect store",
            Limit::Container => "container",
            Limit::Goroutine => "goroutine",
            Limit::Returned => "returned",
            Limit::OuterVariable => "one slot a site",
            Limit::RunTimeSize => "run-time size",
            Limit::FixedSize => "size limit",
            Limit::MergedFlows => "merged fields",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Limit::InterfaceCall => {
                "Go assumes that a method called through an interface keeps its receiver and arguments."
            }
            Limit::FuncValue => "Go assumes that a function called through a func value keeps its arguments.",
            Limit::LibraryArgument => "Go judges a library function once for all callers, by the worst that it may do.",
            Limit::IndirectStore => "Go assumes that whatever is stored through a pointer outlives the frame.",
            Limit::Container => "Go assumes that whatever is put in a slice, map or channel outlives the frame.",
            Limit::Goroutine => "Go assumes that a goroutine outlives the function that starts it.",
            Limit::Returned => "Go can put a result in the caller's frame only by inlining the call.",
            Limit::OuterVariable => {
                "Go has one frame slot for a site, so no object may outlive its iteration or closure."
            }
            Limit::RunTimeSize => {
                "Go's frames have a fixed size, so channels and what grows past a small buffer use the heap."
            }
            Limit::FixedSize => "Go keeps large objects out of frames, even if they don't escape.",
            Limit::MergedFlows => {
                "Go tells neither the fields of a variable apart nor its assignments, so if one escapes, they all do."
            }
        }
    }

    pub(crate) fn of(program: &Program, site: SiteId) -> Limit {
        let is_growth = matches!(program.ir().sites[site].kind, SiteKind::MapInsert | SiteKind::MakeChan);
        match program.cause(site) {
            _ if program.go_rule(site) == Some(Rule::LargeCopy) => Limit::FixedSize,
            _ if matches!(program.go_rule(site), Some(Rule::MovedSlice { .. })) => Limit::Returned,
            Some(cause) if !is_growth => Limit::behind(program, &cause, 0),
            _ => Limit::RunTimeSize,
        }
    }

    fn behind(program: &Program, cause: &Cause, depth: usize) -> Limit {
        let exit = match cause.ending {
            Ending::Returned(_) => return Limit::Returned,
            Ending::Outlived(_) => return Limit::OuterVariable,
            Ending::Heap { exit, .. } => exit,
        };
        match exit {
            Exit::InterfaceMethod(_) | Exit::GenericMethod(_) => Limit::InterfaceCall,
            Exit::FuncValue | Exit::MethodValue => Limit::FuncValue,
            Exit::ThroughPointer => Limit::IndirectStore,
            Exit::SliceElement
            | Exit::MapKey
            | Exit::MapValue
            | Exit::MapLiteralKey
            | Exit::MapLiteralValue
            | Exit::Channel
            | Exit::Appended
            | Exit::Regrown
            | Exit::AppendedSlice
            | Exit::Copied => Limit::Container,
            Exit::Goroutine => Limit::Goroutine,
            Exit::RepeatedDefer => Limit::OuterVariable,
            Exit::TooLarge => Limit::FixedSize,
            Exit::Callee { callee, index } => Limit::in_callee(program, callee, index, depth),
            // These are real ways out, so it is something else in the same value that takes them.
            Exit::Global(_) | Exit::Panic | Exit::Uintptr => Limit::MergedFlows,
        }
    }

    fn in_callee(program: &Program, callee: FuncId, index: u32, depth: usize) -> Limit {
        if !program.is_user_code(callee) {
            return Limit::LibraryArgument;
        }
        if depth >= DEEPEST {
            return Limit::MergedFlows;
        }
        let cause = program.parameter_cause(callee, index as usize, Sink::Heap);
        cause.map_or(Limit::MergedFlows, |cause| Limit::behind(program, &cause, depth + 1))
    }
}
