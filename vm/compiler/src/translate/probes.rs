//! Puts probes in the user's code, if the compiler has been asked to, so that the machine can follow it line by line.
//!
//! Variables stay where they would be. Each assignment to a register is reported instead, and the machine keeps a copy.

use goesc_code::Op;
use goesc_code::graph::{Arg, Args, Inst, Reg};
use goesc_code::probes::{Probe, Scope};
use goesc_ir::{FuncId, FuncKind, SiteId, Stmt, StmtKind, VarId};
use goesc_runtime::Type;
use goesc_syntax::Pos;
use hashbrown::HashMap;

use super::Translator;
use super::value::Storage;

/// A call shows only its latest variables, since each probe lists them.
const MOST_VARIABLES: usize = 48;

#[derive(Default)]
pub struct Probes {
    /// The function, and the inlined calls that are being translated. One that isn't shown has no scope.
    scopes: Vec<Option<Vec<VarId>>>,
    /// Every variable that is shown at some time.
    watched: Vec<VarId>,
    has_any: bool,
}

fn is_compound(stmt: &Stmt) -> bool {
    use StmtKind::*;
    matches!(stmt.kind, Block(_) | If { .. } | For(_) | Range(_) | Switch(_) | TypeSwitch(_) | Select(_) | Label(_))
}

fn is_jump(stmt: &Stmt) -> bool {
    use StmtKind::*;
    matches!(stmt.kind, Goto(_) | Break(_) | Continue(_) | Fallthrough | Return(_))
}

impl Translator<'_, '_> {
    fn probe_number(&mut self, probe: Probe) -> Arg {
        self.probes.has_any = true;
        Arg::Const(self.compiler.probes.push(probe).0.into())
    }

    fn probe(&mut self, probe: Probe, words: impl IntoIterator<Item = Arg>) {
        let args: Args = [self.probe_number(probe)].into_iter().chain(words).collect();
        self.builder.run(Op::Probe, &args);
    }

    fn scope_mut(&mut self) -> Option<&mut Vec<VarId>> {
        self.probes.scopes.last_mut()?.as_mut()
    }

    /// `None` in code that isn't shown.
    fn scope(&mut self) -> Option<Scope> {
        self.scope_mut().map(|scope| scope[scope.len().saturating_sub(MOST_VARIABLES)..].into())
    }

    pub(super) fn is_probed(&mut self) -> bool {
        self.scope_mut().is_some()
    }

    pub(super) fn bring_into_scope(&mut self, var: VarId) {
        let is_named = self.ir.vars[var].is_named_in_source();
        if let Some(scope) = self.scope_mut().filter(|scope| is_named && scope.last() != Some(&var)) {
            scope.push(var);
            self.probes.watched.push(var);
        }
    }

    /// The code that follows is that of a call of `id`, whose `params` an inlined call has declared in its caller.
    pub(super) fn begin_scope(&mut self, id: FuncId, params: impl Iterator<Item = VarId>) {
        if !self.compiler.options.has_probes {
            return;
        }
        let (func, params) = (&self.ir.funcs[id], Vec::from_iter(params));
        self.scope_mut().into_iter().for_each(|outer| outer.retain(|var| !params.contains(var)));
        let is_written = match func.kind {
            FuncKind::Wrapper => false,
            FuncKind::Initializer => func.stmts().iter().any(|stmt| stmt.pos.is_known()),
            _ => true,
        };
        self.probes.scopes.push((is_written && self.program.is_user_code(id)).then(Vec::new));
        params.into_iter().for_each(|param| self.bring_into_scope(param));
    }

    pub(super) fn end_scope(&mut self) {
        self.probes.scopes.pop();
    }

    pub(super) fn probe_call(&mut self, func: FuncId, closure: Option<Arg>) {
        if let Some(scope) = self.scope() {
            self.probe(Probe::Call { func, is_inlined: self.builder.at.inside.is_some(), scope }, closure);
        }
    }

