//! Lists the declarations of a library file without parsing them.

use crate::ast::{Directive, Ident, Import};
use crate::{FileId, Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct SkimmedFile<'a> {
    pub id: FileId,
    pub package: Ident,
    pub imports: &'a [Import<'a>],
    pub decls: &'a [SkimmedDecl<'a>],
    /// The directives outside declarations, such as `go:build` and `go:linkname`.
    pub directives: &'a [Directive<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclKind {
    Const,
    Var,
    Type,
    Func,
}

/// A function, one `var` or `type` spec, or a whole `const` group, whose specs depend on their order.
#[derive(Clone, Copy, Debug)]
pub struct SkimmedDecl<'a> {
    pub file: FileId,
    pub kind: DeclKind,
    /// Every name declared, in order, `_` and `init` included.
    pub names: &'a [Symbol],
    /// For a method, the name of the receiver's base type.
    pub receiver: Option<Symbol>,
    /// The text after the keyword.
    pub span: Span,
    /// A function's body, from `{` through `}`.
    pub body: Option<Span>,
    pub directives: &'a [Directive<'a>],
}
