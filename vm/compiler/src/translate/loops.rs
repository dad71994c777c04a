//! `for` and `range`. Each is built with its test at the head; the optimiser copies that to the foot.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{ExprKind, For, Range, VarId};

use super::Translator;
use super::leaves::Scalar;
use super::value::Value;
use goesc_code::Op;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, BlockId};

impl Translator<'_, '_> {
    pub(super) fn for_loop(&mut self, statement: &For) {
        let (head, next, end) = (self.builder.block(), self.label(statement.next), self.label(statement.end));
        self.builder.start(head);
        self.begin_iteration(statement.id);
        if let Some(condition) = &statement.condition {
            let body = self.builder.block();
            self.condition(condition, body, end);
            self.builder.start(body);
        }
        self.statements(&statement.body);
        self.builder.start(next);
        self.statements(&statement.post);
        self.builder.jump(head);
        self.builder.start(end);
    }

    pub(super) fn range(&mut self, range: &Range) {
        let (operand, end) = (&range.operand, self.label(range.end));
        let kind = self.types.underlying_kind(operand.ty.defaulted());
        if let (&TypeKind::Array { len, .. }, None) = (kind, range.value) {
            // Only its length matters, so it is evaluated only if it holds a call.
            let calls_before = self.evaluated.len();
            self.make_calls(operand);
            if self.evaluated.len() > calls_before {
                self.value(operand);
            }
            self.count(range, len.into(), Op::JumpLt, None, end);
            return self.builder.start(end);
        }
        let value = self.evaluate(operand);
        let is_private = matches!(operand.kind, ExprKind::Call { .. } | ExprKind::ArrayLiteral(_));
        let value =
            if is_private && matches!(value, Value::Memory(_)) { value } else { self.snapshot(value, operand.ty) };
        match *kind {
            TypeKind::Basic(basic) if basic.is_integer() => {
                self.count(
                    range,
                    value.words()[0],
                    if basic.is_signed() { Op::JumpLt } else { Op::JumpLtU },
                    None,
                    end,
                );
            }
            TypeKind::Basic(_) => self.range_over_string(range, value.split(), end),
            TypeKind::Slice(elem) => {
                self.count(range, value.words()[1], Op::JumpLt, Some((value.words()[0], elem)), end)
            }
            TypeKind::Array { elem, len } => {
                let data = self.in_memory(&value, operand.ty);
                self.count(range, len.into(), Op::JumpLt, Some((data, elem)), end);
            }
            TypeKind::Pointer(array) => {
                let ([data], len) = (value.split(), self.array_len(array));
                if range.value.is_some() && len > 0 {
                    self.builder.run(Op::CheckNil, &[data]);
                }
                self.count(range, len.into(), Op::JumpLt, Some((data, self.elem(array))), end);
            }
            TypeKind::Map { .. } => self.range_over_map(range, value.words()[0], end),
            _ => self.repeat(range, |this| {
                let (received, ok) = this.receive_from(value.words()[0], this.elem(operand.ty));
                this.builder.jump_if(Op::JumpEq, ok, Arg::ZERO, end);
                this.define_if_named(range.key, &received);
                None
            }),
        }
        self.builder.start(end);
    }

    fn define_if_named(&mut self, var: Option<VarId>, value: &Value) {
        var.into_iter().for_each(|var| self.define(var, value));
    }

    /// `advance` leaves the loop or sets its variables, and may name a counter to step after the body.
    fn repeat(&mut self, range: &Range, advance: impl FnOnce(&mut Self) -> Option<goesc_code::graph::Reg>) {
        let (head, next) = (self.builder.block(), self.label(range.next));
        self.builder.start(head);
        self.begin_iteration(range.id);
        let counter = advance(self);
        self.probe_ran(self.builder.at.pos);
        self.statements(&range.body);
        self.builder.start(next);
        if let Some(counter) = counter {
            self.builder.emit(Op::Add, &[counter.into(), 1.into()], &[counter]);
        }
        self.builder.jump(head);
    }

    /// Counts up to `len`, over the elements at `data` if there are any.
    fn count(&mut self, range: &Range, len: Arg, less: Op, elements: Option<(Arg, TypeId)>, end: BlockId) {
        let index = self.builder.variable(Arg::ZERO, Integer);
        self.repeat(range, |this| {
            this.builder.jump_unless(less, index.into(), len, end);
            this.define_if_named(range.key, &Arg::from(index).into());
            if let Some((var, (data, elem))) = range.value.zip(elements) {
                let at = this.element(data, len, index.into(), elem);
                let element = this.load(at, elem);
                this.define(var, &element);
            }
            Some(index)
        });
    }

    fn range_over_string(&mut self, range: &Range, [data, len]: [Arg; 2], end: BlockId) {
        const FIRST_MULTIBYTE: u64 = 0x80;
        let next = self.builder.variable(Arg::ZERO, Integer);
        self.repeat(range, |this| {
            this.builder.jump_unless(Op::JumpLt, next.into(), len, end);
            let index = this.builder.freeze(next.into());
            let at = this.element(data, len, index, TypeId::BYTE);
            let byte = this.load_scalar(at, Scalar::U8);
            let rune = this.builder.variable(byte, Integer);
            let (multibyte, decoded) = (this.builder.cold_block(), this.builder.block());
            this.builder.jump_unless(Op::JumpLtU, byte, FIRST_MULTIBYTE.into(), multibyte);
            this.builder.emit(Op::Add, &[index, 1.into()], &[next]);
            this.builder.jump(decoded);
            this.builder.start(multibyte);
            this.builder.emit(Op::DecodeRune, &[data, len, index], &[rune, next]);
            this.builder.start(decoded);
            this.define_if_named(range.key, &index.into());
            this.define_if_named(range.value, &Arg::from(rune).into());
            None
        });
    }

    fn range_over_map(&mut self, range: &Range, map: Arg, end: BlockId) {
        let (layout, ty) = (self.map_type(range.operand.ty), self.map_type_arg(range.operand.ty));
        let iterator = self.raw_frame_object(layout.iterator, 1);
        self.builder.run(Op::MapIterate, &[iterator, map]);
        self.repeat(range, |this| {
            let entry = this.builder.outputs(Op::MapNext, &[iterator, ty], [Pointer, Pointer]);
            this.builder.jump_if(Op::JumpEq, entry[0], Arg::ZERO, end);
            for (var, address) in [range.key, range.value].into_iter().zip(entry) {
                if let Some(var) = var {
                    let value = this.load(address.into(), this.ir.vars[var].ty);
                    this.define(var, &value);
                }
            }
            None
        });
    }
}
