//! Modules, build constraints, embedded files, and the errors of imports that can't work.

use crate::{HELLO, Scratch};

/// A program that prints the variable `V` of the package at `path`.
pub fn printing(path: &str) -> String {
    format!("package main\n\nimport (\n\t\"fmt\"\n\tp \"{path}\"\n)\n\nfunc main() {{ fmt.Println(p.V) }}\n")
}

pub fn holding(value: &str) -> String {
    format!("package p\n\nvar V string\n\nfunc init() {{ V = \"{value}\" }}\n")
}

#[test]
fn a_modules_packages_are_initialised_in_order_and_matched_by_dots() {
    let scratch = Scratch::new(&[
        ("go.mod", "module x.io/m\n\ngo 1.26\n"),
        ("cmd/tool/main.go", &printing("x.io/m/a")),
        (
            "a/a.go",
            "package a\n\nimport \"x.io/m/internal/b\"\n\nvar V = p.V + \"!\"\n\nfunc F(n int) *int { return &n }\n",
        ),
        ("internal/b/b.go", &holding("b")),
        ("testdata/bad.go", "bad"),
        ("_old/bad.go", "bad"),
        ("nested/go.mod", "module nested\n"),
        ("nested/bad.go", "bad"),
    ]);
    for target in ["./cmd/tool", "x.io/m/cmd/tool", "cmd/tool/main.go", "./cmd/..."] {
        scratch.goesc(&["run", target]).prints("b!\n");
    }
    for (flags, pattern) in [("-m -l", "./..."), ("-m -l", "x.io/m/..."), ("all=-m -l", "./cmd/tool")] {
        let ran = scratch.goesc(&["build", "-gcflags", flags, pattern]);
        assert_eq!((ran.status, ran.stderr.matches("a/a.go:7:8: moved to heap: n\n").count()), (0, 1), "{ran:#?}");
    }
}

#[test]
fn the_modules_version_decides_about_loop_variables() {
    let source = "package main\nimport \"fmt\"\nfunc main() {\nvar p []*int\nfor i := 0; i < 2; i++ { p = append(p, &i) }\n\
                  fmt.Println(*p[0])\n}\n";
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.21\n"), ("a.go", source)]);
    scratch.goesc(&["run", "."]).prints("2\n");
    scratch.goesc(&["run", "a.go"]).prints("0\n");
    scratch.write("go.mod", "module m\ngo 1.22.0\n");
    scratch.goesc(&["run", "."]).prints("0\n");
    scratch.write("go.mod", "module m\ngo 1.99\n");
    scratch.goesc(&["run", "."]).refuses(&["requires go >= 1.99"]);
}

#[test]
fn a_dependency_comes_from_vendor_a_workspace_a_replacement_or_the_cache() {
    let module = "module m\ngo 1.26\nrequire x.io/Lib v1.2.0\n";
    let scratch = Scratch::new(&[("go.mod", module), ("a.go", &printing("x.io/Lib/p"))]);
    let run = || scratch.goesc(&["run", "."]);
    run().refuses(&["a.go:5:", "x.io/Lib@v1.2.0", "go mod download"]);
    scratch.write("go/pkg/mod/x.io/!lib@v1.2.0/p/p.go", &holding("cached"));
    run().prints("cached\n");
    scratch.write("go.mod", &format!("{module}replace x.io/Lib => ./fork\n"));
    run().refuses(&["replaced by", "fork"]);
    scratch.write("fork/go.mod", "module x.io/Lib\n");
    scratch.write("fork/p/p.go", &holding("replaced"));
    run().prints("replaced\n");
    scratch.write(
        "vendor/modules.txt",
        "# x.io/Lib v1.2.0 => ./fork\n## explicit; go 1.20\nx.io/Lib/p\n# x.io/Lib => ./fork\n",
    );
    scratch.write("vendor/x.io/Lib/p/p.go", &holding("vendored"));
    run().prints("vendored\n");
    scratch.write("go.work", "go 1.26\nuse (\n.\n./mine\n)\n");
    scratch.write("mine/go.mod", "module x.io/Lib\n");
    scratch.write("mine/p/p.go", &holding("mine"));
    run().prints("mine\n");
}

