//! Finds a package in the user's modules or their dependencies, as <https://go.dev/ref/mod> has it.
//!
//! Where the go command would refuse to choose, or would first have to edit `go.mod`, so does this.

mod cache;
mod go_mod;
mod selection;
mod vendor;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub use go_mod::{GoMod, UNSTATED_VERSION};
use go_mod::{ModuleSource, Release};
use goesc_check::{GoVersion, LATEST_VERSION, Origin};
use selection::Selected;
use vendor::Vendor;

use super::flags::ModMode;
use super::folder::has_go_files;
use super::{PackageMeta, SourceFlags, below, clean, enclosing, joined, within};

/// The version of a workspace that states none.
const FIRST_WITH_WORKSPACES: GoVersion = 18;

pub struct Modules {
    /// The one main module, or all those of a workspace.
    main: Vec<GoMod>,
    workspace: Option<GoMod>,
    mode: Option<ModMode>,
    vendor: OnceCell<Result<Option<Vendor>, String>>,
    selected: OnceCell<Result<Selected, String>>,
}

impl Modules {
    pub fn of_one(go_mod: &Path, flags: &SourceFlags) -> Result<Self, String> {
        let folder = go_mod.parent().unwrap_or(go_mod);
        Ok(Self::new(vec![read_main_module(flags.modfile.as_deref().unwrap_or(go_mod), folder)?], None, flags))
    }

    pub fn of_workspace(go_work: &Path, flags: &SourceFlags) -> Result<Self, String> {
        if flags.mode == Some(ModMode::Mod) || flags.modfile.is_some() {
            return Err("-mod=mod and -modfile can't be used in a workspace; GOWORK=off leaves it".to_owned());
        }
        let workspace = GoMod::read_own(go_work, go_work.parent().unwrap_or(go_work))?;
        check_version(&go_work.to_string_lossy(), workspace.go.unwrap_or(FIRST_WITH_WORKSPACES))?;
        let mut main: Vec<GoMod> = Vec::new();
        for folder in &workspace.uses {
            let file = read_main_module(&folder.join("go.mod"), folder)?;
            if main.iter().any(|earlier| earlier.module == file.module) {
                return Err(format!("{}: module {} is used twice", go_work.display(), file.module));
            }
            main.push(file);
        }
        Ok(Self::new(main, Some(workspace), flags))
    }

    fn new(main: Vec<GoMod>, workspace: Option<GoMod>, flags: &SourceFlags) -> Self {
        Self { main, workspace, mode: flags.mode, vendor: OnceCell::new(), selected: OnceCell::new() }
    }

    /// The `go.work` file, or else the one main module's `go.mod`.
    fn top(&self) -> &GoMod {
        self.workspace.as_ref().unwrap_or_else(|| &self.main[0])
    }

    fn is_main(&self, module: &str) -> bool {
        self.main.iter().any(|main| main.module == module)
    }

    fn vendor(&self) -> Result<Option<&Vendor>, String> {
        self.vendor.get_or_init(|| Vendor::in_use(self)).as_ref().map(Option::as_ref).map_err(String::clone)
    }

    fn selected(&self) -> Result<&Selected, String> {
        self.selected.get_or_init(|| selection::select(self)).as_ref().map_err(String::clone)
    }

    pub fn compatibility(&self) -> (Option<GoVersion>, &[String]) {
        let unstated = if self.workspace.is_some() { FIRST_WITH_WORKSPACES } else { UNSTATED_VERSION };
        (Some(self.top().go.unwrap_or(unstated)), &self.top().godebug)
    }

    /// `None` if `folder` is in no module at all.
    pub fn package_in(&self, folder: &Path) -> Result<Option<PackageMeta>, String> {
        let vendor = self.vendor()?;
        if let Some(path) = within(folder, &self.top().folder.join("vendor")).filter(|path| !path.is_empty()) {
            let unused = || format!("{} is not a vendored package that this build uses", folder.display());
            return vendor.and_then(|vendor| vendor.find(&path)).map(Some).ok_or_else(unused);
        }
        let Some(go_mod) = enclosing(folder, "go.mod") else { return Ok(None) };
        let root = go_mod.parent().unwrap_or(folder);
        let rest = within(folder, root).unwrap_or_default();
        if let Some(module) = self.main.iter().find(|module| module.folder == root) {
            return Ok(Some(own_package(module, &rest)));
        }
        if vendor.is_none() {
            for release in self.selected()?.releases() {
                if cache::folder(&self.source(&release)?) == root {
                    return self.find(&joined(&release.module, &rest));
                }
            }
        }
        let (folder, root) = (folder.display(), root.display());
        Err(match self.workspace {
            Some(_) => format!("{folder} is in a module that go.work does not use; to add it: go work use {root}"),
            None => format!("{folder} is outside the main module ({}) and its dependencies", self.top().module),
        })
    }

