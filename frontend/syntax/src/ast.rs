//! The syntax tree of Go 1.26. Nodes live in one arena, and are never changed.
//!
//! Types are expressions, since `a[b]` and `*p` can be either. A node's `pos` is the token at which
//! Go's compiler reports it; its `span` covers all of its text. A tree exists only for text with no
//! syntax error.

use crate::{FileId, Pos, Span, Symbol, index_type};

index_type!(
    /// Keys side tables. Unique among all trees made by one [`Parser`](crate::Parser), and nearly dense.
    NodeId
);

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub id: FileId,
    pub package: Ident,
    pub imports: &'a [Import<'a>],
    pub decls: &'a [Decl<'a>],
    /// Every directive in the file, in order, attached to a declaration or not.
    pub directives: &'a [Directive<'a>],
    /// For a file that was completed, since it has no package clause.
    pub snippet: Option<Snippet<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Snippet<'a> {
    /// Each `x.Name` whose `x` isn't local, and so may be a package that wasn't imported. Sorted by `x`, then by position.
    pub qualified: &'a [(Ident, Symbol)],
    /// The function that was put round the statements, if any, unless the snippet has its own `main`. It is the last declaration.
    pub implied_main: Option<&'a FuncDecl<'a>>,
}

impl<'a> File<'a> {
    pub fn implied_main(&self) -> Option<&'a FuncDecl<'a>> {
        self.snippet?.implied_main
    }

    /// Whether it is a snippet with neither statements nor a `main` of its own.
    pub fn has_nothing_to_run(&self) -> bool {
        self.implied_main().and_then(|main| main.body).is_some_and(|body| body.stmts.is_empty())
    }

    #[must_use]
    pub fn without_implied_main(&self) -> Self {
        let count = self.decls.len() - usize::from(self.implied_main().is_some());
        Self {
            decls: &self.decls[..count],
            snippet: self.snippet.map(|it| Snippet { implied_main: None, ..it }),
            ..*self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub id: NodeId,
    pub pos: Pos,
    pub name: Symbol,
}

impl Ident {
    pub fn span(&self) -> Span {
        Span::new(self.pos, self.pos.plus(self.name.as_str().len()))
    }
}

/// A `//go:` or `//goesc:` comment.
#[derive(Clone, Copy, Debug)]
pub struct Directive<'a> {
    /// The whole comment.
    pub span: Span,
    /// Such as `go:noinline`.
    pub name: &'a str,
    /// The rest of the line, trimmed.
    pub arguments: &'a str,
    /// Whether only white space precedes it on its line.
    pub own_line: bool,
}

impl<'a> Directive<'a> {
    /// The local name and the symbol of a `//go:linkname` that has both.
    pub fn link(&self) -> Option<(&'a str, &'a str)> {
        let mut words = self.arguments.split_whitespace().filter(|_| self.name == "go:linkname");
        words.next().zip(words.next()).filter(|_| words.next().is_none())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    pub id: NodeId,
    /// May be `_` or `.`.
    pub name: Option<Ident>,
    /// Without quotes or escapes.
    pub path: &'a str,
    pub path_span: Span,
}

/// A declaration, or a parenthesised group of them.
#[derive(Clone, Copy, Debug)]
pub enum Decl<'a> {
    Const(&'a [ConstSpec<'a>]),
    Var(&'a [VarSpec<'a>]),
    Type(&'a [TypeSpec<'a>]),
    /// Only at the top level.
    Func(&'a FuncDecl<'a>),
}

impl Decl<'_> {
    pub fn is_main(&self) -> bool {
        matches!(self, Decl::Func(FuncDecl { receiver: None, name, .. }) if name.name == "main")
    }
}

/// As written: `iota` is its index in the group, and with no type and no values it repeats an earlier spec.
#[derive(Clone, Copy, Debug)]
pub struct ConstSpec<'a> {
    pub span: Span,
    pub names: &'a [Ident],
    pub ty: Option<&'a Expr<'a>>,
    pub values: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct VarSpec<'a> {
    pub id: NodeId,
    pub span: Span,
    pub names: &'a [Ident],
    pub ty: Option<&'a Expr<'a>>,
    pub values: &'a [Expr<'a>],
    /// Those between the previous token and this declaration.
    pub directives: &'a [Directive<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpec<'a> {
    pub span: Span,
    pub name: Ident,
    pub type_params: &'a [Field<'a>],
    pub is_alias: bool,
    pub ty: &'a Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct FuncDecl<'a> {
    pub id: NodeId,
    /// The token after `func`: the name, or the receiver's `(`.
    pub pos: Pos,
    pub span: Span,
    /// Has at most one name.
    pub receiver: Option<Field<'a>>,
    pub name: Ident,
    pub type_params: &'a [Field<'a>],
    pub signature: Signature<'a>,
    pub body: Option<&'a Block<'a>>,
    /// Those between the previous token and this declaration.
    pub directives: &'a [Directive<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub span: Span,
    /// The type of a variadic parameter is [`ExprKind::Variadic`]. The checker refuses one that isn't last.
    pub params: &'a [Field<'a>],
    pub results: &'a [Field<'a>],
}

