//! Expressions.

use chumsky::pratt::{infix, left};
use chumsky::prelude::*;

use super::parts::*;
use super::{Core, State};
use crate::ast::{BinaryOp, ChanDir, Expr, ExprKind, Ident, Signature, UnaryOp};
use crate::lexer::Token::{self, *};
use crate::{Pos, Span};

pub(super) struct Expressions<'a> {
    pub anywhere: Production<'a, Expr<'a>>,
    /// For the header of an `if`, `for` or `switch`, where a `{` after a name starts the body.
    pub in_header: Production<'a, Expr<'a>>,
}

/// What can follow an operand.
#[derive(Clone, Copy)]
enum Suffix<'a> {
    Selector(Ident),
    Assert(&'a Expr<'a>),
    Index(&'a [Expr<'a>]),
    Slice([Option<&'a Expr<'a>>; 3]),
    Call(&'a [Expr<'a>], Option<Pos>),
    Elements(&'a [Expr<'a>]),
}

impl<'a> Expressions<'a> {
    pub fn new(core: &Core<'a>, signature: &Production<'a, Signature<'a>>) -> Self {
        let (operand, suffix) = (operand(core, signature), suffix(core));
        let expression = |in_header| binary(unary(primary(operand.clone(), suffix.clone(), in_header)));
        Self { anywhere: expression(false), in_header: expression(true) }
    }
}

fn binary<'a>(operand: Production<'a, Expr<'a>>) -> Production<'a, Expr<'a>> {
    let level = |precedence: u8| {
        let operator = classified(move |token| match token {
            Operator(op) if op.precedence() == precedence => Some(op),
            _ => None,
        });
        let join = |left: Expr<'a>, (op, pos): (BinaryOp, Pos), right: Expr<'a>, m: &mut Matched<'a, '_>| {
            let s = m.state();
            s.expr(pos, left.span.to(right.span), ExprKind::Binary { op, left: s.alloc(left), right: s.alloc(right) })
        };
        infix(left(precedence.into()), operator, join)
    };
    operand.pratt((level(5), level(4), level(3), level(2), level(1))).boxed()
}

fn unary<'a>(operand: Production<'a, Expr<'a>>) -> Production<'a, Expr<'a>> {
    classified(Token::unary)
        .repeated()
        .at_most(TOO_MANY_LINKS)
        .collect::<Vec<_>>()
        .map_with(check_chain)
        .then(operand)
        .map_with(|(ops, operand), m| {
            let s = m.state();
            ops.into_iter().rfold(operand, |operand, (op, pos)| match (op, operand.kind) {
                (UnaryOp::Receive, ExprKind::ChanType { .. }) => receive_only(s, pos, operand),
                _ => s.expr(pos, Span::new(pos, operand.span.end), ExprKind::Unary { op, operand: s.alloc(operand) }),
            })
        })
        .boxed()
}

/// An arrow before a channel type belongs to that type, and each arrow inside moves on to the next `chan`.
fn receive_only<'a>(s: &mut State<'a>, arrow: Pos, ty: Expr<'a>) -> Expr<'a> {
    let element = match ty.kind {
        ExprKind::ChanType { dir: ChanDir::Both, element } => *element,
        ExprKind::ChanType { dir: ChanDir::Send, element } => receive_only(s, element.pos, *element),
        _ => {
            s.report(ty.span, "unexpected <-, expected chan");
            return ty;
        }
    };
    let kind = ExprKind::ChanType { dir: ChanDir::Receive, element: s.alloc(element) };
    Expr { id: ty.id, pos: arrow, span: Span::new(arrow, ty.span.end), kind }
}

fn operand<'a>(core: &Core<'a>, signature: &Production<'a, Signature<'a>>) -> Production<'a, Expr<'a>> {
    let literal = classified(Token::literal).map_with(|(kind, _), m| {
        let span = span_of(m);
        expr_of(m, |s| ExprKind::Literal(kind, s.text(span)))
    });
    let parens = token(LParen)
        .ignore_then(core.expr.clone())
        .then_ignore(expect(RParen, "expected )"))
        .map_with(|inner, m| expr_of(m, |s| ExprKind::Paren(s.alloc(inner))));
    let func = token(Func)
        .ignore_then(forbid(LBracket, "function type must have no type parameters"))
        .ignore_then(signature.clone())
        .then(core.maybe_block.clone().or_not())
        .map_with(|(signature, body), m| {
            expr_of(m, |s| match body {
                Some(body) => ExprKind::FuncLit { signature: s.alloc(signature), body },
                None => ExprKind::FuncType(s.alloc(signature)),
            })
        });
    let rare = [parens.boxed(), func.boxed(), core.maybe_type.clone()];
    choice((maybe_name().map(Expr::from), literal, choice(rare), unexpected("expected expression"))).boxed()
}

/// An operand and its suffixes. Whether `{` is a suffix depends on what precedes it.
fn primary<'a>(
    operand: Production<'a, Expr<'a>>,
    suffix: Production<'a, Suffix<'a>>,
    in_header: bool,
) -> Production<'a, Expr<'a>> {
    custom(move |input: &mut Reader<'a, '_>| {
        let mut expr = input.parse(&operand)?;
        loop {
            let first = here(input);
            match input.state().token(first) {
                Dot | LParen | LBracket => {}
                LBrace if can_be_literal_type(&expr, in_header) => {}
                _ => return Ok(expr),
            }
            let suffix = input.parse(&suffix)?;
            let last = here(input) - 1;
            let s = input.state();
            let kind = apply(s, s.alloc(expr), suffix);
            expr = s.expr(s.span(first).start, expr.span.to(s.span(last)), kind);
        }
    })
    .boxed()
}

