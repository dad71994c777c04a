//! Finds everything that can allocate in a call, its callees included.
//!
//! Ensures: if nothing is found, a call allocates nothing unless it panics.
//! Method: a breadth-first search of the static calls. A function that is taken as a value counts as called. So a call
//! of a func value is safe if that value was taken within the search, and every func argument is held to the same test,
//! which vouches for the func parameters of callees.
//! Gives up: at a call through an interface, or of any other func value.

use std::collections::VecDeque;

use goesc_analysis::Ending;
use goesc_check::TypeKind;
use goesc_ir::{Body, FuncId, SiteKind};
use goesc_syntax::{Pos, Symbol};
use hashbrown::{HashMap, HashSet};

use super::inventory::{Call, FuncValue};
use super::{Allocation, Demand, Entry, Hunter, Target, is_library};

/// The built-in functions that stand in for pools of Go's runtime, which a program's counts don't show.
const RUNTIME_POOLS: [&str; 1] = ["sync.enlist"];

/// What a search looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scope {
    /// Only the objects that calls return.
    pub results_only: bool,
    /// Slices and maps may grow.
    pub allows_growth: bool,
}

pub struct Hazard {
    /// The calls in the user's code that lead to it.
    pub calls: Vec<(FuncId, Pos)>,
    pub danger: Danger,
}

#[derive(Clone, Copy)]
pub enum Danger {
    Site(Allocation),
    Library(Entry),
    Goroutine(Pos),
    /// A call through an interface, by the method's name, or of a func value.
    Unknown(Pos, Option<Symbol>),
    /// A library function with such a call in it.
    UnknownInLibrary(Entry),
}

/// A function to look at.
#[derive(Clone)]
struct Visit {
    func: FuncId,
    calls: Vec<(FuncId, Pos)>,
    /// The call by which the search left the user's code.
    library: Option<Entry>,
}

struct Search<'s, 'p, 'a> {
    hunter: &'s mut Hunter<'p, 'a>,
    scope: Scope,
    /// The function whose func parameters nobody vouches for.
    root: FuncId,
    queue: VecDeque<Visit>,
    seen: HashSet<(FuncId, Option<Entry>)>,
    hazards: Vec<Hazard>,
    /// The one hazard that each call of the library has.
    of_entry: HashMap<Entry, usize>,
}

impl Scope {
    pub fn forbids(self, Allocation { demand, is_rescued, .. }: Allocation) -> bool {
        !is_rescued && demand != Demand::Never && !(self.allows_growth && demand == Demand::Growth)
    }
}

impl Hunter<'_, '_> {
    /// What can allocate in a call of `func`, nearest first.
    pub fn hazards_in(&mut self, func: FuncId, scope: Scope) -> Vec<Hazard> {
        self.search(func, scope, |search| search.queue.push_back(Visit { func, calls: Vec::new(), library: None }))
    }

    /// The same for one of the calls that `func` makes.
    pub fn hazards_of_call(&mut self, func: FuncId, call: Call, scope: Scope) -> Vec<Hazard> {
        self.search(func, scope, |search| search.call(&Visit { func, calls: Vec::new(), library: None }, call))
    }

    fn search(&mut self, root: FuncId, scope: Scope, start: impl FnOnce(&mut Search)) -> Vec<Hazard> {
        let (queue, hazards, of_entry) = Default::default();
        let mut search = Search { hunter: self, scope, root, queue, seen: [(root, None)].into(), hazards, of_entry };
        start(&mut search);
        while let Some(visit) = search.queue.pop_front() {
            search.visit(&visit);
        }
        search.hazards
    }
}

