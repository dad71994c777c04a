//! A cache of what is known about each place at which a frame has been seen to wait. Stack walks meet the same few
//! places over and over.

use goesc_analysis::Program;
use goesc_ir::FuncId;
use goesc_runtime::Row;
use goesc_syntax::{Pos, Symbol};
use hashbrown::HashMap;

use super::Ip;
use crate::bytecode::{Code, Compiled};

const RECENT_PLACES: usize = 1024;

#[derive(Default)]
pub(super) struct Places {
    roots: HashMap<Ip, FrameRoots>,
    calls: Vec<Calls>,
    /// Indices in `calls`.
    by_ip: HashMap<Ip, usize>,
    /// Part of `by_ip`, by the low bits of the address. Each allocation in the library looks up a few places.
    recent: Vec<(Ip, usize)>,
}

pub(super) struct FrameRoots {
    pub function: &'static Compiled,
    /// The offsets of the registers that hold live pointers.
    pub pointers: Box<[u32]>,
}

/// The calls that one frame stands for, seen from the innermost outward.
pub(super) struct Calls {
    /// The first that is in the user's code.
    pub user: Option<(FuncId, Pos)>,
    /// The last library function before it.
    pub library: Option<Symbol>,
    /// The row that `user` was last charged in, and the library function that the row is for.
    pub last_row: Option<(Option<Symbol>, Row)>,
}

impl Places {
    #[inline]
    pub fn roots(&mut self, code: &Code, ip: Ip) -> &FrameRoots {
        self.roots.entry(ip).or_insert_with(|| {
            let function = code.function_at(ip).compiled();
            FrameRoots { function, pointers: function.live_pointers(ip).collect() }
        })
    }

    #[inline]
    pub fn calls(&mut self, code: &Code, program: &Program, ip: Ip) -> &mut Calls {
        let slot = ip.address() / 4 % RECENT_PLACES;
        let index = match self.recent.get(slot) {
            Some(&(known, index)) if known == ip => index,
            _ => self.find(code, program, ip, slot),
        };
        &mut self.calls[index]
    }

    #[cold]
    fn find(&mut self, code: &Code, program: &Program, ip: Ip, slot: usize) -> usize {
        let index = *self.by_ip.entry(ip).or_insert_with(|| {
            self.calls.push(Calls::at(code, program, ip));
            self.calls.len() - 1
        });
        self.recent.resize(RECENT_PLACES, (ip, index));
        self.recent[slot] = (ip, index);
        index
    }
}

impl Calls {
    fn at(code: &Code, program: &Program, ip: Ip) -> Self {
        let mut library = None;
        for (func, pos) in code.function_at(ip).calls_at(ip) {
            if !program.is_user_code(func) {
                library = Some(Symbol::new(&program.ir().funcs[func].name));
            } else if pos.is_known() {
                return Calls { user: Some((func, pos)), library, last_row: None };
            }
        }
        Calls { user: None, library, last_row: None }
    }
}
