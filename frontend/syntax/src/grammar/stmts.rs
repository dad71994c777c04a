//! Statements and blocks.

use chumsky::prelude::*;

use super::parts::*;
use super::state::excerpt;
use super::{Core, State};
use crate::ast::{self, BinaryOp, Block, CaseClause, CommClause, Decl, Expr, ExprKind, Ident, Stmt, StmtKind};
use crate::lexer::Token::{self, *};
use crate::{Pos, Span};

/// What follows the first expressions of a simple statement.
#[derive(Clone, Copy)]
enum Tail<'a> {
    Nothing,
    Assign { defines: bool, values: &'a [Expr<'a>] },
    OpAssign(BinaryOp, Expr<'a>),
    IncDec(BinaryOp),
    Send(Expr<'a>),
}

pub(super) fn maybe_stmt<'a>(
    core: &Core<'a>,
    header_expr: &Production<'a, Expr<'a>>,
    maybe_decl: &Production<'a, Decl<'a>>,
) -> Production<'a, Stmt<'a>> {
    let (simple, header) = (maybe_simple(&core.expr), maybe_simple(header_expr));
    let results = ahead(|next| !matches!(next[0], Semicolon | RBrace)).ignore_then(commas(core.expr.clone()));
    let call = |keyword, message: &'static str| {
        token(keyword).ignore_then(core.expr.clone()).map_with(move |call, m| {
            if matches!(call.kind, ExprKind::Paren(_)) {
                m.state().report(call.span, message);
            }
            m.state().alloc(call)
        })
    };
    let jump = choice((
        token(Break).ignore_then(maybe_name().or_not()).map(StmtKind::Break),
        token(Continue).ignore_then(maybe_name().or_not()).map(StmtKind::Continue),
        token(Goto).ignore_then(name()).map(StmtKind::Goto),
        token(Fallthrough).to(StmtKind::Fallthrough),
    ));
    let by_keyword = choice([
        token(Return).ignore_then(results.or_not()).map(|values| StmtKind::Return(values.unwrap_or_default())).boxed(),
        maybe_for(core, &header, header_expr),
        maybe_decl.clone().map(StmtKind::Decl).boxed(),
        jump.boxed(),
        maybe_switch(core, &header),
        call(Defer, "expression in defer must not be parenthesized").map(StmtKind::Defer).boxed(),
        call(Go, "expression in go must not be parenthesized").map(StmtKind::Go).boxed(),
        maybe_select(core, &simple),
        core.maybe_block.clone().map(StmtKind::Block).boxed(),
    ]);
    choice((maybe_labeled(core), simple, maybe_if(core, &header), by_keyword.map_with(stmt_of))).boxed()
}

fn stmt_of<'a>(kind: StmtKind<'a>, matched: &mut Matched<'a, '_>) -> Stmt<'a> {
    let span = span_of(matched);
    matched.state().stmt(span.start, span, kind)
}

fn statements<'a>(maybe_stmt: Production<'a, Stmt<'a>>) -> Production<'a, &'a [Stmt<'a>]> {
    let end = ahead(|next| matches!(next[0], Semicolon | RBrace)).or(unexpected("at end of statement"));
    let semicolons = token(Semicolon).repeated();
    let stmt = ahead(|next| !matches!(next[0], RBrace | Case | Default)).ignore_then(maybe_stmt).then_ignore(end);
    semicolons
        .clone()
        .ignore_then(stmt.then_ignore(semicolons).repeated().collect::<Vec<_>>())
        .map_with(|stmts, m| m.state().slice(&stmts))
        .boxed()
}

pub(super) fn maybe_block<'a>(maybe_stmt: Production<'a, Stmt<'a>>) -> Production<'a, &'a Block<'a>> {
    statements(maybe_stmt)
        .delimited_by(token(LBrace), expect(RBrace, "expected }"))
        .map_with(|stmts, m| {
            let span = span_of(m);
            m.state().alloc(Block { span, stmts })
        })
        .boxed()
}

