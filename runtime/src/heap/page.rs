//! A page: a row of equal slots, and the arena that owns the cells in them.
//!
//! All the objects of a page have one size class, and their pointers in the same places. So an address leads to its
//! object by arithmetic, and marking reads neither a header nor an object that has no pointers.
//!
//! An arena can only sweep all its cells, in one list. With an arena each, pages are swept one at a time, just before
//! their slots are needed, and a page in which nothing died is not swept at all.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::Range;

use gc_arena::collect::Trace;
use gc_arena::{Arena, Collect, Rootable};

use super::cell::{HEADER, Handle, MAKERS, Maker};
use super::classes::SIZES;
use super::objects::{Object, Tag};
use super::{OutOfMemory, POISON};
use crate::memory::{Block, loans};
use crate::types::Type;
use crate::value::{Address, WORD};

/// mimalloc packs blocks of this size with little left over, which it doesn't for a power of two.
pub(super) const PAGE_BYTES: usize = 28 << 10;
const BITMAP_WORDS: usize = (PAGE_BYTES / (HEADER + WORD)).div_ceil(64);

/// What a page holds: objects of a size class that are filled with values laid out as `ty` is.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub ty: Type,
    pub class: u8,
}

/// A bit for each of 64 slots.
#[derive(Default)]
struct Bits {
    /// The slot holds an object that no collection has found dead.
    used: Cell<u64>,
    marked: Cell<u64>,
}

/// The root of a page's arena. Invariant: each slot that is `used` holds a cell of that arena.
#[repr(C)]
struct Slots {
    /// The object of the first slot.
    first: Address,
    /// Where the last object ends, from `first`.
    extent: usize,
    /// The size of a slot, and 2³² divided by that, rounded up.
    stride: u32,
    reciprocal: u32,
    /// The words of an object that are pointers; none if the object is too long to say so.
    mask: u64,
    ty: Type,
    bits: [Bits; BITMAP_WORDS],
}

// SAFETY: it traces every cell that Go code can still reach.
unsafe impl<'gc> Collect<'gc> for Slots {
    fn trace<T: Trace<'gc>>(&self, tracer: &mut T) {
        // SAFETY: the invariant.
        self.for_each(|bits| bits.used.get(), |slot| unsafe { Handle::of_cell(self.start(slot)) }.keep(tracer));
    }
}

impl Slots {
    fn new(memory: &Block, Format { ty, class }: Format) -> Slots {
        let bytes = usize::from(SIZES[usize::from(class)]);
        let stride = HEADER + bytes;
        Slots {
            first: memory.start().wrapping_add(HEADER),
            extent: PAGE_BYTES / stride * stride - HEADER,
            stride: stride as u32,
            reciprocal: (1_usize << 32).div_ceil(stride) as u32,
            mask: ty.pointers.mask_of_array(ty.size, bytes).unwrap_or(0),
            ty,
            bits: Default::default(),
        }
    }

    #[inline(always)]
    fn start(&self, slot: usize) -> Address {
        self.first.wrapping_add(slot * self.stride as usize)
    }

    #[inline(always)]
    fn object(&self, slot: usize) -> Object {
        Object { start: self.start(slot), bytes: self.stride as usize - HEADER, mask: self.mask, ty: self.ty }
    }

    /// `address` is within the extent.
    #[inline(always)]
    fn slot_at(&self, address: Address) -> usize {
        ((address as usize).wrapping_sub(self.first as usize) * self.reciprocal as usize) >> 32
    }

    /// The object that `address` leads into, with the word and the bit of its mark.
    #[inline(always)]
    fn find(&self, address: Address) -> Option<(Object, &Cell<u64>, u64)> {
        let offset = (address as usize).wrapping_sub(self.first as usize);
        if offset >= self.extent {
            return None;
        }
        let slot = self.slot_at(address);
        // SAFETY: the slot is within the extent, which the bitmap covers.
        let (object, bits, bit) = (self.object(slot), unsafe { self.bits.get_unchecked(slot / 64) }, 1 << (slot % 64));
        (object.holds(address) && bits.used.get() & bit != 0).then_some((object, &bits.marked, bit))
    }

    #[inline(always)]
    fn for_each(&self, choose: impl Fn(&Bits) -> u64, mut visit: impl FnMut(usize)) {
        for (word, bits) in self.bits.iter().enumerate() {
            let mut chosen = choose(bits);
            while chosen != 0 {
                visit(word * 64 + chosen.trailing_zeros() as usize);
                chosen &= chosen - 1;
            }
        }
    }
}

type PageArena = Arena<Rootable![Slots]>;

/// Invariant: the arena's cells are those of the slots that are used and, if `has_dead`, some others. Then `limit` is
/// zero.
#[repr(C)]
pub(super) struct Page {
    /// Allocation goes through the bitmap a word at a time. `limit` is the slot at which this word ends.
    word: usize,
    limit: usize,
    make: Maker,
    arena: ManuallyDrop<PageArena>,
    /// By slot; empty while every object has had the default tag.
    tags: Vec<Tag>,
    format: Format,
    has_dead: bool,
    /// What the latest survey calls the first slot.
    pub first_number: usize,
    memory: Block,
}

impl Page {
    pub fn new(format: Format) -> Result<Page, OutOfMemory> {
        let memory = Block::uninitialized(PAGE_BYTES)?;
        let arena = ManuallyDrop::new(Arena::new(|_| Slots::new(&memory, format)));
        let make = MAKERS[usize::from(format.class)];
        Ok(Page { word: 0, limit: 0, make, arena, tags: Vec::new(), format, has_dead: false, first_number: 0, memory })
    }

