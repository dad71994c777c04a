//! The collector, against graphs whose reachable part is known.

use std::collections::HashSet;

use goesc_runtime::heap::{Finalizer, Marker, Roots, Settings};
use goesc_runtime::{Address, Booking, Heap, Kind, OutOfMemory, Type, TypeDesc, WORD, slices};

struct Pointers(Vec<Address>, Vec<Address>);

impl Roots for Pointers {
    fn scan(&mut self, marker: &mut Marker) -> usize {
        self.0.iter().for_each(|&root| marker.pointer(root));
        0
    }

    fn reach(&mut self, address: Address, _: &mut Marker) {
        self.1.push(address);
    }
}

/// Collects, and returns the reachable pointers that lead out of the heap.
fn collect(heap: &mut Heap, roots: &[Address]) -> Result<Vec<Address>, OutOfMemory> {
    let mut roots = Pointers(roots.to_vec(), Vec::new());
    unsafe { heap.collect(&mut roots) }.map(|()| roots.1)
}

fn live_objects(heap: &Heap) -> u64 {
    heap.counters().last_cycle().unwrap().live.objects
}

fn pointer() -> Type {
    TypeDesc::shape(Kind::Pointer)
}

fn store(object: Address, word: usize, value: Address) {
    unsafe { object.cast::<Address>().add(word).write(value) };
}

#[test]
fn keeps_exactly_what_interior_pointers_reach() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut heap = Heap::new(Settings { stress: true, ..Settings::default() });
        let sizes: Vec<usize> = (0..300).map(|_| 1 + random.usize(..1 << 13) % (1 << random.u32(..14))).collect();
        let objects: Vec<Address> =
            sizes.iter().map(|&words| heap.new_array(pointer(), words, Booking::default()).unwrap()).collect();
        let mut edges = vec![Vec::new(); objects.len()];
        for (from, edges) in edges.iter_mut().enumerate() {
            for word in HashSet::from([0, sizes[from] - 1]).into_iter().take(random.usize(..3)) {
                let to = random.usize(..objects.len());
                store(objects[from], word, objects[to].wrapping_add(random.usize(..sizes[to] * WORD)));
                edges.push(to);
            }
        }
        for roots in [10, 5, 1, 0] {
            let (mut reachable, mut pending) = (HashSet::new(), Vec::from_iter(0..roots));
            while let Some(next) = pending.pop() {
                pending.extend(edges[next].iter().filter(|_| !reachable.contains(&next)));
                reachable.insert(next);
            }
            assert_eq!(collect(&mut heap, &objects[..roots]), Ok(vec![]));
            assert_eq!(live_objects(&heap), reachable.len() as u64);
            for (index, &object) in objects.iter().enumerate() {
                assert_eq!(heap.object_at(object), reachable.contains(&index).then_some(object));
            }
        }
    }
}

#[test]
fn follows_only_the_words_that_are_pointers() {
    let mut heap = Heap::default();
    let integers = TypeDesc::array(TypeDesc::NO_ID, TypeDesc::shape(Kind::Int), 100);
    let pair = TypeDesc::record(&[TypeDesc::shape(Kind::Interface), TypeDesc::shape(Kind::String)]);
    let ty = TypeDesc::record(&[pair, integers, TypeDesc::array(TypeDesc::NO_ID, pair, 50)]);
    let object = heap.new_object(ty, Booking::default()).unwrap();
    let targets: Vec<Address> =
        (0..ty.size / WORD).map(|_| heap.new_object(pointer(), Booking::default()).unwrap()).collect();
    targets.iter().enumerate().for_each(|(word, &target)| store(object, word, target));
    collect(&mut heap, &[object]).unwrap();
    for (word, &target) in targets.iter().enumerate() {
        let is_pointer = !(4..104).contains(&word) && matches!(word % 4, 1 | 2);
        assert_eq!(heap.object_at(target).is_some(), is_pointer, "word {word}");
    }
}

