//! Takes functions through the analysis callees first, with those that call each other together.
//!
//! The call graph is discovered as it is searched, since a function's calls are known only once it has been lowered and
//! inlined into. The search stops at a library function whose summary is known without its body.

use goesc_check::Checked;
use goesc_check::graph::{self, Graph};
use goesc_ir::FuncId;
use goesc_syntax::{Diagnostic, IdVec};
use hashbrown::HashMap;

use super::Program;
use crate::Leaks;
use crate::escape::external_leaks;
use crate::patterns::points_only_to_text;
use crate::survey::{Family, Reference};

#[derive(Default)]
pub struct Order {
    stages: IdVec<FuncId, Stage>,
    /// Closures that inlining has made needless, but that `-m` still speaks of.
    orphans: Vec<FuncId>,
    /// For the functions that call themselves or each other, a number that they share and that isn't zero.
    cycles: IdVec<FuncId, u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Untouched,
    Transformed,
    Done,
}

/// Which functions must be analysed before which. A node is a function together with its closures.
struct CallGraph<'p, 'a> {
    program: &'p mut Program<'a>,
    /// Each function whose component isn't complete, followed by its closures.
    families: HashMap<FuncId, Vec<FuncId>>,
}

impl Graph for CallGraph<'_, '_> {
    type Node = FuncId;
    type Edges = std::vec::IntoIter<Reference>;
    type Error = Vec<Diagnostic>;

    fn enter(&mut self, func: FuncId) -> Checked<Self::Edges> {
        let program = &mut *self.program;
        // A closure was transformed with its parent, and so was any function that a failed search has been through.
        if *program.order.stages.entry(func) == Stage::Untouched && program.ir().funcs[func].parent.is_none() {
            program.transform(func)?;
        }
        program.order.stages[func] = Stage::Transformed;
        program.assume_summary(func);
        let Family { members, references } =
            program.facts.survey(&mut program.lowerer.ir, &program.lowerer.checker.types, func);
        self.families.insert(func, members);
        if references.iter().any(|reference| reference.called && reference.func == func) {
            *program.order.cycles.entry(func) = func.0 + 1;
        }
        Ok(references.into_iter())
    }

    fn next_target(&mut self, func: FuncId, references: &mut Self::Edges) -> Option<FuncId> {
        let program = &mut *self.program;
        let next = references.find(|&next| program.must_follow(func, next) && !program.is_prepared(next.func));
        next.map(|reference| reference.func)
    }

    fn finish(&mut self, component: &[FuncId]) {
        let family = |func| self.families.remove(func).expect("each member was entered");
        let members: Vec<FuncId> = component.iter().flat_map(family).collect();
        for &func in component {
            if component.len() > 1 {
                *self.program.order.cycles.entry(func) = component[0].0 + 1;
            }
            // Within its cycle a function is analysed as it was for the index, when it had no summary yet.
            if self.program.indexed_cycle(func).is_some() {
                *self.program.escapes.summaries.entry(func) = None;
            }
        }
        self.program.analyse(&members);
        members.into_iter().for_each(|member| *self.program.order.stages.entry(member) = Stage::Done);
    }
}

impl Program<'_> {
    pub(super) fn prepare_callees_first(&mut self, func: FuncId) -> Checked<()> {
        if self.is_prepared(func) {
            return Ok(());
        }
        graph::search(&mut CallGraph { program: self, families: HashMap::new() }, func)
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
        let in_one_cycle = self.indexed_cycle(from).is_some_and(|cycle| self.indexed_cycle(func) == Some(cycle));
        as_in_go || called && (in_one_cycle || !self.assume_summary(func))
    }

    fn indexed_cycle(&self, func: FuncId) -> Option<u32> {
        self.ir().funcs[func].traits.digest.map(|digest| digest.cycle).filter(|&cycle| cycle != 0)
    }

    pub(crate) fn cycle_of(&self, func: FuncId) -> u32 {
        self.order.cycles.get(func).copied().unwrap_or(0)
    }

    /// Looks for a summary that doesn't take the body. Returns whether the function now has one.
    pub(super) fn assume_summary(&mut self, id: FuncId) -> bool {
        if self.escapes.summary(id).is_some() {
            return true;
        }
        let summary = self.summary_without_body(id);
        let found = summary.is_some();
        *self.escapes.summaries.entry(id) = summary;
        found
    }

    /// Whether its body is prepared before that of any function that calls it.
    pub fn is_read_for_callers(&self, id: FuncId) -> bool {
        self.summary_without_body(id).is_none()
    }

    fn summary_without_body(&self, id: FuncId) -> Option<Box<[Leaks]>> {
        let (func, vars) = (&self.ir().funcs[id], &self.ir().vars);
        let inputs = || func.params.iter().chain(&func.captures);
        let is_left_alone = |ty| {
            if func.traits.copies_strings {
                points_only_to_text(self.types(), ty)
            } else {
                !self.types().has_pointers(ty)
            }
        };
        if self.is_reported(id) || self.is_user_code(id) {
            None
        } else if inputs().all(|&input| is_left_alone(vars[input].ty)) {
            Some(inputs().map(|_| Leaks::default()).collect())
        } else if let Some(digest) = func.traits.digest {
            Some(digest.leaks.iter().map(|&leaks| leaks.into()).collect())
        } else if let Some(recorded) = Leaks::recorded(func) {
            Some(recorded)
        } else if func.traits.is_external_in_go {
            Some(inputs().map(|_| external_leaks(func, false)).collect())
        } else if func.traits.is_native && !func.instance {
            Some(inputs().map(|_| external_leaks(func, true)).collect())
        } else {
            None
        }
    }
}
