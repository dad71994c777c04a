//! Finds the packages outside the standard library: in the user's modules, vendor/, the module cache or GOPATH.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use goesc_check::{GoVersion, LATEST_VERSION, Origin};

use super::folder::has_go_files;
use super::go_mod::{GoMod, Home, Release, UNSTATED_VERSION};
use super::installation;

/// The language version of a package in GOPATH that has no `go.mod`.
const GOPATH_VERSION: GoVersion = 21;

/// From this version on, a `go.mod` lists every module that its packages need.
const COMPLETE_REQUIREMENTS: GoVersion = 17;

/// A package on disk.
#[derive(Clone, Debug)]
pub struct Place {
    pub import_path: String,
    pub folder: PathBuf,
    pub origin: Origin,
    pub version: GoVersion,
}

pub enum Project {
    /// Outside any module, only the standard library can be imported.
    Loose,
    Modules(Modules),
    /// With `GO111MODULE=off`: the `src` folders of GOPATH, and the folder that holds the user's own code.
    Gopath {
        roots: Vec<PathBuf>,
        own: PathBuf,
    },
}

pub struct Modules {
    /// The one main module, or all those of a workspace.
    main: Vec<GoMod>,
    workspace: Option<GoMod>,
    /// The selected version of each dependency.
    selected: OnceCell<BTreeMap<String, String>>,
}

impl Project {
    /// The project around `folder`, which is absolute.
    pub fn around(folder: &Path) -> Result<Self, String> {
        let module = enclosing(folder, "go.mod");
        if installation::setting("GO111MODULE").is_some_and(|mode| mode == "off") {
            let roots = installation::gopath().iter().map(|root| root.join("src")).collect();
            return Ok(Self::Gopath {
                roots,
                own: module.as_deref().and_then(Path::parent).unwrap_or(folder).to_owned(),
            });
        }
        let workspace = match installation::setting("GOWORK") {
            Some(setting) => (setting != "off").then(|| setting.into()),
            None => enclosing(folder, "go.work"),
        };
        let workspace = workspace.as_deref().map(GoMod::read).transpose()?;
        let paths = match (&workspace, module) {
            (Some(workspace), _) => workspace.uses.iter().map(|folder| super::clean(&folder.join("go.mod"))).collect(),
            (None, Some(path)) => vec![path],
            (None, None) => return Ok(Self::Loose),
        };
        let main = paths.iter().map(|path| read_main_module(path)).collect::<Result<_, _>>()?;
        Ok(Self::Modules(Modules { main, workspace, selected: OnceCell::new() }))
    }

    /// The user's package in `folder`, which is absolute.
    pub fn place_of(&self, folder: &Path) -> Place {
        let within = |root: &Path| folder.strip_prefix(root).ok().map(|rest| rest.to_string_lossy().into_owned());
        let named = match self {
            Self::Loose => None,
            Self::Gopath { roots, .. } => roots.iter().find_map(|root| Some((within(root)?, gopath_version(folder)))),
            Self::Modules(modules) => {
                let holders = modules.main.iter().filter_map(|module| Some((module, within(&module.folder)?)));
                holders.min_by_key(|(_, rest)| rest.len()).map(|(module, rest)| {
                    let path =
                        if rest.is_empty() { module.module.clone() } else { format!("{}/{rest}", module.module) };
                    (path, module.go.unwrap_or(UNSTATED_VERSION))
                })
            }
        };
        let (import_path, version) = named.unwrap_or_else(|| (super::COMMAND_LINE_PATH.to_owned(), LATEST_VERSION));
        Place { import_path, folder: folder.to_owned(), origin: Origin::User, version }
    }

    /// The Go version whose behaviour the standard library keeps, and the `godebug` settings that override it.
    pub fn compatibility(&self) -> (Option<GoVersion>, &[String]) {
        match self {
            Self::Loose => (None, &[]),
            Self::Gopath { .. } => (Some(UNSTATED_VERSION), &[]),
            Self::Modules(modules) => {
                modules.files().next().map_or((None, &[]), |file| (file.go.or(Some(UNSTATED_VERSION)), &file.godebug))
            }
        }
    }

    /// The folders of the user's own modules.
    pub fn roots(&self) -> Vec<&Path> {
        match self {
            Self::Loose => Vec::new(),
            Self::Modules(modules) => modules.main.iter().map(|module| module.folder.as_path()).collect(),
            Self::Gopath { own, .. } => vec![own],
        }
    }

    /// `None` if nothing in the project claims `path`.
    pub fn find(&self, path: &str) -> Result<Option<Place>, String> {
        match self {
            Self::Loose => Ok(None),
            Self::Modules(modules) => modules.find(path),
            Self::Gopath { roots, own } => {
                let folders = [own.join("vendor")].into_iter().chain(roots.iter().cloned());
                Ok(folders.map(|root| root.join(path)).find(|folder| has_go_files(folder)).map(|folder| {
                    let is_own = folder.starts_with(own) && !folder.starts_with(own.join("vendor"));
                    let origin = if is_own { Origin::User } else { Origin::Library };
                    Place { import_path: path.to_owned(), version: gopath_version(&folder), folder, origin }
                }))
            }
        }
    }

    /// Why [`Self::find`] found nothing, and what to do.
    pub fn explain_missing(&self, path: &str) -> String {
        match self {
            Self::Loose => format!("no required module provides package {path}: go.mod file not found"),
            Self::Modules(_) => format!("no required module provides package {path}; to add it: go get {path}"),
            Self::Gopath { .. } => format!("cannot find package {path} in GOPATH"),
        }
    }
}

