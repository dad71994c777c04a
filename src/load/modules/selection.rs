//! Minimal version selection: each module gets the highest version that anything in the module graph requires.
//!
//! The graph is *pruned*. A `go.mod` for Go 1.17 or later lists all that its packages need, so what it requires counts,
//! but what those require in turn doesn't. A lone main module of that kind is taken at its word, and each dependency is
//! checked against it when a package comes from there. So the cache needs no `go.mod` that the build doesn't use.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::go_mod::{GoMod, Release};
use super::{ModMode, Modules, cache};

/// The version of each dependency.
#[derive(Default)]
pub struct Selected(BTreeMap<String, Release>);

pub fn select(modules: &Modules) -> Result<Selected, String> {
    if modules.workspace.is_some() {
        return select_for_workspace(modules);
    }
    let (main, may_be_untidy) = (modules.top(), modules.mode == Some(ModMode::Mod));
    if main.is_pruned() {
        let stated = stated_versions(modules)?;
        // With `-mod=mod`, Go adds missing requirements as it meets packages. That can be predicted only if the graph
        // has one release of each module.
        let whole = may_be_untidy.then(|| ModuleGraph::whole(modules).ok()).flatten();
        return Ok(whole.filter(ModuleGraph::has_one_release_of_each).map_or(stated, |graph| graph.selected));
    }
    let selected = ModuleGraph::whole(modules)?.selected;
    if !may_be_untidy {
        stated_versions(modules)?;
        main.requires.iter().try_for_each(|release| selected.check_stated(release))?;
    }
    Ok(selected)
}

/// What a lone main module requires. It is an error if that contradicts itself.
pub fn stated_versions(modules: &Modules) -> Result<Selected, String> {
    let (requires, mut stated) = (&modules.top().requires, Selected::default());
    requires.iter().for_each(|release| stated.raise(release, modules));
    for release in requires {
        if is_excluded(release, modules) {
            return Err(untidy(format!("it both requires and excludes {release}")));
        }
        stated.check_stated(release)?;
    }
    Ok(stated)
}

/// One module of a workspace may raise a version that another states. The other's list then no longer covers what the
/// raised module needs, so that is read as deeply as a main module is.
fn select_for_workspace(modules: &Modules) -> Result<Selected, String> {
    let mut graph = ModuleGraph::new(modules);
    let mut stated: Vec<Release> = Vec::new();
    for main in &modules.main {
        graph.add(&main.requires, main.is_pruned())?;
        stated.extend(main.requires.iter().cloned());
    }
    let mut deepened = HashSet::new();
    loop {
        let counted = stated.iter().filter(|release| !is_excluded(release, modules));
        let raised = counted.filter_map(|release| graph.selected.above(release));
        let raised: Vec<_> = raised.filter(|&release| deepened.insert(release.clone())).cloned().collect();
        if raised.is_empty() {
            return Ok(graph.selected);
        }
        for release in raised {
            let file = cache::go_mod(&release, &modules.source(&release)?)?;
            graph.add(&file.requires, file.is_pruned())?;
            stated.extend(file.requires);
        }
    }
}

struct ModuleGraph<'m> {
    modules: &'m Modules,
    selected: Selected,
    /// The releases whose `go.mod` has been read, and whether pruning applied there.
    visited: HashSet<(Release, bool)>,
}

impl<'m> ModuleGraph<'m> {
    fn new(modules: &'m Modules) -> Self {
        Self { modules, selected: Selected::default(), visited: HashSet::new() }
    }

    /// All that a lone main module leads to, with nothing pruned.
    fn whole(modules: &'m Modules) -> Result<Self, String> {
        let mut graph = Self::new(modules);
        graph.add(&modules.top().requires, false)?;
        Ok(graph)
    }

    fn has_one_release_of_each(&self) -> bool {
        self.visited.iter().all(|(release, _)| self.selected.above(release).is_none())
    }

    /// Adds one module's requirements, and theirs. Below a module that isn't pruned, nothing is.
    fn add(&mut self, requires: &[Release], is_pruned: bool) -> Result<(), String> {
        let mut waiting: Vec<_> = requires.iter().map(|release| (release.clone(), is_pruned)).collect();
        while let Some((release, is_pruned)) = waiting.pop() {
            if is_excluded(&release, self.modules) || !self.visited.insert((release.clone(), is_pruned)) {
                continue;
            }
            self.selected.raise(&release, self.modules);
            let file = cache::go_mod(&release, &self.modules.source(&release)?)?;
            if is_pruned && file.is_pruned() {
                file.requires.iter().for_each(|release| self.selected.raise(release, self.modules));
            } else {
                waiting.extend(file.requires.into_iter().map(|release| (release, false)));
            }
        }
        Ok(())
    }
}

impl Selected {
    pub fn releases(&self) -> impl Iterator<Item = Release> {
        self.0.values().cloned()
    }

    /// A main module outranks every release of itself.
    fn raise(&mut self, release: &Release, modules: &Modules) {
        let is_higher = self.0.get(&release.module).is_none_or(|known| release.is_later_than(known));
        if is_higher && !is_excluded(release, modules) && !modules.is_main(&release.module) {
            self.0.insert(release.module.clone(), release.clone());
        }
    }

    /// The selected release of the same module, if it is a later one.
    fn above(&self, release: &Release) -> Option<&Release> {
        self.0.get(&release.module).filter(|selected| selected.is_later_than(release))
    }

    fn check_stated(&self, stated: &Release) -> Result<(), String> {
        self.above(stated).map_or(Ok(()), |later| Err(untidy(format!("it requires {stated}, but {later} is needed"))))
    }

    /// Fails if `file`, a dependency's `go.mod`, needs a later version of some module than a lone main module states.
    pub fn check_needs_of(&self, dependency: &Release, file: &GoMod, modules: &Modules) -> Result<(), String> {
        if modules.workspace.is_some() {
            return Ok(());
        }
        for needed in file.requires.iter().filter(|needed| !is_excluded(needed, modules)) {
            if let Some(selected) = self.0.get(&needed.module).filter(|selected| needed.is_later_than(selected)) {
                return Err(untidy(format!("it selects {selected}, but {dependency} needs {needed}")));
            }
        }
        Ok(())
    }
}

fn is_excluded(release: &Release, modules: &Modules) -> bool {
    modules.main.iter().any(|main| main.excludes.contains(release))
}

fn untidy(reason: String) -> String {
    format!("updates to go.mod needed: {reason}; run `go mod tidy`")
}