impl Search<'_, '_, '_> {
    fn visit(&mut self, visit: &Visit) {
        let known = visit.library.and_then(|entry| self.of_entry.get(&entry));
        if known.is_some_and(|&index| matches!(self.hazards[index].danger, Danger::Library(_))) {
            return;
        }
        let pos = self.hunter.program.ir().funcs[visit.func].pos;
        if self.hunter.program.prepare(visit.func).is_err() {
            return self.found(visit, None, Danger::Unknown(pos, None));
        }
        if let Some(entry) = visit.library.filter(|_| self.is_allocating_native(visit.func)) {
            return self.found(visit, None, Danger::Library(entry));
        }
        let inventory = self.hunter.inventory(visit.func);
        for &allocation in inventory.allocations.values().filter(|allocation| !allocation.context.panics) {
            let is_returned = || {
                let cause = self.hunter.program.cause(allocation.site);
                cause.is_some_and(|cause| matches!(cause.ending, Ending::Returned(_)))
                    || self.hunter.program.ir().sites[allocation.site].kind == SiteKind::MakeChan
            };
            if self.scope.forbids(allocation) && (!self.scope.results_only || is_returned()) {
                self.found(visit, allocation.context.library, Danger::Site(allocation));
            }
        }
        inventory.calls.iter().for_each(|&call| self.call(visit, call));
    }

    fn call(&mut self, visit: &Visit, call: Call) {
        let danger = match call.target {
            _ if call.context.panics => return,
            Target::Known(func) if !self.scope.results_only || self.returns_pointers(func) => {
                return self.enter(visit, call, func);
            }
            _ if self.scope.results_only => return,
            Target::Known(func) | Target::Mentioned(func) => return self.enter(visit, call, func),
            Target::Value(value) | Target::Passed(value) if self.is_vouched_for(value) => return,
            Target::Value(_) | Target::Passed(_) => Danger::Unknown(call.pos, None),
            Target::Interface(method) => Danger::Unknown(call.pos, Some(method)),
            Target::Goroutine => Danger::Goroutine(call.pos),
        };
        self.found(&through(visit, call), call.context.library, danger);
    }

    fn enter(&mut self, visit: &Visit, call: Call, func: FuncId) {
        let entry = visit.library.or(call.context.library).unwrap_or(Entry { callee: func, pos: call.pos });
        let library = is_library(self.hunter.program, func).then_some(entry);
        let is_pool = library.is_some() && RUNTIME_POOLS.contains(&self.hunter.program.ir().funcs[func].name.as_str());
        if !is_pool && self.seen.insert((func, library)) {
            let mut calls = through(visit, call).calls;
            calls.extend(library.is_none().then_some((func, call.pos)));
            self.queue.push_back(Visit { func, calls, library });
        }
    }

    /// Inside the library, only the call that entered it is told of, and only once.
    fn found(&mut self, visit: &Visit, inlined: Option<Entry>, danger: Danger) {
        let calls = visit.calls.clone();
        let Some(entry) = visit.library.or(inlined) else { return self.hazards.push(Hazard { calls, danger }) };
        let is_certain = !matches!(danger, Danger::Unknown(..));
        let index = *self.of_entry.entry(entry).or_insert_with(|| {
            self.hazards.push(Hazard { calls, danger: Danger::UnknownInLibrary(entry) });
            self.hazards.len() - 1
        });
        if is_certain {
            self.hazards[index].danger = Danger::Library(entry);
        }
    }

    fn is_vouched_for(&self, mut value: FuncValue) -> bool {
        let ir = self.hunter.program.ir();
        while let FuncValue::Var(var) = value {
            let owner = ir.vars[var].owner;
            if ir.funcs[owner].params.contains(&var) {
                return owner != self.root;
            }
            value = self.hunter.inventory(owner).func_values.get(&var).copied().unwrap_or(FuncValue::Unknown);
        }
        matches!(value, FuncValue::Mentioned)
    }

    fn returns_pointers(&self, func: FuncId) -> bool {
        let program = &self.hunter.program;
        program.ir().funcs[func].results.iter().any(|&var| program.types().has_pointers(program.ir().vars[var].ty))
    }

    /// A native allocates only to hand the object back: as a result, or through a parameter.
    fn is_allocating_native(&self, id: FuncId) -> bool {
        let (ir, types) = (self.hunter.program.ir(), self.hunter.program.types());
        let can_be_stored_through = |&var| match types.underlying_kind(ir.vars[var].ty) {
            &TypeKind::Pointer(elem) | &TypeKind::Slice(elem) => types.has_pointers(elem),
            _ => false,
        };
        let func = &ir.funcs[id];
        matches!(func.body, Body::External)
            && (self.returns_pointers(id) || func.params.iter().any(can_be_stored_through))
            && goesc_vm::native_has_heap(&func.name)
    }
}

/// Adds the inlined call that `call` is part of.
fn through(visit: &Visit, call: Call) -> Visit {
    let mut visit = visit.clone();
    let is_users = |&(_, pos): &(FuncId, Pos)| call.context.library.is_none_or(|entry| entry.pos != pos);
    visit.calls.extend(call.context.inlined.filter(|inlined| visit.library.is_none() && is_users(inlined)));
    visit
}
