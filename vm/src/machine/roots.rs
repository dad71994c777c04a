//! The roots of a collection: package variables, live registers, deferred calls, panics and channel waits.
//!
//! An object in a frame is not a root. It holds garbage before its declaration and after its last use, so it is scanned
//! only when a reachable pointer leads into it, which may come from any goroutine or from the heap.

use std::ops::Range;

use goesc_code::Metadata;
use goesc_runtime::channel::Direction;
use goesc_runtime::heap::{Marker, POISON, RegionObject, Regions, Roots};
use goesc_runtime::memory::hints;
use goesc_runtime::{Address, Type};
use hashbrown::HashMap;

use super::Frame;
use super::scheduler::{Goroutine, Scheduler, Status};
use crate::image::{Image, Ip};

/// How far below a frame the stack is fetched into the cache, since each frame gives the address of the next.
const PREFETCHED_BYTES: usize = 1024;

/// The map of each place at which a frame has been seen to wait. Stack walks meet the same few over and over.
#[derive(Default)]
pub(super) struct FrameMaps(HashMap<Ip, FrameMap>);

pub(super) struct FrameMap {
    pub function: &'static Metadata,
    /// The offsets of the registers that hold live pointers.
    pub pointers: Box<[u32]>,
}

impl FrameMaps {
    #[inline]
    pub fn at(&mut self, image: &Image, ip: Ip) -> &FrameMap {
        self.0.entry(ip).or_insert_with(|| {
            let linked = image.function_at(ip).linked();
            FrameMap {
                function: &linked.metadata,
                pointers: linked.metadata.live_pointers(linked.offset(ip)).collect(),
            }
        })
    }
}

/// Every goroutine's place has been saved.
pub(super) struct MachineRoots<'m> {
    scheduler: &'m Scheduler,
    image: &'m Image,
    maps: &'m mut FrameMaps,
    /// Sorted by address once the stacks have been scanned.
    objects: Vec<StackObject>,
    /// When verifying: the parts of the stacks that hold no frame, and released regions, sorted.
    vacant: Option<Vec<Range<usize>>>,
    /// A reachable pointer that leads into, or was read from, memory that has ended.
    pub dangling: Option<Address>,
}

struct StackObject {
    start: Address,
    size: u32,
    scanned: bool,
    element: Type,
}

/// # Safety
/// `size` bytes at `start` are initialised values of `element`.
unsafe fn mark_values(marker: &mut Marker, start: Address, size: usize, element: Type) {
    if element.has_pointers() {
        for index in 0..size / element.size {
            // SAFETY: the caller's promise.
            unsafe { marker.value(start.add(index * element.size), element) };
        }
    }
}

impl<'m> MachineRoots<'m> {
    pub fn new(scheduler: &'m Scheduler, image: &'m Image, maps: &'m mut FrameMaps, verify: bool) -> Self {
        MachineRoots { scheduler, image, maps, objects: Vec::new(), vacant: verify.then(Vec::new), dangling: None }
    }

    /// The objects in regions are treated as those in frames are.
    pub fn add_regions(&mut self, regions: &Regions) {
        let unscanned = |RegionObject { start, size, element }| StackObject { start, size, scanned: false, element };
        self.objects.extend(regions.objects().map(unscanned));
        self.vacant.iter_mut().for_each(|vacant| vacant.extend(regions.vacant()));
    }

    /// Returns the bytes that the frames take.
    fn scan_frames(&mut self, frames: impl Iterator<Item = (Ip, Frame)>, marker: &mut Marker) -> usize {
        let mut bytes = 0;
        let mut latest: Option<(Ip, &FrameMap)> = None;
        for (ip, frame) in frames {
            // A recursion waits at one place many times in a row.
            let map = match latest {
                Some((place, map)) if place == ip => map,
                _ => self.maps.at(self.image, ip),
            };
            latest = Some((ip, map));
            let Metadata { frame_size, objects, .. } = map.function;
            bytes += *frame_size as usize;
            hints::prefetch(frame.base().wrapping_sub(PREFETCHED_BYTES));
            // A pointer into a frame whose objects hold none leads no further.
            let barren = frame.base()..frame.address(if objects.is_empty() { *frame_size } else { 0 });
            // SAFETY: a live register has been written.
            let pointers = map.pointers.iter().map(|&slot| unsafe { frame.get(slot) } as Address);
            pointers.filter(|pointer| !barren.contains(pointer)).for_each(|pointer| marker.pointer(pointer));
            for object in objects {
                let (start, size, element) = (frame.address(object.offset), object.size, object.element);
                self.objects.push(StackObject { start, size, scanned: false, element });
            }
        }
        bytes
    }

