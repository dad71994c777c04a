//! Go's inliner, with the static devirtualization that feeds it.
//!
//! Needs: a lowered top-level function that no analysis has changed yet.
//! Ensures: in it and its closures, the calls that Go would inline are [`goesc_ir::Inlined`], and the interface calls
//! whose target Go can tell are static. Closures that nothing uses any more are gone.
//! Method: each function is judged once, on the body that it was written with, and that body is kept as a template.
//! A call is replaced by a copy of the template, whose own calls are then considered in their new surroundings. That
//! may reveal what a func value or an interface holds, so the function is gone over again until nothing changes.
//! Ends because: no function or call is inlined inside a copy of itself, and rounds and copies are counted.

mod census;
mod copy;
mod cost;
mod cycles;
mod dead;
mod devirtualize;
mod edit;
mod policy;
mod report;

use std::rc::Rc;

use goesc_check::PackageId;
use goesc_ir::{Body, ExprKind, Func, FuncId, Ir, Lowerer, Stmt, for_each_expr};
use hashbrown::HashMap;

use crate::known::Known;
use crate::{Message, Options};
use census::Census;
use policy::{Refusal, Verdict};

/// A function is gone over at most this often. Each round but the last inlines a call that the one before revealed.
const MOST_ROUNDS: usize = 64;

/// A closure costs its maker the same whatever is in it, so closures that make closures can grow exponentially. The
/// whole program may copy this many nodes, and so many more for each that was written.
const FIRST_ALLOWANCE: isize = 100_000;
const ALLOWANCE_PER_NODE: isize = 40;

pub struct Inliner {
    /// The packages that the flags apply to. As in Go, the others are compiled with inlining and in silence.
    pub subjects: Vec<PackageId>,
    enabled: bool,
    optimising: bool,
    verbosity: u8,
    verdicts: HashMap<FuncId, Verdict>,
    /// The bodies, as written, of the closures, the wrappers, and the functions that can be inlined.
    templates: HashMap<FuncId, Rc<Func>>,
    known: Known,
    /// How many more nodes may be copied.
    allowance: isize,
    messages: Vec<Message>,
}

/// The inliner at work.
struct Pass<'p, 'a> {
    inliner: &'p mut Inliner,
    lowerer: &'p mut Lowerer<'a>,
}

impl Inliner {
    pub fn new(root: PackageId, Options { inlining: enabled, optimising, verbosity, .. }: Options) -> Self {
        let (verdicts, templates, known, messages) = Default::default();
        Self {
            subjects: vec![root],
            allowance: FIRST_ALLOWANCE,
            enabled,
            optimising,
            verbosity,
            verdicts,
            templates,
            known,
            messages,
        }
    }

    /// Transforms a top-level function and its closures. Returns the closures that are gone but capture nothing,
    /// which Go still compiles and reports on.
    pub fn run(&mut self, lowerer: &mut Lowerer, func: FuncId) -> Vec<FuncId> {
        Pass { inliner: self, lowerer }.run(func)
    }

    /// False where `-N` applies.
    pub fn optimises(&self, ir: &Ir, func: FuncId) -> bool {
        let func = &ir.funcs[func];
        match func.parent {
            Some(parent) => self.optimises(ir, parent),
            None => self.optimising || !self.subjects.contains(&func.package) && !func.instance,
        }
    }

    /// What Go charges for inlining `func`; `None` if it doesn't.
    pub fn cost(&mut self, lowerer: &mut Lowerer, func: FuncId) -> Option<i32> {
        Pass { inliner: self, lowerer }.cost_of(func)
    }

    pub fn judgement(&self, func: FuncId) -> Option<Result<(), String>> {
        if !self.enabled {
            return None;
        }
        Some(match *self.verdicts.get(&func)? {
            Verdict::Undecided => return None,
            Verdict::Inlinable { .. } => Ok(()),
            Verdict::Refused { why: Refusal::Because(why), .. } => Err(why.to_owned()),
            Verdict::Refused { why: Refusal::TooComplex { cost, budget }, .. } => {
                Err(format!("it costs {cost}, and the limit is {budget}"))
            }
        })
    }

    /// The `-m` lines since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }
}

impl Pass<'_, '_> {
    fn run(&mut self, func: FuncId) -> Vec<FuncId> {
        if self.inliner.enabled && self.inliner.verdicts.is_empty() {
            self.judge_subjects();
        }
        // Closures that arrive later, inside copies, stay as they are.
        let members = family(&self.lowerer.ir, func);
        if self.inlines_in(func) {
            for &member in &members {
                self.verdict(member);
                for_each_expr(self.lowerer.ir.funcs[member].stmts(), |_| self.inliner.allowance += ALLOWANCE_PER_NODE);
            }
        }
        let mut census = Census::default();
        let mut changed = false;
        for round in 0..MOST_ROUNDS {
            let mut progress = edit::Progress::default();
            for &member in &members {
                self.edit(member, &mut census, &mut progress);
            }
            changed |= progress.inlined;
            if !progress.undecided || (round > 0 && !progress.inlined) {
                break;
            }
            census.take(self, func);
        }
        let sweeps = changed && self.inliner.optimises(&self.lowerer.ir, func);
        if sweeps { dead::sweep(&mut self.lowerer.ir, func, &members) } else { Vec::new() }
    }

    /// Holds a body apart while `change` works on it, since that adds to the IR.
    fn rewrite(&mut self, func: FuncId, change: impl FnOnce(&mut Self, &mut Vec<Stmt>)) {
        let Body::Go(body) = &mut self.lowerer.ir.funcs[func].body else { return };
        let mut body = std::mem::take(body);
        change(self, &mut body);
        self.lowerer.ir.funcs[func].body = Body::Go(body);
    }

    /// A copy of a generic function is compiled with the package that asks for it.
    fn inlines_in(&self, func: FuncId) -> bool {
        let func = &self.lowerer.ir.funcs[func];
        matches!(func.body, Body::Go(_))
            && (self.inliner.enabled || !self.inliner.subjects.contains(&func.package) && !func.instance)
    }
}

/// A function and the closures that it makes, parents first.
fn family(ir: &Ir, func: FuncId) -> Vec<FuncId> {
    let mut members = vec![func];
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        next += 1;
        for_each_expr(ir.funcs[member].stmts(), |expr| {
            if let ExprKind::Closure { func, .. } = expr.kind {
                members.push(func);
            }
        });
    }
    members
}
