//! All that a running program may ask of the front end and the compiler.
//!
//! Functions are checked and compiled at their first calls, and `reflect` makes new types, so both stay at hand for the
//! whole run. Only this module can change them.

use std::rc::Rc;

use goesc_analysis::{EscapeMode, Plan, Program, Rule};
use goesc_check::{Checked, Method, Name, Origin, PackageId, TypeId, TypeStyle, Types};
use goesc_code::probes::{Probe, ProbeId};
use goesc_code::{Bytecode, Source, Statics};
use goesc_compiler::{CompileError, Compiler, StoredCode};
use goesc_ir::{FuncId, Ir, MethodName, SiteId};
use goesc_runtime::Type;
use goesc_syntax::{SourceMap, Symbol};
use hashbrown::HashMap;

use crate::Options;

pub struct FrontEnd<'a> {
    program: Program<'a>,
    compiler: Compiler,
    /// With it, a function may have two ids, and only the canonical one may leave this module.
    stored: Option<StoredCode>,
    /// Whether one type is assignable to another, and whether convertible. `reflect` asks at every `Set` and `Call`.
    relations: [HashMap<(TypeId, TypeId), bool>; 2],
}

/// The type that a descriptor was made for.
pub fn type_id(ty: Type) -> TypeId {
    TypeId(ty.id)
}

/// Functions.
impl<'a> FrontEnd<'a> {
    pub fn new(mut program: Program<'a>, options: &Options) -> Self {
        let compiler = Compiler::new(goesc_compiler::Options {
            counts_frame_objects: options.statistics,
            poisons_frames: options.verify,
            collects_after_calls: options.is_strictest(),
            names_registers: options.leaks,
            marks_ends_of_calls: options.lifetimes,
            has_probes: options.trace.is_some(),
        });
        let stored = StoredCode::for_run(&compiler, &mut program);
        FrontEnd { program, compiler, stored, relations: Default::default() }
    }

    pub fn into_program(self) -> Program<'a> {
        self.program
    }

    pub fn ir(&self) -> &Ir {
        self.program.ir()
    }

    pub fn sources(&self) -> &'a SourceMap {
        self.program.sources()
    }

    /// What a run calls, in order: the initialisers, then `main`.
    pub fn entry(&mut self, options: &Options) -> Checked<Vec<FuncId>> {
        // A pointer into a slot looks sound again as soon as the next call or iteration reuses it. So the strictest
        // runs use only regions, whose memory is kept out of use once they end.
        if options.is_strictest() {
            self.program.forgo_slots();
        }
        match &mut self.stored {
            Some(stored) => stored.entry(&mut self.program),
            None => self.program.entry(),
        }
    }

    /// Whether the user's code imports a package that writes heap profiles, which need each site's counts from the start.
    pub fn may_read_heap_profile(&self) -> bool {
        ["runtime/pprof", "net/http/pprof"].iter().any(|path| self.program.checker().is_imported_by_user(path))
    }

    pub fn runtime_func(&mut self, name: &str) -> Checked<FuncId> {
        let func = self.program.library_func("runtime", name)?.expect("package runtime has what the machine calls");
        Ok(self.canonical(func))
    }

    /// The method whose first parameter is the data word of an interface that holds a `ty`.
    pub fn method(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        self.program.method(ty, name).map(|func| self.canonical(func))
    }

    /// The same, with a first parameter of type `ty`.
    pub fn method_expression(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        self.program.method_expression(ty, name).map(|func| self.canonical(func))
    }

    fn canonical(&mut self, func: FuncId) -> FuncId {
        self.stored.as_mut().map_or(func, |stored| stored.canonical(self.program.lowerer_mut(), func))
    }

    pub fn is_user_code(&self, func: FuncId) -> bool {
        self.program.is_user_code(func)
    }

    pub fn compile(&mut self, source: Source) -> Result<Bytecode, CompileError> {
        match &mut self.stored {
            Some(stored) => stored.compile(&mut self.compiler, &mut self.program, source),
            None => self.compiler.compile(&mut self.program, source),
        }
    }

    /// Each function that has closures, with their layout and the offset in it of each capture.
    pub fn closures(&self) -> impl Iterator<Item = (FuncId, Type, &[usize])> {
        self.compiler.closures()
    }

    pub fn probe(&self, id: ProbeId) -> &Probe {
        self.compiler.probe(id)
    }

    /// The package that is being run.
    pub fn root(&self) -> PackageId {
        self.program.root()
    }

    pub fn origin(&self, package: PackageId) -> Origin {
        self.program.checker().origin(package)
    }

    /// What the ids in compiled code stand for.
    pub fn statics(&self) -> &Statics {
        self.compiler.statics()
    }
}

/// Placement.
impl FrontEnd<'_> {
    pub fn is_precise(&self) -> bool {
        self.program.options().escape == EscapeMode::Precise
    }

    /// Whether Go would have made the site's object at link time.
    pub fn is_static_data(&self, site: SiteId) -> bool {
        self.program.go_rule(site) == Some(Rule::StaticData)
    }

    pub fn plan(&self, source: Source) -> Option<&Plan> {
        goesc_compiler::plan_of(&self.program, source)
    }

    /// What the function does that the precise analysis has ruled out.
    pub fn oversight(&self, func: FuncId) -> Option<String> {
        self.program.oversight(func)
    }

    /// How many nested calls of the function may share a frame in `go` mode.
    pub fn most_calls_in_a_frame(&self, func: FuncId) -> usize {
        goesc_compiler::most_calls_in_a_frame(&self.program, func)
    }
}

/// Types.
impl FrontEnd<'_> {
    pub fn types(&self) -> &Types {
        self.program.types()
    }

    /// Makes a type that the source may not mention.
    pub fn intern(&mut self, build: impl FnOnce(&mut Types) -> TypeId) -> TypeId {
        build(self.program.types_mut())
    }

    pub fn descriptor(&mut self, ty: TypeId) -> Type {
        self.compiler.descriptor(self.program.types(), ty)
    }

    /// As `reflect` and panics write it.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.types().display(ty, TypeStyle::Reflect)
    }

    /// The exported methods come first.
    pub fn method_set(&mut self, ty: TypeId) -> Rc<[Method]> {
        self.program.checker_mut().method_set(ty)
    }

    /// The signature of an exported method.
    pub fn method_type(&mut self, ty: TypeId, name: &str) -> Option<TypeId> {
        self.program.checker_mut().find_method(ty, Name::exported(Symbol::new(name))).map(|method| method.ty)
    }

    /// A method of `interface` that `ty` lacks.
    pub fn missing_method(&mut self, ty: TypeId, interface: TypeId) -> Option<Symbol> {
        self.program.checker_mut().missing_method(ty, interface).map(|name| name.symbol)
    }

    pub fn is_assignable(&mut self, from: TypeId, to: TypeId) -> bool {
        *self.relations[0].entry((from, to)).or_insert_with(|| self.program.checker_mut().is_assignable(from, to))
    }

    pub fn is_convertible(&mut self, from: TypeId, to: TypeId) -> bool {
        *self.relations[1].entry((from, to)).or_insert_with(|| self.program.checker_mut().is_convertible(from, to))
    }

    /// The package that an unexported name with this path belongs to.
    pub fn package_at(&mut self, path: Symbol) -> PackageId {
        self.program.checker_mut().package_at(path)
    }
}
