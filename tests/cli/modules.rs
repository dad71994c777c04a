//! Which copy of a dependency a program gets. Each expectation is what Go 1.26 does.

use crate::packages::{holding, printing};
use crate::{Ran, Scratch};

/// A module `app` that prints the version of `x.io/dep` that it gets. The cache has three, and `x.io/mid` needs 1.10.
fn app(go_mod: &str) -> Scratch {
    let scratch =
        Scratch::new(&[("app/go.mod", &format!("module app\n{go_mod}\n")), ("app/a.go", &printing("x.io/dep"))]);
    for version in ["v1.0.0", "v1.9.0", "v1.10.0"] {
        scratch.write(&format!("go/pkg/mod/x.io/dep@{version}/p.go"), &holding(version));
    }
    cache_go_mod(&scratch, "mid", "go 1.21\nrequire x.io/dep v1.10.0");
    scratch
}

fn cache_go_mod(scratch: &Scratch, name: &str, text: &str) {
    let path = format!("go/pkg/mod/cache/download/x.io/{name}/@v/v1.0.0.mod");
    scratch.write(&path, &format!("module x.io/{name}\n{text}\n"));
}

fn run_with(scratch: &Scratch, settings: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let mut command = scratch.command(&[&["run"], arguments].concat());
    command.envs(settings.iter().copied());
    Ran::of(command, "")
}

fn run(scratch: &Scratch) -> Ran {
    scratch.goesc(&["run", "./app"])
}

#[test]
fn an_old_module_gets_the_highest_version_that_anything_requires_and_nothing_excludes() {
    let scratch = app("go 1.16\nrequire x.io/dep v1.9.0\nrequire x.io/mid v1.0.0");
    run(&scratch).refuses(&["requires x.io/dep@v1.9.0, but x.io/dep@v1.10.0 is needed", "go mod tidy"]);
    scratch.goesc(&["run", "-mod=mod", "./app"]).prints("v1.10.0\n");
    run(&app("go 1.16\nrequire x.io/dep v1.9.0\nrequire x.io/mid v1.0.0\nexclude x.io/dep v1.10.0")).prints("v1.9.0\n");
    run(&app("go 1.26\nrequire x.io/dep v1.9.0\nexclude x.io/dep v1.9.0")).refuses(&["excludes x.io/dep@v1.9.0"]);
    run(&app("go 1.16\nrequire x.io/dep v1.9.0\nrequire x.io/gone v1.0.0"))
        .refuses(&["x.io/gone@v1.0.0", "go mod download"]);
}

#[test]
fn a_new_module_is_taken_at_its_word_until_a_package_needs_more() {
    let scratch = app("go 1.26\nrequire x.io/dep v1.9.0\nrequire x.io/mid v1.0.0\nrequire x.io/gone v1.0.0");
    run(&scratch).prints("v1.9.0\n");
    scratch.write("go/pkg/mod/x.io/mid@v1.0.0/p.go", "package p\n");
    scratch.write("app/b.go", "package main\nimport _ \"x.io/mid\"\n");
    run(&scratch).refuses(&["x.io/mid@v1.0.0 needs x.io/dep@v1.10.0", "go mod tidy"]);
    let incomplete = app("go 1.26\nrequire x.io/mid v1.0.0");
    run(&incomplete).refuses(&["no required module provides package x.io/dep"]);
    incomplete.goesc(&["run", "-mod=mod", "./app"]).prints("v1.10.0\n");
}

#[test]
fn a_workspace_selects_across_its_modules_and_refuses_one_outside_it() {
    let scratch = app("go 1.26\nrequire x.io/dep v1.0.0");
    scratch.write("b/go.mod", "module b\ngo 1.26\nrequire x.io/mid v1.0.0\n");
    scratch.write("go.work", "go 1.26\nuse ./app\nuse ./b\n");
    for (setting, version) in [("", "v1.10.0\n"), ("auto", "v1.10.0\n"), ("off", "v1.0.0\n")] {
        run_with(&scratch, &[("GOWORK", setting)], &["./app"]).prints(version);
    }
    run_with(&scratch, &[("GOWORK", "go.work")], &["./app"]).refuses(&["not an absolute path"]);
    // What a complete go.mod leaves out is pruned away.
    cache_go_mod(&scratch, "top", "go 1.21\nrequire x.io/mid v1.0.0");
    scratch.write("b/go.mod", "module b\ngo 1.26\nrequire x.io/top v1.0.0\n");
    run(&scratch).prints("v1.0.0\n");
    scratch.write("app/go.mod", "module app\ngo 1.26\nrequire x.io/dep v1.0.0\nreplace x.io/dep => ../one\n");
    scratch.write("b/go.mod", "module b\ngo 1.26\nreplace x.io/dep => ../two\n");
    run(&scratch).refuses(&["conflicting replacements for x.io/dep"]);
    scratch.write("go.work", "go 1.26\nuse ./b\n");
    run(&scratch).refuses(&["go.work does not use", "go work use"]);
}

