//! Gets a function ready for its first call: has it compiled, picks its handlers, and links it.

use goesc_code::Source;
use goesc_compiler::CompileError;

use super::calls::NATIVE_WORDS;
use super::decode::handler_of;
use crate::image::{Function, LinkError};
use crate::machine::{Machine, Stop};
use crate::natives;

/// Gets `function` ready to be entered. If an initialiser must run before that, returns that instead, also ready.
pub fn first_to_run(machine: &mut Machine, mut function: &'static Function) -> Result<&'static Function, Stop> {
    while !function.is_ready() {
        if !function.is_linked() {
            machine.compiling(|machine| compile(machine, function))?;
        }
        function = function.make_ready().err().unwrap_or(function);
    }
    Ok(function)
}

fn compile(machine: &mut Machine, function: &'static Function) -> Result<(), Stop> {
    let bytecode = machine.front.compile(function.source).map_err(|error| match error {
        CompileError::Source(errors) => machine.refuse(errors),
        CompileError::FrameTooLarge => machine.fatal("stack overflow"),
    })?;
    let handlers: Vec<usize> = bytecode.lines.iter().map(|line| handler_of(line.inst.op, line.mode) as usize).collect();
    let find_native: fn(&str, usize, usize) -> _ =
        if machine.is_rehearsal() { find_native::<true> } else { find_native::<false> };
    machine.image.link(&machine.front, function, bytecode, &handlers, find_native).map_err(|error| match error {
        LinkError::OutOfMemory => machine.out_of_memory(),
        LinkError::MissingBody(func) => {
            let why = "goesc runs no assembly, and a //go:linkname must name a Go function of the same type";
            machine.fatal(&format!("missing function body: {}\n\t{why}", machine.front.ir().funcs[func].name))
        }
    })?;
    match function.source {
        Source::Go(func)
            if machine.options.verify
                && let Some(oversight) = machine.front.oversight(func) =>
        {
            Err(machine.fatal(&format!("verify: the analysis missed {oversight}")))
        }
        _ => Ok(()),
    }
}

fn find_native<const IS_REHEARSAL: bool>(name: &str, parameter_words: usize, result_words: usize) -> Option<u64> {
    let native = natives::find(name).filter(|native| native.words == (parameter_words, result_words))?;
    let native = if IS_REHEARSAL { native.guarded() } else { native };
    (parameter_words.max(result_words) <= NATIVE_WORDS).then(|| Box::into_raw(Box::new(native)) as u64)
}
