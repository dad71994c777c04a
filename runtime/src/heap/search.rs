//! A short search for a few objects, breadth first. It can show that they are reachable, but never that they aren't.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::Heap;
use super::mark::{Marker, Roots};
use crate::value::{Address, WORD};

/// What a search found, and how many pointers it followed or words it read for that.
pub struct Search {
    pub has_found_all: bool,
    pub steps: usize,
}

impl Heap {
    /// Looks for the objects that start at `wanted`, in about `most_steps`. The `roots` needn't be all that there are.
    pub fn search(&mut self, roots: &mut dyn Roots, mut wanted: HashSet<Address>, most_steps: usize) -> Search {
        self.objects.large.sort();
        let (mut marker, mut queue, mut seen, mut steps) = (Marker::default(), VecDeque::new(), HashSet::new(), 0);
        roots.scan(&mut marker);
        while steps < most_steps {
            while let Some(address) = marker.pending.pop() {
                steps += 1;
                match self.objects.find(address, false) {
                    Some((object, _)) => {
                        wanted.remove(&object.start);
                        queue.extend((object.ty.has_pointers() && seen.insert(object.start)).then_some(object));
                    }
                    None => roots.reach(address, &mut marker),
                }
            }
            let Some(object) = queue.pop_front().filter(|_| !wanted.is_empty()) else { break };
            // One long array must not use up the steps.
            if object.bytes / WORD <= most_steps / 4 {
                steps += object.bytes / (4 * WORD);
                for index in 0..object.bytes / object.ty.size {
                    // SAFETY: the value lies within a live object of this layout.
                    unsafe { marker.value(object.start.add(index * object.ty.size), object.ty) };
                }
            }
        }
        Search { has_found_all: wanted.is_empty(), steps }
    }
}
