//! The vendor folder, and its list of contents, `modules.txt`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use goesc_check::{GoVersion, Origin};

use super::go_mod::{ModuleSource, Release, UNSTATED_VERSION};
use super::{ModMode, Modules, check_version, selection};
use crate::failure::describe;
use crate::load::PackageMeta;
use crate::load::folder::has_go_files;
use crate::load::installation::minor_version;

/// From this Go version on, the folder is used without `-mod=vendor`, and its list repeats all of `go.mod`.
const USED_BY_DEFAULT: GoVersion = 14;

/// From this version on, a package that the list doesn't name is not there.
const ONLY_LISTED_PACKAGES: GoVersion = 23;

pub struct Vendor {
    folder: PathBuf,
    entries: Vec<VendoredModule>,
    takes_unlisted: bool,
}

/// A line like `# a.io/m v1.2.0 => ../fork`, with the lines below it.
#[derive(Default)]
struct VendoredModule {
    module: String,
    /// `None` for the replacement of every version.
    version: Option<String>,
    replacement: Option<ModuleSource>,
    /// Whether a main module's `go.mod` required it.
    is_explicit: bool,
    go: Option<GoVersion>,
    packages: Vec<String>,
}

impl Vendor {
    /// `None` if dependencies don't come from a vendor folder. It is an error if they do, and it is out of date.
    pub fn in_use(modules: &Modules) -> Result<Option<Self>, String> {
        let (top, is_asked_for) = (modules.top(), modules.mode == Some(ModMode::Vendor));
        let folder = top.folder.join("vendor");
        let is_default = modules.mode.is_none() && top.go >= Some(USED_BY_DEFAULT) && folder.is_dir();
        if !is_asked_for && !is_default {
            return Ok(None);
        }
        let path = folder.join("modules.txt");
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| describe(&path, &error))?,
        };
        let text = text.trim_start_matches('\u{FEFF}');
        let is_for_workspace = notes(text.lines().next().unwrap_or_default()).any(|note| note == "workspace");
        if !is_asked_for && is_for_workspace != modules.workspace.is_some() {
            return Ok(None);
        }
        let vendor =
            Self { folder, entries: parse(text, &top.folder), takes_unlisted: top.go < Some(ONLY_LISTED_PACKAGES) };
        vendor.check(modules)?;
        Ok(Some(vendor))
    }

    pub fn find(&self, path: &str) -> Option<PackageMeta> {
        let entry = self.entries.iter().find(|entry| entry.packages.iter().any(|package| package == path));
        let (folder, version) = (self.folder.join(path), entry.and_then(|entry| entry.go).unwrap_or(UNSTATED_VERSION));
        let is_there = (entry.is_some() || self.takes_unlisted) && has_go_files(&folder);
        is_there.then(|| PackageMeta { import_path: path.to_owned(), folder, origin: Origin::Dependency, version })
    }

    fn check(&self, modules: &Modules) -> Result<(), String> {
        if modules.workspace.is_none() {
            selection::stated_versions(modules)?;
        }
        self.entries.iter().try_for_each(|entry| check_version(&entry.module, entry.go.unwrap_or(UNSTATED_VERSION)))?;
        let differences = self.differences(modules)?;
        if differences.is_empty() {
            return Ok(());
        }
        Err(format!(
            "inconsistent vendoring in {}:\n\t{}\n\thelp: run `{}`, or pass -mod=readonly to ignore the folder",
            modules.top().folder.display(),
            differences.join("\n\t"),
            modules.vendor_command()
        ))
    }

    /// What has changed in `go.mod` or `go.work` since the folder was made.
    fn differences(&self, modules: &Modules) -> Result<Vec<String>, String> {
        let is_complete = modules.workspace.is_some() || modules.top().go >= Some(USED_BY_DEFAULT);
        let required: Vec<_> = modules.main.iter().flat_map(|main| &main.requires).collect();
        let mut found = Vec::new();
        for release in &required {
            let is_listed = match is_complete {
                true => self.entries.iter().any(|entry| entry.is_explicit && entry.is(release)),
                false => self.providers().all(|entry| entry.module != release.module || entry.is(release)),
            };
            found.extend((!is_listed).then(|| format!("{release} is required, but is not what was vendored")));
        }
        for entry in self.providers().filter(|entry| entry.is_explicit) {
            if !required.iter().any(|release| entry.is(release)) {
                found.push(format!("{} was vendored, but is no longer required", entry.name()));
            }
        }
        for entry in &self.entries {
            let now = modules.replacement(&entry.module, entry.version.as_deref())?;
            if now != entry.replacement.as_ref() && !modules.is_main(&entry.module) {
                found.push(format!("the replacement of {} has changed", entry.name()));
            }
        }
        for row in modules.workspace.iter().chain(&modules.main).flat_map(|file| &file.replacements) {
            let is_listed = self.entries.iter().any(|entry| entry.module == row.module && entry.version == row.version);
            if is_complete && !is_listed && !modules.is_main(&row.module) {
                found.push(format!("the replacement of {} is new", row.module));
            }
        }
        Ok(found)
    }

    fn providers(&self) -> impl Iterator<Item = &VendoredModule> {
        self.entries.iter().filter(|entry| !entry.packages.is_empty())
    }
}

impl VendoredModule {
    fn is(&self, release: &Release) -> bool {
        self.module == release.module && self.version.as_ref() == Some(&release.version)
    }

    fn name(&self) -> String {
        self.version.as_ref().map_or_else(|| self.module.clone(), |version| format!("{}@{version}", self.module))
    }
}

/// `root` is what the folders in replacements are relative to.
fn parse(text: &str, root: &Path) -> Vec<VendoredModule> {
    let mut entries: Vec<VendoredModule> = Vec::new();
    for line in text.lines().map(str::trim) {
        if let Some(heading) = line.strip_prefix("# ") {
            let (old, new) = heading.split_once(" => ").map_or((heading, None), |(old, new)| (old, Some(new)));
            let (module, version) =
                old.split_once(' ').map_or((old, None), |(module, version)| (module, Some(version)));
            // A folder's name may have spaces, and is not quoted here.
            let words = |new| if ModuleSource::is_folder(new) { vec![new] } else { new.split(' ').collect() };
            let replacement = new.and_then(|new| ModuleSource::parse(&words(new), root));
            let (module, version) = (module.to_owned(), version.map(str::to_owned));
            entries.push(VendoredModule { module, version, replacement, ..VendoredModule::default() });
        } else if let Some(entry) = entries.last_mut() {
            entry.is_explicit |= notes(line).any(|note| note == "explicit");
            entry.go = entry.go.or(notes(line).find_map(|note| minor_version(note.strip_prefix("go ")?)));
            entry.packages.extend((!line.is_empty() && !line.starts_with('#')).then(|| line.to_owned()));
        }
    }
    entries
}

/// The parts of a line like `## explicit; go 1.21`.
fn notes(line: &str) -> impl Iterator<Item = &str> {
    line.strip_prefix("## ").into_iter().flat_map(|notes| notes.split(';')).map(str::trim)
}
