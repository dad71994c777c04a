//! The state of lowering one declaration: its type arguments, its variables, and the closures that are open.

use goesc_check::{Info, ObjectId, Signature, Substitution, TypeId, TypeKind, Types};
use goesc_syntax::{Diagnostic, NodeId, Pos, Symbol, ast};
use hashbrown::{HashMap, HashSet};

use super::Lowerer;
use super::declare::declared_names;
use super::range_func::RangeBody;
use crate::*;

pub(super) struct Builder<'l, 'a> {
    pub lowerer: &'l mut Lowerer<'a>,
    pub substitution: Substitution,
    pub locals: HashMap<ObjectId, VarId>,
    /// Variables that something may refer to in a later iteration of a loop.
    pub shared: HashSet<VarId>,
    /// The declaration, then the closures around the current point.
    pub frames: Vec<Frame>,
}

/// A function whose body is being built.
pub(super) struct Frame {
    pub func: FuncId,
    /// The statements that a `break` or `continue` could name, innermost last.
    pub breakables: Vec<Breakable>,
    pub labels: HashMap<Symbol, Label>,
    pub in_return: bool,
    /// How many it has declared, not counting parameters and results. Go numbers a temporary after all before it.
    pub variables: usize,
    /// How many of each are named after this function.
    pub range_bodies: u32,
    pub wrappers: u32,
    pub range_body: Option<RangeBody>,
    /// Names this call for the `defer`s in the bodies of the current range over a function.
    pub defer_frame: Option<VarId>,
}

pub(super) struct Breakable {
    pub name: Option<Symbol>,
    pub end: LabelId,
    pub next: Option<LabelId>,
}

pub(super) struct Label {
    pub id: LabelId,
    pub placed: bool,
}

impl Frame {
    pub fn new(func: FuncId) -> Self {
        let (breakables, labels, in_return, variables, range_bodies, wrappers, range_body, defer_frame) =
            Default::default();
        Self { func, breakables, labels, in_return, variables, range_bodies, wrappers, range_body, defer_frame }
    }
}

impl<'l, 'a> Builder<'l, 'a> {
    pub fn new(lowerer: &'l mut Lowerer<'a>, func: FuncId) -> Self {
        let (substitution, locals, shared) = Default::default();
        Self { lowerer, substitution, locals, shared, frames: vec![Frame::new(func)] }
    }

    pub fn declared_body(mut self, object: ObjectId, block: &ast::Block) -> Vec<Stmt> {
        self.substitution = self.lowerer.substitution(object, self.frame().func);
        let decl = self.lowerer.checker.func(object).decl;
        let ending = self.defer_ending();
        let mut body = self.function_body(decl.receiver.as_slice(), &decl.signature, block);
        body.splice(..0, ending);
        body
    }

