//! All the pages, sorted by what they can be used for.
//!
//! Pages of one format are a *pool*. An allocation takes its pool's current page, then another that the last collection
//! left room in, then an empty page of any pool, and only then new memory.

use std::collections::VecDeque;
use std::ptr::NonNull;

use hashbrown::HashMap;

use super::directory::Directory;
use super::objects::{Object, Tag};
use super::page::{Format, PAGE_BYTES, Page};
use super::{Count, OutOfMemory};
use crate::memory::hints;
use crate::value::Address;

/// A sweep goes through the live cells too. That isn't worth it for less than one slot in this many.
const LEAST_ROOM: usize = 8;
/// How many surplus pages are freed each time an empty one is taken.
const SURPLUS_FREED_AT_A_TIME: usize = 4;
/// A small heap has no more empty pages than this, and will need them again.
const FEW_EMPTY: usize = (8 << 20) / PAGE_BYTES;

/// Invariant: it owns each page that is in `in_use` or in `empty`, and the other fields list no others.
#[derive(Default)]
pub(super) struct Pages {
    /// By pool.
    current: Vec<Option<NonNull<Page>>>,
    with_room: HashMap<usize, Vec<NonNull<Page>>>,
    in_use: Vec<NonNull<Page>>,
    /// Those that were used last are at the back, since they may still be in the cache.
    empty: VecDeque<NonNull<Page>>,
    /// How many at the front of `empty` were not needed during a whole cycle.
    surplus: usize,
    /// The bytes of large objects for which no page has yet been freed.
    displaced: usize,
    directory: Directory,
}

#[inline(always)]
fn pool_of(Format { ty, class }: Format) -> usize {
    ty.first_pool as usize + usize::from(class)
}

impl Pages {
    /// Makes a zeroed object.
    #[inline(always)]
    pub fn allocate(&mut self, format: Format, tag: Tag) -> Result<Address, OutOfMemory> {
        if let Some(Some(page)) = self.current.get_mut(pool_of(format))
            // SAFETY: the invariant.
            && let Some(object) = unsafe { page.as_mut() }.allocate(tag)
        {
            return Ok(object);
        }
        self.allocate_further_on(format, tag)
    }

    #[cold]
    #[inline(never)]
    fn allocate_further_on(&mut self, format: Format, tag: Tag) -> Result<Address, OutOfMemory> {
        let pool = pool_of(format);
        if pool >= self.current.len() {
            self.current.resize(pool + 1, None);
        }
        loop {
            // SAFETY: the invariant.
            if let Some(page) = self.current[pool].map(|mut page| unsafe { page.as_mut() })
                && page.advance()
            {
                return Ok(page.allocate(tag).expect("the page has found a free slot"));
            }
            let with_room = self.with_room.get_mut(&pool).and_then(Vec::pop);
            self.current[pool] = Some(with_room.map_or_else(|| self.take_empty(format), Ok)?);
        }
    }

    fn take_empty(&mut self, format: Format) -> Result<NonNull<Page>, OutOfMemory> {
        self.free_empty(self.surplus.min(SURPLUS_FREED_AT_A_TIME));
        let page = match self.empty.pop_back() {
            Some(mut page) => {
                // SAFETY: the invariant.
                unsafe { page.as_mut() }.reformat(format);
                page
            }
            None => self.new_page(format)?,
        };
        self.surplus = self.surplus.min(self.empty.len());
        self.in_use.push(page);
        Ok(page)
    }

    fn new_page(&mut self, format: Format) -> Result<NonNull<Page>, OutOfMemory> {
        hints::grown_to(self.in_use.len() * PAGE_BYTES);
        let page = Box::new(Page::new(format)?);
        let memory = page.range();
        self.directory.reserve(memory.clone())?;
        let page = NonNull::from(Box::leak(page));
        self.directory.set(memory, Some(page));
        Ok(page)
    }

    /// Frees as much memory as a large object is about to take, unless the empty pages are few.
    pub fn make_way_for(&mut self, bytes: usize) {
        self.displaced += bytes;
        self.free_empty((self.displaced / PAGE_BYTES).min(self.empty.len().saturating_sub(FEW_EMPTY)));
        self.displaced %= PAGE_BYTES;
    }

    /// Gives up to `count` empty pages back to the allocator, from those that have waited longest.
    pub fn free_empty(&mut self, count: usize) {
        self.surplus = self.surplus.saturating_sub(count);
        for page in self.empty.drain(..count.min(self.empty.len())) {
            // SAFETY: the invariant; no other list has an empty page.
            let page = unsafe { Box::from_raw(page.as_ptr()) };
            self.directory.set(page.range(), None);
        }
    }

    /// See `Page::find`.
    #[inline(always)]
    pub fn find(&self, address: Address, mark: bool) -> Option<(Object, bool)> {
        self.page_near(address)?.find(address, mark)
    }

    /// If `address` is in a page, then that one.
    #[inline(always)]
    pub fn page_near(&self, address: Address) -> Option<&Page> {
        // SAFETY: the invariant.
        Some(unsafe { self.directory.page_near(address as usize)?.as_ref() })
    }

    /// Gives each slot a number, and returns how many there are.
    pub fn number_slots(&mut self) -> usize {
        // SAFETY: the invariant.
        self.in_use.iter_mut().map(|page| unsafe { page.as_mut() }).fold(0, |next, page| {
            page.first_number = next;
            next + page.capacity()
        })
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Page> {
        // SAFETY: the invariant.
        self.in_use.iter().map(|page| unsafe { page.as_ref() })
    }

    /// Counts the objects that have a mark.
    pub fn marked(&self) -> Count {
        let mut marked = Count::default();
        for page in self.in_use() {
            let objects = page.count_marks();
            marked.merge(Count { objects: objects as u64, bytes: (objects * page.object_bytes()) as u64 });
        }
        marked
    }

    /// Forgets the objects that have no mark, clears the marks, and counts what is left. It sweeps nothing.
    pub fn retain_marked(&mut self, poisons: bool) -> Count {
        let mut live = Count::default();
        self.surplus = self.empty.len();
        self.with_room.values_mut().for_each(Vec::clear);
        self.in_use.retain_mut(|place| {
            // SAFETY: the invariant.
            let page = unsafe { place.as_mut() };
            let (pool, objects) = (pool_of(page.format()), page.retain_marked(poisons));
            live.merge(Count { objects: objects as u64, bytes: (objects * page.object_bytes()) as u64 });
            self.current[pool] = None;
            if objects == 0 {
                self.empty.push_back(*place);
            } else if (page.capacity() - objects) * LEAST_ROOM >= page.capacity() {
                self.with_room.entry(pool).or_default().push(*place);
            }
            objects > 0
        });
        live
    }

    /// Visits the tag and the size of each object.
    pub fn for_each_tag(&self, mut visit: impl FnMut(Tag, usize)) {
        for page in self.in_use() {
            page.for_each_tag(|tag| visit(tag, page.object_bytes()));
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.empty.extend(self.in_use.drain(..));
        self.free_empty(usize::MAX);
    }
}
