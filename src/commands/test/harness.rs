//! Finds a package's tests, and writes the main package that runs them.

use goesc_analysis::Program;
use goesc_check::{LATEST_VERSION, Origin, quote};
use goesc_syntax::ast::{Decl, FuncDecl};
use goesc_syntax::{Diagnostic, FileId, Parser, SourceFile, Span};

use crate::failure::Failure;
use crate::load::{Folder, GoFile, Library, Package, PackageMeta, has_test_prefix};
use crate::session::Session;

/// The name of the file that is written here, which is on no disk.
pub const HARNESS: &str = "_testmain.go";

/// A function's prefix, the type in `testing` that it takes, and the type that lists it for `testing.MainStart`.
const KINDS: [(&str, &str, &str); 4] = [
    ("Test", "T", "InternalTest"),
    ("Benchmark", "B", "InternalBenchmark"),
    ("Fuzz", "F", "InternalFuzzTarget"),
    ("Example", "", "InternalExample"),
];

#[derive(Default)]
struct Harness {
    imports: String,
    /// For each of [`KINDS`], the Go source of the elements of its list.
    lists: [String; KINDS.len()],
    test_main: Option<String>,
}

/// The program that tests the package in `folder`.
pub fn check<'a>(session: &'a Session, meta: &PackageMeta, folder: Folder) -> Result<Program<'a>, Failure> {
    let (mut imports, mut harness, mut subjects) = (session.imports(), Harness::default(), Vec::new());
    let parser = session.parser();
    // A dependency under test is checked whole, like the user's own code. Go's library is known to compile.
    let meta = &PackageMeta {
        origin: if session.finder.is_standard(meta) { meta.origin } else { Origin::User },
        ..meta.clone()
    };
    let external = PackageMeta { import_path: format!("{}_test", meta.import_path), ..meta.clone() };
    let internal_files = folder.files.into_iter().chain(folder.tests).collect();
    for (alias, meta, files) in
        [("internal", meta.clone(), internal_files), ("external", external, folder.external_tests)]
    {
        if files.is_empty() {
            continue;
        }
        let source = imports.supply(Package { meta, files })?;
        let mut is_used = false;
        let may_have_tests = |file: &SourceFile| file.may_be_snippet || file.name.as_str().ends_with("_test.go");
        for &file in source.files.iter().filter(|&&file| may_have_tests(&session.sources.file(file))) {
            is_used |= harness.add_file(parser, file, alias).map_err(|errors| session.refuse(errors))?;
        }
        harness.imports +=
            &format!("import {} {}\n", if is_used { alias } else { "_" }, go_string(source.path.as_str()));
        subjects.push(source.path);
    }
    imports.tested_path = meta.import_path.clone();
    let source = match session.finder.library() {
        Library::Go => harness.for_gos_library(&meta.import_path, &session.finder.module_path(meta)),
        Library::Builtin => harness.for_built_in_library(),
    };
    let files = vec![GoFile::new(meta.folder.join(HARNESS), source.into_bytes())];
    let meta = PackageMeta { origin: Origin::User, version: LATEST_VERSION, ..meta.clone() };
    let root = imports.add_test_main(Package { meta, files })?;
    let mut program = session.check_source(imports, root, Some(&subjects))?;
    program.mark_as_harness(&subjects).map_err(|errors| session.refuse(errors))?;
    Ok(program)
}

fn go_string(text: &str) -> String {
    quote(text.as_bytes())
}

impl Harness {
    /// Lists the file's tests, benchmarks and examples, and returns whether it has any.
    fn add_file(&mut self, parser: &Parser, file: FileId, alias: &str) -> Result<bool, Vec<Diagnostic>> {
        let mut found = false;
        for decl in parser.parse_file(file)?.decls {
            if let Decl::Func(func @ FuncDecl { receiver: None, .. }) = decl {
                found |= self.add_func(parser, func, alias).map_err(|error| vec![error])?;
            }
        }
        Ok(found)
    }

