//! Declarations that depend on themselves, and types that contain themselves.

use goesc_syntax::{Diagnostic, Span};
use hashbrown::HashSet;

use super::{Progress, Source};
use crate::{Checker, DeclId, ObjectId, ObjectKind, TypeId, TypeKind};

/// A walk over all that one declared type holds by value.
struct Walk<'p> {
    /// The declarations that are being walked, outermost first.
    path: &'p mut Vec<DeclId>,
    seen: HashSet<TypeId>,
}

impl Checker<'_> {
    /// Reports that `object` is needed while it is being resolved.
    pub(super) fn report_cycle_through(&mut self, object: ObjectId) {
        if self.declaration(object).is_cyclic {
            return;
        }
        let start = self.resolving.iter().rposition(|&open| open == object).expect("it is being resolved");
        let cycle = self.resolving[start..].to_vec();
        self.report_cycle(&cycle);
    }

    /// Each object refers to the next, and the last to the first.
    pub(super) fn report_cycle(&mut self, cycle: &[ObjectId]) {
        cycle.iter().for_each(|&object| self.declaration_mut(object).is_cyclic = true);
        let is_alias = |object: &ObjectId| self.is_alias(*object);
        let mut cycle = cycle.to_vec();
        if !cycle.iter().all(is_alias) {
            cycle.retain(|object| !is_alias(object));
        }
        let first = (0..cycle.len()).min_by_key(|&index| self.objects[cycle[index]].pos).unwrap_or(0);
        cycle.rotate_left(first);
        let is_type = |object: &ObjectId| matches!(self.objects[*object].kind, ObjectKind::Type);
        let is_value =
            |object: &ObjectId| matches!(self.objects[*object].kind, ObjectKind::Global | ObjectKind::Const(_));
        let wording = match cycle.iter().all(is_value) {
            true => ("initialization cycle", " for"),
            false if is_type(&cycle[0]) => ("invalid recursive type", ""),
            false => ("invalid cycle in declaration", " of"),
        };
        self.report_chain(&cycle, wording);
    }

    /// `wording` is the kind of cycle, and the word that joins that to the first object's name.
    pub(super) fn report_chain(&mut self, cycle: &[ObjectId], (kind, joint): (&str, &str)) {
        let (name, span) = (self.objects[cycle[0]].name, self.span_of(cycle[0]));
        if cycle.len() == 1 {
            return self.errors.push(Diagnostic::new(span, format!("{kind}: {name} refers to itself")));
        }
        let mut error = Diagnostic::new(span, format!("{kind}{joint} {name}"));
        for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            error = error.with_note(
                self.span_of(from),
                format!("{} refers to {}", self.objects[from].name, self.objects[to].name),
            );
        }
        self.errors.push(error);
    }

    /// Refuses a defined type that contains itself. Afterwards a walk over its fields and elements ends.
    pub(crate) fn check_finite(&mut self, ty: TypeId) {
        if let TypeKind::Named { decl, .. } = *self.types.kind(ty) {
            self.check_declaration_finite(decl, &mut Vec::new());
        }
    }

    fn check_declaration_finite(&mut self, decl: DeclId, path: &mut Vec<DeclId>) {
        if self.defined[decl].finiteness == Progress::Done {
            return;
        }
        if self.defined[decl].finiteness == Progress::Running
            && let Some(start) = path.iter().position(|&open| open == decl)
        {
            let cycle: Vec<_> = path[start..].iter().filter_map(|&decl| self.defined[decl].object).collect();
            self.report_cycle(&cycle);
            for &decl in &path[start..] {
                self.types.invalidate(decl);
                self.defined[decl].finiteness = Progress::Done;
            }
            return;
        }
        // A type that is defined as another is walked by way of that, so that a cycle names both.
        let under = self.under(self.types.decl(decl).origin);
        let source = self.defined[decl]
            .object
            .filter(|_| under != TypeId::INVALID)
            .map(|object| &self.declaration(object).source);
        let definition =
            if let Some(Source::Type { spec, .. }) = source { self.info.type_of(spec.ty.id) } else { under };
        self.defined[decl].finiteness = Progress::Running;
        path.push(decl);
        let mut walk = Walk { path, seen: HashSet::new() };
        let span = self.defined[decl].object.map_or(Span::NONE, |object| self.span_of(object));
        if self.deeper(span, |checker| checker.walk_contents(definition, &mut walk)).is_none() {
            self.types.invalidate(decl);
        }
        let params = self.types.decl(decl).params.iter().enumerate();
        self.defined[decl].contained_params =
            params.filter(|(_, param)| walk.seen.contains(*param)).map(|(index, _)| index).collect();
        self.defined[decl].finiteness = Progress::Done;
        path.pop();
    }

    fn walk_contents(&mut self, ty: TypeId, walk: &mut Walk) {
        match self.types.kind(ty).clone() {
            TypeKind::Param(_) => _ = walk.seen.insert(ty),
            TypeKind::Array { elem, .. } => self.walk_contents(elem, walk),
            TypeKind::Struct(fields) if walk.seen.insert(ty) => {
                fields.iter().for_each(|field| self.walk_contents(field.ty, walk))
            }
            TypeKind::Interface(interface) => {
                interface.terms.iter().flatten().for_each(|term| self.walk_contents(term.ty, walk));
            }
            TypeKind::Named { decl, args } if args.is_empty() || walk.seen.insert(ty) => {
                self.check_declaration_finite(decl, walk.path);
                self.defined[decl]
                    .contained_params
                    .clone()
                    .iter()
                    .for_each(|&index| self.walk_contents(args[index], walk));
            }
            _ => {}
        }
    }
}
