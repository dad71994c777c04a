//! Identifiers and selectors.

use goesc_syntax::Diagnostic;
use goesc_syntax::ast::{Expr, Ident};

use super::Operand;
use crate::report::{same_but_for_case, with_guess};
use crate::rules::Member;
use crate::{Checker, Constant, Method, Mode, Name, ObjectId, ObjectKind, Selection, TypeId, TypeKind};

impl<'a> Checker<'a> {
    /// The object that an identifier refers to, not yet resolved or marked as used.
    pub(crate) fn named_object(&mut self, ident: Ident, qualifies: bool) -> Option<ObjectId> {
        if ident.name.is_blank() {
            return self.fail(ident.span(), "cannot use _ as value or type");
        }
        let Some(object) = self.lookup(ident.name) else {
            if !self.has_unknown_names() {
                self.undefined(ident, qualifies);
            }
            return None;
        };
        self.info.set_object(ident.id, object);
        if self.objects[object].package.is_none() {
            self.types.note_spelling(self.context.package, ident.name.as_str());
            match ident.name.as_str() {
                "any" | "comparable" if !self.allows(18) => {
                    self.require_version(ident.span(), 18, &format!("predeclared {}", ident.name))
                }
                "clear" | "min" | "max" => self.require_version(ident.span(), 21, ident.name.as_str()),
                _ => {}
            }
        }
        Some(object)
    }

    pub(super) fn name(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let object = self.named_object(expr.as_ident()?, false)?;
        self.object_operand(expr, object)
    }

