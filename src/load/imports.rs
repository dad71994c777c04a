//! Serves the checker's imports, and remembers who asked for what, so that an error can show the chain.

use std::cell::RefCell;
use std::path::Path;

use goesc_check::{Digest, GoVersion, LATEST_VERSION, Loader, Origin, PackageSource, Startup, quote};
use goesc_library as library;
use goesc_syntax::{FileId, Outline, SourceMap, Symbol};
use hashbrown::{HashMap, HashSet};

use super::index::{Contents, Index};
use super::{
    COMMAND_LINE_PATH, FileHeader, Found, GoFile, Library, Package, PackageFinder, PackageMeta, Project, below, embed,
    godebug, guess, installation,
};

/// Built-in packages that have only a part of Go's, and what to say of the rest.
const PARTIAL: [(&str, &str); 2] = [
    ("net", "the built-in package has no networking, for which Go's own library must serve"),
    ("syscall", "the built-in package has only errors, signal names and common calls on files and the process"),
];

/// A position is a 32-bit offset into all the source of a run.
const MAX_TOTAL_BYTES: usize = 2 << 30;

pub struct Imports<'a> {
    finder: &'a PackageFinder,
    sources: &'a SourceMap,
    /// Where each package that isn't built in was found.
    on_disk: HashMap<Symbol, PackageMeta>,
    first_importers: HashMap<Symbol, Symbol>,
    /// Stand-ins for what is on disk, such as a package together with its tests.
    supplied: HashMap<Symbol, PackageSource>,
    /// The files of the program or the tests, whose `//go:debug` lines count.
    own_files: Vec<FileId>,
    overlays: HashSet<FileId>,
    /// The index knows the library without any test files, so it isn't used for a build that has some.
    index: Option<&'a Index>,
    digests: HashMap<Symbol, Digest<'static>>,
    outlines: HashMap<Symbol, Outline<'static>>,
    generated: Vec<FileId>,
    /// The answers so far, each of which takes reading a folder.
    with_assembly: RefCell<HashMap<Symbol, bool>>,
    /// The import path of the package whose tests run, if any.
    pub tested_path: String,
    root: Option<Symbol>,
    total_bytes: usize,
    /// The texts that take the place of files, by the names that messages show.
    edited: EditedFiles,
}

pub type EditedFiles = HashMap<Symbol, Vec<u8>>;

/// What a build starts from, before any import is followed. It is enough to make the same build again.
pub struct BuildStart {
    root: PackageSource,
    root_path: Option<Symbol>,
    on_disk: HashMap<Symbol, PackageMeta>,
    supplied: HashMap<Symbol, PackageSource>,
    own_files: Vec<FileId>,
    overlays: HashSet<FileId>,
    has_index: bool,
    tested_path: String,
}

impl<'a> Imports<'a> {
    pub fn new(finder: &'a PackageFinder, sources: &'a SourceMap) -> Self {
        let (on_disk, first_importers, supplied, own_files, overlays, digests) = Default::default();
        let (outlines, generated, with_assembly, tested_path) = Default::default();
        Self {
            finder,
            sources,
            on_disk,
            first_importers,
            supplied,
            own_files,
            overlays,
            index: finder.standard.index(),
            digests,
            outlines,
            generated,
            with_assembly,
            tested_path,
            root: None,
            total_bytes: 0,
            edited: EditedFiles::new(),
        }
    }

    pub fn start(&self, root: &PackageSource) -> BuildStart {
        BuildStart {
            root: root.clone(),
            root_path: self.root,
            on_disk: self.on_disk.clone(),
            supplied: self.supplied.clone(),
            own_files: self.own_files.clone(),
            overlays: self.overlays.clone(),
            has_index: self.index.is_some(),
            tested_path: self.tested_path.clone(),
        }
    }

    /// Takes up a build whose files are in `original`, with some of them edited. Returns its root.
    pub fn start_again(&mut self, start: &BuildStart, original: &SourceMap, edited: EditedFiles) -> PackageSource {
        let mut copies = HashMap::new();
        let mut copy = |&id: &FileId| {
            let file = original.file(id);
            let bytes = || edited.get(&file.name).map_or(file.bytes(), Vec::as_slice).to_vec();
            let add = if file.may_be_snippet { SourceMap::add_snippet } else { SourceMap::add };
            *copies.entry(id).or_insert_with(|| add(self.sources, file.name.as_str(), bytes()))
        };
        self.own_files = start.own_files.iter().map(&mut copy).collect();
        self.overlays = start.overlays.iter().map(&mut copy).collect();
        let mut package =
            |old: &PackageSource| PackageSource { files: old.files.iter().map(&mut copy).collect(), ..old.clone() };
        self.supplied = start.supplied.iter().map(|(&path, source)| (path, package(source))).collect();
        let root = package(&start.root);
        self.root = start.root_path;
        self.on_disk = start.on_disk.clone();
        self.index = self.index.filter(|_| start.has_index);
        self.tested_path = start.tested_path.clone();
        self.edited = edited;
        root
    }

