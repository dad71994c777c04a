//! Names, constants, operators, selectors, indices and slices.

use goesc_check::{Constant as Exact, ObjectId, ObjectKind, Selection, TypeId, TypeKind};
use goesc_syntax::{Pos, ast};

use super::Builder;
use super::call::DERIVED_TYPE;
use crate::*;

impl Builder<'_, '_> {
    /// An expression of its own type. `nil` may still be untyped: [`Self::coerce`] settles it.
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Expr {
        use ast::ExprKind::*;
        let expr = expr.unparen();
        if self.is_derived(expr) {
            self.lowerer.ir.generic_types.insert(expr.pos, self.info().type_of(expr.id));
        }
        let (ty, pos) = (self.type_of(expr), expr.pos);
        if let Some(value) = self.info().constant(expr.id).cloned() {
            return self.constant(&value, ty, pos);
        }
        let kind = match expr.kind {
            Name(_) => self.named_value(expr, ty),
            Composite { elements, .. } => return self.composite(elements, ty, pos),
            FuncLit { signature, body } => return self.func_literal(signature, body, ty, pos),
            Selector { base, .. } => return self.selector(expr, base, ty),
            Index { .. } if self.info().type_args(expr.id).is_some() => self.named_value(expr, ty),
            Index { base, indices } => self.index(base, &indices[0], pos),
            Slice { base, low, high, max } => self.slice(base, [low, high, max], pos),
            Assert { base, ty } => {
                self.charge_type(ty, DERIVED_TYPE + 1);
                ExprKind::Assert(self.boxed(base))
            }
            Call { callee, args, dots } => return self.call(callee, args, dots.is_some(), ty, pos),
            Unary { op, operand } => self.unary(op, operand, ty, pos),
            Binary { op: ast::BinaryOp::Add, .. } if self.is_string(ty) => {
                let mut parts = Vec::new();
                self.concat_parts(expr, &mut parts);
                ExprKind::Concat { parts, site: self.site(SiteKind::Concat, ty, pos) }
            }
            Binary { op, left, right } => self.binary(op, left, right),
            _ => unreachable!("the checker saw a value"),
        };
        Expr::new(kind, ty, pos)
    }

