//! Lets a program start itself again, though it has no binary.
//!
//! When it asks to execute its own path, goesc is executed instead, with the arguments and the environment that the
//! program chose. One more variable holds the recipe for loading the program: the folder, the settings and the command
//! line of the first goesc. The new one loads by the recipe, and then gives the program back its own surroundings.

use std::env;
use std::ffi::{CStr, CString, OsStr, OsString, c_char};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustix::fs::{Mode, OFlags};

const RECIPE: &str = "GOESC_RECIPE";
const OWN_BINARY: &CStr = c"/proc/self/exe";

/// The variables that decide which source is read. The others, such as GOGC, are the program's to choose.
const SETTINGS: [&str; 13] = [
    "GO111MODULE",
    "GOENV",
    "GOESC_LIBRARY",
    "GOFLAGS",
    "GOMODCACHE",
    "GOPATH",
    "GOROOT",
    "GOWORK",
    "HOME",
    "PATH",
    "PWD",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
];

static START: OnceLock<Start> = OnceLock::new();
static NAMES: OnceLock<Names> = OnceLock::new();

/// The arguments of `execve`.
#[derive(Clone, Copy)]
pub struct Executable {
    pub path: *const c_char,
    pub arguments: *const *const c_char,
    pub environment: *const *const c_char,
}

struct Start {
    folder: PathBuf,
    command_line: Vec<OsString>,
    surroundings: Option<Surroundings>,
}

/// What a program that was started again was given by the one that started it.
pub struct Surroundings {
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    folder: Option<OwnedFd>,
}

/// `os.Args[0]` and `os.Executable`.
struct Names {
    given: PathBuf,
    absolute: PathBuf,
}

/// Returns the command line for goesc to follow. It must be called before any thread starts.
pub fn command_line() -> std::io::Result<&'static [OsString]> {
    let start = match env::var_os(RECIPE) {
        Some(recipe) => follow(recipe.as_bytes())?,
        None => Start {
            folder: env::current_dir().unwrap_or_default(),
            command_line: env::args_os().collect(),
            surroundings: None,
        },
    };
    Ok(&START.get_or_init(|| start).command_line)
}

fn follow(recipe: &[u8]) -> std::io::Result<Start> {
    let words = decode(recipe).filter(|words| words.len() > 1 + SETTINGS.len());
    let mut words = words.ok_or_else(|| std::io::Error::other(format!("{RECIPE} is malformed")))?.into_iter();
    let surroundings = Surroundings {
        arguments: env::args_os().collect(),
        environment: env::vars_os().filter(|(name, _)| name != RECIPE).collect(),
        folder: rustix::fs::open(".", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok(),
    };
    let folder = PathBuf::from(words.next().unwrap_or_default());
    env::set_current_dir(&folder)?;
    for (name, value) in SETTINGS.into_iter().zip(words.by_ref()).chain([(RECIPE, OsString::new())]) {
        // SAFETY: there is no other thread.
        unsafe { if value.is_empty() { env::remove_var(name) } else { env::set_var(name, value) } }
    }
    Ok(Start { folder, command_line: words.collect(), surroundings: Some(surroundings) })
}

/// `None` unless a program started this process in order to run again.
pub fn surroundings() -> Option<&'static Surroundings> {
    START.get()?.surroundings.as_ref()
}

/// Whether a program started this process. Its streams are then that program's business, and it writes no reports.
pub fn is_started_again() -> bool {
    surroundings().is_some()
}

impl Surroundings {
    pub fn return_to_folder(&self) -> std::io::Result<()> {
        Ok(self.folder.as_ref().map_or(Ok(()), rustix::process::fchdir)?)
    }
}

/// Says by which two paths the program knows itself.
pub fn name_program(given: PathBuf, absolute: PathBuf) {
    _ = NAMES.set(Names { given, absolute });
}

pub fn program_path() -> Option<&'static Path> {
    Some(&NAMES.get()?.absolute)
}

/// Calls `start` with `wanted`, or with goesc in its place if it is the program itself. A relative path starts at `folder`.
///
/// # Safety
/// The pointers are as `execve` wants them.
pub unsafe fn redirect<T>(wanted: Executable, folder: Option<&CStr>, start: impl FnOnce(Executable) -> T) -> T {
    // SAFETY: the caller's promise.
    let is_own = !wanted.path.is_null() && is_program(unsafe { CStr::from_ptr(wanted.path) }, folder);
    let Some(recipe) = START.get().filter(|_| is_own).map(Start::recipe) else { return start(wanted) };
    let mut environment: Vec<*const c_char> = vec![recipe.as_ptr()];
    if !wanted.environment.is_null() {
        // SAFETY: the caller's promise, by which a nil ends the list.
        let entries = (0..).map(|index| unsafe { *wanted.environment.add(index) });
        environment.extend(entries.take_while(|entry| !entry.is_null()));
    }
    environment.push(std::ptr::null());
    start(Executable { path: OWN_BINARY.as_ptr(), environment: environment.as_ptr(), ..wanted })
}

fn is_program(path: &CStr, folder: Option<&CStr>) -> bool {
    let as_path = |text: &CStr| PathBuf::from(OsStr::from_bytes(text.to_bytes()));
    // The file itself need not exist.
    let place = |path: &Path| std::path::absolute(path).ok()?.parent()?.canonicalize().ok();
    NAMES.get().is_some_and(|Names { given, absolute }| {
        let full = folder.map(as_path).unwrap_or_default().join(as_path(path));
        path == OWN_BINARY
            || path.to_bytes() == given.as_os_str().as_bytes()
            || full == *absolute
            || full.file_name() == absolute.file_name() && place(&full).is_some_and(|at| Some(at) == place(absolute))
    })
}

impl Start {
    /// Each word is written as its length, a colon and its bytes.
    fn recipe(&self) -> CString {
        let settings = SETTINGS.map(|name| env::var_os(name).unwrap_or_default());
        let mut entry = format!("{RECIPE}=").into_bytes();
        for word in [self.folder.as_os_str().to_owned()].iter().chain(&settings).chain(&self.command_line) {
            entry.extend(format!("{}:", word.len()).bytes().chain(word.as_bytes().iter().copied()));
        }
        CString::new(entry).expect("paths, arguments and variables hold no zero byte")
    }
}

fn decode(mut recipe: &[u8]) -> Option<Vec<OsString>> {
    let mut words = Vec::new();
    while !recipe.is_empty() {
        let (length, rest) = recipe.split_at(recipe.iter().position(|&byte| byte == b':')?);
        let (word, rest) = rest[1..].split_at_checked(str::from_utf8(length).ok()?.parse().ok()?)?;
        words.push(OsString::from_vec(word.to_vec()));
        recipe = rest;
    }
    Some(words)
}
