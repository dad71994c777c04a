//! Which files belong to a build: `//go:build` lines and file name suffixes, as `go help buildconstraint` has them.

use goesc_check::LATEST_VERSION;

const SYSTEMS: [&str; 18] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "js",
    "linux",
    "nacl",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
];

const ARCHITECTURES: [&str; 24] = [
    "386",
    "amd64",
    "amd64p32",
    "arm",
    "armbe",
    "arm64",
    "arm64be",
    "loong64",
    "mips",
    "mipsle",
    "mips64",
    "mips64le",
    "mips64p32",
    "mips64p32le",
    "ppc",
    "ppc64",
    "ppc64le",
    "riscv",
    "riscv64",
    "s390",
    "s390x",
    "sparc",
    "sparc64",
    "wasm",
];

/// The tags of Go on Linux without cgo, and one for code that is written with goesc in mind.
const ALWAYS: [&str; 9] = [
    "linux",
    "unix",
    "gc",
    "goexperiment.dwarf5",
    "goexperiment.greenteagc",
    "goexperiment.randomizedheapbase64",
    "goexperiment.regabiargs",
    "goexperiment.regabiwrappers",
    "goesc",
];

const MAX_CONSTRAINT_BYTES: usize = 10_000;

/// The build tags that hold.
#[derive(Clone, Copy)]
pub struct Tags<'t> {
    /// From `-tags`.
    pub extra: &'t [String],
    /// Those that turn one package's assembly off.
    pub fallback: &'t [String],
    /// amd64; or another, to select the files that a package offers where it has no assembly.
    pub architecture: &'static str,
}

impl<'t> Tags<'t> {
    pub const fn new(extra: &'t [String]) -> Self {
        Self { extra, fallback: &[], architecture: "amd64" }
    }

    fn holds(self, tag: &str) -> bool {
        let release = tag.strip_prefix("go1.").filter(|minor| !minor.starts_with('0'));
        ALWAYS.contains(&tag)
            || (!tag.is_empty() && tag == self.architecture)
            || (tag == "amd64.v1" && self.architecture == "amd64")
            || release.and_then(|minor| minor.parse().ok()).is_some_and(|minor: u32| minor <= LATEST_VERSION)
            || self.extra.iter().chain(self.fallback).any(|added| added == tag)
    }

    /// Whether `tag` is off, and is a package's own to define: it names no system, compiler or release.
    pub fn is_free(self, tag: &str) -> bool {
        let is_gos = SYSTEMS.contains(&tag) || ARCHITECTURES.contains(&tag) || matches!(tag, "cgo" | "gccgo");
        !self.holds(tag) && !is_gos && !tag.contains('.')
    }

    /// Judges a name such as `poll_linux_arm64_test.go`.
    pub fn allow_name(self, name: &str) -> bool {
        let stem = name.split('.').next().unwrap_or_default();
        let parts: Vec<_> = stem.strip_suffix("_test").unwrap_or(stem).split('_').skip(1).collect();
        match parts[..] {
            [.., system, arch] if SYSTEMS.contains(&system) && ARCHITECTURES.contains(&arch) => {
                self.holds(system) && self.holds(arch)
            }
            [.., last] if SYSTEMS.contains(&last) || ARCHITECTURES.contains(&last) => self.holds(last),
            _ => true,
        }
    }

    pub fn allow(self, header: &FileHeader) -> Result<bool, String> {
        let Some(line) = header.go_build else {
            let term = |term: &str| term.strip_prefix('!').map_or(self.holds(term), |tag| !self.holds(tag));
            let option = |option: &str| option.split(',').all(term);
            return Ok(header.plus_build.iter().all(|line| line.split_whitespace().any(option)));
        };
        let mut rest = line;
        let value = (line.len() <= MAX_CONSTRAINT_BYTES).then(|| self.any_of(&mut rest)).flatten();
        value.filter(|_| rest.trim().is_empty()).ok_or_else(|| "invalid //go:build line".to_owned())
    }

    fn any_of(self, rest: &mut &str) -> Option<bool> {
        let (mut earlier, mut current) = (false, self.operand(rest)?);
        loop {
            if eat(rest, "&&") {
                current &= self.operand(rest)?;
            } else if eat(rest, "||") {
                (earlier, current) = (earlier || current, self.operand(rest)?);
            } else {
                return Some(earlier || current);
            }
        }
    }

