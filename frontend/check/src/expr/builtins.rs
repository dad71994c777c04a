//! Calls of the predeclared functions (spec: Built-in functions).

use std::mem;

use goesc_syntax::ast::BinaryOp;

use super::call::Call;
use super::index::constant_length;
use super::{Operand, Operands};
use crate::{Basic, Builtin, ChanDir, Checker, Constant, Mode, Signature, TypeId, TypeKind};

impl Builtin {
    /// The fewest and the most arguments.
    fn arity(self) -> (usize, usize) {
        match self {
            Self::Recover => (0, 0),
            Self::Print | Self::Println => (0, usize::MAX),
            Self::Append | Self::Make | Self::Max | Self::Min => (1, usize::MAX),
            Self::Complex | Self::Copy | Self::Delete | Self::Add | Self::Slice | Self::String => (2, 2),
            _ => (1, 1),
        }
    }

    /// Whether a call may stand as a statement.
    pub(crate) fn has_effect(self) -> bool {
        matches!(
            self,
            Self::Clear
                | Self::Close
                | Self::Copy
                | Self::Delete
                | Self::Panic
                | Self::Print
                | Self::Println
                | Self::Recover
        )
    }
}

impl<'a> Checker<'a> {
    pub(super) fn builtin(&mut self, call: Call<'a>, builtin: Builtin) -> Option<Operand<'a>> {
        if call.dots.is_some() && builtin != Builtin::Append {
            self.error(
                call.expr.span,
                format!("invalid operation: invalid use of ... with built-in {}", builtin.name()),
            );
            return self.discard(call.args);
        }
        let had_call = mem::take(&mut self.context.has_call);
        let result = self.builtin_result(call, builtin);
        let is_constant = result.as_ref().is_some_and(|result| result.value.is_some());
        self.context.has_call = had_call || !is_constant;
        result
    }

    fn builtin_result(&mut self, call: Call<'a>, builtin: Builtin) -> Option<Operand<'a>> {
        if matches!(builtin, Builtin::Make | Builtin::New | Builtin::Offsetof) {
            self.check_arity(call, builtin, call.args.len()).or_else(|| self.discard(call.args))?;
            return match builtin {
                Builtin::Make => self.make(call),
                Builtin::New => self.new_variable(call),
                _ => self.offset_of(call),
            };
        }
        let mut args = self.values(call.args)?;
        self.check_arity(call, builtin, args.len())?;
        for arg in args.iter_mut().filter(|arg| arg.generic.is_some()) {
            self.infer_func_value(arg, None)?;
        }
        let place = format_args!("argument to built-in {}", builtin.name());
        match builtin {
            Builtin::Append => return self.append(call, args),
            Builtin::Len | Builtin::Cap => return self.length(call, builtin, &mut args[0]),
            Builtin::Complex => return self.complex(call, args),
            Builtin::Real | Builtin::Imag => return self.complex_part(call, builtin, &mut args[0]),
            Builtin::Min | Builtin::Max => return self.extreme(call, builtin, args),
            Builtin::Copy => return self.copy(&mut args).map(|()| Operand::value(call.expr, TypeId::INT)),
            Builtin::Recover => return Some(Operand::value(call.expr, TypeId::ANY)),
            Builtin::Clear => self.clear(&args[0])?,
            Builtin::Close => self.close(&args[0])?,
            Builtin::Delete => self.delete(&mut args)?,
            Builtin::Panic => self.assign(&mut args[0], TypeId::ANY, &"argument to panic")?,
            Builtin::Print | Builtin::Println => {
                for arg in &mut args {
                    self.assign_default(arg, &place)?;
                    self.require_printable(arg);
                }
            }
            _ => return self.unsafe_builtin(call, builtin, &mut args),
        }
        Some(Operand::new(call.expr, Mode::NoValue, TypeId::VOID))
    }

    fn check_arity(&mut self, call: Call, builtin: Builtin, found: usize) -> Option<()> {
        let (fewest, most) = builtin.arity();
        if (fewest..=most).contains(&found) {
            return Some(());
        }
        let (amount, text) = (if found < fewest { "not enough" } else { "too many" }, self.text(call.expr));
        self.fail(
            call.expr.span,
            format!("invalid operation: {amount} arguments for {text} (expected {fewest}, found {found})"),
        )
    }

    fn require_printable(&mut self, arg: &Operand) {
        if matches!(self.under_kind(arg.ty), TypeKind::Struct(_) | TypeKind::Array { .. }) {
            let message = format!("illegal types for operand: print\n\t{}", self.show(arg.ty));
            self.late_errors.push(goesc_syntax::Diagnostic::new(arg.expr.span, message));
        }
    }

    fn append(&mut self, call: Call<'a>, mut args: Operands<'a>) -> Option<Operand<'a>> {
        let ty = args[0].ty;
        let TypeKind::Slice(elem) = self.core_kind(ty) else {
            return self.refuse("invalid append: argument must be a slice; have ", &args[0], "");
        };
        if let [_, text] = &mut args[..]
            && call.dots.is_some()
            && elem == TypeId::BYTE
            && self.is_text(text.ty)
        {
            self.convert_untyped(text, TypeId::STRING)?;
        } else {
            let rest = self.types.slice(elem);
            let signature = Signature { params: [ty, rest].into(), results: self.types.list(&[]), variadic: true };
            self.pass_arguments(call, &mut Operand::value(call.callee, TypeId::INVALID), &mut args, signature);
        }
        Some(Operand::value(call.expr, ty))
    }

    fn length(&mut self, call: Call<'a>, builtin: Builtin, arg: &mut Operand<'a>) -> Option<Operand<'a>> {
        let has_length = |checker: &mut Self, ty| match *checker.under_kind(ty) {
            TypeKind::Slice(_) | TypeKind::Chan { .. } => true,
            TypeKind::Map { .. } => builtin == Builtin::Len,
            TypeKind::Basic(basic) => builtin == Builtin::Len && basic.is_string(),
            _ => checker.array_behind(ty).is_some(),
        };
        if !self.specific_types(arg.ty).into_iter().all(|ty| has_length(self, ty)) {
            return self.refuse("invalid argument: ", arg, &format!(" for built-in {}", builtin.name()));
        }
        let array_length = self.array_behind(arg.ty).filter(|_| !self.context.has_call).map(|(_, len)| len);
        Some(match array_length.or_else(|| constant_length(arg)) {
            Some(len) => Operand::constant(call.expr, TypeId::INT, Constant::Int(len.into())),
            None => Operand::value(call.expr, TypeId::INT),
        })
    }

