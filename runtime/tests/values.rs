//! Strings, comparison and stacks.

use goesc_runtime::stack::{Stack, StackError};
use goesc_runtime::strings::{self, Buffer};
use goesc_runtime::{Any, Booking, Field, Heap, Kind, Text, TypeDesc, compare};

#[test]
fn each_invalid_byte_decodes_on_its_own() {
    let text = b"a\xc3\xa9\xe2\x82\xed\xa0\x80\xc0\x80\xf0\x9f\x98\x80\xff";
    let bad = "\u{fffd}";
    assert_eq!(strings::runes(text).collect::<String>(), format!("aé{}😀{bad}", bad.repeat(7)));
}

#[test]
fn concatenation_allocates_only_when_it_must() {
    let allocations = |parts: &[&'static str], buffered: bool, on_stack: bool| {
        let (mut heap, mut room) = (Heap::default(), [0_u8; strings::BUFFER_LEN]);
        let buffer = if buffered { unsafe { Buffer::at(room.as_mut_ptr()) } } else { Buffer::NONE };
        let operands: Vec<Text> = parts.iter().copied().map(Text::from).collect();
        let joined = strings::concat(&mut heap, &operands, buffer, Booking::default(), |_| on_stack).unwrap();
        assert_eq!(*unsafe { Text::new(joined) }, *parts.concat().as_bytes());
        heap.counters().allocated().objects
    };
    let half = "sixteen of bytes";
    assert_eq!(allocations(&[half, half], true, false), 0);
    assert_eq!(allocations(&[half, half, "!"], true, false), 1);
    assert_eq!(allocations(&["a", "b"], false, false), 1);
    assert_eq!(allocations(&["", "only", ""], false, false), 0);
    assert_eq!(allocations(&["", "only", ""], false, true), 1);
}

#[test]
fn short_strings_differ_at_any_byte() {
    for len in 0..40 {
        let base = vec![7; len];
        assert!(compare::equal_bytes(&base, &base.clone()));
        for at in 0..len {
            let mut other = base.clone();
            other[at] = 8;
            assert!(!compare::equal_bytes(&base, &other));
        }
    }
}

#[test]
fn padding_and_blank_fields_are_ignored() {
    let field = |offset, kind, blank| Field { offset, ty: TypeDesc::shape(kind), blank };
    let fields = [field(0, Kind::Uint8, false), field(4, Kind::Uint32, true), field(8, Kind::Uint32, false)];
    let ty = TypeDesc::structure(TypeDesc::NO_ID, 12, 4, &fields);
    let (a, b, c) = ([0x0101_u32, 2, 3], [0x0201_u32, 9, 3], [0x0101_u32, 2, 4]);
    let hash =
        |value: &[u32; 3]| unsafe { compare::hash(ty, value.as_ptr().cast(), 1, &mut fastrand::Rng::with_seed(0)) };
    assert_eq!(unsafe { compare::equal(ty, a.as_ptr().cast(), b.as_ptr().cast()) }, Ok(true));
    assert_eq!(unsafe { compare::equal(ty, a.as_ptr().cast(), c.as_ptr().cast()) }, Ok(false));
    assert!(hash(&a) == hash(&b) && hash(&a) != hash(&c));
}

#[test]
fn deeply_nested_interfaces_do_not_overflow_the_rust_stack() {
    let wrapper = TypeDesc::record(&[TypeDesc::shape(Kind::Interface)]);
    let mut heap = Heap::default();
    let mut nest = |depth| {
        (0..depth).fold(Any::NIL, |inner, _| {
            let data = heap.new_object(wrapper, Booking::default()).unwrap();
            unsafe { data.cast::<Any>().write(inner) };
            Any { ty: Some(wrapper), data }
        })
    };
    let (a, b, c) = (nest(100_000), nest(100_000), nest(100_001));
    assert_eq!(unsafe { (compare::equal_interfaces(a, b), compare::equal_interfaces(a, c)) }, (Ok(true), Ok(false)));
}

#[test]
fn frames_never_overlap_and_the_limit_holds() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut stack = Stack::default();
    let first = stack.begin(256).unwrap() as usize;
    let mut frames = Vec::from_iter(Some(first..first + 32));
    let overflow = loop {
        if frames.len() > 1 && random.u32(..5) < 2 {
            frames.pop();
            continue;
        }
        let size = 16 << random.u32(..10);
        let start = match stack.place(frames.last().unwrap().clone(), size, 1 << 20) {
            Ok(start) => start as usize,
            Err(error) => break error,
        };
        assert!(stack.window().start <= start && start + size <= stack.window().end);
        assert!(frames.iter().all(|frame| frame.end <= start || start + size <= frame.start));
        frames.push(start..start + size);
    };
    assert_eq!(overflow, StackError::Overflow);
    let in_frames: usize = frames.iter().map(|frame| frame.len()).sum();
    assert!(((1 << 20) - (16 << 9)..=1 << 20).contains(&in_frames) && stack.bytes() < 2 << 20);
    stack.shrink(first as *mut u8, 0);
    assert_eq!(stack.bytes(), 256);
}
