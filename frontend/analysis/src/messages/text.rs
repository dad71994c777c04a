//! Expressions and statements as Go's compiler prints them.
//!
//! That isn't the source text: constants are folded, embedded fields are spelt out, literals lose their elements, a
//! method call shows its receiver as an argument, and what lowering added is left out.

use goesc_check::{PackageId, TypeKind, Types};
use goesc_ir::{BinaryOp, Builtin, Callee, CompareOp, Expr, ExprKind, FuncId, Ir, Stmt, StmtKind, UnaryOp, VarId};
use goesc_syntax::SourceMap;

use crate::patterns::integer;

/// How tightly an expression binds. One that binds less than its place asks for is put in parentheses.
type Binding = u8;
const ANYWHERE: Binding = 0;
const COMPARISON: Binding = 4;
const SUM: Binding = 5;
const PRODUCT: Binding = 6;
const UNARY: Binding = 7;
const PRIMARY: Binding = 8;

pub struct Printer<'p> {
    pub ir: &'p Ir,
    pub types: &'p Types,
    pub sources: &'p SourceMap,
    /// The function that the text is in.
    pub func: FuncId,
    /// Whether to show, as `-m` does, the temporaries, shapes and dictionaries that Go's compiler adds.
    pub verbatim: bool,
}

impl Printer<'_> {
    pub(super) fn package(&self) -> PackageId {
        self.ir.funcs[self.func].package
    }

    pub fn var(&self, var: VarId) -> String {
        let var = &self.ir.vars[var];
        let is_declared = || !var.name.as_str().starts_with(['~', '.', '#']);
        match var.copied_from.filter(|&package| self.verbatim && package != self.package() && is_declared()) {
            Some(package) => format!("{}.{}", self.types.package(package).name, var.name),
            None => var.name.to_string(),
        }
    }

    pub fn expr(&self, expr: &Expr) -> String {
        let mut out = String::new();
        self.write(&mut out, expr, ANYWHERE);
        out
    }

    pub fn stmt(&self, stmt: &Stmt) -> String {
        match &stmt.kind {
            StmtKind::Assign { targets, values, defines } => {
                let defines = *defines && !targets.iter().any(|target| target.is_unnamed_var(self.ir));
                format!("{} {} {}", self.list(targets), if defines { ":=" } else { "=" }, self.list(values))
            }
            StmtKind::AssignOk { value, ok, source } => {
                format!("{}, {} = {}", self.expr(value), self.expr(ok), self.expr(source))
            }
            StmtKind::Update { target, op, value, .. } if value.pos == stmt.pos && integer(value) == Some(1) => {
                format!("{}{}", self.expr(target), binary(*op).0.repeat(2))
            }
            StmtKind::Update { target, op, value, .. } => {
                format!("{} {}= {}", self.expr(target), binary(*op).0, self.expr(value))
            }
            StmtKind::Send { channel, value } => {
                let mut out = self.expr(channel);
                self.prefixed(&mut out, " <- ", value, COMPARISON);
                out
            }
            StmtKind::Return(values) => format!("return {}", self.list(values)),
            StmtKind::Go(func) => format!("go {}()", self.expr(func)),
            StmtKind::Defer { func, .. } => format!("defer {}()", self.expr(func)),
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::For(_) | StmtKind::Range(_) => "for loop".to_owned(),
            StmtKind::Select(_) => "select statement".to_owned(),
            StmtKind::Switch(_) | StmtKind::TypeSwitch(_) => "switch statement".to_owned(),
            StmtKind::Goto(_) => "goto".to_owned(),
            _ => "statement".to_owned(),
        }
    }

    fn list<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        exprs.into_iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    fn write(&self, out: &mut String, expr: &Expr, needed: Binding) {
        let expr = visible(expr);
        let is_dynamic = matches!(expr.kind, ExprKind::Assert(_)) && self.derived(expr.ty, expr.pos).is_some();
        let is_call = matches!(expr.kind, ExprKind::Inlined(_)) && !self.verbatim;
        let enclosed = !is_call && if is_dynamic { ANYWHERE } else { binding(expr) } < needed;
        out.extend(enclosed.then_some('('));
        self.write_bare(out, expr);
        out.extend(enclosed.then_some(')'));
    }

    fn write_bare(&self, out: &mut String, expr: &Expr) {
        match &expr.kind {
            ExprKind::Unary(op, x) => {
                let doubled = matches!(&visible(x).kind, ExprKind::Unary(inner, _) if inner == op);
                out.push_str(unary(*op));
                out.extend(doubled.then_some(' '));
                self.write(out, x, PRIMARY);
            }
            ExprKind::AddressOf(x) => self.prefixed(out, "&", x, PRIMARY),
            ExprKind::Deref(x) if let (ExprKind::SliceToArrayPointer(slice), true) = (&x.kind, x.implicit) => {
                out.push_str(&self.conversion(expr, slice));
            }
            ExprKind::Deref(x) => self.prefixed(out, "*", x, PRIMARY),
            ExprKind::Receive(x) => self.prefixed(out, "<-", x, UNARY),
            ExprKind::New { value: Some(value), .. } => self.prefixed(out, "&", value, ANYWHERE),
            ExprKind::Binary(op, x, y) => self.infix(out, expr, binary(*op).0, x, y),
            ExprKind::Compare(op, x, y) => self.infix(out, expr, comparison(*op), x, y),
            ExprKind::And(x, y) => self.infix(out, expr, "&&", x, y),
            ExprKind::Or(x, y) => self.infix(out, expr, "||", x, y),
            ExprKind::Concat { parts, .. } => {
                for (index, part) in parts.iter().enumerate() {
                    self.prefixed(out, if index > 0 { " + " } else { "" }, part, ANYWHERE);
                }
            }
            ExprKind::Field(x, index) => {
                self.suffixed(out, x, format!(".{}", self.types.fields(x.ty)[*index as usize].name.symbol));
            }
            ExprKind::MethodValue { receiver, method, .. } => self.suffixed(out, receiver, format!(".{method}")),
            ExprKind::Assert(_) if self.derived(expr.ty, expr.pos).is_some() => out.push_str("<node DYNAMICDOTTYPE>"),
            ExprKind::Assert(x) => self.suffixed(out, x, format!(".({})", self.ty(expr.ty, expr.pos))),
            ExprKind::Index(x, index) | ExprKind::MapIndex { map: x, key: index, .. } => {
                self.suffixed(out, x, format!("[{}]", self.expr(index)));
            }
            ExprKind::Slice { operand, low, high, max } => {
                let bound = |bound: &Option<Box<Expr>>| self.list(bound.as_deref());
                let max = max.as_ref().map(|max| format!(":{}", self.expr(max))).unwrap_or_default();
                self.suffixed(out, operand, format!("[{}:{}{max}]", bound(low), bound(high)));
            }
            ExprKind::Call { callee, args, .. } => self.call(out, callee, args),
            _ => out.push_str(&self.operand(expr)),
        }
    }

    /// The forms that don't start with another expression.
    fn operand(&self, expr: &Expr) -> String {
        let ty = || self.ty(expr.ty, expr.pos);
        let literal = |empty: bool| format!("{}{{{}}}", ty(), if empty { "" } else { "..." });
        let make = |sizes: &[Option<&Expr>]| {
            let sizes: String = sizes.iter().flatten().map(|size| format!(", {}", self.expr(size))).collect();
            format!("make({}{sizes})", ty())
        };
        match &expr.kind {
            ExprKind::Constant(constant) => self.constant(constant, expr),
            ExprKind::Zero => "nil".to_owned(),
            ExprKind::Blank => "_".to_owned(),
            ExprKind::Var(var) => self.var(*var),
            ExprKind::Global(global) => self.qualified(&self.ir.globals[*global].name),
            ExprKind::Func(func) => self.func_value(*func, false),
            ExprKind::Closure { .. } => "func literal".to_owned(),
            ExprKind::Convert(x)
            | ExprKind::SliceToArrayPointer(x)
            | ExprKind::ToInterface { value: x, .. }
            | ExprKind::ConvertString { value: x, .. } => self.conversion(expr, x),
            ExprKind::StructLiteral(fields) => literal(fields.is_empty()),
            ExprKind::ArrayLiteral(elements) => literal(elements.is_empty()),
            ExprKind::SliceLiteral { .. } if expr.implicit => "... argument".to_owned(),
            ExprKind::SliceLiteral { elements, .. } => literal(elements.is_empty()),
            ExprKind::MapLiteral { entries, .. } => literal(entries.is_empty()),
            ExprKind::New { .. } if self.derived(expr.ty, expr.pos).is_some() => "new(<node DYNAMICTYPE>)".to_owned(),
            ExprKind::New { .. } => format!("new({})", self.ty(self.types.elem(expr.ty).unwrap_or(expr.ty), expr.pos)),
            ExprKind::MakeSlice { len, cap, .. } => make(&[Some(len), cap.as_deref()]),
            ExprKind::MakeMap { hint: size, .. } | ExprKind::MakeChan { size, .. } => make(&[size.as_deref()]),
            ExprKind::Append { slice, values, .. } => {
                format!("append({})", self.list([&**slice].into_iter().chain(values)))
            }
            ExprKind::AppendSlice { slice, tail, .. } => format!("append({}...)", self.list([&**slice, tail])),
            ExprKind::Builtin(builtin, args) => format!("{}({})", builtin_name(*builtin), self.list(args)),
            ExprKind::Inlined(inlined) if !self.verbatim => format!("{}(...)", self.func_value(inlined.callee, false)),
            ExprKind::Inlined(inlined) => match inlined.results[..] {
                [result] => self.var(result),
                _ => "<node INLCALL>".to_owned(),
            },
            _ => unreachable!("`write_bare` prints the other forms"),
        }
    }

    fn conversion(&self, expr: &Expr, operand: &Expr) -> String {
        let (ty, operand) = (self.ty(expr.ty, expr.pos), self.expr(operand));
        let is_named = matches!(self.types.kind(expr.ty), TypeKind::Basic(_) | TypeKind::Named { .. });
        let has_name = is_named || ty == "any" || ty.starts_with("go.shape.");
        if has_name { format!("{ty}({operand})") } else { format!("({ty})({operand})") }
    }

    fn call(&self, out: &mut String, callee: &Callee, args: &[Expr]) {
        let mut args: Vec<String> = args.iter().map(|arg| self.expr(arg)).collect();
        let variadic = match callee {
            Callee::Dictionary(func) if self.verbatim => {
                out.push_str("*(*func())(&.dict[0])");
                self.ir.funcs[*func].variadic
            }
            Callee::Static(func) | Callee::Dictionary(func) => {
                out.push_str(&self.func_value(*func, self.verbatim));
                if let Some(dictionary) = self.dictionary(*func) {
                    args.insert(usize::from(self.method_name(*func).is_some()), dictionary);
                }
                self.ir.funcs[*func].variadic
            }
            Callee::Value(value) => {
                self.called(out, value);
                self.types.signature(value.ty).is_some_and(|signature| signature.variadic)
            }
            Callee::Interface { receiver, method } => {
                self.called(out, receiver);
                out.extend([".", method.name.as_str()]);
                let methods = self.types.as_interface(receiver.ty).map_or(&[][..], |interface| &interface.methods);
                let declared = methods.iter().find(|declared| declared.name.symbol == method.name);
                declared.and_then(|method| self.types.signature(method.ty)).is_some_and(|signature| signature.variadic)
            }
        };
        out.push_str(&format!("({}{})", args.join(", "), if variadic { "..." } else { "" }));
    }

    /// Go first saves a callee that itself takes a call.
    fn called(&self, out: &mut String, operand: &Expr) {
        if self.verbatim && operand.has_action() {
            out.push_str(".autotmp_0")
        } else {
            self.write(out, operand, PRIMARY)
        }
    }

    fn prefixed(&self, out: &mut String, prefix: &str, operand: &Expr, needed: Binding) {
        out.push_str(prefix);
        self.write(out, operand, needed);
    }

    fn suffixed(&self, out: &mut String, operand: &Expr, suffix: String) {
        self.write(out, operand, PRIMARY);
        out.push_str(&suffix);
    }

    fn infix(&self, out: &mut String, whole: &Expr, op: &str, left: &Expr, right: &Expr) {
        self.write(out, left, binding(whole));
        out.extend([" ", op, " "]);
        self.write(out, right, binding(whole) + 1);
    }
}

