//! The choice of a standard library, and its index. The installation here is a made-up one, of a few small packages.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::{Ran, Scratch};

const PROGRAM: &str = "package main\n\nimport \"greeting\"\n\nfunc main() { println(greeting.Text()) }\n";
const GREETING: &str =
    "package greeting\n\nimport \"names\"\n\nfunc Text() string { return \"hello \" + names.First }\n";
const NAMES: &str = "package names\n\nvar First = \"ada\"\n";

fn install(scratch: &Scratch, root: &str, version: &str) {
    scratch.write(&format!("{root}/VERSION"), version);
    scratch.write(&format!("{root}/src/unsafe/unsafe.go"), "package unsafe\n");
    scratch.write(&format!("{root}/src/greeting/greeting.go"), GREETING);
    scratch.write(&format!("{root}/src/names/names.go"), NAMES);
}

fn with_go() -> Scratch {
    let scratch = Scratch::new(&[("main.go", PROGRAM)]).with_folder("GOROOT", "go");
    install(&scratch, "go", "go1.26.1\n");
    scratch
}

fn index_of(scratch: &Scratch) -> PathBuf {
    scratch.goesc(&["env", "GOESC_LIBRARY"]).stdout.trim_end().into()
}

#[track_caller]
fn greets(ran: Ran, name: &str) {
    assert_eq!((ran.status, ran.stderr), (0, format!("hello {name}\n")));
}

#[test]
fn the_index_is_made_once() {
    let scratch = with_go();
    greets(scratch.goesc(&["main.go"]), "ada");
    let made = || fs::metadata(index_of(&scratch)).unwrap().modified().unwrap();
    let first = made();
    greets(scratch.goesc(&["main.go"]), "ada");
    assert_eq!(made(), first);
    assert!(index_of(&scratch).starts_with(scratch.path(".cache/goesc")));
}

#[test]
fn a_change_to_the_library_shows_at_once() {
    let scratch = with_go();
    greets(scratch.goesc(&["main.go"]), "ada");
    scratch.write("go/src/names/names.go", &NAMES.replace("ada", "grace"));
    greets(scratch.goesc(&["main.go"]), "grace");
    scratch.write("go/src/names/more.go", "package names\n\nfunc init() { First = \"edsger\" }\n");
    greets(scratch.goesc(&["main.go"]), "edsger");
}

#[test]
fn a_damaged_index_is_made_again() {
    let scratch = with_go();
    let path = index_of(&scratch);
    let whole = fs::read(&path).unwrap();
    for at in (0..whole.len()).step_by(whole.len() / 12) {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x55;
        for damaged in [&flipped, &whole[..at]] {
            fs::write(&path, damaged).unwrap();
            greets(scratch.goesc(&["main.go"]), "ada");
            assert_eq!(fs::read(index_of(&scratch)).unwrap(), whole, "at {at}");
        }
    }
}

#[test]
fn runs_may_race_to_make_it() {
    let scratch = with_go();
    let start = |_| scratch.command(&["main.go"]).stderr(Stdio::piped()).spawn().unwrap();
    for child in (0..8).map(start).collect::<Vec<_>>() {
        assert_eq!(child.wait_with_output().unwrap().stderr, b"hello ada\n");
    }
    assert_eq!(fs::read_dir(scratch.path(".cache/goesc")).unwrap().count(), 1);
}

#[test]
fn with_no_place_for_it_goesc_still_runs() {
    let scratch = with_go().with_folder("XDG_CACHE_HOME", "main.go/cache");
    greets(scratch.goesc(&["main.go"]), "ada");
    scratch.goesc(&["env", "GOESC_STD", "GOESC_LIBRARY"]).prints("go\n\n");
}

#[test]
fn a_copy_serves_a_machine_with_no_go() {
    let (first, second) = (with_go(), Scratch::new(&[("main.go", PROGRAM)]).with_folder("GOESC_LIBRARY", "copy"));
    let whole = fs::read(index_of(&first)).unwrap();
    drop(first);
    fs::write(second.path("copy"), &whole).unwrap();
    greets(second.goesc(&["main.go"]), "ada");
    fs::write(second.path("copy"), &whole[..whole.len() - 1]).unwrap();
    assert!(second.goesc(&["main.go"]).stderr.contains("GOESC_LIBRARY is damaged"));
}

#[test]
fn a_file_that_is_no_index_is_refused_and_kept() {
    for scratch in [with_go(), Scratch::new(&[("main.go", PROGRAM)])] {
        let scratch = scratch.with_folder("GOESC_LIBRARY", "main.go");
        assert!(scratch.goesc(&["main.go"]).stderr.contains("is not an index of Go's library"));
        assert_eq!(scratch.read("main.go"), PROGRAM);
    }
}

