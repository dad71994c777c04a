//! Putting values into interfaces, and taking them out.

use goesc_check::{Basic, TypeId, TypeKind};
use goesc_ir::{Expr, Placement, SiteId};
use goesc_runtime::WORD;

use super::Translator;
use super::constants::is_static;
use super::leaves::Scalar;
use super::value::Value;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, BlockId};
use goesc_code::{Op, Selector, Static};

impl Translator<'_, '_> {
    pub(super) fn boxed(&mut self, operand: &Expr, site: SiteId) -> Value {
        let (ty, placement) = (operand.ty.defaulted(), self.placement(site));
        let descriptor = self.descriptor(ty);
        if placement == Placement::Free && is_static(operand) && !descriptor.pointer_shaped {
            return [self.type_arg(ty), self.static_data(self.size_of(ty), [(0, operand)])].into();
        }
        let value = self.value(operand);
        let data = match placement {
            _ if descriptor.pointer_shaped => value.words()[0],
            _ if descriptor.size == 0 => self.static_arg(Static::ZeroBase),
            Placement::Frame => {
                self.count_on_stack(site, self.size_of(ty));
                let copy = self.temporary_copy(&value, ty);
                self.probe_made(copy, site, Some((descriptor, 1)))
            }
            _ => self.box_in_heap(&value, ty, site),
        };
        [self.type_arg(ty), data].into()
    }

    fn box_in_heap(&mut self, value: &Value, ty: TypeId, site: SiteId) -> Arg {
        let (data, allocate, end) = (self.builder.reg(Pointer), self.builder.block(), self.builder.block());
        if let Some(shared) = self.shared_box(value, ty, allocate) {
            self.builder.set(data, shared);
            self.builder.jump(end);
        }
        self.builder.start(allocate);
        let descriptor = self.descriptor(ty);
        let object = self.heap_object(descriptor, 1, Some(site));
        self.fill(object.into(), ty, value);
        self.builder.set(data, object);
        self.builder.start(end);
        data.into()
    }

    /// The static box that some values of the type have. The others go to `otherwise`.
    fn shared_box(&mut self, value: &Value, ty: TypeId, otherwise: BlockId) -> Option<Arg> {
        let leaves = self.leaves(ty)?;
        if let [leaf] = leaves[..]
            && leaf.scalar.width() == self.size_of(ty)
        {
            let [mut word] = value.split();
            if leaf.scalar == Scalar::I8 {
                word = self.wrap(word, Scalar::U8);
            } else if leaf.scalar == Scalar::Float {
                word = self.builder.word(Op::FloatBits, &[word]);
            }
            let (boxes, count) = (self.static_arg(Static::SmallValues), Arg::Const(Static::SMALL_VALUE_COUNT as u64));
            self.builder.jump_unless(Op::JumpLtU, word, count, otherwise);
            return Some(self.element(boxes, count, word, TypeId::UINT64).base);
        }
        let emptiness = match self.types.underlying_kind(self.sole_part(ty)) {
            TypeKind::Basic(Basic::String) => value.words()[1],
            TypeKind::Slice(_) => value.words()[0],
            _ => return None,
        };
        self.builder.jump_unless(Op::JumpEq, emptiness, Arg::ZERO, otherwise);
        Some(self.static_arg(Static::Zeros(3 * WORD as u64)))
    }

    /// Looks through structs of one field and arrays of one element.
    fn sole_part(&self, ty: TypeId) -> TypeId {
        match self.types.underlying_kind(ty) {
            TypeKind::Struct(fields) if fields.len() == 1 => self.sole_part(fields[0].ty),
            &TypeKind::Array { elem, len: 1 } => self.sole_part(elem),
            _ => ty,
        }
    }

    /// Goes on if `dynamic` is `wanted`, or implements it.
    pub(super) fn require_type(&mut self, dynamic: Arg, wanted: TypeId, otherwise: BlockId) {
        match self.types.as_interface(wanted) {
            Some(interface) if interface.methods.is_empty() => {
                self.builder.jump_unless(Op::JumpNe, dynamic, Arg::ZERO, otherwise)
            }
            Some(_) => {
                let selector = self.static_arg(Static::Selector(Selector::Interface(wanted)));
                self.require(Op::Implements, &[dynamic, selector], otherwise);
            }
            None => {
                let wanted = self.type_arg(wanted);
                self.builder.jump_unless(Op::JumpEq, dynamic, wanted, otherwise);
            }
        }
    }

    /// The interface as a value of `ty`, which it is known to hold or to implement.
    pub(super) fn unboxed(&mut self, interface: [Arg; 2], ty: TypeId) -> Value {
        if self.types.is_interface(ty) {
            interface.into()
        } else if self.descriptor(ty).pointer_shaped {
            interface[1].into()
        } else {
            self.load(interface[1].into(), ty)
        }
    }

    pub(super) fn assert(&mut self, operand: &Expr, ty: TypeId) -> Value {
        let interface = self.value(operand).split();
        let (failed, passed) = (self.builder.cold_block(), self.builder.block());
        self.require_type(interface[0], ty, failed);
        self.builder.jump(passed);
        self.builder.start(failed);
        let [from, wanted] = [operand.ty, ty].map(|ty| self.static_arg(Static::TypeId(ty)));
        self.builder.run(Op::AssertionFailed, &[interface[0], from, wanted]);
        self.builder.unreachable();
        self.builder.start(passed);
        self.unboxed(interface, ty)
    }

    /// `value, ok = operand.(ty)`.
    pub(super) fn try_assert(&mut self, operand: &Expr, ty: TypeId) -> (Value, Arg) {
        let interface = self.value(operand).split();
        let (failed, end) = (self.builder.block(), self.builder.block());
        let in_registers = self.registers(ty);
        let result = in_registers.clone().unwrap_or_else(|| [self.builder.reg(Pointer)][..].into());
        let ok = self.builder.reg(Integer);
        self.require_type(interface[0], ty, failed);
        for holds in [true, false] {
            match if holds { self.unboxed(interface, ty) } else { self.zero(ty) } {
                Value::Words(words) => self.set_registers(&result, &words),
                Value::Memory(at) => self.builder.set(result[0], at.base),
            }
            self.builder.set(ok, u64::from(holds).into());
            self.builder.jump(end);
            self.builder.start(if holds { failed } else { end });
        }
        let words = result.iter().map(|&reg| Arg::Reg(reg));
        (
            if in_registers.is_some() {
                Value::Words(words.collect())
            } else {
                Value::Memory(Arg::Reg(result[0]).into())
            },
            ok.into(),
        )
    }
}
