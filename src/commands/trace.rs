//! `goesc trace`. The program really runs once, in this process.
//!
//! A page has the other modes too. Each is *rehearsed* in a process of its own, which stops before it would read input or
//! touch anything outside itself, so that nothing happens twice.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};

use clap::ValueEnum;
use goesc_host::again;
use goesc_vm::recording::Request;
use goesc_vm::{Jit, Options};
use tempfile::TempDir;

use super::child::wait_passing_signals;
use super::run;
use crate::cli::{BuildFlags, Escape, RunFlags, Trace};
use crate::failure::{Failure, describe};
use crate::hunt::Hunter;
use crate::report::trace::Story;
use crate::report::{Destination, Reports, Stream, html};
use crate::session::Session;

pub fn trace(arguments: Trace) -> Result<i32, Failure> {
    let Trace { build, html, from, steps, seed, gc_stress, stats_json, rehearse, page_data, program } = arguments;
    let mode = rehearse.unwrap_or(build.escape);
    let flags = RunFlags {
        seed: Some(seed),
        gc_stress,
        stats_json: stats_json.filter(|_| rehearse.is_none()),
        ..RunFlags::default()
    };
    let reports = Reports::prepare(&flags)?;
    // A program that starts itself again runs goesc's command line again.
    let is_traced = !again::is_started_again();
    let page = page_data.or(html).filter(|_| is_traced).as_deref().map(Destination::check).transpose()?;
    if page.as_ref().is_some_and(|page| reports.go_to(page)) {
        return Err("--html and --stats-json cannot both go to one file".to_owned().into());
    }
    let (targets, program_arguments) = program.split();
    let session = Session::new(&targets, BuildFlags { escape: mode, ..build })?;
    let (checked, options) = run::prepare(&session, &targets, program_arguments, &flags)?;
    if !is_traced {
        return run::execute(&session, checked, options, reports);
    }
    let cannot = |error| Failure::from(describe(Path::new("trace"), &error));
    let others = (page.is_some() && rehearse.is_none())
        .then(|| Rehearsals::start(&session, mode))
        .transpose()
        .map_err(cannot)?;
    let request = Request { from, most_steps: steps as usize, is_rehearsal: rehearse.is_some() };
    let options = Options { trace: Some(request.clone()), jit: Jit::Off, ..options };
    run::execute_then(&session, checked, options, reports, |program, outcome| {
        let story = Story::new(&Hunter::new(program), mode, &request, outcome)?;
        match (page, others) {
            (None, _) => Stream::Stderr.write(story.text()),
            (Some(page), None) => page.write(html::embeddable(&story).as_bytes()),
            (Some(page), Some(others)) => {
                let mut stories = vec![(mode, html::embeddable(&story))];
                stories.extend(others.finish().map_err(cannot)?);
                page.write(html::trace_page(&stories).as_bytes())?;
                Stream::Stderr.write(story.conclusion.clone() + "\n")
            }
        }
    })
}

/// They run beside the real run, so an interrupted program has them too.
struct Rehearsals {
    folder: TempDir,
    runs: Vec<(Escape, Child)>,
}

impl Rehearsals {
    fn start(session: &Session, real: Escape) -> io::Result<Self> {
        let mut all = Rehearsals { folder: tempfile::tempdir()?, runs: Vec::new() };
        for &mode in Escape::value_variants().iter().filter(|&&mode| mode != real) {
            let mut command = Command::new(env::current_exe()?);
            command.args(["trace", &format!("--rehearse={mode}"), "--page-data"]);
            command.arg(all.folder.path().join(mode.to_string())).args(session.finder.flag_for_inline_source()?);
            command.args(env::args_os().skip(2));
            all.runs.push((mode, command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?));
        }
        Ok(all)
    }

    /// A run that was killed, or that needed code which can't be compiled, leaves no story.
    fn finish(mut self) -> io::Result<Vec<(Escape, String)>> {
        let mut stories = Vec::new();
        for (mode, child) in &mut self.runs {
            wait_passing_signals(child, || {})?;
            stories.extend(fs::read_to_string(self.folder.path().join(mode.to_string())).map(|story| (*mode, story)));
        }
        Ok(stories)
    }
}

impl Drop for Rehearsals {
    fn drop(&mut self) {
        self.runs.iter_mut().for_each(|(_, child)| _ = child.kill().and_then(|()| child.wait()));
    }
}
