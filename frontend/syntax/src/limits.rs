//! The largest input that goesc accepts. Later passes recurse over trees, and rely on these bounds.

/// The size of one source file.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// How deep expressions, types and statements may nest. One pair of brackets adds at most three levels.
pub const MAX_NESTING: u32 = 8_000;

/// The height of a tree, which a chain of operators, selectors, calls or `else if` adds to with each term.
pub const MAX_HEIGHT: u32 = 120_000;

/// The stack that the passes need for the tallest tree. Only the pages in use cost memory.
pub const STACK_BYTES: usize = 1 << 30;