    pub(super) fn boxed(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    /// An expression that is assigned to a `ty`.
    pub(super) fn expr_as(&mut self, expr: &ast::Expr, ty: TypeId) -> Expr {
        let value = self.expr(expr);
        self.coerce(value, ty)
    }

    pub(super) fn constant(&mut self, value: &Exact, ty: TypeId, pos: Pos) -> Expr {
        let basic = self.types().basic(ty).expect("a constant has a basic type");
        let constant = match (value, basic.size()) {
            (Exact::Bool(value), _) => Constant::Bool(*value),
            (Exact::String(text), _) => Constant::String(self.lowerer.shared_string(text)),
            (_, 4) if basic.is_float() => Constant::Float(value.to_f32().into()),
            _ if basic.is_float() => Constant::Float(value.to_f64()),
            (_, 8) if basic.is_complex() => {
                let [real, imaginary] = value.to_complex64();
                Constant::Complex(real.into(), imaginary.into())
            }
            _ if basic.is_complex() => {
                let [real, imaginary] = value.to_complex128();
                Constant::Complex(real, imaginary)
            }
            _ => Constant::Int(value.to_i128().expect("an integer constant fits its type") as i64),
        };
        Expr::new(ExprKind::Constant(constant), ty, pos)
    }

    /// What a name, `pkg.Name` or an instantiation of either refers to.
    pub(super) fn object_named(&self, expr: &ast::Expr) -> Option<ObjectId> {
        let expr = expr.unparen();
        match expr.kind {
            ast::ExprKind::Name(_) => self.info().object_of(expr.id),
            ast::ExprKind::Selector { .. } if self.info().selection(expr.id).is_none() => {
                self.info().object_of(expr.id)
            }
            ast::ExprKind::Index { base, .. } if self.info().type_args(expr.id).is_some() => self.object_named(base),
            _ => None,
        }
    }

    fn named_value(&mut self, expr: &ast::Expr, ty: TypeId) -> ExprKind {
        match (self.named(expr), self.info().type_args(expr.id).cloned()) {
            (ExprKind::Func(func), Some(type_args)) => self.generic_func_value(func, &type_args, ty, expr.pos),
            (kind, _) => kind,
        }
    }

    pub(super) fn named(&mut self, expr: &ast::Expr) -> ExprKind {
        let object = self.object_named(expr).expect("the checker resolves every name");
        match self.lowerer.checker.object(object).kind {
            ObjectKind::Local => ExprKind::Var(self.locals[&object]),
            ObjectKind::Global => self.first_value(object).unwrap_or_else(|| self.package_variable(object, expr.pos)),
            ObjectKind::Func => {
                let type_args = self.info().type_args(expr.id).cloned();
                ExprKind::Func(self.instance(object, type_args.as_deref().unwrap_or_default()))
            }
            ObjectKind::Nil => ExprKind::Zero,
            _ => unreachable!("the checker saw a value"),
        }
    }

    /// A `//go:linkname` may give it the storage of another variable, even one of another type.
    pub(super) fn package_variable(&mut self, object: ObjectId, pos: Pos) -> ExprKind {
        let Lowerer { checker, errors, .. } = &mut *self.lowerer;
        let convert = |value, ty| Expr::implicit(ExprKind::Convert(Box::new(value)), ty, pos);
        let address = if let Some(symbol) = checker.missing_variable(object) {
            self.runtime_result("missingVariable", Expr::string(symbol, pos), TypeId::UNSAFE_POINTER)
        } else {
            let owner = checker.linked_variable(object).map_err(|faults| errors.extend(faults)).unwrap_or(object);
            let [ty, stored] = [object, owner].map(|variable| checker.object(variable).ty);
            let storage = ExprKind::Global(self.lowerer.global(owner));
            if ty == stored {
                return storage;
            }
            convert(self.address(Expr::new(storage, stored, pos), pos), TypeId::UNSAFE_POINTER)
        };
        let ty = self.lowerer.checker.object(object).ty;
        ExprKind::Deref(Box::new(convert(address, self.lowerer.checker.types.pointer(ty))))
    }

    /// A declared function, with type arguments as the checker recorded them.
    pub(super) fn instance(&mut self, object: ObjectId, type_args: &[TypeId]) -> FuncId {
        if type_args.is_empty() {
            let object = self.lowerer.checker.linked_func(object).unwrap_or(object);
            return self.lowerer.declared(object, None);
        }
        let is_derived = type_args.iter().any(|&ty| self.types().has_params(ty));
        let type_args = type_args.iter().map(|&ty| self.concrete(ty)).collect();
        let func = self.lowerer.declared(object, Some(type_args));
        *self.lowerer.derived.entry(func).or_insert(true) &= is_derived;
        func
    }

    fn selector(&mut self, expr: &ast::Expr, base: &ast::Expr, ty: TypeId) -> Expr {
        let pos = expr.pos;
        let kind = match self.info().selection(expr.id).cloned() {
            None => self.named_value(expr, ty),
            Some(Selection::Field(path)) => {
                let base = self.expr(base);
                return Expr { implicit: false, ..self.fields(base, &path, pos) };
            }
            Some(Selection::Method(method)) if self.is_type_param(method.owner) => {
                self.generic_method_value(base, method.name, ty, pos)
            }
            Some(Selection::Method(method)) => {
                let base = self.expr(base);
                let receiver = Box::new(self.receiver(base, &method, pos));
                let wrapper = self.lowerer.method_value(receiver.ty, method.name);
                let site = self.site(SiteKind::Closure, ty, pos);
                ExprKind::MethodValue { receiver, method: method.name.symbol, wrapper, site }
            }
            Some(Selection::MethodExpr(method)) => {
                let receiver = self.type_of(base);
                ExprKind::Func(self.method_of(receiver, method.name))
            }
        };
        Expr::new(kind, ty, pos)
    }

    /// Selects each field of `path` in turn, implicitly.
    pub(super) fn fields(&mut self, base: Expr, path: &[u32], pos: Pos) -> Expr {
        path.iter().fold(base, |base, &index| {
            let base = self.followed(base, pos);
            if index == 0 {
                self.note_if_header(base.ty);
            }
            let ty = self.types().fields(base.ty)[index as usize].ty;
            Expr::implicit(ExprKind::Field(Box::new(base), index), ty, pos)
        })
    }

    fn note_if_header(&mut self, ty: TypeId) {
        let Lowerer { checker, ir, .. } = &mut *self.lowerer;
        if let Some(decl) = checker.types.named(ty)
            && let Some(package) = decl.package
            && checker.origin(package).is_standard()
            && traits::table::is_header(checker.types.package(package).path.as_str(), decl.name.as_str())
            && !ir.header_types.contains(&ty)
        {
            ir.header_types.push(ty);
        }
    }

    fn index(&mut self, base: &ast::Expr, index: &ast::Expr, pos: Pos) -> ExprKind {
        let base = self.expr(base);
        match *self.shape(base.ty) {
            TypeKind::Map { key, .. } => {
                ExprKind::MapIndex { map: Box::new(base), key: Box::new(self.expr_as(index, key)), site: None }
            }
            _ => ExprKind::Index(Box::new(self.followed(base, pos)), Box::new(self.integer(index))),
        }
    }

    /// An index, size or count, which the checker may leave as an untyped constant of any kind.
    pub(super) fn integer(&mut self, expr: &ast::Expr) -> Expr {
        let expr = expr.unparen();
        match self.info().constant(expr.id).cloned() {
            Some(value) if self.info().type_of(expr.id).is_untyped() => {
                let beyond_int = value.to_i128().is_some_and(|value| value > i64::MAX.into());
                self.constant(&value, if beyond_int { TypeId::UINT } else { TypeId::INT }, expr.pos)
            }
            _ => self.expr(expr),
        }
    }

    fn slice(&mut self, base: &ast::Expr, bounds: [Option<&ast::Expr>; 3], pos: Pos) -> ExprKind {
        let mut operand = self.expr(base);
        if matches!(self.shape(operand.ty), TypeKind::Array { .. }) {
            operand = self.address(operand, pos);
        }
        let [low, high, max] = bounds.map(|bound| bound.map(|bound| Box::new(self.integer(bound))));
        ExprKind::Slice { operand: Box::new(operand), low, high, max }
    }

    fn unary(&mut self, op: ast::UnaryOp, operand: &ast::Expr, ty: TypeId, pos: Pos) -> ExprKind {
        let value = self.boxed(operand);
        match op {
            ast::UnaryOp::Plus => ExprKind::Unary(UnaryOp::Plus, value),
            ast::UnaryOp::Neg => ExprKind::Unary(UnaryOp::Negate, value),
            ast::UnaryOp::Not => ExprKind::Unary(UnaryOp::Not, value),
            ast::UnaryOp::Complement => ExprKind::Unary(UnaryOp::Complement, value),
            ast::UnaryOp::Star => ExprKind::Deref(value),
            ast::UnaryOp::Receive => ExprKind::Receive(value),
            ast::UnaryOp::Address if matches!(operand.unparen().kind, ast::ExprKind::Composite { .. }) => {
                ExprKind::New { value: Some(value), site: self.site(SiteKind::New, ty, pos) }
            }
            ast::UnaryOp::Address => self.address(*value, pos).kind,
            ast::UnaryOp::Tilde => unreachable!("the checker saw a value"),
        }
    }

    fn concat_parts(&mut self, expr: &ast::Expr, parts: &mut Vec<Expr>) {
        let expr = expr.unparen();
        match expr.kind {
            ast::ExprKind::Binary { left, right, .. } if self.info().constant(expr.id).is_none() => {
                self.concat_parts(left, parts);
                self.concat_parts(right, parts);
            }
            _ => parts.push(self.expr(expr)),
        }
    }

    fn binary(&mut self, op: ast::BinaryOp, left: &ast::Expr, right: &ast::Expr) -> ExprKind {
        let left = self.boxed(left);
        let right = Box::new(self.right_operand(op, right));
        let compare = match op {
            ast::BinaryOp::OrOr => return ExprKind::Or(left, right),
            ast::BinaryOp::AndAnd => return ExprKind::And(left, right),
            ast::BinaryOp::Eq => CompareOp::Eq,
            ast::BinaryOp::Ne => CompareOp::Ne,
            ast::BinaryOp::Lt => CompareOp::Lt,
            ast::BinaryOp::Le => CompareOp::Le,
            ast::BinaryOp::Gt => CompareOp::Gt,
            ast::BinaryOp::Ge => CompareOp::Ge,
            _ => return ExprKind::Binary(arithmetic(op), left, right),
        };
        let ty = self.common_type(left.ty, right.ty);
        ExprKind::Compare(compare, Box::new(self.coerce(*left, ty)), Box::new(self.coerce(*right, ty)))
    }

    pub(super) fn right_operand(&mut self, op: ast::BinaryOp, operand: &ast::Expr) -> Expr {
        if op.is_shift() { self.integer(operand) } else { self.expr(operand) }
    }

    /// The type in which two operands are compared: an interface, if either is one.
    pub(super) fn common_type(&self, left: TypeId, right: TypeId) -> TypeId {
        let types = self.types();
        if left == TypeId::UNTYPED_NIL || types.is_interface(right) && !types.is_interface(left) { right } else { left }
    }
}

pub(super) fn arithmetic(op: ast::BinaryOp) -> BinaryOp {
    match op {
        ast::BinaryOp::Add => BinaryOp::Add,
        ast::BinaryOp::Sub => BinaryOp::Sub,
        ast::BinaryOp::Or => BinaryOp::Or,
        ast::BinaryOp::Xor => BinaryOp::Xor,
        ast::BinaryOp::Mul => BinaryOp::Mul,
        ast::BinaryOp::Div => BinaryOp::Div,
        ast::BinaryOp::Rem => BinaryOp::Rem,
        ast::BinaryOp::And => BinaryOp::And,
        ast::BinaryOp::AndNot => BinaryOp::AndNot,
        ast::BinaryOp::Shl => BinaryOp::Shl,
        ast::BinaryOp::Shr => BinaryOp::Shr,
        _ => unreachable!("{op} is not arithmetic"),
    }
}