/// Skips what lowering wrapped around an expression.
fn visible(mut expr: &Expr) -> &Expr {
    use ExprKind::*;
    loop {
        expr = match &expr.kind {
            Sequence(_, x) => x,
            AddressOf(x) | Deref(x) | Convert(x) | ToInterface { value: x, .. } if expr.implicit => x,
            _ => return expr,
        };
    }
}

fn binding(expr: &Expr) -> Binding {
    match &expr.kind {
        ExprKind::Closure { .. }
        | ExprKind::New { value: Some(_), .. }
        | ExprKind::Inlined(_)
        | ExprKind::Builtin(Builtin::Recover | Builtin::Complex | Builtin::Real | Builtin::Imag, _) => ANYWHERE,
        ExprKind::Deref(x) if x.implicit && matches!(x.kind, ExprKind::SliceToArrayPointer(_)) => PRIMARY,
        ExprKind::Or(..) => 1,
        ExprKind::And(..) => 2,
        ExprKind::Compare(..) => COMPARISON,
        ExprKind::Concat { .. } => SUM,
        ExprKind::Binary(op, ..) => binary(*op).1,
        ExprKind::Unary(..) | ExprKind::AddressOf(_) | ExprKind::Deref(_) | ExprKind::Receive(_) => UNARY,
        _ => PRIMARY,
    }
}

fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Plus => "+",
        UnaryOp::Negate => "-",
        UnaryOp::Complement => "^",
        UnaryOp::Not => "!",
    }
}

fn binary(op: BinaryOp) -> (&'static str, Binding) {
    match op {
        BinaryOp::Add => ("+", SUM),
        BinaryOp::Sub => ("-", SUM),
        BinaryOp::Or => ("|", SUM),
        BinaryOp::Xor => ("^", SUM),
        BinaryOp::Mul => ("*", PRODUCT),
        BinaryOp::Div => ("/", PRODUCT),
        BinaryOp::Rem => ("%", PRODUCT),
        BinaryOp::And => ("&", PRODUCT),
        BinaryOp::AndNot => ("&^", PRODUCT),
        BinaryOp::Shl => ("<<", PRODUCT),
        BinaryOp::Shr => (">>", PRODUCT),
    }
}

fn comparison(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Eq => "==",
        CompareOp::Ne => "!=",
        CompareOp::Lt => "<",
        CompareOp::Le => "<=",
        CompareOp::Gt => ">",
        CompareOp::Ge => ">=",
    }
}

fn builtin_name(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::Len => "len",
        Builtin::Cap => "cap",
        Builtin::Copy => "copy",
        Builtin::Delete => "delete",
        Builtin::Clear => "clear",
        Builtin::Close => "close",
        Builtin::Min => "min",
        Builtin::Max => "max",
        Builtin::Complex => "complex",
        Builtin::Real => "real",
        Builtin::Imag => "imag",
        Builtin::Panic => "panic",
        Builtin::Recover => "recover",
        Builtin::Print => "print",
        Builtin::Println => "println",
        Builtin::UnsafeAdd => "unsafe.Add",
        Builtin::UnsafeSlice => "unsafe.Slice",
        Builtin::UnsafeSliceData => "unsafe.SliceData",
        Builtin::UnsafeString => "unsafe.String",
        Builtin::UnsafeStringData => "unsafe.StringData",
        Builtin::DeferFrame => "runtime.deferrangefunc",
    }
}
