//! Goroutines that wait on an address, which is how Go's own locks block. Keeping the queues here allocates nothing in
//! the program's heap.

use std::collections::VecDeque;

use goesc_runtime::{Address, Str};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{GoroutineId, Scheduler};

/// An address, and a number that tells apart the queues at one address.
pub type Key = (usize, u32);

/// Invariant: no queue is empty.
pub(super) type KeyedQueues = HashMap<Key, VecDeque<GoroutineId>>;

impl Scheduler {
    /// Parks the running goroutine, at the back of the key's queue or else at its front.
    pub fn park_on(&mut self, key: Key, reason: Str, goes_first: bool) {
        let queue = self.keyed.entry(key).or_default();
        if goes_first {
            queue.push_front(self.current)
        } else {
            queue.push_back(self.current)
        }
        self.park_for(key.0 as Address, reason);
    }

    /// Readies the goroutine at the front of the key's queue, and says whether there was one.
    pub fn wake_one(&mut self, key: Key) -> bool {
        let Entry::Occupied(mut queue) = self.keyed.entry(key) else { return false };
        let first = queue.get_mut().pop_front().expect("no queue is empty");
        if queue.get().is_empty() {
            queue.remove();
        }
        self.ready(first);
        true
    }
}
