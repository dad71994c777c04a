//! Operations on maps.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Expr, Placement, SiteId};
use goesc_runtime::map::{KeyClass, MapType};

use super::Translator;
use super::place::Place;
use super::value::{MemoryRef, Value};
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, Args};
use goesc_code::{Op, Static};

/// The entries of the one group that a map may have in the frame.
pub const GROUP_ENTRIES: u64 = 8;

/// An operation, for keys of 64 bits, of 32 bits, that are strings, and that are passed by address.
type ByKey = [Op; 4];
const GET: ByKey = [Op::MapGet64, Op::MapGet32, Op::MapGetString, Op::MapGet];
const ENTRY: ByKey = [Op::MapEntry64, Op::MapEntry32, Op::MapEntryString, Op::MapEntry];
const DELETE: ByKey = [Op::MapDelete64, Op::MapDelete32, Op::MapDeleteString, Op::MapDelete];

impl Translator<'_, '_> {
    pub(super) fn map_type(&mut self, ty: TypeId) -> &'static MapType {
        MapType::of(self.descriptor(ty))
    }

    pub(super) fn map_type_arg(&mut self, ty: TypeId) -> Arg {
        let descriptor = self.descriptor(ty);
        self.static_arg(Static::MapType(descriptor))
    }

    pub(super) fn key_type(&self, map: TypeId) -> TypeId {
        let &TypeKind::Map { key, .. } = self.types.underlying_kind(map) else { panic!("it is a map") };
        key
    }

    pub(super) fn make_map(&mut self, ty: TypeId, hint: Arg, site: SiteId) -> Arg {
        let layout = self.map_type(ty);
        let (mut header, mut group) = (Arg::ZERO, Arg::ZERO);
        if self.placement(site) == Placement::Frame {
            header = self.raw_frame_object(layout.header, 1);
            let is_small = hint.constant().is_none_or(|hint| hint <= GROUP_ENTRIES);
            if is_small {
                group = self.raw_frame_object(layout.group, 1);
            }
            self.count_on_stack(site, (layout.header.size + usize::from(is_small) * layout.group.size) as u64);
        }
        let args = [hint, header, group, self.map_type_arg(ty)];
        let args = self.with_site(&args, site);
        let map = self.builder.pointer(Op::MakeMap, &args);
        self.probe_made(map, site, None)
    }

    pub(super) fn map_literal(&mut self, ty: TypeId, entries: &[(Expr, Expr)], site: SiteId) -> Arg {
        let map = self.make_map(ty, (entries.len() as u64).into(), site);
        for (key, value) in entries {
            self.make_calls(key);
            self.make_calls(value);
            let (key, element) = (self.value(key), self.value(value));
            self.write(Place::MapEntry { ty, map, key, site: Some(site) }, value.ty, &element);
        }
        map
    }

    /// The instruction that suits the key, and its arguments up to the map's type.
    fn keyed(&mut self, ops: ByKey, ty: TypeId, map: Arg, key: &Value) -> (Op, Args) {
        let (layout, mut args) = (self.map_type(ty), Args::from_slice(&[map]));
        let class = match (layout.class, key) {
            (KeyClass::Word, Value::Words(words)) if words.len() == 1 => 0,
            (KeyClass::HalfWord, Value::Words(words)) if words.len() == 1 => 1,
            (KeyClass::String, Value::Words(words)) if words.len() == 2 => 2,
            _ => 3,
        };
        if class < 3 {
            args.extend_from_slice(key.words())
        } else {
            args.push(self.in_memory(key, self.key_type(ty)))
        }
        args.push(self.map_type_arg(ty));
        (ops[class], args)
    }

    /// The address of the element or of a zero value, and whether the key was there.
    pub(super) fn map_get(&mut self, ty: TypeId, map: Arg, key: &Value) -> [Arg; 2] {
        let (op, mut args) = self.keyed(GET, ty, map, key);
        args.push(self.zeros(self.elem(ty)));
        self.builder.outputs(op, &args, [Pointer, Integer])
    }

    pub(super) fn look_up(&mut self, map: &Expr, key: &Expr) -> [Arg; 2] {
        let (pointer, key) = (self.word(map), self.value(key));
        self.map_get(map.ty, pointer, &key)
    }

    pub(super) fn map_entry(&mut self, ty: TypeId, map: Arg, key: &Value, site: Option<SiteId>) -> MemoryRef {
        let (op, args) = self.keyed(ENTRY, ty, map, key);
        let args = self.with_site(&args, site);
        self.builder.pointer(op, &args).into()
    }

    pub(super) fn map_delete(&mut self, ty: TypeId, map: Arg, key: &Value) {
        let (op, args) = self.keyed(DELETE, ty, map, key);
        self.builder.run(op, &args);
    }
}
