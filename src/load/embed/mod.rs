//! `//go:embed`, done on source text: the variable gets an initialiser, and a generated file holds the data.
//!
//! No line or column of the user's text moves. A directive that is misused is left for the checker to report.

mod glob;
mod matching;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use bumpalo::Bump;
use goesc_syntax::ast::{Decl, Directive, ExprKind, VarSpec};
use goesc_syntax::limits::MAX_FILE_BYTES;
use goesc_syntax::{Parser, SourceMap, literal};

use super::folder::GoFile;

/// The most data for one variable. A byte may become `\xff` in the generated file, which must fit the limit for source.
const MAX_BYTES: usize = MAX_FILE_BYTES / 4 - (1 << 20);

/// Expands the directives in `files`, which are one package.
pub fn expand(files: &mut Vec<GoFile>) -> Result<(), String> {
    let mut generated = Vec::new();
    for file in files.iter_mut().filter(|file| memchr::memmem::find(&file.bytes, b"//go:embed").is_some()) {
        expand_file(file, &mut generated)?;
    }
    files.append(&mut generated);
    Ok(())
}

fn expand_file(file: &mut GoFile, generated: &mut Vec<GoFile>) -> Result<(), String> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let id = file.clone().add_to(&sources, &file.path.to_string_lossy());
    let Ok(tree) = Parser::new(&arena, &sources).parse_file(id) else { return Ok(()) };
    if tree.imports.iter().all(|import| import.path != "embed") {
        return Ok(());
    }
    let (source, folder) = (sources.file(id), file.path.parent().unwrap_or(Path::new("")));
    let specs = tree.decls.iter().flat_map(|decl| if let Decl::Var(specs) = decl { *specs } else { &[] });
    // Last first, so that an insertion moves nothing that is still to be edited.
    for spec in specs.rev() {
        let directives: Vec<_> = spec.directives.iter().filter(|directive| directive.name == "go:embed").collect();
        let (VarSpec { names: [_], ty: Some(ty), values: [], .. }, [first, ..]) = (spec, &directives[..]) else {
            continue;
        };
        let is_tree = match ty.kind {
            ExprKind::Selector { name, .. } => name.name == "FS",
            ExprKind::Name(name) => name == "FS",
            _ => false,
        };
        let data = contents(folder, &directives, is_tree)
            .map_err(|problem| format!("{}: {problem}", sources.location(first.span.start)))?;
        let (constant, ty) = (format!("_goescEmbedded{}", generated.len()), sources.text(ty.span));
        let value =
            if is_tree { format!(" = {ty}{{}}.WithFiles({constant})") } else { format!(" = ({ty})({constant})") };
        let end = source.offset(spec.span.end);
        file.bytes.splice(end..end, value.bytes());
        for directive in directives {
            file.bytes[source.offset(directive.span.start) + "//go".len()] = b' ';
        }
        let bytes = format!("package {}\n\nconst {constant} = \"{}\"\n", tree.package.name, escape(&data)).into_bytes();
        generated.push(GoFile::new(folder.join(format!("{constant}.go")), bytes));
    }
    Ok(())
}

/// One file's bytes; or for a tree, each file as its name, a NUL, its length, a NUL and its bytes.
fn contents(folder: &Path, directives: &[&Directive], is_tree: bool) -> Result<Vec<u8>, String> {
    let mut paths = BTreeSet::new();
    for directive in directives {
        for pattern in patterns(directive.arguments)? {
            paths.extend(matching::files(folder, &pattern).map_err(|problem| format!("pattern {pattern}: {problem}"))?);
        }
    }
    if !is_tree && paths.len() > 1 {
        return Err("invalid go:embed: multiple files for a string or []byte".to_owned());
    }
    let mut data = Vec::new();
    for path in paths {
        let bytes = GoFile::read(&path)?.bytes;
        if is_tree {
            data.extend(format!("{}\0{}\0", path.strip_prefix(folder).unwrap_or(&path).display(), bytes.len()).bytes());
        }
        data.extend(bytes);
        if data.len() > MAX_BYTES {
            return Err(format!("embedded files too large: the limit is {} MB for one variable", MAX_BYTES >> 20));
        }
    }
    Ok(data)
}

/// Patterns are separated by spaces, and may be quoted as Go strings.
fn patterns(arguments: &str) -> Result<Vec<String>, String> {
    let (mut patterns, mut rest) = (Vec::new(), arguments);
    while !rest.is_empty() {
        let length = match rest.starts_with(['"', '`']) {
            true => literal::string_length(rest).ok_or(format!("invalid quoted string in //go:embed: {rest}"))?,
            false => rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        let word = &rest[..length];
        let bytes = if word.starts_with(['"', '`']) { literal::string(word) } else { word.as_bytes().into() };
        patterns.push(String::from_utf8_lossy(&bytes).into_owned());
        rest = rest[length..].trim_start();
    }
    if patterns.is_empty() { Err("usage: //go:embed pattern...".to_owned()) } else { Ok(patterns) }
}

/// The inside of a Go string literal.
fn escape(data: &[u8]) -> String {
    let mut text = String::with_capacity(data.len());
    for &byte in data {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => write!(text, "\\x{byte:02x}").expect("a string takes any text"),
        }
    }
    text
}
