//! `-memprofile`: the statistics as a gzipped pprof message. Every object is counted; nothing is sampled.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashbrown::HashMap;

use super::stats::{Frame, Stack, Stats};

const SAMPLE_TYPES: [(&str, &str); 4] =
    [("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse_objects", "count"), ("inuse_space", "bytes")];

/// The numbers of the fields of `Profile`.
const SAMPLE_TYPE: u64 = 1;
const SAMPLE: u64 = 2;
const MAPPING: u64 = 3;
const LOCATION: u64 = 4;
const FUNCTION: u64 = 5;
const STRING: u64 = 6;
const DURATION: u64 = 10;
const PERIOD_TYPE: u64 = 11;
const PERIOD: u64 = 12;
const DEFAULT_SAMPLE_TYPE: u64 = 14;

/// The names of source files are relative to `folder`.
pub fn profile(stats: &Stats, folder: &Path) -> Vec<u8> {
    let mut profile = Profile::default();
    profile.string("");
    SAMPLE_TYPES.into_iter().for_each(|kind| profile.value_type(SAMPLE_TYPE, kind));
    // pprof compares or merges two profiles only if they agree in this.
    profile.value_type(PERIOD_TYPE, ("space", "bytes"));
    // The one mapping claims to have functions, files and lines already, so that pprof looks for no binary.
    profile.message.bytes(MAPPING, &Protobuf::of(&[(1, 1), (7, 1), (8, 1), (9, 1)]).0);
    stats.frames.iter().enumerate().for_each(|(index, frame)| profile.location(index, frame, folder));
    stats.stacks.iter().for_each(|stack| profile.sample(stats, stack));
    let default = profile.string("alloc_objects");
    profile.message.0.extend(Protobuf::of(&[(DURATION, stats.wall_ns), (PERIOD, 1), (DEFAULT_SAMPLE_TYPE, default)]).0);
    let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
    zipped.write_all(&profile.message.0).and_then(|()| zipped.finish()).expect("memory takes every write")
}

#[derive(Default)]
struct Profile {
    message: Protobuf,
    strings: HashMap<String, u64>,
}

impl Profile {
    fn value_type(&mut self, field: u64, (name, unit): (&str, &str)) {
        let value_type = Protobuf::of(&[(1, self.string(name)), (2, self.string(unit))]);
        self.message.bytes(field, &value_type.0);
    }

    fn sample(&mut self, stats: &Stats, stack: &Stack) {
        let mut fields: Vec<_> = stats.frame_indices(stack).map(|index| (1, id(index))).collect();
        fields.extend([stack.heap_objects, stack.heap_bytes, stack.live_objects, stack.live_bytes].map(|n| (2, n)));
        self.message.bytes(SAMPLE, &Protobuf::of(&fields).0);
    }

    /// Adds a location, and a function with the same id. pprof merges the functions that share a name. As in Go's
    /// profiles, a file on disk has its whole path, and there are no columns.
    fn location(&mut self, index: usize, Frame { function, position, .. }: &Frame, folder: &Path) {
        let on_disk = folder.join(&position.file).canonicalize().ok().filter(|path| path.is_file());
        let file = on_disk.as_ref().map_or(position.file.as_str().into(), |path| path.to_string_lossy());
        let (id, name, file) = (id(index), self.string(function), self.string(&file));
        self.message.bytes(FUNCTION, &Protobuf::of(&[(1, id), (2, name), (3, name), (4, file)]).0);
        let mut location = Protobuf::of(&[(1, id), (2, 1)]);
        location.bytes(4, &Protobuf::of(&[(1, id), (2, position.line.into())]).0);
        self.message.bytes(LOCATION, &location.0);
    }

    fn string(&mut self, text: &str) -> u64 {
        let next = self.strings.len() as u64;
        *self.strings.entry_ref(text).or_insert_with(|| {
            self.message.bytes(STRING, text.as_bytes());
            next
        })
    }
}

/// Ids start at one.
fn id(index: usize) -> u64 {
    index as u64 + 1
}

/// A message in the wire format of protocol buffers. A profile needs only numbers and bytes.
#[derive(Default)]
struct Protobuf(Vec<u8>);

impl Protobuf {
    fn of(numbers: &[(u64, u64)]) -> Self {
        let mut message = Self::default();
        numbers.iter().flat_map(|&(field, value)| [field << 3, value]).for_each(|number| message.varint(number));
        message
    }

    fn bytes(&mut self, field: u64, bytes: &[u8]) {
        self.varint(field << 3 | 2);
        self.varint(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}