    fn vacant_ranges(&mut self, goroutine: &Goroutine) -> Vec<Range<usize>> {
        let mut chunks: Vec<_> = goroutine.stack.chunks().collect();
        let mut unseen = chunks.iter_mut().rev();
        let mut seen = 0..0;
        // The first frame that the walk meets in a chunk is the highest there.
        for (ip, frame) in goroutine.frames() {
            let base = frame.base() as usize;
            if let Some(chunk) = (!seen.contains(&base)).then(|| unseen.find(|chunk| chunk.contains(&base))).flatten() {
                seen = chunk.clone();
                chunk.start = base + self.maps.at(self.image, ip).function.frame_size as usize;
            }
        }
        chunks
    }
}

/// Only so many of the running goroutine's innermost frames, which mostly lead to whatever it has just made.
pub(super) struct NearRoots<'m>(pub MachineRoots<'m>, pub usize);

impl Roots for NearRoots<'_> {
    fn scan(&mut self, marker: &mut Marker) -> usize {
        let NearRoots(roots, frames) = self;
        let bytes = roots.scan_frames(roots.scheduler.running().frames().take(*frames), marker);
        roots.objects.sort_unstable_by_key(|object| object.start);
        bytes
    }

    fn reach(&mut self, address: Address, marker: &mut Marker) {
        self.0.reach(address, marker);
    }
}

/// What a goroutine has a pointer in, outside its frames.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Record {
    Deferred,
    Panic,
    Channel,
    /// This offset in the value, of this type, that it waits to send.
    Sent(Type, usize),
    Other,
}

#[inline]
pub(super) fn for_each_record(goroutine: &Goroutine, mut visit: impl FnMut(Record, Address)) {
    visit(Record::Other, goroutine.labels);
    goroutine.defers.iter().for_each(|defer| visit(Record::Deferred, defer.func));
    goroutine.panics.iter().for_each(|panic| visit(Record::Panic, panic.value.data));
    if goroutine.status == Status::Parked {
        visit(Record::Other, goroutine.wait.reason.data());
    }
    for waiter in &goroutine.wait.waiters {
        visit(Record::Channel, waiter.channel.cast());
        visit(Record::Other, waiter.value);
        // SAFETY: a waiter keeps its channel alive, and a sender's value is an element. It may lie in registers.
        unsafe {
            if let Some(channel) = waiter.channel.as_ref().filter(|_| waiter.direction == Direction::Send) {
                let (elem, start) = (channel.elem(), waiter.value);
                elem.pointers.for_each(start, &mut |slot| visit(Record::Sent(elem, slot.addr() - start.addr()), *slot));
            }
        }
    }
}

impl Roots for MachineRoots<'_> {
    fn scan(&mut self, marker: &mut Marker) -> usize {
        let mut bytes = 0;
        for &(start, element, count) in self.image.memory.roots() {
            // SAFETY: statics start as zeros, and are never freed.
            unsafe { mark_values(marker, start, count * element.size, element) };
            bytes += if element.has_pointers() { count * element.size } else { 0 };
        }
        for (_, goroutine) in self.scheduler.alive() {
            bytes += self.scan_frames(goroutine.frames(), marker) + size_of::<Goroutine>();
            for_each_record(goroutine, |_, pointer| marker.pointer(pointer));
        }
        self.objects.sort_unstable_by_key(|object| object.start);
        if let Some(mut vacant) = self.vacant.take() {
            vacant.extend(self.scheduler.all().flat_map(|(_, goroutine)| self.vacant_ranges(goroutine)));
            vacant.sort_unstable_by_key(|range| (range.start, range.end));
            self.vacant = Some(vacant);
        }
        bytes
    }

    fn reach(&mut self, address: Address, marker: &mut Marker) {
        let before = self.objects.partition_point(|object| object.start <= address);
        if let Some(object) = self.objects[..before].last_mut()
            && address < object.start.wrapping_add(object.size as usize)
            && !std::mem::replace(&mut object.scanned, true)
        {
            // SAFETY: an object is initialised before its address is taken.
            unsafe { mark_values(marker, object.start, object.size as usize, object.element) };
        }
        if let Some(vacant) = &self.vacant {
            let at = address as usize;
            let in_vacant =
                vacant[..vacant.partition_point(|range| range.start <= at)].last().is_some_and(|range| at < range.end);
            if in_vacant || at == usize::from_ne_bytes([POISON; _]) {
                self.dangling = Some(address);
            }
        }
    }
}
