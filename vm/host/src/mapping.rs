//! Files that are read where they lie in the system's cache.

use std::fs::File;
use std::sync::Mutex;
use std::{io, ptr, slice};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap};

static MAPPED: Mutex<Vec<&[u8]>> = Mutex::new(Vec::new());

/// The bytes of a file, for as long as the process lives. Only those that are touched are read.
///
/// It is for files that are replaced by renaming, and never written in place: the same that the system asks of the
/// program's own binary, which is mapped in this way.
pub fn map_for_good(file: &File) -> io::Result<&'static [u8]> {
    let len = usize::try_from(file.metadata()?.len()).map_err(io::Error::other)?;
    if len == 0 {
        return Ok(&[]);
    }
    // SAFETY: the mapping is new, has that length, can't be written through, and is never removed.
    let bytes = unsafe {
        let start = mmap(ptr::null_mut(), len, ProtFlags::READ, MapFlags::PRIVATE, file, 0)?;
        slice::from_raw_parts(start.cast(), len)
    };
    MAPPED.lock().expect("nothing panics under the lock").push(bytes);
    Ok(bytes)
}

/// Takes the mapped files' pages out of this process, until they are next touched. Linux may bring in 2 MB for each byte
/// that is read, and most of those are read only at start-up.
pub fn release_mapped_pages() {
    for bytes in &*MAPPED.lock().expect("nothing panics under the lock") {
        // SAFETY: nothing has written to the mapping, so it has the same bytes afterwards.
        _ = unsafe { madvise(bytes.as_ptr().cast_mut().cast(), bytes.len(), Advice::LinuxDontNeed) };
    }
}
