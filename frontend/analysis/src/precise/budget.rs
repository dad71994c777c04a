//! How much one analysis may read and copy. It counts the nodes of bodies, whether or not an earlier analysis has read
//! them, so a function's plan doesn't depend on what ran before it.

/// How many more nodes copies may take for each node of a function that must be read, and how many at most.
const COPIED_PER_NODE: usize = 2;
const MOST_COPIED: usize = 500_000;

pub struct Budget {
    /// What is left for the functions that needn't be read.
    reading: usize,
    copying: usize,
    copied: usize,
    /// The work that a small graph may do before it lowers its limit on targets.
    pub spare_steps: usize,
}

impl Budget {
    /// For a whole program, or a function that the user wrote.
    pub const FULL: Budget = Budget { reading: 40_000, copying: 8_000, copied: 0, spare_steps: 3_000_000 };
    /// For a function of a dependency. A run may enter thousands.
    pub const SMALL: Budget = Budget { reading: 4_000, copying: 4_000, copied: 0, spare_steps: 100_000 };

    pub fn allows_reading(&self) -> bool {
        self.reading > 0
    }

    pub fn read(&mut self, nodes: usize, is_required: bool) {
        if is_required {
            self.copying += COPIED_PER_NODE * nodes;
        } else {
            self.reading = self.reading.saturating_sub(nodes);
        }
    }

    /// If so, the nodes are taken.
    pub fn allows_copy(&mut self, nodes: usize) -> bool {
        let allows = self.copied + nodes <= self.copying.min(MOST_COPIED);
        self.copied += if allows { nodes } else { 0 };
        allows
    }
}
