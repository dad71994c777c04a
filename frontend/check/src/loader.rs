//! Where packages come from. The checker itself reads no files.

use goesc_syntax::{FileId, Symbol};

/// The `N` of language version `go1.N`.
pub type GoVersion = u32;

pub const LATEST_VERSION: GoVersion = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Parsed and checked whole, as soon as it is imported.
    User,
    /// Part of goesc. Checked piece by piece when used, and its functions may be natives without a body.
    BuiltIn,
    /// From GOROOT or a dependency. Checked piece by piece when used.
    Library,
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

    /// Whether `path` can never be loaded, though Go has it. A library may import it, so long as no code that the
    /// program can reach uses it.
    fn is_unsupported(&self, _path: &str) -> bool {
        false
    }

    /// The whole message for a name that a package lacks, if the package is only a part of Go's.
    fn explain_missing_member(&self, _package: Symbol, _name: Symbol) -> Option<String> {
        None
    }

    /// The import path of a well-known package called `name`, to suggest where an import is missing.
    fn suggest_import(&self, _name: &str) -> Option<String> {
        None
    }
}
