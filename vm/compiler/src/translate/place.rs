//! Expressions that name a part of something, to be read, written or pointed to.
//!
//! A place is found in two phases, because an assignment evaluates all its operands before it checks any target.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Expr, ExprKind, GlobalId, SiteId, VarId};
use smallvec::SmallVec;

use super::Translator;
use super::constants::integer_constant;
use super::leaves::{leaves_within, part};
use super::value::{MemoryRef, Storage, Value};
use goesc_code::BoundsKind;
use goesc_code::Check;
use goesc_code::graph::{Arg, Args, Regs};
use goesc_code::{Op, Position, Static};

#[derive(Clone)]
pub enum Place {
    Blank,
    /// A part of a value that is no variable.
    Words(Args),
    Registers(Regs),
    Memory(Path),
    /// Only as a target.
    MapEntry {
        ty: TypeId,
        map: Arg,
        key: Value,
        site: Option<SiteId>,
    },
}

/// An address, with the checks that it takes still to be made.
#[derive(Clone)]
pub struct Path {
    base: Arg,
    accesses: SmallVec<[(Access, Position); 2]>,
}

#[derive(Clone, Copy)]
enum Access {
    CheckNil,
    Offset(u64),
    Element { len: Arg, index: Arg, check: Arg, stride: u64 },
}

