//! Takes text apart and puts it together with fewer copies.

use goesc_check::{ObjectId, TypeId};
use goesc_ir::SiteKind;
use goesc_syntax::Span;
use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, StmtKind};

use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::place::{Call, Place};
use crate::hunt::syntax::Node;

/// Functions that do the same in `bytes` and in `strings`, and return numbers, truth values or parts of their argument.
const IN_BOTH_PACKAGES: &[&str] = &[
    "Contains",
    "ContainsAny",
    "ContainsRune",
    "Count",
    "EqualFold",
    "HasPrefix",
    "HasSuffix",
    "Index",
    "IndexAny",
    "IndexByte",
    "IndexRune",
    "LastIndex",
    "LastIndexAny",
    "LastIndexByte",
    "Trim",
    "TrimLeft",
    "TrimPrefix",
    "TrimRight",
    "TrimSpace",
    "TrimSuffix",
];

/// `b := []byte(s)` that is only read, sliced and converted back, becomes `b := s`.
pub fn stay_with_string(place: &Place) -> Option<Draft> {
    place.site(SiteKind::StringConversion)?;
    let declarations = place.stmts_in(place.top().span()).filter_map(|stmt| place.declared_by(stmt));
    let mut drafts = declarations.filter_map(|declared| {
        let value = declared.value.filter(|it| declared.ty.is_none() && place.ty(it) == TypeId::BYTES)?;
        let string = place.converted(value).filter(|it| place.ty(it) == TypeId::STRING)?;
        let draft = Draft::new(format!(
            "Keep `{}` a string: it is only read, and a string's parts need no copies.",
            place.name(declared.var)
        ));
        let draft = draft
            .importing("strings")
            .provided(format!("It does no harm that a part keeps all of {} alive.", place.quote(string)));
        let (mut draft, mut vars, mut next) = (draft.replace(value.span, place.text(string)), vec![declared.var], 0);
        while let Some(&var) = vars.get(next) {
            for mention in place.uses(var).filter(|it| !place.is_assigned(it)) {
                draft = as_string(place, mention, draft, &mut vars)?;
            }
            if let Some(ty) = place.declaration(var).and_then(|declared| declared.ty) {
                draft = draft.replace(ty.span, "string");
            }
            next += 1;
        }
        Some(draft)
    });
    drafts.find(|draft| draft.changes.iter().any(|change| change.span.start == place.node.span().start))
}

/// Makes what is done with `bytes` fit a string, and adds the variables that receive it. `None` if they would differ.
fn as_string<'a>(place: &Place<'_, 'a>, bytes: &'a Expr<'a>, draft: Draft, vars: &mut Vec<ObjectId>) -> Option<Draft> {
    let Some(outer) = place.outer(bytes) else {
        let (StmtKind::Assign { targets, values } | StmtKind::Define { targets, values }) = place.holder(bytes)?.kind
        else {
            return None;
        };
        let target = targets.get(values.iter().position(|value| value.id == bytes.id)?)?;
        let var = place
            .local(target)
            .filter(|_| place.ty(bytes) == TypeId::BYTES)
            .filter(|&var| place.type_of(var) == TypeId::BYTES)?;
        vars.extend((!vars.contains(&var)).then_some(var));
        return Some(draft);
    };
    match outer.kind {
        ExprKind::Slice { max: None, .. } | ExprKind::Paren(_) => as_string(place, outer, draft, vars),
        ExprKind::Index { .. } => (!place.is_written(outer)).then_some(draft),
        ExprKind::Call { .. } if place.converted(outer).is_some() && place.ty(outer) == TypeId::STRING => {
            let (opening, closing) =
                (Span::new(outer.span.start, bytes.span.start), Span::new(bytes.span.end, outer.span.end));
            Some(draft.replace(opening, "").replace(closing, ""))
        }
        ExprKind::Call { callee, .. } => {
            let call = place.call(outer)?;
            let Some(name) = call.name.strip_prefix("bytes.") else { return (call.name == "len").then_some(draft) };
            // The function is renamed once, for its first argument.
            if call.args[0].id != bytes.id {
                return Some(draft);
            }
            let mut draft =
                IN_BOTH_PACKAGES.contains(&name).then(|| draft.replace(callee.span, format!("strings.{name}")))?;
            for arg in call.args[1..].iter().filter(|it| place.ty(it) == TypeId::BYTES) {
                if let Some(string) = place.converted(arg) {
                    draft = draft.replace(arg.span, place.text(string));
                }
            }
            if place.ty(outer) == TypeId::BYTES { as_string(place, outer, draft, vars) } else { Some(draft) }
        }
        _ => None,
    }
}

