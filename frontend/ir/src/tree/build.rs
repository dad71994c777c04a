//! Makes nodes, and keeps what the tables say about them true.

use goesc_check::{PackageId, TypeId, TypeKind, Types};
use goesc_syntax::{Pos, Symbol};
use hashbrown::HashSet;

use super::*;

impl Expr {
    pub fn new(kind: ExprKind, ty: TypeId, pos: Pos) -> Self {
        Self { kind, ty, pos, implicit: false }
    }

    /// One that the source doesn't show.
    pub fn implicit(kind: ExprKind, ty: TypeId, pos: Pos) -> Self {
        Self { implicit: true, ..Self::new(kind, ty, pos) }
    }

    pub fn int(value: i64, ty: TypeId, pos: Pos) -> Self {
        Self::new(ExprKind::Constant(Constant::Int(value)), ty, pos)
    }

    pub fn bool(value: bool, pos: Pos) -> Self {
        Self::new(ExprKind::Constant(Constant::Bool(value)), TypeId::BOOL, pos)
    }

    pub fn string(text: &str, pos: Pos) -> Self {
        Self::new(ExprKind::Constant(Constant::String(text.as_bytes().into())), TypeId::STRING, pos)
    }

    /// The zero value of `ty`, once `ignored` has been evaluated.
    pub fn zero_after(ignored: Expr, ty: TypeId) -> Self {
        let pos = ignored.pos;
        let zero = Box::new(Self::new(ExprKind::Zero, ty, pos));
        Self::implicit(ExprKind::Sequence(vec![Stmt::discard(ignored)], zero), ty, pos)
    }

    pub fn compare(self, op: CompareOp, other: Expr) -> Self {
        let pos = self.pos;
        Self::new(ExprKind::Compare(op, Box::new(self), Box::new(other)), TypeId::BOOL, pos)
    }

    pub fn is_nil(self) -> Self {
        let nil = Self::new(ExprKind::Zero, self.ty, self.pos);
        self.compare(CompareOp::Eq, nil)
    }

    /// The variable whose storage holds this place, if no pointer is in between.
    pub fn holder(&self, types: &Types) -> Option<VarId> {
        match &self.kind {
            ExprKind::Var(var) => Some(*var),
            ExprKind::Field(base, _) => base.holder(types),
            ExprKind::Index(base, _) if matches!(types.underlying_kind(base.ty), TypeKind::Array { .. }) => {
                base.holder(types)
            }
            _ => None,
        }
    }

    /// Whether this node itself is a receive or a call, of a built-in function too.
    fn acts(&self) -> bool {
        use ExprKind::*;
        matches!(self.kind, Call { .. } | Inlined(_) | Receive(_) | Builtin(..) | Append { .. } | AppendSlice { .. })
            || matches!(self.kind, MakeSlice { .. } | MakeMap { .. } | MakeChan { .. })
    }

    /// Whether it, or any part of it, is a receive or a call.
    pub fn has_action(&self) -> bool {
        struct Search(bool);
        impl Visit<'_> for Search {
            fn expr(&mut self, expr: &Expr) {
                self.0 |= expr.acts();
                if !self.0 {
                    expr.walk(self);
                }
            }
        }
        let mut search = Search(false);
        search.expr(self);
        search.0
    }

    /// Moves the expression out, and leaves a zero value.
    pub fn take(&mut self) -> Self {
        Self { kind: std::mem::replace(&mut self.kind, ExprKind::Zero), ..*self }
    }
}

impl Stmt {
    pub fn new(kind: StmtKind, pos: Pos) -> Self {
        Self { kind, pos }
    }

    /// `_ = value`.
    pub fn discard(value: Expr) -> Self {
        let (blank, pos) = (Expr::new(ExprKind::Blank, value.ty, value.pos), value.pos);
        Self::new(StmtKind::Assign { targets: vec![blank], values: vec![value], defines: false }, pos)
    }

    /// Panics, as calling one of its methods would, if `interface` is nil.
    pub fn nil_check(interface: Expr, types: &mut Types) -> Self {
        let pos = interface.pos;
        let nil = Expr::new(ExprKind::Zero, types.pointer(TypeId::BYTE), pos);
        let fault = Expr::implicit(ExprKind::Deref(Box::new(nil)), TypeId::BYTE, pos);
        Self::when(interface.is_nil(), vec![Self::discard(fault)])
    }

