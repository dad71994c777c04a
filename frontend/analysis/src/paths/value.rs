//! What is known of a value.

use std::rc::Rc;

use goesc_check::TypeId;
use goesc_ir::FuncId;
use goesc_syntax::index_type;
use smallvec::SmallVec;

use super::range::Range;

index_type!(
    /// An object that the walk saw being made. Each time that it passes a site, it makes another.
    ObjectId
);

/// An outline keeps the closures and dynamic types that are nested this deep.
const OUTLINE_DEPTH: u32 = 4;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Unknown,
    /// An integer or a boolean.
    Int(Range),
    Text(Rc<[u8]>),
    /// A string of such a length.
    String(Range),
    Slice(Rc<Slice>),
    /// Of a pointer, interface, func, map or channel. So is the next.
    Nil,
    NotNil,
    /// A map is a pointer to the number of its entries.
    Pointer(Address),
    /// An `unsafe.Pointer` that was made from a pointer to this type.
    Unsafe(TypeId, Address),
    /// An interface, with its dynamic type.
    Boxed(TypeId, Rc<Value>),
    /// A function, with its captures.
    Func(FuncId, Rc<[Value]>),
    /// An unknown func value that the user's code passed.
    FuncArgument,
    /// The first fields, elements or results. The rest are unknown.
    Parts(Rc<[Value]>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slice {
    pub len: Range,
    pub cap: Range,
    pub is_nil: Option<bool>,
    /// It started out nil, so whatever array it has was made by `append`.
    pub is_from_nil: bool,
    /// Its array, and where in that it starts.
    pub array: Option<(Address, u32)>,
}

/// The indexes of fields and elements that lead to a part of a value.
pub type Route = SmallVec<[u32; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    pub object: ObjectId,
    pub route: Route,
}

impl Slice {
    pub const UNKNOWN: Slice =
        Slice { len: Range::LENGTH, cap: Range::LENGTH, is_nil: None, is_from_nil: false, array: None };

    pub fn nil() -> Self {
        Self { is_nil: Some(true), is_from_nil: true, ..Self::new(Range::exactly(0), Range::exactly(0), None) }
    }

    pub fn new(len: Range, cap: Range, array: Option<Address>) -> Self {
        Self { len, cap, is_nil: Some(false), is_from_nil: false, array: array.map(|array| (array, 0)) }
    }
}

impl From<Slice> for Value {
    fn from(slice: Slice) -> Self {
        let len = slice.len.within(Range::LENGTH);
        let cap = slice.cap.within(Range::new(len.low, Range::LENGTH.high));
        // Bounds that contradict each other are those of an expression that panics.
        if len.is_empty() || cap.is_empty() {
            return Value::Slice(Rc::new(Slice { array: slice.array, ..Slice::UNKNOWN }));
        }
        let is_nil = if cap.low > 0 { Some(false) } else { slice.is_nil };
        Value::Slice(Rc::new(Slice { len: len.within(Range::new(0, cap.high)), cap, is_nil, ..slice }))
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Value::Unknown, |truth| Value::int(truth.into()))
    }
}

impl Value {
    pub fn int(value: i128) -> Self {
        Value::Int(Range::exactly(value))
    }

    pub fn string(len: Range) -> Self {
        match len.within(Range::LENGTH) {
            len if len.is_empty() => Value::Unknown,
            len if len.high == 0 => Value::Text(Rc::default()),
            len => Value::String(len),
        }
    }

    /// Of a string or a slice.
    pub fn len(&self) -> Range {
        match self {
            Value::Text(text) => Range::exactly(text.len() as i128),
            Value::String(len) => *len,
            Value::Slice(slice) => slice.len,
            _ => Range::LENGTH,
        }
    }

    pub fn as_slice(&self) -> Slice {
        if let Value::Slice(slice) = self { Slice::clone(slice) } else { Slice::UNKNOWN }
    }

    pub fn is_nil(&self) -> Option<bool> {
        match self {
            Value::Nil => Some(true),
            Value::NotNil | Value::Pointer(_) | Value::Unsafe(..) | Value::Boxed(..) | Value::Func(..) => Some(false),
            Value::Slice(slice) => slice.is_nil,
            _ => None,
        }
    }

