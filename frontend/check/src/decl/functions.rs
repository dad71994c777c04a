//! Signatures, receivers, and the way into a function's body.

use std::rc::Rc;

use goesc_syntax::ast::{Block, Expr, ExprKind, Field, FuncDecl, Ident, Signature, UnaryOp};
use goesc_syntax::{Diagnostic, Pos, Symbol};
use smallvec::SmallVec;

use super::{Progress, Source};
use crate::checker::{Context, Function};
use crate::report::counted;
use crate::{Checker, Func, Mode, ObjectId, ObjectKind, Origin, TypeId, TypeKind, TypeList};

/// A receiver's type taken apart: `*base[params]`.
pub(super) struct ReceiverSyntax<'a> {
    pub base: &'a Expr<'a>,
    is_pointer: bool,
    params: &'a [Expr<'a>],
}

impl<'a> ReceiverSyntax<'a> {
    pub fn of(ty: &'a Expr<'a>) -> Self {
        let (is_pointer, ty) = match ty.unparen().kind {
            ExprKind::Unary { op: UnaryOp::Star, operand } => (true, operand.unparen()),
            _ => (false, ty.unparen()),
        };
        match ty.kind {
            ExprKind::Index { base, indices } => Self { base: base.unparen(), is_pointer, params: indices },
            _ => Self { base: ty, is_pointer, params: &[] },
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_func(&mut self, object: ObjectId, decl: &'a FuncDecl<'a>) {
        let mut type_params = self.new_type_params(decl.type_params);
        let receiver = decl.receiver.map(|field| {
            let (ty, params) = self.receiver(field.ty);
            self.record_type(field.ty, ty);
            type_params = params;
            ty
        });
        self.declare_type_params(decl.type_params);
        self.constrain_type_params(decl.type_params);
        let ty = self.signature(&decl.signature);
        self.objects[object].ty = ty;
        let func = self.func_mut(object);
        (func.receiver, func.type_params) = (receiver, type_params);

        let name = decl.name;
        if receiver.is_none() && self.is_entry_point(name.name) {
            if let Some(field) = decl.type_params.first() {
                self.error(field.names[0].span(), format!("func {} must have no type parameters", name.name));
            }
            if !decl.signature.params.is_empty() || !decl.signature.results.is_empty() {
                self.error(name.span(), format!("func {} must have no arguments and no return values", name.name));
            }
        }
    }

    fn func_mut(&mut self, object: ObjectId) -> &mut Func<'a> {
        let Source::Func(func) = &mut self.declaration_mut(object).source else { unreachable!("it is a function") };
        func
    }

    /// A receiver's type and type parameters. Those are the very parameters of the type's declaration, renamed.
    fn receiver(&mut self, expr: &'a Expr<'a>) -> (TypeId, TypeList) {
        let syntax = ReceiverSyntax::of(expr);
        if syntax.params.is_empty() {
            let ty = self.type_expr(expr);
            self.verify(move |checker| checker.check_receiver(syntax.base, checker.pointee(ty).unwrap_or(ty), false));
            return (ty, self.types.list(&[]));
        }
        let generic = self.generic_receiver(&syntax);
        let params = generic.and_then(|object| self.own_type_params(object).cloned()).unwrap_or_default();
        for (index, param) in syntax.params.iter().enumerate() {
            let Some(ident) = param.as_ident() else {
                self.error(param.span, format!("receiver type parameter {} must be an identifier", self.text(param)));
                continue;
            };
            let object = self.define(ident, params.get(index).copied().unwrap_or(TypeId::INVALID), ObjectKind::Type);
            self.declare(object);
        }
        let Some(base) = generic.map(|object| self.objects[object].ty) else { return (TypeId::INVALID, params) };
        self.verify(move |checker| checker.check_receiver(syntax.base, base, true));
        (if syntax.is_pointer { self.types.pointer(base) } else { base }, params)
    }

    fn generic_receiver(&mut self, syntax: &ReceiverSyntax<'a>) -> Option<ObjectId> {
        let object = self.generic_type(syntax.base)?;
        let (declared, given) = (self.own_type_params(object)?.len(), syntax.params.len());
        if self.is_alias(object) {
            return self.fail(
                syntax.base.span,
                format!("cannot define new methods on generic alias type {}", self.text(syntax.base)),
            );
        }
        if declared != given {
            let given = counted(given, "type parameter");
            return self.fail(
                syntax.base.span,
                format!("receiver declares {given}, but receiver base type declares {declared}"),
            );
        }
        Some(object)
    }

    fn check_receiver(&mut self, expr: &Expr, base: TypeId, generic: bool) {
        let name = self.show(base);
        let under = self.under(base);
        let message = match (self.types.kind(base), self.types.named(base)) {
            _ if under == TypeId::INVALID => return,
            (_, Some(decl)) if decl.package == Some(self.context.package) => match self.types.kind(under) {
                _ if !generic && !decl.params.is_empty() => {
                    format!("cannot define new methods on instantiated type {name}")
                }
                TypeKind::Pointer(_) | TypeKind::Interface(_) => {
                    format!("invalid receiver type {name} (pointer or interface type)")
                }
                _ if under == TypeId::UNSAFE_POINTER => format!("invalid receiver type {name} (unsafe.Pointer)"),
                _ => return,
            },
            (TypeKind::Basic(_) | TypeKind::Named { .. }, _) => {
                format!("cannot define new methods on non-local type {name}")
            }
            _ => format!("invalid receiver type {name}"),
        };
        self.error(expr.span, message);
    }

    pub(crate) fn signature(&mut self, signature: &'a Signature<'a>) -> TypeId {
        let (params, variadic) = self.parameter_types(signature.params, true);
        let (results, _) = self.parameter_types(signature.results, false);
        self.types.func(&params, &results, variadic)
    }

    fn parameter_types(&mut self, fields: &'a [Field<'a>], allows_dots: bool) -> (SmallVec<[TypeId; 8]>, bool) {
        let (mut types, mut variadic) = (SmallVec::new(), false);
        for (index, field) in fields.iter().enumerate() {
            let ty = match field.ty.kind {
                ExprKind::Variadic(elem) => {
                    variadic = allows_dots && index + 1 == fields.len() && field.names.len() <= 1;
                    if !variadic {
                        let message =
                            if allows_dots { "can only use ... with final parameter" } else { "invalid use of ..." };
                        self.error(field.ty.span, message);
                    }
                    let elem = self.value_type(elem);
                    let ty = if variadic { self.types.slice(elem) } else { elem };
                    self.record_type(field.ty, ty)
                }
                _ => self.value_type(field.ty),
            };
            types.extend(std::iter::repeat_n(ty, field.names.len().max(1)));
        }
        (types, variadic)
    }

