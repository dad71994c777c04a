//! Which variables of the source a frame's registers stand for.
//!
//! The compiler works this out only when it is asked to. A register has the names of all the variables that its value is
//! ever assigned to, since the optimiser removes the copies that would say when. A variable has no register where
//! nothing will read it again, or where its value is a constant.

use std::ops::Range;

use goesc_ir::{FuncId, VarId};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::graph::Reg;

/// What a register has to do with a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub var: VarId,
    /// The function that declares it, which may have been inlined.
    pub func: FuncId,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The register is the scalar at this offset in the variable.
    At(u32),
    /// The variable lies in memory, and the register points to it.
    Address,
}

/// The names of a graph's registers. It stays empty unless translation starts it off.
#[derive(Default)]
pub struct Names(HashMap<Reg, SmallVec<[Name; 2]>>);

impl Names {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, reg: Reg) -> &[Name] {
        self.0.get(&reg).map_or(&[], |names| names)
    }

    pub fn add(&mut self, reg: Reg, name: Name) {
        let names = self.0.entry(reg).or_default();
        if !names.contains(&name) {
            names.push(name);
        }
    }

    /// Says that `heir` stands for what `reg` does.
    #[inline]
    pub fn pass_on(&mut self, reg: Reg, heir: Reg) {
        if !self.is_empty() {
            SmallVec::<[Name; 2]>::from(self.of(reg)).into_iter().for_each(|name| self.add(heir, name));
        }
    }

    /// Adds the names of an inlined graph, whose registers have new numbers.
    pub fn include(&mut self, inlined: Names, renumber: impl Fn(Reg) -> Reg) {
        self.0.extend(inlined.0.into_iter().map(|(reg, names)| (renumber(reg), names)));
    }
}

/// The register at `slot` is live, and has this name, while the code offset is in `offsets`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub offsets: Range<u32>,
    pub slot: u32,
    pub name: Name,
}

/// The table of one compiled function.
#[derive(Default)]
pub struct Variables {
    pub bindings: Vec<Binding>,
}

impl Variables {
    /// Those that hold for a frame that waits at `offset`.
    pub fn at(&self, offset: u32) -> impl Iterator<Item = &Binding> + Clone {
        self.bindings.iter().filter(move |binding| binding.offsets.contains(&offset))
    }

    /// The name that suits a register best. `calls` are those under way in the frame, innermost first.
    pub fn best_name(&self, offset: u32, slot: u32, calls: &[FuncId]) -> Option<Name> {
        let here = self.at(offset);
        let rank = |binding: &&Binding| {
            let depth = calls.iter().rev().position(|&func| func == binding.name.func).unwrap_or(usize::MAX);
            // A variable has one value, so with a second register it may be that one's name just now.
            let is_doubtful = here.clone().any(|other| other.name == binding.name && other.slot != slot);
            (depth, is_doubtful, binding.name.var)
        };
        here.clone().filter(|binding| binding.slot == slot).min_by_key(rank).map(|binding| binding.name)
    }
}
