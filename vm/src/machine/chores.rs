//! What the machine does of its own accord once the heap has been quiet for a while, as Go's runtime does.

use goesc_runtime::Heap;

/// The nanoseconds after the latest collection at which free memory goes back to the system, and at which an idle
/// program is collected again.
const RELEASE_DELAY: i64 = 1_000_000_000;
const COLLECTION_DELAY: i64 = 120_000_000_000;
/// Less than this isn't worth returning, since it would soon have to be faulted in again.
const LEAST_RELEASED_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Chores {
    /// The most that the heap and the stacks have held since memory was last returned.
    high_water: usize,
    release_at: Option<i64>,
    collect_at: Option<i64>,
}

impl Chores {
    /// The sizes are those of the heap and the stacks together.
    pub fn note_collection(&mut self, now: i64, before: usize, after: usize) {
        self.high_water = self.high_water.max(before);
        // The collections of a heap that has become much smaller don't put the release off.
        let earlier = self.release_at.filter(|_| before < self.high_water / 2);
        let is_worthwhile = self.high_water >= after + LEAST_RELEASED_BYTES;
        self.release_at = is_worthwhile.then(|| earlier.unwrap_or(now + RELEASE_DELAY));
        self.collect_at = Some(now + COLLECTION_DELAY);
    }

    /// When the next one is due.
    pub fn next(&self) -> Option<i64> {
        self.release_at.or(self.collect_at)
    }

    /// Returns free memory to the system.
    pub fn release(&mut self, heap: &mut Heap) {
        (self.high_water, self.release_at) = (0, None);
        heap.release_unused();
    }

    pub fn release_if_due(&mut self, heap: &mut Heap, now: i64) {
        if self.release_at.is_some_and(|due| due <= now) {
            self.release(heap);
        }
    }

    pub fn take_due_collection(&mut self, now: i64) -> bool {
        self.collect_at.take_if(|due| *due <= now).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_heap_that_still_needs_its_memory_puts_the_release_off() {
        let mut chores = Chores::default();
        chores.note_collection(0, 100 << 20, 50 << 20);
        chores.note_collection(10, 100 << 20, 0);
        assert_eq!(chores.next(), Some(10 + RELEASE_DELAY));
        chores.note_collection(20, 4 << 20, 0);
        assert_eq!(chores.next(), Some(10 + RELEASE_DELAY));
    }
}
