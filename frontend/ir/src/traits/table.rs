//! The one table of what is special about the members of the standard library, by package and name.
//!
//! It serves whether a package is built in or read from Go's own source, which can carry no directive of ours. It is
//! static data, so a run has nothing to set up.

use goesc_check::{Field, TypeId, Types};

use super::Intrinsic::*;
use super::Maker::*;
use super::Use::*;
use super::{Ending, Intrinsic, Maker, Model, Use};
use Fact::*;

/// Each sets the field of [`Traits`](super::Traits) that has a like name, and is explained there.
#[derive(Debug)]
pub enum Fact {
    Instruction(Intrinsic),
    NeverReturns,
    Panic,
    Pure,
    CheapInGo,
    CopiesStrings,
    AllocatesNothingInGo,
    Amortized,
    ReturnsArgument,
    OutdoesSummary,
    JoinsGoroutines,
    Modelled(Model),
    Makes(Maker),
    EndsWith(Ending),
}

/// A fact, and the functions that it is true of, spelled as in a stack trace but without their package.
pub type Row = (Fact, &'static [&'static str]);

const fn model(params: &'static [Use], maker: Option<Maker>) -> Fact {
    Modelled(Model { params, maker })
}

/// Each package's path, with its rows. Where Go's own package has a function of the same name, the fact must be true of
/// that one too.
#[rustfmt::skip]
pub static FUNCTIONS: &[(&str, &[Row])] = &[
    ("encoding/binary", &[
        (CheapInGo, &["bigEndian.Uint16", "bigEndian.Uint32", "bigEndian.Uint64"]),
        (CheapInGo, &["bigEndian.PutUint16", "bigEndian.PutUint32", "bigEndian.PutUint64"]),
        (CheapInGo, &["bigEndian.AppendUint16", "bigEndian.AppendUint32", "bigEndian.AppendUint64"]),
        (CheapInGo, &["littleEndian.Uint16", "littleEndian.Uint32", "littleEndian.Uint64"]),
        (CheapInGo, &["littleEndian.PutUint16", "littleEndian.PutUint32", "littleEndian.PutUint64"]),
        (CheapInGo, &["littleEndian.AppendUint16", "littleEndian.AppendUint32", "littleEndian.AppendUint64"]),
    ]),
    ("errors", &[
        (model(&[Searched, Inert], None), &["As"]),
    ]),
    ("fmt", &[
        (model(&[Printed], None), &["Print", "Println"]),
        (model(&[Inert, Printed], None), &["Printf"]),
        (model(&[Kept, Scanned], None), &["Fscan", "Fscanln"]),
        (model(&[Kept, Kept, Scanned], None), &["Fscanf"]),
        (model(&[], None), &["newPrinter"]),
        (model(&[Kept, Inert, Printed], None), &["(*printer).format"]),
        (model(&[Kept, Printed, Inert], None), &["(*printer).list"]),
    ]),
    ("internal/abi", &[
        (CopiesStrings, &["EscapeNonString[...]"]),
        (CheapInGo, &["EscapeNonString[...]", "NoEscape"]),
        (ReturnsArgument, &["NoEscape"]),
    ]),
    ("internal/byteorder", &[
        (CheapInGo, &["BEUint16", "BEUint32", "BEUint64", "LEUint16", "LEUint32", "LEUint64"]),
        (CheapInGo, &["BEPutUint16", "BEPutUint32", "BEPutUint64", "LEPutUint16", "LEPutUint32", "LEPutUint64"]),
        (CheapInGo, &["BEAppendUint16", "BEAppendUint32", "BEAppendUint64"]),
        (CheapInGo, &["LEAppendUint16", "LEAppendUint32", "LEAppendUint64"]),
    ]),
    ("internal/order", &[
        (model(&[Inert; 3], None), &["SortBasic"]),
    ]),
    ("internal/reflectlite", &[
        (Makes(Swapper), &["Swapper"]),
    ]),
    ("internal/rt", &[
        (Instruction(NoEscape), &["NoEscape"]),
        (AllocatesNothingInGo, &["CurrentBubble"]),
        (Pure, &["IsPrecise"]),
        (ReturnsArgument, &["NoEscape"]),
    ]),
    ("internal/synctest", &[
        (AllocatesNothingInGo, &["associate"]),
    ]),
    ("math", &[
        (Instruction(Sqrt), &["Sqrt", "sqrt"]),
        (Instruction(Floor), &["Floor"]),
        (Instruction(Ceil), &["Ceil"]),
        (Instruction(Trunc), &["Trunc"]),
        (Instruction(Abs), &["Abs"]),
        (Instruction(Reinterpret), &["Float64bits", "Float64frombits", "Float32bits", "Float32frombits"]),
        (CheapInGo, &["sqrt", "Floor", "Ceil", "Trunc", "RoundToEven", "FMA"]),
    ]),
    ("math/bits", &[
        (Instruction(OnesCount64), &["OnesCount64"]),
        (Instruction(LeadingZeros64), &["LeadingZeros64"]),
        (Instruction(TrailingZeros64), &["TrailingZeros64"]),
        (Instruction(RotateLeft64), &["RotateLeft64"]),
        (Instruction(RotateLeft32), &["RotateLeft32"]),
        (Instruction(Len64), &["Len64"]),
        (Instruction(Mul64), &["Mul64"]),
        (Instruction(Add64), &["Add64"]),
        (Instruction(Sub64), &["Sub64"]),
        (Instruction(ReverseBytes64), &["ReverseBytes64"]),
        (Instruction(ReverseBytes32), &["ReverseBytes32"]),
        (CheapInGo, &["Add", "Add64", "Sub", "Sub64", "Mul", "Mul64", "Div", "Div64"]),
        (CheapInGo, &["Len", "Len8", "Len16", "Len32", "Len64"]),
        (CheapInGo, &["RotateLeft", "RotateLeft8", "RotateLeft16", "RotateLeft32", "RotateLeft64"]),
        (CheapInGo, &["TrailingZeros8", "TrailingZeros16", "TrailingZeros32", "TrailingZeros64"]),
        (CheapInGo, &["OnesCount", "OnesCount16", "OnesCount32", "OnesCount64", "ReverseBytes32", "ReverseBytes64"]),
    ]),
    ("reflect", &[
        (Pure, &["TypeFor[...]", "TypeOf"]),
        (OutdoesSummary, &["AppendSlice", "Copy"]),
        (Makes(Swapper), &["Swapper", "newObject"]),
        (model(&[Inert; 2], None), &["DeepEqual"]),
    ]),
    ("runtime", &[
        (Panic, &["gopanic"]),
        (NeverReturns, &["gopanic", "panicRangeState", "panicNilReceiver"]),
        (CheapInGo, &["KeepAlive", "panicRangeState"]),
    ]),
    ("sort", &[
        (model(&[Inert, Called], Some(Swapper)), &["Slice", "SliceStable"]),
        (model(&[Inert, Called], None), &["SliceIsSorted"]),
    ]),
    ("strconv", &[
        (model(&[Inert; 2], Some(FormattedString)), &["quotedString"]),
        (model(&[Inert; 3], Some(FormattedString)), &["integerString"]),
        (model(&[Inert; 4], Some(FormattedString)), &["floatString"]),
        (Makes(FormattedString), &["quotedString", "integerString", "floatString"]),
    ]),
    ("strings", &[
        (model(&[Split], Some(Fields)), &["Fields"]),
        (model(&[Inert; 3], None), &["splitFirst"]),
        (Makes(Fields), &["Fields"]),
    ]),
    ("sync", &[
        (AllocatesNothingInGo, &["enlist"]),
        (Amortized, &["(*Pool).Get", "(*Pool).Put", "(*Once).Do"]),
        // The scheduler has the queue's address only while the caller waits.
        (model(&[Inert; 2], None), &["park"]),
        (JoinsGoroutines, &["(*WaitGroup).Wait"]),
        (model(&[Pool], None), &["(*Pool).Get"]),
        (model(&[Pool, Inert], None), &["(*Pool).Put"]),
    ]),
    ("sync/atomic", &[
        (CheapInGo, &["AddInt32", "AddInt64", "AddUint32", "AddUint64", "AddUintptr"]),
        (CheapInGo, &["AndInt32", "AndInt64", "AndUint32", "AndUint64", "AndUintptr"]),
        (CheapInGo, &["OrInt32", "OrInt64", "OrUint32", "OrUint64", "OrUintptr"]),
        (CheapInGo, &["LoadInt32", "LoadInt64", "LoadUint32", "LoadUint64", "LoadUintptr", "LoadPointer"]),
        (CheapInGo, &["StoreInt32", "StoreInt64", "StoreUint32", "StoreUint64", "StoreUintptr"]),
        (CheapInGo, &["SwapInt32", "SwapInt64", "SwapUint32", "SwapUint64", "SwapUintptr"]),
        (CheapInGo, &["CompareAndSwapInt32", "CompareAndSwapInt64"]),
        (CheapInGo, &["CompareAndSwapUint32", "CompareAndSwapUint64", "CompareAndSwapUintptr"]),
    ]),
    ("testing", &[
        (model(&[Kept, Printed], None), &["(*common).Log", "(*common).Error", "(*common).Fatal", "(*common).Skip"]),
        (model(&[Kept, Inert, Printed], None), &["(*common).Logf", "(*common).Errorf", "(*common).Fatalf", "(*common).Skipf"]),
    ]),
    ("unique", &[
        (CopiesStrings, &["Make[...]"]),
    ]),
];

