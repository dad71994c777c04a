//! Reads memory that may no longer be there.

/// A copy of `len` bytes of this process, or `None` if some aren't mapped. The kernel reads them, so any address will do.
pub fn peek(address: usize, len: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len];
    let to = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: len };
    let from = libc::iovec { iov_base: address as *mut _, iov_len: len };
    // SAFETY: only `bytes` is written.
    let read = unsafe { libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0) };
    (read == len as isize).then_some(bytes)
}
