//! Conversions between numbers, pointers and strings, and concatenation.

use goesc_check::{Basic, TypeId};
use goesc_ir::{Expr, Placement, SiteId, StringConversion};
use goesc_runtime::strings::BUFFER_LEN;

use super::Translator;
use super::allocation::site_arg;
use super::shape::Scalar;
use super::value::Value;
use crate::bytecode::Op;
use crate::compile::graph::{Arg, Args};

impl Translator<'_, '_> {
    pub(super) fn convert(&mut self, operand: &Expr, ty: TypeId) -> Value {
        let value = self.value(operand);
        let (Some(from), Some(to)) = (self.types.basic(operand.ty.defaulted()), self.types.basic(ty)) else {
            return value;
        };
        let convert = |&word: &Arg| match (from, to) {
            _ if from == to => word,
            (Basic::UnsafePointer, _) => self.builder.word(Op::Reinterpret, &[word]),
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
        self.reserve(element, BUFFER_LEN as u64).into()
    }

    pub(super) fn concat(&mut self, parts: &[Value], site: Option<SiteId>) -> Value {
        let mut args = Args::from_slice(&[self.buffer(site, TypeId::BYTE), site_arg(site)]);
        args.extend(parts.iter().flat_map(Value::words).copied());
        self.builder.outputs(Op::Concat, &args, [true, false]).into()
    }

    pub(super) fn convert_string(&mut self, kind: StringConversion, operand: &Expr, site: SiteId) -> Value {
        use StringConversion::*;
        let value = self.value(operand);
        let words = value.words();
        match (kind, self.placement(site)) {
            (BytesToString, Placement::Free) => return [words[0], words[1]].into(),
            (StringToBytes, Placement::Free) => return self.shared_bytes(words[0], words[1]),
            _ => {}
        }
        let buffer = self.buffer(Some(site), if kind == StringToRunes { TypeId::RUNE } else { TypeId::BYTE });
        let (site, builder) = (site_arg(site), &mut self.builder);
        match kind {
            BytesToString => {
                builder.outputs(Op::BytesToString, &[words[0], words[1], buffer, site], [true, false]).into()
            }
            RunesToString => {
                builder.outputs(Op::RunesToString, &[words[0], words[1], buffer, site], [true, false]).into()
            }
            RuneToString => builder.outputs(Op::RuneToString, &[words[0], buffer, site], [true, false]).into(),
            StringToBytes => {
                builder.outputs(Op::StringsToBytes, &[buffer, site, words[0], words[1]], [true, false, false]).into()
            }
            StringToRunes => {
                builder.outputs(Op::StringToRunes, &[words[0], words[1], buffer, site], [true, false, false]).into()
            }
        }
    }

    /// The data of an empty string may be nil, but its bytes are not a nil slice.
    fn shared_bytes(&mut self, data: Arg, len: Arg) -> Value {
        let (data, filled) = (self.builder.variable(data, true), self.builder.block());
        self.builder.jump_if(Op::JumpNe, data.into(), Arg::ZERO, filled);
        self.builder.set(data, Arg::address(goesc_runtime::zero_base()));
        self.builder.start(filled);
        [data.into(), len, len].into()
    }
}