/// The call, and the same with the function that yields the parts one at a time.
fn split<'a>(place: &Place<'_, 'a>) -> Option<(Call<'a>, String)> {
    let call = place.library_call().filter(|_| place.is_library_call())?;
    let ExprKind::Call { callee, .. } = call.expr.kind else { return None };
    let lazy = format!("{}Seq{}", place.text(callee), place.text_of(Span::new(callee.span.end, call.expr.span.end)));
    matches!(call.name.as_str(), "strings.Split" | "strings.SplitAfter" | "strings.Fields").then_some((call, lazy))
}

/// `for _, part := range strings.Split(s, ",")` ranges over `SplitSeq`.
pub fn range_over_parts(place: &Place) -> Option<Draft> {
    let (call, lazy) = split(place)?;
    let StmtKind::Range(it) = place.holder(call.expr)?.kind else { return None };
    let [index, part] = it.targets else { return None };
    let draft =
        (place.text(index) == "_").then(|| Draft::new("Take the parts one at a time, with no slice to hold them."))?;
    Some(
        draft
            .replace(Span::new(index.span.start, part.span.start), "")
            .replace(call.expr.span, lazy)
            .since(24, "the Seq functions"),
    )
}

/// `key := strings.Split(s, "=")[0]` becomes `key, _, _ := strings.Cut(s, "=")`.
pub fn cut(place: &Place) -> Option<Draft> {
    let call = place.library_call().filter(|_| place.is_library_call())?;
    let (string, separator) = match (call.name.as_str(), call.args) {
        ("strings.Split", [string, separator]) => (string, separator),
        ("strings.SplitN", [string, separator, most]) if place.integer(most)? >= 2 => (string, separator),
        _ => return None,
    };
    place.string(separator).filter(|it| !it.is_empty())?;
    let first = place
        .outer(call.expr)
        .filter(|it| matches!(it.kind, ExprKind::Index { indices: [index], .. } if place.integer(index) == Some(0)))?;
    let cut = format!("strings.Cut({}, {})", place.text(string), place.text(separator));
    let draft = Draft::new("Cut off the first part, with no slice to hold the others.")
        .importing("strings")
        .since(18, "strings.Cut");
    if let Some(StmtKind::Define { targets: [name], .. } | StmtKind::Assign { targets: [name], .. }) =
        place.holder(first).map(|it| it.kind)
    {
        return Some(draft.insert(name.span.end, ", _, _").replace(first.span, cut));
    }
    let name = place.fresh_name("before");
    Some(draft.before(place.stmt_led_by(first)?, format!("{name}, _, _ := {cut}")).replace(first.span, name))
}

/// `parts := strings.Split(s, ",")` collects the parts in the frame, if the slice is only indexed and measured.
pub fn collect_in_frame(place: &Place) -> Option<Draft> {
    const PARTS: u64 = 8;
    let ((call, lazy), var) = (split(place)?, place.own_declaration()?.var);
    let is_read = |mention: &Expr| match place.outer(mention) {
        Some(outer) => {
            matches!(outer.kind, ExprKind::Index { .. }) && !place.is_written(outer)
                || place.call_of(outer, "len").is_some()
        }
        None => place
            .holder(mention)
            .is_some_and(|stmt| matches!(stmt.kind, StmtKind::Range(it) if it.subject.id == mention.id)),
    };
    let fits = place.usual_bytes.is_none_or(|bytes| bytes <= PARTS * place.types.size_of(TypeId::STRING));
    let draft =
        Draft::new("Collect the parts in an array on the stack.").importing("slices").since(24, "the Seq functions");
    let draft = draft.provided_if(
        place.usual_bytes.is_none(),
        format!("There are mostly at most {PARTS} parts; otherwise raise that number."),
    );
    (fits && place.uses(var).all(is_read) && !place.is_captured(var))
        .then(|| draft.replace(call.expr.span, format!("slices.AppendSeq(make([]string, 0, {PARTS}), {lazy})")))
}

