//! Declarations, and the top level of a file.

use chumsky::prelude::*;

use super::parts::*;
use super::{Core, State, params};
use crate::ast::{self, ConstSpec, Decl, Field, FuncDecl, Ident, Signature, TypeSpec, VarSpec};
use crate::lexer::Token::{self, *};
use crate::{Span, literal};

/// A file's package clause and imports.
pub struct Head<'a> {
    pub package: Ident,
    pub imports: &'a [ast::Import<'a>],
}

pub(super) struct Specs<'a> {
    /// A `const`, `var` or `type` declaration.
    pub maybe_decl: Production<'a, Decl<'a>>,
    pub one_var: Production<'a, Decl<'a>>,
    pub one_type: Production<'a, Decl<'a>>,
}

impl<'a> Specs<'a> {
    pub fn new(core: &Core<'a>) -> Self {
        let (var, ty) = (var_spec(core), type_spec(core));
        let maybe_decl = choice((
            maybe_group(Var, var.clone()).map(Decl::Var),
            maybe_group(Const, const_spec(core)).map(Decl::Const),
            maybe_group(Type, ty.clone()).map(Decl::Type),
        ));
        Self {
            maybe_decl: maybe_decl.boxed(),
            one_var: one(var).map(Decl::Var).boxed(),
            one_type: one(ty).map(Decl::Type).boxed(),
        }
    }
}

fn one<'a, S: Copy + 'a>(spec: Production<'a, S>) -> Production<'a, &'a [S]> {
    spec.map_with(|spec, m| m.state().slice(&[spec])).boxed()
}

fn maybe_group<'a, S: Copy + 'a>(keyword: Token, spec: Production<'a, S>) -> Production<'a, &'a [S]> {
    let context = "in grouped declaration; possibly missing semicolon or newline or )";
    let group = token(LParen).ignore_then(list(spec.clone(), Semicolon, RParen, context));
    token(keyword).ignore_then(group.or(one(spec))).boxed()
}

fn const_spec<'a>(core: &Core<'a>) -> Production<'a, ConstSpec<'a>> {
    commas(name())
        .then(core.maybe_type.clone().or_not())
        .then(token(Assign).ignore_then(commas(core.expr.clone())).or_not())
        .map_with(|((names, ty), values), m| {
            let ty = ty.map(|ty| m.state().alloc(ty));
            ConstSpec { span: span_of(m), names, ty, values: values.unwrap_or_default() }
        })
        .boxed()
}

fn var_spec<'a>(core: &Core<'a>) -> Production<'a, VarSpec<'a>> {
    commas(name())
        .then(ahead(|next| next[0] != Assign).ignore_then(core.ty.clone()).or_not())
        .then(token(Assign).ignore_then(commas(core.expr.clone())).or_not())
        .map_with(|((names, ty), values), m| {
            let (span, first) = (span_of(m), m.span().start);
            let s = m.state();
            let keyword = first.checked_sub(1).filter(|&before| s.token(before) == Var);
            let directives = s.directives_before(keyword.unwrap_or(first));
            VarSpec {
                id: s.id(),
                span,
                names,
                ty: ty.map(|ty| s.alloc(ty)),
                values: values.unwrap_or_default(),
                directives,
            }
        })
        .boxed()
}

fn type_spec<'a>(core: &Core<'a>) -> Production<'a, TypeSpec<'a>> {
    name()
        .then(ahead(params::starts_type_params).ignore_then(params::maybe_type_params(core)).or_not())
        .then(token(Assign).or_not())
        .then(core.maybe_type.clone().or(unexpected("in type declaration")))
        .map_with(|(((name, type_params), assign), ty), m| TypeSpec {
            span: span_of(m),
            name,
            type_params: type_params.unwrap_or_default(),
            is_alias: assign.is_some(),
            ty: m.state().alloc(ty),
        })
        .boxed()
}