/// Names that share a type: struct fields, parameters, results, type parameters or an interface element.
///
/// With no names it is an embedded field or element, or an unnamed parameter. An interface method has
/// one name, and an [`ExprKind::FuncType`].
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub id: NodeId,
    pub names: &'a [Ident],
    pub ty: &'a Expr<'a>,
    /// A struct field's tag: a string [`ExprKind::Literal`].
    pub tag: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub id: NodeId,
    /// The first token, unless the kind says otherwise.
    pub pos: Pos,
    pub span: Span,
    pub kind: ExprKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Name(Symbol),
    /// Well-formed text as written, which [`literal`](crate::literal) decodes.
    Literal(LiteralKind, &'a str),
    /// `pos` is the `{`. The type is absent where an enclosing literal implies it.
    Composite {
        ty: Option<&'a Expr<'a>>,
        elements: &'a [Expr<'a>],
    },
    /// Only as an element of a composite literal. `pos` is the `:`.
    KeyValue {
        key: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    FuncLit {
        signature: &'a Signature<'a>,
        body: &'a Block<'a>,
    },
    Paren(&'a Expr<'a>),
    /// `pos` is the `.`.
    Selector {
        base: &'a Expr<'a>,
        name: Ident,
    },
    /// An element or an instantiation; there is at least one index. `pos` is the `[`.
    Index {
        base: &'a Expr<'a>,
        indices: &'a [Expr<'a>],
    },
    /// `pos` is the `[`. With `max` there is always a `high`.
    Slice {
        base: &'a Expr<'a>,
        low: Option<&'a Expr<'a>>,
        high: Option<&'a Expr<'a>>,
        max: Option<&'a Expr<'a>>,
    },
    /// `pos` is the `.`. `x.(type)` appears only as a [`StmtKind::TypeSwitch`].
    Assert {
        base: &'a Expr<'a>,
        ty: &'a Expr<'a>,
    },
    /// A call or a conversion. `pos` is the `(`, and `dots` a final `...`.
    Call {
        callee: &'a Expr<'a>,
        args: &'a [Expr<'a>],
        dots: Option<Pos>,
    },
    /// Includes pointer types, as [`UnaryOp::Star`], and `~T`.
    Unary {
        op: UnaryOp,
        operand: &'a Expr<'a>,
    },
    /// Includes unions, as [`BinaryOp::Or`]. `pos` is the operator.
    Binary {
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    /// `[...]T` has no `len`.
    ArrayType {
        len: Option<&'a Expr<'a>>,
        element: &'a Expr<'a>,
    },
    SliceType(&'a Expr<'a>),
    MapType {
        key: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    ChanType {
        dir: ChanDir,
        element: &'a Expr<'a>,
    },
    FuncType(&'a Signature<'a>),
    StructType(&'a [Field<'a>]),
    InterfaceType(&'a [Field<'a>]),
    /// `...T`, only as the type of a parameter, result or receiver.
    Variadic(&'a Expr<'a>),
}

impl<'a> Expr<'a> {
    pub fn unparen(&self) -> &Expr<'a> {
        let mut expr = self;
        while let ExprKind::Paren(inner) = expr.kind {
            expr = inner;
        }
        expr
    }

    /// A [`ExprKind::Name`] as an identifier with the same id.
    pub fn as_ident(&self) -> Option<Ident> {
        match self.kind {
            ExprKind::Name(name) => Some(Ident { id: self.id, pos: self.pos, name }),
            _ => None,
        }
    }
}

