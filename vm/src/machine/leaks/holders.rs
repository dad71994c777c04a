//! Names the roots of a snapshot, and ranks them: an object that several lead to goes by the one that says most.

use goesc_check::Origin;
use goesc_code::variables::{Name, Part, Variables};
use goesc_code::{Source, Static};
use goesc_ir::{FuncId, FuncKind};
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

#[derive(Default)]
pub struct Namer {
    labels: HashMap<Holder, Label>,
    variables: HashMap<FuncId, Variables>,
}

impl Namer {
    /// Returns the best first.
    pub fn roots<'h>(
        &mut self,
        machine: &mut Machine,
        steps: &mut Steps,
        holds: impl Iterator<Item = &'h Hold>,
    ) -> Vec<Root> {
        let mut roots: HashMap<Symbol, Root> = HashMap::new();
        for hold in holds {
            let Label { name, standing, inlining_depth, step } = match self.labels.get(&hold.holder) {
                Some(&known) => known,
                None => {
                    let label = self.label(machine, steps, hold.holder);
                    *self.labels.entry(hold.holder).or_insert(label)
                }
            };
            let depth = (hold.depth, inlining_depth);
            let root = roots.entry(name).or_insert_with(|| Root { name, standing, depth, pointers: Vec::new() });
            root.depth = root.depth.min(depth);
            root.pointers.push((step, hold.to));
        }
        let mut roots = Vec::from_iter(roots.into_values());
        roots.sort_unstable_by_key(|root| (root.standing, root.depth, root.name.as_str()));
        roots
    }

    fn label(&mut self, machine: &mut Machine, steps: &mut Steps, holder: Holder) -> Label {
        let step = steps.silent;
        let label = |name: &str, standing| Label { name: Symbol::new(name), standing, inlining_depth: 0, step };
        match holder {
            Holder::Watch => label("(finalizers and cleanups)", Standing::Nameless),
            Holder::Static(id) => {
                let Static::Global(global, _) = machine.front.statics()[id] else {
                    return label("(static data)", Standing::Nameless);
                };
                let global = &machine.front.ir().globals[global];
                match machine.front.origin(global.package) {
                    Origin::User => label(&global.name, Standing::UsersPackageVariable),
                    _ => label(&global.name, Standing::LibrarysPackageVariable),
                }
            }
            Holder::Record { ip, record } => {
                let (what, standing) = match record {
                    Record::Deferred => ("deferred call", Standing::Pending),
                    Record::Panic => ("panic", Standing::Pending),
                    Record::Sent(..) => ("value being sent", Standing::Pending),
                    Record::Channel => ("channel", Standing::Pending),
                    Record::Other => ("temporary", Standing::Nameless),
                };
                let Record::Sent(ty, offset) = record else { return label(&describe(machine, ip, what), standing) };
                let step = steps.of_type(&machine.front, type_id(ty)).step(offset).unwrap_or(step);
                Label { step, ..label(&describe(machine, ip, what), standing) }
            }
            Holder::Register { ip, slot } => {
                let calls = Vec::from_iter(machine.image.function_at(ip).calls_at(ip).map(|(func, _)| func));
                let Some(Name { var, func, part }) = self.variable(machine, ip, slot, &calls) else {
                    return label(&describe(machine, ip, "temporary"), Standing::Nameless);
                };
                let (front, var) = (&machine.front, &machine.front.ir().vars[var]);
                let standing = if front.is_user_code(func) { Standing::UsersLocal } else { Standing::LibrarysLocal };
                let step = match part {
                    Part::At(offset) => steps.of_type(front, var.ty).step(offset as usize).unwrap_or(step),
                    Part::Address => step,
                };
                let inlining_depth = calls.iter().rev().position(|&call| call == func).unwrap_or(calls.len());
                Label {
                    step,
                    inlining_depth,
                    ..label(&format!("{}: {}", front.ir().funcs[func].name, var.name), standing)
                }
            }
        }
    }

    fn variable(&mut self, machine: &mut Machine, ip: Ip, slot: u32, calls: &[FuncId]) -> Option<Name> {
        let function = machine.image.function_at(ip);
        let Source::Go(func) = function.source else { return None };
        let variables = self.variables.entry(func).or_insert_with(|| machine.front.variables(func));
        variables.best_name(function.linked().offset(ip), slot, calls)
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
