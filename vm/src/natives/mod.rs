//! Binds bodyless Go functions to Rust ones. Those that need the machine are here; the rest are in `goesc_natives`.

mod bubbles;
mod fmt;
mod poll;
mod print;
mod profile;
mod reflect;
mod rt;
mod runtime;
mod watch;

use goesc_host::BlockingCall;
use goesc_natives::{self as plain, Call, Context, Env};
use goesc_runtime::heap::RegionId;
use goesc_runtime::{Booking, OutOfMemory};
use goesc_syntax::Symbol;

use crate::machine::{Machine, Stop, Trap};

/// What `CallNative` names.
pub struct Native {
    name: Symbol,
    body: Body,
    /// How many it takes, and how many it gives.
    pub words: (usize, usize),
}

enum Body {
    Pure(Call<Env>),
    Allocating(Call<Env>),
    /// The lifetime is a stand-in: each `find` is generic over it, so no native can depend on which it is.
    Machine(Call<Machine<'static>>),
    /// In a rehearsal: one of package `host`, with its name there.
    Guarded(Call<Env>, &'static str),
}

/// The package through which programs reach the outside world.
const HOST: &str = "internal/host";

/// The native called `import/path.name`. This is the one table of the packages that have any.
pub fn find(path_dot_name: &str) -> Option<Native> {
    let (package, name) = path_dot_name.rsplit_once('.')?;
    let (body, words) = match package {
        "crypto/internal/fips140/aes" => with_env(plain::crypto::aes::find(name)),
        "crypto/internal/fips140/aes/gcm" => with_env(plain::crypto::aes::find_gcm(name)),
        "crypto/internal/fips140/bigmod" => with_env(plain::crypto::vectors::find_bigmod(name)),
        "crypto/internal/fips140/edwards25519/field" => with_env(plain::crypto::curve25519::find(name)),
        "crypto/internal/fips140/nistec" => with_env(plain::crypto::p256::find(name)),
        "crypto/internal/fips140/sha256" => with_env(plain::crypto::hashes::find_sha256(name)),
        "crypto/internal/fips140/sha3" => with_env(plain::crypto::hashes::find_sha3(name)),
        "crypto/internal/fips140/sha512" => with_env(plain::crypto::hashes::find_sha512(name)),
        "crypto/internal/fips140/subtle" => with_env(plain::crypto::vectors::find_subtle(name)),
        "crypto/md5" => with_env(plain::crypto::hashes::find_md5(name)),
        "crypto/sha1" => with_env(plain::crypto::hashes::find_sha1(name)),
        "errors" => with_env(plain::errors::find(name)),
        "fmt" => with_machine(fmt::find(name)),
        "hash/crc32" => with_env(plain::crypto::hashes::find_crc32(name)),
        "internal/bytealg" => with_env(plain::text::find_bytealg(name)),
        HOST => with_env(plain::host::find(name)),
        "internal/order" => with_env(plain::order::find(name)),
        "internal/poll" => with_machine(poll::find(name)),
        "internal/random" | "math/rand" | "math/rand/v2" => with_env(plain::rand::find(name)),
        "internal/rt" => with_machine(rt::find(name).or_else(|| bubbles::find(name)).or_else(|| profile::find(name))),
        "internal/text" => with_env(plain::text::find_shared(name)),
        "maps" => with_env(plain::maps::find(name)),
        "math" => with_env(plain::math::find(name)),
        "math/big" => with_env(plain::crypto::vectors::find_big(name)),
        "math/bits" => with_env(plain::math::bits::find(name)),
        "reflect" => with_machine(reflect::find(name)),
        "runtime" => with_machine(runtime::find(name).or_else(|| watch::find(name)).or_else(|| print::find(name))),
        "strconv" => with_env(plain::strconv::find(name)),
        "strings" => with_env(plain::text::find_strings(name)),
        "testing" => with_env(plain::testing::find(name)),
        "time" => with_env(plain::time::find(name)),
        "unicode" => with_env(plain::unicode::find(name)),
        "unicode/utf8" => with_env(plain::utf8::find(name)),
        "vendor/golang.org/x/crypto/chacha20poly1305" => with_env(plain::crypto::chacha::find(name)),
        _ => None,
    }?;
    Some(Native { name: Symbol::new(path_dot_name), body, words })
}

fn with_env(found: Option<plain::Native<Env>>) -> Option<(Body, (usize, usize))> {
    let plain::Native { call, parameter_words, result_words, takes_context } = found?;
    Some((if takes_context { Body::Allocating(call) } else { Body::Pure(call) }, (parameter_words, result_words)))
}

fn with_machine(found: Option<plain::Native<Machine<'static>>>) -> Option<(Body, (usize, usize))> {
    found.map(|native| (Body::Machine(native.call), (native.parameter_words, native.result_words)))
}

/// Whether the native is given the heap. One that isn't cannot allocate.
pub fn native_has_heap(path_dot_name: &str) -> bool {
    find(path_dot_name).is_some_and(|native| !matches!(native.body, Body::Pure(_)))
}

/// Why a native did not return to its caller.
pub enum Interruption {
    Stop(Stop),
    Panic(Trap),
    /// The goroutine must wait for this call, whose outcome is the native's one result.
    Blocks(BlockingCall),
}

impl Context for Machine<'_> {
    type Fault = Interruption;
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Interruption::Stop(stop)
    }
}

