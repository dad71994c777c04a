//! How much stack a goroutine may have.
//!
//! The limit counts frames at their sizes in `go` mode, so that `precise`, whose frames hold more, overflows no stack
//! that would fit there.

use goesc_runtime::WORD;
use hashbrown::HashMap;

use super::frame::Frames;
use crate::frontend::FrontEnd;
use crate::image::{Function, Image};

pub struct StackLimit {
    /// As `debug.SetMaxStack` sets it.
    pub bytes: usize,
    /// How many times that a stack may really take.
    stretch: f64,
}

impl Default for StackLimit {
    fn default() -> Self {
        StackLimit { bytes: 1_000_000_000, stretch: 1.0 }
    }
}

impl StackLimit {
    #[inline]
    pub(super) fn real_bytes(&self) -> usize {
        (self.bytes as f64 * self.stretch) as usize
    }

    /// A stack of `frames`, which holds `held` bytes, has no room for `size` more. Says whether it now gets more.
    #[cold]
    pub(super) fn stretch(
        &mut self,
        front: &FrontEnd,
        image: &Image,
        frames: Frames,
        held: usize,
        size: usize,
    ) -> bool {
        if !front.is_precise() {
            return false;
        }
        let mut known = HashMap::new();
        let size_at = |ip| least_size_in_go_mode(front, image.function_at(ip));
        let counted = frames.map(|(ip, _)| *known.entry(ip).or_insert_with(|| size_at(ip))).sum::<usize>().max(1);
        // With an eighth to spare, the stack is soon past the limit by either count, and is walked only a few times.
        let stretch = 1.125 * (held + size) as f64 / (counted + size) as f64;
        let has_room = counted <= self.bytes && stretch > self.stretch;
        if has_room {
            self.stretch = stretch;
        }
        has_room
    }
}

fn least_size_in_go_mode(front: &FrontEnd, function: &Function) -> usize {
    let size = function.linked().metadata.frame_size as usize;
    let Some((id, plan)) = function.source.func().zip(front.plan(function.source)) else { return size };
    // The regions and rooms that it has or passes on take a word each, and so may a guard.
    let words = plan.own_regions() as usize + plan.rooms().len() + 2;
    let size = size.saturating_sub(plan.slot_bytes() as usize + WORD * words);
    // A function with a plan may have a frame of its own, where in `go` mode it is inlined in its caller.
    (size / front.most_calls_in_a_frame(id)).max(WORD)
}
