//! Finds the running goroutine's place in the tree of calls, at a cost that doesn't grow with its depth.
//!
//! A call that starts a chunk of the stack takes a slow path. Until the next one does, the frames below that chunk can't
//! have changed. So their node is remembered, chunks are kept small, and only the top one is walked.

use goesc_runtime::stack::Stack;
use goesc_syntax::IdVec;

use super::calls::{CallId, CallTree};
use crate::Charge;
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::machine::GoroutineId;
use crate::machine::frame::Frames;

/// While stacks are recorded, a goroutine's stack grows by this much at a time.
pub const CHUNK_BYTES: usize = 2 << 10;

#[derive(Default)]
pub struct Trails {
    pub tree: CallTree,
    /// For each chunk of a goroutine's stack, as far as they are known: the calls below it.
    bases: IdVec<GoroutineId, Vec<CallId>>,
    /// The last walk, from its base inward. The next mostly differs in the innermost frames alone.
    last_base: Option<CallId>,
    last: Vec<(Ip, CallId)>,
    walked: Vec<Ip>,
}

/// A goroutine that is running.
pub struct Running<'r, 'a> {
    pub front: &'r FrontEnd<'a>,
    pub image: &'r Image,
    pub id: GoroutineId,
    pub stack: &'r Stack,
    pub frames: Frames,
}

impl Trails {
    pub fn start(&mut self, id: GoroutineId, root: CallId) {
        let bases = self.bases.entry(id);
        bases.clear();
        bases.push(root);
    }

    /// A new frame is the first of this chunk, which is not the stack's first.
    pub fn enter_chunk(&mut self, id: GoroutineId, chunk: usize) {
        self.bases.entry(id).truncate(chunk);
    }

    /// The callers of the innermost frame, and the place in that frame.
    #[inline]
    pub fn callers(&mut self, running: &Running) -> (CallId, Ip) {
        let Running { front, image, id, stack, mut frames } = *running;
        let (innermost, frame) = frames.next().expect("a running goroutine has a frame");
        let (chunk, range) = stack.chunk_of(frame.base());
        let mut call = match self.bases.get(id).and_then(|bases| bases.get(chunk)) {
            Some(&base) => base,
            None => self.find_bases(running, chunk),
        };
        if self.last_base.replace(call) != Some(call) {
            self.last.clear();
        }
        self.walked.clear();
        self.walked.extend(frames.take_while(|(_, frame)| range.contains(&(frame.base() as usize))).map(|(ip, _)| ip));
        let shared = self.walked.iter().rev().zip(&self.last).take_while(|&(&ip, &(last, _))| ip == last).count();
        call = self.last[..shared].last().map_or(call, |&(_, call)| call);
        if shared < self.walked.len() {
            self.last.truncate(shared);
            for &ip in self.walked.iter().rev().skip(shared) {
                call = self.tree.extend(front, image, call, ip);
                self.last.push((ip, call));
            }
        }
        (call, innermost)
    }

    /// Fills in the bases up to that of the chunk `top`, and returns that one.
    #[cold]
    fn find_bases(&mut self, &Running { front, image, id, stack, frames }: &Running, top: usize) -> CallId {
        let bases = self.bases.entry(id);
        // The goroutine began before stacks were recorded.
        if bases.is_empty() {
            bases.push(self.tree.root(Charge::NOWHERE, None));
        }
        let (known, mut chunk) = (bases.len() - 1, top);
        let unknown = frames.map_while(|(ip, frame)| {
            while !stack.chunk(chunk).contains(&(frame.base() as usize)) {
                chunk -= 1;
            }
            (chunk >= known).then_some((ip, chunk))
        });
        let mut call = bases[known];
        for (ip, chunk) in unknown.collect::<Vec<_>>().into_iter().rev() {
            bases.resize(chunk + 1, call);
            if chunk == top {
                break;
            }
            call = self.tree.extend(front, image, call, ip);
        }
        call
    }
}
