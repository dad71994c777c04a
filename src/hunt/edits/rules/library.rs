//! Calls the function of the standard library that does the same without the allocation.

use goesc_check::{Basic, TypeId, TypeKind};
use goesc_ir::SiteKind;
use goesc_syntax::Span;
use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, UnaryOp};

use super::formatting::{memory_writer, scratch_for, sole_effect};
use crate::hunt::edits::draft::{Draft, KEPT_BREAK};
use crate::hunt::edits::naming::unused_name;
use crate::hunt::edits::place::{Call, Place};
use crate::hunt::syntax::Node;

/// `var target T; if errors.As(err, &target)` becomes `if target, ok := errors.AsType[T](err); ok`.
pub fn as_type(place: &Place) -> Option<Draft> {
    let declared = place.own_declaration().filter(|it| it.value.is_none())?;
    let address = place
        .outer(place.uses(declared.var).next()?)
        .filter(|it| matches!(it.kind, ExprKind::Unary { op: UnaryOp::Address, .. }))?;
    let call = place.call_of(place.outer(address)?, "errors.As")?;
    let (name, ok, next) = (place.name(declared.var), place.fresh_name("ok"), place.list_of(declared.stmt)?.1.first()?);
    let is_leading = |stmt: &Stmt| match stmt.kind {
        StmtKind::If(it) => {
            it.init.is_none()
                && place.text_of(Span::new(it.condition.span.start, call.expr.span.start)).chars().all(|c| c == '!')
        }
        _ => place.stmt_led_by(call.expr).is_some_and(|it| it.id == stmt.id),
    };
    (next.span.contains(call.expr.pos) && is_leading(next)).then_some(())?;
    let target = if place.uses(declared.var).count() > 1 { name } else { "_" };
    let found = format!("{target}, {ok} := errors.AsType[{}]({})", place.text(declared.ty?), place.text(&call.args[0]));
    let draft = Draft::new("Have errors.AsType return the error, so that nothing points to the variable.")
        .since(26, "errors.AsType");
    let has_comment = place.text_of(Span::new(declared.stmt.span.end, next.span.start)).contains('/');
    let draft = match next.kind {
        StmtKind::If(it) if !has_comment && place.uses(declared.var).all(|mention| next.span.contains(mention.pos)) => {
            draft.replace(Span::new(declared.stmt.span.start, it.condition.span.start), format!("if {found}; "))
        }
        _ => draft.replace(declared.stmt.span, found),
    };
    Some(draft.replace(call.expr.span, ok))
}

/// A call such as `logger.Info(message, key, value)`.
struct Logging<'a> {
    call: Call<'a>,
    level: String,
    context: String,
    /// The message, and the keys and values.
    args: &'a [Expr<'a>],
}

fn logging<'a>(place: &Place<'_, 'a>) -> Option<Logging<'a>> {
    let call = place.library_call().filter(|call| !call.is_spread && place.kind() == Some(SiteKind::Box))?;
    let name = call.name.strip_prefix("log/slog.")?.trim_start_matches("Logger.");
    let level = name.trim_end_matches("Context");
    let (context, args) = match name == level {
        true => ("context.Background()".to_owned(), call.args),
        false => (place.text(call.args.first().filter(|it| place.is_pure(it))?), &call.args[1..]),
    };
    let level = ["Debug", "Info", "Warn", "Error"].contains(&level).then(|| format!("slog.Level{level}"))?;
    Some(Logging { call, level, context, args })
}

/// `slog.Info("sent", "bytes", n)` becomes `slog.LogAttrs(ctx, slog.LevelInfo, "sent", slog.Int("bytes", n))`.
pub fn log_attrs(place: &Place) -> Option<Draft> {
    let Logging { call, level, context, args } = logging(place)?;
    let (message, pairs) = args.split_first()?;
    let mut words = vec![context, level, place.text(message)];
    let mut pairs = pairs.iter();
    while let Some(key) = pairs.next() {
        if place.type_text(place.ty(key)) == "slog.Attr" {
            words.push(place.text(key));
            continue;
        }
        let value = pairs.next().filter(|_| place.ty(key) == TypeId::STRING)?;
        let maker = match place.type_text(place.ty(value)).as_str() {
            "string" => "String",
            "int" => "Int",
            "int64" => "Int64",
            "uint64" => "Uint64",
            "float64" => "Float64",
            "bool" => "Bool",
            "time.Duration" => "Duration",
            "time.Time" => "Time",
            _ if value.id == place.node.id() => return None,
            _ => "Any",
        };
        words.push(format!("slog.{maker}({}, {})", place.text(key), place.text(value)));
    }
    let logger = call.receiver.map_or("slog".to_owned(), |it| place.text(it));
    let draft = Draft::new("Log typed attributes, which need no box.").importing("context").importing("log/slog");
    Some(draft.replace(call.expr.span, format!("{logger}.LogAttrs({})", words.join(", "))))
}

