//! `//go:` and `//goesc:` comments: where they may stand, and what they mean to the checker.

use goesc_syntax::ast::{Decl, Directive, File, FuncDecl, VarSpec};
use goesc_syntax::{Diagnostic, Pos, Span, Symbol};
use hashbrown::HashSet;

use crate::{Checker, GoVersion, ObjectId, ObjectKind, Origin, TypeId};

/// The directives that apply to the function below them.
const FOR_FUNCTIONS: &[&str] = &[
    "go:cgo_unsafe_args",
    "go:nocheckptr",
    "go:noescape",
    "go:noinline",
    "go:nointerface",
    "go:norace",
    "go:nosplit",
    "go:registerparams",
    "go:uintptrescapes",
    "go:uintptrkeepalive",
];
const FOR_THE_RUNTIME: &[&str] =
    &["go:nowritebarrier", "go:nowritebarrierrec", "go:systemstack", "go:yeswritebarrierrec"];

/// The first version in which a `//go:build` line can set the language version.
const OLDEST_DECLARED_VERSION: GoVersion = 21;

/// The language version that a `//go:build` line above the package clause demands.
pub(super) fn declared_version(directives: &[Directive], clause: Pos) -> Option<GoVersion> {
    let line = directives.iter().find(|directive| directive.name == "go:build" && directive.span.start < clause)?;
    Some(least_version(line.arguments)?.max(OLDEST_DECLARED_VERSION))
}

/// The oldest version under which a build constraint can hold. Negated parts demand none.
fn least_version(constraint: &str) -> Option<GoVersion> {
    let constraint = constraint.trim();
    for operator in ["||", "&&"] {
        let operands = split_outside_parentheses(constraint, operator);
        if operands.len() > 1 {
            let versions = operands.into_iter().map(least_version);
            return if operator == "||" { versions.min()? } else { versions.max()? };
        }
    }
    match constraint.strip_prefix('(') {
        Some(inner) => least_version(inner.strip_suffix(')')?),
        None => constraint.strip_prefix("go1.")?.parse().ok(),
    }
}