#[test]
fn hands_foreign_pointers_to_the_roots() {
    let (mut heap, mut local) = (Heap::default(), 0_u8);
    let object = heap.new_object(pointer(), Booking::default()).unwrap();
    store(object, 0, &raw mut local);
    assert_eq!(collect(&mut heap, &[object]), Ok(vec![&raw mut local]));
}

#[test]
fn counts_by_row_in_gos_size_classes() {
    let mut heap = Heap::default();
    let byte = TypeDesc::shape(Kind::Uint8);
    let requests = [(byte, 0), (byte, 17), (byte, 1024), (pointer(), 64), (pointer(), 128), (byte, 32769)];
    for (row, (elem, len)) in requests.into_iter().enumerate() {
        heap.new_array(elem, len, Booking::in_heap(row as u32)).unwrap();
    }
    let bytes: Vec<u64> = heap.counters().rows().iter().map(|count| count.bytes).collect();
    assert_eq!(bytes, [0, 24, 1024, 512, 1152, 40960]);
    assert_eq!(heap.census().len(), 5);
}

/// Objects of many sizes, layouts and rows come and go, so that pages are swept, half filled, reused and freed.
#[test]
fn reused_memory_is_zero_and_survivors_keep_their_contents() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut heap, integer) = (Heap::default(), TypeDesc::shape(Kind::Int));
    let types = [integer, TypeDesc::shape(Kind::Uint64), TypeDesc::record(&[integer, pointer()])];
    let mut kept: Vec<(Address, usize, u32)> = Vec::new();
    for round in 0..40 {
        let longest = 1 << random.u32(..9);
        for _ in 0..random.usize(..4000) {
            let (ty, len, row) = (types[random.usize(..3)], random.usize(1..=longest), random.u32(..=round % 3));
            let object = heap.new_array(ty, len, Booking::in_heap(row)).unwrap();
            let words = unsafe { std::slice::from_raw_parts_mut(object.cast::<usize>(), len * ty.size / WORD) };
            assert!(words.iter().all(|&word| word == 0));
            words.fill(object as usize);
            kept.push((object, words.len(), row));
        }
        let survival = [0.0, 0.02, 0.5, 0.95][random.usize(..4)];
        let dead = Vec::from_iter(kept.extract_if(.., |_| random.f64() >= survival));
        collect(&mut heap, &Vec::from_iter(kept.iter().map(|&(object, ..)| object))).unwrap();
        if round % 7 == 0 {
            heap.release_unused();
        }
        assert!(dead.iter().all(|&(object, ..)| heap.object_at(object).is_none()));
        let mut by_row = [0; 3];
        heap.census().iter().for_each(|survivors| by_row[survivors.row as usize] += survivors.count.objects);
        assert_eq!(by_row, [0, 1, 2].map(|row| kept.iter().filter(|one| one.2 == row).count() as u64));
        for &(object, words, _) in &kept {
            assert_eq!(heap.object_at(object.wrapping_add(words * WORD - 1)), Some(object));
            let words = unsafe { std::slice::from_raw_parts(object.cast::<usize>(), words) };
            assert!(words.iter().all(|&word| word == object as usize));
        }
    }
}

#[test]
fn the_census_tells_apart_types_of_one_layout() {
    let mut heap = Heap::default();
    let types = [Kind::Int, Kind::Float64].map(TypeDesc::shape);
    for (ty, row) in [(types[0], 0), (types[1], 0), (types[0], 7), (types[1], 7), (types[1], 7)] {
        heap.new_object(ty, Booking::in_heap(row)).unwrap();
    }
    let census = Vec::from_iter(heap.census().iter().map(|one| (one.row, one.ty, one.count.objects)));
    assert_eq!(census, [(0, None, 2), (7, Some(types[0]), 1), (7, Some(types[1]), 2)]);
}

#[test]
fn garbage_takes_the_same_memory_again_in_rising_order() {
    let mut heap = Heap::default();
    let mut batch = || {
        let objects = Vec::from_iter((0..500).map(|_| heap.new_object(pointer(), Booking::default()).unwrap()));
        collect(&mut heap, &[]).unwrap();
        objects
    };
    let first = batch();
    assert!(first.is_sorted());
    assert_eq!(batch(), first);
}

