//! What is wrong with a Go program, as data. The root package draws it.

use crate::{SourceMap, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The position reported is the span's start.
    pub span: Span,
    pub notes: Vec<Note>,
    /// A suggested fix.
    pub help: Option<String>,
}

/// Another place that bears on an error, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub message: String,
    /// [`Span::NONE`] for a remark about no place.
    pub span: Span,
}

impl Diagnostic {
    pub fn new(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { message: message.into(), span: span.into(), notes: Vec::new(), help: None }
    }

    #[must_use]
    pub fn with_note(mut self, span: impl Into<Span>, message: impl Into<String>) -> Self {
        self.notes.push(Note { message: message.into(), span: span.into() });
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// `file:line:column: message`, then an indented line for each note and for the help.
    pub fn to_text(&self, sources: &SourceMap) -> String {
        let located = |span: Span, message: &str| match span.start.is_known() {
            true => format!("{}: {message}", sources.location(span.start)),
            false => message.to_owned(),
        };
        let mut lines = vec![located(self.span, &self.message)];
        lines.extend(self.notes.iter().map(|note| located(note.span, &note.message)));
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        lines.join("\n\t")
    }
}
