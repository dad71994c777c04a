//! Making, slicing and appending.

use goesc_analysis::Rule;
use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Expr, ExprKind, Placement, SiteId};
use goesc_runtime::WORD;

use super::Translator;
use super::constants::{integer_constant, is_static};
use super::leaves::Scalar;
use super::place::Place;
use super::value::{MemoryRef, Value};
use goesc_code::BoundsKind;
use goesc_code::Op;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, Reg};

/// A literal of more constants than this is copied from static memory.
const MOST_STORED_CONSTANTS: usize = 8;

/// A slice that is being appended to.
pub struct Growing {
    pub data: Reg,
    pub cap: Reg,
    pub old_len: Arg,
    pub len: Arg,
    pub elem: TypeId,
}

impl Growing {
    fn value(&self) -> Value {
        [self.data.into(), self.len, self.cap.into()].into()
    }
}

impl Translator<'_, '_> {
    pub(super) fn slice_literal(&mut self, elem: TypeId, len: u64, elements: &[(u64, Expr)], site: SiteId) -> Value {
        let (element, stride) = (self.descriptor(elem), self.size_of(elem));
        let data = MemoryRef::from(self.allocate(element, len, site));
        let placed = elements.iter().map(|(index, value)| (index * stride, value));
        let is_table = elements.len() > MOST_STORED_CONSTANTS && elements.len() as u64 > len / 16;
        if is_table {
            let table = self.static_data(len * stride, placed.clone().filter(|(_, value)| is_static(value)));
            self.copy(data, table.into(), len * stride);
        }
        placed
            .filter(|(_, value)| !(is_table && is_static(value)))
            .for_each(|(offset, value)| self.initialize(data.plus(offset), value));
        [data.base, len.into(), len.into()].into()
    }

    pub(super) fn make_slice(&mut self, elem: TypeId, len: &Expr, cap: Option<&Expr>, site: SiteId) -> Value {
        let fixed = integer_constant(cap.unwrap_or(len)).and_then(|cap| u64::try_from(cap).ok());
        let len = self.word(len);
        let cap = cap.map_or(len, |cap| self.word(cap));
        let (data, element, end) = (self.builder.reg(Pointer), self.descriptor(elem), self.builder.block());
        if let Some(room) = fixed.or(self.buffer_len(elem)).filter(|_| self.placement(site) == Placement::Frame) {
            let too_large = self.builder.block();
            self.builder.jump_unless(Op::JumpLeU, cap, room.into(), too_large);
            self.builder.jump_unless(Op::JumpLeU, len, cap, too_large);
            let object = self.allocate(element, room, site);
            self.builder.set(data, object);
            self.builder.jump(end);
            self.builder.start(too_large);
        }
        let args = [len, cap, self.type_arg(elem)];
        let args = self.with_site(&args, site);
        self.builder.emit(Op::MakeSlice, &args, &[data]);
        self.builder.start(end);
        [data.into(), len, cap].into()
    }

    pub(super) fn slice(
        &mut self,
        operand: &Expr,
        low: Option<&Expr>,
        high: Option<&Expr>,
        max: Option<&Expr>,
    ) -> Value {
        use BoundsKind::*;
        let value = self.value(operand);
        let [from, to, limit] = [low, high, max].map(|bound| bound.map(|bound| self.word(bound)));
        let (words, kind) = (value.words(), self.types.underlying_kind(operand.ty));
        let (len, mut cap, elem) = match *kind {
            TypeKind::Slice(elem) => (words[1], words[2], elem),
            TypeKind::Pointer(array) => {
                self.builder.run(Op::CheckNil, &[words[0]]);
                let len = self.array_len(array).into();
                (len, len, self.elem(array))
            }
            _ => (words[1], words[1], TypeId::BYTE),
        };
        let has_cap = matches!(kind, TypeKind::Slice(_));
        let (mut high_kind, mut low_kind) = (if has_cap { SliceHighCap } else { SliceHighLen }, SliceLow);
        if let Some(limit) = limit {
            let check = self.bounds_check(if has_cap { Slice3MaxCap } else { Slice3MaxLen }, max);
            self.builder.run(Op::CheckBound, &[limit, cap, check]);
            (cap, high_kind, low_kind) = (limit, Slice3High, Slice3Low);
        }
        let (high_check, low_check) = (self.bounds_check(high_kind, high), self.bounds_check(low_kind, low));
        let result = match (from.filter(|&from| from != Arg::ZERO), to) {
            (None, None) => [words[0], len, cap],
            (None, Some(to)) => {
                self.builder.run(Op::CheckBound, &[to, cap, high_check]);
                [words[0], to, cap]
            }
            (Some(from), _) => {
                let args = [words[0], cap, from, to.unwrap_or(len), self.size_of(elem).into(), high_check, low_check];
                self.builder.outputs(Op::Reslice, &args, [Pointer, Integer, Integer])
            }
        };
        if matches!(kind, TypeKind::Basic(_)) { [result[0], result[1]].into() } else { result.into() }
    }

    pub(super) fn array_len(&self, array: TypeId) -> u64 {
        let &TypeKind::Array { len, .. } = self.types.underlying_kind(array) else { panic!("it is an array") };
        len
    }

