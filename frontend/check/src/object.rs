//! What names stand for.

use goesc_syntax::ast::{Block, Expr, FuncDecl};
use goesc_syntax::{Pos, Symbol, index_type};
use smallvec::SmallVec;

use crate::decl::DeclarationId;
use crate::{Constant, Name, PackageId, TypeId, TypeList};

index_type!(
    /// A declared thing. Every `_` has an object of its own, except on the left of `=` and `:=`.
    ObjectId
);

#[derive(Clone, Debug)]
pub struct Object {
    /// `_` for an unnamed parameter or result.
    pub name: Symbol,
    pub pos: Pos,
    /// `None` for what is predeclared.
    pub package: Option<PackageId>,
    /// A method's has no receiver. In generic code it may mention type parameters.
    pub ty: TypeId,
    pub kind: ObjectKind,
    pub(crate) used: bool,
    /// For package-level objects, imports and local types.
    pub(crate) declaration: Option<DeclarationId>,
}

#[derive(Clone, Debug)]
pub enum ObjectKind {
    Const(Constant),
    Type,
    /// A package-level variable.
    Global,
    /// A local variable, receiver, parameter or result.
    Local,
    /// A declared function or method: see [`Checker::func`](crate::Checker::func).
    Func,
    Builtin(Builtin),
    Nil,
    /// The name of an imported package.
    Import,
}

impl ObjectKind {
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Const(_) => "constant",
            Self::Type => "type",
            Self::Global => "package-level variable",
            Self::Local => "variable",
            Self::Func => "function",
            Self::Builtin(_) => "built-in",
            Self::Nil => "untyped nil",
            Self::Import => "package name",
        }
    }
}

macro_rules! builtins {
    ($($variant:ident $name:literal,)*) => {
        /// The predeclared functions, then those of package `unsafe`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Builtin { $($variant),* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Builtin::$variant => $name),* }
            }
        }
    };
}

builtins! {
    Append "append", Cap "cap", Clear "clear", Close "close", Complex "complex", Copy "copy", Delete "delete",
    Imag "imag", Len "len", Make "make", Max "max", Min "min", New "new", Panic "panic", Print "print",
    Println "println", Real "real", Recover "recover",
    Add "Add", Alignof "Alignof", Offsetof "Offsetof", Sizeof "Sizeof", Slice "Slice", SliceData "SliceData",
    String "String", StringData "StringData",
}

impl Builtin {
    pub fn is_unsafe(self) -> bool {
        self >= Self::Add
    }
}

/// A declared function or method.
#[derive(Clone, Debug)]
pub struct Func<'a> {
    /// In a library its `body` is `None`, even if there is one.
    pub decl: &'a FuncDecl<'a>,
    pub has_body: bool,
    /// Set once the body is checked.
    pub body: Option<&'a Block<'a>>,
    /// `T` or `*T`, with `type_params` as the arguments of a generic `T`.
    pub receiver: Option<TypeId>,
    /// The function's own, or for a method those of its receiver's declaration.
    pub type_params: TypeList,
}

/// Field indices. Each step but the first enters an embedded field, through a pointer if that is one.
pub type FieldPath = SmallVec<[u32; 4]>;

/// A method, as found from some type.
#[derive(Clone, Debug)]
pub struct Method {
    pub name: Name,
    /// A function type without the receiver, and with `type_args` applied.
    pub ty: TypeId,
    /// The embedded fields that lead to `owner`; empty unless the method is promoted.
    pub path: FieldPath,
    /// The defined type, interface or type parameter that has the method. Never a pointer.
    pub owner: TypeId,
    /// The declaration; `None` if `owner` is an interface or a type parameter.
    pub func: Option<ObjectId>,
    /// The arguments for the declaration's `type_params`.
    pub type_args: TypeList,
    pub pointer_receiver: bool,
}

/// What `x.name` selects, where `x` isn't a package. A pointer `x` is followed first.
#[derive(Clone, Debug)]
pub enum Selection {
    /// The path ends with the field's own index.
    Field(FieldPath),
    /// A method of a value, called or not.
    Method(Method),
    /// `T.name` or `(*T).name`.
    MethodExpr(Method),
}

/// `var targets = value` at package level. There are several targets only if `value` has several results.
#[derive(Clone, Debug)]
pub struct Initializer<'a> {
    pub targets: SmallVec<[ObjectId; 2]>,
    pub value: &'a Expr<'a>,
}
