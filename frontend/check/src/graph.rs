//! Cycles in directed graphs.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::hash::Hash;

use hashbrown::HashMap;

/// A graph that is discovered while [`search`] goes through it, and that remembers which of its nodes are finished.
pub trait Graph {
    type Node: Copy + Eq + Hash;
    /// The edges from one node that have yet to be followed.
    type Edges;
    type Error;

    /// Called once for each node, when the search first reaches it.
    fn enter(&mut self, node: Self::Node) -> Result<Self::Edges, Self::Error>;

    /// Takes the next edge from `node`, passing over those that lead to finished nodes, and returns where it leads.
    fn next_target(&mut self, node: Self::Node, edges: &mut Self::Edges) -> Option<Self::Node>;

    /// Finishes a component, after all those that it leads to. Its members are in the order of their discovery.
    fn finish(&mut self, component: &[Self::Node]);
}

/// A node on the path from the root to where the search is.
struct Ancestor<Edges> {
    /// Its index among the open nodes.
    index: usize,
    /// The lowest such index that it is known to lead back to.
    low_link: usize,
    edges: Edges,
}

/// Finds the strongly connected components that an unfinished `root` leads to, by Tarjan's method. It doesn't recurse,
/// so a path may be of any length. After an error, the nodes that were entered but not finished stay unfinished.
pub fn search<G: Graph>(graph: &mut G, root: G::Node) -> Result<(), G::Error> {
    // The nodes that have been entered but not finished, and the index of each.
    let mut open = vec![root];
    let mut indexes: HashMap<_, _> = HashMap::from([(root, 0)]);
    let mut path = vec![Ancestor { index: 0, low_link: 0, edges: graph.enter(root)? }];
    while let Some(current) = path.last_mut() {
        let Some(target) = graph.next_target(open[current.index], &mut current.edges) else {
            let Ancestor { index, low_link, .. } = *current;
            path.pop();
            if low_link == index {
                graph.finish(&open[index..]);
                open.drain(index..).for_each(|member| _ = indexes.remove(&member));
            } else if let Some(parent) = path.last_mut() {
                parent.low_link = parent.low_link.min(low_link);
            }
            continue;
        };
        if let Some(&index) = indexes.get(&target) {
            current.low_link = current.low_link.min(index);
        } else {
            let index = open.len();
            open.push(target);
            indexes.insert(target, index);
            path.push(Ancestor { index, low_link: index, edges: graph.enter(target)? });
        }
    }
    Ok(())
}

/// Numbers the strongly connected components of a graph whose nodes are numbered from 0, and gives each node's.
pub fn components(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut numbering = Numbering { edges, component: vec![UNFINISHED; edges.len()], count: 0 };
    for root in 0..edges.len() {
        if numbering.component[root] == UNFINISHED {
            let Ok(()) = search(&mut numbering, root);
        }
    }
    numbering.component
}

const UNFINISHED: usize = usize::MAX;

struct Numbering<'e> {
    edges: &'e [Vec<usize>],
    component: Vec<usize>,
    count: usize,
}

impl<'e> Graph for Numbering<'e> {
    type Node = usize;
    type Edges = std::slice::Iter<'e, usize>;
    type Error = Infallible;

    fn enter(&mut self, node: usize) -> Result<Self::Edges, Infallible> {
        Ok(self.edges[node].iter())
    }

    fn next_target(&mut self, _node: usize, edges: &mut Self::Edges) -> Option<usize> {
        edges.copied().find(|&target| self.component[target] == UNFINISHED)
    }

    fn finish(&mut self, component: &[usize]) {
        component.iter().for_each(|&member| self.component[member] = self.count);
        self.count += 1;
    }
}

/// A shortest cycle through `start`, beginning with it, if there is one.
pub(crate) fn cycle_through(edges: &[Vec<usize>], component: &[usize], start: usize) -> Option<Vec<usize>> {
    let (mut came_from, mut queue) = (HashMap::new(), VecDeque::from([start]));
    while let Some(node) = queue.pop_front() {
        for &target in edges[node].iter().filter(|&&target| component[target] == component[start]) {
            if target == start {
                let mut cycle: Vec<_> =
                    std::iter::successors(Some(node), |node| came_from.get(node).copied()).collect();
                cycle.reverse();
                return Some(cycle);
            }
            if came_from.try_insert(target, node).is_ok() {
                queue.push_back(target);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_the_nodes_that_reach_each_other() {
        let edges = [vec![1], vec![2, 3], vec![0], vec![4], vec![3, 5], vec![], vec![6, 0]];
        let component = components(&edges);
        assert_eq!(component, [2, 2, 2, 1, 1, 0, 3]);
        assert_eq!(cycle_through(&edges, &component, 1), Some(vec![1, 2, 0]));
        assert_eq!(cycle_through(&edges, &component, 5), None);
        assert_eq!(cycle_through(&edges, &component, 6), Some(vec![6]));
    }

    #[test]
    fn every_graph_of_four_nodes_is_split_by_what_reaches_what() {
        const NODES: usize = 4;
        let pairs = || (0..NODES).flat_map(|from| (0..NODES).map(move |to| (from, to)));
        for bits in 0..1 << (NODES * NODES) {
            let mut edges = vec![Vec::new(); NODES];
            let mut reaches = [[false; NODES]; NODES];
            for (from, to) in pairs().filter(|(from, to)| bits >> (from * NODES + to) & 1 == 1) {
                edges[from].push(to);
                reaches[from][to] = true;
            }
            for via in 0..NODES {
                pairs().for_each(|(from, to)| reaches[from][to] |= reaches[from][via] && reaches[via][to]);
            }
            let component = components(&edges);
            for (from, to) in pairs().filter(|(from, to)| from != to) {
                assert_eq!(component[from] == component[to], reaches[from][to] && reaches[to][from], "{edges:?}");
                assert!(!reaches[from][to] || component[to] <= component[from], "{edges:?}");
            }
        }
    }
}
