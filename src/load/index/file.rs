//! The format of the index: a heading, a directory, and then a body with each package's contents and code. The file is
//! mapped, and each part has a checksum that is tested when the part is first needed.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use goesc_check::{Digest, Startup};
use goesc_syntax::Symbol;
use goesc_syntax::table::{Table, decode, encode};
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
    /// An encoded list of every tag that a constraint in the library mentions.
    pub tags: &'d [u8],
    /// Sorted by path.
    pub packages: Vec<Entry<'d>>,
    /// For each symbol that a `//go:linkname` names, the numbers of the packages that have the directive.
    pub links: Table<'d>,
    pub body_len: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Entry<'d> {
    /// Like all that a run may not need, it is left undecoded.
    pub path: &'d [u8],
    /// An encoded list of numbers of entries.
    pub imports: &'d [u8],
    pub takes_a_turn: bool,
    pub has_eager_work: bool,
    /// `None` for a built-in package, which has no contents here.
    #[serde(borrow)]
    pub stamp: Option<Stamp<'d>>,
    pub contents: Extent,
    /// A table with an extent for each key of the bytecode compiler's. It is empty while that is still at work.
    pub code: Extent,
}

/// Some bytes of the body.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Extent {
    start: usize,
    len: usize,
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Contents<'c> {
    /// Each file's name and text.
    #[serde(borrow)]
    pub files: Vec<(&'c str, &'c [u8])>,
    /// They aren't the files that Go would build.
    pub is_portable: bool,
    /// Of the package's overlay and then these files.
    pub outline: Option<&'c [u8]>,
    pub digest: Digest<'c>,
}

impl Extent {
    pub fn append(body: &mut Vec<u8>, bytes: &[u8]) -> Extent {
        let extent = Extent { start: body.len(), len: bytes.len(), checksum: crc32fast::hash(bytes) };
        body.extend_from_slice(bytes);
        extent
    }

    /// `None` if they are damaged.
    fn within(self, body: &[u8]) -> Option<&[u8]> {
        body.get(self.start..)?.get(..self.len).filter(|bytes| crc32fast::hash(bytes) == self.checksum)
    }
}

/// The start of the file, up to the body.
pub fn front(directory: &Directory) -> Vec<u8> {
    let bytes = encode(directory);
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
    /// The file's device and inode.
    identity: (u64, u64),
    directory: Directory<'static>,
    body: &'static [u8],
    /// The packages that have been found up to date, with all that they import.
    is_checked: Vec<bool>,
    /// The tables of code that have been found whole.
    code: Vec<Option<Table<'static>>>,
}

impl IndexFile {
    /// The error is the end of a sentence about the file.
    pub fn open(path: &Path) -> Result<IndexFile, String> {
        let map = |file: File| Ok((file.metadata()?, goesc_host::map_for_good(&file)?));
        let (about, bytes) = File::open(path).and_then(map).map_err(|error| format!("can't be read: {error}"))?;
        Ok(IndexFile { identity: (about.dev(), about.ino()), ..IndexFile::of(bytes)? })
    }

    pub fn of(bytes: &'static [u8]) -> Result<IndexFile, &'static str> {
        let (heading, rest) = (bytes.split_at_checked(HEADING_BYTES).filter(|_| bytes.starts_with(MAGIC)))
            .ok_or("is not an index of Go's library: copy the file that `goesc env GOESC_LIBRARY` names")?;
        let (fingerprint, sizes) = heading[MAGIC.len()..].split_at(FINGERPRINT.len());
        if fingerprint != FINGERPRINT.as_bytes() {
            return Err("was made by another version of goesc: make it again with this one");
        }
        let [len, checksum] = [0, 1].map(|index| u32::from_le_bytes(sizes.as_chunks().0[index]));
        let extent = Extent { start: 0, len: len as usize, checksum };
        let directory = extent.within(rest).map(decode::<Directory>);
        let directory = directory.filter(|directory| rest.len() == extent.len + directory.body_len);
        let directory = directory.ok_or("is damaged: copy it again")?;
        let (is_checked, code) = (vec![false; directory.packages.len()], vec![None; directory.packages.len()]);
        Ok(IndexFile { identity: (0, 0), directory, body: &rest[extent.len..], is_checked, code })
    }

    pub fn source(&self) -> &Path {
        self.directory.source
    }

    pub fn is_same_file(&self, other: &IndexFile) -> bool {
        self.identity == other.identity
    }

    pub fn depends_on_tag(&self, tag: &str) -> bool {
        decode::<Vec<&str>>(self.directory.tags).contains(&tag)
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        self.directory.packages.binary_search_by_key(&path.as_bytes(), |entry| entry.path).ok()
    }

    pub fn paths(&self) -> Vec<&'static str> {
        self.directory.packages.iter().map(Entry::path).collect()
    }

    pub fn startup(&self, number: usize) -> Startup {
        let entry @ Entry { takes_a_turn, has_eager_work, .. } = &self.directory.packages[number];
        Startup { imports: self.symbols(entry.imports()), takes_a_turn: *takes_a_turn, has_eager_work: *has_eager_work }
    }

    pub fn linkers(&self, symbol: &str) -> Vec<Symbol> {
        self.symbols(self.directory.links.get(symbol).unwrap_or_default())
    }

    fn symbols(&self, numbers: Vec<usize>) -> Vec<Symbol> {
        numbers.into_iter().map(|number| Symbol::new(self.directory.packages[number].path())).collect()
    }

    /// `None` if they are damaged.
    pub fn contents(&self, number: usize) -> Option<Contents<'static>> {
        self.directory.packages[number].contents.within(self.body).map(decode)
    }

    /// The outer `None` is for damage.
    pub fn code(&mut self, number: usize, key: &[u8]) -> Option<Option<&'static [u8]>> {
        match self.code_table(number)?.and_then(|table| table.get::<Extent>(key)) {
            Some(extent) => extent.within(self.body).map(Some),
            None => Some(None),
        }
    }

    fn code_table(&mut self, number: usize) -> Option<Option<Table<'static>>> {
        let extent = self.directory.packages[number].code;
        if self.code[number].is_none() && extent.len > 0 {
            self.code[number] = Some(Table(extent.within(self.body)?));
        }
        Some(self.code[number])
    }

    /// `None` if any of a package's parts is damaged.
    pub fn verify(&mut self, number: usize) -> Option<()> {
        let code = self.code_table(number)?.into_iter().flat_map(Table::values);
        let mut extents = code.chain([self.directory.packages[number].contents]);
        extents.try_for_each(|extent: Extent| extent.within(self.body).map(drop))
    }

    /// Whether the installation still has the files that a package, and all that it imports, were indexed from.
    pub fn is_current(&mut self, number: usize) -> bool {
        if self.is_checked[number] {
            return true;
        }
        let (mut pending, mut checked) = (vec![number], Vec::new());
        while let Some(number) = pending.pop() {
            let entry = &self.directory.packages[number];
            if self.is_checked[number] {
                continue;
            } else if entry.stamp.as_ref().is_some_and(|stamp| !stamp.holds(&self.directory.source.join(entry.path())))
            {
                checked.into_iter().for_each(|number: usize| self.is_checked[number] = false);
                return false;
            }
            self.is_checked[number] = true;
            checked.push(number);
            pending.extend(entry.imports());
        }
        true
    }
}

impl<'d> Entry<'d> {
    pub fn path(&self) -> &'d str {
        str::from_utf8(self.path).expect("a path is text")
    }

    fn imports(&self) -> Vec<usize> {
        decode(self.imports)
    }
}
