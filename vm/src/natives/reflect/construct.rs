//! Types that a program builds while it runs. They are interned beside those of its source.

use goesc_check::{Field, Name, TypeId, Types};
use goesc_natives::{Native, natives};
use goesc_runtime::{Items, Type};
use goesc_syntax::Symbol;

use super::describe::{DIRECTIONS, FieldDetails};
use crate::frontend::{FrontEnd, type_id};
use crate::machine::Machine;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "pointerType" => |machine: &mut Machine, elem: Type| intern(machine, |types| types.pointer(type_id(elem))),
        "sliceType" => |machine: &mut Machine, elem: Type| intern(machine, |types| types.slice(type_id(elem))),
        "arrayType" => array_type,
        "mapType" => map_type,
        "chanType" => chan_type,
        "funcType" => func_type,
        "structType" => struct_type,
    )
}

fn intern(machine: &mut Machine, build: impl FnOnce(&mut Types) -> TypeId) -> Type {
    let id = machine.front.intern(build);
    machine.front.descriptor(id)
}

fn array_type(machine: &mut Machine, elem: Type, len: u64) -> Type {
    intern(machine, |types| types.array(type_id(elem), len))
}

fn map_type(machine: &mut Machine, key: Type, elem: Type) -> Type {
    intern(machine, |types| types.map(type_id(key), type_id(elem)))
}

fn chan_type(machine: &mut Machine, direction: usize, elem: Type) -> Type {
    intern(machine, |types| types.chan(DIRECTIONS[direction - 1], type_id(elem)))
}

fn func_type(machine: &mut Machine, parameters: Items<Type>, results: Items<Type>, variadic: bool) -> Type {
    let ids = |list: Items<Type>| list.iter().map(|&ty| type_id(ty)).collect::<Vec<_>>();
    intern(machine, |types| types.func(&ids(parameters), &ids(results), variadic))
}

fn struct_type(machine: &mut Machine, fields: Items<FieldDetails>) -> Type {
    let fields = fields.iter().map(|field| struct_field(&mut machine.front, field)).collect();
    intern(machine, |types| types.structure(fields))
}

fn struct_field(front: &mut FrontEnd, field: &FieldDetails) -> Field {
    let symbol = |text: &[u8]| Symbol::new(&String::from_utf8_lossy(text));
    let package = (!field.package_path.is_empty()).then(|| front.package_at(symbol(&field.package_path)));
    Field {
        name: Name { symbol: symbol(&field.name), package },
        ty: type_id(field.ty),
        embedded: field.embedded,
        tag: (!field.tag.is_empty()).then(|| field.tag.as_bytes().into()),
    }
}
