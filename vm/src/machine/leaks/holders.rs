//! Names the roots of a snapshot, and ranks them: an object that several lead to goes by the one that says most.

use goesc_check::Origin;
use goesc_code::variables::{Name, Part};
use goesc_code::{Source, Static};
use goesc_ir::FuncKind;
use goesc_syntax::Symbol;
use hashbrown::HashMap;

use super::snapshot::{Hold, Holder, Node};
use super::steps::{Step, Steps};
use crate::frontend::type_id;
use crate::image::Ip;
use crate::machine::Machine;
use crate::machine::roots::Record;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    UsersPackageVariable,
    UsersLocal,
    LibrarysPackageVariable,
    /// A deferred call, or a value that is being sent.
    Pending,
    LibrarysLocal,
    Nameless,
}

impl Standing {
    pub fn is_local(self) -> bool {
        matches!(self, Standing::UsersLocal | Standing::LibrarysLocal)
    }
}

/// All the holds with one name. A function's variable has one for each call that is under way.
pub struct Root {
    pub name: Symbol,
    pub standing: Standing,
    /// The least depth of its frames, and then that of its function among the inlined ones. A caller's variable lasts longer
    /// than its callee's.
    pub depth: (u32, usize),
    pub pointers: Vec<(Step, Node)>,
}

#[derive(Clone, Copy)]
struct Label {
    name: Symbol,
    standing: Standing,
    inlining_depth: usize,
    step: Step,
}

/// Returns the best first.
pub fn roots<'h>(machine: &Machine, steps: &mut Steps, holds: impl Iterator<Item = &'h Hold>) -> Vec<Root> {
    let (mut labels, mut roots) = (HashMap::new(), HashMap::new());
    for hold in holds {
        let Label { name, standing, inlining_depth, step } =
            *labels.entry(hold.holder).or_insert_with(|| label(machine, steps, hold.holder));
        let depth = (hold.depth, inlining_depth);
        let root = roots.entry(name).or_insert_with(|| Root { name, standing, depth, pointers: Vec::new() });
        root.depth = root.depth.min(depth);
        root.pointers.push((step, hold.to));
    }
    let mut roots = Vec::from_iter(roots.into_values());
    roots.sort_unstable_by_key(|root| (root.standing, root.depth, root.name.as_str()));
    roots
}

fn label(machine: &Machine, steps: &mut Steps, holder: Holder) -> Label {
    let (front, silent) = (&machine.front, steps.silent);
    let label = |name: &str, standing| Label { name: Symbol::new(name), standing, inlining_depth: 0, step: silent };
    let mut step_at = |ty, offset| steps.of_type(front, ty).step(offset).unwrap_or(silent);
    match holder {
        Holder::Watch => label("(finalizers and cleanups)", Standing::Nameless),
        Holder::Static(id) => {
            let Static::Global(global, _) = front.statics()[id] else {
                return label("(static data)", Standing::Nameless);
            };
            let global = &front.ir().globals[global];
            match front.origin(global.package) {
                Origin::User => label(&global.name, Standing::UsersPackageVariable),
                _ => label(&global.name, Standing::LibrarysPackageVariable),
            }
        }
        Holder::Record { ip, record } => {
            let pending = |what| label(&describe(machine, ip, what), Standing::Pending);
            match record {
                Record::Deferred => pending("deferred call"),
                Record::Panic => pending("panic"),
                Record::Channel => pending("channel"),
                Record::Sent(ty, offset) => Label { step: step_at(type_id(ty), offset), ..pending("value being sent") },
                Record::Other => label(&describe(machine, ip, "temporary"), Standing::Nameless),
            }
        }
        Holder::Register { ip, .. } if machine.image.function_at(ip).source == Source::Launcher => {
            label("(goroutine about to start)", Standing::Pending)
        }
        Holder::Register { ip, slot } => {
            let function = machine.image.function_at(ip);
            let (linked, calls) = (function.linked(), Vec::from_iter(function.calls_at(ip).map(|(func, _)| func)));
            let Some(Name { var, func, part }) = linked.metadata.variables.best_name(linked.offset(ip), slot, &calls)
            else {
                return label(&describe(machine, ip, "temporary"), Standing::Nameless);
            };
            let var = &front.ir().vars[var];
            let standing = if front.is_user_code(func) { Standing::UsersLocal } else { Standing::LibrarysLocal };
            Label {
                step: if let Part::At(offset) = part { step_at(var.ty, offset as usize) } else { silent },
                inlining_depth: calls.iter().rev().position(|&call| call == func).unwrap_or(calls.len()),
                ..label(&format!("{}: {}", front.ir().funcs[func].name, var.name), standing)
            }
        }
    }
}

/// The name of something that is no variable, in a frame that waits at `ip`.
fn describe(machine: &Machine, ip: Ip, what: &str) -> String {
    let funcs = &machine.front.ir().funcs;
    let calls = Vec::from_iter(machine.image.function_at(ip).calls_at(ip).map(|(func, _)| func));
    let written = calls.iter().copied().filter(|&func| funcs[func].kind != FuncKind::Wrapper);
    match written.min_by_key(|&func| !machine.front.is_user_code(func)) {
        Some(func) => format!("{}: ({what})", funcs[func].name),
        None => format!("({what})"),
    }
}
