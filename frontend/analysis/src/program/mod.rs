//! The program under compilation: checked, lowered and analysed piece by piece as its functions are asked for.

mod answers;
mod demand;
mod order;
mod place;
mod whole;

use std::cell::RefCell;

use goesc_check::{Checked, Checker, Loader, Origin, PackageId, PackageSource, TypeId, Types};
use goesc_ir::{FuncId, FuncKind, Ir, KnownStarters, LastingFunc, Lowerer, MethodName, SiteId};
use goesc_syntax::{Id, IdVec, Parser, SourceMap, Symbol};
use hashbrown::HashMap;

use crate::escape::Escapes;
use crate::go_rules::Decisions;
use crate::inline::Inliner;
use crate::messages::Message;
use crate::survey::{Facts, stands_alone};
pub use demand::{Demand, ENTRIES_IN_FRAME};
use order::Order;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EscapeMode {
    /// Whatever Go's analysis would judge goes to the heap.
    Off,
    /// The placements of the Go compiler.
    #[default]
    Go,
    /// Those, and what a whole-program analysis keeps off the heap besides.
    Precise,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub escape: EscapeMode,
    pub inlining: bool,
    /// Off under `-N`.
    pub optimising: bool,
    /// How many times `-m` was given.
    pub verbosity: u8,
    /// As in `tool compile`, where functions may lack a body.
    pub compile_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { escape: EscapeMode::Go, inlining: true, optimising: true, verbosity: 0, compile_only: false }
    }
}

pub struct Program<'a> {
    pub(crate) lowerer: Lowerer<'a>,
    options: Options,
    root: PackageId,
    pub(crate) inliner: Inliner,
    order: Order,
    facts: Facts,
    pub(crate) escapes: Escapes,
    decisions: Decisions,
    /// The summary that each function's own body has, which a recorded one may differ from.
    actual: IdVec<FuncId, Box<[crate::Leaks]>>,
    messages: Vec<Message>,
    precise: crate::precise::Findings,
    is_analysed_whole: bool,
    /// The packages whose tests `main` runs.
    tested: Vec<PackageId>,
    /// Filled a function at a time, when asked.
    site_texts: RefCell<HashMap<SiteId, String>>,
}

impl<'a> Program<'a> {
    /// Parses and checks the package `root`, and the user's packages that it imports.
    pub fn new(
        parser: &'a Parser<'a>,
        loader: Box<dyn Loader + 'a>,
        root: PackageSource,
        options: Options,
    ) -> Checked<Self> {
        let mut checker = Checker::new(parser, loader, goesc_check::Options { compile_only: options.compile_only });
        let root = checker.check_package(root)?;
        let (order, facts, escapes, decisions, actual, messages, precise, site_texts) = Default::default();
        let lowerer = Lowerer::new(checker);
        let inliner = Inliner::new(root, options);
        Ok(Self {
            lowerer,
            options,
            root,
            inliner,
            order,
            facts,
            escapes,
            decisions,
            actual,
            messages,
            precise,
            is_analysed_whole: false,
            tested: Vec::new(),
            site_texts,
        })
    }

    /// Chooses, by path, the user's packages that `-m` and `-l` apply to. Otherwise that is the root package alone.
    /// Call this before any function is prepared.
    pub fn apply_flags_to(&mut self, is_chosen: impl Fn(Symbol) -> bool) -> Checked<()> {
        let mut packages = self.user_packages()?;
        packages.retain(|&package| is_chosen(self.types().package(package).path));
        self.inliner.subjects = packages;
        Ok(())
    }

    /// The root package, and those of the user's that it imports.
    pub fn user_packages(&mut self) -> Checked<Vec<PackageId>> {
        let checker = &mut self.lowerer.checker;
        let (mut packages, mut next) = (vec![self.root], 0);
        while let Some(&package) = packages.get(next) {
            let mut imports = checker.imports(package)?;
            imports.retain(|import| checker.origin(*import) == Origin::User && !packages.contains(import));
            packages.append(&mut imports);
            next += 1;
        }
        Ok(packages)
    }

    /// Makes a function and its closures ready to compile: lowered, inlined into, and with every site placed.
    /// The functions that it calls go first, as far as the analysis needs to read them.
    pub fn prepare(&mut self, mut func: FuncId) -> Checked<()> {
        while let Some(parent) = self.ir().funcs[func].parent
            && !stands_alone(&self.ir().funcs[func])
        {
            func = parent;
        }
        self.prepare_callees_first(func)
    }

