//! The Go playground's form for several files in one text: each starts at a line like `-- util/util.go --`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

use goesc_check::LATEST_VERSION;
use goesc_syntax::limits::MAX_FILE_BYTES;
use goesc_syntax::{Lexer, Pos, Token};
use memchr::memmem;
use tempfile::TempDir;

use super::GoFile;
use super::given::PROGRAM_FILE;
use crate::failure::describe;

const MAX_FILES: usize = 1000;
/// The module of an archive that has no `go.mod`.
const MODULE: &str = "play.ground";

/// The names and contents of the files. `None` if the text is one file.
pub fn split(text: &GoFile) -> Option<Vec<(&str, &[u8])>> {
    let bytes = text.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text.bytes);
    let starts = [0].into_iter().chain(memmem::find_iter(bytes, b"\n-- ").map(|newline| newline + 1));
    let markers = Vec::from_iter(starts.filter_map(|start| Marker::at(bytes, start)));
    let skipped = text.bytes.len() - bytes.len();
    let (first, has_code) = first_outside_go(text, markers.iter().map(|marker| skipped + marker.start))?;
    let markers = &markers[first..];
    let ends = markers[1..].iter().map(|next| next.start).chain([bytes.len()]);
    let named = markers.iter().zip(ends).map(|(marker, end)| (marker.name, &bytes[marker.end..end]));
    Some(has_code.then_some((PROGRAM_FILE, &bytes[..markers[0].start])).into_iter().chain(named).collect())
}

struct Marker<'t> {
    name: &'t str,
    start: usize,
    end: usize,
}

impl<'t> Marker<'t> {
    fn at(bytes: &'t [u8], start: usize) -> Option<Self> {
        let line = bytes[start..].split_inclusive(|&byte| byte == b'\n').next()?;
        let name = line.trim_ascii_end().strip_prefix(b"-- ")?.strip_suffix(b" --")?;
        Some(Self { name: str::from_utf8(name).ok()?.trim(), start, end: start + line.len() })
    }
}

/// The number of the first of `offsets` that is in no string or comment, and whether there is code before it.
/// So a Go file that only quotes an archive stays one file.
fn first_outside_go(text: &GoFile, offsets: impl Iterator<Item = usize>) -> Option<(usize, bool)> {
    let mut offsets = offsets.enumerate().peekable();
    offsets.peek()?;
    text.with_parser(|parser, id| {
        let file = parser.sources().file(id);
        // Text that Go can't read, such as one with a binary file in it, is split at its first marker.
        let Ok(mut lexer) = Lexer::new(parser.arena(), &file, file.span()) else {
            return offsets.next().map(|(number, offset)| (number, offset > 0));
        };
        let mut has_code = false;
        loop {
            let (token, span) = lexer.next_token();
            let is_before = |offset: usize, pos: Pos| offset < file.offset(pos);
            while offsets.next_if(|&(_, offset)| is_before(offset, span.start)).is_some() {}
            let &(number, offset) = offsets.peek().filter(|_| token != Token::End)?;
            if is_before(offset, span.end) && token == Token::Dec {
                return Some((number, has_code));
            }
            has_code = true;
        }
    })
}

/// Writes the files into a new folder, as a module. `size` is that of the whole text.
pub fn unpack(files: &[(&str, &[u8])], size: usize) -> Result<TempDir, String> {
    if files.len() > MAX_FILES || size > MAX_FILE_BYTES {
        return Err(format!("archive too large: the limits are {MAX_FILES} files and {} MB", MAX_FILE_BYTES >> 20));
    }
    let folder = tempfile::Builder::new().prefix("goesc-archive-").tempdir();
    let folder = folder.map_err(|error| {
        format!("cannot unpack the archive in {}", describe(&std::env::temp_dir(), &error.kind().into()))
    })?;
    for &(name, bytes) in files {
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if name.is_empty() || !Path::new(name).components().all(is_inside) {
            return Err(format!("the archive names a file {name:?}; a name must be a relative path without .."));
        }
        create(&folder.path().join(name), bytes).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => format!("the archive has {name} twice, or as both a file and a folder"),
            _ => format!("cannot unpack {}", describe(name.as_ref(), &error)),
        })?;
    }
    complete_module(&folder.path().join("go.mod")).map_err(|error| describe("go.mod".as_ref(), &error))?;
    Ok(folder)
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}

/// The playground's own examples have no `go` line, whose absence would mean Go 1.16.
fn complete_module(path: &Path) -> io::Result<()> {
    let text = if path.exists() { fs::read_to_string(path)? } else { format!("module {MODULE}") };
    let has_version = text.lines().any(|line| line.split_whitespace().next() == Some("go"));
    if has_version { Ok(()) } else { fs::write(path, format!("{text}\ngo 1.{LATEST_VERSION}\n")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, wanted: &[(&str, &str)]) {
        let file = GoFile::new("", text.into());
        let got = split(&file).unwrap_or_default();
        let got = Vec::from_iter(got.into_iter().map(|(name, bytes)| (name, str::from_utf8(bytes).unwrap())));
        assert_eq!(got, wanted, "{text:?}");
    }

    #[test]
    fn code_before_the_first_marker_is_a_file_and_a_comment_is_not() {
        check("f()\n-- a.go --\nA\n-- b/c.txt --\nC", &[("prog.go", "f()\n"), ("a.go", "A\n"), ("b/c.txt", "C")]);
        check("// A note.\n\n-- a.go --\nA\n", &[("a.go", "A\n")]);
        check("\u{FEFF}-- a.go --\r\nA\r\n--  b  --", &[("a.go", "A\r\n"), ("b", "")]);
    }

    #[test]
    fn a_quoted_marker_splits_nothing() {
        check("s := `\n-- a.go --\n`\n/*\n-- b.go --\n*/\n", &[]);
        check("s := `\n-- a --\n`\n-- b --\nB", &[("prog.go", "s := `\n-- a --\n`\n"), ("b", "B")]);
        check("n := 1\nn--\n-- --\n", &[]);
    }
}