    /// Adds the package at the root of a build. A program's is called `main`, wherever it is.
    pub fn add_root(&mut self, package: Package) -> Result<PackageSource, String> {
        let is_program = package.files.first().is_some_and(|file| file.package() == "main");
        let path = Symbol::new(if is_program { "main" } else { &package.meta.import_path });
        self.root = Some(path);
        let source = self.add(path, package)?;
        self.own_files.extend(&source.files);
        Ok(source)
    }

    /// Adds the main package that runs tests. It is in no project, so it may import any internal package.
    pub fn add_test_main(&mut self, package: Package) -> Result<PackageSource, String> {
        self.add_root(package).inspect(|source| _ = self.on_disk.remove(&source.path))
    }

    /// Adds a root package the way Go's compiler takes one: the files keep the names given, belong to no project, and
    /// have no `//go:embed` line filled in. Its path is the name in its package clause.
    pub fn add_bare_files(&mut self, names: &[String], version: GoVersion) -> Result<PackageSource, String> {
        let files = names.iter().map(|name| GoFile::read(name.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let path = files.last().map_or(Symbol::BLANK, |file| Symbol::new(file.package()));
        let files = self.add_sources(files, |path| path.display().to_string())?;
        Ok(PackageSource { path, files, origin: Origin::User, version })
    }

    /// Makes `package` the meaning of its import path.
    pub fn supply(&mut self, package: Package) -> Result<PackageSource, String> {
        let source = self.add(Symbol::new(&package.meta.import_path), package)?;
        self.own_files.extend(&source.files);
        self.supplied.insert(source.path, source.clone());
        Ok(source)
    }

    fn add_built_in(&mut self, path: Symbol, files: library::Files) -> PackageSource {
        let mut source = library::add(self.sources, path, files);
        let Some((name, variables)) = self.surroundings(path) else {
            self.outlines.extend(library::outline(path.as_str()).map(|outline| (path, outline)));
            return source;
        };
        let number = files.iter().position(|&(other, _)| other == name).expect("the package has the file");
        let text = format!("package {}\n\nvar {variables}\n", path.as_str().rsplit('/').next().unwrap_or_default());
        source.files[number] = self.sources.add(&format!("{path}/{name}"), text.into_bytes());
        self.generated.push(source.files[number]);
        source
    }

    /// Some built-in packages need a fact about this run: GOROOT, the defaults of GODEBUG, or the package under test. This
    /// gives the file to generate for such a package, and its variables. Constants would end up in the index's code.
    fn surroundings(&self, path: Symbol) -> Option<(&'static str, String)> {
        match path.as_str() {
            "internal/installation" => {
                let root = self.finder.go_root()?;
                let version = installation::version_in(root).unwrap_or(format!("go1.{LATEST_VERSION}"));
                let (root, version) = (root.as_os_str().as_encoded_bytes(), version.trim().as_bytes());
                Some(("installation.go", format!("Root, Version = {}, {}", quote(root), quote(version))))
            }
            "internal/settings" => {
                let (version, in_module) = self.finder.project().map_or((None, &[][..]), Project::compatibility);
                let files: Vec<_> = self.own_files.iter().map(|&file| self.sources.file(file)).collect();
                let in_files = files.iter().flat_map(|file| FileHeader::read(file.bytes()).go_debug);
                let stated: Vec<_> = in_module.iter().map(String::as_str).chain(in_files).collect();
                Some(("defaults.go", format!("Defaults = {}", quote(godebug::defaults(version, &stated).as_bytes()))))
            }
            "internal/testrun" => Some(("package.go", format!("Package = {}", quote(self.tested_path.as_bytes())))),
            _ => None,
        }
    }

    fn add(&mut self, path: Symbol, Package { meta, mut files }: Package) -> Result<PackageSource, String> {
        if self.finder.is_standard(&meta) && meta.origin == Origin::User {
            self.index = None;
        }
        embed::expand(&mut files).map_err(|problem| self.finder.without_scratch_folder(&problem))?;
        let mut all = self.add_overlay(path, &meta);
        all.extend(self.add_sources(files, |path| self.finder.display(path))?);
        Ok(self.remember(path, meta, all))
    }

    fn add_indexed(&mut self, path: Symbol, meta: PackageMeta, contents: Contents<'static>) -> PackageSource {
        if contents.is_portable {
            self.finder.portable.borrow_mut().insert(meta.import_path.clone());
        }
        self.outlines.extend(contents.outline.map(|outline| (path, Outline::read(outline))));
        self.digests.insert(path, contents.digest);
        self.add_texts(path, meta, &contents.files)
    }

    /// Makes a package that has been read for the index the meaning of its path.
    pub(super) fn supply_texts(&mut self, meta: PackageMeta, files: &[(&str, &'static [u8])]) {
        let source = self.add_texts(Symbol::new(&meta.import_path), meta, files);
        self.supplied.insert(source.path, source);
    }

    /// Each file is a name and its final text.
    fn add_texts(&mut self, path: Symbol, meta: PackageMeta, files: &[(&str, &'static [u8])]) -> PackageSource {
        let mut all = self.add_overlay(path, &meta);
        let shown = self.finder.display(&meta.folder.join(files[0].0));
        let folder = shown.strip_suffix(files[0].0).expect("a path is shown with its file's name");
        all.extend(files.iter().map(|&(name, text)| self.sources.add(&[folder, name].concat(), text)));
        self.remember(path, meta, all)
    }

    fn add_overlay(&mut self, path: Symbol, meta: &PackageMeta) -> Vec<FileId> {
        // A package's test program and its external tests share its folder, but not its overlay. A library at the root
        // is only analysed, and the answers are to be about Go's own code.
        let overlay =
            self.finder.overlay(meta).filter(|_| path == meta.import_path.as_str() && self.root != Some(path));
        let files = overlay.map_or(Vec::new(), |overlay| library::add(self.sources, path, overlay).files);
        self.overlays.extend(&files);
        files
    }

    fn remember(&mut self, path: Symbol, meta: PackageMeta, files: Vec<FileId>) -> PackageSource {
        let source = PackageSource { path, files, origin: meta.origin, version: meta.version };
        self.on_disk.insert(path, meta);
        source
    }

    /// Every file from disk enters the source map here, under the `name` that messages will show.
    fn add_sources(&mut self, files: Vec<GoFile>, name: impl Fn(&Path) -> String) -> Result<Vec<FileId>, String> {
        self.total_bytes += files.iter().map(|file| file.bytes.len()).sum::<usize>();
        if self.total_bytes > MAX_TOTAL_BYTES {
            return Err(format!("program too large: the limit is {} GB of source", MAX_TOTAL_BYTES >> 30));
        }
        let add = |file: GoFile| {
            let name = name(&file.path);
            let bytes = self.edited.get(&Symbol::new(&name)).cloned().unwrap_or(file.bytes);
            GoFile { bytes, ..file }.add_to(self.sources, &name)
        };
        Ok(files.into_iter().map(add).collect())
    }

    /// In GOPATH, what a path means depends on who imports it.
    fn redirect(&self, path: &str, importer: &PackageMeta) -> Option<String> {
        if self.finder.built_in(path).is_some() {
            return None;
        }
        let Ok(Project::Gopath(gopath)) = self.finder.project() else { return None };
        gopath.redirect(path, &importer.folder)
    }

    /// A package below a folder called `internal` is only for those below that folder's parent.
    fn may_import(&self, importer: &PackageMeta, path: &str) -> bool {
        let Some(at) = format!("/{path}/").rfind("/internal/") else { return true };
        let parent = &path[..at.saturating_sub(1)];
        if parent.is_empty() {
            return self.finder.is_standard(importer);
        }
        let own = match importer.import_path == COMMAND_LINE_PATH {
            true => self.finder.project().and_then(|project| project.package_in(&importer.folder)),
            false => Ok(importer.clone()),
        };
        // A fault in the project is reported when the package is loaded.
        let Ok(PackageMeta { import_path: own, .. }) = own else { return true };
        below(own.strip_suffix("_test").unwrap_or(&own), parent).is_some()
    }

    fn read(&mut self, path: Symbol) -> Result<PackageSource, String> {
        let with_guess =
            |problem| match self.suggest_import(path.as_str()).or_else(|| self.suggest_import(&format!("{path}s"))) {
                Some(guess) if path != guess.as_str() => format!("{problem}\n\thelp: did you mean \"{guess}\"?"),
                _ => problem,
            };
        match self.finder.find(path.as_str()).map_err(with_guess)? {
            Found::BuiltIn(_) if let Some(meta) = self.private_to_root(path) => {
                self.add(path, Package { files: self.finder.read(&meta, false)?.files, meta })
            }
            Found::BuiltIn(files) => Ok(self.add_built_in(path, files)),
            Found::OnDisk(meta) => {
                if let Some(index) = self.index
                    && let Some(contents) = index.contents(path.as_str())?
                {
                    return Ok(self.add_indexed(path, meta, contents));
                }
                let files = self.finder.read(&meta, false)?.files;
                if files[0].package() == "main" {
                    return Err(format!("import \"{path}\" is a program, not an importable package"));
                }
                self.add(path, Package { meta, files })
            }
        }
    }

    /// Go's own source of a built-in package is only ever analysed. It needs all of the internal packages that it imports,
    /// and not the parts of them that are built in.
    fn private_to_root(&self, path: Symbol) -> Option<PackageMeta> {
        let root = self.root.filter(|root| self.finder.built_in(root.as_str()).is_some())?;
        let is_private = path.as_str().starts_with("internal/") && self.first_importers.get(&path) == Some(&root);
        self.finder.find_standard(path.as_str()).filter(|_| is_private)
    }

    /// Adds to `problem` how the root package comes to need `path`, unless it imports it directly.
    fn with_chain(&self, problem: String, path: Symbol) -> String {
        let mut chain = vec![path.as_str()];
        let mut last = path;
        while let Some(&importer) =
            self.first_importers.get(&last).filter(|importer| !chain.contains(&importer.as_str()))
        {
            chain.push(importer.as_str());
            last = importer;
        }
        chain.reverse();
        if chain.len() > 2 { format!("{problem}\n\timport chain: {}", chain.join(" imports ")) } else { problem }
    }
}

impl Loader for Imports<'_> {
    fn resolve(&mut self, path: &str, importer: Symbol) -> Result<Symbol, String> {
        let meta = self.on_disk.get(&importer);
        let resolved = match meta.is_some_and(|meta| self.finder.is_standard(meta)) {
            true if path.starts_with("golang.org/") => Symbol::new(&format!("vendor/{path}")),
            true => Symbol::new(path),
            false => Symbol::new(meta.and_then(|meta| self.redirect(path, meta)).as_deref().unwrap_or(path)),
        };
        if meta.is_some_and(|meta| !self.may_import(meta, resolved.as_str())) && !self.supplied.contains_key(&resolved)
        {
            return Err(format!("use of internal package {path} not allowed"));
        }
        self.first_importers.entry(resolved).or_insert(importer);
        Ok(resolved)
    }

    fn load(&mut self, path: Symbol) -> Result<PackageSource, String> {
        match self.supplied.get(&path) {
            Some(source) => Ok(source.clone()),
            None => {
                self.read(path).map_err(|problem| self.with_chain(self.finder.without_scratch_folder(&problem), path))
            }
        }
    }

    fn is_overlay(&self, file: FileId) -> bool {
        self.overlays.contains(&file)
    }

    fn is_generated(&self, file: FileId) -> bool {
        self.generated.contains(&file)
    }

    fn outline(&mut self, path: Symbol) -> Option<Outline<'static>> {
        self.outlines.remove(&path)
    }

    fn digest(&mut self, path: Symbol) -> Option<Digest<'static>> {
        self.digests.remove(&path)
    }

    fn index_edition(&self) -> Option<u32> {
        self.index.map(Index::edition)
    }

    fn stored_code(&self, path: Symbol, key: &[u8]) -> Option<&'static [u8]> {
        self.index?.code(path.as_str(), key)
    }

    fn startup(&mut self, path: Symbol) -> Option<Startup> {
        self.index?.startup(path.as_str())
    }

    fn owners(&self, symbol: &str) -> Vec<Symbol> {
        self.index.map_or(Vec::new(), |index| index.owners(symbol))
    }

    fn has_assembly(&self, path: Symbol) -> bool {
        let look = |meta| self.finder.overlay(meta).is_some() || self.finder.has_assembly(meta);
        *self.with_assembly.borrow_mut().entry(path).or_insert_with(|| self.on_disk.get(&path).is_some_and(look))
    }

    fn serves_gos_library(&self) -> bool {
        self.finder.library() == Library::Go
    }

    fn is_unsupported(&self, path: &str) -> bool {
        !self.supplied.contains_key(&Symbol::new(path)) && self.finder.is_unsupported(path)
    }

    fn explain_missing_member(&self, package: Symbol, name: Symbol) -> Option<String> {
        let (_, reason) = PARTIAL.iter().find(|&&(path, _)| package == path && !self.serves_gos_library())?;
        Some(self.with_chain(format!("{package}.{name} is not supported: {reason}"), package))
    }

    fn standard_packages_called(&self, name: &str, members: &[Symbol]) -> Vec<Symbol> {
        self.finder.standard_packages_called(name, members)
    }

    fn suggest_import(&self, name: &str) -> Option<String> {
        guess::well_known(name).map(str::to_owned)
    }
}
