//! Passes a value where a pointer was, and changes every caller to match.

use goesc_analysis::Ending;
use goesc_check::{ObjectId, Selection, TypeKind};
use goesc_ir::{FuncId, SiteKind};
use goesc_syntax::Span;
use goesc_syntax::ast::{Expr, ExprKind, Field, FuncDecl, StmtKind, UnaryOp};

use super::hoisting::zero;
use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::place::Place;
use crate::hunt::syntax::Node;

/// A larger value costs more to copy than to allocate.
const MOST_BYTES: u64 = 512;

/// `func f() *T` becomes `func f() T`, and each caller takes the address of its own copy where it needs one.
pub fn result<'a>(place: &Place<'_, 'a>) -> Option<Draft> {
    place.kind().filter(|kind| matches!(kind, SiteKind::New | SiteKind::Variable(_)))?;
    let Ending::Returned(func) = place.paths.first()?.ending else { return None };
    // The callers of an inlined function have the object in their frames already, if they can.
    place.hunter.program.inlining_of(func).is_none_or(|inlining| inlining.is_err()).then_some(())?;
    let (decl, calls) = changeable(place, func)?;
    let (first, others) = decl.signature.results.split_first().filter(|(first, _)| first.names.is_empty())?;
    let (star, value) = pointer_to_value(place, first)?;
    let (name, ty) = (decl.name.name, place.text(value));
    let mut draft = Draft::new(format!("Have {name} return `{ty}`, not a pointer to it.")).replace(star, "");
    let own = |node: &Node<'a>| place.function_of(*node).is_some_and(|it| it.id() == decl.id);
    let mut returns_nil = false;
    for stmt in place.syntax.within(decl.span).filter(own).filter_map(Node::stmt) {
        match stmt.kind {
            // A deferred call could change the object after it has been copied.
            StmtKind::Defer(_) => return None,
            StmtKind::Return([pointer, rest @ ..])
                if rest.len() == others.len()
                    && rest.iter().all(|it| place.is_pure(it) || place.text(pointer) == "nil") =>
            {
                returns_nil |= place.text(pointer) == "nil";
                draft = match pointer.kind {
                    ExprKind::Unary { op: UnaryOp::Address, operand } if is_own_object(place, pointer) => {
                        draft.replace(Span::new(pointer.span.start, operand.span.start), "")
                    }
                    ExprKind::Name(name) if name == "nil" && !others.is_empty() => {
                        draft.replace(pointer.span, zero(place, place.ty(value), &ty))
                    }
                    ExprKind::Name(_) => {
                        let declared = place.declaration(place.local(pointer)?)?;
                        let is_fixed = !place.uses(declared.var).any(|it| place.is_assigned(it));
                        (is_fixed && is_own_object(place, declared.value?))
                            .then(|| draft.insert(pointer.span.start, "*"))?
                    }
                    _ => return None,
                };
            }
            StmtKind::Return(_) => return None,
            _ => {}
        }
    }
    for call in calls {
        draft = take_result(place, call, draft)?;
    }
    Some(draft.provided_if(returns_nil, format!("Where {name} returned nil, no caller goes on to use that result.")))
}

/// `func f(p *T)` becomes `func f(p T)`, if it only reads fields.
pub fn parameter(place: &Place) -> Option<Draft> {
    place.kind().filter(|kind| matches!(kind, SiteKind::New | SiteKind::Variable(_)))?;
    let ir = place.hunter.program.ir();
    let mut held = place.paths.first()?.handovers.iter().map(|&(var, _)| &ir.vars[var]);
    let (decl, func, pos) = held.find_map(|var| match place.syntax.at(var.pos)? {
        Node::Func(decl) if decl.id != place.top().id() => {
            Some((decl, ir.funcs.ids().find(|&func| ir.funcs[func].pos == decl.pos)?, var.pos))
        }
        _ => None,
    })?;
    let (_, calls) = changeable(place, func)?;
    let index = decl.signature.params.iter().flat_map(|field| field.names).position(|name| name.pos == pos)?;
    let field = decl.signature.params.iter().find(|field| matches!(field.names, [name] if name.pos == pos))?;
    let ((star, value), var) = (pointer_to_value(place, field)?, place.info.object_of(field.names[0].id)?);
    place.uses(var).all(|it| place.is_field_read(it)).then_some(())?;
    let mut draft =
        Draft::new(format!("Pass `{}` to {} by value: it only reads it.", place.text(value), decl.name.name))
            .replace(star, "");
    for call in calls {
        let ExprKind::Call { args, .. } = call.kind else { return None };
        let arg = args.get(index)?;
        let ExprKind::Unary { op: UnaryOp::Address, operand } = arg.kind else { return None };
        draft = draft.replace(Span::new(arg.span.start, operand.span.start), "");
    }
    Some(
        draft.provided(format!(
            "{} needn't see what is written to the original after the call has begun.",
            decl.name.name
        )),
    )
}

