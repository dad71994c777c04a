//! `goesc tool dump`: what goesc has made of some files, after one of its stages.

use bumpalo::Bump;
use goesc_analysis::Program;
use goesc_check::{Mode, TypeStyle};
use goesc_compiler::{Listing, step_names};
use goesc_syntax::{Lexer, SourceFile, Token};

use super::{build, subject};
use crate::cli::{Dump, Stage};
use crate::failure::Failure;
use crate::hunt::Outline;
use crate::report::Stream;
use crate::report::text::{WIDTH, clip};
use crate::session::Session;

pub fn dump(Dump { stage, after, compile }: Dump) -> Result<i32, Failure> {
    let session = build::compiler_session(&compile)?;
    let mut program = build::check_bare_files(&session, &compile)?;
    let root = program.root();
    let files = program.checker().files(root);
    let text: String = match stage {
        Stage::Tokens => files.iter().map(|file| tokens(&session.sources.file(file.id))).collect(),
        Stage::Types => files.iter().map(|file| types(&program, &Outline::of(file))).collect(),
        Stage::Ir => ir(&session, &mut program)?,
        Stage::Graph => graphs(&session, &mut program, after)?,
    };
    Stream::Stdout.write(text).map(|()| 0)
}

/// A line for each line of source that has tokens.
fn tokens(file: &SourceFile) -> String {
    let arena = Bump::new();
    let mut lexer = Lexer::new(&arena, file, file.span()).expect("the file has been parsed");
    let all = std::iter::repeat_with(|| lexer.next_token()).take_while(|&(token, _)| token != Token::End);
    let all: Vec<_> = all.map(|(token, span)| (file.physical_location(span.start).line, token)).collect();
    let line = |tokens: &[(u32, Token)]| {
        let names: String = tokens.iter().map(|(_, token)| format!(" {token:?}")).collect();
        format!("{}:{}:{names}\n", file.name, tokens[0].0)
    };
    all.chunk_by(|a, b| a.0 == b.0).map(line).collect()
}

/// A line for each expression, after those of its operands.
fn types(program: &Program, outline: &Outline) -> String {
    let (info, sources) = (&program.checker().info, program.sources());
    let mut text = String::new();
    for &(node, span) in &outline.expressions {
        let mode = info.mode(node);
        if !matches!(mode, Mode::Invalid | Mode::Builtin | Mode::NoValue) {
            let ty = program.types().display(info.type_of(node), TypeStyle::Error(program.root()));
            let source = clip(&sources.text(span), WIDTH / 2);
            text += &format!("{}: {source}: {ty} ({mode:?})\n", sources.location(span.start));
        }
    }
    text
}

fn ir(session: &Session, program: &mut Program) -> Result<String, Failure> {
    let funcs = subject::analyse(session, program)?;
    // A function's dump includes its closures.
    let declared = funcs.into_iter().filter(|&func| program.ir().funcs[func].parent.is_none());
    Ok(declared.map(|func| program.ir().dump(program.types(), func) + "\n").collect())
}

fn graphs(session: &Session, program: &mut Program, mut steps: Vec<String>) -> Result<String, Failure> {
    if steps.is_empty() {
        steps.extend(step_names().map(str::to_owned));
    }
    let funcs = subject::analyse(session, program)?;
    Listing::Graphs(&steps).of(program, &funcs).map_err(|errors| session.refuse(errors))
}
