//! Takes an object from a region, and empties one, without a call. The rest of their work is the runtime's.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use goesc_code::{Op, fuel_for};
use goesc_runtime::heap::{Note, Window};

use super::{Lowering, MEMORY};
use crate::flow::{Input, Step};

impl Lowering<'_> {
    pub(super) fn bump(&mut self, step: &Step) {
        let &[ty, Input::Const(size), Input::Const(bytes), Input::Const(note), _, region] = &step.inputs[..] else {
            unreachable!("see its row")
        };
        let window = self.window(region);
        let [cursor, limit] = [Window::CURSOR, Window::LIMIT].map(|field| self.load_field(window, field));
        let end = self.cursor.ins().iadd_imm_u(cursor, (note + bytes) as i64);
        let fits = self.cursor.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, limit);
        self.forget_dead(step.place);
        let full = self.unless(fits);
        self.store_field(window, Window::CURSOR, end);
        if note > 0 {
            let (previous, element, bytes) = (self.load_field(window, Window::LATEST), self.int(ty), self.word(bytes));
            for (field, value) in [(Note::PREVIOUS, previous), (Note::ELEMENT, element), (Note::SIZE, bytes)] {
                self.store_field(cursor, field, value);
            }
            self.store_field(window, Window::LATEST, cursor);
        }
        self.zero((cursor, note as i32), bytes);
        self.burn(fuel_for(size as usize));
        let object = self.cursor.ins().iadd_imm_u(cursor, note as i64);
        self.forget_dead_after(step);
        self.set_value(step.outs[0], object);
        self.rejoin(full, |lowering| lowering.help(Op::Bump, step));
    }

    pub(super) fn reset_region(&mut self, step: &Step) {
        let window = self.window(step.inputs[0]);
        let start = self.load_field(window, Window::START);
        self.forget_dead(step.place);
        let harder = self.unless(start);
        let none = self.word(0);
        self.store_field(window, Window::CURSOR, start);
        self.store_field(window, Window::LATEST, none);
        self.forget_dead_after(step);
        self.rejoin(harder, |lowering| lowering.help(Op::ResetRegion, step));
    }

    fn window(&mut self, region: Input) -> Value {
        let (table, region) = (self.word(self.runtime.region_windows), self.int(region));
        let offset = self.times(region, size_of::<Window>() as u64);
        self.cursor.ins().iadd(table, offset)
    }

    fn load_field(&mut self, base: Value, field: usize) -> Value {
        self.cursor.ins().load(I64, MEMORY, base, field as i32)
    }

    fn store_field(&mut self, base: Value, field: usize, value: Value) {
        self.cursor.ins().store(MEMORY, value, base, field as i32);
    }
}