#[test]
fn constraints_choose_files_and_assembly_gives_way_to_go() {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\n"),
        ("a.go", &printing("m/p")),
        ("a_windows.go", "bad"),
        ("p/plain.go", "//go:build !loud\n\npackage p\n\nvar V = f()\n"),
        ("p/loud.go", "//go:build loud && linux\n\npackage p\n\nvar V = f() + \"!\"\n"),
        ("p/f_amd64.go", "package p\n\nfunc f() string\n"),
        ("p/f_amd64.s", "TEXT ·f(SB),0,$0\n"),
    ]);
    scratch.goesc(&["build", "./..."]).prints("");
    scratch.goesc(&["run", "."]).says(2, &["missing function body: m/p.f", "goesc runs no assembly"]);
    scratch.write("p/f.go", "//go:build !amd64\n\npackage p\n\nfunc f() string { return \"go\" }\n");
    scratch.goesc(&["run", "."]).prints("go\n");
    scratch.goesc(&["run", "-tags", "other,loud", "."]).prints("go!\n");
}

#[test]
fn only_a_package_with_assembly_gets_its_portable_files_and_reports_name_it() {
    let variant = |constraint: &str, body: &str| format!("//go:build {constraint}\n\npackage p\n\n{body}\n");
    let giving = |constraint: &str| variant(constraint, &format!("func f() string {{ return \"{constraint}\" }}"));
    for (assembly, offers, chosen) in [
        ("amd64 && !purego", &["!amd64 || purego"][..], "!amd64 || purego"),
        ("!my_own_tag && gc", &["my_own_tag", "!gc"], "my_own_tag"),
        ("!a || !b", &["a && b"], "a && b"),
        ("amd64", &["386", "arm64"], "arm64"),
        ("amd64 && !safe", &["safe", "!amd64 && !safe"], "!amd64 && !safe"),
    ] {
        let scratch = Scratch::new(&[
            ("go.mod", "module m\ngo 1.26\n"),
            ("a.go", &printing("m/p")),
            ("forced.go", "//go:build purego || safe || my_own_tag || !amd64\n\nbad"),
            ("p/p.go", "package p\n\nvar V = f()\n"),
            ("p/slow.go", &variant("safe", "func init() { V = \"slow\" }")),
            ("p/stub.go", &variant(assembly, "func f() string")),
            ("p/f.s", &format!("//go:build {assembly}\n\nTEXT ·f(SB),0,$0\n")),
        ]);
        offers.iter().enumerate().for_each(|(index, offer)| scratch.write(&format!("p/f{index}.go"), &giving(offer)));
        let line = "portable files in 1 package: m/p";
        scratch.goesc(&["run", "--stats", "--stats-json=s.json", "."]).says(0, &[chosen, line]);
        assert_eq!(scratch.json("s.json")["portable"], serde_json::json!(["m/p"]));
    }
}

#[test]
fn assembly_that_only_speeds_a_package_up_is_left_out() {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\n"),
        ("a.go", &printing("m/p")),
        ("p/p.go", "package p\n\n// fast may replace this.\nvar V = \"go\"\n"),
        ("p/f_amd64.go", "package p\n\nfunc fast() string\n\nfunc init() { V = fast() }\n"),
        ("p/f_amd64.s", "TEXT ·fast(SB),0,$0\n"),
    ]);
    scratch.goesc(&["run", "."]).prints("go\n");
    scratch.goesc(&["compare", "."]).says(0, &["portable files in 1 package: m/p"]);
}

#[test]
fn files_that_import_c_are_left_out() {
    let cgo = "package main\n\n// int n;\nimport (\n\t\"C\"\n)\n\nvar _ = C.n\n";
    let scratch =
        Scratch::new(&[("go.mod", "module m\n"), ("a.go", &format!("{HELLO}// import \"C\"\n")), ("c.go", cgo)]);
    scratch.goesc(&["run", "."]).prints("hello\n");
    scratch.goesc(&["run", "a.go", "c.go"]).prints("hello\n");
    scratch.goesc(&["run", "c.go"]).refuses(&["goesc has no cgo"]);
}

