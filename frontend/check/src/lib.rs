//! Go's types and constants, and the type checker.

#![forbid(unsafe_code)]
