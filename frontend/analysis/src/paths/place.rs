//! Variables, fields and elements: where a value is read from and written to.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Expr, ExprKind, VarId};

use super::Walker;
use super::range::Range;
use super::value::{Address, ObjectId, Route, Slice, Value};

/// Of an array, only this many elements are known.
pub const MOST_ELEMENTS: u32 = 32;
/// Nothing is known of a larger zero array or struct.
const LARGEST_ZERO: u64 = 4096;

#[derive(Clone)]
pub enum Place {
    Part(Root, Route),
    /// Somewhere inside this part, as an element at an unknown index is.
    Inside(Root, Route),
    /// Memory that the walk knows nothing of.
    Elsewhere,
    /// A value that is in no variable, or the blank identifier.
    Temporary(Value),
}

#[derive(Clone, Copy)]
pub enum Root {
    Var(VarId),
    Object(ObjectId),
}

impl Place {
    pub fn behind(pointer: &Value) -> Place {
        match pointer {
            Value::Pointer(address) => Place::Part(Root::Object(address.object), address.route.clone()),
            _ => Place::Elsewhere,
        }
    }

    /// Whether it is in a variable that no callee can change.
    pub fn is_local(&self) -> bool {
        matches!(self, Place::Part(Root::Var(_), _))
    }

    pub fn field(self, index: u32) -> Place {
        match self {
            Place::Part(root, mut route) => {
                route.push(index);
                Place::Part(root, route)
            }
            Place::Temporary(value) => Place::Temporary(value.part(&[index]).clone()),
            _ => self,
        }
    }
}

