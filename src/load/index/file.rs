//! The format of the index: a heading, a directory, and then each package's contents. Each part has a checksum, and is
//! read only when it is needed.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use goesc_check::{Digest, Startup};
use goesc_syntax::Symbol;
use serde::{Deserialize, Serialize};

use super::stamps::Stamp;

const MAGIC: &[u8; 16] = b"goesc library 1\n";
/// Of all the source that decides what an index holds.
pub const FINGERPRINT: &str = env!("GOESC_FINGERPRINT");
/// The magic, the fingerprint, and the directory's length and checksum.
const HEADING_BYTES: usize = MAGIC.len() + FINGERPRINT.len() + 8;

#[derive(Serialize, Deserialize)]
pub struct Directory<'d> {
    /// The installation's `src` folder.
    #[serde(borrow)]
    pub source: &'d Path,
    /// Every tag that a constraint in the library mentions.
    pub tags: Vec<&'d str>,
    /// Sorted by path.
    pub packages: Vec<Entry<'d>>,
    /// Each symbol that a `//go:linkname` names, with the number of the package that has the directive. Sorted.
    pub links: Vec<(&'d str, u16)>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry<'d> {
    pub path: &'d str,
    /// Numbers of entries.
    pub imports: Vec<u16>,
    pub takes_a_turn: bool,
    pub has_eager_work: bool,
    /// `None` for a built-in package, which has no contents here.
    #[serde(borrow)]
    pub stamp: Option<Stamp<'d>>,
    pub contents: Extent,
}

/// Some bytes after the directory.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Extent {
    pub start: u64,
    pub len: u32,
    pub checksum: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Contents<'c> {
    /// Each file's name and text.
    #[serde(borrow)]
    pub files: Vec<(&'c str, &'c str)>,
    /// They aren't the files that Go would build.
    pub is_portable: bool,
    pub digest: Digest,
}

impl Extent {
    /// Adds a package's contents to the bytes that will follow the directory.
    pub fn append(body: &mut Vec<u8>, contents: &Contents) -> Extent {
        let bytes = postcard::to_stdvec(contents).expect("memory takes any value");
        let extent = Extent { start: body.len() as u64, len: bytes.len() as u32, checksum: crc32fast::hash(&bytes) };
        body.extend(bytes);
        extent
    }
}

/// The start of the file, up to the contents.
pub fn front(directory: &Directory) -> Vec<u8> {
    let bytes = postcard::to_stdvec(directory).expect("the installation's path is text");
    let sizes = [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
    [MAGIC, FINGERPRINT.as_bytes(), sizes.as_flattened(), &bytes].concat()
}

/// Whether a file may be replaced by an index, because it is or was one.
pub fn is_replaceable(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = File::open(path).and_then(|file| file.read_at(&mut start, 0));
    read.map_or(!path.exists(), |count| start[..count] == MAGIC[..count])
}

pub struct IndexFile {
    file: File,
    body_start: u64,
    directory: Directory<'static>,
    /// The packages that have been found up to date, with all that they import.
    is_checked: Vec<bool>,
}

impl IndexFile {
    /// The error is the end of a sentence about the file.
    pub fn open(path: &Path) -> Result<IndexFile, String> {
        let file = File::open(path).map_err(|error| format!("can't be read: {error}"))?;
        let mut heading = [0; HEADING_BYTES];
        if file.read_exact_at(&mut heading, 0).is_err() || !heading.starts_with(MAGIC) {
            return Err(
                "is not an index of Go's library: copy the file that `goesc env GOESC_LIBRARY` names".to_owned()
            );
        }
        let (fingerprint, sizes) = heading[MAGIC.len()..].split_at(FINGERPRINT.len());
        if fingerprint != FINGERPRINT.as_bytes() {
            return Err("was made by another version of goesc: make it again with this one".to_owned());
        }
        let [len, checksum] = [0, 1].map(|index| u32::from_le_bytes(sizes.as_chunks().0[index]));
        let bytes = read(&file, Extent { start: HEADING_BYTES as u64, len, checksum });
        let directory: Directory =
            bytes.and_then(|bytes| postcard::from_bytes(bytes).ok()).ok_or("is damaged: copy it again")?;
        let is_checked = vec![false; directory.packages.len()];
        Ok(IndexFile { file, body_start: HEADING_BYTES as u64 + u64::from(len), directory, is_checked })
    }

    pub fn source(&self) -> &Path {
        self.directory.source
    }

    pub fn is_same_file(&self, other: &IndexFile) -> bool {
        let identity = |index: &IndexFile| index.file.metadata().map(|about| (about.dev(), about.ino())).ok();
        identity(self) == identity(other)
    }

    pub fn depends_on_tag(&self, tag: &str) -> bool {
        self.directory.tags.contains(&tag)
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        self.directory.packages.binary_search_by_key(&path, |entry| entry.path).ok()
    }

    pub fn paths_with_contents(&self) -> Vec<&'static str> {
        self.directory.packages.iter().filter(|entry| entry.stamp.is_some()).map(|entry| entry.path).collect()
    }

    pub fn startup(&self, number: usize) -> Startup {
        let Entry { ref imports, takes_a_turn, has_eager_work, .. } = self.directory.packages[number];
        Startup { imports: imports.iter().map(|&import| self.path(import)).collect(), takes_a_turn, has_eager_work }
    }

    pub fn linkers(&self, symbol: &str) -> Vec<Symbol> {
        let links = &self.directory.links;
        let from_first = links[links.partition_point(|&(other, _)| other < symbol)..].iter();
        from_first.take_while(|&&(other, _)| other == symbol).map(|&(_, package)| self.path(package)).collect()
    }

    fn path(&self, number: u16) -> Symbol {
        Symbol::new(self.directory.packages[usize::from(number)].path)
    }

    /// `None` if they are damaged.
    pub fn contents(&self, number: usize) -> Option<Contents<'static>> {
        let extent = self.directory.packages[number].contents;
        postcard::from_bytes(read(&self.file, Extent { start: self.body_start + extent.start, ..extent })?).ok()
    }

    /// Whether the installation still has the files that a package, and all that it imports, were indexed from.
    pub fn is_current(&mut self, number: usize) -> bool {
        let mut pending = vec![number];
        while let Some(number) = pending.pop() {
            let entry = &self.directory.packages[number];
            if self.is_checked[number] {
                continue;
            } else if entry.stamp.as_ref().is_some_and(|stamp| !stamp.holds(&self.directory.source.join(entry.path))) {
                return false;
            }
            self.is_checked[number] = true;
            pending.extend(entry.imports.iter().map(|&import| usize::from(import)));
        }
        true
    }
}

/// The bytes are never freed, as source is kept for the whole run.
fn read(file: &File, Extent { start, len, checksum }: Extent) -> Option<&'static [u8]> {
    // A damaged length must not ask for gigabytes.
    let mut bytes = vec![0; (start + u64::from(len) <= file.metadata().ok()?.len()).then_some(len as usize)?];
    file.read_exact_at(&mut bytes, start).ok()?;
    (crc32fast::hash(&bytes) == checksum).then(|| &*bytes.leak())
}
