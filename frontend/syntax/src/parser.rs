//! The entry points from text to trees.

use std::cell::Cell;
use std::rc::Rc;

use bumpalo::Bump;
use chumsky::Parser as _;

use crate::ast::{Block, Decl, Directive, File, FuncDecl, VarSpec};
use crate::grammar::{Grammar, Head, Production, State};
use crate::lexer::{Lexer, Token};
use crate::snippet::{self, debris, debris::Survey};
use crate::{DeclKind, Diagnostic, FileId, NodeId, SkimmedDecl, SkimmedFile, SourceFile, SourceMap, Span, skim};

/// A tree, or at least one error.
pub type Parsed<T> = Result<T, Vec<Diagnostic>>;

/// Parses all the files of a run, so that their [`NodeId`]s are distinct and the grammar is built once.
pub struct Parser<'a> {
    arena: &'a Bump,
    sources: &'a SourceMap,
    grammar: Grammar<'a>,
    next_id: Cell<u32>,
}

impl<'a> Parser<'a> {
    /// The parser lives in the arena, so that it can be borrowed for as long as its trees.
    pub fn new(arena: &'a Bump, sources: &'a SourceMap) -> &'a Self {
        arena.alloc(Self { arena, sources, grammar: Grammar::new(), next_id: Cell::new(0) })
    }

    pub fn arena(&self) -> &'a Bump {
        self.arena
    }

    pub fn sources(&self) -> &'a SourceMap {
        self.sources
    }

    /// An id that no node has.
    pub fn fresh_id(&self) -> NodeId {
        NodeId(self.next_id.replace(self.next_id.get() + 1))
    }

    pub fn parse_file(&self, id: FileId) -> Parsed<&'a File<'a>> {
        let file = self.sources.file(id);
        match file.may_be_snippet.then(|| self.survey(&file)) {
            Some(Survey::Debris(error)) => Err(vec![error]),
            Some(Survey::Snippet) => {
                let (items, directives) = self.parse(&self.grammar.snippet(), file.span())?;
                Ok(self.arena.alloc(snippet::complete(self, id, &items, directives).map_err(|error| vec![error])?))
            }
            Some(Survey::NoSnippet) | None => {
                let parsed = self.parse(&self.grammar.file, file.span());
                let ((Head { package, imports }, decls), directives) =
                    parsed.map_err(|errors| self.name_debris(&file, errors))?;
                Ok(self.arena.alloc(File { id, package, imports, decls, directives, snippet: None }))
            }
        }
    }

    fn survey(&self, file: &SourceFile) -> Survey {
        Lexer::new(self.arena, file, file.span()).map_or_else(Survey::Debris, |lexer| debris::survey(file, lexer))
    }

    /// A whole file's errors stay Go's, so the cause goes in the help.
    fn name_debris(&self, file: &SourceFile, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let line = |error: &Diagnostic| file.physical_location(error.span.start).line;
        if let Survey::Debris(cause) = self.survey(file)
            && let Some(error) = errors.iter_mut().find(|error| line(error) == line(&cause) && **error != cause)
        {
            error.help = Some(cause.message);
        }
        errors
    }

    /// Lists a file's imports and declarations. Errors past the imports show only when a declaration is parsed.
    pub fn skim_file(&self, id: FileId) -> Parsed<SkimmedFile<'a>> {
        let file = self.sources.file(id);
        let mut lexer = Lexer::new(self.arena, &file, file.span()).map_err(|error| vec![error])?;
        let (head_end, decls) = skim::skim(self.arena, &mut lexer, id);
        let (head, _) = self.parse(&self.grammar.head, Span::new(file.base, head_end))?;
        let directives = self.arena.alloc_slice_copy(&lexer.directives);
        Ok(SkimmedFile { id, package: head.package, imports: head.imports, decls, directives })
    }

    /// Parses a skimmed declaration, with its body if it is a function.
    pub fn parse_decl(&self, decl: &SkimmedDecl<'a>) -> Parsed<Decl<'a>> {
        let production = match decl.kind {
            DeclKind::Const | DeclKind::Func => &self.grammar.decl,
            DeclKind::Var => &self.grammar.var_spec,
            DeclKind::Type => &self.grammar.type_spec,
        };
        let directives = decl.directives;
        Ok(match self.parse(production, decl.span)?.0 {
            parsed if directives.is_empty() => parsed,
            Decl::Func(func) => Decl::Func(self.arena.alloc(FuncDecl { directives, ..*func })),
            Decl::Var([spec]) => Decl::Var(self.arena.alloc([VarSpec { directives, ..*spec }])),
            parsed => parsed,
        })
    }

    /// Like [`Self::parse_decl`], but leaves a function's body for [`Self::parse_body`].
    pub fn parse_decl_header(&self, decl: &SkimmedDecl<'a>) -> Parsed<Decl<'a>> {
        let end = decl.body.map_or(decl.span.end, |body| body.start);
        self.parse_decl(&SkimmedDecl { span: Span::new(decl.span.start, end), ..*decl })
    }

    /// Parses the block at [`SkimmedDecl::body`].
    pub fn parse_body(&self, body: Span) -> Parsed<&'a Block<'a>> {
        Ok(self.parse(&self.grammar.body, body)?.0)
    }

    /// The comments within a node that has been parsed.
    pub fn comments(&self, span: Span) -> Vec<Span> {
        let file = self.file_of(span);
        let mut lexer = Lexer::new(self.arena, &file, span).expect("parsed text can be read again");
        lexer.comments = Some(Vec::new());
        while lexer.next_token().0 != Token::End {}
        lexer.comments.unwrap_or_default()
    }

    fn file_of(&self, span: Span) -> Rc<SourceFile> {
        self.sources.file(self.sources.file_at(span.start).expect("the text is in a file"))
    }

    fn parse<O>(&self, production: &Production<'a, O>, span: Span) -> Parsed<(O, &'a [Directive<'a>])> {
        let file = self.file_of(span);
        let mut lexer = Lexer::new(self.arena, &file, span).map_err(|error| vec![error])?;
        let mut state = State::new(self.arena, &mut lexer, span.start, self.next_id.get());
        let output = production.parse_with_state(state.tokens, &mut state).into_output();
        self.next_id.set(state.next_id);
        for dot in std::mem::take(&mut state.loose_guards) {
            state.report(dot, "use of .(type) outside type switch");
        }
        let errors = merge_errors(&file, lexer.errors, state.errors);
        match errors.is_empty() {
            true => Ok((output.expect("a failed production records an error"), state.directives)),
            false => Err(errors),
        }
    }
}

/// Keeps one error a line. The tokens from a lexical error on are suspect, so syntax errors there are dropped.
fn merge_errors(file: &SourceFile, mut errors: Vec<Diagnostic>, mut syntax: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let has_only_returns = || file.bytes().contains(&b'\r') && !file.bytes().contains(&b'\n');
    if !(errors.is_empty() && syntax.is_empty()) && has_only_returns() {
        return vec![Diagnostic::new(
            file.base,
            "lines end with a carriage return alone; save the file with LF or CRLF",
        )];
    }
    let line = |error: &Diagnostic| file.physical_location(error.span.start).line;
    syntax.retain(|error| errors.first().is_none_or(|first| line(error) < line(first)));
    errors.append(&mut syntax);
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by_key(|error| line(error));
    errors
}
