//! What the checker does for a snippet: it adds the imports that were left out, and keeps one `main`.

use goesc_syntax::ast::{Decl, File, FuncDecl, Ident, Import, StmtKind};
use goesc_syntax::{FileId, Pos, Symbol};

use crate::Checker;

/// The snippets without statements whose empty `main` isn't needed, since another file has one.
pub(super) fn spare_mains(files: &[&File]) -> Vec<FileId> {
    let (idle, others): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| file.has_nothing_to_run());
    let needed = usize::from(others.iter().all(|file| !file.decls.iter().any(Decl::is_main)));
    idle.iter().skip(needed).map(|file| file.id).collect()
}

impl<'a> Checker<'a> {
    /// Whether the code being checked may leave variables unused.
    pub(crate) fn is_in_snippet(&self) -> bool {
        self.files[&self.context.file].is_snippet
    }

    /// Imports a package for each `x.Name` whose `x` means nothing else. The package's members have been collected.
    pub(super) fn add_implied_imports(&mut self, file: &File<'a>) {
        let qualified = file.snippet.map_or(&[][..], |snippet| snippet.qualified);
        for uses in qualified.chunk_by(|a, b| a.0.name == b.0.name) {
            let (first, members) = (uses[0].0, Vec::from_iter(uses.iter().map(|&(_, member)| member)));
            if self.lookup(first.name).is_none()
                && let Some(path) = self.choose_import(first, &members)
            {
                let id = self.parser.fresh_id();
                let import = Import { id, name: None, path: path.as_str(), path_span: first.span() };
                self.add_import(self.parser.arena().alloc(import));
            }
        }
    }

    /// The likeliest package of that name, of those that have most of `members`.
    fn choose_import(&mut self, name: Ident, members: &[Symbol]) -> Option<Symbol> {
        let (mut best, mut most) = (None, 0);
        for path in self.loader.standard_packages_called(name.name.as_str(), members) {
            let Some(package) = self.load(path, name.span()) else { continue };
            let found =
                members.iter().filter(|&&member| member.is_exported() && self.member_named(package, member).is_some());
            let count = found.count();
            if count > most {
                (best, most) = (Some(path), count);
            }
            if most == members.len() {
                break;
            }
        }
        // With `fmt.Pritnln` the member is at fault, but `user.Name` only lacks its variable, and is not from os/user.
        best.or_else(|| self.loader.suggest_import(name.name.as_str()).map(|path| Symbol::new(&path)))
    }

    /// That of the file which is being checked.
    pub(crate) fn implied_main(&self) -> Option<&'a FuncDecl<'a>> {
        self.packages[self.context.package].trees.iter().find(|file| file.id == self.context.file)?.implied_main()
    }

    /// Where `name :=` stands among the statements of the snippet that is being checked, if a function is what lacks it.
    pub(crate) fn definition_among_statements(&self, name: Ident) -> Option<Pos> {
        let stmts = self.implied_main()?.body?.stmts;
        if stmts.iter().any(|stmt| stmt.span.contains(name.pos)) {
            return None;
        }
        let targets = stmts.iter().flat_map(|stmt| match stmt.kind {
            StmtKind::Define { targets, .. } => targets,
            _ => &[],
        });
        targets.filter_map(|target| target.as_ident()).find(|target| target.name == name.name).map(|target| target.pos)
    }
}
