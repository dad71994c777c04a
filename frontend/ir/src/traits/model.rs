//! How the precise analysis is told what a function does, where it can't read that from the code.

/// A summary of a function that works by reflection or through `unsafe`. Its Go code must stay true to it.
#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// What is done with each parameter, the receiver first.
    pub params: &'static [Use],
    /// The functions under it that may allocate in its caller's region.
    pub maker: Option<Maker>,
}

impl Model {
    /// Whether the function does nothing with its arguments that the analysis need know of.
    pub fn is_inert(&self) -> bool {
        self.params.iter().all(|&usage| usage == Use::Inert)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It isn't kept, nothing is called on it, and no pointer moves in it but from one element to another.
    Inert,
    Kept,
    /// A `[]any` whose values are walked, and asked to print themselves.
    Printed,
    /// A `[]any` whose values are stored through.
    Scanned,
    /// A string whose pieces are the elements of the result.
    Split,
    /// An error whose tree is searched for one to store through the next parameter.
    Searched,
    /// A func value that is called with no pointers.
    Called,
    /// A `sync.Pool`, which keeps the next parameter if there is one, and else gives what it has kept or what `New` makes.
    Pool,
}

/// A group of functions that allocate for a modelled one: each object is its result, or dies with its call. The precise
/// analysis never reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    Swapper,
    Fields,
    /// The result of one of strconv's formatters, none of which calls another.
    FormattedString,
}

/// `if condition { defer receiver.method() }`. An overlay declares both; the variable says whether the mode is `precise`.
#[derive(Debug, PartialEq, Eq)]
pub struct Ending {
    pub method: &'static str,
    pub condition: &'static str,
}
