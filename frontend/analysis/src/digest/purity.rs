//! Finds the initialisers that may wait until their variables are used, without any program being able to tell.
//!
//! Such an initialiser, with all that it calls, does nothing but compute and allocate, and gives the same result
//! whenever it runs. So it reads only variables that keep their first values and that may wait too. And either it meets
//! no pointer to memory that others can reach, or it follows no pointer at all.
//! Gives up: at a call whose target isn't known, and at one without a body.

use goesc_check::{TypeKind, Types};
use goesc_ir::{Body, Builtin, Callee, Expr, ExprKind, FuncId, GlobalId, Ir, Stmt, StmtKind, Visit};
use hashbrown::{HashMap, HashSet};

pub struct Variable {
    pub member: u32,
    /// One, unless a call gives several their values.
    pub targets: Vec<GlobalId>,
    pub initializer: FuncId,
}

/// What one function's own body does.
#[derive(Default)]
struct Effects {
    is_impure: bool,
    follows_pointers: bool,
    reads: Vec<GlobalId>,
    writes: Vec<GlobalId>,
    addresses: Vec<GlobalId>,
    callees: Vec<FuncId>,
}

pub struct Purity<'p> {
    ir: &'p Ir,
    types: &'p Types,
    effects: HashMap<FuncId, Effects>,
    /// The variables that the library may change once they have their first values.
    changed: HashSet<GlobalId>,
}

impl<'p> Purity<'p> {
    pub fn new(ir: &'p Ir, types: &'p Types, changed: Vec<GlobalId>) -> Self {
        let scan = |(id, func): (FuncId, &goesc_ir::Func)| {
            let mut scanner = Scanner { ir, types, effects: Effects::default() };
            match &func.body {
                _ if func.traits.is_pure || func.traits.intrinsic.is_some() => {}
                Body::Go(body) => scanner.block(body),
                Body::Pending | Body::External => scanner.effects.is_impure = true,
            }
            (id, scanner.effects)
        };
        Purity { ir, types, effects: ir.funcs.iter().map(scan).collect(), changed: changed.into_iter().collect() }
    }

    /// The initialisers that may wait. Each variable comes after those of its own package that it reads.
    pub fn waiting<'v>(mut self, variables: impl Iterator<Item = &'v Variable> + Clone) -> HashSet<FuncId> {
        let initializer_of: HashMap<GlobalId, FuncId> = variables
            .clone()
            .flat_map(|variable| variable.targets.iter().map(|&target| (target, variable.initializer)))
            .collect();
        for (func, effects) in &self.effects {
            let later_writes = effects.writes.iter().filter(|&global| initializer_of.get(global) != Some(func));
            self.changed.extend(later_writes.chain(&effects.addresses));
        }
        let mut candidates: HashMap<FuncId, Vec<GlobalId>> =
            variables.filter_map(|variable| Some((variable.initializer, self.reads_if_pure(variable)?))).collect();
        // One that reads a variable which can't wait might otherwise run before that has its value.
        loop {
            let is_eager = |global| initializer_of.get(global).is_some_and(|func| !candidates.contains_key(func));
            let lacks_a_copy = |global: &GlobalId| self.is_public(*global) && !initializer_of.contains_key(global);
            let unfit =
                candidates.iter().filter(|(_, reads)| reads.iter().any(|read| is_eager(read) || lacks_a_copy(read)));
            let unfit: Vec<FuncId> = unfit.map(|(&func, _)| func).collect();
            if unfit.is_empty() {
                return candidates.into_keys().collect();
            }
            unfit.iter().for_each(|func| _ = candidates.remove(func));
        }
    }

    fn reads_if_pure(&self, variable: &Variable) -> Option<Vec<GlobalId>> {
        let (mut reached, mut pending) = (HashSet::<FuncId>::from([variable.initializer]), vec![variable.initializer]);
        let (mut reads, mut follows_pointers, mut meets_shared_memory) = (Vec::new(), false, false);
        while let Some(func) = pending.pop() {
            let effects: &Effects = &self.effects[&func];
            // The initialiser's own expression reads a copy of an exported variable's first value, so it must not want
            // the address. What it calls, inlined or not, would read the variable itself.
            let is_own = func == variable.initializer;
            let may_read = |global: &GlobalId| !self.changed.contains(global) && (is_own || !self.is_public(*global));
            let is_pure = !effects.is_impure
                && effects.writes.iter().all(|global| is_own && variable.targets.contains(global))
                && effects.reads.iter().all(may_read)
                && !(is_own && effects.addresses.iter().any(|&global| self.ir.globals[global].is_exported));
            if !is_pure {
                return None;
            }
            let leads_on =
                |&global: &GlobalId| !crate::patterns::points_only_to_text(self.types, self.ir.globals[global].ty);
            meets_shared_memory |= !effects.addresses.is_empty() || effects.reads.iter().any(leads_on);
            follows_pointers |= effects.follows_pointers;
            reads.extend(&effects.reads);
            pending.extend(effects.callees.iter().filter(|&&callee| reached.insert(callee)));
        }
        (!(meets_shared_memory && follows_pointers)).then_some(reads)
    }

    /// Whether a program can assign to it.
    fn is_public(&self, global: GlobalId) -> bool {
        let global = &self.ir.globals[global];
        global.is_exported
            && !self.types.package(global.package).path.as_str().split('/').any(|part| part == "internal")
    }
}

