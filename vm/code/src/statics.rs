//! The constants whose values are known only once code is linked: mostly addresses.

use std::ops::Index;
use std::rc::Rc;

use goesc_check::TypeId;
use goesc_ir::{FuncId, GlobalId, MethodName, SiteId};
use goesc_runtime::Type;
use goesc_syntax::{IdVec, index_type};
use hashbrown::HashMap;

index_type!(StaticId);

/// What a function is compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Go(FuncId),
    /// The same function with another of `precise` mode's plans, by number.
    Version(FuncId, u32),
    /// Takes a `func()`, calls it, and ends with `Finish`. It is the first frame of every goroutine.
    Launcher,
    /// For `reflect.Value.Call` of this signature: `func(fn unsafe.Pointer, args, results *unsafe.Pointer)`.
    ReflectCaller(TypeId),
    /// For `reflect.MakeFunc` of this signature: its closure holds a `func(args, results *unsafe.Pointer)`.
    ReflectCallee(TypeId),
}

impl Source {
    /// The Go function, if it is one.
    pub fn func(self) -> Option<FuncId> {
        if let Source::Go(func) | Source::Version(func, _) = self { Some(func) } else { None }
    }
}

/// A question about a dynamic type: which function is this method, or does it implement this interface?
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selector {
    Method(MethodName),
    Interface(TypeId),
}

impl Selector {
    /// What a descriptor's table holds for an interface. Zero is a question that has not been asked.
    pub const IMPLEMENTS: usize = 1;
    pub const LACKS_A_METHOD: usize = 2;
}

/// None of these is ever zero, but for a selector's number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Static {
    /// A type's descriptor.
    Type(Type),
    /// The front end's number for a type, which is another in each run.
    TypeId(TypeId),
    /// The layout of the map with this descriptor.
    MapType(Type),
    /// What a call instruction names, and what a closure starts with.
    Function(Source),
    /// The closure of a function that captures nothing.
    FuncValue(Source),
    /// The Rust function behind a declaration without a body, which must take and give so many words.
    Native { func: FuncId, parameter_words: usize, result_words: usize },
    /// The index of the answer in every descriptor's table.
    Selector(Selector),
    /// A package variable.
    Global(GlobalId, Type),
    /// The zeroed room for `count` values, where a site in a package's initialiser needs no allocation.
    Room { site: SiteId, element: Type, count: u64 },
    /// A word that counts how often a site has put an object of so many bytes in a frame.
    Counter { site: SiteId, bytes: u64 },
    /// The bytes of a string that isn't empty.
    Text(Rc<[u8]>),
    /// A literal that is only ever read.
    Data(Rc<Data>),
    /// At least so many zeros, which are only ever read.
    Zeros(u64),
    /// Where every object without a size is.
    ZeroBase,
    /// The words 0 to 255, which interfaces point to so as not to allocate. The low bytes of each serve narrower types.
    SmallValues,
}

#[derive(Default, PartialEq, Eq, Hash)]
pub struct Data {
    pub bytes: Vec<u8>,
    /// The offsets of the words that hold addresses.
    pub pointers: Vec<(usize, StaticId)>,
}

impl Static {
    pub const SMALL_VALUE_COUNT: usize = 256;
}

/// Gives equal statics one id, so that instructions can be compared without looking further.
#[derive(Default)]
pub struct Statics {
    all: IdVec<StaticId, Static>,
    ids: HashMap<Static, StaticId>,
}

impl Statics {
    pub fn intern(&mut self, wanted: Static) -> StaticId {
        *self.ids.entry(wanted).or_insert_with_key(|wanted| self.all.push(wanted.clone()))
    }
}

impl Index<StaticId> for Statics {
    type Output = Static;

    fn index(&self, id: StaticId) -> &Static {
        &self.all[id]
    }
}
