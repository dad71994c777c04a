//! An operand, or a part of one.

use goesc_natives::fmt::Basic;
use goesc_runtime::map::{self, Map, MapType};
use goesc_runtime::{Address, Any, Dynamic, Element, Items, Kind, OutOfMemory, Slice, Type, TypeDesc, zero_base};

use crate::machine::Machine;
use crate::natives::allocator;
use crate::natives::reflect::FieldDetails;

/// Has the layout and the flags of `reflect.Value`, whose comments in `value.go` explain them.
///
/// Invariant: `word` is the address of a live value of type `ty` if `INDIRECT` is set, and else that value itself.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    ty: Option<Type>,
    word: Address,
    flags: usize,
}

const PRIVATE: usize = 1 << 5;
const PRIVATE_EMBEDDED: usize = 1 << 6;
const INDIRECT: usize = 1 << 7;
const ADDRESSABLE: usize = 1 << 8;
/// Only fmt has this one: the value is shown in a note about a bad verb, so with `%v` and without its methods.
const IN_NOTE: usize = 1 << 9;

// SAFETY: the descriptor has the three fields, and `NONE` is all zeros.
unsafe impl Element for Value {
    fn descriptor() -> Type {
        thread_local! {
            static VALUE: Type = TypeDesc::record(&[usize::descriptor(), Address::descriptor(), usize::descriptor()]);
        }
        VALUE.with(|&ty| ty)
    }
}

impl Value {
    pub const NONE: Value = Value { ty: None, word: std::ptr::null_mut(), flags: 0 };

    /// # Safety
    /// The operand is an interface value, which stays alive while the result is in use.
    pub unsafe fn of(operand: Any) -> Option<Value> {
        let flags = if operand.ty?.pointer_shaped { 0 } else { INDIRECT };
        Some(Value { ty: operand.ty, word: operand.data, flags })
    }

    pub fn ty(self) -> Type {
        self.ty.expect("only a note's level has no type")
    }

    pub fn kind(self) -> Kind {
        self.ty().kind
    }

    pub fn in_note(self) -> Value {
        Value { flags: self.flags | IN_NOTE, ..self }
    }

    pub fn is_in_note(self) -> bool {
        self.flags & IN_NOTE != 0
    }

    pub fn may_use_methods(self) -> bool {
        self.flags & (PRIVATE | PRIVATE_EMBEDDED | IN_NOTE) == 0
    }

    /// The flags that pass to an element.
    fn inherited(self) -> usize {
        self.flags & IN_NOTE | if self.flags & (PRIVATE | PRIVATE_EMBEDDED) != 0 { PRIVATE } else { 0 }
    }

    /// Reads the start of the value, which must be large enough.
    fn read<T: Copy>(self) -> T {
        assert!(size_of::<T>() <= self.ty().size);
        let address = if self.flags & INDIRECT != 0 { self.word.cast_const() } else { (&raw const self.word).cast() };
        // SAFETY: the invariant. Each caller has checked the kind that goes with `T`.
        unsafe { address.cast::<T>().read() }
    }

    /// Where a pointer, slice, map, channel or function points; an interface's type.
    pub fn target(self) -> Address {
        self.read()
    }

