//! The natives behind the built-in `print` and `println`.
//!
//! The operands of a statement are gathered and then written at once, which keeps a line whole. As in Go, an error is
//! ignored.

use std::io::Write;

use goesc_host::{BlockingCall, Errno};
use goesc_natives::{Native, natives};
use goesc_runtime::Text;
use rustix::stdio::stderr;

use super::Interruption;
use crate::machine::Machine;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "printstring" => |machine: &mut Machine, text: Text| machine.reporter.printed.extend_from_slice(&text),
        "printbool" => |machine: &mut Machine, value: bool| _ = write!(machine.reporter.printed, "{value}"),
        "printint" => |machine: &mut Machine, value: i64| _ = write!(machine.reporter.printed, "{value}"),
        "printuint" => |machine: &mut Machine, value: u64| _ = write!(machine.reporter.printed, "{value}"),
        "printpointer" => |machine: &mut Machine, value: usize| _ = write!(machine.reporter.printed, "{value:#x}"),
        "printFloat" => print_float,
        "printend" => finish,
    )
}

fn finish(machine: &mut Machine) -> Result<(), Interruption> {
    let mut text = std::mem::take(&mut machine.reporter.printed);
    if machine.reporter.crashing {
        machine.reporter.write(&text);
        return Ok(());
    }
    while !text.is_empty() {
        match machine.env.transfers.write(stderr(), &text) {
            Ok(count) => drop(text.drain(..count)),
            Err(Errno::AGAIN) => {
                let rest = BlockingCall::new(move || goesc_host::write_all(stderr(), &text).map(|()| 0));
                return Err(Interruption::Blocks(rest));
            }
            Err(_) => break,
        }
    }
    Ok(())
}

/// With `signed`, a number that isn't negative gets a plus.
fn print_float(machine: &mut Machine, value: f64, bits: u32, signed: bool) {
    let out = &mut machine.reporter.printed;
    let start = out.len();
    goesc_natives::strconv::write_float(out, value, b'g', None, bits);
    if signed && !matches!(out[start], b'-' | b'+') {
        out.insert(start, b'+');
    }
}
