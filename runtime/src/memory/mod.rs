//! Where memory comes from, and what happens when there is no more.

mod allocator;
mod block;
pub mod hints;
pub(crate) mod loans;

pub use allocator::{begin_reporting_exhaustion, is_exhausted, prepare, release_unused};
pub use block::Block;
