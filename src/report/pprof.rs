//! `-memprofile`: the statistics as a gzipped pprof message. Every object is counted; nothing is sampled.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashbrown::HashMap;

use super::stats::{Position, Row, Site, Stats};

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
const DEFAULT_SAMPLE_TYPE: u64 = 14;

pub fn profile(stats: &Stats) -> Vec<u8> {
    let mut profile = Profile::default();
    profile.string("");
    for (name, unit) in SAMPLE_TYPES {
        let sample_type = Protobuf::of(&[(1, profile.string(name)), (2, profile.string(unit))]);
        profile.message.bytes(SAMPLE_TYPE, &sample_type.0);
    }
    // The one mapping claims to have functions, files and lines already, so that pprof looks for no binary.
    profile.message.bytes(MAPPING, &Protobuf::of(&[(1, 1), (7, 1), (8, 1), (9, 1)]).0);
    stats.sites.iter().filter(|row| row.counts.heap_objects > 0).for_each(|row| profile.sample(row));
    let default = profile.string("alloc_objects");
    profile.message.0.extend(Protobuf::of(&[(DURATION, stats.wall_ns), (DEFAULT_SAMPLE_TYPE, default)]).0);
    let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
    zipped.write_all(&profile.message.0).and_then(|()| zipped.finish()).expect("memory takes every write")
}

#[derive(Default)]
struct Profile {
    message: Protobuf,
    strings: HashMap<String, u64>,
    locations: u64,
}

impl Profile {
    /// Adds a row as a sample. Its stack has the site, and the call in the user's code that it is charged to.
    fn sample(&mut self, Row { site, counts, .. }: &Row) {
        let Site { position, function, inside, inlined, .. } = site;
        let nowhere = Position::default();
        let stack = match (inside, inlined) {
            (Some(library), _) => [(library, &nowhere), (function, position)].to_vec(),
            (_, Some(inlined)) => [(function, &inlined.from), (&inlined.into, position)].to_vec(),
            _ => [(function, position)].to_vec(),
        };
        let named = stack.into_iter().filter(|(function, _)| !function.is_empty());
        let mut fields: Vec<_> = named.map(|(function, position)| (1, self.location(function, position))).collect();
        fields.extend([counts.heap_objects, counts.heap_bytes, counts.live_objects, counts.live_bytes].map(|n| (2, n)));
        self.message.bytes(SAMPLE, &Protobuf::of(&fields).0);
    }

    /// Adds a location, and a function with the same id. pprof merges the functions that share a name.
    fn location(&mut self, function: &str, position: &Position) -> u64 {
        self.locations += 1;
        let (id, name, file) = (self.locations, self.string(function), self.string(&position.file));
        self.message.bytes(FUNCTION, &Protobuf::of(&[(1, id), (2, name), (4, file)]).0);
        let mut location = Protobuf::of(&[(1, id), (2, 1)]);
        location.bytes(4, &Protobuf::of(&[(1, id), (2, position.line.into()), (3, position.column.into())]).0);
        self.message.bytes(LOCATION, &location.0);
        id
    }

    fn string(&mut self, text: &str) -> u64 {
        let next = self.strings.len() as u64;
        *self.strings.entry_ref(text).or_insert_with(|| {
            self.message.bytes(STRING, text.as_bytes());
            next
        })
    }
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