#[test]
fn a_vendor_folder_serves_only_when_go_uses_it_and_it_is_up_to_date() {
    let vendored = |go_mod: &str| {
        let scratch = app(go_mod);
        scratch.write("app/vendor/modules.txt", "# x.io/dep v1.0.0\r\n## explicit; go 1.20\r\nx.io/dep\r\n");
        scratch.write("app/vendor/x.io/dep/p.go", &holding("vendored"));
        scratch
    };
    let scratch = vendored("go 1.26\nrequire x.io/dep v1.0.0");
    run(&scratch).prints("vendored\n");
    scratch.goesc(&["run", "-mod", "readonly", "./app"]).prints("v1.0.0\n");
    run_with(&scratch, &[("GOFLAGS", "-mod=mod")], &["./app"]).prints("v1.0.0\n");
    scratch.write("app/go.work", "go 1.26\nuse .\n");
    run(&scratch).prints("v1.0.0\n");
    let old = vendored("go 1.13\nrequire x.io/dep v1.0.0");
    run(&old).prints("v1.0.0\n");
    old.goesc(&["run", "-mod=vendor", "./app"]).prints("vendored\n");
    for (go_mod, problem) in [
        ("require x.io/dep v1.9.0", "x.io/dep@v1.9.0 is required"),
        ("", "x.io/dep@v1.0.0 was vendored"),
        ("require x.io/dep v1.0.0\nreplace x.io/dep => ../fork", "replacement of x.io/dep"),
    ] {
        let scratch = vendored(&format!("go 1.26\n{go_mod}"));
        for target in ["./app", "app/a.go"] {
            scratch.goesc(&["run", target]).refuses(&["inconsistent vendoring", problem, "go mod vendor"]);
        }
    }
}

#[test]
fn a_dependency_keeps_its_language_version_whatever_else_its_go_mod_says() {
    let scratch = app("go 1.26\nrequire x.io/dep v1.0.0");
    cache_go_mod(&scratch, "dep", "future thing\nlater on (\n\tgo 1.1\n)\nreplace what\ngo 1.22");
    let fresh =
        "package p\nvar V = func() int { var p []*int; for i := 0; i < 2; i++ { p = append(p, &i) }; return *p[0] }()";
    scratch.write("go/pkg/mod/x.io/dep@v1.0.0/p.go", fresh);
    run(&scratch).prints("0\n");
    run(&app("go 1.26\nfuture thing")).refuses(&["go.mod:3: invalid line"]);
}

#[test]
fn a_package_belongs_to_one_module() {
    let scratch = app("go 1.26\nrequire x.io/dep v1.0.0\nrequire x.io v1.0.0");
    scratch.write("go/pkg/mod/x.io@v1.0.0/dep/p.go", &holding("parent"));
    run(&scratch).refuses(&["ambiguous import", "x.io@v1.0.0/dep", "x.io/dep@v1.0.0"]);
    scratch.write("app/nested/go.mod", "module nested\n");
    scratch.write("app/nested/p.go", "package p\n");
    scratch.goesc(&["build", "./app", "./app/nested"]).refuses(&["outside the main module"]);
}

#[test]
fn goflags_stand_before_the_command_line() {
    let scratch = app("go 1.26\nrequire x.io/dep v1.0.0");
    scratch.write("other.mod", "module app\ngo 1.26\nrequire x.io/dep v1.9.0\n");
    for tag in ["x", "y"] {
        scratch.write(
            &format!("app/{tag}.go"),
            &format!("//go:build {tag}\npackage main\nimport \"fmt\"\nfunc init() {{ fmt.Print(\"{tag}\") }}"),
        );
    }
    for (go_flags, flags, wanted) in [
        ("", &["-tags", "x y"][..], "xyv1.0.0\n"),
        ("-trimpath --tags=x -count=1 -ldflags=-s", &[], "xv1.0.0\n"),
        ("'-tags=x y'", &["-tags=y"], "yv1.0.0\n"),
        ("-tags=x", &["-tags="], "v1.0.0\n"),
        ("-modfile=other.mod", &[], "v1.9.0\n"),
    ] {
        run_with(&scratch, &[("GOFLAGS", go_flags)], &[flags, &["./app"]].concat()).prints(wanted);
    }
    for go_flags in ["x", "-tags", "-overlay=o.json", "-ldflags=-X=main.v=1", "-gcflags=-B"] {
        run_with(&scratch, &[("GOFLAGS", go_flags)], &["./app"]).refuses(&[&format!("GOFLAGS has {go_flags}:")]);
    }
    scratch.write(".config/go/env", "GOFLAGS=-tags=y -v\n");
    run(&scratch).prints("yv1.0.0\n");
    scratch.write("app/a_test.go", "package main\nimport \"testing\"\nfunc TestIt(t *testing.T) {}\n");
    scratch.goesc(&["test", "./app"]).says(0, &["--- PASS: TestIt"]);
    assert!(scratch.goesc(&["test", "-v=false", "./app"]).stdout.starts_with("ok"));
}

#[test]
fn wildcards_pass_over_what_go_mod_ignores() {
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\nignore (\n./top\nany\n)\n")]);
    for folder in ["top", "top/a", "a/top", "a/any/b", "many"] {
        scratch.write(&format!("{folder}/p.go"), "package p\n");
    }
    for pattern in ["./...", "m/..."] {
        scratch.goesc(&["test", pattern]).prints("?   \tm/a/top\t[no test files]\n?   \tm/many\t[no test files]\n");
    }
    scratch.goesc(&["build", "./top"]).prints("");
}

#[test]
fn in_gopath_an_import_finds_the_nearest_vendor_folder_or_drops_its_major_version() {
    let scratch = Scratch::new(&[
        ("go/src/x.io/app/cmd/a.go", &printing("y.io/dep/v2/p")),
        ("go/src/y.io/dep/go.mod", "module y.io/dep/v2\n"),
        ("go/src/y.io/dep/p/p.go", &holding("major")),
    ]);
    let run = || run_with(&scratch, &[("GO111MODULE", "off")], &["x.io/app/..."]);
    run().refuses(&["cannot find package y.io/dep/v2/p"]);
    scratch.write("go/src/x.io/app/go.mod", "module x.io/app\n");
    run().prints("major\n");
    for parent in ["", "x.io/", "x.io/app/", "x.io/app/cmd/"] {
        scratch.write(&format!("go/src/{parent}vendor/y.io/dep/v2/p/p.go"), &holding(parent));
        run().prints(&format!("{parent}\n"));
    }
}
