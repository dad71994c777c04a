//! What the productions share during one parse: the tokens' text, the arena and the errors.

use bumpalo::Bump;
use chumsky::input::{Checkpoint, Cursor};
use chumsky::inspector::Inspector;

use crate::ast::{Directive, Expr, ExprKind, Ident, Stmt, StmtKind};
use crate::lexer::{Lexer, Token};
use crate::{Diagnostic, NodeId, Pos, Span, Symbol, limits};

pub struct State<'a> {
    pub arena: &'a Bump,
    /// Ends with [`Token::End`].
    pub tokens: &'a [Token],
    spans: Vec<Span>,
    text: &'a str,
    base: Pos,
    pub directives: &'a [Directive<'a>],
    pub next_id: u32,
    pub errors: Vec<Diagnostic>,
    /// Set by an error that ends the current declaration. Every production then fails at once.
    pub halted: bool,
    pub nesting: u32,
    /// The start and height of each finished node that has no parent yet.
    orphans: Vec<(Pos, u32)>,
    /// The dot of each `x.(type)` that no type switch has claimed.
    pub loose_guards: Vec<Pos>,
}

impl<'a> State<'a> {
    /// Reads all the tokens, which start at `base`.
    pub fn new(arena: &'a Bump, lexer: &mut Lexer<'a, '_>, base: Pos, next_id: u32) -> Self {
        let estimate = (lexer.text().len() / 4 + 2).min(1 << 16);
        let (mut tokens, mut spans) = (Vec::with_capacity(estimate), Vec::with_capacity(estimate));
        let mut open_brackets = 0u32;
        while tokens.last() != Some(&Token::End) {
            let (token, span) = lexer.next_token();
            match token {
                Token::LParen | Token::LBracket | Token::LBrace => open_brackets += 1,
                Token::RParen | Token::RBracket | Token::RBrace => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            // The productions will have refused the text well before this point, so the rest needn't be read.
            tokens.push(if open_brackets > 4 * limits::MAX_NESTING { Token::End } else { token });
            spans.push(span);
        }
        Self {
            arena,
            tokens: arena.alloc_slice_copy(&tokens),
            spans,
            text: arena.alloc_str(lexer.text()),
            base,
            directives: arena.alloc_slice_copy(&lexer.directives),
            next_id,
            errors: Vec::new(),
            halted: false,
            nesting: 0,
            orphans: Vec::new(),
            loose_guards: Vec::new(),
        }
    }

    pub fn token(&self, index: usize) -> Token {
        self.tokens.get(index).copied().unwrap_or(Token::End)
    }

    pub fn span(&self, index: usize) -> Span {
        self.spans[index]
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.text[(span.start.0 - self.base.0) as usize..(span.end.0 - self.base.0) as usize]
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.text(Span::new(self.base, self.spans[index].start)).ends_with('\n')
    }

    /// The directives on lines of their own, between the token at `index` and the one before.
    pub fn directives_before(&self, index: usize) -> &'a [Directive<'a>] {
        let from = index.checked_sub(1).map_or(self.base, |previous| self.spans[previous].end);
        directives_within(self.directives, Span::new(from, self.spans[index].start))
    }

    pub fn id(&mut self) -> NodeId {
        self.next_id += 1;
        NodeId(self.next_id - 1)
    }

    pub fn ident(&mut self, index: usize) -> Ident {
        let span = self.spans[index];
        Ident { id: self.id(), pos: span.start, name: Symbol::new(self.text(span)) }
    }

    pub fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    pub fn expr(&mut self, pos: Pos, span: Span, kind: ExprKind<'a>) -> Expr<'a> {
        self.measure(span);
        Expr { id: self.id(), pos, span, kind }
    }

    pub fn stmt(&mut self, pos: Pos, span: Span, kind: StmtKind<'a>) -> Stmt<'a> {
        self.measure(span);
        Stmt { id: self.id(), pos, span, kind }
    }

    /// Nodes are finished children first, so a node's children are the orphans that start within it.
    fn measure(&mut self, span: Span) {
        let mut height = 1;
        while let Some((_, child)) = self.orphans.pop_if(|&mut (start, _)| start >= span.start) {
            height = height.max(child + 1);
        }
        self.orphans.push((span.start, height));
        if height == limits::MAX_HEIGHT + 1 {
            self.refuse_chain(span.start);
        }
    }

    pub fn refuse_chain(&mut self, start: Pos) {
        self.halt(start, format!("chain too long: the limit is {} terms", limits::MAX_HEIGHT));
    }

    pub fn refuse_nesting(&mut self, span: Span) {
        self.halt(span, format!("nested too deeply: the limit is {} levels", limits::MAX_NESTING));
    }

    /// Records a syntax error after which parsing can go on.
    #[cold]
    pub fn report(&mut self, span: impl Into<Span>, message: &str) {
        if !self.halted {
            self.errors.push(Diagnostic::new(span, format!("syntax error: {message}")));
        }
    }

    /// Records an error, and gives up on the current declaration.
    #[cold]
    pub fn halt(&mut self, span: impl Into<Span>, message: String) {
        if !std::mem::replace(&mut self.halted, true) {
            self.errors.push(Diagnostic::new(span, message));
        }
    }

    /// Halts at the token at `index`. `context` is like "expected type" or "in argument list".
    #[cold]
    pub fn unexpected(&mut self, index: usize, context: &str) {
        let span = self.spans[index];
        let text = self.text(span);
        let found = match self.tokens[index] {
            Token::Semicolon | Token::End if span.start == self.base.plus(self.text.len()) => "EOF".to_owned(),
            Token::Semicolon if text.is_empty() => "newline".to_owned(),
            Token::Semicolon => "semicolon".to_owned(),
            Token::Comma => "comma".to_owned(),
            Token::Name => format!("name {text}"),
            token if token.literal().is_some() => format!("literal {}", excerpt(text)),
            _ if text.starts_with(char::is_alphabetic) => format!("keyword {text}"),
            _ => text.to_owned(),
        };
        let separator = if context.starts_with("expected") { ", " } else { " " };
        self.halt(span, format!("syntax error: unexpected {found}{separator}{context}"));
    }
}

/// The start of `text`, short enough to quote in a one-line message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(60).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

/// The run of directives on lines of their own that ends `gap`.
pub fn directives_within<'d, 'a>(all: &'d [Directive<'a>], gap: Span) -> &'d [Directive<'a>] {
    let before = &all[..all.partition_point(|directive| directive.span.start < gap.end)];
    let count =
        before.iter().rev().take_while(|directive| directive.own_line && directive.span.start >= gap.start).count();
    &before[before.len() - count..]
}

/// No production backtracks over a node, so a rewind has nothing to undo.
impl<'a> Inspector<'a, &'a [Token]> for State<'a> {
    type Checkpoint = ();

    fn on_token(&mut self, _: &Token) {}
    fn on_save<'p>(&self, _: &Cursor<'a, 'p, &'a [Token]>) {}
    fn on_rewind<'p>(&mut self, _: &Checkpoint<'a, 'p, &'a [Token], ()>) {}
}
