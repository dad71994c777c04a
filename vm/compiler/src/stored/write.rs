//! Compiles packages of the standard library, and writes their code down.

use bumpalo::Bump;
use goesc_analysis::Program;
use goesc_check::{Checked, PackageId, TypeId};
use goesc_code::graph::Arg;
use goesc_code::instructions::operands::NO_SITE;
use goesc_code::{Bytecode, Operand, Selector, Source, Static, StaticId};
use goesc_ir::{Func, FuncId, FuncKind, Lowerer};
use goesc_runtime::TypeDesc;
use goesc_syntax::table::encode;
use goesc_syntax::{IdVec, Pos, Symbol};
use hashbrown::{HashMap, HashSet};

use super::format::{self, Description, IdIn, Layout, Mentions, STARTERS, StoredFunction, StoredStatic};
use crate::{CompileError, Compiler};

/// What the loader is to give for a path and a key.
pub struct StoredEntry {
    pub path: Symbol,
    pub key: Vec<u8>,
    pub bytes: Vec<u8>,
}

/// Compiles all that the packages declare, with the closures, instances and wrappers that it uses. An error in the source
/// ends the work, since the checker can't go on. A run then compiles the rest, and reports the error if it meets it.
pub fn store(program: &mut Program, paths: &[Symbol]) -> Vec<StoredEntry> {
    let (mut compiler, mut entries, mut seen) = (Compiler::default(), Vec::new(), HashSet::new());
    _ = paths.iter().try_for_each(|&path| store_package(&mut compiler, program, path, &mut seen, &mut entries));
    entries
}

fn store_package(
    compiler: &mut Compiler,
    program: &mut Program,
    path: Symbol,
    seen: &mut HashSet<FuncId>,
    entries: &mut Vec<StoredEntry>,
) -> Checked<()> {
    let (mut arena, lowerer) = (Bump::new(), program.lowerer_mut());
    let package = lowerer.checker.import_path(path)?;
    let mut pending = Vec::new();
    if !lowerer.checker.origin(package).is_initialised_lazily() && !lowerer.checker.has_linked_data(package)? {
        pending = lowerer.starters(package)?;
        let mut writer = Writer::new(compiler, lowerer, &arena);
        if pending.iter().all(|&func| writer.func(func).is_some()) {
            entries.push(StoredEntry { path, key: STARTERS.to_vec(), bytes: encode(&writer.mentions) });
        }
    }
    pending.extend(lowerer.library_funcs(package)?);
    while let Some(func) = pending.pop() {
        if !seen.insert(func) || program.checker().is_generated(program.ir().funcs[func].pos) {
            continue;
        }
        let bytecode = match compiler.compile(program, Source::Go(func)) {
            Ok(bytecode) => bytecode,
            Err(CompileError::Source(errors)) => return Err(errors),
            Err(CompileError::FrameTooLarge) => continue,
        };
        let mut writer = Writer::new(compiler, program.lowerer_mut(), &arena);
        entries.extend(writer.function(func, bytecode));
        // What another package declares is stored with that package.
        let is_made_on_demand = |func: &Func| func.instance || func.parent.is_some() || func.kind == FuncKind::Wrapper;
        pending.extend(writer.linked.iter().filter(|&&other| is_made_on_demand(&writer.lowerer.ir.funcs[other])));
        arena.reset();
    }
    Ok(())
}

/// Builds the tables of one entry. Its methods give `None` for what has no lasting name.
struct Writer<'w, 'a> {
    compiler: &'w Compiler,
    lowerer: &'w mut Lowerer<'a>,
    arena: &'w Bump,
    mentions: Mentions<'w>,
    statics: IdVec<StaticId, StoredStatic<'w>>,
    place_numbers: HashMap<Pos, Pos>,
    func_numbers: HashMap<FuncId, FuncId>,
    static_numbers: HashMap<StaticId, StaticId>,
    /// The functions that the code may call.
    linked: Vec<FuncId>,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(compiler: &'w Compiler, lowerer: &'w mut Lowerer<'a>, arena: &'w Bump) -> Self {
        let (mentions, statics, place_numbers, func_numbers, static_numbers, linked) = Default::default();
        Writer { compiler, lowerer, arena, mentions, statics, place_numbers, func_numbers, static_numbers, linked }
    }

    fn function(&mut self, func: FuncId, mut bytecode: Bytecode) -> Option<StoredEntry> {
        let (own, mut is_whole) = (self.running_func(func)?, true);
        format::for_each_id(&mut bytecode, |id| {
            is_whole &= match id {
                IdIn::Static(id) => self.wanted(*id).map(|number| *id = number),
                IdIn::Func(func) => self.running_func(*func).map(|number| *func = number),
                IdIn::Pos(pos) => self.place(*pos).map(|number| *pos = number),
            }
            .is_some()
        });
        // An allocation in the library is charged to the call in the user's code, whatever its site.
        for inst in bytecode.lines.iter_mut().map(|line| &mut line.inst) {
            let sites = inst.op.info().arguments().zip(&mut inst.args).filter(|(kind, _)| *kind == Operand::Site);
            sites.for_each(|(_, site)| *site = Arg::Const(NO_SITE.into()));
        }
        let objects = bytecode.metadata.objects.iter();
        let objects = objects.map(|object| (object.offset, object.size, Layout::of(object.element))).collect();
        let own = &self.mentions.funcs[own];
        let (path, key) = (self.mentions.packages[own.package], own.lasting_name.to_vec());
        let (mentions, statics) = (std::mem::take(&mut self.mentions), std::mem::take(&mut self.statics));
        is_whole.then(|| StoredEntry {
            path,
            key,
            bytes: encode(&StoredFunction { mentions, statics, objects, bytecode }),
        })
    }

