//! Maps, against Rust's own under seeded operations.

use std::collections::{HashMap, HashSet};
use std::ptr::null_mut;

use goesc_runtime::heap::{Marker, Roots, Settings};
use goesc_runtime::map::{self, Indirect, Iterator, Map, MapError, MapType};
use goesc_runtime::{Address, Any, Booking, Heap, Kind, Type, TypeDesc};

/// A map whose keys and elements start with a `u64`.
struct Subject {
    heap: Heap,
    ty: &'static MapType,
    map: *mut Map,
}

fn words(count: usize) -> Type {
    TypeDesc::array(TypeDesc::NO_ID, TypeDesc::shape(Kind::Uint64), count)
}

fn padded(key: u64) -> [u64; 20] {
    [key; 20]
}

impl Subject {
    fn new(key: Type, elem: Type, hint: i64, seed: u64) -> Subject {
        let mut heap = Heap::new(Settings { seed, stress: true, ..Settings::default() });
        let descriptor = TypeDesc::basic(TypeDesc::NO_ID, Kind::Map);
        descriptor.link(elem, Some(key));
        let ty = MapType::of(descriptor);
        let map = unsafe { map::make(&mut heap, ty, hint, null_mut(), null_mut(), Booking::default()) }.unwrap();
        Subject { heap, ty, map }
    }

    /// Returns the old element.
    fn set(&mut self, key: u64, value: u64) -> u64 {
        let key = padded(key);
        unsafe {
            map::entry(&mut self.heap, self.ty, self.map, Indirect(key.as_ptr().cast()), Booking::default())
                .unwrap()
                .cast::<u64>()
                .replace(value)
        }
    }

    fn get(&self, key: u64) -> Option<u64> {
        let key = padded(key);
        unsafe { map::get(self.ty, self.map, Indirect(key.as_ptr().cast())).unwrap().cast::<u64>().as_ref().copied() }
    }

    fn delete(&mut self, key: u64) {
        let key = padded(key);
        unsafe { map::delete(self.ty, self.map, Indirect(key.as_ptr().cast())) }.unwrap();
    }

    fn range(&mut self, mut body: impl FnMut(&mut Subject, u64, u64)) {
        unsafe {
            let mut entries = Iterator::new(self.map, &mut self.heap.random);
            while entries.advance(self.ty) {
                body(self, *entries.key.cast(), *entries.elem.cast());
            }
        }
    }

    fn collect(&mut self) {
        struct Root(Address);
        impl Roots for Root {
            fn scan(&mut self, marker: &mut Marker) -> usize {
                marker.pointer(self.0);
                0
            }

            fn reach(&mut self, address: Address, _: &mut Marker) {
                panic!("{address:p} leads out of the heap");
            }
        }
        unsafe { self.heap.collect(&mut Root(self.map.cast())) }.unwrap();
    }
}

#[test]
fn agrees_with_a_model() {
    for (seed, (key_words, elem_words, keys)) in
        [(1, 1, 8), (1, 1, 40), (1, 20, 6000), (2, 1, 900), (20, 3, 2000)].into_iter().enumerate()
    {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let (mut subject, mut model) =
            (Subject::new(words(key_words), words(elem_words), 0, seed as u64), HashMap::new());
        for step in 1..40_000 {
            let key = random.u64(..keys);
            match random.u32(..5) {
                0 | 1 => assert_eq!(subject.set(key, step), model.insert(key, step).unwrap_or(0)),
                2 => {
                    subject.delete(key);
                    model.remove(&key);
                }
                _ => assert_eq!(subject.get(key), model.get(&key).copied()),
            }
            if step % 15_000 == 0 {
                unsafe { map::clear(subject.ty, subject.map) };
                model.clear();
            } else if step % 4000 == 0 {
                subject.collect();
            }
        }
        let mut seen = HashMap::new();
        subject.range(|_, key, value| assert_eq!(seen.insert(key, value), None));
        assert_eq!((unsafe { (*subject.map).entries() }, seen), (model.len(), model));
    }
}

#[test]
fn range_meets_each_lasting_key_once_while_the_map_changes() {
    for (seed, size) in [3, 8, 9, 100, 890, 3000].into_iter().enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut subject = Subject::new(words(1), words(1), 0, seed as u64);
        let mut model: HashMap<u64, u64> = (0..size).map(|key| (key, subject.set(key, 0))).collect();
        let (mut met, mut fresh) = (HashSet::new(), size..size * 8);
        subject.range(|subject, key, value| {
            assert!(met.insert(key));
            assert_eq!(model.get(&key), Some(&value));
            for key in fresh
                .by_ref()
                .take(20)
                .chain(Some(random.u64(..size)).filter(|key| model.contains_key(key)))
                .collect::<Vec<_>>()
            {
                subject.set(key, met.len() as u64);
                model.insert(key, met.len() as u64);
            }
            let doomed = random.u64(..size * 4);
            subject.delete(doomed);
            model.remove(&doomed);
        });
        assert!((0..size).all(|key| met.contains(&key) || !model.contains_key(&key)));
    }
}

#[test]
fn a_map_of_steady_length_stays_bounded() {
    let mut subject = Subject::new(words(1), words(1), 0, 0);
    for key in 0..400_000 {
        subject.set(key, key);
        subject.delete(key.wrapping_sub(700));
    }
    subject.collect();
    assert!(subject.heap.counters().bytes_in_use < 80 << 10);
}

#[test]
fn makes_the_objects_that_go_makes() {
    let made = |hint, entries| {
        let mut subject = Subject::new(words(1), words(1), hint, 0);
        (0..entries).for_each(|key| _ = subject.set(key, 0));
        let count = subject.heap.counters().allocated();
        (count.objects, count.bytes)
    };
    assert_eq!(
        [0, 8, 9, 15, 896, 897].map(|n| made(0, n)),
        [(1, 48), (2, 192), (5, 520), (7, 1128), (17, 37512), (22, 74456)]
    );
    assert_eq!(
        [8, 14, 15, 897, 100_000].map(|n| made(n, 0)),
        [(1, 48), (4, 376), (4, 664), (6, 19072), (258, 2364592)]
    );
}

#[test]
fn nan_keys_pile_up_and_zeros_are_one_key() {
    let mut subject = Subject::new(TypeDesc::shape(Kind::Float64), words(1), 0, 0);
    (0..2000).for_each(|_| _ = subject.set(f64::NAN.to_bits(), 1));
    subject.set(0, 5);
    assert_eq!(subject.set((-0.0_f64).to_bits(), 7), 5);
    assert_eq!(subject.get(f64::NAN.to_bits()), None);
    let mut sum = 0;
    subject.range(|subject, _, value| {
        sum += value;
        subject.set(f64::NAN.to_bits(), 0);
    });
    assert_eq!(sum, 2007);
}

#[test]
fn an_unhashable_key_is_an_error_even_in_a_nil_map() {
    let mut subject = Subject::new(TypeDesc::shape(Kind::Interface), words(1), 0, 0);
    let func = TypeDesc::shape(Kind::Func);
    let key = Any { ty: Some(func), data: null_mut() };
    let key = Indirect((&raw const key).cast());
    unsafe {
        assert_eq!(
            map::entry(&mut subject.heap, subject.ty, subject.map, key, Booking::default()),
            Err(MapError::Unhashable(func))
        );
        assert!(map::get(subject.ty, std::ptr::null(), key).is_err());
    }
}
