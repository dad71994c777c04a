//! The flat list of steps that compares or hashes a value. A type that is not comparable has none.

use super::{Field, Kind, Type};

/// A longer plan is referred to and not copied, so that nested types cannot make plans grow exponentially.
const MAX_COPIED_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Comparand {
    pub offset: usize,
    pub part: Part,
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Bytes that are equal exactly when the values are.
    Bytes(usize),
    Float32,
    Float64,
    String,
    Interface,
    /// Consecutive values, each with the type's own plan.
    Values(Type, usize),
}

impl super::TypeDesc {
    /// Where a comparable value holds strings, other than in interfaces and blank fields.
    pub fn string_offsets(&self) -> Vec<usize> {
        let mut offsets = Vec::new();
        for &Comparand { offset, part } in &self.plan {
            match part {
                Part::String => offsets.push(offset),
                Part::Values(ty, count) => {
                    for inner in ty.string_offsets() {
                        offsets.extend((0..count).map(|index| offset + index * ty.size + inner));
                    }
                }
                _ => {}
            }
        }
        offsets
    }
}

pub(super) fn basic(kind: Kind, size: usize) -> Option<Vec<Comparand>> {
    let step = |offset, part| Comparand { offset, part };
    Some(match kind {
        Kind::Func | Kind::Map | Kind::Slice => return None,
        Kind::Float32 => vec![step(0, Part::Float32)],
        Kind::Float64 => vec![step(0, Part::Float64)],
        Kind::Complex64 => vec![step(0, Part::Float32), step(4, Part::Float32)],
        Kind::Complex128 => vec![step(0, Part::Float64), step(8, Part::Float64)],
        Kind::String => vec![step(0, Part::String)],
        Kind::Interface => vec![step(0, Part::Interface)],
        _ => vec![step(0, Part::Bytes(size))],
    })
}

pub(super) fn array(elem: Type, len: usize) -> Option<Vec<Comparand>> {
    elem.comparable.then(|| match *elem.plan {
        _ if len == 0 || elem.plan.is_empty() => Vec::new(),
        [Comparand { part: Part::Bytes(size), .. }] if size == elem.size => {
            vec![Comparand { offset: 0, part: Part::Bytes(size * len) }]
        }
        _ => vec![Comparand { offset: 0, part: Part::Values(elem, len) }],
    })
}

pub(super) fn structure(fields: &[Field]) -> Option<Vec<Comparand>> {
    let mut plan = Vec::new();
    for field in fields {
        if !field.ty.comparable {
            return None;
        } else if field.blank {
            continue;
        } else if field.ty.plan.len() > MAX_COPIED_STEPS {
            plan.push(Comparand { offset: field.offset, part: Part::Values(field.ty, 1) });
            continue;
        }
        for step in &field.ty.plan {
            push_merging(&mut plan, Comparand { offset: field.offset + step.offset, part: step.part });
        }
    }
    Some(plan)
}

fn push_merging(plan: &mut Vec<Comparand>, step: Comparand) {
    match (plan.last_mut(), step.part) {
        (Some(Comparand { offset, part: Part::Bytes(size) }), Part::Bytes(more)) if *offset + *size == step.offset => {
            *size += more;
        }
        _ => plan.push(step),
    }
}
