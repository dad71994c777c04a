//! Lists of parameters, results and type parameters.

use chumsky::prelude::*;

use super::parts::*;
use super::{Core, State, types};
use crate::ast::{Expr, ExprKind, Field, Ident, Signature};
use crate::lexer::Token::{self, *};

/// One item between commas. Only the whole list tells whether a lone name is a parameter or a type.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Lone(Ident),
    Unnamed(Expr<'a>),
    Named(Ident, Expr<'a>),
}

impl<'a> Entry<'a> {
    fn new((name, ty): (Option<Ident>, Expr<'a>)) -> Self {
        name.map_or(Entry::Unnamed(ty), |name| Entry::Named(name, ty))
    }
}

pub(super) fn signature<'a>(core: &Core<'a>) -> Production<'a, Signature<'a>> {
    let params = maybe_params(core);
    let lone_result = core.maybe_type.clone().map_with(|ty, m| {
        let s = m.state();
        let result = field(s, &[], ty);
        s.slice(&[result])
    });
    params
        .clone()
        .or(unexpected("expected ("))
        .then(params.or(lone_result).or_not())
        .map_with(|(params, results), m| Signature { span: span_of(m), params, results: results.unwrap_or_default() })
        .boxed()
}

pub(super) fn maybe_params<'a>(core: &Core<'a>) -> Production<'a, &'a [Field<'a>]> {
    let variadic = token(Dots)
        .ignore_then(core.maybe_type.clone().or(refuse("... is missing type")))
        .map_with(|ty, m| expr_of(m, |s| ExprKind::Variadic(s.alloc(ty))));
    let entry = entry(variadic.or(core.maybe_type.clone()).boxed(), types::maybe_name_and_bracket(core), "expected )");
    token(LParen)
        .ignore_then(list(entry, Comma, RParen, "in parameter list; possibly missing comma or )"))
        .map_with(|entries, m| group(m.state(), entries, false))
        .boxed()
}

pub(super) fn maybe_type_params<'a>(core: &Core<'a>) -> Production<'a, &'a [Field<'a>]> {
    let bracketed = types::maybe_name_and_bracket(core)
        .then(types::more_terms(core))
        .map_with(|((name, first), more), m| (name, types::union(m.state(), first, more)));
    let entry = entry(types::maybe_union(core), bracketed.boxed(), "expected ]");
    token(LBracket)
        .ignore_then(forbid(RBracket, "empty type parameter list"))
        .ignore_then(list(entry, Comma, RBracket, "in parameter list; possibly missing comma or ]"))
        .map_with(|entries, m| group(m.state(), entries, true))
        .boxed()
}

fn entry<'a>(
    maybe_type: Production<'a, Expr<'a>>,
    bracketed: Production<'a, (Option<Ident>, Expr<'a>)>,
    context: &'static str,
) -> Production<'a, Entry<'a>> {
    let named = ahead(|next| next[0] == Name && next[1] != Dot && next[1] != Token::BAR)
        .ignore_then(maybe_name())
        .then(maybe_type.clone().or_not())
        .map(|(name, ty)| ty.map_or(Entry::Lone(name), |ty| Entry::Named(name, ty)));
    choice((bracketed.map(Entry::new), named, maybe_type.map(Entry::Unnamed), unexpected(context))).boxed()
}

/// Gives each run of lone names the type that follows it. If no entry has both, every entry is a type.
fn group<'a>(s: &mut State<'a>, entries: &[Entry<'a>], are_type_params: bool) -> &'a [Field<'a>] {
    let has_names = are_type_params || entries.iter().any(|entry| matches!(entry, Entry::Named(..)));
    let (no_name, no_type) = match are_type_params {
        true => ("missing type parameter name", "missing type constraint"),
        false => ("missing parameter name", "missing parameter type"),
    };
    let (mut fields, mut names) = (Vec::with_capacity(entries.len()), Vec::new());
    for &entry in entries {
        match entry {
            Entry::Lone(name) if has_names => names.push(name),
            Entry::Lone(name) => fields.push(field(s, &[], name.into())),
            Entry::Unnamed(ty) if has_names => s.report(ty.span, no_name),
            Entry::Unnamed(ty) => fields.push(field(s, &[], ty)),
            Entry::Named(name, ty) => {
                names.push(name);
                fields.push(field(s, &names, ty));
                names.clear();
            }
        }
    }
    if has_names && let Some(Entry::Lone(last)) = entries.last() {
        s.report(last.span(), no_type);
    }
    s.slice(&fields)
}

fn field<'a>(s: &mut State<'a>, names: &[Ident], ty: Expr<'a>) -> Field<'a> {
    Field { id: s.id(), names: s.slice(names), ty: s.alloc(ty), tag: None }
}

/// Whether `next`, which follows the name in a type declaration, starts type parameters and not an array length.
///
/// By the spec, `[P *C]` and `[P (C)]` are lengths unless a comma follows, or `C` holds what can only be a type.
pub(super) fn starts_type_params(next: &[Token]) -> bool {
    let [LBracket, Name, rest @ ..] = next else { return false };
    if rest[0] != Token::STAR && rest[0] != LParen {
        return matches!(rest[0], Name | Comma | Tilde | Arrow) || rest[0].starts_type_literal();
    }
    // What is inside a call, an index or a literal proves nothing.
    let (mut parens, mut opaque, mut previous) = (0usize, 0usize, Comma);
    for &token in rest {
        let after_operand = std::mem::replace(&mut previous, token).can_end_statement();
        match token {
            LParen | LBracket | LBrace if opaque > 0 || after_operand => opaque += 1,
            RParen | RBracket | RBrace if opaque > 0 => opaque -= 1,
            _ if opaque > 0 => {}
            LParen => parens += 1,
            RParen if parens > 0 => parens -= 1,
            Comma if parens == 0 => return true,
            RParen | RBracket | RBrace | Semicolon => return false,
            _ if token == Tilde || token.starts_type_literal() => return true,
            _ => {}
        }
    }
    false
}
