//! Names machine code for Linux's `perf`, which looks for a file of this name.

use std::fs::File;
use std::io::Write;
use std::ops::Range;

use goesc_code::Source;
use goesc_jit::Start;

use crate::frontend::FrontEnd;
use crate::image::Function;

#[derive(Default)]
pub struct PerfMap(Option<File>);

impl PerfMap {
    /// A profile without names is no reason to end a run, so errors are ignored.
    pub fn add(&mut self, front: &FrontEnd, function: &Function, start: Start, code: Range<usize>) {
        if self.0.is_none() {
            let path = format!("/tmp/perf-{}.map", std::process::id());
            // Anyone can put a link in that folder, so what is there is never written through.
            let _ = std::fs::remove_file(&path);
            self.0 = File::create_new(path).ok();
        }
        let name = match function.source {
            Source::Go(func) | Source::Version(func, _) => &front.ir().funcs[func].name,
            _ => "reflect's call",
        };
        let part = if let Start::Loop(offset) = start { format!(" (loop at {offset})") } else { String::new() };
        let line = format!("{:x} {:x} {name}{part}\n", code.start, code.len());
        let _ = self.0.as_mut().map(|file| file.write_all(line.as_bytes()));
    }
}
