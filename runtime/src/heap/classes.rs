//! Go's size classes, which decide both the bytes that are counted and the capacity that `append` gives.

use crate::value::WORD;

#[rustfmt::skip]
pub(super) const SIZES: [u16; 68] = [
    0, 8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384, 416, 448,
    480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688, 3072, 3200, 3456, 4096,
    4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288, 13568, 14336, 16384, 18432, 19072,
    20480, 21760, 24576, 27264, 28672, 32768,
];

/// Objects up to this size lie in a cell; larger ones own a buffer.
pub(super) const MAX_CELL_BYTES: usize = 2048;
pub(crate) const CELL_CLASSES: usize = 39;

/// Go's largest allocation on amd64.
pub const MAX_ALLOCATION: usize = 1 << 48;

const PAGE: usize = 8192;
/// Go puts a header word before a larger object that has pointers.
const MAX_BYTES_WITHOUT_HEADER: usize = 512;

const CLASS_BY_WORDS: [u8; MAX_CELL_BYTES / WORD + 1] = {
    let mut table = [0; _];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * WORD > SIZES[class] as usize {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// Where an object of some size goes.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    /// The bytes that Go would allocate.
    pub(crate) bytes: usize,
    /// The class of the cell; zero for an object that needs none, because it is empty or large.
    pub(super) class: u8,
    header: u8,
}

impl Fit {
    #[inline]
    pub(crate) fn new(size: usize, has_pointers: bool) -> Fit {
        let header = if has_pointers && size > MAX_BYTES_WITHOUT_HEADER { WORD } else { 0 };
        if size > MAX_CELL_BYTES - header {
            return Fit::large(size, header);
        }
        let class = CLASS_BY_WORDS[(size + header).div_ceil(WORD)];
        Fit { bytes: SIZES[class as usize].into(), class, header: header as u8 }
    }

    fn large(size: usize, header: usize) -> Fit {
        let wanted = size.saturating_add(header);
        match SIZES.get(SIZES.partition_point(|&bytes| usize::from(bytes) < wanted)) {
            Some(&bytes) => Fit { bytes: bytes.into(), class: 0, header: header as u8 },
            None => Fit { bytes: size.checked_next_multiple_of(PAGE).unwrap_or(size), class: 0, header: 0 },
        }
    }

    /// The bytes that the program may use.
    #[inline]
    pub(crate) fn usable(self) -> usize {
        self.bytes - usize::from(self.header)
    }
}

const _: () = assert!(SIZES[CELL_CLASSES - 1] as usize == MAX_CELL_BYTES);
