//! Types, where only a type can stand.

use chumsky::prelude::*;

use super::parts::*;
use super::{Core, State};
use crate::ast::{BinaryOp, ChanDir, Expr, ExprKind, Field, Ident, LiteralKind, Signature, UnaryOp};
use crate::lexer::Token::{self, *};
use crate::{Pos, Span};

pub(super) fn maybe_type<'a>(core: &Core<'a>, signature: &Production<'a, Signature<'a>>) -> Production<'a, Expr<'a>> {
    let pointer = token(Token::STAR).ignore_then(core.ty.clone()).map_with(|ty, m| unary(m, UnaryOp::Star, ty));
    let parens = token(LParen)
        .ignore_then(core.ty.clone())
        .then_ignore(expect(RParen, "expected )"))
        .map_with(|ty, m| expr_of(m, |s| ExprKind::Paren(s.alloc(ty))));
    let func = token(Func)
        .ignore_then(forbid(LBracket, "function type must have no type parameters"))
        .ignore_then(signature.clone())
        .map_with(|signature, m| expr_of(m, |s| ExprKind::FuncType(s.alloc(signature))));
    let map = token(Map)
        .ignore_then(core.ty.clone().delimited_by(expect(LBracket, "expected ["), expect(RBracket, "expected ]")))
        .then(core.ty.clone())
        .map_with(|(key, value), m| expr_of(m, |s| ExprKind::MapType { key: s.alloc(key), value: s.alloc(value) }));
    let array = token(LBracket).ignore_then(array_rest(core)).map_with(|kind, m| expr_of(m, |_| kind));
    let (structure, interface) = (maybe_struct(core), maybe_interface(core, signature));
    let rare = [map.boxed(), func.boxed(), structure, interface, maybe_chan(core), parens.boxed()];
    choice((maybe_named(core), pointer.boxed(), array.boxed(), choice(rare))).boxed()
}

fn unary<'a>(matched: &mut Matched<'a, '_>, op: UnaryOp, operand: Expr<'a>) -> Expr<'a> {
    expr_of(matched, |s| ExprKind::Unary { op, operand: s.alloc(operand) })
}

/// `T`, `p.T`, or either with type arguments.
fn maybe_named<'a>(core: &Core<'a>) -> Production<'a, Expr<'a>> {
    let arguments = token(LBracket)
        .then_ignore(ahead(|next| next[0] != RBracket).or(unexpected("expected type argument list")))
        .then(list(core.ty.clone(), Comma, RBracket, "in type argument list; possibly missing comma or ]"));
    maybe_name()
        .then(token(Dot).then(name()).or_not())
        .then(arguments.boxed().or_not())
        .map_with(|((first, selector), arguments), m| {
            let span = span_of(m);
            let s = m.state();
            let mut ty = Expr::from(first);
            if let Some((dot, name)) = selector {
                ty = s.expr(dot, ty.span.to(name.span()), ExprKind::Selector { base: s.alloc(ty), name });
            }
            match arguments {
                Some((open, indices)) => s.expr(open, span, ExprKind::Index { base: s.alloc(ty), indices }),
                None => ty,
            }
        })
        .boxed()
}

/// What follows the `[` of an array or slice type.
fn array_rest<'a>(core: &Core<'a>) -> Production<'a, ExprKind<'a>> {
    let slice = token(RBracket).ignore_then(core.ty.clone()).map_with(|ty, m| ExprKind::SliceType(m.state().alloc(ty)));
    let length = token(Dots).to(None).or(core.expr.clone().map(Some));
    let array = length.then_ignore(expect(RBracket, "expected ]")).then(core.ty.clone());
    slice.or(array.map_with(|(len, element), m| array_kind(m.state(), len, element))).boxed()
}

fn array_kind<'a>(s: &State<'a>, len: Option<Expr<'a>>, element: Expr<'a>) -> ExprKind<'a> {
    ExprKind::ArrayType { len: len.map(|len| s.alloc(len)), element: s.alloc(element) }
}

fn maybe_chan<'a>(core: &Core<'a>) -> Production<'a, Expr<'a>> {
    let receive = token(Arrow).then(expect(Chan, "expected chan")).to(ChanDir::Receive);
    let other = token(Chan).ignore_then(token(Arrow).to(ChanDir::Send).or(empty().to(ChanDir::Both)));
    receive
        .or(other)
        .then(core.maybe_type.clone().or(refuse("missing channel element type")))
        .map_with(|(dir, element), m| expr_of(m, |s| ExprKind::ChanType { dir, element: s.alloc(element) }))
        .boxed()
}

