//! The choice of a standard library, and its index. The installation here is a made-up one, of a few small packages.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::{Ran, Scratch, libraries};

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
    for at in (0..whole.len()).step_by(whole.len() / 24) {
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
    assert!(second.goesc(&["main.go"]).stderr.contains("is damaged: copy it again"));
    let mut flipped = whole.clone();
    flipped[memchr::memmem::find(&whole, NAMES.as_bytes()).unwrap()] ^= 1;
    fs::write(second.path("copy"), flipped).unwrap();
    assert!(second.goesc(&["main.go"]).stderr.contains("is damaged: copy it again"));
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

/// The index has the string twice: in the source, and in the code of a function that no caller inlines.
const SECRETIVE: &str =
    "package names\n\nvar First = first()\n\n//go:noinline\nfunc first() string { return \"barbara\" }\n";

#[test]
fn a_run_reads_code_from_the_index_and_replaces_it_if_damaged() {
    let scratch = with_go();
    scratch.write("go/src/names/names.go", SECRETIVE);
    let path = index_of(&scratch);
    let whole = fs::read(&path).unwrap();
    let [_, in_code] = Vec::from_iter(memchr::memmem::find_iter(&whole, "barbara"))[..] else { panic!("not twice") };
    let mut damaged = whole.clone();
    damaged[in_code] = b'B';
    // Statistics take code that counts, which is compiled from the source.
    fs::write(&path, &damaged).unwrap();
    greets(scratch.goesc(&["run", "--stats-json=stats.json", "main.go"]), "barbara");
    assert!(fs::read(&path).unwrap() == damaged);
    greets(scratch.goesc(&["main.go"]), "barbara");
    assert!(fs::read(&path).unwrap() == whole);
    // A copy can't be made again, but has the source.
    let alone = Scratch::new(&[("main.go", PROGRAM)]).with_folder("GOESC_LIBRARY", "copy");
    fs::write(alone.path("copy"), damaged).unwrap();
    greets(alone.goesc(&["main.go"]), "barbara");
}

/// What stored code must get right. `Local` is not stored, for its type, though its closure and its callees are.
const SHARED: &str = r#"package shared

import "unsafe"

type Pair[T any] struct{ A, B T }
type Counter struct{ n int }
type Alias = Counter

func (c *Alias) Next() int { c.n++; return c.n }

var made, _ = 0, unsafe.Sizeof(0)
var Table = map[string]*Pair[string]{"k": {"a", "b"}}
var Shared = &Counter{}

//go:noinline
func Add(key string) int { Table[key] = &Pair[string]{key, key}; made++; return len(Table) + made }

//go:noinline
func Boxed() any { return Pair[*Counter]{Shared, nil} }

//go:noinline
func Stepper() func() int { return Shared.Next }

//go:noinline
func Local() func() int {
	type hidden struct{ n int }
	var value any = hidden{Add("local")}
	n := value.(hidden).n
	return func() int { n += Shared.Next(); return n }
}

//go:linkname Supplied
func Supplied() string

//go:noinline
func Greeting() string { return Supplied() }

func must(value any) *Counter { return value.(*Counter) }

//go:noinline
func Fail(value any) { defer func() { made++ }(); must(value).Next() }
"#;

const USES_SHARED: &str = r#"package main

import "shared"

func main() {
	println(shared.Add("x"), len(shared.Table), shared.Table["x"].B, shared.Stepper()(), shared.Shared.Next())
	pair, ok := shared.Boxed().(shared.Pair[*shared.Counter])
	println(ok, pair.A == shared.Shared, shared.Local()())
	shared.Fail(pair)
}
"#;

/// With stored code, with the index but no stored code, and with no index.
fn in_each_way(scratch: &Scratch, flags: &[&str]) -> [Ran; 3] {
    let run = |more: &[&str], cache: Option<&str>| {
        let mut command = scratch.command(&[&["run"], flags, more, &["main.go"]].concat());
        command.envs(cache.map(|folder| ("XDG_CACHE_HOME", scratch.path(folder))));
        Ran::of(command, "")
    };
    [run(&[], None), run(&["--stats-json=stats.json"], None), run(&[], Some("main.go/cache"))]
}

#[track_caller]
fn all_alike([stored, others @ ..]: [Ran; 3]) -> Ran {
    for other in others {
        assert_eq!((&other.stdout, &other.stderr, other.status), (&stored.stdout, &stored.stderr, stored.status));
    }
    stored
}

#[test]
fn stored_code_and_fresh_code_share_variables_types_and_places() {
    let scratch = with_go();
    scratch.write("go/src/shared/shared.go", SHARED);
    scratch.write("main.go", USES_SHARED);
    all_alike(in_each_way(&scratch, &["--gc-stress"])).says(
        2,
        &[
            "3 2 x 1 2 true true 8",
            "interface {} is shared.Pair[*shared.Counter], not *shared.Counter",
            "shared.must(...)",
            "shared.go:38",
            "shared.Fail(...)",
            "shared.go:41",
        ],
    );
}

#[test]
fn a_program_may_give_a_library_function_its_body() {
    let scratch = with_go();
    scratch.write("go/src/shared/shared.go", SHARED);
    let supplier = "//go:linkname supplied shared.Supplied\nfunc supplied() string { return \"hello ada\" }";
    let main = "func main() { println(shared.Greeting()) }";
    scratch.write("main.go", &format!("package main\nimport (\"shared\"; _ \"unsafe\")\n{supplier}\n{main}\n"));
    greets(all_alike(in_each_way(&scratch, &[])), "ada");
}

/// Goroutines that are preempted inside the library, while its variables are first used. The last line gives a trace.
/// No job has a `sync.Map` of types, whose work depends on their addresses.
const BUSY: &str = r#"package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"
)