    fn object_operand(&mut self, expr: &'a Expr<'a>, id: ObjectId) -> Option<Operand<'a>> {
        self.objects[id].used = true;
        if self.resolving.last() == Some(&id)
            && matches!(self.objects[id].kind, ObjectKind::Func)
            && self.func(id).decl.type_params.is_empty()
        {
            // Its own signature can only be asking for its size.
            return Some(Operand::value(expr, self.types.func(&[], &[], false)));
        }
        if !matches!(self.objects[id].kind, ObjectKind::Local | ObjectKind::Import) {
            self.resolve(id);
            self.check_supported(expr.span, id);
        }
        let object = &self.objects[id];
        let (ty, name) = (object.ty, object.name);
        let mode = match &object.kind {
            ObjectKind::Const(_) if object.package.is_none() && name == "iota" => {
                let Some(iota) = self.context.iota else {
                    return self.fail(expr.span, "cannot use iota outside constant declaration");
                };
                return Some(Operand::constant(expr, ty, Constant::Int(iota.into())));
            }
            ObjectKind::Const(value) => return Some(Operand::constant(expr, ty, value.clone())),
            ObjectKind::Import => return self.fail(expr.span, format!("use of package {name} not in selector")),
            ObjectKind::Local => return Some(Operand::new(expr, Mode::Variable, ty)),
            ObjectKind::Builtin(_) => Mode::Builtin,
            ObjectKind::Nil => Mode::Value,
            ObjectKind::Type => Mode::Type,
            ObjectKind::Global | ObjectKind::Func => {
                let mode = if matches!(object.kind, ObjectKind::Func) { Mode::Value } else { Mode::Variable };
                self.note_reference(id);
                mode
            }
        };
        Some(Operand { generic: self.own_type_params(id).map(|_| id), ..Operand::new(expr, mode, ty) })
    }

    /// The import that an expression names, if it does.
    pub(crate) fn as_import(&mut self, expr: &Expr) -> Option<ObjectId> {
        let object = self
            .lookup(expr.as_ident()?.name)
            .filter(|&object| matches!(self.objects[object].kind, ObjectKind::Import))?;
        self.info.set_object(expr.id, object);
        Some(object)
    }

    /// The object of `expr`, which is `import.name`.
    pub(crate) fn imported_object(&mut self, expr: &Expr, import: ObjectId, name: Ident) -> Option<ObjectId> {
        self.objects[import].used = true;
        let package = self.imported_package(import)?;
        let Some(object) = self.member_named(package, name.name) else {
            if !self.packages[package].broken {
                self.undefined_member(name.span(), self.objects[import].name, package, name.name);
            }
            return None;
        };
        if !name.name.is_exported() {
            let package = self.types.package(package).name;
            return self.fail(name.span(), format!("name {} not exported by package {package}", name.name));
        }
        self.info.set_object(expr.id, object);
        self.info.set_object(name.id, object);
        Some(object)
    }

    pub(super) fn selector(&mut self, expr: &'a Expr<'a>, base: &'a Expr<'a>, name: Ident) -> Option<Operand<'a>> {
        let base = match base.as_ident() {
            Some(ident) => match self.named_object(ident, true)? {
                import if matches!(self.objects[import].kind, ObjectKind::Import) => {
                    let object = self.imported_object(expr, import, name)?;
                    return self.object_operand(expr, object);
                }
                object if matches!(self.objects[object].kind, ObjectKind::Local) => {
                    let operand = self.object_operand(base, object)?;
                    self.record(operand)?
                }
                _ => self.type_or_value(base)?,
            },
            None => self.type_or_value(base)?,
        };
        let (selection, operand) = match self.find_member(base.ty, Name::new(name.name, self.context.package)) {
            Member::Field { .. } if base.mode == Mode::Type => {
                let (text, ty) = (self.text(expr), self.show(base.ty));
                return self.fail(
                    name.span(),
                    format!("operand for field selector {} must be value of type {ty} in {text}", name.name),
                );
            }
            Member::Field { path, ty, indirect } => {
                let mode = if indirect || base.mode == Mode::Variable { Mode::Variable } else { Mode::Value };
                (Selection::Field(path), Operand::new(expr, mode, ty))
            }
            Member::Method { method, indirect } => {
                if method.pointer_receiver && !indirect && base.mode != Mode::Variable {
                    return self.needs_pointer(expr, &base, name);
                }
                self.method_selection(expr, &base, name, method)?
            }
            Member::Ambiguous => return self.fail(name.span(), format!("ambiguous selector {}", self.text(expr))),
            Member::Missing => return self.missing_member(expr, base.ty, name),
        };
        self.info.selections.insert(expr.id, selection);
        Some(operand)
    }

    fn method_selection(
        &mut self,
        expr: &'a Expr<'a>,
        base: &Operand,
        name: Ident,
        method: Method,
    ) -> Option<(Selection, Operand<'a>)> {
        if let Some(func) = method.func {
            self.info.set_object(name.id, func);
            self.note_reference(func);
            self.check_supported(name.span(), func);
        }
        if base.mode != Mode::Type {
            let ty = method.ty;
            return Some((Selection::Method(method), Operand::value(expr, ty)));
        }
        self.require_value_type(base.expr.span, base.ty);
        let signature = self.types.signature(method.ty)?.clone();
        let ty = self.types.func(&[&[base.ty], &*signature.params].concat(), &signature.results, signature.variadic);
        Some((Selection::MethodExpr(method), Operand::value(expr, ty)))
    }

    fn needs_pointer<T>(&mut self, expr: &Expr, base: &Operand, name: Ident) -> Option<T> {
        let (ty, method) = (self.show(base.ty), name.name);
        match base.mode {
            Mode::Type => self.fail(
                name.span(),
                format!("invalid method expression {} (needs pointer receiver (*{ty}).{method})", self.text(expr)),
            ),
            _ => self.fail(name.span(), format!("cannot call pointer method {method} on {ty}")),
        }
    }

    fn missing_member<T>(&mut self, expr: &Expr, ty: TypeId, name: Ident) -> Option<T> {
        if self.has_unknown_members(ty) {
            return None;
        }
        let kind = |checker: &mut Self, name| match checker.find_member(ty, name) {
            Member::Field { .. } => "field",
            _ => "method",
        };
        let hidden = self
            .member_names(ty)
            .into_iter()
            .find(|other| other.symbol == name.name && other.package != Some(self.context.package));
        let mut guess = self.closest_member(ty, name.name);
        let lacks = format!("type {} has no field or method {}", self.show(ty), name.name);
        let cause = if let Some(cause) = self.misplaced_pointer(ty) {
            cause
        } else if let Some(similar) = guess.take_if(|guess| same_but_for_case(*guess, name.name)) {
            format!("{lacks}, but does have {} {similar}", kind(self, Name::new(similar, self.context.package)))
        } else if let Some(hidden) = hidden.filter(|hidden| !hidden.is_exported()) {
            format!("cannot refer to unexported {} {}", kind(self, hidden), name.name)
        } else {
            lacks
        };
        let error = Diagnostic::new(name.span(), format!("{} undefined ({cause})", self.text(expr)));
        self.report(with_guess(error, "", guess));
        None
    }

    /// The signature with which a value of the type can be called.
    pub(crate) fn core_signature(&mut self, ty: TypeId) -> Option<crate::Signature> {
        if let TypeKind::Func(signature) = self.core_kind(ty) { Some(signature) } else { None }
    }
}
