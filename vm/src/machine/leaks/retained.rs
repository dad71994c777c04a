//! Chooses the paths that are worth reporting, and works out what each retains.
//!
//! The fields of a lone struct are separate holders, so each large one gets an entry. The elements of a collection are one
//! leak, so its entry stays whole, unless a single field has most of the bytes.
//!
//! A path *dominates* the objects that would die if its pointers were cleared. They are among those at or below it, since
//! every other object has a path that avoids it. So it is enough to follow the links that come in from elsewhere: what
//! those reach is shared, and the rest is retained. A dominator tree of single objects would show less, because it gives
//! to neither of two elements what both hold.

use std::cmp::Reverse;

use goesc_runtime::heap::Count;
use goesc_syntax::IdVec;
use hashbrown::HashMap;

use super::holders::Standing;
use super::paths::{Link, PathId, Paths};
use super::snapshot::Kind;
use crate::Charge;
use crate::findings::Retained;

const MOST_ENTRIES: usize = 50;
const MOST_PARTS: usize = 5;
const MOST_OTHER_HOLDERS: usize = 3;
/// A field gets an entry of its own if it has one part in this many of all the bytes.
const LEAST_FIELD_SHARE: u64 = 100;
/// A detail of an entry is left out if it concerns less than one part in this many.
const LEAST_DETAIL_SHARE: u64 = 10;

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The counted heap objects at the path.
    own: Count,
    /// The same with those below it.
    total: Count,
    /// The objects at it, wherever they lie, and those of them that a shorter path points to.
    nodes: u64,
    entries: u64,
    /// The path whose entry has its objects.
    owner: Option<PathId>,
}

struct Chooser<'c> {
    paths: &'c Paths<'c>,
    tallies: IdVec<PathId, Tally>,
    entries: HashMap<PathId, Entry>,
}

#[derive(Default)]
struct Entry {
    count: Count,
    shared_bytes: u64,
    sites: HashMap<Charge, Count>,
    parts: Vec<PathId>,
}

/// For each of `tops`: all that lies below it, and its entries.
pub fn choose(paths: &Paths, tops: &[PathId]) -> Vec<(Count, Vec<Retained>)> {
    let tallies = paths.tree.ids().map(|_| Tally::default()).collect();
    let mut chooser = Chooser { paths, tallies, entries: HashMap::new() };
    chooser.tally();
    let chosen = Vec::from_iter(tops.iter().map(|&top| chooser.choose_below(top)));
    chooser.fill_entries();
    let others = chooser.follow_other_holders();
    let report = |(&top, mut chosen): (&PathId, Vec<PathId>)| {
        chosen.retain(|path| chooser.entries[path].count.bytes > 0);
        chosen.sort_by_key(|path| Reverse(chooser.entries[path].count.bytes));
        let entries = chosen.iter().take(MOST_ENTRIES).map(|&path| chooser.report(path, &others));
        (chooser.tallies[top].total, entries.collect())
    };
    tops.iter().zip(chosen).map(report).collect()
}

fn count_of(kind: Kind, objects: u64) -> Count {
    Count { objects, bytes: objects * kind.bytes as u64 }
}

