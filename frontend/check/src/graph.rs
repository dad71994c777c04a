//! Cycles in directed graphs, whose nodes are numbered from 0.

use std::collections::VecDeque;

const UNSEEN: usize = usize::MAX;

/// Numbers the strongly connected components, by Tarjan's method, and gives each node's.
pub fn components(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut component = vec![UNSEEN; edges.len()];
    // For a node on `open`, the lowest place there that it is known to reach.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut open, mut walk, mut count) = (Vec::new(), Vec::new(), 0);
    for root in 0..edges.len() {
        walk.push((root, 0));
        while let Some((node, next)) = walk.pop() {
            if low[node] == UNSEEN {
                low[node] = open.len();
                open.push(node);
            } else if component[node] != UNSEEN {
                continue;
            }
            match edges[node].get(next) {
                Some(&target) if low[target] == UNSEEN => walk.extend([(node, next), (target, 0)]),
                Some(&target) => {
                    if component[target] == UNSEEN {
                        low[node] = low[node].min(low[target]);
                    }
                    walk.push((node, next + 1));
                }
                None if open[low[node]] == node => {
                    open.drain(low[node]..).for_each(|member| component[member] = count);
                    count += 1;
                }
                None => {}
            }
        }
    }
    component
}

/// A shortest cycle through `start`, beginning with it, if there is one.
pub(crate) fn cycle_through(edges: &[Vec<usize>], component: &[usize], start: usize) -> Option<Vec<usize>> {
    let (mut came_from, mut queue) = (hashbrown::HashMap::new(), VecDeque::from([start]));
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
}
