//! Packages and their declarations.

mod collect;
mod cycles;
mod directives;
mod functions;
mod imports;
mod init_order;
mod interfaces;
mod links;
mod outlined;
mod resolve;
mod snippets;
mod type_expr;

use std::rc::Rc;

use goesc_syntax::ast::{Directive, Expr, File, Import, TypeSpec, VarSpec};
use goesc_syntax::{FileId, SkimmedDecl, Span, Symbol, index_type};
use hashbrown::HashMap;

use crate::{Checker, Digest, Func, GoVersion, ObjectId, Origin, PackageId, TypeId, TypeKind, TypeList};

index_type!(DeclarationId);

pub(crate) struct Package<'a> {
    pub origin: Origin,
    /// Whether it is parsed and checked in full, rather than skimmed.
    pub whole: bool,
    /// Whether its imports are being loaded, so that to import it now makes a cycle.
    pub importing: bool,
    /// Whether it had errors, which its importers need not hear more of.
    pub broken: bool,
    /// A library's files.
    pub files: Vec<FileId>,
    /// While there is any, the scope and the lists below have only what has been read.
    pub unread: Option<outlined::Unread>,
    pub scope: HashMap<Symbol, ObjectId>,
    /// All that it declares at the top level, methods included, in source order.
    pub members: Vec<ObjectId>,
    /// The number for the next member that is collected.
    pub next_member: u32,
    pub init_functions: Vec<ObjectId>,
    pub imports: Vec<ObjectId>,
    pub trees: Vec<&'a File<'a>>,
    pub variable_order: Option<Vec<ObjectId>>,
    pub local_types: u32,
    pub digest: Option<Digest<'static>>,
}

pub(crate) struct FileScope {
    pub package: PackageId,
    pub version: GoVersion,
    /// Whether `version` comes from a `//go:build` line.
    pub declares_version: bool,
    pub is_overlay: bool,
    pub is_snippet: bool,
    pub imports: HashMap<Symbol, ObjectId>,
    /// Imports that may provide a name which `imports` lacks: dot imports, and a library's that give no name.
    pub searched: Vec<ObjectId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    #[default]
    Waiting,
    Running,
    Done,
}

pub(crate) struct Declaration<'a> {
    pub file: FileId,
    pub source: Source<'a>,
    pub directives: &'a [Directive<'a>],
    pub is_local: bool,
    /// For a member of a package, how many names the source declares before it.
    pub number: u32,
    /// Whether it is in a cycle that has been reported.
    pub is_cyclic: bool,
    /// Of finding the object's type, and a constant's value.
    pub header: Progress,
    /// Of checking a body, an initialiser, or a defined type's underlying type.
    pub contents: Progress,
    /// The variables and functions of its package that it mentions.
    pub references: Vec<ObjectId>,
    /// A type's methods.
    pub methods: Vec<ObjectId>,
    /// A function body that is still to be parsed.
    pub unparsed_body: Option<Span>,
}

impl Declaration<'_> {
    /// Whether it is a function with a body, parsed or not.
    pub fn has_body(&self) -> bool {
        if let Source::Func(func) = &self.source { func.has_body } else { self.unparsed_body.is_some() }
    }
}

#[derive(Clone)]
pub(crate) enum Source<'a> {
    /// Not parsed yet. The names that it declares have consecutive objects, from `first`.
    Skimmed {
        decl: &'a SkimmedDecl<'a>,
        first: ObjectId,
    },
    /// It failed to parse.
    Broken,
    Const(ConstSource<'a>),
    /// The spec's names have consecutive objects, from `first`.
    Var {
        spec: &'a VarSpec<'a>,
        first: ObjectId,
    },
    Type {
        spec: &'a TypeSpec<'a>,
        params: Option<TypeList>,
    },
    Func(Func<'a>),
    /// `package` is `None` until it is loaded, and if that fails.
    Import {
        import: &'a Import<'a>,
        package: Option<PackageId>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct ConstSource<'a> {
    pub ty: Option<&'a Expr<'a>>,
    pub value: Option<&'a Expr<'a>>,
    pub iota: u32,
    /// Whether the type and the value are repeated from an earlier line.
    pub repeated: bool,
}

/// What the checker keeps about the declaration of a defined type.
#[derive(Default)]
pub(crate) struct Defined {
    /// `None` for predeclared types.
    pub object: Option<ObjectId>,
    /// Of making sure that it doesn't contain itself.
    pub finiteness: Progress,
    /// The places of the type parameters that it contains, rather than points to.
    pub contained_params: Rc<[usize]>,
}

impl<'a> Checker<'a> {
    pub(crate) fn add_declaration(&mut self, object: ObjectId, source: Source<'a>) {
        self.objects[object].declaration = Some(self.declarations.push(Declaration {
            file: self.context.file,
            source,
            directives: &[],
            is_local: self.context.function.is_some(),
            number: 0,
            is_cyclic: false,
            header: Progress::Waiting,
            contents: Progress::Waiting,
            references: Vec::new(),
            methods: Vec::new(),
            unparsed_body: None,
        }));
    }

    pub(crate) fn declaration(&self, object: ObjectId) -> &Declaration<'a> {
        &self.declarations[self.objects[object].declaration.expect("the object has a declaration")]
    }

    pub(crate) fn declaration_mut(&mut self, object: ObjectId) -> &mut Declaration<'a> {
        &mut self.declarations[self.objects[object].declaration.expect("the object has a declaration")]
    }

    pub(crate) fn is_alias(&self, object: ObjectId) -> bool {
        matches!(self.declaration(object).source, Source::Type { spec, .. } if spec.is_alias)
    }

    /// The object that declares a defined type.
    pub(crate) fn type_object(&self, ty: TypeId) -> Option<ObjectId> {
        if let TypeKind::Named { decl, .. } = self.types.kind(ty) { self.defined[*decl].object } else { None }
    }

    /// The type parameters of a resolved generic type, alias or function; not those of a method's receiver.
    pub(crate) fn own_type_params(&self, object: ObjectId) -> Option<&TypeList> {
        match &self.declarations[self.objects[object].declaration?].source {
            Source::Type { params, .. } => params.as_ref(),
            Source::Func(func) if func.decl.receiver.is_none() && !func.type_params.is_empty() => {
                Some(&func.type_params)
            }
            _ => None,
        }
    }
}
