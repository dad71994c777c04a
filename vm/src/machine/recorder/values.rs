//! Reads a cell's memory as rows of text, and finds where its pointers lead.
//!
//! A variable that nothing will read again may point to memory that has been freed. So a row is read only when its bytes
//! change, which they do only while the program uses them, and what lies outside every cell is only `peek`ed at.

use goesc_check::{Basic, TypeId, TypeKind};
use goesc_host::peek;
use goesc_runtime::channel::Channel;
use goesc_runtime::map::{self, Map, MapType};
use goesc_runtime::{Address, TypeDesc, WORD};

use super::cells::Cells;
use super::shapes::{Form, MOST_ELEMENTS, Part, Shape, parts_of_element, type_name};
use crate::frontend::type_id;
use crate::machine::Machine;
use crate::recording::{Home, Id, Row};

/// Of a string, and of a value that is written on one row.
const MOST_BYTES_QUOTED: usize = 40;
const LONGEST_ROW: usize = 48;
/// So many of a map's entries are sorted, to choose those that are shown.
const MOST_ENTRIES_SORTED: usize = 32;

/// A cell as it was last read.
pub struct Reading {
    pub name: String,
    pub ty: String,
    pub rows: Vec<Row>,
    /// For each row, unless the cell is a container. The bytes tell whether it has changed.
    parts: Vec<(Part, Option<Vec<u8>>)>,
}

impl Reading {
    /// The word at `offset` has been assigned, perhaps with the address of a new object where an old one was.
    pub fn forget(&mut self, offset: usize) {
        let written =
            self.parts.iter_mut().filter(|(part, _)| (part.offset..part.offset + part.size).contains(&offset));
        written.for_each(|(_, bytes)| *bytes = None);
    }
}

/// Brings the cell's reading up to date.
pub fn read(machine: &mut Machine, cells: &mut Cells, id: Id) {
    let (releases, cell) = (cells.releases, cells.get(id));
    let mut reading = cell.reading.take().unwrap_or_else(|| {
        let (name, ty) = cell.shape.names(&machine.front);
        let parts = Vec::from_iter(cell.shape.parts(&machine.front, cell.bytes).into_iter().map(|part| (part, None)));
        Reading { name, ty, rows: vec![Row::default(); parts.len()], parts }
    });
    let (start, written_before) = (cell.start, cell.written_before);
    // The parts of a container that is outside the heap may be freed before it is.
    if let Shape::Container(ty) = cell.shape
        && (cell.home == Home::Heap || cell.reached_at == releases)
    {
        let descriptor = machine.front.descriptor(ty);
        // SAFETY: it is a map or a channel of that type, and nothing of it has been freed.
        reading.rows = unsafe { Reader { machine, cells, written_before }.container(ty, descriptor, start) };
    }
    for ((part, known), row) in reading.parts.iter_mut().zip(&mut reading.rows) {
        let bytes = start_of(part, &cells.all[&id].contents()[part.offset..]);
        if known.as_deref() != Some(bytes) {
            let bytes = known.insert(bytes.to_vec());
            *row = Reader { machine, cells, written_before }.row(part, bytes);
        }
    }
    for row in &mut reading.rows {
        if row.to.take_if(|(target, _)| !cells.all.contains_key(target)).is_some() {
            row.text = freed(&row.text);
        }
    }
    cells.get(id).reading = Some(reading);
}

/// As much of a part as its row can show.
fn start_of<'b>(part: &Part, bytes: &'b [u8]) -> &'b [u8] {
    &bytes[..part.size.min(LONGEST_ROW * WORD)]
}

fn freed(text: &str) -> String {
    format!("{text} (target freed)").trim_start().to_owned()
}

fn word(bytes: &[u8], index: usize) -> usize {
    usize::from_le_bytes(bytes[index * WORD..][..WORD].try_into().expect("it is a word"))
}

/// The start of a string of `len` bytes.
fn quote(bytes: &[u8], len: usize) -> String {
    let mut text = String::from('"');
    for chunk in bytes[..bytes.len().min(MOST_BYTES_QUOTED)].utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' => text.push(letter),
                '\0' => text += "\\x00",
                _ => text.extend(letter.escape_debug()),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text + if len > MOST_BYTES_QUOTED { "\"…" } else { "\"" }
}

