//! A copy of the graph of reachable objects, which outlasts them.
//!
//! It is taken while the program waits, and may soon be replaced. So it has only numbers, and no name is looked up.

use std::ops::Range;

use goesc_code::{Static, StaticId};
use goesc_runtime::heap::{RegionObject, Survey, Surveyed};
use goesc_runtime::{Address, Row, Type, TypeDesc};
use goesc_syntax::{IdVec, index_type};
use hashbrown::HashMap;

use crate::image::Ip;
use crate::machine::roots::{Record, for_each_record};
use crate::machine::{GoroutineId, Machine, Status};

/// An object's place in a snapshot.
pub type Node = u32;

const NO_NODE: Node = Node::MAX;

index_type!(KindId);

/// What many objects have in common. Each is `bytes` of values of `ty`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub ty: Type,
    pub bytes: usize,
    /// `None` outside the heap: in a frame, a region or a package variable.
    pub row: Option<Row>,
}

/// A pointer, at `offset` in one of its object's values.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: Node,
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Static(StaticId),
    /// Of a frame that waits at `ip`.
    Register {
        ip: Ip,
        slot: u32,
    },
    /// Of a goroutine that waits at `ip`.
    Record {
        ip: Ip,
        record: Record,
    },
    /// A finalizer, a cleanup or a weak pointer.
    Watch,
}

/// A root of the graph.
#[derive(Clone, Copy)]
pub struct Hold {
    pub holder: Holder,
    pub to: Node,
    pub goroutine: Option<GoroutineId>,
    /// How many frames lie below the one that it is in.
    pub depth: u32,
}

#[derive(Default)]
pub struct Snapshot {
    pub kinds: IdVec<KindId, Kind>,
    /// Each object's kind, and where its edges end.
    objects: Vec<(KindId, u32)>,
    edges: Vec<Edge>,
    pub holds: Vec<Hold>,
    /// The objects that goroutines wait on, by the addresses that they have for them. Those in static memory that has no
    /// pointers are missing.
    pub awaited: HashMap<Address, Node>,
    /// The objects that weak pointers lead to.
    pub weakly_held: Vec<Node>,
}

impl Snapshot {
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    #[inline]
    pub fn kind(&self, node: Node) -> KindId {
        self.objects[node as usize].0
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        let start = node.checked_sub(1).map_or(0, |before| self.objects[before as usize].1);
        &self.edges[start as usize..self.objects[node as usize].1 as usize]
    }

    /// Visits all that `start` leads to, by way of the objects for which `enter` holds.
    pub fn flood(&self, start: Node, mut enter: impl FnMut(Node) -> bool) {
        let mut pending = Vec::from_iter(enter(start).then_some(start));
        while let Some(node) = pending.pop() {
            pending.extend(self.edges(node).iter().map(|edge| edge.to).filter(|&next| enter(next)));
        }
    }

    /// Makes this the graph of what is reachable now. Every goroutine's place has been saved.
    pub fn retake(&mut self, machine: &mut Machine) {
        let (mut objects, mut edges) = (std::mem::take(&mut self.objects), std::mem::take(&mut self.edges));
        objects.clear();
        edges.clear();
        *self = Snapshot { objects, edges, ..Snapshot::default() };
        let mut roots = Roots::of(machine);
        roots.outside.sort_unstable_by_key(|object| object.start);
        roots.awaited_frames.sort_unstable_by_key(|frame| frame.start);
        let survey = machine.env.heap.survey();
        let mut walk = Walk {
            nodes: vec![NO_NODE; survey.limit + roots.outside.len() + roots.awaited_frames.len()],
            outside: [&roots.outside, &roots.awaited_frames],
            survey: &survey,
            pending: Default::default(),
            found: 0,
        };
        let watched = survey.watches.roots().chain(survey.watches.finalized_objects());
        let by_watch = Hold { holder: Holder::Watch, to: NO_NODE, goroutine: None, depth: 0 };
        for (address, hold) in roots.pointers.into_iter().chain(watched.map(|address| (address, by_watch))) {
            self.holds.extend(walk.node(address).map(|to| Hold { to, ..hold }));
        }
        self.awaited.extend(roots.awaited.into_iter().filter_map(|address| Some((address, walk.node(address)?))));
        self.scan(&mut walk);
        let weakly_held = survey.watches.weak_targets().filter_map(|target| Some(walk.nodes[walk.number(target)?]));
        self.weakly_held.extend(weakly_held.filter(|&node| node != NO_NODE));
    }

    fn scan(&mut self, walk: &mut Walk) {
        let mut ids = HashMap::new();
        while let Some((start, kind)) = walk.next() {
            let Kind { ty, bytes, .. } = kind;
            for index in 0..if ty.has_pointers() { bytes / ty.size } else { 0 } {
                let value = start.wrapping_add(index * ty.size);
                ty.pointers.for_each(value, &mut |slot| {
                    let offset = u32::try_from(slot.addr() - value.addr()).unwrap_or(u32::MAX);
                    // SAFETY: the object is reachable, so the collector would read the same word.
                    self.edges.extend(walk.node(unsafe { slot.read() }).map(|to| Edge { to, offset }));
                });
            }
            let latest = self.objects.last().map(|&(id, _)| id).filter(|&id| self.kinds[id] == kind);
            let id = latest.unwrap_or_else(|| *ids.entry(kind).or_insert_with(|| self.kinds.push(kind)));
            self.objects.push((id, u32::try_from(self.edges.len()).expect("a heap has under 2^32 pointers")));
        }
    }
}

