//! The index of Go's library: one file, made once, with each package's source and what a run would otherwise work out.
//!
//! It saves time, and changes nothing else. With no index, the same packages are read from the installation.

mod cache;
mod compile;
mod file;
mod make;
mod stamps;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use goesc_check::Startup;
use goesc_syntax::Symbol;

pub use cache::Cache;
pub use file::Contents;
use file::IndexFile;
pub use make::{make, package_paths};

/// An index that is replaced by a new one as soon as it is found to be stale or damaged.
pub struct Index {
    /// `None` if the index is all there is: it then stands for an installation that isn't on this machine.
    cache: Option<Cache>,
    /// `None` once it has been found stale, and no new one could be made.
    file: Box<RefCell<Option<IndexFile>>>,
    /// How often it has been replaced.
    edition: Cell<u32>,
    /// A new one could not be made, so that isn't tried again.
    is_final: Cell<bool>,
}

impl Index {
    /// The index for the library in `source`, made now if need be. `None` if there is no place to keep one.
    pub fn for_installation(source: &Path) -> Result<Option<Index>, String> {
        let Some(cache) = Cache::of(source)? else { return Ok(None) };
        let file = cache.open().or_else(|| cache.renew(None));
        Ok(file.map(|file| Index::new(Some(cache), file)))
    }

    /// The index that `GOESC_LIBRARY` names, on a machine with no Go, and the folder that its library was in.
    pub fn alone(path: &Path) -> Result<(Index, PathBuf), String> {
        let file = IndexFile::open(path).map_err(|problem| format!("GOESC_LIBRARY ({}) {problem}", path.display()))?;
        let source = file.source().to_owned();
        Ok((Index::new(None, file), source))
    }

    /// The same, for one that is being made.
    fn in_memory(bytes: &'static [u8]) -> (Index, PathBuf) {
        let file = IndexFile::of(bytes).expect("it has just been written");
        let source = file.source().to_owned();
        (Index::new(None, file), source)
    }

    fn new(cache: Option<Cache>, file: IndexFile) -> Index {
        Index { cache, file: RefCell::new(Some(file)).into(), edition: Cell::new(0), is_final: Cell::new(false) }
    }

    pub fn edition(&self) -> u32 {
        self.edition.get()
    }

    /// Whether a build with these tags would choose the same files.
    pub fn suits(&self, tags: &[String]) -> bool {
        self.file.borrow().as_ref().is_some_and(|file| !tags.iter().any(|tag| file.depends_on_tag(tag)))
    }

    /// Where the file is, once all of it has been checked.
    pub fn verified_path(&self) -> Option<PathBuf> {
        let paths = self.file.borrow().as_ref()?.paths();
        paths.iter().try_for_each(|path| self.checked(path, IndexFile::verify))?;
        self.cache.as_ref().map(|cache| cache.path.clone()).or_else(Cache::named_by_user)
    }

    pub fn paths(&self) -> Vec<&'static str> {
        self.file.borrow().as_ref().map(IndexFile::paths).unwrap_or_default()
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
        match (self.checked(path, |file, number| file.contents(number)), &self.cache) {
            // The installation can't stand in for one package, as the run may already count on its digest.
            (None, Some(cache)) if self.has(path) => {
                Err(format!("{} is damaged, and can't be replaced: remove it", cache.path.display()))
            }
            (None, None) if self.has(path) => Err("GOESC_LIBRARY is damaged: copy it again".to_owned()),
            (contents, _) => Ok(contents),
        }
    }

    /// `None` if it must be compiled.
    pub fn code(&self, path: &str, key: &[u8]) -> Option<&'static [u8]> {
        self.checked(path, |file, number| file.code(number, key))?
    }

    /// Reads something about a package, once it and all that it imports are known to be up to date. `read` gives `None`
    /// for damage.
    fn checked<T>(&self, path: &str, read: impl Fn(&mut IndexFile, usize) -> Option<T>) -> Option<T> {
        let mut slot = self.file.borrow_mut();
        let is_current = |file: &mut IndexFile, number| self.cache.is_none() || file.is_current(number);
        let attempt = |file: &mut IndexFile| {
            let number = file.find(path)?;
            Some(is_current(file, number).then(|| read(file, number)).flatten())
        };
        attempt(slot.as_mut()?)?.or_else(|| {
            let renewed =
                self.cache.as_ref().filter(|_| !self.is_final.get()).and_then(|cache| cache.renew(slot.as_ref()));
            self.is_final.set(renewed.is_none());
            self.edition.update(|edition| edition + 1);
            let is_only_damaged = |file: &mut IndexFile| file.find(path).is_some_and(|number| is_current(file, number));
            *slot = renewed.or_else(|| slot.take_if(is_only_damaged));
            attempt(slot.as_mut()?)?
        })
    }
}