#[test]
fn a_package_that_is_all_cgo_fails_only_where_c_would_run() {
    let wrapper = "package p\n\n// #include <stdlib.h>\nimport \"C\"\nimport \"unsafe\"\nimport \"strings\"\n\n\
                   type Code C.int\ntype Handle struct{ raw *C.struct_thing }\nconst Busy Code = 5\n\
                   func Name() string { return strings.ToUpper(\"p\") }\n\
                   func (h Handle) Close() {\n\tC.free(unsafe.Pointer(h.raw))\n}\nfunc Where() { panic(Busy) }\n";
    let main =
        |call| format!("package main\nimport \"m/p\"\nfunc main() {{ println(p.Name(), p.Busy); p.{call}() }}\n");
    let scratch = Scratch::new(&[("go.mod", "module m\n"), ("p/p.go", wrapper), ("a.go", &main("Handle{}.Close"))]);
    scratch.goesc(&["build", "./p"]).prints("");
    scratch.goesc(&["run", "."]).says(2, &["P 5", "needs C.free, and goesc has no cgo", "p.go:12"]);
    scratch.write("a.go", &main("Where"));
    scratch.goesc(&["run", "."]).says(2, &["P 5", "p.go:15"]);
    scratch.write("p/size.go", "package p\n\nimport \"C\"\n\nconst Size = C.SIZE\n");
    scratch.goesc(&["run", "."]).refuses(&["p/size.go:3:", "goesc has no cgo"]);
}

#[test]
#[ignore = "needs Go"]
fn the_handles_of_runtime_cgo_need_no_c() {
    crate::libraries::show_go();
    let source =
        "package main\nimport (\"fmt\"; \"runtime/cgo\")\nfunc main() { fmt.Println(cgo.NewHandle(7).Value()) }\n";
    Scratch::new(&[("a.go", source)]).goesc(&["a.go"]).prints("7\n");
}

#[test]
#[ignore = "needs Go"]
fn a_dependency_that_reads_itabs_gets_its_overlay() {
    crate::libraries::show_go();
    let path = "github.com/modern-go/reflect2";
    let main = format!(
        "package main\nimport (\"io\"; \"unsafe\"; \"{path}\")\n\
         func main() {{ println(reflect2.IFaceToEFace(unsafe.Pointer(&io.EOF)) == io.EOF) }}\n"
    );
    let scratch = Scratch::new(&[
        ("go.mod", &format!("module m\ngo 1.26\nrequire {path} v1.0.0\nreplace {path} => ./r\n")),
        ("a.go", &main),
        ("r/go.mod", &format!("module {path}\ngo 1.26\n")),
        ("r/r.go", "package reflect2\nimport \"unsafe\"\nfunc IFaceToEFace(unsafe.Pointer) any { return nil }\n"),
    ]);
    assert_eq!(scratch.goesc(&["run", "."]).stderr, "true\n");
}

#[test]
fn embed_patterns_are_those_of_go() {
    let scratch = Scratch::new(&[]);
    for name in ["a.txt", "a!", "ab", "ac", "a[b].txt", "d/m/go.mod", "d/m/x", "d/.git/x", "e/.hidden", "f/what?"] {
        scratch.write(name, name);
    }
    let run = |pattern: &str| {
        let source =
            "package main\nimport (_ \"embed\"; \"fmt\")\n//go:embed P\nvar s string\nfunc main() { fmt.Print(s) }";
        scratch.write("a.go", &source.replace("embed P", &format!("embed {pattern}")));
        scratch.goesc(&["a.go"])
    };
    for (pattern, name) in [("a[!x]", "a!"), ("a[^!b]", "ac"), ("a\\[b\\]***", "a[b].txt"), ("all:e", "e/.hidden")] {
        run(pattern).prints(name);
    }
    for (pattern, problem) in [
        ("d/m/x", "different module"),
        ("d/.git/x", "invalid name .git"),
        ("f", "invalid name what?"),
        ("a.txt e", "no embeddable files"),
        ("[]a].txt", "invalid pattern syntax"),
    ] {
        run(pattern).refuses(&[problem]);
    }
}

