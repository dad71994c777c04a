//! Expressions, and the order in which their parts are evaluated.
//!
//! As in Go's compiler, the calls of a statement are made first, from left to right, and variables are read afterwards.
//! So `x + f()` sees what `f` does to `x`. The language leaves that open, but programs come to depend on it.

use goesc_check::TypeId;
use goesc_ir::{Expr, ExprKind, StringConversion, UnaryOp, Visit};
use goesc_syntax::Pos;
use smallvec::smallvec;

use super::Translator;
use super::value::{Value, Values};
use goesc_code::Op;
use goesc_code::graph::RegKind::Integer;
use goesc_code::graph::{Arg, BlockId};

/// Finds the outermost expressions that take their turn among the calls.
struct Ordered<'e, 't, 'a>(&'e mut Translator<'t, 'a>);

impl Visit<'_> for Ordered<'_, '_, '_> {
    fn expr(&mut self, expr: &Expr) {
        if !self.0.is_ordered(expr) {
            return expr.walk(self);
        }
        let values = self.0.ordered_values(expr);
        let values = match expr.kind {
            ExprKind::Call { .. } | ExprKind::Receive(_) => values,
            _ => values
                .into_iter()
                .zip(self.0.result_types(expr.ty))
                .map(|(value, ty)| self.0.snapshot(value, ty))
                .collect(),
        };
        self.0.evaluated.insert(expr, values);
    }
}

impl Translator<'_, '_> {
    /// Sets the position of the instructions that follow. Returns the one before.
    pub(super) fn move_to(&mut self, pos: Pos) -> Pos {
        let outer = self.builder.at.pos;
        self.builder.at.pos = if pos.is_known() { pos } else { outer };
        outer
    }

    fn is_ordered(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        match expr.kind {
            Call { .. } | Inlined(_) | Receive(_) | And(..) | Or(..) | Sequence(..) | Builtin(..) | Slice { .. } => {
                true
            }
            MakeSlice { .. } | MakeMap { .. } | MakeChan { .. } | Append { .. } | AppendSlice { .. } => true,
            MapLiteral { .. } => true,
            ConvertString { kind, .. } => {
                matches!(kind, StringConversion::StringToBytes | StringConversion::StringToRunes)
            }
            // An address that a call gives as a number must be a pointer again before the next call can collect.
            Convert(ref operand) => {
                matches!(operand.kind, Call { .. } | Inlined(_))
                    && self.types.basic(expr.ty) == Some(goesc_check::Basic::UnsafePointer)
            }
            Assert(_) => !self.types.is_pointer_shaped(expr.ty),
            _ => false,
        }
    }

    /// Makes the calls in `expr`. It must come before `value` or `place` of it.
    pub(super) fn make_calls(&mut self, expr: &Expr) {
        Ordered(self).expr(expr);
    }

    /// Makes the calls in the operands of `expr`.
    pub(super) fn make_inner_calls(&mut self, expr: &Expr) {
        expr.walk(&mut Ordered(self));
    }

