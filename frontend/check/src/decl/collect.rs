//! Reads a package's files, and gives each top-level name an object.

use goesc_syntax::ast::{ConstSpec, Decl, Directive, ExprKind, File, FuncDecl, Ident, Import};
use goesc_syntax::{DeclKind, Diagnostic, FileId, Parsed, SkimmedDecl, SkimmedFile, Symbol};
use hashbrown::HashMap;

use super::directives::declared_version;
use super::functions::ReceiverSyntax;
use super::snippets::spare_mains;
use super::{ConstSource, FileScope, Package, Source};
use crate::{Checker, Constant, Func, GoVersion, ObjectId, ObjectKind, Origin, PackageId, PackageSource, TypeId};

/// What parsed and skimmed files have in common.
struct Header<'a> {
    file: FileId,
    package: Ident,
    imports: &'a [Import<'a>],
    directives: &'a [Directive<'a>],
    is_snippet: bool,
}

/// Methods with the names of their receivers' base types.
type Methods = Vec<(Symbol, ObjectId)>;

impl<'a> Checker<'a> {
    pub(crate) fn new_package(&mut self, path: Symbol, name: Symbol, origin: Origin, whole: bool) -> PackageId {
        let package = self.types.add_package(path, name);
        self.packages_by_path.insert(path, package);
        self.packages.push(Package {
            origin,
            whole,
            importing: false,
            broken: false,
            files: Vec::new(),
            unread: None,
            scope: HashMap::new(),
            members: Vec::new(),
            next_member: 0,
            init_functions: Vec::new(),
            imports: Vec::new(),
            trees: Vec::new(),
            variable_order: None,
            local_types: 0,
            digest: None,
        })
    }

    /// `None` after a syntax error.
    pub(crate) fn add_package(&mut self, source: PackageSource, whole: bool) -> Option<PackageId> {
        if whole {
            self.add_whole_package(&source)
        } else if let Some(outline) = self.loader.outline(source.path) {
            Some(self.add_outlined_package(&source, outline))
        } else {
            self.add_skimmed_package(&source)
        }
    }

    pub(super) fn new_library(&mut self, source: &PackageSource, name: Symbol) -> PackageId {
        let package = self.new_package(source.path, name, source.origin, false);
        self.packages[package].files = source.files.clone();
        self.packages[package].digest = self.loader.digest(source.path);
        package
    }

    fn add_skimmed_package(&mut self, source: &PackageSource) -> Option<PackageId> {
        let files: Vec<SkimmedFile> = self.read_files(source, |checker, file| checker.parser.skim_file(file))?;
        let package = self.new_library(source, files[0].package.name);
        let mut methods = Methods::new();
        for &file in &files {
            self.add_skimmed_file(package, source.version, file);
            self.in_file(file.id, |checker| {
                file.decls.iter().for_each(|decl| checker.collect_skimmed(decl, &mut methods));
            });
        }
        self.attach_methods(package, methods);
        self.collect_links(package, files.iter().flat_map(|file| file.directives).filter_map(Directive::link));
        Some(package)
    }

    pub(super) fn add_skimmed_file(&mut self, package: PackageId, version: GoVersion, file: SkimmedFile<'a>) {
        let SkimmedFile { id: file, package: clause, imports, directives, .. } = file;
        self.add_file(package, version, Header { file, package: clause, imports, directives, is_snippet: false });
    }

