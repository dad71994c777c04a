//! `goesc compare`. Each mode runs in a process of its own, so that none inherits another's folder or environment.

mod input;

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use goesc_host::signals;
use input::Recording;

use super::child::wait_passing_signals;
use super::{run, test};
use crate::cli::{BuildFlags, Compare, Escape};
use crate::failure::{Failure, describe};
use crate::load::INLINE;
use crate::report::html::Page;
use crate::report::text::{WIDTH, clip, page, table};
use crate::report::{self, Destination, Stream, benchmarks, comparison, lifetimes};
use crate::session::Session;

/// Progress is shown only after this long.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// How much of a failed run's stderr is shown.
const SHOWN_LINES: usize = 20;

struct FinishedRun {
    mode: Escape,
    status: ExitStatus,
    stdout: PathBuf,
    stderr: PathBuf,
    is_of_tests: bool,
}

struct Runner<'r> {
    arguments: &'r Compare,
    has_tests: bool,
    inline_source: Option<OsString>,
    folder: &'r Path,
    input: Arc<Recording>,
    start: Instant,
}

pub fn compare(arguments: &Compare) -> Result<i32, Failure> {
    let html = arguments.html.as_deref().map(Destination::check).transpose()?;
    let (targets, _) = arguments.program.split();
    let session = Session::new(&targets, BuildFlags { source: arguments.source.clone(), ..BuildFlags::default() })?;
    let has_tests = names_tests(arguments, &session, &targets);
    if !has_tests {
        session.check(run::main_package(&session, &targets)?)?;
    } else if targets == [INLINE] {
        // Stdin can be read only once, so that is done here for all the runs.
        session.finder.package_of_files(&targets, true)?;
    }
    signals::act_as_go(true);
    let (report, lines, agree) =
        run_all(&session, arguments, has_tests).map_err(|error| describe("compare".as_ref(), &error))?;
    let printed = Stream::Stdout.write(page(&lines));
    if let Some(html) = html.filter(|_| !report.stats().is_empty()) {
        html.write(report.html().as_bytes())?;
    }
    printed?;
    Ok(signals::ending().map_or(i32::from(!agree), |signal| session.die_of(signal)))
}

/// Whether a flag asks for tests, or the targets have some and are not one program.
fn names_tests(arguments: &Compare, session: &Session, targets: &[String]) -> bool {
    let has_only_tests = || {
        let packages = test::packages(session, targets, targets, true).unwrap_or_default();
        let is_program =
            matches!(&packages[..], [(_, folder)] if folder.files.iter().any(|file| file.package() == "main"));
        !is_program && packages.iter().any(|(_, folder)| folder.has_tests())
    };
    arguments.test || arguments.run.is_some() || arguments.bench.is_some() || has_only_tests()
}

/// Returns the runs' statistics, what to print, and whether all runs behaved alike.
fn run_all(session: &Session, arguments: &Compare, has_tests: bool) -> io::Result<(Page, Vec<String>, bool)> {
    let folder = tempfile::tempdir()?;
    let inline_source = session.finder.flag_for_inline_source()?;
    let runner = Runner {
        arguments,
        has_tests,
        inline_source,
        folder: folder.path(),
        input: Recording::new()?,
        start: Instant::now(),
    };
    let mut modes = Escape::value_variants().to_vec();
    modes.sort_by_key(|&mode| mode != Escape::Off);
    let (mut runs, mut report) = (Vec::new(), Page::default());
    for (index, &mode) in modes.iter().enumerate() {
        let (run, data) = runner.run(mode, &format!("[{}/{}] --escape={mode}", index + 1, modes.len()))?;
        let is_complete = data.is_some();
        data.into_iter().for_each(|data| report.join(data));
        if signals::ending().is_some() {
            let mut lines = if report.stats().is_empty() { Vec::new() } else { totals(&report) };
            lines.extend(report.conclude(vec![format!("Interrupted during --escape={mode}.")], false));
            return Ok((report, lines, false));
        } else if !is_complete {
            let lines = report.conclude(failure(&run)?, false);
            return Ok((report, lines, false));
        }
        runs.push(run);
    }
    let mut lines = [totals(&report), comparison::differing_sites(&report.stats()), vec![String::new()]].concat();
    lines.extend(lifetimes::across_modes(&report.stats()));
    let mut verdict = Vec::new();
    let agree = judge(&runs, &mut verdict)?;
    lines.extend(report.conclude(verdict, agree));
    Ok((report, lines, agree))
}

fn totals(report: &Page) -> Vec<String> {
    let mut lines = table(&comparison::totals(&report.stats()), |column| column > 0);
    lines.extend(report::portable_packages(report.stats()[0]));
    lines.push(String::new());
    lines.extend(benchmarks::side_by_side(&report.stats()));
    lines
}