/// `s += piece` in a loop writes to a `strings.Builder`.
pub fn use_builder(place: &Place) -> Option<Draft> {
    let extended = |node: Node<'_>| match node.stmt()?.kind {
        StmtKind::OpAssign { target, op: BinaryOp::Add, value } => {
            Some((place.local(target)?, target.span, value.span))
        }
        _ => None,
    };
    let (var, ..) = extended(place.node).filter(|&(var, ..)| place.type_of(var) == TypeId::STRING)?;
    let looping =
        place.syntax.loops_around(place.node).filter(|it| !it.span.contains(place.declared_at(var))).last()?;
    place.list_of(looping)?;
    // Every way out of the loop must pass the statement after it, or else end the variable's life.
    let declared = place.declaration(var);
    let leaves = place.stmts_in(looping.span).any(|stmt| match stmt.kind {
        StmtKind::Goto(_) | StmtKind::Break(Some(_)) | StmtKind::Continue(Some(_)) => true,
        StmtKind::Return(_) => declared.is_none(),
        _ => false,
    });
    let is_shared = place.is_captured(var) || place.uses(var).any(|it| place.is_written(it) && !place.is_assigned(it));
    if leaves || is_shared {
        return None;
    }
    let (name, builder) = (place.name(var), place.fresh_name("builder"));
    let starts_empty = declared.is_some_and(|it| it.value.is_none_or(|value| place.string(value) == Some(b"")))
        && place.uses(var).all(|it| it.pos > looping.span.start)
        && place.syntax.loops_around(Node::Stmt(looping)).all(|outer| outer.span.contains(place.declared_at(var)));
    let start = if starts_empty { String::new() } else { format!("\n{builder}.WriteString({name})") };
    let mut draft =
        Draft::new(format!("Gather `{name}` in a strings.Builder, which doesn't copy all of it for each piece."))
            .importing("strings")
            .before(looping, format!("var {builder} strings.Builder{start}"))
            .after(place, looping, &format!("{name} = {builder}.String()"));
    for mention in place.uses(var).filter(|it| looping.span.contains(it.pos)) {
        let (_, target, value) =
            extended(place.syntax.parent(mention.id)?).filter(|&(_, target, _)| target == mention.span)?;
        draft = draft
            .replace(Span::new(target.start, value.start), format!("{builder}.WriteString("))
            .insert(value.end, ")");
    }
    Some(draft)
}

/// `strings.ToLower(a) == strings.ToLower(b)` becomes `strings.EqualFold(a, b)`.
pub fn fold_case(place: &Place) -> Option<Draft> {
    let call = place.library_call().filter(|call| call.name == "strings.ToLower" || call.name == "strings.ToUpper")?;
    let comparison = place.outer(call.expr)?;
    let ExprKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), left, right } = comparison.kind else { return None };
    let has_that_case = |text: &[u8]| match call.name.as_str() {
        "strings.ToLower" => text.is_ascii() && text == text.to_ascii_lowercase(),
        _ => text.is_ascii() && text == text.to_ascii_uppercase(),
    };
    let [left, right] = [left, right].map(|side| match place.call_of(side, &call.name) {
        Some(call) => call.args.first(),
        None => place.string(side).is_some_and(has_that_case).then_some(side),
    });
    let not = if op == BinaryOp::Ne { "!" } else { "" };
    let draft = Draft::new("Compare without making a copy in another case.").importing("strings");
    let draft = draft
        .replace(comparison.span, format!("{not}strings.EqualFold({}, {})", place.text(left?), place.text(right?)));
    Some(draft.provided(
        "The text is ASCII, or Unicode's case folding suits it: that differs for a few letters, such as ſ and İ.",
    ))
}
