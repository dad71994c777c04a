//! What the machine does for `precise` mode: ties regions to frames, keeps the stack limit fair, and verifies.

use goesc_analysis::EscapeMode;
use goesc_runtime::WORD;
use goesc_runtime::heap::RegionId;
use hashbrown::HashMap;

use super::{Frame, Machine, Stop};
use crate::bytecode::{Function, Source};
use crate::compile::calls_in_a_frame;

impl Machine<'_> {
    /// A new region for `frame`, which is the running one. There may be none to be had.
    #[inline]
    pub(crate) fn open_region(&mut self, frame: Frame) -> RegionId {
        self.env.heap.regions.open(&mut self.scheduler.running_mut().regions, frame.base())
    }

    /// A pointer into a slot looks sound again as soon as the next call or iteration reuses it. So the strictest runs
    /// use only regions, whose memory is kept out of use once they end.
    pub(super) fn prepare_to_verify(&mut self) {
        self.env.heap.regions.verifies = self.options.verify;
        if self.options.verify && self.options.gc_stress {
            self.program.move_slots_to_regions();
        }
    }

    /// Under `--verify`, fails if a function is about to run that does what the precise analysis has ruled out.
    pub(crate) fn verify_foreseen(&mut self, source: &Source) -> Result<(), Stop> {
        match *source {
            Source::Go(func)
                if self.options.verify
                    && let Some(oversight) = self.program.oversight(func) =>
            {
                Err(self.fatal(&format!("verify: the analysis missed {oversight}")))
            }
            _ => Ok(()),
        }
    }

    /// The limit counts frames at their sizes in `go` mode, so that `precise` overflows no stack that would fit there.
    /// This is called when the running stack has no room for `size` more bytes, and says whether it now gets more.
    #[cold]
    pub(super) fn stretch_stack_limit(&mut self, size: usize) -> bool {
        if self.program.options().escape != EscapeMode::Precise {
            return false;
        }
        let mut known = HashMap::new();
        let size_at = |ip| self.least_size_in_go_mode(self.code.function_at(ip));
        let sizes = self.frames().map(|(ip, _)| *known.entry(ip).or_insert_with(|| size_at(ip)));
        let counted = sizes.sum::<usize>().max(1);
        let needed = self.scheduler.running().stack.bytes() + size;
        // With an eighth to spare, the stack is soon past the limit by either count, and is walked only a few times.
        let stretch = 1.125 * needed as f64 / (counted + size) as f64;
        let has_room = counted <= self.stack_limit && stretch > self.stack_stretch;
        if has_room {
            self.stack_stretch = stretch;
        }
        has_room
    }

    fn least_size_in_go_mode(&self, function: &Function) -> usize {
        // A word for the caller's region is in every frame.
        let size = function.compiled().frame_size as usize - WORD;
        let Source::Go(id) = function.source else { return size };
        let Some(plan) = self.program.region_plan(id) else { return size };
        let size = size.saturating_sub(plan.slot_bytes() as usize + WORD * plan.own_regions() as usize);
        // A function with a plan is never expanded in its caller, but in `go` mode it may be.
        (size / calls_in_a_frame(&self.program, id)).max(WORD)
    }

    /// Releases the regions of the topmost frame that has any, if that is `frame`. With `None`, releases all.
    ///
    /// # Safety
    /// The frame, or the goroutine, is ending.
    #[inline]
    pub(crate) unsafe fn close_regions(&mut self, frame: Option<Frame>) {
        // SAFETY: the analysis puts in a region only what dies with its frame.
        unsafe { self.env.heap.close_regions(&mut self.scheduler.running_mut().regions, frame.map(Frame::base)) }
    }
}
