//! Where packages come from. The checker itself reads no files.

use goesc_syntax::{FileId, Outline, Symbol};

use crate::{Digest, Startup};

/// The `N` of language version `go1.N`.
pub type GoVersion = u32;

pub const LATEST_VERSION: GoVersion = 26;

/// Where a package comes from. The user's are parsed and checked whole, as soon as they are imported. All others are
/// *libraries*, which are checked piece by piece when used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    /// A standard package whose source is part of goesc.
    BuiltIn,
    /// A standard package that is read from the Go installation.
    Standard,
    /// From another module, `vendor` or GOPATH.
    Dependency,
}

/// Each question has its own method, though several have the same answers, so that one can change without the rest.
impl Origin {
    /// Whether its path is known to mean Go's package of that path. Anybody may call a package `math`.
    pub fn is_standard(self) -> bool {
        matches!(self, Origin::BuiltIn | Origin::Standard)
    }

    /// Whether its code is goesc's, in place of Go's, and may lack some of what Go's package has.
    pub fn is_stand_in(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether its source is in the goesc binary, and not on disk.
    pub fn is_embedded(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether it has no `init` functions, and each of its variables is initialised just before the first code that
    /// mentions it. What it imports is then loaded only when needed.
    pub fn is_initialised_lazily(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether goesc supplies its functions that have no body.
    pub fn has_natives(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether `//goesc:wrapper` and `//goesc:unsupported` count in it.
    pub fn has_goesc_directives(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether `//go:nosplit` in it keeps other goroutines from running.
    pub fn may_be_atomic(self) -> bool {
        self == Origin::BuiltIn
    }

    /// Whether it may import one of the user's packages, or link to it.
    pub fn may_name_user_code(self) -> bool {
        self != Origin::BuiltIn
    }
}

#[derive(Clone, Debug)]
pub struct PackageSource {
    /// The path that identifies the package; `main` for a program.
    pub path: Symbol,
    /// At least one, in the order of initialisation, and already added to the parser's source map.
    pub files: Vec<FileId>,
    pub origin: Origin,
    /// From `go.mod`. A file's `//go:build go1.N` line overrides it.
    pub version: GoVersion,
}

/// Finds packages. An `Err` is the whole message, which is reported at the import. `unsafe` is never asked for.
pub trait Loader {
    /// The path that identifies the package which `importer` calls `path`. They differ under `vendor`.
    fn resolve(&mut self, path: &str, _importer: Symbol) -> Result<Symbol, String> {
        Ok(Symbol::new(path))
    }

    /// Reads a package, given a result of `resolve`. It is called once for each package that exists.
    fn load(&mut self, path: Symbol) -> Result<PackageSource, String>;

    /// Whether a file of a standard package is goesc's own. Such files come first. What they declare takes the place of
    /// Go's declaration of that name, and has the origin [`Origin::BuiltIn`].
    fn is_overlay(&self, _file: FileId) -> bool {
        false
    }

    /// Whether a file of a built-in package was written for this run. It declares only variables, the same in every run.
    fn is_generated(&self, _file: FileId) -> bool {
        false
    }

    /// The outline of the very files of a library that has just been loaded, which spares skimming them.
    fn outline(&mut self, _path: Symbol) -> Option<Outline<'static>> {
        None
    }

    /// What the index knows of a package that has just been loaded from it.
    fn digest(&mut self, _path: Symbol) -> Option<Digest<'static>> {
        None
    }

    /// Counts how often the index has been replaced during this run. `None` if there is no index.
    fn index_edition(&self) -> Option<u32> {
        None
    }

    /// What the bytecode compiler left in the index, under a package's path and a key of its own.
    fn stored_code(&self, _path: Symbol, _key: &[u8]) -> Option<&'static [u8]> {
        None
    }

    /// What the index knows of a package's part in starting a program.
    fn startup(&mut self, _path: Symbol) -> Option<Startup> {
        None
    }

    /// The packages in the index that a symbol belongs to, or that give it to a member with `//go:linkname`.
    fn owners(&self, _symbol: &str) -> Vec<Symbol> {
        Vec::new()
    }

    /// Whether a package has assembly files, so that its functions may lack a body.
    fn has_assembly(&self, _path: Symbol) -> bool {
        false
    }

    /// Whether the packages that a built-in one imports may be Go's own, which must be initialised.
    fn serves_gos_library(&self) -> bool {
        false
    }

    /// Whether `path` can never be loaded, though Go has it. A library may import it, so long as no code that the
    /// program can reach uses it.
    fn is_unsupported(&self, _path: &str) -> bool {
        false
    }

    /// The whole message for a name that a package lacks, if the package is only a part of Go's.
    fn explain_missing_member(&self, _package: Symbol, _name: Symbol) -> Option<String> {
        None
    }

    /// The standard packages that a snippet may mean by `name`, the likeliest first for one that uses these members.
    fn standard_packages_called(&self, _name: &str, _members: &[Symbol]) -> Vec<Symbol> {
        Vec::new()
    }

    /// The import path of a well-known package called `name`, to suggest where an import is missing.
    fn suggest_import(&self, _name: &str) -> Option<String> {
        None
    }
}
