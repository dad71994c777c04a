//! Runs a test again with Go's own library.

use std::cell::Cell;
use std::process::Command;
use std::sync::LazyLock;

thread_local! {
    /// Each test has a thread of its own.
    static SEES_GO: Cell<bool> = const { Cell::new(false) };
}

/// Declares a module `with_go`, which has an ignored twin of each of these tests.
macro_rules! also_with_go {
    ($($name:ident),* $(,)?) => {
        mod with_go {
            $(#[test]
            #[ignore = "needs Go"]
            fn $name() {
                crate::libraries::show_go();
                super::$name();
            })*
        }
    };
}

/// From here on, the commands of this test find Go.
pub fn show_go() {
    SEES_GO.set(true);
}

/// What a command needs in its environment. The tests share one index of the library, which is slow to make.
pub fn variables() -> Vec<(&'static str, &'static str)> {
    static GOROOT: LazyLock<String> = LazyLock::new(|| {
        let output = Command::new("go").args(["env", "GOROOT"]).output().expect("Go is on PATH");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    });
    if SEES_GO.get() { vec![("GOROOT", &GOROOT), ("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))] } else { Vec::new() }
}
