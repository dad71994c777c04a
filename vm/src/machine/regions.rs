//! Ties regions to the frames of the running goroutine.

use goesc_runtime::heap::RegionId;

use super::{Frame, Machine, Stop};
use crate::bytecode::Source;

impl Machine<'_> {
    /// A new region for `frame`, which is the running one. There may be none to be had.
    #[inline]
    pub(crate) fn open_region(&mut self, frame: Frame) -> RegionId {
        self.env.heap.regions.open(&mut self.scheduler.running_mut().regions, frame.base())
    }

    /// Under `--verify`, fails if a function is about to run that the precise analysis took to be dead.
    pub(crate) fn verify_foreseen(&mut self, source: &Source) -> Result<(), Stop> {
        match *source {
            Source::Go(func) if self.options.verify && self.program.is_unforeseen(func) => {
                Err(self
                    .fatal(&format!("verify: the analysis missed a call of {}", self.program.ir().funcs[func].name)))
            }
            _ => Ok(()),
        }
    }

    /// Releases the regions of the topmost frame that has any, if that is `frame`. With `None`, releases all.
    ///
    /// # Safety
    /// The frame, or the goroutine, is ending.
    #[inline]
    pub(crate) unsafe fn close_regions(&mut self, frame: Option<Frame>) {
        // SAFETY: the analysis puts in a region only what dies with its frame.
        unsafe { self.env.heap.regions.close(&mut self.scheduler.running_mut().regions, frame.map(Frame::base)) }
    }
}
