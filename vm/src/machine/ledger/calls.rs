//! The tree of all call stacks that have allocated. A stack is a node, and its callers are the node's ancestors.
//!
//! A function that calls itself from two places has 2^n stacks of depth n, so recursion is folded. A call that is on the
//! stack already goes back to that node, provided that every call in between is also further out, and that the charge is
//! the same. So `main a b a b a` is `main a b a`: each call is still there, and each caller is a true one.

use goesc_ir::{FuncId, FuncKind};
use goesc_syntax::{IdVec, Pos, Symbol, index_type};
use hashbrown::HashMap;

use crate::Charge;
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::machine::Pc;

/// A tree of this many nodes goes on to fold the calls of one function, whatever their lines.
const CROWD: usize = 1 << 17;

index_type!(
    /// A call, with all the calls that led to it.
    CallId
);

#[derive(Clone, Copy)]
struct Node {
    /// A root has none. It stands for the start of a goroutine.
    caller: Option<CallId>,
    place: Option<Pc>,
    /// What an allocation here is charged to, unless it has a site in the user's code.
    charge: Charge,
    /// Whether no ancestor has its place, and whether none has its function.
    is_new_place: bool,
    is_new_function: bool,
}

#[derive(Default)]
pub struct CallTree {
    nodes: IdVec<CallId, Node>,
    roots: HashMap<(Charge, Option<FuncId>), CallId>,
    children: HashMap<(CallId, FuncId, Pos), CallId>,
    /// Where all the calls that one frame stands for lead.
    by_frame: HashMap<(CallId, Ip), CallId>,
}

impl CallTree {
    /// The start of a goroutine whose allocations go to `charge` until it enters the user's code.
    pub fn root(&mut self, charge: Charge, place: Option<Pc>) -> CallId {
        let node = Node { caller: None, place, charge, is_new_place: true, is_new_function: true };
        *self.roots.entry((charge, place.map(|pc| pc.func))).or_insert_with(|| self.nodes.push(node))
    }

    pub fn charge(&self, call: CallId) -> Charge {
        self.nodes[call].charge
    }

    /// The stack `callers`, and on top of it a frame that waits at `ip`.
    #[inline]
    pub fn extend(&mut self, front: &FrontEnd, image: &Image, callers: CallId, ip: Ip) -> CallId {
        match self.by_frame.get(&(callers, ip)) {
            Some(&known) => known,
            None => self.extend_first(front, image, callers, ip),
        }
    }

    #[cold]
    fn extend_first(&mut self, front: &FrontEnd, image: &Image, callers: CallId, ip: Ip) -> CallId {
        let call = self.extend_partly(front, image, callers, ip, usize::MAX);
        self.by_frame.insert((callers, ip), call);
        call
    }

    /// As `extend`, with only so many of the calls that the frame stands for, from the outermost.
    pub fn extend_partly(&mut self, front: &FrontEnd, image: &Image, callers: CallId, ip: Ip, count: usize) -> CallId {
        let inlined: Vec<_> = image.function_at(ip).calls_at(ip).collect();
        inlined
            .into_iter()
            .rev()
            .take(count)
            .fold(callers, |call, (func, pos)| self.enter(front, call, Pc { func, pos }))
    }

    pub fn is_root(&self, call: CallId) -> bool {
        self.nodes[call].caller.is_none()
    }

    pub fn is_shown(&self, front: &FrontEnd, call: CallId) -> bool {
        self.nodes[call].shown_place(front).is_some()
    }

    fn enter(&mut self, front: &FrontEnd, caller: CallId, pc: Pc) -> CallId {
        let (charge, is_crowded) = (charge_at(front, self.charge(caller), pc), self.nodes.len() >= CROWD);
        let mut parent = caller;
        for node in self.ancestry(caller) {
            let (Some(above), Some(place)) = (node.caller, node.place) else { break };
            let repeats = place.func == pc.func && (is_crowded || place.pos == pc.pos);
            if repeats && charge_at(front, self.charge(above), pc) == charge {
                parent = above;
                break;
            }
            if if is_crowded { node.is_new_function } else { node.is_new_place } {
                break;
            }
        }
        self.child(parent, pc, charge)
    }

    fn child(&mut self, caller: CallId, pc: Pc, charge: Charge) -> CallId {
        if let Some(&known) = self.children.get(&(caller, pc.func, pc.pos)) {
            return known;
        }
        let in_function = || self.ancestry(caller).filter_map(|node| node.place).filter(|place| place.func == pc.func);
        let (is_new_place, is_new_function) =
            (in_function().all(|place| place.pos != pc.pos), in_function().next().is_none());
        let child =
            self.nodes.push(Node { caller: Some(caller), place: Some(pc), charge, is_new_place, is_new_function });
        self.children.insert((caller, pc.func, pc.pos), child);
        child
    }

    fn ancestry(&self, call: CallId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[call]), |node| node.caller.map(|caller| &self.nodes[caller]))
    }

    /// The places of a stack, innermost first.
    pub fn places(&self, front: &FrontEnd, call: CallId) -> impl Iterator<Item = Pc> {
        self.ancestry(call).filter_map(|node| node.shown_place(front))
    }

    /// The calls that reports show, callers first, and for each node the innermost of them that is on its stack.
    pub fn shown(&self, front: &FrontEnd) -> (Vec<crate::Call>, IdVec<CallId, Option<usize>>) {
        let (mut calls, mut indices) = (Vec::new(), IdVec::<CallId, Option<usize>>::default());
        for node in self.nodes.ids().map(|id| &self.nodes[id]) {
            let caller = node.caller.and_then(|caller| indices[caller]);
            let own = node.shown_place(front).map(|Pc { func, pos }| {
                let pos = if pos.is_known() { pos } else { front.ir().funcs[func].pos };
                calls.push(crate::Call { caller, function: func, pos });
                calls.len() - 1
            });
            indices.push(own.or(caller));
        }
        (calls, indices)
    }
}

impl Node {
    /// As in Go's profiles, wrappers and the insides of the runtime are left out.
    fn shown_place(&self, front: &FrontEnd) -> Option<Pc> {
        self.place.filter(|pc| {
            let func = &front.ir().funcs[pc.func];
            self.caller.is_none() || func.traits.is_panic || func.kind != FuncKind::Wrapper && !func.traits.is_hidden
        })
    }
}

/// The charge inside the call at `pc`, given the charge outside it.
fn charge_at(front: &FrontEnd, outside: Charge, Pc { func, pos }: Pc) -> Charge {
    let function = &front.ir().funcs[func];
    match outside {
        _ if front.is_user_code(func) && pos.is_known() => Charge::Call { function: func, pos, inside: None },
        _ if front.is_user_code(func) || !function.pos.is_known() && !pos.is_known() => outside,
        Charge::NOWHERE => Charge::Library {
            inside: Some(Symbol::new(&function.name)),
            pos: if pos.is_known() { pos } else { function.pos },
        },
        _ => outside.inside(Symbol::new(&function.name)),
    }
}
