//! What a whole function, with its closures, does with its closures and its interface variables.

use goesc_check::{TypeId, Types};
use goesc_ir::*;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Pass;

/// How many variables are followed back from one, which keeps the time linear.
const MOST_FOLLOWED: usize = 100;

#[derive(Default)]
pub(super) struct Census {
    /// The calls of each closure when the census was taken, and those inlined before.
    calls: HashMap<FuncId, u32>,
    inlined: HashMap<FuncId, u32>,
    /// All that is ever assigned to each local variable of an interface type.
    sources: HashMap<VarId, SmallVec<[Source; 1]>>,
    contents: HashMap<VarId, Option<Content>>,
}

#[derive(Clone, Copy)]
enum Source {
    Concrete(TypeId),
    Var(VarId),
    Nil,
    Unknown,
}

/// The one dynamic type that an interface can have.
#[derive(Clone, Copy)]
pub(super) struct Content {
    pub ty: TypeId,
    pub may_be_nil: bool,
}

impl Census {
    pub fn take(&mut self, pass: &Pass, func: FuncId) {
        self.calls.clone_from(&self.inlined);
        self.sources.clear();
        self.contents.clear();
        Taker { census: self, pass, ir: &pass.lowerer.ir, types: &pass.lowerer.checker.types, func }.function(func);
    }

    /// Whether the closure has just one call; `None` if its calls were still hidden at the last census.
    pub fn is_called_once(&self, closure: FuncId) -> Option<bool> {
        self.calls.get(&closure).map(|&calls| calls == 1 && !self.inlined.contains_key(&closure))
    }

    pub fn note_inlined(&mut self, closure: FuncId) {
        *self.inlined.entry(closure).or_default() += 1;
    }

    pub fn content(&mut self, ir: &Ir, interface: &Expr) -> Option<Content> {
        match source(ir, interface) {
            Source::Concrete(ty) => Some(Content { ty, may_be_nil: false }),
            Source::Var(var) => *self.contents.entry(var).or_insert_with(|| content_of(ir, &self.sources, var)),
            Source::Nil | Source::Unknown => None,
        }
    }
}

fn content_of(ir: &Ir, sources: &HashMap<VarId, SmallVec<[Source; 1]>>, var: VarId) -> Option<Content> {
    let (mut ty, mut may_be_nil) = (None, false);
    let (mut pending, mut seen) = (vec![var], HashSet::<_>::from([var]));
    while let Some(var) = pending.pop() {
        if ir.vars[var].address_taken || seen.len() > MOST_FOLLOWED {
            return None;
        }
        let assigned = sources.get(&var)?;
        may_be_nil |= ir.vars[var].reassigned || assigned.is_empty();
        for &source in assigned {
            match source {
                Source::Concrete(concrete) if *ty.get_or_insert(concrete) == concrete => {}
                Source::Var(other) => pending.extend(seen.insert(other).then_some(other)),
                Source::Nil => may_be_nil = true,
                Source::Concrete(_) | Source::Unknown => return None,
            }
        }
    }
    Some(Content { ty: ty?, may_be_nil })
}

/// Where the value of an expression of an interface type comes from.
/// Go shares generic code between types, so it knows nothing of one that is written with type parameters.
fn source(ir: &Ir, expr: &Expr) -> Source {
    match &expr.kind {
        ExprKind::ToInterface { value, .. } if !ir.generic_types.contains_key(&value.pos) => Source::Concrete(value.ty),
        ExprKind::Convert(inner) | ExprKind::Assert(inner) | ExprKind::Sequence(_, inner) => source(ir, inner),
        ExprKind::Var(var) => Source::Var(*var),
        ExprKind::Inlined(inlined) => Source::Var(inlined.results[0]),
        ExprKind::Zero => Source::Nil,
        _ => Source::Unknown,
    }
}

struct Taker<'t, 'p, 'a> {
    census: &'t mut Census,
    ir: &'t Ir,
    types: &'t Types,
    pass: &'t Pass<'p, 'a>,
    func: FuncId,
}

impl Taker<'_, '_, '_> {
    fn function(&mut self, func: FuncId) {
        let outer = std::mem::replace(&mut self.func, func);
        let func = &self.ir.funcs[func];
        func.params.iter().chain(&func.results).for_each(|&var| self.add(var, Source::Unknown));
        self.block(func.stmts());
        self.func = outer;
    }

    fn add(&mut self, var: VarId, source: Source) {
        if self.types.is_interface(self.ir.vars[var].ty) {
            self.census.sources.entry(var).or_default().push(source);
        }
    }

    fn assign(&mut self, target: &Expr, source: impl FnOnce() -> Source) {
        if let ExprKind::Var(var) = target.kind
            && self.types.is_interface(target.ty)
        {
            self.add(var, source());
        }
    }
}

impl<'t> Visit<'t> for Taker<'t, '_, '_> {
    fn expr(&mut self, expr: &'t Expr) {
        match &expr.kind {
            ExprKind::Closure { func, .. } => self.function(*func),
            ExprKind::Call { callee: Callee::Value(value), .. } => {
                if let Some(func) = self.pass.known_callee(value, self.func) {
                    *self.census.calls.entry(func).or_default() += 1;
                }
            }
            _ => {}
        }
        expr.walk(self);
    }

    fn stmt(&mut self, stmt: &'t Stmt) {
        let ir = self.ir;
        match &stmt.kind {
            &StmtKind::Declare(var) if self.types.is_interface(self.ir.vars[var].ty) => {
                self.census.sources.entry(var).or_default();
            }
            StmtKind::Assign { targets, values, .. } => {
                for (index, target) in targets.iter().enumerate() {
                    self.assign(target, || match &values[0].kind {
                        _ if values.len() == targets.len() => source(ir, &values[index]),
                        ExprKind::Inlined(inlined) => Source::Var(inlined.results[index]),
                        _ => Source::Unknown,
                    });
                }
            }
            StmtKind::AssignOk { value, source: from, .. } => {
                self.assign(value, || source(ir, from));
                self.assign(value, || Source::Nil);
            }
            StmtKind::TypeSwitch(it) => {
                it.clauses.iter().flat_map(|clause| clause.var).for_each(|var| self.add(var, source(ir, &it.operand)));
            }
            StmtKind::Range(it) => it.key.iter().chain(&it.value).for_each(|&var| self.add(var, Source::Unknown)),
            StmtKind::Select(it) => {
                for clause in &it.clauses {
                    if let Communication::Receive { value: Some(var), .. } = clause.communication {
                        self.add(var, Source::Unknown);
                    }
                }
            }
            _ => {}
        }
        stmt.walk(self);
    }
}
