//! The ways in which a command ends without running a program.

use std::io;
use std::path::Path;

use crate::report;

/// Either ends the command with status 1.
#[derive(Debug)]
pub enum Failure {
    /// Errors in Go source, which have been printed.
    Reported,
    /// Anything else, as a message to print.
    Message(String),
}

impl Failure {
    /// Prints what is still to be said, and returns the exit status.
    pub fn report(self) -> i32 {
        if let Self::Message(message) = self {
            report::to_stderr(&report::printable(&format!("goesc: {message}\n")));
        }
        1
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

/// `path: no such file or directory`
pub fn describe(path: &Path, error: &io::Error) -> String {
    let is_missing = error.kind() == io::ErrorKind::NotFound;
    let text = if is_missing { "no such file or directory".to_owned() } else { error.to_string() };
    format!("{}: {}", path.display(), text.split(" (os error").next().unwrap_or(&text).to_lowercase())
}