/// An object that isn't in the heap.
#[derive(Clone, Copy)]
struct Outside {
    start: Address,
    bytes: usize,
    ty: Type,
}

/// The same pointers and objects that a collection starts from.
#[derive(Default)]
struct Roots {
    pointers: Vec<(Address, Hold)>,
    outside: Vec<Outside>,
    /// The channels, locks and the like that goroutines wait on, sorted.
    awaited: Vec<Address>,
    /// The frames that have one of those. A frame's table leaves out objects without pointers, so the whole stands in.
    awaited_frames: Vec<Outside>,
}

impl Roots {
    fn of(Machine { scheduler, image, front, collector, env, .. }: &mut Machine) -> Roots {
        let mut roots = Roots::default();
        for (id, word) in image.statics() {
            let (ty, count) = match front.statics()[id] {
                Static::Global(_, ty) => (ty, 1),
                Static::Room { element, count, .. } => (element, count as usize),
                _ => continue,
            };
            if ty.has_pointers() && count > 0 {
                let hold = Hold { holder: Holder::Static(id), to: NO_NODE, goroutine: None, depth: 0 };
                roots.pointers.push((word as Address, hold));
                roots.outside.push(Outside { start: word as Address, bytes: ty.size * count, ty });
            }
        }
        let in_region = |RegionObject { start, size, element }| Outside { start, bytes: size as usize, ty: element };
        roots.outside.extend(env.heap.regions.objects().map(in_region));
        let parked = scheduler.alive().filter(|(_, goroutine)| goroutine.status == Status::Parked);
        roots.awaited.extend(parked.flat_map(|(_, goroutine)| super::stuck::awaited(goroutine)));
        roots.awaited.sort_unstable();
        for (id, goroutine) in scheduler.alive() {
            let mut depth = goroutine.frames().count() as u32;
            let hold = |holder, depth| Hold { holder, to: NO_NODE, goroutine: Some(id), depth };
            for_each_record(goroutine, |record, pointer| {
                if !pointer.is_null() {
                    roots.pointers.push((pointer, hold(Holder::Record { ip: goroutine.ip, record }, depth)));
                }
            });
            for (ip, frame) in goroutine.frames() {
                let map = collector.frame_maps.at(image, ip);
                depth -= 1;
                for &slot in &map.pointers {
                    // SAFETY: a live register has been written.
                    roots
                        .pointers
                        .push((unsafe { frame.get(slot) } as Address, hold(Holder::Register { ip, slot }, depth)));
                }
                roots.outside.extend(map.function.objects.iter().map(|object| Outside {
                    start: frame.address(object.offset),
                    bytes: object.size as usize,
                    ty: object.element,
                }));
                roots.note_if_awaited(frame.base()..frame.address(map.function.frame_size));
            }
        }
        roots
    }

    fn note_if_awaited(&mut self, frame: Range<Address>) {
        let next = self.awaited.get(self.awaited.partition_point(|&address| address < frame.start));
        if next.is_some_and(|address| frame.contains(address)) {
            let (bytes, ty) = (frame.end.addr() - frame.start.addr(), TypeDesc::shape(goesc_runtime::Kind::Uint8));
            self.awaited_frames.push(Outside { start: frame.start, bytes, ty });
        }
    }
}

/// A breadth-first walk, which gives objects their nodes in the order in which it will scan them.
struct Walk<'w> {
    survey: &'w Survey<'w>,
    /// Each list is sorted. Their numbers follow those of the heap's objects.
    outside: [&'w [Outside]; 2],
    /// By number.
    nodes: Vec<Node>,
    /// A pointer into each object that has a node, and has yet to be scanned.
    pending: std::collections::VecDeque<Address>,
    found: Node,
}

impl Walk<'_> {
    #[inline]
    fn node(&mut self, address: Address) -> Option<Node> {
        let number = self.number(address)?;
        if self.nodes[number] == NO_NODE {
            self.nodes[number] = self.found;
            self.found += 1;
            self.pending.push_back(address);
        }
        Some(self.nodes[number])
    }

    #[inline]
    fn number(&self, address: Address) -> Option<usize> {
        if address.is_null() {
            return None;
        }
        self.survey.number(address).or_else(|| self.find_outside(address).map(|(number, _)| number))
    }

    fn find_outside(&self, address: Address) -> Option<(usize, Outside)> {
        let mut first_number = self.survey.limit;
        for objects in self.outside {
            let index = objects.partition_point(|object| object.start <= address).checked_sub(1);
            if let Some(index) =
                index.filter(|&index| address.addr() - objects[index].start.addr() < objects[index].bytes)
            {
                return Some((first_number + index, objects[index]));
            }
            first_number += objects.len();
        }
        None
    }

    /// The start and the kind of the next object to scan.
    #[inline]
    fn next(&mut self) -> Option<(Address, Kind)> {
        let address = self.pending.pop_front()?;
        if let Some(Surveyed { start, bytes, ty, row }) = self.survey.object(address) {
            return Some((start, Kind { ty, bytes, row: Some(row) }));
        }
        let (_, Outside { start, bytes, ty }) = self.find_outside(address).expect("the object was found before");
        Some((start, Kind { ty, bytes, row: None }))
    }
}
