//! Turns a draft into new texts of files, with their own indentation and line endings, and with the imports put right.

use std::collections::BTreeMap;
use std::ops::Range;

use goesc_syntax::ast::{File, Import};
use goesc_syntax::{Pos, SourceFile, Span, Symbol};
use similar::TextDiff;

use super::draft::{Change, Draft, KEPT_BREAK};
use super::naming::words_in;
use crate::hunt::Hunter;
use crate::load::EditedFiles;

const CONTEXT_LINES: usize = 2;

#[derive(Default)]
pub struct Patch {
    files: Vec<PatchedFile>,
}

struct PatchedFile {
    name: Symbol,
    old: String,
    new: String,
    splices: Vec<Splice>,
    context_lines: usize,
}

struct Splice {
    old: Range<usize>,
    new: Range<usize>,
    is_seldom_run: bool,
}

/// A place that can be compared between two copies of a program: a file's name, and an offset in it.
pub type Spot = (Symbol, usize);

/// Where a spot in the new text comes from.
pub enum Source {
    Original(Spot),
    Inserted { is_seldom_run: bool },
}

impl Patch {
    /// `None` if the changes overlap.
    pub fn new(hunter: &Hunter, draft: &Draft) -> Option<Self> {
        let mut by_file = BTreeMap::<_, Vec<&Change>>::new();
        for change in &draft.changes {
            by_file.entry(hunter.sources().file_at(change.span.start)?).or_default().push(change);
        }
        let patch = |(id, changes): (_, Vec<_>)| {
            let (tree, file) = (*hunter.files.get(&id)?, hunter.sources().file(id));
            let imports = changes_to_imports(hunter, tree, &file, &changes, &draft.imports)?;
            PatchedFile::new(tree, &file, changes.into_iter().chain(&imports).collect())
        };
        Some(Self { files: by_file.into_iter().map(patch).collect::<Option<_>>()? })
    }

    pub fn texts(&self) -> EditedFiles {
        self.files.iter().map(|file| (file.name, file.new.clone().into_bytes())).collect()
    }

    pub fn diff(&self) -> String {
        let diff = |file: &PatchedFile| {
            let (name, diff) =
                (file.name.as_str().trim_start_matches("./"), TextDiff::from_lines(&file.old, &file.new));
            diff.unified_diff().context_radius(file.context_lines).header(name, name).to_string()
        };
        self.files.iter().map(diff).collect()
    }

    /// Whether the original text at this spot is gone.
    pub fn replaces(&self, (name, offset): Spot) -> bool {
        self.splices(name).iter().any(|splice| splice.old.contains(&offset))
    }

    pub fn source_of(&self, (name, offset): Spot) -> Source {
        match self.splices(name).iter().rfind(|splice| splice.new.start <= offset) {
            Some(&Splice { ref new, is_seldom_run, .. }) if new.contains(&offset) => Source::Inserted { is_seldom_run },
            Some(splice) => Source::Original((name, offset - splice.new.end + splice.old.end)),
            None => Source::Original((name, offset)),
        }
    }

    fn splices(&self, name: Symbol) -> &[Splice] {
        self.files.iter().find(|file| file.name == name).map_or(&[], |file| &file.splices)
    }
}

impl PatchedFile {
    fn new(tree: &File, file: &SourceFile, mut changes: Vec<&Change>) -> Option<Self> {
        let old = str::from_utf8(file.bytes()).ok()?;
        let (mut new, mut splices, mut copied) = (String::new(), Vec::new(), 0);
        changes.sort_by_key(|change| change.span);
        for change in changes {
            let range = file.range(change.span);
            new += old.get(copied..range.start)?;
            let start = new.len();
            new += &laid_out(&change.text, old, range.start);
            copied = range.end;
            splices.push(Splice { old: range, new: start..new.len(), is_seldom_run: change.is_seldom_run });
        }
        new += &old[copied..];
        // The loader has filled in the variables of `//go:embed`, so those lines aren't as they are on disk.
        let context_lines = if tree.imports.iter().any(|import| import.path == "embed") { 0 } else { CONTEXT_LINES };
        Some(Self { name: file.name, old: old.to_owned(), new, splices, context_lines })
    }
}

