//! Where the pointers of a value are.

use super::{Field, Kind, Type};
use crate::value::{Address, WORD};

/// The bytes that `PointerMap::mask` covers.
const MASK_BYTES: usize = 64 * WORD;

/// The size of the map follows the text of a type, not its size: `[1 << 30]*T` takes one `Run`.
#[derive(Default)]
pub struct PointerMap {
    /// Bit `i` is set if word `i` is a pointer.
    mask: u64,
    /// The parts that do not lie wholly under the mask.
    runs: Box<[Run]>,
}

/// `count` consecutive values of a type that has pointers.
struct Run {
    offset: usize,
    count: usize,
    ty: Type,
}

impl PointerMap {
    pub(super) fn basic(kind: Kind) -> Self {
        let mask = match kind {
            Kind::Chan | Kind::Func | Kind::Map | Kind::Pointer | Kind::UnsafePointer => 0b01,
            Kind::Slice | Kind::String => 0b01,
            // The first word is a descriptor, which is never collected.
            Kind::Interface => 0b10,
            _ => 0,
        };
        PointerMap { mask, runs: Box::default() }
    }

    pub(super) fn array(elem: Type, len: usize) -> Self {
        Self::of_runs(std::iter::once(Run { offset: 0, count: len, ty: elem }))
    }

    pub(super) fn structure(fields: &[Field]) -> Self {
        Self::of_runs(fields.iter().map(|field| Run { offset: field.offset, count: 1, ty: field.ty }))
    }

    fn of_runs(parts: impl Iterator<Item = Run>) -> Self {
        let (mut mask, mut runs) = (0, Vec::new());
        for run in parts.filter(|run| run.count > 0 && run.ty.has_pointers()) {
            if run.offset + run.count * run.ty.size > MASK_BYTES {
                runs.push(run);
                continue;
            }
            for i in 0..run.count {
                mask |= run.ty.pointers.mask << ((run.offset + i * run.ty.size) / WORD);
            }
        }
        PointerMap { mask, runs: runs.into() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.mask == 0 && self.runs.is_empty()
    }

    /// The mask of as many values of `size` as fit in `bytes`, if one mask covers them.
    pub(crate) fn mask_of_array(&self, size: usize, bytes: usize) -> Option<u64> {
        let count = if self.is_empty() { 0 } else { bytes / size };
        (count * size <= MASK_BYTES).then(|| (0..count).fold(0, |mask, i| mask | self.mask << (i * size / WORD)))
    }

    /// Calls `visit` with the address of each pointer in the value at `base`. Reads no memory.
    #[inline(always)]
    pub fn for_each(&self, base: Address, visit: &mut impl FnMut(*mut Address)) {
        for_each_in_mask(self.mask, base, visit);
        if !self.runs.is_empty() {
            self.for_each_in_runs(base, visit);
        }
    }

    #[inline(never)]
    fn for_each_in_runs(&self, base: Address, visit: &mut impl FnMut(*mut Address)) {
        for run in &self.runs {
            for i in 0..run.count {
                run.ty.pointers.for_each(base.wrapping_add(run.offset + i * run.ty.size), visit);
            }
        }
    }
}

/// Calls `visit` with the address of each word from `base` whose bit is set.
#[inline(always)]
pub(crate) fn for_each_in_mask(mut mask: u64, base: Address, visit: &mut impl FnMut(*mut Address)) {
    while mask != 0 {
        visit(base.cast::<Address>().wrapping_add(mask.trailing_zeros() as usize));
        mask &= mask - 1;
    }
}
