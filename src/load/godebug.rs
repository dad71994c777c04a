//! The `GODEBUG` settings that a program has before the environment is read, as <https://go.dev/doc/godebug> has them.

use goesc_check::{GoVersion, LATEST_VERSION};

use super::installation::minor_version;

/// For each release that changed the behaviour of a package that goesc can run, the settings that undo the change.
const UNDOING: [(GoVersion, &str); 5] = [
    (21, "panicnil=1"),
    (23, "asynctimerchan=1,gotypesalias=0,x509negativeserial=1"),
    (24, "randseednop=0,rsa1024min=0,urlmaxqueryparams=0,x509rsacrt=0,x509usepolicies=0"),
    (25, "x509sha256skid=0"),
    (26, "cryptocustomrand=1,urlstrictcolons=0"),
];

/// A list like `GODEBUG`'s, in which the last value counts. `stated` are `key=value` settings, the weakest first.
pub fn defaults(version: Option<GoVersion>, stated: &[&str]) -> String {
    let asked = stated.iter().rev().find_map(|setting| minor_version(setting.strip_prefix("default=go")?));
    let version = asked.or(version).unwrap_or(LATEST_VERSION);
    let undone = UNDOING.iter().filter(|&&(release, _)| version < release).map(|&(_, settings)| settings);
    undone.chain(stated.iter().copied()).collect::<Vec<_>>().join(",")
}
