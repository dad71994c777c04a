//! Imports. User code loads its own at once; a library loads one when it first uses it.

use goesc_syntax::ast::Import;
use goesc_syntax::{Diagnostic, Span, Symbol};

use super::{Progress, Source};
use crate::{Checker, ObjectId, ObjectKind, Origin, PackageId, TypeId, quote};

impl<'a> Checker<'a> {
    pub(crate) fn add_import(&mut self, import: &'a Import<'a>) {
        let guess = || Symbol::new(likely_name(import.path));
        let (name, pos) = import.name.map_or_else(|| (guess(), import.path_span.start), |name| (name.name, name.pos));
        let object = self.new_object(name, pos, TypeId::INVALID, ObjectKind::Import);
        self.add_declaration(object, Source::Import { import, package: None });
        self.info.set_object(import.id, object);
        self.packages[self.context.package].imports.push(object);
        if !self.context.trusted {
            self.imported_package(object);
        }
        let name = self.objects[object].name;
        if name == "init" {
            return self.error(pos, "cannot import package as init - init must be a func");
        }
        let file = self.files.get_mut(&self.context.file).expect("the file is added before its imports");
        if name == "." || import.name.is_none() && self.context.trusted {
            file.searched.push(object);
        } else if !name.is_blank()
            && let Err(taken) = file.imports.try_insert(name, object)
        {
            let earlier = *taken.entry.get();
            self.redeclared(object, earlier);
        }
    }

    /// The package of an import, which is loaded now if need be. `None` after an error.
    pub(crate) fn imported_package(&mut self, object: ObjectId) -> Option<PackageId> {
        let Source::Import { import, package } = self.declaration(object).source else { return None };
        if self.declaration(object).header == Progress::Done {
            return package;
        }
        let importer = self.types.package(self.objects[object].package?).path;
        let package = match self.resolve_path(import.path, importer) {
            Ok(path) => self.load(path, import.path_span),
            Err(message) => self.fail(import.path_span, message),
        };
        let declaration = self.declaration_mut(object);
        (declaration.header, declaration.source) = (Progress::Done, Source::Import { import, package });
        if import.name.is_none() {
            self.objects[object].name = self.types.package(package?).name;
        }
        package
    }

    /// A blank import is there for its effects, so it can't wait for a use.
    pub(crate) fn is_left_until_used(&self, object: ObjectId) -> bool {
        let Source::Import { import, .. } = self.declaration(object).source else { return false };
        !self.objects[object].name.is_blank() && self.loader.is_unsupported(import.path)
    }

    fn resolve_path(&mut self, path: &str, importer: Symbol) -> Result<Symbol, String> {
        let is_illegal =
            |c: char| c.is_control() || c.is_whitespace() || "!\"#$%&'()*,:;<=>?[\\]^`{|}\u{fffd}".contains(c);
        match path.chars().find(|&c| is_illegal(c)) {
            Some(c) => Err(format!("invalid import path (invalid character U+{:04X} {c:?})", c as u32)),
            None if path.is_empty() => Err("invalid import path (empty string)".to_owned()),
            None if path == "unsafe" => Ok(Symbol::new(path)),
            None => self.loader.resolve(path, importer),
        }
    }

    pub(crate) fn load(&mut self, path: Symbol, span: Span) -> Option<PackageId> {
        match self.packages_by_path.get(&path).copied() {
            Some(package) if self.packages[package].importing => {
                let open = self.packages.iter().skip(package.0 as usize).filter(|(_, package)| package.importing);
                let chain: String = open.map(|(id, _)| format!("{} imports ", self.types.package(id).path)).collect();
                self.fail(span, format!("import cycle not allowed: {chain}{path}"))
            }
            Some(package) => Some(package),
            None => match self.loader.load(path) {
                Ok(source) => {
                    let whole = source.origin == Origin::User;
                    let package = self.add_package(source, whole)?;
                    self.packages_by_path.insert(path, package);
                    Some(package)
                }
                Err(message) => self.fail(span, message),
            },
        }
    }

