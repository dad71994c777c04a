//! Gives slices and maps their room at once, and in the frame where they don't escape.

use goesc_check::{ObjectId, TypeId, TypeKind};
use goesc_ir::SiteKind;
use goesc_syntax::Span;
use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};

use crate::hunt::Demand;
use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::place::{Declaration, Place};
use crate::hunt::syntax::Node;

/// An array in the frame is zeroed on each call, so it is kept small unless a run has shown the need.
const USUAL_ELEMENTS: u64 = 64;
const USUAL_BYTES: u64 = 1024;
const MOST_BYTES: u64 = 4096;

/// How often a loop goes round at most, as Go source of type `int`.
struct Rounds<'a> {
    text: String,
    /// What that text reads.
    source: &'a Expr<'a>,
    constant: Option<i128>,
    may_be_negative: bool,
}

/// A slice that a counted loop appends to gets its room before the loop.
pub fn room_for_loop(place: &Place) -> Option<Draft> {
    let (slice, values) = appended(place)?;
    let looping = place.innermost_loop(place.node)?;
    let rounds = rounds(place, looping)?;
    let name = place.text(slice);
    let others = place.exprs_in(looping.span).filter(|it| place.is_written(it) && place.text(it) == name).count();
    let is_same_slice = place.exprs_in(slice.span).filter(|it| place.local(it).is_some()).all(|it| {
        let var = place.local(it).expect("it has been filtered");
        !looping.span.contains(place.declared_at(var))
            && (it.id == slice.id
                || !place.uses(var).any(|other| looping.span.contains(other.pos) && place.is_assigned(other)))
    });
    let is_plain =
        place.exprs_in(slice.span).all(|it| matches!(it.kind, ExprKind::Name(_) | ExprKind::Selector { .. }));
    let empty = place.local(slice).and_then(|var| empty_slice(place, var));
    let starts_empty = empty.is_some_and(|it| {
        !place.uses(it.var).any(|mention| mention.pos < looping.span.start && place.is_written(mention))
    });
    // A slice from elsewhere may have its room already. One that stays in the frame is better off with a constant.
    let pays =
        if starts_empty { !place.paths.is_empty() || rounds.constant.is_some() } else { place.usual_bytes.is_some() };
    if others > 1 || !is_same_slice || !is_plain || !pays || rounds.constant.is_some_and(|count| count < 2) {
        return None;
    }
    let count = if rounds.may_be_negative { format!("max({}, 0)", rounds.text) } else { rounds.text.clone() };
    let count = if values > 1 {
        format!("{values}*{}", if count.contains(' ') { format!("({count})") } else { count })
    } else {
        count
    };
    let may_skip = place.is_conditional_in(place.node, looping.span)
        || place.stmts_in(looping.span).any(|it| matches!(it.kind, StmtKind::Continue(_) | StmtKind::Break(_)));
    let draft = Draft::new(format!("Give `{name}` its room once, before the loop."))
        .provided_if(may_skip, "Most rounds of the loop append: otherwise the room is wasted.");
    let fresh = empty.filter(|declared| {
        is_untouched_between(place, declared, looping, rounds.source)
            && (declared.value.is_some() || rounds.constant.is_some() && !may_skip)
    });
    Some(match fresh {
        Some(declared) => draft
            .replace(declared.stmt.span, format!("{name} := make({}, 0, {count})", place.type_text(place.ty(slice))))
            .seldom(),
        // Unlike make, Grow leaves a nil slice nil if there is nothing to add.
        None => draft
            .before(looping, format!("{name} = slices.Grow({name}, {count})"))
            .seldom()
            .importing("slices")
            .since(21, "slices.Grow"),
    })
}

/// A slice that starts empty and doesn't escape starts with an array in the frame.
pub fn room_in_frame(place: &Place) -> Option<Draft> {
    let append = place.call_of(place.site(SiteKind::Append).filter(|_| place.paths.is_empty())?, "append")?;
    let slice = append.args.first()?;
    let declared = empty_slice(place, place.local(slice)?)?;
    let (name, room) = (place.name(declared.var), room(place, place.ty(slice), 4)?);
    // With room to spare, two appends to the same slice would overwrite each other.
    let is_forked = place.uses(declared.var).filter_map(|it| place.call_of(place.outer(it)?, "append").filter(|call| call.args[0].id == it.id)).any(|call| {
        !matches!(place.holder(call.expr).map(|it| it.kind), Some(StmtKind::Assign { targets: [target], .. }) if place.text(target) == name)
    });
    let may_see_nil = place.uses(declared.var).any(|it| match place.outer(it) {
        Some(outer) => {
            !matches!(outer.kind, ExprKind::Index { .. })
                && place.call(outer).is_none_or(|call| call.name.contains('.'))
        }
        None => !place.is_assigned(it) && !matches!(place.holder(it).map(|stmt| stmt.kind), Some(StmtKind::Range(_))),
    });
    let draft = Draft::new(format!(
        "Start `{name}` with room for {room} on the stack. Past that, append uses the heap as before."
    ));
    let draft =
        draft.replace(declared.stmt.span, format!("{name} := make({}, 0, {room})", place.type_text(place.ty(slice))));
    (!is_forked).then(|| {
        draft.provided_if(declared.value.is_none() && may_see_nil, format!("Nothing tells an empty `{name}` from nil."))
    })
}

