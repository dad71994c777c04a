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
mod expansion;
mod expression;
mod function;
mod interfaces;
mod literals;
mod loops;
mod maps;
mod operators;
mod place;
mod regions;
mod shape;
mod slices;
mod statement;
mod survey;
mod switch;
mod thunks;
mod value;

use goesc_analysis::Program;
use goesc_check::{TypeId, Types};
use goesc_ir::{Expr, FuncId, Ir, LabelId, SiteId, VarId};
use goesc_runtime::{Address, OutOfMemory, Type};
use hashbrown::HashMap;

use super::graph::{Arg, BlockId, Graph, Reg};
use crate::bytecode::{Code, Source};
use crate::machine::Descriptors;
use crate::options::Options;
use builder::Builder;
pub use shape::Shapes;
pub use survey::{Survey, calls_in_a_frame};
use value::{Storage, Values};

/// The parts of the machine that translation reads and adds to.
pub struct Context<'t, 'a> {
    pub program: &'t Program<'a>,
    pub options: &'t Options,
    pub code: &'t mut Code,
    pub descriptors: &'t mut Descriptors,
    pub shapes: &'t mut Shapes,
}

pub struct Translation {
    pub graph: Graph,
    /// The initialisers of the built-in packages' variables that the function mentions.
    pub initializers: Vec<FuncId>,
}

pub enum Failure {
    OutOfMemory,
    /// The function has no body, and is no native.
    MissingBody(FuncId),
}

/// `is_initializer` says that it initialises a variable of a built-in package.
pub fn translate(
    context: Context,
    source: &Source,
    survey: Survey,
    is_initializer: bool,
) -> Result<Translation, Failure> {
    let mut translator = Translator {
        ir: context.program.ir(),
        types: context.program.types(),
        context,
        survey,
        is_initializer,
        builder: Builder::new(),
        vars: HashMap::new(),
        labels: HashMap::new(),
        evaluated: HashMap::new(),
        results: Vec::new(),
        converted_pointers: Vec::new(),
        entry_flags: Vec::new(),
        buffers: HashMap::new(),
        merged: HashMap::new(),
        regions: regions::Regions::default(),
        exits: Vec::new(),
        loop_depth: 0,
        is_hot: false,
        budget: expansion::BUDGET,
        initializers: Vec::new(),
        failure: None,
    };
    match *source {
        Source::Go(func) => translator.function(func),
        Source::Launcher => translator.launcher(),
        Source::ReflectCaller(signature) => translator.reflect_caller(signature),
        Source::ReflectCallee(signature) => translator.reflect_callee(signature),
    }
    translator.divert_allocations();
    let Translator { mut builder, entry_flags, initializers, failure, .. } = translator;
    builder.zero_at_start(builder.graph.entry(), &entry_flags);
    failure.map_or_else(|| Ok(Translation { graph: builder.graph, initializers }), Err)
}

struct Translator<'t, 'a> {
    context: Context<'t, 'a>,
    ir: &'t Ir,
    types: &'t Types,
    survey: Survey,
    is_initializer: bool,
    builder: Builder,
    vars: HashMap<VarId, Storage>,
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
    /// Where `return` goes in each of the expanded calls that are being translated.
    exits: Vec<BlockId>,
    loop_depth: usize,
    is_hot: bool,
    /// How much more may be expanded.
    budget: usize,
    initializers: Vec<FuncId>,
    failure: Option<Failure>,
}

impl Translator<'_, '_> {
    fn descriptor(&mut self, ty: TypeId) -> Type {
        self.context.descriptors.get(self.types, ty)
    }

    fn type_arg(&mut self, ty: TypeId) -> Arg {
        Arg::address(self.descriptor(ty))
    }

    fn size_of(&self, ty: TypeId) -> u64 {
        self.types.size_of(ty.defaulted())
    }

    fn elem(&self, ty: TypeId) -> TypeId {
        self.types.elem(ty).expect("the checker allows this only on a type with elements")
    }

    /// Static memory as an operand. If the host refused it, translation goes on, and fails at its end.
    fn static_memory(&mut self, make: impl FnOnce(&mut Code) -> Result<Address, OutOfMemory>) -> Arg {
        let address = make(self.context.code).inspect_err(|_| self.failure = Some(Failure::OutOfMemory));
        Arg::address(address.unwrap_or_default())
    }
}
