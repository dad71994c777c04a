//! Errors about unknown names, with a guess at what was meant.

use goesc_syntax::ast::Ident;
use goesc_syntax::{Diagnostic, Span, Symbol};

use crate::{Checker, PackageId, TypeId};

/// A guess reads every name in scope, so only the first errors get one, and only from so many names.
const MAX_GUESSES: usize = 100;
const MAX_CANDIDATES: usize = 10_000;

impl Checker<'_> {
    /// `qualifies` says that a selector follows, so that the name may be meant as a package's.
    pub(crate) fn undefined(&mut self, ident: Ident, qualifies: bool) {
        let error = Diagnostic::new(ident.span(), format!("undefined: {}", ident.name));
        if self.errors.len() <= MAX_GUESSES
            && let Some(pos) = self.definition_among_statements(ident)
        {
            let help = format!("declare it with `var {} = ...`, which functions can use too", ident.name);
            return self.report(error.with_note(pos, "this one is local to the snippet's statements").with_help(help));
        }
        if qualifies && let Some(path) = self.loader.suggest_import(ident.name.as_str()) {
            return self.report(error.with_help(format!("add import \"{path}\"")));
        }
        self.read_all_members(self.context.package);
        let locals = self.visible_locals().map(|object| self.objects[object].name);
        let scopes = [
            &self.packages[self.context.package].scope,
            &self.files[&self.context.file].imports,
            &self.scopes.universe,
        ];
        let guess = self.closest(ident.name, locals.chain(scopes.into_iter().flat_map(|scope| scope.keys().copied())));
        self.report(with_guess(error, "", guess));
    }

    pub(crate) fn undefined_member(&mut self, span: Span, qualifier: Symbol, package: PackageId, name: Symbol) {
        if let Some(message) = self.loader.explain_missing_member(self.types.package(package).path, name) {
            return self.error(span, message);
        }
        self.read_all_members(package);
        let guess = self.closest(name, self.packages[package].scope.keys().copied().filter(|name| name.is_exported()));
        let message = format!("undefined: {qualifier}.{name}");
        self.report(match guess {
            Some(guess) if same_but_for_case(name, guess) => {
                Diagnostic::new(span, format!("{message} (but have {guess})"))
            }
            _ => with_guess(Diagnostic::new(span, message), &format!("{qualifier}."), guess),
        });
    }

    /// The field or method of `ty` that this package can use, and whose name is most like `name`.
    pub(crate) fn closest_member(&mut self, ty: TypeId, name: Symbol) -> Option<Symbol> {
        let home = self.context.package;
        let names = self.member_names(ty).into_iter().filter(|name| name.package.is_none_or(|package| package == home));
        self.closest(name, names.map(|name| name.symbol))
    }

    fn closest(&self, name: Symbol, candidates: impl Iterator<Item = Symbol>) -> Option<Symbol> {
        if self.errors.len() > MAX_GUESSES {
            return None;
        }
        let wanted = name.as_str().to_lowercase();
        let tolerance = (wanted.chars().count() / 3).min(3);
        let near = candidates
            .take(MAX_CANDIDATES)
            .filter(|&other| other != name && other.as_str().len().abs_diff(wanted.len()) <= tolerance);
        let rated = near.map(|other| (strsim::osa_distance(&wanted, &other.as_str().to_lowercase()), other));
        rated.filter(|&(distance, _)| distance <= tolerance).min().map(|(_, other)| other)
    }
}

pub(crate) fn same_but_for_case(name: Symbol, other: Symbol) -> bool {
    name.as_str().to_lowercase() == other.as_str().to_lowercase()
}

pub(crate) fn with_guess(error: Diagnostic, prefix: &str, guess: Option<Symbol>) -> Diagnostic {
    match guess {
        Some(guess) => error.with_help(format!("did you mean {prefix}{guess}?")),
        None => error,
    }
}