    /// Prepares all of the packages that the flags apply to, with the instances of the user's generic functions that it uses.
    /// Returns those functions, closures included.
    pub fn prepare_user_code(&mut self) -> Checked<Vec<FuncId>> {
        let subjects = self.inliner.subjects.clone();
        for &package in &subjects {
            for func in self.lowerer.package_funcs(package)? {
                self.prepare(func)?;
            }
        }
        // Preparing an instance may call for more.
        let (mut next, mut next_types) = (0, vec![0; subjects.len()]);
        loop {
            if self.options.verbosity > 0 {
                self.analyse_orphans()?;
                for (&package, next_type) in subjects.iter().zip(&mut next_types) {
                    self.lowerer.instantiate_methods(package, next_type);
                }
            }
            let id = FuncId::from_index(next);
            let Some(func) = self.ir().funcs.get(id) else { break };
            if func.instance && self.is_reported(id) {
                if self.options.verbosity > 0 && self.options.inlining && func.kind == FuncKind::Declared {
                    self.lowerer.instance_entry(id);
                }
                self.prepare(id)?;
            }
            next += 1;
        }
        self.place_for_mode()?;
        Ok(self.ir().funcs.ids().filter(|&func| self.is_reported(func) && self.is_prepared(func)).collect())
    }

    /// What a run calls, in order: the initialisers, then `main`.
    pub fn entry(&mut self) -> Checked<Vec<FuncId>> {
        self.entry_knowing(&mut |_, _| Ok(None))
    }

    pub fn entry_knowing(&mut self, known: &mut KnownStarters<'_, 'a>) -> Checked<Vec<FuncId>> {
        let entry = self.lowerer.entry_knowing(self.root, known)?;
        self.place_for_mode()?;
        Ok(entry)
    }

    /// A package-level function that isn't generic, exported or not.
    pub fn library_func(&mut self, path: &str, name: &str) -> Checked<Option<FuncId>> {
        self.lowerer.library_func(path, name)
    }

    /// A method of the dynamic type `ty`, as a function whose first parameter is an interface's data word.
    pub fn method(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        self.lowerer.method(ty, name)
    }

    /// The same, with a first parameter of type `ty`.
    pub fn method_expression(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        self.lowerer.method_expression(ty, name)
    }

    pub fn find_func(&mut self, name: &LastingFunc) -> Checked<FuncId> {
        let LastingFunc::Closure { parent, number } = name else { return self.lowerer.find_func(name) };
        let parent = self.find_func(parent)?;
        self.prepare(parent)?;
        Ok(self.lowerer.closures(parent)[*number])
    }

    /// Whether the user wrote it. The wrappers of methods have no source.
    pub fn is_user_code(&self, func: FuncId) -> bool {
        self.has_source(func) && self.origin(func) == Origin::User
    }

    /// Whether `-m` speaks of it. As in Go, that is the package being built and the generic code that it instantiates.
    fn is_reported(&self, id: FuncId) -> bool {
        let func = &self.ir().funcs[id];
        self.has_source(id) && self.inliner.subjects.contains(&func.package) || func.instance && self.is_user_code(id)
    }

    fn has_source(&self, func: FuncId) -> bool {
        self.ir().funcs[func].pos.is_known()
    }

    fn origin(&self, func: FuncId) -> Origin {
        self.checker().origin(self.ir().funcs[func].package)
    }

    /// The `-m` lines of the functions that have been prepared, callees first.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn root(&self) -> PackageId {
        self.root
    }

    pub fn ir(&self) -> &Ir {
        &self.lowerer.ir
    }

    pub fn lowerer_mut(&mut self) -> &mut Lowerer<'a> {
        &mut self.lowerer
    }

    pub fn types(&self) -> &Types {
        &self.lowerer.checker.types
    }

    pub fn types_mut(&mut self) -> &mut Types {
        &mut self.lowerer.checker.types
    }

    pub fn sources(&self) -> &'a SourceMap {
        self.checker().parser().sources()
    }

    pub fn checker(&self) -> &Checker<'a> {
        &self.lowerer.checker
    }

    pub fn checker_mut(&mut self) -> &mut Checker<'a> {
        &mut self.lowerer.checker
    }
}
