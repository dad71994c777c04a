//! Lists the declarations of a library file without parsing them.
//!
//! Method: only the tokens outside brackets are read. Bodies and literals are passed over as bytes.
//! Gives up: on text that isn't valid Go the list may be wrong, and parsing its entries reports why.

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use crate::ast::{Directive, Ident, Import};
use crate::grammar::directives_within;
use crate::lexer::{Lexer, Token};
use crate::{FileId, Pos, Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct SkimmedFile<'a> {
    pub id: FileId,
    pub package: Ident,
    pub imports: &'a [Import<'a>],
    pub decls: &'a [SkimmedDecl<'a>],
    /// The directives outside declarations, such as `go:build` and `go:linkname`.
    pub directives: &'a [Directive<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclKind {
    Const,
    Var,
    Type,
    Func,
}

/// A function, one `var` or `type` spec, or a whole `const` group, whose specs depend on their order.
#[derive(Clone, Copy, Debug)]
pub struct SkimmedDecl<'a> {
    pub file: FileId,
    pub kind: DeclKind,
    /// Every name declared, in order, `_` and `init` included.
    pub names: &'a [Symbol],
    /// For a method, the name of the receiver's base type.
    pub receiver: Option<Symbol>,
    /// It declares a type without parameters as another name for one.
    pub is_alias: bool,
    /// Starts at the keyword of a function or a `const` group, and at the first name of a spec.
    pub span: Span,
    /// A function's body, from `{` through `}`.
    pub body: Option<Span>,
    pub directives: &'a [Directive<'a>],
}

/// Returns where the package clause and imports end, and the declarations after them.
pub(crate) fn skim<'a>(arena: &'a Bump, lexer: &mut Lexer<'a, '_>, file: FileId) -> (Pos, &'a [SkimmedDecl<'a>]) {
    let (token, span) = lexer.next_token();
    let mut skimmer =
        Skimmer { arena, lexer, file, token, span, previous_end: Pos::NONE, names: Vec::new(), decls: Vec::new() };
    let mut head_end = skimmer.span.end;
    while matches!(skimmer.token, Token::Package | Token::Import) {
        skimmer.skip_to_end();
        head_end = skimmer.span.end;
        skimmer.advance();
    }
    while skimmer.token != Token::End {
        skimmer.declaration();
    }
    (head_end, arena.alloc_slice_copy(&skimmer.decls))
}

struct Skimmer<'a, 'l, 's> {
    arena: &'a Bump,
    lexer: &'l mut Lexer<'a, 's>,
    file: FileId,
    token: Token,
    span: Span,
    previous_end: Pos,
    /// Those of the declaration being read.
    names: Vec<Symbol>,
    decls: Vec<SkimmedDecl<'a>>,
}

impl<'a> Skimmer<'a, '_, '_> {
    fn declaration(&mut self) {
        let (keyword, start, directives) = (self.token, self.span.start, self.directives());
        self.advance();
        match keyword {
            Token::Func => {
                let receiver = self.eat(Token::LParen).then(|| self.receiver()).flatten();
                self.read_names();
                let body = self.skip_to_end();
                let decl = SkimmedDecl { receiver, body, ..self.finish(DeclKind::Func, start, directives) };
                self.decls.push(decl);
            }
            Token::Const => {
                self.specs(directives, |_, _, _, _| {});
                let decl = self.finish(DeclKind::Const, start, directives);
                self.decls.push(decl);
            }
            Token::Var | Token::Type => self.specs(directives, |skimmer, start, directives, is_assigned| {
                let kind = if keyword == Token::Var { DeclKind::Var } else { DeclKind::Type };
                let is_alias = is_assigned && kind == DeclKind::Type;
                let decl = SkimmedDecl { is_alias, ..skimmer.finish(kind, start, directives) };
                skimmer.decls.push(decl);
            }),
            _ => {}
        }
    }

    /// Reads the names of one spec or a group, and calls `after_each` with each spec's start and directives, and
    /// whether `=` follows its names.
    fn specs(
        &mut self,
        directives: &'a [Directive<'a>],
        after_each: impl Fn(&mut Self, Pos, &'a [Directive<'a>], bool),
    ) {
        let spec = |skimmer: &mut Self, directives| {
            let start = skimmer.span.start;
            skimmer.read_names();
            let is_assigned = skimmer.token == Token::Assign;
            skimmer.skip_to_end();
            after_each(skimmer, start, directives, is_assigned);
        };
        if !self.eat(Token::LParen) {
            return spec(self, directives);
        }
        while self.token != Token::End && !self.eat(Token::RParen) {
            let directives = self.directives();
            spec(self, directives);
            self.eat(Token::Semicolon);
        }
    }

    fn finish(&mut self, kind: DeclKind, start: Pos, directives: &'a [Directive<'a>]) -> SkimmedDecl<'a> {
        let names = self.arena.alloc_slice_copy(&self.names);
        self.names.clear();
        let span = Span::new(start, self.previous_end.max(start));
        SkimmedDecl { file: self.file, kind, names, receiver: None, is_alias: false, span, body: None, directives }
    }

    fn read_names(&mut self) {
        while self.token == Token::Name {
            self.names.push(Symbol::new(self.lexer.slice()));
            self.advance();
            if !self.eat(Token::Comma) {
                break;
            }
        }
    }

    /// Reads through a receiver's `)`. Its base type is the last name outside square brackets.
    fn receiver(&mut self) -> Option<Symbol> {
        let (mut depth, mut base) = (1, None);
        while depth > 0 && self.token != Token::End {
            match self.token {
                Token::Name => base = Some(self.lexer.slice()),
                Token::LParen => depth += 1,
                Token::RParen => depth -= 1,
                Token::LBracket => self.span.end = self.lexer.skip_brackets(),
                _ => {}
            }
            self.advance();
        }
        base.map(Symbol::new)
    }

    /// Stops at the token that ends the declaration or spec, and returns the last braces that aren't a type's.
    fn skip_to_end(&mut self) -> Option<Span> {
        let (mut body, mut previous) = (None, Token::End);
        while !matches!(self.token, Token::Semicolon | Token::RParen | Token::End) {
            if matches!(self.token, Token::LParen | Token::LBracket | Token::LBrace) {
                self.span.end = self.lexer.skip_brackets();
            }
            if self.token == Token::LBrace && !matches!(previous, Token::Struct | Token::Interface) {
                body = Some(self.span);
            }
            previous = self.token;
            self.advance();
        }
        body
    }

    fn directives(&self) -> &'a [Directive<'a>] {
        let gap = Span::new(self.previous_end, self.span.start);
        self.arena.alloc_slice_copy(directives_within(&self.lexer.directives, gap))
    }

    fn eat(&mut self, wanted: Token) -> bool {
        let found = self.token == wanted;
        if found {
            self.advance();
        }
        found
    }

    fn advance(&mut self) {
        self.previous_end = self.span.end;
        (self.token, self.span) = self.lexer.next_token();
    }
}