fn number(basic: Basic, bytes: &[u8]) -> String {
    let mut padded = [0; WORD];
    padded.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
    let (bits, unused) = (u64::from_le_bytes(padded), 64 - 8 * bytes.len().min(WORD));
    match basic {
        Basic::Bool => (bits != 0).to_string(),
        Basic::Float32 => format!("{:?}", f32::from_bits(bits as u32)),
        Basic::Float64 => format!("{:?}", f64::from_bits(bits)),
        Basic::Complex64 | Basic::Complex128 => {
            let half = if basic == Basic::Complex64 { Basic::Float32 } else { Basic::Float64 };
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            format!("complex({}, {})", number(half, real), number(half, imaginary))
        }
        _ if basic.is_signed() => ((bits << unused) as i64 >> unused).to_string(),
        _ => bits.to_string(),
    }
}

/// Text, and the cell and offset that the value points to.
type Shown = (String, Option<(Id, usize)>);

struct Reader<'r, 'a> {
    machine: &'r Machine<'a>,
    cells: &'r mut Cells,
    written_before: Id,
}

impl Reader<'_, '_> {
    fn row(&mut self, part: &Part, bytes: &[u8]) -> Row {
        let (text, to) = match part.form {
            Form::Value(ty) => self.value(ty, bytes),
            Form::Reference => self.pointer(word(bytes, 0), String::new(), |_| None),
            Form::Rest => Shown::default(),
            Form::Bytes => match bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1) {
                0 => ("zeros".to_owned(), None),
                used => (quote(&bytes[..used], used), None),
            },
        };
        Row { label: part.label.clone(), offset: part.offset, text, to }
    }

    /// `shape` says, given the offset, what a target holds that nothing else has told of.
    fn pointer(&mut self, address: usize, text: String, shape: impl FnOnce(usize) -> Option<Shape>) -> Shown {
        match self.cells.at(address) {
            _ if address == 0 => ("nil".to_owned(), None),
            Some((id, _)) if id >= self.written_before => (freed(&text), None),
            Some((id, offset)) => {
                let target = self.cells.get(id);
                if let Shape::Unknown(layout) = target.shape
                    && let Some(known) = shape(offset).or_else(|| Shape::of_layout(layout, target.bytes))
                {
                    target.reshape(known);
                }
                (text, Some((id, offset)))
            }
            None if text.is_empty() => ("(not drawn)".to_owned(), None),
            None => (text, None),
        }
    }

    /// A value that has pointers is no struct or array, unless it is a map's key. A long one may lack its last bytes.
    fn value(&mut self, ty: TypeId, bytes: &[u8]) -> Shown {
        let types = self.machine.front.types();
        let size = |ty| types.size_of(ty) as usize;
        match *types.underlying_kind(ty) {
            TypeKind::Struct(ref fields) => {
                let fields = fields.iter().zip(types.field_offsets(ty));
                let parts = fields.map(|(field, &at)| (format!("{}:", field.name.symbol), at as usize, field.ty));
                (format!("{{{}}}", self.list(parts, bytes)), None)
            }
            TypeKind::Array { elem, len } => {
                let parts = (0..len as usize).map(|index| (String::new(), index * size(elem), elem));
                (format!("[{}]", self.list(parts, bytes)), None)
            }
            _ if bytes.len() < size(ty) => ("…".to_owned(), None),
            TypeKind::Basic(Basic::String) if word(bytes, 1) == 0 => (quote(&[], 0), None),
            TypeKind::Basic(Basic::String) => {
                let (data, len) = (word(bytes, 0), word(bytes, 1));
                let text = peek(data, len.min(MOST_BYTES_QUOTED)).map_or("?".to_owned(), |start| quote(&start, len));
                self.pointer(data, text, |_| Some(Shape::Text))
            }
            TypeKind::Basic(Basic::UnsafePointer) => self.pointer(word(bytes, 0), String::new(), |_| None),
            TypeKind::Basic(basic) => (number(basic, &bytes[..size(ty)]), None),
            TypeKind::Pointer(_) => self.pointer(word(bytes, 0), String::new(), |_| None),
            TypeKind::Slice(elem) => {
                let [data, len, cap] = [0, 1, 2].map(|index| word(bytes, index));
                let array = |offset: usize| Some(Shape::Array(elem, (offset / size(elem).max(1)).saturating_add(cap)));
                self.pointer(data, format!("len {len}, cap {cap}"), array)
            }
            TypeKind::Map { .. } | TypeKind::Chan { .. } => {
                self.pointer(word(bytes, 0), String::new(), |offset| (offset == 0).then_some(Shape::Container(ty)))
            }
            TypeKind::Func(_) => self.func(word(bytes, 0)),
            TypeKind::Interface(_) => self.interface(bytes),
            _ => Shown::default(),
        }
    }

    /// Each part has a prefix, an offset and a type.
    fn list(&mut self, parts: impl Iterator<Item = (String, usize, TypeId)>, bytes: &[u8]) -> String {
        let mut text = String::new();
        for (prefix, offset, ty) in parts {
            text += if text.is_empty() { "" } else { " " };
            if text.len() > LONGEST_ROW || offset > bytes.len() {
                return text + "…";
            }
            let (value, _) = self.value(ty, &bytes[offset..]);
            text = text + &prefix + if value.is_empty() { "•" } else { &value };
        }
        text
    }

    fn func(&mut self, closure: usize) -> Shown {
        let Machine { front, image, .. } = self.machine;
        let func = peek(closure, WORD).and_then(|bytes| image.source_at(word(&bytes, 0))?.func());
        let name = func.map_or("func", |func| &front.ir().funcs[func].name);
        let layout = front.closures().find(|&(other, ..)| Some(other) == func).map(|(_, layout, _)| layout);
        self.pointer(closure, name.strip_prefix("main.").unwrap_or(name).to_owned(), |_| layout.map(Shape::Closure))
    }

    fn interface(&mut self, bytes: &[u8]) -> Shown {
        // SAFETY: the first word of an interface is nil or a descriptor, and those are never freed.
        let Some(dynamic) = (unsafe { (word(bytes, 0) as *const TypeDesc).as_ref() }) else {
            return ("nil".to_owned(), None);
        };
        let (ty, data) = (type_id(dynamic), word(bytes, 1));
        let name = type_name(&self.machine.front, ty);
        // Constants and small numbers are boxed in static memory, which has no cell.
        let (text, to) = match self.cells.at(data) {
            _ if dynamic.pointer_shaped => self.value(ty, &bytes[WORD..]),
            Some(_) => return self.pointer(data, name, |offset| (offset == 0).then_some(Shape::Value(ty))),
            None if dynamic.has_pointers() && dynamic.kind != goesc_runtime::Kind::String => Shown::default(),
            None => peek(data, dynamic.size.min(LONGEST_ROW)).map_or(Shown::default(), |boxed| self.value(ty, &boxed)),
        };
        (if text.is_empty() { name } else { format!("{name}({text})") }, to)
    }

    /// # Safety
    /// There is a whole map or channel of the type at `start`.
    unsafe fn container(&mut self, ty: TypeId, descriptor: &'static TypeDesc, start: usize) -> Vec<Row> {
        let types = self.machine.front.types();
        // SAFETY: the caller's promise covers the header, and the keys and elements that it leads to.
        let bytes = |at: Address, ty| unsafe { std::slice::from_raw_parts(at, types.size_of(ty) as usize) };
        let [len, cap] = [0, 1].map(|index| word(bytes((start + index * WORD) as Address, TypeId::INT), 0));
        let (mut elements, mut text) = (Vec::new(), format!("len {len}"));
        let elem = if let TypeKind::Map { key, value } = *types.underlying_kind(ty) {
            // SAFETY: the caller's promise. The order doesn't come from the heap's generator, which the program sees.
            let mut entries = unsafe { map::Iterator::new(start as *const Map, &mut fastrand::Rng::with_seed(0)) };
            // SAFETY: the same.
            while elements.len() < MOST_ENTRIES_SORTED && unsafe { entries.advance(MapType::of(descriptor)) } {
                let (key, _) = self.value(key, bytes(entries.key, key));
                elements.push((format!("[{}]", if key.is_empty() { "•" } else { &key }), entries.elem));
            }
            elements.sort_by_cached_key(|(key, _)| (key.len(), key.clone()));
            value
        } else {
            // SAFETY: the caller's promise.
            let channel = unsafe { &*(start as *const Channel) };
            text += &format!(", cap {cap}{}", if channel.is_closed() { ", closed" } else { "" });
            elements.extend((0..MOST_ELEMENTS).map(|index| format!("[{index}]")).zip(channel.buffered()));
            types.elem(ty).expect("a channel has elements")
        };
        let mut rows = vec![Row { text, ..Row::default() }];
        for (label, at) in elements.into_iter().take(MOST_ELEMENTS) {
            for part in parts_of_element(types, &label, elem) {
                rows.push(Row { offset: 0, ..self.row(&part, start_of(&part, &bytes(at, elem)[part.offset..])) });
            }
        }
        rows.extend(
            (len > MOST_ELEMENTS).then(|| Row { label: format!("… {} more", len - MOST_ELEMENTS), ..Row::default() }),
        );
        rows
    }
}