fn maybe_labeled<'a>(core: &Core<'a>) -> Production<'a, Stmt<'a>> {
    ahead(|next| matches!(next, [Name, Colon, ..]))
        .ignore_then(maybe_name())
        .then(token(Colon))
        .then(core.maybe_stmt.clone().or_not())
        .map_with(|((label, colon), stmt), m| {
            let (span, next) = (span_of(m), m.span().end);
            let s = m.state();
            if stmt.is_none() && !matches!(s.token(next), Semicolon | RBrace) {
                s.halt(label.span(), "syntax error: missing statement after label".to_owned());
            }
            let stmt = stmt.unwrap_or_else(|| s.stmt(span.end, span.end.into(), StmtKind::Empty));
            s.stmt(colon, span, StmtKind::Labeled { label, stmt: s.alloc(stmt) })
        })
        .boxed()
}

fn maybe_simple<'a>(expr: &Production<'a, Expr<'a>>) -> Production<'a, Stmt<'a>> {
    let exprs = commas(expr.clone());
    let step = |token| match token {
        Inc => Some(Tail::IncDec(BinaryOp::Add)),
        Dec => Some(Tail::IncDec(BinaryOp::Sub)),
        _ => None,
    };
    let operator = |token| if let OpAssign(op) = token { Some(op) } else { None };
    let tail = choice((
        assignment().then(exprs.clone()).map(|((defines, pos), values)| (Tail::Assign { defines, values }, pos)),
        classified(step),
        classified(operator).then(expr.clone()).map(|((op, pos), value)| (Tail::OpAssign(op, value), pos)),
        token(Arrow).then(expr.clone()).map(|(pos, value)| (Tail::Send(value), pos)),
        empty().to((Tail::Nothing, Pos::NONE)),
    ));
    ahead(|next| next[0].starts_expression())
        .ignore_then(exprs)
        .then(tail.boxed())
        .map_with(|(targets, (tail, pos)), m| simple(m, targets, tail, pos))
        .boxed()
}

/// `=` or `:=`, and whether it is the latter.
fn assignment<'a>() -> impl Part<'a, (bool, Pos)> {
    classified(|token| matches!(token, Assign | Define).then_some(token == Define))
}

fn simple<'a>(matched: &mut Matched<'a, '_>, targets: &'a [Expr<'a>], tail: Tail<'a>, pos: Pos) -> Stmt<'a> {
    let (span, tokens) = (span_of(matched), matched.span());
    let (s, target) = (matched.state(), &targets[0]);
    if targets.len() > 1 && !matches!(tail, Tail::Assign { .. }) {
        let after = tokens.into_range().find(|&index| s.span(index).start == pos).unwrap_or(tokens.end);
        s.unexpected(after, "expected := or = or comma");
    }
    let kind = match tail {
        Tail::Nothing => return s.stmt(target.pos, span, StmtKind::Expr(target)),
        Tail::Assign { defines: true, values } => StmtKind::Define { targets, values },
        Tail::Assign { defines: false, values } => StmtKind::Assign { targets, values },
        Tail::OpAssign(op, value) => StmtKind::OpAssign { target, op, value: s.alloc(value) },
        Tail::IncDec(op) => StmtKind::IncDec { target, op },
        Tail::Send(value) => StmtKind::Send { channel: target, value: s.alloc(value) },
    };
    s.stmt(pos, span, kind)
}

/// A header's last statement, which must be an expression.
fn as_value<'a>(s: &mut State<'a>, stmt: &Stmt<'a>) -> Option<&'a Expr<'a>> {
    if let StmtKind::Expr(expr) = stmt.kind {
        return Some(expr);
    }
    let what = if matches!(stmt.kind, StmtKind::Assign { .. }) { "assignment " } else { "" };
    s.report(stmt.pos, &format!("cannot use {what}{} as value", excerpt(s.text(stmt.span))));
    None
}

/// Any simple statement, or none, at a place in a header.
fn header_part<'a>(maybe_simple: &Production<'a, Stmt<'a>>) -> Production<'a, Option<&'a Stmt<'a>>> {
    let stmt = maybe_simple.clone().map_with(|stmt, m| Some(m.state().alloc(stmt)));
    choice((stmt, ahead(|next| matches!(next[0], Semicolon | LBrace)).to(None), unexpected("expected expression")))
        .boxed()
}

/// The `init; last` of an `if` or a `switch`, with the index of its semicolon.
type Header<'a> = (Option<&'a Stmt<'a>>, Option<usize>, Option<&'a Stmt<'a>>);

