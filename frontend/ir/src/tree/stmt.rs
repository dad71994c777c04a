//! Statements. The init statement of an `if`, `for` or `switch` stands before it, in the same list.

use goesc_check::TypeId;
use goesc_syntax::Pos;

use super::{BinaryOp, Expr, LabelId, LoopId, SiteId, VarId};

#[derive(Clone)]
pub struct Stmt {
    pub kind: StmtKind,
    pub pos: Pos,
}

#[derive(Clone)]
pub enum StmtKind {
    /// Makes a fresh, zeroed variable each time that it runs. Every variable but a parameter or a result has one.
    /// `x := v` is this and an `Assign`.
    Declare(VarId),
    /// As many values as targets, or one call with that many results. `defines` marks `:=` and `var`.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
        defines: bool,
    },
    /// `value, ok = source`, where `source` is a `MapIndex`, an `Assert` or a `Receive`.
    AssignOk {
        value: Box<Expr>,
        ok: Box<Expr>,
        source: Box<Expr>,
    },
    /// `target op= value`, `++` and `--`. For strings, `site` is that of the concatenation.
    Update {
        target: Box<Expr>,
        op: BinaryOp,
        value: Box<Expr>,
        site: Option<SiteId>,
    },
    Expr(Expr),
    Send {
        channel: Box<Expr>,
        value: Box<Expr>,
    },
    Block(Vec<Stmt>),
    If {
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For(Box<For>),
    Range(Box<Range>),
    Switch(Box<Switch>),
    TypeSwitch(Box<TypeSwitch>),
    Select(Box<Select>),
    Label(LabelId),
    Goto(LabelId),
    /// To the `end` of a loop, `switch` or `select`.
    Break(LabelId),
    /// To the `next` of a loop.
    Continue(LabelId),
    /// Only as the last statement of a clause.
    Fallthrough,
    /// No values, a value per result, or one call that yields them all.
    Return(Vec<Expr>),
    /// The operand is a `func()`. A call with arguments or results has been wrapped in a closure.
    Go(Expr),
    /// The same. With `frame`, a `Builtin::DeferFrame`, the call is deferred to the end of that call.
    Defer {
        func: Box<Expr>,
        frame: Option<Box<Expr>>,
        site: SiteId,
    },
}

/// Per-iteration variables have been spelled out wherever a program could tell the difference.
#[derive(Clone)]
pub struct For {
    pub id: LoopId,
    pub condition: Option<Expr>,
    pub body: Vec<Stmt>,
    pub post: Vec<Stmt>,
    pub next: LabelId,
    pub end: LabelId,
}

/// A range over an integer, array, pointer to an array, slice, string, map or channel.
/// A range over a function has become a call.
#[derive(Clone)]
pub struct Range {
    pub id: LoopId,
    pub operand: Expr,
    /// Declared afresh and set at the start of each iteration, with no `Declare`. Their types are exactly those that the
    /// operand yields. A range that assigns to existing places does so from these, at the head of `body`.
    pub key: Option<VarId>,
    pub value: Option<VarId>,
    pub body: Vec<Stmt>,
    pub next: LabelId,
    pub end: LabelId,
}

#[derive(Clone)]
pub struct Switch {
    /// Without a tag, the cases are conditions. With one, they all have its layout.
    pub tag: Option<Expr>,
    pub clauses: Vec<SwitchClause>,
    pub end: LabelId,
}

#[derive(Clone)]
pub struct SwitchClause {
    /// Empty for `default`.
    pub cases: Vec<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Clone)]
pub struct TypeSwitch {
    pub operand: Expr,
    pub clauses: Vec<TypeClause>,
    pub end: LabelId,
}

#[derive(Clone)]
pub struct TypeClause {
    /// Empty for `default`. `None` is `case nil`.
    pub cases: Vec<Option<TypeId>>,
    /// Declared and set on entry to the clause, with no `Declare`.
    pub var: Option<VarId>,
    pub body: Vec<Stmt>,
}

#[derive(Clone)]
pub struct Select {
    pub clauses: Vec<SelectClause>,
    pub end: LabelId,
}

#[derive(Clone)]
pub struct SelectClause {
    pub communication: Communication,
    pub body: Vec<Stmt>,
}

#[derive(Clone)]
pub enum Communication {
    Send {
        channel: Expr,
        value: Expr,
    },
    /// `value` and `ok` are declared and set on entry to the clause, like the variables of a [`Range`].
    Receive {
        channel: Expr,
        value: Option<VarId>,
        ok: Option<VarId>,
    },
    Default,
}
