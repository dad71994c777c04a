//! What an index remembers about a package of Go's library, so that a run need not work it out again.
//!
//! A member is named by its number: its place among the objects that skimming the package makes.

use goesc_syntax::Symbol;
use serde::{Deserialize, Serialize};

use crate::{Checked, Checker, Initializer, ObjectId, ObjectKind, PackageId};

#[derive(Default, Serialize, Deserialize)]
pub struct Digest {
    /// The variables whose initialisers must run before `main`, in order. The others are pure, and wait for a use.
    pub eager: Vec<u32>,
    /// Sorted by member. A generic function has none.
    pub funcs: Vec<FuncDigest>,
}

/// All that a caller needs to know of a function that it doesn't inline.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FuncDigest {
    pub member: u32,
    /// What the inliner charges for it, unless it refuses.
    pub cost: Option<i32>,
    /// The escape summary, in the analysis's own encoding.
    pub leaks: Vec<[u8; 8]>,
    /// Zero if its own placements follow from its callees' summaries. Otherwise they take an analysis of all the
    /// functions that have this number, which call each other.
    pub cycle: u32,
}

/// A package's part in starting a program, which is known without loading it.
pub struct Startup {
    pub imports: Vec<Symbol>,
    /// In Go it has something to initialise, so its importers wait for its turn.
    pub takes_a_turn: bool,
    /// Some of that can't wait.
    pub has_eager_work: bool,
}

impl<'a> Checker<'a> {
    pub fn member_number(&self, member: ObjectId) -> u32 {
        member.0 - self.packages[self.objects[member].package.expect("it is a member")].members[0].0
    }

    fn digest_of(&self, member: ObjectId) -> Option<&'static Digest> {
        self.packages[self.objects[member].package?].digest
    }

    pub fn func_digest(&self, func: ObjectId) -> Option<&'static FuncDigest> {
        let funcs = &self.digest_of(func)?.funcs;
        funcs.binary_search_by_key(&self.member_number(func), |func| func.member).ok().map(|index| &funcs[index])
    }

    /// Whether a variable is initialised just before the first code that mentions it.
    pub fn is_initialised_late(&mut self, global: ObjectId) -> bool {
        self.origin_of(global).is_initialised_lazily()
            || self.digest_of(global).is_some_and(|digest| {
                self.parse_declaration(global);
                !digest.eager.contains(&self.member_number(self.first_initialized_with(global)))
            })
    }

    /// The initialisers that must run before `main`, in order. Without a digest, this checks all that they can reach.
    pub fn eager_initializers(&mut self, package: PackageId) -> Checked<Vec<Initializer<'a>>> {
        let Some(digest) = self.packages[package].digest else {
            let mut order = self.init_order(package)?;
            order.retain(|step| !self.origin_of(step.targets[0]).is_initialised_lazily());
            return Ok(order);
        };
        let first = self.packages[package].members.first().map_or(0, |first| first.0);
        digest.eager.iter().filter_map(|number| self.initializer(ObjectId(first + number)).transpose()).collect()
    }

    /// Loads the package, unless the index answers for it.
    pub fn startup(&mut self, path: Symbol) -> Checked<Startup> {
        if let Some(startup) = self.loader.startup(path) {
            return Ok(startup);
        }
        let package = self.import(path.as_str())?;
        let imports = if self.has_eager_imports(package) { self.imports(package)? } else { Vec::new() };
        let is_lazy = self.origin(package).is_initialised_lazily();
        let imports = imports.into_iter().map(|import| self.types.package(import).path).collect();
        Ok(Startup { imports, takes_a_turn: is_lazy, has_eager_work: !is_lazy })
    }

    /// All that a package declares at the top level, with nothing resolved.
    pub fn members(&self, package: PackageId) -> Vec<ObjectId> {
        self.packages[package].members.clone()
    }

    /// Resolves a function's signature, and says whether it has type parameters.
    pub fn is_generic(&mut self, func: ObjectId) -> Checked<bool> {
        self.resolve(func);
        self.answer(func).map(|func| !self.func(func).type_params.is_empty())
    }

    /// The variables of its own package that a function's body mentions.
    pub fn variables_mentioned(&mut self, func: ObjectId) -> Checked<Vec<ObjectId>> {
        self.check_body(func)?;
        let references = self.declaration(func).references.iter().copied();
        Ok(references.filter(|&object| matches!(self.objects[object].kind, ObjectKind::Global)).collect())
    }

    /// The symbols that a package's `//go:linkname` directives name.
    pub fn linked_symbols(&self, package: PackageId) -> impl Iterator<Item = &'a str> {
        self.links
            .iter()
            .filter(move |(object, _)| self.objects[**object].package == Some(package))
            .map(|(_, &symbol)| symbol)
    }
}
