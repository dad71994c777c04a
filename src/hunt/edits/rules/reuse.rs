//! For objects that have to be on the heap: makes fewer of them, by pooling them or by making several at once.

use goesc_analysis::{Ending, Exit};
use goesc_check::{ObjectId, TypeId, TypeKind};
use goesc_ir::SiteKind;
use goesc_syntax::ast::{Decl, Expr, ExprKind, FuncDecl, StmtKind, UnaryOp};
use goesc_syntax::{Pos, Span};

use super::hoisting::stored;
use crate::hunt::Demand;
use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::naming::{camel_case, words_in};
use crate::hunt::edits::place::Place;
use crate::hunt::syntax::Node;

/// A smaller object is as quick to allocate as to take from a pool.
const LEAST_POOLED_BYTES: u64 = 16;
/// A slab holds at most this many objects, each of at most so many bytes.
const SLAB_OBJECTS: u64 = 64;
const MOST_SLAB_OBJECT_BYTES: u64 = 512;

/// An object that its function only lends to calls is taken from a `sync.Pool`, and put back on return.
pub fn pool(place: &Place) -> Option<Draft> {
    let declared = place.own_declaration().filter(|_| place.is_only_lent() && place.is_repeated())?;
    let (name, held) = (place.name(declared.var), place.type_of(declared.var));
    let is_shadowing = declared.value.is_some_and(|it| words_in(&place.text(it), name).next().is_some());
    if is_shadowing || place.types.has_params(held) || place.syntax.loops_around(place.node).next().is_some() {
        return None;
    }
    let is_variable = matches!(place.kind()?, SiteKind::Variable(_));
    let (pointer, ty, setup) = if place.kind()? == SiteKind::MakeSlice {
        let (array, len) = array_of(place, declared.value?)?;
        let pointer = place.fresh_name("array");
        let setup = format!("*{pointer} = {array}{{}}\n{name} := {pointer}[:{len}]");
        (pointer, array, setup)
    } else {
        let ((ty, value), object) =
            (stored(place, &declared)?, if is_variable { held } else { place.types.elem(held)? });
        let is_aggregate = matches!(place.types.underlying_kind(object), TypeKind::Struct(_) | TypeKind::Array { .. });
        (is_aggregate && place.types.size_of(object) >= LEAST_POOLED_BYTES)
            .then(|| (name.to_owned(), ty, format!("*{name} = {value}")))?
    };
    let (pool, any) = (
        place.fresh_global_name(&camel_case("", &format!("{name} pool"))),
        if place.version() < 18 { "interface{}" } else { "any" },
    );
    let mut draft = Draft::new(format!("Take `{name}` from a pool, and put it back on return."))
        .replace(declared.stmt.span, format!("{pointer} := {pool}.Get().(*{ty})\ndefer {pool}.Put({pointer})\n{setup}"))
        .declare(place, &format!("var {pool} = sync.Pool{{New: func() {any} {{ return new({ty}) }}}}"))
        .importing("sync")
        .provided_if(
            !is_only_too_large(place),
            format!("No call that is given a pointer into `{name}` keeps that, or returns it."),
        );
    for mention in place.uses(declared.var).filter(|_| is_variable) {
        draft = match place.outer(mention).map(|outer| (outer.kind, outer.span)) {
            Some((ExprKind::Selector { .. } | ExprKind::Slice { .. }, _)) => draft,
            Some((ExprKind::Index { base, .. }, _)) if base.id == mention.id => draft,
            Some((ExprKind::Unary { op: UnaryOp::Address, .. }, span)) => draft.replace(span, name),
            _ => draft.replace(mention.span, format!("*{name}")),
        };
    }
    Some(draft)
}

fn is_only_too_large(place: &Place) -> bool {
    place.paths.iter().all(|path| matches!(path.ending, Ending::Heap { exit: Exit::TooLarge, .. }))
}

