//! Makes the index, by taking all of Go's library through the front end.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use bumpalo::Bump;
use goesc_analysis::{Digested, Options, Program};
use goesc_check::{Digest, LATEST_VERSION, Origin, PackageSource};
use goesc_syntax::table::{Table, encode};
use goesc_syntax::{Outline, Parser, SourceMap, Symbol};

use super::compile::compile;
use super::file::{self, Contents, Directory, Entry, Extent};
use super::stamps::{Snapshot, Stamp};
use crate::load::{Folder, GoFile, Imports, PackageFinder, PackageMeta, embed, within};
use crate::report;

/// Writes the index of the library in `source` to `out`, which is empty.
pub fn make(source: &Path, out: &File) -> Result<(), String> {
    let (arena, finder) = (Bump::new(), PackageFinder::for_index(source, None)?);
    let read: BTreeMap<Symbol, _> = package_paths(source)
        .into_iter()
        .filter_map(|path| Some((path, read_package(&finder, path.as_str())?)))
        .collect();
    let mut roots: Vec<Symbol> = read.keys().copied().filter(|path| is_root(path.as_str())).collect();
    // A run reads what is left out from the installation, and then says what is wrong with it.
    let packages = loop {
        match digest(&finder, &read, &roots) {
            Ok(packages) => break packages,
            Err(faulty) => roots.retain(|&root| root != faulty),
        }
    };

    let kept: Vec<Symbol> = packages.iter().map(|package| package.path).collect();
    if let Some(path) = kept.iter().find(|path| !read.contains_key(path) && finder.built_in(path.as_str()).is_none()) {
        return Err(format!("package {path} changed while it was being read"));
    }
    let number = |path: &Symbol| kept.binary_search(path).expect("all imports are digested");
    let (mut body, mut entries, mut links) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for Digested { path, eager, funcs, imports, has_initializers, has_init_functions, linked_symbols } in &packages {
        linked_symbols.iter().for_each(|symbol| links.entry(symbol).or_default().push(number(path)));
        let contents = read.get(path).map(|ReadPackage { files, .. }| {
            let funcs = Table::write(funcs.iter().map(|(member, func)| (member.to_le_bytes(), func)));
            encode(&Contents {
                files: files.clone(),
                is_portable: finder.portable.borrow().contains(path.as_str()),
                outline: outline(*path, files).as_deref(),
                digest: Digest { eager: eager.clone(), funcs: Table(&funcs) },
            })
        });
        entries.push(Entry {
            path: path.as_str().as_bytes(),
            imports: arena.alloc_slice_copy(&encode(&Vec::from_iter(imports.iter().map(number)))),
            takes_a_turn: *has_initializers || *has_init_functions,
            has_eager_work: *has_init_functions || !eager.is_empty(),
            stamp: read.get(path).map(|package| package.stamp),
            contents: contents.map(|contents| Extent::append(&mut body, &contents)).unwrap_or_default(),
            code: Extent::default(),
        });
    }
    let tags: BTreeSet<_> = read.values().flat_map(|package| &package.tags).collect();
    let (tags, links) = (encode(&tags), Table::write(links));
    let mut directory =
        Directory { source, tags: &tags, packages: entries, links: Table(&links), body_len: body.len() };

    let size = |path| read.get(path).map_or(0, |package| package.files.iter().map(|(_, text)| text.len()).sum());
    let sizes: Vec<_> = kept.iter().map(|path| (*path, size(path))).collect();
    let code = compile([file::front(&directory).as_slice(), &body].concat().leak(), &sizes)?;
    for (entry, code) in
        directory.packages.iter_mut().filter_map(|entry| code.get(&entry.path().into()).map(|code| (entry, code)))
    {
        let table = Table::write(code.iter().map(|(key, bytes)| (key, Extent::append(&mut body, bytes))));
        entry.code = Extent::append(&mut body, &table);
    }
    directory.body_len = body.len();
    write(out, &file::front(&directory), &body).map_err(|error| format!("cannot write the index: {error}"))
}