    /// Declares the variables of a list whose types are checked.
    pub(crate) fn declare_parameters(&mut self, fields: &[Field]) -> SmallVec<[ObjectId; 4]> {
        let mut objects = SmallVec::new();
        for field in fields {
            let unnamed = [Ident { id: field.id, pos: field.ty.span.start, name: Symbol::BLANK }];
            for &ident in if field.names.is_empty() { &unnamed } else { field.names } {
                let object = self.define(ident, self.info.type_of(field.ty.id), ObjectKind::Local);
                self.declare(object);
                objects.push(object);
            }
        }
        objects
    }

    pub(super) fn check_func_body(&mut self, object: ObjectId) {
        let declaration = self.declaration_mut(object);
        declaration.contents = Progress::Done;
        let unparsed = declaration.unparsed_body;
        let Func { decl, type_params, receiver, .. } = self.func(object).clone();
        let body = unparsed.map_or(decl.body, |span| self.parsed(self.parser.parse_body(span)));
        self.func_mut(object).body = body;
        (self.context.owner, self.context.type_params) = (Some(object), Some(type_params));

        for param in decl.receiver.iter().flat_map(|field| ReceiverSyntax::of(field.ty).params) {
            self.info.object_of(param.id).into_iter().for_each(|object| self.declare(object));
        }
        self.declare_type_params(decl.type_params);
        self.declare_parameters(decl.receiver.as_slice());
        self.enter_body(decl.pos, &decl.signature, self.objects[object].ty, body);
        self.require_frame_space(receiver.into_iter());
        if body.is_none() && self.packages[self.context.package].origin == Origin::User {
            self.check_missing_body(decl);
        }
    }

    fn check_missing_body(&mut self, decl: &FuncDecl) {
        if decl.receiver.is_none() && decl.name.name == "init" {
            self.error(decl.name.span(), "func init must have a body");
        } else if !decl.type_params.is_empty() {
            self.error(decl.name.span(), "generic function is missing function body");
        } else if !self.options.compile_only
            && !self.is_linked(decl.name.name)
            && !self.loader.has_assembly(self.types.package(self.context.package).path)
        {
            self.late_errors.push(Diagnostic::new(decl.pos, "missing function body"));
        }
    }

    fn enter_body(&mut self, pos: Pos, signature: &'a Signature<'a>, ty: TypeId, body: Option<&'a Block<'a>>) {
        self.declare_parameters(signature.params);
        let variables = self.declare_parameters(signature.results);
        let (Some(body), TypeKind::Func(ty)) = (body, self.types.kind(ty).clone()) else { return };
        let named = signature.results.first().is_some_and(|field| !field.names.is_empty());
        let result_variables = if named { variables.into_vec() } else { Vec::new() };
        self.context.function = Some(Rc::new(Function { pos, results: ty.results.clone(), result_variables }));
        self.require_frame_space(ty.params.iter().chain(&*ty.results).copied());
        self.statements(body.stmts);
        if !self.context.trusted {
            self.check_flow(body, !ty.results.is_empty());
        }
    }

    pub(crate) fn func_literal(&mut self, pos: Pos, signature: &'a Signature<'a>, body: &'a Block<'a>) -> TypeId {
        let ty = self.signature(signature);
        let check = move |checker: &mut Self| checker.enter_body(pos, signature, ty, Some(body));
        if self.resolving.is_empty() {
            self.in_context(Context { blame: None, ..self.context.clone() }, check);
        } else {
            // The body may mention what is being resolved without making a cycle.
            let locals: Vec<_> = self.visible_locals().collect();
            self.postpone(move |checker| {
                locals.into_iter().for_each(|local| checker.scopes.bind(checker.objects[local].name, local));
                checker.in_scope(check);
            });
        }
        ty
    }

    pub(crate) fn record_type(&mut self, expr: &Expr, ty: TypeId) -> TypeId {
        let node = self.info.node_mut(expr.id);
        (node.ty, node.mode) = (ty, Mode::Type);
        ty
    }
}
