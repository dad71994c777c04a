//! The flags of `goesc test`. Most are passed on to package `testing`, which checks their values.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use clap::builder::ArgPredicate;

use super::go_flags::check_linker_flags;
use super::{BuildFlags, RunFlags};
use crate::load::INLINE;

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub testing: TestingFlags,
    /// Print events as JSON, as `go test -json` does
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub unheeded: UnheededFlags,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub run_flags: RunFlags,
    /// Set by goesc for the process in which one package's tests run
    #[arg(long, hide = true)]
    pub only: Option<String>,
    /// Set with --only, where one report is to cover several packages
    #[arg(long, hide = true)]
    pub report_part: Option<PathBuf>,
    /// Go files, or packages such as `./...`; by default the working folder
    #[arg(value_name = "FILE.go | PACKAGE", default_value_if("code", ArgPredicate::IsPresent, INLINE))]
    pub targets: Vec<String>,
    /// The tests' own arguments: any flag that goesc doesn't know, and all after -args
    #[arg(last = true)]
    pub arguments: Vec<OsString>,
}

/// Declares each flag once, for clap and for `arguments`.
macro_rules! testing_flags {
    (switches { $(#[$switch_doc:meta] $switch:ident,)* } values { $(#[$doc:meta] $name:ident: $value:literal,)* }) => {
        #[derive(Args, Clone)]
        pub struct TestingFlags {
            $(#[$doc] #[arg(long, value_name = $value)] pub $name: Option<String>,)*
            $(#[$switch_doc] #[arg(long)] pub $switch: bool,)*
        }

        impl TestingFlags {
            pub const SWITCHES: &[&str] = &[$(stringify!($switch)),*];
            pub const WITH_VALUES: &[&str] = &[$(stringify!($name)),*];

            /// The flags as a test binary takes them.
            pub fn arguments(&self) -> Vec<String> {
                let switches = [$(self.$switch.then(|| format!("-test.{}", stringify!($switch))),)*];
                let values = [$(self.$name.as_ref().map(|value| format!("-test.{}={value}", stringify!($name))),)*];
                switches.into_iter().chain(values).flatten().collect()
            }
        }
    };
}

testing_flags! {
    switches {
        /// Show each test and its log as it runs
        v,
        /// Show what benchmarks allocate
        benchmem,
        /// Ask long tests to do less
        short,
        /// Start no more tests once one has failed
        failfast,
        /// Show whole paths in messages
        fullpath,
        /// Keep the files that tests write to their ArtifactDir
        artifacts,
    }
    values {
        /// Run only the tests and examples that match
        run: "REGEXP",
        /// Leave out the tests and examples that match
        skip: "REGEXP",
        /// Run the benchmarks that match
        bench: "REGEXP",
        /// Run each benchmark for this long, or this often if it is like 100x
        benchtime: "TIME",
        /// Run everything this many times
        count: "N",
        /// List the names that match, and run nothing
        list: "REGEXP",
        /// Panic after this long; 10m by default, and 0 for never
        timeout: "TIME",
        /// Run up to this many parallel tests at once
        parallel: "N",
        /// Run in a random order: off, on or a seed
        shuffle: "SEED",
        /// Run everything once for each of these values of GOMAXPROCS
        cpu: "LIST",
        /// Keep artifacts in this folder, instead of the working one
        outputdir: "DIR",
    }
}

/// Declares the flags of `go test` that change nothing here. One that asks for a result says what won't be done.
macro_rules! unheeded_flags {
    ($($name:ident: $kind:ident $(<$inner:ty>)? => $notice:expr,)*) => {
        #[derive(Args)]
        pub struct UnheededFlags {
            $(#[arg(long, hide = true)] $name: $kind $(<$inner>)?,)*
        }

        impl UnheededFlags {
            /// The name of each flag that was given, and what to say of it.
            fn given(&self) -> Vec<(&'static str, Notice)> {
                [$((self.$name != <$kind $(<$inner>)?>::default()).then_some((stringify!($name), $notice)),)*]
                    .into_iter().flatten().collect()
            }
        }
    };
}

enum Notice {
    Needless,
    /// The tests still run.
    Without(&'static str),
    /// The flag is the point of the command, so nothing runs.
    Refused(&'static str),
}

const NO_COVERAGE: Notice = Notice::Without("goesc measures no coverage");
const NO_BINARY: Notice = Notice::Refused("goesc makes no test binary");

unheeded_flags! {
    p: Option<u32> => Notice::Needless,
    trimpath: bool => Notice::Needless,
    a: bool => Notice::Needless,
    x: bool => Notice::Needless,
    modcacherw: bool => Notice::Needless,
    pgo: Option<String> => Notice::Needless,
    ldflags: Option<String> => Notice::Needless,
    vet: Option<String> => Notice::Without("goesc has no vet step"),
    race: bool => Notice::Without("goesc has no race detector"),
    msan: bool => Notice::Without("goesc has no memory sanitizer"),
    asan: bool => Notice::Without("goesc has no address sanitizer"),
    cover: bool => NO_COVERAGE,
    covermode: Option<String> => NO_COVERAGE,
    coverpkg: Option<String> => NO_COVERAGE,
    coverprofile: Option<String> => Notice::Without("goesc measures no coverage, and writes no such file"),
    cpuprofile: Option<String> => Notice::Without("goesc records no CPU profile, and writes no such file"),
    blockprofile: Option<String> => Notice::Without("goesc records no block profile, and writes no such file"),
    mutexprofile: Option<String> => Notice::Without("goesc records no mutex profile, and writes no such file"),
    trace: Option<String> => Notice::Without("goesc has no execution tracer, and writes no such file"),
    fuzz: Option<String> => Notice::Refused("goesc runs only the seeds of a fuzz target, which -run selects"),
    c: bool => NO_BINARY,
    o: Option<String> => NO_BINARY,
    exec: Option<String> => NO_BINARY,
}

impl UnheededFlags {
    /// What to tell the user before the tests run. It is an error if they shouldn't.
    pub fn notices(&self) -> Result<Vec<String>, String> {
        if let Some(flags) = &self.ldflags {
            check_linker_flags(flags).map_err(|reason| format!("-ldflags: {reason}"))?;
        }
        let mut notices = Vec::new();
        for (name, notice) in self.given() {
            match notice {
                Notice::Needless => {}
                _ if name == "vet" && self.vet.as_deref() == Some("off") => {}
                Notice::Without(reason) => notices.push(format!("-{name} is ignored: {reason}")),
                Notice::Refused(reason) => return Err(format!("-{name} is not supported: {reason}")),
            }
        }
        Ok(notices)
    }
}
