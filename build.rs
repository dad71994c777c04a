//! Fingerprints the source that decides what an index of Go's library holds, and sets how the binary is linked.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs};

/// Stored bytecode is tied to all that the compiler is made of, and to the encodings of the crates that it uses.
const DECIDE_THE_INDEX: [&str; 12] = [
    "Cargo.lock",
    "frontend/analysis/src",
    "frontend/check/src",
    "frontend/ir/src",
    "frontend/syntax/src",
    "runtime/src",
    "src/load",
    "vm/code/src",
    "vm/compiler/src",
    "vm/library/src",
    "vm/overlay",
    "vm/std",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    fingerprint();
    link_for_quick_start();
}

fn fingerprint() {
    let mut hasher = DefaultHasher::new();
    // With `live-std` there is no index, and editing Go must not cause a build.
    for folder in if env::var_os("CARGO_FEATURE_LIVE_STD").is_some() { &[][..] } else { &DECIDE_THE_INDEX } {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry.expect("the source is readable").into_path();
            (&path, fs::read(&path).ok()).hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=GOESC_FINGERPRINT={:016x}", hasher.finish());
}

/// Spares the dynamic loader work that would be a fifth of a small script's run.
fn link_for_quick_start() {
    let is = |name, wanted| env::var(name).is_ok_and(|value| value == wanted);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        // A fixed address, as Go's own binaries have, needs no relocations.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, libgcc_s needn't be loaded.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
