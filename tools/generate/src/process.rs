//! Runs a command to its end.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// Only a hang takes this long.
const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Clone, PartialEq)]
pub struct Ran {
    pub succeeded: bool,
    /// Stdout and stderr together, and the status if it is a failure.
    pub output: String,
}

pub fn run(command: &mut Command) -> io::Result<Ran> {
    let mut file = tempfile::tempfile()?;
    let spawned = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?).spawn();
    let name = command.get_program().display();
    let mut child = spawned.map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
    if child.wait_timeout(TIME_LIMIT)?.is_none() {
        child.kill()?;
    }
    let (status, mut bytes) = (child.wait()?, Vec::new());
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let ending = if status.success() { String::new() } else { format!("{status}\n") };
    Ok(Ran { succeeded: status.success(), output: String::from_utf8_lossy(&bytes).into_owned() + &ending })
}
