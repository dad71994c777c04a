//! Makes once what is made again and again: before the loop, or for the whole package.

use goesc_check::{Mode, TypeId, TypeKind};
use goesc_ir::SiteKind;
use goesc_syntax::Span;
use goesc_syntax::ast::{Expr, ExprKind, StmtKind, UnaryOp};

use crate::hunt::edits::draft::{Draft, KEPT_BREAK};
use crate::hunt::edits::naming::{camel_case, words_in};
use crate::hunt::edits::place::{Declaration, Place};
use crate::hunt::syntax::Node;

/// Library functions whose result depends on their operands alone. Each has a name for that result, and says whether
/// the result can be changed.
const PURE: &[(&str, &str, bool)] = &[
    ("regexp.MustCompile", "pattern", false),
    ("strings.NewReplacer", "replacer", false),
    ("strings.Repeat", "repeated", false),
    ("strings.ToLower", "lower", false),
    ("strings.ToUpper", "upper", false),
    ("strconv.Itoa", "digits", false),
    ("strings.Split", "parts", true),
    ("strings.Fields", "fields", true),
    ("net/url.URL.Query", "values", true),
    ("math/big.NewInt", "number", true),
];

/// What is made of constants alone becomes a package variable.
pub fn to_package(place: &Place) -> Option<Draft> {
    let expr = place.node.expr().filter(|_| place.is_repeated())?;
    let is_constant = |it: &Expr| place.info.constant(it.id).is_some();
    let first_text =
        place.exprs_in(expr.span).find_map(|it| place.string(it)).map(String::from_utf8_lossy).unwrap_or_default();
    let unchanged = "Nothing writes to it, since all calls now share it.";
    let (name, condition) = match place.kind() {
        None => {
            let call = place.call(expr).filter(|call| call.receiver.is_none() && call.args.iter().all(is_constant))?;
            match PURE.iter().find(|&&(name, ..)| name == call.name) {
                Some(&(_, result, is_mutable)) => {
                    (camel_case(&camel_case("", &function_name(place)), result), is_mutable.then_some(unchanged))
                }
                None if call.name == "errors.New" || call.name == "fmt.Errorf" => {
                    (camel_case("err", &first_text), Some("Nothing relies on two of these errors being unequal."))
                }
                None => return None,
            }
        }
        Some(SiteKind::StringConversion) if is_constant(place.converted(expr)?) => {
            (camel_case("bytes", &first_text), Some(unchanged))
        }
        Some(SiteKind::SliceLiteral | SiteKind::MakeMap) if is_table(place, expr) => {
            let declared = place.own_declaration();
            let is_read = |it: &Expr| match place.outer(it) {
                Some(outer) => {
                    matches!(outer.kind, ExprKind::Index { .. }) && !place.types.has_pointers(place.ty(outer))
                        || place.call_of(outer, "len").is_some()
                }
                None => matches!(place.holder(it).map(|stmt| stmt.kind), Some(StmtKind::Range(_))),
            };
            let is_only_read = declared.is_some_and(|it| place.uses(it.var).all(is_read));
            (
                camel_case(&camel_case("", &function_name(place)), declared.map_or("table", |it| place.name(it.var))),
                (!is_only_read).then_some(unchanged),
            )
        }
        _ => return None,
    };
    let is_changed_here = (place.kind().is_some() || condition == Some(unchanged)) && is_changed(place, expr);
    let mut names = place.exprs_in(expr.span).filter_map(|it| place.info.object_of(it.id));
    if is_changed_here || names.any(|object| place.top().span().contains(place.declared_at(object))) {
        return None;
    }
    let name = place.fresh_global_name(&name);
    let draft = Draft::new("Make it once, as a package variable.").replace(expr.span, &name);
    let draft = draft.declare(place, &format!("var {name} = {}", outdented(place, expr)));
    Some(condition.into_iter().fold(draft, Draft::provided))
}

