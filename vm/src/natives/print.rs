//! The natives behind the built-in `print` and `println`.
//!
//! The operands of a statement are gathered and then written at once, which keeps a line whole. As in Go, an error is
//! ignored.

use std::io::Write;

use goesc_host::{BlockingCall, Errno};
use goesc_natives::{Fault, Native, natives};
use goesc_runtime::Str;
use rustix::stdio::stderr;

use crate::machine::Machine;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "printstring" => |machine: &mut Machine, text: Str| machine.printed.extend_from_slice(&text),
        "printbool" => |machine: &mut Machine, value: bool| _ = write!(machine.printed, "{value}"),
        "printint" => |machine: &mut Machine, value: i64| _ = write!(machine.printed, "{value}"),
        "printuint" => |machine: &mut Machine, value: u64| _ = write!(machine.printed, "{value}"),
        "printpointer" => |machine: &mut Machine, value: usize| _ = write!(machine.printed, "{value:#x}"),
        "printend" => finish,
    )
}

fn finish(machine: &mut Machine) -> Result<(), Fault> {
    let mut text = std::mem::take(&mut machine.printed);
    if machine.crashing {
        machine.report(&text);
        return Ok(());
    }
    while !text.is_empty() {
        match machine.env.transfers.write(stderr(), &text) {
            Ok(count) => drop(text.drain(..count)),
            Err(Errno::AGAIN) => {
                let rest = BlockingCall::new(move || goesc_host::write_all(stderr(), &text).map(|()| 0));
                return Err(Fault::Blocks(rest));
            }
            Err(_) => break,
        }
    }
    Ok(())
}
