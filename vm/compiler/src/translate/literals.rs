//! Struct and array literals. A large one is built where it is wanted, with no temporary.

use goesc_check::TypeId;
use goesc_ir::{Expr, ExprKind};
use smallvec::smallvec;

use super::Translator;
use super::constants::{given_parts, is_static};
use super::leaves::{leaves_within, part};
use super::place::Place;
use super::value::{MemoryRef, Value};
use goesc_code::Op;
use goesc_code::graph::Arg;

impl Translator<'_, '_> {
    pub(super) fn literal(&mut self, expr: &Expr) -> Value {
        let Some(leaves) = self.leaves(expr.ty) else {
            if given_parts(expr).next().is_none() {
                return self.zero(expr.ty);
            } else if is_static(expr) && self.is_dense(expr) {
                return Value::Memory(self.static_data(self.size_of(expr.ty), [(0, expr)]).into());
            }
            let object = self.temporary(expr.ty).into();
            self.initialize_parts(object, expr);
            return Value::Memory(object);
        };
        let mut words = smallvec![Arg::ZERO; leaves.len()];
        for (index, given) in given_parts(expr) {
            let (value, offset) = (self.value(given), part(self.types, expr.ty, index).0);
            if self.size_of(given.ty) > 0 {
                words[leaves_within(&leaves, offset, self.size_of(given.ty))].copy_from_slice(value.words());
            }
        }
        Value::Words(words)
    }

    /// Whether a literal gives enough of its value for a copy to beat a few stores.
    fn is_dense(&self, literal: &Expr) -> bool {
        given_parts(literal).map(|(_, value)| self.size_of(value.ty)).sum::<u64>() >= self.size_of(literal.ty) / 16
    }

    /// Evaluates `expr` into zeroed memory that nothing else can see yet.
    pub(super) fn initialize(&mut self, at: MemoryRef, expr: &Expr) {
        if self.is_built_in_place(expr) {
            return self.initialize_parts(at, expr);
        }
        let value = self.value(expr);
        self.fill(at, expr.ty, &value);
    }

    fn initialize_parts(&mut self, at: MemoryRef, literal: &Expr) {
        for (index, given) in given_parts(literal) {
            self.initialize(at.plus(part(self.types, literal.ty, index).0), given);
        }
    }

    /// Whether it is a literal too large for registers, and not a table that is copied whole.
    pub(super) fn is_built_in_place(&mut self, expr: &Expr) -> bool {
        let is_literal = matches!(expr.kind, ExprKind::Zero | ExprKind::StructLiteral(_) | ExprKind::ArrayLiteral(_));
        is_literal && self.leaves(expr.ty).is_none() && !(is_static(expr) && self.is_dense(expr))
    }

    /// Assigns such a literal. Its parts may read the old value, so they all come first.
    pub(super) fn overwrite(&mut self, place: Place, literal: &Expr) {
        let mut parts = Vec::new();
        self.gather_parts(0, literal, &mut parts);
        let at = self.locate(place);
        let start = self.address(at);
        self.builder.run(Op::Zero, &[start, self.size_of(literal.ty).into(), 1.into()]);
        parts.iter().for_each(|(offset, ty, value)| self.fill(at.plus(*offset), *ty, value));
    }

    fn gather_parts(&mut self, start: u64, literal: &Expr, parts: &mut Vec<(u64, TypeId, Value)>) {
        for (index, given) in given_parts(literal) {
            let offset = start + part(self.types, literal.ty, index).0;
            if self.is_built_in_place(given) {
                self.gather_parts(offset, given, parts);
            } else {
                let value = self.value(given);
                parts.push((offset, given.ty, if is_static(given) { value } else { self.snapshot(value, given.ty) }));
            }
        }
    }
}
