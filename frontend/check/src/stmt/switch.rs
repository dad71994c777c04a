//! Expression switches and type switches.

use goesc_syntax::ast::{BinaryOp, CaseClause, Expr, Ident, Switch, TypeSwitch};
use goesc_syntax::{Diagnostic, Span};
use hashbrown::HashMap;

use crate::expr::Operand;
use crate::{Basic, Checker, ObjectKind, TypeId};

impl<'a> Checker<'a> {
    pub(super) fn switch(&mut self, switch: &'a Switch<'a>) {
        self.optional_statement(switch.init);
        let tag = switch.tag.map(|tag| self.switch_tag(tag));
        self.check_defaults(switch.clauses);
        let mut seen = HashMap::new();
        for clause in switch.clauses {
            for expr in clause.values {
                let Some(case) = self.value(expr).and_then(|case| self.compare_case(case, tag.clone())) else {
                    continue;
                };
                // As in Go, booleans and complex numbers may repeat.
                if let Some(value) = &case.value
                    && !self.context.trusted
                    && self.all_basic(case.ty, Basic::is_ordered)
                    && let Some(earlier) = seen.insert((case.ty, value.key()), expr.span)
                {
                    self.duplicate_case(expr.span, earlier, format!("{} in expression switch", self.describe(&case)));
                }
            }
            self.in_scope(|checker| checker.statements(clause.body));
        }
    }

    fn check_defaults(&mut self, clauses: &[CaseClause]) {
        self.check_single_default(
            "switch",
            clauses.iter().filter(|clause| clause.values.is_empty()).map(|clause| clause.span),
        );
    }

    fn duplicate_case(&mut self, span: Span, earlier: Span, what: String) {
        self.report(Diagnostic::new(span, format!("duplicate case {what}")).with_note(earlier, "previous case"));
    }

    fn switch_tag(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let mut tag = self.value(expr)?;
        self.assign_default(&mut tag, &"switch expression")?;
        if !self.is_comparable(tag.ty) && !self.has_nil(tag.ty) {
            return self.refuse("cannot switch on ", &tag, "");
        }
        Some(tag)
    }

    /// `tag` is absent if the switch has none, and holds nothing if it has an error.
    fn compare_case(&mut self, mut case: Operand<'a>, tag: Option<Option<Operand<'a>>>) -> Option<Operand<'a>> {
        let has_tag = tag.is_some();
        let mut tag = tag.unwrap_or(Some(Operand::value(case.expr, TypeId::BOOL)))?;
        let types = (case.ty, tag.ty);
        self.match_types(&mut case, &mut tag)?;
        let Some((_, cause)) = self.comparison_fault(BinaryOp::Eq, &mut case, &mut tag, types) else {
            return Some(case);
        };
        let on = if has_tag { format!(" on {}", self.text(tag.expr)) } else { String::new() };
        self.fail(case.expr.span, format!("invalid case {} in switch{on} ({cause})", self.text(case.expr)))
    }

    pub(super) fn type_switch(&mut self, switch: &'a TypeSwitch<'a>) {
        self.optional_statement(switch.init);
        let errors = self.errors.len();
        let subject = self.type_switch_subject(switch.subject);
        if let Some(blank) = switch.binding.filter(|binding| binding.name.is_blank()) {
            self.error(blank.span(), "no new variable on left side of :=");
        }
        self.check_defaults(switch.clauses);
        let binding = switch.binding.filter(|binding| !binding.name.is_blank());
        let (mut seen, mut variables) = (HashMap::new(), Vec::new());
        for clause in switch.clauses {
            let mut ty = subject.as_ref().map_or(TypeId::INVALID, |subject| subject.ty);
            for expr in clause.values {
                let case = self.type_case(expr, subject.as_ref(), &mut seen);
                if clause.values.len() == 1 && case != TypeId::UNTYPED_NIL {
                    ty = case;
                }
            }
            self.in_scope(|checker| {
                if let Some(binding) = binding {
                    variables.push(checker.declare_variable(Ident { id: clause.id, ..binding }, ty, true));
                }
                checker.statements(clause.body);
            });
        }
        if let Some(binding) = binding
            && self.errors.len() == errors
            && !self.is_in_snippet()
        {
            self.verify(move |checker| {
                if !variables.iter().any(|&variable| checker.objects[variable].used) {
                    checker.error(binding.span(), format!("{} declared and not used", binding.name));
                }
            });
        }
    }

    fn type_switch_subject(&mut self, expr: &'a Expr<'a>) -> Option<Operand<'a>> {
        let subject = self.value(expr)?;
        match self.interface(subject.ty) {
            Some(_) => Some(subject),
            None if self.is_param(subject.ty) => {
                self.refuse("cannot use type switch on type parameter value ", &subject, "")
            }
            None => self.refuse("", &subject, " is not an interface"),
        }
    }

    /// The case's type, which for `nil` stays untyped.
    fn type_case(&mut self, expr: &'a Expr<'a>, subject: Option<&Operand>, seen: &mut HashMap<TypeId, Span>) -> TypeId {
        let object = expr.unparen().as_ident().and_then(|ident| self.lookup(ident.name));
        let is_nil = object.is_some_and(|object| matches!(self.objects[object].kind, ObjectKind::Nil));
        let ty = if is_nil { self.value(expr).map_or(TypeId::INVALID, |nil| nil.ty) } else { self.value_type(expr) };
        if self.context.trusted || ty == TypeId::INVALID {
            return ty;
        }
        if let Some(earlier) = seen.insert(ty, expr.span) {
            self.duplicate_case(
                expr.span,
                earlier,
                format!("{} in type switch", if is_nil { "nil".to_owned() } else { self.show(ty) }),
            );
        } else if !is_nil
            && let Some(subject) = subject
            && let Some(wanted) = self.why_impossible(subject.ty, ty)
        {
            let (text, subject, ty) = (self.text(expr), self.describe(subject), self.show(ty));
            self.error(
                expr.span,
                format!("impossible type switch case: {text}\n\t{subject} cannot have dynamic type {ty} {wanted}"),
            );
        }
        ty
    }
}
