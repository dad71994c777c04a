//! The index of Go's library: one file, made once, with each package's source and what a run would otherwise work out.
//!
//! It saves time, and changes nothing else. With no index, the same packages are read from the installation.

mod cache;
mod file;
mod make;
mod stamps;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use goesc_check::Startup;
use goesc_syntax::Symbol;

pub use cache::Cache;
pub use file::Contents;
use file::IndexFile;
pub use make::make;

/// An index that is replaced by a new one as soon as it is found to be stale or damaged.
pub struct Index {
    /// `None` if the index is all there is: it then stands for an installation that isn't on this machine.
    cache: Option<Cache>,
    /// `None` once it has failed and no new one could be made.
    file: RefCell<Option<IndexFile>>,
}

impl Index {
    /// The index for the library in `source`, made now if need be. `None` if there is no place to keep one.
    pub fn for_installation(source: &Path) -> Result<Option<Index>, String> {
        let Some(cache) = Cache::of(source)? else { return Ok(None) };
        let file = cache.open().or_else(|| cache.renew(None));
        Ok(file.map(|file| Index { cache: Some(cache), file: RefCell::new(Some(file)) }))
    }

    /// The index that `GOESC_LIBRARY` names, on a machine with no Go, and the folder that its library was in.
    pub fn alone(path: &Path) -> Result<(Index, PathBuf), String> {
        let file = IndexFile::open(path).map_err(|problem| format!("GOESC_LIBRARY ({}) {problem}", path.display()))?;
        let source = file.source().to_owned();
        Ok((Index { cache: None, file: RefCell::new(Some(file)) }, source))
    }

    /// Whether a build with these tags would choose the same files.
    pub fn suits(&self, tags: &[String]) -> bool {
        self.file.borrow().as_ref().is_some_and(|file| !tags.iter().any(|tag| file.depends_on_tag(tag)))
    }

    /// Where the file is, once all of it has been checked.
    pub fn verified_path(&self) -> Option<PathBuf> {
        let paths = self.file.borrow().as_ref()?.paths_with_contents();
        paths.iter().try_for_each(|path| self.checked(path, IndexFile::contents).map(drop))?;
        self.cache.as_ref().map(|cache| cache.path.clone()).or_else(Cache::named_by_user)
    }

    pub fn has(&self, path: &str) -> bool {
        self.file.borrow().as_ref().is_some_and(|file| file.find(path).is_some())
    }

    pub fn startup(&self, path: &str) -> Option<Startup> {
        self.checked(path, |file, number| Some(file.startup(number)))
    }

    /// The package that a symbol is in, and those that give it to a member with a `//go:linkname`.
    pub fn owners(&self, symbol: &str) -> Vec<Symbol> {
        let own = symbol.rsplit_once('.').map(|(path, _)| path).filter(|path| self.has(path)).map(Symbol::new);
        self.file.borrow().iter().flat_map(|file| file.linkers(symbol)).chain(own).collect()
    }

    /// `Ok(None)` if the package must be read from the installation.
    pub fn contents(&self, path: &str) -> Result<Option<Contents<'static>>, String> {
        match self.checked(path, IndexFile::contents) {
            None if self.cache.is_none() && self.has(path) => Err("GOESC_LIBRARY is damaged: copy it again".to_owned()),
            contents => Ok(contents),
        }
    }

    /// Reads something about a package, once it and all that it imports are known to be up to date. `read` gives `None`
    /// for damage.
    fn checked<T>(&self, path: &str, read: impl Fn(&IndexFile, usize) -> Option<T>) -> Option<T> {
        let mut slot = self.file.borrow_mut();
        let attempt = |file: &mut IndexFile| {
            let number = file.find(path)?;
            Some((self.cache.is_none() || file.is_current(number)).then(|| read(file, number)).flatten())
        };
        attempt(slot.as_mut()?)?.or_else(|| {
            *slot = self.cache.as_ref()?.renew(slot.as_ref());
            attempt(slot.as_mut()?)?
        })
    }
}
