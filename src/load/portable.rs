//! Chooses the files of a package that has assembly, which goesc can't run.
//!
//! Such a package nearly always has Go files to stand in for it: under a tag of its own choosing, such as `purego` or
//! `noasm`, or for other architectures. Each offer is tried, and the one that changes the fewest files without losing a
//! declaration wins, since that is the nearest to the code that Go builds.

use std::collections::BTreeSet;
use std::path::Path;

use goesc_syntax::{DeclKind, Lexer, SkimmedDecl, Token};

use super::constraints::{FileHeader, Tags};
use super::folder::{GoFile, source_names};

/// The architectures whose files may stand in for assembly: none at all, and then those
/// that are 64-bit and little-endian, as amd64 is.
pub const STAND_INS: [&str; 7] = ["", "riscv64", "loong64", "mips64le", "ppc64le", "arm64", "wasm"];

/// Every combination of a package's tags is tried, so their number must be bounded.
const MOST_TAGS: usize = 6;

/// What to build a package with, in place of Go's own tags.
pub struct Fallback {
    added: Vec<String>,
    architecture: &'static str,
}

impl Fallback {
    pub fn tags<'t>(&'t self, native: Tags<'t>) -> Tags<'t> {
        Tags { fallback: &self.added, architecture: self.architecture, ..native }
    }

    /// `None` if the package in `folder` offers none, either under a tag or to one of the architectures `stand_ins`.
    pub fn find(folder: &Path, native: Tags, stand_ins: &[&'static str]) -> Result<Option<Self>, String> {
        let names = source_names(folder)?.into_iter().filter(|name| !name.ends_with("_test.go"));
        let files = names.map(|name| GoFile::read(&folder.join(name))).collect::<Result<Vec<_>, _>>()?;
        let package =
            Sources { headers: files.iter().map(|file| FileHeader::read(&file.bytes)).collect(), files: &files };
        let before = package.chosen(native);
        let offers = package
            .offers(&before, native, stand_ins)
            .into_iter()
            .map(|offer| (package.chosen(offer.tags(native)), offer));
        let mut offers: Vec<_> =
            offers.filter(|(after, _)| after.iter().all(|&at| !files[at].defines_assembly())).collect();
        offers.sort_by_key(|(after, _)| before.symmetric_difference(after).count());
        offers.dedup_by(|(a, _), (b, _)| a == b);
        let mut imperfect = Vec::new();
        for (after, offer) in offers {
            match package.count_lost(&before, &after) {
                0 => return Ok(Some(offer)),
                // Uses are found by name, so a local variable can pass for a lost declaration. If the offer adds
                // files of its own, keep it as a last resort.
                lost if !after.is_subset(&before) => imperfect.push((lost, offer)),
                _ => {}
            }
        }
        Ok(imperfect.into_iter().min_by_key(|&(lost, _)| lost).map(|(_, offer)| offer))
    }
}

/// All of a package's files, for every system. A [`FileSet`] holds indices into them.
struct Sources<'f> {
    files: &'f [GoFile],
    headers: Vec<FileHeader<'f>>,
}

type FileSet = BTreeSet<usize>;

impl Sources<'_> {
    fn chosen(&self, tags: Tags) -> FileSet {
        let is_chosen = |&at: &usize| {
            let file = &self.files[at];
            tags.allow_name(&file.path.file_name().unwrap_or_default().to_string_lossy())
                && tags.allow(&self.headers[at]) == Ok(true)
                && !file.imports_c()
        };
        (0..self.files.len()).filter(is_chosen).collect()
    }

    /// The tags that might switch the assembly off come first, and the other architectures after them.
    fn offers(&self, before: &FileSet, native: Tags, stand_ins: &[&'static str]) -> Vec<Fallback> {
        let assembly = before.iter().filter(|&&at| self.files[at].defines_assembly());
        let named: BTreeSet<_> = assembly.flat_map(|&at| self.headers[at].tags()).collect();
        let switches: Vec<_> = named.into_iter().filter(|tag| native.is_free(tag)).take(MOST_TAGS).collect();
        let combination = |bits: u32| {
            let set = switches.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
            set.map(|(_, &tag)| tag.to_owned()).collect()
        };
        let mut offers = Vec::new();
        for architecture in [native.architecture].iter().chain(stand_ins).copied() {
            offers.extend((0..1 << switches.len()).map(|bits| Fallback { added: combination(bits), architecture }));
        }
        offers
    }

    /// How many of the names that one build defines are missing from another, though it or its importers need them.
    fn count_lost(&self, before: &FileSet, after: &FileSet) -> usize {
        let mut lost: BTreeSet<_> = before.difference(after).flat_map(|&at| defined_names(&self.files[at])).collect();
        for name in after.difference(before).flat_map(|&at| defined_names(&self.files[at])) {
            lost.remove(&name);
        }
        let is_needed = |name: &&String| {
            name.starts_with(char::is_uppercase) || after.iter().any(|&at| mentions(&self.files[at], name))
        };
        lost.iter().filter(is_needed).count()
    }
}

/// The package-level names that a file gives a meaning. A function without a body gets its own in the assembly.
fn defined_names(file: &GoFile) -> Vec<String> {
    if file.is_assembly() {
        let text = String::from_utf8_lossy(&file.bytes);
        let symbols = text.lines().filter_map(|line| line.trim_start().strip_prefix("TEXT")?.split_once('·'));
        return symbols.filter_map(|(_, rest)| rest.split(['(', '<']).next()).map(str::to_owned).collect();
    }
    let names = file.skim(|skimmed| {
        let has_meaning = |decl: &&SkimmedDecl| decl.kind != DeclKind::Func || decl.body.is_some();
        let decls = skimmed.decls.iter().filter(|decl| decl.receiver.is_none()).filter(has_meaning);
        let names = decls.flat_map(|decl| decl.names).map(|name| name.as_str());
        names.filter(|name| !matches!(*name, "_" | "init")).map(str::to_owned).collect()
    });
    names.unwrap_or_default()
}

fn mentions(file: &GoFile, name: &str) -> bool {
    if file.is_assembly() || memchr::memmem::find(&file.bytes, name.as_bytes()).is_none() {
        return false;
    }
    file.with_parser(|parser, id| {
        let source = parser.sources().file(id);
        let Ok(mut lexer) = Lexer::new(parser.arena(), &source, source.span()) else { return false };
        loop {
            match lexer.next_token().0 {
                Token::End => return false,
                Token::Name if lexer.slice() == name => return true,
                _ => {}
            }
        }
    })
}
