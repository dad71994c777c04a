//! The shapes that a type can have.

use std::cmp::Ordering;
use std::rc::Rc;

pub use goesc_syntax::ast::ChanDir;
use goesc_syntax::{Pos, Symbol, index_type};

index_type!(
    /// An interned type. Two types are identical exactly when their ids are equal.
    TypeId
);
index_type!(
    /// A package, user code or library.
    PackageId
);
index_type!(
    /// The declaration of a defined type, which all its instances share.
    DeclId
);
index_type!(
    /// A type parameter.
    ParamId
);

pub type TypeList = Rc<[TypeId]>;

macro_rules! basic_types {
    ($($variant:ident $constant:ident $name:literal $size:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Basic { $($variant),* }

        impl Basic {
            pub const ALL: &[Basic] = &[$(Basic::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Basic::$variant => $name),* }
            }

            /// The size in bytes; 0 for the untyped kinds.
            pub fn size(self) -> u64 {
                match self { $(Basic::$variant => $size),* }
            }
        }

        impl TypeId { $(pub const $constant: TypeId = TypeId(Basic::$variant as u32);)* }
    };
}

basic_types! {
    Invalid INVALID "invalid type" 0,
    Bool BOOL "bool" 1,
    Int INT "int" 8,
    Int8 INT8 "int8" 1,
    Int16 INT16 "int16" 2,
    Int32 INT32 "int32" 4,
    Int64 INT64 "int64" 8,
    Uint UINT "uint" 8,
    Uint8 UINT8 "uint8" 1,
    Uint16 UINT16 "uint16" 2,
    Uint32 UINT32 "uint32" 4,
    Uint64 UINT64 "uint64" 8,
    Uintptr UINTPTR "uintptr" 8,
    Float32 FLOAT32 "float32" 4,
    Float64 FLOAT64 "float64" 8,
    Complex64 COMPLEX64 "complex64" 8,
    Complex128 COMPLEX128 "complex128" 16,
    String STRING "string" 16,
    UnsafePointer UNSAFE_POINTER "unsafe.Pointer" 8,
    UntypedBool UNTYPED_BOOL "untyped bool" 0,
    UntypedInt UNTYPED_INT "untyped int" 0,
    UntypedRune UNTYPED_RUNE "untyped rune" 0,
    UntypedFloat UNTYPED_FLOAT "untyped float" 0,
    UntypedComplex UNTYPED_COMPLEX "untyped complex" 0,
    UntypedString UNTYPED_STRING "untyped string" 0,
    UntypedNil UNTYPED_NIL "untyped nil" 0,
}

impl TypeId {
    pub const BYTE: TypeId = TypeId::UINT8;
    pub const RUNE: TypeId = TypeId::INT32;
    /// The empty tuple: the type of a call without results.
    pub const VOID: TypeId = TypeId(Basic::ALL.len() as u32);
    /// `interface{}`.
    pub const ANY: TypeId = TypeId(Self::VOID.0 + 1);
    pub const ERROR: TypeId = TypeId(Self::VOID.0 + 2);
    pub const COMPARABLE: TypeId = TypeId(Self::VOID.0 + 3);
    /// `[]byte`.
    pub const BYTES: TypeId = TypeId(Self::VOID.0 + 4);

    pub fn is_untyped(self) -> bool {
        (Self::UNTYPED_BOOL..=Self::UNTYPED_NIL).contains(&self)
    }

    /// The type that an untyped value takes where nothing asks for another; any other type itself.
    pub fn defaulted(self) -> TypeId {
        match self {
            Self::UNTYPED_BOOL => Self::BOOL,
            Self::UNTYPED_INT => Self::INT,
            Self::UNTYPED_RUNE => Self::RUNE,
            Self::UNTYPED_FLOAT => Self::FLOAT64,
            Self::UNTYPED_COMPLEX => Self::COMPLEX128,
            Self::UNTYPED_STRING => Self::STRING,
            _ => self,
        }
    }
}

impl Basic {
    pub fn id(self) -> TypeId {
        TypeId(self as u32)
    }

    pub fn is_boolean(self) -> bool {
        matches!(self, Self::Bool | Self::UntypedBool)
    }

    /// Whether this is one of `int` to `int64`.
    pub fn is_signed(self) -> bool {
        (Self::Int..=Self::Int64).contains(&self)
    }

    pub fn is_unsigned(self) -> bool {
        (Self::Uint..=Self::Uintptr).contains(&self)
    }

