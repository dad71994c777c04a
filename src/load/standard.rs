//! Which standard library serves: Go's own, from an installation or from its index, or else the built-in packages.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::index::{Cache, Index};
use super::{SourceFlags, installation};

/// Statistics that don't name one are from before there was a choice.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Library {
    /// Go's own
    Go,
    /// The packages in the goesc binary
    #[default]
    Builtin,
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("each has a name").get_name())
    }
}

pub enum Standard {
    /// `source` is the `src` folder, which may be on another machine if there is an index.
    Go { source: PathBuf, index: Option<Index> },
    /// With a clause that says why Go's doesn't serve.
    BuiltIn { reason: String },
}

impl Standard {
    pub fn choose(flags: &SourceFlags) -> Result<Standard, String> {
        if flags.std == Some(Library::Builtin) {
            return Ok(Standard::BuiltIn { reason: "--std=builtin leaves Go's own library out".to_owned() });
        }
        // Go's package syscall is read as for amd64, and its calls go to the host as they are.
        if !cfg!(target_arch = "x86_64") {
            let reason = "Go's own library serves only on amd64".to_owned();
            return if flags.std.is_some() { Err(reason) } else { Ok(Standard::BuiltIn { reason }) };
        }
        match (installation::standard_library(), Cache::named_by_user()) {
            (Ok(source), _) => {
                let index = Index::for_installation(&source)?.filter(|index| index.suits(&flags.tags));
                Ok(Standard::Go { source, index })
            }
            (Err(_), Some(path)) => match Index::alone(&path)? {
                (index, source) if index.suits(&flags.tags) => Ok(Standard::Go { source, index: Some(index) }),
                _ => Err("these -tags change Go's library, which takes an installation and not only GOESC_LIBRARY"
                    .to_owned()),
            },
            (Err(reason), None) if flags.std.is_some() => Err(format!("--std=go needs Go's library, but {reason}")),
            (Err(reason), None) => Ok(Standard::BuiltIn { reason }),
        }
    }

    pub fn source(&self) -> Option<&Path> {
        if let Standard::Go { source, .. } = self { Some(source) } else { None }
    }

    pub fn index(&self) -> Option<&Index> {
        if let Standard::Go { index, .. } = self { index.as_ref() } else { None }
    }
}
