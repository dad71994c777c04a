//! Turns stored code back into bytecode, with this run's ids.

use goesc_check::{Checked, PackageId, TypeId};
use goesc_code::{Bytecode, Data, FrameObject, Selector, Source, Static, StaticId};
use goesc_ir::{Func, FuncId, Global, Lowerer, SiteKind, Traits};
use goesc_runtime::Type;
use goesc_syntax::table::decode;
use goesc_syntax::{IdVec, Pos, Symbol};

use super::format::{self, Description, IdIn, Layout, Mentions, STARTERS, StoredFunction, StoredStatic};
use super::{Known, StoredCode};
use crate::Compiler;

/// What the numbers in one entry stand for.
#[derive(Default)]
struct Ids {
    packages: Vec<PackageId>,
    places: Vec<Pos>,
    funcs: IdVec<FuncId, FuncId>,
    statics: IdVec<StaticId, StaticId>,
}

impl StoredCode {
    pub(super) fn read_starters(&mut self, lowerer: &mut Lowerer, package: PackageId) -> Checked<Option<Vec<FuncId>>> {
        let Some(bytes) = entry(lowerer, package, STARTERS) else { return Ok(None) };
        if lowerer.checker.has_linked_data(package)? {
            return Ok(None);
        }
        Ok(self.read_mentions(lowerer, &decode(bytes))?.map(|ids| ids.funcs.values().to_vec()))
    }

    pub(super) fn read_function(
        &mut self,
        compiler: &mut Compiler,
        lowerer: &mut Lowerer,
        func: FuncId,
        name: &[u8],
    ) -> Checked<Option<Bytecode>> {
        let Some(bytes) = entry(lowerer, lowerer.ir.funcs[func].package, name) else { return Ok(None) };
        let StoredFunction { mentions, statics, objects, mut bytecode } = decode(bytes);
        let Some(mut ids) = self.read_mentions(lowerer, &mentions)? else { return Ok(None) };
        for stored in statics.values() {
            ids.statics.push(self.read_static(compiler, lowerer, stored, &ids, func)?);
        }
        format::for_each_id(&mut bytecode, |id| match id {
            IdIn::Static(id) => *id = ids.statics[*id],
            IdIn::Func(func) => *func = ids.funcs[*func],
            IdIn::Pos(pos) => *pos = ids.pos(*pos),
        });
        let object = |(offset, size, layout)| FrameObject { offset, size, element: self.descriptor(&layout) };
        bytecode.metadata.objects = objects.into_iter().map(object).collect();
        Ok(Some(bytecode))
    }

    /// `None` if a package has changed since the code was compiled, which shows only when it is loaded.
    fn read_mentions(&mut self, lowerer: &mut Lowerer, mentions: &Mentions<'static>) -> Checked<Option<Ids>> {
        let (checker, mut ids) = (&mut lowerer.checker, Ids::default());
        let edition = checker.loader().index_edition();
        ids.packages = mentions.packages.iter().map(|&path| checker.import_path(path)).collect::<Checked<_>>()?;
        if edition != checker.loader().index_edition() || !ids.packages.iter().all(|&id| checker.is_as_indexed(id)) {
            return Ok(None);
        }
        let places = mentions.places.iter().map(|&(package, place)| checker.find_pos(ids.packages[package], place));
        ids.places = [Pos::NONE].into_iter().chain(places).collect();
        ids.funcs = mentions.funcs.values().iter().map(|func| self.read_func(lowerer, func, &ids)).collect();
        Ok(Some(ids))
    }