    pub(super) fn array_pointer(&mut self, slice: &Expr, pointer: TypeId) -> Arg {
        let [data, len, _] = self.value(slice).split();
        let check = self.bounds_check(BoundsKind::Convert, None);
        self.builder.run(Op::CheckBound, &[self.array_len(self.elem(pointer)).into(), len, check]);
        data
    }

    pub(super) fn append(&mut self, slice: &Expr, exprs: &[Expr], site: SiteId) -> Value {
        let old = self.value(slice);
        if exprs.is_empty() {
            return self.leave_buffer(old, self.elem(slice.ty), site);
        }
        self.append_values(&old, self.elem(slice.ty), exprs, site, None)
    }

    /// `x = append(x, ...)`, for an `x` in memory. Unless the slice grows, only its length is stored.
    pub(super) fn append_in_place(&mut self, slice: &Expr, exprs: &[Expr], site: SiteId) {
        exprs.iter().for_each(|expr| self.make_calls(expr));
        let place = self.place(slice);
        if !matches!(place, Place::Memory(_)) {
            // The slice is a part of a small variable that lives in registers.
            let old = self.read(place.clone(), slice.ty);
            let new = self.append_values(&old, self.elem(slice.ty), exprs, site, None);
            return self.write(place, slice.ty, &new);
        }
        let home = self.locate(place);
        let old = self.load(home, slice.ty);
        let new = self.append_values(&old, self.elem(slice.ty), exprs, site, Some(home));
        self.store_scalar(home.plus(WORD as u64), Scalar::Word, new.words()[1]);
    }

    fn append_values(
        &mut self,
        old: &Value,
        elem: TypeId,
        exprs: &[Expr],
        site: SiteId,
        home: Option<MemoryRef>,
    ) -> Value {
        let may_shift = matches!(self.program.go_rule(site), Some(Rule::SteppedBuffer { .. }));
        let values = self.operand_values(exprs, exprs.len() > 1 || may_shift);
        let count = values.len() as u64;
        let slice = self.make_room(old, elem, count.into(), Some(count), site, home);
        let first = self.element(slice.data.into(), slice.len, slice.old_len, slice.elem);
        for (value, index) in values.iter().zip(0..) {
            self.store(first.plus(index * self.size_of(slice.elem)), slice.elem, value);
        }
        slice.value()
    }

    pub(super) fn append_slice(&mut self, slice: &Expr, tail: &Expr, site: SiteId) -> Value {
        let elem = self.elem(slice.ty);
        let stride = Arg::from(self.size_of(elem));
        self.make_calls(slice);
        let (from, count) = if let ExprKind::MakeSlice { len, cap: None, site: made } = &tail.kind
            && self.program.go_rule(*made) != Some(Rule::UnbufferedMake)
        {
            // As in Go without `-N`, the zeros are never made as a slice of their own.
            let ([count], element) = (self.evaluate(len).split(), self.type_arg(elem));
            // So only a negative count is `make`'s fault, and too large a one is `append`'s.
            let negative = self.builder.word(Op::Min, &[count, Arg::Const(0)]);
            self.builder.run(Op::CheckMake, &[negative, negative, element]);
            (None, count)
        } else {
            let tail = self.evaluate(tail);
            (Some(tail.words()[0]), tail.words()[1])
        };
        let old = self.value(slice);
        let slice = self.make_room(&old, elem, count, None, site, None);
        match from {
            Some(from) => self.builder.run(Op::CopyElements, &[slice.data.into(), slice.old_len, from, count, stride]),
            None => {
                let skipped = self.builder.word(Op::Mul, &[slice.old_len, stride]);
                let start = self.builder.pointer(Op::Add, &[slice.data.into(), skipped]);
                self.builder.run(Op::Zero, &[start, count, stride]);
            }
        }
        slice.value()
    }

    /// Makes room for `count` more elements. `listed` is their number, if the call lists them. A new array is
    /// also stored in the slice at `home`.
    fn make_room(
        &mut self,
        old: &Value,
        elem: TypeId,
        count: Arg,
        listed: Option<u64>,
        site: SiteId,
        home: Option<MemoryRef>,
    ) -> Growing {
        let [data, old_len, cap] = old.split();
        let old_len = self.builder.freeze(old_len);
        let len = self.builder.word(Op::Add, &[old_len, count]);
        let slice = Growing {
            data: self.builder.variable(data, Pointer),
            cap: self.builder.variable(cap, Integer),
            old_len,
            len,
            elem,
        };
        let (full, grown, ready) = (self.builder.cold_block(), self.builder.cold_block(), self.builder.block());
        self.builder.branch(Op::JumpLtU, cap, len, full, ready);
        self.builder.start(full);
        if let Some(count) = listed {
            self.try_buffer(&slice, count, site, grown);
        }
        let args = [data, old_len, cap, len, self.type_arg(elem)];
        let args = self.with_site(&args, site);
        self.builder.emit(Op::GrowSlice, &args, &[slice.data, slice.cap]);
        self.builder.start(grown);
        if let Some(home) = home {
            self.store_scalar(home, Scalar::Pointer, slice.data.into());
            self.store_scalar(home.plus(2 * WORD as u64), Scalar::Word, slice.cap.into());
        }
        self.builder.start(ready);
        slice
    }
}
