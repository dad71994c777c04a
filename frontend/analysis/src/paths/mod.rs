//! The paths that a call can take with its arguments, and what may allocate along them.
//!
//! Needs: nothing prepared. Each function is prepared when a path first reaches it.
//! Ensures: a call that returns allocates only where a [`Finding`] says.
//! Method: abstract interpretation. A function is run on [`Value`](value::Value)s that say what is known: constants,
//! ranges, lengths, nil or not, dynamic types, closures, and the contents of the objects that the call has made. A
//! branch that they rule out isn't taken. The others are both taken, and their states joined. A callee is walked afresh
//! for each call, so after `func grow(n int) { if n > 5 { spill = make([]int, n) } }`, `grow(3)` allocates nothing.
//! What was found on a path is dropped if the path ends in a panic that nothing recovers.
//! To learn whether a library's call must allocate, it is walked again by a probe, which keeps only the paths that haven't.
//! Gives up: package variables, what maps and channels hold, and relations between two unknowns. An object is
//! forgotten once a pointer to it goes where the walk can't follow. A sum of an `int` and a length is taken not to
//! overflow.
//! Ends because: a loop is unrolled only so far, and then its ranges are widened. A recursive call, and any call past
//! the budget, is walked once for each outline of its arguments, of which there are only so many.

mod call;
mod condition;
mod cost;
mod expr;
mod loops;
mod place;
mod range;
mod record;
mod state;
mod stmt;
mod value;

use std::collections::VecDeque;
use std::rc::Rc;

use goesc_check::{TypeId, Types};
use goesc_ir::{Func, FuncId, Ir, LabelId, SiteId, VarId};
use goesc_syntax::{FileId, Pos, Symbol};
use hashbrown::{HashMap, HashSet};

use crate::Program;
use call::Summary;
use record::{Found, Record};
use state::State;
use value::Value;

/// How many statements and expressions are walked with exact arguments, for one call of a library.
const LIBRARY_BUDGET: i64 = 200_000;
/// The same for the user's function, with all that it calls.
const OWN_BUDGET: i64 = 2_000_000;

/// Something that may allocate, and a path to it.
#[derive(Clone)]
pub struct Finding {
    pub risk: Risk,
    pub pos: Pos,
    pub path: Vec<Turn>,
    /// The call by which the path last left the user's code, unless it has come back.
    pub entry: Option<Entry>,
    /// How surely it is reached: by the call of the library if there is one, and else by the function that was walked.
    pub certainty: Certainty,
    /// The function that was walked never returns, and this is on the way to its panic.
    pub panics: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Risk {
    Site(SiteId),
    /// An `append`, or a store in a map.
    Growth(SiteId, Room),
    /// A function that goesc supplies, and that may hand back a new object.
    Native(FuncId),
    Goroutine,
    /// A function that allocates only when it has nothing to reuse.
    Amortized(FuncId),
    /// A call of an interface's method, or of a func value, whose code isn't known.
    Unknown(Option<Symbol>),
    /// The same for a func value that the user's code handed over.
    UnknownArgument,
}

/// What is known of the room in a slice or map that is added to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Room {
    /// It comes from outside, so it may be reused.
    Unknown,
    /// The call made it, and it may be too small.
    Limited,
    Lacking,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Every path allocates, here or elsewhere.
    Always,
    /// So does every path but the special cases: an error, a recovered panic, or an argument that is empty or small, as
    /// `n < 100` is for `strconv.Itoa`.
    Ordinarily,
    Possibly,
}

/// A call of a library by the user's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    pub callee: FuncId,
    pub pos: Pos,
}

