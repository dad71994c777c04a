//! The expressions that may allocate: what each makes, and whether it needs the heap for these operands.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Expr, ExprKind, Placement, SiteId, StringConversion, VarId};
use goesc_syntax::Pos;

use super::place::{MOST_ELEMENTS, Place};
use super::range::{LONGEST, Range};
use super::record::Tally;
use super::value::{Slice, Value};
use super::{Certainty, Risk, Room, Walker};
use crate::program::{Demand, ENTRIES_IN_FRAME};

/// The bytes that a frame has for a string or a slice whose size is known only at run time.
const FRAME_BUFFER: i128 = 32;
/// Go has a box ready for each integer below this.
const READY_BOXES: i128 = 256;

impl Walker<'_, '_> {
    pub(super) fn made(&mut self, expr: &Expr) -> Value {
        let elem = self.types().elem(expr.ty).unwrap_or(expr.ty);
        match &expr.kind {
            ExprKind::New { value, site } => {
                let value = if let Some(value) = value { self.expr(value) } else { self.zero(elem) };
                self.charge_site(*site, expr);
                Value::Pointer(self.make_object(value))
            }
            ExprKind::ToInterface { value: operand, site } => {
                let value = self.expr(operand);
                if let Some(certainty) = self.needs_box(&value, operand.ty) {
                    self.charge_if_on_heap(*site, operand.ty, Some(expr), certainty);
                }
                Value::Boxed(operand.ty, value.into())
            }
            ExprKind::SliceLiteral { len, elements, site } => {
                let zero = self.zero_array(elem, *len);
                let array = self.fill_array(zero, elements);
                self.charge_site(*site, expr);
                let len = Range::exactly((*len).into());
                Slice::new(len, len, Some(self.make_object(array))).into()
            }
            ExprKind::MakeSlice { len, cap, site } => {
                let len = self.int(len);
                let cap = cap.as_ref().map_or(len, |cap| self.int(cap));
                self.charge_sized(*site, Some(expr), cap, self.in_frame(elem), 1);
                Slice::new(len, cap, None).into()
            }
            ExprKind::MapLiteral { entries, site } => {
                self.unknown(entries.iter().flat_map(|(key, value)| [key, value]));
                self.charge_site(*site, expr);
                Value::Pointer(self.make_object(Value::int(entries.len() as i128)))
            }
            ExprKind::MakeMap { hint, site } => {
                let hint = hint.as_ref().map_or(Range::exactly(0), |hint| self.int(hint));
                self.charge_sized(*site, Some(expr), hint, ENTRIES_IN_FRAME.into(), i128::MIN);
                Value::Pointer(self.make_object(Value::int(0)))
            }
            ExprKind::MakeChan { size, site } => {
                self.unknown(size.as_deref());
                self.charge_site(*site, expr);
                Value::NotNil
            }
            ExprKind::Concat { parts, site } => {
                let parts: Vec<_> = parts.iter().map(|part| self.expr(part)).collect();
                self.concat(*site, Some(expr), &parts)
            }
            ExprKind::ConvertString { kind, value, site } => self.convert_string(*kind, value, *site, expr),
            ExprKind::Append { slice, values, site } => {
                let slice = self.expr(slice);
                self.unknown(values);
                self.append(*site, expr, &slice, Range::exactly(values.len() as i128))
            }
            ExprKind::AppendSlice { slice, tail, site } => {
                let slice = self.expr(slice);
                // Go extends the slice in place for `append(slice, make([]T, n)...)`, and makes no other.
                if let ExprKind::MakeSlice { len, cap: None, .. } = &tail.kind {
                    let added = self.int(len).within(Range::LENGTH);
                    return self.append(*site, expr, &slice, added);
                }
                let tail = self.expr(tail);
                let elements = self.element_of(&tail, Range::LENGTH);
                self.load(&elements);
                self.append(*site, expr, &slice, tail.len())
            }
            _ => unreachable!("the other expressions make nothing"),
        }
    }