fn split_outside_parentheses<'t>(text: &'t str, operator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 && index >= start && text[index..].starts_with(operator) {
            parts.push(&text[start..index]);
            start = index + operator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Go reports a directive after its `//`.
fn place(directive: &Directive) -> Span {
    Span::new(directive.span.start.plus(2), directive.span.end)
}

impl<'a> Checker<'a> {
    /// Refuses user code that names what a built-in package marks with `//goesc:unsupported REASON`.
    pub(crate) fn check_supported(&mut self, span: Span, object: ObjectId) {
        let Some(mark) = self.directives(object).iter().find(|directive| directive.name == "goesc:unsupported") else {
            return;
        };
        let Some(package) = self.objects[object].package else { return };
        if self.packages[package].origin == Origin::BuiltIn
            && self.packages[self.context.package].origin == Origin::User
        {
            let (package, name) = (self.types.package(package).name, self.objects[object].name);
            self.error(span, format!("{package}.{name} is not supported by goesc: {}", mark.arguments));
        }
    }

    /// Whether a `//go:linkname` in this file gives the function a body from elsewhere.
    pub(super) fn is_linked(&self, name: Symbol) -> bool {
        let file = self.packages[self.context.package].trees.iter().find(|file| file.id == self.context.file);
        let mut links =
            file.into_iter().flat_map(|file| file.directives).filter(|directive| directive.name == "go:linkname");
        links.any(|link| link.arguments.split_whitespace().next() == Some(name.as_str()))
    }

    pub(super) fn check_directives(&mut self, file: &'a File<'a>) {
        if self.packages[self.context.package].origin != Origin::User {
            return;
        }
        let mut well_placed = HashSet::new();
        for decl in file.decls {
            match decl {
                Decl::Func(func) => well_placed.extend(self.check_function_directives(func)),
                Decl::Var(specs) => specs.iter().for_each(|spec| well_placed.extend(self.check_embeds(file, spec))),
                _ => {}
            }
        }
        for directive in file.directives.iter().filter(|directive| directive.name.starts_with("go:")) {
            let (name, is_attached) = (directive.name, well_placed.contains(&directive.span));
            let message = match name {
                _ if !directive.own_line => "misplaced compiler directive".to_owned(),
                "go:build" if directive.span.start > file.package.pos => "misplaced compiler directive".to_owned(),
                "go:embed" if !is_attached => "misplaced go:embed directive".to_owned(),
                "go:linkname" if let Some(message) = self.linkname_fault(file, directive) => message,
                "go:uintptrkeepalive" => format!("//{name} is only allowed in the standard library"),
                _ if FOR_THE_RUNTIME.contains(&name) => format!("//{name} only allowed in runtime"),
                _ if FOR_FUNCTIONS.contains(&name) && !is_attached => "misplaced compiler directive".to_owned(),
                _ if name.starts_with("go:cgo_") && !matches!(name, "go:cgo_import_dynamic" | "go:cgo_unsafe_args") => {
                    format!("//{name} {} only allowed in cgo-generated code", directive.arguments)
                }
                _ => continue,
            };
            self.error(place(directive), message);
        }
    }

    /// Returns the places of those that belong on a function.
    fn check_function_directives(&mut self, func: &'a FuncDecl<'a>) -> impl Iterator<Item = Span> + use<'a> {
        if func.body.is_some() && func.directives.iter().any(|directive| directive.name == "go:noescape") {
            self.late_errors
                .push(Diagnostic::new(func.pos, "can only use //go:noescape with external func implementations"));
        }
        func.directives
            .iter()
            .filter(|directive| FOR_FUNCTIONS.contains(&directive.name))
            .map(|directive| directive.span)
    }

    /// Returns the places of the variable's `//go:embed` lines.
    fn check_embeds(&mut self, file: &File, spec: &VarSpec) -> Vec<Span> {
        let embeds: Vec<_> = spec.directives.iter().filter(|directive| directive.name == "go:embed").collect();
        if let Some(first) = embeds.first() {
            let ty = spec.ty.map_or(TypeId::INVALID, |ty| self.info.type_of(ty.id));
            let is_files = self.types.named(ty).is_some_and(|decl| decl.name == "FS");
            let message = match spec {
                _ if !imports(file, "embed") => {
                    "go:embed requires import \"embed\" (or import _ \"embed\", if package is not used)"
                }
                VarSpec { names: [_, _, ..], .. } => "go:embed cannot apply to multiple vars",
                VarSpec { values: [_, ..], .. } => "go:embed cannot apply to var with initializer",
                _ if !is_files && !self.is_text(ty) => {
                    &format!("go:embed cannot apply to var of type {}", self.show(ty))
                }
                // The loader replaces each directive that it serves by an initialiser.
                _ => "invalid go:embed: build system did not supply embed configuration",
            };
            self.error(place(first), message);
        }
        embeds.iter().map(|directive| directive.span).collect()
    }

    fn linkname_fault(&self, file: &File, directive: &Directive) -> Option<String> {
        let words: Vec<_> = directive.arguments.split_whitespace().collect();
        let scope = &self.packages[self.context.package].scope;
        let is_linkable = |name: &str| {
            scope
                .get(&Symbol::new(name))
                .is_some_and(|&object| matches!(self.objects[object].kind, ObjectKind::Func | ObjectKind::Global))
        };
        let fault = match words[..] {
            [] | [_, _, _, ..] => "usage: //go:linkname localname [linkname]",
            _ if !imports(file, "unsafe") => "//go:linkname only allowed in Go files that import \"unsafe\"",
            [name, ..] if !is_linkable(name) && self.allows(18) => {
                "//go:linkname must refer to declared function or variable"
            }
            _ => return None,
        };
        Some(fault.to_owned())
    }
}

fn imports(file: &File, path: &str) -> bool {
    file.imports.iter().any(|import| import.path == path)
}

#[cfg(test)]
mod tests {
    use super::least_version;

    #[test]
    fn a_constraint_demands_the_oldest_version_that_can_satisfy_it() {
        assert_eq!(least_version("linux && go1.22"), Some(22));
        assert_eq!(least_version("(go1.23 && unix) || (go1.21 && go1.22)"), Some(22));
        assert_eq!(least_version("go1.22 || windows"), None);
        assert_eq!(least_version("!go1.22"), None);
    }
}
