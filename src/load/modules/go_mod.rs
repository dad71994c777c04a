//! Reads `go.mod` and `go.work` files.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use goesc_check::GoVersion;

use crate::failure::describe;
use crate::load::clean;
use crate::load::installation::minor_version;

/// The language version of a module that states none.
pub const UNSTATED_VERSION: GoVersion = 16;

/// From this version on, a `go.mod` lists every module that its packages need.
const COMPLETE_REQUIREMENTS: GoVersion = 17;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Release {
    pub module: String,
    pub version: String,
}

impl Release {
    fn new(module: &str, version: &str) -> Self {
        Self { module: module.to_owned(), version: version.to_owned() }
    }

    pub fn is_later_than(&self, other: &Self) -> bool {
        let number = |release: &Self| {
            semver::Version::parse(release.version.trim_start_matches('v').trim_end_matches("+incompatible")).ok()
        };
        number(self) > number(other)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}@{}", self.module, self.version)
    }
}

/// Where a module's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModuleSource {
    Folder(PathBuf),
    Cached(Release),
}

impl ModuleSource {
    pub fn is_folder(word: &str) -> bool {
        matches!(word.split('/').next(), Some("" | "." | ".."))
    }

    /// What follows `=>`. A folder is relative to `root`.
    pub fn parse(words: &[&str], root: &Path) -> Option<Self> {
        match words {
            [folder] if Self::is_folder(folder) => Some(Self::Folder(clean(&root.join(folder)))),
            [module, version] => Some(Self::Cached(Release::new(module, version))),
            _ => None,
        }
    }
}

impl fmt::Display for ModuleSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Cached(release) => release.fmt(f),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Replacement {
    pub module: String,
    /// `None` replaces every version.
    pub version: Option<String>,
    pub with: ModuleSource,
}

#[derive(Debug, Default)]
pub struct GoMod {
    pub folder: PathBuf,
    pub module: String,
    pub go: Option<GoVersion>,
    /// Each is `key=value`.
    pub godebug: Vec<String>,
    pub requires: Vec<Release>,
    pub excludes: Vec<Release>,
    pub replacements: Vec<Replacement>,
    /// The paths of the `ignore` lines.
    ignored: Vec<String>,
    /// The module folders of a `go.work`.
    pub uses: Vec<PathBuf>,
}

impl GoMod {
    /// Reads a file of the user's project, in which every line counts. Its paths are relative to `folder`.
    pub fn read_own(path: &Path, folder: &Path) -> Result<Self, String> {
        Self::parse(path, &read(path)?, folder, |_| true)
    }

    /// Only a few lines count in a dependency's file. The rest may be in a form that a later Go introduced.
    pub fn read_dependency(path: &Path) -> Result<Self, String> {
        Self::parse(path, &read(path)?, path.parent().unwrap_or(path), |verb| {
            matches!(verb, "module" | "go" | "require")
        })
    }

    fn parse(path: &Path, text: &str, folder: &Path, counts: fn(&str) -> bool) -> Result<Self, String> {
        let mut file = Self { folder: folder.to_owned(), ..Self::default() };
        let mut block = None;
        for (index, line) in text.trim_start_matches('\u{FEFF}').lines().enumerate() {
            let understood = match (block, &words(line)[..]) {
                (_, []) | (None, [_, "(", ")"]) => true,
                (None, &[verb, .., "("]) => block.replace(verb).is_none(),
                (Some(_), [")"]) => block.take().is_some(),
                (Some(verb), arguments) => !counts(verb) || file.directive(verb, arguments).is_some(),
                (None, [verb, arguments @ ..]) => !counts(verb) || file.directive(verb, arguments).is_some(),
            };
            if !understood {
                return Err(format!("{}:{}: invalid line: {}", path.display(), index + 1, line.trim().escape_debug()));
            }
        }
        Ok(file)
    }

    fn directive(&mut self, verb: &str, arguments: &[&str]) -> Option<()> {
        match (verb, arguments) {
            ("module", &[module]) => self.module = module.to_owned(),
            ("go", [version]) => self.go = Some(minor_version(version)?),
            ("godebug", &[setting]) if setting.contains('=') => self.godebug.push(setting.to_owned()),
            ("require", [module, version]) => self.requires.push(Release::new(module, version)),
            ("exclude", [module, version]) => self.excludes.push(Release::new(module, version)),
            ("ignore", &[path]) => self.ignored.push(path.to_owned()),
            ("use", [folder]) => self.uses.push(clean(&self.folder.join(folder))),
            ("replace", [module, rest @ ..]) => {
                let (version, with) = match rest {
                    ["=>", with @ ..] => (None, with),
                    [version, "=>", with @ ..] => (Some(version.to_string()), with),
                    _ => return None,
                };
                let with = ModuleSource::parse(with, &self.folder)?;
                self.replacements.push(Replacement { module: module.to_string(), version, with });
            }
            ("toolchain" | "retract" | "tool", _) => {}
            _ => return None,
        }
        Some(())
    }

    pub fn is_pruned(&self) -> bool {
        self.go >= Some(COMPLETE_REQUIREMENTS)
    }

    /// What this file puts in place of a module. A line for its version outranks one for every version.
    pub fn replacing(&self, module: &str, version: Option<&str>) -> Vec<&ModuleSource> {
        let stated_for = |version: Option<&str>| -> Vec<_> {
            let rows = self.replacements.iter().filter(|row| row.module == module && row.version.as_deref() == version);
            rows.map(|row| &row.with).collect()
        };
        let exact = stated_for(version);
        if exact.is_empty() { stated_for(None) } else { exact }
    }

    /// `folder` is relative to the module's root. `ignore ./a` means the `a` at the root, and `ignore a` any `a`.
    pub fn ignores(&self, folder: &str) -> bool {
        let enclosed = |path: &str| format!("/{}/", path.trim_matches('/'));
        self.ignored.iter().any(|path| match path.strip_prefix("./") {
            Some(path) => enclosed(folder).starts_with(&enclosed(path)),
            None => enclosed(folder).contains(&enclosed(path)),
        })
    }
}

fn read(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| describe(path, &error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A line's words, without quotes or its comment.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
        let (word, after) = match first {
            '"' | '`' => rest[1..].split_once(first).unwrap_or((rest, "")),
            '(' | ')' => rest.split_at(1),
            _ => {
                let end = rest.find(|c: char| c.is_whitespace() || c == '(' || c == ')').unwrap_or(rest.len());
                rest.split_at(rest[..end].find("//").unwrap_or(end))
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_blocks_quotes_and_comments() {
        let text = "\u{FEFF}module \"a.io/m\" // mine\r\ngo 1.21rc2\r\nrequire(\n\tb.io/x v1.2.0 // indirect\n)\n\
                    replace b.io/x v1.2.0 => \"../my x\"\nretract [v1.0.0, v1.0.5]\n";
        let file = GoMod::parse(Path::new("/m/go.mod"), text, Path::new("/m"), |_| true).unwrap();
        assert_eq!((file.module.as_str(), file.go), ("a.io/m", Some(21)));
        assert_eq!(file.requires, [Release { module: "b.io/x".into(), version: "v1.2.0".into() }]);
        let with = ModuleSource::Folder("/my x".into());
        assert_eq!(file.replacements, [Replacement { module: "b.io/x".into(), version: Some("v1.2.0".into()), with }]);
    }

    #[test]
    fn names_a_bad_line() {
        let error =
            GoMod::parse(Path::new("go.mod"), "module m\nrequire b.io/x\n", Path::new(""), |_| true).unwrap_err();
        assert_eq!(error, "go.mod:2: invalid line: require b.io/x");
    }
}
