//! The checker, through its public interface.

mod go_files;
mod support;
