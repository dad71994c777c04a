//! Resolves constants, variables and types when they are first needed.

use goesc_syntax::ast::{Decl, Expr, Field, TypeSpec, VarSpec};
use smallvec::SmallVec;

use super::{ConstSource, Defined, Progress, Source};
use crate::checker::Context;
use crate::{Checker, Constant, Initializer, ObjectId, ObjectKind, TypeId, TypeKind, TypeList};

/// A declaration that waits for another takes as much stack as this many expressions.
const DECLARATION_DEPTH: usize = 3;

type Targets = SmallVec<[ObjectId; 2]>;

impl<'a> Checker<'a> {
    /// Gives an object its type, which stays invalid after an error.
    pub(crate) fn resolve(&mut self, object: ObjectId) {
        let Some(id) = self.objects[object].declaration else { return };
        match self.declarations[id].header {
            Progress::Done => return,
            Progress::Running => return self.report_cycle_through(object),
            Progress::Waiting => self.declarations[id].header = Progress::Running,
        }
        self.parse_declaration(object);
        self.while_resolving(object, |checker| match checker.declarations[id].source {
            Source::Const(source) => checker.resolve_const(object, source),
            Source::Var { spec, first } => checker.resolve_global(object, spec, first),
            Source::Type { spec, .. } => checker.resolve_type_name(object, spec),
            Source::Func(ref func) => checker.resolve_func(object, func.decl),
            Source::Skimmed { .. } | Source::Broken | Source::Import { .. } => {}
        });
        self.declarations[id].header = Progress::Done;
    }

    /// Checks what `resolve` leaves: a body, an initialiser, or a type's definition.
    pub(crate) fn check_contents(&mut self, object: ObjectId) {
        self.resolve(object);
        let declaration = self.declaration(object);
        match declaration.source {
            Source::Type { spec, .. } => self.check_type_declaration(object, spec),
            _ if declaration.contents != Progress::Waiting => {}
            Source::Var { .. } => self.in_file(declaration.file, |checker| checker.check_initializer(object)),
            Source::Func(_) => self.in_file(declaration.file, |checker| checker.check_func_body(object)),
            _ => {}
        }
    }

    /// Runs `work` where the object is declared, with the object marked as half resolved.
    pub(crate) fn while_resolving<T>(&mut self, object: ObjectId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.resolving.push(object);
        self.depth += DECLARATION_DEPTH;
        let result = match self.declaration(object) {
            declaration if declaration.is_local => self.in_scope(work),
            declaration => self.in_file(declaration.file, work),
        };
        self.depth -= DECLARATION_DEPTH;
        self.resolving.pop();
        result
    }

    fn resolve_const(&mut self, object: ObjectId, source: ConstSource<'a>) {
        let blame = source.repeated.then(|| self.span_of(object));
        let context = Context { iota: Some(source.iota), blame, ..self.context.clone() };
        if let Some((ty, value)) = self.in_context(context, |checker| checker.constant_value(source)) {
            (self.objects[object].ty, self.objects[object].kind) = (ty, ObjectKind::Const(value));
        }
    }

    fn constant_value(&mut self, source: ConstSource<'a>) -> Option<(TypeId, Constant)> {
        let ty = source.ty.map(|expr| (expr, self.type_expr(expr)));
        let operand = source.value.and_then(|value| self.value(value));
        if let Some((expr, ty)) = ty
            && !self.is_constant_type(ty)
        {
            return if self.is_invalid(ty) {
                None
            } else {
                self.fail(expr.span, format!("invalid constant type {}", self.show(ty)))
            };
        }
        let mut operand = operand?;
        if operand.value.is_none() {
            return self.refuse("", &operand, " is not constant");
        }
        if let Some((_, ty)) = ty {
            self.assign(&mut operand, ty, &"constant declaration")?;
        }
        Some((operand.ty, operand.value?))
    }

    fn resolve_global(&mut self, object: ObjectId, spec: &'a VarSpec<'a>, first: ObjectId) {
        let Some(ty) = spec.ty else { return self.check_initializer(object) };
        let ty = self.value_type(ty);
        for sibling in (first.0..).take(spec.names.len()).map(ObjectId) {
            self.objects[sibling].ty = ty;
            self.declaration_mut(sibling).header = Progress::Done;
        }
    }

