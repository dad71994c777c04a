//! Compiles a function to bytecode.
//!
//! ```text
//! typed IR → translate → graph → passes → graph → emit → bytecode
//! ```
//!
//! It needs no heap and no machine. Its result names addresses only as statics, and the machine links it.

#![forbid(unsafe_code)]

mod descriptors;
mod dominators;
mod emit;
mod listing;
mod passes;
mod stored;
mod translate;
mod verify;

use goesc_analysis::Program;
use goesc_check::{TypeId, Types};
use goesc_code::graph::Graph;
use goesc_code::probes::{Probe, ProbeId};
use goesc_code::{Bytecode, Source, Statics};
use goesc_ir::FuncId;
use goesc_runtime::Type;
use goesc_syntax::{Diagnostic, IdVec};

use descriptors::Descriptors;
pub use listing::Listing;
use passes::PASSES;
use passes::inline::Candidates;
pub use passes::inline::most_calls_in_a_frame;
pub use stored::{StoredCode, StoredEntry, store};
use translate::LeafCache;
pub use translate::plan_of;

/// The name of the first step, which makes the graph that the passes start from.
const TRANSLATE: &str = "translate";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The code counts the objects that it puts in frames.
    pub counts_frame_objects: bool,
    /// A return overwrites its frame, so that a pointer into it can't go unnoticed.
    pub poisons_frames: bool,
    /// In `precise` mode, a collection may follow each call.
    pub collects_after_calls: bool,
    /// The code comes with a table of the variables that its registers stand for, and is otherwise the same.
    pub names_registers: bool,
    /// Each call that may allocate ends with `EndCall`, whether or not it is inlined.
    pub marks_ends_of_calls: bool,
    /// The user's code reports its calls, lines and assignments with `Probe`. Only what Go inlines is inlined.
    pub has_probes: bool,
}

pub enum CompileError {
    /// Go code that the function needs, and that had not been checked yet, is wrong.
    Source(Vec<Diagnostic>),
    /// A frame's offsets are 32 bits wide, and no stack could hold more.
    FrameTooLarge,
}

impl From<Vec<Diagnostic>> for CompileError {
    fn from(errors: Vec<Diagnostic>) -> Self {
        CompileError::Source(errors)
    }
}

/// What is kept from one function of a program to the next. All of it is caches, but for the probes.
#[derive(Default)]
pub struct Compiler {
    options: Options,
    statics: Statics,
    descriptors: Descriptors,
    leaves: LeafCache,
    candidates: Candidates,
    probes: IdVec<ProbeId, Probe>,
}

impl Compiler {
    pub fn new(options: Options) -> Compiler {
        Compiler { options, ..Compiler::default() }
    }

    pub fn compile(&mut self, program: &mut Program, source: Source) -> Result<Bytecode, CompileError> {
        self.compile_watching(program, source, &mut |_, _, _, _| {})
    }

    /// `watch` sees the graph after each step, with the step's name.
    fn compile_watching(
        &mut self,
        program: &mut Program,
        source: Source,
        watch: &mut dyn FnMut(&Compiler, &Program, &str, &Graph),
    ) -> Result<Bytecode, CompileError> {
        let mut graph = translate::translate(self, program, source)?;
        let mut after = |compiler: &Compiler, program: &Program, name, form, graph: &Graph| {
            debug_assert_eq!(
                verify::verify(graph, form),
                Ok(()),
                "after {name}, in {}",
                listing::name_of(program, source)
            );
            watch(compiler, program, name, graph);
        };
        after(self, program, TRANSLATE, verify::Form::Variables, &graph);
        for pass in &PASSES {
            pass.run(&mut graph, self, program, source)?;
            after(self, program, pass.name, pass.form, &graph);
        }
        emit::emit(graph)
    }

    /// The runtime's descriptor of a type, which is made once.
    pub fn descriptor(&mut self, types: &Types, ty: TypeId) -> Type {
        self.descriptors.get(types, ty)
    }

    /// Each function that has closures, with their layout and the offset in it of each capture.
    pub fn closures(&self) -> impl Iterator<Item = (FuncId, Type, &[usize])> {
        self.descriptors.closures()
    }

    pub fn probe(&self, id: ProbeId) -> &Probe {
        &self.probes[id]
    }

    /// What the ids in this compiler's code stand for.
    pub fn statics(&self) -> &Statics {
        &self.statics
    }
}

/// The steps after which a graph can be listed, in order.
pub fn step_names() -> impl Iterator<Item = &'static str> {
    [TRANSLATE].into_iter().chain(PASSES.iter().map(|pass| pass.name))
}