#[test]
fn a_tag_that_the_library_mentions_counts() {
    let scratch = with_go();
    scratch.write(
        "go/src/names/tagged.go",
        "//go:build formal\n\npackage names\n\nfunc init() { First = \"countess\" }\n",
    );
    greets(scratch.goesc(&["run", "main.go"]), "ada");
    greets(scratch.goesc(&["run", "-tags=formal", "main.go"]), "countess");
}

#[test]
fn a_faulty_package_spoils_no_other() {
    let scratch = with_go();
    scratch.write("go/src/broken/broken.go", "package broken\n\nfunc F() int { return \"\" }\n");
    scratch.write("other.go", "package main\n\nimport \"broken\"\n\nfunc main() { broken.F() }\n");
    greets(scratch.goesc(&["main.go"]), "ada");
    assert!(index_of(&scratch).exists());
    assert!(scratch.goesc(&["other.go"]).stderr.contains("cannot use \"\""));
}

#[test]
fn another_version_of_go_gives_way_to_a_fetched_toolchain() {
    let scratch = with_go().with_folder("GOMODCACHE", "cache");
    scratch.write("go/VERSION", "go1.24.0\n");
    scratch.goesc(&["env", "GOESC_STD"]).prints("builtin\n");
    assert!(scratch.goesc(&["main.go"]).stderr.contains("`GOTOOLCHAIN=go1.26.0 go version` fetches"));
    for patch in [2, 10] {
        install(
            &scratch,
            &format!("cache/golang.org/toolchain@v0.0.1-go1.26.{patch}.linux-amd64"),
            &format!("go1.26.{patch}"),
        );
    }
    greets(scratch.goesc(&["main.go"]), "ada");
    assert!(scratch.goesc(&["env", "GOROOT"]).stdout.contains("go1.26.10"));
}

#[test]
fn the_flag_chooses_and_the_statistics_say_which() {
    let scratch = with_go();
    scratch.write("plain.go", "package main\n\nfunc main() {}\n");
    for (flags, library) in [(&[][..], "go"), (&["--std=builtin"], "builtin")] {
        scratch.goesc(&[&["run", "--stats-json=stats.json"], flags, &["plain.go"]].concat()).prints("");
        assert_eq!(scratch.json("stats.json")["std"], library);
    }
    assert!(
        scratch
            .goesc(&["run", "--std=builtin", "main.go"])
            .stderr
            .contains("--std=builtin leaves Go's own library out")
    );
    let without_go = Scratch::new(&[("main.go", PROGRAM)]).goesc(&["run", "--std=go", "main.go"]);
    assert!(without_go.stderr.contains("--std=go needs Go's library, but no Go installation was found"));
}

/// Each variable would have another value, or miss its effect, if its initialiser ran only at its first use.
const EARLY: &str = r#"package early

type counter struct{ n int }

var (
	Setting  = 1
	Unset    int
	hidden   = 2
	shared   = &counter{3}
	table    = [2]int{4, 5}
	calls    int
	generic  = 6
	register = map[string]int{}
)

var (
	Direct      = Setting * 10
	InCallee    = setting()
	InLiteral   = func() int { return Setting }()
	FromUnset   = Unset + 1
	FromHidden  = hidden
	Through     = shared.n
	FromTable   = table[0]
	FromGeneric = generic
	Counted     = count()
	Entries     = len(register)
	Address     = &Setting
	Chained     = Counted + 1
	_           = count()
	A, B        = pair()
)

func setting() int     { return Setting }
func count() int       { calls++; return calls }
func pair() (int, int) { return 7, 8 }
func Calls() int       { return calls }

func Change[T any]() {
	generic = 60
	change()
}

func change() {
	hidden, shared.n = 20, 30
	copy(table[:], []int{40})
	register["x"] = 1
}
"#;

const CHANGES_FIRST: &str = r#"package main

import "early"

func main() {
	println(early.Calls())
	early.Setting, early.Unset = 100, 200
	early.Change[int]()
	show()
}

//go:noinline
func show() {
	println(early.Direct, early.InCallee, early.InLiteral, early.FromUnset, early.FromHidden, early.Through, early.FromTable)
	println(early.FromGeneric, early.Counted, early.Entries, *early.Address, early.Chained, early.B, early.A)
}
"#;

#[test]
fn no_program_can_tell_that_an_initialiser_has_waited() {
    for scratch in [with_go(), with_go().with_folder("XDG_CACHE_HOME", "main.go/cache")] {
        scratch.write("go/src/early/early.go", EARLY);
        scratch.write("main.go", CHANGES_FIRST);
        assert_eq!(scratch.goesc(&["main.go"]).stderr, "2\n10 1 1 1 2 3 4\n6 1 0 100 2 8 7\n");
    }
}

#[test]
fn a_pure_initialiser_that_nothing_reads_never_runs() {
    let scratch = with_go();
    let endless = "var Unread = endless()\n\nfunc endless() int {\n\tfor {\n\t}\n}\n";
    scratch.write("go/src/names/names.go", &format!("{NAMES}\n{endless}"));
    greets(scratch.goesc(&["main.go"]), "ada");
}