#[test]
fn files_are_embedded() {
    let source = r#"package main

import (
	"embed"
	"fmt"
	"io/fs"
)

var early = len(text)

//go:embed "a b.txt"
var text string

var (
	//go:embed static/x.txt
	data []byte
	//go:embed static
	//go:embed *.txt
	tree embed.FS
)

func main() {
	fmt.Printf("%d %q %s\n", early, text, data)
	fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, _ error) error {
		content, err := tree.ReadFile(path)
		fmt.Println(path, entry.IsDir(), len(content), err)
		return nil
	})
}
"#;
    let scratch =
        Scratch::new(&[("m/a.go", source), ("m/a b.txt", "é\"\0\n"), ("m/static/x.txt", "x"), ("m/static/.env", "")]);
    scratch.goesc(&["run", "m/a.go"]).prints(
        "5 \"é\\\"\\x00\\n\" x\n. true 0 read .: is a directory\na b.txt false 5 <nil>\n\
         static true 0 read static: is a directory\nstatic/x.txt false 1 <nil>\n",
    );
    scratch.write("m/big.bin", &"\0".repeat(16 << 20));
    scratch.write("m/a.go", &source.replace("static/x.txt", "big.bin"));
    scratch.goesc(&["run", "m/a.go"]).refuses(&["a.go:15:2: embedded files too large"]);
    scratch.write("secret", "");
    std::os::unix::fs::symlink("../secret", scratch.path("m/link")).unwrap();
    for (pattern, problem) in
        [("gone", "no matching files"), ("../secret", "invalid pattern"), ("link", "irregular file")]
    {
        scratch.write("m/a.go", &source.replace("static/x.txt", pattern));
        scratch.goesc(&["run", "m/a.go"]).refuses(&["a.go:15:2: pattern", problem]);
    }
}

#[test]
fn an_import_that_cannot_work_is_explained_with_its_chain() {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\n"),
        ("a.go", &printing("m/p")),
        ("q/internal/r/r.go", &holding("r")),
        ("cmd/main.go", "package main\nfunc main() {}\n"),
    ]);
    for (path, problem) in [
        ("x.io/gone", "go get x.io/gone"),
        ("encoding/json", "no Go installation was found"),
        ("json", "did you mean \"encoding/json\"?"),
        ("string", "did you mean \"strings\"?"),
        ("m/cmd", "is a program"),
        ("./q", "is not a package path"),
    ] {
        scratch.write("p/p.go", &format!("package p\n\nimport _ \"{path}\"\n\nvar V int\n"));
        scratch.goesc(&["run", "."]).refuses(&["p/p.go:3:", problem, &format!("main imports m/p imports {path}")]);
    }
    for (path, problem) in [
        ("m/q/internal/r", "use of internal package"),
        ("internal/rt", "use of internal package"),
        ("m/p", "import cycle"),
    ] {
        scratch.write("p/p.go", &format!("package p\n\nimport _ \"{path}\"\n\nvar V int\n"));
        scratch.goesc(&["run", "."]).refuses(&[problem]);
    }
}

#[test]
fn a_missing_package_causes_no_further_errors() {
    let scratch = Scratch::new(&[("a.go", "package main\nimport \"x.io/go-yaml.v3\"\nfunc main() { yaml.F() }\n")]);
    let wanted = "./a.go:2:8: no required module provides package x.io/go-yaml.v3: go.mod file not found\n";
    assert_eq!(scratch.goesc(&["a.go"]).stderr, wanted);
}