/// A call whose operands are the same in every round is made before the loop.
pub fn call_out_of_loop(place: &Place) -> Option<Draft> {
    let call = place.library_call().filter(|_| place.is_library_call())?;
    let &(_, result, is_mutable) = PURE.iter().find(|&&(name, ..)| name == call.name)?;
    let operands = || call.receiver.into_iter().chain(call.args);
    let is_invariant = |span| {
        operands().all(|it| place.is_pure(it) && place.is_unchanged_in(it, span))
            && !place.is_conditional_in(place.node, span)
    };
    let looping = place
        .syntax
        .loops_around(place.node)
        .take_while(|it| is_invariant(it.span) && place.list_of(it).is_some())
        .last()?;
    let name = place.fresh_name(result);
    let draft = Draft::new("Make the call once, before the loop.")
        .before(looping, format!("{name} := {}", place.text(call.expr)))
        .seldom();
    let is_indirect = operands().any(|it| {
        !place.hunter.is_string(place.ty(it)) && place.types.has_pointers(place.ty(it))
            || place.info.constant(it.id).is_none() && place.local(it).is_none_or(|var| place.is_captured(var))
    });
    let may_panic = is_indirect || call.name == "regexp.MustCompile" || call.name == "strings.Repeat";
    let draft = draft
        .provided_if(is_indirect, "Nothing that the loop calls changes the operands.")
        .provided_if(may_panic, "The operands are valid even if the loop doesn't run.")
        .provided_if(is_mutable, format!("Nothing writes to `{name}`, since all rounds now share it."));
    (!is_mutable || !is_changed(place, call.expr)).then(|| draft.replace(call.expr.span, name))
}

/// A variable or buffer that each round only lends to calls is declared before the loop, and set anew in it.
pub fn storage_out_of_loop(place: &Place) -> Option<Draft> {
    let declared = place.own_declaration().filter(|_| place.is_only_lent() || place.paths.is_empty())?;
    let (name, looping) = (place.name(declared.var), place.innermost_loop(place.node)?);
    // The name must mean nothing else anywhere that it will now reach.
    let rest_of_block = place.list_of(looping)?.1.last().map_or(looping.span, |last| last.span);
    let before = Span::new(looping.span.start, place.declared_at(declared.var));
    let after = Span::new(place.list_of(declared.stmt)?.1.last()?.span.end, rest_of_block.end);
    let has_name = |span| words_in(&place.text_of(span), name).next().is_some();
    let is_taken = has_name(before) || has_name(after) || declared.value.is_some_and(|it| has_name(it.span));
    if is_taken || place.is_conditional_in(place.node, looping.span) {
        return None;
    }
    let (once, each_round) = match place.kind()? {
        SiteKind::MakeSlice => {
            let made = declared.value?;
            let sizes = &place.call_of(made, "make")?.args[1..];
            let is_fixed = sizes.iter().all(|it| place.is_pure(it) && place.is_unchanged_in(it, looping.span));
            let is_reassigned = place.uses(declared.var).any(|it| place.is_assigned(it));
            let storage = if is_reassigned { place.fresh_name("storage") } else { name.to_owned() };
            let reuse = if is_reassigned { format!("\n{name} := {storage}") } else { String::new() };
            let clear = if place.integer(&sizes[0]) == Some(0) { String::new() } else { format!("clear({storage})") };
            // Past its length, the buffer would have the last round's bytes.
            let is_resliced = sizes.len() > 1 && place.uses(declared.var).any(|it| matches!(place.outer(it).map(|it| it.kind), Some(ExprKind::Slice { high: Some(high), .. }) if place.integer(high) != Some(0)));
            (is_fixed && !is_resliced)
                .then(|| (format!("{storage} := {}", place.text(made)), (clear + &reuse).trim_start().to_owned()))?
        }
        SiteKind::Variable(_) => {
            let (ty, value) = stored(place, &declared)?;
            (format!("var {name} {ty}"), format!("{name} = {value}"))
        }
        _ => {
            let ((ty, value), storage) = (stored(place, &declared)?, place.fresh_name("storage"));
            (format!("var {storage} {ty}"), format!("{storage} = {value}\n{name} := &{storage}"))
        }
    };
    let draft =
        Draft::new(format!("Make `{name}` once, before the loop, and reuse it.")).before(looping, once).seldom();
    let draft =
        draft.provided_if(!place.paths.is_empty(), format!("No call keeps `{name}` past its round of the loop."));
    (!each_round.is_empty()).then(|| draft.replace(declared.stmt.span, each_round))
}