impl From<Ident> for Expr<'_> {
    fn from(ident: Ident) -> Self {
        Expr { id: ident.id, pos: ident.pos, span: ident.span(), kind: ExprKind::Name(ident.name) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LiteralKind {
    Int,
    Float,
    Imaginary,
    Rune,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum ChanDir {
    Both,
    Send,
    Receive,
}

macro_rules! operators {
    ($name:ident { $($variant:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

operators!(UnaryOp {
    Plus = "+", Neg = "-", Not = "!", Complement = "^", Star = "*", Address = "&", Receive = "<-", Tilde = "~",
});

operators!(BinaryOp {
    OrOr = "||", AndAnd = "&&",
    Eq = "==", Ne = "!=", Lt = "<", Le = "<=", Gt = ">", Ge = ">=",
    Add = "+", Sub = "-", Or = "|", Xor = "^",
    Mul = "*", Div = "/", Rem = "%", And = "&", AndNot = "&^", Shl = "<<", Shr = ">>",
});

impl BinaryOp {
    /// From 1 for `||` to 5 for `*`.
    pub fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            OrOr => 1,
            AndAnd => 2,
            Eq | Ne | Lt | Le | Gt | Ge => 3,
            Add | Sub | Or | Xor => 4,
            Mul | Div | Rem | And | AndNot | Shl | Shr => 5,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == 3
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// From `{` through `}`.
    pub span: Span,
    /// Without empty statements.
    pub stmts: &'a [Stmt<'a>],
}

impl Block<'_> {
    pub fn closing_brace(&self) -> Pos {
        Pos(self.span.end.0 - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub id: NodeId,
    /// The first token, unless the kind says otherwise.
    pub pos: Pos,
    pub span: Span,
    pub kind: StmtKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// Only after a label.
    Empty,
    Decl(Decl<'a>),
    /// `pos` is the `:`.
    Labeled {
        label: Ident,
        stmt: &'a Stmt<'a>,
    },
    /// `pos` is the expression's.
    Expr(&'a Expr<'a>),
    /// `pos` is the `<-`.
    Send {
        channel: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// `op` is `Add` or `Sub`, and `pos` the operator.
    IncDec {
        target: &'a Expr<'a>,
        op: BinaryOp,
    },
    /// `pos` is the `=`.
    Assign {
        targets: &'a [Expr<'a>],
        values: &'a [Expr<'a>],
    },
    /// `pos` is the operator, such as `+=`.
    OpAssign {
        target: &'a Expr<'a>,
        op: BinaryOp,
        value: &'a Expr<'a>,
    },
    /// `pos` is the `:=`. The checker refuses a target that isn't a name.
    Define {
        targets: &'a [Expr<'a>],
        values: &'a [Expr<'a>],
    },
    /// The checker refuses an operand that isn't a call.
    Go(&'a Expr<'a>),
    Defer(&'a Expr<'a>),
    Return(&'a [Expr<'a>]),
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Goto(Ident),
    Fallthrough,
    Block(&'a Block<'a>),
    If(&'a If<'a>),
    Switch(&'a Switch<'a>),
    TypeSwitch(&'a TypeSwitch<'a>),
    Select(&'a [CommClause<'a>]),
    For(&'a For<'a>),
    Range(&'a Range<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    pub init: Option<&'a Stmt<'a>>,
    pub condition: &'a Expr<'a>,
    pub then: &'a Block<'a>,
    /// An `If` or a `Block`.
    pub otherwise: Option<&'a Stmt<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub init: Option<&'a Stmt<'a>>,
    pub tag: Option<&'a Expr<'a>>,
    pub clauses: &'a [CaseClause<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSwitch<'a> {
    pub init: Option<&'a Stmt<'a>>,
    /// The `v` of `v := x.(type)`.
    pub binding: Option<Ident>,
    /// The `x` of `x.(type)`.
    pub subject: &'a Expr<'a>,
    /// The `.` of `x.(type)`.
    pub dot: Pos,
    pub clauses: &'a [CaseClause<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct CaseClause<'a> {
    /// In a type switch, keys the clause's own variable.
    pub id: NodeId,
    /// Starts at `case` or `default`.
    pub span: Span,
    pub colon: Pos,
    /// Empty for `default`.
    pub values: &'a [Expr<'a>],
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct CommClause<'a> {
    pub id: NodeId,
    /// Starts at `case` or `default`.
    pub span: Span,
    pub colon: Pos,
    /// `None` for `default`. Any simple statement: the checker refuses all but sends and receives.
    pub comm: Option<&'a Stmt<'a>>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub init: Option<&'a Stmt<'a>>,
    pub condition: Option<&'a Expr<'a>>,
    pub post: Option<&'a Stmt<'a>>,
    pub body: &'a Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Range<'a> {
    /// The key and the value. The checker refuses more than two.
    pub targets: &'a [Expr<'a>],
    /// Whether the targets are followed by `:=`.
    pub defines: bool,
    /// The `range` keyword.
    pub keyword: Pos,
    pub subject: &'a Expr<'a>,
    pub body: &'a Block<'a>,
}
