//! The user's Go installation and its settings. goesc only reads them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use goesc_check::{GoVersion, LATEST_VERSION};

/// A Go setting: from the environment, or else as `go env -w` saved it.
pub fn setting(name: &str) -> Option<String> {
    static SAVED: LazyLock<Option<String>> = LazyLock::new(|| {
        let config =
            env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".config")));
        let file = env::var_os("GOENV").map(PathBuf::from).or_else(|| Some(config?.join("go/env")))?;
        fs::read_to_string(file).ok()
    });
    let saved =
        || SAVED.as_ref()?.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix('=')?.to_owned()));
    env::var(name).ok().filter(|value| !value.is_empty()).or_else(saved).filter(|value| !value.is_empty())
}

pub fn gopath() -> Vec<PathBuf> {
    match setting("GOPATH") {
        Some(list) => env::split_paths(&list).collect(),
        None => env::home_dir().map(|source| source.join("go")).into_iter().collect(),
    }
}

pub fn module_cache() -> PathBuf {
    let default = || gopath().first().map(|first| first.join("pkg/mod")).unwrap_or_default();
    setting("GOMODCACHE").map_or_else(default, PathBuf::from)
}

/// The `N` of `1.N`, `1.N.3` or `1.Nrc1`.
pub fn minor_version(text: &str) -> Option<GoVersion> {
    text.strip_prefix("1.")?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The folder that holds the source of the standard library. The error is a clause, to end a longer message.
pub fn standard_library() -> Result<PathBuf, String> {
    let root = setting("GOROOT").map(PathBuf::from).or_else(root_on_path).ok_or_else(|| {
        format!("no Go installation was found: install Go 1.{LATEST_VERSION}, and put `go` on PATH or set GOROOT")
    })?;
    let version = version_in(&root)
        .ok_or_else(|| format!("GOROOT ({}) is not a Go installation: it has no VERSION file", root.display()))?;
    let usable = if is_known(&version) { Some(root.clone()) } else { downloaded_toolchain() };
    let root = root.display();
    usable.map(|root| root.join("src")).ok_or_else(|| {
        format!(
            "the Go in {root} is {version}, but goesc knows only Go 1.{LATEST_VERSION}\n\
             \thelp: `GOTOOLCHAIN=go1.{LATEST_VERSION}.0 go version` fetches that into the module cache, where goesc finds it"
        )
    })
}

pub fn version_in(root: &Path) -> Option<String> {
    Some(fs::read_to_string(root.join("VERSION")).ok()?.lines().next().unwrap_or_default().to_owned())
}

fn is_known(version: &str) -> bool {
    version.strip_prefix("go").and_then(minor_version) == Some(LATEST_VERSION)
}

/// The latest release that goesc knows, of the toolchains that the go command has fetched.
fn downloaded_toolchain() -> Option<PathBuf> {
    let release = |root: PathBuf| {
        let is_toolchain = root.file_name()?.to_str()?.starts_with("toolchain@") && root.join("src/unsafe").is_dir();
        let version = version_in(&root).filter(|version| is_toolchain && is_known(version))?;
        Some((version.split('.').nth(2).and_then(|patch| patch.parse::<u32>().ok()), root))
    };
    let entries = fs::read_dir(module_cache().join("golang.org")).ok()?.flatten();
    entries.filter_map(|entry| release(entry.path())).max().map(|(_, root)| root)
}

fn root_on_path() -> Option<PathBuf> {
    let go = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("go")).find(|go| go.is_file())?;
    let beside = go.canonicalize().ok()?.ancestors().nth(2).map(Path::to_owned);
    beside.filter(|root| root.join("src/unsafe").is_dir()).or_else(|| {
        // This `go` may be a version manager's shim, far from GOROOT, so ask it. That must not download a toolchain.
        let output = Command::new(go).args(["env", "GOROOT"]).env("GOTOOLCHAIN", "local").output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    })
}
