//! What the front end knows of a type, in the layouts of `descriptor.go`.
//!
//! Like descriptors, these records are never freed. So they cost the program no heap objects, as in Go.

use std::cell::OnceCell;

use goesc_check::{ChanDir, Name, TypeId, TypeKind, TypeStyle, Types};
use goesc_code::Source;
use goesc_ir::traits::table::is_own_address;
use goesc_natives::{Argument, Native, natives};
use goesc_runtime::{Address, Items, Slice, Text, Type};

use crate::frontend::type_id;
use crate::machine::Machine;
use crate::natives::fmt::Printing;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "describe" => describe,
        "listMethods" => list_methods,
        "methodExpression" => method_expression,
        "isAssignable" => is_assignable,
        "isConvertible" => is_convertible,
    )
}

/// The values of `reflect.ChanDir`, from 1.
pub const DIRECTIONS: [ChanDir; 3] = [ChanDir::Receive, ChanDir::Send, ChanDir::Both];

#[repr(C)]
pub struct Details {
    pub text: Text<'static>,
    name: Text<'static>,
    package_path: Text<'static>,
    pub fields: Items<'static, FieldDetails<'static>>,
    parameters: Items<'static, Type>,
    results: Items<'static, Type>,
    direction: usize,
    variadic: bool,
    has_methods: bool,
    /// Go code keeps what it learns later here.
    filled_in_later: [usize; 5],
    /// Go code doesn't see this.
    pub printing: OnceCell<Printing>,
}

#[repr(C)]
pub struct FieldDetails<'a> {
    pub name: Text<'a>,
    pub package_path: Text<'a>,
    pub tag: Text<'a>,
    pub ty: Type,
    pub offset: u64,
    index: usize,
    pub embedded: bool,
    is_own_address: bool,
}

#[repr(C)]
struct MethodDetails {
    name: Text<'static>,
    package_path: Text<'static>,
    signature: Type,
    filled_in_later: [usize; 2],
}

impl Argument for FieldDetails<'_> {
    type During<'call> = FieldDetails<'call>;
}

fn lasting_text(bytes: impl Into<Vec<u8>>) -> Text<'static> {
    Text::from(&*bytes.into().leak())
}

fn lasting_list<T>(items: impl Iterator<Item = T>) -> Items<'static, T> {
    Items::leak(items.collect())
}

/// A name, and the path of its package if it is unexported.
fn qualified(types: &Types, name: Name) -> (Text<'static>, Text<'static>) {
    let path = name.package.map_or("", |package| types.package(package).path.as_str());
    (Text::from(name.symbol.as_str()), Text::from(path))
}

/// The result must not be kept while Go code runs, which may add to it.
pub fn details(machine: &mut Machine, ty: Type) -> &'static Details {
    let known = ty.details.get();
    // SAFETY: only `describe` sets the slot, to a record that is never freed.
    unsafe { &*if known.is_null() { describe(machine, ty) } else { known }.cast() }
}

fn describe(machine: &mut Machine, ty: Type) -> *const u8 {
    let (id, types) = (type_id(ty), machine.front.types());
    let package_path = match types.named(id).and_then(|decl| decl.package) {
        Some(package) => types.package(package).path.as_str(),
        None if id == TypeId::UNSAFE_POINTER => "unsafe",
        None => "",
    };
    let mut details = Details {
        text: lasting_text(types.display(id, TypeStyle::Reflect)),
        name: lasting_text(types.reflect_name(id)),
        package_path: Text::from(package_path),
        fields: Items::leak(Vec::new()),
        parameters: Items::leak(Vec::new()),
        results: Items::leak(Vec::new()),
        direction: 0,
        variadic: false,
        has_methods: false,
        filled_in_later: [0; _],
        printing: OnceCell::new(),
    };
    match types.underlying_kind(id).clone() {
        TypeKind::Struct(fields) => {
            details.fields = lasting_list((0..fields.len()).map(|index| describe_field(machine, id, index)));
        }
        TypeKind::Func(signature) => {
            details.parameters = lasting_list(signature.params.iter().map(|&ty| machine.front.descriptor(ty)));
            details.results = lasting_list(signature.results.iter().map(|&ty| machine.front.descriptor(ty)));
            details.variadic = signature.variadic;
        }
        TypeKind::Chan { dir, .. } => details.direction = 1 + DIRECTIONS.iter().take_while(|&&d| d != dir).count(),
        _ => {}
    }
    ty.details.set(Box::into_raw(Box::new(details)).cast());
    ty.details.get()
}

fn describe_field(machine: &mut Machine, owner: TypeId, index: usize) -> FieldDetails<'static> {
    let types = machine.front.types();
    let (field, offset) = (types.fields(owner)[index].clone(), types.field_offsets(owner)[index]);
    let (name, package_path) = qualified(types, field.name);
    let tag = field.tag.as_deref().map_or(Text::EMPTY, lasting_text);
    FieldDetails {
        is_own_address: is_own_address(types, &field),
        name,
        package_path,
        tag,
        ty: machine.front.descriptor(field.ty),
        offset,
        index,
        embedded: field.embedded,
    }
}

fn list_methods(machine: &mut Machine, ty: Type) -> Slice<MethodDetails> {
    let shows_all = machine.front.types().is_interface(type_id(ty));
    let methods = machine.front.method_set(type_id(ty));
    lasting_list(methods.iter().filter(|method| shows_all || method.name.is_exported()).map(|method| {
        let (name, package_path) = qualified(machine.front.types(), method.name);
        MethodDetails { name, package_path, signature: machine.front.descriptor(method.ty), filled_in_later: [0; _] }
    }))
    .header()
}

fn method_expression(machine: &mut Machine, ty: Type, index: usize) -> Address {
    // Exported methods come first in a method set, so the two lists agree.
    let name = machine.front.method_set(type_id(ty))[index].name;
    let function = machine.front.method_expression(type_id(ty), name.into()).expect("the method is in the type's set");
    machine.image.func_value(Source::Go(function))
}

fn is_assignable(machine: &mut Machine, from: Type, to: Type) -> bool {
    from == to || machine.front.is_assignable(type_id(from), type_id(to))
}

fn is_convertible(machine: &mut Machine, from: Type, to: Type) -> bool {
    machine.front.is_convertible(type_id(from), type_id(to))
}
