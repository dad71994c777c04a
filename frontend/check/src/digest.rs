//! What an index remembers about a package of Go's library, so that a run need not work it out again.
//!
//! A member is named by its number: how many names the package declares before it.

use goesc_syntax::Symbol;
use goesc_syntax::table::Table;
use serde::{Deserialize, Serialize};

use crate::{Checked, Checker, Initializer, Loader, ObjectId, ObjectKind, PackageId};

#[derive(Serialize, Deserialize)]
pub struct Digest<'d> {
    /// The variables whose initialisers must run before `main`, in order. The others are pure, and wait for a use.
    pub eager: Vec<u32>,
    /// A [`FuncDigest`] for the little-endian bytes of each function's number. A generic function has none.
    #[serde(borrow)]
    pub funcs: Table<'d>,
}

/// All that a caller needs to know of a function that it doesn't inline.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FuncDigest {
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
        self.declaration(member).number
    }

    pub(crate) fn member_numbered(&mut self, package: PackageId, number: u32) -> ObjectId {
        self.read_all_members(package);
        let members = &self.packages[package].members;
        let index = members.binary_search_by_key(&number, |&member| self.member_number(member));
        members[index.expect("the package is the one that was numbered")]
    }

    fn digest_of(&self, member: ObjectId) -> Option<&Digest<'static>> {
        self.packages[self.objects[member].package?].digest.as_ref()
    }

    /// Like the index that it comes from, the answer is never freed.
    pub fn func_digest(&self, func: ObjectId) -> Option<&'static FuncDigest> {
        Some(Box::leak(self.digest_of(func)?.funcs.get(self.member_number(func).to_le_bytes())?))
    }

    /// Whether a variable is initialised just before the first code that mentions it.
    pub fn is_initialised_late(&mut self, global: ObjectId) -> bool {
        self.origin_of(global).is_initialised_lazily()
            || self.digest_of(global).is_some() && {
                self.parse_declaration(global);
                let first = self.member_number(self.first_initialized_with(global));
                self.digest_of(global).is_some_and(|digest| !digest.eager.contains(&first))
            }
    }

    /// The initialisers that must run before `main`, in order. Without a digest, this checks all that they can reach.
    pub fn eager_initializers(&mut self, package: PackageId) -> Checked<Vec<Initializer<'a>>> {
        let Some(eager) = self.packages[package].digest.as_ref().map(|digest| digest.eager.clone()) else {
            let mut order = self.init_order(package)?;
            order.retain(|step| !self.origin_of(step.targets[0]).is_initialised_lazily());
            return Ok(order);
        };
        let variables: Vec<_> = eager.into_iter().map(|number| self.member_numbered(package, number)).collect();
        variables.into_iter().filter_map(|variable| self.initializer(variable).transpose()).collect()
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

    /// Whether a package is what the code in the index takes it for.
    pub fn is_as_indexed(&self, package: PackageId) -> bool {
        self.packages[package].digest.is_some() || self.origin(package).is_embedded() || package == PackageId::UNSAFE
    }

    pub fn loader(&self) -> &dyn Loader {
        &*self.loader
    }

    /// All that a package declares at the top level, with nothing resolved.
    pub fn members(&mut self, package: PackageId) -> Vec<ObjectId> {
        self.read_all_members(package);
        self.packages[package].members.clone()
    }

    /// Resolves a member, and says whether it has type parameters: its own, or its receiver's.
    pub fn is_generic(&mut self, member: ObjectId) -> Checked<bool> {
        self.resolve(member);
        self.answer(member).map(|member| match self.objects[member].kind {
            ObjectKind::Func => !self.func(member).type_params.is_empty(),
            _ => self.own_type_params(member).is_some(),
        })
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
