//! The stack of a goroutine: chunks that never move, so a pointer into a frame is a plain address.

use std::cell::Cell;
use std::ops::Range;

use crate::memory::{Block, hints};
use crate::value::Address;

const MAX_CHUNK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackError {
    Overflow,
    OutOfMemory,
}

/// Frames fill the chunks in order. A chunk is kept after its frames return, so that calls at its edge stay cheap.
#[derive(Default)]
pub struct Stack {
    chunks: Vec<Chunk>,
    /// The chunk of the latest frame that was placed.
    current: usize,
    /// Where the innermost frame was last found. Returns don't move `current`, so it may be far above.
    innermost: Cell<usize>,
    bytes: usize,
    /// Chunks double until they have this size, if one is given.
    pub largest_chunk: Option<usize>,
}

struct Chunk {
    block: Block,
    /// The bytes of the frames in the earlier chunks. The limit is on frames, so it is the same wherever they lie.
    below: usize,
    /// Where its frames must end.
    end: usize,
}

impl Chunk {
    fn range(&self) -> Range<usize> {
        self.block.range()
    }

    fn size(&self) -> usize {
        self.block.size()
    }
}

impl Stack {
    /// Starts over, and returns room for a first frame, in a chunk of at least `size` bytes.
    pub fn begin(&mut self, size: usize) -> Result<Address, StackError> {
        self.chunks.reserve_exact(1_usize.saturating_sub(self.chunks.len()));
        self.enter(0, size..size, 0, usize::MAX)
    }

    /// Room for a frame of `size` bytes, above the frame that occupies `caller`.
    #[inline]
    pub fn place(&mut self, caller: Range<usize>, size: usize, limit: usize) -> Result<Address, StackError> {
        let index = self.index_of(caller.start).expect("the caller's frame is on this stack");
        let chunk = &self.chunks[index];
        if size <= chunk.end - caller.end {
            self.current = index;
            return Ok(caller.end as Address);
        }
        let below = chunk.below + (caller.end - chunk.range().start);
        let room = limit.checked_sub(below).filter(|&room| room >= size).ok_or(StackError::Overflow)?;
        let wanted = (chunk.size() * 2).min(self.largest_chunk.unwrap_or(MAX_CHUNK_BYTES)).max(size * 2).min(room);
        self.enter(index + 1, size..wanted, below, room)
    }

    /// Moves to the chunk at `index`, of which frames may take `room`. Unless it has the least of the `sizes`, it is made
    /// anew with the most.
    #[inline]
    fn enter(&mut self, index: usize, sizes: Range<usize>, below: usize, room: usize) -> Result<Address, StackError> {
        if self.chunks.get(index).is_none_or(|chunk| chunk.size() < sizes.start) {
            self.add_chunk(index, sizes.end)?;
        }
        let chunk = &mut self.chunks[index];
        (chunk.below, chunk.end, self.current) = (below, chunk.range().start + chunk.size().min(room), index);
        self.innermost.set(index);
        Ok(chunk.block.start())
    }

    fn add_chunk(&mut self, index: usize, size: usize) -> Result<(), StackError> {
        self.truncate(index);
        hints::grown_to(self.bytes + size);
        let block = Block::uninitialized(size).map_err(|_| StackError::OutOfMemory)?;
        self.chunks.push(Chunk { block, below: 0, end: 0 });
        self.bytes += size;
        Ok(())
    }

    /// What frames may take of the chunk of the latest one that was placed.
    #[inline]
    pub fn window(&self) -> Range<usize> {
        let chunk = &self.chunks[self.current];
        chunk.range().start..chunk.end
    }

    #[inline]
    fn index_of(&self, address: usize) -> Option<usize> {
        self.index_near(self.current, address)
    }

    /// Looks first at the chunk after `guess`, and down from there.
    #[inline]
    fn index_near(&self, guess: usize, address: usize) -> Option<usize> {
        let near = (guess + 2).min(self.chunks.len());
        let holds = |&index: &usize| self.chunks[index].range().contains(&address);
        (0..near).rev().find(holds).or_else(|| (near..self.chunks.len()).find(holds))
    }

    pub fn contains(&self, address: Address) -> bool {
        self.index_of(address as usize).is_some()
    }

    /// The index and the extent of the chunk that holds `frame`, which is the innermost.
    #[inline]
    pub fn chunk_of(&self, frame: Address) -> (usize, Range<usize>) {
        let find = || self.index_near(self.innermost.get(), frame as usize).expect("the frame is on this stack");
        let index = if self.has_grown() { find() } else { 0 };
        self.innermost.set(index);
        (index, self.chunk(index))
    }

    #[inline]
    pub fn chunk(&self, index: usize) -> Range<usize> {
        self.chunks[index].range()
    }

    pub fn chunks(&self) -> impl Iterator<Item = Range<usize>> {
        self.chunks.iter().map(Chunk::range)
    }

    #[inline]
    pub fn has_grown(&self) -> bool {
        self.chunks.len() > 1
    }

    /// The size of all the chunks.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Frees the chunks past the one that holds `top`, but for `spare` of them.
    pub fn shrink(&mut self, top: Address, spare: usize) {
        self.current = self.index_of(top as usize).expect("the top frame is on this stack");
        self.truncate(self.current + 1 + spare);
    }

    /// Keeps the first `count` chunks.
    pub fn truncate(&mut self, count: usize) {
        while self.chunks.len() > count {
            self.bytes -= self.chunks.pop().map_or(0, |chunk| chunk.size());
        }
        self.current = self.current.min(count.saturating_sub(1));
    }
}
