//! Makes the index, by taking all of Go's library through the front end.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use bumpalo::Bump;
use goesc_analysis::{Digested, Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_syntax::{Parser, SourceMap, Symbol};

use super::file::{self, Contents, Directory, Entry, Extent};
use super::stamps::Stamp;
use crate::load::folder::source_names;
use crate::load::{FileHeader, GoFile, Imports, PackageFinder, embed, needs_cgo, within};
use crate::report;

/// Writes the index of the library in `source` to `out`, which is empty.
pub fn make(source: &Path, out: &File) -> Result<(), String> {
    let (arena, finder) = (Bump::new(), PackageFinder::for_index(source)?);
    // Files are read before they are analysed, so that an edit meanwhile leaves the index stale.
    let mut read: BTreeMap<Symbol, _> = package_paths(source)
        .into_iter()
        .filter_map(|path| Some((path, read_package(&finder, &arena, path.as_str())?)))
        .collect();
    let mut roots: Vec<Symbol> = read.keys().copied().filter(|path| is_root(path.as_str())).collect();
    // A run reads what is left out from the installation, and then says what is wrong with it.
    let mut packages = loop {
        match digest(&finder, &roots) {
            Ok(packages) => break packages,
            Err(faulty) => roots.retain(|&root| root != faulty),
        }
    };

    let kept: Vec<Symbol> = packages.iter().map(|package| package.path).collect();
    let number = |path: &Symbol| kept.binary_search(path).expect("all imports are digested") as u16;
    let tags = mentioned_tags(source, &kept);
    let mut directory =
        Directory { source, tags: tags.iter().map(String::as_str).collect(), packages: Vec::new(), links: Vec::new() };
    let mut body = Vec::new();
    for (package, digested) in packages.iter_mut().enumerate() {
        let Digested { path, digest, imports, has_initializers, has_init_functions, linked_symbols } = digested;
        directory.links.extend(linked_symbols.iter().map(|symbol| (&*arena.alloc_str(symbol), package as u16)));
        let has_eager_work = *has_init_functions || !digest.eager.is_empty();
        let (stamp, files) = read.remove(path).unzip();
        let is_portable = finder.portable.borrow().contains(path.as_str());
        let contents = files.map(|files| Contents { files, is_portable, digest: std::mem::take(digest) });
        directory.packages.push(Entry {
            path: path.as_str(),
            imports: imports.iter().map(number).collect(),
            takes_a_turn: *has_initializers || *has_init_functions,
            has_eager_work,
            stamp,
            contents: contents.map(|contents| Extent::append(&mut body, &contents)).unwrap_or_default(),
        });
    }
    directory.links.sort_unstable();
    // The front goes last, so that a file which has one is whole.
    let front = file::front(&directory);
    let write = || {
        out.write_all_at(&body, front.len() as u64)
            .and_then(|()| out.sync_data())
            .and_then(|()| out.write_all_at(&front, 0))
    };
    write().map_err(|error| format!("cannot write the index: {error}"))
}

/// The packages that a program or the main package of its tests may import.
fn is_root(path: &str) -> bool {
    let is_public = path.split('/').all(|part| part != "internal" && part != "vendor");
    (is_public || path == "testing/internal/testdeps") && !needs_cgo(path)
}

fn digest(finder: &PackageFinder, roots: &[Symbol]) -> Result<Vec<Digested>, Symbol> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("index.go", "package index".as_bytes())];
    let root = PackageSource { path: Symbol::BLANK, files, origin: Origin::User, version: LATEST_VERSION };
    let imports = Box::new(Imports::new(finder, &sources));
    let program = Program::new(Parser::new(&arena, &sources), imports, root, Options::default());
    program.expect("an empty package is valid").digest(roots).map_err(|(root, errors)| {
        report::to_stderr(&format!("goesc: {root} is left out of the index: {}\n", errors[0].to_text(&sources)));
        root
    })
}

/// The folders that may hold a package of the library.
fn package_paths(source: &Path) -> Vec<Symbol> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_no_library = entry.depth() == 1 && matches!(&*name, "cmd" | "builtin" | "unsafe");
        entry.file_type().is_dir() && !name.starts_with(['.', '_']) && name != "testdata" && !is_no_library
    };
    let folders = walkdir::WalkDir::new(source).follow_links(true).min_depth(1).into_iter().filter_entry(is_searched);
    folders.flatten().filter_map(|folder| within(folder.path(), source)).map(|path| Symbol::new(&path)).collect()
}

type Files<'a> = Vec<(&'a str, &'a str)>;

/// `None` for a built-in package, and for one that can't be read.
fn read_package<'a>(finder: &PackageFinder, arena: &'a Bump, path: &str) -> Option<(Stamp<'a>, Files<'a>)> {
    let meta = finder.built_in(path).is_none().then(|| finder.find_standard(path))??;
    let name = |file: &GoFile| Some(&*arena.alloc_str(file.path.file_name()?.to_str()?));
    let chosen = || finder.read(&meta, false).ok().map(|folder| folder.files);
    let names = chosen()?.iter().map(name).collect::<Option<Vec<_>>>()?.join("/");
    let stamp = Stamp::take(&meta.folder, arena.alloc_str(&names))?;
    let mut files = chosen()?;
    embed::expand(&mut files).ok()?;
    let texts = files.iter().map(|file| Some((name(file)?, &*arena.alloc_str(str::from_utf8(&file.bytes).ok()?))));
    Some((stamp, texts.collect::<Option<_>>()?))
}

fn mentioned_tags(source: &Path, paths: &[Symbol]) -> BTreeSet<String> {
    let mut tags = BTreeSet::new();
    for folder in paths.iter().map(|path| source.join(path.as_str())) {
        let names = source_names(&folder).unwrap_or_default().into_iter().filter(|name| !name.ends_with("_test.go"));
        for file in names.filter_map(|name| GoFile::read(&folder.join(name)).ok()) {
            tags.extend(FileHeader::read(&file.bytes).tags().map(str::to_owned));
        }
    }
    tags
}