    /// `words` are those of the `results`.
    pub(super) fn probe_return(&mut self, results: &[VarId], words: impl Iterator<Item = Arg>) {
        if self.is_probed() {
            self.probes.watched.extend(results);
            let pointers = self.pointers_among(words);
            self.probe(Probe::Return { pos: self.builder.at.pos, results: results.into() }, pointers);
        }
    }

    pub(super) fn probe_ran(&mut self, pos: Pos) {
        if let Some(scope) = self.scope().filter(|_| pos.is_known()) {
            self.probe(Probe::Ran { pos, scope }, []);
        }
    }

    pub(super) fn probe_made(&mut self, object: Arg, site: SiteId, values: Option<(Type, u64)>) -> Arg {
        if self.compiler.options.has_probes && self.program.is_user_code(self.ir.sites[site].written_in) {
            self.probe(Probe::Made { site, values }, [object]);
        }
        object
    }

    /// As `statements`. One line of source may have become several simple statements, which are then one step.
    pub(super) fn probed_statements(&mut self, stmts: &[Stmt]) {
        let sources = self.program.sources();
        let line = |stmt: &Stmt| stmt.pos.is_known().then(|| sources.location(stmt.pos).line);
        let outer = self.scope_mut().map_or(0, |scope| scope.len());
        for group in stmts.chunk_by(|a, b| line(a) == line(b) && !is_compound(a) && !is_compound(b) && !is_jump(b)) {
            let scope = self.scope().expect("the call is shown");
            self.probe(Probe::Reach { scope }, []);
            self.unprobed_statements(group);
            let (last, vars) = (&group[group.len() - 1], &self.ir.vars);
            if is_compound(last) {
                // What the head of an `if` or a `for` declares stands before it in the list, but after it in the source.
                let scope = self.scope_mut().expect("the call is shown");
                while scope.len() > outer && scope.pop_if(|var| vars[*var].pos > last.pos).is_some() {}
            } else if !is_jump(last) {
                self.probe_ran(last.pos);
            }
        }
        self.scope_mut().into_iter().for_each(|scope| scope.truncate(outer));
    }

    /// `func` has been translated whole. Adds a probe after each write to a register of a variable, and at both ends.
    pub(super) fn finish_probes(&mut self, func: FuncId) {
        if !self.probes.has_any {
            return;
        }
        let mut numbers = HashMap::<Reg, Arg>::new();
        for var in std::mem::take(&mut self.probes.watched) {
            match self.storage(var) {
                Storage::Memory(pointer) => {
                    let is_captured = self.ir.funcs[func].captures.contains(&var);
                    numbers.insert(pointer, self.probe_number(Probe::Locate { var, is_captured }));
                }
                Storage::Registers(registers) => {
                    let leaves = self.leaves(self.ir.vars[var].ty).expect("the variable is in registers");
                    for (&reg, leaf) in registers.iter().zip(&*leaves) {
                        let (offset, width) = (leaf.offset as u32, leaf.scalar.width() as u32);
                        numbers.insert(reg, self.probe_number(Probe::Set { var, offset, width }));
                    }
                }
            }
        }
        let [open, close] = [Probe::OpenFrame, Probe::CloseFrame].map(|probe| self.probe_number(probe));
        let graph = &mut self.builder.graph;
        for (index, &block) in graph.order.iter().enumerate() {
            let insts = &mut graph.blocks[block].insts;
            for inst in std::mem::take(insts) {
                let (at, outs) = (inst.at, inst.outs.clone());
                let probe = |args: &[Arg]| Inst::new(Op::Probe, args, &[], at);
                insts.extend((index == 0 && insts.is_empty()).then(|| probe(&[open])));
                insts.extend((inst.op == Op::Return).then(|| probe(&[close])));
                insts.push(inst);
                insts.extend(outs.iter().filter_map(|out| Some(probe(&[*numbers.get(out)?, (*out).into()]))));
            }
        }
    }
}
