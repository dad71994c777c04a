//! Finds everything that can allocate in a call, its callees included.
//!
//! Ensures: if nothing is found, a call allocates nothing unless it panics.
//! Method: a breadth-first search of the static calls. A function that is taken as a value counts as called, so calling
//! a func value adds nothing if the search saw where it was taken. Each func argument must pass that test too, so a
//! callee may safely call its func parameters.
//! Gives up: at a call through an interface, or of any other func value.

use std::collections::VecDeque;

use goesc_analysis::Ending;
use goesc_check::TypeKind;
use goesc_ir::{Body, FuncId, SiteKind};
use goesc_syntax::{Pos, Symbol};
use hashbrown::{HashMap, HashSet};

use super::inventory::{Call, FuncValue};
use super::{Allocation, CallTarget, Demand, Hunter, LibraryCall, is_library};

/// Which allocations a search reports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Forbidden {
    /// Only the objects that calls return.
    pub results_only: bool,
    /// Slices and maps may grow.
    pub allows_growth: bool,
}

/// Something that can allocate, and the way to it.
pub struct Hazard {
    /// The calls in the user's code that lead to it.
    pub calls: Vec<(FuncId, Pos)>,
    pub danger: Danger,
}

#[derive(Clone, Copy)]
pub enum Danger {
    Site(Allocation),
    Library(LibraryCall),
    Goroutine(Pos),
    /// A call through an interface, by the method's name, or of a func value.
    Unknown(Pos, Option<Symbol>),
    /// A library function with such a call in it.
    UnknownInLibrary(LibraryCall),
}

/// A function that the search has reached, and how it got there.
#[derive(Clone)]
struct Reached {
    func: FuncId,
    calls: Vec<(FuncId, Pos)>,
    /// The call by which the search left the user's code.
    library: Option<LibraryCall>,
}

struct Search<'s, 'p, 'a> {
    hunter: &'s mut Hunter<'p, 'a>,
    forbidden: Forbidden,
    /// Where the search starts. Its callers are unknown, so its func parameters may be anything.
    root: FuncId,
    queue: VecDeque<Reached>,
    seen: HashSet<(FuncId, Option<LibraryCall>)>,
    hazards: Vec<Hazard>,
    /// A call of the library is reported once. This is the index of its hazard.
    of_library_call: HashMap<LibraryCall, usize>,
}

impl Forbidden {
    pub fn includes(self, Allocation { demand, is_rescued, .. }: Allocation) -> bool {
        !is_rescued && demand != Demand::Never && !(self.allows_growth && demand == Demand::Growth)
    }
}

impl Hunter<'_, '_> {
    /// What can allocate in a call of `func`, nearest first.
    pub fn hazards_in(&mut self, func: FuncId, forbidden: Forbidden) -> Vec<Hazard> {
        self.search(func, forbidden, |search| {
            search.queue.push_back(Reached { func, calls: Vec::new(), library: None })
        })
    }

    /// The same for one of the calls that `func` makes.
    pub fn hazards_of_call(&mut self, func: FuncId, call: Call, forbidden: Forbidden) -> Vec<Hazard> {
        self.search(func, forbidden, |search| search.call(&Reached { func, calls: Vec::new(), library: None }, call))
    }

    fn search(&mut self, root: FuncId, forbidden: Forbidden, start: impl FnOnce(&mut Search)) -> Vec<Hazard> {
        let (queue, hazards, of_library_call) = Default::default();
        let mut search =
            Search { hunter: self, forbidden, root, queue, seen: [(root, None)].into(), hazards, of_library_call };
        start(&mut search);
        while let Some(visit) = search.queue.pop_front() {
            search.visit(&visit);
        }
        search.hazards
    }
}

impl Search<'_, '_, '_> {
    fn visit(&mut self, visit: &Reached) {
        let known = visit.library.and_then(|entry| self.of_library_call.get(&entry));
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
            if self.forbidden.includes(allocation) && (!self.forbidden.results_only || is_returned()) {
                self.found(visit, allocation.context.library, Danger::Site(allocation));
            }
        }
        inventory.calls.iter().for_each(|&call| self.call(visit, call));
    }

    fn call(&mut self, visit: &Reached, call: Call) {
        let danger = match call.target {
            _ if call.context.panics => return,
            CallTarget::Known(func) if !self.forbidden.results_only || self.returns_pointers(func) => {
                return self.enter(visit, call, func);
            }
            _ if self.forbidden.results_only => return,
            CallTarget::Known(func) | CallTarget::Mentioned(func) => return self.enter(visit, call, func),
            CallTarget::Value(value) | CallTarget::Passed(value) if self.is_vouched_for(value) => return,
            CallTarget::Value(_) | CallTarget::Passed(_) => Danger::Unknown(call.pos, None),
            CallTarget::Interface(method) => Danger::Unknown(call.pos, Some(method)),
            CallTarget::Goroutine => Danger::Goroutine(call.pos),
        };
        self.found(&through(visit, call), call.context.library, danger);
    }

    fn enter(&mut self, visit: &Reached, call: Call, func: FuncId) {
        let entry = visit.library.or(call.context.library).unwrap_or(LibraryCall { callee: func, pos: call.pos });
        let library = is_library(self.hunter.program, func).then_some(entry);
        let traits = self.hunter.program.ir().funcs[func].traits;
        let is_exempt = traits.allocates_nothing_in_go || (traits.only_appends && self.forbidden.allows_growth);
        if !is_exempt && self.seen.insert((func, library)) {
            let mut calls = through(visit, call).calls;
            calls.extend(library.is_none().then_some((func, call.pos)));
            self.queue.push_back(Reached { func, calls, library });
        }
    }

    /// Records a hazard. One inside the library is reported as the user's call that entered it.
    fn found(&mut self, visit: &Reached, inlined: Option<LibraryCall>, danger: Danger) {
        let calls = visit.calls.clone();
        let Some(entry) = visit.library.or(inlined) else { return self.hazards.push(Hazard { calls, danger }) };
        let is_certain = !matches!(danger, Danger::Unknown(..));
        let index = *self.of_library_call.entry(entry).or_insert_with(|| {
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

    /// A native has no body to search. It can allocate only if it has the heap, and a result or a parameter through
    /// which to hand the object back.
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

/// `visit`, with its chain of calls extended by the inlined call that `call` is inside, if any.
fn through(visit: &Reached, call: Call) -> Reached {
    let mut visit = visit.clone();
    let is_users = |&(_, pos): &(FuncId, Pos)| call.context.library.is_none_or(|entry| entry.pos != pos);
    visit.calls.extend(call.context.inlined.filter(|inlined| visit.library.is_none() && is_users(inlined)));
    visit
}
