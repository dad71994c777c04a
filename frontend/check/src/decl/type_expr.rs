//! From type expressions to types. Nothing here asks for the underlying type of a name that it meets.

use goesc_syntax::ast::{self, Expr, ExprKind, UnaryOp};
use goesc_syntax::{Diagnostic, Span, Symbol, literal};
use hashbrown::HashMap;

use crate::rules::LARGE_TYPE_SIZE;
use crate::{Basic, Checker, Field, Mode, Name, ObjectId, ObjectKind, TypeId, TypeKind};

/// Go's compiler refuses a type of this many bytes on amd64.
const MAX_TYPE_SIZE: u64 = 1 << 50;
const MAX_CHANNEL_ELEMENT_SIZE: u64 = 1 << 16;

impl<'a> Checker<'a> {
    /// The type that an expression denotes; invalid after an error.
    pub(crate) fn type_expr(&mut self, expr: &'a Expr<'a>) -> TypeId {
        let ty = self.deeper(expr.span, |checker| checker.denoted_type(expr)).flatten().unwrap_or(TypeId::INVALID);
        self.record_type(expr, ty)
    }

    /// As `type_expr`, where the type must be one that values can have.
    pub(crate) fn value_type(&mut self, expr: &'a Expr<'a>) -> TypeId {
        let ty = self.type_expr(expr);
        self.require_value_type(expr.span, ty);
        ty
    }

    pub(crate) fn require_value_type(&mut self, span: Span, ty: TypeId) {
        if !matches!(self.types.kind(ty), TypeKind::Named { .. } | TypeKind::Interface(_)) {
            return;
        }
        self.verify(move |checker| {
            if let Some(interface) = checker.interface(ty)
                && !interface.is_basic()
            {
                let cause =
                    if interface.terms.is_some() { "contains type constraints" } else { "is (or embeds) comparable" };
                checker.error(
                    span,
                    format!("cannot use type {} outside a type constraint: interface {cause}", checker.show(ty)),
                );
            }
        });
    }

    pub(crate) fn fail_type(&mut self, span: Span, message: impl Into<String>) -> TypeId {
        self.error(span, message);
        TypeId::INVALID
    }

    fn denoted_type(&mut self, expr: &'a Expr<'a>) -> Option<TypeId> {
        Some(match expr.kind {
            ExprKind::Name(_) | ExprKind::Selector { .. } => {
                let object = self.type_name(expr)?;
                if self.own_type_params(object).is_some() {
                    return self.uninstantiated_type(expr.span, object);
                }
                self.objects[object].ty
            }
            ExprKind::Paren(inner) => self.type_expr(inner),
            ExprKind::Index { base, indices } => {
                let generic = self.generic_type(base).or_else(|| self.discard(indices))?;
                self.instantiate_type(generic, expr, indices)?
            }
            ExprKind::Unary { op: UnaryOp::Star, operand } => {
                let elem = Some(self.value_type(operand)).filter(|&elem| elem != TypeId::INVALID)?;
                self.types.pointer(elem)
            }
            ExprKind::SliceType(elem) => {
                let elem = self.value_type(elem);
                self.types.slice(elem)
            }
            ExprKind::ArrayType { len, element } => {
                let len = match len {
                    Some(len) => self.array_length(len),
                    None => self.fail(expr.span, "invalid use of [...] array (outside a composite literal)"),
                };
                let elem = self.value_type(element);
                self.array_type(expr.span, elem, len?)
            }
            ExprKind::MapType { key, value } => self.map_type(key, value),
            ExprKind::ChanType { dir, element } => {
                let elem = self.value_type(element);
                self.limit_size(expr.span, elem, MAX_CHANNEL_ELEMENT_SIZE);
                self.types.chan(dir, elem)
            }
            ExprKind::FuncType(signature) => {
                let ty = self.signature(signature);
                if !self.context.trusted {
                    // Only to find names that are given twice.
                    self.in_scope(|checker| {
                        [signature.params, signature.results].map(|list| checker.declare_parameters(list))
                    });
                }
                ty
            }
            ExprKind::StructType(fields) => self.struct_type(expr.span, fields),
            ExprKind::InterfaceType(elements) => self.interface_type(elements),
            ExprKind::Variadic(_) => return self.fail(expr.span, "invalid use of ..."),
            _ => {
                self.error(expr.span, format!("{} is not a type", self.text(expr)));
                return self.discard([expr]);
            }
        })
    }

    /// The resolved object of `T` or `pkg.T`.
    fn type_name(&mut self, expr: &'a Expr<'a>) -> Option<ObjectId> {
        let object = match expr.kind {
            ExprKind::Name(_) => self.named_object(expr.as_ident()?, false)?,
            ExprKind::Selector { base, name } if let Some(import) = self.as_import(base) => {
                self.imported_object(expr, import, name)?
            }
            _ => {
                self.any_expr(expr)?;
                return self.fail(expr.span, format!("{} is not a type", self.text(expr)));
            }
        };
        self.objects[object].used = true;
        if !matches!(self.objects[object].kind, ObjectKind::Type) {
            return self
                .fail(expr.span, format!("{} ({}) is not a type", self.text(expr), self.objects[object].kind.noun()));
        }
        self.resolve(object);
        self.check_supported(expr.span, object);
        (self.objects[object].ty != TypeId::INVALID).then_some(object)
    }

    /// The generic type or alias that `expr` names.
    pub(crate) fn generic_type(&mut self, expr: &'a Expr<'a>) -> Option<ObjectId> {
        let object = self.type_name(expr)?;
        if self.own_type_params(object).is_none() {
            return self.fail(expr.span, format!("{} is not a generic type", self.text(expr)));
        }
        Some(object)
    }

