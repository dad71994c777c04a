//! An object is on the heap from the start, even if only a rare branch lets it escape. That branch can make do with a copy.

use goesc_analysis::Ending;
use goesc_check::{ObjectId, TypeId, TypeKind};
use goesc_ir::SiteKind;
use goesc_syntax::ast::{Expr, ExprKind, Stmt, StmtKind, Switch, TypeSwitch};
use goesc_syntax::{Pos, Span};

use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::place::Place;
use crate::hunt::path::EscapePath;
use crate::hunt::syntax::Node;

/// Where a route leaves the usual way through a function.
struct Departure<'a> {
    /// What holds the object there: the object itself, a pointer to it, or its string.
    var: ObjectId,
    /// The statement of the branch that hands it on, and those after it.
    stmts: &'a [Stmt<'a>],
    /// What hands it on.
    span: Span,
    branch: Span,
    /// The statement that has the branch.
    choice: &'a Stmt<'a>,
}

pub fn copy_in_branch(place: &Place) -> Option<Draft> {
    let is_text = place.kind()? == SiteKind::Concat || place.kind()? == SiteKind::StringConversion;
    (is_text || matches!(place.kind()?, SiteKind::Variable(_) | SiteKind::New)).then_some(())?;
    let mut departures = place.paths.iter().map(|path| departure(place, path)).collect::<Option<Vec<_>>>()?;
    departures.sort_by_key(|it| it.span);
    // One copy serves the rest of its branch, but a clone only its expression.
    departures.dedup_by(|later, first| match is_text {
        true => later.span == first.span,
        false => later.var == first.var && first.branch.contains(later.span.start),
    });
    let lines: Vec<_> =
        departures.iter().filter_map(|it| Some(place.hunter.location(it.span.start)?.line.to_string())).collect();
    let draft = Draft::new(format!(
        "Copy it where it escapes, at line {}, so that only that branch allocates.",
        lines.join(" and ")
    ));
    let draft = draft.provided("The branch is rare: each time that it runs, it allocates the copy.");
    let copy = if is_text { clone_text } else { copy_value };
    let is_inevitable = |Departure { choice, .. }: &Departure| {
        let has_last_resort = match choice.kind {
            StmtKind::If(it) => it.otherwise.is_some(),
            StmtKind::Switch(Switch { clauses, .. }) | StmtKind::TypeSwitch(TypeSwitch { clauses, .. }) => {
                clauses.iter().any(|it| it.values.is_empty())
            }
            _ => true,
        };
        has_last_resort
            && Node::Stmt(choice).branches().iter().all(|arm| departures.iter().any(|it| arm.contains(it.span.start)))
    };
    if departures.is_empty() || departures.iter().any(is_inevitable) {
        return None;
    }
    departures.iter().try_fold(draft, |draft, departure| copy(place, departure, draft))
}

fn departure<'a>(place: &Place<'_, 'a>, path: &EscapePath) -> Option<Departure<'a>> {
    // A result is not rare, and a copy of it is no longer the same object.
    if matches!(path.ending, Ending::Returned(_)) && place.kind()? != SiteKind::StringConversion {
        return None;
    }
    let ir = place.hunter.program.ir();
    path.handovers.iter().find_map(|&(var, pos)| branching_off(place, ir.vars[var].pos, pos))
}

/// For the variable that is declared at `declared`, and is handed on at `pos`.
fn branching_off<'a>(place: &Place<'_, 'a>, declared: Pos, pos: Pos) -> Option<Departure<'a>> {
    let node = place.syntax.at(pos)?;
    let var =
        place.exprs_in(node.span()).filter_map(|it| place.local(it)).find(|&var| place.declared_at(var) == declared)?;
    let is_inside = |it: &Node| !it.span().contains(declared) && !it.is_function();
    let (choice, branch) =
        place.syntax.outwards(node).take_while(is_inside).find_map(|outer| {
            Some((outer.stmt()?, outer.branches().into_iter().find(|branch| branch.contains(pos))?))
        })?;
    let list = [Node::Stmt(choice)].into_iter().chain(Node::Stmt(choice).parts()).flat_map(Node::lists);
    let mut lists = list.filter(|list| list.first().is_some_and(|first| branch.contains(first.span.start)));
    let stmts = lists.find_map(|list| Some(&list[list.iter().position(|stmt| stmt.span.contains(pos))?..]))?;
    // In a loop, the copy could be made many times for one object.
    let repeats = place.syntax.loops_around(Node::Stmt(&stmts[0])).any(|it| !it.span.contains(declared));
    (!repeats || leaves(place, stmts)).then_some(Departure { var, stmts, span: node.span(), branch, choice })
}

