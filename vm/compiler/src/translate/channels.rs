//! Operations on channels, and `select`.

use goesc_check::TypeId;
use goesc_ir::{Communication, Expr, Select, SiteId};
use goesc_runtime::{Kind, TypeDesc, WORD};

use super::Translator;
use super::leaves::Scalar;
use super::value::{MemoryRef, Value};
use goesc_code::Op;
use goesc_code::frame::SELECT_CASE_WORDS;
use goesc_code::graph::Arg;
use goesc_code::graph::RegKind::Integer;

impl Translator<'_, '_> {
    pub(super) fn make_channel(&mut self, ty: TypeId, size: Option<&Expr>, site: SiteId) -> Arg {
        let size = size.map_or(Arg::ZERO, |size| self.word(size));
        let elem = self.type_arg(self.elem(ty));
        let args = self.with_site(&[size, elem], site);
        let channel = self.builder.pointer(Op::MakeChan, &args);
        self.probe_made(channel, site, None)
    }

    /// If a value of the type is one scalar and nothing more, a channel can copy it straight from or to its register.
    fn sole_scalar(&mut self, ty: TypeId) -> Option<Scalar> {
        let [leaf] = self.leaves(ty)?[..] else { return None };
        (leaf.scalar.width() == self.size_of(ty)).then_some(leaf.scalar)
    }

    pub(super) fn send(&mut self, channel: &Expr, operand: &Expr) {
        self.make_calls(channel);
        self.make_calls(operand);
        let (channel, value) = (self.word(channel), self.value(operand));
        match self.sole_scalar(operand.ty) {
            Some(_) => self.builder.run(Op::SendWord, &[channel, value.words()[0]]),
            None => {
                // The value is read when a receiver comes, and must not change until then.
                let copy = self.temporary_copy(&value, operand.ty);
                self.builder.run(Op::Send, &[channel, copy]);
            }
        }
    }

    pub(super) fn receive(&mut self, channel: &Expr) -> (Value, Arg) {
        let pointer = self.word(channel);
        self.receive_from(pointer, self.elem(channel.ty))
    }

    /// The value, and whether it was sent.
    pub(super) fn receive_from(&mut self, channel: Arg, elem: TypeId) -> (Value, Arg) {
        if let Some(scalar) = self.sole_scalar(elem) {
            let [word, ok] = self.builder.outputs(Op::ReceiveWord, &[channel], [scalar.kind(), Integer]);
            return (self.wrap(word, scalar).into(), ok);
        }
        let room = self.temporary(elem);
        let ok = self.builder.word(Op::Receive, &[channel, room]);
        (self.load(room.into(), elem), ok)
    }

    pub(super) fn select(&mut self, select: &Select) {
        let (default, clauses): (Vec<_>, Vec<_>) =
            select.clauses.iter().partition(|clause| matches!(clause.communication, Communication::Default));
        let cases: Vec<[Arg; SELECT_CASE_WORDS]> =
            clauses.iter().map(|clause| self.select_case(&clause.communication)).collect();
        let list = MemoryRef::from(
            self.raw_frame_object(TypeDesc::shape(Kind::UnsafePointer), (SELECT_CASE_WORDS * cases.len()) as u64),
        );
        for (&word, offset) in cases.iter().flatten().zip((0..).step_by(WORD)) {
            self.store_scalar(list.plus(offset), Scalar::Word, word);
        }
        let (count, blocks) = (Arg::Const(cases.len() as u64), Arg::Const(default.is_empty().into()));
        let [chosen, ok] = self.builder.outputs(Op::Select, &[list.base, count, blocks], [Integer, Integer]);
        let end = self.label(select.end);
        let mut targets: Vec<_> = select.clauses.iter().map(|_| self.builder.block()).collect();
        targets.resize(cases.len() + 1, end);
        self.builder.terminate(Op::JumpTable, &[chosen, count], &targets);
        for (index, clause) in clauses.into_iter().chain(default).enumerate() {
            self.builder.start(targets[index]);
            if let Communication::Receive { value, ok: ok_var, .. } = clause.communication {
                if let Some(var) = value {
                    let received = self.load(cases[index][1].into(), self.ir.vars[var].ty);
                    self.define(var, &received);
                }
                ok_var.into_iter().for_each(|var| self.define(var, &ok.into()));
            }
            self.statements(&clause.body);
            self.builder.jump(end);
        }
        self.builder.start(end);
    }

    fn select_case(&mut self, communication: &Communication) -> [Arg; SELECT_CASE_WORDS] {
        let (Communication::Send { channel, .. } | Communication::Receive { channel, .. }) = communication else {
            panic!("the default is no case");
        };
        let [pointer] = self.evaluate(channel).split();
        let pointer = self.builder.freeze(pointer);
        match communication {
            Communication::Send { value, .. } => {
                let sent = self.evaluate(value);
                [pointer, self.temporary_copy(&sent, value.ty), 1.into()]
            }
            Communication::Receive { value: Some(_), .. } => {
                [pointer, self.temporary(self.elem(channel.ty)), Arg::ZERO]
            }
            _ => [pointer, Arg::ZERO, Arg::ZERO],
        }
    }
}
