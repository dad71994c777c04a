//! A function as the machine holds it, and places in its code.

use std::cell::{Cell, OnceCell};
use std::mem::offset_of;

use goesc_code::profile::{self, Decoded, Shape};
use goesc_code::{Bytecode, Metadata, Source};
use goesc_ir::FuncId;
use goesc_syntax::Pos;

/// What a call instruction, a closure or a method table points to. It is compiled and linked at its first call.
pub struct Function {
    entry: Cell<Ip>,
    /// The frame's size. Until the function can be entered it is more than any stack has, so that one comparison sends
    /// both a full stack and a first call down the slow path.
    stack_needed: Cell<usize>,
    /// How often bytecode has called it.
    calls: Cell<u32>,
    /// A mask. The interpreter pauses at the entry whenever `calls` has none of its bits.
    pub period: Cell<u16>,
    /// The address of its machine code, or zero.
    pub machine_code: Cell<usize>,
    toll: Cell<u16>,
    pub source: Source,
    linked: OnceCell<Linked>,
}

/// Encoded code, in which every static has become an address.
pub struct Linked {
    /// It counts its own jumps as it runs.
    code: &'static [Cell<u8>],
    shapes: Box<[Shape]>,
    pub metadata: Metadata,
    /// Those of the built-in packages' variables that the code mentions. Each must have begun before it runs.
    initializers: Vec<&'static Function>,
}

impl Function {
    const NOT_READY: usize = usize::MAX / 4;

    pub const MACHINE_CODE_OFFSET: usize = offset_of!(Function, machine_code);

    pub(super) fn new(source: Source) -> Function {
        let (entry, stack_needed) = (Cell::new(Ip::NONE), Cell::new(Self::NOT_READY));
        let (calls, period, machine_code, toll, linked) = Default::default();
        Function { entry, stack_needed, calls, period, machine_code, toll, source, linked }
    }

    /// Counts a call, and says whether the interpreter is to pause.
    #[inline(always)]
    pub fn count_call(&self) -> bool {
        self.calls.set(self.calls().wrapping_add(1));
        self.calls() as u16 & self.period.get() == 0
    }

    #[inline(always)]
    pub fn calls(&self) -> u32 {
        self.calls.get()
    }

    /// The fuel that a call burns.
    #[inline(always)]
    pub fn toll(&self) -> isize {
        self.toll.get() as isize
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

    /// `code` is the encoded `bytecode`.
    pub(super) fn set_linked(&self, bytecode: Bytecode, code: Box<[u8]>, initializers: Vec<&'static Function>) {
        self.toll.set(bytecode.toll());
        let code = Cell::from_mut(Box::leak(code)).as_slice_of_cells();
        let linked = Linked { code, shapes: bytecode.shapes(), metadata: bytecode.metadata, initializers };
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
        self.source.func().into_iter().flat_map(move |func| linked.metadata.calls_at(linked.offset(ip), func))
    }
}

impl Linked {
    pub fn at(&self, offset: u32) -> Ip {
        Ip(self.code[offset as usize..].as_ptr().cast())
    }

    pub fn line_count(&self) -> usize {
        self.shapes.len()
    }

    /// The code with the counts that it has just now.
    pub fn decode(&self) -> Vec<Decoded> {
        let bytes: Vec<u8> = self.code.iter().map(Cell::get).collect();
        profile::decode(&bytes, self.at(0).address() as u64, &self.shapes)
    }

    /// Sets the period of the edge that has it at `offset`.
    pub fn set_period(&self, offset: u32, period: u16) {
        self.code[offset as usize..].iter().zip(period.to_le_bytes()).for_each(|(cell, byte)| cell.set(byte));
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

    /// The place that an `Edge` has as its target.
    #[inline(always)]
    pub fn of_target(target: u64) -> Ip {
        Ip(target as *const u8)
    }

    /// Lends the counters here, and steps over them.
    ///
    /// # Safety
    /// The encoder put a `T` here, and the reference doesn't outlive the instruction.
    #[inline(always)]
    pub unsafe fn take_mut<'c, T>(&mut self) -> &'c mut T {
        const { assert!(align_of::<T>() == 1) };
        // SAFETY: the caller's promise; the code lies in cells.
        let counters = unsafe { &mut *self.0.cast::<T>().cast_mut() };
        self.0 = self.0.wrapping_add(size_of::<T>());
        counters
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