/// The declaration and all calls of a function, if nothing beyond those depends on its signature.
fn changeable<'a>(place: &Place<'_, 'a>, func: FuncId) -> Option<(&'a FuncDecl<'a>, Vec<&'a Expr<'a>>)> {
    let declared = &place.hunter.program.ir().funcs[func];
    let Node::Func(decl) = place.syntax.at(declared.pos)? else { return None };
    let is_public = decl.name.name.is_exported() && place.types.package(declared.package).name != "main";
    if is_public || place.hunter.has_fixed_signature(func) || place.is_named_elsewhere(decl.name.name.as_str()) {
        return None;
    }
    let mentions = place.syntax.mentions(place.info.object_of(decl.name.id)?);
    let has_receiver_as_argument = |it: &&Expr| matches!(place.info.selection(it.id), Some(Selection::MethodExpr(_)));
    let calls = mentions.iter().map(|it| place.syntax.call_by(it).filter(|_| !has_receiver_as_argument(it)));
    Some((decl, calls.collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty())?))
}

/// For a field of type `*T`, where the `*` is, and the `T`, if that is fit to be copied.
fn pointer_to_value<'a>(place: &Place<'_, 'a>, field: &Field<'a>) -> Option<(Span, &'a Expr<'a>)> {
    let ExprKind::Unary { op: UnaryOp::Star, operand } = field.ty.kind else { return None };
    let ty = place.ty(operand);
    let is_small = !place.types.has_params(ty) && place.types.size_of(ty) <= MOST_BYTES;
    (is_small && place.hunter.can_be_copied(ty) && !place.types.is_interface(ty))
        .then_some((Span::new(field.ty.span.start, operand.span.start), operand))
}

/// Whether this points to an object that the call itself has made.
fn is_own_object<'a>(place: &Place<'_, 'a>, pointer: &'a Expr<'a>) -> bool {
    match pointer.kind {
        ExprKind::Unary { op: UnaryOp::Address, operand } => {
            matches!(operand.kind, ExprKind::Composite { .. }) || place.local(operand).is_some()
        }
        _ => place.call_of(pointer, "new").is_some(),
    }
}

/// Changes a caller to work with the value.
fn take_result<'a>(place: &Place<'_, 'a>, call: &'a Expr<'a>, draft: Draft) -> Option<Draft> {
    if let Some(outer) = place.outer(call) {
        return match outer.kind {
            ExprKind::Selector { .. } => Some(draft),
            ExprKind::Unary { op: UnaryOp::Star, .. } => {
                Some(draft.replace(Span::new(outer.span.start, call.span.start), ""))
            }
            _ => None,
        };
    }
    match place.holder(call)?.kind {
        StmtKind::Expr(_) => Some(draft),
        StmtKind::Define { targets: [name, ..], values: [_] }
        | StmtKind::Assign { targets: [name, ..], values: [_] } => {
            match place.local(name).filter(|&var| place.declared_at(var) == name.pos) {
                Some(var) => hold_value(place, var, draft),
                None => (place.text(name) == "_").then_some(draft),
            }
        }
        _ => None,
    }
}

/// Changes the uses of a variable that held a pointer, and now holds what that pointed to.
fn hold_value(place: &Place, var: ObjectId, draft: Draft) -> Option<Draft> {
    let is_struct = matches!(place.types.underlying_kind(place.types.elem(place.type_of(var))?), TypeKind::Struct(_));
    place.uses(var).try_fold(draft, |draft, mention| match place.outer(mention) {
        _ if place.is_assigned(mention) => None,
        Some(Expr { kind: ExprKind::Selector { .. }, .. }) if is_struct => Some(draft),
        Some(Expr { kind: ExprKind::Unary { op: UnaryOp::Star, .. }, span, .. }) => {
            Some(draft.replace(Span::new(span.start, mention.span.start), ""))
        }
        Some(Expr { kind: ExprKind::Call { .. } | ExprKind::KeyValue { .. } | ExprKind::Composite { .. }, .. })
        | None => Some(draft.insert(mention.span.start, "&")),
        Some(_) => None,
    })
}
