//! `goesc env`, `goesc version` and `goesc tool index`: which library serves, and from where.

use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;

use goesc_check::LATEST_VERSION;

use crate::cli::Env;
use crate::failure::Failure;
use crate::load::{self, Library, PackageFinder};
use crate::report::Stream;

pub fn env(Env { names, source }: &Env) -> Result<i32, Failure> {
    let finder = PackageFinder::new(&[], source)?;
    let library = finder.library();
    let text = |path: Option<&Path>| path.map(|path| path.display().to_string()).unwrap_or_default();
    let value = |name: &str| match name {
        "GOARCH" => Ok("amd64".to_owned()),
        "GOOS" => Ok("linux".to_owned()),
        "GOESC_STD" => Ok(library.to_string()),
        "GOESC_LIBRARY" => Ok(text(finder.index_path().as_deref())),
        "GOROOT" => Ok(text(finder.go_root().filter(|_| library == Library::Go))),
        "GOFLAGS" => Ok(load::setting(name).unwrap_or_default()),
        "GOMODCACHE" => Ok(text(Some(&load::module_cache()))),
        _ => Err(format!("goesc env knows {}, and not {name}", NAMES.join(", "))),
    };
    let lines = match names.is_empty() {
        true => NAMES.iter().map(|name| Ok(format!("{name}={}\n", quoted(&value(name)?)))).collect(),
        false => names.iter().map(|name| Ok(value(name)? + "\n")).collect::<Result<String, String>>(),
    };
    Stream::Stdout.write(lines?).map(|()| 0)
}

const NAMES: [&str; 7] = ["GOARCH", "GOESC_LIBRARY", "GOESC_STD", "GOFLAGS", "GOMODCACHE", "GOOS", "GOROOT"];

/// For a shell, as `go env` does it.
fn quoted(value: &str) -> String {
    format!("'{}'", value.replace('\'', r"'\''"))
}

pub fn version() -> Result<i32, Failure> {
    let line = format!("goesc version {} go1.{LATEST_VERSION} linux/amd64\n", env!("CARGO_PKG_VERSION"));
    Stream::Stdout.write(line).map(|()| 0)
}

pub fn index(source: &Path) -> Result<i32, Failure> {
    let out =
        std::io::stdout().as_fd().try_clone_to_owned().map_err(|error| format!("cannot write the index: {error}"))?;
    load::make_index(source, &File::from(out))?;
    Ok(0)
}
