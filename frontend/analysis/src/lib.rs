//! Inlining and escape analysis: gives every allocation site a home.

#![forbid(unsafe_code)]
