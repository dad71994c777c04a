//! Reads `go.mod` and `go.work` files.

use std::fs;
use std::path::{Path, PathBuf};

use goesc_check::GoVersion;

use super::installation::minor_version;
use crate::failure::describe;

/// The language version of a module that states none.
pub const UNSTATED_VERSION: GoVersion = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    pub module: String,
    pub version: String,
}

/// Where a module's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Folder(PathBuf),
    Cached(Release),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Replacement {
    pub module: String,
    /// `None` replaces every version.
    pub version: Option<String>,
    pub with: Home,
}

#[derive(Debug, Default)]
pub struct GoMod {
    pub folder: PathBuf,
    pub module: String,
    pub go: Option<GoVersion>,
    /// Each is `key=value`.
    pub godebug: Vec<String>,
    pub requires: Vec<Release>,
    pub replacements: Vec<Replacement>,
    /// The module folders of a `go.work`.
    pub uses: Vec<PathBuf>,
}

impl GoMod {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = fs::read(path).map_err(|error| describe(path, &error))?;
        Self::parse(path, &String::from_utf8_lossy(&bytes))
    }

    fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let mut file = Self { folder: path.parent().unwrap_or(path).to_owned(), ..Self::default() };
        let mut block = None;
        for (index, line) in text.trim_start_matches('\u{FEFF}').lines().enumerate() {
            let understood = match (block, &words(line)[..]) {
                (_, []) | (None, [_, "(", ")"]) => true,
                (None, &[verb, "("]) => block.replace(verb).is_none(),
                (Some(_), [")"]) => block.take().is_some(),
                (Some(verb), arguments) => file.directive(verb, arguments).is_some(),
                (None, [verb, arguments @ ..]) => file.directive(verb, arguments).is_some(),
            };
            if !understood {
                return Err(format!("{}:{}: invalid line: {}", path.display(), index + 1, line.trim().escape_debug()));
            }
        }
        Ok(file)
    }

    fn directive(&mut self, verb: &str, arguments: &[&str]) -> Option<()> {
        let release = |module: &str, version: &str| Release { module: module.to_owned(), version: version.to_owned() };
        match (verb, arguments) {
            ("module", &[module]) => self.module = module.to_owned(),
            ("go", [version]) => self.go = Some(minor_version(version)?),
            ("godebug", &[setting]) if setting.contains('=') => self.godebug.push(setting.to_owned()),
            ("require", [module, version]) => self.requires.push(release(module, version)),
            ("use", [folder]) => self.uses.push(self.folder.join(folder)),
            ("replace", [module, rest @ ..]) => {
                let (version, with) = match rest {
                    ["=>", with @ ..] => (None, with),
                    [version, "=>", with @ ..] => (Some(version.to_string()), with),
                    _ => return None,
                };
                let with = match with {
                    [folder] => Home::Folder(self.folder.join(folder)),
                    [module, version] => Home::Cached(release(module, version)),
                    _ => return None,
                };
                self.replacements.push(Replacement { module: module.to_string(), version, with });
            }
            ("toolchain" | "exclude" | "retract" | "tool" | "ignore", _) => {}
            _ => return None,
        }
        Some(())
    }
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
        let file = GoMod::parse(Path::new("/m/go.mod"), text).unwrap();
        assert_eq!((file.module.as_str(), file.go), ("a.io/m", Some(21)));
        assert_eq!(file.requires, [Release { module: "b.io/x".into(), version: "v1.2.0".into() }]);
        let with = Home::Folder("/m/../my x".into());
        assert_eq!(file.replacements, [Replacement { module: "b.io/x".into(), version: Some("v1.2.0".into()), with }]);
    }

    #[test]
    fn names_a_bad_line() {
        let error = GoMod::parse(Path::new("go.mod"), "module m\nrequire b.io/x\n").unwrap_err();
        assert_eq!(error, "go.mod:2: invalid line: require b.io/x");
    }
}