    fn read_func(&mut self, lowerer: &mut Lowerer, stored: &Description<'static>, ids: &Ids) -> FuncId {
        let ir = &mut lowerer.ir;
        let id = *self.funcs.entry(stored.lasting_name).or_insert_with(|| {
            let Description { atomicity, never_returns, is_panic, is_hidden, .. } = *stored;
            let Description { is_late_initializer, is_standard, is_embedded, .. } = *stored;
            let traits = Traits { atomicity, never_returns, is_panic, is_hidden, ..Traits::default() };
            let traits = Traits { is_late_initializer, is_standard, is_embedded, ..traits };
            let (package, pos) = (ids.packages[stored.package], ids.pos(stored.pos));
            let var = ir.new_var(Symbol::BLANK, TypeId::INVALID, pos, ir.funcs.next_id());
            let id = ir.funcs.push(Func {
                params: vec![var; stored.params],
                results: vec![var; stored.results],
                ..Func::new(stored.name.to_owned(), package, pos, stored.kind, traits)
            });
            *self.known.entry(id) = Known::StandIn(stored.lasting_name);
            id
        });
        if let Some((end, has_defer)) = stored.body {
            (ir.funcs[id].end, ir.funcs[id].has_defer) = (ids.pos(end), has_defer);
        }
        id
    }

    fn read_static(
        &mut self,
        compiler: &mut Compiler,
        lowerer: &mut Lowerer,
        stored: &StoredStatic,
        ids: &Ids,
        func: FuncId,
    ) -> Checked<StaticId> {
        let checker = &mut lowerer.checker;
        let mut descriptor = |ty| checker.find_type(ty).map(|ty| compiler.descriptor(&checker.types, ty));
        let wanted = match *stored {
            StoredStatic::Type(ref ty) => Static::Type(descriptor(ty)?),
            StoredStatic::Layout(ref layout) => Static::Type(self.descriptor(layout)),
            StoredStatic::TypeId(ref ty) => Static::TypeId(checker.find_type(ty)?),
            StoredStatic::MapType(ref ty) => Static::MapType(descriptor(ty)?),
            StoredStatic::Function(func) => Static::Function(Source::Go(ids.funcs[func])),
            StoredStatic::FuncValue(func) => Static::FuncValue(Source::Go(ids.funcs[func])),
            StoredStatic::Native { func, parameter_words, result_words } => {
                Static::Native { func: ids.funcs[func], parameter_words, result_words }
            }
            StoredStatic::Method(name) => Static::Selector(Selector::Method(checker.find_name(name)?.into())),
            StoredStatic::Interface(ref ty) => Static::Selector(Selector::Interface(checker.find_type(ty)?)),
            StoredStatic::Global { ref lasting_name, .. } if let Some(&id) = self.globals.get(lasting_name) => {
                return Ok(id);
            }
            StoredStatic::Global { lasting_name, name, package, ref layout, initializer } => {
                let stand_in = Global {
                    name: name.to_owned(),
                    package: ids.packages[package],
                    ty: TypeId::INVALID,
                    is_exported: false,
                    lazy_initializer: initializer.map(|func| ids.funcs[func]),
                };
                let ty = self.descriptor(layout);
                return Ok(self.add_global(compiler, lowerer, lasting_name, stand_in, ty));
            }
            StoredStatic::Room { ref element, count } => {
                let site = lowerer.ir.new_site(SiteKind::New, TypeId::INVALID, Pos::NONE, func);
                Static::Room { site, element: self.descriptor(element), count }
            }
            StoredStatic::Text(text) => Static::Text(text.into()),
            StoredStatic::Data { bytes, ref pointers } => {
                let pointers = pointers.iter().map(|&(offset, target)| (offset, ids.statics[target])).collect();
                Static::Data(Data { bytes: bytes.to_vec(), pointers }.into())
            }
            StoredStatic::Zeros(size) => Static::Zeros(size),
            StoredStatic::ZeroBase => Static::ZeroBase,
            StoredStatic::SmallValues => Static::SmallValues,
        };
        Ok(compiler.statics.intern(wanted))
    }

    fn descriptor(&mut self, layout: &Layout) -> Type {
        self.layouts.entry_ref(layout).or_insert_with(|| layout.new_descriptor())
    }
}

impl Ids {
    fn pos(&self, number: Pos) -> Pos {
        self.places[number.0 as usize]
    }
}

fn entry(lowerer: &Lowerer, package: PackageId, key: &[u8]) -> Option<&'static [u8]> {
    lowerer.checker.loader().stored_code(lowerer.checker.lasting_path(package)?, key)
}
