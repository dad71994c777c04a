//! What is printed about one package: its tests' output and then how they ended, as text or as JSON.

use super::events::Events;
use crate::failure::Failure;
use crate::report::Stream;

#[derive(Clone, Copy, PartialEq)]
pub enum TestResult {
    Passed,
    NoTests,
    Failed,
    BuildFailed,
    /// The package's files could not be chosen or read.
    SetupFailed,
}

impl TestResult {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::NoTests)
    }
}

pub struct Transcript<'t> {
    pub package: &'t str,
    pub events: Option<Events>,
}

impl Transcript<'_> {
    pub fn write(&mut self, output: &[u8]) -> Result<(), Failure> {
        match &mut self.events {
            Some(events) => Stream::Stdout.write(events.convert(output)),
            None => Stream::Stdout.write(output),
        }
    }

    /// `details` follows the package's path, for tests that ran.
    pub fn finish(self, result: TestResult, details: &str) -> Result<(), Failure> {
        let (word, details, action) = match result {
            TestResult::Passed => ("ok  ", details, "pass"),
            TestResult::NoTests => ("?   ", "\t[no test files]", "skip"),
            TestResult::Failed => ("FAIL", details, "fail"),
            TestResult::BuildFailed => ("FAIL", " [build failed]", "fail"),
            TestResult::SetupFailed => ("FAIL", " [setup failed]", "fail"),
        };
        let summary = format!("{word}\t{}{details}\n", self.package);
        let has_built = !matches!(result, TestResult::BuildFailed | TestResult::SetupFailed);
        Stream::Stdout.write(match self.events {
            Some(events) => events.finish(&summary, action, has_built),
            None => summary,
        })
    }
}
