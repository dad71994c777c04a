//! What Go's own compiler found out about the exported functions of the built-in packages.
//!
//! A caller is judged by these facts and not by goesc's body of the function, so its counts are Go's, and the body
//! needn't be read. That is sound as long as each summary covers what the body does, which a test checks.
//! `tools/record` writes the table.

use std::cmp::Ordering;

/// A line per function, sorted: its name, its inlining cost or `-`, and the leaks of each parameter.
const TABLE: &str = include_str!("go1.26.txt");

const KEPT: &str = "kept=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    /// As [`Func::name`](crate::Func::name) spells it.
    pub name: &'static str,
    /// What a call costs the inliner. `None` if Go doesn't inline the function.
    pub cost: Option<u32>,
    parameters: &'static str,
}

impl Recorded {
    fn parse(line: &'static str) -> Recorded {
        let mut fields = line.splitn(3, ' ');
        let mut next = || fields.next().unwrap_or_default();
        Recorded { name: next(), cost: next().parse().ok(), parameters: next() }
    }

    pub fn is_generic(self) -> bool {
        self.name.contains("[...]")
    }

    /// For each parameter, the receiver first, where it leaks to: entries such as `heap=1` and `r0=0`, or else `-`.
    pub fn leaks(self) -> impl Iterator<Item = impl Iterator<Item = &'static str>> {
        self.parameters.split_whitespace().map(|leaks| leaks.split(',').filter(|entry| !entry.starts_with(KEPT)))
    }

    /// The dereferences by which each parameter reaches the heap in Go even if the call is inlined and its results are
    /// dropped. A caller that reads goesc's body, inlined or generic, adds these to what that body does.
    pub fn kept(self) -> impl Iterator<Item = Option<u8>> {
        let kept = |leaks: &str| leaks.split(',').find_map(|entry| entry.strip_prefix(KEPT)?.parse().ok());
        self.parameters.split_whitespace().map(kept)
    }
}

/// Searches the text in place, so that there is nothing to set up at the start of a run.
pub(super) fn lookup(name: &str) -> Option<Recorded> {
    let mut lines = TABLE;
    while !lines.is_empty() {
        let start = lines[..lines.floor_char_boundary(lines.len() / 2)].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, after) = lines[start..].split_once('\n')?;
        let entry = Recorded::parse(line);
        lines = match name.cmp(entry.name) {
            Ordering::Equal => return Some(entry),
            Ordering::Less => &lines[..start],
            Ordering::Greater => after,
        };
    }
    None
}

pub fn all() -> impl Iterator<Item = Recorded> {
    TABLE.lines().map(Recorded::parse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_can_be_found() {
        for entry in all() {
            assert_eq!(lookup(entry.name), Some(entry));
        }
        assert!(lookup("fmt.Print_").is_none() && lookup("").is_none() && lookup("zzz").is_none());
    }

    #[test]
    fn the_arguments_of_println_escape() {
        let println = lookup("fmt.Println").expect("it is exported");
        assert_eq!(println.leaks().flatten().collect::<Vec<_>>(), ["heap=1"]);
    }
}
