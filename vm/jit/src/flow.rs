//! The flow graph of one piece of machine code: the bytecode of all its frames, as blocks of steps.

use goesc_code::Op;
use goesc_syntax::{IdVec, index_type};
use smallvec::SmallVec;

use crate::plan::{FrameId, Place};
use crate::sites::Reason;

/// A register, by its offset from the outermost frame. It may be set many times.
pub type Slot = u32;

index_type!(BlockId);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Slot(Slot),
    Const(u64),
}

impl Input {
    pub fn slot(self) -> Option<Slot> {
        if let Input::Slot(slot) = self { Some(slot) } else { None }
    }

    pub fn constant(self) -> Option<u64> {
        if let Input::Const(word) = self { Some(word) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// An instruction of the bytecode. A branch has two targets, as in the compiler's graph.
    Run(Op),
    /// Starts an inlined call: its outputs are the callee's parameters.
    Enter(FrameId),
    /// Ends one: its outputs are the caller's results.
    Leave,
    /// Goes to the first target if the input is this type, or a func value of this function.
    IfType(u64),
    IfFunction(u64),
    /// Burns one unit of fuel, and goes to the second target if that was the last.
    Toll,
    Refuel,
    /// Hands the frames to the interpreter.
    Exit(Reason),
}

pub struct Step {
    pub action: Action,
    pub inputs: SmallVec<[Input; 4]>,
    pub outs: SmallVec<[Slot; 2]>,
    pub place: Place,
    /// Whether each of the instruction's tests, in order, is known to pass. Besides its checks, those are that a shift's
    /// count is below 64, and that a divisor isn't -1.
    pub passes: [bool; 2],
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: BlockId,
    /// How often it is taken for each entry to the code.
    pub weight: f32,
}

pub struct Block {
    /// The line whose live registers it needs.
    pub place: Place,
    /// The last one picks among the edges, or leaves the code.
    pub steps: Vec<Step>,
    pub edges: SmallVec<[Edge; 2]>,
}

#[derive(Default)]
pub struct Graph {
    /// The first is the entry, and nothing leads to it.
    pub blocks: IdVec<BlockId, Block>,
}

/// The reachable blocks, each after all that lead to it other than round a loop.
pub struct Order {
    pub blocks: Vec<BlockId>,
    rank: IdVec<BlockId, usize>,
}

impl Order {
    pub fn closes_loop(&self, from: BlockId, to: BlockId) -> bool {
        self.rank[to] <= self.rank[from]
    }

    pub fn rank(&self, block: BlockId) -> usize {
        self.rank[block]
    }
}

impl Graph {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn per_block<T: Clone>(&self, value: T) -> IdVec<BlockId, T> {
        goesc_code::graph::table(self.blocks.len(), value)
    }

    pub fn order(&self) -> Order {
        let successor = |block: BlockId, index| self.blocks[block].edges.get(index).map(|edge: &Edge| edge.to);
        let blocks = goesc_code::graph::reverse_postorder(Graph::ENTRY, self.blocks.len(), successor);
        let mut rank = self.per_block(0);
        blocks.iter().enumerate().for_each(|(index, &block)| rank[block] = index);
        Order { blocks, rank }
    }
}
