//! Interned names.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use hashbrown::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A name that compares and hashes in constant time, and orders by its text.
/// Its text lives as long as the process, so reading it needs no table.
#[derive(Clone, Copy)]
pub struct Symbol(&'static Entry);

struct Entry {
    text: &'static str,
    number: u32,
}

static BLANK: Entry = Entry { text: "_", number: 0 };

static TABLE: LazyLock<Mutex<HashMap<&'static str, Symbol>>> = LazyLock::new(|| {
    let mut table = HashMap::with_capacity(1024);
    table.insert(BLANK.text, Symbol(&BLANK));
    Mutex::new(table)
});

impl Symbol {
    /// The blank identifier, `_`.
    pub const BLANK: Symbol = Symbol(&BLANK);

    pub fn new(text: &str) -> Symbol {
        let mut table = TABLE.lock().expect("interning doesn't panic");
        if let Some(&symbol) = table.get(text) {
            return symbol;
        }
        let text: &'static str = String::leak(text.to_owned());
        let symbol = Symbol(Box::leak(Box::new(Entry { text, number: table.len() as u32 })));
        table.insert(text, symbol);
        symbol
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
    }

    pub fn is_blank(self) -> bool {
        self == Self::BLANK
    }

    /// Whether the name starts with an upper-case letter.
    pub fn is_exported(self) -> bool {
        self.as_str().chars().next().is_some_and(char::is_uppercase)
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl PartialEq<&str> for Symbol {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.number.hash(state);
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(Symbol::new)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
