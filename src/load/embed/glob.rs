//! Patterns for one file name, in the syntax of Go's `path.Match`.
//!
//! The `glob` crate has another: it has no `\`, negates a class with `!`, and gives `**` a meaning.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Chars;

pub struct Glob(Vec<Item>);

enum Item {
    Star,
    /// One character. `?` is the negation of no ranges.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
}

impl Glob {
    pub fn parse(pattern: &str) -> Option<Self> {
        let (mut items, mut rest) = (Vec::new(), pattern.chars().peekable());
        while let Some(first) = rest.next() {
            items.push(match first {
                '*' => Item::Star,
                '?' => Item::Class { ranges: Vec::new(), is_negated: true },
                '[' => class(&mut rest)?,
                _ => {
                    let literal = if first == '\\' { rest.next()? } else { first };
                    Item::Class { ranges: vec![literal..=literal], is_negated: false }
                }
            });
        }
        Some(Self(items))
    }

    pub fn matches(&self, name: &str) -> bool {
        let name: Vec<_> = name.chars().collect();
        // The lengths of the name's beginnings that the items so far can match, in rising order.
        let mut lengths = vec![0];
        for item in &self.0 {
            lengths = match item {
                Item::Star => lengths.first().map_or(Vec::new(), |&least| (least..=name.len()).collect()),
                Item::Class { ranges, is_negated } => {
                    let fits = |c: &char| ranges.iter().any(|range| range.contains(c)) != *is_negated;
                    lengths.into_iter().filter(|&at| name.get(at).is_some_and(fits)).map(|at| at + 1).collect()
                }
            };
        }
        lengths.last() == Some(&name.len())
    }
}

/// What follows a `[`.
fn class(rest: &mut Peekable<Chars>) -> Option<Item> {
    let member = |rest: &mut Peekable<Chars>| match rest.next()? {
        '-' | ']' => None,
        '\\' => rest.next(),
        plain => Some(plain),
    };
    let (is_negated, mut ranges) = (rest.next_if_eq(&'^').is_some(), Vec::new());
    while ranges.is_empty() || rest.next_if_eq(&']').is_none() {
        let low = member(rest)?;
        let high = if rest.next_if_eq(&'-').is_some() { member(rest)? } else { low };
        ranges.push(low..=high);
    }
    Some(Item::Class { ranges, is_negated })
}