impl<T: Into<Trap>> From<T> for Interruption {
    fn from(error: T) -> Self {
        Interruption::Panic(error.into())
    }
}

impl From<plain::Fault> for Interruption {
    fn from(fault: plain::Fault) -> Self {
        match fault {
            plain::Fault::OutOfMemory => OutOfMemory.into(),
            plain::Fault::Blocks(call) => Interruption::Blocks(call),
        }
    }
}

impl Native {
    /// The same for a rehearsal, which ends rather than do what the outside world could notice.
    pub fn guarded(self) -> Native {
        match (&self.body, self.name.as_str().rsplit_once('.')) {
            (&(Body::Pure(call) | Body::Allocating(call)), Some((HOST, name))) => {
                Native { body: Body::Guarded(call, name), ..self }
            }
            _ => self,
        }
    }

    /// Reads the arguments at `words` and writes the results there. What it allocates goes first to `region`. A native
    /// that parks its goroutine has at most one result, which goes straight to the register at `late_result`.
    ///
    /// # Safety
    /// The words are values of the Go declaration's parameters, with room for its results. `late_result` is nil, or a
    /// register of the running frame.
    #[inline(always)]
    pub unsafe fn call(
        &self,
        machine: &mut Machine,
        region: RegionId,
        words: *mut u64,
        late_result: *mut u64,
    ) -> Result<(), Stop> {
        // SAFETY: the caller's promise. Only the lifetime is cast, and see `Body::Machine`.
        let bytes = unsafe {
            match self.body {
                Body::Pure(call) => {
                    call(&mut machine.env, words, words).map_err(|fault| stop_for(machine, fault, late_result))
                }
                Body::Guarded(_, name)
                    if !machine.ledger.is_initializing()
                        && !plain::host::is_repeatable(name, std::slice::from_raw_parts(words, self.words.0)) =>
                {
                    Err(machine.end_rehearsal())
                }
                Body::Allocating(call) | Body::Guarded(call, _) => {
                    machine.env.booking = Booking { row: machine.row(None, Some(self.name)), region };
                    call(&mut machine.env, words, words).map_err(|fault| stop_for(machine, fault, late_result))
                }
                Body::Machine(call) => {
                    machine.env.booking.region = region;
                    let result = call(&mut *std::ptr::from_mut(machine).cast(), words, words);
                    result.map_err(|interruption| stop_for(machine, interruption, late_result))
                }
            }
        }?;
        machine.burn(bytes);
        Ok(())
    }
}

/// # Safety
/// As for `Native::call`.
#[inline(never)]
unsafe fn stop_for(machine: &mut Machine, interruption: impl Into<Interruption>, late_result: *mut u64) -> Stop {
    match interruption.into() {
        Interruption::Stop(stop) => {
            if stop == Stop::Blocked && !late_result.is_null() {
                // SAFETY: the caller's promise.
                unsafe { late_result.write(0) };
            }
            stop
        }
        Interruption::Panic(trap) => machine.scheduler.trap(trap),
        // SAFETY: the caller's promise.
        Interruption::Blocks(call) => unsafe { machine.make_blocking_call(call, late_result) },
    }
}

/// The context in which a native of the machine allocates. Finding its row may take a walk of the stack, so that is
/// done only here.
fn allocator<'m>(machine: &'m mut Machine) -> &'m mut Env {
    machine.env.booking.row = machine.row(None, None);
    &mut machine.env
}
