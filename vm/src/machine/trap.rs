//! Run-time panics: what an instruction records when it fails, and how that becomes a call of Go's `panic`.

use goesc_check::{TypeId, TypeStyle};
use goesc_runtime::channel::MakeError;
use goesc_runtime::compare::Uncomparable;
use goesc_runtime::map::MapError;
use goesc_runtime::slices::SliceError;
use goesc_runtime::{OutOfMemory, Type};

use super::{Machine, Stop};

#[derive(Clone, Copy, Debug)]
pub enum Trap {
    NilDeref,
    DivideByZero,
    NegativeShift,
    /// `x` is out of the range that `y` bounds. Unless `unsigned`, `x` may be negative.
    Bounds {
        kind: BoundsKind,
        x: u64,
        y: u64,
        unsigned: bool,
    },
    Assertion {
        interface: TypeId,
        have: Option<Type>,
        want: TypeId,
    },
    UnsafeSliceLen,
    UnsafeSliceNil,
    UnsafeStringLen,
    UnsafeStringNil,
    MakeSliceLen,
    MakeSliceCap,
    GrowSliceLen,
    MakeChanSize,
    NilMap,
    Unhashable(Type),
    UnhashableInEmpty(Type),
    Uncomparable(Type),
    SendOnClosed,
    CloseOfClosed,
    CloseOfNil,
    /// A fatal error, which nothing can recover.
    OutOfMemory,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundsKind {
    /// `s[x]`, of length `y`.
    Index,
    /// `s[:x]`, of length or capacity `y`.
    SliceHighLen,
    SliceHighCap,
    /// `s[x:y]`.
    SliceLow,
    /// `s[::x]`, of length or capacity `y`.
    Slice3MaxLen,
    Slice3MaxCap,
    /// `s[:x:y]`.
    Slice3High,
    /// `s[x:y:]`.
    Slice3Low,
    /// `[x]T(s)`, of length `y`.
    Convert,
}

/// The Go type of the panic's value. Package `runtime` has the same numbers.
#[derive(Clone, Copy)]
pub(crate) enum ErrorType {
    Prefixed,
    Plain,
    Bounds,
    Assertion,
}

impl From<OutOfMemory> for Trap {
    fn from(_: OutOfMemory) -> Trap {
        Trap::OutOfMemory
    }
}

impl From<Uncomparable> for Trap {
    fn from(Uncomparable(ty): Uncomparable) -> Trap {
        Trap::Uncomparable(ty)
    }
}

impl From<SliceError> for Trap {
    fn from(error: SliceError) -> Trap {
        match error {
            SliceError::LenOutOfRange => Trap::MakeSliceLen,
            SliceError::CapOutOfRange => Trap::MakeSliceCap,
            SliceError::TooLongToGrow => Trap::GrowSliceLen,
            SliceError::OutOfMemory => Trap::OutOfMemory,
        }
    }
}

impl From<MapError> for Trap {
    fn from(error: MapError) -> Trap {
        match error {
            MapError::NilMap => Trap::NilMap,
            MapError::Unhashable(ty) => Trap::Unhashable(ty),
            MapError::UnhashableInEmpty(ty) => Trap::UnhashableInEmpty(ty),
            MapError::OutOfMemory => Trap::OutOfMemory,
        }
    }
}

impl From<MakeError> for Trap {
    fn from(error: MakeError) -> Trap {
        match error {
            MakeError::SizeOutOfRange => Trap::MakeChanSize,
            MakeError::OutOfMemory => Trap::OutOfMemory,
        }
    }
}

impl Machine<'_> {
    /// Records why the running instruction failed.
    #[cold]
    pub fn trap(&mut self, trap: Trap) -> Stop {
        self.scheduler.running_mut().trap = Some(Box::new(trap));
        Stop::Trapped
    }

    /// Calls `runtime.raise` on top of the failed instruction. It fetches the trap and panics, so it never returns.
    #[cold]
    pub(super) fn raise(&mut self) -> Result<(), Stop> {
        if let Some(Trap::OutOfMemory) = self.scheduler.running().trap.as_deref() {
            return Err(self.out_of_memory());
        }
        let raise = self.raiser.map_or_else(|| self.runtime_func_value("raise"), Ok)?;
        self.raiser = Some(raise);
        let launcher = self.launcher().compiled();
        let caller_size = self.code.function_at(self.ip).compiled().frame_size;
        let frame = self.frame_for_call(self.fp, caller_size, launcher.frame_size as usize)?;
        // SAFETY: the frame has a launcher's size.
        (self.ip, self.fp) = (unsafe { self.launch(frame, raise, (self.ip, self.fp)) }, frame);
        let goroutine = self.scheduler.running_mut();
        goroutine.raising = goroutine.trap.take();
        Ok(())
    }