    /// An `if` without an `else`.
    pub fn when(condition: Expr, then: Vec<Stmt>) -> Self {
        let pos = condition.pos;
        Self::new(StmtKind::If { condition, then, otherwise: Vec::new() }, pos)
    }
}

impl Func {
    /// A function with no parameters, results or body so far.
    pub fn new(name: String, package: PackageId, pos: Pos, kind: FuncKind, traits: Traits) -> Self {
        Self {
            name,
            package,
            pos,
            end: pos,
            kind,
            traits,
            parent: None,
            instance: false,
            holds_dictionary: false,
            type_args: None,
            params: Vec::new(),
            variadic: false,
            has_receiver: false,
            results: Vec::new(),
            captures: Vec::new(),
            has_defer: false,
            no_inline: false,
            no_escape: false,
            uintptr_escapes: false,
            label_count: 0,
            literal_count: 0,
            extra_nodes: 0,
            body: Body::Pending,
        }
    }

    pub fn new_label(&mut self) -> LabelId {
        self.label_count += 1;
        LabelId(self.label_count - 1)
    }

    /// The body; empty if there is none.
    pub fn stmts(&self) -> &[Stmt] {
        match &self.body {
            Body::Go(stmts) => stmts,
            Body::Pending | Body::External => &[],
        }
    }
}

impl Var {
    /// Whether it is a parameter or result that has no name, or `_`.
    pub fn is_unnamed(&self) -> bool {
        self.name.as_str().starts_with('~')
    }
}

impl Expr {
    /// Whether it is a variable such as `~r0`.
    pub fn is_unnamed_var(&self, ir: &Ir) -> bool {
        matches!(self.kind, ExprKind::Var(var) if ir.vars[var].is_unnamed())
    }
}

impl Ir {
    pub fn new_var(&mut self, name: Symbol, ty: TypeId, pos: Pos, owner: FuncId) -> VarId {
        let (address_taken, reassigned, captured_by_value) = (false, false, false);
        self.vars.push(Var {
            name,
            ty,
            pos,
            owner,
            address_taken,
            reassigned,
            captured_by_value,
            inlined_at: None,
            copied_from: None,
            site: None,
        })
    }

    pub fn new_site(&mut self, kind: SiteKind, ty: TypeId, pos: Pos, written_in: FuncId) -> SiteId {
        self.sites.push(Site { kind, pos, written_in, inlined_at: None, ty, placement: Placement::Heap })
    }

    pub fn new_call_id(&mut self) -> CallId {
        self.call_count += 1;
        CallId(self.call_count - 1)
    }

    pub fn new_loop_id(&mut self) -> LoopId {
        self.loop_count += 1;
        LoopId(self.loop_count - 1)
    }

    pub fn new_call(&mut self, callee: Callee, args: Vec<Expr>) -> ExprKind {
        ExprKind::Call { callee, args, id: self.new_call_id() }
    }

    pub fn var_expr(&self, var: VarId, pos: Pos) -> Expr {
        Expr::new(ExprKind::Var(var), self.vars[var].ty, pos)
    }

    /// `vars := values`.
    pub fn define(&self, vars: &[VarId], values: Vec<Expr>, pos: Pos, out: &mut Vec<Stmt>) {
        out.extend(vars.iter().map(|&var| Stmt::new(StmtKind::Declare(var), pos)));
        let targets = vars.iter().map(|&var| self.var_expr(var, self.vars[var].pos)).collect();
        out.push(Stmt::new(StmtKind::Assign { targets, values, defines: true }, pos));
    }

    /// Sets a closure's captures to the variables of other functions that its body mentions.
    /// The closures that it makes must have theirs already.
    pub fn find_captures(&mut self, func: FuncId) {
        let mut finder = Captures { ir: self, func, seen: HashSet::new(), found: Vec::new() };
        finder.block(self.funcs[func].stmts());
        self.funcs[func].captures = finder.found;
    }
}

struct Captures<'t> {
    ir: &'t Ir,
    func: FuncId,
    seen: HashSet<VarId>,
    found: Vec<VarId>,
}

impl<'t> Visit<'t> for Captures<'t> {
    fn expr(&mut self, expr: &'t Expr) {
        match expr.kind {
            ExprKind::Closure { func, .. } => self.ir.funcs[func].captures.iter().for_each(|var| self.var(var)),
            _ => expr.walk(self),
        }
    }

    fn var(&mut self, &var: &'t VarId) {
        if self.ir.vars[var].owner != self.func && self.seen.insert(var) {
            self.found.push(var);
        }
    }
}
