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

/// goesc is linux/amd64 without cgo, and asks every package for its pure-Go path, and for the one that
/// assumes nothing about the layout of Go's runtime.
const ALWAYS: [&str; 10] = [
    "linux",
    "unix",
    "gc",
    "goesc",
    "purego",
    "safe",
    "math_big_pure_go",
    "goexperiment.regabiwrappers",
    "goexperiment.regabiargs",
    "goexperiment.greenteagc",
];

const MAX_CONSTRAINT_BYTES: usize = 10_000;

/// The build tags that hold.
#[derive(Clone, Copy)]
pub struct Tags<'t> {
    /// From `-tags`.
    pub extra: &'t [String],
    /// False selects what a package offers to architectures for which it has no assembly.
    pub amd64: bool,
}

impl Tags<'_> {
    fn holds(self, tag: &str) -> bool {
        ALWAYS.contains(&tag)
            || (self.amd64 && matches!(tag, "amd64" | "amd64.v1"))
            || tag.strip_prefix("go1.").and_then(|minor| minor.parse().ok()).is_some_and(|n: u32| n <= LATEST_VERSION)
            || self.extra.iter().any(|extra| extra == tag)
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

    pub fn allow(self, header: &Header) -> Result<bool, String> {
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
    *rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
    &text[..text.len() - rest.len()]
}

/// What a file says before its first declaration. Any text has one, since a file for another system needn't parse.
#[derive(Default)]
pub struct Header<'s> {
    go_build: Option<&'s str>,
    /// The older form, which counts only in the absence of `//go:build`.
    plus_build: Vec<&'s str>,
    /// The `key=value` of each `//go:debug` line.
    pub go_debug: Vec<&'s str>,
    /// Empty if there is no package clause.
    pub package: &'s str,
}

impl<'s> Header<'s> {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAGS: Tags = Tags { extra: &[], amd64: true };

    #[test]
    fn constraint_lines() {
        for (header, allowed) in [
            ("//go:build linux\n", Ok(true)),
            ("\u{FEFF}//go:build windows\r\n", Ok(false)),
            ("//go:build windows && arm || go1.21 && !cgo\n", Ok(true)),
            ("//go:build linux && (js || !amd64)\n", Ok(false)),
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
            let read = Header::read(text.as_bytes());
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