    fn add_whole_package(&mut self, source: &PackageSource) -> Option<PackageId> {
        let errors = self.errors.len();
        let mut files: Vec<&File> = self.read_files(source, |checker, file| checker.parser.parse_file(file))?;
        let package = self.new_package(source.path, files[0].package.name, source.origin, true);
        self.packages[package].importing = true;
        for &&File { id: file, package: clause, imports, directives, snippet, .. } in &files {
            let header = Header { file, package: clause, imports, directives, is_snippet: snippet.is_some() };
            self.add_file(package, source.version, header);
        }
        self.packages[package].importing = false;
        let mut methods = Methods::new();
        let spare_mains = spare_mains(&files);
        for file in &mut files {
            if spare_mains.contains(&file.id) {
                *file = self.parser.arena().alloc(file.without_implied_main());
            }
            self.in_file(file.id, |checker| file.decls.iter().for_each(|&decl| checker.collect(decl, &mut methods)));
        }
        files.iter().for_each(|file| self.in_file(file.id, |checker| checker.add_implied_imports(file)));
        self.attach_methods(package, methods);
        self.collect_links(package, files.iter().flat_map(|file| file.directives).filter_map(Directive::link));
        self.packages[package].trees = files;
        self.check_whole_package(package);
        self.packages[package].broken = self.errors.len() > errors;
        Some(package)
    }

    fn check_whole_package(&mut self, package: PackageId) {
        self.check_import_conflicts(package);
        let members = self.packages[package].members.clone();
        // Bodies come last, so that they never meet a type that is yet to be found ill-formed.
        for pass in [false, true] {
            for &member in &members {
                if pass || matches!(self.objects[member].kind, ObjectKind::Type) {
                    self.check_contents(member);
                }
                self.resolve(member);
                self.run_postponed();
            }
        }
        members.iter().for_each(|&member| self.check_global_size(member));
        self.order_variables(package);
        self.check_unused_variables();
        self.check_unused_imports(package);
        self.check_instantiation_cycles();
        for file in self.packages[package].trees.clone() {
            self.in_file(file.id, |checker| checker.check_directives(file));
        }
        let Package { scope, trees, .. } = &self.packages[package];
        let clause = trees[0].package;
        // A main package that is only being tested has another path, and is never linked as a program.
        let is_program = clause.name == "main" && self.types.package(package).path == "main";
        if is_program && !self.options.compile_only && !scope.contains_key(&clause.name) {
            self.late_errors.push(Diagnostic::new(clause.span(), "function main is undeclared in the main package"));
        }
    }

    fn read_files<T>(&mut self, source: &PackageSource, read: impl Fn(&Self, FileId) -> Parsed<T>) -> Option<Vec<T>> {
        let files: Vec<T> = source.files.iter().filter_map(|&file| self.parsed(read(self, file))).collect();
        (files.len() == source.files.len()).then_some(files)
    }

    pub(crate) fn parsed<T>(&mut self, result: Parsed<T>) -> Option<T> {
        result.map_err(|errors| self.errors.extend(errors)).ok()
    }

    fn add_file(&mut self, package: PackageId, version: GoVersion, header: Header<'a>) {
        let declared = declared_version(header.directives, header.package.pos);
        let scope = FileScope {
            package,
            version: declared.unwrap_or(version),
            declares_version: declared.is_some(),
            is_overlay: self.loader.is_overlay(header.file),
            is_snippet: header.is_snippet,
            imports: HashMap::new(),
            searched: Vec::new(),
        };
        self.files.insert(header.file, scope);
        self.in_file(header.file, |checker| {
            checker.check_package_clause(header.package);
            header.imports.iter().for_each(|import| checker.add_import(import));
        });
    }

    fn check_package_clause(&mut self, clause: Ident) {
        let expected = self.types.package(self.context.package).name;
        let version = self.files[&self.context.file].version;
        if clause.name.is_blank() {
            self.error(clause.span(), "invalid package name _");
        } else if clause.name != expected {
            self.error(clause.span(), format!("package {}; expected package {expected}", clause.name));
        } else if version > crate::LATEST_VERSION {
            self.error(clause.span(), format!("file requires newer Go version go1.{version}"));
        }
    }

