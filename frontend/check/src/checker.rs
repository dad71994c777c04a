//! The checker's state, and the work that it puts off.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::rc::Rc;

use goesc_syntax::{Diagnostic, FileId, IdVec, Parser, Pos, Span, Symbol};
use hashbrown::HashMap;

use crate::decl::{Declaration, DeclarationId, Defined, FileScope, Package};
use crate::generics::Generics;
use crate::rules::Caches;
use crate::scope::Scopes;
use crate::{DeclId, Info, Loader, Object, ObjectId, ObjectKind, PackageId, TypeId, TypeList, Types};

/// Bounds the recursion. The parser limits each declaration, but one may wait for another, and that for a third.
const MAX_DEPTH: usize = 140_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Lets user functions lack a body, and `main` lack `func main`, as `tool compile` does.
    pub compile_only: bool,
}

pub struct Checker<'a> {
    pub types: Types,
    pub info: Info,
    pub(crate) parser: &'a Parser<'a>,
    pub(crate) loader: Box<dyn Loader + 'a>,
    pub(crate) options: Options,
    pub(crate) objects: IdVec<ObjectId, Object>,
    pub(crate) declarations: IdVec<DeclarationId, Declaration<'a>>,
    pub(crate) defined: IdVec<DeclId, Defined>,
    pub(crate) packages: IdVec<PackageId, Package<'a>>,
    pub(crate) packages_by_path: HashMap<Symbol, PackageId>,
    /// The packages before this one have had their imports loaded.
    pub(crate) next_to_load: PackageId,
    pub(crate) files: HashMap<FileId, FileScope>,
    /// By the object of the receiver's base type, and the method's name.
    pub(crate) methods: HashMap<(ObjectId, Symbol), ObjectId>,
    /// The symbol that a `//go:linkname` gives a function or variable in place of its own.
    pub(crate) links: BTreeMap<ObjectId, &'a str>,
    /// For a declaration in an overlay, the one of Go's whose place it takes.
    pub(crate) replaced: HashMap<ObjectId, ObjectId>,
    pub(crate) scopes: Scopes,
    pub(crate) context: Context,
    /// The declarations that are half resolved, each needed by the one before it.
    pub(crate) resolving: Vec<ObjectId>,
    /// How deep the checker has recursed, in expressions.
    pub(crate) depth: usize,
    /// Local variables that must turn out to be used.
    pub(crate) variables: Vec<ObjectId>,
    pub(crate) has_large_types: bool,
    pub(crate) generics: Generics,
    pub(crate) caches: Caches,
    pub(crate) errors: Vec<Diagnostic>,
    /// Errors that Go finds only in a program that is otherwise valid.
    pub(crate) late_errors: Vec<Diagnostic>,
    /// The errors of the functions that are wrong only inside their bodies.
    pub(crate) faulty_bodies: HashMap<ObjectId, Vec<Diagnostic>>,
    postponed: VecDeque<(Context, Task<'a>)>,
}

type Task<'a> = Box<dyn FnOnce(&mut Checker<'a>) + 'a>;

/// Where the code being checked stands.
#[derive(Clone)]
pub(crate) struct Context {
    pub file: FileId,
    pub package: PackageId,
    /// Whether this is a skimmed library.
    pub trusted: bool,
    /// Local names below this height belong to some other declaration, which is waiting for this one.
    pub scope_floor: usize,
    /// The package-level variable or function whose references decide the order of initialisation.
    pub owner: Option<ObjectId>,
    pub iota: Option<u32>,
    /// Takes the errors of a constant expression that is repeated from an earlier line.
    pub blame: Option<Span>,
    /// Those of the enclosing declared function.
    pub type_params: Option<TypeList>,
    pub function: Option<Rc<Function>>,
    /// Set by each call and receive, which keep `len` of an array from being constant.
    pub has_call: bool,
}

/// The function or function literal whose body is being checked.
pub(crate) struct Function {
    pub pos: Pos,
    pub results: TypeList,
    /// Empty if the results are unnamed.
    pub result_variables: Vec<ObjectId>,
}

impl Context {
    fn new(file: FileId, package: PackageId, trusted: bool, scope_floor: usize) -> Self {
        Self {
            file,
            package,
            trusted,
            scope_floor,
            owner: None,
            iota: None,
            blame: None,
            type_params: None,
            function: None,
            has_call: false,
        }
    }
}

impl<'a> Checker<'a> {
    pub fn new(parser: &'a Parser<'a>, loader: Box<dyn Loader + 'a>, options: Options) -> Self {
        let mut checker = Self {
            types: Types::new(),
            info: Info::default(),
            parser,
            loader,
            options,
            objects: IdVec::default(),
            declarations: IdVec::default(),
            defined: IdVec::default(),
            packages: IdVec::default(),
            packages_by_path: HashMap::new(),
            next_to_load: PackageId(0),
            files: HashMap::new(),
            methods: HashMap::new(),
            links: BTreeMap::new(),
            replaced: HashMap::new(),
            scopes: Scopes::default(),
            context: Context::new(FileId(u32::MAX), PackageId(0), true, 0),
            resolving: Vec::new(),
            depth: 0,
            variables: Vec::new(),
            has_large_types: false,
            generics: Generics::default(),
            caches: Caches::default(),
            errors: Vec::new(),
            late_errors: Vec::new(),
            faulty_bodies: HashMap::new(),
            postponed: VecDeque::new(),
        };
        checker.predeclare();
        checker
    }

    pub(crate) fn new_object(&mut self, name: Symbol, pos: Pos, ty: TypeId, kind: ObjectKind) -> ObjectId {
        let package = Some(self.context.package);
        self.objects.push(Object { name, pos, package, ty, kind, used: false, declaration: None })
    }

    /// Runs `work` at the top level of a file, whatever was being checked.
    pub(crate) fn in_file<T>(&mut self, file: FileId, work: impl FnOnce(&mut Self) -> T) -> T {
        let package = self.files[&file].package;
        self.in_context(Context::new(file, package, !self.packages[package].whole, self.scopes.height()), work)
    }

    pub(crate) fn in_context<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context, context);
        let result = self.in_scope(work);
        self.context = outer;
        result
    }

    /// Runs `work` one level of recursion down, unless the stack could run out.
    #[inline]
    pub(crate) fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth > MAX_DEPTH {
            return self.fail(span, "too long a chain of declarations that each need the next");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Applies a rule that only refuses programs, as soon as no declaration is half resolved.
    pub(crate) fn verify(&mut self, rule: impl FnOnce(&mut Self) + 'a) {
        match (self.context.trusted, self.resolving.is_empty()) {
            (true, _) => {}
            (false, true) => rule(self),
            (false, false) => self.postpone(rule),
        }
    }

    /// `task` will run in the present context, but without its local names.
    pub(crate) fn postpone(&mut self, task: impl FnOnce(&mut Self) + 'a) {
        self.postponed.push_back((self.context.clone(), Box::new(task)));
    }

    pub(crate) fn run_postponed(&mut self) {
        while let Some((context, task)) = self.postponed.pop_front() {
            self.in_context(Context { scope_floor: self.scopes.height(), ..context }, task);
        }
    }

    /// Finishes all that was put off, and gives every type its underlying type.
    pub(crate) fn complete(&mut self) {
        self.run_postponed();
        while self.errors.is_empty()
            && let Some(named) = self.types.pending.pop()
        {
            self.under(named);
            self.run_postponed();
        }
    }
}
