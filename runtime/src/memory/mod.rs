//! Where memory comes from, and what happens when there is no more.

mod allocator;
mod block;
pub mod hints;

pub use allocator::{Allocator, begin_reporting_exhaustion, is_exhausted, prepare, release_unused};
pub use block::Block;
