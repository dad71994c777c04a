//! Which standard package a bare name means, in a snippet or where an import has been forgotten.

use goesc_library as library;
use goesc_syntax::Symbol;

use super::PackageFinder;
use super::index::package_paths;

/// Packages of the Go installation to suggest, beside the built-in ones.
const WELL_KNOWN: [&str; 18] = [
    "crypto/sha256",
    "encoding/base64",
    "encoding/binary",
    "encoding/csv",
    "encoding/hex",
    "encoding/json",
    "log/slog",
    "math/big",
    "math/cmplx",
    "net/http",
    "net/url",
    "path/filepath",
    "regexp",
    "runtime/pprof",
    "text/scanner",
    "text/tabwriter",
    "text/template",
    "unsafe",
];

/// The first elements of the paths of Go's packages.
const STANDARD_ROOTS: &str = "archive bufio bytes cmp compress container context crypto database debug embed encoding \
    errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp \
    runtime slices sort std strconv strings structs sync syscall testing text time unicode unique unsafe weak";

/// Whether a Go installation could have the package.
pub fn is_under_standard_root(path: &str) -> bool {
    STANDARD_ROOTS.split(' ').any(|root| path.split('/').next() == Some(root))
}

/// The package that most people mean by `name`, whether or not the library that serves has it.
pub fn well_known(name: &str) -> Option<&'static str> {
    library::path_of(name).or_else(|| WELL_KNOWN.into_iter().find(|path| is_called(path, name)))
}

fn is_called(path: &str, name: &str) -> bool {
    path.trim_end_matches("/v2").rsplit('/').next() == Some(name)
}

impl PackageFinder {
    /// The public packages of that name in the library that serves, the likeliest first for a user of `members`.
    pub(super) fn standard_packages_called(&self, name: &str, members: &[Symbol]) -> Vec<Symbol> {
        let mut paths = match (self.standard.index(), self.standard.source()) {
            (Some(index), _) => index.paths(),
            (None, Some(source)) => package_paths(source).into_iter().map(Symbol::as_str).collect(),
            (None, None) => library::paths().collect(),
        };
        paths
            .retain(|path| is_called(path, name) && !path.split('/').any(|part| matches!(part, "internal" | "vendor")));
        paths.retain(|path| self.is_available(path));
        // math/rand has `Read` too, but whoever wants nothing else wants bytes that can't be guessed.
        let wants_secrets = name == "rand" && members.iter().all(|&member| member == "Read");
        let favourite = if wants_secrets { Some("crypto/rand") } else { well_known(name) };
        paths.sort_by_key(|&path| (Some(path) != favourite, !path.ends_with("/v2"), path));
        paths.into_iter().map(Symbol::new).collect()
    }

    /// Without an index, a folder may hold only other packages, or files for an experiment.
    fn is_available(&self, path: &str) -> bool {
        self.built_in(path).is_some()
            || self.standard.index().is_some()
            || self.find_standard(path).is_some_and(|meta| self.read(&meta, false).is_ok())
    }
}