    pub fn trees(&self, prefix: &str) -> Result<Vec<(String, PathBuf)>, String> {
        let may_match = |module: &str| module.starts_with(prefix) || below(prefix, module).is_some();
        let own = self.main.iter().filter(|main| may_match(&main.module));
        let mut trees: Vec<_> = own.map(|main| (main.module.clone(), main.folder.clone())).collect();
        if self.vendor()?.is_some() {
            trees.push((prefix.to_owned(), self.top().folder.join("vendor").join(prefix)));
        } else {
            for release in self.selected()?.releases().filter(|release| may_match(&release.module)) {
                trees.push((release.module.clone(), cache::folder(&self.source(&release)?)));
            }
        }
        trees.retain(|(_, folder)| folder.is_dir());
        Ok(trees)
    }

    /// Whether an `ignore` line hides `folder` from wildcards.
    pub fn ignores(&self, folder: &Path) -> bool {
        let holders = self.main.iter().filter_map(|module| Some((module, within(folder, &module.folder)?)));
        holders.min_by_key(|(_, rest)| rest.len()).is_some_and(|(module, rest)| module.ignores(&rest))
    }

    pub fn find(&self, path: &str) -> Result<Option<PackageMeta>, String> {
        let own =
            self.main.iter().filter_map(|module| Some((module, own_package(module, below(path, &module.module)?))));
        let mut found: Vec<_> =
            own.filter(|(module, meta)| holds(&module.folder, &meta.folder)).map(|(_, meta)| meta).collect();
        match self.vendor()? {
            Some(vendor) => found.extend(vendor.find(path)),
            None if found.is_empty() => found = self.find_in_dependencies(path)?,
            // A package of the user's own needs no dependency to be there, and in a workspace it outranks theirs.
            None if self.workspace.is_none() => found.extend(self.find_in_dependencies(path).unwrap_or_default()),
            None => {}
        }
        if found.len() > 1 {
            let folders: String = found.iter().map(|meta| format!("\n\t{}", meta.folder.display())).collect();
            return Err(format!("ambiguous import: more than one module has package {path}:{folders}"));
        }
        Ok(found.pop())
    }

    fn find_in_dependencies(&self, path: &str) -> Result<Vec<PackageMeta>, String> {
        let (mut found, mut missing) = (Vec::new(), None);
        for release in self.selected()?.releases() {
            let Some(rest) = below(path, &release.module) else { continue };
            let source = self.source(&release)?;
            let root = cache::folder(&source);
            let folder = clean(&root.join(rest));
            if holds(&root, &folder) {
                let file = cache::go_mod(&release, &source)?;
                let version = file.go.unwrap_or(UNSTATED_VERSION);
                check_version(&release.module, version)?;
                self.selected()?.check_needs_of(&release, &file, self)?;
                found.push(PackageMeta { import_path: path.to_owned(), folder, origin: Origin::Dependency, version });
            } else if root.is_dir() {
                missing = missing.or(Some(format!("module {} does not contain package {path}", release.module)));
            } else {
                missing = Some(cache::explain_absence(&release, &source));
            }
        }
        match missing {
            Some(problem) if found.is_empty() => Err(problem),
            _ => Ok(found),
        }
    }

    pub fn explain_missing(&self, path: &str) -> String {
        match self.vendor() {
            Ok(Some(_)) => format!("package {path} is not vendored; run `{}`", self.vendor_command()),
            _ => format!("no required module provides package {path}; to add it: go get {path}"),
        }
    }

    fn vendor_command(&self) -> &'static str {
        if self.workspace.is_some() { "go work vendor" } else { "go mod vendor" }
    }

    fn source(&self, release: &Release) -> Result<ModuleSource, String> {
        let replacement = self.replacement(&release.module, Some(&release.version))?;
        Ok(replacement.cloned().unwrap_or_else(|| ModuleSource::Cached(release.clone())))
    }

    /// What replaces a module. A line in `go.work` wins; without one, all the main modules that have a line must agree.
    fn replacement(&self, module: &str, version: Option<&str>) -> Result<Option<&ModuleSource>, String> {
        let mut sources: Vec<_> = self.workspace.iter().flat_map(|file| file.replacing(module, version)).collect();
        if sources.is_empty() {
            sources.extend(self.main.iter().flat_map(|file| file.replacing(module, version)));
        }
        match sources.iter().find(|&&source| source != sources[0]) {
            Some(other) => Err(format!("conflicting replacements for {module}: {} and {other}", sources[0])),
            None => Ok(sources.pop()),
        }
    }
}

/// The package that is at `rest` below the root of a main module.
fn own_package(module: &GoMod, rest: &str) -> PackageMeta {
    let (import_path, folder) = (joined(&module.module, rest), clean(&module.folder.join(rest)));
    PackageMeta { import_path, folder, origin: Origin::User, version: module.go.unwrap_or(UNSTATED_VERSION) }
}

/// Whether `folder` has a package of the module at `root`, and not of one that is nested in it.
fn holds(root: &Path, folder: &Path) -> bool {
    let mut between = folder.ancestors().take_while(|&parent| parent != root);
    has_go_files(folder) && !between.any(|parent| parent.join("go.mod").is_file())
}

fn read_main_module(path: &Path, folder: &Path) -> Result<GoMod, String> {
    let file = GoMod::read_own(path, folder)?;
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