fn copy_value<'a>(place: &Place<'_, 'a>, &Departure { var, stmts, .. }: &Departure<'a>, draft: Draft) -> Option<Draft> {
    let (name, ty, rest) = (place.name(var), place.type_of(var), stmts[0].span.to(stmts.last()?.span));
    let is_object = place.declared_at(var) == place.pos;
    let value = match place.types.underlying_kind(ty) {
        _ if is_object => ty,
        &TypeKind::Pointer(elem) => elem,
        _ => return None,
    };
    let is_used_later = !leaves(place, stmts) && place.uses(var).any(|it| it.pos >= rest.end);
    let is_assigned = |it: &Expr| {
        let target =
            place.outer(it).filter(|outer| matches!(outer.kind, ExprKind::Selector { .. } | ExprKind::Index { .. }));
        rest.contains(it.pos) && (place.is_assigned(it) || target.is_some_and(|target| place.is_assigned(target)))
    };
    let is_local = is_object && place.declaration(var).is_some() && !place.is_captured(var);
    if !place.hunter.can_be_copied(value) || (is_used_later || !is_local) && place.uses(var).any(is_assigned) {
        return None;
    }
    // Until the branch, nothing else may point to it.
    let is_unshared =
        place.uses(var).all(|it| it.pos >= rest.start || place.is_assigned(it) || place.is_field_read(it));
    let lines = match is_object {
        true => format!("{name} := {name}"),
        false => format!("{copy} := *{name}\n{name} := &{copy}", copy = place.fresh_name("copied")),
    };
    let condition = format!(
        "It does no harm that the branch has its own `{name}`: a later write to one no longer shows in the other."
    );
    let draft =
        draft.before(&stmts[0], lines).seldom().provided_if(is_used_later || !is_local || !is_unshared, condition);
    Some(draft.provided_if(!is_object && place.declaration(var).is_none(), format!("`{name}` is never nil there.")))
}

fn clone_text<'a>(place: &Place<'_, 'a>, &Departure { var, span, .. }: &Departure<'a>, draft: Draft) -> Option<Draft> {
    (place.type_of(var) == TypeId::STRING).then_some(())?;
    let mut mentions = place.uses(var).filter(|it| span.contains(it.pos) && !place.is_assigned(it));
    mentions.try_fold(draft.importing("strings").since(18, "strings.Clone"), |draft, mention| {
        let outer = place.outer(mention);
        if outer.is_some_and(|it| {
            matches!(it.kind, ExprKind::Index { .. } | ExprKind::Binary { .. }) || place.call_of(it, "len").is_some()
        }) {
            return Some(draft);
        }
        let text = outer.filter(|it| matches!(it.kind, ExprKind::Slice { .. })).unwrap_or(mention);
        Some(draft.replace(text.span, format!("strings.Clone({})", place.text(text))).seldom())
    })
}

/// Whether the function ends with these statements.
fn leaves<'a>(place: &Place<'_, 'a>, stmts: &'a [Stmt<'a>]) -> bool {
    let jumps = |stmt: &Stmt| {
        place
            .stmts_in(stmt.span)
            .any(|it| matches!(it.kind, StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Goto(_)))
    };
    !stmts.iter().any(jumps)
        && stmts.last().is_some_and(|last| match last.kind {
            StmtKind::Expr(call) => place.call_of(call, "panic").is_some(),
            kind => matches!(kind, StmtKind::Return(_)),
        })
}