fn can_be_literal_type(expr: &Expr, in_header: bool) -> bool {
    use ExprKind::*;
    match expr.unparen().kind {
        Name(_) | Selector { .. } | Index { .. } => !in_header,
        ArrayType { .. } | SliceType(_) | StructType(_) | MapType { .. } => true,
        _ => false,
    }
}

fn apply<'a>(s: &mut State<'a>, base: &'a Expr<'a>, suffix: Suffix<'a>) -> ExprKind<'a> {
    match suffix {
        Suffix::Selector(name) => ExprKind::Selector { base, name },
        Suffix::Assert(ty) => ExprKind::Assert { base, ty },
        Suffix::Index(indices) => ExprKind::Index { base, indices },
        Suffix::Slice([low, high, max]) => ExprKind::Slice { base, low, high, max },
        Suffix::Call(args, dots) => ExprKind::Call { callee: base, args, dots },
        Suffix::Elements(elements) => {
            if matches!(base.kind, ExprKind::Paren(_)) {
                s.report(base.span, "cannot parenthesize type in composite literal");
            }
            ExprKind::Composite { ty: Some(base), elements }
        }
    }
}

fn suffix<'a>(core: &Core<'a>) -> Production<'a, Suffix<'a>> {
    // The keyword stands as the asserted type until a type switch claims the expression.
    let guard = token(Type).map_with(|_, m: &mut Matched<'a, '_>| {
        let index = m.span().start;
        let s = m.state();
        s.loose_guards.push(s.span(index - 2).start);
        Expr::from(s.ident(index))
    });
    let assert = token(LParen)
        .ignore_then(guard.or(core.ty.clone()))
        .then_ignore(expect(RParen, "expected )"))
        .map_with(|ty, m| Suffix::Assert(m.state().alloc(ty)));
    let dotted = choice((maybe_name().map(Suffix::Selector), assert.boxed(), unexpected("expected name or (")));
    let call = ahead(|next| !matches!(next[0], RParen | End))
        .ignore_then(core.expr.clone())
        .separated_by(token(Comma))
        .collect::<Vec<_>>()
        .then(token(Dots).or_not())
        .then_ignore(token(Comma).or_not())
        .then_ignore(expect(RParen, "in argument list; possibly missing comma or )"))
        .map_with(|(args, dots), m| Suffix::Call(m.state().slice(&args), dots));
    choice((
        token(Dot).ignore_then(dotted),
        token(LParen).ignore_then(call.boxed()),
        token(LBracket).ignore_then(index_or_slice(core)),
        maybe_elements(core).map(Suffix::Elements),
    ))
    .boxed()
}

/// What follows the `[` after an operand.
fn index_or_slice<'a>(core: &Core<'a>) -> Production<'a, Suffix<'a>> {
    let expr = core.expr.clone().map_with(|expr, m| m.state().alloc(expr)).boxed();
    let bound = ahead(|next| !matches!(next[0], Colon | RBracket)).ignore_then(expr.clone()).or_not();
    let third = forbid(RBracket, "final index required in 3-index slice").ignore_then(expr);
    let slice = token(Colon)
        .ignore_then(forbid(Colon, "middle index required in 3-index slice"))
        .ignore_then(bound.clone())
        .then(token(Colon).ignore_then(third).or_not())
        .then_ignore(expect(RBracket, "expected ]"))
        .map(|(high, max)| Suffix::Slice([None, high, max]));
    let more = token(Comma).ignore_then(list(core.expr.clone(), Comma, RBracket, "expected ]"));
    let index = token(RBracket).to(&[][..]).or(more).map(Suffix::Index);
    ahead(|next| next[0] != RBracket)
        .or(unexpected("expected operand"))
        .ignore_then(bound)
        .then(choice((index.boxed(), slice.boxed(), unexpected("expected comma, : or ]"))))
        .map_with(|(first, rest), m| match (first, rest) {
            (_, Suffix::Slice([_, high, max])) => Suffix::Slice([first, high, max]),
            (Some(first), Suffix::Index([])) => Suffix::Index(std::slice::from_ref(first)),
            (Some(first), Suffix::Index(more)) => Suffix::Index(m.state().slice(&[&[*first], more].concat())),
            _ => rest,
        })
        .boxed()
}

/// The braces of a composite literal.
fn maybe_elements<'a>(core: &Core<'a>) -> Production<'a, &'a [Expr<'a>]> {
    recursive(|elements| {
        let untyped =
            nested(elements.boxed()).map_with(|elements, m| expr_of(m, |_| ExprKind::Composite { ty: None, elements }));
        let value = ahead(|next| next[0] == LBrace).ignore_then(untyped).or(core.expr.clone()).boxed();
        let element = value.clone().then(token(Colon).then(value).or_not()).map_with(|(key, keyed), m| {
            let Some((colon, value)) = keyed else { return key };
            let s = m.state();
            s.expr(colon, key.span.to(value.span), ExprKind::KeyValue { key: s.alloc(key), value: s.alloc(value) })
        });
        token(LBrace).ignore_then(list(
            element.boxed(),
            Comma,
            RBrace,
            "in composite literal; possibly missing comma or }",
        ))
    })
    .boxed()
}