fn header<'a>(maybe_simple: &Production<'a, Stmt<'a>>, no_var: &'static str) -> Production<'a, Header<'a>> {
    let semicolon = token(Semicolon).map_with(|_, m: &mut Matched<'a, '_>| m.span().start);
    forbid(Var, no_var)
        .ignore_then(header_part(maybe_simple))
        .then(semicolon.then(header_part(maybe_simple)).or_not())
        .map(|(first, rest)| rest.map_or((None, None, first), |(semicolon, last)| (first, Some(semicolon), last)))
        .boxed()
}

/// A chain of `else if` is read as a list, so that its length costs no stack.
fn maybe_if<'a>(core: &Core<'a>, maybe_simple: &Production<'a, Stmt<'a>>) -> Production<'a, Stmt<'a>> {
    let condition = header(maybe_simple, "var declaration not allowed in if initializer").try_map_with(|header, m| {
        let (init, semicolon, last) = header;
        let next = m.span().end;
        let s = m.state();
        match (last, semicolon) {
            (Some(last), _) => return Ok((init, as_value(s, last))),
            (None, Some(at)) if s.text(s.span(at)).is_empty() => s.unexpected(at, "expected { after if clause"),
            (None, _) => s.halt(s.span(next), "syntax error: missing condition in if statement".to_owned()),
        }
        Err(EmptyErr::default())
    });
    let body = core.maybe_block.clone().or(unexpected("expected { after if clause"));
    let branch = token(If).then(condition).then(body).boxed();
    let last = core.maybe_block.clone().map(StmtKind::Block).map_with(stmt_of);
    branch
        .separated_by(token(Else))
        .at_least(1)
        .at_most(TOO_MANY_LINKS)
        .collect::<Vec<_>>()
        .map_with(check_chain)
        .then(token(Else).ignore_then(last.or(refuse("else must be followed by if or statement block"))).or_not())
        .map_with(|(branches, last), m| {
            let end = span_of(m).end;
            let s = m.state();
            let chain = branches.into_iter().rfold(last, |otherwise, ((pos, (init, condition)), then)| {
                let otherwise = otherwise.map(|stmt| s.alloc(stmt));
                let kind = condition.map_or(StmtKind::Empty, |condition| {
                    StmtKind::If(s.alloc(ast::If { init, condition, then, otherwise }))
                });
                Some(s.stmt(pos, Span::new(pos, end), kind))
            });
            chain.expect("there is at least one branch")
        })
        .boxed()
}

fn maybe_for<'a>(
    core: &Core<'a>,
    maybe_simple: &Production<'a, Stmt<'a>>,
    expr: &Production<'a, Expr<'a>>,
) -> Production<'a, StmtKind<'a>> {
    let body = core.maybe_block.clone().or(unexpected("expected { after for clause")).boxed();
    let targets = ahead(|next| next[0] != Range)
        .ignore_then(commas(expr.clone()))
        .then(assignment().or(unexpected("expected := or = or comma")));
    let range = ahead(starts_range_clause)
        .ignore_then(targets.boxed().or_not())
        .then(expect(Range, "expected range"))
        .then(expr.clone())
        .then(body.clone())
        .map_with(|(((targets, keyword), subject), body), m| {
            let (targets, (defines, _)) = targets.unwrap_or_default();
            let s = m.state();
            StmtKind::Range(s.alloc(ast::Range { targets, defines, keyword, subject: s.alloc(subject), body }))
        });
    let rest = token(Semicolon)
        .ignore_then(ahead(|next| next[0] != LBrace).or(unexpected("expected for loop condition")))
        .ignore_then(header_part(maybe_simple))
        .then_ignore(expect(Semicolon, "expected semicolon or newline"))
        .then(header_part(maybe_simple));
    let plain = forbid(Var, "var declaration not allowed in for initializer")
        .ignore_then(header_part(maybe_simple))
        .then(rest.boxed().or_not())
        .then(body)
        .map_with(|((first, rest), body), m| {
            let (init, condition, post) =
                rest.map_or((None, first, None), |(condition, post)| (first, condition, post));
            let s = m.state();
            if let Some(post @ Stmt { kind: StmtKind::Define { .. }, .. }) = post {
                s.report(post.pos, "cannot declare in post statement of for loop");
            }
            let condition = condition.and_then(|stmt| as_value(s, stmt));
            StmtKind::For(s.alloc(ast::For { init, condition, post, body }))
        });
    token(For).ignore_then(range.boxed().or(plain.boxed())).boxed()
}