    /// Gives another use to a page that has no objects.
    pub fn reformat(&mut self, format: Format) {
        self.sweep();
        self.arena.mutate_root(|_, slots| *slots = Slots::new(&self.memory, format));
        (self.format, self.make, self.tags) = (format, MAKERS[usize::from(format.class)], Vec::new());
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn range(&self) -> Range<usize> {
        self.memory.range()
    }

    pub fn object_bytes(&self) -> usize {
        SIZES[usize::from(self.format.class)].into()
    }

    pub fn capacity(&self) -> usize {
        PAGE_BYTES / (HEADER + self.object_bytes())
    }

    /// Makes a zeroed object in the lowest free slot. It fails until `advance` has found that slot.
    #[inline(always)]
    pub fn allocate(&mut self, tag: Tag) -> Option<Address> {
        let (slot, object) = self.arena.mutate(|mutation, slots| {
            // SAFETY: `advance` stays within the bitmap.
            let used = &unsafe { slots.bits.get_unchecked(self.word) }.used;
            let slot = self.word * 64 + used.get().trailing_ones() as usize;
            (slot < self.limit).then(|| {
                used.update(|used| used | (used + 1));
                // SAFETY: the slot wasn't used, and the page has no dead cells.
                (slot, unsafe { (self.make)(mutation, slots.start(slot)) })
            })
        })?;
        if tag != Tag::DEFAULT || !self.tags.is_empty() {
            self.set_tag(slot, tag);
        }
        Some(object)
    }

    #[inline(never)]
    fn set_tag(&mut self, slot: usize, tag: Tag) {
        if self.tags.is_empty() {
            self.tags = vec![Tag::DEFAULT; self.capacity()];
        }
        self.tags[slot] = tag;
    }

    /// Moves on to the next free slot, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        self.sweep();
        let capacity = self.capacity();
        let free = self.arena.mutate(|_, slots| {
            let lowest_free = |word: usize| word * 64 + slots.bits[word].used.get().trailing_ones() as usize;
            (self.word..capacity.div_ceil(64))
                .map(|word| (word, capacity.min(word * 64 + 64)))
                .find(|&(word, limit)| lowest_free(word) < limit)
        });
        free.map(|free| (self.word, self.limit) = free).is_some()
    }

    /// Has the arena free the dead cells.
    fn sweep(&mut self) {
        if std::mem::take(&mut self.has_dead) {
            loans::recall(self.range(), || self.arena.finish_cycle());
            debug_assert_eq!(self.arena.metrics().total_gc_count(), self.arena.mutate(|_, slots| count_used(slots)));
        }
    }

    /// The object that `address` leads into, and whether it had a mark. With `mark`, it gets one.
    #[inline(always)]
    pub fn find(&self, address: Address, mark: bool) -> Option<(Object, bool)> {
        self.arena.mutate(|_, slots| {
            let (object, marks, bit) = slots.find(address)?;
            let before = marks.get();
            if mark {
                marks.set(before | bit);
            }
            Some((object, before & bit != 0))
        })
    }

    /// Forgets the objects that have no mark, clears the marks, and returns how many objects are left.
    pub fn retain_marked(&mut self, poisons: bool) -> usize {
        (self.word, self.limit) = (0, 0);
        self.arena.mutate(|_, slots| {
            if poisons {
                // SAFETY: the objects are unreachable, and not yet swept.
                let poison = |dead: Object| unsafe { dead.start.write_bytes(POISON, dead.bytes) };
                slots.for_each(|bits| bits.used.get() & !bits.marked.get(), |slot| poison(slots.object(slot)));
            }
            for Bits { used, marked } in &slots.bits {
                self.has_dead |= used.replace(marked.get()) != marked.take();
            }
            count_used(slots)
        })
    }

    pub fn count_marks(&self) -> usize {
        self.arena.mutate(|_, slots| slots.bits.iter().map(|bits| bits.marked.get().count_ones() as usize).sum())
    }

    pub fn clear_marks(&self) {
        self.arena.mutate(|_, slots| slots.bits.iter().for_each(|bits| bits.marked.set(0)));
    }

    /// What the latest survey calls the object that `address` leads into.
    #[inline]
    pub fn number(&self, address: Address) -> Option<usize> {
        self.arena.mutate(|_, slots| slots.find(address).map(|_| self.first_number + slots.slot_at(address)))
    }

    /// Visits each object, or each that has a mark, with its number and its tag.
    #[inline]
    pub fn for_each_object(&self, only_marked: bool, mut visit: impl FnMut(usize, Object, Tag)) {
        let choose = |bits: &Bits| if only_marked { bits.marked.get() } else { bits.used.get() };
        self.arena.mutate(|_, slots| {
            slots.for_each(choose, |slot| visit(self.first_number + slot, slots.object(slot), self.tag(slot)));
        });
    }

    /// Visits the tag of each object.
    pub fn for_each_tag(&self, mut visit: impl FnMut(Tag)) {
        self.arena.mutate(|_, slots| slots.for_each(|bits| bits.used.get(), |slot| visit(self.tag(slot))));
    }

    fn tag(&self, slot: usize) -> Tag {
        self.tags.get(slot).copied().unwrap_or(Tag::DEFAULT)
    }
}

fn count_used(slots: &Slots) -> usize {
    slots.bits.iter().map(|bits| bits.used.get().count_ones() as usize).sum()
}

impl Drop for Page {
    fn drop(&mut self) {
        // SAFETY: the arena is not used again.
        loans::recall(self.range(), || unsafe { ManuallyDrop::drop(&mut self.arena) });
    }
}

// Multiplying by the reciprocal divides exactly while the product of an offset and a stride has 32 bits.
const _: () = assert!(PAGE_BYTES * (HEADER + super::classes::MAX_CELL_BYTES) < 1 << 32);
