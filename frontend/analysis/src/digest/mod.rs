//! Works out the [`Digest`](goesc_check::Digest) of each package of Go's library, for the index.

mod purity;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use goesc_check::{Checked, FuncDigest, ObjectId, ObjectKind, PackageId};
use goesc_ir::{FuncId, GlobalId};
use goesc_syntax::{Diagnostic, Symbol};

use crate::Program;
use purity::{Purity, Variable};

/// A package with all that the index keeps about it.
pub struct Digested {
    pub path: Symbol,
    /// The numbers of the variables whose initialisers must run before `main`, in order.
    pub eager: Vec<u32>,
    /// Each with its number.
    pub funcs: Vec<(u32, FuncDigest)>,
    pub imports: Vec<Symbol>,
    pub has_initializers: bool,
    pub has_init_functions: bool,
    /// What its `//go:linkname` directives name.
    pub linked_symbols: Vec<String>,
}

impl Program<'_> {
    /// Digests `roots` and all that they import, sorted by path. The checker can't go on after an error, so that comes
    /// with the root that led to it.
    pub fn digest(&mut self, roots: &[Symbol]) -> Result<Vec<Digested>, (Symbol, Vec<Diagnostic>)> {
        let (mut changed, mut read) = (Vec::new(), BTreeMap::new());
        for &root in roots {
            let mut pending = vec![root];
            while let Some(path) = pending.pop() {
                if let Entry::Vacant(place) = read.entry(path) {
                    let found = self.read_for_digest(path, &mut changed).map_err(|errors| (root, errors))?;
                    pending.extend(&place.insert(found).0.imports);
                }
            }
        }
        let (mut packages, variables): (Vec<Digested>, Vec<Vec<Variable>>) = read.into_values().unzip();
        let waiting = Purity::new(self.ir(), self.types(), changed).waiting(variables.iter().flatten());
        for (package, variables) in packages.iter_mut().zip(&variables) {
            let eager = variables.iter().filter(|variable| !waiting.contains(&variable.initializer));
            package.eager = eager.map(|variable| variable.member).collect();
        }
        Ok(packages)
    }

    /// Adds to `changed` the variables that code which has no IR may change.
    fn read_for_digest(&mut self, path: Symbol, changed: &mut Vec<GlobalId>) -> Checked<(Digested, Vec<Variable>)> {
        let checker = &mut self.lowerer.checker;
        let package = checker.import(path.as_str())?;
        let imports = checker.imports(package)?.into_iter().map(|import| checker.types.package(import).path).collect();
        let linked_symbols = checker.linked_symbols(package).map(str::to_owned).collect();
        let is_lazy = checker.origin(package).is_initialised_lazily();
        let has_init_functions = !is_lazy && !checker.init_functions(package)?.is_empty();
        let (mut funcs, mut variables, eager) = (Vec::new(), Vec::new(), Vec::new());
        if !is_lazy {
            variables = self.variables(package)?;
            for member in self.lowerer.checker.members(package) {
                let number = self.checker().member_number(member);
                funcs.extend(self.digest_member(member, changed)?.map(|digest| (number, digest)));
            }
        }
        let has_initializers = is_lazy || !variables.is_empty();
        Ok((Digested { path, eager, funcs, imports, has_initializers, has_init_functions, linked_symbols }, variables))
    }

    /// Those that have initialisers, in the order of initialisation.
    fn variables(&mut self, package: PackageId) -> Checked<Vec<Variable>> {
        let mut variables = Vec::new();
        for step in self.lowerer.checker.eager_initializers(package)? {
            let member = self.checker().member_number(step.targets[0]);
            let targets = step.targets.iter().map(|&target| self.lowerer.global(target)).collect();
            let initializer = self.lowerer.lone_initializer(step);
            self.prepare(initializer)?;
            variables.push(Variable { member, targets, initializer });
        }
        Ok(variables)
    }

    fn digest_member(&mut self, member: ObjectId, changed: &mut Vec<GlobalId>) -> Checked<Option<FuncDigest>> {
        let checker = &mut self.lowerer.checker;
        if !matches!(checker.object(member).kind, ObjectKind::Func) || checker.object(member).name.is_blank() {
            return Ok(None);
        } else if checker.is_generic(member)? {
            let mentioned = checker.variables_mentioned(member)?;
            changed.extend(mentioned.into_iter().map(|variable| self.lowerer.global(variable)));
            return Ok(None);
        }
        let func = self.lowerer.declared(member, None);
        self.prepare(func)?;
        Ok(self.func_digest(func))
    }

    fn func_digest(&mut self, func: FuncId) -> Option<FuncDigest> {
        let leaks = self.escapes.summary(func)?.iter().map(|&leaks| leaks.into()).collect();
        let cost = self.inliner.cost(&mut self.lowerer, func);
        Some(FuncDigest { cost, leaks, cycle: self.cycle_of(func) })
    }
}
