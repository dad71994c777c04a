//! Regions, through the heap that they stand in for.

use goesc_runtime::heap::{RegionChain, RegionId};
use goesc_runtime::{Address, Booking, Element, Heap};

const FRAMES: [Address; 2] = [8 as Address, 16 as Address];

/// Whether an array of that many bytes went in the region.
fn fits(heap: &mut Heap, region: RegionId, bytes: usize) -> bool {
    let before = heap.counters().allocated().objects;
    let array = heap.new_array(u8::descriptor(), bytes, Booking { row: 0, region }).unwrap();
    let array = unsafe { std::slice::from_raw_parts_mut(array, bytes) };
    assert!(array.iter().all(|&byte| byte == 0));
    array.fill(1);
    heap.counters().allocated().objects == before
}

#[test]
fn a_full_region_overflows_until_it_is_reset() {
    let (mut heap, mut top) = (Heap::default(), RegionChain::default());
    let region = heap.regions.open(&mut top, FRAMES[0], false);
    for _ in 0..3 {
        assert_eq!((0..2000).take_while(|_| fits(&mut heap, region, 1024)).count(), 1024);
        unsafe { heap.regions.reset(region) };
    }
    assert!(!fits(&mut heap, RegionId::NONE, 8));
}

#[test]
fn closing_takes_only_the_regions_of_one_frame() {
    let (mut heap, mut top) = (Heap::default(), RegionChain::default());
    let objects = [0, 1, 1].map(|frame| {
        let region = heap.regions.open(&mut top, FRAMES[frame], false);
        heap.new_object(Address::descriptor(), Booking { row: 0, region }).unwrap()
    });
    unsafe { heap.regions.close(&mut top, Some(FRAMES[1])) };
    assert_eq!(objects.map(|object| heap.regions.contains(top, object)), [true, false, false]);
    assert_eq!(heap.regions.objects().map(|object| object.start).collect::<Vec<_>>(), objects[..1]);
    unsafe { heap.regions.close(&mut top, None) };
    assert_eq!(heap.regions.objects().count(), 0);
}

#[test]
fn all_regions_together_are_bounded_and_give_their_memory_back() {
    let (mut heap, mut top) = (Heap::default(), RegionChain::default());
    for _ in 0..2 {
        let regions: Vec<_> = (0..2000).map(|_| heap.regions.open(&mut top, FRAMES[0], false)).collect();
        assert_eq!(regions.iter().filter(|&&region| region != RegionId::NONE).count(), 1024);
        let large = regions[..100].iter().filter(|&&region| fits(&mut heap, region, 256 << 10)).count();
        assert!((8..=16).contains(&large), "{large}");
        assert!(regions[100..1024].iter().all(|&region| fits(&mut heap, region, 64)));
        unsafe { heap.regions.close(&mut top, None) };
    }
    assert!(heap.regions.peak_bytes < 6 << 20);
}

#[test]
fn a_shared_region_lasts_until_its_last_goroutine_has_ended() {
    let (mut heap, mut parent) = (Heap::default(), RegionChain::default());
    let region = heap.regions.open(&mut parent, FRAMES[0], true);
    let object = heap.new_object(Address::descriptor(), Booking { row: 0, region }).unwrap();
    let mut child = heap.regions.inherit(parent);
    let mut grandchild = heap.regions.inherit(child);
    unsafe {
        heap.regions.reset(region);
        heap.regions.close(&mut parent, Some(FRAMES[0]));
        heap.regions.close(&mut child, None);
    }
    assert!(heap.regions.contains(grandchild, object) && !heap.regions.contains(parent, object));
    assert_eq!(heap.regions.objects().count(), 1);
    assert_ne!(heap.regions.open(&mut parent, FRAMES[0], false), region);
    unsafe { heap.regions.close(&mut grandchild, None) };
    assert_eq!(heap.regions.objects().count(), 0);
}
