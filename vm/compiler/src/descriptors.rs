//! Makes the runtime's descriptor for a type of the front end, once and on demand.

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::FuncId;
use goesc_ir::traits::table::traced_type;
use goesc_runtime::{Field, Kind, Type, TypeDesc, WORD};
use goesc_syntax::IdVec;
use hashbrown::HashMap;

#[derive(Default)]
pub struct Descriptors {
    made: IdVec<TypeId, Option<Type>>,
    /// Pointers, slices, maps and channels that are yet to be given their elements, which may lead back to them.
    unlinked: Vec<(Type, TypeId, Option<TypeId>)>,
    /// Each layout, with the offsets of the captures.
    closures: HashMap<FuncId, (Type, Box<[usize]>)>,
    plain_bytes: HashMap<usize, Type>,
}

impl Descriptors {
    pub fn get(&mut self, types: &Types, ty: TypeId) -> Type {
        let descriptor = self.unlinked(types, ty.defaulted());
        while let Some((from, elem, key)) = self.unlinked.pop() {
            from.link(self.unlinked(types, elem), key.map(|key| self.unlinked(types, key)));
        }
        descriptor
    }

    /// The memory of the closures of a function.
    pub fn closure(&mut self, func: FuncId, size: usize, fields: &[Field]) -> Type {
        let captures = || fields[1..].iter().map(|field| field.offset).collect();
        let make = || (TypeDesc::structure(TypeDesc::NO_ID, size, WORD as u8, fields), captures());
        self.closures.entry(func).or_insert_with(make).0
    }

    pub fn closures(&self) -> impl Iterator<Item = (FuncId, Type, &[usize])> {
        self.closures.iter().map(|(&func, (layout, captures))| (func, *layout, &**captures))
    }

    /// So many bytes without pointers.
    pub fn bytes(&mut self, size: usize) -> Type {
        self.plain_bytes.entry(size).or_insert_with(|| TypeDesc::structure(TypeDesc::NO_ID, size, 1, &[]))
    }

    fn unlinked(&mut self, types: &Types, ty: TypeId) -> Type {
        if let Some(&Some(descriptor)) = self.made.get(ty) {
            return descriptor;
        }
        let descriptor = match types.underlying_kind(ty) {
            &TypeKind::Array { elem, len } => TypeDesc::array(ty.0, self.unlinked(types, elem), len as usize),
            TypeKind::Struct(fields) => {
                self.structure(types, ty, fields.iter().map(|f| (traced_type(types, f), f.name.symbol.is_blank())))
            }
            TypeKind::Tuple(members) => self.structure(types, ty, members.iter().map(|&member| (member, false))),
            other => {
                let descriptor = TypeDesc::basic(ty.0, kind_of(other));
                let key = if let &TypeKind::Map { key, .. } = other { Some(key) } else { None };
                self.unlinked.extend(types.elem(ty).map(|elem| (descriptor, elem, key)));
                descriptor
            }
        };
        descriptor.unnamed.set(types.named(ty).is_none());
        *self.made.entry(ty) = Some(descriptor);
        descriptor
    }

    fn structure(&mut self, types: &Types, ty: TypeId, members: impl Iterator<Item = (TypeId, bool)>) -> Type {
        let field = |((member, blank), &offset): ((TypeId, bool), &u64)| {
            // Only the layout of a field matters, so nothing is made for what it points to.
            let ty = match kind_of(types.underlying_kind(member)) {
                Kind::Array | Kind::Struct => self.unlinked(types, member),
                kind => TypeDesc::shape(kind),
            };
            Field { offset: offset as usize, ty, blank }
        };
        let fields: Vec<Field> = members.zip(types.field_offsets(ty)).map(field).collect();
        TypeDesc::structure(ty.0, types.size_of(ty) as usize, types.align_of(ty) as u8, &fields)
    }
}

fn kind_of(underlying: &TypeKind) -> Kind {
    macro_rules! same_name {
        ($basic:expr; $($name:ident)*) => {
            match $basic {
                $(Basic::$name => Kind::$name,)*
                other => panic!("{} has no values at run time", other.name()),
            }
        };
    }
    match underlying {
        TypeKind::Basic(basic) => same_name!(basic;
            Bool Int Int8 Int16 Int32 Int64 Uint Uint8 Uint16 Uint32 Uint64 Uintptr
            Float32 Float64 Complex64 Complex128 String UnsafePointer),
        TypeKind::Pointer(_) => Kind::Pointer,
        TypeKind::Slice(_) => Kind::Slice,
        TypeKind::Array { .. } => Kind::Array,
        TypeKind::Map { .. } => Kind::Map,
        TypeKind::Chan { .. } => Kind::Chan,
        TypeKind::Struct(_) | TypeKind::Tuple(_) => Kind::Struct,
        TypeKind::Func(_) => Kind::Func,
        TypeKind::Interface(_) => Kind::Interface,
        TypeKind::Named { .. } | TypeKind::Param(_) => panic!("lowering leaves only concrete types"),
    }
}