impl Walker<'_, '_> {
    /// Evaluates the operands of `expr`, which needn't be addressable.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Var(var) => self.var(*var),
            ExprKind::Global(_) => Place::Elsewhere,
            ExprKind::Blank => Place::Temporary(Value::Unknown),
            ExprKind::Deref(pointer) => Place::behind(&self.expr(pointer)),
            ExprKind::Field(whole, index) => self.place(whole).field(*index),
            ExprKind::Index(whole, index) if self.array_len(whole.ty).is_some() => {
                let (array, index) = (self.place(whole), self.int(index));
                self.element(array, index)
            }
            ExprKind::Index(whole, index) => {
                let (whole, index) = (self.expr(whole), self.int(index));
                self.element_of(&whole, index)
            }
            ExprKind::MapIndex { map, key, site } => {
                let (map, key) = (self.expr(map), self.expr(key));
                self.state.lose(&key);
                site.iter().for_each(|&site| self.insert(site, &map));
                Place::Elsewhere
            }
            _ => Place::Temporary(self.expr(expr)),
        }
    }

    /// The place that `expr` names, if finding that runs no code.
    pub(super) fn plain_place(&mut self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Var(var) => Some(self.var(*var)),
            ExprKind::Field(whole, index) => Some(self.plain_place(whole)?.field(*index)),
            ExprKind::Deref(pointer) => {
                let pointer = self.plain_place(pointer)?;
                Some(Place::behind(&self.load(&pointer)))
            }
            _ => None,
        }
    }

    pub(super) fn var(&self, var: VarId) -> Place {
        match self.ir().vars[var].address_taken {
            true => self.state.vars.get(&var).map_or(Place::Elsewhere, Place::behind),
            false => Place::Part(Root::Var(var), Route::new()),
        }
    }

    pub(super) fn element(&mut self, array: Place, index: Range) -> Place {
        match (index.constant().filter(|index| (0..MOST_ELEMENTS.into()).contains(index)), array) {
            (Some(index), array) => array.field(index as u32),
            (None, Place::Part(root, route)) => Place::Inside(root, route),
            (None, Place::Temporary(array)) => {
                self.state.lose(&array);
                Place::Elsewhere
            }
            (None, array) => array,
        }
    }

    /// An element of a slice or a string.
    pub(super) fn element_of(&mut self, whole: &Value, index: Range) -> Place {
        match whole {
            Value::Text(text) => {
                let index = index.within(Range::new(0, text.len() as i128 - 1));
                let bytes = if index.is_empty() { &[] } else { &text[index.low as usize..=index.high as usize] };
                let (Some(&low), Some(&high)) = (bytes.iter().min(), bytes.iter().max()) else {
                    return Place::Elsewhere;
                };
                Place::Temporary(Value::Int(Range::new(low.into(), high.into())))
            }
            Value::Slice(slice) if let Some((array, start)) = &slice.array => {
                self.element(Place::behind(&Value::Pointer(array.clone())), index.plus(Range::exactly((*start).into())))
            }
            _ => Place::Elsewhere,
        }
    }

    fn held(&self, root: Root, route: &[u32]) -> Value {
        let whole = match root {
            Root::Var(var) => self.state.vars.get(&var),
            Root::Object(object) => self.state.object(object),
        };
        whole.map_or(Value::Unknown, |whole| whole.part(route).clone())
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Part(root, route) => self.held(*root, route),
            Place::Inside(root, route) => {
                let whole = self.held(*root, route);
                self.state.lose(&whole);
                Value::Unknown
            }
            Place::Elsewhere => Value::Unknown,
            Place::Temporary(value) => value.clone(),
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        match place {
            Place::Part(Root::Var(var), route) => self.state.vars.entry(*var).or_default().set_part(route, value),
            Place::Part(Root::Object(object), route) => match self.state.object_mut(*object) {
                Some(whole) => whole.set_part(route, value),
                None => self.state.lose(&value),
            },
            Place::Inside(root, route) => {
                let whole = self.held(*root, route);
                self.state.lose(&whole);
                self.state.lose(&value);
                self.store(&Place::Part(*root, route.clone()), Value::Unknown);
            }
            Place::Elsewhere => self.state.lose(&value),
            Place::Temporary(_) => {}
        }
    }

    pub(super) fn address_of(&mut self, place: Place) -> Value {
        match place {
            Place::Part(Root::Object(object), route) => return Value::Pointer(Address { object, route }),
            Place::Inside(Root::Object(object), _) => self.state.forget(vec![object]),
            Place::Temporary(value) => self.state.lose(&value),
            Place::Elsewhere => {}
            Place::Part(Root::Var(_), _) | Place::Inside(Root::Var(_), _) => {
                unreachable!("a variable whose address is taken is marked so")
            }
        }
        Value::NotNil
    }

    pub(super) fn make_object(&mut self, value: Value) -> Address {
        self.paths.object_count += 1;
        self.state.make(ObjectId(self.paths.object_count), value)
    }

    /// Brings a variable into being, on the heap if that is its place.
    pub(super) fn declare(&mut self, var: VarId, value: Value) {
        self.bind(var, value);
        self.charge_var(var);
    }

    pub(super) fn bind(&mut self, var: VarId, value: Value) {
        let held = if self.ir().vars[var].address_taken { Value::Pointer(self.make_object(value)) } else { value };
        self.state.vars.insert(var, held);
    }

    pub(super) fn array_len(&self, ty: TypeId) -> Option<u64> {
        if let TypeKind::Array { len, .. } = *self.types().underlying_kind(ty) { Some(len) } else { None }
    }

    pub(super) fn zero_array(&mut self, elem: TypeId, len: u64) -> Value {
        Value::Parts(vec![self.zero(elem); len.min(MOST_ELEMENTS.into()) as usize].into())
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Value {
        if let Some(zero) = self.paths.zeros.get(&ty) {
            return zero.clone();
        }
        let zero = match self.types().underlying_kind(ty).clone() {
            TypeKind::Basic(basic) if basic.is_string() => Value::string(Range::exactly(0)),
            TypeKind::Basic(basic) if Range::of(basic).is_some() => Value::int(0),
            TypeKind::Basic(basic) if basic.is_numeric() => Value::Unknown,
            TypeKind::Slice(_) => Slice::nil().into(),
            TypeKind::Array { .. } | TypeKind::Struct(_) if !(1..=LARGEST_ZERO).contains(&self.types().size_of(ty)) => {
                Value::Unknown
            }
            TypeKind::Array { elem, len } => self.zero_array(elem, len),
            TypeKind::Struct(fields) => Value::Parts(fields.iter().map(|field| self.zero(field.ty)).collect()),
            _ => Value::Nil,
        };
        self.paths.zeros.insert(ty, zero.clone());
        zero
    }
}
