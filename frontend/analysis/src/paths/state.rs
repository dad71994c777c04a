//! What is known at one point, of all the paths that reach it.

use std::collections::btree_map::{BTreeMap, Entry};
use std::rc::Rc;

use goesc_ir::VarId;
use hashbrown::HashMap;

use super::Turn;
use super::record::{Found, Record, Tally, Trail};
use super::value::{Address, ObjectId, Route, Value};

/// An object that has been forgotten has no value, for good: code that the walk doesn't see may change it.
pub type Objects = BTreeMap<ObjectId, Option<Value>>;

/// The default is the state that no path reaches.
#[derive(Clone, Default)]
pub struct State {
    pub is_live: bool,
    /// Those of the current call. One whose address is taken holds a pointer to its object.
    pub vars: HashMap<VarId, Value>,
    pub objects: Rc<Objects>,
    pub found: Found,
    /// The turns since the call began that all the paths have made.
    pub trail: Trail,
    pub tally: Tally,
    /// The walk only asks whether some ordinary path allocates nothing. So where paths meet, those that no longer can are
    /// dropped, and don't blur what is known of the others.
    pub is_probe: bool,
}

impl State {
    pub fn size(&self) -> usize {
        self.vars.len() + self.objects.len()
    }

    pub fn turn(&mut self, turn: Turn, record: &mut Record) {
        if self.is_live {
            self.trail = record.turn(self.trail, turn);
        }
    }

    pub fn make(&mut self, object: ObjectId, value: Value) -> Address {
        Rc::make_mut(&mut self.objects).insert(object, Some(value));
        Address { object, route: Route::new() }
    }

    /// `None` if it has been forgotten.
    pub fn object(&self, object: ObjectId) -> Option<&Value> {
        self.objects.get(&object)?.as_ref()
    }

    pub fn object_mut(&mut self, object: ObjectId) -> Option<&mut Value> {
        self.object(object)?;
        Rc::make_mut(&mut self.objects).get_mut(&object)?.as_mut()
    }

    /// Forgets all that can be reached from a value that goes where the walk can't follow it.
    pub fn lose(&mut self, value: &Value) {
        let mut lost = Vec::new();
        value.objects(&mut lost);
        self.forget(lost);
    }

    pub fn forget(&mut self, mut lost: Vec<ObjectId>) {
        while let Some(object) = lost.pop() {
            if let Some(value) = self.object(object) {
                value.objects(&mut lost);
                Rc::make_mut(&mut self.objects).insert(object, None);
            }
        }
    }

    /// These objects, and all that they lead to.
    pub fn reachable(&self, mut next: Vec<ObjectId>) -> Objects {
        let mut found = Objects::new();
        while let Some(object) = next.pop() {
            if let Entry::Vacant(entry) = found.entry(object) {
                entry.insert(self.object(object).cloned()).iter().for_each(|value| value.objects(&mut next));
            }
        }
        found
    }

    pub fn join(&mut self, other: State, record: &mut Record) {
        match (self.is_live, other.is_live) {
            (_, false) => {}
            (false, true) => *self = other,
            (true, true) if self.outranks(&other) => {}
            (true, true) if other.outranks(self) => *self = other,
            (true, true) => {
                self.found = record.either(self.found, other.found);
                self.trail = record.common_start(self.trail, other.trail);
                self.tally = self.tally.join(other.tally);
                self.join_values(&other, false);
            }
        }
    }

    fn outranks(&self, other: &State) -> bool {
        self.is_probe && self.tally.rank() > other.tally.rank()
    }

    /// Takes in the state that has gone round a loop, and says whether that changed anything.
    pub fn widen(&mut self, other: &State) -> bool {
        if self.outranks(other) {
            return false;
        } else if other.outranks(self) {
            *self = other.clone();
            return true;
        }
        let (vars, objects) = (self.vars.clone(), self.objects.clone());
        let tally = self.tally;
        self.tally = tally.join(other.tally);
        self.join_values(other, true);
        self.tally != tally || self.vars != vars || self.objects != objects
    }

    /// A variable that only one side has is out of scope. Such an object is garbage, unless it is lost here.
    fn join_values(&mut self, other: &State, widens: bool) {
        let mut lost = Vec::new();
        self.vars.retain(|var, this| {
            let Some(that) = other.vars.get(var) else { return false };
            if this != that {
                *this = this.join(that, widens, &mut lost);
            }
            true
        });
        if Rc::ptr_eq(&self.objects, &other.objects) {
            return self.forget(lost);
        }
        let (mut joined, mut one_sided) = (Objects::clone(&other.objects), Vec::new());
        one_sided.extend(other.objects.keys().filter(|&object| !self.objects.contains_key(object)));
        for (&object, this) in self.objects.iter() {
            let value = match (this, other.objects.get(&object)) {
                (_, None) => {
                    one_sided.push(object);
                    this.clone()
                }
                (Some(this), Some(Some(that))) => Some(this.join(that, widens, &mut lost)),
                (_, Some(that)) => {
                    this.iter().chain(that).for_each(|value| value.objects(&mut lost));
                    None
                }
            };
            joined.insert(object, value);
        }
        self.objects = Rc::new(joined);
        self.forget(lost);
        for object in one_sided {
            Rc::make_mut(&mut self.objects).remove(&object);
        }
    }
}
