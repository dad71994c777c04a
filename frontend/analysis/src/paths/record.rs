//! What the walk has found, as a graph that states share, and the reading of it as paths.
//!
//! A state holds one node, from which all that was found on its paths can be reached. So what was found on a path that
//! ends is dropped with its state, and a callee's findings are shared by its callers.

use std::collections::VecDeque;

use goesc_syntax::Pos;
use hashbrown::HashSet;

use super::{Certainty, Entry, Finding, Risk, Turn, TurnKind};

/// A set of findings. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Found(usize);

/// A list of turns. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trail(usize);

/// Whether all the paths since the start of a call have allocated.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    all: Paid,
    /// The same for the paths that are no special case: see [`Certainty::Ordinarily`].
    ordinary: Paid,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Paid {
    #[default]
    NotAll,
    /// With what one of them allocated.
    All(Risk, Pos),
    NoPath,
}

#[derive(Clone, Copy)]
enum Node {
    Risk {
        risk: Risk,
        pos: Pos,
        trail: Trail,
    },
    /// What was found in the call that `trail` ends with.
    Call {
        inside: Found,
        trail: Trail,
    },
    Either(Found, Found),
}

struct Link {
    before: Trail,
    turn: Turn,
    /// For a call, whether the callee is the user's. A wrapper has no source, and is whatever its caller is.
    is_own: Option<bool>,
    tally: Tally,
}

/// The ids count from 1.
#[derive(Default)]
pub struct Record {
    nodes: Vec<Node>,
    links: Vec<Link>,
}

/// Where a reader of the record is.
#[derive(Clone)]
struct Reader {
    path: Vec<Turn>,
    /// The first call, which tells the line of the walked function that a finding is under.
    first: Option<Pos>,
    entry: Option<(Entry, Tally)>,
}

impl Tally {
    pub fn join(self, other: Tally) -> Tally {
        let join = |this, that| match (this, that) {
            (Paid::NoPath, _) | (_, Paid::NotAll) => that,
            _ => this,
        };
        Tally { all: join(self.all, other.all), ordinary: join(self.ordinary, other.ordinary) }
    }

    /// The tally after a call whose own is `callee`.
    pub fn then(self, callee: Tally) -> Tally {
        let then = |this, that| if matches!(this, Paid::NotAll) { that } else { this };
        // A callee that returns only in special cases has no others to set them apart from.
        let ordinary = if matches!(callee.ordinary, Paid::NoPath) { callee.all } else { callee.ordinary };
        Tally { all: then(self.all, callee.all), ordinary: then(self.ordinary, ordinary) }
    }

    pub fn of(risk: Risk, pos: Pos, certainty: Certainty) -> Tally {
        let paid = |least| if certainty <= least { Paid::All(risk, pos) } else { Paid::NotAll };
        Tally { all: paid(Certainty::Always), ordinary: paid(Certainty::Ordinarily) }
    }

    pub fn mark_special(&mut self) {
        self.ordinary = Paid::NoPath;
    }

    /// Highest if an ordinary path has allocated nothing, and lowest if there is no ordinary path.
    pub fn rank(self) -> u8 {
        match self.ordinary {
            Paid::NotAll => 2,
            Paid::All(..) => 1,
            Paid::NoPath => 0,
        }
    }

    /// Takes in what a probe of the same call has shown.
    pub fn probed(self, probe: Tally) -> Tally {
        Tally { ordinary: probe.ordinary, ..self }
    }

    /// What is surely allocated, if anything is.
    pub fn witness(self) -> Option<(Risk, Pos, Certainty)> {
        match (self.all, self.ordinary) {
            (Paid::All(risk, pos), _) => Some((risk, pos, Certainty::Always)),
            (_, Paid::All(risk, pos)) => Some((risk, pos, Certainty::Ordinarily)),
            _ => None,
        }
    }
}

impl Record {
    pub fn turn(&mut self, before: Trail, turn: Turn) -> Trail {
        self.links.push(Link { before, turn, is_own: None, tally: Tally::default() });
        Trail(self.links.len())
    }

    /// Completes the call that `trail` ends with, now that it has been walked.
    pub fn end_call(&mut self, trail: Trail, is_own: Option<bool>, tally: Tally) {
        let link = &mut self.links[trail.0 - 1];
        (link.is_own, link.tally) = (is_own, tally);
    }

    pub fn common_start(&self, mut this: Trail, mut that: Trail) -> Trail {
        while this != that {
            (this, that) = (this.min(that), self.links[this.max(that).0 - 1].before);
        }
        this
    }

