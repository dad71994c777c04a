//! Where control goes after an instruction, and when the interpreter stops there.

use super::Cpu;
use crate::machine::Stop;

#[derive(Clone, Copy)]
pub enum Flow {
    /// On to the instruction that follows.
    Next,
    /// To `Cpu::ip`, for so much fuel. If it `pauses`, the interpreter stops there as `Stop::Looped`.
    Jump { toll: isize, pauses: bool },
    /// The same, and `Stop::Called`.
    Call { toll: isize, pauses: bool },
    /// To `Cpu::ip` in the caller.
    Return,
}

/// How control came to where the interpreter may have to stop.
#[derive(Clone, Copy)]
pub enum Arrival {
    ForwardJump,
    Loop,
    FreeCall,
    PaidCall,
    Return,
}

impl Flow {
    #[inline(always)]
    pub fn arrival(self) -> Arrival {
        match self {
            Flow::Next | Flow::Jump { toll: 0, .. } => Arrival::ForwardJump,
            Flow::Jump { .. } => Arrival::Loop,
            Flow::Call { toll: 0, .. } => Arrival::FreeCall,
            Flow::Call { .. } => Arrival::PaidCall,
            Flow::Return => Arrival::Return,
        }
    }
}

impl Arrival {
    /// Fuel is looked at only where some is burnt, since machine code must stop at the very same places.
    pub fn stop(self, fuel: isize, is_at_floor: bool) -> Option<Stop> {
        match self {
            Arrival::Loop | Arrival::PaidCall if fuel <= 0 => Some(Stop::OutOfFuel),
            Arrival::Loop => Some(Stop::Looped),
            Arrival::FreeCall | Arrival::PaidCall => Some(Stop::Called),
            Arrival::Return if is_at_floor => Some(Stop::Returned),
            Arrival::Return | Arrival::ForwardJump => None,
        }
    }
}

impl Cpu<'_, '_> {
    /// Burns the fuel for a transfer of control, and says whether the interpreter may have to stop.
    #[inline(always)]
    pub(super) fn pays_for(&mut self, flow: Flow) -> bool {
        match flow {
            Flow::Next => false,
            Flow::Jump { toll, pauses } | Flow::Call { toll, pauses } => {
                self.fuel -= toll;
                pauses || self.fuel <= 0
            }
            Flow::Return => {
                let registers = &mut self.machine.registers;
                registers.returns = registers.returns.wrapping_add(1);
                registers.returns == 0 || self.fp == registers.floor
            }
        }
    }
}