/// A slice that a run has seen to double again and again starts larger.
pub fn first_room(place: &Place) -> Option<Draft> {
    let (slice, _) =
        appended(place).filter(|&(slice, values)| values == 1 && place.is_pure(slice) && !place.paths.is_empty())?;
    let size = place.types.size_of(place.types.elem(place.ty(slice)).filter(|&it| !place.types.has_params(it))?);
    // Arrays of one element would average no more than its size class, and those are at most a quarter apart.
    let usual = place
        .usual_bytes
        .filter(|&usual| 4 * usual > 5 * size.next_multiple_of(if size > 8 { 16 } else { 8 }) && usual <= MOST_BYTES)?;
    let (name, ty, room) = (
        place.text(slice),
        place.type_text(place.ty(slice)),
        (3 * usual / (2 * size.max(1))).next_power_of_two().max(4),
    );
    let stmt = place.stmt_led_by(place.node.expr()?)?;
    let draft = Draft::new(format!(
        "Start {} with room for {room}, since the run saw it grow more than once.",
        place.quote(slice)
    ));
    let draft = draft.before(stmt, format!("if cap({name}) == 0 {{\n\t{name} = make({ty}, 0, {room})\n}}")).seldom();
    Some(draft.provided("Nothing appends to a copy of the slice, which would now share its spare room."))
}

/// A map that a counted loop fills is made with that size.
pub fn size_hint(place: &Place) -> Option<Draft> {
    place.kind().filter(|&kind| kind == SiteKind::MapInsert)?;
    let ExprKind::Index { base: map, .. } = place.node.expr()?.kind else { return None };
    let (declared, looping) = (place.declaration(place.local(map)?)?, place.innermost_loop(place.node)?);
    let (rounds, made) = (rounds(place, looping)?, declared.value?);
    let ty = match made.kind {
        ExprKind::Composite { ty, elements: [] } => ty?,
        _ => place.call_of(made, "make").filter(|call| call.args.len() == 1)?.args.first()?,
    };
    let name = place.name(declared.var);
    let may_repeat =
        !matches!(looping.kind, StmtKind::Range(it) if matches!(place.shape(it.subject), TypeKind::Map { .. }));
    let draft = Draft::new(format!("Make `{name}` with its size, so that it needn't grow. That pays past 8 entries."))
        .provided_if(
            may_repeat || place.is_conditional_in(place.node, looping.span),
            "Most rounds of the loop add a new key: otherwise the room is wasted.",
        );
    (is_untouched_between(place, &declared, looping, rounds.source) && rounds.constant.is_none_or(|count| count > 8))
        .then(|| draft.replace(made.span, format!("make({}, {})", place.text(ty), rounds.text)).seldom())
}

/// `b := make([]T, n)` that doesn't escape takes an array in the frame, when `n` is small enough.
pub fn array_in_frame(place: &Place) -> Option<Draft> {
    let made = place.site(SiteKind::MakeSlice).filter(|_| place.demand() == Some(Demand::BySize))?;
    let (declared, call) = (place.own_declaration()?, place.call_of(made, "make")?);
    let (ty, len, cap) = (call.args.first()?, call.args.get(1)?, call.args.last()?);
    let (name, room) = (place.name(declared.var), room(place, place.ty(made), 2)?);
    let is_shadowing = place.exprs_in(made.span).any(|it| place.text(it) == name);
    let draft = Draft::new(format!("Take `{name}` from an array on the stack, when {room} elements are enough."))
        .replace(declared.stmt.span, format!("{name} := make({}, 0, {room})", place.text(ty)))
        .provided_if(
            place.usual_bytes.is_none(),
            format!("{} is mostly at most {room}; otherwise raise that number.", place.quote(cap)),
        );
    // As gofmt has it.
    let colon = if [len, cap].iter().any(|it| matches!(it.kind, ExprKind::Binary { .. })) { " : " } else { ":" };
    let (make, len, cap) = (place.text(made), place.text(len), place.text(cap));
    let bounds = format!("{colon}{len}{colon}{cap}");
    let choice =
        format!("if {cap} <= {room} {{\n\t{name} = {name}[{}]\n}} else {{\n\t{name} = {make}\n}}", bounds.trim_start());
    (call.args[1..].iter().all(|it| place.is_pure(it)) && !is_shadowing)
        .then(|| draft.after(place, declared.stmt, &choice).seldom())
}

