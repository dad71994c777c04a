//! Text to tokens.
//!
//! Ensures: semicolons are inserted as the spec says; comments are gone, but directives are collected and
//! `//line` comments recorded in the file; every name and literal is well formed, or there is an error.

pub mod flaws;
mod token;

use std::path::Path;

use bumpalo::Bump;
use logos::Logos;
pub use token::{Token, enclosed};

use crate::ast::Directive;
use crate::literal::Flaw;
use crate::{Diagnostic, Location, Pos, SourceFile, Span, Symbol, limits};

/// The largest line or column that a `//line` directive may state.
const MAX_STATED: u32 = 1 << 30;

pub struct Lexer<'a, 's> {
    arena: &'a Bump,
    file: &'s SourceFile,
    inner: logos::Lexer<'s, Token>,
    /// The position of the text's first byte.
    base: Pos,
    semicolon_due: bool,
    pub directives: Vec<Directive<'a>>,
    pub errors: Vec<Diagnostic>,
    /// Every comment so far, if the caller starts the list.
    pub comments: Option<Vec<Span>>,
}

impl<'a, 's> Lexer<'a, 's> {
    /// A lexer for the part of `file` at `span`.
    pub fn new(arena: &'a Bump, file: &'s SourceFile, span: Span) -> Result<Self, Diagnostic> {
        if file.bytes().len() > limits::MAX_FILE_BYTES {
            let message = format!("file too large: the limit is {} MB", limits::MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::new(file.base, message));
        }
        let whole = span.start == file.base;
        let text = flaws::encoding(&file.bytes()[file.range(span)], whole)
            .map_err(|(at, message)| Diagnostic::new(span.start.plus(at), message))?;
        let mut inner = Token::lexer(text);
        if whole {
            let rest = text.strip_prefix('\u{FEFF}').unwrap_or(text);
            let rest = if rest.starts_with("#!") { rest.trim_start_matches(|c| c != '\n') } else { rest };
            inner.bump(text.len() - rest.len());
        }
        let (directives, errors) = Default::default();
        Ok(Self { arena, file, inner, base: span.start, semicolon_due: false, directives, errors, comments: None })
    }

    pub fn text(&self) -> &'s str {
        self.inner.source()
    }

    /// The text of the latest token.
    pub fn slice(&self) -> &'s str {
        self.inner.slice()
    }

    /// The next token, or [`Token::End`] for ever. An inserted semicolon has an empty span.
    pub fn next_token(&mut self) -> (Token, Span) {
        loop {
            let found = self.inner.next();
            let span = Span::new(self.base.plus(self.inner.span().start), self.base.plus(self.inner.span().end));
            let ends_line = match found {
                None if !self.semicolon_due => return (Token::End, span),
                None | Some(Ok(Token::Newline)) => true,
                Some(Ok(Token::Comment)) => self.comment(span),
                Some(Ok(token)) => {
                    let token = self.checked(token, span);
                    self.semicolon_due = token.can_end_statement();
                    return (token, span);
                }
                Some(Err(())) => {
                    let c = self.slice().chars().next().expect("an error covers some text");
                    self.report(span, (0, format!("invalid character {}{}", flaws::spell(c), flaws::cause(c))));
                    false
                }
            };
            if ends_line && std::mem::take(&mut self.semicolon_due) {
                return (Token::Semicolon, span.start.into());
            }
        }
    }

    /// After an opening bracket, moves past its partner without making tokens, and returns where that ends.
    pub fn skip_brackets(&mut self) -> Pos {
        let rest = self.inner.remainder().as_bytes();
        let (mut at, mut depth) = (0, 1);
        while depth > 0
            && let Some(plain) = rest[at..].iter().position(|&byte| STRUCTURAL[byte as usize])
        {
            at += plain;
            match rest[at] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => at += enclosed(&rest[at..]).0 - 1,
            }
            at += 1;
        }
        self.inner.bump(at);
        self.semicolon_due = true;
        self.base.plus(self.inner.span().end)
    }

    fn checked(&mut self, token: Token, span: Span) -> Token {
        let result = match token {
            Token::Name => flaws::name(self.slice()).map(|()| token),
            Token::Int => flaws::number(self.slice()),
            Token::Rune | Token::String => {
                flaws::quoted(self.slice(), self.inner.remainder().is_empty()).map(|()| token)
            }
            _ => return token,
        };
        result.unwrap_or_else(|flaw| {
            self.report(span, flaw);
            // As a name, a bad literal is never decoded.
            Token::Name
        })
    }

    /// Reads what a comment holds, and says whether it counts as a newline.
    fn comment(&mut self, span: Span) -> bool {
        let text = self.slice();
        if let Some(comments) = &mut self.comments {
            comments.push(span);
        }
        let Some(rest) = text.strip_prefix("//") else {
            if !enclosed(text.as_bytes()).1 {
                self.report(span, (0, "comment not terminated".to_owned()));
            } else if let Some(stated) = text[2..text.len() - 2].strip_prefix("line ") {
                self.line_directive(span, stated, span.end);
            }
            return text.contains('\n');
        };
        let before = &self.file.bytes()[..self.file.offset(span.start)];
        let starts_line = |before: &[u8]| matches!(before, [] | [.., b'\n'] | [0xEF, 0xBB, 0xBF]);
        if rest.starts_with("go:") || rest.starts_with("goesc:") {
            let rest = &*self.arena.alloc_str(rest.trim_end());
            let (name, arguments) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            let indent = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
            let own_line = starts_line(&before[..before.len() - indent]);
            self.directives.push(Directive { span, name, arguments: arguments.trim_start(), own_line });
        } else if let Some(stated) = rest.strip_prefix("line ")
            && starts_line(before)
        {
            self.line_directive(span, stated.trim_end_matches('\r'), span.end.plus(1));
        }
        true
    }

    /// `stated` is `file:line` or `file:line:column`, and describes the byte at `from`.
    fn line_directive(&mut self, comment: Span, stated: &str, from: Pos) {
        let Some((front, last)) = stated.rsplit_once(':') else { return };
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (name, line, column) = match front.rsplit_once(':') {
            Some((name, line)) if is_number(line) && is_number(last) => (name, line, Some(last)),
            _ => (front, last, None),
        };
        let number = |what: &str, text: &str| {
            let value = text.parse().ok().filter(|value| is_number(text) && (1..=MAX_STATED).contains(value));
            value.ok_or_else(|| format!("invalid {what} number: {text}"))
        };
        let file = match name {
            "" if column.is_some() => self.file.location(comment.start).file,
            "" => Symbol::new("??"),
            _ => Symbol::new(&Path::new(self.file.name.as_str()).with_file_name(name).to_string_lossy()),
        };
        match (number("line", line), column.map_or(Ok(0), |column| number("column", column))) {
            (_, Err(message)) | (Err(message), _) => self.report(comment, (0, message)),
            (Ok(line), Ok(column)) => self.file.relocate(from, Location { file, line, column }),
        }
    }

    #[cold]
    fn report(&mut self, token: Span, (offset, message): Flaw) {
        // Text that isn't Go at all would otherwise give an error for every few bytes.
        if self.errors.len() < 100 {
            let start = token.start.plus(offset);
            self.errors.push(Diagnostic::new(Span::new(start, start.plus(1).min(token.end)), message));
        }
    }
}

/// The bytes that open or close a bracket, or may start text in which brackets don't count.
static STRUCTURAL: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"' | b'\'' | b'`' | b'/');
        byte += 1;
    }
    table
};