    /// The type and text of the error for a trap.
    pub(crate) fn describe(&mut self, trap: Trap) -> (ErrorType, String) {
        let prefixed = |text: &str| (ErrorType::Prefixed, text.to_owned());
        let plain = |text: &str| (ErrorType::Plain, text.to_owned());
        match trap {
            Trap::NilDeref => prefixed("invalid memory address or nil pointer dereference"),
            Trap::DivideByZero => prefixed("integer divide by zero"),
            Trap::NegativeShift => prefixed("negative shift amount"),
            Trap::Bounds { kind, x, y, unsigned } => (ErrorType::Bounds, bounds_text(kind, x, y, unsigned)),
            Trap::Assertion { interface, have, want } => {
                (ErrorType::Assertion, self.assertion_text(interface, have, want))
            }
            Trap::UnsafeSliceLen => prefixed("unsafe.Slice: len out of range"),
            Trap::UnsafeSliceNil => prefixed("unsafe.Slice: ptr is nil and len is not zero"),
            Trap::UnsafeStringLen => prefixed("unsafe.String: len out of range"),
            Trap::UnsafeStringNil => prefixed("unsafe.String: ptr is nil and len is not zero"),
            Trap::MakeSliceLen => prefixed("makeslice: len out of range"),
            Trap::MakeSliceCap => prefixed("makeslice: cap out of range"),
            Trap::GrowSliceLen => prefixed("growslice: len out of range"),
            Trap::MakeChanSize => plain("makechan: size out of range"),
            Trap::NilMap => plain("assignment to entry in nil map"),
            Trap::Unhashable(ty) => prefixed(&format!("hash of unhashable type {}", self.type_name(TypeId(ty.id)))),
            Trap::UnhashableInEmpty(ty) => {
                plain(&format!("hash of unhashable type: {}", self.type_name(TypeId(ty.id))))
            }
            Trap::Uncomparable(ty) => {
                prefixed(&format!("comparing uncomparable type {}", self.type_name(TypeId(ty.id))))
            }
            Trap::SendOnClosed => plain("send on closed channel"),
            Trap::CloseOfClosed => plain("close of closed channel"),
            Trap::CloseOfNil => plain("close of nil channel"),
            Trap::OutOfMemory => unreachable!("running out of memory is fatal"),
        }
    }

    pub(crate) fn type_name(&self, ty: TypeId) -> String {
        self.types().display(ty, TypeStyle::Reflect)
    }

    fn assertion_text(&mut self, interface: TypeId, have: Option<Type>, want: TypeId) -> String {
        let wanted = self.type_name(want);
        let to_interface = self.types().is_interface(want);
        let source = if to_interface { "interface".to_owned() } else { self.type_name(interface) };
        let Some(have) = have.map(|ty| TypeId(ty.id)) else { return format!("{source} is nil, not {wanted}") };
        let had = self.type_name(have);
        if let Some(method) = to_interface.then(|| self.program.checker_mut().missing_method(have, want)).flatten() {
            return format!("{had} is not {wanted}: missing method {}", method.symbol);
        }
        let package = |ty| match self.types().kind(ty) {
            // An unnamed struct belongs to the package of its unexported fields.
            goesc_check::TypeKind::Struct(fields) => fields.iter().find_map(|field| field.name.package),
            _ => self.types().named(ty).and_then(|declaration| declaration.package),
        };
        let hint = match (had == wanted, package(have) == package(want)) {
            (false, _) => "",
            (true, true) => " (types from different scopes)",
            (true, false) => " (types from different packages)",
        };
        format!("{source} is {had}, not {wanted}{hint}")
    }
}

fn bounds_text(kind: BoundsKind, x: u64, y: u64, unsigned: bool) -> String {
    let negative = !unsigned && (x as i64) < 0;
    let x = if negative { (x as i64).to_string() } else { x.to_string() };
    // A negative operand is wrong whatever bounds it, so the bound is left out.
    let bound = |before: &str| if negative { String::new() } else { format!("{before}{y}") };
    let (length, capacity, y) = (bound(" with length "), bound(" with capacity "), bound(""));
    let operands = match kind {
        BoundsKind::Index => return format!("index out of range [{x}]{length}"),
        BoundsKind::Convert => {
            return format!("cannot convert slice{length} to array or pointer to array with length {x}");
        }
        BoundsKind::SliceHighLen => format!("[:{x}]{length}"),
        BoundsKind::SliceHighCap => format!("[:{x}]{capacity}"),
        BoundsKind::SliceLow => format!("[{x}:{y}]"),
        BoundsKind::Slice3MaxLen => format!("[::{x}]{length}"),
        BoundsKind::Slice3MaxCap => format!("[::{x}]{capacity}"),
        BoundsKind::Slice3High => format!("[:{x}:{y}]"),
        BoundsKind::Slice3Low => format!("[{x}:{y}:]"),
    };
    format!("slice bounds out of range {operands}")
}