impl Modules {
    fn find(&self, path: &str) -> Result<Option<Place>, String> {
        let place = |folder, origin, version| Some(Place { import_path: path.to_owned(), folder, origin, version });
        for module in &self.main {
            if let Some(folder) = below(path, &module.module).map(|rest| super::clean(&module.folder.join(rest)))
                && has_go_files(&folder)
                && enclosing(&folder, "go.mod") == Some(module.folder.join("go.mod"))
            {
                return Ok(place(folder, Origin::User, module.go.unwrap_or(UNSTATED_VERSION)));
            }
        }
        if let Some(root) = self.files().next()
            && let Ok(listing) = fs::read_to_string(root.folder.join("vendor/modules.txt"))
        {
            let folder = root.folder.join("vendor").join(path);
            return Ok(has_go_files(&folder)
                .then(|| place(folder, Origin::Library, vendored_version(&listing, path)))
                .flatten());
        }
        let mut missing = None;
        // In reverse order, the longest of the matching module paths comes first.
        for (module, version) in self.selected.get_or_init(|| self.select()).iter().rev() {
            let Some(rest) = below(path, module) else { continue };
            let home = self.home(&Release { module: module.clone(), version: version.clone() });
            let root = folder_of(&home);
            if has_go_files(&root.join(rest)) {
                let version =
                    GoMod::read(&root.join("go.mod")).ok().and_then(|file| file.go).unwrap_or(UNSTATED_VERSION);
                check_version(module, version)?;
                return Ok(place(super::clean(&root.join(rest)), Origin::Library, version));
            }
            missing = missing.or(Some(match home {
                _ if root.is_dir() => format!("module {module} does not contain package {path}"),
                Home::Folder(folder) => format!("{module} is replaced by {}, which does not exist", folder.display()),
                Home::Cached(Release { module, version }) => {
                    format!("module {module}@{version} is not in the module cache; run `go mod download`")
                }
            }));
        }
        missing.map_or(Ok(None), Err)
    }

    /// The workspace's file first, since its word counts most.
    fn files(&self) -> impl Iterator<Item = &GoMod> {
        self.workspace.iter().chain(&self.main)
    }

    fn home(&self, release: &Release) -> Home {
        let replaced = self.files().find_map(|file| {
            let replacing = |version: Option<&String>| {
                file.replacements.iter().find(|row| row.module == release.module && row.version.as_ref() == version)
            };
            replacing(Some(&release.version)).or_else(|| replacing(None))
        });
        replaced.map_or_else(|| Home::Cached(release.clone()), |replacement| replacement.with.clone())
    }

    /// Minimal version selection: the highest version that anything requires.
    fn select(&self) -> BTreeMap<String, String> {
        let is_complete = self.main.iter().all(|module| module.go >= Some(COMPLETE_REQUIREMENTS));
        let mut all: Vec<Release> = self.main.iter().flat_map(|module| module.requires.clone()).collect();
        let mut next = 0;
        while !is_complete && let Some(release) = all.get(next) {
            let requires = GoMod::read(&go_mod_of(&self.home(release))).map(|file| file.requires).unwrap_or_default();
            let new: Vec<_> = requires.into_iter().filter(|release| !all.contains(release)).collect();
            all.extend(new);
            next += 1;
        }
        all.sort_by_cached_key(|release| semver::Version::parse(release.version.trim_start_matches('v')).ok());
        all.into_iter().map(|release| (release.module, release.version)).collect()
    }
}

fn read_main_module(path: &Path) -> Result<GoMod, String> {
    let file = GoMod::read(path)?;
    if file.module.is_empty() {
        return Err(format!("{}: missing module declaration", path.display()));
    }
    check_version(&path.to_string_lossy(), file.go.unwrap_or(UNSTATED_VERSION))?;
    Ok(file)
}

fn check_version(what: &str, version: GoVersion) -> Result<(), String> {
    match version > LATEST_VERSION {
        true => Err(format!("{what} requires go >= 1.{version}, and goesc runs Go 1.{LATEST_VERSION}")),
        false => Ok(()),
    }
}

fn gopath_version(folder: &Path) -> GoVersion {
    let file = enclosing(folder, "go.mod").and_then(|path| GoMod::read(&path).ok());
    file.and_then(|file| file.go).unwrap_or(GOPATH_VERSION).min(LATEST_VERSION)
}

/// In `modules.txt`, each module's packages follow a line like `## explicit; go 1.21`.
fn vendored_version(listing: &str, path: &str) -> GoVersion {
    let before: Vec<_> = listing.lines().take_while(|&line| line != path).collect();
    let stated = before.iter().rfind(|line| line.starts_with('#')).and_then(|line| line.rsplit_once(" go "));
    stated.and_then(|(_, version)| installation::minor_version(version)).unwrap_or(UNSTATED_VERSION)
}

fn enclosing(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|ancestor| ancestor.join(name)).find(|path| path.is_file())
}

/// The rest of `path`, if it is `prefix` or below it.
pub fn below<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(prefix)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn folder_of(home: &Home) -> PathBuf {
    match home {
        Home::Folder(folder) => folder.clone(),
        Home::Cached(Release { module, version }) => {
            installation::module_cache().join(escape(&format!("{module}@{version}")))
        }
    }
}

/// The cache keeps a module's `go.mod` even when it has none of its other files.
fn go_mod_of(home: &Home) -> PathBuf {
    match home {
        Home::Folder(folder) => folder.join("go.mod"),
        Home::Cached(Release { module, version }) => {
            installation::module_cache().join(escape(&format!("cache/download/{module}/@v/{version}.mod")))
        }
    }
}

/// The cache writes `A` as `!a`, for file systems that ignore case.
fn escape(path: &str) -> String {
    let spell = |c: char| c.is_ascii_uppercase().then_some('!').into_iter().chain([c.to_ascii_lowercase()]);
    path.chars().flat_map(spell).collect()
}
