//! The paths by which a program knows itself, and can start itself again.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path, PathBuf};

use goesc_host::again;

use crate::failure::{Failure, describe};

/// Turns the `args` of goesc's command line into those of the program. One that was started again gets its starter's,
/// and goes back to its starter's choice of folder.
pub fn assume(args: &mut Vec<Vec<u8>>) -> Result<(), Failure> {
    let typed = PathBuf::from(OsStr::from_bytes(&args[0]));
    let cannot = |error| describe(Path::new("."), &error);
    let mut absolute = path::absolute(&typed).map_err(cannot)?;
    // A package is given the path at which `go build` would leave its binary.
    if let Some(folder) = absolute.canonicalize().ok().filter(|path| path.is_dir()) {
        absolute = folder.join(folder.file_name().unwrap_or("main".as_ref()));
    }
    let given = match typed.is_file() {
        false => absolute.clone(),
        true if args[0].contains(&b'/') => typed,
        // `exec.Command` would look for a bare name on PATH.
        true => Path::new(".").join(typed),
    };
    args[0] = given.as_os_str().as_bytes().to_vec();
    again::name_program(given, absolute);
    if let Some(surroundings) = again::surroundings() {
        *args = surroundings.arguments.iter().cloned().map(OsString::into_vec).collect();
        surroundings.return_to_folder().map_err(cannot)?;
    }
    Ok(())
}
