//! Go's memory: type descriptors, stacks, the heap, strings, slices, maps and channels.
//!
//! Everything here has Go's amd64 layout and is named by plain addresses. An address stays valid until a collection
//! finds it unreachable, and nothing in this crate starts a collection: the machine does, at a safepoint.

#[cfg(not(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")))]
compile_error!("goesc keeps Go's linux/amd64 layout in the host's memory, so it needs 64-bit little-endian Linux");

pub mod channel;
pub mod compare;
pub mod heap;
pub mod map;
pub mod memory;
pub mod slices;
pub mod stack;
pub mod strings;
pub mod types;
mod value;
mod views;

pub use heap::{Booking, Heap, OutOfMemory, Row};
pub use types::{Field, Kind, Type, TypeDesc};
pub use value::{Address, Any, Element, Slice, Str, WORD, copy_value, zero_base};
pub use views::{Dynamic, Items, Text};
