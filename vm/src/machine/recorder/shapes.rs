//! What a cell holds, and how that is cut into rows. Memory has no tags, so this comes from sites, variables and pointers.

use goesc_check::{Basic, TypeId, TypeKind, TypeStyle, Types};
use goesc_ir::{GlobalId, SiteId, SiteKind, VarId};
use goesc_runtime::{Type, TypeDesc};

use crate::frontend::{FrontEnd, type_id};

/// A cell shows so many elements or entries, and so many rows in all.
pub const MOST_ELEMENTS: usize = 6;
const MOST_ROWS: usize = 14;

#[derive(Clone)]
pub enum Shape {
    /// Only its layout is known, until a pointer to it is met.
    Unknown(Type),
    /// Each with its offset.
    Variables(Vec<(usize, VarId)>),
    Global(GlobalId),
    Value(TypeId),
    Array(TypeId, usize),
    /// The bytes of a string.
    Text,
    Closure(Type),
    /// A map or a channel of this type.
    Container(TypeId),
}

/// The part of a cell that one row shows.
pub struct Part {
    pub label: String,
    pub offset: usize,
    pub size: usize,
    pub form: Form,
}

#[derive(Clone, Copy)]
pub enum Form {
    Value(TypeId),
    /// The address of a captured variable.
    Reference,
    Bytes,
    /// Stands for the rows that there is no room for.
    Rest,
}

pub fn type_name(front: &FrontEnd, ty: TypeId) -> String {
    front.types().display(ty, TypeStyle::Error(front.root()))
}

impl Shape {
    /// For `bytes` of `element`s. A site also makes the inner parts of maps and channels, which stay unknown.
    pub fn of_site(front: &FrontEnd, site: SiteId, element: Type, bytes: usize) -> Shape {
        let (site, types) = (&front.ir().sites[site], front.types());
        match (site.kind, types.underlying_kind(site.ty)) {
            (SiteKind::Closure, _) => Shape::Closure(element),
            (SiteKind::Variable(_) | SiteKind::New | SiteKind::Box, _) if element.id != TypeDesc::NO_ID => {
                Shape::Value(type_id(element))
            }
            (SiteKind::Concat | SiteKind::StringConversion, TypeKind::Basic(_)) => Shape::Text,
            (SiteKind::Variable(_) | SiteKind::Box | SiteKind::MapInsert, _) => Shape::Unknown(element),
            (_, &TypeKind::Slice(elem)) => Shape::Array(elem, bytes / types.size_of(elem).max(1) as usize),
            _ => Shape::Unknown(element),
        }
    }

    /// The best guess for an object that only a plain pointer leads to.
    pub fn of_layout(layout: Type, bytes: usize) -> Option<Shape> {
        (layout.id != TypeDesc::NO_ID).then(|| match bytes / layout.size.max(1) {
            1 => Shape::Value(type_id(layout)),
            count => Shape::Array(type_id(layout), count),
        })
    }

    /// The name of its variable, if it is one, and that of its type.
    pub fn names(&self, front: &FrontEnd) -> (String, String) {
        let (ir, anonymous) = (front.ir(), |ty| (String::new(), ty));
        match *self {
            Shape::Variables(ref variables) => {
                let variables = variables.iter().map(|&(_, var)| &ir.vars[var]);
                let names = variables.clone().filter(|var| var.is_named_in_source()).map(|var| var.name.as_str());
                let types = variables.map(|var| type_name(front, var.ty));
                (Vec::from_iter(names).join(", "), Vec::from_iter(types).join(", "))
            }
            Shape::Global(global) => {
                let global = &ir.globals[global];
                (global.name.strip_prefix("main.").unwrap_or(&global.name).to_owned(), type_name(front, global.ty))
            }
            Shape::Value(ty) | Shape::Container(ty) => anonymous(type_name(front, ty)),
            Shape::Array(elem, count) => anonymous(format!("[{count}]{}", type_name(front, elem))),
            Shape::Text => anonymous("string bytes".to_owned()),
            Shape::Closure(_) => anonymous("closure".to_owned()),
            Shape::Unknown(_) => anonymous("runtime data".to_owned()),
        }
    }

