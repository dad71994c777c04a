//! The Rust halves of the built-in packages that need only memory, not the machine.
