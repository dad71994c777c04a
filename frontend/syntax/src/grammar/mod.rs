//! Go's grammar, as chumsky productions over tokens.
//!
//! Method: every choice is made by looking at tokens, so no subtree is parsed twice. A production named `maybe_…`
//! fails quietly on a first token that isn't its own. Past that token, and in all other productions, a mismatch
//! records an error in the [`State`] and halts. So chumsky's own error type is empty, and one pass gives
//! both speed and Go's messages.
//! Gives up: after a halt, parsing resumes only at the next top-level declaration.

mod decls;
mod exprs;
mod params;
mod parts;
mod snippet;
mod state;
mod stmts;
mod types;

use chumsky::prelude::*;
pub use decls::Head;
pub use parts::Production;
use parts::{expect, nested, unexpected};
pub use snippet::Item;
pub use state::{State, directives_within};

use crate::ast::{Block, Decl, Expr, Stmt};
use crate::lexer::Token;

/// The productions at which a parse can start. Each reads to the end of the tokens.
pub struct Grammar<'a> {
    pub file: Production<'a, (Head<'a>, &'a [Decl<'a>])>,
    pub head: Production<'a, Head<'a>>,
    pub decl: Production<'a, Decl<'a>>,
    pub var_spec: Production<'a, Decl<'a>>,
    pub type_spec: Production<'a, Decl<'a>>,
    pub body: Production<'a, &'a Block<'a>>,
    maybe_func: Production<'a, Decl<'a>>,
    maybe_stmt: Production<'a, Stmt<'a>>,
}

/// The productions that refer to one another.
struct Core<'a> {
    expr: Production<'a, Expr<'a>>,
    maybe_type: Production<'a, Expr<'a>>,
    ty: Production<'a, Expr<'a>>,
    maybe_stmt: Production<'a, Stmt<'a>>,
    maybe_block: Production<'a, &'a Block<'a>>,
}

impl<'a> Grammar<'a> {
    pub fn new() -> Self {
        let (mut expr, mut maybe_type) = (Recursive::declare(), Recursive::declare());
        let mut maybe_stmt = Recursive::declare();
        let core = Core {
            expr: expr.clone().boxed(),
            maybe_type: maybe_type.clone().boxed(),
            ty: maybe_type.clone().or(unexpected("expected type")).boxed(),
            maybe_stmt: maybe_stmt.clone().boxed(),
            maybe_block: stmts::maybe_block(maybe_stmt.clone().boxed()),
        };
        let signature = params::signature(&core);
        let specs = decls::Specs::new(&core);
        let expressions = exprs::Expressions::new(&core, &signature);
        maybe_type.define(nested(types::maybe_type(&core, &signature)));
        expr.define(nested(expressions.anywhere));
        maybe_stmt.define(nested(stmts::maybe_stmt(&core, &expressions.in_header, &specs.maybe_decl)));

        let maybe_func = decls::maybe_func(&core, &signature);
        let decl = maybe_func.clone().or(specs.maybe_decl).boxed();
        Self {
            file: whole(decls::head().then(decls::top_level(decl.clone())).boxed()),
            head: whole(decls::head()),
            decl: whole(decl),
            var_spec: whole(specs.one_var),
            type_spec: whole(specs.one_type),
            body: whole(core.maybe_block),
            maybe_func,
            maybe_stmt: core.maybe_stmt,
        }
    }

    /// Most runs have no snippet, so this one is made when it is needed.
    pub fn snippet(&self) -> Production<'a, Vec<Item<'a>>> {
        whole(snippet::items(self.maybe_func.clone(), self.maybe_stmt.clone()))
    }
}

fn whole<'a, O: 'a>(production: Production<'a, O>) -> Production<'a, O> {
    let end = just(Token::Semicolon).or_not().then(expect(Token::End, "after top level declaration"));
    production.or(unexpected("expected declaration")).then_ignore(end).boxed()
}
