//! Type descriptors: what the runtime knows of a Go type.
//!
//! As in Go, a descriptor lives as long as the process, so its address identifies it. Types that are held by value
//! (fields, array elements) cannot form a cycle and are given at creation. The element and key of a pointer, slice,
//! map or channel can, so they are linked afterwards.

mod plan;
mod pointers;

use std::cell::{Cell, OnceCell, RefCell, UnsafeCell};
use std::fmt;

use hashbrown::HashMap;

pub(crate) use plan::{Comparand, Part};
pub use pointers::PointerMap;
pub(crate) use pointers::for_each_in_mask;

use crate::heap::{CELL_CLASSES, Fit};
use crate::map::MapType;
use crate::value::WORD;

pub type Type = &'static TypeDesc;

/// The values of `reflect.Kind`.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool = 1,
    Int,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Uintptr,
    Float32,
    Float64,
    Complex64,
    Complex128,
    Array,
    Chan,
    Func,
    Interface,
    Map,
    Pointer,
    Slice,
    String,
    Struct,
    UnsafePointer,
}

/// A field of a struct. Comparisons skip a `blank` one.
#[derive(Clone, Copy)]
pub struct Field {
    pub offset: usize,
    pub ty: Type,
    pub blank: bool,
}

/// Go code reads the fields up to `unnamed`, so their order is fixed.
#[repr(C)]
pub struct TypeDesc {
    pub size: usize,
    pub align: u8,
    pub kind: Kind,
    /// The value is a single pointer, so an interface holds it directly.
    pub pointer_shaped: bool,
    pub comparable: bool,
    /// The front end's name for the type, or `NO_ID`.
    pub id: u32,
    elem: Cell<Option<Type>>,
    key: Cell<Option<Type>>,
    /// The length of an array.
    pub len: usize,
    /// What package `reflect` has worked out about the type, or null. It is never freed, and holds nothing of the heap.
    pub details: Cell<*const u8>,
    /// No type declaration names the type: it is predeclared, or a literal such as `[]byte`.
    pub unnamed: Cell<bool>,
    pub pointers: PointerMap,
    /// How to compare and hash a value; empty if the type is not comparable.
    pub(crate) plan: Box<[Comparand]>,
    /// Where one value of this type fits in the heap.
    pub(crate) fit: Fit,
    /// The heap has a pool of pages for each size class, from this one on. Types of one layout share theirs.
    pub(crate) first_pool: u32,
    /// The place in `REGISTRY`, which is short enough for an object's tag.
    pub(crate) index: u32,
    pub(crate) map: OnceCell<Box<MapType>>,
    methods: UnsafeCell<Vec<usize>>,
    /// The start and the length of `methods`, for machine code.
    method_table: [Cell<usize>; 2],
}

thread_local! {
    static REGISTRY: RefCell<Vec<Type>> = const { RefCell::new(Vec::new()) };
    static LAYOUTS: RefCell<HashMap<Layout, usize>> = RefCell::default();
    static SHAPES: [OnceCell<Type>; Kind::UnsafePointer as usize + 1] = const { [const { OnceCell::new() }; _] };
}

/// Where the pointers are in an array of some type.
#[derive(PartialEq, Eq, Hash)]
enum Layout {
    NoPointers,
    Masked {
        size: usize,
        mask: u64,
    },
    /// A longer type is not compared with others. This is its place in `REGISTRY`.
    Own(usize),
}

fn first_pool(size: usize, pointers: &PointerMap, index: usize) -> u32 {
    let layout = match pointers.mask_of_array(size, size) {
        Some(0) => Layout::NoPointers,
        Some(mask) => Layout::Masked { size, mask },
        None => Layout::Own(index),
    };
    LAYOUTS.with_borrow_mut(|layouts| {
        let next = layouts.len() * CELL_CLASSES;
        u32::try_from(*layouts.entry(layout).or_insert(next)).expect("a program has fewer than 100 million types")
    })
}

/// Lends every descriptor of this thread, by `TypeDesc::index`.
pub(crate) fn with_registry<T>(read: impl FnOnce(&[Type]) -> T) -> T {
    REGISTRY.with_borrow(|types| read(types))
}

impl TypeDesc {
    /// The bytes that Go allocates for one value.
    pub fn allocated_bytes(&self) -> usize {
        self.fit.bytes
    }

    /// The id of a descriptor that stands for a layout and not for a Go type.
    pub const NO_ID: u32 = u32::MAX;
    /// Where a descriptor has the address of the words that `method` gives, and then their number.
    pub const METHOD_TABLE_OFFSET: usize = std::mem::offset_of!(TypeDesc, method_table);