/// `bytes.NewReader(b)` in a loop resets one reader.
pub fn reset_reader(place: &Place) -> Option<Draft> {
    let call = place.library_call().filter(|_| place.is_library_call())?;
    let package = call.name.strip_suffix(".NewReader").filter(|&it| it == "bytes" || it == "strings")?;
    let (looping, stmt) = (place.innermost_loop(place.node)?, place.stmt_led_by(call.expr)?);
    let name = place.fresh_name("reader");
    let draft = Draft::new("Make one reader before the loop, and reset it in each round.")
        .before(looping, format!("{name} := new({package}.Reader)"))
        .seldom()
        .before(stmt, format!("{name}.Reset({})", place.text(call.args.first()?)))
        .replace(call.expr.span, &name)
        .provided("Nothing uses a round's reader once the next round has begun.");
    (place.is_only_lent() && !place.is_conditional_in(place.node, looping.span)).then_some(draft)
}

/// The type and the first value of the variable that is allocated, or of what `p := &T{}` or `p := new(T)` points to.
pub(super) fn stored(place: &Place, declared: &Declaration) -> Option<(String, String)> {
    let (ty, value) = match (place.kind()?, declared.value.map(|it| it.kind)) {
        (SiteKind::Variable(_), _) => (place.type_of(declared.var), declared.value),
        (SiteKind::New, Some(ExprKind::Unary { op: UnaryOp::Address, operand })) => (place.ty(operand), Some(operand)),
        (SiteKind::New, Some(ExprKind::Call { args: [ty], .. })) if place.info.mode(ty.id) == Mode::Type => {
            (place.ty(ty), None)
        }
        _ => return None,
    };
    let name = declared
        .ty
        .filter(|_| ty == place.type_of(declared.var))
        .map_or_else(|| place.type_text(ty), |it| place.text(it));
    let value = value.map_or_else(|| zero(place, ty, &name), |it| place.text(it));
    Some((name, value))
}

pub(super) fn zero(place: &Place, ty: TypeId, name: &str) -> String {
    match place.types.underlying_kind(ty) {
        TypeKind::Struct(_) | TypeKind::Array { .. } => format!("{name}{{}}"),
        TypeKind::Basic(basic) if basic.is_numeric() => "0".to_owned(),
        TypeKind::Basic(basic) if basic.is_string() => "\"\"".to_owned(),
        TypeKind::Basic(basic) if basic.is_boolean() => "false".to_owned(),
        _ => "nil".to_owned(),
    }
}

fn function_name(place: &Place) -> String {
    if let Node::Func(func) = place.top() { func.name.name.to_string() } else { "shared".to_owned() }
}

/// A literal with some elements, all of them constants or such literals.
fn is_table(place: &Place, expr: &Expr) -> bool {
    let is_fixed = |it: &Expr| match it.kind {
        ExprKind::KeyValue { key, value } => {
            (place.info.selection(key.id).is_some() || place.info.constant(key.id).is_some())
                && (place.info.constant(value.id).is_some() || is_table(place, value))
        }
        _ => place.info.constant(it.id).is_some() || is_table(place, it),
    };
    matches!(expr.kind, ExprKind::Composite { elements, .. } if !elements.is_empty() && elements.iter().all(is_fixed))
}

/// Whether this function can be seen to write to what `made` makes, or to call a method that may.
fn is_changed<'a>(place: &Place<'_, 'a>, made: &'a Expr<'a>) -> bool {
    let changes = |it: &'a Expr<'a>| {
        let Some(outer) = place.outer(it) else { return false };
        let is_first_operand = place.call(outer).is_some_and(|call| {
            let changes_it = ["append", "copy", "delete", "clear", "sort.", "slices.Sort", "slices.Reverse"]
                .iter()
                .any(|it| call.name.starts_with(it));
            changes_it && call.args[0].id == it.id
        });
        let is_receiver = matches!(outer.kind, ExprKind::Selector { name, .. } if !matches!(name.name.as_str(), "Get" | "Has" | "Encode" | "Cmp"));
        place.is_written(it) || is_first_operand || is_receiver
    };
    changes(made) || place.own_declaration().is_some_and(|declared| place.uses(declared.var).any(changes))
}

/// The text of `expr`, moved to the margin. A raw string's lines are part of its value.
fn outdented(place: &Place, expr: &Expr) -> String {
    let (text, line) = (place.text(expr), place.hunter.line_text(expr.span.start).unwrap_or_default());
    let margin = &line[..line.len() - line.trim_start().len()];
    if text.contains('`') { text } else { text.replace(&format!("{KEPT_BREAK}{margin}"), KEPT_BREAK) }
}
