//! Does without `fmt`, and without strings that are made only to be copied.

use goesc_check::{TypeId, quote};
use goesc_ir::SiteKind;
use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, UnaryOp};

use crate::hunt::edits::draft::Draft;
use crate::hunt::edits::naming::words_in;
use crate::hunt::edits::place::{Call, Place};
use crate::hunt::syntax::Node;

/// Room for any number or time, and for most short texts.
const SCRATCH: &str = "make([]byte, 0, 64)";

/// A part of a text, as Go source.
enum Piece {
    String(String),
    Bytes(String),
    /// A call that makes a string, and the function and further arguments that append the same.
    Formatted {
        string: String,
        append: String,
        args: String,
    },
}

impl Piece {
    fn formatted(suffix: &str, args: String) -> Self {
        Self::Formatted {
            string: format!("strconv.Format{suffix}({args})"),
            append: format!("strconv.Append{suffix}"),
            args,
        }
    }

    fn as_string(&self) -> String {
        match self {
            Self::String(string) | Self::Formatted { string, .. } => string.clone(),
            Self::Bytes(bytes) => format!("string({bytes})"),
        }
    }

    fn appended_to(&self, buffer: &str) -> String {
        match self {
            Self::String(text) | Self::Bytes(text) => format!("append({buffer}, {text}...)"),
            Self::Formatted { append, args, .. } => format!("{append}({buffer}, {args})"),
        }
    }
}

/// `fmt.Sprintf("%s=%d", key, n)` becomes `key + "=" + strconv.Itoa(n)`.
pub fn concatenate(place: &Place) -> Option<Draft> {
    let (call, pieces) = sprint(place).filter(|(_, pieces)| numbers(pieces) < 2)?;
    let sum = pieces.iter().map(Piece::as_string).collect::<Vec<_>>().join(" + ");
    let binds_tighter = |outer: &Expr| matches!(outer.kind, ExprKind::Index { base, .. } | ExprKind::Slice { base, .. } if base.id == call.expr.id);
    let sum = if place.outer(call.expr).is_some_and(binds_tighter) { format!("({sum})") } else { sum };
    Some(
        Draft::new("Build the string without fmt, which boxes each operand.")
            .replace(call.expr.span, sum)
            .importing("strconv"),
    )
}

/// With several numbers, each would be a string of its own. They are appended to a buffer in the frame.
pub fn build_in_buffer(place: &Place) -> Option<Draft> {
    let (call, pieces) =
        sprint(place).filter(|(call, pieces)| numbers(pieces) >= 2 && call.args.iter().all(|it| place.is_pure(it)))?;
    let (stmt, buffer) = (place.stmt_led_by(call.expr)?, place.fresh_name("text"));
    let appends: String = pieces.iter().map(|piece| format!("\n{buffer} = {}", piece.appended_to(&buffer))).collect();
    let draft = Draft::new("Build the text on the stack, without fmt, and make one string of it.").importing("strconv");
    Some(
        draft
            .before(stmt, format!("{buffer} := {SCRATCH}{appends}"))
            .replace(call.expr.span, format!("string({buffer})")),
    )
}

/// `fmt.Fprintf(&b, "%s=", key)` and `b.WriteString(key + "=")` become a write for each piece.
pub fn write_pieces(place: &Place) -> Option<Draft> {
    let printed = place.library_call().filter(|call| call.name.starts_with("fmt.Fprint"));
    let (call, writer, pieces) = match printed {
        Some(call) => {
            let (writer, args) = call.args.split_first()?;
            let pieces = printed_pieces(place, &call, args)?;
            (call, writer, pieces)
        }
        None => {
            let text = made_text(place)?;
            let call = place.call(place.outer(text)?).filter(|call| call.name.ends_with(".WriteString"))?;
            let writer = call.receiver.or(call.args.first())?;
            (call, writer, pieces(place, text))
        }
    };
    let (stmt, name) = (sole_effect(place, call.expr)?, memory_writer(place, writer)?);
    // An operand such as `b.Len()` would see the pieces before it.
    (words_in(&place.text(call.expr), &name).count() == 1).then_some(())?;
    let write = |piece: &Piece| match piece {
        Piece::String(text) => format!("{name}.WriteString({text})"),
        Piece::Bytes(bytes) => format!("{name}.Write({bytes})"),
        Piece::Formatted { .. } => format!("{name}.Write({})", piece.appended_to(&scratch_for(place, writer, &name))),
    };
    let draft =
        Draft::new("Write the pieces one by one, so that nothing is boxed or joined first.").importing("strconv");
    let has_calls = place
        .exprs_in(call.expr.span)
        .skip(1)
        .any(|it| matches!(it.kind, ExprKind::Call { .. }) && !place.is_pure(it) && place.call(it).is_none());
    let draft = draft.replace(stmt.span, pieces.iter().map(write).collect::<Vec<_>>().join("\n"));
    Some(draft.provided_if(has_calls, format!("The calls in the operands don't use `{name}`.")))
}

