//! Expressions.

use std::rc::Rc;

use goesc_check::TypeId;
use goesc_syntax::{Pos, Symbol};

use super::{CallId, FuncId, GlobalId, LabelId, SiteId, Stmt, StmtKind, VarId};

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    /// For a call with no result or several, a tuple. For a comma-ok form, the type of the first value.
    pub ty: TypeId,
    /// Where Go's compiler reports it.
    pub pos: Pos,
    /// Lowering added it: the source doesn't show it.
    pub implicit: bool,
}

/// A constant, already rounded or wrapped to its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    /// The value, sign- or zero-extended as its type says.
    Int(i64),
    Float(f64),
    Complex(f64, f64),
    String(Rc<[u8]>),
}

#[derive(Clone)]
pub enum ExprKind {
    Constant(Constant),
    /// The zero value of the type, `nil` included.
    Zero,
    /// `_`, as the target of an assignment.
    Blank,
    Var(VarId),
    Global(GlobalId),
    /// A declared function or a method expression, as a value.
    Func(FuncId),
    /// A function literal. Its captures are those of the [`Func`](super::Func).
    Closure {
        func: FuncId,
        site: SiteId,
    },
    /// `x.M`: a closure of `wrapper`, whose one capture is a copy of `receiver`. A nil interface panics here.
    MethodValue {
        receiver: Box<Expr>,
        method: Symbol,
        wrapper: FuncId,
        site: SiteId,
    },

    Unary(UnaryOp, Box<Expr>),
    /// Both operands have the result's type, except for the count of a shift.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Both operands have the same layout. Slices, maps and functions are compared only with [`ExprKind::Zero`].
    Compare(CompareOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// A whole chain of string additions.
    Concat {
        parts: Vec<Expr>,
        site: SiteId,
    },

    /// Between numeric types, or between types of one layout: `unsafe.Pointer` and `uintptr`, or two interfaces.
    Convert(Box<Expr>),
    /// From a concrete type to an interface.
    ToInterface {
        value: Box<Expr>,
        site: SiteId,
    },
    ConvertString {
        kind: StringConversion,
        value: Box<Expr>,
        site: SiteId,
    },
    /// A slice to a pointer to an array. A conversion to an array dereferences this.
    SliceToArrayPointer(Box<Expr>),
    /// `x.(T)`, where `T` is this expression's type.
    Assert(Box<Expr>),

    /// The operand is addressable: a variable, a `Deref`, an element of a slice, or a part of one of those.
    AddressOf(Box<Expr>),
    Deref(Box<Expr>),
    /// A field of a struct value, by index. `p.f` is a field of an implicit `Deref`.
    Field(Box<Expr>, u32),
    /// An element of an array value, a slice or a string. The index has any integer type.
    Index(Box<Expr>, Box<Expr>),
    /// `site` is present where this is the target of an assignment.
    MapIndex {
        map: Box<Expr>,
        key: Box<Expr>,
        site: Option<SiteId>,
    },
    /// The operand is a slice, a string, or a pointer to an array.
    Slice {
        operand: Box<Expr>,
        low: Option<Box<Expr>>,
        high: Option<Box<Expr>>,
        max: Option<Box<Expr>>,
    },

    /// The fields that are given, by index, in source order.
    StructLiteral(Vec<(u32, Expr)>),
    /// The elements that are given, by index, in source order.
    ArrayLiteral(Vec<(u64, Expr)>),
    /// Also the implicit slice of a variadic call.
    SliceLiteral {
        len: u64,
        elements: Vec<(u64, Expr)>,
        site: SiteId,
    },
    MapLiteral {
        entries: Vec<(Expr, Expr)>,
        site: SiteId,
    },
    /// `new(T)`; with a value, `&T{...}`.
    New {
        value: Option<Box<Expr>>,
        site: SiteId,
    },
    MakeSlice {
        len: Box<Expr>,
        cap: Option<Box<Expr>>,
        site: SiteId,
    },
    MakeMap {
        hint: Option<Box<Expr>>,
        site: SiteId,
    },
    MakeChan {
        size: Option<Box<Expr>>,
        site: SiteId,
    },
    Append {
        slice: Box<Expr>,
        values: Vec<Expr>,
        site: SiteId,
    },
    /// `append(slice, tail...)`, where `tail` is a slice or a string.
    AppendSlice {
        slice: Box<Expr>,
        tail: Box<Expr>,
        site: SiteId,
    },

    /// A built-in function that allocates nothing.
    Builtin(Builtin, Vec<Expr>),
    Receive(Box<Expr>),
    Call {
        callee: Callee,
        args: Vec<Expr>,
        id: CallId,
    },
    Inlined(Box<Inlined>),
    /// Runs the statements, then yields the value. `f(g())` spreads `g`'s results into temporaries this way.
    Sequence(Vec<Stmt>, Box<Expr>),
}

#[derive(Clone)]
pub enum Callee {
    /// A function, or a method whose receiver is the first argument.
    Static(FuncId),
    /// A method of a type parameter. It runs as a `Static` call, but Go finds it in a dictionary at run time, so Go's
    /// analysis and inliner know nothing of it.
    Dictionary(FuncId),
    /// A func value.
    Value(Box<Expr>),
    /// A method of the dynamic type of `receiver`. `package` qualifies a name that isn't exported.
    Interface { receiver: Box<Expr>, method: MethodName },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodName {
    pub name: Symbol,
    /// Present if the name isn't exported.
    pub package: Option<goesc_check::PackageId>,
}

impl From<goesc_check::Name> for MethodName {
    fn from(name: goesc_check::Name) -> Self {
        Self { name: name.symbol, package: name.package }
    }
}

impl From<MethodName> for goesc_check::Name {
    fn from(method: MethodName) -> Self {
        Self { symbol: method.name, package: method.package }
    }
}

/// A call that was replaced by a copy of its callee. Its values are those of `results` after `body`.
#[derive(Clone)]
pub struct Inlined {
    pub callee: FuncId,
    /// The caller's part: declares the parameters and assigns the arguments to them.
    pub arguments: Vec<Stmt>,
    /// Declares `results` before it sets them. A `return` has become an assignment and a jump to `end`.
    pub body: Vec<Stmt>,
    pub end: LabelId,
    pub results: Vec<VarId>,
}

impl Inlined {
    pub fn params(&self) -> impl Iterator<Item = VarId> {
        self.arguments.iter().filter_map(|stmt| if let StmtKind::Declare(var) = stmt.kind { Some(var) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    AndNot,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringConversion {
    BytesToString,
    RunesToString,
    /// The operand has any integer type.
    RuneToString,
    StringToBytes,
    StringToRunes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Of a slice, string, map, channel, array or pointer to an array.
    Len,
    Cap,
    Copy,
    Delete,
    Clear,
    Close,
    Min,
    Max,
    Complex,
    Real,
    Imag,
    /// The argument is an `any`.
    Panic,
    Recover,
    Print,
    Println,
    UnsafeAdd,
    UnsafeSlice,
    UnsafeSliceData,
    UnsafeString,
    UnsafeStringData,
    /// A `uintptr` that names the running call, for a [`StmtKind::Defer`](super::StmtKind::Defer) in the body of a
    /// range over a function.
    DeferFrame,
}