/// A debug message's operands are boxed only if it will be logged.
pub fn ask_if_enabled(place: &Place) -> Option<Draft> {
    let Logging { call, level, context, args } = logging(place).filter(|it| it.level == "slog.LevelDebug")?;
    let stmt = sole_effect(place, call.expr).filter(|_| call.receiver.is_none_or(|it| place.is_pure(it)))?;
    let is_guard = |node: Node| matches!(node.stmt().map(|it| it.kind), Some(StmtKind::If(it)) if place.text(it.condition).contains(".Enabled("));
    let logger = call.receiver.map_or("slog.Default()".to_owned(), |it| place.text(it));
    let draft = Draft::new("Ask first whether the level is on.").importing("context").importing("log/slog");
    let draft = draft
        .replace(stmt.span, format!("if {logger}.Enabled({context}, {level}) {{\n\t{}\n}}", place.text(call.expr)))
        .seldom();
    let draft = draft.provided("The level is mostly off.");
    let draft = draft.provided_if(
        !args.iter().all(|it| place.is_pure(it)),
        "Nothing depends on the calls in the operands being made.",
    );
    (!place.syntax.outwards(place.node).any(is_guard)).then_some(draft)
}

/// `binary.Write(&b, order, n)` becomes `b.Write(order.AppendUint32(…, n))`, or `binary.Append` for other data.
pub fn append_binary(place: &Place) -> Option<Draft> {
    let call = place.library_call().filter(|call| call.name == "encoding/binary.Write")?;
    let [writer, order, data] = call.args else { return None };
    let (stmt, name) = (sole_effect(place, call.expr)?, memory_writer(place, writer)?);
    let scratch = scratch_for(place, writer, &name);
    let draft =
        Draft::new("Append the bytes to a buffer that is there already, where binary.Write makes one for each call.");
    let unsigned = match place.types.basic(place.ty(data)) {
        Some(Basic::Int16 | Basic::Uint16) => TypeId::UINT16,
        Some(Basic::Int32 | Basic::Uint32) => TypeId::UINT32,
        Some(Basic::Int64 | Basic::Uint64) => TypeId::UINT64,
        // Its buffer escapes, so it must be the writer's own.
        _ if place.is_library_call() => {
            let (encoded, err) = (place.fresh_name("encoded"), place.fresh_name("err"));
            let append =
                format!("binary.Append({name}.AvailableBuffer(), {}, {})", place.text(order), place.text(data));
            let lines = format!("if {encoded}, {err} := {append}; {err} == nil {{\n\t{name}.Write({encoded})\n}}");
            return Some(draft.replace(stmt.span, lines).since(23, "binary.Append"));
        }
        _ => return None,
    };
    let (bits, value) = (8 * place.types.size_of(unsigned), place.text_as(data, unsigned));
    Some(
        draft
            .replace(stmt.span, format!("{name}.Write({}.AppendUint{bits}({scratch}, {value}))", place.text(order)))
            .since(19, "AppendUint32"),
    )
}

