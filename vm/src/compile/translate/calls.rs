//! Calls: of Go functions, of natives, of those that are single instructions, and those that were inlined.

use goesc_check::TypeId;
use goesc_ir::{Body, Callee, Expr, FuncId, Inlined};
use smallvec::smallvec;

use super::value::{Value, Values};
use super::{Failure, Translator};
use crate::bytecode::{InlinedCall, Op, Selector, Source};
use crate::compile::graph::{Arg, Args, Regs};
use crate::interpret::calls::NATIVE_WORDS;
use crate::natives;

const NEVER_RETURN: [&str; 3] = ["runtime.gopanic", "runtime.panicRangeState", "runtime.panicNilReceiver"];

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, callee: &Callee, operands: &[Expr], ty: TypeId) -> Values {
        if let Callee::Static(func) | Callee::Dictionary(func) = *callee
            && self.decide_to_expand(func)
        {
            let params = self.operand_values(operands, true).into_vec();
            return self.expand(func, params);
        }
        let (op, mut args): (Op, Args) = match callee {
            Callee::Static(_) | Callee::Dictionary(_) => (Op::Call, Args::new()),
            Callee::Value(closure) => (Op::CallValue, smallvec![self.word(closure)]),
            Callee::Interface { receiver, method } => {
                let [dynamic, data] = self.value(receiver).split();
                let selector = self.context.code.selector(Selector::Method(*method));
                (Op::CallMethod, smallvec![dynamic, u64::from(selector).into(), data])
            }
        };
        self.converted_pointers.clear();
        for operand in operands {
            let value = self.value(operand);
            self.pass(&mut args, value, operand.ty);
        }
        let region = self.region_for_call(callee);
        match *callee {
            Callee::Static(func) | Callee::Dictionary(func) => {
                let results = self.call_static(func, args, region);
                if self.ir.funcs[func].uintptr_escapes {
                    self.converted_pointers.drain(..).for_each(|pointer| self.builder.run(Op::KeepAlive, &[pointer]));
                }
                results
            }
            Callee::Value(_) => self.call_value(args, &self.result_types(ty), region),
            Callee::Interface { .. } => {
                self.emit_call(op, args, &self.result_types(ty), self.region_word(region, [TypeId::UNSAFE_POINTER]))
            }
        }
    }

    pub(super) fn pass(&mut self, args: &mut Args, value: Value, ty: TypeId) {
        match value {
            Value::Words(words) => args.extend(words),
            Value::Memory(_) => args.push(self.temporary_copy(&value, ty)),
        }
    }

    /// Calls a function of package `runtime`.
    pub(super) fn call_helper(&mut self, name: &str, args: &[Arg]) -> Values {
        self.call_static(self.survey.helpers[name], args.into(), Arg::ZERO)
    }

    fn declared_results(&self, func: FuncId) -> Vec<TypeId> {
        self.ir.funcs[func].results.iter().map(|&var| self.ir.vars[var].ty).collect()
    }

    fn call_static(&mut self, func: FuncId, mut args: Args, region: Arg) -> Values {
        let declared = &self.ir.funcs[func];
        if matches!(declared.body, Body::External)
            && self.context.program.checker().origin(declared.package) == goesc_check::Origin::BuiltIn
        {
            return self.diverted(region, |this| this.call_native(func, &args));
        }
        args.insert(0, Arg::address(self.context.code.function(Source::Go(func))));
        let signature = declared.params.iter().chain(&declared.results).map(|&var| self.ir.vars[var].ty);
        let results = self.emit_call(Op::Call, args, &self.declared_results(func), self.region_word(region, signature));
        if NEVER_RETURN.contains(&declared.name.as_str()) {
            self.builder.unreachable();
        }
        results
    }

    pub(super) fn emit_call(&mut self, op: Op, mut args: Args, results: &[TypeId], region: Option<Arg>) -> Values {
        let mut outs = Regs::new();
        let result = |&ty| match self.registers(ty) {
            Some(registers) => {
                outs.extend_from_slice(&registers);
                Value::Words(registers.into_iter().map(Arg::Reg).collect())
            }
            None => {
                let room = self.temporary(ty);
                args.push(room);
                Value::Memory(room.into())
            }
        };
        let values = results.iter().map(result).collect();
        args.extend(region);
        self.builder.emit(op, &args, &outs);
        if op != Op::CallNative {
            self.after_call();
        }
        values
    }

    pub(super) fn call_native(&mut self, func: FuncId, args: &[Arg]) -> Values {
        let (name, results) = (&self.ir.funcs[func].name, self.declared_results(func));
        if let Some(values) = self.intrinsic(name, args) {
            return values;
        }
        let result_words: usize =
            results.iter().map(|&ty| self.shape(ty).map_or(NATIVE_WORDS + 1, |leaves| leaves.len())).sum();
        let fits = |native: &natives::Native| {
            (native.parameter_words, native.result_words) == (args.len(), result_words)
                && args.len().max(result_words) <= NATIVE_WORDS
        };
        let Some(native) = natives::find(name).filter(fits) else {
            self.failure = Some(Failure::MissingBody(func));
            return results.into_iter().map(|ty| self.zero(ty)).collect();
        };
        let head = [Arg::address(native), Arg::Const(result_words as u64)];
        self.emit_call(Op::CallNative, head.iter().chain(args).copied().collect(), &results, None)
    }

    fn intrinsic(&mut self, name: &str, args: &[Arg]) -> Option<Values> {
        let op = match name {
            "math.Sqrt" => Op::FSqrt,
            "math.Floor" => Op::FFloor,
            "math.Ceil" => Op::FCeil,
            "math.Trunc" => Op::FTrunc,
            "math.Abs" => Op::FAbs,
            "math.Float64bits" | "math.Float64frombits" | "math.Float32bits" | "math.Float32frombits" => Op::Move,
            "internal/rt.NoEscape" => return Some(smallvec![args[0].into()]),
            "math/bits.OnesCount64" => Op::OnesCount,
            "math/bits.LeadingZeros64" => Op::LeadingZeros,
            "math/bits.TrailingZeros64" => Op::TrailingZeros,
            "math/bits.RotateLeft64" => Op::RotateLeft,
            "math/bits.RotateLeft32" => Op::RotateLeft32,
            "math/bits.Len64" => {
                let zeros = self.builder.word(Op::LeadingZeros, args);
                return Some(smallvec![self.builder.word(Op::Sub, &[u64::from(u64::BITS).into(), zeros]).into()]);
            }
            "math/bits.Mul64" => {
                return Some([Op::MulHigh, Op::Mul].map(|op| self.builder.word(op, args).into()).into_iter().collect());
            }
            _ => return None,
        };
        Some(smallvec![self.builder.word(op, args).into()])
    }

    /// Whether no other goroutine may run in the midst of `func`, which is how the built-in packages build their locks.
    /// Anybody else's code can always be preempted, even where it is inlined into such a function.
    pub(super) fn is_atomic(&self, func: FuncId, is_caller_atomic: bool) -> bool {
        let func = &self.ir.funcs[func];
        (func.no_split || is_caller_atomic)
            && self.context.program.checker().origin(func.package) == goesc_check::Origin::BuiltIn
    }

    /// Translates code that belongs to `callee`, as traces and statistics must know.
    pub(super) fn inside(&mut self, callee: FuncId, translate: impl FnOnce(&mut Self)) {
        let (call, atomic) = (self.builder.at, self.builder.atomic);
        self.builder.at.inside = Some(self.builder.graph.inlined_calls.push(InlinedCall { callee, call }));
        self.builder.atomic = self.is_atomic(callee, atomic);
        translate(self);
        (self.builder.at, self.builder.atomic) = (call, atomic);
    }

    pub(super) fn inlined(&mut self, inlined: &Inlined) -> Values {
        self.statements(&inlined.arguments);
        self.inside(inlined.callee, |this| this.statements(&inlined.body));
        let end = self.label(inlined.end);
        self.builder.start(end);
        inlined.results.iter().map(|&var| self.read_variable(var)).collect()
    }
}