impl Translator<'_, '_> {
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        let outer = self.move_to(expr.pos);
        let place = match &expr.kind {
            ExprKind::Blank => Place::Blank,
            ExprKind::Var(var) => self.variable_place(*var),
            ExprKind::Global(global) => self.global(*global),
            ExprKind::Deref(pointer) => {
                let pointer = self.word(pointer);
                self.then(memory(pointer), Access::CheckNil)
            }
            ExprKind::Field(whole, index) => self.part_of(whole, (*index).into()),
            ExprKind::Index(whole, index) => self.indexed(whole, index),
            ExprKind::MapIndex { map, key, .. } => memory(self.look_up(map, key)[0]),
            _ => match self.value(expr) {
                Value::Words(words) => Place::Words(words),
                Value::Memory(at) => self.then(memory(at.base), Access::Offset(at.offset)),
            },
        };
        self.builder.at.pos = outer;
        place
    }

    pub(super) fn variable_place(&mut self, var: VarId) -> Place {
        match self.storage(var) {
            Storage::Registers(registers) => Place::Registers(registers),
            Storage::Memory(pointer) => memory(pointer.into()),
        }
    }

    fn global(&mut self, id: GlobalId) -> Place {
        let ty = self.descriptor(self.ir.globals[id].ty);
        memory(self.static_arg(Static::Global(id, ty)))
    }

    fn then(&self, mut place: Place, access: Access) -> Place {
        let Place::Memory(path) = &mut place else { panic!("the place is in memory") };
        path.accesses.push((access, self.builder.at));
        place
    }

    fn part_of(&mut self, whole: &Expr, index: u64) -> Place {
        let (offset, ty) = part(self.types, whole.ty, index);
        let place = self.place(whole);
        let mut range = || leaves_within(&self.leaves(whole.ty).expect("it is in registers"), offset, self.size_of(ty));
        match place {
            Place::Words(words) => Place::Words(words[range()].into()),
            Place::Registers(registers) => Place::Registers(registers[range()].into()),
            _ => self.then(place, Access::Offset(offset)),
        }
    }

    fn indexed(&mut self, whole: &Expr, index: &Expr) -> Place {
        let (place, len, elem) = match *self.types.underlying_kind(whole.ty) {
            TypeKind::Array { len, .. }
                if let Some(index) = integer_constant(index).filter(|&index| (index as u64) < len) =>
            {
                return self.part_of(whole, index as u64);
            }
            TypeKind::Array { len, elem } => match self.place(whole) {
                place @ Place::Memory(_) => (place, len.into(), elem),
                place => {
                    let value = self.read(place, whole.ty);
                    (memory(self.in_memory(&value, whole.ty)), len.into(), elem)
                }
            },
            _ => {
                let value = self.value(whole);
                (memory(value.words()[0]), value.words()[1], self.types.elem(whole.ty).unwrap_or(TypeId::BYTE))
            }
        };
        let (check, stride) = (self.bounds_check(BoundsKind::Index, Some(index)), self.size_of(elem));
        let index = self.word(index);
        self.then(place, Access::Element { len, index, check, stride })
    }

    /// The operand that says how to report `value` if it is out of bounds.
    pub(super) fn bounds_check(&self, kind: BoundsKind, value: Option<&Expr>) -> Arg {
        let unsigned = value.and_then(|value| self.types.basic(value.ty)).is_some_and(|basic| basic.is_unsigned());
        u64::from(Check::bounds(kind, unsigned).0).into()
    }

    /// The address of an element whose index is known to be in range.
    pub(super) fn element(&mut self, data: Arg, len: Arg, index: Arg, elem: TypeId) -> MemoryRef {
        let check = self.bounds_check(BoundsKind::Index, None);
        self.builder.pointer(Op::Element, &[data, len, index, check, self.size_of(elem).into()]).into()
    }

    /// The same place, whatever is assigned later to the variables that lead to it.
    pub(super) fn pin(&mut self, place: &mut Place) {
        match place {
            Place::Memory(path) => {
                path.base = self.builder.freeze(path.base);
                for (access, _) in &mut path.accesses {
                    if let Access::Element { len, index, .. } = access {
                        (*len, *index) = (self.builder.freeze(*len), self.builder.freeze(*index));
                    }
                }
            }
            Place::MapEntry { ty, map, key, .. } => {
                *map = self.builder.freeze(*map);
                *key = self.snapshot(key.clone(), self.key_type(*ty));
            }
            Place::Blank | Place::Words(_) | Place::Registers(_) => {}
        }
    }

    /// Makes the checks, and adds the key to a map.
    pub(super) fn locate(&mut self, place: Place) -> MemoryRef {
        let path = match place {
            Place::Memory(path) => path,
            Place::MapEntry { ty, map, key, site } => return self.map_entry(ty, map, &key, site),
            _ => panic!("what has its address taken is in memory"),
        };
        let (mut at, outer) = (MemoryRef::from(path.base), self.builder.at);
        for (access, source) in path.accesses {
            self.builder.at = source;
            match access {
                Access::CheckNil => self.builder.run(Op::CheckNil, &[at.base]),
                Access::Offset(offset) => at = at.plus(offset),
                Access::Element { len, index, check, stride } => {
                    self.builder.run(Op::CheckIndex, &[index, len, check]);
                    let data = self.address(at);
                    at = self.builder.pointer(Op::Element, &[data, len, index, check, stride.into()]).into();
                }
            }
        }
        self.builder.at = outer;
        at
    }

    pub(super) fn read(&mut self, place: Place, ty: TypeId) -> Value {
        match place {
            Place::Words(words) => Value::Words(words),
            Place::Registers(registers) => Value::Words(registers.into_iter().map(Arg::Reg).collect()),
            Place::MapEntry { ty: map_type, map, key, .. } => {
                let [element, _] = self.map_get(map_type, map, &key);
                self.load(element.into(), ty)
            }
            _ => {
                let at = self.locate(place);
                self.load(at, ty)
            }
        }
    }

    pub(super) fn write(&mut self, place: Place, ty: TypeId, value: &Value) {
        match place {
            Place::Blank | Place::Words(_) => {}
            Place::Registers(registers) => self.set_registers(&registers, value.words()),
            Place::MapEntry { .. } if matches!(value, Value::Memory(_)) => {
                // It may lie in the same map, which adding a key can move.
                let value = self.snapshot(value.clone(), ty);
                let at = self.locate(place);
                self.store(at, ty, &value);
            }
            _ => {
                let at = self.locate(place);
                self.store(at, ty, value);
            }
        }
    }
}

pub fn memory(base: Arg) -> Place {
    Place::Memory(Path { base, accesses: SmallVec::new() })
}
