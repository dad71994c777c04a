//! Takes packages through the front end, and prints what it has to say about them.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use goesc_analysis::{EscapeMode, Options, Program};
use goesc_check::PackageSource;
use goesc_compiler::Listing;
use goesc_syntax::{Diagnostic, FileId, Parser, SourceMap, Symbol};
use hashbrown::{HashMap, HashSet};

use crate::cli::{BuildFlags, Escape};
use crate::failure::Failure;
use crate::load::{BuildStart, EditedFiles, Imports, Package, PackageFinder};
use crate::report::{Stream, diagnostics};

/// Owns what a [`Program`] borrows.
pub struct Session {
    pub finder: PackageFinder,
    pub flags: BuildFlags,
    /// Lets functions lack a body, as `tool compile` does.
    pub compile_only: bool,
    pub sources: SourceMap,
    arena: Bump,
    /// The errors that have been printed. Packages that share a broken dependency would otherwise each repeat them.
    reported: RefCell<HashSet<String>>,
    is_quiet: Cell<bool>,
    /// What each program was made from, by the first file of its root package.
    starts: RefCell<HashMap<FileId, BuildStart>>,
}

impl Session {
    pub fn new(targets: &[String], flags: BuildFlags) -> Result<Self, Failure> {
        let (sources, arena, reported, is_quiet, starts) = Default::default();
        Ok(Self {
            finder: PackageFinder::new(targets, &flags.source)?,
            flags,
            compile_only: false,
            sources,
            arena,
            reported,
            is_quiet,
            starts,
        })
    }

    pub fn parser(&self) -> &Parser<'_> {
        Parser::new(&self.arena, &self.sources)
    }

    pub fn imports(&self) -> Imports<'_> {
        Imports::new(&self.finder, &self.sources)
    }

    /// Checks `package` and the user's packages that it imports.
    pub fn check(&self, mut package: Package) -> Result<Program<'_>, Failure> {
        let mut imports = self.imports();
        package.meta.version = self.flags.gcflags.lang.unwrap_or(package.meta.version);
        let root = imports.add_root(package)?;
        self.check_source(imports, root, None)
    }

    /// The compiler flags apply to `subjects`, or else to `root`.
    pub fn check_source<'a>(
        &'a self,
        imports: Imports<'a>,
        root: PackageSource,
        subjects: Option<&[Symbol]>,
    ) -> Result<Program<'a>, Failure> {
        let options = Options {
            escape: match self.flags.escape {
                Escape::Go => EscapeMode::Go,
                Escape::Precise => EscapeMode::Precise,
                Escape::Off => EscapeMode::Off,
            },
            inlining: !self.flags.gcflags.no_inlining,
            optimising: !self.flags.gcflags.no_optimising,
            verbosity: self.flags.gcflags.verbosity(),
            compile_only: self.compile_only,
        };
        self.starts.borrow_mut().insert(root.files[0], imports.start(&root));
        let all = self.flags.gcflags.all_packages;
        let checked = Program::new(self.parser(), Box::new(imports), root, options).and_then(|mut program| {
            if all || subjects.is_some() {
                program.apply_flags_to(|path| all || subjects.is_some_and(|subjects| subjects.contains(&path)))?;
            }
            Ok(program)
        });
        checked.map_err(|errors| self.refuse(errors))
    }

    /// Lends a copy of `program` in which some files are `edited`, set up to analyse all the user's code as Go does.
    /// `None` if the copy doesn't type-check. Nothing is printed.
    pub fn with_copy<T>(
        &self,
        program: &Program,
        edited: EditedFiles,
        look: impl FnOnce(&mut Program) -> Option<T>,
    ) -> Option<T> {
        let (arena, sources) = (Bump::new(), SourceMap::default());
        let mut imports = Imports::new(&self.finder, &sources);
        let first = program.checker().files(program.root()).first()?.id;
        let root = imports.start_again(self.starts.borrow().get(&first)?, &self.sources, edited);
        let options = Options { escape: EscapeMode::Go, verbosity: 0, ..program.options() };
        let mut copy = Program::new(Parser::new(&arena, &sources), Box::new(imports), root, options).ok()?;
        copy.apply_flags_to(|_| true).ok()?;
        look(&mut copy)
    }

    /// Analyses all the code that the compiler flags apply to, and writes what `-m` and `-S` ask for.
    pub fn analyse<'a>(&self, mut program: Program<'a>, out: Stream) -> Result<Program<'a>, Failure> {
        let flags = &self.flags.gcflags;
        let funcs = program.prepare_user_code().map_err(|errors| self.refuse(errors))?;
        let mut text = String::new();
        for message in program.messages() {
            let mut location = self.sources.location(message.pos);
            // Go's compiler keeps a column in one byte, and shows none past that.
            location.column = if location.column < 255 { location.column } else { 0 };
            text += &format!("{location}: {}\n", message.text);
        }
        if flags.listing {
            text += &Listing::Bytecode.of(&mut program, &funcs).map_err(|errors| self.refuse(errors))?;
        }
        out.write(text)?;
        Ok(program)
    }

    /// Tries something without printing the errors that it finds.
    pub fn quietly<T>(&self, attempt: impl FnOnce() -> T) -> T {
        self.is_quiet.set(true);
        let result = attempt();
        self.is_quiet.set(false);
        result
    }

    pub fn die_of(&self, signal: i32) -> ! {
        self.finder.remove_scratch_files();
        goesc_host::signals::die_of(signal)
    }

    /// Prints errors in Go source.
    pub fn refuse(&self, mut errors: Vec<Diagnostic>) -> Failure {
        errors.retain(|error| !self.is_quiet.get() && self.reported.borrow_mut().insert(error.to_text(&self.sources)));
        diagnostics::print(&errors, &self.sources, self.flags.gcflags.all_errors);
        Failure::Reported
    }
}