    pub(super) fn charge(&mut self, risk: Risk, pos: Pos, certainty: Certainty) {
        if self.state.is_live {
            self.state.found = self.paths.record.risk(self.state.found, risk, pos, self.state.trail);
            self.state.tally = self.state.tally.then(Tally::of(risk, pos, certainty));
        }
    }

    pub(super) fn charge_site(&mut self, site: SiteId, expr: &Expr) {
        self.charge_if_on_heap(site, expr.ty, Some(expr), Certainty::Always);
    }

    pub(super) fn charge_var(&mut self, var: VarId) {
        if let Some(site) = self.ir().vars[var].site {
            self.charge_if_on_heap(site, self.ir().vars[var].ty, None, Certainty::Always);
        }
    }

    fn demand(&self, site: SiteId, ty: TypeId, expr: Option<&Expr>) -> Demand {
        if self.program.is_rescued(site) {
            return Demand::Never;
        }
        self.program.demand(site, ty, expr.map(|expr| &expr.kind))
    }

    fn charge_if_on_heap(&mut self, site: SiteId, ty: TypeId, expr: Option<&Expr>, certainty: Certainty) {
        if self.demand(site, ty, expr) != Demand::Never {
            self.charge(Risk::Site(site), self.ir().sites[site].pos, certainty);
        }
    }

    /// For an object of `count` elements. Up to `in_frame` may fit the frame, and fewer than `least` need no storage.
    fn charge_sized(&mut self, site: SiteId, expr: Option<&Expr>, count: Range, in_frame: i128, least: i128) {
        let ty = self.ir().sites[site].ty;
        let certainty = match self.demand(site, ty, expr) {
            Demand::BySize if count.high <= in_frame => return,
            Demand::BySize if count.low <= in_frame => Certainty::Possibly,
            _ if count.high < least => return,
            _ if count.low < least => Certainty::Ordinarily,
            _ => Certainty::Always,
        };
        self.charge_if_on_heap(site, ty, expr, certainty);
    }

    /// How many elements of this type a frame's buffer holds.
    fn in_frame(&self, elem: TypeId) -> i128 {
        FRAME_BUFFER / i128::from(self.types().size_of(elem).max(1))
    }

    /// `None` if Go has a box ready for the value.
    fn needs_box(&self, value: &Value, ty: TypeId) -> Option<Certainty> {
        let (range, ready) = match self.types().underlying_kind(ty) {
            _ if self.bounds(ty).is_some() => (self.range(value, ty), Range::new(0, READY_BOXES - 1)),
            TypeKind::Basic(basic) if basic.is_string() => (value.len(), Range::exactly(0)),
            TypeKind::Slice(_) if value.is_nil() == Some(true) => return None,
            TypeKind::Slice(_) => (value.len(), Range::exactly(0)),
            _ if self.types().size_of(ty) > 8 => return Some(Certainty::Always),
            _ => return Some(Certainty::Ordinarily),
        };
        match range {
            _ if ready.contains(range) && !matches!(value, Value::Slice(_)) => None,
            _ if range.within(ready).is_empty() => Some(Certainty::Always),
            _ if range.special.is_some() => Some(Certainty::Ordinarily),
            _ => Some(Certainty::Possibly),
        }
    }

    /// If all the parts but one are empty, that one is the result.
    pub(super) fn concat(&mut self, site: SiteId, expr: Option<&Expr>, parts: &[Value]) -> Value {
        let len = parts.iter().fold(Range::exactly(0), |sum, part| sum.plus(part.len()));
        let has_two = |is_filled: fn(Range) -> bool| parts.iter().filter(|part| is_filled(part.len())).count() > 1;
        if has_two(|len| len.low > 0) {
            self.charge_sized(site, expr, len, FRAME_BUFFER, 0);
        } else if has_two(|len| len.low > 0 || len.special.is_some()) {
            self.charge_sized(site, expr, Range { low: 0, ..len }, FRAME_BUFFER, 1);
        } else if has_two(|len| len.high > 0) && self.may_outgrow(site, expr, len) {
            self.charge_if_on_heap(site, TypeId::STRING, expr, Certainty::Possibly);
        }
        Value::string(len)
    }

