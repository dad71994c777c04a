//! The ways in which a command ends without running a program.

use std::io;
use std::path::Path;

use goesc_host::signals;

use crate::report;

#[derive(Debug)]
pub enum Failure {
    /// Errors in Go source, which have been printed.
    Reported,
    /// The reader of the output wants no more, as in `goesc explain ./... | head`.
    ReaderGone,
    /// Anything else, as a message to print.
    Message(String),
}

impl Failure {
    pub fn of_write(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderGone,
            _ => Self::Message(format!("cannot write {}", describe(path, error))),
        }
    }

    /// Prints what is still to be said, and returns the exit status.
    pub fn report(self) -> i32 {
        match self {
            Self::Reported => {}
            Self::ReaderGone => signals::die_of(signals::SIGPIPE),
            Self::Message(message) => report::to_stderr(&report::printable(&format!("goesc: {message}\n"))),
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
