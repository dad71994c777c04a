//! Values in registers and in memory, and moving them between the two.

use goesc_check::TypeId;
use smallvec::SmallVec;

use super::Translator;
use super::leaves::{Leaves, Scalar};
use goesc_code::graph::{Arg, Args, Reg, Regs};
use goesc_code::{Op, Static};

/// The largest offset that a load or a store holds.
const FARTHEST_FIELD: u64 = 1 << 30;

#[derive(Clone)]
pub enum Value {
    /// One per leaf of the type. They may be a variable's own registers.
    Words(Args),
    /// It may be a variable's own memory.
    Memory(MemoryRef),
}

/// The results of a call.
pub type Values = SmallVec<[Value; 1]>;

/// An address that is known not to be nil.
#[derive(Clone, Copy)]
pub struct MemoryRef {
    pub base: Arg,
    pub offset: u64,
}

#[derive(Clone)]
pub enum Storage {
    Registers(Regs),
    /// The register points to the variable.
    Memory(Reg),
}

impl From<Arg> for MemoryRef {
    fn from(base: Arg) -> MemoryRef {
        MemoryRef { base, offset: 0 }
    }
}

impl MemoryRef {
    pub fn plus(self, offset: u64) -> MemoryRef {
        MemoryRef { offset: self.offset + offset, ..self }
    }
}

impl From<Arg> for Value {
    fn from(word: Arg) -> Value {
        [word].into()
    }
}

impl<const N: usize> From<[Arg; N]> for Value {
    fn from(words: [Arg; N]) -> Value {
        Value::Words(words[..].into())
    }
}

impl Value {
    /// Its words, or the pointer that leads to it.
    pub fn words_or_base(&self) -> Args {
        match self {
            Value::Words(words) => words.clone(),
            Value::Memory(at) => Args::from_slice(&[at.base]),
        }
    }

    pub fn words(&self) -> &[Arg] {
        match self {
            Value::Words(words) => words,
            Value::Memory(_) => panic!("a value of this type lives in registers"),
        }
    }

    pub fn split<const N: usize>(&self) -> [Arg; N] {
        self.words().try_into().expect("a value of this type has that many words")
    }
}

impl Translator<'_, '_> {
    pub(super) fn leaves(&mut self, ty: TypeId) -> Leaves {
        self.compiler.leaves.of(self.types, ty)
    }

    /// New registers for a value, if it lives in registers.
    pub(super) fn registers(&mut self, ty: TypeId) -> Option<Regs> {
        Some(self.leaves(ty)?.iter().map(|leaf| self.builder.reg(leaf.scalar.kind())).collect())
    }

    pub(super) fn set_registers(&mut self, registers: &[Reg], words: &[Arg]) {
        debug_assert_eq!(registers.len(), words.len());
        // One register of a variable may be set from another, as in `q = pair{q.b, q.a}`.
        let overlap =
            words.iter().enumerate().any(|(at, word)| word.reg().is_some_and(|reg| registers[..at].contains(&reg)));
        let words: Args = words.iter().map(|&word| if overlap { self.builder.freeze(word) } else { word }).collect();
        registers.iter().zip(words).for_each(|(&register, word)| self.builder.set(register, word));
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Value {
        match self.leaves(ty) {
            Some(leaves) => Value::Words(leaves.iter().map(|_| Arg::ZERO).collect()),
            None => Value::Memory(self.zeros(ty).into()),
        }
    }

    /// The address of a zero value, which is never written.
    pub(super) fn zeros(&mut self, ty: TypeId) -> Arg {
        self.static_arg(Static::Zeros(self.size_of(ty)))
    }

    pub(super) fn address(&mut self, at: MemoryRef) -> Arg {
        if at.offset == 0 { at.base } else { self.builder.pointer(Op::Add, &[at.base, at.offset.into()]) }
    }

    fn near(&mut self, at: MemoryRef) -> MemoryRef {
        if at.offset < FARTHEST_FIELD { at } else { self.address(at).into() }
    }

    pub(super) fn load_scalar(&mut self, at: MemoryRef, scalar: Scalar) -> Arg {
        let at = self.near(at);
        self.builder.outputs(scalar.load(), &[at.base, at.offset.into()], [scalar.kind()])[0]
    }

    pub(super) fn store_scalar(&mut self, at: MemoryRef, scalar: Scalar, word: Arg) {
        let at = self.near(at);
        self.builder.run(scalar.store(), &[at.base, at.offset.into(), word]);
    }

    pub(super) fn load(&mut self, at: MemoryRef, ty: TypeId) -> Value {
        let Some(leaves) = self.leaves(ty) else { return Value::Memory(at) };
        Value::Words(leaves.iter().map(|leaf| self.load_scalar(at.plus(leaf.offset), leaf.scalar)).collect())
    }

    pub(super) fn store(&mut self, at: MemoryRef, ty: TypeId, value: &Value) {
        self.store_where(at, ty, value, |_| true);
    }

    /// A store to memory that is all zeros.
    pub(super) fn fill(&mut self, at: MemoryRef, ty: TypeId, value: &Value) {
        self.store_where(at, ty, value, |word| word != Arg::ZERO);
    }

    fn store_where(&mut self, at: MemoryRef, ty: TypeId, value: &Value, needed: impl Fn(Arg) -> bool) {
        match value {
            Value::Words(words) => {
                let leaves = self.leaves(ty).expect("the value is in registers");
                debug_assert_eq!(leaves.len(), words.len());
                for (leaf, &word) in leaves.iter().zip(words).filter(|&(_, &word)| needed(word)) {
                    self.store_scalar(at.plus(leaf.offset), leaf.scalar, word);
                }
            }
            &Value::Memory(from) => self.copy(at, from, self.size_of(ty)),
        }
    }

    pub(super) fn copy(&mut self, to: MemoryRef, from: MemoryRef, size: u64) {
        let (to, from) = (self.address(to), self.address(from));
        self.builder.run(Op::Copy, &[to, from, size.into()]);
    }

    /// The value as it is now, whatever is assigned later.
    pub(super) fn snapshot(&mut self, value: Value, ty: TypeId) -> Value {
        match value {
            Value::Words(words) => Value::Words(words.into_iter().map(|word| self.builder.freeze(word)).collect()),
            Value::Memory(_) => Value::Memory(self.temporary_copy(&value, ty).into()),
        }
    }

    /// An address at which the value can be read.
    pub(super) fn in_memory(&mut self, value: &Value, ty: TypeId) -> Arg {
        match *value {
            Value::Words(_) => self.temporary_copy(value, ty),
            Value::Memory(at) => self.address(at),
        }
    }
}
