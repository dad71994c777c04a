//! The ways in which a command ends without running a program.

use std::io;
use std::path::Path;

/// Either ends the command with status 1.
#[derive(Debug)]
pub enum Failure {
    /// Errors in Go source, which have been printed.
    Reported,
    /// Anything else, as a message to print.
    Message(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

/// `path: no such file or directory`
pub fn describe(path: &Path, error: &io::Error) -> String {
    let text = error.to_string();
    format!("{}: {}", path.display(), text.split(" (os error").next().unwrap_or(&text).to_lowercase())
}