    pub(super) fn collect_skimmed(&mut self, decl: &'a SkimmedDecl<'a>, methods: &mut Methods) {
        let first = self.objects.next_id();
        for &name in decl.names {
            let object = self.new_object(name, decl.span.start, TypeId::INVALID, object_kind(decl.kind));
            self.add_member(object, Source::Skimmed { decl, first });
            let declaration = self.declaration_mut(object);
            (declaration.directives, declaration.unparsed_body) = (decl.directives, decl.body);
            match decl.receiver {
                Some(base) => methods.push((base, object)),
                None => self.add_to_package_scope(object),
            }
        }
    }

    fn collect(&mut self, decl: Decl<'a>, methods: &mut Methods) {
        let (kind, sources) = self.sources(decl, self.objects.next_id());
        for (ident, source) in sources {
            let object = self.define(ident, TypeId::INVALID, object_kind(kind));
            let directives = match &source {
                Source::Func(func) => func.decl.directives,
                Source::Var { spec, .. } => spec.directives,
                _ => &[],
            };
            self.add_member(object, source);
            self.declaration_mut(object).directives = directives;
            match decl {
                Decl::Func(FuncDecl { receiver: Some(receiver), .. }) => {
                    methods.extend(ReceiverSyntax::of(receiver.ty).base.as_ident().map(|base| (base.name, object)));
                }
                _ => self.add_to_package_scope(object),
            }
        }
    }

    /// Parses a skimmed declaration, unless that is done.
    pub(crate) fn parse_declaration(&mut self, object: ObjectId) {
        let Source::Skimmed { decl, first } = self.declaration(object).source else { return };
        let Some(parsed) = self.parsed(self.parser.parse_decl_header(decl)) else {
            self.declaration_mut(object).source = Source::Broken;
            return;
        };
        for ((ident, mut source), object) in self.sources(parsed, first).1.into_iter().zip((first.0..).map(ObjectId)) {
            if let Source::Func(func) = &mut source {
                func.has_body = decl.body.is_some();
            }
            self.info.set_object(ident.id, object);
            self.objects[object].pos = ident.pos;
            self.declaration_mut(object).source = source;
        }
    }