    fn operand(self, rest: &mut &str) -> Option<bool> {
        if eat(rest, "!") {
            return self.operand(rest).map(|value| !value);
        }
        if eat(rest, "(") {
            return self.any_of(rest).filter(|_| eat(rest, ")"));
        }
        let tag = take_word(rest);
        (!tag.is_empty()).then(|| self.holds(tag))
    }
}

fn eat(rest: &mut &str, wanted: &str) -> bool {
    rest.trim_start().strip_prefix(wanted).map(|after| *rest = after).is_some()
}

fn take_word<'s>(rest: &mut &'s str) -> &'s str {
    let text = rest.trim_start();
    *rest = text.trim_start_matches(is_in_word);
    &text[..text.len() - rest.len()]
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// What a file says before its first declaration. Reading it never fails, since a file for another system
/// needn't parse.
#[derive(Default)]
pub struct FileHeader<'s> {
    go_build: Option<&'s str>,
    /// The older form, which counts only in the absence of `//go:build`.
    plus_build: Vec<&'s str>,
    /// The `key=value` of each `//go:debug` line.
    pub go_debug: Vec<&'s str>,
    /// Empty if there is no package clause.
    pub package: &'s str,
}

impl<'s> FileHeader<'s> {
    pub fn read(bytes: &'s [u8]) -> Self {
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (mut header, mut rest) = (Self::default(), text.trim_start_matches('\u{FEFF}'));
        // A `+build` line counts only if a blank line follows before the package clause.
        let mut confirmed = 0;
        loop {
            let start = rest.trim_start();
            if rest[..rest.len() - start.len()].contains('\n') {
                confirmed = header.plus_build.len();
            }
            rest = start;
            if eat(&mut rest, "/*") {
                rest = rest.split_once("*/").unwrap_or_default().1;
            } else if eat(&mut rest, "//") || eat(&mut rest, "#!") {
                let line;
                (line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
                let after = |text: &'s str, word| text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '\t']));
                header.go_build = header.go_build.or(after(line, "go:build"));
                header.go_debug.extend(after(line, "go:debug").map(str::trim));
                header.plus_build.extend(after(line.trim_start(), "+build"));
            } else {
                break;
            }
        }
        header.plus_build.truncate(confirmed);
        if take_word(&mut rest) == "package" {
            header.package = take_word(&mut rest);
        }
        header
    }

    /// The tags that the file's constraints name.
    pub fn tags(&self) -> impl Iterator<Item = &'s str> {
        let lines = self.go_build.iter().chain(&self.plus_build);
        lines.flat_map(|line| line.split(|c| !is_in_word(c))).filter(|tag| !tag.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAGS: Tags = Tags::new(&[]);

    #[test]
    fn constraint_lines() {
        for (header, allowed) in [
            ("//go:build linux\n", Ok(true)),
            ("\u{FEFF}//go:build windows\r\n", Ok(false)),
            ("//go:build windows && arm || go1.21 && !cgo\n", Ok(true)),
            ("//go:build linux && (js || !amd64)\n", Ok(false)),
            ("//go:build purego || safe || math_big_pure_go || go1.0\n", Ok(false)),
            ("//go:build go1.99\n", Ok(false)),
            ("/* licence */\n//go:build ignore\n", Ok(false)),
            ("// +build darwin linux,!cgo\n\n", Ok(true)),
            ("// +build linux\n// +build arm\n\n", Ok(false)),
            ("// +build arm\n", Ok(true)),
            ("//go:build linux\n// +build arm\n\n", Ok(true)),
            ("//go:build (linux\n", Err(())),
            ("//go:build linux unix\n", Err(())),
        ] {
            let text = format!("{header}package p\n//go:build ignore\n");
            let read = FileHeader::read(text.as_bytes());
            assert_eq!((TAGS.allow(&read).map_err(drop), read.package), (allowed, "p"), "{header}");
        }
    }

    #[test]
    fn file_names() {
        for name in ["a.go", "windows.go", "a_linux.go", "a_amd64_test.go", "a_linux_amd64.s", "a_unix.go", "a_js_x.go"]
        {
            assert!(TAGS.allow_name(name), "{name}");
        }
        for name in ["a_windows.go", "a_arm64.go", "a_js_test.go", "a_linux_386.go", "a_darwin_amd64.pb.go"] {
            assert!(!TAGS.allow_name(name), "{name}");
        }
    }
}