    /// Loads the import whose path suggests this name, to see whether its package has it.
    pub(crate) fn likely_import(&mut self, name: Symbol) -> Option<ObjectId> {
        loop {
            let import =
                *self.files[&self.context.file].searched.iter().find(|&&import| self.objects[import].name == name)?;
            self.imported_package(import);
            if self.objects[import].name == name {
                return Some(import);
            }
        }
    }

    /// Looks in dot imports, and for a package that isn't named as its path suggests.
    pub(crate) fn search_imports(&mut self, name: Symbol) -> Option<ObjectId> {
        self.files[&self.context.file].searched.clone().into_iter().find_map(|import| {
            let package = self.imported_package(import)?;
            if self.objects[import].name != "." {
                return (self.objects[import].name == name).then_some(import);
            }
            let member = self.member_named(package, name).filter(|_| name.is_exported())?;
            self.objects[import].used = true;
            Some(member)
        })
    }

    /// Whether the file has a dot import that failed, from which any name might have come.
    pub(crate) fn has_unknown_names(&mut self) -> bool {
        let searched = self.files[&self.context.file].searched.clone();
        searched.into_iter().any(|import| self.objects[import].name == "." && self.imported_package(import).is_none())
    }

    /// Spec, Declarations and scope: no name may be declared in both a file's block and the package's.
    pub(crate) fn check_import_conflicts(&mut self, package: PackageId) {
        let mut dot_imported = hashbrown::HashMap::new();
        for import in self.packages[package].imports.clone() {
            let Some(imported) = self.imported_package(import) else { continue };
            let (name, file) = (self.objects[import].name, self.declaration(import).file);
            if name == "." {
                self.read_all_members(imported);
            }
            let path = quote(self.types.package(imported).path.as_str().as_bytes());
            let (how, names) = match name == "." {
                true => (
                    "dot-import",
                    self.packages[imported].scope.keys().copied().filter(|name| name.is_exported()).collect(),
                ),
                false => ("import", vec![name]),
            };
            for provided in names {
                if let Some(&member) = self.packages[package].scope.get(&provided) {
                    let name = self.types.package(imported).name;
                    let message = format!("{provided} already declared through {how} of package {name} ({path})");
                    let error = Diagnostic::new(self.span_of(member), message);
                    self.report(error.with_note(self.objects[import].pos, format!("other declaration of {provided}")));
                } else if name == "." && dot_imported.insert((file, provided), import).is_some() {
                    self.error(self.objects[import].pos, format!("{provided} redeclared in this block"));
                }
            }
        }
    }

    pub(crate) fn check_unused_imports(&mut self, package: PackageId) {
        // An import may have served only a declaration that an overlay replaces.
        if self.files.values().any(|file| file.package == package && file.is_overlay) {
            return;
        }
        for object in self.packages[package].imports.clone() {
            let Source::Import { import, package: Some(_) } = self.declaration(object).source else { continue };
            let crate::Object { name, used, pos, .. } = self.objects[object];
            if !used && !name.is_blank() && name != "init" && !self.files[&self.declaration(object).file].is_snippet {
                let is_plain = name == "." || import.path.rsplit('/').next() == Some(name.as_str());
                let renamed = if is_plain { String::new() } else { format!(" as {name}") };
                let message = format!("{} imported{renamed} and not used", quote(import.path.as_bytes()));
                self.error(Span::new(pos, import.path_span.end), message);
            }
        }
    }
}

/// The last element of a path, or the one before a major version such as `v2`, without the extras in `go-yaml.v3`.
fn likely_name(path: &str) -> &str {
    let is_version = |element: &str| element.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|element| !is_version(element)).unwrap_or(path);
    last.trim_start_matches("go-").split('.').next().unwrap_or(last)
}
