//! Reporting errors, and the words for what they mention.

mod expr_text;
mod suggest;

use goesc_syntax::{Diagnostic, Span};

pub(crate) use expr_text::expr_text;
pub(crate) use suggest::{same_but_for_case, with_guess};

use crate::expr::Operand;
use crate::{Checker, GoVersion, Mode, ObjectId, TypeId, TypeKind, TypeStyle};

/// Past this many, errors are of no use to anyone, and describing them could take long.
const MAX_ERRORS: usize = 500;

impl Checker<'_> {
    pub(crate) fn report(&mut self, mut error: Diagnostic) {
        // What involves an invalid type only follows from the error that made it so.
        let follows = !self.errors.is_empty() && error.message.contains(TypeKind::INVALID_NAME);
        if !follows && !self.has_enough_errors() {
            error.span = self.context.blame.unwrap_or(error.span);
            self.errors.push(error);
        }
    }

    pub(crate) fn has_enough_errors(&self) -> bool {
        self.errors.len() >= MAX_ERRORS
    }

    pub(crate) fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) {
        self.report(Diagnostic::new(span, message));
    }

    /// Reports an error, and gives the `None` that stands for a bad expression.
    pub(crate) fn fail<T>(&mut self, span: impl Into<Span>, message: impl Into<String>) -> Option<T> {
        self.error(span, message);
        None
    }

    /// Fails with the operand's description between two texts.
    pub(crate) fn refuse<T>(&mut self, before: &str, operand: &Operand, after: &str) -> Option<T> {
        self.fail(operand.expr.span, format!("{before}{}{after}", self.describe(operand)))
    }

    pub(crate) fn span_of(&self, object: ObjectId) -> Span {
        let object = &self.objects[object];
        if object.pos.is_known() {
            Span::new(object.pos, object.pos.plus(object.name.as_str().len()))
        } else {
            Span::NONE
        }
    }

    pub(crate) fn allows(&self, version: GoVersion) -> bool {
        self.context.trusted || self.files[&self.context.file].version >= version
    }

    /// Refuses a feature that is newer than the file's language version.
    pub(crate) fn require_version(&mut self, span: impl Into<Span>, version: GoVersion, feature: &str) {
        if self.allows(version) {
            return;
        }
        let file = &self.files[&self.context.file];
        let cause = match file.declares_version {
            true => format!("file declares //go:build go1.{}", file.version),
            false => format!("-lang was set to go1.{}; check go.mod", file.version),
        };
        self.error(span, format!("{feature} requires go1.{version} or later ({cause})"));
    }

    pub(crate) fn show(&self, ty: TypeId) -> String {
        self.types.display(ty, TypeStyle::Error(self.context.package))
    }

    /// Such as `x (variable of struct type T)`.
    pub(crate) fn describe(&self, operand: &Operand) -> String {
        let (text, ty) = (self.text(operand.expr), operand.ty);
        let value = operand.value.as_ref().map(ToString::to_string).filter(|value| *value != text);
        let value = value.map(|value| format!(" {value}")).unwrap_or_default();
        let what = match operand.mode {
            _ if ty == TypeId::UNTYPED_NIL => return text,
            Mode::NoValue => return format!("{text} (no value)"),
            Mode::Builtin => return format!("{text} (built-in)"),
            Mode::Type => return format!("{text} (type)"),
            Mode::Constant if ty.is_untyped() => return format!("{text} ({} constant{value})", self.show(ty)),
            _ if ty.is_untyped() => return format!("{text} ({} value)", self.show(ty)),
            Mode::Constant => "constant",
            Mode::Variable => "variable",
            Mode::MapIndex => "map index expression",
            Mode::CommaOk => "comma, ok expression",
            Mode::Value | Mode::Invalid => "value",
        };
        let name = self.show(ty);
        let ty = match (self.types.kind(ty), self.types.known_underlying(ty)) {
            (TypeKind::Param(param), _) => {
                format!("type {name} constrained by {}", self.show_constraint(self.types.param(*param).constraint))
            }
            (TypeKind::Named { .. }, Some(under)) => format!("{} type {name}", self.types.kind(under).noun()),
            _ if ty == TypeId::ANY && name == "any" => format!("interface type {name}"),
            _ => format!("type {name}"),
        };
        format!("{text} ({what}{value} of {ty})")
    }

    /// A constraint that is only a union is shown as one writes it in a list of type parameters.
    pub(crate) fn show_constraint(&self, constraint: TypeId) -> String {
        let text = self.show(constraint);
        match self.types.kind(constraint) {
            TypeKind::Interface(interface) if interface.methods.is_empty() && !interface.comparable => {
                text.strip_prefix("interface{").and_then(|text| text.strip_suffix('}')).unwrap_or(&text).to_owned()
            }
            _ => text,
        }
    }
}

impl TypeKind {
    const INVALID_NAME: &str = "invalid type";

    /// The word for types of this shape.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Basic(basic) => basic.name(),
            Self::Pointer(_) => "pointer",
            Self::Slice(_) => "slice",
            Self::Array { .. } => "array",
            Self::Map { .. } => "map",
            Self::Chan { .. } => "chan",
            Self::Struct(_) => "struct",
            Self::Func(_) => "func",
            Self::Interface(_) => "interface",
            Self::Tuple(_) => "tuple",
            Self::Named { .. } => "defined",
            Self::Param(_) => "type parameter",
        }
    }
}

/// Such as `1 value` or `2 values`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
