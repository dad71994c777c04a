//! Calls: of Go functions, of natives, of those that are single instructions, and those that were inlined.

use goesc_analysis::{Guard, PlannedCallee};
use goesc_check::{Basic, TypeId};
use goesc_code::graph::{Arg, Args, Reg, Regs};
use goesc_code::{InlinedCall, Op, Selector, Source, Static};
use goesc_ir::{CallId, Callee, Expr, ExprKind, FuncId, Inlined, Intrinsic};
use smallvec::smallvec;

use super::Translator;
use super::leaves::Scalar;
use super::value::{Value, Values};

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, id: CallId, callee: &Callee, operands: &[Expr], ty: TypeId) -> Values {
        let (op, mut args): (Op, Args) = match callee {
            Callee::Static(_) | Callee::Dictionary(_) => (Op::Call, Args::new()),
            Callee::Value(closure) => (Op::CallValue, smallvec![self.word(closure)]),
            Callee::Interface { receiver, method } => {
                let [dynamic, data] = self.value(receiver).split();
                let selector = self.static_arg(Static::Selector(Selector::Method(*method)));
                (Op::CallMethod, smallvec![dynamic, selector, data])
            }
        };
        let mut pointers = Vec::new();
        for operand in operands {
            let earlier = self.converted_pointers.len();
            let value = self.value(operand);
            let mut converted = self.converted_pointers.drain(earlier..);
            match &operand.kind {
                ExprKind::Convert(from) if self.types.basic(from.ty) == Some(Basic::UnsafePointer) => {
                    pointers.extend(converted.next_back());
                }
                ExprKind::SliceLiteral { .. } => pointers.extend(converted.by_ref()),
                _ => {}
            }
            drop(converted);
            self.pass(&mut args, value, operand.ty);
        }
        let (Callee::Static(func) | Callee::Dictionary(func)) = *callee else {
            return self.call_indirect(op, id, args, &self.result_types(ty));
        };
        let results = self.call_static(func, args, Some(id));
        if self.ir.funcs[func].traits.keeps_uintptrs_alive {
            pointers.into_iter().for_each(|pointer| self.builder.run(Op::KeepAlive, &[pointer]));
        }
        results
    }

    /// `args` start with the func value, or with the dynamic type and the selector. A version that the plan has for the
    /// call is called directly, if its guard holds.
    fn call_indirect(&mut self, op: Op, id: CallId, mut args: Args, results: &[TypeId]) -> Values {
        let (values, outs) = self.prepare_results(&mut args, results);
        let (callees, subject) = (self.planned_callees(id), args[0]);
        let Some(end) = (!callees.is_empty()).then(|| self.builder.block()) else {
            self.finish_call(op, &args, &outs);
            return values;
        };
        let is_value = op == Op::CallValue;
        let found = if is_value { self.load_scalar(subject.into(), Scalar::Word) } else { subject };
        for callee in callees {
            let wanted = match callee.guard {
                Guard::Type(ty) => self.type_arg(ty),
                _ => self.static_arg(Static::Function(Source::Go(callee.func))),
            };
            let next = self.builder.block();
            self.builder.jump_unless(Op::JumpEq, found, wanted, next);
            let mut direct: Args = smallvec![self.version_arg(callee)];
            direct.extend_from_slice(&args[if is_value { 1 } else { 2 }..]);
            direct.extend(self.hidden_words(callee));
            direct.extend(is_value.then_some(subject));
            self.finish_call(Op::Call, &direct, &outs);
            self.builder.jump(end);
            self.builder.start(next);
        }
        self.finish_call(op, &args, &outs);
        self.builder.start(end);
        values
    }

    fn version_arg(&mut self, callee: &PlannedCallee) -> Arg {
        self.static_arg(Static::Function(Source::Version(callee.func, callee.version.0)))
    }

    /// `args` start with the func value.
    pub(super) fn call_value(&mut self, args: Args, results: &[TypeId]) -> Values {
        self.emit_call(Op::CallValue, args, results, None)
    }

    pub(super) fn pass(&mut self, args: &mut Args, value: Value, ty: TypeId) {
        match value {
            Value::Words(words) => args.extend(words),
            Value::Memory(_) => args.push(self.temporary_copy(&value, ty)),
        }
    }

    /// Calls a function of package `runtime`.
    pub(super) fn call_helper(&mut self, name: &str, args: &[Arg]) -> Values {
        self.call_static(self.survey.helpers[name], args.into(), None)
    }

    fn declared_results(&self, func: FuncId) -> Vec<TypeId> {
        self.ir.funcs[func].results.iter().map(|&var| self.ir.vars[var].ty).collect()
    }

    fn call_static(&mut self, func: FuncId, mut args: Args, id: Option<CallId>) -> Values {
        let declared = &self.ir.funcs[func];
        if declared.traits.is_native || declared.traits.intrinsic.is_some() {
            let region = id.map_or(Arg::ZERO, |id| self.region_for_native(id));
            return self.call_native(func, &args, region);
        }
        let planned = id.and_then(|id| self.planned_callees(id).first());
        let function = match planned {
            Some(callee) => self.version_arg(callee),
            None => self.static_arg(Static::Function(Source::Go(func))),
        };
        args.insert(0, function);
        let results = self.emit_call(Op::Call, args, &self.declared_results(func), planned);
        if declared.traits.never_returns {
            self.builder.unreachable();
        }
        results
    }

    fn emit_call(&mut self, op: Op, mut args: Args, results: &[TypeId], planned: Option<&PlannedCallee>) -> Values {
        let (values, outs) = self.prepare_results(&mut args, results);
        args.extend(planned.into_iter().flat_map(|callee| self.hidden_words(callee)));
        self.finish_call(op, &args, &outs);
        values
    }

    /// Gives the small results registers, and adds memory for the others to `args`.
    fn prepare_results(&mut self, args: &mut Args, results: &[TypeId]) -> (Values, Regs) {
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
        (values, outs)
    }

    fn finish_call(&mut self, op: Op, args: &[Arg], outs: &[Reg]) {
        self.builder.emit(op, args, outs);
        if op != Op::CallNative {
            self.after_call();
        }
    }

    /// What the native allocates goes in `region`, unless that is zero.
    pub(super) fn call_native(&mut self, func: FuncId, args: &[Arg], region: Arg) -> Values {
        let results = self.declared_results(func);
        if let Some(intrinsic) = self.ir.funcs[func].traits.intrinsic {
            return self.intrinsic(intrinsic, args, results[0]);
        }
        let words = results.iter().map(|&ty| self.leaves(ty).map(|leaves| leaves.len())).sum::<Option<usize>>();
        let result_words = words.unwrap_or(u32::MAX as usize);
        let native = self.static_arg(Static::Native { func, parameter_words: args.len(), result_words });
        let head = [native, Arg::Const(result_words as u64), region];
        self.emit_call(Op::CallNative, head.iter().chain(args).copied().collect(), &results, None)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Arg], result: TypeId) -> Values {
        let op = match intrinsic {
            Intrinsic::Sqrt => Op::FSqrt,
            Intrinsic::Floor => Op::FFloor,
            Intrinsic::Ceil => Op::FCeil,
            Intrinsic::Trunc => Op::FTrunc,
            Intrinsic::Abs => Op::FAbs,
            Intrinsic::Reinterpret if result == TypeId::FLOAT64 => Op::FloatFromBits,
            Intrinsic::Reinterpret if result == TypeId::UINT64 => Op::FloatBits,
            // A register already holds a `float32` as its bits.
            Intrinsic::Reinterpret | Intrinsic::NoEscape => return smallvec![args[0].into()],
            Intrinsic::OnesCount64 => Op::OnesCount,
            Intrinsic::LeadingZeros64 => Op::LeadingZeros,
            Intrinsic::TrailingZeros64 => Op::TrailingZeros,
            Intrinsic::RotateLeft64 => Op::RotateLeft,
            Intrinsic::RotateLeft32 => Op::RotateLeft32,
            Intrinsic::ReverseBytes64 => Op::ReverseBytes,
            Intrinsic::ReverseBytes32 => {
                let reversed = self.builder.word(Op::ReverseBytes, args);
                return smallvec![self.builder.word(Op::ShrU, &[reversed, 32u64.into()]).into()];
            }
            Intrinsic::Add64 => return self.with_carry(Op::Add, args, |before, after| [after, before]),
            Intrinsic::Sub64 => return self.with_carry(Op::Sub, args, |before, after| [before, after]),
            Intrinsic::Len64 => {
                let zeros = self.builder.word(Op::LeadingZeros, args);
                return smallvec![self.builder.word(Op::Sub, &[u64::from(u64::BITS).into(), zeros]).into()];
            }
            Intrinsic::Mul64 => {
                return [Op::MulHigh, Op::Mul].map(|op| self.builder.word(op, args).into()).into_iter().collect();
            }
        };
        smallvec![self.builder.word(op, args).into()]
    }

    /// Applies `op` to a word and two more in turn. A step has wrapped round if the first of its `order` is the lesser.
    fn with_carry(&mut self, op: Op, args: &[Arg], order: fn(Arg, Arg) -> [Arg; 2]) -> Values {
        let partial = self.builder.word(op, &args[..2]);
        let whole = self.builder.word(op, &[partial, args[2]]);
        let wraps = [order(args[0], partial), order(partial, whole)].map(|pair| self.builder.word(Op::LtU, &pair));
        smallvec![whole.into(), self.builder.word(Op::Or, &wraps).into()]
    }

    /// A call that Go's compiler inlines, and so the front end has. Traces and statistics must still know the callee.
    pub(super) fn inlined(&mut self, inlined: &Inlined) -> Values {
        self.unprobed_statements(&inlined.arguments);
        if self.ir.funcs[inlined.callee].traits.intrinsic.is_some() {
            let args: Args = inlined.params().map(|var| self.read_variable(var).words()[0]).collect();
            return self.call_native(inlined.callee, &args, Arg::ZERO);
        }
        let (call, callee) = (self.builder.at, inlined.callee);
        let atomicity = self.ir.funcs[callee].traits.atomicity;
        self.builder.at.inside = Some(self.builder.graph.inlined_calls.push(InlinedCall { callee, call, atomicity }));
        inlined.params().for_each(|param| self.note_owner(param));
        self.begin_scope(callee, inlined.params());
        self.probe_call(callee, None);
        self.statements(&inlined.body);
        let inside = std::mem::replace(&mut self.builder.at, call);
        let end = self.label(inlined.end);
        self.builder.start(end);
        let results: Values = inlined.results.iter().map(|&var| self.read_variable(var)).collect();
        self.builder.at = inside;
        self.end_call(results.iter().flat_map(Value::words_or_base));
        self.builder.at.pos = self.ir.funcs[callee].end;
        self.probe_return(&inlined.results, results.iter().flat_map(Value::words_or_base));
        self.end_scope();
        self.builder.at = call;
        results
    }
}
