//! A value as the analysis sees it: a row of *leaves*, one for each pointer in it. An array is one element.

use std::rc::Rc;

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::{FuncId, VarId};
use goesc_syntax::IdVec;
use hashbrown::HashSet;

use super::graph::Node;
use crate::{Leaks, Program};

/// The fields of a struct past this many leaves aren't followed, since nesting can double the count at each level.
const MOST_LEAVES: usize = 96;

#[derive(Default)]
pub struct Layout {
    /// The type of each leaf: a pointer, string, slice, map, channel, func or interface.
    pub leaves: Vec<TypeId>,
    /// The first leaf of each field. What is stored in a field without one escapes.
    offsets: Vec<Option<u32>>,
    /// It has such a field, at some depth.
    pub is_cut_short: bool,
}

#[derive(Default)]
pub struct Layouts(IdVec<TypeId, Option<Rc<Layout>>>);

impl Layouts {
    pub fn of(&mut self, types: &Types, ty: TypeId) -> Rc<Layout> {
        let ty = ty.defaulted();
        if let Some(known) = self.0.entry(ty) {
            return known.clone();
        }
        let layout = Rc::new(self.work_out(types, ty));
        self.0[ty].insert(layout).clone()
    }

    pub fn width(&mut self, types: &Types, ty: TypeId) -> u32 {
        self.of(types, ty).leaves.len() as u32
    }

    /// A field without pointers counts as lying at the start, so that its address still leads into the struct.
    pub fn field(&mut self, types: &Types, ty: TypeId, index: u32) -> Option<u32> {
        self.of(types, ty).offsets.get(index as usize).copied().unwrap_or(Some(0))
    }

    /// The offsets of a map's key and element, and its width. Its first leaf points to the storage that it grows into.
    pub fn map(&mut self, types: &Types, ty: TypeId) -> [u32; 3] {
        let &TypeKind::Map { key, .. } = types.underlying_kind(ty) else { panic!("it is a map") };
        let elem = 1 + self.width(types, key);
        [1, elem, elem + self.width(types, elem_of(types, ty))]
    }

    /// The nodes of each of `vars` in turn, out of those of them all.
    pub fn split<'n>(&mut self, program: &Program, vars: &[VarId], mut nodes: &'n [Node]) -> Vec<(TypeId, &'n [Node])> {
        let part = |&var| {
            let ty = program.ir().vars[var].ty;
            let width = self.width(program.types(), ty) as usize;
            (ty, nodes.split_off(..width.min(nodes.len())).unwrap_or_default())
        };
        vars.iter().map(part).collect()
    }

    /// The type of each leaf of a function's parameters, with what Go's analysis says of that parameter. `None` if the
    /// function doesn't compile.
    pub fn leaks_by_leaf(&mut self, program: &mut Program, func: FuncId) -> Option<Vec<(TypeId, Leaks)>> {
        let (summary, mut leaves) = (program.summary_for_call(func)?, Vec::new());
        for (&param, &leaks) in program.ir().funcs[func].params.iter().zip(&summary) {
            leaves
                .extend(self.of(program.types(), program.ir().vars[param].ty).leaves.iter().map(|&leaf| (leaf, leaks)));
        }
        Some(leaves)
    }

    fn work_out(&mut self, types: &Types, ty: TypeId) -> Layout {
        let mut layout = Layout::default();
        match types.underlying_kind(ty) {
            TypeKind::Tuple(parts) => parts.iter().for_each(|&part| layout.leaves.extend(&self.of(types, part).leaves)),
            _ if ty.is_untyped() || !types.has_pointers(ty) => {}
            &TypeKind::Array { elem, .. } => {
                let elem = self.of(types, elem);
                layout.leaves = elem.leaves.clone();
                layout.is_cut_short = elem.is_cut_short;
            }
            TypeKind::Struct(fields) => {
                for field in fields.iter() {
                    let (part, start) = (self.of(types, field.ty), layout.leaves.len());
                    let fits = start + part.leaves.len() <= MOST_LEAVES;
                    layout.offsets.push(fits.then_some(if part.leaves.is_empty() { 0 } else { start as u32 }));
                    if fits {
                        layout.leaves.extend(&part.leaves);
                    }
                    layout.is_cut_short |= !fits || part.is_cut_short;
                }
            }
            _ => layout.leaves.push(ty),
        }
        layout
    }
}

pub fn elem_of(types: &Types, ty: TypeId) -> TypeId {
    types.elem(ty).expect("the checker allows this only on a type with elements")
}

/// Whether a leaf of this type leads only to memory without pointers.
pub fn is_flat(types: &Types, leaf: TypeId) -> bool {
    match *types.underlying_kind(leaf) {
        TypeKind::Basic(basic) => basic != Basic::UnsafePointer,
        TypeKind::Map { key, .. } if types.has_pointers(key) => false,
        _ => types.elem(leaf).is_some_and(|elem| !types.has_pointers(elem)),
    }
}

/// Whether Go's summaries may say less than all that is done with a leaf of this type. They don't show every call of a func
/// value, nor where a pointer goes that is taken out of a map or a channel, since in Go that one is in the heap already.
pub fn outruns_summaries(types: &Types, leaf: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![leaf], HashSet::new());
    while let Some(ty) = pending.pop() {
        match types.underlying_kind(ty) {
            _ if !types.has_pointers(ty) || !seen.insert(ty) => {}
            TypeKind::Struct(fields) => pending.extend(fields.iter().map(|field| field.ty)),
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) | TypeKind::Array { elem, .. } => pending.push(*elem),
            TypeKind::Basic(_) => {}
            _ if is_flat(types, ty) => {}
            _ => return true,
        }
    }
    false
}
