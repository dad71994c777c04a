//! A function as the machine holds it, and places in its code.

use std::cell::{Cell, OnceCell};

use goesc_code::{Metadata, Source};
use goesc_ir::FuncId;
use goesc_syntax::Pos;

/// What a call instruction, a closure or a method table points to. It is compiled and linked at its first call.
pub struct Function {
    entry: Cell<Ip>,
    /// The frame's size. Until the function can be entered it is more than any stack has, so that one comparison sends
    /// both a full stack and a first call down the slow path.
    stack_needed: Cell<usize>,
    pub source: Source,
    linked: OnceCell<Linked>,
}

/// Encoded code, in which every static has become an address.
pub struct Linked {
    pub(super) code: Box<[u8]>,
    pub metadata: Metadata,
    /// Those of the built-in packages' variables that the code mentions. Each must have begun before it runs.
    pub(super) initializers: Vec<&'static Function>,
}

impl Function {
    const NOT_READY: usize = usize::MAX / 4;

    pub(super) fn new(source: Source) -> Function {
        let stack_needed = Cell::new(Self::NOT_READY);
        Function { entry: Cell::new(Ip::NONE), stack_needed, source, linked: OnceCell::new() }
    }

    #[inline(always)]
    pub fn entry(&self) -> Ip {
        self.entry.get()
    }

    #[inline(always)]
    pub fn stack_needed(&self) -> usize {
        self.stack_needed.get()
    }

    pub fn is_ready(&self) -> bool {
        self.stack_needed() != Self::NOT_READY
    }

    pub fn is_linked(&self) -> bool {
        self.linked.get().is_some()
    }

    pub fn linked(&self) -> &Linked {
        self.linked.get().expect("a function with a frame has been linked")
    }

    pub(super) fn set_linked(&self, linked: Linked) {
        self.entry.set(self.linked.get_or_init(|| linked).at(0));
    }

    /// Lets calls enter a linked function, unless an initialiser must run first. That is then the error.
    pub fn make_ready(&self) -> Result<(), &'static Function> {
        let linked = self.linked();
        if let Some(initializer) = linked.initializers.iter().find(|initializer| !initializer.is_ready()) {
            return Err(initializer);
        }
        self.stack_needed.set(linked.metadata.frame_size as usize);
        Ok(())
    }

    /// The Go calls that are under way in a frame that resumes at `ip`, innermost first, each with its position.
    /// All but the last were inlined.
    pub fn calls_at(&self, ip: Ip) -> impl Iterator<Item = (FuncId, Pos)> {
        let linked = self.linked();
        let outermost = if let Source::Go(func) = self.source { Some(func) } else { None };
        outermost.into_iter().flat_map(move |func| linked.metadata.calls_at(linked.offset(ip), func))
    }
}

impl Linked {
    pub fn at(&self, offset: u32) -> Ip {
        Ip(self.code[offset as usize..].as_ptr())
    }

    pub fn offset(&self, ip: Ip) -> u32 {
        let offset = ip.address().wrapping_sub(self.code.as_ptr() as usize);
        debug_assert!(offset < self.code.len());
        offset as u32
    }
}

/// A place in or near the code of a function, which is never freed or moved. Only a function gives one out.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ip(*const u8);

impl Ip {
    pub const NONE: Ip = Ip(std::ptr::null());

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn offset(self, bytes: isize) -> Ip {
        Ip(self.0.wrapping_offset(bytes))
    }

    /// Reads the operand here, and steps over it.
    ///
    /// # Safety
    /// The encoder put a `T` here.
    #[inline(always)]
    pub unsafe fn take<T: Copy>(&mut self) -> T {
        // SAFETY: the caller's promise.
        let value = unsafe { (*self.0.cast::<Unaligned<T>>()).0 };
        self.0 = self.0.wrapping_add(size_of::<T>());
        value
    }
}

/// A value at any address. `read_unaligned` would go through a local in a debug build, and that keeps a handler's last
/// call from being a jump.
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);