    fn clear(&mut self, arg: &Operand) -> Option<()> {
        match self.all_kinds(arg.ty, |kind| matches!(kind, TypeKind::Map { .. } | TypeKind::Slice(_))) {
            true => Some(()),
            false => self.refuse(
                "invalid argument: cannot clear ",
                arg,
                ": argument must be (or constrained by) map or slice",
            ),
        }
    }

    fn close(&mut self, arg: &Operand) -> Option<()> {
        if !self.all_kinds(arg.ty, |kind| matches!(kind, TypeKind::Chan { .. })) {
            return self.refuse("invalid operation: cannot close non-channel ", arg, "");
        }
        match self.all_kinds(arg.ty, |kind| !matches!(kind, TypeKind::Chan { dir: ChanDir::Receive, .. })) {
            true => Some(()),
            false => self.refuse("invalid operation: cannot close receive-only channel ", arg, ""),
        }
    }

    fn delete(&mut self, args: &mut [Operand<'a>]) -> Option<()> {
        let mut common = None;
        for ty in self.specific_types(args[0].ty) {
            let TypeKind::Map { key, .. } = *self.under_kind(ty) else {
                return self.refuse("invalid argument: ", &args[0], " is not a map");
            };
            if *common.get_or_insert(key) != key {
                return self.refuse("invalid argument: maps of ", &args[0], " must have identical key types");
            }
        }
        self.assign(&mut args[1], common?, &"argument to delete")
    }

    fn copy(&mut self, args: &mut [Operand<'a>]) -> Option<()> {
        let mut elems = [TypeId::BYTE; 2];
        for (index, arg) in args.iter_mut().enumerate() {
            match self.core_kind(arg.ty) {
                TypeKind::Slice(elem) => elems[index] = elem,
                _ if index == 1 && self.is_text(arg.ty) => self.convert_untyped(arg, TypeId::STRING)?,
                _ => return self.refuse("invalid copy: argument must be a slice; have ", arg, ""),
            }
        }
        if elems[0] != elems[1] {
            let (source, [first, second]) = (self.describe(&args[1]), elems.map(|elem| self.show(elem)));
            return self.refuse(
                "invalid copy: arguments ",
                &args[0],
                &format!(" and {source} have different element types {first} and {second}"),
            );
        }
        Some(())
    }

    fn complex(&mut self, call: Call<'a>, mut args: Operands<'a>) -> Option<Operand<'a>> {
        let [real, imaginary] = &mut args[..] else { unreachable!("the arity is checked") };
        let types = (real.ty, imaginary.ty);
        if real.ty.is_untyped() && imaginary.ty.is_untyped() {
            let are_constant = real.value.is_some() && imaginary.value.is_some();
            for part in [&mut *real, &mut *imaginary] {
                match &part.value {
                    _ if !are_constant => self.convert_untyped(part, TypeId::FLOAT64)?,
                    Some(value) if value.represent(Basic::UntypedFloat).is_ok() => part.ty = TypeId::UNTYPED_FLOAT,
                    _ => {}
                }
            }
        }
        if !self.match_types(real, imaginary)? {
            return self.fail(
                real.expr.span,
                format!("invalid operation: {} ({})", self.text(call.expr), self.mismatched(types)),
            );
        }
        let ty = match self.basic(real.ty) {
            Some(Basic::Float32) => TypeId::COMPLEX64,
            Some(Basic::Float64) => TypeId::COMPLEX128,
            Some(Basic::UntypedFloat) => TypeId::UNTYPED_COMPLEX,
            _ => {
                return self.fail(
                    real.expr.span,
                    format!("invalid argument: arguments have type {}, expected floating-point", self.show(real.ty)),
                );
            }
        };
        Some(match (&real.value, &imaginary.value) {
            (Some(real), Some(imaginary)) => Operand::constant(call.expr, ty, Constant::complex(real, imaginary)),
            _ => Operand::value(call.expr, ty),
        })
    }

    fn complex_part(&mut self, call: Call<'a>, builtin: Builtin, arg: &mut Operand<'a>) -> Option<Operand<'a>> {
        if arg.value.is_none() {
            self.convert_untyped(arg, TypeId::COMPLEX128)?;
        }
        let ty = match self.basic(arg.ty) {
            Some(Basic::Complex64) => TypeId::FLOAT32,
            Some(Basic::Complex128) => TypeId::FLOAT64,
            Some(basic) if basic.is_numeric() && arg.ty.is_untyped() => TypeId::UNTYPED_FLOAT,
            _ => {
                return self.fail(
                    arg.expr.span,
                    format!("invalid argument: argument has type {}, expected complex type", self.show(arg.ty)),
                );
            }
        };
        Some(match arg.value.as_ref().map(Constant::split) {
            Some([real, imaginary]) => {
                Operand::constant(call.expr, ty, if builtin == Builtin::Real { real } else { imaginary })
            }
            None => Operand::value(call.expr, ty),
        })
    }