    pub fn part(&self, route: &[u32]) -> &Value {
        match (self, route) {
            (_, []) => self,
            (Value::Parts(parts), [index, rest @ ..]) if (*index as usize) < parts.len() => {
                parts[*index as usize].part(rest)
            }
            _ => &Value::Unknown,
        }
    }

    pub fn set_part(&mut self, route: &[u32], value: Value) {
        let Some((&index, rest)) = route.split_first() else { return *self = value };
        let mut parts = if let Value::Parts(parts) = self { parts.to_vec() } else { Vec::new() };
        parts.resize(parts.len().max(index as usize + 1), Value::Unknown);
        parts[index as usize].set_part(rest, value);
        *self = Value::Parts(parts.into());
    }

    /// Adds the objects that it points to.
    pub fn objects(&self, out: &mut Vec<ObjectId>) {
        match self {
            Value::Pointer(address) | Value::Unsafe(_, address) => out.push(address.object),
            Value::Slice(slice) => out.extend(slice.array.as_ref().map(|(address, _)| address.object)),
            Value::Boxed(_, value) => value.objects(out),
            Value::Func(_, values) | Value::Parts(values) => values.iter().for_each(|value| value.objects(out)),
            _ => {}
        }
    }

    /// What is true of both values. The objects that the result no longer points to are added to `lost`.
    pub fn join(&self, other: &Value, widens: bool, lost: &mut Vec<ObjectId>) -> Value {
        use Value::*;
        let mut each = |these: &[Value], those: &[Value]| {
            let at = |values: &[Value], index| values.get(index).cloned().unwrap_or_default();
            let indexes = 0..these.len().max(those.len());
            indexes.map(|index| at(these, index).join(&at(those, index), widens, lost)).collect()
        };
        match (self, other) {
            _ if self == other => self.clone(),
            (Int(this), Int(that)) => Int(this.join(*that, widens)),
            (Text(_) | String(_), Text(_) | String(_)) => Value::string(self.len().join(other.len(), widens)),
            (Parts(these), Parts(those)) => Parts(each(these, those)),
            (Func(this, these), Func(that, those)) if this == that => Func(*this, each(these, those)),
            (Boxed(ty, this), Boxed(other, that)) if ty == other => Boxed(*ty, this.join(that, widens, lost).into()),
            (Slice(this), Slice(that)) => {
                let array = if this.array == that.array { this.array.clone() } else { None };
                if array.is_none() {
                    self.objects(lost);
                    other.objects(lost);
                }
                let is_nil = if this.is_nil == that.is_nil { this.is_nil } else { None };
                let (len, cap) = (this.len.join(that.len, widens), this.cap.join(that.cap, widens));
                self::Slice { len, cap, is_nil, is_from_nil: this.is_from_nil && that.is_from_nil, array }.into()
            }
            _ => {
                self.objects(lost);
                other.objects(lost);
                match (self, other) {
                    (FuncArgument, _) | (_, FuncArgument) => FuncArgument,
                    _ if self.is_nil() == Some(false) && other.is_nil() == Some(false) => NotNil,
                    _ => Unknown,
                }
            }
        }
    }

    /// Only what decides which code a call runs: functions and dynamic types.
    pub fn outline(&self) -> Value {
        self.outline_to(OUTLINE_DEPTH)
    }

    fn outline_to(&self, depth: u32) -> Value {
        let each = |values: &[Value]| values.iter().map(|value| value.outline_to(depth - 1)).collect::<Rc<[_]>>();
        match self {
            _ if depth == 0 => Value::Unknown,
            Value::FuncArgument => Value::FuncArgument,
            Value::Func(func, captures) => Value::Func(*func, each(captures)),
            Value::Boxed(ty, value) => Value::Boxed(*ty, value.outline_to(depth - 1).into()),
            Value::Parts(parts) => match each(parts) {
                parts if parts.iter().all(|part| *part == Value::Unknown) => Value::Unknown,
                parts => Value::Parts(parts),
            },
            _ => Value::Unknown,
        }
    }
}
