//! Run-time panics: what an instruction records when it fails, and the error that Go code then sees.

use goesc_check::TypeId;
use goesc_code::BoundsKind;
use goesc_runtime::channel::MakeError;
use goesc_runtime::compare::Uncomparable;
use goesc_runtime::map::MapError;
use goesc_runtime::slices::SliceError;
use goesc_runtime::{OutOfMemory, Type};

use crate::frontend::{FrontEnd, type_id};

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
    /// This and the next are fatal errors, which nothing can recover.
    OutOfMemory,
    /// An operation on a channel of a `synctest` bubble that the goroutine is not in.
    OutsideBubble(&'static str),
}

/// The Go type of the panic's value. Package `runtime` has the same numbers.
#[derive(Clone, Copy)]
pub enum ErrorType {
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

impl Trap {
    /// The type and text of the error.
    pub fn describe(self, front: &mut FrontEnd) -> (ErrorType, String) {
        let prefixed = |text: &str| (ErrorType::Prefixed, text.to_owned());
        let plain = |text: &str| (ErrorType::Plain, text.to_owned());
        match self {
            Trap::NilDeref => prefixed("invalid memory address or nil pointer dereference"),
            Trap::DivideByZero => prefixed("integer divide by zero"),
            Trap::NegativeShift => prefixed("negative shift amount"),
            Trap::Bounds { kind, x, y, unsigned } => (ErrorType::Bounds, bounds_text(kind, x, y, unsigned)),
            Trap::Assertion { interface, have, want } => {
                (ErrorType::Assertion, assertion_text(front, interface, have, want))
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
            Trap::Unhashable(ty) => prefixed(&format!("hash of unhashable type {}", front.type_name(type_id(ty)))),
            Trap::UnhashableInEmpty(ty) => plain(&format!("hash of unhashable type: {}", front.type_name(type_id(ty)))),
            Trap::Uncomparable(ty) => {
                prefixed(&format!("comparing uncomparable type {}", front.type_name(type_id(ty))))
            }
            Trap::SendOnClosed => plain("send on closed channel"),
            Trap::CloseOfClosed => plain("close of closed channel"),
            Trap::CloseOfNil => plain("close of nil channel"),
            Trap::OutOfMemory | Trap::OutsideBubble(_) => unreachable!("a fatal error is not raised"),
        }
    }
}

fn assertion_text(front: &mut FrontEnd, interface: TypeId, have: Option<Type>, want: TypeId) -> String {
    let wanted = front.type_name(want);
    let to_interface = front.types().is_interface(want);
    let source = if to_interface { "interface".to_owned() } else { front.type_name(interface) };
    let Some(have) = have.map(type_id) else { return format!("{source} is nil, not {wanted}") };
    let had = front.type_name(have);
    if let Some(method) = to_interface.then(|| front.missing_method(have, want)).flatten() {
        return format!("{had} is not {wanted}: missing method {method}");
    }
    let package = |ty| match front.types().kind(ty) {
        // An unnamed struct belongs to the package of its unexported fields.
        goesc_check::TypeKind::Struct(fields) => fields.iter().find_map(|field| field.name.package),
        _ => front.types().named(ty).and_then(|declaration| declaration.package),
    };
    let hint = match (had == wanted, package(have) == package(want)) {
        (false, _) => "",
        (true, true) => " (types from different scopes)",
        (true, false) => " (types from different packages)",
    };
    format!("{source} is {had}, not {wanted}{hint}")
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
