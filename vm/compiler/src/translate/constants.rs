//! Constants, and literals made only of them, which are laid out while compiling.

use goesc_check::{Basic, TypeId};
use goesc_ir::{Constant, Expr, ExprKind};

use super::Translator;
use super::leaves::part;
use super::value::Value;
use goesc_code::graph::Arg;
use goesc_code::{Data, Static};

pub fn is_static(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Zero | ExprKind::Func(_) => true,
        ExprKind::StructLiteral(fields) => fields.iter().all(|(_, value)| is_static(value)),
        ExprKind::ArrayLiteral(elements) => elements.iter().all(|(_, value)| is_static(value)),
        _ => false,
    }
}

pub fn integer_constant(expr: &Expr) -> Option<i64> {
    match expr.kind {
        ExprKind::Constant(Constant::Int(value)) => Some(value),
        _ => None,
    }
}

/// The parts that a struct or array literal gives, by index.
pub fn given_parts(literal: &Expr) -> impl Iterator<Item = (u64, &Expr)> {
    let (fields, elements): (&[_], &[_]) = match &literal.kind {
        ExprKind::StructLiteral(fields) => (fields, &[]),
        ExprKind::ArrayLiteral(elements) => (&[], elements),
        _ => (&[], &[]),
    };
    let fields = fields.iter().map(|(index, value)| (u64::from(*index), value));
    fields.chain(elements.iter().map(|(index, value)| (*index, value)))
}

impl Translator<'_, '_> {
    pub(super) fn constant(&mut self, constant: &Constant, ty: TypeId) -> Value {
        let single = matches!(self.types.basic(ty), Some(Basic::Float32 | Basic::Complex64));
        let float = |value: f64| Arg::Const(if single { (value as f32).to_bits().into() } else { value.to_bits() });
        match *constant {
            Constant::Bool(value) => Arg::Const(value.into()).into(),
            Constant::Int(value) => Arg::Const(value as u64).into(),
            Constant::Float(value) => float(value).into(),
            Constant::Complex(real, imaginary) => [float(real), float(imaginary)].into(),
            Constant::String(ref text) if text.is_empty() => [Arg::ZERO; 2].into(),
            Constant::String(ref text) => {
                [self.static_arg(Static::Text(text.clone())), Arg::Const(text.len() as u64)].into()
            }
        }
    }

    /// Read-only memory of `size` bytes, with each of the static `parts` at its offset.
    pub(super) fn static_data<'e>(&mut self, size: u64, parts: impl IntoIterator<Item = (u64, &'e Expr)>) -> Arg {
        let mut data = Data { bytes: vec![0; size as usize], pointers: Vec::new() };
        parts.into_iter().for_each(|(offset, expr)| self.lay_out(&mut data, offset, expr));
        self.static_arg(Static::Data(data.into()))
    }

    fn lay_out(&mut self, data: &mut Data, start: u64, expr: &Expr) {
        if !matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Func(_)) {
            for (index, value) in given_parts(expr) {
                self.lay_out(data, start + part(self.types, expr.ty, index).0, value);
            }
            return;
        }
        let (value, leaves) = (self.value(expr), self.leaves(expr.ty).expect("a constant lives in registers"));
        for (leaf, &word) in leaves.iter().zip(value.words()) {
            let (at, width) = ((start + leaf.offset) as usize, leaf.scalar.width() as usize);
            match word {
                Arg::Const(word) => data.bytes[at..][..width].copy_from_slice(&word.to_le_bytes()[..width]),
                Arg::Static { id, offset: 0 } => data.pointers.push((at, id)),
                _ => panic!("a constant is a number, or the start of a string or a function"),
            }
        }
    }
}