/// A step of a path: a call, or a choice that only a run can make.
#[derive(Clone, Copy)]
pub struct Turn {
    pub pos: Pos,
    pub kind: TurnKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TurnKind {
    Call { callee: FuncId, is_inlined: bool },
    Branch { is_taken: bool },
    Case,
    Loop,
}

/// Walks the functions of one program, and remembers the calls that it has seen.
pub struct Paths {
    own_files: HashSet<FileId>,
    /// Whether the native of this name is able to allocate.
    native_has_heap: fn(&str) -> bool,
    record: Record,
    /// Copies of the prepared functions, since preparing a callee changes the IR in the midst of a walk.
    funcs: HashMap<FuncId, Option<Rc<Func>>>,
    zeros: HashMap<TypeId, Value>,
    /// The calls that were walked with their arguments.
    summaries: HashMap<call::Call, Summary>,
    /// The calls that are walked with only the outlines of their inputs, and those of them that are still to do.
    outlined: HashMap<call::Call, Summary>,
    queue: VecDeque<call::Call>,
    roots: HashMap<FuncId, Rc<[Finding]>>,
    object_count: u32,
}

struct Walker<'w, 'a> {
    program: &'w mut Program<'a>,
    paths: &'w mut Paths,
    state: State,
    frame: Frame,
    /// The calls that are being walked.
    stack: Vec<call::Call>,
    /// Whether the code being walked is the user's.
    is_own: bool,
    /// It is a library's, or a library has called it back.
    is_under_library: bool,
    budget: i64,
}

/// What belongs to the walk of one call.
#[derive(Default)]
struct Frame {
    func: Option<Rc<Func>>,
    /// The states that have jumped to a label, or with `None` have returned.
    jumps: HashMap<Option<LabelId>, State>,
    /// The last result of each inlined call, by the label at its end.
    last_results: HashMap<LabelId, VarId>,
    /// What was found on the paths that panic.
    panicked: Found,
    /// What was found on the paths that may never end.
    endless: Found,
    recovers: bool,
}

impl Finding {
    /// Where it is in the function that was walked: the call that it is under, or else its own position.
    pub fn start(&self) -> Pos {
        self.path.iter().find(|turn| matches!(turn.kind, TurnKind::Call { .. })).map_or(self.pos, |call| call.pos)
    }

    /// Where it is in the user's code: the call of the library that it is under, or else its own position.
    pub fn place(&self) -> Pos {
        self.entry.map_or(self.pos, |entry| entry.pos)
    }

    /// Whether it allocates only until there is memory to reuse.
    pub fn is_reused(&self) -> bool {
        matches!(self.risk, Risk::Amortized(_) | Risk::Growth(_, Room::Unknown))
    }

    /// Sorts first what is the likeliest to allocate in every call: what is sure, and then what needs the fewest choices
    /// to go its way. Reused memory comes last.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_choice =
            |turn: &&Turn| !matches!(turn.kind, TurnKind::Call { .. } | TurnKind::Branch { is_taken: false });
        let is_unseen = matches!(self.risk, Risk::Unknown(_));
        (self.certainty, self.is_reused(), self.path.iter().filter(is_choice).count(), is_unseen, self.path.len())
    }
}

impl Paths {
    pub fn new(own_files: impl IntoIterator<Item = FileId>, native_has_heap: fn(&str) -> bool) -> Self {
        let (record, funcs, zeros, summaries, outlined, queue, roots, object_count) = Default::default();
        let own_files = own_files.into_iter().collect();
        Self { own_files, native_has_heap, record, funcs, zeros, summaries, outlined, queue, roots, object_count }
    }

    /// What may allocate in a call of the user's `func`, whatever its arguments are. The nearest comes first.
    pub fn findings(&mut self, program: &mut Program, func: FuncId) -> Rc<[Finding]> {
        if let Some(findings) = self.roots.get(&func) {
            return findings.clone();
        }
        let (state, frame, stack) = Default::default();
        let mut walker = Walker {
            program,
            paths: self,
            state,
            frame,
            stack,
            is_own: true,
            is_under_library: false,
            budget: OWN_BUDGET,
        };
        let summary = walker.root(func);
        let panics = summary.results.is_none();
        let found = if panics { summary.panicked } else { summary.found };
        let findings: Rc<[Finding]> = self.record.findings(found, summary.tally, panics).into();
        self.roots.insert(func, findings.clone());
        findings
    }
}

impl Walker<'_, '_> {
    fn ir(&self) -> &Ir {
        self.program.ir()
    }

    fn types(&self) -> &Types {
        self.program.types()
    }

    fn has_budget(&self) -> bool {
        self.budget > 0
    }

    /// A copy of the state, for another way on from here.
    fn fork(&mut self) -> State {
        self.budget -= self.state.size() as i64 / 16;
        self.state.clone()
    }

    /// Ends the current path, and returns its state.
    fn leave(&mut self) -> State {
        std::mem::take(&mut self.state)
    }

    /// Goes on from either the current state or `other`.
    fn join(&mut self, other: State) {
        self.state.join(other, &mut self.paths.record);
    }

    fn turn(&mut self, pos: Pos, kind: TurnKind) {
        self.state.turn(Turn { pos, kind }, &mut self.paths.record);
    }
}
