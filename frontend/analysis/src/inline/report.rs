//! The `-m` lines about inlining and devirtualization.

use goesc_check::{PackageId, TypeId};
use goesc_ir::{Expr, Func, FuncId, FuncKind, Lowerer, MethodName};
use goesc_syntax::Pos;
use goesc_syntax::ast::File;

use super::Pass;
use super::policy::{Refusal, Verdict};
use crate::messages::{Message, Phrase, Printer};

impl Pass<'_, '_> {
    pub(super) fn reports_on(&self, func: FuncId) -> bool {
        let func = &self.lowerer.ir.funcs[func];
        self.inliner.verbosity > 0 && func.pos.is_known() && self.inliner.subjects.contains(&self.home(func))
    }

    /// A copied closure is compiled with the function that it was copied into.
    fn home<'f>(&'f self, func: &'f Func) -> PackageId {
        func.parent.map_or(func.package, |parent| self.home(&self.lowerer.ir.funcs[parent]))
    }

    /// Whether costs and refusals are shown too.
    pub(super) fn explains(&self, func: FuncId) -> bool {
        self.inliner.verbosity > 1 && self.reports_on(func)
    }

    fn printer(&self, func: FuncId) -> Printer<'_> {
        let Lowerer { ir, checker, .. } = &*self.lowerer;
        Printer { ir, types: &checker.types, sources: checker.parser().sources(), func, verbatim: true }
    }

    fn say(&mut self, pos: Pos, phrase: Phrase, text: String) {
        self.inliner.messages.push(Message { pos, text, phrase });
    }

    /// The name of `func` in a line about `place`. Go names shared generic code by the shapes of its type arguments.
    fn name(&self, place: FuncId, func: FuncId, shaped: bool) -> String {
        let printer = self.printer(place);
        printer.with_type_args(&printer.func_name(func), func, shaped)
    }

    /// The user of a snippet never wrote it, and has no line for it.
    fn is_implied_main(&self, func: &Func) -> bool {
        let is_it = |file: &&File| file.implied_main().is_some_and(|main| main.pos == func.pos);
        func.kind == FuncKind::Declared && self.lowerer.checker.files(func.package).iter().any(is_it)
    }

    pub(super) fn report_verdict(&mut self, id: FuncId, verdict: Verdict) {
        let func = &self.lowerer.ir.funcs[id];
        if !self.reports_on(id) || func.kind == FuncKind::Initializer || self.is_implied_main(func) {
            return;
        }
        let name = self.printer(id).compiled_name(id);
        let text = match (verdict, self.explains(id)) {
            (Verdict::Inlinable { .. }, false) => format!("can inline {name}"),
            (Verdict::Inlinable { cost }, true) => {
                format!("can inline {name} with cost {cost} as: {}", self.printer(id).function(func))
            }
            (Verdict::Refused { why: Refusal::Because(why), .. }, true) => format!("cannot inline {name}: {why}"),
            (Verdict::Refused { why: Refusal::TooComplex { cost, budget }, .. }, true) => {
                format!("cannot inline {name}: function too complex: cost {cost} exceeds budget {budget}")
            }
            _ => return,
        };
        let phrase = if let Verdict::Inlinable { .. } = verdict { Phrase::CanInline } else { Phrase::CannotInline };
        self.say(func.pos, phrase, text);
    }

    /// Unless the source names a generic callee, Go reaches it through a function for just these type arguments.
    pub(super) fn report_inlining(&mut self, caller: FuncId, pos: Pos, callee: FuncId, by_name: bool) {
        let func = &self.lowerer.ir.funcs[callee];
        // Go prints no line for a stand-in's helper, which it doesn't have, or for a call that is one instruction.
        let is_unseen = func.traits.is_stand_in && (func.traits.recorded.is_none() || func.traits.is_cheap_in_go);
        if !self.reports_on(caller) || (func.kind == FuncKind::Declared && !func.instance && is_unseen) {
            return;
        }
        if !by_name && func.type_args.is_some() {
            self.say(pos, Phrase::Inlining, format!("inlining call to {}", self.name(caller, callee, false)));
        }
        self.say(pos, Phrase::Inlining, format!("inlining call to {}", self.name(caller, callee, true)));
    }

    pub(super) fn report_devirtualizing(
        &mut self,
        func: FuncId,
        pos: Pos,
        receiver: &Expr,
        name: MethodName,
        ty: TypeId,
    ) {
        if !self.reports_on(func) {
            return;
        }
        let embedded = self.lowerer.checker.find_method(ty, name.into()).is_some_and(|method| method.func.is_none());
        let printer = self.printer(func);
        let receiver = if receiver.has_action() { ".autotmp_0".to_owned() } else { printer.expr(receiver) };
        let partially = if embedded { "partially " } else { "" };
        let text = format!("{partially}devirtualizing {receiver}.{} to {}", name.name, printer.ty(ty, pos));
        self.say(pos, Phrase::Devirtualizing, text);
    }
}