pub(super) fn maybe_func<'a>(core: &Core<'a>, signature: &Production<'a, Signature<'a>>) -> Production<'a, Decl<'a>> {
    let method = params::maybe_params(core)
        .map_with(|fields, m| {
            let span = span_of(m);
            receiver(m.state(), fields, span)
        })
        .then(name())
        .then(forbid(LBracket, "method must have no type parameters").to(None));
    let function = maybe_name()
        .or(unexpected("expected name or ("))
        .map(|name| (None, name))
        .then(params::maybe_type_params(core).or_not());
    token(Func)
        .ignore_then(method.or(function).boxed())
        .then(signature.clone())
        .then(core.maybe_block.clone().or_not())
        .map_with(|((((receiver, name), type_params), signature), body), m| {
            let (span, first) = (span_of(m), m.span().start);
            let s = m.state();
            let (id, pos, directives) = (s.id(), s.span(first + 1).start, s.directives_before(first));
            let type_params = type_params.unwrap_or_default();
            Decl::Func(s.alloc(FuncDecl { id, pos, span, receiver, name, type_params, signature, body, directives }))
        })
        .boxed()
}

fn receiver<'a>(s: &mut State<'a>, fields: &[Field<'a>], span: Span) -> Option<Field<'a>> {
    match fields {
        [] => s.report(span, "method has no receiver"),
        [field] if field.names.len() <= 1 => {}
        _ => s.report(span, "method has multiple receivers"),
    }
    fields.first().copied()
}

pub(super) fn maybe_imports<'a>() -> Production<'a, &'a [ast::Import<'a>]> {
    let dot = token(Dot).map_with(|_, m: &mut Matched<'a, '_>| {
        let index = m.span().start;
        m.state().ident(index)
    });
    let path =
        token(Token::String).map_with(|_, m| span_of(m)).or(refuse("missing import path; require quoted string"));
    let import = maybe_name().or(dot).or_not().then(path).map_with(|(name, path_span), m| {
        let s = m.state();
        let path = s.arena.alloc_str(&std::string::String::from_utf8_lossy(&literal::string(s.text(path_span))));
        ast::Import { id: s.id(), name, path, path_span }
    });
    maybe_group(Import, import.boxed()).then_ignore(end_of_decl()).boxed()
}

pub(super) fn head<'a>() -> Production<'a, Head<'a>> {
    let imports = maybe_imports().repeated().collect::<Vec<_>>();
    forbid(End, "expected 'package', found 'EOF'")
        .ignore_then(token(Package).or(refuse("package statement must be first")))
        .ignore_then(name())
        .then_ignore(expect(Semicolon, "after package clause"))
        .then(imports)
        .map_with(|(package, imports), m| Head { package, imports: m.state().slice(&imports.concat()) })
        .boxed()
}

fn end_of_decl<'a>() -> Production<'a, ()> {
    expect(Semicolon, "after top level declaration").ignored().boxed()
}

/// A declaration at the top level, and its semicolon.
pub(super) fn ended<'a>(decl: Production<'a, Decl<'a>>) -> Production<'a, Decl<'a>> {
    decl.then_ignore(end_of_decl()).then_ignore(forbid(LBrace, "unexpected semicolon or newline before {")).boxed()
}

/// The declarations after the imports. After an error it goes on from the next one that starts a line.
pub(super) fn top_level<'a>(maybe_decl: Production<'a, Decl<'a>>) -> Production<'a, &'a [Decl<'a>]> {
    let decl = forbid(Import, "imports must appear before other declarations")
        .ignore_then(ended(maybe_decl.or(refuse("non-declaration statement outside function body")).boxed()));
    custom(move |input: &mut Reader<'a, '_>| {
        let mut decls = Vec::new();
        loop {
            if input.state().halted {
                resume(input);
            }
            if input.peek() == Some(End) {
                return Ok(input.state().slice(&decls));
            }
            let start = input.save();
            match input.parse(&decl) {
                Ok(decl) if !input.state().halted => decls.push(decl),
                _ => {
                    assert!(input.state().halted, "a declaration fails only by halting");
                    input.rewind(start);
                }
            }
        }
    })
    .boxed()
}

fn resume(input: &mut Reader) {
    let mut index = here(input);
    let s = input.state();
    let error = s.errors.last().expect("a halt records an error").span.start;
    let starts_decl = |index| matches!(s.token(index), Func | Var | Const | Type) && s.starts_line(index);
    while s.token(index) != End && !(s.span(index).start > error && starts_decl(index)) {
        index += 1;
    }
    s.halted = false;
    s.loose_guards.clear();
    while here(input) < index {
        input.skip();
    }
}