    /// The variables that are initialised together with this one, and their expressions.
    fn initialized_with(&self, global: ObjectId) -> Option<(&'a VarSpec<'a>, Targets, &'a [Expr<'a>])> {
        let Source::Var { spec, first } = self.declaration(global).source else { return None };
        let index = (global.0 - first.0) as usize;
        match spec.values.len() {
            0 => None,
            count if count == spec.names.len() => {
                Some((spec, [global].into_iter().collect(), &spec.values[index..=index]))
            }
            _ => Some((spec, (first.0..).take(spec.names.len()).map(ObjectId).collect(), spec.values)),
        }
    }

    pub(crate) fn initializer_of(&self, global: ObjectId) -> Option<Initializer<'a>> {
        self.initialized_with(global).map(|(_, targets, values)| Initializer { targets, value: &values[0] })
    }

    fn check_initializer(&mut self, global: ObjectId) {
        let Some((spec, targets, values)) = self.initialized_with(global) else { return };
        if self.declaration(global).contents == Progress::Running {
            // The type of one variable of `var a, b = f(b)` is needed for that of another.
            return self.report_cycle(&[global]);
        }
        targets.iter().for_each(|&target| self.declaration_mut(target).contents = Progress::Running);
        self.context.owner = Some(targets[0]);
        let declared = spec.ty.map(|_| self.objects[global].ty);
        let types = self.initialize(declared, targets.len(), values);
        for (&target, ty) in targets.iter().zip(types) {
            self.objects[target].ty = ty;
            let declaration = self.declaration_mut(target);
            (declaration.header, declaration.contents) = (Progress::Done, Progress::Done);
        }
    }

    /// Makes a defined type without reading its definition. An alias has to be read at once.
    fn resolve_type_name(&mut self, object: ObjectId, spec: &'a TypeSpec<'a>) {
        let params = self.new_type_params(spec.type_params);
        self.generics.unconstrained.extend(params.iter().map(|&param| (param, object)));
        self.declaration_mut(object).source =
            Source::Type { spec, params: (!params.is_empty()).then(|| params.clone()) };
        if spec.is_alias {
            self.require_version(spec.name.span(), 9, "type alias");
            if !params.is_empty() {
                self.require_version(spec.name.span(), 23, "generic type alias");
            }
            self.declare_type_params(spec.type_params);
            let aliased = self.type_expr(spec.ty);
            self.objects[object].ty = match params.contains(&aliased) {
                true => self.fail_type(spec.ty.span, "cannot use type parameter declared in alias declaration as RHS"),
                false => aliased,
            };
            return;
        }
        let (package, is_local) = (self.context.package, self.declaration(object).is_local);
        self.packages[package].local_types += u32::from(is_local);
        let index = if is_local { self.packages[package].local_types } else { 0 };
        let outer = self.context.type_params.as_deref().unwrap_or_default();
        self.objects[object].ty =
            self.types.declare(spec.name.name, Some(package), &[outer, &params].concat(), outer.len(), index);
        self.defined.push(Defined { object: Some(object), ..Defined::default() });
    }

    /// Reads the definition of a defined type. `None` if that is already under way, which is an error.
    pub(crate) fn resolve_underlying(&mut self, object: ObjectId) -> Option<()> {
        let Source::Type { spec, .. } = self.declaration(object).source else { return None };
        if std::mem::replace(&mut self.declaration_mut(object).contents, Progress::Running) == Progress::Running {
            self.report_cycle_through(object);
            return None;
        }
        let underlying = self.while_resolving(object, |checker| {
            checker.declare_type_params(spec.type_params);
            let definition = checker.type_expr(spec.ty);
            match checker.is_param(definition) {
                true => checker.fail_type(spec.ty.span, "cannot use a type parameter as RHS in type declaration"),
                false => checker.under(definition),
            }
        });
        self.types.set_underlying(self.objects[object].ty, underlying);
        self.declaration_mut(object).contents = Progress::Done;
        Some(())
    }

    fn check_type_declaration(&mut self, object: ObjectId, spec: &'a TypeSpec<'a>) {
        if let Some(params) = self.own_type_params(object) {
            self.constraint(params[0]);
        }
        if spec.is_alias {
            return;
        }
        let ty = self.objects[object].ty;
        let under = self.under(ty);
        self.check_finite(ty);
        let TypeKind::Struct(fields) = self.types.kind(under).clone() else { return };
        for name in fields.iter().map(|field| field.name.symbol) {
            if let Some(&method) = self.methods.get(&(object, name)) {
                self.error(self.span_of(method), format!("field and method with the same name {name}"));
            }
        }
    }

    /// The constraint of a type parameter, which is read now if it is a type's and still waits.
    pub(crate) fn constraint(&mut self, param: TypeId) -> TypeId {
        if let Some(&owner) = self.generics.unconstrained.get(&param)
            && let Source::Type { spec, params: Some(params) } = self.declaration(owner).source.clone()
        {
            params.iter().for_each(|param| _ = self.generics.unconstrained.remove(param));
            self.while_resolving(owner, |checker| {
                checker.declare_type_params(spec.type_params);
                checker.constrain_type_params(spec.type_params);
            });
        }
        self.types.as_param(param).constraint
    }

    pub(crate) fn new_type_params(&mut self, fields: &[Field]) -> TypeList {
        let Some(first) = fields.first() else { return self.types.list(&[]) };
        self.require_version(first.names[0].span(), 18, "type parameter");
        let new_param = |&ident: &goesc_syntax::ast::Ident| {
            let param = self.types.declare_param(ident.name, ident.pos);
            self.define(ident, param, ObjectKind::Type);
            param
        };
        fields.iter().flat_map(|field| field.names).map(new_param).collect()
    }

    /// Puts the parameters that `new_type_params` made in the innermost block.
    pub(crate) fn declare_type_params(&mut self, fields: &[Field]) {
        for ident in fields.iter().flat_map(|field| field.names) {
            self.info.object_of(ident.id).into_iter().for_each(|object| self.declare(object));
        }
    }

    pub(crate) fn constrain_type_params(&mut self, fields: &'a [Field<'a>]) {
        for field in fields {
            let constraint = self.constraint_expr(field.ty);
            for ident in field.names {
                let object = self.info.object_of(ident.id).expect("each type parameter has an object");
                self.types.set_constraint(self.objects[object].ty, constraint);
            }
        }
    }

    pub(crate) fn local_declaration(&mut self, decl: Decl<'a>) {
        match decl {
            Decl::Const(specs) => self.for_each_const_spec(specs, Self::local_constants),
            Decl::Var(specs) => specs.iter().for_each(|spec| self.local_variables(spec)),
            Decl::Type(specs) => {
                for spec in specs {
                    let object = self.define(spec.name, TypeId::INVALID, ObjectKind::Type);
                    self.add_declaration(object, Source::Type { spec, params: None });
                    self.declare(object);
                    self.check_contents(object);
                }
            }
            Decl::Func(_) => unreachable!("the parser allows function declarations only at the top level"),
        }
    }

    fn local_constants(&mut self, names: Vec<(goesc_syntax::ast::Ident, ConstSource<'a>)>) {
        let resolved = |(ident, source)| {
            let object = self.define(ident, TypeId::INVALID, ObjectKind::Const(Constant::Int(0)));
            self.resolve_const(object, source);
            object
        };
        let objects: Vec<_> = names.into_iter().map(resolved).collect();
        objects.into_iter().for_each(|object| self.declare(object));
    }

    fn local_variables(&mut self, spec: &'a VarSpec<'a>) {
        let declared = spec.ty.map(|ty| self.value_type(ty));
        let errors = self.errors.len();
        let types = match declared {
            Some(ty) if spec.values.is_empty() => SmallVec::from_elem(ty, spec.names.len()),
            _ => self.initialize(declared, spec.names.len(), spec.values),
        };
        let excused = self.errors.len() > errors;
        for (&ident, ty) in spec.names.iter().zip(types) {
            self.declare_variable(ident, ty, excused);
        }
    }
}
