//! What is known of memory along a run of blocks without joins, so that a repeated load needn't happen.

use goesc_code::graph::{Arg, Inst};
use goesc_code::{Effect, Op};

/// Remembering more would make long blocks quadratic.
const MOST_REMEMBERED: usize = 24;

#[derive(Clone, Default)]
pub struct KnownMemory(Vec<Known>);

#[derive(Clone)]
struct Known {
    load: Op,
    base: Arg,
    offset: u64,
    value: Arg,
}

impl KnownMemory {
    /// Whether the instruction stores what is there already.
    pub fn changes_nothing(&self, inst: &Inst) -> bool {
        let is_stored = |known: &Known| [known.base, known.offset.into(), known.value] == inst.args[..];
        inst.op == Op::Store64 && self.0.iter().any(|known| known.load == Op::Load64 && is_stored(known))
    }

    /// Notes what the instruction does. If it is a load of something known, returns that.
    pub fn step(&mut self, inst: &Inst) -> Option<Arg> {
        let effect = inst.effect();
        let Some(width) = inst.op.access_width() else {
            if effect.may_write_anywhere() || effect == Effect::Stores || inst.op == Op::FrameNew {
                self.0.clear();
            }
            return None;
        };
        let (base, offset) = (inst.args[0], inst.args[1].constant().expect("an offset is a constant"));
        if effect == Effect::Loads {
            let found = self.0.iter().find(|known| (known.load, known.base, known.offset) == (inst.op, base, offset));
            if let Some(known) = found {
                return Some(known.value);
            }
            self.remember(Known { load: inst.op, base, offset, value: inst.outs[0].into() });
            return None;
        }
        // Types say nothing here, since `unsafe` lets any pointer lead anywhere.
        self.0.retain(|known| match (known.base, base) {
            (Arg::Static { id: a, offset: in_a }, Arg::Static { id: b, offset: in_b }) => {
                a != b || apart(u64::from(in_a) + known.offset, u64::from(in_b) + offset, width)
            }
            (a, b) => a == b && apart(known.offset, offset, width),
        });
        match inst.op {
            Op::Store64 => self.remember(Known { load: Op::Load64, base, offset, value: inst.args[2] }),
            Op::StoreFloat => self.remember(Known { load: Op::LoadFloat, base, offset, value: inst.args[2] }),
            _ => {}
        }
        None
    }

    fn remember(&mut self, known: Known) {
        if self.0.len() == MOST_REMEMBERED {
            self.0.remove(0);
        }
        self.0.push(known);
    }
}

/// Whether a load of at most a word at `loaded` misses a store of `width` bytes at `stored`.
fn apart(loaded: u64, stored: u64, width: u64) -> bool {
    loaded + 8 <= stored || stored + width <= loaded
}
