//! An edit as a rule writes it, before it is laid out and tried.

use goesc_check::GoVersion;
use goesc_syntax::ast::Stmt;
use goesc_syntax::{Pos, Span};

use super::place::Place;
use crate::hunt::syntax::Node;

/// Stands for a line break in the user's own text, which is not to be indented again. Go source has no such character.
pub const KEPT_BREAK: &str = "\0";

#[derive(Default)]
pub struct Draft {
    pub summary: String,
    conditions: Vec<String>,
    pub changes: Vec<Change>,
    pub imports: Vec<&'static str>,
    /// The newest function of the library that it calls, and the version of Go that brought that.
    newest: Option<(GoVersion, &'static str)>,
}

/// `text` is written as if it began at the margin, with tabs.
pub struct Change {
    pub span: Span,
    pub text: String,
    /// The new code runs less often than the old, so what it allocates is not held against it.
    pub is_seldom_run: bool,
}

impl Draft {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.changes.push(Change { span, text: text.into(), is_seldom_run: false });
        self
    }

    pub fn insert(self, pos: Pos, text: impl Into<String>) -> Self {
        self.replace(pos.into(), text)
    }

    pub fn before(self, stmt: &Stmt, lines: impl Into<String>) -> Self {
        self.insert(stmt.span.start, lines.into() + "\n")
    }

    pub fn after(self, place: &Place, stmt: &Stmt, lines: &str) -> Self {
        self.insert(place.past_comment(stmt.span.end), format!("\n{lines}"))
    }

    /// Adds a declaration to the package, below the function. What it allocates is allocated once, or seldom.
    pub fn declare(self, place: &Place, lines: &str) -> Self {
        let end = match place.top() {
            Node::Func(func) => func.span.end,
            _ => place.end_of_file(),
        };
        self.insert(place.past_comment(end), format!("\n\n{lines}")).seldom()
    }

    /// Says so of the latest change.
    pub fn seldom(mut self) -> Self {
        self.changes.last_mut().expect("a change has been made").is_seldom_run = true;
        self
    }

    /// The import is added only if the new text turns out to name the package.
    pub fn importing(mut self, path: &'static str) -> Self {
        self.imports.push(path);
        self
    }

    pub fn since(mut self, version: GoVersion, function: &'static str) -> Self {
        self.newest = self.newest.max(Some((version, function)));
        self
    }

    /// Adds a sentence that the user must find to be true.
    pub fn provided(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    pub fn provided_if(self, is_needed: bool, condition: impl Into<String>) -> Self {
        if is_needed { self.provided(condition) } else { self }
    }

    pub fn conditions_at(&self, place: &Place) -> Vec<String> {
        let too_new = self.newest.filter(|&(version, _)| version > place.version());
        let words =
            too_new.map(|(version, function)| format!("You build with Go 1.{version} or later, which has {function}."));
        self.conditions.iter().cloned().chain(words).collect()
    }
}
