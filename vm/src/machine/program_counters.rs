//! Remembers what `runtime.Callers` and its kin have found out. Loggers and errors ask about the same few places over and over.

use goesc_runtime::Str;
use goesc_syntax::Symbol;
use hashbrown::HashMap;

use super::{GoroutineId, Machine, Pc, Role, Stop};
use crate::image::Ip;

#[derive(Default)]
pub struct ProgramCounters {
    /// The calls that a frame stands for while it waits at each place, innermost first.
    of_frames: HashMap<Ip, Box<[u64]>>,
    /// `runtime.main` and `runtime.goexit`.
    outermost: Option<[u64; 2]>,
    descriptions: HashMap<u64, Description>,
}

/// Its strings last as long as the process, as the names in a Go binary do.
#[derive(Clone, Copy)]
pub struct Description {
    pub function: Str,
    pub file: Str,
    pub line: u32,
}

impl Machine<'_> {
    /// Fills `pcs` from a goroutine's innermost call outward, less `skip`, and returns how many it wrote.
    pub fn callers(&mut self, id: GoroutineId, mut skip: usize, pcs: &mut [u64]) -> Result<usize, Stop> {
        let outermost = self.outermost_calls()?;
        let mut count = 0;
        let mut add = |calls: &[u64]| {
            let skipped = skip.min(calls.len());
            skip -= skipped;
            count += pcs[count..].iter_mut().zip(&calls[skipped..]).map(|(pc, &call)| *pc = call).count();
            count < pcs.len()
        };
        let mut known = std::mem::take(&mut self.counters.of_frames);
        let words = |&ip: &Ip| self.tracer().calls_at(ip).map(|pc| pc.word(self.front.ir())).collect();
        if self.frames_of(id).all(|(ip, _)| add(known.entry(ip).or_insert_with_key(words))) {
            add(&outermost[usize::from(self.scheduler[id].role != Role::Main)..]);
        }
        self.counters.of_frames = known;
        Ok(count)
    }

    fn outermost_calls(&mut self) -> Result<[u64; 2], Stop> {
        if let Some(known) = self.counters.outermost {
            return Ok(known);
        }
        let funcs = [self.runtime_func("main")?, self.runtime_func("goexit")?];
        Ok(*self.counters.outermost.insert(funcs.map(|func| self.tracer().declaration(func).word(self.front.ir()))))
    }

    /// `None` for a number that is no program counter.
    pub fn describe(&mut self, word: u64) -> Option<Description> {
        if let Some(&known) = self.counters.descriptions.get(&word) {
            return Some(known);
        }
        let pc = Pc::from_word(word, self.front.ir())?;
        let lasting = |text: &str| Str::from_static(Symbol::new(text).as_str());
        let (file, line) = self.tracer().file_and_line(pc);
        let description =
            Description { function: lasting(&self.front.ir().funcs[pc.func].name), file: lasting(&file), line };
        self.counters.descriptions.insert(word, description);
        Some(description)
    }
}
