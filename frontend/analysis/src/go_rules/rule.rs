//! The names of the rules, and what each says in a report.

/// Why a site isn't simply where its escape analysis puts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The value is a pointer, or has no size, or is one of 256 bytes, or is a constant.
    FreeBox,
    /// A box that doesn't escape is on the heap all the same past 1024 bytes.
    LargeBox,
    /// A closure that captures nothing is made once, by the compiler.
    StaticClosure,
    /// A `[]byte(s)` that is never written to shares the string's bytes.
    ZeroCopyBytes,
    /// A `string(b)` that is used up at once shares the slice's bytes.
    BorrowedString,
    /// An `append` that doesn't escape, and yet has no buffer in the frame.
    UnbufferedAppend,
}

impl Rule {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Rule::FreeBox => "needs no box",
            Rule::LargeBox => "does not escape, but is too large to box on the stack",
            Rule::StaticClosure => "captures nothing",
            Rule::ZeroCopyBytes | Rule::BorrowedString => "shares the bytes of its operand",
            Rule::UnbufferedAppend => "does not escape, but append grows it on the heap",
        }
    }
}
