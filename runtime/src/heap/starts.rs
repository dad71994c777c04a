//! A sparse bitmap over the address space, with a bit for each word at which a cell's object starts.
//!
//! Beside each word of start bits lies a word of mark bits. The marks of one cycle become the starts of the next, so
//! freeing a cell need not touch the bitmap.

use super::classes::MAX_CELL_BYTES;
use crate::value::WORD;

const ADDRESS_BITS: u32 = 48;
const BRANCH_SHIFT: u32 = 35;
const LEAF_SHIFT: u32 = 21;
const LEAVES_PER_BRANCH: usize = 1 << (BRANCH_SHIFT - LEAF_SHIFT);
/// The bytes that one pair of bitmap words covers.
const SPAN: usize = 64 * WORD;
const SPANS_PER_LEAF: usize = (1 << LEAF_SHIFT) / SPAN;

const STARTS: usize = 0;
const MARKS: usize = 1;

type Leaf = [[u64; 2]; SPANS_PER_LEAF];
type Branch = [Option<Box<Leaf>>; LEAVES_PER_BRANCH];
type Trunk = [Option<Box<Branch>>; 1 << (ADDRESS_BITS - BRANCH_SHIFT)];

pub(super) struct Starts {
    trunk: Box<Trunk>,
    /// The first address of each leaf.
    leaves: Vec<usize>,
}

/// Fresh pages cost nothing until they are used, which keeps start-up quick.
///
/// # Safety
/// All-zero bytes are a valid `T`.
unsafe fn zeroed<T>() -> Box<T> {
    // SAFETY: the caller's promise.
    unsafe { Box::new_zeroed().assume_init() }
}

#[inline(always)]
fn bit(address: usize) -> u64 {
    1 << (address / WORD % 64)
}

impl Default for Starts {
    fn default() -> Self {
        // SAFETY: `None` of a box is zero.
        Starts { trunk: unsafe { zeroed() }, leaves: Vec::new() }
    }
}

impl Starts {
    #[inline(always)]
    fn leaf(&mut self, address: usize) -> Option<&mut Leaf> {
        let branch = self.trunk.get_mut(address >> BRANCH_SHIFT)?.as_mut()?;
        branch[(address >> LEAF_SHIFT) % LEAVES_PER_BRANCH].as_deref_mut()
    }

    #[inline(always)]
    fn bits(&mut self, address: usize) -> Option<&mut [u64; 2]> {
        Some(&mut self.leaf(address)?[address / SPAN % SPANS_PER_LEAF])
    }

    #[inline(always)]
    pub fn insert(&mut self, address: usize) {
        match self.bits(address) {
            Some(bits) => bits[STARTS] |= bit(address),
            None => self.insert_in_new_leaf(address),
        }
    }

    #[cold]
    fn insert_in_new_leaf(&mut self, address: usize) {
        // SAFETY: `None` of a box is zero, and a leaf is integers.
        unsafe {
            let branch = self.trunk[address >> BRANCH_SHIFT].get_or_insert_with(|| zeroed());
            branch[(address >> LEAF_SHIFT) % LEAVES_PER_BRANCH] = Some(zeroed());
        }
        self.leaves.push(address >> LEAF_SHIFT << LEAF_SHIFT);
        self.insert(address);
    }

    /// The last start at or before `address`, if one is near enough for its cell to reach there.
    #[inline(always)]
    pub fn last_up_to(&mut self, address: usize) -> Option<usize> {
        let mut span = address / SPAN * SPAN;
        let mut wanted = bit(address) | (bit(address) - 1);
        for _ in 0..=MAX_CELL_BYTES / SPAN {
            let starts = self.bits(span).map_or(0, |bits| bits[STARTS]) & wanted;
            if starts != 0 {
                return Some(span + starts.ilog2() as usize * WORD);
            }
            (span, wanted) = (span.wrapping_sub(SPAN), u64::MAX);
        }
        None
    }

    /// Marks the object that starts at `address`, and says whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, address: usize) -> bool {
        let marks = &mut self.bits(address).expect("a cell has a leaf")[MARKS];
        let unmarked = *marks & bit(address) == 0;
        *marks |= bit(address);
        unmarked
    }

    pub fn is_marked(&mut self, address: usize) -> bool {
        self.bits(address).is_some_and(|bits| bits[MARKS] & bit(address) != 0)
    }

    fn for_each_span(&mut self, mut visit: impl FnMut(usize, &mut [u64; 2])) {
        for index in 0..self.leaves.len() {
            let first = self.leaves[index];
            for (span, bits) in self.leaf(first).expect("the leaf is listed").iter_mut().enumerate() {
                visit(first + span * SPAN, bits);
            }
        }
    }

    /// Visits each start that has no mark, which between cycles is every one.
    pub fn for_each_unmarked(&mut self, mut visit: impl FnMut(usize)) {
        self.for_each_span(|span, bits| {
            let mut unmarked = bits[STARTS] & !bits[MARKS];
            while unmarked != 0 {
                visit(span + unmarked.trailing_zeros() as usize * WORD);
                unmarked &= unmarked - 1;
            }
        });
    }

    /// Frees the leaves that list no cell.
    pub fn shrink(&mut self) {
        let trunk = &mut self.trunk;
        self.leaves.retain(|&first| {
            let branch = trunk[first >> BRANCH_SHIFT].as_mut().expect("the leaf is listed");
            let leaf = &mut branch[(first >> LEAF_SHIFT) % LEAVES_PER_BRANCH];
            leaf.take_if(|leaf| leaf.iter().all(|bits| bits[STARTS] == 0)).is_none()
        });
    }

    /// Forgets the starts that have no mark, and clears the marks.
    pub fn retain_marked(&mut self) {
        self.for_each_span(|_, bits| {
            // Reading a page that was never written does not make it resident.
            if bits[STARTS] != 0 {
                *bits = [bits[MARKS], 0];
            }
        });
    }
}