/// `text` as it must be written at `offset` in `file`.
fn laid_out(text: &str, file: &str, offset: usize) -> String {
    let indentation = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
    let margin = indentation(&file[file[..offset].rfind('\n').map_or(0, |end| end + 1)..]);
    let after_brace = file.lines().zip(file.lines().skip(1)).filter(|(opening, _)| opening.ends_with('{'));
    let step = after_brace.map(|(_, line)| indentation(line)).find(|step| !step.is_empty()).unwrap_or("\t".to_owned());
    let line_break = if file.contains("\r\n") { "\r\n" } else { "\n" };
    let lines: Vec<_> = text.split('\n').collect();
    let lay_out = |(index, line): (usize, &&str)| {
        let code = line.trim_start_matches('\t');
        // The last line goes on with the text that was there.
        let has_margin = index > 0 && (!line.is_empty() || index + 1 == lines.len());
        [if has_margin { &margin } else { "" }, &step.repeat(line.len() - code.len()), code].concat()
    };
    lines.iter().enumerate().map(lay_out).collect::<Vec<_>>().join(line_break).replace(KEPT_BREAK, "\n")
}

/// Adds those of `wanted` that the new text needs, and removes the imports whose last use is gone.
fn changes_to_imports(
    hunter: &Hunter,
    tree: &File,
    file: &SourceFile,
    changes: &[&Change],
    wanted: &[&str],
) -> Option<Vec<Change>> {
    let text = str::from_utf8(file.bytes()).ok()?;
    let comments = hunter.program.checker().parser().comments(file.span());
    let qualifiers = |text: &str, name: &str| {
        Vec::from_iter(words_in(text, name).filter(|at| text[at + name.len()..].starts_with('.')))
    };
    let is_in_new_text = |name: &str| changes.iter().any(|change| !qualifiers(&change.text, name).is_empty());
    let is_dropped = |name: &str| {
        let uses = qualifiers(text, name).into_iter().map(|offset| file.base.plus(offset));
        let uses = Vec::from_iter(uses.filter(|&pos| !comments.iter().any(|comment| comment.contains(pos))));
        let is_replaced = |&pos: &Pos| changes.iter().any(|change| change.span.contains(pos));
        !uses.is_empty() && uses.iter().all(is_replaced) && !is_in_new_text(name)
    };
    let local_name =
        |import: &Import<'_>| import.name.map_or(last_part(import.path), |name| name.name.as_str()).to_owned();
    let line = |pos| file.line_span(file.physical_location(pos).line);
    let change = |span, text| Change { span, text, is_seldom_run: false };
    let mut edits = Vec::new();
    // A snippet gets its imports by itself.
    let mut wanted = if tree.snippet.is_some() && tree.imports.is_empty() { Vec::new() } else { wanted.to_vec() };
    wanted.sort_unstable();
    wanted.dedup();
    for path in wanted.into_iter().filter(|path| is_in_new_text(last_part(path))) {
        if tree.imports.iter().any(|import| import.path == path && local_name(import) == last_part(path)) {
            continue;
        }
        // As gofmt has them: in order, in the first group, which by custom is that of the standard packages.
        let number = |import: &Import| file.physical_location(import.path_span.start).line;
        let group = tree.imports.chunk_by(|a, b| number(a) + 1 == number(b)).next().unwrap_or_default();
        let (pos, text) = match (group.iter().rfind(|import| import.path < path), group.first()) {
            (_, None) => (tree.package.span().end, format!("\n\nimport \"{path}\"")),
            (earlier, Some(first)) => {
                let neighbour = earlier.unwrap_or(first);
                let start = line(neighbour.path_span.start)?.start;
                let own_line = &text[file.range(Span::new(start, neighbour.path_span.start))];
                let margin = &own_line[..own_line.len() - own_line.trim_start().len()];
                let keyword = if own_line.trim_start().starts_with("import") { "import " } else { "" };
                let at = if earlier.is_some() { line(start)?.end.plus(1) } else { start };
                let line_break = if text.contains("\r\n") { "\r" } else { "" };
                (at, format!("{margin}{keyword}\"{path}\"{line_break}{KEPT_BREAK}"))
            }
        };
        edits.push(change(pos.into(), text));
    }
    for import in tree.imports.iter().filter(|import| is_dropped(&local_name(import))) {
        let line = line(import.path_span.start)?;
        edits.push(change(Span::new(line.start, line.end.plus(1)), String::new()));
    }
    Some(edits)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
