//! The value of an expression.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{BinaryOp, Builtin, Constant, Expr, ExprKind, FuncId, UnaryOp};

use super::Walker;
use super::range::Range;
use super::value::{Slice, Value};

impl Walker<'_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        if !self.state.is_live {
            return Value::Unknown;
        }
        self.budget -= 1;
        match &expr.kind {
            Constant(constant) => self.constant(constant, expr.ty),
            Zero => self.zero(expr.ty),
            Blank | Var(_) | Global(_) | Deref(_) | Field(..) | Index(..) | MapIndex { .. } => {
                let place = self.place(expr);
                self.load(&place)
            }
            AddressOf(operand) => {
                let place = self.place(operand);
                self.address_of(place)
            }
            Func(func) => Value::Func(*func, [].into()),
            Closure { func, site } => {
                self.charge_site(*site, expr);
                self.closure(*func)
            }
            MethodValue { receiver, wrapper, site, .. } => {
                let receiver = self.expr(receiver);
                self.charge_site(*site, expr);
                Value::Func(*wrapper, [receiver].into())
            }
            Unary(op, operand) => self.unary(*op, operand),
            Binary(op, left, right) => {
                let (left, right_range) = (self.expr(left), self.int(right));
                self.binary(*op, &left, right_range, expr.ty)
            }
            Compare(op, left, right) => {
                let (this, that) = (self.expr(left), self.expr(right));
                self.compare(*op, &this, &that, left.ty).into()
            }
            And(..) | Or(..) => {
                let otherwise = self.split(expr);
                let truth = (self.state.is_live != otherwise.is_live).then_some(self.state.is_live);
                self.join(otherwise);
                truth.into()
            }
            Convert(operand) => self.convert(operand, expr.ty),
            Assert(operand) => {
                let operand = self.expr(operand);
                let (value, holds) = self.assert(&operand, expr.ty);
                if holds == Some(false) {
                    self.panic();
                }
                value
            }
            Slice { operand, low, high, max } => self.slice(operand, [low, high, max].map(Option::as_deref)),
            StructLiteral(fields) => {
                let zero = self.zero(expr.ty);
                self.fill(zero, fields.iter().map(|(index, value)| ((*index).into(), value)), u64::MAX)
            }
            ArrayLiteral(elements) => {
                let zero = self.zero(expr.ty);
                self.fill_array(zero, elements)
            }
            SliceToArrayPointer(operand) | Receive(operand) => self.unknown([&**operand]),
            Builtin(builtin, args) => self.builtin(*builtin, args, expr.ty),
            Call { callee, args, .. } => self.call(callee, args, expr.pos),
            Inlined(inlined) => self.inlined(inlined, expr.pos),
            Sequence(stmts, value) => {
                self.block(stmts);
                self.expr(value)
            }
            Concat { .. } | ToInterface { .. } | ConvertString { .. } | SliceLiteral { .. } | MapLiteral { .. } => {
                self.made(expr)
            }
            New { .. } | MakeSlice { .. } | MakeMap { .. } | MakeChan { .. } | Append { .. } | AppendSlice { .. } => {
                self.made(expr)
            }
        }
    }

    /// Evaluates operands that are used in a way that the walk doesn't follow.
    pub(super) fn unknown<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) -> Value {
        for operand in operands {
            let value = self.expr(operand);
            self.state.lose(&value);
        }
        Value::Unknown
    }

    /// All the values of an integer or boolean type.
    pub(super) fn bounds(&self, ty: TypeId) -> Option<Range> {
        Range::of(self.types().basic(ty)?)
    }

    pub(super) fn range(&self, value: &Value, ty: TypeId) -> Range {
        match (value, self.bounds(ty)) {
            (Value::Int(range), Some(bounds)) => range.within(bounds),
            (_, bounds) => bounds.unwrap_or(Range::ANY),
        }
    }

    pub(super) fn int(&mut self, expr: &Expr) -> Range {
        let value = self.expr(expr);
        self.range(&value, expr.ty)
    }

    fn constant(&self, constant: &Constant, ty: TypeId) -> Value {
        match (constant, self.bounds(ty)) {
            (Constant::Bool(truth), _) => Some(*truth).into(),
            (Constant::Int(value), Some(bounds)) => Value::Int(Range::exactly((*value).into()).wrapped(bounds)),
            (Constant::String(text), _) => Value::Text(text.clone()),
            _ => Value::Unknown,
        }
    }

    /// A capture by reference is the pointer that the variable's own entry holds.
    fn closure(&mut self, func: FuncId) -> Value {
        let captures = self.ir().funcs[func].captures.clone();
        let capture = |var| match self.ir().vars[var].captured_by_value {
            true => self.load(&self.var(var)),
            false => self.state.vars.get(&var).cloned().unwrap_or_default(),
        };
        Value::Func(func, captures.into_iter().map(capture).collect())
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Value {
        let range = self.int(operand);
        let Some(bounds) = self.bounds(operand.ty) else { return Value::Unknown };
        let result = match op {
            UnaryOp::Plus => range,
            UnaryOp::Negate => Range::exactly(0).minus(range),
            UnaryOp::Complement => Range::exactly(-1).minus(range),
            UnaryOp::Not => Range::exactly(1).minus(range),
        };
        Value::Int(result.wrapped(bounds))
    }

    pub(super) fn binary(&self, op: BinaryOp, left: &Value, right: Range, ty: TypeId) -> Value {
        self.bounds(ty).map_or(Value::Unknown, |bounds| Value::Int(self.range(left, ty).apply(op, right, bounds)))
    }

    fn convert(&mut self, operand: &Expr, to: TypeId) -> Value {
        let (value, types) = (self.expr(operand), self.program.types());
        let is_unsafe = |ty| types.underlying(ty) == TypeId::UNSAFE_POINTER;
        match (value, self.bounds(operand.ty), self.bounds(to)) {
            (value, Some(_), Some(bounds)) => Value::Int(self.range(&value, operand.ty).wrapped(bounds)),
            (value, None, None) if is_unsafe(operand.ty) == is_unsafe(to) => value,
            (Value::Nil, None, None) => Value::Nil,
            (Value::Pointer(address), ..) if let Some(elem) = types.elem(operand.ty) => Value::Unsafe(elem, address),
            (Value::Unsafe(elem, address), ..) if types.elem(to) == Some(elem) => Value::Pointer(address),
            (value, ..) => {
                self.state.lose(&value);
                Value::Unknown
            }
        }
    }

    /// `operand.(ty)`, and whether that holds.
    pub(super) fn assert(&mut self, operand: &Value, ty: TypeId) -> (Value, Option<bool>) {
        match operand {
            Value::Nil => (Value::Nil, Some(false)),
            Value::Boxed(dynamic, _) if self.types().is_interface(ty) => {
                (operand.clone(), Some(self.program.checker_mut().missing_method(*dynamic, ty).is_none()))
            }
            Value::Boxed(dynamic, value) => (Value::clone(value), Some(*dynamic == ty)),
            _ => (Value::Unknown, None),
        }
    }

    /// The length of a string, a slice, an array or the array behind a pointer.
    pub(super) fn length(&self, value: &Value, ty: TypeId) -> Range {
        let array = if let TypeKind::Pointer(array) = *self.types().underlying_kind(ty) { array } else { ty };
        match (self.array_len(array), value) {
            (Some(len), _) => Range::exactly(len.into()),
            (None, Value::Nil) => Range::exactly(0),
            (None, _) => value.len(),
        }
    }

    fn slice(&mut self, operand: &Expr, bounds: [Option<&Expr>; 3]) -> Value {
        let whole = self.expr(operand);
        let [low, high, max] = bounds.map(|bound| bound.map(|bound| self.int(bound)));
        let len = self.length(&whole, operand.ty);
        let (is_string, slice) = match (self.types().underlying_kind(operand.ty), &whole) {
            (TypeKind::Pointer(_), _) => {
                let array = if let Value::Pointer(array) = &whole { Some(array.clone()) } else { None };
                (false, Slice::new(len, len, array))
            }
            (TypeKind::Slice(_), _) => (false, whole.as_slice()),
            _ => (true, Slice { len, cap: len, ..Slice::UNKNOWN }),
        };
        let room = Range::new(0, slice.cap.high);
        let (low, high) = (low.unwrap_or(Range::exactly(0)).within(room), high.unwrap_or(len).within(room));
        let rest = |end: Range| if low.high == 0 { end } else { end.minus(low) };
        match (&whole, low.constant(), high.constant()) {
            (Value::Text(text), Some(low), Some(high)) if low <= high => {
                return Value::Text(text[low as usize..high as usize].into());
            }
            _ if is_string => return Value::string(rest(high)),
            _ => {}
        }
        let array = slice
            .array
            .and_then(|(array, start)| Some((array, u32::try_from(low.constant()?).ok()?.checked_add(start)?)));
        if array.is_none() {
            self.state.lose(&whole);
        }
        Slice { len: rest(high), cap: rest(max.unwrap_or(slice.cap).within(room)), array, ..slice }.into()
    }

    pub(super) fn fill_array(&mut self, zero: Value, elements: &[(u64, Expr)]) -> Value {
        self.fill(zero, elements.iter().map(|(index, value)| (*index, value)), super::place::MOST_ELEMENTS.into())
    }

    fn fill<'e>(&mut self, mut whole: Value, parts: impl Iterator<Item = (u64, &'e Expr)>, most: u64) -> Value {
        for (index, part) in parts {
            let part = self.expr(part);
            if index < most { whole.set_part(&[index as u32], part) } else { self.state.lose(&part) }
        }
        whole
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Expr], ty: TypeId) -> Value {
        match builtin {
            Builtin::Len | Builtin::Cap => {
                let operand = self.expr(&args[0]);
                let is_cap = builtin == Builtin::Cap && matches!(operand, Value::Slice(_));
                Value::Int(if is_cap { operand.as_slice().cap } else { self.length(&operand, args[0].ty) })
            }
            Builtin::Min | Builtin::Max if self.bounds(ty).is_some() => {
                let pick = if builtin == Builtin::Min { i128::min } else { i128::max };
                let ranges = args.iter().map(|arg| self.int(arg));
                let picked =
                    ranges.reduce(|this, that| Range::new(pick(this.low, that.low), pick(this.high, that.high)));
                picked.map_or(Value::Unknown, Value::Int)
            }
            Builtin::Copy => {
                let (to, from) = (self.expr(&args[0]), self.expr(&args[1]));
                let elements = self.element_of(&from, Range::LENGTH);
                self.load(&elements);
                let elements = self.element_of(&to, Range::LENGTH);
                self.store(&elements, Value::Unknown);
                Value::Int(Range::new(to.len().low.min(from.len().low), to.len().high.min(from.len().high)))
            }
            Builtin::UnsafeString => {
                self.unknown(&args[..1]);
                Value::string(self.int(&args[1]))
            }
            Builtin::Panic => {
                self.unknown(args);
                self.panic();
                Value::Unknown
            }
            _ => self.unknown(args),
        }
    }
}
