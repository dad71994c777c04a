//! A copy of the graph of reachable objects, which outlasts them.
//!
//! It is taken while the program waits, and may soon be replaced. So it has only numbers, and no name is looked up.

use std::ops::Range;

use goesc_code::{Static, StaticId};
use goesc_runtime::heap::{RegionObject, Regions, Survey, Surveyed};
use goesc_runtime::{Address, Row, Type, TypeDesc};
use goesc_syntax::{IdVec, index_type};
use hashbrown::HashMap;

use crate::Charge;
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::machine::ledger::Ledger;
use crate::machine::roots::{FrameMaps, Record, for_each_record};
use crate::machine::scheduler::Scheduler;
use crate::machine::{GoroutineId, Status};

/// An object's place in a snapshot. Those of the heap come first, by their numbers in a survey, and so have gaps.
pub type Node = u32;

const NO_NODE: Node = Node::MAX;

index_type!(KindId);

/// What many objects have in common. Each is `bytes` of values of `ty`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub ty: Type,
    pub bytes: usize,
    /// `None` for what isn't counted, and outside the heap: in a frame, a region or a package variable.
    pub charge: Option<Charge>,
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

    /// Makes this the graph of what is reachable now.
    pub fn retake(&mut self, survey: &Survey, scene: &mut Scene) {
        let (mut objects, mut edges) = (std::mem::take(&mut self.objects), std::mem::take(&mut self.edges));
        objects.clear();
        edges.clear();
        *self = Snapshot { objects, edges, ..Snapshot::default() };
        let nothing = self.kinds.push(Kind { ty: TypeDesc::shape(goesc_runtime::Kind::Uint8), bytes: 0, charge: None });
        let Roots { pointers, mut outside, awaited, mut awaited_frames } = Roots::of(scene, survey.regions);
        outside.sort_unstable_by_key(|object| object.start);
        awaited_frames.sort_unstable_by_key(|frame| frame.start);
        let unreached = |objects: Vec<Outside>| objects.into_iter().map(|object| (object, NO_NODE)).collect();
        let mut nodes = Nodes { survey, outside: [outside, awaited_frames].map(unreached), reached: Vec::new() };

        let watched = survey.watches.roots().chain(survey.watches.finalized_objects());
        let by_watch = Hold { holder: Holder::Watch, to: NO_NODE, goroutine: None, depth: 0 };
        for (address, hold) in pointers.into_iter().chain(watched.map(|address| (address, by_watch))) {
            self.holds.extend(nodes.find(address).map(|to| Hold { to, ..hold }));
        }
        self.awaited.extend(awaited.into_iter().filter_map(|address| Some((address, nodes.find(address)?))));
        self.weakly_held
            .extend(survey.watches.weak_targets().filter_map(|target| Some(survey.number(target)? as Node)));

        let mut kinds = Kinds { ledger: scene.ledger, latest: None, by_row: HashMap::new(), ids: HashMap::new() };
        survey.for_each(|number, Surveyed { start, bytes, ty, row }| {
            self.skip_to(number, nothing);
            let kind = kinds.id(&mut self.kinds, (ty, bytes, Some(row)));
            self.scan(start, kind, &mut nodes);
        });
        self.skip_to(survey.limit, nothing);
        // An object outside the heap holds garbage unless a pointer leads to it.
        while let Some(&Outside { start, bytes, ty }) = nodes.reached.get(self.len() - survey.limit) {
            let kind = kinds.id(&mut self.kinds, (ty, bytes, None));
            self.scan(start, kind, &mut nodes);
        }
    }

    #[inline]
    fn skip_to(&mut self, number: usize, nothing: KindId) {
        if number > self.len() {
            self.objects.resize(number, (nothing, self.edges.len() as u32));
        }
    }

    /// Adds the object at `start`, as the next node.
    #[inline]
    fn scan(&mut self, start: Address, kind: KindId, nodes: &mut Nodes) {
        let Kind { ty, bytes, .. } = self.kinds[kind];
        let mut done = 0;
        while ty.has_pointers() && done + ty.size <= bytes {
            let value = start.wrapping_add(done);
            ty.pointers.for_each(value, &mut |slot| {
                // SAFETY: the object is reachable, so the collector would read the same word.
                if let Some(to) = nodes.find(unsafe { slot.read() }) {
                    self.edges.push(Edge { to, offset: u32::try_from(slot.addr() - value.addr()).unwrap_or(u32::MAX) });
                }
            });
            done += ty.size;
        }
        self.objects.push((kind, u32::try_from(self.edges.len()).expect("a heap has under 2^32 pointers")));
    }
}

/// The parts of the machine that a snapshot reads, beside the heap. Every goroutine's place has been saved.
pub struct Scene<'m, 'a> {
    pub scheduler: &'m Scheduler,
    pub image: &'m Image,
    pub front: &'m FrontEnd<'a>,
    pub ledger: &'m Ledger,
    pub frame_maps: &'m mut FrameMaps,
}

/// An object's type, its size, and its row if it is in the heap.
type Description = (Type, usize, Option<Row>);

/// Gives each kind one id. Many rows may have one charge.
struct Kinds<'k> {
    ledger: &'k Ledger,
    latest: Option<(Description, KindId)>,
    by_row: HashMap<Description, KindId>,
    ids: HashMap<Kind, KindId>,
}

impl Kinds<'_> {
    #[inline]
    fn id(&mut self, kinds: &mut IdVec<KindId, Kind>, description @ (ty, bytes, row): Description) -> KindId {
        if let Some((_, id)) = self.latest.filter(|&(latest, _)| latest == description) {
            return id;
        }
        let id = *self.by_row.entry(description).or_insert_with(|| {
            let kind = Kind { ty, bytes, charge: row.and_then(|row| self.ledger.charge(row)) };
            *self.ids.entry(kind).or_insert_with(|| kinds.push(kind))
        });
        self.latest = Some((description, id));
        id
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
    fn of(Scene { scheduler, image, front, frame_maps, .. }: &mut Scene, regions: &Regions) -> Roots {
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
        roots.outside.extend(regions.objects().map(in_region));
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
                let map = frame_maps.at(image, ip);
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

/// Finds the node that a pointer leads to.
struct Nodes<'n> {
    survey: &'n Survey<'n>,
    /// Objects, and then frames. Each list is sorted, and has the nodes of those that a pointer has led to.
    outside: [Vec<(Outside, Node)>; 2],
    /// Those, in the order of their nodes.
    reached: Vec<Outside>,
}

impl Nodes<'_> {
    #[inline]
    fn find(&mut self, address: Address) -> Option<Node> {
        if address.is_null() {
            return None;
        }
        self.survey.number(address).map(|number| number as Node).or_else(|| self.find_outside(address))
    }

    fn find_outside(&mut self, address: Address) -> Option<Node> {
        let (object, node) = self.outside.iter_mut().find_map(|objects| {
            let before = objects.partition_point(|(object, _)| object.start <= address);
            objects[..before].last_mut().filter(|(object, _)| address.addr() - object.start.addr() < object.bytes)
        })?;
        if *node == NO_NODE {
            *node = (self.survey.limit + self.reached.len()) as Node;
            self.reached.push(*object);
        }
        Some(*node)
    }
}
