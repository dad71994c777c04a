//! The IR as text, for tests and for looking into a pass. Each expression is `(operation operands...)`.

use std::fmt::Write;

use goesc_check::{TypeId, TypeStyle, Types};

use crate::*;

impl Ir {
    /// A function, followed by the closures that it makes.
    pub fn dump(&self, types: &Types, func: FuncId) -> String {
        let mut dumper = Dumper { ir: self, types, out: String::new(), depth: 0, funcs: vec![func] };
        let mut next = 0;
        while let Some(&func) = dumper.funcs.get(next) {
            dumper.func(&self.funcs[func]);
            next += 1;
        }
        dumper.out.trim_start().to_owned()
    }
}

struct Dumper<'t> {
    ir: &'t Ir,
    types: &'t Types,
    out: String,
    depth: usize,
    funcs: Vec<FuncId>,
}

impl<'t> Dumper<'t> {
    fn line(&mut self, text: impl std::fmt::Display) {
        _ = write!(self.out, "\n{:indent$}{text}", "", indent = 2 * self.depth);
    }

    fn word(&mut self, text: impl std::fmt::Display) {
        _ = write!(self.out, " {text}");
    }

    fn ty(&self, ty: TypeId) -> String {
        self.types.display(ty, TypeStyle::Reflect)
    }

    fn func(&mut self, func: &'t Func) {
        self.line(format_args!("func {}", func.name));
        for (title, vars) in [("takes", &func.params), ("gives", &func.results), ("captures", &func.captures)] {
            vars.first().into_iter().for_each(|_| self.word(title));
            vars.iter().for_each(|var| self.declaration(var));
        }
        self.block(func.stmts());
    }

    fn leaf(&self, expr: &Expr) -> Option<String> {
        Some(match &expr.kind {
            ExprKind::Constant(Constant::Bool(value)) => value.to_string(),
            ExprKind::Constant(Constant::Int(value)) => value.to_string(),
            ExprKind::Constant(Constant::Float(value)) => format!("{value:?}"),
            ExprKind::Constant(Constant::Complex(real, imaginary)) => format!("{real:?}+{imaginary:?}i"),
            ExprKind::Constant(Constant::String(bytes)) => goesc_check::quote(bytes),
            ExprKind::Zero => "zero".to_owned(),
            ExprKind::Blank => "_".to_owned(),
            ExprKind::Var(var) => self.ir.vars[*var].name.to_string(),
            ExprKind::Global(global) => self.ir.globals[*global].name.clone(),
            ExprKind::Func(func) => self.ir.funcs[*func].name.clone(),
            _ => return None,
        })
    }

    fn operation(&self, expr: &Expr) -> String {
        use ExprKind::*;
        let named = |word: &str, func: &FuncId| format!("{word} {}", self.ir.funcs[*func].name);
        let typed = |word: &str| format!("{word} {}", self.ty(expr.ty));
        match &expr.kind {
            Closure { func, .. } | MethodValue { wrapper: func, .. } => named("closure", func),
            Unary(op, _) => format!("{op:?}"),
            Binary(op, ..) => format!("{op:?}"),
            Compare(op, ..) => format!("{op:?}"),
            ConvertString { kind, .. } => format!("{kind:?}"),
            Builtin(builtin, _) => format!("{builtin:?}"),
            Convert(_) | SliceToArrayPointer(_) => typed("convert"),
            ToInterface { .. } => typed("box"),
            Assert(_) => typed("assert"),
            Field(base, index) => format!(".{}", self.types.fields(base.ty)[*index as usize].name.symbol),
            StructLiteral(_) | ArrayLiteral(_) | SliceLiteral { .. } | MapLiteral { .. } => typed("literal"),
            New { .. } => typed("new"),
            MakeSlice { .. } | MakeMap { .. } | MakeChan { .. } => typed("make"),
            Call { callee: Callee::Static(func), .. } => named("call", func),
            Call { callee: Callee::Dictionary(func), .. } => named("call-generic", func),
            Call { callee: Callee::Interface { method, .. }, .. } => format!("call-method {}", method.name),
            Call { .. } => "call-value".to_owned(),
            Inlined(inlined) => named("inlined", &inlined.callee),
            And(..) => "&&".to_owned(),
            Or(..) => "||".to_owned(),
            Concat { .. } => "concat".to_owned(),
            AddressOf(_) => "&".to_owned(),
            Deref(_) => "*".to_owned(),
            Index(..) | MapIndex { .. } => "index".to_owned(),
            Slice { .. } => "slice".to_owned(),
            Append { .. } => "append".to_owned(),
            AppendSlice { .. } => "append...".to_owned(),
            Receive(_) => "<-".to_owned(),
            _ => "after".to_owned(),
        }
    }
}

impl<'t> Visit<'t> for Dumper<'t> {
    fn expr(&mut self, expr: &'t Expr) {
        if let Some(leaf) = self.leaf(expr) {
            return self.word(leaf);
        }
        if let ExprKind::Closure { func, .. } = expr.kind {
            self.funcs.push(func);
        }
        self.word(format_args!("({}", self.operation(expr)));
        expr.walk(self);
        self.out.push(')');
    }

    fn stmt(&mut self, stmt: &'t Stmt) {
        use StmtKind::*;
        self.line(match &stmt.kind {
            Declare(_) => "var",
            Assign { defines: true, .. } => ":=",
            Assign { .. } | AssignOk { .. } => "=",
            Update { .. } => "update",
            Expr(_) => "do",
            Send { .. } => "send",
            Block(_) => "block",
            If { .. } => "if",
            For(_) => "for",
            Range(_) => "range",
            Switch(_) | TypeSwitch(_) => "switch",
            Select(_) => "select",
            Label(_) => "label",
            Goto(_) => "goto",
            Break(_) => "break",
            Continue(_) => "continue",
            Fallthrough => "fallthrough",
            Return(_) => "return",
            Go(_) => "go",
            Defer { .. } => "defer",
        });
        if let Update { op, .. } = stmt.kind {
            self.word(format_args!("{op:?}"));
        }
        stmt.walk(self);
    }

    fn block(&mut self, block: &'t [Stmt]) {
        self.word("{");
        self.depth += 1;
        block.iter().for_each(|stmt| self.stmt(stmt));
        self.depth -= 1;
        if block.is_empty() { self.out.push('}') } else { self.line("}") }
    }

    fn declaration(&mut self, &var: &'t VarId) {
        self.word(format_args!("{}:{}", self.ir.vars[var].name, self.ty(self.ir.vars[var].ty)));
    }

    fn var(&mut self, &var: &'t VarId) {
        self.word(self.ir.vars[var].name);
    }

    fn label(&mut self, label: &'t LabelId) {
        self.word(format_args!("L{}", label.0));
    }
}
