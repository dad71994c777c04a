//! The top level of a snippet, where imports, functions and statements come in any order.

use chumsky::prelude::*;

use super::decls;
use super::parts::*;
use crate::ast::{self, Decl, Stmt};
use crate::lexer::Token::{self, *};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Imports(&'a [ast::Import<'a>]),
    Func(Decl<'a>),
    /// Other declarations too.
    Stmt(Stmt<'a>),
}

pub(super) fn items<'a>(
    maybe_func: Production<'a, Decl<'a>>,
    maybe_stmt: Production<'a, Stmt<'a>>,
) -> Production<'a, Vec<Item<'a>>> {
    let item = choice((
        decls::maybe_imports().map(Item::Imports),
        ahead(declares_func).ignore_then(decls::ended(maybe_func)).map(Item::Func),
        maybe_stmt.then_ignore(expect(Semicolon, "at end of statement")).map(Item::Stmt),
        unexpected("expected declaration or statement"),
    ));
    let semicolons = token(Semicolon).repeated();
    let item = ahead(|next| next[0] != End).ignore_then(item).then_ignore(semicolons.clone());
    semicolons.ignore_then(item.repeated().collect()).boxed()
}

/// Tells `func (r T) name(` from a statement that starts with a literal, such as `func(n int) T { … }(1)`.
fn declares_func(next: &[Token]) -> bool {
    let [Func, LParen, rest @ ..] = next else { return matches!(next, [Func, ..]) };
    let mut depth = 1;
    let close = rest.iter().position(|&token| {
        depth += i32::from(token == LParen) - i32::from(token == RParen);
        depth == 0
    });
    close.is_some_and(|close| matches!(rest[close + 1..], [Name, LParen, ..]))
}