    /// For a cell of so many bytes. The rows of a container change, so it has none here.
    pub fn parts(&self, front: &FrontEnd, bytes: usize) -> Vec<Part> {
        let (ir, mut parts) = (front.ir(), Parts { types: front.types(), all: Vec::new() });
        match *self {
            Shape::Variables(ref variables) => {
                for &(offset, var) in variables {
                    let label = if variables.len() > 1 { ir.vars[var].name.as_str() } else { "" };
                    parts.value(label, offset, ir.vars[var].ty.defaulted());
                }
            }
            Shape::Global(global) => parts.value("", 0, ir.globals[global].ty),
            Shape::Value(ty) => parts.value("", 0, ty),
            Shape::Array(elem, count) => parts.array("", 0, elem, count),
            Shape::Text => parts.add("", 0, bytes, Form::Bytes),
            Shape::Closure(layout) => {
                for (func, _, offsets) in front.closures().filter(|&(_, other, _)| other == layout).take(1) {
                    for (var, &offset) in ir.funcs[func].captures.iter().map(|&var| &ir.vars[var]).zip(offsets) {
                        let name = if var.is_named_in_source() { var.name.as_str() } else { "argument" };
                        match var.captured_by_value {
                            true => parts.value(name, offset, var.ty),
                            false => parts.add(&format!("&{name}"), offset, size_of::<usize>(), Form::Reference),
                        }
                    }
                }
            }
            Shape::Container(_) | Shape::Unknown(_) => {}
        }
        parts.all.retain(|part| part.offset + part.size <= bytes);
        parts.all
    }
}

/// The rows of an element of a map or a channel.
pub fn parts_of_element(types: &Types, label: &str, ty: TypeId) -> Vec<Part> {
    let mut parts = Parts { types, all: Vec::new() };
    parts.value(label, 0, ty);
    parts.all
}

struct Parts<'t> {
    types: &'t Types,
    all: Vec<Part>,
}

impl Parts<'_> {
    fn add(&mut self, label: &str, offset: usize, size: usize, form: Form) {
        match self.all.len() {
            ..MOST_ROWS => self.all.push(Part { label: label.to_owned(), offset, size, form }),
            MOST_ROWS => self.all.push(Part { label: "…".to_owned(), offset, size: 0, form: Form::Rest }),
            _ => {}
        }
    }

    /// Each pointer needs a row of its own to start from. An inner value that has none is written on one.
    fn value(&mut self, label: &str, offset: usize, ty: TypeId) {
        let is_split = (label.is_empty() || self.types.has_pointers(ty)) && self.all.len() <= MOST_ROWS;
        match *self.types.underlying_kind(ty) {
            TypeKind::Struct(ref fields) if is_split && !fields.is_empty() => {
                for (field, &inner) in fields.iter().zip(self.types.field_offsets(ty)) {
                    let dot = if label.is_empty() { "" } else { "." };
                    self.value(&format!("{label}{dot}{}", field.name.symbol), offset + inner as usize, field.ty);
                }
            }
            TypeKind::Array { elem, len } if is_split => self.array(label, offset, elem, len as usize),
            _ => self.add(label, offset, self.types.size_of(ty) as usize, Form::Value(ty)),
        }
    }

    fn array(&mut self, label: &str, offset: usize, elem: TypeId, count: usize) {
        let stride = self.types.size_of(elem) as usize;
        if self.types.basic(elem) == Some(Basic::Uint8) {
            return self.add(label, offset, count, Form::Bytes);
        }
        let shown = if count <= MOST_ELEMENTS + 2 { count } else { MOST_ELEMENTS };
        (0..shown).for_each(|index| self.value(&format!("{label}[{index}]"), offset + index * stride, elem));
        if shown < count {
            self.add(&format!("… {} more", count - shown), offset + shown * stride, 0, Form::Rest);
        }
    }
}
