//! Finds what allocates in an analysed program, and says why and what to change.
//!
//! Nothing is decided here: the analysis recorded each cause, and these modules put it in the user's terms. The source of a
//! built-in function is never shown, since goesc's body of it is not the one that Go compiles.

mod advice;
pub mod directives;
mod edits;
mod explanation;
mod inside;
mod inventory;
pub mod measured;
mod outline;
mod path;
mod phrases;
mod question;
mod reach;
mod routes;
mod staying;
mod syntax;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use edits::{Edit, Editor};
pub use explanation::Explanation;
use goesc_analysis::paths::Paths;
use goesc_analysis::{EscapeMode, Program, Rule};
use goesc_check::{Origin, PackageId, TypeId, TypeStyle};
use goesc_ir::{FuncId, Placement, SiteId, SiteKind, Var};
use goesc_syntax::ast::File;
use goesc_syntax::{FileId, Location, Pos, SourceMap, Span};
use hashbrown::HashMap;
use inventory::{Allocation, Demand, Inventory, LibraryCall};
pub use outline::Outline;
pub use phrases::Gloss;
pub use question::Question;
use syntax::Syntax;

/// Reports quote this many bytes of a line. Generated code has longer ones.
const LONGEST_LINE: usize = 1000;

/// Answers questions about the allocations of one analysed program. Its methods are spread over these modules.
pub struct Hunter<'p, 'a> {
    pub program: &'p mut Program<'a>,
    /// Empty, unless the statistics of a run are at hand.
    pub measurements: Rc<measured::Measurements>,
    /// The user's files, in every package.
    files: HashMap<FileId, &'a File<'a>>,
    packages: HashMap<FileId, PackageId>,
    outlines: RefCell<HashMap<FileId, Rc<Outline>>>,
    inventories: RefCell<HashMap<FuncId, Rc<Inventory>>>,
    paths: Paths,
    syntax: OnceCell<Syntax<'a>>,
}

impl<'p, 'a> Hunter<'p, 'a> {
    pub fn new(program: &'p mut Program<'a>) -> Self {
        let packages = program.user_packages().expect("the user's packages have been checked");
        let files_of = |package| {
            program.checker().files(package).into_iter().map(move |file| ((file.id, file), (file.id, package)))
        };
        let (files, packages): (HashMap<_, _>, _) = packages.into_iter().flat_map(files_of).unzip();
        Self {
            paths: Paths::new(files.keys().copied(), goesc_vm::native_has_heap),
            program,
            measurements: Rc::default(),
            files,
            packages,
            outlines: RefCell::default(),
            inventories: RefCell::default(),
            syntax: OnceCell::new(),
        }
    }

    /// Runs the precise analysis, so that explanations can name the limits of Go's. If it fails, they only lack that
    /// remark.
    pub fn find_limits(&mut self) {
        _ = self.program.analyse_precisely();
    }

