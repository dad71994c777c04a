//! Comparisons, as values and as branches.

use goesc_check::{Basic, TypeId, TypeKind};
use goesc_ir::{CompareOp, Expr, ExprKind};

use super::Translator;
use super::leaves::{Scalar, leaves_within, parts};
use super::value::Value;
use goesc_code::Op;
use goesc_code::graph::RegKind::Integer;
use goesc_code::graph::{Arg, BlockId};

impl Translator<'_, '_> {
    pub(super) fn compare(&mut self, op: CompareOp, left: &Expr, right: &Expr) -> Arg {
        let (a, b, ty) = self.comparands(left, right);
        if let Some((test, a, b)) = self.single_test(op, ty, &a, &b) {
            return self.builder.word(test, &[a, b]);
        }
        let (equal, unequal, end) = (self.builder.block(), self.builder.block(), self.builder.block());
        let result = self.builder.reg(Integer);
        self.branch_on_equality(ty, &a, &b, equal, unequal);
        for (block, is_equal) in [(equal, true), (unequal, false)] {
            self.builder.start(block);
            self.builder.set(result, u64::from(is_equal == (op == CompareOp::Eq)).into());
            self.builder.jump(end);
        }
        self.builder.start(end);
        result.into()
    }

    pub(super) fn branch_on_comparison(&mut self, op: CompareOp, left: &Expr, right: &Expr, yes: BlockId, no: BlockId) {
        let (a, b, ty) = self.comparands(left, right);
        match self.single_test(op, ty, &a, &b) {
            Some((test, a, b)) => self.builder.branch(test.as_branch().expect("it is a comparison"), a, b, yes, no),
            None if op == CompareOp::Eq => self.branch_on_equality(ty, &a, &b, yes, no),
            None => self.branch_on_equality(ty, &a, &b, no, yes),
        }
    }

    /// Against `nil`, only the first word matters.
    fn comparands(&mut self, left: &Expr, right: &Expr) -> (Value, Value, TypeId) {
        let (a, b) = (self.value(left), self.value(right));
        let is_nil = |expr: &Expr| matches!(expr.kind, ExprKind::Zero);
        match self.types.underlying_kind(left.ty) {
            TypeKind::Slice(_) | TypeKind::Interface(_) if is_nil(left) || is_nil(right) => {
                (a.words()[0].into(), b.words()[0].into(), TypeId::UINTPTR)
            }
            _ => (a, b, left.ty.defaulted()),
        }
    }

    /// The one instruction that makes a comparison, if there is one, and its operands.
    pub(super) fn single_test(&mut self, op: CompareOp, ty: TypeId, a: &Value, b: &Value) -> Option<(Op, Arg, Arg)> {
        const SIGNED: [Op; 4] = [Op::Eq, Op::Ne, Op::Lt, Op::Le];
        let (index, a, b) = match op {
            CompareOp::Eq => (0, a, b),
            CompareOp::Ne => (1, a, b),
            CompareOp::Lt => (2, a, b),
            CompareOp::Le => (3, a, b),
            CompareOp::Gt => (2, b, a),
            CompareOp::Ge => (3, b, a),
        };
        let (tests, a, b) = match *self.types.underlying_kind(ty) {
            TypeKind::Basic(Basic::String) if index >= 2 => {
                (SIGNED, self.builder.word(Op::StringCompare, &[a.words(), b.words()].concat()), Arg::ZERO)
            }
            TypeKind::Basic(basic) if basic.is_float() => {
                ([Op::FEq, Op::FNe, Op::FLt, Op::FLe], self.widen(a.words()[0], basic), self.widen(b.words()[0], basic))
            }
            TypeKind::Basic(basic) if basic.is_signed() => (SIGNED, a.words()[0], b.words()[0]),
            TypeKind::Basic(Basic::String | Basic::Complex64 | Basic::Complex128) => return None,
            TypeKind::Interface(_) | TypeKind::Struct(_) | TypeKind::Array { .. } => return None,
            _ => ([Op::Eq, Op::Ne, Op::LtU, Op::LeU], a.words()[0], b.words()[0]),
        };
        Some((tests[index], a, b))
    }

    pub(super) fn branch_on_equality(&mut self, ty: TypeId, a: &Value, b: &Value, equal: BlockId, unequal: BlockId) {
        self.require_equal(ty, a, b, unequal);
        self.builder.jump(equal);
    }

    /// Goes on if the values are equal. The parts are compared in order, since one may panic.
    fn require_equal(&mut self, ty: TypeId, a: &Value, b: &Value, unequal: BlockId) {
        if let Some((test, a, b)) = self.single_test(CompareOp::Eq, ty, a, b) {
            return self.builder.jump_unless(test.as_branch().expect("it is a comparison"), a, b, unequal);
        }
        let Some(leaves) = self.leaves(ty) else {
            let args = [self.in_memory(a, ty), self.in_memory(b, ty), self.type_arg(ty)];
            return self.require(Op::Equal, &args, unequal);
        };
        match *self.types.underlying_kind(ty) {
            TypeKind::Basic(Basic::String) => self.require_equal_strings(a.split(), b.split(), unequal),
            TypeKind::Basic(complex) => {
                let part = if complex == Basic::Complex64 { TypeId::FLOAT32 } else { TypeId::FLOAT64 };
                for (&a, &b) in a.words().iter().zip(b.words()) {
                    self.require_equal(part, &a.into(), &b.into(), unequal);
                }
            }
            TypeKind::Interface(_) => {
                let ([a_type, a_data], [b_type, b_data]) = (a.split(), b.split());
                self.builder.jump_unless(Op::JumpEq, a_type, b_type, unequal);
                self.require(Op::InterfacesEqual, &[a_type, a_data, b_data], unequal);
            }
            _ if leaves.is_empty() => {}
            _ => {
                let fields = self.types.fields(ty);
                for (index, (offset, part)) in parts(self.types, ty).enumerate() {
                    if fields.get(index).is_none_or(|field| !field.name.symbol.is_blank()) {
                        let range = leaves_within(&leaves, offset, self.size_of(part));
                        let [a, b] = [a, b].map(|whole| Value::Words(whole.words()[range.clone()].into()));
                        self.require_equal(part, &a, &b, unequal);
                    }
                }
            }
        }
    }

    fn require_equal_strings(&mut self, a: [Arg; 2], b: [Arg; 2], unequal: BlockId) {
        let ([a, a_len], [b, len]) = if a[1].constant().is_some() { (b, a) } else { (a, b) };
        self.builder.jump_unless(Op::JumpEq, a_len, len, unequal);
        match len {
            Arg::Const(0) => {}
            Arg::Const(width @ (1 | 2 | 4 | 8)) => {
                let scalar = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::Word][width.ilog2() as usize];
                let [a, b] = [a, b].map(|data| self.load_scalar(data.into(), scalar));
                self.builder.jump_unless(Op::JumpEq, a, b, unequal);
            }
            _ => self.require(Op::BytesEqual, &[a, b, len], unequal),
        }
    }

    /// Goes on if the instruction yields true.
    pub(super) fn require(&mut self, test: Op, args: &[Arg], otherwise: BlockId) {
        let holds = self.builder.word(test, args);
        self.builder.jump_unless(Op::JumpNe, holds, Arg::ZERO, otherwise);
    }
}