    /// `min` and `max`.
    fn extreme(&mut self, call: Call<'a>, builtin: Builtin, mut args: Operands<'a>) -> Option<Operand<'a>> {
        let mut ty = args[0].ty;
        for arg in &args {
            if !self.all_basic(arg.ty, Basic::is_ordered) {
                return self.refuse("invalid argument: ", arg, " cannot be ordered");
            }
            let same_kind = self.all_basic(ty, Basic::is_string) == self.all_basic(arg.ty, Basic::is_string);
            ty = match (ty.is_untyped(), arg.ty.is_untyped()) {
                (true, true) if same_kind => ty.max(arg.ty),
                (true, false) if same_kind => arg.ty,
                (false, true) if same_kind => ty,
                _ if ty == arg.ty => ty,
                _ => {
                    let types = format!("{} (previous argument) and {}", self.show(ty), self.show(arg.ty));
                    return self.fail(
                        arg.expr.span,
                        format!("invalid argument: mismatched types {types} (type of {})", self.text(arg.expr)),
                    );
                }
            };
        }
        let are_constant = args.iter().all(|arg| arg.value.is_some());
        let ty = if are_constant { ty } else { ty.defaulted() };
        args.iter_mut().try_for_each(|arg| self.convert_untyped(arg, ty))?;
        let beats = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
        let values = args.into_iter().filter_map(|arg| arg.value).filter(|_| are_constant);
        let best = values.reduce(|best, value| if value.compare(beats, &best) { value } else { best });
        Some(best.map_or(Operand::value(call.expr, ty), |best| Operand::constant(call.expr, ty, best)))
    }

    fn make(&mut self, call: Call<'a>) -> Option<Operand<'a>> {
        let (written, sizes) = call.args.split_first()?;
        let ty = self.value_type(written);
        let fewest = match self.core_kind(ty) {
            TypeKind::Slice(_) => 1,
            TypeKind::Map { .. } | TypeKind::Chan { .. } => 0,
            TypeKind::Basic(Basic::Invalid) => return self.discard(sizes),
            kind => {
                let cause = if matches!(kind, TypeKind::Param(_)) {
                    "no common underlying type"
                } else {
                    "type must be slice, map, or channel"
                };
                self.error(written.span, format!("invalid argument: cannot make {}: {cause}", self.text(written)));
                return self.discard(sizes);
            }
        };
        if !(fewest..=fewest + 1).contains(&sizes.len()) {
            let (text, found) = (self.text(call.expr), call.args.len());
            self.error(
                call.expr.span,
                format!("invalid operation: {text} expects {} or {} arguments; found {found}", fewest + 1, fewest + 2),
            );
            return self.discard(sizes);
        }
        let values: Vec<_> = sizes.iter().map(|size| self.index_expr(size, None).flatten()).collect();
        if let [Some(length), Some(capacity)] = values[..]
            && length > capacity
        {
            self.error(sizes[0].span, "invalid argument: length and capacity swapped");
        }
        Some(Operand::value(call.expr, ty))
    }

    /// `new(T)` and `new(value)`.
    fn new_variable(&mut self, call: Call<'a>) -> Option<Operand<'a>> {
        let mut arg = self.type_or_value(&call.args[0])?;
        if arg.mode == Mode::Type {
            self.require_value_type(arg.expr.span, arg.ty);
        } else {
            self.assign_default(&mut arg, &"argument to new")?;
            if !self.allows(26) {
                self.require_version(call.expr.span, 26, &format!("new({})", self.text(arg.expr)));
            }
        }
        Some(Operand::value(call.expr, self.types.pointer(arg.ty)))
    }
}