    /// A type of any kind but array and struct. A pointer, slice, map or channel then needs `link`.
    pub fn basic(id: u32, kind: Kind) -> Type {
        let (size, align) = match kind {
            Kind::Bool | Kind::Int8 | Kind::Uint8 => (1, 1),
            Kind::Int16 | Kind::Uint16 => (2, 2),
            Kind::Int32 | Kind::Uint32 | Kind::Float32 => (4, 4),
            Kind::Complex64 => (8, 4),
            Kind::Complex128 | Kind::String | Kind::Interface => (16, 8),
            Kind::Slice => (24, 8),
            Kind::Array | Kind::Struct => panic!("arrays and structs have their own constructors"),
            _ => (8, 8),
        };
        Self::register(id, kind, size, align, 0, PointerMap::basic(kind), plan::basic(kind, size))
    }

    /// A shared descriptor with the layout of `kind` and no identity. It serves for a field or for a slot of a frame,
    /// without describing all that a pointer there leads to.
    #[inline]
    pub fn shape(kind: Kind) -> Type {
        SHAPES.with(|shapes| *shapes[kind as usize].get_or_init(|| Self::basic(Self::NO_ID, kind)))
    }

    pub fn array(id: u32, elem: Type, len: usize) -> Type {
        let size = elem.size.checked_mul(len).expect("the checker refuses oversized types");
        let pointers = PointerMap::array(elem, len);
        let array = Self::register(id, Kind::Array, size, elem.align, len, pointers, plan::array(elem, len));
        array.link(elem, None);
        array
    }

    /// A struct whose `fields` are in the order of their offsets.
    pub fn structure(id: u32, size: usize, align: u8, fields: &[Field]) -> Type {
        Self::register(id, Kind::Struct, size, align, 0, PointerMap::structure(fields), plan::structure(fields))
    }

    /// An anonymous struct of `parts`, each starting on a word: the runtime's own objects.
    pub fn record(parts: &[Type]) -> Type {
        let mut size = 0;
        let mut place = |&ty: &Type| {
            let offset = size;
            size += ty.size.next_multiple_of(WORD);
            Field { offset, ty, blank: false }
        };
        let fields: Vec<Field> = parts.iter().map(&mut place).collect();
        Self::structure(Self::NO_ID, size, WORD as u8, &fields)
    }

    fn register(
        id: u32,
        kind: Kind,
        size: usize,
        align: u8,
        len: usize,
        pointers: PointerMap,
        plan: Option<Vec<Comparand>>,
    ) -> Type {
        REGISTRY.with_borrow_mut(|types| {
            let ty: Type = Box::leak(Box::new(TypeDesc {
                size,
                align,
                kind,
                pointer_shaped: size == WORD && !pointers.is_empty(),
                comparable: plan.is_some(),
                id,
                elem: Cell::new(None),
                key: Cell::new(None),
                len,
                details: Cell::new(std::ptr::null()),
                unnamed: Cell::new(false),
                fit: Fit::new(size, !pointers.is_empty()),
                first_pool: first_pool(size, &pointers, types.len()),
                pointers,
                plan: plan.unwrap_or_default().into(),
                index: types.len() as u32,
                map: OnceCell::new(),
                methods: UnsafeCell::default(),
                method_table: Default::default(),
            }));
            types.push(ty);
            ty
        })
    }

    /// Sets the element type, and the key type of a map.
    pub fn link(&self, elem: Type, key: Option<Type>) {
        self.elem.set(Some(elem));
        self.key.set(key);
    }

    #[inline]
    pub fn elem(&self) -> Type {
        self.elem.get().expect("the descriptor was linked to its element")
    }

    #[inline]
    pub fn key(&self) -> Type {
        self.key.get().expect("the map's descriptor was linked to its key")
    }

    #[inline]
    pub fn has_pointers(&self) -> bool {
        !self.pointers.is_empty()
    }

    /// The word that the VM stored for `selector`, or zero.
    #[inline]
    pub fn method(&self, selector: u32) -> usize {
        // SAFETY: descriptors stay on one thread, and no borrow of the table leaves this method or the next.
        let methods = unsafe { &*self.methods.get() };
        methods.get(selector as usize).copied().unwrap_or(0)
    }

    pub fn set_method(&self, selector: u32, word: usize) {
        // SAFETY: as in `method`.
        let methods = unsafe { &mut *self.methods.get() };
        if methods.len() <= selector as usize {
            methods.resize(selector as usize + 1, 0);
        }
        methods[selector as usize] = word;
        self.method_table[0].set(methods.as_ptr() as usize);
        self.method_table[1].set(methods.len());
    }
}

impl PartialEq for TypeDesc {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TypeDesc {}

impl std::hash::Hash for TypeDesc {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

impl fmt::Debug for TypeDesc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({} bytes)", self.kind, self.size)
    }
}

const _: () = assert!(std::mem::offset_of!(TypeDesc, id) == 12 && std::mem::offset_of!(TypeDesc, len) == 32);