/// More rows, which are true only of Go's own source.
#[rustfmt::skip]
pub static IN_GOS_SOURCE: &[(&str, &[Row])] = &[
    ("fmt", &[
        // The printer comes from a pool and holds the operand that it is at, but it drops that however the call ends.
        (EndsWith(Ending { method: "dropOperand", condition: "dropsOperands" }), &["(*pp).doPrint", "(*pp).doPrintf", "(*pp).doPrintln"]),
        (model(&[Kept, Inert, Printed], None), &["(*pp).doPrintf"]),
        (model(&[Kept, Printed], None), &["(*pp).doPrint", "(*pp).doPrintln"]),
    ]),
    ("internal/sync", &[
        // A lock's address is handed to the scheduler, which has it only while a caller waits.
        (model(&[Inert], None), &["(*Mutex).Lock", "(*Mutex).Unlock"]),
    ]),
    ("strings", &[
        // The Builder notes its own address, which is only ever compared.
        (model(&[Inert], None), &["(*Builder).copyCheck"]),
    ]),
    ("sync", &[
        (model(&[Inert], None), &["(*RWMutex).Lock", "(*RWMutex).Unlock", "(*RWMutex).RLock", "(*RWMutex).RUnlock"]),
    ]),
];

/// The packages whose code lets every pointer escape, by way of `unsafe` or of the machine. Go's summaries know better.
pub(super) const OPAQUE: [&str; 9] = [
    "internal/reflectlite",
    "internal/rt",
    "reflect",
    "runtime",
    "runtime/debug",
    "syscall",
    "testing",
    "unique",
    "weak",
];

