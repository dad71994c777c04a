//! What is special about a function. Passes read its [`Traits`], and never its name or its package's path.
//!
//! The traits are resolved once, when the function gets its id, from three sources: the [`Origin`] of its package, the
//! rows of [`table`], and what was [`recorded`] from Go's compiler. The last two go by name, so they are consulted only
//! for the standard library: a user's package that is called `math` gets nothing from them.

mod model;
pub mod recorded;
pub mod table;

use goesc_check::{FuncDigest, Origin};

pub use model::{Ending, Maker, Model, Use};
use recorded::Recorded;
use table::Fact;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// The instruction that does all that the function does.
    pub intrinsic: Option<Intrinsic>,
    pub atomicity: Atomicity,
    pub never_returns: bool,
    /// It is `runtime.gopanic`, which tracebacks show as `panic`.
    pub is_panic: bool,
    /// Tracebacks leave it out, as Go's do the unexported parts of the runtime.
    pub is_hidden: bool,
    /// It is `main.main`.
    pub is_main: bool,
    /// It has no body, and goesc supplies it.
    pub is_native: bool,
    /// An overlay supplies it, where Go has a declaration without a body. Its callers go by that declaration.
    pub is_external_in_go: bool,
    /// What the index of Go's library remembers of it.
    pub digest: Option<&'static FuncDigest>,
    /// Its result depends only on its arguments, though its body doesn't show that.
    pub is_pure: bool,
    /// A pointer that is converted to a `uintptr` in a call's arguments stays alive until the call returns.
    pub keeps_uintptrs_alive: bool,
    /// It initialises a variable just before the first code that mentions it.
    pub is_late_initializer: bool,
    /// It belongs to the standard library.
    pub is_standard: bool,
    /// Its source is in the goesc binary, and not on disk.
    pub is_embedded: bool,
    /// Its code is goesc's, in place of Go's. What that code costs or allocates says nothing of what Go's does.
    pub is_stand_in: bool,
    /// Go's compiler was recorded to inline it.
    pub is_small_in_go: bool,
    /// Go's inliner charges a call of it like any other node: on amd64 it is one instruction, or nearly.
    pub is_cheap_in_go: bool,
    /// It keeps copies of the strings in its arguments, and never the strings themselves.
    pub copies_strings: bool,
    /// It stands in for a part of Go's runtime that a program's counts don't show, so `check` needn't look inside.
    pub allocates_nothing_in_go: bool,
    /// It allocates, itself or in the function that it is given, only when it has nothing to reuse.
    pub is_amortized: bool,
    /// Its result is its argument, though its body hides that.
    pub returns_argument: bool,
    /// For a stand-in, what Go's compiler found out about Go's own function.
    pub recorded: Option<Recorded>,
    /// It keeps more than the recorded summary admits, in Go or here, so its callers go by its body.
    pub outdoes_summary: bool,
    /// The precise analysis would gain nothing by reading it.
    pub is_opaque: bool,
    /// It waits for goroutines to finish their work.
    pub joins_goroutines: bool,
    /// What the precise analysis takes it to do, instead of reading it.
    pub model: Option<&'static Model>,
    /// The group of allocating functions, below some modelled function, that it belongs to.
    pub maker: Option<Maker>,
    /// A call that is deferred in it, to make its model true.
    pub ends_with: Option<&'static Ending>,
}

/// Whether another goroutine may run in the midst of a function. The built-in packages build their locks on this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Atomicity {
    /// None may: it is marked `//go:nosplit` in a built-in package.
    Atomic,
    /// None may where it is inlined into atomic code. This is every other function of a built-in package.
    AsItsCaller,
    /// One always may, even where it is inlined into atomic code.
    #[default]
    Preemptible,
}

/// A function that the compiler turns into an instruction or two. Most are named after the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Abs,
    /// Reads the bits of a float as an integer of the same size, or the reverse.
    Reinterpret,
    /// Returns its argument, unseen by escape analysis.
    NoEscape,
    OnesCount64,
    LeadingZeros64,
    TrailingZeros64,
    RotateLeft64,
    RotateLeft32,
    Len64,
    Mul64,
    Add64,
    Sub64,
    ReverseBytes64,
    ReverseBytes32,
}

impl Traits {
    /// What every function has that is written in a package of this origin.
    pub(crate) fn of_package(origin: Origin, path: &str) -> Traits {
        Traits {
            atomicity: if origin.may_be_atomic() { Atomicity::AsItsCaller } else { Atomicity::Preemptible },
            is_standard: origin.is_standard(),
            is_embedded: origin.is_embedded(),
            is_stand_in: origin.is_stand_in(),
            is_opaque: origin.is_standard() && table::OPAQUE.contains(&path),
            ..Traits::default()
        }
    }

    /// Adds what goes with the function's `name`, which starts with the `path` of a package of this origin.
    pub(crate) fn add_by_name(&mut self, origin: Origin, path: &str, name: &str) {
        self.is_main = name == "main.main";
        if !origin.is_standard() {
            return;
        }
        let local = &name[path.len() + 1..];
        self.is_hidden = table::is_hidden(path, local);
        let recorded = recorded::lookup(name);
        self.is_small_in_go = recorded.is_some_and(|recorded| recorded.cost.is_some());
        if self.is_stand_in {
            self.recorded = recorded;
        }
        table::facts(path, local, !self.is_stand_in).for_each(|fact| self.add(fact));
    }

    fn add(&mut self, fact: &'static Fact) {
        match fact {
            Fact::Instruction(intrinsic) => self.intrinsic = Some(*intrinsic),
            Fact::NeverReturns => self.never_returns = true,
            Fact::Pure => self.is_pure = true,
            Fact::Panic => self.is_panic = true,
            Fact::CheapInGo => self.is_cheap_in_go = true,
            Fact::CopiesStrings => self.copies_strings = true,
            Fact::AllocatesNothingInGo => self.allocates_nothing_in_go = true,
            Fact::ReturnsArgument => self.returns_argument = true,
            Fact::Amortized => self.is_amortized = true,
            Fact::OutdoesSummary => self.outdoes_summary = true,
            Fact::JoinsGoroutines => self.joins_goroutines = true,
            Fact::Modelled(model) => self.model = Some(model),
            Fact::EndsWith(ending) => self.ends_with = Some(ending),
            Fact::Makes(maker) => self.maker = Some(*maker),
        }
    }

    /// The traits of a closure in a function that has these. A function literal may be called from anywhere, so only
    /// the closures that lowering invents, such as the body of a range over a function, stay atomic.
    pub(crate) fn of_closure(&self, is_literal: bool) -> Traits {
        let atomicity = match self.atomicity {
            Atomicity::Atomic if is_literal => Atomicity::AsItsCaller,
            atomicity => atomicity,
        };
        let Traits { is_hidden, is_standard, is_embedded, is_stand_in, is_opaque, .. } = *self;
        Traits { atomicity, is_hidden, is_standard, is_embedded, is_stand_in, is_opaque, ..Traits::default() }
    }
}
