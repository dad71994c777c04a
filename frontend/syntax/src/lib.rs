//! Go source text to a syntax tree.

#![forbid(unsafe_code)]

pub mod ast;
mod diagnostic;
mod grammar;
mod ids;
mod lexer;
pub mod limits;
pub mod literal;
mod outline;
mod parser;
mod skim;
mod snippet;
mod source;
mod symbol;
pub mod table;

pub use ast::NodeId;
pub use diagnostic::{Diagnostic, Note};
pub use ids::{Id, IdVec};
pub use lexer::flaws::cause as character_cause;
pub use lexer::{Lexer, Token};
pub use outline::{Outline, Outlined};
pub use parser::{Parsed, Parser};
#[doc(hidden)]
pub use serde;
pub use skim::{DeclKind, SkimmedDecl, SkimmedFile};
pub use source::{FileId, Location, Pos, SourceFile, SourceMap, Span};
pub use symbol::Symbol;
