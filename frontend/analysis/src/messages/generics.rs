//! Generic code as Go's compiler prints it: compiled once for each shape of its type arguments, with a dictionary.

use goesc_check::{TypeId, TypeKind, TypeStyle};
use goesc_ir::{FuncId, FuncKind};
use goesc_syntax::Pos;

use super::names::replace_word;
use super::text::Printer;

impl Printer<'_> {
    /// `name`, which is that of `func`, with its type arguments or their shapes in place of `...`.
    pub fn with_type_args(&self, name: &str, func: FuncId, shaped: bool) -> String {
        let mut ancestors = std::iter::successors(Some(func), |&func| self.ir.funcs[func].parent);
        let Some(args) = ancestors.find_map(|func| self.ir.funcs[func].type_args.as_ref()) else {
            return name.to_owned();
        };
        let spell = |&ty: &TypeId| if shaped { self.shape(ty) } else { self.types.display(ty, TypeStyle::Reflect) };
        name.replace("...", &args.iter().map(spell).collect::<Vec<_>>().join(","))
    }

    /// The name of `func` in a line about it. Only the entry of an instance goes by its own type arguments.
    pub fn compiled_name(&self, func: FuncId) -> String {
        let is_entry = self.ir.funcs[func].kind == FuncKind::Wrapper && self.ir.funcs[func].parent.is_none();
        self.with_type_args(&self.func_name(func), func, !is_entry)
    }

    fn shape(&self, ty: TypeId) -> String {
        match self.types.underlying_kind(ty) {
            TypeKind::Pointer(_) => "go.shape.*uint8".to_owned(),
            _ => format!("go.shape.{}", self.types.display(self.types.underlying(ty), TypeStyle::Reflect)),
        }
    }

    /// The argument that gives an instance its dictionary.
    pub(super) fn dictionary(&self, id: FuncId) -> Option<String> {
        let func = &self.ir.funcs[id];
        if !self.verbatim || func.type_args.is_none() {
            return None;
        }
        let (before, _) = func.name.split_once("[...]")?;
        let generic = before.rsplit(['.', '*']).next()?;
        Some(self.with_type_args(&format!("&.dict.{generic}[...]"), id, false))
    }

    /// The type of the expression at `pos`, which is `ty`, if it is written with type parameters.
    pub(super) fn derived(&self, ty: TypeId, pos: Pos) -> Option<String> {
        if !self.verbatim {
            return None;
        }
        let written = *self.ir.generic_types.get(&pos)?;
        let mut text = self.types.display(written, TypeStyle::Compiler(self.package()));
        let (mut pairs, mut seen) = (vec![(written, ty)], Vec::new());
        while let Some((written, actual)) = pairs.pop() {
            let kind = self.types.kind(written);
            if let TypeKind::Param(param) = kind {
                if !seen.contains(param) {
                    text = replace_word(&text, self.types.param(*param).name.as_str(), &self.shape(actual));
                    seen.push(*param);
                }
            } else if std::mem::discriminant(kind) != std::mem::discriminant(self.types.kind(actual)) {
                // An expression that lowering added shares the position of one that is written.
                return None;
            } else if self.types.has_params(written) {
                pairs.extend(self.parts(written).into_iter().zip(self.parts(actual)));
            }
        }
        Some(text)
    }

    fn parts(&self, ty: TypeId) -> Vec<TypeId> {
        let mut parts = Vec::new();
        self.types.kind(ty).for_each_part(|part| parts.push(part));
        parts
    }
}