    /// Evaluates an expression that stands on its own.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Value {
        self.evaluate_all(expr).pop().expect("the expression has a value")
    }

    pub(super) fn evaluate_all(&mut self, expr: &Expr) -> Values {
        if self.is_ordered(expr) {
            return self.ordered_values(expr);
        }
        self.make_calls(expr);
        smallvec![self.value(expr)]
    }

    pub(super) fn values(&mut self, expr: &Expr) -> Values {
        match self.is_ordered(expr) {
            true => self.evaluated.remove(&std::ptr::from_ref(expr)).expect("its calls have been made"),
            false => smallvec![self.value(expr)],
        }
    }

    pub(super) fn word(&mut self, expr: &Expr) -> Arg {
        self.value(expr).split::<1>()[0]
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        if self.is_ordered(expr) {
            return self.values(expr).pop().expect("the expression has a value");
        }
        let outer = self.move_to(expr.pos);
        let value = self.unordered_value(expr);
        self.builder.at.pos = outer;
        value
    }

    fn unordered_value(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        match &expr.kind {
            Constant(constant) => self.constant(constant, expr.ty),
            Zero => self.zero(expr.ty),
            Var(_) | Global(_) | Deref(_) | Field(..) | Index(..) | MapIndex { .. } => {
                let place = self.place(expr);
                self.read(place, expr.ty)
            }
            AddressOf(operand) => {
                let place = self.place(operand);
                let at = self.locate(place);
                self.address(at).into()
            }
            Func(func) => self.func_value(*func).into(),
            Closure { func, site } => self.closure(*func, *site).into(),
            MethodValue { receiver, wrapper, site, .. } => {
                let value = self.value(receiver);
                if self.types.is_interface(receiver.ty) {
                    self.builder.run(Op::CheckNil, &[value.words()[0]]);
                }
                self.closure_of(*wrapper, &[(value, receiver.ty)], *site).into()
            }
            Unary(op, operand) => self.unary(*op, operand),
            Binary(op, left, right) => {
                let (a, b) = (self.value(left), self.value(right));
                self.binary(*op, expr.ty, &a, &b, right.ty)
            }
            Compare(op, left, right) => self.compare(*op, left, right).into(),
            Concat { parts, site } => {
                let parts: Vec<Value> = parts.iter().map(|part| self.value(part)).collect();
                self.concat(&parts, Some(*site))
            }
            Convert(operand) => self.convert(operand, expr.ty),
            ToInterface { value, site } => self.boxed(value, *site),
            ConvertString { kind, value, site } => self.convert_string(*kind, value, *site),
            SliceToArrayPointer(slice) => self.array_pointer(slice, expr.ty).into(),
            Assert(operand) => self.assert(operand, expr.ty),
            StructLiteral(_) | ArrayLiteral(_) => self.literal(expr),
            SliceLiteral { len, elements, site } => self.slice_literal(self.elem(expr.ty), *len, elements, *site),
            New { value, site } => self.new_object(self.elem(expr.ty), value.as_deref(), *site).into(),
            _ => unreachable!("the others are ordered, or have no value"),
        }
    }

    fn ordered_values(&mut self, expr: &Expr) -> Values {
        use ExprKind::*;
        let outer = self.move_to(expr.pos);
        if !matches!(expr.kind, Inlined(_) | And(..) | Or(..) | Sequence(..) | MapLiteral { .. } | AppendSlice { .. }) {
            self.make_inner_calls(expr);
        }
        let values = match &expr.kind {
            Call { callee, args, id } => self.call(*id, callee, args, expr.ty),
            Inlined(inlined) => self.inlined(inlined),
            Builtin(builtin, args) => self.builtin(*builtin, args, expr.ty).into_iter().collect(),
            Sequence(stmts, value) => {
                self.statements(stmts);
                self.evaluate_all(value)
            }
            _ => smallvec![self.ordered_value(expr)],
        };
        self.builder.at.pos = outer;
        values
    }

    fn ordered_value(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        match &expr.kind {
            And(left, right) => self.short_circuit(left, right, false).into(),
            Or(left, right) => self.short_circuit(left, right, true).into(),
            Receive(channel) => self.receive(channel).0,
            Slice { operand, low, high, max } => self.slice(operand, low.as_deref(), high.as_deref(), max.as_deref()),
            MakeSlice { len, cap, site } => self.make_slice(self.elem(expr.ty), len, cap.as_deref(), *site),
            MakeMap { hint, site } => {
                let hint = hint.as_ref().map_or(Arg::ZERO, |hint| self.word(hint));
                self.make_map(expr.ty, hint, *site).into()
            }
            MakeChan { size, site } => self.make_channel(expr.ty, size.as_deref(), *site).into(),
            MapLiteral { entries, site } => self.map_literal(expr.ty, entries, *site).into(),
            Append { slice, values, site } => self.append(slice, values, *site),
            AppendSlice { slice, tail, site } => self.append_slice(slice, tail, *site),
            _ => self.unordered_value(expr),
        }
    }

    fn short_circuit(&mut self, left: &Expr, right: &Expr, decides: bool) -> Arg {
        let (undecided, decided, end) = (self.builder.block(), self.builder.block(), self.builder.block());
        let result = self.builder.reg(Integer);
        if decides {
            self.condition(left, decided, undecided)
        } else {
            self.condition(left, undecided, decided)
        }
        self.builder.start(undecided);
        let [value] = self.evaluate(right).split();
        self.builder.set(result, value);
        self.builder.jump(end);
        self.builder.start(decided);
        self.builder.set(result, u64::from(decides).into());
        self.builder.start(end);
        result.into()
    }

    /// Evaluates a condition that stands on its own, and goes to one of two blocks.
    pub(super) fn condition(&mut self, expr: &Expr, yes: BlockId, no: BlockId) {
        let outer = self.move_to(expr.pos);
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.condition(operand, no, yes),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let undecided = self.builder.block();
                match expr.kind {
                    ExprKind::And(..) => self.condition(left, undecided, no),
                    _ => self.condition(left, yes, undecided),
                }
                self.builder.start(undecided);
                self.condition(right, yes, no);
            }
            ExprKind::Compare(op, left, right) => {
                self.make_calls(expr);
                self.branch_on_comparison(*op, left, right, yes, no);
            }
            _ => {
                let [holds] = self.evaluate(expr).split();
                self.builder.branch(Op::JumpNe, holds, Arg::ZERO, yes, no);
            }
        }
        self.builder.at.pos = outer;
    }

    /// The types of the values of an expression of type `ty`.
    pub(super) fn result_types(&self, ty: TypeId) -> smallvec::SmallVec<[TypeId; 2]> {
        match self.types.kind(ty) {
            goesc_check::TypeKind::Tuple(types) => types[..].into(),
            _ => smallvec![ty],
        }
    }
}
