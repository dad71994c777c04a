//! Expressions as errors quote them: on one line, with the bodies of literals left out.

use goesc_syntax::ast::{Expr, ExprKind};
use goesc_syntax::{SourceMap, Span};

use crate::Checker;

/// Generated code has expressions of megabytes.
const LONGEST: usize = 400;

impl Checker<'_> {
    pub(crate) fn text(&self, expr: &Expr) -> String {
        expr_text(self.parser.sources(), expr)
    }
}

pub(crate) fn expr_text(sources: &SourceMap, expr: &Expr) -> String {
    let mut writer = Writer { sources, out: String::new() };
    writer.expr(expr);
    if writer.out.len() > LONGEST {
        writer.out.truncate(writer.out.floor_char_boundary(LONGEST));
        writer.out.push('…');
    }
    writer.out
}

struct Writer<'s> {
    sources: &'s SourceMap,
    out: String,
}

impl Writer<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        if self.out.len() <= LONGEST {
            self.out.push_str(text);
        }
        self
    }

    fn list(&mut self, exprs: &[Expr]) -> &mut Self {
        for (index, expr) in exprs.iter().enumerate() {
            self.text(if index > 0 { ", " } else { "" }).expr(expr);
        }
        self
    }

    fn optional(&mut self, expr: Option<&Expr>) -> &mut Self {
        self.list(expr.map_or(&[], std::slice::from_ref))
    }

    fn source(&mut self, span: Span) -> &mut Self {
        let words = self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        self.text(&words.replace(" {", "{").replace("{ ", "{").replace(" }", "}"))
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        match expr.kind {
            _ if self.out.len() > LONGEST => self,
            ExprKind::Name(name) => self.text(name.as_str()),
            ExprKind::Literal(_, text) => self.text(&text.replace('\n', "\\n")),
            ExprKind::Composite { ty, elements } => {
                self.optional(ty).text(if elements.is_empty() { "{}" } else { "{…}" })
            }
            ExprKind::FuncLit { signature, body } => {
                self.text("func").source(signature.span).text(if body.stmts.is_empty() { " {}" } else { " {…}" })
            }
            ExprKind::Paren(inner) => self.text("(").expr(inner).text(")"),
            ExprKind::Selector { base, name } => self.expr(base).text(".").text(name.name.as_str()),
            ExprKind::Index { base, indices } => self.expr(base).text("[").list(indices).text("]"),
            ExprKind::Slice { base, low, high, max } => {
                self.expr(base).text("[").optional(low).text(":").optional(high);
                self.text(if max.is_some() { ":" } else { "" }).optional(max).text("]")
            }
            ExprKind::Assert { base, ty } => self.expr(base).text(".(").expr(ty).text(")"),
            ExprKind::Call { callee, args, dots } => {
                self.expr(callee).text("(").list(args).text(if dots.is_some() { "...)" } else { ")" })
            }
            ExprKind::Unary { op, operand } => self.text(op.as_str()).expr(operand),
            ExprKind::Binary { op, left, right } => self.expr(left).text(" ").text(op.as_str()).text(" ").expr(right),
            ExprKind::SliceType(element) => self.text("[]").expr(element),
            ExprKind::ArrayType { len: Some(len), element } => self.text("[").expr(len).text("]").expr(element),
            ExprKind::MapType { key, value } => self.text("map[").expr(key).text("]").expr(value),
            _ => self.source(expr.span),
        }
    }
}
