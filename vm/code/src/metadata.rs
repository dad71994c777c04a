//! What the machine must know of a frame that is waiting at some offset in a function's code.

use goesc_ir::{Atomicity, FuncId};
use goesc_runtime::Type;
use goesc_syntax::{IdVec, Pos, index_type};

use crate::variables::Variables;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Metadata {
    /// In bytes, the header included.
    pub frame_size: u32,
    /// Where a frame goes on after a panic is recovered: it runs its other deferred calls, and returns.
    pub recover_offset: Option<u32>,
    /// The objects that hold pointers, by offset. A descriptor is an address, so stored code keeps these apart.
    #[serde(skip)]
    pub objects: Vec<FrameObject>,
    pub pointers: Vec<LivePointer>,
    /// Empty unless the compiler was asked for it, which it never is for stored code.
    #[serde(skip)]
    pub variables: Variables,
    /// The sorted offsets at which a goroutine may be preempted.
    pub preemption_points: Vec<u32>,
    /// Sorted by offset. Each entry holds until the next.
    pub positions: Vec<(u32, Position)>,
    pub inlined_calls: IdVec<InlinedId, InlinedCall>,
}

/// Values of type `element`, side by side in a frame. It holds garbage unless a live pointer leads to it.
#[derive(Clone, Copy)]
pub struct FrameObject {
    pub offset: u32,
    pub size: u32,
    pub element: Type,
}

/// The register at `slot` holds a live pointer while the code offset is in `start..end`.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct LivePointer {
    pub start: u32,
    pub end: u32,
    pub slot: u32,
}

index_type!(InlinedId);

/// Where in the source an instruction came from, and through which inlined call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Position {
    pub pos: Pos,
    pub inside: Option<InlinedId>,
}

impl Position {
    pub const NONE: Position = Position { pos: Pos::NONE, inside: None };
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct InlinedCall {
    pub callee: FuncId,
    pub call: Position,
    pub atomicity: Atomicity,
}

impl Metadata {
    /// The offsets of the registers that hold live pointers.
    pub fn live_pointers(&self, offset: u32) -> impl Iterator<Item = u32> {
        self.pointers.iter().filter(move |live| (live.start..live.end).contains(&offset)).map(|live| live.slot)
    }

    /// Whether `offset` is the entry or the head of a loop, outside any atomic function.
    pub fn may_preempt_at(&self, offset: u32) -> bool {
        self.preemption_points.binary_search(&offset).is_ok()
    }

    /// The Go calls that are under way, innermost first, each with its position. All but `outermost` were inlined.
    pub fn calls_at(&self, offset: u32, outermost: FuncId) -> impl Iterator<Item = (FuncId, Pos)> {
        // A frame waits just after the instruction that is under way, unless it has yet to start.
        let before = self.positions.partition_point(|&(start, _)| start < offset.max(1));
        let mut next = before.checked_sub(1).map(|index| self.positions[index].1);
        std::iter::from_fn(move || {
            let position = next?;
            let inlined = position.inside.map(|id| self.inlined_calls[id]);
            next = inlined.map(|inlined| inlined.call);
            Some((inlined.map_or(outermost, |inlined| inlined.callee), position.pos))
        })
    }
}
