//! The edits that `goesc explain` offers.
//!
//! Each file in `edits` has functions called `case…`, and marks lines in them or in the helpers above them.
//! `// edit: WORDS` asks for an edit with those words. With it the case must give the same result, and allocate less.
//! `// no edit` asks for none, and `// no edit: WORDS` for advice with those words. `measured` passes the statistics of a run.

use std::fs;
use std::process::Command;

use regex_lite::Regex;
use serde_json::Value;

use crate::{Ran, Scratch};

const DRIVER: &str = r#"package main

import (
	"os"
	"runtime"
)

func hash(text string) (sum int) {
	for i := range len(text) {
		sum = sum*31 + int(text[i])
	}
	return sum
}

func main() {
	step, sum := cases[os.Args[1]], 0
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range 400 {
		sum = sum*7 + step(i)
	}
	runtime.ReadMemStats(&after)
	println(sum, after.Mallocs-before.Mallocs)
}
"#;

/// Runs one case, and returns its result and how many objects it made.
type Runner = fn(&Scratch, &str) -> (i64, i64);

fn under_goesc(scratch: &Scratch, case: &str) -> (i64, i64) {
    figures(&scratch.goesc(&["run", "--lifetimes", "--stats-json=stats.json", ".", case]))
}

fn under_go(scratch: &Scratch, case: &str) -> (i64, i64) {
    under_goesc(scratch, case);
    let go = |tool: &str, arguments: &[&str]| {
        let mut command = Command::new(tool);
        command.args(arguments).current_dir(scratch.path(""));
        Ran::of(command, "")
    };
    go("gofmt", &["-d", "cases.go"]).prints("");
    figures(&go("go", &["run", ".", case]))
}

fn figures(ran: &Ran) -> (i64, i64) {
    let (result, objects) = ran.says(0, &[]).stderr.lines().next().unwrap().split_once(' ').unwrap();
    (result.parse().unwrap(), objects.parse().unwrap())
}

/// Applies a unified diff of one file, whose old lines must all be where it says.
pub fn patched(text: &str, diff: &str) -> String {
    let (old, mut new, mut next) = (Vec::from_iter(text.split_inclusive('\n')), String::new(), 0);
    let diff = diff.replace("\n\\ No newline at end of file\n", "\0");
    for line in diff.split_inclusive(['\n', '\0']).skip(2).map(|line| line.trim_end_matches('\0')) {
        match line.split_at(1) {
            ("@", rest) => {
                let start = rest[3..].split([',', ' ']).next().unwrap().parse::<usize>().unwrap() - 1;
                new.extend(old[next..start].iter().copied());
                next = start;
            }
            ("+", added) => new += added,
            (sign, kept) => {
                assert_eq!(old[next], kept, "{diff}");
                new += if sign == " " { kept } else { "" };
                next += 1;
            }
        }
    }
    new + &old[next..].concat()
}

fn explained(scratch: &Scratch, arguments: &[&str]) -> Vec<Value> {
    let ran = scratch.goesc(&[&["explain", "--json"], arguments].concat());
    serde_json::from_str(&ran.says(0, &[]).stdout).unwrap()
}

fn listed(answers: &[Value], field: &str) -> Vec<Value> {
    let mut all = Vec::new();
    for item in answers.iter().flat_map(|answer| answer[field].as_array().unwrap()) {
        all.extend((!all.contains(item)).then(|| item.clone()));
    }
    all
}

fn check_file(name: &str, run: Runner) {
    let source = fs::read_to_string(format!("{}/tests/cli/edits/{name}.go", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (mark, case) =
        (Regex::new("// (measured )?(no )?edit(?:: (.*))?").unwrap(), Regex::new(r"(?m)^func (case\w+)").unwrap());
    let cases: String = case.captures_iter(&source).map(|found| format!("\"{0}\": {0}, ", &found[1])).collect();
    let driver = format!("{DRIVER}\nvar cases = map[string]func(int) int{{{cases}}}\n");
    let scratch = Scratch::new(&[("go.mod", "module cases\n\ngo 1.26\n"), ("main.go", &driver)]);
    let mut faults = Vec::new();
    for found in mark.captures_iter(&source) {
        let before = &source[..found.get(0).unwrap().start()];
        let case = &case.captures_at(&source, before.rfind("\nfunc ").unwrap()).unwrap()[1];
        let (line, words) = (format!("cases.go:{}", before.lines().count()), found.get(3).map_or("", |it| it.as_str()));
        scratch.write("cases.go", &source);
        let wants_edit = found.get(2).is_none();
        let original = (wants_edit || found.get(1).is_some()).then(|| run(&scratch, case));
        let answers = explained(
            &scratch,
            &Vec::from_iter(found.get(1).map(|_| "--measured=stats.json").into_iter().chain([&*line])),
        );
        let edits = listed(&answers, "edits");
        let has_words = |text: &Value| text.as_str().unwrap().contains(words);
        let is_right = match wants_edit {
            true => edits.iter().any(|edit| has_words(&edit["summary"])),
            false => {
                let allocates = !listed(&answers, "routes").is_empty();
                allocates && edits.is_empty() && (words.is_empty() || listed(&answers, "advice").iter().any(has_words))
            }
        };
        if !is_right {
            faults.push(format!(
                "{case} wants `{}`, and gets\n{}",
                &found[0],
                scratch.goesc(&["explain", &line]).stdout
            ));
            continue;
        }
        for diff in edits.iter().map(|edit| edit["diff"].as_str().unwrap()) {
            scratch.write("cases.go", &patched(&source, diff));
            let (old, new) = (original.unwrap(), run(&scratch, case));
            if new.0 != old.0 || new.1 + 100 > old.1 {
                faults.push(format!("{case} goes from {old:?} to {new:?} with\n{diff}"));
            }
        }
    }
    assert!(faults.is_empty() && mark.is_match(&source), "{}", faults.join("\n"));
}

macro_rules! files {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check_file(stringify!($name), under_goesc);
        })*

        /// Go's own count must fall too, and gofmt must find nothing to change.
        mod with_go {
            $(#[test]
            #[ignore = "needs Go"]
            fn $name() {
                crate::libraries::show_go();
                super::check_file(stringify!($name), super::under_go);
            })*

            #[test]
            #[ignore = "needs Go"]
            fn packages_that_only_go_has() {
                crate::libraries::show_go();
                super::check_file("with_go/library", super::under_go);
            }
        }
    };
}

