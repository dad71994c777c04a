//! Types as text. Go spells them differently in errors, in `-m` lines and at run time.

use std::fmt::Write;

use super::{Basic, ChanDir, Field, Interface, Name, NamedDecl, PackageId, Signature, TypeId, TypeKind, Types};
use crate::constant::quote;

/// Aliases can spell a type of exponential length; the rest of such a text is cut.
const LONGEST: usize = 1 << 24;
const LONGEST_IN_ERRORS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeStyle {
    /// In an error about the given package: `struct{a int; b fmt.Stringer}`.
    Error(PackageId),
    /// In a `-m` line about the given package: `struct { a int; b fmt.Stringer }`.
    Compiler(PackageId),
    /// For reflect, `%T` and panics: `[]main.T`, `[]uint8`, `interface {}`.
    Reflect,
}

/// The types that have two spellings: the one that reflect uses, and the other.
const SYNONYMS: [(TypeId, [&str; 2]); 3] =
    [(TypeId::BYTE, ["uint8", "byte"]), (TypeId::RUNE, ["int32", "rune"]), (TypeId::ANY, ["interface{}", "any"])];

/// Which of the `SYNONYMS` a package writes. Types keep no aliases, so text for people follows its habit.
pub(super) type Spellings = [[bool; 2]; SYNONYMS.len()];

impl Types {
    pub(crate) fn note_spelling(&mut self, package: PackageId, word: &str) {
        for (index, (_, words)) in SYNONYMS.iter().enumerate() {
            if let Some(choice) = words.iter().position(|&known| known == word) {
                self.spellings.entry(package)[index][choice] = true;
            }
        }
    }

    pub fn display(&self, ty: TypeId, style: TypeStyle) -> String {
        let mut printer = Printer { types: self, style, in_arguments: false, out: String::new() };
        printer.ty(ty);
        printer.out
    }

    /// What `reflect.Type.Name` returns: `int`, `Pair[string,main.T]`, or nothing for an unnamed type.
    pub fn reflect_name(&self, ty: TypeId) -> String {
        let mut printer = Printer { types: self, style: TypeStyle::Reflect, in_arguments: false, out: String::new() };
        match self.kind(ty) {
            TypeKind::Basic(Basic::UnsafePointer) => printer.text("Pointer"),
            TypeKind::Basic(basic) => printer.text(basic.name()),
            TypeKind::Named { decl, args } => printer.instance(self.decl(*decl), args),
            _ => {}
        }
        printer.out
    }
}

struct Printer<'t> {
    types: &'t Types,
    style: TypeStyle,
    /// Outside errors, type arguments are spelt so that different types never look alike.
    in_arguments: bool,
    out: String,
}

