//! What the processor holds of the frames' registers, and how values go between the two.

use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};
use smallvec::SmallVec;

use super::{Lowering, MEMORY};
use crate::flow::{Input, Slot, Step};
use crate::plan::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// An `I64`, an `F64`, an `F32`, or the `I8` of a comparison.
    Value(Value),
    /// These two take no register, and so outlast calls.
    Const(u64),
    /// The address at this offset from the outermost frame.
    InFrame(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub slot: Slot,
    pub held: Held,
    /// The frame has the value too.
    pub is_stored: bool,
}

/// Invariant: a live slot that has no entry has its value in the frame.
#[derive(Clone)]
pub struct Cache {
    pub entries: Vec<Entry>,
    pub fuel: Value,
}

impl Cache {
    pub fn new(fuel: Value) -> Cache {
        Cache { entries: Vec::new(), fuel }
    }

    pub fn find(&self, slot: Slot) -> Option<Entry> {
        self.entries.iter().copied().find(|entry| entry.slot == slot)
    }

    pub fn put(&mut self, entry: Entry) {
        self.forget(entry.slot);
        self.entries.push(entry);
    }

    pub fn forget(&mut self, slot: Slot) {
        self.entries.retain(|entry| entry.slot != slot);
    }

    /// Forgets what a call would overwrite, all of which has been stored.
    pub fn forget_values(&mut self) {
        self.entries.retain(|entry| !matches!(entry.held, Held::Value(_)));
    }
}

impl Lowering<'_> {
    /// A slot that isn't held yet is loaded as `ty`.
    pub(super) fn held(&mut self, input: Input, ty: Type) -> Held {
        let slot = match input {
            Input::Const(word) => return Held::Const(word),
            Input::Slot(slot) => slot,
        };
        self.cache.find(slot).map(|entry| entry.held).unwrap_or_else(|| {
            let held =
                Held::Value(self.cursor.ins().load(if ty == F64 { F64 } else { I64 }, MEMORY, self.fp, slot as i32));
            self.cache.put(Entry { slot, held, is_stored: true });
            held
        })
    }

    /// `ty` is `I64`, `F64` or `F32`.
    pub(super) fn value_of(&mut self, held: Held, ty: Type) -> Value {
        let value = match held {
            Held::Const(word) if ty == F64 => self.cursor.ins().f64const(Ieee64::with_bits(word)),
            Held::Const(word) => self.word(word),
            Held::InFrame(0) => self.fp,
            Held::InFrame(offset) => self.cursor.ins().iadd_imm_u(self.fp, i64::from(offset)),
            Held::Value(value) if self.type_of(value) == I8 => self.cursor.ins().uextend(I64, value),
            Held::Value(value) if self.type_of(value) == F32 && ty != F32 => {
                let bits = self.cursor.ins().bitcast(I32, MemFlagsData::new(), value);
                self.cursor.ins().uextend(I64, bits)
            }
            Held::Value(value) => value,
        };
        if ty == F32 && self.type_of(value) != F32 {
            let word = self.value_of(Held::Value(value), I64);
            let bits = self.cursor.ins().ireduce(I32, word);
            return self.cursor.ins().bitcast(F32, MemFlagsData::new(), bits);
        }
        if self.type_of(value) == ty { value } else { self.cursor.ins().bitcast(ty, MemFlagsData::new(), value) }
    }

    pub(super) fn read(&mut self, input: Input, ty: Type) -> Value {
        let held = self.held(input, ty);
        let value = self.value_of(held, ty);
        // The next read most likely wants the same form. A `float32` may be only part of its word.
        if let Some(entry) = self.cache.entries.iter_mut().find(|entry| Some(entry.slot) == input.slot())
            && matches!(entry.held, Held::Value(_))
            && ty != F32
        {
            entry.held = Held::Value(value);
        }
        value
    }

    pub(super) fn int(&mut self, input: Input) -> Value {
        self.read(input, I64)
    }

    pub(super) fn float(&mut self, input: Input) -> Value {
        self.read(input, F64)
    }

    pub(super) fn set(&mut self, slot: Slot, held: Held) {
        let is_stored = self.kept_for_recovery.contains(&slot);
        if is_stored {
            self.store(slot, held);
        }
        self.cache.put(Entry { slot, held, is_stored });
    }

    pub(super) fn set_value(&mut self, slot: Slot, value: Value) {
        self.set(slot, Held::Value(value));
    }

    /// Sets each output to its input, as if at once.
    pub(super) fn move_all(&mut self, step: &Step) {
        let values: SmallVec<[Held; 8]> = step.inputs.iter().map(|&input| self.held(input, I64)).collect();
        step.outs.iter().zip(values).for_each(|(&out, held)| self.set(out, held));
    }

    /// Writes a word at an offset from the outermost frame.
    pub(super) fn store(&mut self, offset: u32, held: Held) {
        let is_float = matches!(held, Held::Value(value) if self.type_of(value) == F64);
        let value = self.value_of(held, if is_float { F64 } else { I64 });
        self.cursor.ins().store(MEMORY, value, self.fp, offset as i32);
    }

    /// Stores those of the slots that the frames lack.
    pub(super) fn flush(&mut self, wanted: impl Fn(&Entry) -> bool) {
        for index in 0..self.cache.entries.len() {
            let entry = self.cache.entries[index];
            if !entry.is_stored && wanted(&entry) {
                self.store(entry.slot, entry.held);
                self.cache.entries[index].is_stored = true;
            }
        }
    }

    pub(super) fn forget_dead(&mut self, place: Place) {
        self.cache.entries.retain(|entry| self.plan.is_live(place, entry.slot));
    }

    /// Forgets what isn't needed after a step's line, and the outputs that it is about to set.
    pub(super) fn forget_dead_after(&mut self, step: &Step) {
        self.forget_dead(step.place.next());
        step.outs.iter().for_each(|&out| self.cache.forget(out));
    }
}
