//! Where paths meet, their caches must agree. The likeliest path has its way, and the others load and store to match it.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::types::{F32, I64};
use cranelift_codegen::ir::{self, BlockArg, InstBuilder, Type, Value};

use super::Lowering;
use super::cache::{Cache, Entry, Held};
use crate::flow::{BlockId, Edge, Input, Slot};
use crate::loops::Loop;

/// A value that a path with at least this share of the likeliest's weight lacks isn't worth loading there.
const NOTABLE_SHARE: f32 = 0.25;

/// The end of a block of Cranelift's that has yet to be told where to go.
#[derive(Clone)]
pub struct Path {
    block: ir::Block,
    cache: Cache,
    weight: f32,
    is_cold: bool,
}

/// A block at which paths meet.
#[derive(Clone)]
pub struct Join {
    block: ir::Block,
    cache: Cache,
    /// The slots that are its parameters, after the fuel.
    parameters: Vec<(Slot, Type)>,
}

impl Lowering<'_> {
    /// Sets the present path aside.
    pub(super) fn suspend(&mut self, weight: f32) -> Path {
        let block = self.cursor.current_block().expect("a path is being written");
        Path { block, cache: self.cache.clone(), weight, is_cold: self.is_cold }
    }

    pub(super) fn resume(&mut self, path: Path) {
        self.cursor.goto_bottom(path.block);
        (self.cache, self.is_cold) = (path.cache, path.is_cold);
    }

    /// A path that starts in a new block, with what the present one holds.
    pub(super) fn fork(&mut self, is_cold: bool, weight: f32) -> (ir::Block, Path) {
        let block = self.new_block(is_cold);
        (block, Path { block, cache: self.cache.clone(), weight, is_cold })
    }

    /// Goes on if the condition holds, and returns the cold path on which it doesn't.
    pub(super) fn unless(&mut self, holds: Value) -> Path {
        let (aside, path) = self.fork(true, -1.0);
        self.go_on_if(holds, aside);
        path
    }

    pub(super) fn go_on_if(&mut self, holds: Value, otherwise: ir::Block) {
        let next = self.new_block(self.is_cold);
        self.branch_to(holds, [next, otherwise], true);
        self.cursor.goto_bottom(next);
    }

    /// Writes `work` on a cold path, which then rejoins the present one.
    pub(super) fn rejoin(&mut self, aside: Path, work: impl FnOnce(&mut Self)) {
        let (usual, is_cold) = (self.suspend(1.0), self.is_cold);
        self.resume(aside);
        work(self);
        let rare = self.suspend(-1.0);
        self.merge(vec![usual, rare], is_cold);
    }

    /// Ends the present path with an edge of the graph.
    pub(super) fn follow(&mut self, from: BlockId, edge: Edge) {
        self.forget_dead(self.graph.blocks[edge.to].place);
        if self.order.closes_loop(from, edge.to) {
            let head = self.heads[edge.to].clone().expect("a loop's head comes before its end");
            self.arrive_at(&head);
        } else {
            let path = self.suspend(edge.weight);
            self.arriving[edge.to].push(path);
        }
    }

    /// Starts a block of the graph, once all the paths to it have been written but those that close loops. There are
    /// none if it has become part of a conditional move.
    pub(super) fn begin(&mut self, block: BlockId) -> bool {
        let (paths, is_cold) = (std::mem::take(&mut self.arriving[block]), self.loops.is_cold[block]);
        if paths.is_empty() {
            return false;
        }
        self.merge(paths, is_cold);
        if let Some(summary) = &self.loops.by_head[block] {
            let head = self.loop_head(summary, is_cold);
            self.arrive_at(&head);
            self.enter(head.clone(), is_cold);
            self.heads[block] = Some(head);
        }
        true
    }

    fn merge(&mut self, mut paths: Vec<Path>, is_cold: bool) {
        if paths.len() == 1 {
            return self.resume(paths.remove(0));
        }
        paths.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut join = self.new_join(is_cold);
        for &entry in &paths[0].cache.entries {
            let others = || paths[1..].iter().map(|path| (path, path.cache.find(entry.slot)));
            let is_notable = |path: &Path| path.weight >= NOTABLE_SHARE * paths[0].weight;
            let is_stored = entry.is_stored
                && others().all(|(path, other)| other.is_none_or(|other| other.is_stored) || !is_notable(path));
            if others().all(|(_, other)| other.is_some_and(|other| other.held == entry.held)) {
                join.cache.put(Entry { is_stored, ..entry });
            } else if !is_stored || others().all(|(path, other)| other.is_some() || !is_notable(path)) {
                let held = || {
                    [Some(entry)]
                        .into_iter()
                        .chain(others().map(|(_, other)| other))
                        .map(|entry| self.type_held(entry?.held))
                };
                // Only what is a `float32` on every path is sure to have no more than 32 bits.
                let is_sound = |&ty: &Type| ty != F32 || held().all(|other| other == Some(F32));
                let ty = held().flatten().next().filter(is_sound).unwrap_or(I64);
                self.add_parameter(&mut join, entry.slot, ty, is_stored);
            }
        }
        for path in paths {
            self.resume(path);
            self.arrive_at(&join);
        }
        self.enter(join, is_cold);
    }

    /// A loop holds what its usual turn reads before any call, and has the rest in the frame.
    fn loop_head(&mut self, summary: &Loop, is_cold: bool) -> Join {
        let mut head = self.new_join(is_cold);
        let entering = self.cache.clone();
        let is_fixed = |entry: &Entry| !matches!(entry.held, Held::Value(_)) && !summary.written.contains(&entry.slot);
        for entry in entering.entries.iter().filter(|entry| is_fixed(entry)) {
            head.cache.put(Entry { is_stored: entry.is_stored || summary.has_calls, ..*entry });
        }
        for &(slot, known) in &summary.wanted {
            let entry = entering.find(slot);
            if !entry.is_some_and(|entry| is_fixed(&entry)) {
                let ty = known.or_else(|| self.type_held(entry?.held).filter(|&ty| ty != F32)).unwrap_or(I64);
                let is_stored = !summary.written.contains(&slot)
                    && (summary.has_calls || entry.is_none_or(|entry| entry.is_stored));
                self.add_parameter(&mut head, slot, ty, is_stored);
            }
        }
        head
    }

    pub(super) fn type_held(&self, held: Held) -> Option<Type> {
        let Held::Value(value) = held else { return None };
        Some(Some(self.type_of(value)).filter(|ty| ty.is_float()).unwrap_or(I64))
    }

    fn new_join(&mut self, is_cold: bool) -> Join {
        let block = self.new_block(is_cold);
        Join { block, cache: Cache::new(self.cursor.func.dfg.append_block_param(block, I64)), parameters: Vec::new() }
    }

    fn add_parameter(&mut self, join: &mut Join, slot: Slot, ty: Type, is_stored: bool) {
        let value = self.cursor.func.dfg.append_block_param(join.block, ty);
        join.cache.put(Entry { slot, held: Held::Value(value), is_stored });
        join.parameters.push((slot, ty));
    }

    fn arrive_at(&mut self, join: &Join) {
        self.flush(|entry| join.cache.find(entry.slot).is_none_or(|joined| joined.is_stored));
        let mut args = vec![BlockArg::from(self.cache.fuel)];
        args.extend(join.parameters.iter().map(|&(slot, ty)| BlockArg::from(self.read(Input::Slot(slot), ty))));
        self.cursor.ins().jump(join.block, &args);
    }

    fn enter(&mut self, join: Join, is_cold: bool) {
        self.resume(Path { block: join.block, cache: join.cache, weight: 0.0, is_cold });
    }
}
