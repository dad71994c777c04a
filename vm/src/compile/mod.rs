//! Compiles a function to bytecode, when it is first called.
//!
//! ```text
//! typed IR → translate → graph → optimize → graph → emit → bytecode
//! ```

mod dominators;
mod emit;
mod graph;
mod listing;
mod optimize;
mod translate;

use goesc_ir::FuncId;
use hashbrown::HashMap;

pub use listing::listing;
pub(crate) use translate::calls_in_a_frame;

use crate::bytecode::{Compiled, Function, Source};
use crate::interpret::profile::Profile;
use crate::machine::{Machine, Stop};
use emit::Linear;
use translate::{Context, Failure, Shapes, Survey};

/// What the compiler keeps from one function to the next.
pub(crate) struct Compiler {
    pub profile: Option<Profile>,
    shapes: Shapes,
    /// For each compiled function that hasn't run yet, the initialisers of the built-in variables that it mentions.
    waits_for: HashMap<Source, Vec<FuncId>>,
    /// Whether each of those initialisers has been reached.
    reached: HashMap<FuncId, bool>,
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler {
            profile: Profile::from_environment(),
            shapes: Shapes::default(),
            waits_for: HashMap::new(),
            reached: HashMap::new(),
        }
    }
}

impl Machine<'_> {
    pub(crate) fn launcher(&mut self) -> &'static Function {
        let launcher = self.code.function(Source::Launcher);
        self.first_to_run(launcher).expect("a launcher needs nothing that can fail")
    }

    /// Gets `function` ready to be entered. If an initialiser must run before that, returns that instead, also ready.
    pub(crate) fn first_to_run(&mut self, function: &'static Function) -> Result<&'static Function, Stop> {
        if function.stack_needed.get() != Function::NOT_READY {
            return Ok(function);
        }
        if function.compiled.get().is_none() {
            let compiled = self.compile(&function.source, |_| {})?;
            self.code.install(function, compiled);
            self.verify_foreseen(&function.source)?;
        }
        let Compiler { waits_for, reached, .. } = &mut self.compiler;
        let unreached = waits_for.get(&function.source).and_then(|all| all.iter().find(|&func| !reached[func]));
        if let Some(&initializer) = unreached {
            let initializer = self.code.function(Source::Go(initializer));
            return self.first_to_run(initializer);
        }
        if let Source::Go(func) = function.source {
            reached.entry(func).and_modify(|reached| *reached = true);
        }
        waits_for.remove(&function.source);
        function.stack_needed.set(function.compiled().frame_size as usize);
        Ok(function)
    }

    fn compile(&mut self, source: &Source, inspect: impl FnOnce(&Linear)) -> Result<Compiled, Stop> {
        let (mut survey, mut own) = (Survey::default(), None);
        if let Source::Go(func) = *source {
            let surveyed =
                self.program.prepare(func).and_then(|()| Survey::of(&mut self.program, func, self.options.verify));
            (survey, own) = (surveyed.map_err(|errors| self.refuse(errors))?, Some(func));
        }
        let is_initializer = own.is_some_and(|func| self.compiler.reached.contains_key(&func));
        let Machine { program, options, code, descriptors, compiler, .. } = self;
        let context = Context { program, options, code, descriptors, shapes: &mut compiler.shapes };
        let mut translation =
            translate::translate(context, source, survey, is_initializer).map_err(|failure| match failure {
                Failure::OutOfMemory => self.out_of_memory(),
                Failure::MissingBody(func) => {
                    let why = "goesc runs no assembly, and a //go:linkname must name a Go function of the same type";
                    self.fatal(&format!("missing function body: {}\n\t{why}", self.program.ir().funcs[func].name))
                }
            })?;
        translation.initializers.retain(|&func| Some(func) != own && !*self.compiler.reached.entry(func).or_default());
        if !translation.initializers.is_empty() {
            self.compiler.waits_for.insert(source.clone(), translation.initializers);
        }
        optimize::optimize(&mut translation.graph);
        emit::emit(translation.graph, self.compiler.profile.as_mut(), inspect)
            .map_err(|emit::FrameTooLarge| self.fatal("stack overflow"))
    }
}
