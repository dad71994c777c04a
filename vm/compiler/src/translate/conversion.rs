//! Conversions between numbers, pointers and strings, and concatenation.

use goesc_check::{Basic, TypeId};
use goesc_ir::{Constant, Expr, ExprKind, Placement, SiteId, StringConversion};
use goesc_runtime::strings::BUFFER_LEN;

use super::Translator;
use super::leaves::Scalar;
use super::value::Value;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, Args};
use goesc_code::{Op, Static};

impl Translator<'_, '_> {
    pub(super) fn convert(&mut self, operand: &Expr, ty: TypeId) -> Value {
        let value = self.value(operand);
        let (Some(from), Some(to)) = (self.types.basic(operand.ty.defaulted()), self.types.basic(ty)) else {
            return value;
        };
        let convert = |&word: &Arg| match (from, to) {
            _ if from == to => word,
            (Basic::UnsafePointer, _) => {
                self.converted_pointers.push(word);
                self.builder.word(Op::Reinterpret, &[word])
            }
            (_, Basic::UnsafePointer) => self.builder.pointer(Op::Reinterpret, &[word]),
            _ if from.is_integer() => self.convert_integer(word, from, to),
            _ => {
                let double = self.widen(word, from);
                if to.is_integer() { self.truncate(double, to) } else { self.narrow(double, to) }
            }
        };
        Value::Words(value.words().iter().map(convert).collect())
    }

    fn convert_integer(&mut self, word: Arg, from: Basic, to: Basic) -> Arg {
        let fits_int64 = from.is_signed() || from.size() < 8;
        let keeps_value = if from.is_signed() == to.is_signed() {
            from.size() <= to.size()
        } else {
            from.is_unsigned() && from.size() < to.size()
        };
        match to {
            Basic::Float64 => self.builder.word(if fits_int64 { Op::IntToFloat } else { Op::UintToFloat }, &[word]),
            Basic::Float32 => self.builder.word(if fits_int64 { Op::IntToF32 } else { Op::UintToF32 }, &[word]),
            _ if keeps_value => word,
            _ => self.wrap(word, Scalar::of(to)),
        }
    }

    /// Each type goes by way of the integer that Go uses on amd64, which decides what a value out of range becomes.
    fn truncate(&mut self, double: Arg, to: Basic) -> Arg {
        let op = match (to.size(), to.is_signed()) {
            (8, false) => Op::FloatToUint,
            (8, true) | (4, false) => Op::FloatToInt,
            _ => Op::FloatToInt32,
        };
        let integer = self.builder.word(op, &[double]);
        self.wrap(integer, Scalar::of(to))
    }

    /// The `buffer` operand of an instruction whose result is made of `elem`s.
    fn buffer(&mut self, site: Option<SiteId>, elem: TypeId) -> Arg {
        let Some(site) = site.filter(|&site| self.placement(site) != Placement::Heap) else { return Arg::ZERO };
        let element = self.descriptor(elem);
        self.count_on_stack(site, (element.size * BUFFER_LEN) as u64);
        self.reserve(element, BUFFER_LEN as u64)
    }

    pub(super) fn concat(&mut self, parts: &[Value], site: Option<SiteId>) -> Value {
        let buffer = self.buffer(site, TypeId::BYTE);
        let mut args = self.with_site(&[buffer], site);
        args.extend(parts.iter().flat_map(Value::words).copied());
        self.builder.outputs(Op::Concat, &args, [Pointer, Integer]).into()
    }

    pub(super) fn convert_string(&mut self, kind: StringConversion, operand: &Expr, site: SiteId) -> Value {
        let (op, words) = match kind {
            StringConversion::StringToBytes => return self.string_to_slice(TypeId::BYTE, operand, site),
            StringConversion::StringToRunes => return self.string_to_slice(TypeId::RUNE, operand, site),
            StringConversion::BytesToString => (Op::BytesToString, 2),
            StringConversion::RunesToString => (Op::RunesToString, 2),
            StringConversion::RuneToString => (Op::RuneToString, 1),
        };
        let mut args = Args::from_slice(&self.value(operand).words()[..words]);
        if self.placement(site) == Placement::Free {
            return Value::Words(args.into_iter().collect());
        }
        args.push(self.buffer(Some(site), TypeId::BYTE));
        let args = self.with_site(&args, site);
        self.builder.outputs(op, &args, [Pointer, Integer]).into()
    }

    /// The capacity is the one that Go's placement gives, even if the site is placed otherwise.
    fn string_to_slice(&mut self, elem: TypeId, operand: &Expr, site: SiteId) -> Value {
        let (placement, by_go) = (self.placement(site), self.program.go_placement(site));
        let slice = match (&operand.kind, by_go) {
            (_, Placement::Free) => {
                let [data, len] = self.value(operand).split();
                match elem {
                    TypeId::BYTE => self.shared_bytes(data, len),
                    _ => [Arg::ZERO, self.builder.word(Op::CountRunes, &[data, len]), Arg::ZERO].into(),
                }
            }
            (ExprKind::Constant(Constant::String(text)), _) if elem == TypeId::BYTE => {
                let ([from, len], element) = (self.value(operand).split(), self.descriptor(elem));
                let data = self.allocate(element, text.len() as u64, site);
                self.builder.run(Op::Copy, &[data, from, len]);
                return [data, len, len].into();
            }
            _ if placement == by_go => {
                let buffer = self.buffer(Some(site), elem);
                self.decode(elem, operand, buffer, site)
            }
            _ => {
                let element = self.descriptor(elem);
                let buffer = self.reserve(element, BUFFER_LEN as u64);
                self.decode(elem, operand, buffer, site)
            }
        };
        if placement == by_go {
            return slice;
        }
        let [data, len, cap] = slice.split();
        let (moved, end) = (self.builder.variable(data, Pointer), self.builder.block());
        if by_go == Placement::Frame {
            self.builder.jump_unless(Op::JumpLeU, len, (BUFFER_LEN as u64).into(), end);
        }
        let copy = self.heap_copy([data, len, cap], elem, site);
        self.builder.set(moved, copy);
        self.builder.start(end);
        [moved.into(), len, cap].into()
    }

    /// `[]rune(s)` or `[]byte(s)`. As in Go, `[]byte(a + b)` makes no string on the way.
    fn decode(&mut self, elem: TypeId, operand: &Expr, buffer: Arg, site: SiteId) -> Value {
        if elem == TypeId::RUNE {
            let [data, len] = self.value(operand).split();
            let args = self.with_site(&[data, len, buffer], site);
            return self.builder.outputs(Op::StringToRunes, &args, [Pointer, Integer, Integer]).into();
        }
        let parts =
            if let ExprKind::Concat { parts, .. } = &operand.kind { parts } else { std::slice::from_ref(operand) };
        let mut args = self.with_site(&[buffer], site);
        parts.iter().for_each(|part| args.extend_from_slice(self.value(part).words()));
        self.builder.outputs(Op::StringsToBytes, &args, [Pointer, Integer, Integer]).into()
    }

    /// The data of an empty string may be nil, but its bytes are not a nil slice.
    fn shared_bytes(&mut self, data: Arg, len: Arg) -> Value {
        let (data, filled) = (self.builder.variable(data, Pointer), self.builder.block());
        self.builder.jump_if(Op::JumpNe, data.into(), Arg::ZERO, filled);
        let empty = self.static_arg(Static::ZeroBase);
        self.builder.set(data, empty);
        self.builder.start(filled);
        [data.into(), len, len].into()
    }
}
