//! The built-in functions that allocate nothing.

use std::rc::Rc;

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::{Builtin, CompareOp, Constant, Expr};
use goesc_runtime::WORD;

use super::Translator;
use super::leaves::Scalar;
use super::value::{MemoryRef, Value};
use goesc_code::Op;
use goesc_code::graph::Arg;
use goesc_code::graph::RegKind::Integer;

/// The function of package `runtime` that prints a value of the type.
pub fn printer(types: &Types, ty: TypeId) -> &'static str {
    match *types.underlying_kind(ty.defaulted()) {
        TypeKind::Basic(Basic::Bool) => "printbool",
        TypeKind::Basic(Basic::String) => "printstring",
        TypeKind::Basic(Basic::Float32) => "printfloat32",
        TypeKind::Basic(Basic::Float64) => "printfloat64",
        TypeKind::Basic(Basic::Complex64) => "printcomplex64",
        TypeKind::Basic(Basic::Complex128) => "printcomplex128",
        TypeKind::Basic(basic) if basic.is_signed() => "printint",
        TypeKind::Basic(basic) if basic.is_unsigned() => "printuint",
        TypeKind::Slice(_) => "printslice",
        TypeKind::Interface(_) => "printinterface",
        _ => "printpointer",
    }
}

impl Translator<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Expr], ty: TypeId) -> Option<Value> {
        let values: Vec<Value> = operands.iter().map(|operand| self.value(operand)).collect();
        let word = |operand: usize, index: usize| values[operand].words()[index];
        Some(match builtin {
            Builtin::Len => self.length(&values[0], operands[0].ty, 0).into(),
            Builtin::Cap => self.length(&values[0], operands[0].ty, 1).into(),
            Builtin::Copy => {
                let count = self.builder.word(Op::Min, &[word(0, 1), word(1, 1)]);
                let stride = self.size_of(self.elem(operands[0].ty)).into();
                self.builder.run(Op::CopyElements, &[word(0, 0), Arg::ZERO, word(1, 0), count, stride]);
                count.into()
            }
            Builtin::Min | Builtin::Max => {
                values.into_iter().reduce(|a, b| self.extreme(builtin == Builtin::Min, ty, &a, &b))?
            }
            Builtin::Complex => [word(0, 0), word(1, 0)].into(),
            Builtin::Real | Builtin::UnsafeSliceData | Builtin::UnsafeStringData => word(0, 0).into(),
            Builtin::Imag => word(0, 1).into(),
            Builtin::Recover => self.call_helper("gorecover", &[]).pop()?,
            Builtin::UnsafeAdd => self.builder.pointer(Op::Add, &[word(0, 0), word(1, 0)]).into(),
            Builtin::UnsafeSlice | Builtin::UnsafeString => {
                let (data, len, is_string) = (word(0, 0), word(1, 0), builtin == Builtin::UnsafeString);
                let stride = self.size_of(self.elem(operands[0].ty)).into();
                self.builder.run(Op::CheckUnsafe, &[data, len, stride, u64::from(is_string).into()]);
                if is_string { [data, len].into() } else { [data, len, len].into() }
            }
            Builtin::DeferFrame => self.builder.word(Op::FrameAddress, &[]).into(),
            _ => {
                self.builtin_statement(builtin, operands, &values);
                return None;
            }
        })
    }

    fn builtin_statement(&mut self, builtin: Builtin, operands: &[Expr], values: &[Value]) {
        match builtin {
            Builtin::Delete => self.map_delete(operands[0].ty, values[0].words()[0], &values[1]),
            Builtin::Clear => match *values[0].words() {
                [data, len, _] => {
                    self.builder.run(Op::Zero, &[data, len, self.size_of(self.elem(operands[0].ty)).into()])
                }
                _ => {
                    let layout = self.map_type_arg(operands[0].ty);
                    self.builder.run(Op::MapClear, &[values[0].words()[0], layout]);
                }
            },
            Builtin::Close => self.builder.run(Op::Close, values[0].words()),
            Builtin::Panic => drop(self.call_helper("gopanic", values[0].words())),
            _ => self.print(operands, values, builtin == Builtin::Println),
        }
    }

    /// The length if `which` is 0, and the capacity if it is 1.
    fn length(&mut self, value: &Value, ty: TypeId, which: usize) -> Arg {
        match *self.types.underlying_kind(ty) {
            TypeKind::Array { len, .. } => len.into(),
            TypeKind::Pointer(array) => self.array_len(array).into(),
            TypeKind::Map { .. } | TypeKind::Chan { .. } => {
                let (header, end) = (value.words()[0], self.builder.block());
                let result = self.builder.variable(Arg::ZERO, Integer);
                self.builder.jump_if(Op::JumpEq, header, Arg::ZERO, end);
                let stored = self.load_scalar(MemoryRef { base: header, offset: (which * WORD) as u64 }, Scalar::Word);
                self.builder.set(result, stored);
                self.builder.start(end);
                result.into()
            }
            _ => value.words()[1 + which],
        }
    }

    fn extreme(&mut self, least: bool, ty: TypeId, a: &Value, b: &Value) -> Value {
        let basic = self.basic(ty);
        if basic.is_string() {
            let (result, end) = (self.registers(ty).expect("a string lives in registers"), self.builder.block());
            self.set_registers(&result, a.words());
            let order = if least { CompareOp::Le } else { CompareOp::Ge };
            let (test, x, y) = self.single_test(order, ty, a, b).expect("strings are ordered");
            self.builder.jump_if(test.as_branch().expect("it is a comparison"), x, y, end);
            self.set_registers(&result, b.words());
            self.builder.start(end);
            return [result[0].into(), result[1].into()].into();
        }
        let [min, max] = match basic {
            _ if basic.is_float() => [Op::FMin, Op::FMax],
            _ if basic.is_signed() => [Op::Min, Op::Max],
            _ => [Op::MinU, Op::MaxU],
        };
        let operands = [a, b].map(|value| self.widen(value.words()[0], basic));
        let result = self.builder.word(if least { min } else { max }, &operands);
        self.narrow(result, basic).into()
    }

    fn print(&mut self, operands: &[Expr], values: &[Value], is_line: bool) {
        for (index, (operand, value)) in operands.iter().zip(values).enumerate() {
            if is_line && index > 0 {
                self.print_text(b" ");
            }
            self.call_helper(printer(self.types, operand.ty), value.words());
        }
        if is_line {
            self.print_text(b"\n");
        }
        self.call_helper("printend", &[]);
    }

    fn print_text(&mut self, text: &[u8]) {
        let text = self.constant(&Constant::String(Rc::from(text)), TypeId::STRING);
        self.call_helper("printstring", text.words());
    }
}