    pub fn is_integer(self) -> bool {
        (Self::Int..=Self::Uintptr).contains(&self) || matches!(self, Self::UntypedInt | Self::UntypedRune)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64 | Self::UntypedFloat)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex64 | Self::Complex128 | Self::UntypedComplex)
    }

    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.is_float() || self.is_complex()
    }

    pub fn is_string(self) -> bool {
        matches!(self, Self::String | Self::UntypedString)
    }

    pub fn is_ordered(self) -> bool {
        self.is_integer() || self.is_float() || self.is_string()
    }

    /// Whether a constant can have this type.
    pub fn is_constant_type(self) -> bool {
        self.is_boolean() || self.is_numeric() || self.is_string()
    }
}

/// A type's structure. Aliases and parameter names leave no trace in it. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Basic(Basic),
    Pointer(TypeId),
    Slice(TypeId),
    Array {
        elem: TypeId,
        len: u64,
    },
    Map {
        key: TypeId,
        value: TypeId,
    },
    Chan {
        dir: ChanDir,
        elem: TypeId,
    },
    Struct(Rc<[Field]>),
    Func(Signature),
    Interface(Rc<Interface>),
    /// The results of a call that has none or several. It is laid out like a struct.
    Tuple(TypeList),
    /// A defined type. `args` match the declaration's `params`, and are empty unless it is generic.
    Named {
        decl: DeclId,
        args: TypeList,
    },
    /// A type parameter, which is its own underlying type.
    Param(ParamId),
}

/// A field or method name. Unexported names of different packages differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub symbol: Symbol,
    /// `None` exactly when the name is exported.
    pub package: Option<PackageId>,
}

impl Name {
    /// The name `symbol` as written in `package`.
    pub fn new(symbol: Symbol, package: PackageId) -> Self {
        Self { symbol, package: (!symbol.is_exported()).then_some(package) }
    }

    pub fn exported(symbol: Symbol) -> Self {
        Self { symbol, package: None }
    }

    pub fn is_exported(self) -> bool {
        self.package.is_none()
    }
}

/// The order of method sets: exported names first, then alphabetical.
impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |name: &Self| (name.package.is_some(), name.symbol.as_str(), name.package);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: TypeId,
    pub embedded: bool,
    /// `None` for an empty tag too.
    pub tag: Option<Rc<[u8]>>,
}

/// A function type, without a receiver.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// If `variadic`, the last one is the slice type.
    pub params: TypeList,
    pub results: TypeList,
    pub variadic: bool,
}

/// An interface with its embedded elements merged in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interface {
    /// Sorted by name.
    pub methods: Vec<InterfaceMethod>,
    /// Whether it embeds `comparable`.
    pub comparable: bool,
    /// The union that a constraint restricts its types to, in the order of their ids; `None` admits all.
    pub terms: Option<Vec<Term>>,
}

impl Interface {
    /// Puts the methods and terms in their order, so that identical interfaces are equal.
    pub(super) fn into_kind(mut self) -> TypeKind {
        self.methods.sort_by_key(|method| method.name);
        if let Some(terms) = &mut self.terms {
            terms.sort_unstable();
            terms.dedup();
        }
        TypeKind::Interface(Rc::new(self))
    }

    /// Whether values can have this type; otherwise it is only a constraint.
    pub fn is_basic(&self) -> bool {
        !self.comparable && self.terms.is_none()
    }

    pub fn method(&self, name: Name) -> Option<&InterfaceMethod> {
        const SCAN_LIMIT: usize = 32;
        if self.methods.len() <= SCAN_LIMIT {
            return self.methods.iter().find(|method| method.name == name);
        }
        self.methods.binary_search_by(|method| method.name.cmp(&name)).ok().map(|index| &self.methods[index])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InterfaceMethod {
    pub name: Name,
    /// A function type.
    pub ty: TypeId,
}

/// `T`, or with `tilde` all types whose underlying type is `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub ty: TypeId,
    pub tilde: bool,
}

/// What the instances of a defined type share.
#[derive(Clone, Debug)]
pub struct NamedDecl {
    pub name: Symbol,
    /// `None` for `error` and `comparable`.
    pub package: Option<PackageId>,
    /// The type parameters of the enclosing function, then its own. So a type declared in a generic
    /// function is a different type in each instance of it.
    pub params: TypeList,
    /// How many of `params` belong to the enclosing function.
    pub outer_params: usize,
    /// 0 at package level; types declared in functions are numbered from 1 in each package.
    pub local_index: u32,
    /// The instance whose arguments are `params`.
    pub origin: TypeId,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeParam {
    pub name: Symbol,
    pub pos: Pos,
    /// An interface type, possibly a named one.
    pub constraint: TypeId,
}

#[derive(Clone, Copy, Debug)]
pub struct PackageName {
    /// The import path; `main` for a program.
    pub path: Symbol,
    pub name: Symbol,
}