    /// The body of the current function, whose signature is declared.
    pub fn function_body(
        &mut self,
        receiver: &[ast::Field],
        signature: &ast::Signature,
        block: &ast::Block,
    ) -> Vec<Stmt> {
        let names = [receiver, signature.params, signature.results].into_iter().flat_map(declared_names);
        let (func, info) = (&self.lowerer.ir.funcs[self.frame().func], &self.lowerer.checker.info);
        for (name, &var) in names.zip(func.params.iter().chain(&func.results)) {
            self.locals.extend(info.object_of(name.id).map(|object| (object, var)));
        }
        self.func_mut().end = block.closing_brace();
        self.block(block.stmts)
    }

    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("the declaration's frame stays")
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the declaration's frame stays")
    }

    /// The innermost function that the source shows as one: what `return` and `defer` belong to.
    pub fn source_frame(&mut self) -> &mut Frame {
        self.frames.iter_mut().rfind(|frame| frame.range_body.is_none()).expect("a range body is in a function")
    }

    pub fn func(&self) -> &Func {
        &self.lowerer.ir.funcs[self.frame().func]
    }

    pub fn func_mut(&mut self) -> &mut Func {
        let func = self.frame().func;
        &mut self.lowerer.ir.funcs[func]
    }

    /// Notes that Go's tree has `nodes` more than ours here: see [`Func::extra_nodes`].
    pub fn charge(&mut self, nodes: i32) {
        self.func_mut().extra_nodes += nodes;
    }

    pub fn info(&self) -> &Info {
        &self.lowerer.checker.info
    }

    pub fn types(&self) -> &Types {
        &self.lowerer.checker.types
    }

    /// A type that the checker recorded, as it is in this instance.
    pub fn concrete(&mut self, ty: TypeId) -> TypeId {
        match self.types().has_params(ty) {
            true => self.lowerer.checker.types.substitute(ty, &self.substitution),
            false => ty.defaulted(),
        }
    }

    pub fn type_of(&mut self, expr: &ast::Expr) -> TypeId {
        self.concrete(self.info().type_of(expr.unparen().id))
    }

    /// Whether the checker's type for `expr` depends on the type arguments.
    pub fn is_derived(&self, expr: &ast::Expr) -> bool {
        self.types().has_params(self.info().type_of(expr.unparen().id))
    }

    /// Charges `nodes` if Go finds the type `ty` in a dictionary.
    pub fn charge_type(&mut self, ty: &ast::Expr, nodes: i32) {
        self.charge(if self.is_derived(ty) { nodes } else { 0 });
    }

    pub fn shape(&self, ty: TypeId) -> &TypeKind {
        self.types().underlying_kind(ty)
    }

    pub fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.shape(ty), TypeKind::Pointer(_))
    }

    pub fn is_string(&self, ty: TypeId) -> bool {
        self.types().underlying(ty) == TypeId::STRING
    }

    pub fn elem(&self, ty: TypeId) -> TypeId {
        self.types().elem(ty).expect("the checker saw a type with elements")
    }

    pub fn signature(&self, ty: TypeId) -> Signature {
        self.types().signature(ty).expect("the checker saw a function").clone()
    }

    /// The type of a call with these results.
    pub fn result_type(&mut self, results: &[TypeId]) -> TypeId {
        if let [only] = results { *only } else { self.lowerer.checker.types.tuple(results) }
    }

    pub fn site(&mut self, kind: SiteKind, ty: TypeId, pos: Pos) -> SiteId {
        self.lowerer.ir.new_site(kind, ty, pos, self.frame().func)
    }

    pub fn var(&self, var: VarId, pos: Pos) -> Expr {
        self.lowerer.ir.var_expr(var, pos)
    }

    pub fn new_var(&mut self, name: impl Into<Symbol>, ty: TypeId, pos: Pos) -> VarId {
        self.frame_mut().variables += 1;
        self.lowerer.ir.new_var(name.into(), ty, pos, self.frame().func)
    }

    pub fn temporary(&mut self, ty: TypeId, pos: Pos) -> VarId {
        let index = self.func().params.len() + self.func().results.len() + self.frame().variables;
        self.new_var(Symbol::new(&format!(".autotmp_{index}")), ty, pos)
    }

    /// The variable that `node` declares; `None` for `_`.
    pub fn local(&mut self, node: NodeId) -> Option<VarId> {
        let object = self.info().object_of(node)?;
        let &goesc_check::Object { name, ty, pos, .. } = self.lowerer.checker.object(object);
        if name.is_blank() {
            return None;
        }
        let ty = self.concrete(ty);
        let var = self.new_var(name, ty, pos);
        self.locals.insert(object, var);
        Some(var)
    }

    pub fn mark_reassigned(&mut self, place: &Expr) {
        if let Some(var) = place.holder(self.types()) {
            self.lowerer.ir.vars[var].reassigned = true;
        }
    }

    /// A reference made by a `return` sees no later iteration.
    pub fn mark_shared(&mut self, var: VarId) {
        if !self.frame().in_return && self.lowerer.ir.vars[var].owner == self.frame().func {
            self.shared.insert(var);
        }
    }

    /// An implicit `&place`.
    pub fn address(&mut self, place: Expr, pos: Pos) -> Expr {
        if let Some(var) = place.holder(self.types()) {
            self.lowerer.ir.vars[var].address_taken = true;
            self.mark_shared(var);
        }
        let ty = self.lowerer.checker.types.pointer(place.ty);
        Expr::implicit(ExprKind::AddressOf(Box::new(place)), ty, pos)
    }

    /// What `value` points to, if it is a pointer; else itself.
    pub fn followed(&self, value: Expr, pos: Pos) -> Expr {
        match *self.shape(value.ty) {
            TypeKind::Pointer(elem) => Expr::implicit(ExprKind::Deref(Box::new(value)), elem, pos),
            _ => value,
        }
    }

    /// `var = value`, after its declaration.
    pub fn set(&mut self, var: VarId, value: Expr) -> Stmt {
        let pos = value.pos;
        self.assignment(vec![self.var(var, pos)], vec![value], pos)
    }

    pub fn assignment(&mut self, targets: Vec<Expr>, values: Vec<Expr>, pos: Pos) -> Stmt {
        targets.iter().for_each(|target| self.mark_reassigned(target));
        Stmt::new(StmtKind::Assign { targets, values, defines: false }, pos)
    }

    /// Calls one of the functions that package `runtime` keeps for lowered code.
    pub fn call_runtime(&mut self, name: &str, argument: Expr) -> Stmt {
        let pos = argument.pos;
        Stmt::new(StmtKind::Expr(self.runtime_result(name, argument, TypeId::VOID)), pos)
    }

    pub fn runtime_result(&mut self, name: &str, argument: Expr, result: TypeId) -> Expr {
        let pos = argument.pos;
        let missing = || vec![Diagnostic::new(pos, format!("package runtime has no function {name}"))];
        match self.lowerer.library_func("runtime", name).and_then(|func| func.ok_or_else(missing)) {
            Ok(func) => Expr::implicit(self.lowerer.ir.new_call(Callee::Static(func), vec![argument]), result, pos),
            Err(errors) => {
                self.lowerer.errors.extend(errors);
                Expr::implicit(ExprKind::Zero, result, pos)
            }
        }
    }
}
