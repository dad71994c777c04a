//! The skims of a package's files, written down so that a run reads only the declarations that it names.
//!
//! Declarations come in groups that make sense alone: all that declare one name, and the methods of that name's type.
//! Positions are kept as offsets, since a file has another place in each run's [`SourceMap`].

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::ast::{Directive, Ident, Import};
use crate::table::{Table, decode, encode};
use crate::{DeclKind, FileId, Parser, Pos, SkimmedDecl, SkimmedFile, SourceMap, Span, Symbol};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outline<'o> {
    pub package_name: &'o str,
    pub group_count: u32,
    /// A list of each `//go:linkname`'s local name and symbol.
    links: &'o [u8],
    /// A `Head` for each file's number.
    #[serde(borrow)]
    heads: Table<'o>,
    /// A list of `Decl`s for each group's number.
    groups: Table<'o>,
    /// A group's number for each name.
    names: Table<'o>,
}

/// A declaration, with its place in its package.
pub struct Outlined<'a> {
    pub file_number: usize,
    /// How many names are declared before it.
    pub first_member: u32,
    pub decl: &'a SkimmedDecl<'a>,
}

/// The start and the end of a span, from the start of its file.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Offsets(u32, u32);

/// The name, if any, the path, and the path's span.
type ImportLine<'o> = (Option<(Symbol, Offsets)>, &'o str, Offsets);

#[derive(Serialize, Deserialize)]
struct Head<'o> {
    clause: Offsets,
    #[serde(borrow)]
    imports: Vec<ImportLine<'o>>,
    /// Only those before the package clause.
    directives: Vec<Comment<'o>>,
}

#[derive(Serialize, Deserialize)]
struct Decl<'o> {
    file_number: usize,
    first_member: u32,
    kind: DeclKind,
    names: Vec<Symbol>,
    receiver: Option<Symbol>,
    is_alias: bool,
    span: Offsets,
    body: Option<Offsets>,
    #[serde(borrow)]
    directives: Vec<Comment<'o>>,
}

#[derive(Serialize, Deserialize)]
struct Comment<'o> {
    span: Offsets,
    name: &'o str,
    arguments: &'o str,
    own_line: bool,
}

impl Outline<'static> {
    /// `None` if the files must be skimmed by each run: for their errors, or for their `//line` directives.
    pub fn write(parser: &Parser, files: &[FileId]) -> Option<Vec<u8>> {
        let sources = parser.sources();
        let files: Vec<SkimmedFile> = files.iter().map(|&file| parser.skim_file(file).ok()).collect::<Option<_>>()?;
        let name = files[0].package.name;
        if files.iter().any(|file| file.package.name != name || sources.file(file.id).has_line_directives()) {
            return None;
        }
        let (groups, names) = grouped(sources, &files);
        let links: Vec<_> = files.iter().flat_map(|file| file.directives).filter_map(Directive::link).collect();
        let heads = files.iter().map(|file| Head::of(file, sources.file(file.id).base));
        Some(encode(&Outline {
            package_name: name.as_str(),
            group_count: groups.len() as u32,
            links: &encode(&links),
            heads: Table(&Table::write((0..).map(u32::to_le_bytes).zip(heads))),
            groups: Table(&Table::write((0..).map(u32::to_le_bytes).zip(groups))),
            names: Table(&Table::write(names.iter().map(|(name, group)| (name.as_str(), group)))),
        }))
    }

    pub fn read(bytes: &'static [u8]) -> Self {
        decode(bytes)
    }

    pub fn links(&self) -> Vec<(&'static str, &'static str)> {
        decode(self.links)
    }

    pub fn group_of(&self, name: Symbol) -> Option<u32> {
        self.names.get(name.as_str())
    }

    /// In the order of the source. `files` are those that the outline was written from.
    pub fn group<'a>(&self, parser: &Parser<'a>, files: &[FileId], group: u32) -> Vec<Outlined<'a>> {
        let decls: Vec<Decl> = self.groups.get(group.to_le_bytes()).expect("groups are numbered from 0");
        let read = |decl: Decl<'static>| {
            let Decl { file_number, first_member, kind, names, receiver, is_alias, span, body, directives } = decl;
            let (file, arena) = (files[file_number], parser.arena());
            let base = parser.sources().file(file).base;
            let decl = arena.alloc(SkimmedDecl {
                file,
                kind,
                names: arena.alloc_slice_copy(&names),
                receiver,
                is_alias,
                span: span.after(base),
                body: body.map(|body| body.after(base)),
                directives: arena.alloc_slice_fill_iter(directives.iter().map(|comment| comment.after(base))),
            });
            Outlined { file_number, first_member, decl }
        };
        decls.into_iter().map(read).collect()
    }

    /// A file's package clause and imports, with no declarations.
    pub fn head<'a>(&self, parser: &Parser<'a>, files: &[FileId], number: usize) -> SkimmedFile<'a> {
        let head: Head = self.heads.get((number as u32).to_le_bytes()).expect("files are numbered from 0");
        let (id, arena) = (files[number], parser.arena());
        let base = parser.sources().file(id).base;
        let ident = |(name, at): (Symbol, Offsets)| Ident { id: parser.fresh_id(), pos: at.after(base).start, name };
        let import = |(name, path, span): ImportLine<'static>| Import {
            id: parser.fresh_id(),
            name: name.map(ident),
            path,
            path_span: span.after(base),
        };
        SkimmedFile {
            id,
            package: ident((Symbol::new(self.package_name), head.clause)),
            imports: arena.alloc_slice_fill_iter(head.imports.into_iter().map(import)),
            decls: &[],
            directives: arena.alloc_slice_fill_iter(head.directives.iter().map(|comment| comment.after(base))),
        }
    }
}