/// The front goes last, so that a file which has one is whole.
fn write(out: &File, front: &[u8], body: &[u8]) -> std::io::Result<()> {
    // Linux caches a file in pieces as large as its writes, up to 2 MB, and maps a whole piece for each byte that a run reads.
    const PIECE: usize = 256 << 10;
    for (index, piece) in body.chunks(PIECE).enumerate() {
        out.write_all_at(piece, (front.len() + index * PIECE) as u64)?;
    }
    out.sync_data()?;
    out.write_all_at(front, 0)
}

fn outline(path: Symbol, files: &Files) -> Option<Vec<u8>> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let overlay = goesc_library::overlay(path.as_str()).unwrap_or_default().iter().map(|(_, text)| text.as_bytes());
    let texts = overlay.chain(files.iter().map(|&(_, text)| text));
    let files: Vec<_> = texts.map(|text| sources.add("", text.to_vec())).collect();
    Outline::write(Parser::new(&arena, &sources), &files)
}

/// The packages that a program or the main package of its tests may import.
fn is_root(path: &str) -> bool {
    let is_public = path.split('/').all(|part| part != "internal" && part != "vendor");
    is_public || path == "testing/internal/testdeps"
}

fn digest(
    finder: &PackageFinder,
    read: &BTreeMap<Symbol, ReadPackage>,
    roots: &[Symbol],
) -> Result<Vec<Digested>, Symbol> {
    with_empty_program(finder, read.values(), |program| {
        program.digest(roots).map_err(|(root, errors)| {
            let error = errors[0].to_text(program.sources());
            report::to_stderr(&format!("goesc: {root} is left out of the index: {error}\n"));
            root
        })
    })
}

/// Lends a program that has yet to import anything. It takes the packages that have been `read` as they are.
pub(super) fn with_empty_program<'r, T>(
    finder: &PackageFinder,
    read: impl IntoIterator<Item = &'r ReadPackage>,
    work: impl FnOnce(&mut Program) -> T,
) -> T {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("index.go", "package index".as_bytes())];
    let root = PackageSource { path: Symbol::BLANK, files, origin: Origin::User, version: LATEST_VERSION };
    let mut imports = Box::new(Imports::new(finder, &sources));
    read.into_iter().for_each(|package| imports.supply_texts(package.meta.clone(), &package.files));
    let program = Program::new(Parser::new(&arena, &sources), imports, root, Options::default());
    work(&mut program.expect("an empty package is valid"))
}

/// The folders that may hold a package of the library.
pub fn package_paths(source: &Path) -> Vec<Symbol> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_no_library = entry.depth() == 1 && matches!(&*name, "cmd" | "builtin" | "unsafe");
        entry.file_type().is_dir() && !name.starts_with(['.', '_']) && name != "testdata" && !is_no_library
    };
    let folders = walkdir::WalkDir::new(source).follow_links(true).min_depth(1).into_iter().filter_entry(is_searched);
    folders.flatten().filter_map(|folder| within(folder.path(), source)).map(|path| Symbol::new(&path)).collect()
}

/// Each file's name and text.
type Files = Vec<(&'static str, &'static [u8])>;

pub(super) struct ReadPackage {
    meta: PackageMeta,
    stamp: Stamp<'static>,
    files: Files,
    tags: BTreeSet<String>,
}

/// `None` for a built-in package, and for one that can't be read.
fn read_package(finder: &PackageFinder, path: &str) -> Option<ReadPackage> {
    let meta = finder.built_in(path).is_none().then(|| finder.find_standard(path))??;
    let before = Snapshot::take(&meta.folder)?;
    let Folder { mut files, tags, .. } = finder.read(&meta, false).ok()?;
    embed::expand(&mut files).ok()?;
    let keep = |file: GoFile| Some((&*file.path.file_name()?.to_str()?.to_owned().leak(), &*file.bytes.leak()));
    let files: Files = files.into_iter().map(keep).collect::<Option<_>>()?;
    let stamp = before.stamp(Vec::from_iter(files.iter().map(|&(name, _)| name)).join("/").leak())?;
    Some(ReadPackage { meta, stamp, files, tags })
}