/// For a `make` of a slice with a constant capacity, the type of its array, and its length.
fn array_of<'a>(place: &Place<'_, 'a>, made: &'a Expr<'a>) -> Option<(String, String)> {
    let (args, TypeKind::Slice(elem)) = (place.call_of(made, "make")?.args, place.types.kind(place.ty(made))) else {
        return None;
    };
    let (len, cap) =
        (args.get(1).filter(|it| place.is_pure(it))?, args.last().filter(|it| place.integer(it).is_some())?);
    Some((
        format!("[{}]{}", place.text(cap), place.type_text(*elem)),
        if len.id == cap.id { String::new() } else { place.text(len) },
    ))
}

/// `&T{buffer: make([]byte, 0, 64), options: &options}` and what its fields point to become one object.
pub fn one_object(place: &Place) -> Option<Draft> {
    let is_struct = |it: &&Expr| literal(it).is_some_and(|value| matches!(place.shape(value), TypeKind::Struct(_)));
    let start = match place.kind()? {
        SiteKind::Variable(_) => {
            let is_it = |it: &&Expr| place.local(it).is_some_and(|var| place.declared_at(var) == place.pos);
            place.outer(place.exprs_in(place.top().span()).filter(is_it).last()?)?
        }
        SiteKind::New | SiteKind::MakeSlice => place.node.expr()?,
        _ => return None,
    };
    let owners = [Some(start), owner_of(place, start)].into_iter().flatten().filter(is_struct);
    owners.filter(|_| place.demand() == Some(Demand::Always)).find_map(|owner| join(place, owner))
}

/// The `T{}` of `&T{}`.
fn literal<'a>(expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
    let ExprKind::Unary { op: UnaryOp::Address, operand } = expr.kind else { return None };
    matches!(operand.kind, ExprKind::Composite { ty: Some(_), .. }).then_some(operand)
}

/// The `&T{field: part}` around `part`.
fn owner_of<'a>(place: &Place<'_, 'a>, part: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
    place.outer(place.outer(place.outer(part).filter(|it| matches!(it.kind, ExprKind::KeyValue { .. }))?)?)
}

fn join<'a>(place: &Place<'_, 'a>, owner: &'a Expr<'a>) -> Option<Draft> {
    let (value, stmt) = (literal(owner)?, place.stmt_led_by(owner)?);
    let ExprKind::Composite { ty: Some(ty), elements } = value.kind else { return None };
    let (all, mut fields, mut setup) =
        (place.fresh_name("all"), format!("\n\tvalue {}", place.text(ty)), String::new());
    let (mut text, mut copied, mut names) = (String::new(), value.span.start, Vec::new());
    for element in elements {
        let ExprKind::KeyValue { key, value: part } = element.kind else { return None };
        let field = camel_case("", &place.text(key));
        let (ty, pointer) = match (array_of(place, part), part.kind) {
            (Some((array, len)), _) => (array, format!("{all}.{field}[:{len}]")),
            (_, ExprKind::Unary { op: UnaryOp::Address, operand }) if is_movable(place, operand, stmt.span) => {
                setup += &format!("\n{all}.{field} = {}", place.text(operand));
                (place.type_text(place.ty(operand)), format!("&{all}.{field}"))
            }
            _ => continue,
        };
        fields += &format!("\n\t{field} {ty}");
        text += &(place.text_of(Span::new(copied, part.span.start)) + &pointer);
        copied = part.span.end;
        names.push(format!("`{}`", place.text(key)));
    }
    text += &place.text_of(Span::new(copied, value.span.end));
    let (first, names) = (names.first().map(|_| place.text(ty))?, names.join(" and "));
    let draft = Draft::new(format!("Make the `{first}` and its {names} as one object."))
        .before(stmt, format!("{all} := new(struct {{{}\n}}){setup}\n{all}.value = {text}", aligned(&fields)))
        .replace(owner.span, format!("&{all}.value"));
    Some(draft.provided(format!("It does no harm that the `{first}` and its first {names} now keep each other alive, and {names} has no finalizer.")))
}

