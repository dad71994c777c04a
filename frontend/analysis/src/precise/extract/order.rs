//! Follows the order of statements for the local variables that are assigned more than once.
//!
//! Each assignment gives the variable a new node, and a read gets the nodes that can reach it. In `b = clone(b); keep(b)`
//! the first `b` then doesn't escape, and what a loop assigns before it reads is no older than the iteration.
//!
//! Where paths meet, the variable's value is a *merge*, which becomes a node only if it is read. That node belongs to
//! the scope of the meeting. The head of a loop is outside the loop, so what one iteration leaves to the next outlives both.

use goesc_check::{TypeKind, Types};
use goesc_ir::{Expr, ExprKind, Func, Ir, LabelId, Stmt, StmtKind, VarId, Visit};
use goesc_syntax::{IdVec, index_type};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Extractor;
use crate::precise::body::Scope;
use crate::precise::graph::Node;

/// Each branch copies the state of them all. A function's other variables have one node each.
const MOST_VARIABLES: usize = 48;

index_type!(MergeId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Node(Node),
    Merge(MergeId),
}

struct Merge {
    scope: Scope,
    inputs: SmallVec<[Value; 2]>,
    node: Option<Node>,
}

/// The value of each variable at one place. `None` where the place can't be reached.
pub type State = Option<Vec<Value>>;

#[derive(Default)]
pub struct Order {
    /// The index of each variable in a state.
    variables: HashMap<VarId, usize>,
    pub state: State,
    /// The states that have jumped to each label that lies ahead.
    jumps: HashMap<LabelId, Vec<State>>,
    merges: IdVec<MergeId, Merge>,
}

impl Order {
    pub fn of(ir: &Ir, types: &Types, func: &Func) -> Order {
        let mut survey = Survey { homes: func.params.iter().map(|&var| (var, 0)).collect(), ..Survey::default() };
        survey.block(func.stmts());
        // One in memory would still hold its old pointer, for the collector to find.
        let is_in_registers = |var: VarId| {
            let var = &ir.vars[var];
            let is_whole = !matches!(types.underlying_kind(var.ty), TypeKind::Struct(_) | TypeKind::Array { .. });
            is_whole
                && types.has_pointers(var.ty)
                && var.is_named_in_source()
                && !var.address_taken
                && var.site.is_none()
        };
        let suits = |var: &VarId| !survey.jumps_back && is_in_registers(*var) && !survey.unordered.contains(var);
        let mut variables = HashMap::new();
        for var in survey.reassigned.iter().copied().filter(suits) {
            if variables.len() < MOST_VARIABLES {
                _ = variables.try_insert(var, variables.len());
            }
        }
        Order { state: Some(vec![Value::Node(Node::NOTHING); variables.len()]), variables, ..Order::default() }
    }

    pub fn index_of(&self, var: VarId) -> Option<usize> {
        self.variables.get(&var).copied()
    }

    /// Control may go to `label` from here.
    pub fn branch_to(&mut self, label: LabelId) {
        self.jumps.entry(label).or_default().push(self.state.clone());
    }

    pub fn jump_to(&mut self, label: LabelId) {
        self.branch_to(label);
        self.state = None;
    }
}

impl Extractor<'_, '_> {
    pub(super) fn set_ordered(&mut self, index: usize, value: Node) {
        let node = if value == Node::NOTHING { value } else { self.either([value]) };
        self.order.state.iter_mut().for_each(|state| state[index] = Value::Node(node));
    }

    pub(super) fn read_ordered(&mut self, index: usize) -> Node {
        let value = self.order.state.as_ref().map_or(Value::Node(Node::NOTHING), |state| state[index]);
        let mut pending = Vec::new();
        let node = self.node_of(value, &mut pending);
        self.feed_merges(pending);
        self.mention(node, 1);
        node
    }

    /// If that makes a merge a node, its inputs are added to `pending`.
    fn node_of(&mut self, value: Value, pending: &mut Vec<(MergeId, Value)>) -> Node {
        match value {
            Value::Node(node) => node,
            Value::Merge(id) => self.order.merges[id].node.unwrap_or_else(|| {
                pending.extend(self.order.merges[id].inputs.iter().map(|&input| (id, input)));
                let node = self.add_nodes(1, Some(self.order.merges[id].scope));
                *self.order.merges[id].node.insert(node)
            }),
        }
    }

