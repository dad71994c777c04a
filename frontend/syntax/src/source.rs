//! Source files, and positions in them.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{IdVec, Symbol, index_type};

index_type!(
    /// A file in a [`SourceMap`].
    FileId
);

/// A byte offset in one space that holds all the files of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pos(pub u32);

impl Pos {
    /// Belongs to no file: for predeclared and generated things.
    pub const NONE: Pos = Pos(0);

    pub fn is_known(self) -> bool {
        self != Self::NONE
    }

    pub fn plus(self, bytes: usize) -> Pos {
        Pos(self.0 + bytes as u32)
    }
}

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: Pos,
    pub end: Pos,
}

impl Span {
    pub const NONE: Span = Span::new(Pos::NONE, Pos::NONE);

    pub const fn new(start: Pos, end: Pos) -> Span {
        Span { start, end }
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }

    pub fn contains(self, pos: Pos) -> bool {
        self.start <= pos && pos < self.end
    }
}

impl From<Pos> for Span {
    fn from(pos: Pos) -> Span {
        Span::new(pos, pos)
    }
}

/// A position as people read it. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: Symbol,
    pub line: u32,
    /// 0 when a `//line` directive without a column is in force.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.column {
            0 => write!(f, "{}:{}", self.file, self.line),
            column => write!(f, "{}:{}:{column}", self.file, self.line),
        }
    }
}

pub struct SourceFile {
    /// The path as messages show it.
    pub name: Symbol,
    /// The position of the first byte.
    pub base: Pos,
    /// Whether it may lack a package clause, and is then completed.
    pub may_be_snippet: bool,
    bytes: Cow<'static, [u8]>,
    line_starts: OnceCell<Vec<u32>>,
    /// What `//line` directives say about the byte at each position, in order.
    relocations: RefCell<Vec<(Pos, Location)>>,
}

impl SourceFile {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn span(&self) -> Span {
        Span::new(self.base, self.base.plus(self.bytes.len()))
    }

    pub fn offset(&self, pos: Pos) -> usize {
        (pos.0 - self.base.0) as usize
    }

    pub fn range(&self, span: Span) -> Range<usize> {
        self.offset(span.start)..self.offset(span.end)
    }

    /// Where `pos` really is, whatever `//line` directives say.
    pub fn physical_location(&self, pos: Pos) -> Location {
        let starts = self.line_starts();
        let offset = self.offset(pos) as u32;
        let line = starts.partition_point(|&start| start <= offset);
        Location { file: self.name, line: line as u32, column: offset - starts[line - 1] + 1 }
    }

    /// Where `pos` is, after `//line` directives.
    pub fn location(&self, pos: Pos) -> Location {
        let here = self.physical_location(pos);
        let relocations = self.relocations.borrow();
        let Some(&(from, stated)) = relocations[..relocations.partition_point(|&(from, _)| from <= pos)].last() else {
            return here;
        };
        let lines_on = here.line - self.physical_location(from).line;
        let column = match (stated.column, lines_on) {
            (0, _) => 0,
            (column, 0) => column + (pos.0 - from.0),
            _ => here.column,
        };
        Location { file: stated.file, line: stated.line + lines_on, column }
    }

    /// The bytes of a physical line, without its newline.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let starts = self.line_starts();
        let start = *starts.get((line as usize).checked_sub(1)?)? as usize;
        let end = starts.get(line as usize).map_or(self.bytes.len(), |&next| next as usize - 1);
        Some(Span::new(self.base.plus(start), self.base.plus(end)))
    }

    /// Records a `//line` directive: the byte at `from` is at `stated`.
    pub fn relocate(&self, from: Pos, stated: Location) {
        let mut relocations = self.relocations.borrow_mut();
        if let Err(index) = relocations.binary_search_by_key(&from, |&(pos, _)| pos) {
            relocations.insert(index, (from, stated));
        }
    }

    /// Whether a `//line` directive has been met in what has been read of it.
    pub fn has_line_directives(&self) -> bool {
        !self.relocations.borrow().is_empty()
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', &self.bytes).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }
}

/// Every file of a run. Files are added through `&self`, since libraries load while the map is shared.
#[derive(Default)]
pub struct SourceMap {
    files: RefCell<IdVec<FileId, Rc<SourceFile>>>,
}

impl SourceMap {
    /// The caller keeps the total size of all files under 4 GB.
    pub fn add(&self, name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> FileId {
        self.push(name, bytes.into(), false)
    }

    /// Adds a file that needn't have a package clause.
    pub fn add_snippet(&self, name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> FileId {
        self.push(name, bytes.into(), true)
    }

    fn push(&self, name: &str, bytes: Cow<'static, [u8]>, may_be_snippet: bool) -> FileId {
        let mut files = self.files.borrow_mut();
        // One spare position after each file stands for its end.
        let base = files.values().last().map_or(Pos(1), |last| last.span().end.plus(1));
        let (line_starts, relocations) = Default::default();
        files.push(Rc::new(SourceFile {
            name: Symbol::new(name),
            base,
            may_be_snippet,
            bytes,
            line_starts,
            relocations,
        }))
    }

    pub fn file(&self, id: FileId) -> Rc<SourceFile> {
        self.files.borrow()[id].clone()
    }

    /// The file that holds `pos`; `None` for [`Pos::NONE`].
    pub fn file_at(&self, pos: Pos) -> Option<FileId> {
        let after = self.files.borrow().values().partition_point(|file| file.base <= pos);
        after.checked_sub(1).map(|index| FileId(index as u32))
    }

    /// Where `pos` is, after `//line` directives. [`Pos::NONE`] is `<autogenerated>:1`, as in Go.
    pub fn location(&self, pos: Pos) -> Location {
        match self.file_at(pos) {
            Some(id) => self.file(id).location(pos),
            None => Location { file: Symbol::new("<autogenerated>"), line: 1, column: 0 },
        }
    }

    pub fn text(&self, span: Span) -> String {
        let Some(id) = self.file_at(span.start) else { return String::new() };
        let file = self.file(id);
        String::from_utf8_lossy(&file.bytes[file.range(span)]).into_owned()
    }
}
