//! The patterns of `-run` and `-bench`, for package `testing`, which must work where Go's `regexp` is not installed.

use goesc_runtime::{OutOfMemory, Str, Text};
use regex_lite::Regex;

use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "search" => search)
}

fn search(env: &mut Env, pattern: Text, text: Text) -> Result<(bool, Str), OutOfMemory> {
    Ok(match Regex::new(&String::from_utf8_lossy(&pattern)) {
        Ok(regex) => (regex.is_match(&String::from_utf8_lossy(&text)), Str::EMPTY),
        Err(problem) => (false, env.string(problem.to_string())?),
    })
}
