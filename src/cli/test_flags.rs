//! The flags of `goesc test`. Most are passed on to package `testing`, which checks their values.

use std::ffi::OsString;

use clap::Args;

use super::{BuildFlags, RunFlags};

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub testing: TestingFlags,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub run_flags: RunFlags,
    /// Set by goesc for the process in which one package's tests run
    #[arg(long, hide = true)]
    pub only: Option<String>,
    /// Go files, or packages such as `./...`; by default the working folder
    #[arg(value_name = "FILE.go | PACKAGE")]
    pub targets: Vec<String>,
    /// After -args, the tests' own arguments
    #[arg(last = true)]
    pub arguments: Vec<OsString>,
}

/// Declares each flag once, for clap and for `arguments`.
macro_rules! testing_flags {
    (switches { $(#[$switch_doc:meta] $switch:ident,)* } values { $(#[$doc:meta] $name:ident: $value:literal,)* }) => {
        #[derive(Args)]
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
    }
}
