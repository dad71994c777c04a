//! `for` with a range clause.

use goesc_syntax::ast::Range;
use smallvec::{SmallVec, smallvec};

use crate::expr::Operand;
use crate::{Basic, ChanDir, Checker, GoVersion, Signature, TypeId, TypeKind};

/// The types of the key and the value, as far as there are any.
type Yielded = SmallVec<[TypeId; 2]>;

impl<'a> Checker<'a> {
    pub(super) fn range(&mut self, range: &'a Range<'a>) {
        let errors = self.errors.len();
        let mut subject = self.value(range.subject);
        let yielded = subject.as_mut().and_then(|subject| self.yielded_types(subject, range));
        let mut variables = Vec::new();
        for (index, target) in range.targets.iter().enumerate() {
            let ty = yielded.as_ref().and_then(|types| types.get(index).copied());
            // An untyped limit takes the type of the variable.
            let is_limit = ty.is_some_and(TypeId::is_untyped);
            let operand = if is_limit { subject.take() } else { ty.map(|ty| Operand::value(target, ty)) };
            let place = if range.defines { None } else { self.target(target) };
            let ty = self.assign_to(place, operand, "range clause");
            if is_limit && !self.is_invalid(ty) && !self.all_basic(ty, Basic::is_integer) {
                self.error(target.span, format!("cannot use iteration variable of type {}", self.show(ty)));
            }
            match target.as_ident() {
                _ if !range.defines => {}
                Some(ident) if ident.name.is_blank() => {}
                Some(ident) => variables.push((ident, ty)),
                None => self.error(target.span, format!("non-name {} on left side of :=", self.text(target))),
            }
        }
        if yielded.is_some()
            && let Some(subject) = subject.as_mut()
        {
            self.assign_default(subject, &"range clause");
        }
        let excused = self.errors.len() > errors;
        if range.defines && variables.is_empty() && !excused {
            self.error(range.targets[0].span, "no new variables on left side of :=");
        }
        variables.into_iter().for_each(|(ident, ty)| _ = self.declare_variable(ident, ty, excused));
        self.block(range.body);
    }

    fn yielded_types(&mut self, subject: &Operand<'a>, range: &Range) -> Option<Yielded> {
        let core = self.core(subject.ty);
        let types = match self.types.kind(core).clone() {
            TypeKind::Basic(basic) if basic.is_string() => Ok(smallvec![TypeId::INT, TypeId::RUNE]),
            TypeKind::Basic(basic) if basic.is_integer() => {
                self.require_range_version(subject, 22);
                Ok(smallvec![subject.ty])
            }
            TypeKind::Slice(elem) => Ok(smallvec![TypeId::INT, elem]),
            TypeKind::Map { key, value } => Ok(smallvec![key, value]),
            TypeKind::Chan { dir: ChanDir::Send, .. } => Err(": receive from send-only channel"),
            TypeKind::Chan { elem, .. } => Ok(smallvec![elem]),
            TypeKind::Func(iterator) => {
                self.require_range_version(subject, 23);
                self.yielded_by(&iterator)
            }
            TypeKind::Param(_) => Err(": no common underlying type"),
            TypeKind::Array { elem, .. } if range.targets.len() > 1 => {
                // The loop runs over a copy.
                self.require_frame_space([core].into_iter());
                Ok(smallvec![TypeId::INT, elem])
            }
            _ => self.array_behind(core).map(|(elem, _)| smallvec![TypeId::INT, elem]).ok_or(""),
        };
        let types: Yielded = types.map_err(|cause| self.refuse::<()>("cannot range over ", subject, cause)).ok()?;
        if let Some(extra) = range.targets.get(types.len()) {
            let message = match types.len() {
                0 => format!("range over {} permits no iteration variables", self.describe(subject)),
                1 => format!("range over {} permits only one iteration variable", self.describe(subject)),
                _ => "range clause permits at most two iteration variables".to_owned(),
            };
            self.error(extra.span, message);
        }
        Some(types)
    }

    fn require_range_version(&mut self, subject: &Operand, version: GoVersion) {
        if !self.allows(version) {
            self.require_version(subject.expr.span, version, &format!("cannot range over {}:", self.describe(subject)));
        }
    }

    fn yielded_by(&mut self, iterator: &Signature) -> Result<Yielded, &'static str> {
        macro_rules! because {
            ($cause:literal) => {
                concat!(": func must be func(yield func(...) bool): ", $cause)
            };
        }
        let [callback] = *iterator.params else { return Err(because!("wrong argument count")) };
        if !iterator.results.is_empty() {
            return Err(because!("unexpected results"));
        }
        match self.core_signature(callback).ok_or(because!("argument is not func"))? {
            callback if callback.params.len() > 2 => Err(because!("yield func has too many parameters")),
            callback if *callback.results != [TypeId::BOOL] => Err(because!("yield func does not return bool")),
            callback if callback.variadic => Err(because!("yield func is variadic")),
            callback => Ok(callback.params.iter().copied().collect()),
        }
    }
}