/// Whether the header of a `for` starts with `range`, or has it after its first assignment operator.
fn starts_range_clause(next: &[Token]) -> bool {
    let mut depth = 0usize;
    for (index, token) in next.iter().enumerate() {
        match token {
            Range if index == 0 => return true,
            // This is the body, unless the target is like `[]T{x}[0]`.
            LBrace if depth == 0 && !next[..index].iter().any(|token| token.starts_type_literal()) => return false,
            LParen | LBracket | LBrace => depth += 1,
            RParen | RBracket | RBrace if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Assign | Define => return next[index + 1] == Range,
            Semicolon | RParen | RBracket | RBrace => return false,
            _ => {}
        }
    }
    false
}

/// The braces of a `switch` or `select`. `make` gets each clause's label, span, colon and body.
fn clauses<'a, L: Clone + 'a, C: Copy + 'a>(
    core: &Core<'a>,
    label: Production<'a, L>,
    make: fn(&mut State<'a>, Option<L>, Span, Pos, &'a [Stmt<'a>]) -> C,
    no_brace: &'static str,
) -> Production<'a, &'a [C]> {
    let clause = token(Case)
        .ignore_then(label.map(Some))
        .or(token(Default).to(None))
        .then(expect(Colon, "expected :"))
        .then(statements(core.maybe_stmt.clone()))
        .map_with(move |((label, colon), body), m| {
            let span = span_of(m);
            make(m.state(), label, span, colon, body)
        });
    clause
        .repeated()
        .collect::<Vec<_>>()
        .delimited_by(token(LBrace).or(refuse(no_brace)), expect(RBrace, "expected case or default or }"))
        .map_with(|clauses, m| m.state().slice(&clauses))
        .boxed()
}

fn maybe_switch<'a>(core: &Core<'a>, maybe_simple: &Production<'a, Stmt<'a>>) -> Production<'a, StmtKind<'a>> {
    let clause = |s: &mut State<'a>, values: Option<_>, span, colon, body| CaseClause {
        id: s.id(),
        span,
        colon,
        values: values.unwrap_or_default(),
        body,
    };
    token(Switch)
        .ignore_then(header(maybe_simple, "var declaration not allowed in switch initializer"))
        .then(clauses(core, commas(core.expr.clone()), clause, "missing { after switch clause"))
        .map_with(|((init, _, last), clauses), m| {
            let s = m.state();
            let Some((binding, subject, dot)) = last.and_then(type_switch_guard) else {
                let tag = last.and_then(|stmt| as_value(s, stmt));
                return StmtKind::Switch(s.alloc(ast::Switch { init, tag, clauses }));
            };
            if let Some(index) = s.loose_guards.iter().rposition(|&loose| loose == dot) {
                s.loose_guards.remove(index);
            }
            StmtKind::TypeSwitch(s.alloc(ast::TypeSwitch { init, binding, subject, dot, clauses }))
        })
        .boxed()
}

fn type_switch_guard<'a>(stmt: &Stmt<'a>) -> Option<(Option<Ident>, &'a Expr<'a>, Pos)> {
    let (binding, guard) = match stmt.kind {
        StmtKind::Expr(guard) => (None, guard),
        StmtKind::Define { targets: [target], values: [guard] } => (Some(target.as_ident()?), guard),
        _ => return None,
    };
    match guard.kind {
        ExprKind::Assert { base, ty } if ty.as_ident()?.name == "type" => Some((binding, base, guard.pos)),
        _ => None,
    }
}

fn maybe_select<'a>(core: &Core<'a>, maybe_simple: &Production<'a, Stmt<'a>>) -> Production<'a, StmtKind<'a>> {
    let clause = |s: &mut State<'a>, comm: Option<Stmt<'a>>, span, colon, body| CommClause {
        id: s.id(),
        span,
        colon,
        comm: comm.map(|comm| s.alloc(comm)),
        body,
    };
    let comm = maybe_simple.clone().or(unexpected("expected expression")).boxed();
    token(Select)
        .ignore_then(clauses(core, comm, clause, "missing { after select clause"))
        .map(StmtKind::Select)
        .boxed()
}