impl Printer<'_> {
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn is_error(&self) -> bool {
        matches!(self.style, TypeStyle::Error(_))
    }

    fn as_source(&self) -> bool {
        self.style != TypeStyle::Reflect && !self.in_arguments
    }

    fn separated<T>(&mut self, items: &[T], separator: &str, mut item: impl FnMut(&mut Self, &T)) {
        for (index, value) in items.iter().enumerate() {
            self.text(if index > 0 { separator } else { "" });
            item(self, value);
        }
    }

    fn ty(&mut self, ty: TypeId) {
        if self.out.len() > if self.is_error() { LONGEST_IN_ERRORS } else { LONGEST } {
            return self.text("…");
        }
        match self.types.kind(ty) {
            _ if let Some(alias) = self.alias(ty, false) => self.text(alias),
            TypeKind::Basic(basic) => self.text(basic.name()),
            TypeKind::Pointer(elem) => self.prefixed("*", *elem),
            TypeKind::Slice(elem) => self.sequence("[]", *elem),
            TypeKind::Array { elem, len } => self.sequence(&format!("[{len}]"), *elem),
            TypeKind::Map { key, value } => {
                self.prefixed("map[", *key);
                self.prefixed("]", *value);
            }
            TypeKind::Chan { dir, elem } => self.chan(*dir, *elem),
            TypeKind::Struct(fields) => self.braced("struct", fields.is_empty(), |printer| {
                printer.separated(fields, "; ", Self::field);
            }),
            TypeKind::Func(signature) => {
                self.text("func");
                self.signature(signature);
            }

            TypeKind::Interface(interface) => {
                self.braced("interface", ty == TypeId::ANY, |printer| printer.interface(interface));
            }
            TypeKind::Tuple(types) => self.tuple(types),
            TypeKind::Named { decl, args } => {
                let decl = self.types.decl(*decl);
                self.qualifier(decl.package);
                self.instance(decl, args);
            }
            TypeKind::Param(param) => self.text(self.types.param(*param).name.as_str()),
        }
    }

    fn prefixed(&mut self, prefix: &str, ty: TypeId) {
        self.text(prefix);
        self.ty(ty);
    }

    fn sequence(&mut self, prefix: &str, elem: TypeId) {
        self.text(prefix);
        match self.alias(elem, true) {
            Some(alias) => self.text(alias),
            None => self.ty(elem),
        }
    }

    /// `byte`, `rune` or `any`, if that is the likelier spelling. Where a package uses both, elements get it.
    fn alias(&self, ty: TypeId, is_element: bool) -> Option<&'static str> {
        let (TypeStyle::Error(home) | TypeStyle::Compiler(home)) = self.style else { return None };
        let index = SYNONYMS.iter().position(|&(synonym, _)| synonym == ty).filter(|_| self.as_source())?;
        let [plain, alias] = self.types.spellings.get(home).map_or([false; 2], |spellings| spellings[index]);
        (!plain || alias && (is_element || ty == TypeId::ANY)).then_some(SYNONYMS[index].1[1])
    }

    fn chan(&mut self, dir: ChanDir, elem: TypeId) {
        match (dir, self.types.kind(elem)) {
            (ChanDir::Both, TypeKind::Chan { dir: ChanDir::Receive, .. }) => {
                self.prefixed("chan (", elem);
                self.text(")");
            }
            (ChanDir::Both, _) => self.prefixed("chan ", elem),
            (ChanDir::Send, _) => self.prefixed("chan<- ", elem),
            (ChanDir::Receive, _) => self.prefixed("<-chan ", elem),
        }
    }

    fn braced(&mut self, keyword: &str, empty: bool, body: impl FnOnce(&mut Self)) {
        let (open, close) = match (self.is_error(), empty) {
            (true, _) => ("{", "}"),
            (false, true) => (" {", "}"),
            (false, false) => (" { ", " }"),
        };
        self.text(keyword);
        self.text(open);
        body(self);
        self.text(close);
    }

    fn field(&mut self, field: &Field) {
        if !field.embedded || self.in_arguments && !self.is_named_after_type(field) {
            self.member(field.name, self.in_arguments);
            self.text(if field.embedded { " = " } else { " " });
        }
        self.ty(field.ty);
        if let Some(tag) = &field.tag {
            self.text(" ");
            self.text(&quote(tag));
        }
    }

    /// Whether the field's name is just what its type is spelt as. An alias makes the two differ, and so do type
    /// arguments, the number of a local type, and the package that qualifies a name such as `int`.
    fn is_named_after_type(&self, field: &Field) -> bool {
        let base = if let TypeKind::Pointer(base) = self.types.kind(field.ty) { *base } else { field.ty };
        let TypeKind::Named { decl, args } = self.types.kind(base) else { return false };
        let decl = self.types.decl(*decl);
        args.is_empty()
            && decl.local_index == 0
            && decl.name == field.name.symbol
            && field.name.package.is_none_or(|package| decl.package == Some(package))
    }

    fn member(&mut self, name: Name, qualified: bool) {
        if qualified {
            self.qualifier(name.package);
        }
        self.text(name.symbol.as_str());
    }

    fn interface(&mut self, interface: &Interface) {
        let mut separator = "";
        if interface.comparable {
            self.text("comparable");
            separator = "; ";
        }
        for method in &interface.methods {
            self.text(std::mem::replace(&mut separator, "; "));
            // Go's compiler qualifies an unexported method even in its own package.
            if let (TypeStyle::Compiler(home), Some(package)) = (self.style, method.name.package)
                && home == package
                && self.as_source()
            {
                self.text(&format!("{}.", self.types.package(package).name));
            }
            self.member(method.name, !self.is_error());
            if let TypeKind::Func(signature) = self.types.kind(method.ty) {
                self.signature(signature);
            }
        }
        if let Some(terms) = &interface.terms {
            self.text(separator);
            self.text(if terms.is_empty() { "∅" } else { "" });
            self.separated(terms, " | ", |printer, term| printer.prefixed(if term.tilde { "~" } else { "" }, term.ty));
        }
    }

    fn signature(&mut self, signature: &Signature) {
        self.text("(");
        for (index, &param) in signature.params.iter().enumerate() {
            self.text(if index > 0 { ", " } else { "" });
            match self.types.kind(param) {
                TypeKind::Slice(elem) if signature.variadic && index + 1 == signature.params.len() => {
                    self.sequence("...", *elem);
                }
                _ => self.ty(param),
            }
        }
        self.text(")");
        match &*signature.results {
            [] => {}
            [result] => self.prefixed(" ", *result),
            results => {
                self.text(" ");
                self.tuple(results);
            }
        }
    }

    fn tuple(&mut self, types: &[TypeId]) {
        self.text("(");
        self.separated(types, ", ", |printer, &ty| printer.ty(ty));
        self.text(")");
    }

    fn qualifier(&mut self, package: Option<PackageId>) {
        let Some(package) = package else { return };
        if self.as_source()
            && matches!(self.style, TypeStyle::Error(home) | TypeStyle::Compiler(home) if home == package)
        {
            return;
        }
        let names = self.types.package(package);
        self.text(if self.in_arguments { names.path } else { names.name }.as_str());
        self.text(".");
    }

    fn instance(&mut self, decl: &NamedDecl, args: &[TypeId]) {
        self.text(decl.name.as_str());
        let (outer, own) = args.split_at(decl.outer_params);
        if self.is_error() {
            if !own.is_empty() {
                self.text("[");
                self.separated(own, ", ", |printer, &ty| printer.ty(ty));
                self.text("]");
            }
            return;
        }
        if !args.is_empty() {
            let in_arguments = std::mem::replace(&mut self.in_arguments, true);
            self.text("[");
            self.separated(outer, ",", |printer, &ty| printer.ty(ty));
            self.text(if outer.is_empty() || own.is_empty() { "" } else { ";" });
            self.separated(own, ",", |printer, &ty| printer.ty(ty));
            self.text("]");
            self.in_arguments = in_arguments;
        }
        if self.in_arguments && decl.local_index > 0 {
            write!(self.out, "·{}", decl.local_index).expect("writing to a string succeeds");
        }
    }
}