/// Lines of `name type`, with the types in one column, as gofmt has them.
fn aligned(fields: &str) -> String {
    let fields = || fields.split("\n\t").filter_map(|field| field.split_once(' '));
    let width = fields().map(|(name, _)| name.len()).max().unwrap_or(0);
    fields().map(|(name, ty)| format!("\n\t{name:width$} {ty}")).collect()
}

/// Whether what `&operand` points to can be put elsewhere: it is a literal, or a variable that nothing else can reach from
/// the statement at `span` on.
fn is_movable<'a>(place: &Place<'_, 'a>, operand: &'a Expr<'a>, span: Span) -> bool {
    let Some(var) = place.local(operand) else {
        return matches!(operand.kind, ExprKind::Composite { .. }) && place.is_pure(operand);
    };
    let is_plain = |it: &'a Expr<'a>| {
        place.is_assigned(it)
            || place.is_field_read(it)
            || place.outer(it).is_some_and(|field| place.is_assigned(field))
    };
    let repeats = place.syntax.loops_around(Node::Expr(operand)).any(|it| !it.span.contains(place.declared_at(var)));
    place.uses(var).all(|it| it.id == operand.id || it.pos < span.start && is_plain(it))
        && !repeats
        && !place.is_captured(var)
        && place.hunter.can_be_copied(place.type_of(var))
}

/// Objects that one parser, builder or the like makes many of, and that live on, are cut from slabs that it holds.
pub fn slab(place: &Place) -> Option<Draft> {
    let made = place.node.expr().filter(|_| !place.paths.is_empty() && !place.is_only_lent())?;
    let Node::Func(func) = place.function_of(place.node)? else { return None };
    let elem = place
        .types
        .elem(place.ty(made))
        .filter(|&elem| !place.types.has_params(elem) && place.hunter.can_be_copied(elem))?;
    let (owner, owner_type, closing) = owners(place, func).find_map(|(owner, ty)| {
        let closing = end_of_struct(place, ty).filter(|_| ty != elem && place.hunter.can_be_copied(ty))?;
        // A struct with no private field is plain data, which others compare, encode and write as a literal.
        let has_private_state = place.types.fields(ty).iter().any(|field| !field.name.symbol.is_exported());
        (has_private_state && makes_many(place, func, ty)).then_some((owner, ty, closing))
    })?;
    let (owner, owner_type, ty) = (place.name(owner), place.type_text(owner_type), place.type_text(elem));
    let word = ty.rsplit('.').next()?;
    let field = place.fresh_global_name(&camel_case("", &format!("{word} slab")));
    let slab = format!("{owner}.{field}");
    let refill = |need: &str, most: u64| {
        format!(
            "\t\tsize := 2*cap({slab}) + {need}\n\t\tif size > {most} {{\n\t\t\tsize = {most}\n\t\t}}\n\t\t{slab} = make([]{ty}, 0, size)\n\t}}"
        )
    };
    let size = place.types.size_of(elem);
    let (draft, count) =
        (Draft::new(format!("Have `{owner}` make them in slabs, of up to {SLAB_OBJECTS} at once.")), SLAB_OBJECTS);
    let draft = if place.kind()? == SiteKind::New {
        let (value, method) = (
            literal(made).filter(|_| size <= MOST_SLAB_OBJECT_BYTES)?,
            place.fresh_global_name(&camel_case("new", word)),
        );
        let draft = draft
            .replace(Span::new(made.span.start, value.span.start), format!("{owner}.{method}("))
            .insert(made.span.end, ")");
        draft.declare(place, &format!(
            "// {method} returns a pointer to a copy of value, in a slab.\nfunc ({owner} *{owner_type}) {method}(value {ty}) *{ty} {{\n\
             \tif len({slab}) == cap({slab}) {{\n{}\n\t{slab} = append({slab}, value)\n\treturn &{slab}[len({slab})-1]\n}}",
            refill("1", count)
        ))
    } else {
        let ((_, len), cap) = (array_of(place, place.site(SiteKind::MakeSlice)?)?, place.call(made)?.args.last()?);
        let room = u64::try_from(place.integer(cap)?)
            .ok()
            .filter(|room| room.saturating_mul(size) <= MOST_SLAB_OBJECT_BYTES)?;
        let method = place.fresh_global_name(&camel_case("new", &format!("{word} slice")));
        let length = if len.is_empty() { String::new() } else { format!("[:{len}]") };
        draft.replace(made.span, format!("{owner}.{method}(){length}")).declare(place, &format!(
            "// {method} returns {room} zeroed elements of a slab.\nfunc ({owner} *{owner_type}) {method}() []{ty} {{\n\
             \tif cap({slab})-len({slab}) < {room} {{\n{}\n\tstart := len({slab})\n\t{slab} = {slab}[:start+{room}]\n\
             \treturn {slab}[start : start+{room} : start+{room}]\n}}",
            refill(&room.to_string(), count * room)
        ))
    };
    let draft = draft.insert(closing, format!("\n\t{field} []{ty}\n"));
    let draft = draft.provided(format!(
        "Each `{owner_type}` is used by one goroutine at a time, and once in use is never copied, printed or compared whole."
    ));
    Some(draft.provided("It does no harm that one live object keeps its whole slab alive, and none has a finalizer."))
}

