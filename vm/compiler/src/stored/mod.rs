//! Bytecode of the standard library that is compiled once, for the index, and then only read by each run.
//!
//! Needs: a run whose options are those that the code was compiled with, and whose library is the one in the index.
//! Ensures: each function has the bytecode that compiling it would give, but for its allocation sites, which only
//! statistics ask for.
//! Method: stored code refers to everything by lasting names. A function or variable that it mentions gets an id at once,
//! as a *stand-in* that has only what stack traces and the linker read, so no source is parsed. The front end may come to
//! the same function later, under another id. Only the first id, the *canonical* one, is ever handed to the machine.
//! Gives up: on a function that mentions something with no lasting name. It is compiled from source when it is called.

mod format;
mod read;
mod write;

use goesc_analysis::{EscapeMode, Program};
use goesc_check::Checked;
use goesc_code::{Bytecode, Data, Source, Static, StaticId};
use goesc_ir::{FuncId, Global, LastingGlobal, Lowerer};
use goesc_runtime::Type;
use goesc_syntax::IdVec;
use goesc_syntax::table::{decode, encode};
use hashbrown::HashMap;

use crate::{CompileError, Compiler};
use format::{IdIn, Layout};
pub use write::{StoredEntry, store};

/// A run's use of the stored code.
#[derive(Default)]
pub struct StoredCode {
    /// The canonical id for each encoded lasting name.
    funcs: HashMap<&'static [u8], FuncId>,
    known: IdVec<FuncId, Known>,
    globals: HashMap<LastingGlobal, StaticId>,
    layouts: HashMap<Layout, Type>,
}

#[derive(Clone, Copy, Default)]
enum Known {
    #[default]
    NotYet,
    Nameless,
    /// The front end has declared it.
    Declared(&'static [u8]),
    StandIn(&'static [u8]),
}

impl StoredCode {
    /// `None` if there is no stored code that suits the run.
    pub fn for_run(compiler: &Compiler, program: &mut Program) -> Option<StoredCode> {
        let options = program.options();
        program.checker().loader().index_edition()?;
        program.checker_mut().load_all_imports();
        let suits = options.escape != EscapeMode::Off && options.inlining && compiler.options == Default::default();
        (suits && !program.checker().supplies_library_functions()).then(StoredCode::default)
    }

    /// As [`Program::entry`].
    pub fn entry(&mut self, program: &mut Program) -> Checked<Vec<FuncId>> {
        let funcs = program.entry_knowing(&mut |lowerer, package| self.read_starters(lowerer, package))?;
        Ok(funcs.into_iter().map(|func| self.canonical(program.lowerer_mut(), func)).collect())
    }

    /// As [`Compiler::compile`], for a canonical id.
    pub fn compile(
        &mut self,
        compiler: &mut Compiler,
        program: &mut Program,
        mut source: Source,
    ) -> Result<Bytecode, CompileError> {
        let own = if let Source::Go(func) = source { Some((func, *self.known.entry(func))) } else { None };
        if let Some((func, Known::Declared(name) | Known::StandIn(name))) = own
            && let Some(bytecode) = self.read_function(compiler, program.lowerer_mut(), func, name)?
        {
            return Ok(bytecode);
        }
        if let Some((stand_in, Known::StandIn(name))) = own {
            let declared = program.find_func(&decode(name))?;
            program.prepare(declared)?;
            let funcs = &mut program.lowerer_mut().ir.funcs;
            (funcs[stand_in].end, funcs[stand_in].has_defer) = (funcs[declared].end, funcs[declared].has_defer);
            source = Source::Go(declared);
        }
        let mut bytecode = compiler.compile(program, source)?;
        format::for_each_id(&mut bytecode, |id| {
            if let IdIn::Static(id) = id {
                *id = self.canonical_static(compiler, program.lowerer_mut(), *id);
            }
        });
        Ok(bytecode)
    }

    /// The id by which the machine is to know a function.
    pub fn canonical(&mut self, lowerer: &mut Lowerer, func: FuncId) -> FuncId {
        if let Known::NotYet = self.known.entry(func) {
            let name = lowerer.lasting_func(func).map(|name| &*encode(&name).leak());
            self.known[func] = name.map_or(Known::Nameless, Known::Declared);
        }
        if let Known::Declared(name) = self.known[func] { *self.funcs.entry(name).or_insert(func) } else { func }
    }

    fn canonical_static(&mut self, compiler: &mut Compiler, lowerer: &mut Lowerer, id: StaticId) -> StaticId {
        let canonical = match compiler.statics[id] {
            Static::Function(Source::Go(func)) => Static::Function(Source::Go(self.canonical(lowerer, func))),
            Static::FuncValue(Source::Go(func)) => Static::FuncValue(Source::Go(self.canonical(lowerer, func))),
            Static::Global(global, ty) => {
                let Some(name) = lowerer.lasting_global(global) else { return id };
                if let Some(&canonical) = self.globals.get(&name) {
                    return canonical;
                }
                let initializer = lowerer.ir.globals[global].lazy_initializer;
                let lazy_initializer = initializer.map(|func| self.canonical(lowerer, func));
                let global = &lowerer.ir.globals[global];
                let stand_in = Global { name: global.name.clone(), lazy_initializer, ..*global };
                return self.add_global(compiler, lowerer, name, stand_in, ty);
            }
            Static::Data(ref data) if !data.pointers.is_empty() => {
                let (bytes, mut pointers) = (data.bytes.clone(), data.pointers.clone());
                pointers.iter_mut().for_each(|(_, target)| *target = self.canonical_static(compiler, lowerer, *target));
                Static::Data(Data { bytes, pointers }.into())
            }
            _ => return id,
        };
        compiler.statics.intern(canonical)
    }

    fn add_global(
        &mut self,
        compiler: &mut Compiler,
        lowerer: &mut Lowerer,
        name: LastingGlobal,
        stand_in: Global,
        ty: Type,
    ) -> StaticId {
        let id = compiler.statics.intern(Static::Global(lowerer.ir.globals.push(stand_in), ty));
        self.globals.insert(name, id);
        id
    }
}
