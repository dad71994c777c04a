//! The flags of Go's compiler, given to `tool compile` or inside `-gcflags`.

use std::ffi::OsString;

use clap::{ArgAction, Args, FromArgMatches};
use goesc_check::{GoVersion, LATEST_VERSION};

use super::spelling;

#[derive(Args, Clone, Debug, Default)]
pub struct CompilerFlags {
    /// Print escape and inlining decisions; -m=2 or -m -m adds the reasons
    #[arg(short = 'm', value_name = "LEVEL", num_args = 0..=1, require_equals = true, action = ArgAction::Append)]
    #[arg(default_missing_value = "1")]
    levels: Vec<u8>,
    /// Turn inlining off
    #[arg(short = 'l')]
    pub no_inlining: bool,
    /// Turn off the optimisations that save allocations, such as append's buffer in the frame
    #[arg(short = 'N')]
    pub no_optimising: bool,
    /// List the bytecode
    #[arg(short = 'S')]
    pub listing: bool,
    /// Report every error, not just the first ten
    #[arg(short = 'e')]
    pub all_errors: bool,
    /// The language version, such as go1.21
    #[arg(long, value_name = "VERSION", value_parser = parse_language)]
    pub lang: Option<GoVersion>,
    /// Whether the flags apply to the user's imported packages too.
    #[arg(skip)]
    pub all_packages: bool,
}

impl CompilerFlags {
    /// Parses the value of `-gcflags`.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let command = clap::Command::new("-gcflags").disable_help_flag(true).args_override_self(true);
        let command = Self::augment_args(command);
        let words = ["-gcflags"].into_iter().chain(text.strip_prefix("all=").unwrap_or(text).split_whitespace());
        let words = spelling::for_clap(&command, words.map(OsString::from), &[]);
        let flags = command.try_get_matches_from(words).and_then(|matches| Self::from_arg_matches(&matches));
        let flags = flags.map_err(|_| "goesc knows -m, -m=2, -l, -N, -S, -e and -lang")?;
        Ok(Self { all_packages: text.starts_with("all="), ..flags })
    }

    /// Those of the flags that change where values are placed.
    pub fn placing(&self) -> Option<&'static str> {
        match (self.no_optimising, self.no_inlining) {
            (true, true) => Some("-N -l"),
            (true, false) => Some("-N"),
            (false, true) => Some("-l"),
            (false, false) => None,
        }
    }

    pub fn prints(&self) -> bool {
        self.listing || self.verbosity() > 0
    }

    /// As if `-m` had been given, unless it was.
    pub fn ask_for_decisions(&mut self) {
        self.levels.extend((self.verbosity() == 0).then_some(1));
    }

    /// How much `-m` was asked for.
    pub fn verbosity(&self) -> u8 {
        self.levels.iter().fold(0, |sum, &level| sum.saturating_add(level))
    }
}

fn parse_language(text: &str) -> Result<GoVersion, String> {
    let minor = text.strip_prefix("go1.").and_then(|minor| minor.parse().ok());
    minor.filter(|&minor| minor <= LATEST_VERSION).ok_or(format!("expected a version up to go1.{LATEST_VERSION}"))
}
