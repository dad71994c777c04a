//! Expressions. Each gives an operand, or `None` once an error has been reported for it.

mod assign;
mod builtins;
mod call;
mod composite;
mod index;
mod names;
mod operators;
mod unsafe_builtins;
mod untyped;

use goesc_syntax::ast::{Expr, ExprKind, LiteralKind};
use smallvec::{SmallVec, smallvec};

pub(crate) use untyped::wider_untyped;

use crate::{Checker, Constant, Mode, ObjectId, TypeId, TypeKind};

/// Longer numbers would take quadratic time to read.
const MAX_NUMBER_LENGTH: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Operand<'a> {
    pub expr: &'a Expr<'a>,
    pub mode: Mode,
    pub ty: TypeId,
    /// Present exactly for constants.
    pub value: Option<Constant>,
    /// A generic function or type that still lacks type arguments.
    pub generic: Option<ObjectId>,
}

pub(crate) type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

impl<'a> Operand<'a> {
    pub fn new(expr: &'a Expr<'a>, mode: Mode, ty: TypeId) -> Self {
        Self { expr, mode, ty, value: None, generic: None }
    }

    pub fn value(expr: &'a Expr<'a>, ty: TypeId) -> Self {
        Self::new(expr, Mode::Value, ty)
    }

    pub fn constant(expr: &'a Expr<'a>, ty: TypeId, value: Constant) -> Self {
        Self { expr, mode: Mode::Constant, ty, value: Some(value), generic: None }
    }

    pub fn is_nil(&self) -> bool {
        self.ty == TypeId::UNTYPED_NIL
    }
}

impl<'a> Checker<'a> {
    /// A single value, which isn't a generic function.
    pub(crate) fn value(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let operand = self.value_or_generic(expr)?;
        self.instantiated(operand)
    }

