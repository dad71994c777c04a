//! Counts how often each instruction runs, for `tools/choose-sequences.py`. `GOESC_INSTRUCTION_COUNTS` names the file.

use std::cell::RefCell;
use std::fmt::Write;
use std::path::PathBuf;

use hashbrown::HashMap;

use super::Handler;
use super::decode::handler_of;
use super::sequences::Member;
use crate::image::Ip;
use crate::machine::{Frame, Machine, Stop};

/// The handler of every instruction, while they are counted.
pub(super) const COUNTING: Handler = count;

struct Profile {
    path: PathBuf,
    lines: Vec<(Member, u64)>,
    by_address: HashMap<Ip, usize>,
}

thread_local! {
    /// A handler is given only the machine, which knows nothing of handlers.
    static PROFILE: RefCell<Option<Profile>> = const { RefCell::new(None) };
}

pub fn start() {
    let path = std::env::var_os("GOESC_INSTRUCTION_COUNTS");
    PROFILE.set(path.map(|path| Profile { path: path.into(), lines: Vec::new(), by_address: HashMap::new() }));
}

pub(super) fn is_on() -> bool {
    PROFILE.with_borrow(Option::is_some)
}

pub(super) fn watch(ip: Ip, member: Member) {
    with_profile(|profile| {
        profile.by_address.insert(ip, profile.lines.len());
        profile.lines.push((member, 0));
    });
}

/// Writes one line per instruction, in the order of the code: its count, name and mode, and whether it ends a run.
pub fn finish() -> std::io::Result<()> {
    let Some(profile) = PROFILE.take() else { return Ok(()) };
    let mut text = String::new();
    for (Member { op, mode, ends_run }, count) in profile.lines {
        let _ = writeln!(text, "{count} {op:?} {} {}", mode.0, u8::from(ends_run));
    }
    std::fs::write(profile.path, text)
}

fn with_profile<T>(work: impl FnOnce(&mut Profile) -> T) -> T {
    PROFILE.with_borrow_mut(|profile| work(profile.as_mut().expect("instructions are being counted")))
}

#[inline(never)]
fn note(ip: Ip) -> Handler {
    with_profile(|profile| {
        let (member, count) = &mut profile.lines[profile.by_address[&ip]];
        *count += 1;
        handler_of(member.op, member.mode)
    })
}

unsafe fn count(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize, integer: u64, float: f64) -> Option<Stop> {
    // SAFETY: it is the handler that the instruction would have had.
    unsafe { note(ip)(ip, fp, machine, fuel, integer, float) }
}
