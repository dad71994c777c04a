//! Asks the `go` on `PATH` about many programs at once. They become packages of one binary, which is linked once.

use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use crate::process::run;

const SEPARATOR: &str = "next";

pub struct Go {
    module: TempDir,
}

pub struct GoResults {
    pub inlining: &'static str,
    pub output: String,
    /// What `-m` printed for [`as_library`].
    pub messages: String,
}

/// The program as a package that can be imported. Every position stays the same.
pub fn as_library(source: &str) -> String {
    source.replacen("package main", "package prog", 1).replacen("func main()", "func Main()", 1)
}

impl Go {
    pub fn new() -> io::Result<Self> {
        let module = tempfile::tempdir()?;
        fs::write(module.path().join("go.mod"), "module batch\n\ngo 1.26\n")?;
        Ok(Self { module })
    }

    /// Unless it `runs` them, the programs' outputs are left empty.
    pub fn record(&self, sources: &[&str], inlining: &'static str, runs: bool) -> io::Result<Vec<GoResults>> {
        let (mut imports, mut calls) = (String::new(), String::new());
        for (index, source) in sources.iter().enumerate() {
            let folder = self.module.path().join(format!("p{index}"));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("main.go"), as_library(source))?;
            imports += &format!("import p{index} \"batch/p{index}\"\n");
            // Through a value, so that nothing is inlined into the driver.
            calls += &format!("call(p{index}.Main)\n");
        }
        let call = format!("//go:noinline\nfunc call(f func()) {{ f(); print(\"{SEPARATOR}\") }}");
        let driver = format!("package main\n{imports}{call}\nfunc main() {{\n{calls}}}\n");
        fs::write(self.module.path().join("driver.go"), driver)?;
        let gcflags = format!("-gcflags=batch/...=-m -dwarf=false {inlining}");
        let target: &[&str] = if runs { &["-ldflags=-s -w", "-o", "driver", "."] } else { &["./p0"] };
        let messages = self.output_of(Command::new("go").args(["build", &gcflags]).args(target))?;
        let driver = self.module.path().join("driver");
        let printed = if runs { self.output_of(&mut Command::new(driver))? } else { String::new() };
        let mut outputs = printed.split(SEPARATOR);
        let recorded = |index| {
            let file = format!("p{index}/main.go:");
            let lines = messages.split_inclusive('\n').filter(|line| line.trim_start_matches("./").starts_with(&file));
            GoResults { inlining, output: outputs.next().unwrap_or_default().into(), messages: lines.collect() }
        };
        Ok((0..sources.len()).map(recorded).collect())
    }

    fn output_of(&self, command: &mut Command) -> io::Result<String> {
        let ran = run(command.current_dir(&self.module))?;
        if ran.succeeded { Ok(ran.output) } else { Err(io::Error::other(ran.output)) }
    }
}