#[test]
fn paces_by_the_live_bytes() {
    let mut heap = Heap::default();
    assert_eq!(heap.goal(), 4 << 20);
    let object = heap.new_array(TypeDesc::shape(Kind::Uint8), 8 << 20, Booking::default()).unwrap();
    assert!(heap.wants_collection());
    collect(&mut heap, &[object]).unwrap();
    assert_eq!(heap.goal(), 16 << 20);
    heap.configure(|settings| settings.gc_percent = Some(50));
    assert_eq!(heap.goal(), 12 << 20);
    heap.configure(|settings| settings.gc_percent = None);
    assert_eq!(heap.goal(), usize::MAX);
}

#[test]
fn a_small_heap_of_tiny_objects_is_bounded_by_its_real_size() {
    let bytes_when_due = |words| {
        let mut heap = Heap::default();
        while !heap.wants_collection() {
            heap.new_array(pointer(), words, Booking::default()).unwrap();
        }
        heap.counters().bytes_in_use
    };
    assert_eq!([1, 2, 4, 8].map(|words| bytes_when_due(words) >> 10), [2730, 4096, 4096, 4096]);
}

#[test]
fn a_limit_applies_to_what_survives() {
    let mut heap = Heap::new(Settings { max_bytes: 1 << 20, ..Settings::default() });
    let byte = TypeDesc::shape(Kind::Uint8);
    assert_eq!(heap.new_array(byte, 2 << 20, Booking::default()), Err(OutOfMemory));
    let objects = [(); 3].map(|()| heap.new_array(byte, 400 << 10, Booking::default()).unwrap());
    assert!(heap.wants_collection());
    assert_eq!(collect(&mut heap, &objects), Err(OutOfMemory));
    assert!(collect(&mut heap, &objects[..2]).is_ok());
}

#[test]
fn finalizers_fire_in_the_order_of_dependence_and_cleanups_last() {
    let mut heap = Heap::default();
    let [outer, inner, record, weak] =
        [(); 4].map(|()| heap.new_object(TypeDesc::shape(Kind::Int), Booking::default()).unwrap());
    let holder = heap.new_object(pointer(), Booking::default()).unwrap();
    store(holder, 0, inner);
    heap.watches.set_finalizer(holder, outer);
    heap.watches.set_finalizer(inner, record);
    heap.watches.add_cleanup(holder, record);
    unsafe { heap.watches.add_weak(holder, weak) };
    let mut cycle = || {
        collect(&mut heap, &[weak]).unwrap();
        (Vec::from_iter(heap.watches.due_finalizers.drain(..)), Vec::from_iter(heap.watches.due_cleanups.drain(..)))
    };
    assert_eq!(cycle(), (vec![Finalizer { record: outer, object: holder }], vec![]));
    assert_eq!(unsafe { weak.cast::<usize>().read() }, 0);
    assert_eq!(cycle(), (vec![Finalizer { record, object: inner }], vec![record]));
    assert_eq!(cycle(), (vec![], vec![]));
}

#[test]
fn append_gives_gos_capacities() {
    let capacities = |kind| {
        let (mut heap, mut slice) = (Heap::default(), goesc_runtime::Slice::NIL);
        [(); 12].map(|()| {
            slice = unsafe {
                slices::grow(
                    &mut heap,
                    TypeDesc::shape(kind),
                    slice.with_len(slice.cap()),
                    slice.cap() + 1,
                    Booking::default(),
                )
            }
            .unwrap();
            slice.cap()
        })
    };
    assert_eq!(capacities(Kind::Int), [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 848, 1280]);
    assert_eq!(capacities(Kind::Uint8), [8, 16, 32, 64, 128, 256, 512, 896, 1408, 2048, 3072, 4096]);
    assert_eq!(capacities(Kind::String), [1, 2, 4, 8, 16, 32, 71, 143, 303, 591, 1023, 1535]);
}
