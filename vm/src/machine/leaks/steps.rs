//! What each pointer in a value is called: the step that following it adds to a path.
//!
//! A field is `.name`, and so is a variable that a closure has captured. An element of an array or of a map is `[]`, and a
//! map's key is `[key]`. Following a pointer or an interface adds nothing, and nor do the inner parts of a map or a channel.

use std::rc::Rc;

use goesc_check::{TypeId, TypeKind, Types};
use goesc_ir::FuncId;
use goesc_runtime::heap::map_types;
use goesc_runtime::map::MapType;
use goesc_runtime::{Type, TypeDesc, WORD};
use goesc_syntax::Symbol;
use hashbrown::HashMap;

use crate::frontend::{FrontEnd, type_id};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Step {
    pub text: Symbol,
    /// For a slice or a channel, the type of the elements that it leads to.
    pub elements: Option<TypeId>,
}

/// The pointers of one type, by their offsets.
#[derive(Default)]
pub struct Layout {
    /// Sorted.
    parts: Vec<(usize, Part)>,
}

enum Part {
    /// A value that has one pointer.
    Pointer(Step),
    /// Elements of so many bytes.
    Array(usize, Layout),
}

impl Layout {
    /// `None` in one of the runtime's own structures.
    #[inline]
    pub fn step(&self, offset: usize) -> Option<Step> {
        match self.parts[..self.parts.partition_point(|&(start, _)| start <= offset)].last()? {
            (_, Part::Pointer(step)) => Some(*step),
            (start, Part::Array(stride, element)) => element.step((offset - start) % stride),
        }
    }

    /// Adds a value of type `ty` at `offset`, which is called `text`.
    fn add(&mut self, types: &Types, ty: TypeId, offset: usize, text: &str) {
        if !types.has_pointers(ty) {
            return;
        }
        match *types.underlying_kind(ty) {
            TypeKind::Struct(ref fields) => {
                for (field, &inner) in fields.iter().zip(types.field_offsets(ty)) {
                    self.add(types, field.ty, offset + inner as usize, &format!("{text}.{}", field.name.symbol));
                }
            }
            TypeKind::Array { elem, .. } => {
                let mut element = Layout::default();
                element.add(types, elem, 0, &format!("{text}[]"));
                self.parts.push((offset, Part::Array((types.size_of(elem) as usize).max(WORD), element)));
            }
            TypeKind::Slice(elem) | TypeKind::Chan { elem, .. } => self.add_pointer(offset, text, Some(elem)),
            _ => self.add_pointer(offset, text, None),
        }
    }

    fn add_pointer(&mut self, offset: usize, text: &str, elements: Option<TypeId>) {
        self.parts.push((offset, Part::Pointer(Step { text: Symbol::new(text), elements })));
    }
}

/// A descriptor that stands for no Go type, but whose parts have names all the same.
enum Structure {
    Closure(FuncId, Box<[usize]>),
    MapGroup(&'static MapType),
}

pub struct Steps {
    /// The step that adds nothing.
    pub silent: Step,
    structures: HashMap<Type, Structure>,
    of_types: HashMap<TypeId, Rc<Layout>>,
}

impl Steps {
    pub fn new(front: &FrontEnd) -> Steps {
        let closures =
            front.closures().map(|(func, layout, offsets)| (layout, Structure::Closure(func, offsets.into())));
        let groups = map_types().into_iter().map(|map| (map.group, Structure::MapGroup(map)));
        let silent = Step { text: Symbol::new(""), elements: None };
        Steps { silent, structures: closures.chain(groups).collect(), of_types: HashMap::new() }
    }

    pub fn of_type(&mut self, front: &FrontEnd, ty: TypeId) -> Rc<Layout> {
        let make = || {
            let mut layout = Layout::default();
            layout.add(front.types(), ty, 0, "");
            Rc::new(layout)
        };
        self.of_types.entry(ty).or_insert_with(make).clone()
    }

    pub fn of_object(&mut self, front: &FrontEnd, ty: Type) -> Rc<Layout> {
        if ty.id != TypeDesc::NO_ID {
            return self.of_type(front, type_id(ty));
        }
        let mut layout = Layout::default();
        match self.structures.get(&ty) {
            Some(Structure::Closure(func, offsets)) => {
                for (&var, &offset) in front.ir().funcs[*func].captures.iter().zip(offsets) {
                    let var = &front.ir().vars[var];
                    let text = if var.is_named_in_source() { format!(".{}", var.name) } else { String::new() };
                    let held = if var.captured_by_value { var.ty } else { TypeId::UNSAFE_POINTER };
                    layout.add(front.types(), held, offset, &text);
                }
            }
            Some(Structure::MapGroup(map)) => {
                for [key, elem] in map.stored_parts() {
                    for ((offset, is_boxed), ty, text) in [(key, map.key, "[key]"), (elem, map.elem, "[]")] {
                        let is_opaque = is_boxed || ty.id == TypeDesc::NO_ID && ty.has_pointers();
                        if is_opaque || ty.has_pointers() {
                            let held = if is_opaque { TypeId::UNSAFE_POINTER } else { type_id(ty) };
                            layout.add(front.types(), held, offset, text);
                        }
                    }
                }
            }
            None => {}
        }
        Rc::new(layout)
    }

    /// Whether objects of this layout are a program's own structs or closures, and not containers.
    pub fn is_record(&self, ty: Type) -> bool {
        match self.structures.get(&ty) {
            Some(structure) => matches!(structure, Structure::Closure(..)),
            None => ty.id != TypeDesc::NO_ID && ty.kind == goesc_runtime::Kind::Struct,
        }
    }

    /// Whether they are the runtime's own, and only lead on to the elements of a map or a channel.
    pub fn is_inner(&self, ty: Type) -> bool {
        ty.id == TypeDesc::NO_ID && !self.structures.contains_key(&ty)
    }
}