/// The elements for an array in the frame: `margin` times what a run has measured, or else a guess.
fn room(place: &Place, slice: TypeId, margin: u64) -> Option<u64> {
    let elem = place.types.elem(slice).filter(|&elem| !place.types.has_params(elem))?;
    let size = place.types.size_of(elem).max(1);
    let room = match place.usual_bytes {
        Some(usual) if usual > MOST_BYTES / margin => return None,
        Some(usual) => (margin * usual).div_ceil(size).next_power_of_two(),
        None => USUAL_ELEMENTS.min(USUAL_BYTES / size),
    };
    (room > 1).then_some(room)
}

/// For `s = append(s, a, b)`, the `s` on the right, and how many values are added.
fn appended<'a>(place: &Place<'_, 'a>) -> Option<(&'a Expr<'a>, usize)> {
    let call = place.call_of(place.site(SiteKind::Append)?, "append").filter(|call| !call.is_spread)?;
    let StmtKind::Assign { targets: [target], .. } = place.holder(call.expr)?.kind else { return None };
    let (slice, values) = call.args.split_first()?;
    (place.text(target) == place.text(slice) && !values.is_empty()).then_some((slice, values.len()))
}

/// The declaration of a slice that starts with no room.
fn empty_slice<'a>(place: &Place<'_, 'a>, var: ObjectId) -> Option<Declaration<'a>> {
    let is_empty = |value: &'a Expr<'a>| match place.call_of(value, "make") {
        Some(call) => call.args[1..].iter().all(|size| place.integer(size) == Some(0)),
        None => matches!(value.kind, ExprKind::Composite { elements: [], .. }),
    };
    place.declaration(var).filter(|declared| declared.value.is_none_or(is_empty))
}

/// Whether the declaration leads straight to the loop, and `source` means the same at both.
fn is_untouched_between(place: &Place, declared: &Declaration, looping: &Stmt, source: &Expr) -> bool {
    let between = Span::new(declared.stmt.span.end, looping.span.start.max(declared.stmt.span.end));
    let is_in_same_list =
        place.list_of(declared.stmt).is_some_and(|(_, later)| later.iter().any(|it| it.id == looping.id));
    // A statement in between might test a pointer for nil, or change what `source` reads.
    let only_declares = place.stmts_in(between).all(|stmt| {
        place.declared_by(stmt).is_some_and(|it| {
            it.value.is_none_or(|value| place.is_pure(value) || place.call_of(value, "make").is_some())
        })
    });
    is_in_same_list
        && (only_declares || place.info.constant(source.id).is_some())
        && place.is_unchanged_in(source, declared.stmt.span.to(between))
        && !place.uses(declared.var).any(|it| between.contains(it.pos))
}

fn rounds<'a>(place: &Place<'_, 'a>, looping: &'a Stmt<'a>) -> Option<Rounds<'a>> {
    let up_to = |source: &'a Expr<'a>| {
        let constant = place.integer(source);
        let may_be_negative = constant.is_none() && place.call_of(source, "len").is_none();
        Rounds { text: place.text_as(source, TypeId::INT), source, constant, may_be_negative }
    };
    let rounds = match looping.kind {
        StmtKind::Range(it) => match place.shape(it.subject) {
            TypeKind::Basic(basic) if basic.is_integer() => up_to(it.subject),
            TypeKind::Slice(_) | TypeKind::Array { .. } | TypeKind::Map { .. } => Rounds {
                text: format!("len({})", place.text(it.subject)),
                source: it.subject,
                constant: None,
                may_be_negative: false,
            },
            _ => return None,
        },
        StmtKind::For(it) => {
            let counter = place
                .declared_by(it.init?)
                .filter(|it| it.value.and_then(|start| place.integer(start)) == Some(0))?
                .var;
            let ExprKind::Binary { op: BinaryOp::Lt, left, right } = it.condition?.kind else { return None };
            let steps = matches!(it.post?.kind, StmtKind::IncDec { target, op: BinaryOp::Add } if place.local(target) == Some(counter));
            let is_counted = steps && place.local(left) == Some(counter) && place.is_unchanged_in(left, it.body.span);
            (is_counted && place.is_unchanged_in(right, looping.span)).then(|| up_to(right))?
        }
        _ => return None,
    };
    // A bound that comes from outside may be huge, where the loop would stop early.
    let may_stop = place
        .syntax
        .within(looping.span)
        .filter_map(Node::stmt)
        .any(|it| matches!(it.kind, StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Goto(_)));
    let is_length = rounds.text.starts_with("len(");
    (place.is_pure(rounds.source) && (is_length || !may_stop)).then_some(rounds)
}