impl Runner<'_> {
    /// There are no statistics if the run was killed, or needed code that can't be compiled.
    fn run(&self, mode: Escape, label: &str) -> io::Result<(FinishedRun, Option<Page>)> {
        let Compare { gcflags, source, seed, max_heap, program, run, bench, benchtime, .. } = self.arguments;
        let [data, stdout, stderr] =
            ["json", "stdout", "stderr"].map(|kind| self.folder.join(format!("{mode}.{kind}")));
        let mut command = Command::new(env::current_exe()?);
        command.arg(if self.has_tests { "test" } else { "run" });
        command.args([&format!("--escape={mode}"), &format!("--seed={seed}"), "--page-data"]).arg(&data);
        command.args(gcflags.iter().map(|flags| format!("--gcflags={flags}")));
        // An empty list, too, overrides the one in GOFLAGS.
        command.arg("-tags=").args(source.pairs().map(|(name, value)| format!("{name}={value}")));
        command.args(&self.inline_source);
        command.args(max_heap.map(|bytes| format!("--max-heap={bytes}")));
        command.args(self.arguments.lifetimes.then_some("--lifetimes"));
        if self.has_tests {
            let run = run.as_deref().or(bench.as_ref().map(|_| "^$"));
            command.args(run.map(|pattern| format!("-run={pattern}")));
            command
                .args(bench.as_ref().map(|pattern| format!("-bench={pattern}")))
                .arg(format!("-benchtime={benchtime}"));
        } else {
            command.arg("--");
        }
        command.args(&program.words);
        command.stdin(Stdio::piped()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child = command.spawn()?;
        self.input.feed(child.stdin.take().expect("stdin is piped"));
        let status = self.wait(&mut child, label)?;
        let data = fs::read(data).ok().map(|bytes| serde_json::from_slice(&bytes)).transpose()?;
        Ok((FinishedRun { mode, status, stdout, stderr, is_of_tests: self.has_tests }, data))
    }

    fn wait(&self, child: &mut Child, label: &str) -> io::Result<ExitStatus> {
        let (start, mut shown) = (Instant::now(), String::new());
        let status = wait_passing_signals(child, || {
            if self.start.elapsed() > PROGRESS_DELAY {
                show_progress(&mut shown, format!("{label}  {:.1}s", start.elapsed().as_secs_f64()));
            }
        });
        show_progress(&mut shown, String::new());
        status
    }
}

/// Rewrites one line of a terminal.
fn show_progress(shown: &mut String, text: String) {
    if *shown != text && io::stderr().is_terminal() {
        report::to_stderr(&format!("\r{:1$}\r{text}", "", shown.len()));
    }
    *shown = text;
}

/// Says how the runs differ from that in `go` mode, and returns whether they agree. Stderr often has times and
/// addresses in it, so a difference there is only mentioned. So has all that tests print, so only their endings count.
fn judge(runs: &[FinishedRun], lines: &mut Vec<String>) -> io::Result<bool> {
    let go = runs.iter().find(|run| run.mode == Escape::Go).expect("every mode has run");
    let (mut agree, mut stderr_differs) = (true, false);
    for run in runs.iter().filter(|run| run.mode != go.mode) {
        if run.status != go.status {
            lines.push(format!("The ending differs: {} in go, {} in {}.", go.status, run.status, run.mode));
        }
        let difference = if go.is_of_tests { None } else { first_difference(&go.stdout, &run.stdout)? };
        if let Some((number, texts)) = &difference {
            lines.push(format!("Stdout differs at line {number}:"));
            let rows =
                [go.mode, run.mode].into_iter().zip(texts).map(|(mode, text)| vec![format!("  {mode}"), text.clone()]);
            lines.extend(table(&rows.collect::<Vec<_>>(), |_| false));
        }
        agree &= run.status == go.status && difference.is_none();
        stderr_differs |= first_difference(&go.stderr, &run.stderr)?.is_some();
    }
    if agree && go.is_of_tests {
        lines.push(format!("The tests {} in every mode.", if go.status.success() { "pass" } else { "fail" }));
    } else if agree {
        let stderr = if stderr_differs { " Stderr differs." } else { "" };
        lines.push(format!("Stdout and the exit status are the same in every mode.{stderr}"));
    }
    if let Some(failed) = [go].into_iter().chain(runs).find(|run| !run.status.success()) {
        lines.extend(failure(failed)?);
    }
    Ok(agree)
}

fn failure(run: &FinishedRun) -> io::Result<Vec<String>> {
    let mut lines = vec![format!("The run with --escape={} ended with {}.", run.mode, run.status)];
    // Tests say on stdout why they failed.
    let stdout = if run.is_of_tests { fs::read(&run.stdout)? } else { Vec::new() };
    let stderr = String::from_utf8_lossy(&[stdout, fs::read(&run.stderr)?].concat()).into_owned();
    let tail = stderr.lines().skip(stderr.lines().count().saturating_sub(SHOWN_LINES));
    lines.extend(tail.map(|line| format!("  {}", clip(line, 2 * WIDTH))));
    Ok(lines)
}

/// The number of the first line that differs, and that line in each file from shortly before the difference.
fn first_difference(a: &Path, b: &Path) -> io::Result<Option<(u64, [String; 2])>> {
    let mut readers = [BufReader::new(File::open(a)?), BufReader::new(File::open(b)?)];
    let (mut lines, mut number) = ([Vec::new(), Vec::new()], 0);
    while lines[0] == lines[1] {
        number += 1;
        for (reader, line) in readers.iter_mut().zip(&mut lines) {
            line.clear();
            reader.read_until(b'\n', line)?;
        }
        if lines.iter().all(Vec::is_empty) {
            return Ok(None);
        }
    }
    let from = lines[0].iter().zip(&lines[1]).take_while(|(a, b)| a == b).count().saturating_sub(WIDTH / 2);
    let spell = |line: Vec<u8>| match line.is_empty() {
        true => "(the end of the output)".to_owned(),
        false => clip(&format!("{:?}", String::from_utf8_lossy(&line[from..])), WIDTH - 12),
    };
    Ok(Some((number, lines.map(spell))))
}
