//! Statements that give values to places: assignments, variable declarations and `return`.

use goesc_syntax::ast::{BinaryOp, Expr, ExprKind};
use goesc_syntax::{Diagnostic, Pos, Span};
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::expr::{Operand, Operands};
use crate::report::counted;
use crate::{Checker, Mode, ObjectKind, TypeId, TypeKind};

/// The type of a place; `None` if it takes its value's, and invalid after an error.
pub(super) type Target = Option<TypeId>;

type TypeVec = SmallVec<[TypeId; 4]>;

impl<'a> Checker<'a> {
    /// The types of `count` new variables, whose type may be `declared`.
    pub(crate) fn initialize(&mut self, declared: Target, count: usize, values: &'a [Expr<'a>]) -> TypeVec {
        let targets = SmallVec::<[Target; 4]>::from_elem(declared, count);
        self.assign_all(&targets, values, "variable declaration")
    }

    /// Assigns values to places, and returns the places' types.
    fn assign_all(&mut self, targets: &[Target], values: &'a [Expr<'a>], place: &str) -> TypeVec {
        if targets.len() == values.len() && values.len() > 1 {
            let assign = |(&target, value)| {
                let operand = self.value_or_generic(value);
                self.assign_to(target, operand, place)
            };
            return targets.iter().zip(values).map(assign).collect();
        }
        let operands = self.matching_values(targets.len(), values);
        let mut operands = operands.into_iter().flatten();
        targets.iter().map(|&target| self.assign_to(target, operands.next(), place)).collect()
    }

    pub(super) fn assign_to(&mut self, target: Target, operand: Option<Operand<'a>>, place: &str) -> TypeId {
        match (target, operand) {
            (None, Some(mut operand)) => self.assign_default(&mut operand, &place).unwrap_or(TypeId::INVALID),
            (Some(ty), Some(mut operand)) => {
                self.assign(&mut operand, ty, &place);
                ty
            }
            (target, None) => target.unwrap_or(TypeId::INVALID),
        }
    }

    /// Exactly `count` values, where one expression may give several.
    fn matching_values(&mut self, count: usize, values: &'a [Expr<'a>]) -> Option<Operands<'a>> {
        let mut operands = self.values(values)?;
        if let [Operand { mode: Mode::MapIndex | Mode::CommaOk, expr, .. }] = operands[..]
            && count == 2
        {
            let mut marked = Some(expr);
            while let Some(expr) = marked {
                self.info.node_mut(expr.id).comma_ok = true;
                marked = if let ExprKind::Paren(inner) = expr.kind { Some(inner) } else { None };
            }
            operands.push(Operand::value(expr, TypeId::UNTYPED_BOOL));
        }
        if operands.len() == count {
            return Some(operands);
        }
        let source = match values {
            [only]
                if let ExprKind::Call { callee, .. } = only.unparen().kind
                    && self.info.mode(callee.id) != Mode::Type =>
            {
                format!("{} returns ", self.text(callee))
            }
            _ => String::new(),
        };
        self.fail(
            values[0].span,
            format!(
                "assignment mismatch: {} but {source}{}",
                counted(count, "variable"),
                counted(operands.len(), "value")
            ),
        )
    }

    pub(super) fn assignment(&mut self, targets: &'a [Expr<'a>], values: &'a [Expr<'a>]) {
        let errors = self.errors.len();
        let types: SmallVec<[Target; 4]> = targets.iter().map(|target| self.target(target)).collect();
        let place = if types[..] == [None] { "assignment to _ identifier" } else { "assignment" };
        self.assign_all(&types, values, place);
        if self.errors.len() > errors {
            targets.iter().for_each(|target| self.excuse(target));
        }
    }

    /// Spares a variable that is named in a faulty statement from being reported as unused too.
    fn excuse(&mut self, target: &Expr) {
        if let Some(object) = self.info.object_of(target.unparen().id) {
            self.objects[object].used = true;
        }
    }

    /// Checks the left side of an assignment. To assign to a variable isn't to use it.
    pub(super) fn target(&mut self, expr: &'a Expr<'a>) -> Target {
        let variable = match expr.unparen().kind {
            ExprKind::Name(name) if name.is_blank() => return None,
            ExprKind::Name(name) => {
                self.lookup(name).filter(|&object| matches!(self.objects[object].kind, ObjectKind::Local))
            }
            _ => None,
        };
        let was_used = variable.map(|object| (object, self.objects[object].used));
        let operand = self.value(expr);
        if let Some((object, used)) = was_used {
            self.objects[object].used = used;
        }
        Some(
            operand
                .and_then(|operand| self.require_assignable_place(&operand).map(|()| operand.ty))
                .unwrap_or(TypeId::INVALID),
        )
    }

    pub(super) fn require_assignable_place(&mut self, operand: &Operand) -> Option<()> {
        let expr = operand.expr;
        match expr.unparen().kind {
            _ if matches!(operand.mode, Mode::Variable | Mode::MapIndex) => Some(()),
            ExprKind::Selector { base, .. } if self.info.mode(base.id) == Mode::MapIndex => {
                self.fail(expr.span, format!("cannot assign to struct field {} in map", self.text(expr)))
            }
            _ => self.fail(
                expr.span,
                format!("cannot assign to {} (neither addressable nor a map index expression)", self.text(expr)),
            ),
        }
    }

    pub(super) fn operator_assignment(
        &mut self,
        target: &'a Expr<'a>,
        op: BinaryOp,
        value: &'a Expr<'a>,
    ) -> Option<()> {
        let (left, right) = (self.value(target), self.value(value));
        let left = left?;
        self.binary(target, op, left.clone(), right?)?;
        self.require_assignable_place(&left)
    }

    pub(super) fn short_declaration(&mut self, pos: Pos, targets: &'a [Expr<'a>], values: &'a [Expr<'a>]) {
        let errors = self.errors.len();
        let mut seen = HashSet::new();
        let mut existing = |checker: &mut Self, target: &'a Expr<'a>| match target.kind {
            ExprKind::Name(name) if name.is_blank() => None,
            ExprKind::Name(name) if targets.len() > 1 && !seen.insert(name) => {
                Some(checker.fail_type(target.span, format!("{name} repeated on left side of :=")))
            }
            ExprKind::Name(name) => checker.scopes.in_block(name).and_then(|_| checker.target(target)),
            _ => {
                checker.discard::<()>([target]);
                Some(checker.fail_type(target.span, format!("non-name {} on left side of :=", checker.text(target))))
            }
        };
        let known: SmallVec<[Target; 4]> = targets.iter().map(|target| existing(self, target)).collect();
        let has_valid_names = self.errors.len() == errors;
        let types = self.assign_all(&known, values, "assignment");
        let excused = self.errors.len() > errors;
        let mut declares = false;
        for ((target, known), ty) in targets.iter().zip(known).zip(types) {
            match target.as_ident() {
                Some(ident) if known.is_none() && !ident.name.is_blank() => {
                    self.declare_variable(ident, ty, excused);
                    declares = true;
                }
                _ if excused => self.excuse(target),
                _ => {}
            }
        }
        if !declares && has_valid_names {
            self.error(pos, "no new variables on left side of :=");
        }
    }

    pub(super) fn return_statement(&mut self, span: Span, values: &'a [Expr<'a>]) {
        let function = self.context.function.clone().expect("statements stand in functions");
        if values.is_empty() && !function.result_variables.is_empty() {
            return function.result_variables.iter().for_each(|&result| self.require_in_scope(span, result));
        }
        if function.results.len() == values.len() {
            return values.iter().zip(&*function.results).for_each(|(value, &ty)| self.return_value(value, ty));
        }
        let Some(mut operands) = self.values(values) else { return };
        if operands.len() != function.results.len() {
            return self.wrong_return_count(span, &operands, &function.results);
        }
        operands
            .iter_mut()
            .zip(&*function.results)
            .for_each(|(operand, &ty)| _ = self.assign(operand, ty, &"return statement"));
    }

    fn return_value(&mut self, value: &'a Expr<'a>, ty: TypeId) {
        let Some(mut operand) = self.any_expr(value) else { return };
        let is_alone = self.context.function.as_ref().is_some_and(|function| function.results.len() == 1);
        if let TypeKind::Tuple(types) = self.types.kind(operand.ty)
            && is_alone
            && !types.is_empty()
        {
            let operands: Vec<_> = types.iter().map(|&ty| Operand::value(value, ty)).collect();
            return self.wrong_return_count(value.span, &operands, &[ty]);
        }
        self.require_single(&operand).and_then(|()| self.assign(&mut operand, ty, &"return statement"));
    }

    fn wrong_return_count(&mut self, span: Span, operands: &[Operand], results: &[TypeId]) {
        let (span, amount) = match operands.get(results.len()) {
            Some(extra) => (extra.expr.span, "too many"),
            None => (operands.last().map_or(span, |last| last.expr.span), "not enough"),
        };
        let (have, want) =
            (self.summary(operands.iter().map(|operand| operand.ty), ""), self.summary(results.iter().copied(), ""));
        let error = Diagnostic::new(span, format!("{amount} return values\n\thave {have}\n\twant {want}"));
        let function = self.context.function.as_ref().map(|function| function.pos);
        self.report(match self.implied_main().is_some_and(|main| Some(main.pos) == function) {
            true => error.with_help("a snippet's statements run as main; put these in a function that has results"),
            false => error,
        });
    }

    /// Spec, Return statements: a bare `return` is refused where a result is shadowed.
    fn require_in_scope(&mut self, span: Span, result: crate::ObjectId) {
        let name = self.objects[result].name;
        if !name.is_blank()
            && let Some(inner) = self.lookup(name).filter(|&visible| visible != result)
        {
            let error = Diagnostic::new(span, format!("result parameter {name} not in scope at return"));
            self.report(error.with_note(self.span_of(inner), format!("inner declaration of {name}")));
        }
    }
}