/// The receiver and the parameters that are pointers, with what they point to.
fn owners<'p>(place: &'p Place, func: &'p FuncDecl) -> impl Iterator<Item = (ObjectId, TypeId)> + 'p {
    let names = func.receiver.iter().chain(func.signature.params).flat_map(|field| field.names);
    names.filter_map(|name| place.info.object_of(name.id)).filter_map(|var| {
        match *place.types.kind(place.type_of(var)) {
            TypeKind::Pointer(ty) if place.name(var) != "_" => Some((var, ty)),
            _ => None,
        }
    })
}

/// The closing brace of a struct that this package declares over several lines.
fn end_of_struct(place: &Place, ty: TypeId) -> Option<Pos> {
    let named = place.types.named(ty).filter(|it| it.package == Some(place.package()) && it.params.is_empty())?;
    let decls = place.hunter.program.checker().files(place.package()).into_iter().flat_map(|file| file.decls);
    let mut specs = decls.flat_map(|decl| if let Decl::Type(specs) = decl { *specs } else { &[] });
    let spec = specs.find(|spec| spec.name.name == named.name && matches!(spec.ty.kind, ExprKind::StructType(_)))?;
    let closing = Pos(spec.ty.span.end.0 - 1);
    (place.hunter.line_text(closing)?.trim() == "}").then_some(closing)
}

/// Whether one owner comes by here again and again: functions that all have it call `func` from a loop, from itself or
/// as a state of a machine. One of them must write to the owner already, or it may well be shared by goroutines.
fn makes_many<'a>(place: &Place<'_, 'a>, func: &'a FuncDecl<'a>, ty: TypeId) -> bool {
    let in_loop = |node| place.syntax.loops_around(node).next().is_some();
    let (mut chain, mut next, mut repeats, mut writes) = (vec![func], 0, in_loop(place.node), false);
    while let Some(&callee) = chain.get(next) {
        let mut own = owners(place, callee).filter(|&(_, held)| held == ty).flat_map(|(var, _)| place.uses(var));
        writes |= own.any(|it| place.outer(it).is_some_and(|field| place.is_assigned(field)));
        for mention in place.info.object_of(callee.name.id).into_iter().flat_map(|object| place.uses(object)) {
            let Some(Node::Func(caller)) = place.function_of(Node::Expr(mention)) else { continue };
            if owners(place, caller).any(|(_, held)| held == ty) {
                let is_state = place
                    .holder(mention)
                    .is_some_and(|it| matches!(it.kind, StmtKind::Assign { .. } | StmtKind::Return(_)));
                repeats |= in_loop(Node::Expr(mention)) || caller.id == func.id || is_state;
                chain.extend(chain.iter().all(|known| known.id != caller.id).then_some(caller));
            }
        }
        next += 1;
    }
    repeats && writes
}
