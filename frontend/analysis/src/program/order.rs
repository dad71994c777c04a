//! Takes functions through the analysis callees first, with those that call each other together.
//!
//! This is Tarjan's search for strongly connected components, over a call graph that is found as it goes. It stops at a
//! library function whose summary is known without its body.

use goesc_check::{Basic, Checked, TypeId, TypeKind, Types};
use goesc_ir::FuncId;
use goesc_syntax::IdVec;

use super::Program;
use crate::Leaks;
use crate::escape::external_leaks;
use crate::survey::{Family, Reference};

#[derive(Default)]
pub struct Order {
    stages: IdVec<FuncId, Stage>,
    /// The functions whose component isn't complete, each with its closures.
    open: Vec<Vec<FuncId>>,
    /// Closures that inlining has made needless, but that `-m` still speaks of.
    orphans: Vec<FuncId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Untouched,
    Transformed,
    /// At this index of `open`.
    Open(usize),
    Done,
}

impl Program<'_> {
    pub(super) fn prepare_callees_first(&mut self, func: FuncId) -> Checked<()> {
        self.search(func).map(drop).inspect_err(|_| {
            for members in self.order.open.drain(..) {
                self.order.stages[members[0]] = Stage::Transformed;
            }
        })
    }

    pub(super) fn analyse_orphans(&mut self) -> Checked<()> {
        while let Some(closure) = self.order.orphans.pop() {
            self.prepare_callees_first(closure)?;
        }
        Ok(())
    }

    pub fn is_prepared(&self, func: FuncId) -> bool {
        self.order.stages.get(func) == Some(&Stage::Done)
    }

    /// Returns the lowest index in `open` that `func` leads back to.
    fn search(&mut self, func: FuncId) -> Checked<usize> {
        let stage = *self.order.stages.entry(func);
        match stage {
            Stage::Done => return Ok(usize::MAX),
            Stage::Open(index) => return Ok(index),
            Stage::Untouched if self.ir().funcs[func].parent.is_none() => self.transform(func)?,
            // A closure was transformed with its parent.
            Stage::Untouched | Stage::Transformed => {}
        }
        self.assume_summary(func);
        let Family { members, references } = self.facts.survey(&mut self.lowerer.ir, &self.lowerer.checker.types, func);
        let index = self.order.open.len();
        self.order.open.push(members);
        self.order.stages[func] = Stage::Open(index);
        let mut lowest = index;
        for reference in references {
            if self.must_follow(func, reference) {
                lowest = lowest.min(self.search(reference.func)?);
            }
        }
        if lowest < index {
            return Ok(lowest);
        }
        let component: Vec<FuncId> = self.order.open.drain(index..).flatten().collect();
        self.analyse(&component);
        component.into_iter().for_each(|member| *self.order.stages.entry(member) = Stage::Done);
        Ok(usize::MAX)
    }

    /// Gives a function the body that is analysed and compiled.
    fn transform(&mut self, func: FuncId) -> Checked<()> {
        self.lowerer.lower(func)?;
        let orphans = self.inliner.run(&mut self.lowerer, func);
        self.messages.append(&mut self.inliner.take_messages());
        if self.options.verbosity > 0 && self.is_reported(func) {
            self.order.orphans.extend(orphans);
        }
        Ok(())
    }

    fn must_follow(&mut self, from: FuncId, Reference { func, called }: Reference) -> bool {
        // In Go, naming a function ties it into a component as calling it does. That shows only in messages and counts.
        let target = &self.ir().funcs[func];
        let as_in_go =
            self.is_reported(func) && (target.parent.is_some() || self.ir().funcs[from].package == target.package);
        as_in_go || called && !self.assume_summary(func)
    }

    /// Looks for a summary that doesn't take the body. Returns whether the function now has one.
    pub(super) fn assume_summary(&mut self, id: FuncId) -> bool {
        if self.escapes.summary(id).is_some() {
            return true;
        }
        let (func, vars) = (&self.ir().funcs[id], &self.ir().vars);
        let inputs = || func.params.iter().chain(&func.captures);
        let is_left_alone = |ty| {
            if func.traits.copies_strings {
                points_only_to_text(self.types(), ty)
            } else {
                !self.types().has_pointers(ty)
            }
        };
        let summary = if self.is_reported(id) || self.is_user_code(id) {
            None
        } else if inputs().all(|&input| is_left_alone(vars[input].ty)) {
            Some(inputs().map(|_| Leaks::default()).collect())
        } else if let Some(recorded) = Leaks::recorded(func) {
            Some(recorded)
        } else if func.traits.is_native && !func.instance {
            Some(inputs().map(|_| external_leaks(func, true)).collect())
        } else {
            None
        };
        let found = summary.is_some();
        *self.escapes.summaries.entry(id) = summary;
        found
    }
}

fn points_only_to_text(types: &Types, ty: TypeId) -> bool {
    match types.underlying_kind(ty) {
        _ if !types.has_pointers(ty) => true,
        TypeKind::Basic(basic) => *basic == Basic::String,
        TypeKind::Array { elem, .. } => points_only_to_text(types, *elem),
        TypeKind::Struct(fields) => fields.iter().all(|field| match field.name.symbol.is_blank() {
            true => !types.has_pointers(field.ty),
            false => points_only_to_text(types, field.ty),
        }),
        _ => false,
    }
}