    fn package(&mut self, package: PackageId) -> Option<usize> {
        let (path, paths) = (self.lowerer.checker.lasting_path(package)?, &mut self.mentions.packages);
        paths.extend(Some(path).filter(|path| !paths.contains(path)));
        paths.iter().position(|&other| other == path)
    }

    fn place(&mut self, pos: Pos) -> Option<Pos> {
        if pos.is_known() && !self.place_numbers.contains_key(&pos) {
            let (package, place) = self.lowerer.checker.lasting_pos(pos)?;
            let package = self.package(package)?;
            self.mentions.places.push((package, place));
            self.place_numbers.insert(pos, Pos(self.mentions.places.len() as u32));
        }
        Some(self.place_numbers.get(&pos).copied().unwrap_or(Pos::NONE))
    }

    fn func(&mut self, id: FuncId) -> Option<FuncId> {
        if let Some(&number) = self.func_numbers.get(&id) {
            return Some(number);
        }
        let lasting_name = self.arena.alloc_slice_copy(&encode(&self.lowerer.lasting_func(id)?));
        let Func { ref name, package, pos, kind, traits, ref params, ref results, .. } = self.lowerer.ir.funcs[id];
        let description = Description {
            lasting_name,
            name: self.arena.alloc_str(name),
            params: params.len(),
            results: results.len(),
            package: self.package(package)?,
            pos: self.place(pos)?,
            kind,
            body: None,
            atomicity: traits.atomicity,
            never_returns: traits.never_returns,
            is_panic: traits.is_panic,
            is_hidden: traits.is_hidden,
            is_late_initializer: traits.is_late_initializer,
            is_standard: traits.is_standard,
            is_embedded: traits.is_embedded,
        };
        Some(*self.func_numbers.entry(id).or_insert(self.mentions.funcs.push(description)))
    }

    /// The function itself, or one that is inlined in it.
    fn running_func(&mut self, id: FuncId) -> Option<FuncId> {
        let (number, &Func { end, has_defer, .. }) = (self.func(id)?, &self.lowerer.ir.funcs[id]);
        self.mentions.funcs[number].body = Some((self.place(end)?, has_defer));
        Some(number)
    }

    fn callee(&mut self, source: Source) -> Option<FuncId> {
        let Source::Go(func) = source else { return None };
        self.linked.push(func);
        self.func(func)
    }

    fn wanted(&mut self, id: StaticId) -> Option<StaticId> {
        if let Some(&number) = self.static_numbers.get(&id) {
            return Some(number);
        }
        let checker = &self.lowerer.checker;
        let stored = match self.compiler.statics[id] {
            Static::Type(ty) if ty.id == TypeDesc::NO_ID => StoredStatic::Layout(Layout::of(ty)),
            Static::Type(ty) => StoredStatic::Type(checker.lasting_type(TypeId(ty.id))?),
            Static::TypeId(ty) => StoredStatic::TypeId(checker.lasting_type(ty)?),
            Static::MapType(ty) => StoredStatic::MapType(checker.lasting_type(TypeId(ty.id))?),
            Static::Function(source) => StoredStatic::Function(self.callee(source)?),
            Static::FuncValue(source) => StoredStatic::FuncValue(self.callee(source)?),
            Static::Native { func, parameter_words, result_words } => {
                StoredStatic::Native { func: self.func(func)?, parameter_words, result_words }
            }
            Static::Selector(Selector::Method(name)) => StoredStatic::Method(checker.lasting_name(name.into())?),
            Static::Selector(Selector::Interface(ty)) => StoredStatic::Interface(checker.lasting_type(ty)?),
            Static::Global(id, ty) => {
                let goesc_ir::Global { ref name, package, lazy_initializer, .. } = self.lowerer.ir.globals[id];
                StoredStatic::Global {
                    lasting_name: self.lowerer.lasting_global(id)?,
                    name: self.arena.alloc_str(name),
                    package: self.package(package)?,
                    layout: Layout::of(ty),
                    initializer: if let Some(func) = lazy_initializer { Some(self.func(func)?) } else { None },
                }
            }
            Static::Room { site: _, element, count } => StoredStatic::Room { element: Layout::of(element), count },
            Static::Counter { .. } => return None,
            Static::Text(ref text) => StoredStatic::Text(text),
            Static::Data(ref data) => {
                let pointers = data.pointers.iter().map(|&(offset, target)| Some((offset, self.wanted(target)?)));
                StoredStatic::Data { bytes: &data.bytes, pointers: pointers.collect::<Option<_>>()? }
            }
            Static::Zeros(size) => StoredStatic::Zeros(size),
            Static::ZeroBase => StoredStatic::ZeroBase,
            Static::SmallValues => StoredStatic::SmallValues,
        };
        Some(*self.static_numbers.entry(id).or_insert(self.statics.push(stored)))
    }
}
