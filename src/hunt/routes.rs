//! Follows the routes of an escape from function to function, to the step that lets the object go.
//!
//! In the user's code every route is followed, since all must be closed. A library can't be changed, so one reason is
//! enough there: the store that takes the fewest calls to reach.

use std::collections::VecDeque;

use goesc_analysis::{Ending, Exit, Route};
use goesc_ir::FuncId;
use hashbrown::HashSet;

use super::{Hunter, is_library};

/// A search for the store to blame reads this many library functions.
const MOST_LIBRARY_FUNCTIONS: usize = 50;

/// A route through one function after another.
type Legs = Vec<Route>;

impl Hunter<'_, '_> {
    pub(super) fn whole_routes(&mut self, starts: Vec<Route>) -> Vec<Legs> {
        let mut whole = Vec::new();
        for first in starts {
            let (before, mut entered) = (whole.len(), HashSet::new());
            let mut waiting = vec![vec![first.clone()]];
            while let Some(legs) = waiting.pop() {
                match callee(&legs) {
                    Some((func, _)) if is_library(self.program, func) => whole.push(self.follow_to_store(legs)),
                    Some(parameter) if !entered.insert(parameter) => {}
                    _ => match self.longer(&legs) {
                        longer if longer.is_empty() => whole.push(legs),
                        longer => waiting.extend(longer.into_iter().rev()),
                    },
                }
            }
            if whole.len() == before {
                whole.push(vec![first]);
            }
        }
        whole
    }

    /// `legs` with each way on through the callee that they end at. There are none if its source can't be shown.
    fn longer(&mut self, legs: &[Route]) -> Vec<Legs> {
        let (Some((func, _)), Some(last)) = (callee(legs), legs.last()) else { return Vec::new() };
        if self.program.ir().funcs[func].traits.is_stand_in || self.program.prepare(func).is_err() {
            return Vec::new();
        }
        self.program.routes_in_callee(last).into_iter().map(|next| [legs, &[next]].concat()).collect()
    }

    /// A way that ends in `panic` or in a built-in function is taken only if there is no other.
    fn follow_to_store(&mut self, legs: Legs) -> Legs {
        let (mut queue, mut entered, mut fallback) = (VecDeque::from([legs.clone()]), HashSet::new(), None);
        while let Some(legs) = queue.pop_front() {
            match callee(&legs) {
                Some(parameter) if entered.len() < MOST_LIBRARY_FUNCTIONS && entered.insert(parameter) => {
                    let longer = self.longer(&legs);
                    if longer.is_empty() {
                        fallback.get_or_insert(legs);
                    }
                    queue.extend(longer);
                }
                Some(_) => {}
                None if matches!(ending(&legs), Ending::Heap { exit: Exit::Panic, .. }) => {
                    fallback.get_or_insert(legs);
                }
                None => return legs,
            }
        }
        fallback.unwrap_or(legs)
    }
}

fn ending(legs: &[Route]) -> Ending {
    legs.last().expect("a route has a leg").ending()
}

/// The function and the parameter with which a route goes on.
fn callee(legs: &[Route]) -> Option<(FuncId, u32)> {
    match ending(legs) {
        Ending::Heap { exit: Exit::Callee { callee, index }, .. } => Some((callee, index)),
        _ => None,
    }
}
