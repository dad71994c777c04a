//! A hash table that is searched where it lies, in a file or in the binary. Only the value that is asked for is decoded.

use serde::{Deserialize, Serialize};

const OFFSET_BYTES: usize = size_of::<u32>();
const ENTRIES_PER_BUCKET: usize = 2;

/// The bytes are what [`Table::write`] gave: where each bucket starts and where the last ends, and then the buckets.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Table<'t>(pub &'t [u8]);

impl<'t> Table<'t> {
    pub fn write(entries: impl IntoIterator<Item = (impl AsRef<[u8]>, impl Serialize)>) -> Vec<u8> {
        let entries: Vec<_> = entries.into_iter().collect();
        let mut buckets = vec![Vec::new(); entries.len() / ENTRIES_PER_BUCKET + 1];
        let count = buckets.len();
        for (key, value) in entries {
            buckets[hash(key.as_ref()) % count].extend(encode(&(key.as_ref(), encode(&value))));
        }
        let mut end = (count + 1) * OFFSET_BYTES;
        let mut bytes = (end as u32).to_le_bytes().to_vec();
        for bucket in &buckets {
            end += bucket.len();
            bytes.extend((end as u32).to_le_bytes());
        }
        bytes.extend(buckets.concat());
        bytes
    }

    /// `V` is the type that was written.
    pub fn get<V: Deserialize<'t>>(self, key: impl AsRef<[u8]>) -> Option<V> {
        let bucket = hash(key.as_ref()) % self.bucket_count();
        let mut entries = entries(&self.0[self.offset(bucket)..self.offset(bucket + 1)]);
        entries.find(|&(other, _)| other == key.as_ref()).map(|(_, value)| decode(value))
    }

    pub fn values<V: Deserialize<'t>>(self) -> impl Iterator<Item = V> {
        entries(&self.0[self.offset(0)..]).map(|(_, value)| decode(value))
    }

    fn bucket_count(self) -> usize {
        self.offset(0) / OFFSET_BYTES - 1
    }

    fn offset(self, bucket: usize) -> usize {
        u32::from_le_bytes(self.0.as_chunks().0[bucket]) as usize
    }
}

fn entries(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let entry;
        (entry, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(entry)
    })
}

/// FNV-1a, since a table may be read by another process than the one that wrote it.
fn hash(key: &[u8]) -> usize {
    key.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)) as usize
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("memory takes any value")
}

/// The bytes are known to be whole: they are part of the binary, or have passed their checksum.
pub fn decode<'b, V: Deserialize<'b>>(bytes: &'b [u8]) -> V {
    postcard::from_bytes(bytes).expect("this build of goesc wrote the bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_of_any_size_has_what_was_written_and_no_more() {
        for len in [0_u32, 1, 2, 3, 500] {
            let bytes = Table::write((0..len).map(|number| (format!("key{number}"), number)));
            for number in 0..len + 20 {
                assert_eq!(Table(&bytes).get(format!("key{number}")), (number < len).then_some(number));
            }
            assert_eq!(Table(&bytes).values::<u32>().sum::<u32>(), (0..len).sum());
        }
    }
}
