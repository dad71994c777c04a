//! Completes a snippet: source with no package clause, as an article would show it.
//!
//! Ensures: the tree is that of a whole `package main`, but for the imports that the checker adds. No text is written, so
//! every position is the user's.
//! Method: the statements become the body of `main`, and functions, types and constants belong to the package. A `var`
//! could be either, which decides whether what is stored in it escapes. It is the package's if another of the package's
//! declarations uses it, or if it stands above a function with no statement before it. Otherwise it is local to `main`.

pub mod debris;
mod free_names;

use bumpalo::Bump;
use free_names::FreeNames;
use hashbrown::HashMap;

use crate::ast::{Block, Decl, Directive, File, FuncDecl, Ident, Signature, Snippet, Stmt, StmtKind, VarSpec};
use crate::grammar::Item;
use crate::{Diagnostic, FileId, Parser, Pos, Span, Symbol};

pub(crate) fn complete<'a>(
    parser: &Parser<'a>,
    id: FileId,
    items: &[Item<'a>],
    directives: &'a [Directive<'a>],
) -> Result<File<'a>, Diagnostic> {
    let (arena, whole) = (parser.arena(), parser.sources().file(id).span());
    let (mut imports, mut decls, mut stmts) = (Vec::new(), Vec::new(), Vec::new());
    for (item, is_global) in items.iter().zip(package_level(items)) {
        match *item {
            Item::Imports(group) => imports.extend_from_slice(group),
            Item::Stmt(stmt) if !is_global => stmts.push(stmt),
            _ => decls.extend(declaration(item)),
        }
    }
    let own_main = decls.iter().find_map(|decl| match decl {
        Decl::Func(func) if decl.is_main() => Some(func),
        _ => None,
    });
    let implied_main = match (own_main, stmts.first()) {
        (Some(main), Some(stmt)) => {
            let error = Diagnostic::new(stmt.span, "statement outside a function, in a snippet that has its own main");
            return Err(error.with_note(main.name.span(), "main is declared here").with_help("move it into main"));
        }
        (Some(_), None) => None,
        (None, _) => Some(main_around(parser, arena.alloc_slice_copy(&stmts), whole)),
    };
    // It goes last, since its span has the other functions inside it.
    decls.extend(implied_main.map(Decl::Func));
    // The clause would be below any `//go:build` line.
    let start = directives.iter().find(|directive| directive.name == "go:build");
    let package = main_at(parser, start.map_or(whole.start, |directive| directive.span.start));
    let snippet = Snippet { qualified: qualified(arena, &decls), implied_main };
    let (imports, decls) = (arena.alloc_slice_copy(&imports), arena.alloc_slice_copy(&decls));
    Ok(File { id, package, imports, decls, directives, snippet: Some(snippet) })
}

fn declaration<'a>(item: &Item<'a>) -> Option<Decl<'a>> {
    match *item {
        Item::Func(decl) | Item::Stmt(Stmt { kind: StmtKind::Decl(decl), .. }) => Some(decl),
        _ => None,
    }
}

/// For each item, whether it declares members of the package.
fn package_level(items: &[Item]) -> Vec<bool> {
    let is_statement = |item: &Item| matches!(item, Item::Stmt(_)) && declaration(item).is_none();
    // The number of leading items that are plainly not from a function's body.
    let heading = match items.iter().position(is_statement) {
        Some(first) => items[..first].iter().rposition(|item| matches!(item, Item::Func(_))).unwrap_or(0),
        None => items.len(),
    };
    let is_embedded = |spec: &VarSpec| spec.directives.iter().any(|directive| directive.name == "go:embed");
    let (mut pending, mut undecided) = (Vec::new(), HashMap::new());
    for (index, item) in items.iter().enumerate() {
        match declaration(item) {
            Some(Decl::Var(specs)) if index >= heading && !specs.iter().any(is_embedded) => {
                undecided.extend(specs.iter().flat_map(|spec| spec.names).map(|name| (name.name, index)));
            }
            Some(_) => pending.push(index),
            None => {}
        }
    }
    let mut is_global = vec![false; items.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_global[index], true) {
            let used = FreeNames::of(declaration(&items[index]).as_slice());
            pending.extend(used.iter().filter_map(|(name, _)| undecided.get(&name.name)));
        }
    }
    is_global
}

fn qualified<'a>(arena: &'a Bump, decls: &[Decl]) -> &'a [(Ident, Symbol)] {
    let pairs = FreeNames::of(decls).into_iter().filter_map(|(name, member)| Some((name, member?)));
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_key(|(name, _)| (name.name, name.pos));
    arena.alloc_slice_copy(&pairs)
}

fn main_at(parser: &Parser, pos: Pos) -> Ident {
    Ident { id: parser.fresh_id(), pos, name: Symbol::new("main") }
}

/// The function covers the whole file, so that a comment beside any of its statements is inside it.
fn main_around<'a>(parser: &Parser<'a>, stmts: &'a [Stmt<'a>], whole: Span) -> &'a FuncDecl<'a> {
    let ends = stmts.first().zip(stmts.last());
    let span = ends.map_or(whole.end.into(), |(first, last)| first.span.to(last.span));
    parser.arena().alloc(FuncDecl {
        id: parser.fresh_id(),
        pos: span.start,
        span: if stmts.is_empty() { span } else { whole },
        receiver: None,
        name: main_at(parser, span.start),
        type_params: &[],
        signature: Signature { span: span.start.into(), params: &[], results: &[] },
        body: Some(parser.arena().alloc(Block { span, stmts })),
        directives: &[],
    })
}
