//! The two pieces of code that change from one calling convention to another.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use goesc_code::frame::parameter;

use super::MEMORY;
use super::calls::{ARGUMENT_REGISTERS, RESULT_REGISTERS, signature};
use crate::runtime::Runtime;

fn begin<const N: usize>(
    func: &mut ir::Function,
    convention: CallConv,
    results: usize,
) -> (FuncCursor<'_>, [Value; N]) {
    func.signature = signature(convention, N, results);
    let mut cursor = FuncCursor::new(func);
    let entry = cursor.func.dfg.make_block();
    cursor.insert_block(entry);
    let parameters = [(); N].map(|()| cursor.func.dfg.append_block_param(entry, I64));
    (cursor, parameters)
}

pub fn entry_trampoline(func: &mut ir::Function) {
    let (mut cursor, [fp, fuel, code]) = begin(func, CallConv::SystemV, 1);
    let callee = cursor.func.import_signature(signature(CallConv::Tail, 2 + ARGUMENT_REGISTERS, 1 + RESULT_REGISTERS));
    let mut args = vec![fp, fuel];
    args.extend((0..ARGUMENT_REGISTERS).map(|index| cursor.ins().load(I64, MEMORY, fp, parameter(index) as i32)));
    let call = cursor.ins().call_indirect(callee, code, &args);
    let results = cursor.func.dfg.inst_results(call).to_vec();
    for (index, &result) in results[1..].iter().enumerate() {
        cursor.ins().store(MEMORY, result, fp, parameter(index) as i32);
    }
    cursor.ins().return_(&results[..1]);
}

pub fn refuel_trampoline(func: &mut ir::Function, runtime: &Runtime) {
    let (mut cursor, [frame, ip]) = begin(func, CallConv::PreserveAll, 0);
    let callee = cursor.func.import_signature(signature(CallConv::SystemV, 3, 0));
    let [engine, refuel] = [runtime.engine, runtime.refuel].map(|address| cursor.ins().iconst(I64, address as i64));
    cursor.ins().call_indirect(callee, refuel, &[engine, frame, ip]);
    cursor.ins().return_(&[]);
}
