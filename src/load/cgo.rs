//! Rewrites a package whose every file imports "C", so that it loads, and fails only where C would run.
//!
//! A function that mentions C gets a body that panics, and each C type gets a Go type to stand for it. Lines keep their
//! numbers. Gives up: at a constant or a variable that takes its value from C. Its file keeps the import, which is an error.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use goesc_syntax::{DeclKind, FileId, Lexer, Parser, SkimmedDecl, Span, Token};

use super::GoFile;

/// What cgo makes of C's numeric types on linux/amd64. Any other type is opaque.
const NUMBERS: [(&str, &[&str]); 10] = [
    ("int8", &["char", "schar", "int8_t"]),
    ("int16", &["short", "int16_t"]),
    ("int32", &["int", "int32_t"]),
    ("int64", &["long", "longlong", "int64_t", "ssize_t", "intptr_t"]),
    ("uint8", &["uchar", "uint8_t"]),
    ("uint16", &["ushort", "uint16_t"]),
    ("uint32", &["uint", "uint32_t"]),
    ("uint64", &["ulong", "ulonglong", "uint64_t", "size_t", "uintptr_t"]),
    ("float32", &["float"]),
    ("float64", &["double"]),
];

/// `qualifier.name`.
struct Mention {
    qualifier: String,
    name: String,
    span: Span,
    /// A `=` comes before it in its spec.
    follows_assignment: bool,
}

/// The new text for each range of a file, by its start.
type Edits = BTreeMap<usize, (Range<usize>, String)>;

pub fn do_without_c(files: &mut [GoFile]) {
    let mut types = BTreeSet::new();
    for file in &mut *files {
        // A file that can't be skimmed stays as it is, for the checker to report.
        let edits = file.with_parser(|parser, id| plan(parser, id, &mut types)).unwrap_or_default();
        edits.into_values().rev().for_each(|(range, text)| _ = file.bytes.splice(range, text.into_bytes()));
    }
    for name in types {
        let number = NUMBERS.iter().find(|(_, names)| names.contains(&name.as_str()));
        let definition = number.map_or("struct{ _ uintptr }", |(ty, _)| ty);
        files[0].bytes.extend(format!("\ntype C_{name} {definition}\n").into_bytes());
    }
}

fn plan(parser: &Parser, id: FileId, types: &mut BTreeSet<String>) -> Option<Edits> {
    let (file, skimmed) = (parser.sources().file(id), parser.skim_file(id).ok()?);
    let mut edits = Edits::new();
    let mut replace = |span: Span, text: &str| {
        let range = file.range(span);
        let lines = file.bytes()[range.clone()].iter().filter(|&&byte| byte == b'\n').count();
        edits.insert(range.start, (range, format!("{text}{}", "\n".repeat(lines))));
    };
    let (mut kept, mut dropped) = (BTreeSet::new(), BTreeSet::new());
    for decl in skimmed.decls {
        let mut mentions = mentions(parser, decl)?;
        let is_in_body = |mention: &Mention| decl.body.is_some_and(|body| body.contains(mention.span.start));
        let needed = mentions.iter().find(|mention| mention.qualifier == "C" && is_in_body(mention));
        if let (Some(needed), Some(body)) = (needed, decl.body) {
            replace(body, &format!("{{ panic(\"this function needs C.{}, and goesc has no cgo\") }}", needed.name));
            dropped.extend(mentions.extract_if(.., |mention| is_in_body(mention)).map(|mention| mention.qualifier));
        }
        for Mention { qualifier, name, span, follows_assignment } in mentions {
            if qualifier == "C" && (decl.kind == DeclKind::Type || !follows_assignment) {
                replace(span, &format!("C_{name}"));
                types.insert(name);
            } else {
                kept.insert(qualifier);
            }
        }
    }
    for import in skimmed.imports {
        let name = import.name.map_or(import.path.rsplit('/').next()?, |name| name.name.as_str());
        let span = import.name.map_or(import.path_span, |name| name.span().to(import.path_span));
        match import.path {
            _ if kept.contains(name) => {}
            "C" => replace(span, "_ \"unsafe\""),
            path if dropped.contains(name) => replace(span, &format!("_ {path:?}")),
            _ => {}
        }
    }
    Some(edits)
}

fn mentions(parser: &Parser, decl: &SkimmedDecl) -> Option<Vec<Mention>> {
    let file = parser.sources().file(decl.file);
    let mut lexer = Lexer::new(parser.arena(), &file, decl.span).ok()?;
    let tokens = std::iter::repeat_with(|| lexer.next_token()).take_while(|&(token, _)| token != Token::End);
    let (tokens, mut mentions, mut follows_assignment) = (Vec::from_iter(tokens), Vec::new(), false);
    for window in tokens.windows(4) {
        let starts_spec = window[0].0 == Token::Semicolon && decl.kind == DeclKind::Const;
        follows_assignment = window[0].0 == Token::Assign || follows_assignment && !starts_spec;
        if let &[(before, _), (Token::Name, qualifier), (Token::Dot, _), (Token::Name, name)] = window
            && before != Token::Dot
        {
            let span = qualifier.to(name);
            let [qualifier, name] = [qualifier, name].map(|span| parser.sources().text(span));
            mentions.push(Mention { qualifier, name, span, follows_assignment });
        }
    }
    Some(mentions)
}