    pub(crate) fn uninstantiated_type<T>(&mut self, span: Span, object: ObjectId) -> Option<T> {
        let params = self.own_type_params(object)?.clone();
        let describe = |&param: &TypeId| {
            let constraint = self.constraint(param);
            format!("{} {}", self.show(param), self.show_constraint(constraint))
        };
        let params = params.iter().map(describe).collect::<Vec<_>>().join(", ");
        let package = self.objects[object].package.filter(|&package| package != self.context.package);
        let qualifier = package.map(|package| format!("{}.", self.types.package(package).name)).unwrap_or_default();
        self.fail(
            span,
            format!("cannot use generic type {qualifier}{}[{params}] without instantiation", self.objects[object].name),
        )
    }

    fn array_length(&mut self, expr: &'a Expr<'a>) -> Option<u64> {
        if let Some(ident) = expr.as_ident() {
            match self.lookup(ident.name) {
                Some(object) if !matches!(self.objects[object].kind, ObjectKind::Const(_)) => {
                    self.objects[object].used = true;
                    return self.fail(expr.span, format!("invalid array length {}", ident.name));
                }
                None => {
                    return self
                        .fail(expr.span, format!("undefined array length {} or missing type constraint", ident.name));
                }
                Some(_) => {}
            }
        }
        let length = self.value(expr)?;
        let Some(value) = &length.value else { return self.refuse("array length ", &length, " must be constant") };
        let is_integer = self.all_basic(length.ty, Basic::is_integer);
        match value.to_i128().and_then(|value| i64::try_from(value).ok()) {
            Some(value) if value >= 0 && (is_integer || length.ty.is_untyped()) => Some(value as u64),
            _ if is_integer => self.refuse("invalid array length ", &length, ""),
            _ => self.refuse("array length ", &length, " must be integer"),
        }
    }

    pub(crate) fn array_type(&mut self, span: Span, elem: TypeId, len: u64) -> TypeId {
        let array = self.types.array(elem, len);
        self.limit_size(span, array, MAX_TYPE_SIZE);
        array
    }

    fn limit_size(&mut self, span: Span, ty: TypeId, limit: u64) {
        self.verify(move |checker| {
            let size = if checker.has_layout(ty) { checker.types.size_of(ty) } else { 0 };
            checker.has_large_types |= size >= LARGE_TYPE_SIZE;
            if size >= limit {
                let message = match limit {
                    MAX_CHANNEL_ELEMENT_SIZE => "channel element type too large (>64kB)".to_owned(),
                    _ => format!("type {} larger than address space", checker.show(ty)),
                };
                checker.late_errors.push(Diagnostic::new(span, message));
            }
        });
    }

    fn map_type(&mut self, key_expr: &'a Expr<'a>, value: &'a Expr<'a>) -> TypeId {
        let (key, value) = (self.value_type(key_expr), self.value_type(value));
        self.verify(move |checker| {
            if !checker.is_comparable(key) {
                let hint = if checker.is_param(key) { " (missing comparable constraint)" } else { "" };
                checker.error(key_expr.span, format!("invalid map key type {}{hint}", checker.show(key)));
            }
        });
        self.types.map(key, value)
    }

    fn struct_type(&mut self, span: Span, groups: &'a [ast::Field<'a>]) -> TypeId {
        let (mut fields, mut seen) = (Vec::with_capacity(groups.len()), HashMap::new());
        for group in groups {
            let ty = self.value_type(group.ty);
            let tag = match group.tag.map(|tag| tag.kind) {
                Some(ExprKind::Literal(_, text)) => {
                    Some(literal::string(text)).filter(|tag| !tag.is_empty()).map(Into::into)
                }
                _ => None,
            };
            let embedded = group.names.is_empty();
            let implied = if embedded { self.embedded_name(group.ty, ty) } else { None };
            for (symbol, span) in group.names.iter().map(|name| (name.name, name.span())).chain(implied) {
                if !self.context.trusted
                    && !symbol.is_blank()
                    && let Some(earlier) = seen.insert(symbol, span)
                {
                    let error = Diagnostic::new(span, format!("{symbol} redeclared"));
                    self.report(error.with_note(earlier, format!("other declaration of {symbol}")));
                } else {
                    fields.push(Field {
                        name: Name::new(symbol, self.context.package),
                        ty,
                        embedded,
                        tag: Clone::clone(&tag),
                    });
                }
            }
        }
        let ty = self.types.structure(fields);
        self.limit_size(span, ty, MAX_TYPE_SIZE);
        ty
    }

    /// The name of an embedded field, whose type is checked in due course.
    fn embedded_name(&mut self, expr: &'a Expr<'a>, ty: TypeId) -> Option<(Symbol, Span)> {
        self.verify(move |checker| {
            let base = checker.pointee(ty).unwrap_or(ty);
            let under = checker.under(base);
            let forbidden = match checker.types.kind(under) {
                TypeKind::Basic(Basic::UnsafePointer) => "unsafe.Pointer",
                TypeKind::Pointer(_) => "a pointer",
                TypeKind::Param(_) => "a (pointer to a) type parameter",
                TypeKind::Interface(_) if base != ty => "a pointer to an interface",
                _ => return,
            };
            checker.error(expr.span, format!("embedded field type cannot be {forbidden}"));
        });
        let base = super::functions::ReceiverSyntax::of(expr).base;
        match base.kind {
            ExprKind::Name(name) => Some((name, base.span)),
            ExprKind::Selector { name, .. } => Some((name.name, name.span())),
            _ if self.info.mode(expr.id) == Mode::Type && ty == TypeId::INVALID => None,
            _ => self.fail(expr.span, format!("invalid embedded field type {}", self.text(expr))),
        }
    }
}
