//! `goesc trace`: a recording, with the source and the reasons that it refers to. `text` prints it, and `html` embeds it.

mod text;

use std::collections::BTreeMap;

use goesc_syntax::Pos;
use goesc_vm::recording::{Cut, Request, Step};
use goesc_vm::{Charge, Ending, Outcome};
use serde::Serialize;

use super::html::Files;
use super::stats::{Site, file_name};
use super::text::{base_name, counted};
use crate::cli::Escape;
use crate::hunt::Hunter;

#[derive(Serialize)]
pub struct Story<'r> {
    mode: Escape,
    files: Files,
    /// Each position of a step, a call or an origin that is in the user's files.
    places: BTreeMap<Pos, Place>,
    origins: Vec<Origin>,
    steps: &'r [Step],
    /// How many steps there are, and why no more.
    pub conclusion: String,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: u32,
    #[serde(skip)]
    source: String,
}

/// A site, or a call of the library.
#[derive(Serialize)]
struct Origin {
    text: String,
    reason: String,
    pos: Pos,
    #[serde(rename = "isSite")]
    is_site: bool,
}

impl<'r> Story<'r> {
    /// Fails if the run never came to the function that the steps were to begin at.
    pub fn new(hunter: &Hunter, mode: Escape, request: &Request, outcome: &'r Outcome) -> Result<Self, String> {
        let recording = outcome.recording.as_ref().expect("the run was traced");
        let steps = &recording.steps[..];
        if let Some(from) = request.from.as_ref().filter(|_| steps.is_empty() && !request.is_rehearsal) {
            return Err(format!("--from={from}: the run called no function of yours with that name"));
        }
        let origins = Vec::from_iter(recording.origins.iter().map(|&charge| Origin::new(hunter, charge)));
        let of_steps = steps.iter().flat_map(|step| step.calls.iter().map(|call| call.pos).chain([step.pos]));
        let (mut files, mut places) = (Files::default(), BTreeMap::new());
        for pos in of_steps.chain(origins.iter().map(|origin| origin.pos)) {
            if let Some(location) = (!places.contains_key(&pos)).then(|| hunter.location(pos)).flatten() {
                files.add(hunter, pos);
                let source = hunter.line_text(pos).unwrap_or_default();
                places.insert(pos, Place { file: file_name(location.file), line: location.line, source });
            }
        }
        let last = steps.iter().rev().find_map(|step| places.get(&step.pos));
        let at = last.map_or(String::new(), |place| format!(", at {}:{}", base_name(&place.file), place.line));
        let count = counted(steps.len() as u64, "step");
        let conclusion = match (recording.cut, &outcome.ending) {
            (Some(Cut::Limit), _) => format!(
                "The trace stops after {count}{at}, and the program ran on. --steps records more, and --from begins later."
            ),
            (Some(Cut::OutsideWorld), _) => format!(
                "This mode stops after {count}{at}. The program goes on to use input, files or the like, and does that only once. \
                 --escape={mode} traces all of this mode."
            ),
            (None, Ending::Exited(0)) => format!("The program ended after {count}."),
            (None, Ending::Exited(status)) => format!("The program ended with exit status {status} after {count}{at}."),
            (None, Ending::Killed(_)) => format!("The program was interrupted after {count}{at}."),
            (None, Ending::Crashed | Ending::Refused(_)) => format!("The program crashed after {count}{at}."),
        };
        Ok(Story { mode, files, places, origins, steps, conclusion })
    }
}

impl Origin {
    fn new(hunter: &Hunter, charge: Charge) -> Self {
        let Site { text, reason, .. } = Site::new(hunter, charge);
        let pos = match charge {
            Charge::Site(site) => hunter.program.ir().sites[site].pos,
            Charge::Call { pos, .. } | Charge::Library { pos, .. } => pos,
        };
        Origin { text, reason, pos, is_site: matches!(charge, Charge::Site(_)) }
    }
}
