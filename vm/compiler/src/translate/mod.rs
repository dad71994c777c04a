//! Turns the typed IR of one function into a graph of instructions.
//!
//! A small value is split into its scalar words, one register each. A larger one stays in memory. A variable whose
//! address is needed is reached only through a pointer, wherever it was placed, so frame and heap objects differ in
//! nothing but the instruction that makes them, and a frame object is live exactly while a pointer to it is.

mod allocation;
mod assignment;
mod buffers;
mod builder;
mod builtins;
mod calls;
mod channels;
mod comparison;
mod constants;
mod conversion;
mod expression;
mod function;
mod interfaces;
mod leaves;
mod literals;
mod loops;
mod maps;
mod names;
mod operators;
mod place;
mod probes;
mod regions;
mod slices;
mod statement;
mod survey;
mod switch;
mod thunks;
mod value;

use goesc_analysis::Program;
use goesc_check::{Checked, TypeId, Types};
use goesc_code::graph::{Arg, BlockId, Graph, Reg};
use goesc_code::{Source, Static};
use goesc_ir::{Expr, FuncId, Ir, LabelId, SiteId, VarId};
use goesc_runtime::Type;
use hashbrown::HashMap;

use crate::Compiler;
use builder::Builder;
pub use constants::integer_constant;
pub use leaves::LeafCache;
pub use maps::GROUP_ENTRIES;
pub use regions::plan_of;
use survey::Survey;
use value::{Storage, Values};

/// Makes the graph of a function. All that it leaves behind is in caches, so the same graph can be made again.
pub fn translate(compiler: &mut Compiler, program: &mut Program, source: Source) -> Checked<Graph> {
    let survey = source.func().map_or(Ok(Survey::default()), |func| Survey::of(program, func))?;
    if let Source::Go(func) = source {
        program.plan_entry(func);
    }
    let mut translator = Translator {
        compiler,
        program,
        ir: program.ir(),
        types: program.types(),
        survey,
        builder: Builder::new(),
        vars: HashMap::new(),
        inlined_vars: HashMap::new(),
        labels: HashMap::new(),
        evaluated: HashMap::new(),
        results: Vec::new(),
        converted_pointers: Vec::new(),
        entry_flags: Vec::new(),
        buffers: HashMap::new(),
        merged: HashMap::new(),
        regions: regions::Regions::default(),
        probes: probes::Probes::default(),
    };
    translator.regions.plan = plan_of(program, source);
    match source {
        Source::Go(func) | Source::Version(func, _) => translator.function(func),
        Source::Launcher => translator.launcher(),
        Source::ReflectCaller(signature) => translator.reflect_caller(signature),
        Source::ReflectCallee(signature) => translator.reflect_callee(signature),
    }
    if let (Some(func), true) = (source.func(), translator.compiler.options.names_registers) {
        translator.name_registers(func);
    }
    Ok(translator.builder.finish(&translator.entry_flags))
}

struct Translator<'t, 'a> {
    compiler: &'t mut Compiler,
    program: &'t Program<'a>,
    ir: &'t Ir,
    types: &'t Types,
    survey: Survey,
    builder: Builder,
    vars: HashMap<VarId, Storage>,
    /// The callee that each inlined variable came from, if registers are to be named.
    inlined_vars: HashMap<VarId, FuncId>,
    labels: HashMap<LabelId, BlockId>,
    /// The values of the calls that were made ahead of the expression that holds them.
    evaluated: HashMap<*const Expr, Values>,
    /// The function's results, each with the caller's memory for it if it is large.
    results: Vec<(VarId, Option<Reg>)>,
    /// The pointers that have become `uintptr`s, for a call that must keep them alive.
    converted_pointers: Vec<Arg>,
    /// Registers that are zero when the function starts.
    entry_flags: Vec<Reg>,
    /// The address of each buffer for `append`.
    buffers: HashMap<SiteId, Reg>,
    /// Each object that variables share, with the bytes of it that are still to be declared.
    merged: HashMap<SiteId, (Arg, u64)>,
    regions: regions::Regions<'t>,
    probes: probes::Probes,
}

impl Translator<'_, '_> {
    fn descriptor(&mut self, ty: TypeId) -> Type {
        self.compiler.descriptor(self.types, ty)
    }

    fn static_arg(&mut self, wanted: Static) -> Arg {
        self.compiler.statics.intern(wanted).into()
    }

    fn type_arg(&mut self, ty: TypeId) -> Arg {
        let descriptor = self.descriptor(ty);
        self.static_arg(Static::Type(descriptor))
    }

    fn size_of(&self, ty: TypeId) -> u64 {
        self.types.size_of(ty.defaulted())
    }

    fn elem(&self, ty: TypeId) -> TypeId {
        self.types.elem(ty).expect("the checker allows this only on a type with elements")
    }
}
