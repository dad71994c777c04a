//! `goesc explain`.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use goesc_analysis::Program;
use goesc_ir::FuncId;
use goesc_syntax::ast::{Decl, File};
use goesc_syntax::{FileId, Span};

use super::subject::{self, identity};
use super::{HARNESS, diff, test};
use crate::cli::Explain;
use crate::failure::Failure;
use crate::hunt::{Editor, Explanation, Gloss, Hunter, Question};
use crate::load::{Folder, GoFile, INLINE, PROGRAM_FILE, PackageMeta, is_source_file};
use crate::report::{self, Stream, drawing, explanations};
use crate::session::Session;

pub fn explain(mut arguments: Explain) -> Result<i32, Failure> {
    let (target, numbers) = split_position(&arguments.target);
    let is_file = is_source_file(target);
    if !is_file && !numbers.is_empty() {
        return Err(format!("{target} is not a Go file, so it has no line {}", numbers[0]).into());
    }
    if !numbers.is_empty() {
        arguments.build.gcflags.ask_for_decisions();
    }
    // With `-e`, a named file is one of that program's.
    let has_code = arguments.build.source.code.is_some() && target != INLINE;
    let within = arguments.within.as_deref().or(has_code.then_some(INLINE));
    let targets = [target.to_owned()];
    let session = subject::session(&[within.unwrap_or(target).to_owned()], arguments.build)?;
    let stats = arguments.measured.as_deref().map(diff::read).transpose()?;
    let measurements = Rc::new(stats.as_ref().map(explanations::measurements).unwrap_or_default());
    let (mut answers, mut glosses) = (Vec::new(), Vec::new());
    let mut ask = |mut program: Program, files: &[PathBuf]| -> Result<(), Failure> {
        let funcs = subject::analyse(&session, &mut program)?;
        let (mut hunter, mut editor) = (Hunter::new(&mut program), Editor::new(&session));
        hunter.measurements = measurements.clone();
        let files = files_among(&session, &hunter, files);
        let (mut found, phrases) = answer(&mut hunter, &funcs, &files, &numbers, target)?;
        glosses.extend(phrases);
        found.iter_mut().for_each(|answer| editor.add_edits(&mut hunter, answer));
        answers.extend(if arguments.json { found } else { hunter.condense(found) });
        Ok(())
    };
    if let Some(within) = within.filter(|&within| is_file && is_source_file(within)) {
        // The file may be on no disk.
        ask(named_program(&session, within)?, &[session.finder.identity(target)])?;
    } else {
        for (meta, folder) in test::packages(&session, &targets, &targets, false)? {
            let mut files: Vec<_> = subject::identities(&session, &folder).collect();
            let is_whole = session.finder.container().is_some()
                || folder.files.iter().chain(&folder.tests).any(|file| file.is_snippet);
            let mut program = match within {
                Some(within) => named_program(&session, within)?,
                None if is_file && !is_whole => program_around(&session, meta, folder)?,
                None => subject::check(&session, meta, folder)?,
            };
            if session.finder.archive() == Some(target) {
                if let Some(line) = numbers.first() {
                    return Err(
                        format!("{target} holds several files; name one, as in --in {target} FILE.go:{line}").into()
                    );
                }
                files = archived_files(&session, &Hunter::new(&mut program));
            }
            ask(program, &files)?;
        }
    }
    if arguments.json {
        return Stream::Stdout.write(explanations::json(&answers, &session.sources)).map(|()| 0);
    }
    let colour = drawing::has_colour(&io::stdout());
    let draw = |explanation| drawing::explanation(explanation, &session.sources, colour);
    let shown = if arguments.target == INLINE { PROGRAM_FILE } else { &arguments.target };
    let nothing = || report::printable(&format!("{shown}: nothing here uses the heap\n"));
    let drawn = if answers.is_empty() { nothing() } else { answers.iter().map(draw).collect() };
    Stream::Stdout.write(drawn + &drawing::glosses(&glosses, &session.sources))?;
    Ok(0)
}

/// Takes `:LINE` or `:LINE:COLUMN` off the end.
fn split_position(mut target: &str) -> (&str, Vec<u32>) {
    let mut numbers = Vec::new();
    while numbers.len() < 2
        && !Path::new(target).exists()
        && let Some((front, last)) = target.trim_end_matches(':').rsplit_once(':')
        && let Ok(number) = last.parse()
    {
        numbers.insert(0, number);
        target = front;
    }
    (target, numbers)
}

fn named_program<'a>(session: &'a Session, name: &str) -> Result<Program<'a>, Failure> {
    let targets = [name.to_owned()];
    let [(meta, mut folder)] = <[_; 1]>::try_from(test::packages(session, &targets, &targets, true)?)
        .map_err(|_| format!("--in {name} matches more than one package"))?;
    if folder.files.iter().any(|file| declares_main(session, file)) {
        folder = Folder { files: folder.files, ..Folder::default() };
    }
    subject::check(session, meta, folder)
}