    pub fn basic(&self) -> Option<Basic<'_>> {
        // SAFETY: the invariant. No basic type is pointer-shaped, so `word` is what an interface would hold.
        Basic::of(unsafe { Dynamic::new(Any { ty: self.ty, data: self.word }) })
    }

    /// What a `reflect.Value` stands for.
    pub fn reflected(self) -> Option<Value> {
        let held: Value = self.read();
        held.ty.map(|_| Value { flags: held.flags | self.flags & IN_NOTE, ..held })
    }

    /// What an interface holds.
    pub fn dynamic(self) -> Option<Value> {
        // SAFETY: the invariant.
        unsafe { Value::of(self.read()) }.map(|held| Value { flags: held.flags | self.inherited(), ..held })
    }

    /// What a pointer points to.
    pub fn pointee(self) -> Option<Value> {
        let pointee =
            Value { ty: Some(self.ty().elem()), word: self.target(), flags: self.flags | INDIRECT | ADDRESSABLE };
        (!pointee.word.is_null()).then_some(pointee)
    }

    pub fn field(self, field: &FieldDetails) -> Value {
        let mut flags = self.flags & !PRIVATE_EMBEDDED;
        if !field.package_path.is_empty() {
            flags |= if field.embedded { PRIVATE_EMBEDDED } else { PRIVATE };
        }
        if field.ty.size == 0 {
            return Value { ty: Some(field.ty), word: zero_base(), flags: flags | INDIRECT };
        }
        Value { ty: Some(field.ty), word: self.word.wrapping_add(field.offset as usize), flags }
    }

    /// The elements of an array or slice.
    pub fn elements(self) -> Sequence {
        let elem = Some(self.ty().elem());
        if self.kind() == Kind::Array {
            let flags = self.flags & (INDIRECT | ADDRESSABLE) | self.inherited();
            return Sequence { first: Value { ty: elem, word: self.word, flags }, len: self.ty().len };
        }
        let slice: Slice = self.read();
        let first = Value { ty: elem, word: slice.data(), flags: INDIRECT | ADDRESSABLE | self.inherited() };
        Sequence { first, len: slice.len() }
    }

    /// Copies of a map's keys, each with its element, in no order.
    pub fn entries(self, machine: &mut Machine) -> Result<Vec<[Value; 2]>, OutOfMemory> {
        let (ty, mut entries) = (MapType::of(self.ty()), Vec::new());
        let copy_of = |machine: &mut Machine, ty: Type, word: Address| {
            let slot = Value { ty: Some(ty), word, flags: INDIRECT | ADDRESSABLE };
            // SAFETY: the copy is new, and the walk puts it where the collector sees it.
            let copy = unsafe { Value::of(slot.boxed(machine)?) }.expect("the copy has a type");
            Ok(Value { flags: copy.flags | self.inherited(), ..copy })
        };
        // SAFETY: the invariant, and the map doesn't change meanwhile.
        unsafe {
            let mut cursor = map::Iterator::new(self.target().cast::<Map>(), &mut machine.env.heap.random);
            while cursor.advance(ty) {
                entries.push([copy_of(machine, ty.key, cursor.key)?, copy_of(machine, ty.elem, cursor.elem)?]);
            }
        }
        Ok(entries)
    }

    /// The value under its own type, even if that is an interface. A variable is copied to the heap.
    pub fn boxed(self, machine: &mut Machine) -> Result<Any, OutOfMemory> {
        let ty = self.ty();
        let data = if ty.pointer_shaped {
            self.target()
        } else if self.flags & ADDRESSABLE == 0 {
            self.word
        } else {
            let env = allocator(machine);
            let copy = env.heap.new_object(ty, env.booking)?;
            // SAFETY: the invariant, and the copy is new.
            unsafe { copy.copy_from_nonoverlapping(self.word, ty.size) };
            copy
        };
        Ok(Any { ty: self.ty, data })
    }
}

/// Invariant: `len` values like `first` lie side by side.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sequence {
    first: Value,
    len: usize,
}

impl Sequence {
    /// A sequence that only carries `value`, for `first` to return.
    pub fn one(value: Value) -> Sequence {
        Sequence { first: value, len: 1 }
    }

    /// The values in a Go array of them, which `listed` reads.
    ///
    /// # Safety
    /// The array stays alive while the result is in use.
    pub unsafe fn of_list(list: Slice<Value>) -> Sequence {
        Sequence {
            first: Value { ty: Some(Value::descriptor()), word: list.data().cast(), flags: INDIRECT },
            len: list.len(),
        }
    }

    pub fn first(self) -> Value {
        self.first
    }

    pub fn get(self, index: usize) -> Option<Value> {
        let step = self.first.ty().size;
        (index < self.len).then(|| Value { word: self.first.word.wrapping_add(index * step), ..self.first })
    }

    pub fn listed(self, index: usize) -> Option<Value> {
        self.get(index).map(Value::read)
    }

    /// The elements, if they are bytes.
    pub fn bytes(&self) -> Option<Items<'_>> {
        // SAFETY: the invariant.
        (self.first.kind() == Kind::Uint8)
            .then(|| unsafe { Items::new(Slice::new(self.first.word, self.len, self.len)) })
    }
}
