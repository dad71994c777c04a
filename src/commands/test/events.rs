//! `-json`: turns the verbose output of one package's tests into the events that `go doc test2json` describes.
//!
//! Go's `testing` puts a mark before each line that it means for such a reader, so a test can't forge one by printing
//! `--- PASS`. The built-in `testing` has no marks, and there every line is taken at its word.

use std::time::Instant;

use serde::Serialize;

/// Control-V.
const MARK: u8 = 0x16;

#[derive(Serialize, Default)]
#[serde(rename_all = "PascalCase")]
struct Event<'e> {
    action: &'e str,
    package: &'e str,
    #[serde(skip_serializing_if = "str::is_empty")]
    test: &'e str,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed: Option<f64>,
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'e str,
    #[serde(skip_serializing_if = "str::is_empty")]
    failed_build: &'e str,
    #[serde(skip_serializing_if = "str::is_empty")]
    key: &'e str,
    #[serde(skip_serializing_if = "str::is_empty")]
    value: &'e str,
    #[serde(skip_serializing_if = "str::is_empty")]
    path: &'e str,
}

#[derive(Serialize)]
struct Timed<'e> {
    #[serde(rename = "Time")]
    time: String,
    #[serde(flatten)]
    event: Event<'e>,
}

/// How a test ended. Its event waits for the lines below `--- FAIL`, such as a panic's, which are the test's too.
struct Verdict {
    action: String,
    test: String,
    elapsed: Option<f64>,
}

pub struct Events {
    package: String,
    has_marks: bool,
    start: Instant,
    /// The test that output belongs to, if any.
    test: String,
    /// A test's verdict, and after it those of the subtests that are indented below it.
    waiting: Vec<Verdict>,
    unfinished_line: Vec<u8>,
    json: String,
}

impl Events {
    pub fn start(package: &str, has_marks: bool) -> Self {
        let (test, waiting, unfinished_line, json) = Default::default();
        let (package, start) = (package.to_owned(), Instant::now());
        let mut events = Self { package, has_marks, start, test, waiting, unfinished_line, json };
        events.emit(Event { action: "start", ..Event::default() });
        events
    }

    /// Takes the next piece of output, and returns the events that are now complete.
    pub fn convert(&mut self, output: &[u8]) -> String {
        for &byte in output {
            if byte == MARK {
                self.end_line();
            }
            self.unfinished_line.push(byte);
            if byte == b'\n' {
                self.end_line();
            }
        }
        std::mem::take(&mut self.json)
    }

    /// The last events: the package's `summary` line, and its own verdict.
    pub fn finish(mut self, summary: &str, action: &str, has_built: bool) -> String {
        self.end_line();
        self.leave_tests();
        self.output(summary);
        let elapsed = Some(self.start.elapsed().as_millis() as f64 / 1000.0);
        let failed_build = if has_built { String::new() } else { self.package.clone() };
        self.emit(Event { action, elapsed, failed_build: &failed_build, ..Event::default() });
        self.json
    }

    fn end_line(&mut self) {
        let bytes = std::mem::take(&mut self.unfinished_line);
        let whole = String::from_utf8_lossy(&bytes);
        let marked = whole.strip_prefix(char::from(MARK));
        let line = marked.unwrap_or(&whole);
        let is_trusted = marked.is_some() || !self.has_marks;
        if !is_trusted || self.add_progress(line).or_else(|| self.add_verdict(line)).is_none() {
            if is_trusted && matches!(line, "PASS\n" | "FAIL\n") {
                self.leave_tests();
            }
            self.output(line);
        }
    }

    /// A line such as `=== RUN   TestSum`.
    fn add_progress(&mut self, line: &str) -> Option<()> {
        let (word, rest) = line.strip_prefix("=== ")?.split_once(' ')?;
        let action = word.to_lowercase();
        let action =
            ["run", "pause", "cont", "name", "attr", "artifacts"].into_iter().find(|&known| known == action)?;
        let rest = rest.trim_start().trim_end_matches('\n');
        let (test, details) = rest.split_once(' ').unwrap_or((rest, ""));
        self.leave_tests();
        self.test = test.to_owned();
        let mut event = Event { action, test, ..Event::default() };
        match action {
            // It only says whose output follows.
            "name" => return Some(()),
            // A paused test prints nothing, so its line comes first.
            "pause" => {
                self.output(line);
                self.emit(event);
                return Some(());
            }
            "attr" => (event.key, event.value) = details.split_once(' ').unwrap_or((details, "")),
            "artifacts" => event.path = details,
            _ => {}
        }
        self.emit(event);
        self.output(line);
        Some(())
    }

    /// A line such as `--- PASS: TestSum (0.01s)`.
    fn add_verdict(&mut self, line: &str) -> Option<()> {
        let text = line.trim_start_matches(' ');
        let (word, rest) = text.strip_prefix("--- ")?.trim_end().split_once(": ")?;
        let action = ["PASS", "FAIL", "SKIP", "BENCH"].contains(&word).then(|| word.to_lowercase())?;
        let (test, time) = rest.split_once(" (").unwrap_or((rest, ""));
        let elapsed = time.strip_suffix("s)").and_then(|seconds| seconds.parse().ok());
        self.release_verdicts((line.len() - text.len()) / 4);
        self.test = test.to_owned();
        self.waiting.push(Verdict { action, test: test.to_owned(), elapsed });
        self.output(line);
        Some(())
    }

    fn leave_tests(&mut self) {
        self.release_verdicts(0);
        self.test.clear();
    }

    fn release_verdicts(&mut self, depth: usize) {
        for Verdict { action, test, elapsed } in self.waiting.split_off(depth.min(self.waiting.len())).iter().rev() {
            self.emit(Event { action, test, elapsed: *elapsed, ..Event::default() });
        }
    }

    fn output(&mut self, text: &str) {
        let test = self.test.clone();
        for output in text.split_inclusive('\n') {
            self.emit(Event { action: "output", test: &test, output, ..Event::default() });
        }
    }

    fn emit(&mut self, event: Event) {
        let timed =
            Timed { time: jiff::Timestamp::now().to_string(), event: Event { package: &self.package, ..event } };
        self.json += &serde_json::to_string(&timed).expect("an event is only text and numbers");
        self.json.push('\n');
    }
}