/// The exported methods of the library's exported generic types, whose signatures may come to mention anybody's types.
pub const GENERIC_METHODS: [&str; 6] = ["CompareAndSwap", "Load", "Scan", "Store", "Swap", "Value"];

pub(super) fn facts(path: &str, name: &str, is_gos_source: bool) -> impl Iterator<Item = &'static Fact> {
    let packages = FUNCTIONS.iter().chain(if is_gos_source { IN_GOS_SOURCE } else { &[] });
    let rows = packages.filter(move |&&(package, _)| package == path).flat_map(|&(_, rows)| rows);
    rows.filter(move |(_, names)| names.contains(&name)).map(|(fact, _)| fact)
}

/// Whether tracebacks leave a function out: it is in the runtime, and it or its receiver's type is unexported.
pub(super) fn is_hidden(path: &str, name: &str) -> bool {
    path == "runtime" && name.trim_start_matches("(*").starts_with(char::is_lowercase)
}

/// Whether a type is a struct whose first field, though a `uintptr`, counts as a pointer.
pub(crate) fn is_header(path: &str, name: &str) -> bool {
    path == "reflect" && matches!(name, "SliceHeader" | "StringHeader")
}

/// Whether a field is a pointer to the struct that holds it. Go's `strings.Builder` hides that from escape analysis, so in
/// a copy it may lead into a frame that has ended. Neither the collector nor `reflect` may follow it.
pub fn is_own_address(types: &Types, field: &Field) -> bool {
    let is_in_strings = |package| types.package(package).path == "strings";
    field.name.symbol == "addr" && field.name.package.is_some_and(is_in_strings) && field.ty != TypeId::UINTPTR
}

/// The type that the collector takes a field to have.
pub fn traced_type(types: &Types, field: &Field) -> TypeId {
    if is_own_address(types, field) { TypeId::UINTPTR } else { field.ty }
}
