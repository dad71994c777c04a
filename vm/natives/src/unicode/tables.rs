//! The range tables of package unicode, each built when a program first names it.
//!
//! In Go they are static data, so here too they lie outside the heap and its counts, and are never freed.

use goesc_runtime::{Items, Slice, Text};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

const SURROGATES: (u32, u32) = (0xD800, 0xDFFF);

/// A `Range16` or `Range32`: low, high and stride.
type Range<T> = [T; 3];

/// The fields of the RangeTable for a Unicode property. With `folded`, it has instead the characters outside the
/// property that differ only in case from one inside.
pub(super) fn new_table(property: Text, folded: bool) -> (Slice<Range<u16>>, Slice<Range<u32>>, usize) {
    let property = str::from_utf8(&property).expect("the package names properties in ASCII");
    let spans = spans(property, folded);
    let within = |first: u32, last: u32| {
        stride(spans.iter().map(move |&(low, high)| (low.max(first), high.min(last))).filter(|(low, high)| low <= high))
    };
    let narrow: Vec<_> = within(0, 0xFFFF).into_iter().map(|range| range.map(|field| field as u16)).collect();
    let latin = narrow.iter().filter(|range| range[1] <= 0xFF).count();
    (leak(narrow), leak(within(0x1_0000, char::MAX.into())), latin)
}

pub(super) fn leak<T>(items: Vec<T>) -> Slice<T> {
    Items::leak(items).header()
}

/// The characters that a regular expression calls `\p{property}`.
pub(super) fn class(property: &str) -> ClassUnicode {
    let pattern = regex_syntax::parse(&format!(r"\p{{{property}}}")).expect("the package names known properties");
    match pattern.into_kind() {
        HirKind::Class(Class::Unicode(class)) => class,
        HirKind::Literal(only) => {
            let (c, _) = crate::utf8::decode(&only.0);
            ClassUnicode::new([ClassUnicodeRange::new(c, c)])
        }
        _ => unreachable!("a property is a set of characters"),
    }
}

/// The property's code points, as sorted spans that don't touch. Rust's characters leave out the surrogates.
fn spans(property: &str, folded: bool) -> Vec<(u32, u32)> {
    if property == "gc=Cs" {
        return vec![SURROGATES];
    }
    let mut members = class(property);
    if folded {
        let inside = members.clone();
        members.case_fold_simple();
        members.difference(&inside);
    }
    let mut spans: Vec<(u32, u32)> = members.iter().map(|range| (range.start().into(), range.end().into())).collect();
    if property == "gc=C" {
        spans.push(SURROGATES);
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let touches = next.0 <= last.1 + 1;
            last.1 = if touches { last.1.max(next.1) } else { last.1 };
            touches
        });
    }
    spans
}

/// Packs code points greedily: any two make a range, which goes on for as long as its stride does.
fn stride(spans: impl Iterator<Item = (u32, u32)>) -> Vec<Range<u32>> {
    let mut ranges: Vec<Range<u32>> = Vec::new();
    for (mut next, last) in spans {
        while next <= last {
            match ranges.last_mut() {
                Some([_, high, 1]) if *high + 1 == next => (*high, next) = (last, last),
                Some([low, high, stride]) if low == high || *high + *stride == next => {
                    (*high, *stride) = (next, next - *high);
                }
                _ => ranges.push([next, next, 1]),
            }
            next += 1;
        }
    }
    ranges
}
