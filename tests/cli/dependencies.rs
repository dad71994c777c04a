//! What a program means across the borders of its modules: shared symbols, and the settings in `go.mod`.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Ran, Scratch};

/// Runs the program in `tests/cli/dependencies/NAME/app`, for which Go printed `NAME/want.out`. Returns its folder.
pub fn check_module(name: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/dependencies").join(name);
    let (app, wanted) = (root.join("app"), fs::read_to_string(root.join("want.out")).unwrap());
    for mode in ["--escape=go", "--escape=precise"] {
        for flags in [&[][..], &["-gcflags=-l"], &["--verify"], &["--verify", "--gc-stress"]] {
            Scratch::new(&[]).goesc(&[&["run", mode], flags, &[app.to_str().unwrap()]].concat()).prints(&wanted);
        }
    }
    app
}

#[test]
fn packages_share_variables_and_functions_by_linkname() {
    check_module("linked");
}

#[test]
fn a_variable_that_cannot_be_linked_is_refused() {
    for (declaration, why) in [
        ("m/dep.small\nvar v [2]int", "that variable is smaller"),
        ("m/dep.small\nvar v *int", "that variable holds no pointers"),
        ("m/dep.f\nvar v int", "that is not a variable"),
    ] {
        let main = format!(
            "package main\nimport (_ \"unsafe\"; _ \"m/dep\")\n//go:linkname v {declaration}\nfunc main() {{ println(&v) }}"
        );
        let dep = "package dep\nvar small int\nfunc f() {}";
        let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n"), ("main.go", &main), ("dep/dep.go", dep)]);
        scratch.goesc(&["run", "."]).refuses(&["main.go:4:5: cannot link v", why]);
    }
}

#[test]
fn a_link_into_gos_private_runtime_fails_only_where_it_is_used() {
    let main = "package main\nimport (\"os\"; _ \"unsafe\")\n//go:linkname v runtime.sched\nvar v int\n\
                //go:linkname f runtime.schedule\nfunc f()\n\
                func main() { switch len(os.Args) { case 2: v++; case 3: f() } }";
    let scratch = Scratch::new(&[("main.go", main)]);
    scratch.goesc(&["build", "main.go"]).prints("");
    scratch.goesc(&["run", "main.go"]).prints("");
    scratch.goesc(&["run", "main.go", "v"]).says(2, &["cannot link to runtime.sched", "no such variable", "main.go:7"]);
    scratch.goesc(&["run", "main.go", "f", "()"]).says(2, &["missing function body: main.f", "go:linkname"]);
}

#[test]
fn panicnil_follows_the_module_and_the_environment() {
    let main = "package main\nfunc main() { defer func() { println(recover() == nil) }(); panic(nil) }";
    for (module, setting, is_nil) in [
        ("go 1.21", "", false),
        ("go 1.20", "", true),
        ("go 1.20", "panicnil=0", false),
        ("go 1.26", "panicnil=1", true),
        ("go 1.26\ngodebug panicnil=1", "", true),
        ("go 1.26\ngodebug default=go1.20", "", true),
    ] {
        let scratch = Scratch::new(&[("go.mod", &format!("module m\n{module}\n")), ("main.go", main)]);
        let mut command = scratch.command(&["run", "."]);
        command.env("GODEBUG", setting);
        assert_eq!(Ran::of(command, "").stderr, format!("{is_nil}\n"), "{module} with GODEBUG={setting}");
    }
}

#[test]
fn a_method_that_cannot_be_compiled_fails_only_if_it_is_called() {
    let lib = "package lib

import \"runtime\"

type Doer interface{ Do(*int) *int }

type plain struct{}

func (plain) Do(p *int) *int { return p }

type odd struct{}

func (odd) Do(p *int) *int { runtime.NoSuchFunction(); return p }

//go:noinline
func Pick(isOdd bool) Doer {
	if isOdd {
		return odd{}
	}
	return plain{}
}
";
    let main = "package main\n\nimport (\"lib\"; \"os\")\n\nfunc main() {\n\tfor n := range 2 {\n\t\tprint(*lib.Pick(len(os.Args) > 1).Do(&n))\n\t}\n}\n";
    let scratch = Scratch::new(&[
        ("go.mod", "module m\n\ngo 1.26\n\nrequire lib v0.0.0\n\nreplace lib => ./lib\n"),
        ("lib/go.mod", "module lib\n\ngo 1.26\n"),
        ("lib/lib.go", lib),
        ("main.go", main),
    ]);
    for mode in ["--escape=go", "--escape=precise"] {
        assert_eq!(scratch.goesc(&["run", mode, "."]).says(0, &[]).stderr, "01");
        scratch.goesc(&["run", mode, ".", "odd"]).refuses(&["lib.go:13", "NoSuchFunction"]);
    }
}

also_with_go!(
    packages_share_variables_and_functions_by_linkname,
    a_variable_that_cannot_be_linked_is_refused,
    a_link_into_gos_private_runtime_fails_only_where_it_is_used,
    panicnil_follows_the_module_and_the_environment,
);