impl Chooser<'_> {
    fn tally(&mut self) {
        for (path, kind, objects, is_entry) in self.paths.contents() {
            let tally = &mut self.tallies[path];
            tally.nodes += objects;
            tally.entries += if is_entry { objects } else { 0 };
            kind.charge.into_iter().for_each(|_| tally.own.merge(count_of(kind, objects)));
        }
        for path in self.paths.tree.ids().rev() {
            let Tally { own, mut total, .. } = self.tallies[path];
            total.merge(own);
            self.tallies[path].total = total;
            self.paths.tree[path].parent.into_iter().for_each(|parent| self.tallies[parent].total.merge(total));
        }
    }

    fn choose_below(&mut self, top: PathId) -> Vec<PathId> {
        let (tree, bytes) = (&self.paths.tree, |path: PathId| self.tallies[path].total.bytes);
        let (mut chosen, least) = (tree[top].children.clone(), bytes(top).div_ceil(LEAST_FIELD_SHARE).max(1));
        let mut next = 0;
        while let Some(&path) = chosen.get(next) {
            next += 1;
            let large = tree[path].children.iter().copied().filter(|&child| bytes(child) >= least);
            // A variable in memory and what it points to are two objects at one path.
            let is_lone =
                self.tallies[path].nodes <= 2 && !large.clone().any(|child| tree[child].text.starts_with('['));
            chosen.extend(large.filter(|&child| is_lone || 4 * bytes(child) >= 3 * bytes(path)));
        }
        self.entries.extend(chosen.iter().map(|&path| (path, Entry::default())));
        chosen
    }

    fn fill_entries(&mut self) {
        for (id, path) in self.paths.tree.iter() {
            let inherited = path.parent.and_then(|parent| self.tallies[parent].owner);
            let owner = self.entries.contains_key(&id).then_some(id).or(inherited);
            self.tallies[id].owner = owner;
            if let Some(entry) = owner.and_then(|owner| self.entries.get_mut(&owner)) {
                entry.count.merge(self.tallies[id].own);
                entry.parts.extend((owner != Some(id)).then_some(id));
            }
        }
        for (path, kind, objects, _) in self.paths.contents() {
            if let Some(charge) = kind.charge {
                self.entry_with(path).sites.entry(charge).or_default().merge(count_of(kind, objects));
            }
        }
    }

    fn entry_with(&mut self, path: PathId) -> &mut Entry {
        self.tallies[path].owner.and_then(|owner| self.entries.get_mut(&owner)).expect("every root has an entry")
    }

    /// Finds each entry's shared bytes. Returns, by the path that they lead to, the links that come from elsewhere, and how
    /// many pointers each stands for.
    fn follow_other_holders(&mut self) -> HashMap<PathId, Vec<(Link, u64)>> {
        let (paths, snapshot) = (self.paths, self.paths.snapshot);
        let owner_of = |node| paths.path_of(node).and_then(|path| self.tallies[path].owner);
        let (mut links, mut indices, mut latest) = (Vec::<(Link, u64, bool)>::new(), HashMap::new(), 0);
        let (mut is_shared, mut shared) = (vec![false; snapshot.len()], HashMap::<PathId, u64>::new());
        paths.for_each_link(|link, node| {
            let owner = self.tallies[link.to].owner.expect("every root has an entry");
            // A collection has the same link many times in a row.
            if links.get(latest).is_none_or(|&(known, ..)| known != link) {
                latest = *indices.entry(link).or_insert_with(|| {
                    links.push((link, 0, self.is_foreign(link, owner)));
                    links.len() - 1
                });
            }
            let (_, pointers, enters_entry) = &mut links[latest];
            *pointers += 1;
            if *enters_entry && !is_shared[node as usize] {
                let bytes = shared.entry(owner).or_default();
                snapshot.flood(node, |node| {
                    let is_new =
                        owner_of(node) == Some(owner) && !std::mem::replace(&mut is_shared[node as usize], true);
                    let kind = snapshot.kinds[snapshot.kind(node)];
                    *bytes += if is_new && kind.charge.is_some() { kind.bytes as u64 } else { 0 };
                    is_new
                });
            }
        });
        shared.into_iter().for_each(|(owner, bytes)| self.entry_with(owner).shared_bytes = bytes);
        let mut others: HashMap<PathId, Vec<_>> = HashMap::new();
        for (link, pointers, _) in links.into_iter().filter(|&(link, ..)| self.is_foreign(link, link.to)) {
            others.entry(link.to).or_default().push((link, pointers));
        }
        others
    }

    /// Whether the link's pointers would be left if those at `path` were cleared, and last long enough to matter.
    fn is_foreign(&self, link: Link, path: PathId) -> bool {
        let tree = &self.paths.tree;
        let (from, to) = (&tree[link.from], &tree[link.to]);
        let is_own = tree[path].parent == Some(link.from) && tree[path].text == link.text();
        // A callee's parameter is just another name for its caller's variable.
        let is_alias = [from, to].iter().all(|end| end.standing.is_local()) && from.depth == 1 && to.depth <= 2 && {
            let (step, own_step) = (link.text(), if to.depth == 1 { "" } else { &to.text });
            step == own_step
        };
        let is_fleeting = is_alias || from.standing == Standing::Nameless;
        !is_own && !is_fleeting && !self.paths.ancestors(link.from).any(|above| above == path)
    }

    fn report(&self, path: PathId, others: &HashMap<PathId, Vec<(Link, u64)>>) -> Retained {
        let (paths, Entry { count, shared_bytes, sites, parts }) = (self.paths, &self.entries[&path]);
        let own = |part: PathId| self.tallies[part].own;
        let mut parts =
            Vec::from_iter(parts.iter().copied().filter(|&part| own(part).bytes * LEAST_DETAIL_SHARE >= count.bytes));
        parts.sort_by_key(|&part| Reverse(own(part).bytes));
        parts.truncate(MOST_PARTS);
        let mut also = Vec::new();
        for held in paths.ancestors(path).chain(parts.iter().copied()) {
            let explains_sharing = held == path && shared_bytes * LEAST_DETAIL_SHARE >= count.bytes;
            for &(link, pointers) in others.get(&held).into_iter().flatten() {
                let is_wide = pointers * LEAST_DETAIL_SHARE >= self.tallies[held].entries;
                // What lies behind the entry's own path is no other way to it.
                if (is_wide || explains_sharing) && !paths.ancestors(link.from).any(|above| above == path) {
                    let holder = paths.spell(link.from) + &link.text();
                    also.push((!is_wide, Reverse(held), paths.tree[link.from].standing, holder.len(), holder));
                }
            }
        }
        also.sort_unstable();
        also.dedup();
        let also =
            also.into_iter().take(MOST_OTHER_HOLDERS).map(|(_, held, _, _, holder)| (paths.spell(held.0), holder));
        Retained {
            path: paths.spell(path),
            count: *count,
            shared_bytes: *shared_bytes,
            parts: parts.iter().map(|&part| (paths.spell(part), own(part))).collect(),
            also: also.collect(),
            sites: sites.iter().map(|(&charge, &count)| (charge, count)).collect(),
        }
    }
}