/// A field or parameter that starts `name [`: either `name [n]T`, or the unnamed `name[A, B]`.
pub(super) fn maybe_name_and_bracket<'a>(core: &Core<'a>) -> Production<'a, (Option<Ident>, Expr<'a>)> {
    let ambiguous = ahead(|next| matches!(next, [Name, LBracket, third, ..] if !matches!(third, RBracket | Dots)));
    ambiguous
        .ignore_then(maybe_name())
        .then(token(LBracket))
        .then(list(core.expr.clone(), Comma, RBracket, "in type argument list; possibly missing comma or ]"))
        .then(core.maybe_type.clone().or_not())
        .map_with(|(((name, open), indices), element), m| {
            let (span, first) = (span_of(m), m.span().start);
            let s = m.state();
            let Some(element) = element else {
                return (None, s.expr(open, span, ExprKind::Index { base: s.alloc(name.into()), indices }));
            };
            let close =
                (first..).find(|&index| s.span(index + 1).start == element.span.start).expect("the element is a token");
            if indices.len() > 1 || s.token(close - 1) == Comma {
                s.report(s.span(close - 1), "unexpected comma, expected ]");
            }
            (Some(name), s.expr(open, Span::new(open, span.end), array_kind(s, indices.first().copied(), element)))
        })
        .boxed()
}

fn maybe_struct<'a>(core: &Core<'a>) -> Production<'a, Expr<'a>> {
    let no_parens = || forbid(LParen, "cannot parenthesize embedded type");
    let embedded_pointer = token(Token::STAR)
        .ignore_then(no_parens())
        .ignore_then(maybe_named(core).or(unexpected("expected name")))
        .map_with(|ty, m| unary(m, UnaryOp::Star, ty));
    let lone_name = |next: &[Token]| {
        next[0] == Name && (matches!(next[1], Dot | Semicolon | RBrace) || next[1].literal().is_some())
    };
    let embedded = embedded_pointer.or(ahead(lone_name).ignore_then(maybe_named(core))).map(|ty| (&[][..], ty));
    let bracketed = maybe_name_and_bracket(core).map_with(|(name, ty), m| (m.state().slice(name.as_slice()), ty));
    let named = ahead(|next| next[0] == Name).ignore_then(commas(name())).then(core.ty.clone());
    let tag = classified(Token::literal).map_with(|(kind, _), m| {
        let span = span_of(m);
        if kind != LiteralKind::String {
            m.state().report(span, "struct field tag must be a string");
        }
        expr_of(m, |s| ExprKind::Literal(kind, s.text(span)))
    });
    let field = no_parens()
        .ignore_then(choice([embedded.boxed(), bracketed.boxed(), named.boxed()]))
        .or(unexpected("expected field name or embedded type"))
        .then(tag.or_not())
        .map_with(|((names, ty), tag), m| {
            let s = m.state();
            Field { id: s.id(), names, ty: s.alloc(ty), tag: tag.map(|tag| s.alloc(tag)) }
        });
    token(Struct)
        .ignore_then(expect(LBrace, "expected {"))
        .ignore_then(list(
            field.boxed(),
            Semicolon,
            RBrace,
            "in struct type; possibly missing semicolon or newline or }",
        ))
        .map_with(|fields, m| expr_of(m, |_| ExprKind::StructType(fields)))
        .boxed()
}

fn maybe_interface<'a>(core: &Core<'a>, signature: &Production<'a, Signature<'a>>) -> Production<'a, Expr<'a>> {
    let method_type = signature.clone().map_with(|signature, m| expr_of(m, |s| ExprKind::FuncType(s.alloc(signature))));
    let method = ahead(|next| matches!(next, [Name, LParen, ..])).ignore_then(maybe_name().map(Some)).then(method_type);
    let embedded = maybe_union(core).or(unexpected("expected ~ term or type")).map(|ty| (None, ty));
    let element = method.or(embedded).map_with(|(name, ty), m| {
        let s = m.state();
        Field { id: s.id(), names: s.slice(name.as_slice()), ty: s.alloc(ty), tag: None }
    });
    let context = "in interface type; possibly missing semicolon or newline or }";
    token(Interface)
        .ignore_then(expect(LBrace, "expected {"))
        .ignore_then(list(element.boxed(), Semicolon, RBrace, context))
        .map_with(|elements, m| expr_of(m, |_| ExprKind::InterfaceType(elements)))
        .boxed()
}

/// `A | ~B | C`, or a single term.
pub(super) fn maybe_union<'a>(core: &Core<'a>) -> Production<'a, Expr<'a>> {
    maybe_term(core).then(more_terms(core)).map_with(|(first, more), m| union(m.state(), first, more)).boxed()
}

fn maybe_term<'a>(core: &Core<'a>) -> Production<'a, Expr<'a>> {
    let tilde = token(Tilde).ignore_then(core.ty.clone()).map_with(|ty, m| unary(m, UnaryOp::Tilde, ty));
    tilde.or(core.maybe_type.clone()).boxed()
}

/// The terms of a union after its first, each with its `|`.
pub(super) fn more_terms<'a>(core: &Core<'a>) -> Production<'a, Vec<(Pos, Expr<'a>)>> {
    let link = token(Token::BAR).then(maybe_term(core).or(unexpected("expected ~ term or type")));
    link.repeated().at_most(TOO_MANY_LINKS).collect().map_with(check_chain).boxed()
}

pub(super) fn union<'a>(s: &mut State<'a>, first: Expr<'a>, more: Vec<(Pos, Expr<'a>)>) -> Expr<'a> {
    more.into_iter().fold(first, |left, (bar, right)| {
        let kind = ExprKind::Binary { op: BinaryOp::Or, left: s.alloc(left), right: s.alloc(right) };
        s.expr(bar, left.span.to(right.span), kind)
    })
}