/// `append(b, strconv.Itoa(n)...)` becomes `strconv.AppendInt(b, int64(n), 10)`.
pub fn append_pieces(place: &Place) -> Option<Draft> {
    let text = made_text(place)?;
    let call = place.call_of(place.outer(text)?, "append").filter(|call| call.is_spread)?;
    let (buffer, pieces) = (call.args.first().filter(|it| place.ty(it) == TypeId::BYTES)?, pieces(place, text));
    let name = place.text(buffer);
    let draft = Draft::new("Append the pieces directly, with no string in between.").importing("strconv");
    let is_update = |stmt: &&Stmt| {
        matches!(stmt.kind, StmtKind::Assign { targets: [target], .. } if place.text(target) == name)
            && place.list_of(stmt).is_some()
    };
    let reads_buffer = place.exprs_in(text.span).any(|it| place.text(it) == name);
    Some(match place.holder(call.expr).filter(is_update).filter(|_| place.is_pure(buffer) && !reads_buffer) {
        Some(stmt) => {
            let lines: Vec<_> = pieces.iter().map(|piece| format!("{name} = {}", piece.appended_to(&name))).collect();
            draft.replace(stmt.span, lines.join("\n"))
        }
        None => draft.replace(call.expr.span, pieces.iter().fold(name, |buffer, piece| piece.appended_to(&buffer))),
    })
}

/// The statement that is just this call, and drops its results.
pub(super) fn sole_effect<'a>(place: &Place<'_, 'a>, call: &Expr) -> Option<&'a Stmt<'a>> {
    place.holder(call).filter(|stmt| matches!(stmt.kind, StmtKind::Expr(_)) && place.list_of(stmt).is_some())
}

/// The text by which to call methods of `writer`, if that only gathers bytes. Several writes are then as good as one.
pub(super) fn memory_writer(place: &Place, writer: &Expr) -> Option<String> {
    let writer = if let ExprKind::Unary { op: UnaryOp::Address, operand } = writer.kind { operand } else { writer };
    let is_known = matches!(writer_type(place, writer)?.as_str(), "bytes.Buffer" | "strings.Builder" | "bufio.Writer");
    (is_known && place.is_pure(writer)).then(|| place.operand(writer))
}

/// What a `bufio.Writer` is given escapes, so it has to lend its own room.
pub(super) fn scratch_for(place: &Place, writer: &Expr, name: &str) -> String {
    let is_buffered = writer_type(place, writer).is_some_and(|name| name == "bufio.Writer");
    if is_buffered { format!("{name}.AvailableBuffer()") } else { SCRATCH.to_owned() }
}

fn writer_type(place: &Place, writer: &Expr) -> Option<String> {
    let ty = place.ty(writer);
    let named = place.types.named(ty).or_else(|| place.types.named(place.types.elem(ty)?))?;
    Some(format!("{}.{}", place.types.package(named.package?).path, named.name))
}

fn numbers(pieces: &[Piece]) -> usize {
    pieces.iter().filter(|piece| matches!(piece, Piece::Formatted { .. })).count()
}

fn sprint<'a>(place: &Place<'_, 'a>) -> Option<(Call<'a>, Vec<Piece>)> {
    let call = place.library_call().filter(|call| call.name.starts_with("fmt.Sprint"))?;
    let pieces = printed_pieces(place, &call, call.args)?;
    Some((call, pieces))
}

