//! Which registers the interpreter would still read, from each line of a function on.

use goesc_code::profile::Decoded;

use crate::body::Body;

const BITS: usize = u64::BITS as usize;

pub struct Liveness {
    /// The offsets of the registers, sorted. A register's bit is its place here.
    registers: Vec<u32>,
    /// A set for each line, of `words` words.
    sets: Vec<u64>,
    words: usize,
}

impl Liveness {
    pub fn new(lines: &[Decoded]) -> Liveness {
        fn reads(line: &Decoded) -> impl Iterator<Item = u32> {
            line.args.iter().filter_map(|arg| Some(arg.reg()?.0))
        }
        let mut registers: Vec<u32> = lines.iter().flat_map(reads).collect();
        registers.sort_unstable();
        registers.dedup();
        let words = registers.len().div_ceil(BITS);
        let mut live = Liveness { registers, sets: vec![0; lines.len() * words], words };
        let (mut set, mut is_settled) = (vec![0; words], false);
        // Lines are taken from last to first, so a change calls for another pass only if a later line leads to it.
        let mut last_predecessor = vec![0; lines.len()];
        (0..lines.len())
            .for_each(|number| Body::successors(lines, number).for_each(|next| last_predecessor[next] = number));
        while !std::mem::replace(&mut is_settled, true) {
            for (number, line) in lines.iter().enumerate().rev() {
                set.fill(0);
                for next in Body::successors(lines, number) {
                    set.iter_mut().zip(live.set(next)).for_each(|(word, more)| *word |= more);
                }
                line.outs
                    .iter()
                    .filter_map(|out| live.bit(out.0))
                    .for_each(|bit| set[bit / BITS] &= !(1 << (bit % BITS)));
                reads(line).filter_map(|read| live.bit(read)).for_each(|bit| set[bit / BITS] |= 1 << (bit % BITS));
                if set != live.set(number) {
                    live.sets[number * words..][..words].copy_from_slice(&set);
                    is_settled &= last_predecessor[number] < number.max(1);
                }
            }
        }
        live
    }

    fn set(&self, line: usize) -> &[u64] {
        &self.sets[line * self.words..][..self.words]
    }

    fn bit(&self, register: u32) -> Option<usize> {
        self.registers.binary_search(&register).ok()
    }

    pub fn is_live(&self, line: usize, register: u32) -> bool {
        self.bit(register).is_some_and(|bit| self.set(line)[bit / BITS] >> (bit % BITS) & 1 != 0)
    }

    /// In the order of their offsets.
    pub fn live_at(&self, line: usize) -> impl Iterator<Item = u32> {
        self.registers.iter().copied().filter(move |&register| self.is_live(line, register))
    }
}
