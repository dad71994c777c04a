//! The entry points from text to trees.

use std::cell::Cell;

use bumpalo::Bump;

use crate::ast::{Block, Decl, File};
use crate::{Diagnostic, FileId, NodeId, SkimmedDecl, SkimmedFile, SourceMap, Span};

/// A tree, or at least one error.
pub type Parsed<T> = Result<T, Vec<Diagnostic>>;

/// Parses all the files of a run, so that their [`NodeId`]s are distinct.
pub struct Parser<'a> {
    arena: &'a Bump,
    sources: &'a SourceMap,
    next_id: Cell<u32>,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump, sources: &'a SourceMap) -> Self {
        Self { arena, sources, next_id: Cell::new(0) }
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

    pub fn parse_file(&self, file: FileId) -> Parsed<&'a File<'a>> {
        unsupported(self.sources.file(file).span())
    }

    /// Lists a file's imports and declarations. It trusts the file to be valid Go.
    pub fn skim_file(&self, file: FileId) -> Parsed<SkimmedFile<'a>> {
        unsupported(self.sources.file(file).span())
    }

    /// Parses a skimmed declaration, with its body if it is a function.
    pub fn parse_decl(&self, decl: &SkimmedDecl<'a>) -> Parsed<Decl<'a>> {
        unsupported(decl.span)
    }

    /// Like [`Self::parse_decl`], but leaves a function's body for [`Self::parse_body`].
    pub fn parse_decl_header(&self, decl: &SkimmedDecl<'a>) -> Parsed<Decl<'a>> {
        unsupported(decl.span)
    }

    /// Parses the block at [`SkimmedDecl::body`].
    pub fn parse_body(&self, body: Span) -> Parsed<&'a Block<'a>> {
        unsupported(body)
    }
}

fn unsupported<T>(span: Span) -> Parsed<T> {
    Err(vec![Diagnostic::new(span, "parsing is not supported yet")])
}
