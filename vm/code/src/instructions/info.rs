//! What the compiler knows of an instruction: its operands, its effects, and the variants of its handler.

/// One row of the instruction table.
pub struct OpInfo {
    pub name: &'static str,
    pub inputs: &'static [Operand],
    pub writes: Writes,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register. A variant may take it from an `accumulator`, or as a `constant` in the code.
    Register { class: Class, accumulator: Option<Accumulator>, constant: bool },
    /// A count and that many registers. Always last.
    List,
    /// A 32-bit constant.
    Small,
    /// A 64-bit constant.
    Wide,
    /// In the graph, one more than the index of an object of the frame; in bytecode, its offset. Zero is none.
    Object,
    /// A register that names a region, or the constant zero.
    Region,
    /// An allocation site, or none.
    Site,
    /// The size of the running frame. The encoder supplies it.
    FrameSize,
    /// Room in which an indirect call records its callees. The encoder supplies it.
    Seen,
}

/// Which registers an input takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Integers and pointers.
    Integer,
    Float,
    Any,
}

/// Handlers pass their last integer and float results on in machine registers, as well as storing them. A chain of
/// dependent instructions then doesn't wait for memory at each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulator {
    Integer,
    Float,
}

/// What follows the inputs of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    /// Sets one register, and an accumulator.
    Register(Accumulator),
    /// Sets as many registers as the compiler names, none included.
    Registers,
    /// Jumps, or goes on.
    Branch,
    /// Jumps to one of the targets that follow.
    Jump,
    /// Leaves the function.
    Leave,
}

/// What an instruction may do besides setting its outputs, and so what the optimiser may do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A function of its inputs, which may be shared, moved or dropped.
    Pure,
    /// The same, but valid only after the checks before it, so it is never moved.
    Guarded,
    /// May panic, depending only on its inputs: a repeat may be dropped.
    Checks,
    /// Reads memory that has been checked.
    Loads,
    /// May be dropped if unused, but not shared or moved.
    Immovable,
    /// Writes memory, and may panic.
    Stores,
    /// Calls the runtime, which may panic but writes no memory of the program's.
    ReadOnlyCall,
    /// Calls the runtime, which may do anything.
    RuntimeCall,
    /// The same, and a collection may follow.
    Allocates,
    /// Calls Go code.
    Calls,
    /// Ends a block.
    Control,
}

impl Effect {
    pub const fn is_removable(self) -> bool {
        matches!(self, Effect::Pure | Effect::Guarded | Effect::Loads | Effect::Immovable)
    }

    /// Its body is a call of its own, which keeps the handler's last call a jump, and loses the accumulators.
    pub const fn is_outlined(self) -> bool {
        matches!(self, Effect::ReadOnlyCall | Effect::RuntimeCall | Effect::Allocates)
    }

    pub const fn may_write_anywhere(self) -> bool {
        matches!(self, Effect::RuntimeCall | Effect::Allocates | Effect::Calls)
    }
}

/// Picks a variant of a handler. For an instruction with a list, it is one more than the length for which the handler
/// is unrolled. For any other, it says which input comes from an accumulator and which is a constant, each counted
/// from 1 among the inputs that can. Zero is the plain variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Mode(pub u8);

impl Mode {
    pub const COUNT: usize = 16;
    const LONGEST_UNROLLED_LIST: usize = 8;

    #[inline(always)]
    pub const fn new(accumulator: u8, constant: u8) -> Mode {
        Mode(accumulator | constant << 2)
    }

    pub const fn for_list(len: usize) -> Mode {
        Mode(if len <= Self::LONGEST_UNROLLED_LIST { len as u8 + 1 } else { 0 })
    }

    #[inline(always)]
    pub const fn accumulator(self) -> u8 {
        self.0 & 3
    }

    #[inline(always)]
    pub const fn constant(self) -> u8 {
        self.0 >> 2
    }

    #[inline(always)]
    pub const fn list_len(self) -> Option<usize> {
        if self.0 == 0 { None } else { Some(self.0 as usize - 1) }
    }

    /// Steps over one register input. Says whether it comes from an accumulator, and whether it is a constant.
    #[inline(always)]
    pub const fn step(&mut self, may_accumulate: bool, may_be_constant: bool) -> (bool, bool) {
        let (accumulator, constant) = (self.accumulator(), self.constant());
        let rest = (accumulator.saturating_sub(may_accumulate as u8), constant.saturating_sub(may_be_constant as u8));
        if may_accumulate || may_be_constant {
            *self = Mode::new(rest.0, rest.1);
        }
        (may_accumulate && accumulator == 1, may_be_constant && constant == 1)
    }
}

impl OpInfo {
    pub const fn has_list(&self) -> bool {
        matches!(self.inputs.last(), Some(Operand::List))
    }

    /// Whether the instruction has a handler for `mode`.
    pub const fn allows(&self, mut mode: Mode) -> bool {
        if self.has_list() {
            return mode.0 as usize <= Mode::LONGEST_UNROLLED_LIST + 1;
        }
        let mut index = 0;
        while index < self.inputs.len() {
            if let Operand::Register { accumulator, constant, .. } = self.inputs[index]
                && let (true, true) = mode.step(accumulator.is_some(), constant)
            {
                return false;
            }
            index += 1;
        }
        mode.0 == 0
    }

    /// The kind of each argument that the compiler gives: every input but the encoder's, then a list without end.
    pub fn arguments(&self) -> impl Iterator<Item = Operand> + use<> {
        let named = self.inputs.iter().copied().filter(|input| !matches!(input, Operand::FrameSize | Operand::Seen));
        named.chain(std::iter::repeat(Operand::List))
    }
}
