//! Counts how often each instruction runs, for `tools/choose-sequences.py`. `GOESC_INSTRUCTION_COUNTS` names the file.

use std::fmt::Write;
use std::path::PathBuf;

use hashbrown::HashMap;

use super::Handler;
use crate::bytecode::sequences::Shape;
use crate::machine::{Frame, Ip, Machine, Stop};

pub(crate) struct Profile {
    path: PathBuf,
    lines: Vec<(Shape, u64)>,
    by_address: HashMap<Ip, usize>,
}

impl Profile {
    pub fn from_environment() -> Option<Profile> {
        let path = std::env::var_os("GOESC_INSTRUCTION_COUNTS")?.into();
        Some(Profile { path, lines: Vec::new(), by_address: HashMap::new() })
    }

    /// Takes charge of an instruction, and returns the handler to give it.
    pub fn watch(&mut self, ip: Ip, shape: Shape) -> Handler {
        self.by_address.insert(ip, self.lines.len());
        self.lines.push((shape, 0));
        count
    }

    /// One line per instruction, in the order of the code: its count, name and mode, and whether it ends a run.
    pub fn save(&self) -> std::io::Result<()> {
        let mut text = String::new();
        for (Shape { op, mode, ends_run }, count) in &self.lines {
            let _ = writeln!(text, "{count} {op:?} {} {}", mode.0, u8::from(*ends_run));
        }
        std::fs::write(&self.path, text)
    }
}

unsafe fn count(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize, integer: u64, float: f64) -> Option<Stop> {
    let profile = machine.compiler.profile.as_mut().expect("only a profile gives out this handler");
    let (shape, count) = &mut profile.lines[profile.by_address[&ip]];
    *count += 1;
    // SAFETY: it is the handler that the instruction would have had.
    unsafe { shape.op.handler(shape.mode)(ip, fp, machine, fuel, integer, float) }
}
