//! The predeclared functions, and those of package `unsafe`.

use goesc_check::{Builtin as Named, Mode, Selection, TypeId, TypeKind};
use goesc_syntax::{Pos, ast};

use super::Builder;
use super::call::DERIVED_TYPE;
use crate::*;

impl Builder<'_, '_> {
    pub(super) fn builtin(&mut self, named: Named, args: &[ast::Expr], dots: bool, ty: TypeId, pos: Pos) -> Expr {
        let builtin = match named {
            Named::Append => return Expr::new(self.append(args, dots, ty, pos), ty, pos),
            Named::Make => return Expr::new(self.make(&args[1..], ty, pos), ty, pos),
            Named::New => return Expr::new(self.new_object(&args[0], ty, pos), ty, pos),
            Named::Sizeof | Named::Alignof | Named::Offsetof => {
                return Expr::int(self.measure(named, args[0].unparen()) as i64, ty, pos);
            }
            Named::Cap => Builtin::Cap,
            Named::Clear => Builtin::Clear,
            Named::Close => Builtin::Close,
            Named::Complex => Builtin::Complex,
            Named::Copy => Builtin::Copy,
            Named::Delete => Builtin::Delete,
            Named::Imag => Builtin::Imag,
            Named::Len => Builtin::Len,
            Named::Max => Builtin::Max,
            Named::Min => Builtin::Min,
            Named::Panic => Builtin::Panic,
            Named::Print => Builtin::Print,
            Named::Println => Builtin::Println,
            Named::Real => Builtin::Real,
            Named::Recover => Builtin::Recover,
            Named::Add => Builtin::UnsafeAdd,
            Named::Slice => Builtin::UnsafeSlice,
            Named::SliceData => Builtin::UnsafeSliceData,
            Named::String => Builtin::UnsafeString,
            Named::StringData => Builtin::UnsafeStringData,
        };
        let mut args = self.operands(args, pos);
        let converted = match (builtin, args.first().map(|first| self.shape(first.ty))) {
            (Builtin::Panic, _) => Some((0, TypeId::ANY)),
            (Builtin::Delete, Some(&TypeKind::Map { key, .. })) => Some((1, key)),
            (Builtin::UnsafeAdd, _) => Some((0, TypeId::UNSAFE_POINTER)),
            (Builtin::UnsafeString, _) => Some((0, self.lowerer.checker.types.pointer(TypeId::BYTE))),
            _ => None,
        };
        if let Some((index, ty)) = converted {
            args[index] = self.coerce(args[index].take(), ty);
        }
        Expr::new(ExprKind::Builtin(builtin, args), if ty == TypeId::INVALID { TypeId::VOID } else { ty }, pos)
    }

    fn append(&mut self, args: &[ast::Expr], dots: bool, ty: TypeId, pos: Pos) -> ExprKind {
        let mut values = self.operands(args, pos);
        let slice = Box::new(values.remove(0));
        let site = self.site(SiteKind::Append, ty, pos);
        match values.pop_if(|_| dots) {
            Some(tail) => ExprKind::AppendSlice { slice, tail: Box::new(self.coerce(tail, ty)), site },
            None => ExprKind::Append { slice, values: self.coerce_all(values, std::iter::repeat(self.elem(ty))), site },
        }
    }

    fn make(&mut self, sizes: &[ast::Expr], ty: TypeId, pos: Pos) -> ExprKind {
        let [first, cap] = [0, 1].map(|index| sizes.get(index).map(|size| Box::new(self.integer(size))));
        match self.shape(ty) {
            TypeKind::Map { .. } => ExprKind::MakeMap { hint: first, site: self.site(SiteKind::MakeMap, ty, pos) },
            TypeKind::Chan { .. } => ExprKind::MakeChan { size: first, site: self.site(SiteKind::MakeChan, ty, pos) },
            _ => {
                let len = first.expect("a slice is made with a length");
                ExprKind::MakeSlice { len, cap, site: self.site(SiteKind::MakeSlice, ty, pos) }
            }
        }
    }

    /// `new(T)`; or `new(value)`, which is the address of a new variable.
    fn new_object(&mut self, operand: &ast::Expr, ty: TypeId, pos: Pos) -> ExprKind {
        if self.info().mode(operand.unparen().id) == Mode::Type {
            self.charge_type(operand, DERIVED_TYPE);
            return ExprKind::New { value: None, site: self.site(SiteKind::New, ty, pos) };
        }
        let value = self.expr(operand);
        let var = self.temporary(self.elem(ty), pos);
        let mut stmts = Vec::new();
        self.lowerer.ir.define(&[var], vec![value], pos, &mut stmts);
        let address = Expr { implicit: false, ..self.address(self.var(var, pos), pos) };
        ExprKind::Sequence(stmts, Box::new(address))
    }

    /// A size, alignment or offset that depends on a type argument.
    fn measure(&mut self, named: Named, operand: &ast::Expr) -> u64 {
        let (Named::Offsetof, ast::ExprKind::Selector { base, .. }) = (named, operand.kind) else {
            let ty = self.type_of(operand);
            return if named == Named::Sizeof { self.types().size_of(ty) } else { self.types().align_of(ty) };
        };
        let base = self.type_of(base);
        let Some(Selection::Field(path)) = self.info().selection(operand.id) else {
            unreachable!("the checker saw a field")
        };
        let mut ty = if self.is_pointer(base) { self.elem(base) } else { base };
        let offsets = path.iter().map(|&index| {
            let offset = self.types().field_offsets(ty)[index as usize];
            ty = self.types().fields(ty)[index as usize].ty;
            offset
        });
        offsets.sum()
    }
}
