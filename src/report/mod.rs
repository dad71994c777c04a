//! What goesc itself prints and writes.

pub mod diagnostics;

use std::io::{self, Write};

/// Unlike `eprint!`, this doesn't panic when the reader has gone.
pub fn to_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