/// The groups, some of which may be empty, and the number of each name's group.
fn grouped<'a>(sources: &SourceMap, files: &[SkimmedFile<'a>]) -> (Vec<Vec<Decl<'a>>>, Vec<(Symbol, u32)>) {
    let all = || files.iter().flat_map(|file| file.decls);
    // Only the checker can tell whose method it is if its receiver is an alias, so then there is just one group.
    let is_receiver = |name| all().any(|decl| decl.receiver == Some(name));
    let is_undivided = all().any(|decl| decl.is_alias && decl.names.iter().copied().any(is_receiver));
    let (mut groups, mut numbers, mut first_member) = (Vec::<Vec<Decl>>::new(), HashMap::new(), 0);
    for (file_number, file) in files.iter().enumerate() {
        for skimmed in file.decls {
            let decl = Decl::of(skimmed, sources.file(file.id).base, file_number, first_member);
            first_member += decl.names.len() as u32;
            let joined: Vec<usize> = match is_undivided {
                true => (0..groups.len()).collect(),
                false => decl.keys().filter_map(|key| numbers.get(&key).copied()).collect(),
            };
            let number = joined.iter().copied().min().unwrap_or(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            let mut moved = vec![decl];
            joined.iter().filter(|&&other| other != number).for_each(|&other| moved.append(&mut groups[other]));
            numbers.extend(moved.iter().flat_map(Decl::keys).map(|key| (key, number)));
            groups[number].append(&mut moved);
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|decl| decl.first_member));
    let mut names: Vec<_> = numbers.into_iter().map(|(name, number)| (name, number as u32)).collect();
    names.sort_unstable();
    (groups, names)
}

impl Offsets {
    fn of(span: Span, base: Pos) -> Offsets {
        Offsets(span.start.0 - base.0, span.end.0 - base.0)
    }

    fn after(self, base: Pos) -> Span {
        Span::new(Pos(base.0 + self.0), Pos(base.0 + self.1))
    }
}

impl<'o> Head<'o> {
    fn of(file: &SkimmedFile<'o>, base: Pos) -> Self {
        let name = |name: Ident| (name.name, Offsets::of(name.span(), base));
        let import = |import: &Import<'o>| (import.name.map(name), import.path, Offsets::of(import.path_span, base));
        let directives = file.directives.iter().filter(|directive| directive.span.start < file.package.pos);
        Head {
            clause: Offsets::of(file.package.span(), base),
            imports: file.imports.iter().map(import).collect(),
            directives: directives.map(|directive| Comment::of(directive, base)).collect(),
        }
    }
}

impl<'o> Decl<'o> {
    fn of(decl: &SkimmedDecl<'o>, base: Pos, file_number: usize, first_member: u32) -> Self {
        let SkimmedDecl { file: _, kind, names, receiver, is_alias, span, body, directives } = *decl;
        Decl {
            file_number,
            first_member,
            kind,
            names: names.to_vec(),
            receiver,
            is_alias,
            span: Offsets::of(span, base),
            body: body.map(|body| Offsets::of(body, base)),
            directives: directives.iter().map(|directive| Comment::of(directive, base)).collect(),
        }
    }

    /// The names in the package's scope that it belongs with.
    fn keys(&self) -> impl Iterator<Item = Symbol> {
        let names = if self.receiver.is_some() { self.receiver.as_slice() } else { &self.names };
        names.iter().copied().filter(|name| !name.is_blank())
    }
}

impl<'o> Comment<'o> {
    fn of(&Directive { span, name, arguments, own_line }: &Directive<'o>, base: Pos) -> Self {
        Comment { span: Offsets::of(span, base), name, arguments, own_line }
    }

    fn after(&self, base: Pos) -> Directive<'o> {
        Directive { span: self.span.after(base), name: self.name, arguments: self.arguments, own_line: self.own_line }
    }
}