#[test]
fn a_dependency_may_import_what_cannot_work_until_the_program_reaches_it() {
    let library = "package p\nimport \"net\"\nimport \"os/exec\"\nvar V = net.IPv4len\nvar last *exec.Cmd\n\
                   func Dial() { net.Dial(\"\", \"\") }\nfunc Run() { exec.Command(\"\") }\n";
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\nrequire x.io/p v1.0.0\n"),
        ("a.go", &printing("x.io/p")),
        ("go/pkg/mod/x.io/p@v1.0.0/p.go", library),
    ]);
    scratch.goesc(&["run", "."]).prints("4\n");
    for (call, place, path) in [
        ("Dial", "p.go:6:19: net.Dial is not supported", "net"),
        ("Run", "p.go:3:8: package os/exec is not built into goesc", "os/exec"),
    ] {
        scratch.write("a.go", &printing("x.io/p").replace("fmt.Println(p.V)", &format!("fmt.Println(); p.{call}()")));
        let chain = format!("main imports x.io/p imports {path}");
        scratch.goesc(&["run", "."]).says(1, &[place, &chain]);
    }
    scratch.write("a.go", &printing("x.io/p"));
    scratch.write("go/pkg/mod/x.io/p@v1.0.0/q.go", "package p\n\nimport _ \"net/http/pprof\"\n");
    scratch.goesc(&["run", "."]).refuses(&["package net/http/pprof is not built into goesc"]);
}

#[test]
fn the_library_behaves_as_in_the_go_version_of_the_main_module() {
    let program = "package main\nimport (\"fmt\"; \"math/rand\")\n\
                   func main() { rand.Seed(1); fmt.Print(rand.Int63() == rand.NewSource(1).Int63()) }\n";
    for (module, directive, seeds) in [
        ("go 1.23", "", "true"),
        ("go 1.24", "", "false"),
        ("go 1.26\ngodebug randseednop=0", "", "true"),
        ("go 1.26\ngodebug (\n\tdefault=go1.21\n)", "", "true"),
        ("go 1.26", "//go:debug randseednop=0\r\n", "true"),
        ("go 1.23\ngodebug randseednop=0", "//go:debug randseednop=1\n", "false"),
    ] {
        let (module, program) = (format!("module m\n{module}\n"), format!("{directive}{program}"));
        Scratch::new(&[("go.mod", &module), ("a.go", &program)]).goesc(&["run", "a.go"]).prints(seeds);
    }
}

#[test]
fn source_paths_survive_a_change_of_folder() {
    let test = "package p\nimport (\"os\"; \"runtime\"; \"testing\")\n\
                func TestOwnFile(t *testing.T) {\nt.Chdir(\"/\")\n_, file, _, _ := runtime.Caller(0)\n\
                if _, err := os.Stat(file); err != nil { t.Fatal(err) }\n}\n";
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n"), ("p/p_test.go", test)]);
    assert!(scratch.goesc(&["test", "-v", "./p"]).stdout.contains("--- PASS: TestOwnFile"));
}

#[test]
fn the_go_installation_must_be_one_that_goesc_knows() {
    let main = "package main\nimport \"extra\"\nfunc main() { println(p.V) }\n";
    let scratch =
        Scratch::new(&[("a.go", main), ("root/src/extra/p.go", &holding("extra"))]).with_folder("GOROOT", "root");
    scratch.goesc(&["a.go"]).refuses(&["is not a Go installation"]);
    scratch.write("root/VERSION", "go1.19.8\n");
    scratch.goesc(&["a.go"]).refuses(&["go1.19.8", "1.26"]);
    scratch.write("root/VERSION", "go1.26.3\n");
    scratch.goesc(&["a.go"]).says(0, &["extra"]);
    scratch.goesc(&["run", "--std=builtin", "a.go"]).refuses(&["package extra is not built into goesc"]);
    scratch.write("root/src/go.mod", "module std\ngo 1.26\n");
    scratch.write("root/src/internal/cpu/cpu.go", "package cpu\n");
    scratch.write("root/src/extra/q.go", "package p\nimport _ \"internal/cpu\"\n");
    scratch.goesc(&["build", "./root/src/extra", "ext..."]).prints("");
}