    fn may_outgrow(&self, site: SiteId, expr: Option<&Expr>, len: Range) -> bool {
        len.high > FRAME_BUFFER || self.demand(site, TypeId::STRING, expr) != Demand::BySize
    }

    fn convert_string(&mut self, kind: StringConversion, operand: &Expr, site: SiteId, expr: &Expr) -> Value {
        use StringConversion::*;
        let value = self.expr(operand);
        let len = value.len();
        let (len, least) = match kind {
            // Go has a string ready for each single byte.
            BytesToString => (len, 2),
            StringToBytes => (len, 1),
            RunesToString => (Range::new(len.low, 4 * len.high), 1),
            StringToRunes => (Range::new(len.low.min(1), len.high), 1),
            RuneToString => (Range::new(1, 4), 1),
        };
        self.charge_sized(site, Some(expr), len, FRAME_BUFFER, least);
        match (kind, value) {
            (StringToBytes, Value::Text(text)) => {
                let bytes = text.iter().take(MOST_ELEMENTS as usize).map(|&byte| Value::int(byte.into()));
                Slice::new(len, grown(len), Some(self.make_object(Value::Parts(bytes.collect())))).into()
            }
            (StringToBytes | StringToRunes, _) => Slice::new(len, grown(len), None).into(),
            _ => Value::string(len),
        }
    }

    fn append(&mut self, site: SiteId, expr: &Expr, whole: &Value, added: Range) -> Value {
        self.state.lose(whole);
        let slice = Slice { array: None, ..whole.as_slice() };
        let len = slice.len.plus(added);
        if self.demand(site, expr.ty, Some(expr)) == Demand::Always {
            // This moves a slice to the heap if it is in the frame. One that came from outside is there only if it has
            // grown, which is charged to the `append` that made it grow.
            if slice.is_from_nil && len.high > 0 {
                let certainty = if len.low > 0 { Certainty::Always } else { Certainty::Possibly };
                self.charge(Risk::Site(site), self.ir().sites[site].pos, certainty);
            }
            return Slice { cap: Range::new(0, grown(slice.cap).high), ..slice }.into();
        }
        if added.high == 0 || len.high <= slice.cap.low {
            return Slice { len, ..slice }.into();
        }
        let is_buffered = self.program.go_placement(site) == Placement::Frame;
        let buffer = self.types().elem(expr.ty).filter(|_| is_buffered).map_or(0, |elem| self.in_frame(elem));
        let (room, certainty) = match slice.cap.high.max(buffer) {
            most if len.low > most && added.low > 0 => (Room::Lacking, Certainty::Always),
            0 => (Room::Lacking, Certainty::Ordinarily),
            most if most < LONGEST / 2 => (Room::Limited, Certainty::Possibly),
            _ => (Room::Unknown, Certainty::Possibly),
        };
        if self.demand(site, expr.ty, Some(expr)) != Demand::Never {
            self.charge(Risk::Growth(site, room), self.ir().sites[site].pos, certainty);
        }
        let most = if len.high <= buffer { buffer } else { grown(len).high };
        Slice { len, cap: Range::new(slice.cap.low, slice.cap.high.max(most)), is_nil: None, ..slice }.into()
    }

    /// A store in a map, whose key may or may not be new.
    pub(super) fn insert(&mut self, site: SiteId, map: &Value) {
        let place = Place::behind(map);
        let room = match self.load(&place) {
            Value::Int(entries) => {
                self.store(&place, Value::Int(entries.plus(Range::new(0, 1))));
                Room::Limited
            }
            _ => Room::Unknown,
        };
        if self.demand(site, self.ir().sites[site].ty, None) != Demand::Never {
            self.charge(Risk::Growth(site, room), self.ir().sites[site].pos, Certainty::Possibly);
        }
    }
}

/// The capacity of a new array for `len` elements, which is at most doubled and then rounded up to a size class.
fn grown(len: Range) -> Range {
    Range::new(len.low, 3 * len.high + FRAME_BUFFER)
}
