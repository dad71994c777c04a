//! A compiled function, and what it can say about any place in its code.

use std::cell::{Cell, OnceCell};

use goesc_ir::FuncId;
use goesc_runtime::Type;
use goesc_syntax::{IdVec, Pos, index_type};

use crate::machine::Ip;

/// What a call instruction, a closure or a method table points to. It is compiled at its first call.
pub struct Function {
    pub(crate) entry: Cell<Ip>,
    /// The frame's size. Until the function can be entered it is more than any stack has, so that one comparison sends
    /// both a full stack and a first call down the slow path.
    pub(crate) stack_needed: Cell<usize>,
    pub source: Source,
    pub(crate) compiled: OnceCell<Compiled>,
}

/// What a function is compiled from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Go(FuncId),
    /// Takes a `func()`, calls it, and stops with `Stop::Finished`.
    Launcher,
    /// For `reflect.Value.Call` of this signature: `func(fn unsafe.Pointer, args, results *unsafe.Pointer)`.
    ReflectCaller(goesc_check::TypeId),
    /// For `reflect.MakeFunc` of this signature: its closure holds a `func(args, results *unsafe.Pointer)`.
    ReflectCallee(goesc_check::TypeId),
}

pub struct Compiled {
    pub(crate) code: Box<[u8]>,
    /// In bytes, the header included. A callee's frame follows at once.
    pub frame_size: u32,
    /// Where a frame goes on after a panic is recovered: runs its other deferred calls, and returns.
    pub(crate) recover_offset: Option<u32>,
    /// The objects that hold pointers, by offset.
    pub objects: Vec<FrameObject>,
    pub(crate) pointers: Vec<LivePointer>,
    /// The sorted offsets at which a goroutine may be preempted.
    pub(crate) preemption_points: Vec<u32>,
    /// Sorted by offset. Each entry holds until the next.
    pub(crate) locations: Vec<(u32, Location)>,
    pub(crate) inlined_calls: IdVec<InlinedId, InlinedCall>,
}

/// Values of type `element`, side by side in a frame. It holds garbage unless a live pointer leads to it.
#[derive(Clone, Copy)]
pub struct FrameObject {
    pub offset: u32,
    pub size: u32,
    pub element: Type,
}

/// The register at `slot` holds a live pointer while the code offset is in `start..end`.
#[derive(Clone, Copy)]
pub(crate) struct LivePointer {
    pub start: u32,
    pub end: u32,
    pub slot: u32,
}

index_type!(InlinedId);

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub pos: Pos,
    pub inside: Option<InlinedId>,
}

#[derive(Clone, Copy)]
pub(crate) struct InlinedCall {
    pub callee: FuncId,
    pub call: Location,
}

impl Function {
    pub(crate) const NOT_READY: usize = usize::MAX / 4;

    pub(crate) fn new(source: Source) -> Function {
        let stack_needed = Cell::new(Self::NOT_READY);
        Function { entry: Cell::new(Ip::NONE), stack_needed, source, compiled: OnceCell::new() }
    }

    pub fn compiled(&self) -> &Compiled {
        self.compiled.get().expect("a function with a frame has been compiled")
    }

    /// The Go calls that are under way in a frame that resumes at `ip`, innermost first, each with its position.
    /// All but the last were inlined.
    pub fn calls_at(&self, ip: Ip) -> impl Iterator<Item = (FuncId, Pos)> {
        let code = self.compiled();
        let before = code.locations.partition_point(|&(start, _)| start < code.offset(ip).max(1));
        let mut next = before.checked_sub(1).map(|index| code.locations[index].1);
        std::iter::from_fn(move || {
            let Source::Go(outermost) = self.source else { return None };
            let location = next?;
            let inlined = location.inside.map(|id| code.inlined_calls[id]);
            next = inlined.map(|inlined| inlined.call);
            Some((inlined.map_or(outermost, |inlined| inlined.callee), location.pos))
        })
    }
}

impl Compiled {
    pub fn entry(&self) -> Ip {
        Ip::at(self.code.as_ptr())
    }

    pub fn contains(&self, ip: Ip) -> bool {
        ip.address().wrapping_sub(self.entry().address()) < self.code.len()
    }

    fn offset(&self, ip: Ip) -> u32 {
        debug_assert!(self.contains(ip));
        (ip.address() - self.entry().address()) as u32
    }

    pub fn recover_point(&self) -> Option<Ip> {
        self.recover_offset.map(|offset| self.entry().offset(offset as isize))
    }

    /// The offsets of the registers that hold live pointers in a frame that resumes at `ip`.
    pub fn live_pointers(&self, ip: Ip) -> impl Iterator<Item = u32> {
        let at = self.offset(ip);
        self.pointers.iter().filter(move |live| (live.start..live.end).contains(&at)).map(|live| live.slot)
    }

    /// Whether `ip` is the entry or the head of a loop, outside any `//go:nosplit` function.
    pub fn may_preempt_at(&self, ip: Ip) -> bool {
        self.preemption_points.binary_search(&self.offset(ip)).is_ok()
    }
}