    fn feed_merges(&mut self, mut pending: Vec<(MergeId, Value)>) {
        while let Some((id, input)) = pending.pop() {
            let from = self.node_of(input, &mut pending);
            let Merge { scope, node, .. } = self.order.merges[id];
            let here = std::mem::replace(&mut self.scope, scope);
            self.copy(node.expect("it has been read"), from);
            self.scope = here;
        }
    }

    /// Control may also come here with any of these states.
    pub(super) fn join(&mut self, others: impl IntoIterator<Item = State>) {
        let states: Vec<_> = self.order.state.take().into_iter().chain(others.into_iter().flatten()).collect();
        let value_of = |index: usize| match states.iter().all(|state| state[index] == states[0][index]) {
            true => states[0][index],
            false => {
                let inputs = states.iter().map(|state| state[index]).collect();
                Value::Merge(self.order.merges.push(Merge { scope: self.scope, inputs, node: None }))
            }
        };
        self.order.state = states.first().map(|first| (0..first.len()).map(value_of).collect());
    }

    pub(super) fn pass_label(&mut self, label: LabelId) {
        let jumps = self.order.jumps.remove(&label).unwrap_or_default();
        self.join(jumps);
    }

    /// Statements inside an expression may never end. But they may be skipped, as the right side of `||` is.
    pub(super) fn in_expression<T>(&mut self, statements: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.order.state.clone();
        let result = statements(self);
        self.order.state = self.order.state.take().or(before);
        result
    }

    /// Call this outside the loop's scope. Returns the state at its head.
    pub(super) fn begin_loop(&mut self) -> State {
        for value in self.order.state.iter_mut().flatten() {
            let merge = Merge { scope: self.scope, inputs: [*value].into_iter().collect(), node: None };
            *value = Value::Merge(self.order.merges.push(merge));
        }
        self.order.state.clone()
    }

    pub(super) fn return_to_head(&mut self, head: State) {
        let mut pending = Vec::new();
        for (at_head, value) in head.into_iter().flatten().zip(self.order.state.take().into_iter().flatten()) {
            let Value::Merge(id) = at_head else { unreachable!("a head has only merges") };
            self.order.merges[id].inputs.push(value);
            pending.extend(self.order.merges[id].node.map(|_| (id, value)));
        }
        self.feed_merges(pending);
    }
}

/// Finds the variables that are assigned again.
#[derive(Default)]
struct Survey {
    /// The number of the innermost expression that holds statements, or zero, and how many there have been.
    within: u32,
    expressions: u32,
    /// The expression that each variable is declared in.
    homes: HashMap<VarId, u32>,
    reassigned: Vec<VarId>,
    /// Those that are assigned inside another expression, whose parts may run in any order, or not at all.
    unordered: HashSet<VarId>,
    labels: HashSet<LabelId>,
    jumps_back: bool,
}

impl Survey {
    fn assignment(&mut self, target: &Expr, defines: bool) {
        let ExprKind::Var(var) = target.kind else { return };
        if self.homes.get(&var) != Some(&self.within) {
            self.unordered.insert(var);
        }
        self.reassigned.extend((!defines).then_some(var));
    }
}

impl Visit<'_> for Survey {
    fn declaration(&mut self, &var: &VarId) {
        self.homes.insert(var, self.within);
    }

    fn expr(&mut self, expr: &Expr) {
        let outer = self.within;
        if matches!(expr.kind, ExprKind::Inlined(_) | ExprKind::Sequence(..)) {
            self.expressions += 1;
            self.within = self.expressions;
        }
        expr.walk(self);
        self.within = outer;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign { targets, defines, .. } => {
                targets.iter().for_each(|target| self.assignment(target, *defines && targets.len() == 1));
            }
            StmtKind::AssignOk { value: target, .. } | StmtKind::Update { target, .. } => {
                self.assignment(target, false)
            }
            StmtKind::Label(label) => _ = self.labels.insert(*label),
            StmtKind::Goto(label) => self.jumps_back |= self.labels.contains(label),
            _ => {}
        }
        stmt.walk(self);
    }
}