/// The program that one file is part of: the working folder's if that uses it, or else its own package.
fn program_around<'a>(session: &'a Session, meta: PackageMeta, alone: Folder) -> Result<Program<'a>, Failure> {
    let file = subject::identities(session, &alone).next().expect("one file was named");
    let read = |folder: &Path, with_tests| {
        let folder = [folder.to_string_lossy().into_owned()];
        let (meta, folder) = test::packages(session, &folder, &folder, with_tests).ok()?.pop()?;
        let mains = folder.files.iter().filter(|file| declares_main(session, file)).count();
        Some((meta, folder, mains))
    };
    let is_its_package = |folder: &Folder| {
        let names = || folder.files.iter().map(GoFile::package);
        subject::identities(session, folder).any(|other| other == file) && names().min() == names().max()
    };
    let own = read(&meta.folder, alone.has_tests()).filter(|(_, folder, mains)| *mains < 2 && is_its_package(folder));
    // A folder with several `main` functions holds separate scripts, so the file is read alone.
    let Some((meta, folder, mains)) = own else { return subject::check(session, meta, alone) };
    if mains == 0
        && !alone.has_tests()
        && let Some((meta, folder, 1)) = read(Path::new("."), false)
        && let Ok(mut program) = session.quietly(|| subject::check(session, meta, folder))
        && !files_among(session, &Hunter::new(&mut program), std::slice::from_ref(&file)).is_empty()
    {
        return Ok(program);
    }
    subject::check(session, meta, folder)
}

fn declares_main(session: &Session, file: &GoFile) -> bool {
    let parse = || session.parser().parse_file(file.clone().add_to(&session.sources, ""));
    // A file that can't be parsed may well be another script.
    let has_main = |tree: &File| tree.decls.iter().any(Decl::is_main) && !tree.has_nothing_to_run();
    file.package() == "main" && parse().map_or(true, has_main)
}

fn files_among(session: &Session, hunter: &Hunter, wanted: &[PathBuf]) -> Vec<FileId> {
    hunter.files().iter().map(|file| file.id).filter(|&file| wanted.contains(&identity(session, file))).collect()
}

/// An archive's other packages count too, since they can't be named apart.
fn archived_files(session: &Session, hunter: &Hunter) -> Vec<PathBuf> {
    hunter.files().iter().map(|file| identity(session, file.id)).filter(|path| !path.ends_with(HARNESS)).collect()
}

fn answer(
    hunter: &mut Hunter,
    funcs: &[FuncId],
    files: &[FileId],
    numbers: &[u32],
    name: &str,
) -> Result<(Vec<Explanation>, Vec<Gloss>), String> {
    let files: Vec<_> = files.iter().map(|&file| hunter.sources().file(file)).collect();
    let first = files.first().ok_or(format!("{name} is not part of that program"))?;
    hunter.find_limits();
    let Some(&line) = numbers.first() else {
        let answers = Vec::from_iter(files.iter().flat_map(|file| hunter.answer(funcs, Question::File(file.span()))));
        // Silence would say that an article's generic function doesn't allocate.
        let snippets = hunter.files().into_iter().filter(|file| file.snippet.is_some() && answers.is_empty());
        let unused = snippets.flat_map(|file| file.decls).find_map(|decl| match decl {
            Decl::Func(func)
                if !func.name.name.is_blank() && func.body.is_some() && hunter.is_uninstantiated(funcs, func.pos) =>
            {
                Some(func.name.name)
            }
            _ => None,
        });
        return unused.map_or(Ok((answers, Vec::new())), |name| {
            Err(format!("{name} is generic and has no instance; add a call of it"))
        });
    };
    let line: Span = first.line_span(line).ok_or(format!("{name} has no line {line}"))?;
    let (mut answers, mut glosses) = (hunter.answer(funcs, Question::Line(line)), hunter.glosses(line));
    let is_at_column = |pos| line.contains(pos) && numbers.get(1) == Some(&first.physical_location(pos).column);
    if answers.iter().map(|answer| answer.pos).chain(glosses.iter().map(|gloss| gloss.pos)).any(is_at_column) {
        answers.retain(|answer| is_at_column(answer.pos));
        glosses.retain(|gloss| is_at_column(gloss.pos));
    }
    if answers.is_empty() && hunter.is_uninstantiated(funcs, line.start) {
        return Err(format!("{name}:{} is in generic code with no instance; name a program with --in", numbers[0]));
    }
    Ok((answers, glosses))
}
