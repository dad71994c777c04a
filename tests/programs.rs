//! Runs each Go program under `programs/` that has an expected result beside it.
//!
//! | File | Holds |
//! |---|---|
//! | `NAME.out` | Its stdout. |
//! | `NAME.err` | `exit N` and one line of its stderr; or, if it must not compile, `line N` and part of the message. |
//! | `NAME.inlined` | Its stdout with inlining, if that differs. `NAME.out` is then for `-gcflags=-l`. |
//!
//! A program runs in every escape mode with `--verify`, and again with `--gc-stress` if it allocates little. One that
//! counts its own allocations, needs much memory or is a benchmark runs only in the default mode. In that mode, each
//! also runs with machine code from the start.
//!
//! Each program is two tests: `NAME` with the built-in library, and `with-go/NAME` with Go's. Those under `programs/goroot`
//! have only the second, and those under `programs/builtin` only the first. The benchmarks, and all that need Go, run only
//! with `--include-ignored`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

const MODES: [&str; 3] = ["--escape=go", "--escape=precise", "--escape=off"];

/// A stressed run collects once for each object.
const MOST_STRESSED_OBJECTS: u64 = 3_000;

const MOST_REPEATED_BYTES: u64 = 100 << 20;

/// Only a hang takes this long.
const TIME_LIMIT: Duration = Duration::from_secs(300);

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs");
    let paths = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let cases = paths.flat_map(|path| [false, true].map(|needs_go| Case::new(path.clone(), needs_go))).flatten();
    let trials = cases.map(|case| {
        let name = case.path.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        let (needs_go, is_benchmark) =
            (case.needs_go, ["bench/", "workloads/", "pressure/"].iter().any(|folder| name.starts_with(folder)));
        let name = if needs_go { format!("with-go/{name}") } else { name };
        Trial::test(name, move || case.check(is_benchmark)).with_ignored_flag(needs_go || is_benchmark)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

struct Case {
    path: PathBuf,
    needs_go: bool,
    out: Option<String>,
    err: Option<String>,
    inlined: Option<String>,
}

impl Case {
    fn new(path: PathBuf, needs_go: bool) -> Option<Case> {
        path.extension().filter(|&extension| extension == "go")?;
        let [out, err, inlined] = ["out", "err", "inlined"].map(|extension| read(&path.with_extension(extension)));
        let can_run = !path.parent()?.ends_with(if needs_go { "builtin" } else { "goroot" });
        (can_run && (out.is_some() || err.is_some())).then_some(Case { path, needs_go, out, err, inlined })
    }

    fn check(&self, is_benchmark: bool) -> Result<(), Failed> {
        let Some(out) = &self.out else { return self.check_refusal() };
        if let Some(inlined) = &self.inlined {
            return self.run(&["-gcflags=-l"], out).and_then(|_| self.run(&[], inlined)).map(drop);
        }
        let source = read(&self.path).unwrap();
        // The default tier leaves a short program in bytecode. With Go's library, `eager` would mostly compile that.
        for tier in ["--jit=hasty", "--jit=eager"].into_iter().take(if self.needs_go { 1 } else { 2 }) {
            self.run(&[tier], out)?;
        }
        if is_benchmark || ["AllocsPerRun", "ReadMemStats"].iter().any(|word| source.contains(word)) {
            return self.run(&[], out).map(drop);
        }
        let mut objects = None;
        for mode in MODES {
            let stats = self.run(&[mode, "--verify"], out)?;
            let sizes =
                [&stats["heap"]["peak_bytes"], &stats["stack"]["reserved_bytes"], &stats["region"]["reserved_bytes"]];
            if sizes.iter().any(|bytes| bytes.as_u64() > Some(MOST_REPEATED_BYTES)) {
                break;
            }
            // An object in a region causes a collection too. It is one that `go` mode has in the heap.
            objects = objects.max(stats["heap"]["objects"].as_u64());
            if objects <= Some(MOST_STRESSED_OBJECTS) {
                self.run(&[mode, "--verify", "--gc-stress"], out)?;
            }
        }
        Ok(())
    }

    /// Returns the statistics.
    fn run(&self, flags: &[&str], wanted_stdout: &str) -> Result<Value, Failed> {
        let scratch = tempfile::tempdir()?;
        let stats = scratch.path().join("stats.json");
        let (status, stdout, stderr) = self.goesc(&[flags, &["--stats-json", stats.to_str().unwrap()]].concat());
        let mut ending = self.err.as_deref().unwrap_or("exit 0").lines();
        if ending.next() != Some(&status) || !ending.all(|wanted| stderr.lines().any(|line| line == wanted)) {
            return Err(format!("{flags:?}: wanted {:?}, got {status}:\n{stderr}", self.err).into());
        }
        let [wanted, got] = [wanted_stdout, &stdout].map(|text| text.split('\n').map(Some).chain([None]));
        if let Some((index, (wanted, got))) = wanted.zip(got).enumerate().find(|(_, (wanted, got))| wanted != got) {
            return Err(format!("{flags:?}: line {} of stdout\nwanted {wanted:?}\n   got {got:?}", index + 1).into());
        }
        let stats: Value = serde_json::from_slice(&fs::read(stats)?)?;
        let by_site: u64 =
            stats["sites"].as_array().unwrap().iter().map(|site| site["heap_objects"].as_u64().unwrap()).sum();
        if stats["heap"]["objects"] != by_site {
            return Err(
                format!("{flags:?}: the sites have {by_site} heap objects, of {}", stats["heap"]["objects"]).into()
            );
        }
        Ok(stats)
    }

    fn check_refusal(&self) -> Result<(), Failed> {
        let wanted = self.err.as_deref().unwrap_or_default();
        let (line, message) =
            wanted.strip_prefix("line ").and_then(|rest| rest.split_once('\n')).ok_or("no NAME.out")?;
        let (status, _, stderr) = self.goesc(&[]);
        let first = stderr.lines().next().unwrap_or_default();
        // Line 0 stands for any.
        let is_placed = line == "0" || first.starts_with(&format!("{}:{line}:", self.path.display()));
        match status == "exit 1" && is_placed && first.contains(message.trim()) {
            true => Ok(()),
            false => Err(format!("wanted {wanted:?}, got {status}:\n{stderr}").into()),
        }
    }

    /// Runs the program in an empty folder, and returns its status, stdout and stderr.
    fn goesc(&self, flags: &[&str]) -> (String, String, String) {
        let folder = tempfile::tempdir().unwrap();
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_goesc"));
        let library = if self.needs_go { "--std=go" } else { "--std=builtin" };
        command.args(["run", library]).args(flags).arg(&self.path).current_dir(&folder).timeout(TIME_LIMIT);
        let output = command.env_remove("GOGC").env_remove("GODEBUG").env_remove("GOMEMLIMIT").output().unwrap();
        let status = output.status.code().map_or(output.status.to_string(), |code| format!("exit {code}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        (status, stdout, stderr)
    }
}

fn read(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