struct Scanner<'p> {
    ir: &'p Ir,
    types: &'p Types,
    effects: Effects,
}

impl Scanner<'_> {
    fn is_array(&self, expr: &Expr) -> bool {
        matches!(self.types.underlying_kind(expr.ty), TypeKind::Array { .. })
    }

    /// Visits a place without reading it, and returns the package variable that it is a part of.
    fn place(&mut self, expr: &Expr) -> Option<GlobalId> {
        match &expr.kind {
            ExprKind::Global(global) => Some(*global),
            ExprKind::Field(whole, _) => self.place(whole),
            ExprKind::Index(whole, index) if self.is_array(whole) => {
                self.expr(index);
                self.place(whole)
            }
            _ => {
                self.expr(expr);
                None
            }
        }
    }

    fn write(&mut self, target: &Expr) {
        let global = self.place(target);
        self.effects.writes.extend(global);
    }
}

impl Visit<'_> for Scanner<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign { targets, values, .. } => {
                targets.iter().for_each(|target| self.write(target));
                return values.iter().for_each(|value| self.expr(value));
            }
            StmtKind::AssignOk { value, ok, .. } => [value, ok].into_iter().for_each(|target| self.write(target)),
            StmtKind::Update { target, .. } => self.write(target),
            StmtKind::Range(range) => match self.types.underlying_kind(range.operand.ty) {
                TypeKind::Basic(_) | TypeKind::Array { .. } => {}
                TypeKind::Slice(_) | TypeKind::Pointer(_) => self.effects.follows_pointers = true,
                // A map's order draws a random number.
                _ => self.effects.is_impure = true,
            },
            StmtKind::Send { .. } | StmtKind::Select(_) | StmtKind::Go(_) | StmtKind::Defer { .. } => {
                self.effects.is_impure = true
            }
            _ => {}
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        use Builtin::*;
        match &expr.kind {
            ExprKind::Global(global) => self.effects.reads.push(*global),
            ExprKind::AddressOf(place) => {
                let global = self.place(place);
                return self.effects.addresses.extend(global);
            }
            ExprKind::Slice { operand, .. } if self.is_array(operand) => {
                let global = self.place(operand);
                self.effects.addresses.extend(global);
            }
            ExprKind::Inlined(inlined) => {
                inlined.arguments.iter().for_each(|argument| self.stmt(argument));
                // Inlining made the callee's IR, so this is as if it were called. A closure's has its own variables.
                self.effects.callees.push(inlined.callee);
                if self.ir.funcs[inlined.callee].parent.is_some() {
                    self.block(&inlined.body);
                }
                return;
            }
            ExprKind::Call { callee, .. } => match callee {
                Callee::Static(func) | Callee::Dictionary(func) => self.effects.callees.push(*func),
                Callee::Value(value) if let ExprKind::Closure { func, .. } | ExprKind::Func(func) = value.kind => {
                    self.effects.callees.push(func);
                }
                _ => self.effects.is_impure = true,
            },
            ExprKind::Index(whole, _) if self.types.basic(whole.ty).is_some() || self.is_array(whole) => {}
            ExprKind::Builtin(Len | Cap, args) => {
                let kind = self.types.underlying_kind(args[0].ty);
                self.effects.follows_pointers |= matches!(kind, TypeKind::Map { .. } | TypeKind::Chan { .. });
            }
            ExprKind::Deref(_)
            | ExprKind::Index(..)
            | ExprKind::MapIndex { .. }
            | ExprKind::Append { .. }
            | ExprKind::AppendSlice { .. }
            | ExprKind::ConvertString { .. }
            | ExprKind::Builtin(Copy | Delete | Clear | UnsafeString, _) => self.effects.follows_pointers = true,
            ExprKind::Receive(_) | ExprKind::Builtin(Close | Recover | Print | Println, _) => {
                self.effects.is_impure = true
            }
            _ => {}
        }
        expr.walk(self);
    }
}