func main() {
	jobs := []func(int){
		func(i int) { _ = fmt.Sprintf("%v %q", time.Unix(int64(i), 0).UTC(), []any{i, "x", 1.5}) },
		func(i int) { regexp.MustCompile(`(\w+)@(\d+)`).FindString(fmt.Sprint("ab@", i)) },
		func(i int) { sort.Strings(strings.Fields(strings.Repeat("b a c ", i%50))) },
		func(i int) { unicode.Is(unicode.Scripts["Greek"], rune(i)); html.UnescapeString("&lt;") },
	}
	var order []int
	var group sync.WaitGroup
	for number, job := range jobs {
		group.Go(func() {
			for i := range 3000 {
				job(i)
				order = append(order, number)
			}
		})
	}
	group.Wait()
	for i := range order {
		if i > 0 && order[i] != order[i-1] {
			fmt.Print(i, " ")
		}
	}
	for key := range map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true} {
		fmt.Print(key, rand.N(1000), " ")
	}
	fmt.Println(len(slices.Compact(order)) > len(jobs), testing.AllocsPerRun(5, func() { jobs[1](7) }))
	sort.Slice(order, func(i, j int) bool { return strings.Repeat("x", -1) == "" })
}
"#;

#[test]
#[ignore = "needs Go"]
fn the_schedule_the_counts_and_the_traces_do_not_depend_on_the_index() {
    libraries::show_go();
    let scratch = Scratch::new(&[("main.go", BUSY)]);
    all_alike(in_each_way(&scratch, &["--seed=3"])).says(2, &["true", "negative Repeat count", "sort.Slice(...)"]);
}

#[test]
#[ignore = "needs Go"]
fn a_standard_path_means_gos_package_even_if_it_is_built_in() {
    libraries::show_go();
    let scratch = Scratch::new(&[("runtime/faulty.go", "package runtime\n\nvar _ int = \"\"\n")]);
    scratch.goesc(&["build", "reflect", "runtime"]).prints("");
    scratch.goesc(&["build", "./runtime"]).refuses(&["cannot use"]);
    scratch
        .goesc(&["build", "--std=builtin", "runtime"])
        .refuses(&["is built into goesc; the folder here is ./runtime"]);
}