    /// Each name of a declaration with its source, given that their objects are numbered from `first`.
    fn sources(&mut self, decl: Decl<'a>, first: ObjectId) -> (DeclKind, Vec<(Ident, Source<'a>)>) {
        let mut sources = Vec::new();
        let kind = match decl {
            Decl::Const(specs) => {
                self.for_each_const_spec(specs, |_, names| {
                    sources.extend(names.into_iter().map(|(ident, source)| (ident, Source::Const(source))));
                });
                DeclKind::Const
            }
            Decl::Var(specs) => {
                for spec in specs {
                    let first = ObjectId(first.0 + sources.len() as u32);
                    sources.extend(spec.names.iter().map(|&ident| (ident, Source::Var { spec, first })));
                }
                DeclKind::Var
            }
            Decl::Type(specs) => {
                sources.extend(specs.iter().map(|spec| (spec.name, Source::Type { spec, params: None })));
                DeclKind::Type
            }
            Decl::Func(decl) => {
                let (has_body, type_params) = (decl.body.is_some(), self.types.list(&[]));
                sources
                    .push((decl.name, Source::Func(Func { decl, has_body, body: None, receiver: None, type_params })));
                DeclKind::Func
            }
        };
        (kind, sources)
    }

    /// Pairs the names of each line of a constant group with their expressions.
    pub(crate) fn for_each_const_spec(
        &mut self,
        specs: &'a [ConstSpec<'a>],
        mut visit: impl FnMut(&mut Self, Vec<(Ident, ConstSource<'a>)>),
    ) {
        let Some(mut model) = specs.first() else { return };
        for (spec, iota) in specs.iter().zip(0..) {
            let repeated = spec.ty.is_none() && spec.values.is_empty();
            if !repeated {
                model = spec;
            }
            if let Some(name) = spec.names.get(model.values.len()) {
                self.error(name.span(), format!("missing init expr for {}", name.name));
            } else if let Some(extra) = model.values.get(spec.names.len()) {
                self.error(
                    if repeated { spec.span } else { extra.span },
                    format!("extra init expr {}", self.text(extra)),
                );
            }
            let source = |index| ConstSource { ty: model.ty, value: model.values.get(index), iota, repeated };
            visit(self, spec.names.iter().enumerate().map(|(index, &name)| (name, source(index))).collect());
        }
    }

    fn add_member(&mut self, object: ObjectId, source: Source<'a>) {
        self.add_declaration(object, source);
        let package = &mut self.packages[self.context.package];
        package.members.push(object);
        let number = package.next_member;
        package.next_member += 1;
        self.declaration_mut(object).number = number;
    }

    fn add_to_package_scope(&mut self, object: ObjectId) {
        let (name, package) = (self.objects[object].name, self.context.package);
        let is_func = matches!(self.objects[object].kind, ObjectKind::Func);
        if !is_func && self.is_entry_point(name) {
            self.error(self.span_of(object), format!("cannot declare {name} - must be func"));
        } else if name == "init" {
            self.packages[package].init_functions.push(object);
        } else if !name.is_blank()
            && let Err(taken) = self.packages[package].scope.try_insert(name, object)
        {
            let earlier = *taken.entry.get();
            if !self.note_if_replaced(object, earlier) {
                self.redeclared(object, earlier);
            }
        }
    }

    /// Whether `earlier` is an overlay's declaration that takes the place of Go's `object`.
    fn note_if_replaced(&mut self, object: ObjectId, earlier: ObjectId) -> bool {
        let is_replaced = self.is_in_overlay(earlier) && !self.is_in_overlay(object);
        if is_replaced {
            self.replaced.insert(earlier, object);
            let package = self.objects[object].package.expect("it is a member");
            self.packages[package].members.retain(|&member| member != object);
        }
        is_replaced
    }

    /// Whether a function of this name is called by the run time.
    pub(crate) fn is_entry_point(&self, name: Symbol) -> bool {
        name == "init" || name == "main" && self.types.package(self.context.package).name == name
    }

    pub(super) fn attach_methods(&mut self, package: PackageId, methods: Methods) {
        let mut bases = HashMap::new();
        for (base, method) in methods {
            let name = self.objects[method].name;
            let base = *bases.entry(base).or_insert_with(|| self.receiver_base(package, base));
            let Some(base) = base.filter(|_| !name.is_blank()) else { continue };
            match self.methods.try_insert((base, name), method).map(drop).map_err(|taken| *taken.entry.get()) {
                Ok(()) => self.declaration_mut(base).methods.push(method),
                Err(earlier) if self.note_if_replaced(method, earlier) => {}
                Err(earlier) => {
                    let (base, at) =
                        (self.objects[base].name, self.parser.sources().location(self.objects[earlier].pos));
                    self.error(self.span_of(method), format!("method {base}.{name} already declared at {at}"));
                }
            }
        }
    }

    /// The defined type that a receiver names, perhaps through aliases.
    fn receiver_base(&mut self, package: PackageId, mut name: Symbol) -> Option<ObjectId> {
        // The bound ends a cycle of aliases, which is reported when they are resolved.
        for _ in 0..self.packages[package].scope.len() {
            let object = *self.packages[package].scope.get(&name)?;
            if let Source::Skimmed { decl, .. } = self.declaration(object).source {
                if !decl.is_alias {
                    return Some(object);
                }
                self.parse_declaration(object);
            }
            let Source::Type { spec, .. } = self.declaration(object).source else { return None };
            if !spec.is_alias {
                return Some(object);
            }
            let ExprKind::Name(aliased) = ReceiverSyntax::of(spec.ty).base.kind else { return None };
            name = aliased;
        }
        None
    }
}

fn object_kind(kind: DeclKind) -> ObjectKind {
    match kind {
        DeclKind::Const => ObjectKind::Const(Constant::Int(0)),
        DeclKind::Var => ObjectKind::Global,
        DeclKind::Type => ObjectKind::Type,
        DeclKind::Func => ObjectKind::Func,
    }
}
