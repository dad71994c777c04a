//! The small parsers from which the productions are made.

use chumsky::input::{InputRef, MapExtra};
use chumsky::prelude::*;

use super::State;
use crate::ast::{Expr, ExprKind, Ident};
use crate::lexer::Token;
use crate::{Pos, Span, limits};

pub type Extra<'a> = extra::Full<EmptyErr, State<'a>, ()>;
pub type Production<'a, O> = Boxed<'a, 'a, &'a [Token], O, Extra<'a>>;
pub type Reader<'a, 'p> = InputRef<'a, 'p, &'a [Token], Extra<'a>>;
/// The tokens that a production has just matched.
pub type Matched<'a, 'm> = MapExtra<'a, 'm, &'a [Token], Extra<'a>>;

pub trait Part<'a, O>: Parser<'a, &'a [Token], O, Extra<'a>> + Clone + 'a {}
impl<'a, O, P: Parser<'a, &'a [Token], O, Extra<'a>> + Clone + 'a> Part<'a, O> for P {}

/// The index of the next token.
pub fn here(input: &Reader) -> usize {
    *input.cursor().inner()
}

/// The text of a match that isn't empty.
pub fn span_of(matched: &mut Matched) -> Span {
    let range = matched.span();
    let state = matched.state();
    state.span(range.start).to(state.span(range.end - 1))
}

/// Makes the expression that covers a match, and is reported at its first token.
pub fn expr_of<'a>(matched: &mut Matched<'a, '_>, kind: impl FnOnce(&State<'a>) -> ExprKind<'a>) -> Expr<'a> {
    let span = span_of(matched);
    let kind = kind(matched.state());
    matched.state().expr(span.start, span, kind)
}

/// One token for which `classify` has a value, and its position. After a halt, no token matches.
pub fn classified<'a, T: 'a>(classify: impl Fn(Token) -> Option<T> + Clone + 'a) -> impl Part<'a, (T, Pos)> {
    custom(move |input: &mut Reader<'a, '_>| {
        let index = here(input);
        let state = input.state();
        let value = classify(state.token(index)).filter(|_| !state.halted).ok_or(EmptyErr::default())?;
        input.skip();
        Ok((value, input.state().span(index).start))
    })
}

pub fn token<'a>(wanted: Token) -> impl Part<'a, Pos> {
    classified(move |token| (token == wanted).then_some(())).map(|((), pos)| pos)
}

/// Matches nothing, if `test` holds for the tokens to come. They end with [`Token::End`].
pub fn ahead<'a>(test: impl Fn(&[Token]) -> bool + Clone + 'a) -> impl Part<'a, ()> {
    custom(move |input: &mut Reader<'a, '_>| {
        let index = here(input);
        if test(&input.state().tokens[index..]) { Ok(()) } else { Err(EmptyErr::default()) }
    })
}

/// Halts with "unexpected" the next token, and then `context`.
pub fn unexpected<'a, O: 'a>(context: &'static str) -> impl Part<'a, O> {
    custom(move |input: &mut Reader<'a, '_>| {
        let index = here(input);
        input.state().unexpected(index, context);
        Err(EmptyErr::default())
    })
}

/// Halts with `message` at the next token.
pub fn refuse<'a, O: 'a>(message: &'static str) -> impl Part<'a, O> {
    custom(move |input: &mut Reader<'a, '_>| {
        let index = here(input);
        let state = input.state();
        state.halt(state.span(index), format!("syntax error: {message}"));
        Err(EmptyErr::default())
    })
}

/// Matches nothing, but halts with `message` if `unwanted` is next.
pub fn forbid<'a>(unwanted: Token, message: &'static str) -> Production<'a, ()> {
    ahead(move |next| next[0] != unwanted).or(refuse(message)).boxed()
}

pub fn expect<'a>(wanted: Token, context: &'static str) -> Production<'a, Pos> {
    token(wanted).or(unexpected(context)).boxed()
}

pub fn maybe_name<'a>() -> impl Part<'a, Ident> {
    token(Token::Name).map_with(|_, matched: &mut Matched<'a, '_>| {
        let index = matched.span().start;
        matched.state().ident(index)
    })
}

pub fn name<'a>() -> Production<'a, Ident> {
    maybe_name().or(unexpected("expected name")).boxed()
}

/// One or more items with commas between.
pub fn commas<'a, T: Copy + 'a>(item: Production<'a, T>) -> Production<'a, &'a [T]> {
    let more = token(Token::Comma).ignore_then(item.clone()).repeated().collect::<Vec<_>>();
    item.then(more)
        .map_with(|(first, more), matched| {
            let item = |index: usize| index.checked_sub(1).map_or(first, |index| more[index]);
            &*matched.state().arena.alloc_slice_fill_with(1 + more.len(), item)
        })
        .boxed()
}

/// The rest of a bracketed list: items, each but the last followed by `separator`, then `close`.
pub fn list<'a, T: Copy + 'a>(
    item: Production<'a, T>,
    separator: Token,
    close: Token,
    context: &'static str,
) -> Production<'a, &'a [T]> {
    ahead(move |next| next[0] != close && next[0] != Token::End)
        .ignore_then(item)
        .separated_by(token(separator))
        .allow_trailing()
        .collect::<Vec<_>>()
        .then_ignore(expect(close, context))
        .map_with(|items, matched| matched.state().slice(&items))
        .boxed()
}

/// For a chain that is collected before its nodes are made: reading this many links shows that it is too long.
pub const TOO_MANY_LINKS: usize = limits::MAX_HEIGHT as usize + 1;

pub fn check_chain<T>(links: Vec<T>, matched: &mut Matched) -> Vec<T> {
    if links.len() == TOO_MANY_LINKS {
        let start = span_of(matched).start;
        matched.state().refuse_chain(start);
    }
    links
}

/// Guards a recursive production: it bounds the depth.
pub fn nested<'a, O: 'a>(production: Production<'a, O>) -> impl Part<'a, O> {
    custom(move |input: &mut Reader<'a, '_>| {
        let index = here(input);
        let state = input.state();
        if state.nesting == limits::MAX_NESTING {
            state.refuse_nesting(state.span(index));
            return Err(EmptyErr::default());
        }
        state.nesting += 1;
        let result = input.parse(&production);
        input.state().nesting -= 1;
        result
    })
}