files!(formatting, text, capacity, hoisting, by_value, branch, library, reuse);

const LABEL: &str = "package main

import \"fmt\"

func label(name string, n int) string {
	if n > 0 {
		return fmt.Sprintf(\"%d:%d:%s\", n, -n, name)
	}
	return name
}

func main() {
	for n := range 9 {
		println(label(\"a\", n))
	}
}
";

#[test]
fn an_edit_is_written_as_its_file_is() {
    let edited = |source: &str| {
        let edits = listed(&explained(&Scratch::new(&[("main.go", source)]), &["main.go:7"]), "edits");
        patched(source, edits[0]["diff"].as_str().unwrap())
    };
    let clean = edited(LABEL);
    assert!(clean.contains("import \"strconv\"\n") && !clean.contains("fmt"), "{clean}");
    let savers: [fn(&str) -> String; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\t', "  "),
        |text| text.trim_end().to_owned(),
    ];
    for save in savers {
        assert_eq!(edited(&save(LABEL)), save(&clean));
    }
}

#[test]
fn a_snippet_gets_edits_in_its_functions_and_among_its_statements() {
    let source = r#"name, n := os.Args[1], 300 + len(os.Args)
func tag(name string, id int) string { return fmt.Sprintf("%s#%d", name, id) }
println(tag(name, n), fmt.Sprint(name, n))
"#;
    let scratch = Scratch::new(&[]);
    for line in ["main.go:2", "main.go:3"] {
        scratch.write("main.go", source);
        let edits = listed(&explained(&scratch, &["-gcflags=-l", line]), "edits");
        scratch.write("main.go", &patched(source, edits[0]["diff"].as_str().unwrap()));
        assert!(scratch.read("main.go").contains("strconv.Itoa"));
        scratch.goesc(&["run", "main.go", "n"]).says(0, &["n#302 n302"]);
    }
}

#[test]
fn an_edit_says_if_it_needs_a_later_go_than_the_module_does() {
    let source = "package main\n\nimport \"strings\"\n\nvar text string\n\nfunc main() { println(strings.Split(text, \",\")[0]) }\n";
    let says = |version: u32| {
        let scratch = Scratch::new(&[("go.mod", &format!("module old\n\ngo 1.{version}\n")), ("main.go", source)]);
        scratch.goesc(&["explain", "main.go:7"]).says(0, &["strings.Cut"]).stdout.contains("Go 1.18 or later")
    };
    assert_eq!([says(17), says(18)], [true, false]);
}

#[test]
fn a_signature_stays_if_code_that_was_not_checked_may_depend_on_it() {
    let has_edit = |name: &str, test: &str, flags: &[&str]| {
        let source = format!(
            "package shapes\n\ntype point struct{{ x int }}\n\n//go:noinline\nfunc {name}(x int) *point {{ return &point{{x}} }}\n\n\
             func Twice(x int) int {{ return 2 * {name}(x).x }}\n"
        );
        let test = format!("package shapes\n\n{test}\n");
        let scratch =
            Scratch::new(&[("go.mod", "module shapes\n\ngo 1.26\n"), ("a.go", &source), ("a_test.go", &test)]);
        !listed(&explained(&scratch, &[flags, &["a.go:6"]].concat()), "edits").is_empty()
    };
    assert!(has_edit("at", "", &[]));
    assert!(!has_edit("At", "", &[]));
    assert!(!has_edit("at", "var one = at(1).x", &[]));
    assert!(has_edit("at", "var one = at(1).x", &["--in=."]));
    assert!(!has_edit("at", "var maker = at", &["--in=."]));
}

#[test]
fn a_signature_in_an_archive_stays_if_an_unchecked_file_there_may_depend_on_it() {
    let has_edit = |other: &str| {
        let archive = format!(
            "-- main.go --\npackage main\n\ntype point struct{{ x int }}\n\n//go:noinline\n\
             func at(x int) *point {{ return &point{{x}} }}\n\nfunc main() {{ println(at(1).x) }}\n\
             -- other_windows.go --\npackage main\n\n{other}\n"
        );
        let scratch = Scratch::new(&[("a.txtar", &archive)]);
        !listed(&explained(&scratch, &["--in=a.txtar", "main.go:6"]), "edits").is_empty()
    };
    assert!(has_edit(""));
    assert!(!has_edit("var maker func(int) *point = at"));
}

#[test]
fn the_page_has_the_same_edit_and_no_file_is_changed() {
    let scratch = Scratch::new(&[("main.go", LABEL)]);
    scratch.goesc(&["run", "--html=page.html", "main.go"]).says(0, &[]);
    let edits = listed(&explained(&scratch, &["main.go:7"]), "edits");
    assert!(scratch.read("page.html").contains(&edits[0]["diff"].to_string().replace('<', "\\u003c")));
    assert_eq!(scratch.read("main.go"), LABEL);
}