    fn add_func(&mut self, parser: &Parser, func: &FuncDecl, alias: &str) -> Result<bool, Diagnostic> {
        let name = func.name.name.as_str();
        let Some(kind) = KINDS.iter().position(|&(prefix, ..)| has_test_prefix(name, prefix)) else { return Ok(false) };
        let takes = |wanted: &str| {
            let ty = match func.signature.params {
                [] => String::new(),
                [param] if param.names.len() <= 1 => parser.sources().text(param.ty.span),
                _ => return false,
            };
            ty.rsplit(['.', '*']).next() == Some(wanted)
                && func.signature.results.is_empty()
                && func.type_params.is_empty()
        };
        let details = match KINDS[kind].1 {
            _ if name == "TestMain" && takes("M") => {
                self.test_main = Some(format!("{alias}.{name}"));
                return Ok(true);
            }
            // An example that states no output is only compiled.
            "" => match func.body.filter(|_| takes("")).and_then(|body| stated_output(parser, body.span)) {
                Some((output, unordered)) => format!(", {}, {unordered}", go_string(&output)),
                None => return Ok(false),
            },
            wanted if takes(wanted) => String::new(),
            wanted => {
                let signature = format!("func {name}({} *testing.{wanted})", wanted.to_lowercase());
                return Err(Diagnostic::new(
                    func.name.span(),
                    format!("wrong signature for {name}, must be: {signature}"),
                ));
            }
        };
        self.lists[kind] += &format!("\t\t{{\"{name}\", {alias}.{name}{details}}},\n");
        Ok(true)
    }

    fn for_gos_library(&self, import_path: &str, module_path: &str) -> String {
        let (import_path, module_path) = (go_string(import_path), go_string(module_path));
        let setup = format!("testdeps.ImportPath, testdeps.ModulePath = {import_path}, {module_path}\n\t");
        // A `TestMain` that returns leaves the status in a private field.
        let status = "int(reflect.ValueOf(m).Elem().FieldByName(\"exitCode\").Int())";
        self.source(&["reflect", "testing/internal/testdeps"], &setup, "testdeps.TestDeps{}", status)
    }

    fn for_built_in_library(&self) -> String {
        self.source(&["internal/testrun"], "", "nil", "testrun.Status")
    }

    fn source(&self, packages: &[&str], setup: &str, dependencies: &str, status: &str) -> String {
        let list = |((.., ty), list): (&(_, _, &str), &String)| format!(", []testing.{ty}{{\n{list}\t}}");
        let lists: String = KINDS.iter().zip(&self.lists).map(list).collect();
        let run = self.test_main.as_ref().map_or("m.Run()".to_owned(), |test_main| format!("{test_main}(m)"));
        let standard: String =
            ["os", "testing"].iter().chain(packages).map(|path| format!("import \"{path}\"\n")).collect();
        let subjects = &self.imports;
        format!(
            "package main\n\n{standard}{subjects}\n\
             func main() {{\n\t{setup}m := testing.MainStart({dependencies}{lists})\n\t{run}\n\tos.Exit({status})\n}}\n"
        )
    }
}

/// What follows `Output:` in the last run of comments in an example's body, and whether it is `Unordered output:`.
fn stated_output(parser: &Parser, body: Span) -> Option<(String, bool)> {
    let (sources, comments) = (parser.sources(), parser.comments(body));
    let ends_code = |comment: Span| {
        let before = sources.text(Span::new(body.start, comment.start));
        !before.trim_end_matches([' ', '\t']).ends_with('\n')
    };
    let are_adjacent = |&first: &Span, &second: &Span| {
        let gap = sources.text(Span::new(first.end, second.start));
        gap.trim().is_empty() && gap.matches('\n').count() <= usize::from(!ends_code(first))
    };
    let mut lines = Vec::new();
    for &comment in comments.chunk_by(are_adjacent).next_back()? {
        let text = sources.text(comment);
        let inside = text.strip_prefix("// ").or(text.strip_prefix("//")).unwrap_or_else(|| &text[2..text.len() - 2]);
        lines.extend(inside.split('\n').map(|line| line.trim_end().to_owned()));
    }
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    let text = lines.join("\n");
    let (label, output) = text.trim_start().split_once(':')?;
    let unordered = label.eq_ignore_ascii_case("unordered output");
    let output = output.trim().lines().flat_map(|line| [line, "\n"]).collect();
    (unordered || label.eq_ignore_ascii_case("output")).then_some((output, unordered))
}