    pub fn sources(&self) -> &'a SourceMap {
        self.program.sources()
    }

    /// The user's files, in the order in which they were read.
    pub fn files(&self) -> Vec<&'a File<'a>> {
        let mut files: Vec<_> = self.files.values().copied().collect();
        files.sort_by_key(|file| file.id);
        files
    }

    /// The sites and calls of a prepared function.
    pub fn inventory(&self, func: FuncId) -> Rc<Inventory> {
        self.inventories.borrow_mut().entry(func).or_insert_with(|| Rc::new(Inventory::of(self.program, func))).clone()
    }

    /// The user's declaration that `pos` is in, as prepared functions: its instances, and their closures.
    fn funcs_around(&mut self, pos: Pos) -> Vec<FuncId> {
        let declaration = self.syntax().at(pos).and_then(|node| self.syntax().outwards(node).last());
        let Some(span) = declaration.map(|node| node.span()) else { return Vec::new() };
        let funcs = &self.program.ir().funcs;
        let mut around = Vec::from_iter(funcs.ids().filter(|&func| span.contains(funcs[func].pos)));
        around.retain(|&func| self.program.prepare(func).is_ok());
        around
    }

    /// `None` if the site's code was removed, as an unused closure is after inlining.
    pub fn allocation(&self, site: SiteId) -> Option<Allocation> {
        self.inventory(self.program.site_func(site)?).allocations.get(&site).copied()
    }

    /// The other variables that Go puts in one heap object with this one.
    pub fn merged_with(&self, site: SiteId) -> Vec<SiteId> {
        let host = |site| match self.program.go_rule(site) {
            Some(Rule::MergedVariable { host, .. }) if self.program.ir().sites[site].placement != Placement::Frame => {
                Some(host)
            }
            _ => None,
        };
        let is_merged = self.program.options().escape != EscapeMode::Off && host(site).is_some();
        let Some(func) = self.program.site_func(site).filter(|_| is_merged) else { return Vec::new() };
        self.inventory(func)
            .allocations
            .keys()
            .copied()
            .filter(|&other| other != site && host(other) == host(site))
            .collect()
    }

    /// The variable or expression, as `-m` shows it, or else as it is written.
    pub fn site_text(&self, site: SiteId) -> String {
        let text = self.program.site_text(site);
        let written = || self.extent(self.program.ir().sites[site].pos).map(|span| self.sources().text(span));
        match self.program.ir().sites[site].kind {
            SiteKind::Variable(_) if text.starts_with('#') => "the state of the range loop".to_owned(),
            _ if text.is_empty() || text.starts_with(".autotmp") || text.starts_with('~') => written().unwrap_or(text),
            _ => text,
        }
    }

    /// The expression, statement or name that the compiler reports at `pos`, as far as it is on that line.
    /// `None` in a built-in package.
    pub fn extent(&self, pos: Pos) -> Option<Span> {
        Some(self.outline(pos)?.extent(&self.sources().file(self.sources().file_at(pos)?), pos, true))
    }

    /// The part of [`Self::extent`] to point at, so that the labels of nested expressions stay apart.
    fn head(&self, pos: Pos) -> Option<Span> {
        Some(self.outline(pos)?.extent(&self.sources().file(self.sources().file_at(pos)?), pos, false))
    }

    /// Where `pos` really is, whatever `//line` comments say. `None` outside the user's files.
    pub fn location(&self, pos: Pos) -> Option<Location> {
        let file = self.sources().file_at(pos).filter(|file| self.files.contains_key(file))?;
        Some(self.sources().file(file).physical_location(pos))
    }

    /// The line that `pos` is on. `None` outside the user's files.
    pub fn line_text(&self, pos: Pos) -> Option<String> {
        self.location(pos).and_then(|_| self.any_line_text(pos))
    }

    pub fn any_line_text(&self, pos: Pos) -> Option<String> {
        let file = self.sources().file(self.sources().file_at(pos)?);
        let line = file.line_span(file.physical_location(pos).line)?;
        Some(self.sources().text(Self::shown_part(line)).trim_end().to_owned())
    }

    fn shown_part(line: Span) -> Span {
        Span::new(line.start, line.end.min(line.start.plus(LONGEST_LINE)))
    }

    /// A function's name, without the folders of its package and without `main.`.
    pub fn name(&self, func: FuncId) -> String {
        short_name(&self.program.ir().funcs[func].name).to_owned()
    }

    fn outline(&self, pos: Pos) -> Option<Rc<Outline>> {
        let checker = self.program.checker();
        let id = self.sources().file_at(pos).filter(|_| checker.origin_at(pos).is_some_and(|it| !it.is_stand_in()))?;
        // A library's files have only been skimmed.
        let file = || self.files.get(&id).copied().or_else(|| checker.parser().parse_file(id).ok());
        let outline = || Rc::new(file().map(Outline::of).unwrap_or_default());
        Some(self.outlines.borrow_mut().entry(id).or_insert_with(outline).clone())
    }

    fn syntax(&self) -> &Syntax<'a> {
        self.syntax.get_or_init(|| Syntax::of(&self.files(), &self.program.checker().info))
    }

    /// A type's name, as the code of `func` would spell it.
    fn type_name(&self, ty: TypeId, func: FuncId) -> String {
        self.program.types().display(ty, TypeStyle::Error(self.program.ir().funcs[func].package))
    }
}

fn is_library(program: &Program, func: FuncId) -> bool {
    program.checker().origin(program.ir().funcs[func].package) != Origin::User
}

/// Whether the user named it, and not the compiler.
fn is_named(var: &Var) -> bool {
    !var.name.as_str().starts_with(['~', '.', '#']) && var.name != "_"
}

fn short_name(name: &str) -> &str {
    let last = name.rsplit('/').next().unwrap_or(name);
    last.strip_prefix("main.").unwrap_or(last)
}