    pub fn risk(&mut self, before: Found, risk: Risk, pos: Pos, trail: Trail) -> Found {
        let found = self.add(Node::Risk { risk, pos, trail });
        self.either(before, found)
    }

    pub fn call(&mut self, before: Found, inside: Found, trail: Trail) -> Found {
        let found = if inside == Found::default() { inside } else { self.add(Node::Call { inside, trail }) };
        self.either(before, found)
    }

    pub fn either(&mut self, this: Found, that: Found) -> Found {
        match (this, that) {
            (Found(0), _) => that,
            _ if this == that || that == Found(0) => this,
            _ => self.add(Node::Either(this, that)),
        }
    }

    /// A set that [`Self::extend`] may add to later, for code that is yet to be walked.
    pub fn open(&mut self, found: Found) -> Found {
        self.add(Node::Either(found, Found::default()))
    }

    pub fn extend(&mut self, open: Found, more: Found) {
        let earlier = self.add(self.nodes[open.0 - 1]);
        self.nodes[open.0 - 1] = Node::Either(earlier, more);
    }

    fn add(&mut self, node: Node) -> Found {
        self.nodes.push(node);
        Found(self.nodes.len())
    }

    /// Each risk once for each call that it is charged to, by the path with the fewest calls.
    pub fn findings(&self, found: Found, tally: Tally, panics: bool) -> Vec<Finding> {
        let mut calls = VecDeque::from([(found, Reader { path: Vec::new(), first: None, entry: None })]);
        let (mut seen, mut reported, mut findings) = (HashSet::new(), HashSet::new(), Vec::new());
        while let Some((found, caller)) = calls.pop_front() {
            let mut nodes = vec![found];
            while let Some(found) = nodes.pop() {
                if found == Found::default() || !seen.insert((found, caller.charge())) {
                    continue;
                }
                match self.nodes[found.0 - 1] {
                    Node::Either(this, that) => nodes.extend([that, this]),
                    Node::Call { inside, trail } => calls.push_back((inside, self.follow(&caller, trail))),
                    Node::Risk { risk, pos, trail } => {
                        let reader = self.follow(&caller, trail);
                        if reported.insert((risk, pos, reader.charge())) {
                            findings.push(reader.finding(risk, pos, tally, panics));
                        }
                    }
                }
            }
        }
        findings
    }

    fn follow(&self, caller: &Reader, trail: Trail) -> Reader {
        let link = |trail: Trail| self.links.get(trail.0.checked_sub(1)?);
        let links: Vec<_> = std::iter::successors(link(trail), |later| link(later.before)).collect();
        let mut reader = caller.clone();
        for &Link { turn, is_own, tally, .. } in links.into_iter().rev() {
            let pos = reader.known(turn.pos);
            reader.path.push(turn);
            if let TurnKind::Call { callee, .. } = turn.kind {
                reader.first.get_or_insert(pos);
                match is_own {
                    Some(true) => reader.entry = None,
                    Some(false) => _ = reader.entry.get_or_insert((Entry { callee, pos }, tally)),
                    None => {}
                }
            }
        }
        reader
    }
}

type Charge = (Option<Pos>, Option<(Entry, Option<(Risk, Pos)>)>);

impl Reader {
    /// What tells apart two ways to the same code. A call in a loop may be sure to allocate in only some rounds.
    fn charge(&self) -> Charge {
        (self.first, self.entry.map(|(entry, tally)| (entry, tally.witness().map(|(risk, pos, _)| (risk, pos)))))
    }

    /// What is in a wrapper has no position, and is put at the wrapper's call.
    fn known(&self, pos: Pos) -> Pos {
        let earlier = self.path.iter().rev().map(|turn| turn.pos);
        std::iter::once(pos).chain(earlier).find(|pos| pos.is_known()).unwrap_or(pos)
    }

    fn finding(self, risk: Risk, pos: Pos, of_root: Tally, panics: bool) -> Finding {
        // A probe knows more of the same site: that there is no room, say, where the walk found that there may be none.
        let (risk, certainty) = match self.entry.map_or(of_root, |(_, tally)| tally).witness() {
            Some((witness, at, certainty)) if at == pos => (witness, certainty),
            _ => (risk, Certainty::Possibly),
        };
        let (pos, entry) = (self.known(pos), self.entry.map(|(entry, _)| entry));
        Finding { risk, pos, path: self.path, entry, certainty, panics }
    }
}
