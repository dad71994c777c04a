//! What `goesc trace` asks of a run, and what it gets: a picture of memory at each step, as changes to the one before.

use goesc_syntax::Pos;
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Request {
    /// The steps begin at the first call of a function with this name, with or without its package.
    pub from: Option<String>,
    pub most_steps: usize,
    /// The program is also being run for real. So this run ends with its steps, or before it would touch the outside world.
    pub is_rehearsal: bool,
}

#[derive(Default)]
pub struct Recording {
    pub steps: Vec<Step>,
    /// What each `origin` stands for.
    pub origins: Vec<crate::Charge>,
    pub cut: Option<Cut>,
}

/// Why the steps end before the program does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    Limit,
    OutsideWorld,
}

/// Names a call or a cell. Ids grow with time, and are never used again.
pub type Id = u64;

#[derive(Serialize)]
pub struct Step {
    pub kind: StepKind,
    /// The innermost call of the goroutine that ran.
    pub call: Option<Id>,
    pub pos: Pos,
    /// What has happened since the step before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub made: Vec<Made>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swept: Option<Swept>,
    /// The program's objects in the heap, drawn or not, and how many of them are garbage.
    pub heap: (u64, u64),
    /// What is new in the picture or has changed, and what has left it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub erased: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Call,
    /// A line has run.
    Line,
    Return,
    /// The program has ended.
    End,
}

#[derive(Serialize)]
pub struct Made {
    pub origin: usize,
    pub home: Home,
    pub objects: u64,
    pub bytes: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Swept {
    pub collections: u64,
    pub objects: u64,
    pub bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Home {
    Frame,
    Region,
    Heap,
    /// A package variable, or what Go would lay out beside them when it links the program.
    Package,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub id: Id,
    pub goroutine: u64,
    /// How many calls of the user's code are further out.
    pub depth: usize,
    pub function: String,
    /// Where it is just now.
    pub pos: Pos,
    /// It has no frame of its own.
    pub is_inlined: bool,
    /// It is drawn once more, at the step of its return.
    pub has_returned: bool,
    /// What its goroutine waits for, if it is the innermost call of one that does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits: Option<String>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Variable {
    pub name: String,
    pub cell: Id,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The frame holds its value.
    Local,
    /// The frame holds only its address, because it had to be put elsewhere.
    Moved,
    /// It belongs to an enclosing function, or to the closure.
    Captured,
    /// It is no variable, but the closure that the call runs.
    Closure,
    /// It is what a callee has just returned.
    Result,
}

/// A variable or an object.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub id: Id,
    pub home: Home,
    /// Objects of the heap and of regions are numbered as they come into the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u64>,
    /// Empty unless it is a variable.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<usize>,
    /// The call that made it, and the one whose frame or region it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maker: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Id>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_garbage: bool,
    pub rows: Vec<Row>,
}

/// A field, an element, or the whole of a simple value.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Row {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub offset: usize,
    pub text: String,
    /// The cell that it points into, and the offset there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<(Id, usize)>,
}
