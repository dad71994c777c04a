//! The loader against `go list`, on generated projects.
//!
//! Each Go file prints its own path when it is initialised, so a run shows which files goesc chose.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;

use crate::{Ran, Scratch};

const DEPENDENCIES: usize = 4;
const VERSIONS: [&str; 4] = ["v1.0.0", "v1.2.0-rc.1", "v1.2.0", "v1.10.0"];
const TAGS: [&str; 12] =
    ["x", "y", "linux", "windows", "unix", "amd64", "cgo", "gc", "purego", "safe", "go1.21", "go1.99"];

/// For each package outside the standard library: its files, and whether each loop iteration has its own variable.
const FILES: &str = r#"{{if not .Standard}}{{$p := .}}{{range .GoFiles}}{{$p.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$p.Dir}} embeds {{.}}
{{end}}{{with .Module}}{{if eq .GoVersion "1.22" "1.26"}}{{$p.Dir}} has fresh loop variables
{{end}}{{end}}{{end}}"#;

struct Project {
    random: Rng,
    scratch: Scratch,
    /// The folder of the main package.
    start: &'static str,
    settings: Vec<(&'static str, String)>,
    flags: Vec<String>,
}

impl Project {
    fn new(seed: u64, start: &'static str) -> Self {
        Self {
            random: Rng::with_seed(seed),
            scratch: Scratch::new(&[]),
            start,
            settings: Vec::new(),
            flags: Vec::new(),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    /// `head` holds the constraints, and `body` the imports and declarations.
    fn file(&self, path: &str, head: &str, package: &str, body: &str) {
        let report = "func init() { _, file, _, _ := runtime.Caller(0); println(file) }";
        self.scratch.write(path, &format!("{head}\n\npackage {package}\n\nimport \"runtime\"\n{body}\n{report}\n"));
    }

    fn package(&self, folder: &str, name: &str, imports: &[String]) {
        let mut body: String = imports.iter().map(|path| format!("import _ \"{path}\"\n")).collect();
        body += "import \"path\"\nfunc init() {\nvar p []*int\nfor i := 0; i < 2; i++ { p = append(p, &i) }\n\
                 _, file, _, _ := runtime.Caller(0)\nif p[0] != p[1] { println(path.Dir(file), \"has fresh loop variables\") }\n}\n";
        body += if name == "main" { "func main() {}" } else { "" };
        self.file(&format!("{folder}/p.go"), "", name, &body);
    }

    /// Requires some of the dependencies from `first` on, and returns the text and the paths that it may import.
    fn go_mod(&mut self, module: &str, go: &str, first: usize) -> (String, Vec<String>) {
        let (mut text, mut imports) = (format!("module {module}\n\ngo {go}\n\n"), Vec::new());
        for index in first..DEPENDENCIES {
            if self.chance(60) {
                writeln!(text, "require x.io/d{index} {}", self.pick(&VERSIONS)).unwrap();
                // goesc judges the versions only of a program that uses a dependency.
                imports.extend((imports.is_empty() || self.chance(60)).then(|| format!("x.io/d{index}")));
            }
        }
        (text, imports)
    }

    /// Writes every release of every dependency, and returns the lines that lead to them.
    fn dependencies(&mut self, go_versions: &[&'static str], root: &str) -> String {
        let mut replacements = String::new();
        for (index, version) in (0..DEPENDENCIES).flat_map(|index| VERSIONS.map(|version| (index, version))) {
            let (folder, go) = (format!("deps/d{index}-{version}"), self.pick(go_versions));
            let (text, imports) = self.go_mod(&format!("x.io/d{index}"), go, index + 1);
            let more = self.pick(&["", "", "future thing\n", "later (\n\tx y\n)\n", "exclude x.io/d3 v1.10.0\n"]);
            self.scratch.write(&format!("{folder}/go.mod"), &(text + more));
            self.package(&folder, "p", &imports);
            writeln!(replacements, "replace x.io/d{index} {version} => {root}{folder}").unwrap();
        }
        replacements
    }

    fn main_module(&mut self, name: &str, go: &str, more: &str, own_imports: &[String]) {
        let (mut text, imports) = self.go_mod(name, go, 0);
        if self.chance(35) {
            writeln!(text, "exclude x.io/d{} {}", self.random.usize(1..DEPENDENCIES), self.pick(&VERSIONS)).unwrap();
        }
        self.scratch.write(&format!("{name}/go.mod"), &(text + more));
        self.package(name, if name == self.start { "main" } else { "p" }, &[own_imports, &imports].concat());
    }

    /// Makes a vendor folder, and may then let it go stale or unused.
    fn vendor(&mut self, command: &str) {
        self.go(&[command, "vendor"]);
        let path = self.pick(&["app/go.mod", if command == "work" { "go.work" } else { "app/go.mod" }]);
        let (old, new) = (self.pick(&VERSIONS), self.pick(&VERSIONS));
        let edits = [(format!("{old}\n"), format!("{new}\n")), (format!("d1-{old}\n"), format!("d1-{new}\n"))];
        if let Some((old, new)) = edits.get(self.random.usize(..4)) {
            self.scratch.write(path, &self.scratch.read(path).replacen(old, new, 1));
        }
        match self.pick(&["", "", "", "-mod=readonly", "-mod=vendor"]) {
            "" => {}
            flag => self.pass(flag.to_owned()),
        }
    }

    /// Gives a flag on the command line or in GOFLAGS.
    fn pass(&mut self, flag: String) {
        if self.chance(50) { self.flags.push(flag) } else { self.settings.push(("GOFLAGS", format!("'{flag}'"))) }
    }

    fn constraint(&mut self, depth: u8) -> String {
        match self.random.u8(..if depth == 0 { 2 } else { 4 }) {
            0 => self.pick(&TAGS).to_owned(),
            1 => format!("!{}", self.pick(&TAGS)),
            2 => format!("({} && {})", self.constraint(depth - 1), self.constraint(depth - 1)),
            _ => format!("{} || {}", self.constraint(depth - 1), self.constraint(depth - 1)),
        }
    }

    fn run(&self, mut command: Command) -> Ran {
        command.current_dir(self.scratch.path(self.start)).envs(self.settings.clone());
        Ran::of(command, "")
    }

    fn go(&self, arguments: &[&str]) -> Ran {
        let mut command = Command::new("go");
        command.args(arguments).env_remove("GOFLAGS").env_remove("GOWORK").env_remove("GO111MODULE");
        command.envs([("GOPROXY", "off"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0"), ("GOENV", "off")]);
        self.run(command)
    }

    /// goesc goes first, since Go may edit `go.mod`.
    fn both(&self, goesc: &str, go: &[&str], pattern: &str) -> (Ran, Ran) {
        let rest: Vec<_> = self.flags.iter().map(String::as_str).chain([pattern]).collect();
        (self.run(self.scratch.command(&[&[goesc], &rest[..]].concat())), self.go(&[go, &rest].concat()))
    }

    /// Says whether Go accepts the project.
    #[track_caller]
    fn compare_files(&self, seed: u64) -> bool {
        let go_mod = || std::fs::read(self.scratch.path("app/go.mod")).ok();
        let before = go_mod();
        let (goesc, go) = self.both("run", &["list", "-deps", "-f", FILES], ".");
        // goesc fetches no module that go.mod lacks, and doesn't insist that an importer require what the workspace has.
        if ["go: found x.io/", "from implicitly required module"].iter().any(|words| go.stderr.contains(words)) {
            return false;
        }
        // Under -mod=mod, Go adds to go.mod as it meets packages. Where that leaves a version in doubt, goesc refuses.
        if goesc.status == 1 && go_mod() != before {
            return false;
        }
        let lines = |ran: &Ran, text: &str| {
            (ran.status == 0).then(|| text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect())
        };
        let (got, wanted): (Option<BTreeSet<_>>, _) = (lines(&goesc, &goesc.stderr), lines(&go, &go.stdout));
        let (settings, flags) = (&self.settings, &self.flags);
        assert_eq!(got, wanted, "seed {seed}, {settings:?} {flags:?}\ngoesc: {}\ngo: {}", goesc.stderr, go.stderr);
        go.status == 0
    }
}

/// Runs `case` for each seed. Agreement would prove little if Go refused nearly every project.
fn for_seeds(case: fn(u64) -> bool) {
    let seeds = std::env::var("GO_LIST_SEEDS").map_or(60, |count| count.parse().unwrap());
    let accepted = (0..seeds).filter(|&seed| case(seed)).count() as u64;
    assert!(accepted >= seeds / 4, "Go accepted only {accepted} of {seeds}");
}

#[test]
#[ignore = "needs Go"]
fn one_module_gets_the_versions_that_go_selects() {
    for_seeds(|seed| {
        let mut project = Project::new(seed, "app");
        let go = project.pick(&["1.13", "1.16", "1.17", "1.26"]);
        let replacements = project.dependencies(&["1.16", "1.17", if go == "1.26" { "1.22" } else { "1.20" }], "../");
        project.main_module("app", go, &replacements, &[]);
        if project.chance(60) {
            project.go(&["mod", "tidy"]);
        }
        if project.chance(40) {
            project.vendor("mod");
        } else if project.chance(40) {
            project.pass("-mod=mod".to_owned());
        }
        project.compare_files(seed)
    });
}

#[test]
#[ignore = "needs Go"]
fn a_workspace_gets_the_versions_that_go_selects() {
    for_seeds(|seed| {
        let mut project = Project::new(seed, "app");
        let replacements = project.dependencies(&["1.16", "1.17", "1.20", "1.22"], "./");
        for (name, imports) in [("app", &["lib".to_owned()][..]), ("lib", &[]), ("other", &[])] {
            let go = project.pick(&["1.16", "1.22", "1.26"]);
            project.main_module(name, go, "", imports);
        }
        let uses =
            project.pick(&["./app\n./lib", "./app\n./lib", "./other\n./lib\n./app", "./app\n./other\nlib", "./lib"]);
        project.scratch.write("go.work", &format!("go 1.26\n\nuse (\n{uses}\n)\n\n{replacements}"));
        if project.chance(30) {
            project.vendor("work");
        }
        if project.chance(30) {
            project.settings.push(("GOWORK", "auto".to_owned()));
        }
        project.compare_files(seed)
    });
}

#[test]
#[ignore = "needs Go"]
fn a_package_has_the_files_that_go_chooses() {
    for_seeds(|seed| {
        let mut project = Project::new(seed, "app");
        let ignored = project.pick(&["./a", "a", "b/a", "./a/b", "./ab/", "z"]);
        project.scratch.write("app/go.mod", &format!("module app\n\ngo 1.26\n\nignore {ignored}\n"));
        project.package("app", "main", &[]);
        for index in 0..16 {
            let folder = project.pick(&[
                "",
                "",
                "",
                "a/",
                "ab/",
                "a/b/",
                "b/a/",
                "_c/",
                "testdata/",
                "b/vendor/",
                "b/vendor/v/",
            ]);
            let prefix = project.pick(&["f", "f", "f", "_", "."]);
            let suffix = project.pick(&["", "", "", "_linux", "_windows", "_amd64", "_linux_arm64", "_unix", "_js.pb"]);
            let head = match project.random.u8(..3) {
                0 => String::new(),
                1 => format!("//go:build {}", project.constraint(2)),
                _ => format!("// +build {},{} {}", project.constraint(0), project.constraint(0), project.constraint(0)),
            };
            let body =
                project.pick(&["", "", "", "import \"C\"", "import (\n_ \"os\" // \"C\"\n)", "import (\n\"C\"\n)"]);
            let package = if folder.is_empty() { "main" } else { "p" };
            project.file(&format!("app/{folder}{prefix}{index}{suffix}.go"), &head, package, body);
        }
        for _ in 0..project.random.u8(..3) {
            let tags = project.pick(&["x", "x,y", "x y", "purego", "", "y,safe x"]);
            project.pass(format!("-tags={tags}"));
        }
        for pattern in ["./...", "app/..."] {
            let (goesc, go) = project.both("test", &["list"], pattern);
            let listed: Vec<_> = goesc.stdout.lines().filter_map(|line| line.split('\t').nth(1)).collect();
            assert_eq!(
                listed,
                Vec::from_iter(go.stdout.lines()),
                "seed {seed}, {pattern}\ngoesc: {}\ngo: {}",
                goesc.stderr,
                go.stderr
            );
        }
        project.compare_files(seed)
    });
}

#[test]
#[ignore = "needs Go"]
fn a_pattern_embeds_the_files_that_go_embeds() {
    const NAMES: [&str; 18] = [
        "a.txt",
        "b.txt",
        "x!.txt",
        "xa.txt",
        "xb.txt",
        "x[a].txt",
        "é.txt",
        ".hidden",
        "d/a.txt",
        "d/_b",
        "d/.e/a",
        "d/.git/a",
        "d/m/go.mod",
        "d/m/a.txt",
        "e/.only",
        "e/what?",
        "f/aux.txt",
        "f/g/b.txt",
    ];
    const PATTERNS: [&str; 24] = [
        "*",
        "*.txt",
        "***.txt",
        "?.txt",
        "x[!a].txt",
        "x[^a].txt",
        "[a-b].txt",
        "x\\[a\\].txt",
        "[a].txt",
        "[]a].txt",
        "[a-",
        "d",
        "all:d",
        "d/*",
        "all:d/*",
        "d/m/a.txt",
        "d/.git",
        "*/a.txt",
        "**/b.txt",
        "e",
        "all:e",
        "f",
        "d/",
        "f/g",
    ];
    for_seeds(|seed| {
        let mut project = Project::new(seed, "app");
        project.scratch.write("app/go.mod", "module app\n\ngo 1.21\n");
        for name in NAMES {
            if project.chance(75) {
                project.scratch.write(&format!("app/{name}"), "module m\n");
            }
        }
        let patterns: Vec<_> = (0..project.random.u8(1..3)).map(|_| project.pick(&PATTERNS)).collect();
        let body = format!(
            "import (\"embed\"; \"io/fs\"; \"os\")\n//go:embed {}\nvar tree embed.FS\nfunc main() {{\nhere, _ := os.Getwd()\n\
             fs.WalkDir(tree, \".\", func(path string, entry fs.DirEntry, _ error) error {{\n\
             if !entry.IsDir() {{ println(here, \"embeds\", path) }}\nreturn nil\n}})\n}}",
            patterns.join(" ")
        );
        project.file("app/p.go", "", "main", &body);
        project.compare_files(seed)
    });
}

#[test]
#[ignore = "needs Go"]
fn an_import_in_gopath_means_what_it_means_to_go() {
    for_seeds(|seed| {
        let mut project = Project::new(seed, "one/src/x.io/app/cmd");
        let roots = ["one", "two"].map(|root| project.scratch.path(root).display().to_string());
        project.settings = vec![("GO111MODULE", "off".to_owned()), ("GOPATH", roots.join(":"))];
        let path = project.pick(&["y.io/dep", "y.io/dep/v2", "y.io/dep/v2/sub", "y.io/dep/sub"]);
        project.package(project.start, "main", &[path.to_owned(), "x.io/lib".to_owned()]);
        project.package("two/src/x.io/lib", "p", &["y.io/dep".to_owned()]);
        for (parent, percent) in [
            ("one/src", 50),
            ("two/src", 80),
            ("one/src/vendor", 15),
            ("one/src/x.io/vendor", 15),
            ("one/src/x.io/app/vendor", 25),
        ] {
            for path in ["y.io/dep", "y.io/dep/sub", "y.io/dep/v2"] {
                if project.chance(if path.ends_with("v2") { percent / 4 } else { percent }) {
                    project.package(&format!("{parent}/{path}"), "p", &[]);
                }
            }
        }
        for (folder, module) in
            [("one/src/x.io/app", "x.io/app"), ("one/src/y.io/dep", "y.io/dep/v2"), ("two/src/y.io/dep", "y.io/dep/v2")]
        {
            if project.scratch.path(folder).exists() && project.chance(75) {
                project.scratch.write(&format!("{folder}/go.mod"), &format!("module {module}\n"));
            }
        }
        project.compare_files(seed)
    });
}