/// The whole expression whose string the place makes, or helps to make.
fn made_text<'a>(place: &Place<'_, 'a>) -> Option<&'a Expr<'a>> {
    let own = place.site(SiteKind::Concat).or(place.site(SiteKind::StringConversion));
    let mut text = own.or_else(|| Some(place.library_call()?.expr))?;
    while let Some(sum) = place.outer(text).filter(|it| matches!(it.kind, ExprKind::Binary { op: BinaryOp::Add, .. })) {
        text = sum;
    }
    let is_taken_apart = !matches!(&pieces(place, text)[..], [Piece::String(same)] if *same == place.text(text));
    (place.ty(text) == TypeId::STRING && is_taken_apart).then_some(text)
}

/// The pieces of a string.
fn pieces<'a>(place: &Place<'_, 'a>, text: &'a Expr<'a>) -> Vec<Piece> {
    let of_call = |call: Call<'a>| {
        let args = call.args.iter().map(|it| place.text(it)).collect::<Vec<_>>().join(", ");
        let formatted = |append: String, args| Some(vec![Piece::Formatted { string: place.text(text), append, args }]);
        match call.name.as_str() {
            "fmt.Sprintf" | "fmt.Sprint" | "fmt.Sprintln" => printed_pieces(place, &call, call.args),
            "strconv.Itoa" => Some(vec![operand(place, b'd', call.args.first()?)?]),
            "strconv.Quote" => formatted("strconv.AppendQuote".to_owned(), args),
            "time.Time.Format" => formatted(format!("{}.AppendFormat", place.text(call.receiver?)), args),
            name => formatted(
                format!("strconv.Append{}", name.strip_prefix("strconv.Format").filter(|&it| it != "Complex")?),
                args,
            ),
        }
    };
    let split = match text.kind {
        _ if place.string(text).is_some() => None,
        ExprKind::Binary { left, right, .. } => {
            Some([left, right].into_iter().flat_map(|it| pieces(place, it)).collect())
        }
        _ => match place.converted(text).filter(|it| place.ty(it) == TypeId::BYTES) {
            Some(bytes) => Some(vec![Piece::Bytes(place.text(bytes))]),
            None => place.call(text).and_then(of_call),
        },
    };
    split.unwrap_or_else(|| vec![Piece::String(place.text(text))])
}

/// What a function of `fmt` prints for `args`. `None` if that takes more than `strconv` can do alike.
fn printed_pieces(place: &Place, call: &Call, args: &[Expr]) -> Option<Vec<Piece>> {
    let is_string = |arg: &Expr| place.hunter.is_string(place.ty(arg));
    let (format, args) = match &call.name {
        _ if call.is_spread => return None,
        name if name.ends_with("printf") => (place.string(args.first()?)?.to_vec(), &args[1..]),
        name if name.ends_with("println") => ((vec!["%v"; args.len()].join(" ") + "\n").into_bytes(), args),
        // Print puts a space between operands if neither is a string.
        _ if args.windows(2).all(|pair| pair.iter().any(is_string)) => ("%v".repeat(args.len()).into_bytes(), args),
        _ => return None,
    };
    let (mut pieces, mut literal, mut args, mut bytes) = (Vec::new(), Vec::new(), args.iter(), format.into_iter());
    let flush = |literal: &mut Vec<u8>| (!literal.is_empty()).then(|| Piece::String(quote(&std::mem::take(literal))));
    while let Some(byte) = bytes.next() {
        match if byte == b'%' { bytes.next()? } else { b'%' } {
            b'%' => literal.push(byte),
            verb => {
                pieces.extend(flush(&mut literal));
                pieces.push(operand(place, verb, args.next()?)?);
            }
        }
    }
    pieces.extend(flush(&mut literal));
    (args.next().is_none() && !pieces.is_empty()).then_some(pieces)
}