/// `sort.Slice(s, func(i, j int) bool { return s[i].key < s[j].key })` becomes `slices.SortFunc` with `cmp.Compare`.
pub fn sort_func(place: &Place) -> Option<Draft> {
    let call = place.library_call()?;
    let sorter = match call.name.as_str() {
        "sort.Slice" => "SortFunc",
        "sort.SliceStable" => "SortStableFunc",
        _ => return None,
    };
    let [slice, Expr { kind: ExprKind::FuncLit { signature, body }, .. }] = call.args else { return None };
    let [Stmt { kind: StmtKind::Return([less]), .. }] = body.stmts else { return None };
    let (low, high) = match less.kind {
        ExprKind::Binary { op: BinaryOp::Lt, left, right } => (left, right),
        ExprKind::Binary { op: BinaryOp::Gt, left, right } => (right, left),
        _ => return None,
    };
    // NaN is ordered by cmp.Compare, and not by <.
    place
        .types
        .basic(place.ty(low))
        .filter(|basic| !basic.is_float() && place.is_pure(less) && place.is_pure(slice))?;
    let TypeKind::Slice(elem) = *place.shape(slice) else { return None };
    let is_outside =
        |it: &&Expr| place.info.object_of(it.id).is_some_and(|var| !signature.span.contains(place.declared_at(var)));
    let is_taken = |name: &str| place.exprs_in(less.span).filter(is_outside).any(|it| place.text(it) == name);
    let (list, names) = (place.text(slice), ["a", "b"].map(|wish| unused_name(wish, is_taken)));
    let indices: Vec<_> = signature.params.iter().flat_map(|field| field.names).collect();
    let key = |side: &Expr| {
        let (mut text, mut copied) = (String::new(), side.span.start);
        for mention in place.exprs_in(side.span) {
            let Some(which) = indices
                .iter()
                .position(|it| place.info.object_of(it.id) == place.local(mention) && place.local(mention).is_some())
            else {
                continue;
            };
            let element = place
                .outer(mention)
                .filter(|it| matches!(it.kind, ExprKind::Index { base, .. } if place.text(base) == list))?;
            text += &(place.text_of(Span::new(copied, element.span.start)) + names.get(which)?);
            copied = element.span.end;
        }
        Some(text + &place.text_of(Span::new(copied, side.span.end)))
    };
    let compare = format!(
        "func({} {}) int {{ return cmp.Compare({}, {}) }}",
        names.join(", "),
        place.type_text(elem),
        key(low)?,
        key(high)?
    );
    let draft = Draft::new(format!("Sort with slices.{sorter}, which needs no interface."))
        .importing("cmp")
        .importing("slices");
    Some(draft.replace(call.expr.span, format!("slices.{sorter}({list}, {compare})")).since(21, "package slices"))
}

/// A `sync.Pool` of slices holds pointers to them, which `Put` needn't box.
pub fn pool_a_pointer(place: &Place) -> Option<Draft> {
    let boxed = place.site(SiteKind::Box).filter(|it| matches!(place.shape(it), TypeKind::Slice(_)))?;
    let receiver = place.library_call().filter(|call| call.name == "sync.Pool.Put")?.receiver?;
    let pool = place.info.object_of(receiver.id).filter(|&pool| !place.is_named_elsewhere(place.name(pool)))?;
    (!place.name(pool).starts_with(char::is_uppercase)).then_some(())?;
    let (ty, pointer) = (place.type_text(place.ty(boxed)), |node| place.fresh_name_in(node, "pooled"));
    let mut draft = Draft::new("Pool a pointer to the slice: the slice itself is copied to the heap by each Put.");

    // The pool's `New` is the first function after its name.
    let rest = Span::new(
        place.declared_at(pool),
        place.hunter.sources().file(place.hunter.sources().file_at(place.declared_at(pool))?).span().end,
    );
    let literal = place.exprs_in(rest).find(|it| matches!(it.kind, ExprKind::Composite { .. }))?;
    let is_its_value = !place.text_of(Span::new(rest.start, literal.pos)).contains(KEPT_BREAK);
    let [Stmt { kind: StmtKind::Return([made]), span, .. }] = place.stmts_in(literal.span).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    (is_its_value && place.ty(made) == place.ty(boxed)).then_some(())?;
    let is_one_line = place.hunter.line_text(span.start)?.contains("func");
    draft = draft
        .replace(*span, format!("made := {}{}return &made", place.text(made), if is_one_line { "; " } else { "\n" }))
        .seldom();

    // Each Put must follow the one Get of its own function, whose pointer it hands back.
    let mut got = Vec::new();
    for mention in place.uses(pool) {
        let call = place.call(place.outer(place.outer(mention)?)?)?;
        let function = place.function_of(Node::Expr(mention))?.id();
        let name = pointer(Node::Expr(mention));
        if call.name == "sync.Pool.Get" && !got.contains(&function) {
            let asserted = place
                .outer(call.expr)
                .filter(|it| place.ty(it) == place.ty(boxed) && !place.info.is_comma_ok(it.id))?;
            draft = draft.before(place.stmt_led_by(asserted)?, format!("{name} := {}.(*{ty})", place.text(call.expr)));
            let is_operand = place.outer(asserted).is_some();
            draft = draft.replace(asserted.span, if is_operand { format!("(*{name})") } else { format!("*{name}") });
            got.push(function);
        } else {
            let slice = call.args.first().filter(|it| place.ty(it) == place.ty(boxed) && place.is_pure(it))?;
            let stmt = place.holder(call.expr).filter(|it| place.list_of(it).is_some())?;
            draft = draft.before(stmt, format!("*{name} = {}", place.text(slice))).replace(slice.span, name);
        }
    }
    Some(draft.provided("Each Get is followed by at most one Put."))
}
