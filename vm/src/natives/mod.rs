//! Binds bodyless Go functions to Rust ones. Those that need the machine are here; the rest are in `goesc_natives`.

mod fmt;
mod print;
mod reflect;
mod rt;
mod runtime;
mod watch;

use goesc_natives::{Env, Fault};
use goesc_syntax::Symbol;

use crate::machine::{Machine, Stop, Trap};

/// A native, as an instruction holds it.
pub type Native = &'static Binding;

pub struct Binding {
    name: Symbol,
    body: Body,
    pub parameter_words: usize,
    pub result_words: usize,
}

type Call<C> = unsafe fn(&mut C, *const u64, *mut u64) -> Result<usize, Fault>;

enum Body {
    Pure(Call<Env>),
    Allocating(Call<Env>),
    Machine(Call<Machine<'static>>),
}

/// The native called `import/path.name`. The binding is never freed.
pub fn find(path_dot_name: &str) -> Option<Native> {
    let (package, name) = path_dot_name.rsplit_once('.')?;
    let bind = |body, parameter_words, result_words| -> Native {
        Box::leak(Box::new(Binding { name: Symbol::new(path_dot_name), body, parameter_words, result_words }))
    };
    if let Some(native) = find_in_machine(package, name) {
        return Some(bind(Body::Machine(native.call), native.parameter_words, native.result_words));
    }
    let native = goesc_natives::find(package, name)?;
    let body = if native.takes_context { Body::Allocating(native.call) } else { Body::Pure(native.call) };
    Some(bind(body, native.parameter_words, native.result_words))
}

/// Whether the native is given the heap. One that isn't cannot allocate.
pub fn native_has_heap(path_dot_name: &str) -> bool {
    find(path_dot_name).is_some_and(|native| !matches!(native.body, Body::Pure(_)))
}

/// Generic over the lifetime, so that no native can depend on which it is.
fn find_in_machine<'a>(package: &str, name: &str) -> Option<goesc_natives::Native<Machine<'a>>> {
    match package {
        // Go's runtime gives this function its body.
        "crypto/rand" if name == "fatal" => rt::find("Fatal"),
        "fmt" => fmt::find(name),
        "internal/rt" => rt::find(name),
        "reflect" => reflect::find(name),
        "runtime" => runtime::find(name).or_else(|| watch::find(name)).or_else(|| print::find(name)),
        _ => None,
    }
}

impl Machine<'_> {
    /// Runs a native, which reads its arguments at `words` and writes its results there. One that parks its goroutine
    /// has at most one result, which goes straight to the register at `late_result`.
    ///
    /// # Safety
    /// The words are values of the Go declaration's parameters, with room for its results. `late_result` is nil, or a
    /// register of the running frame.
    #[inline(always)]
    pub unsafe fn call_native(&mut self, native: Native, words: *mut u64, late_result: *mut u64) -> Result<(), Stop> {
        // SAFETY: the caller's promise. Only the lifetime is cast, and see `find_in_machine`.
        let result = unsafe {
            match native.body {
                Body::Pure(call) => call(&mut self.env, words, words),
                Body::Allocating(call) => {
                    self.env.row = self.native_row(native.name);
                    call(&mut self.env, words, words)
                }
                Body::Machine(call) => call(&mut *std::ptr::from_mut(self).cast(), words, words),
            }
        };
        match result {
            Ok(bytes) => {
                self.burn(bytes);
                Ok(())
            }
            // SAFETY: the caller's promise.
            Err(fault) => Err(unsafe { self.stop_for(fault, late_result) }),
        }
    }

    /// # Safety
    /// As for `call_native`.
    #[inline(never)]
    unsafe fn stop_for(&mut self, fault: Fault, late_result: *mut u64) -> Stop {
        let stop = match fault {
            Fault::Diverted => self.diversion,
            Fault::OutOfMemory => self.trap(Trap::OutOfMemory),
            // SAFETY: the caller's promise.
            Fault::Blocks(call) => return unsafe { self.make_blocking_call(call, late_result) },
        };
        if stop == Stop::Blocked && !late_result.is_null() {
            // SAFETY: the caller's promise.
            unsafe { late_result.write(0) };
        }
        stop
    }

    /// The result of a native that makes the interpreter stop.
    #[inline]
    pub(crate) fn divert<T>(&mut self, stop: Stop) -> Result<T, Fault> {
        self.diversion = stop;
        Err(Fault::Diverted)
    }

    /// The result of a native that panics with a run-time error.
    pub(crate) fn fail<T>(&mut self, trap: impl Into<Trap>) -> Result<T, Fault> {
        let stop = self.trap(trap.into());
        self.divert(stop)
    }

    /// The context in which a native of the machine allocates.
    pub(crate) fn allocator(&mut self) -> &mut Env {
        self.env.row = self.row(None);
        &mut self.env
    }
}
