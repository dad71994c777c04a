//! Calls of the functions of package `unsafe`.

use goesc_syntax::ast::ExprKind;

use super::Operand;
use super::call::Call;
use crate::{Builtin, Checker, Constant, Selection, TypeId, TypeKind};

impl<'a> Checker<'a> {
    pub(super) fn unsafe_builtin(
        &mut self,
        call: Call<'a>,
        builtin: Builtin,
        args: &mut [Operand<'a>],
    ) -> Option<Operand<'a>> {
        let name = format!("unsafe.{}", builtin.name());
        let place = format_args!("argument to {name}");
        let (first, length) = args.split_first_mut()?;
        let byte_pointer = self.types.pointer(TypeId::BYTE);
        let (version, ty) = match (builtin, self.core_kind(first.ty)) {
            (Builtin::Sizeof | Builtin::Alignof, _) => {
                let ty = self.assign_default(first, &place)?;
                let measure = if builtin == Builtin::Sizeof { crate::Types::size_of } else { crate::Types::align_of };
                return self.measured(call, ty, |checker| measure(&checker.types, ty));
            }
            (Builtin::Add, _) => {
                self.assign(first, TypeId::UNSAFE_POINTER, &place)?;
                self.integer_operand(&mut length[0], "length")?;
                (17, TypeId::UNSAFE_POINTER)
            }
            (Builtin::Slice, TypeKind::Pointer(elem)) => {
                self.index_operand(&mut length[0], "length")?;
                (17, self.types.slice(elem))
            }
            (Builtin::Slice, _) => return self.refuse("invalid argument: ", first, " is not a pointer"),
            (Builtin::SliceData, TypeKind::Slice(elem)) => (20, self.types.pointer(elem)),
            (Builtin::SliceData, _) => return self.refuse("invalid argument: ", first, " is not a slice"),
            (Builtin::String, _) => {
                self.assign(first, byte_pointer, &place)?;
                self.index_operand(&mut length[0], "length")?;
                (20, TypeId::STRING)
            }
            (Builtin::StringData, _) => self.assign(first, TypeId::STRING, &place).map(|()| (20, byte_pointer))?,
            _ => unreachable!("{name} is checked elsewhere"),
        };
        self.require_version(call.callee.span, version, &name);
        Some(Operand::value(call.expr, ty))
    }

    /// The result is constant unless the layout of `ty` depends on a type parameter.
    fn measured(&mut self, call: Call<'a>, ty: TypeId, measure: impl FnOnce(&Self) -> u64) -> Option<Operand<'a>> {
        if !self.has_layout(ty) {
            return self.types.has_params(ty).then(|| Operand::value(call.expr, TypeId::UINTPTR));
        }
        match measure(self) {
            bytes if i64::try_from(bytes).is_ok() => {
                Some(Operand::constant(call.expr, TypeId::UINTPTR, Constant::Int(bytes.into())))
            }
            _ => self.fail(call.args[0].span, format!("type {} is too large", self.show(ty))),
        }
    }

    pub(super) fn offset_of(&mut self, call: Call<'a>) -> Option<Operand<'a>> {
        let arg = self.any_expr(&call.args[0])?.expr;
        let selector = arg.unparen();
        let (base, path) = match (selector.kind, self.info.selection(selector.id)) {
            (ExprKind::Selector { base, .. }, Some(Selection::Field(path))) => {
                (self.info.type_of(base.id), path.clone())
            }
            (_, Some(_)) => {
                return self.fail(arg.span, format!("invalid argument: {} is a method value", self.text(arg)));
            }
            _ => {
                return self
                    .fail(arg.span, format!("invalid argument: {} is not a selector expression", self.text(arg)));
            }
        };
        let under = self.under(base);
        let outer = self.pointee(under).unwrap_or(base);
        let (mut steps, mut ty) = (Vec::new(), outer);
        for index in path {
            let TypeKind::Struct(fields) = self.under_kind(ty) else {
                return self.fail(
                    arg.span,
                    format!(
                        "invalid argument: field {} is embedded via a pointer in {}",
                        self.text(arg),
                        self.show(outer)
                    ),
                );
            };
            steps.push((ty, index as usize));
            ty = fields[index as usize].ty;
        }
        self.measured(call, outer, |checker| {
            steps.iter().fold(0, |sum, &(ty, index)| sum.saturating_add(checker.types.field_offsets(ty)[index]))
        })
    }
}
