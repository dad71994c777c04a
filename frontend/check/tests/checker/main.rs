//! The checker, through its public interface.

mod go_files;
mod limits;
mod results;
mod support;
