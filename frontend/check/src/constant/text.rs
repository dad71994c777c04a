//! String constants. Concatenation builds a tree, so that a long chain of `+` takes linear time.

use std::cell::OnceCell;
use std::fmt::{self, Write};
use std::rc::Rc;

/// Short results are copied, so that a tree has few leaves for its length.
const LONGEST_COPIED: usize = 256;
/// Thirty lines that each double a string would make gigabytes.
const LONGEST_JOINED: usize = 256 << 20;

#[derive(Clone)]
pub struct Text(Rc<Node>);

struct Node {
    len: usize,
    bytes: OnceCell<Box<[u8]>>,
    halves: Option<[Text; 2]>,
}

impl Text {
    pub fn new(bytes: impl Into<Box<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self(Rc::new(Node { len: bytes.len(), bytes: bytes.into(), halves: None }))
    }

    pub fn concat(&self, other: &Self) -> Self {
        match (self.0.len, other.0.len) {
            (0, _) => other.clone(),
            (_, 0) => self.clone(),
            (left, right) if left + right <= LONGEST_COPIED => Self::new([self.bytes(), other.bytes()].concat()),
            (left, right) => {
                let halves = Some([self.clone(), other.clone()]);
                Self(Rc::new(Node { len: left + right, bytes: OnceCell::new(), halves }))
            }
        }
    }

    pub fn byte_len(&self) -> usize {
        self.0.len
    }

    pub(super) fn is_excessive(&self) -> bool {
        self.0.halves.is_some() && self.0.len > LONGEST_JOINED
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.bytes.get_or_init(|| {
            let (mut bytes, mut todo) = (Vec::with_capacity(self.0.len), vec![self]);
            while let Some(Text(node)) = todo.pop() {
                match node.bytes.get() {
                    Some(leaf) => bytes.extend_from_slice(leaf),
                    None => todo.extend(node.halves.iter().flatten().rev()),
                }
            }
            bytes.into()
        })
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&quote(self.bytes()))
    }
}

fn is_invisible(c: char) -> bool {
    use unicode_general_category::{GeneralCategory::*, get_general_category};
    c.is_whitespace() && c != ' ' || matches!(get_general_category(c), Control | Format | PrivateUse | Unassigned)
}

/// A Go string literal with this value.
pub fn quote(bytes: &[u8]) -> String {
    let mut out = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match "\x07\x08\x0c\n\r\t\x0b\"\\".find(c) {
                Some(index) => write!(out, "\\{}", &"abfnrtv\"\\"[index..=index]),
                None if c.is_ascii_control() => write!(out, "\\x{:02x}", c as u32),
                None if is_invisible(c) && c > '\u{ffff}' => write!(out, "\\U{:08x}", c as u32),
                None if is_invisible(c) => write!(out, "\\u{:04x}", c as u32),
                None => out.write_char(c),
            };
        }
        out.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    out + "\""
}
