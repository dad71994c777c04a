//! Files that are read where they lie in the system's cache.

use std::fs::File;
use std::{io, ptr, slice};

use rustix::mm::{MapFlags, ProtFlags, mmap};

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
    unsafe {
        let start = mmap(ptr::null_mut(), len, ProtFlags::READ, MapFlags::PRIVATE, file, 0)?;
        Ok(slice::from_raw_parts(start.cast(), len))
    }
}