    /// Refuses what is still generic, unless constraints imply the type arguments that a function lacks.
    fn instantiated(&mut self, mut operand: Operand<'a>) -> Option<Operand<'a>> {
        match operand.generic {
            Some(generic) if operand.mode == Mode::Type => self.uninstantiated_type(operand.expr.span, generic),
            Some(_) => self.infer_func_value(&mut operand, None).map(|()| operand),
            None => Some(operand),
        }
    }

    /// A single value, or a generic function that is left for its use to instantiate.
    pub(crate) fn value_or_generic(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let operand = self.any_expr(expr)?;
        self.require_single(&operand)?;
        Some(operand)
    }

    pub(crate) fn require_single(&mut self, operand: &Operand) -> Option<()> {
        match operand.mode {
            Mode::NoValue => self.refuse("", operand, " used as value"),
            Mode::Builtin => self.refuse("", operand, " must be called"),
            Mode::Type if let Some(generic) = operand.generic => self.uninstantiated_type(operand.expr.span, generic),
            Mode::Type => self.refuse("", operand, " is not an expression"),
            Mode::Value if let TypeKind::Tuple(_) = self.types.kind(operand.ty) => {
                self.refuse("multiple-value ", operand, " in single-value context")
            }
            _ => Some(()),
        }
    }

    /// A type or a single value, neither of them generic.
    pub(crate) fn type_or_value(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let operand = self.any_expr(expr)?;
        if operand.mode != Mode::Type {
            self.require_single(&operand)?;
        }
        self.instantiated(operand)
    }

    /// The values of a list, in which a lone call may give several. Generic functions are left as they are.
    pub(crate) fn values(&mut self, exprs: &'a [Expr<'a>]) -> Option<Operands<'a>> {
        let [only] = exprs else {
            let operands: Operands = exprs.iter().filter_map(|expr| self.value_or_generic(expr)).collect();
            return (operands.len() == exprs.len()).then_some(operands);
        };
        let operand = self.any_expr(only)?;
        match self.types.kind(operand.ty) {
            TypeKind::Tuple(types) if types.contains(&TypeId::INVALID) => None,
            TypeKind::Tuple(types) if !types.is_empty() => {
                Some(types.iter().map(|&ty| Operand::value(only, ty)).collect())
            }
            _ => self.require_single(&operand).map(|()| smallvec![operand]),
        }
    }

    /// Checks expressions that an error has made useless, for their own errors and for the names they use.
    pub(crate) fn discard<T>(&mut self, exprs: impl IntoIterator<Item = &'a Expr<'a>>) -> Option<T> {
        for expr in exprs {
            match expr.kind {
                ExprKind::Composite { ty: None, elements } => self.discard::<()>(elements),
                ExprKind::KeyValue { key, value } => {
                    // A name may be a field's, so it is no error if it is unknown.
                    let is_known = key.as_ident().is_none_or(|ident| self.lookup(ident.name).is_some());
                    let errors = self.errors.len();
                    self.discard::<()>(is_known.then_some(key));
                    if key.as_ident().is_some() {
                        self.errors.truncate(errors);
                    }
                    self.discard([value])
                }
                _ => self.any_expr(expr).map(drop),
            };
        }
        None
    }

    /// Whatever the expression denotes.
    pub(crate) fn any_expr(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let operand = self.deeper(expr.span, |checker| checker.evaluate(expr))??;
        self.record(operand)
    }

    /// A chain such as `a + b + c`, without recursion, since generated code has very long ones.
    fn binary_chain(&mut self, mut expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let mut links = SmallVec::<[_; 4]>::new();
        while let ExprKind::Binary { op, left, right } = expr.kind {
            links.push((expr, op, right));
            expr = left;
        }
        let mut result = self.value(expr);
        for (whole, op, right) in links.into_iter().rev() {
            result = result.zip(self.value(right)).and_then(|(left, right)| self.binary(whole, op, left, right));
            result = result.and_then(|operand| self.record(operand));
        }
        result
    }

    fn record(&mut self, operand: Operand<'a>) -> Option<Operand<'a>> {
        let is_invalid = self.types.known_underlying(operand.ty) == Some(TypeId::INVALID);
        if is_invalid && operand.mode != Mode::Builtin {
            return None;
        }
        let node = self.info.node_mut(operand.expr.id);
        (node.ty, node.mode) = (operand.ty, operand.mode);
        if let Some(value) = &operand.value {
            self.info.set_constant(operand.expr.id, value.clone());
        }
        Some(operand)
    }

    fn evaluate(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        match expr.kind {
            ExprKind::Name(_) => self.name(expr),
            ExprKind::Literal(kind, text) => self.literal(expr, kind, text),
            ExprKind::Composite { ty, elements } => self.composite(expr, ty, elements),
            ExprKind::FuncLit { signature, body } => {
                Some(Operand::value(expr, self.func_literal(expr.pos, signature, body)))
            }
            ExprKind::Paren(inner) => {
                let inner = self.any_expr(inner)?;
                Some(Operand { expr, ..self.instantiated(inner)? })
            }
            ExprKind::Selector { base, name } => self.selector(expr, base, name),
            ExprKind::Index { base, indices } => self.index(expr, base, indices),
            ExprKind::Slice { base, low, high, max } => self.slice(expr, base, [low, high, max]),
            ExprKind::Assert { base, ty } => self.assertion(expr, base, ty),
            ExprKind::Call { callee, args, dots } => self.call(call::Call { expr, callee, args, dots }),
            ExprKind::Unary { op, operand } => self.unary(expr, op, operand),
            ExprKind::Binary { .. } => self.binary_chain(expr),
            ExprKind::KeyValue { .. } => self.fail(expr.span, "unexpected key:value expression"),
            ExprKind::ArrayType { .. }
            | ExprKind::SliceType(_)
            | ExprKind::MapType { .. }
            | ExprKind::ChanType { .. }
            | ExprKind::FuncType(_)
            | ExprKind::StructType(_)
            | ExprKind::InterfaceType(_)
            | ExprKind::Variadic(_) => Some(Operand::new(expr, Mode::Type, self.type_expr(expr))),
        }
    }

    fn literal(&mut self, expr: &'a Expr<'a>, kind: LiteralKind, text: &str) -> Option<Operand<'a>> {
        let ty = match kind {
            LiteralKind::Int => TypeId::UNTYPED_INT,
            LiteralKind::Float => TypeId::UNTYPED_FLOAT,
            LiteralKind::Imaginary => TypeId::UNTYPED_COMPLEX,
            LiteralKind::Rune => TypeId::UNTYPED_RUNE,
            LiteralKind::String => TypeId::UNTYPED_STRING,
        };
        if !matches!(kind, LiteralKind::Rune | LiteralKind::String) && text.len() > 2 {
            if text.len() > MAX_NUMBER_LENGTH {
                return self
                    .fail(expr.span, format!("excessively long constant: {}... ({} chars)", &text[..10], text.len()));
            }
            let form = match &text[..2] {
                _ if text.contains('_') => Some("underscore in numeric literal"),
                "0b" | "0B" => Some("binary literal"),
                "0o" | "0O" => Some("0o/0O-style octal literal"),
                "0x" | "0X" if kind != LiteralKind::Int => Some("hexadecimal floating-point literal"),
                _ => None,
            };
            form.into_iter().for_each(|form| self.require_version(expr.span, 13, form));
        }
        self.fitted(Operand::constant(expr, ty, Constant::from_literal(kind, text)))
    }

    fn assertion(&mut self, expr: &'a Expr<'a>, base: &'a Expr<'a>, target: &'a Expr<'a>) -> Option<Operand<'a>> {
        let (operand, ty) = (self.value(base), self.value_type(target));
        let operand = operand?;
        if self.is_param(operand.ty) {
            return self.refuse("invalid operation: cannot use type assertion on type parameter value ", &operand, "");
        }
        if self.interface(operand.ty).is_none() {
            return self.refuse("invalid operation: ", &operand, " is not an interface");
        }
        if let Some(cause) = self.why_impossible(operand.ty, ty) {
            let (text, ty, interface) = (self.text(expr), self.show(ty), self.show(operand.ty));
            self.error(
                expr.span,
                format!("impossible type assertion: {text}\n\t{ty} does not implement {interface} {cause}"),
            );
        }
        Some(Operand::new(expr, Mode::CommaOk, ty))
    }
}
