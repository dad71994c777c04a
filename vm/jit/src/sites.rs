//! The places at which machine code hands its frames to the interpreter.

use goesc_code::Check;

/// What the machine must know of a unit's code. Offsets are from the frame that the code was entered with.
#[derive(Default)]
pub struct Layout {
    /// The bytes that its frames take, with the arguments and results of the calls that they make.
    pub stack_needed: u32,
    /// How many words the function reads of those that a caller passes, and how many it returns.
    pub parameters: usize,
    pub results: usize,
    pub sites: Vec<Site>,
    pub(crate) frames: Vec<Header>,
}

/// What machine code says of itself as it leaves.
#[repr(C)]
pub struct Report {
    /// An index in [`Layout::sites`].
    pub site: usize,
    pub fuel: isize,
    /// The value and the bound of a check of bounds. Any other exit leaves them unset.
    pub compared: [std::mem::MaybeUninit<u64>; 2],
}

#[derive(Clone, Copy)]
pub struct Site {
    pub(crate) frame: usize,
    /// The address of the instruction that the interpreter is to run, or that has failed.
    pub ip: u64,
    /// The registers that the interpreter expects to have copies of in its accumulators.
    pub accumulators: [Option<u32>; 2],
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The path had never been taken, so it wasn't compiled.
    Untried,
    /// The rest is the interpreter's job, such as what follows the loop.
    Done,
    Failed(Check),
}

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub offset: u32,
    /// For an inlined call: the caller's frame, and the address that it resumes at.
    pub caller: Option<(usize, u64)>,
}

impl Layout {
    /// The offset of the frame that a site is in.
    pub fn frame_of(&self, site: Site) -> u32 {
        self.frames[site.frame].offset
    }

    /// The headers that are still to be written at a site: each frame's offset, where it returns to, and its caller's offset.
    pub fn headers(&self, site: Site) -> impl Iterator<Item = (u32, u64, u32)> {
        let mut frame = self.frames[site.frame];
        std::iter::from_fn(move || {
            let (offset, (caller, resume)) = (frame.offset, frame.caller?);
            frame = self.frames[caller];
            Some((offset, resume, frame.offset))
        })
    }
}
