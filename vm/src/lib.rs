//! The bytecode, its compiler, and the machine that runs it.

pub mod library;
