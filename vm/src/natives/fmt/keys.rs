//! The order in which a map's keys are printed. NaN, false and nil come first.

use std::cmp::Ordering;

use goesc_runtime::Kind;

use super::value::Value;
use crate::machine::Machine;
use crate::natives::reflect::details;

/// Orders two values of one comparable type.
pub fn compare(machine: &mut Machine, a: Value, b: Value) -> Ordering {
    if let Some((a, b)) = a.basic().zip(b.basic()) {
        return a.compare(b);
    }
    match a.kind() {
        Kind::Struct => {
            let fields = details(machine, a.ty()).fields;
            compare_parts(machine, fields.iter().map(|field| (a.field(field), b.field(field))))
        }
        Kind::Array => compare_parts(machine, (0..).map_while(|i| a.elements().get(i).zip(b.elements().get(i)))),
        Kind::Interface => compare_dynamic(machine, a.dynamic(), b.dynamic()),
        _ => a.target().cmp(&b.target()),
    }
}

fn compare_parts(machine: &mut Machine, pairs: impl Iterator<Item = (Value, Value)>) -> Ordering {
    pairs.map(|(a, b)| compare(machine, a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Groups values by type. Go leaves the order of the groups to its linker; ours repeats from run to run.
fn compare_dynamic(machine: &mut Machine, a: Option<Value>, b: Option<Value>) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if a.ty() == b.ty() => compare(machine, a, b),
        (Some(a), Some(b)) => {
            let [a, b] = [a, b].map(|value| (details(machine, value.ty()).text.as_bytes(), value.ty().id));
            a.cmp(&b)
        }
        _ => a.is_some().cmp(&b.is_some()),
    }
}