fn operand(place: &Place, verb: u8, arg: &Expr) -> Option<Piece> {
    let ty = place.ty(arg);
    if ty == TypeId::BYTES && verb == b's' {
        return Some(Piece::Bytes(place.text(arg)));
    }
    let basic = place.types.basic(ty).filter(|_| !may_print_itself(place, ty))?;
    let base = match verb {
        b'd' | b'v' => 10,
        b'x' => 16,
        _ => 0,
    };
    Some(match verb {
        b's' | b'v' if basic.is_string() => Piece::String(place.text_as(arg, TypeId::STRING)),
        b'q' if basic.is_string() => {
            let args = place.text_as(arg, TypeId::STRING);
            Piece::Formatted {
                string: format!("strconv.Quote({args})"),
                append: "strconv.AppendQuote".to_owned(),
                args,
            }
        }
        b't' | b'v' if basic.is_boolean() => {
            Piece::String(format!("strconv.FormatBool({})", place.text_as(arg, TypeId::BOOL)))
        }
        _ if base == 10 && ty == TypeId::INT => {
            let (string, args) =
                (format!("strconv.Itoa({})", place.text(arg)), format!("int64({}), 10", place.text(arg)));
            Piece::Formatted { string, append: "strconv.AppendInt".to_owned(), args }
        }
        _ if base > 0 && basic.is_signed() => {
            Piece::formatted("Int", format!("{}, {base}", place.text_as(arg, TypeId::INT64)))
        }
        _ if base > 0 && basic.is_unsigned() => {
            Piece::formatted("Uint", format!("{}, {base}", place.text_as(arg, TypeId::UINT64)))
        }
        _ => return None,
    })
}

/// Whether a defined type may have a method that `fmt` would call.
fn may_print_itself(place: &Place, ty: TypeId) -> bool {
    place.types.named(ty).is_some() && printing_receivers(place, ty).is_none_or(|receivers| !receivers.is_empty())
}

/// The receivers, as written, of a defined type's methods that `fmt` calls. `None` unless the type is the user's.
fn printing_receivers(place: &Place, ty: TypeId) -> Option<Vec<String>> {
    let named = place.types.named(ty)?;
    let files = Some(place.hunter.program.checker().files(named.package?)).filter(|files| !files.is_empty())?;
    let receiver = |node: Node| match node {
        Node::Func(func) if matches!(func.name.name.as_str(), "String" | "Error" | "Format") => {
            Some(place.text(func.receiver?.ty))
        }
        _ => None,
    };
    let receivers = files.into_iter().flat_map(Node::roots).filter_map(receiver);
    Some(receivers.filter(|text| words_in(text, named.name.as_str()).next().is_some()).collect())
}

/// A value that prints itself, and that each round of a loop boxes, is printed through a pointer to one variable.
pub fn print_through_pointer(place: &Place) -> Option<Draft> {
    let (value, call) = (place.site(SiteKind::Box)?, place.library_call().filter(|call| !call.is_spread)?);
    let format = match call.name.as_str() {
        "fmt.Printf" | "fmt.Sprintf" => place.string(&call.args[0])?,
        "fmt.Fprintf" | "fmt.Appendf" => place.string(&call.args[1])?,
        _ => return None,
    };
    // Other verbs would show that it is a pointer, and a pointer may have more methods.
    let mut verbs = format.split(|&byte| byte == b'%').skip(1).map(|rest| rest.strip_prefix(b"+").unwrap_or(rest));
    let receivers = printing_receivers(place, place.ty(value))?;
    let prints_alike = verbs.all(|rest| matches!(rest.first(), Some(b'v' | b's')))
        && !receivers.is_empty()
        && receivers.iter().all(|receiver| !receiver.starts_with('*'));
    let (looping, stmt, name) =
        (place.innermost_loop(place.node)?, place.stmt_led_by(value)?, place.fresh_name("shown"));
    let draft = Draft::new("Print it through a pointer to one variable, where each round boxes a copy.")
        .before(looping, format!("var {name} {}", place.type_text(place.ty(value))))
        .seldom()
        .before(stmt, format!("{name} = {}", place.text(value)))
        .replace(value.span, format!("&{name}"));
    // A pointer to a struct also has the pointer methods of its embedded fields.
    let embeds = place.types.fields(place.ty(value)).iter().any(|field| field.embedded);
    (prints_alike && !embeds && !place.is_conditional_in(place.node, looping.span)).then_some(draft)
}
