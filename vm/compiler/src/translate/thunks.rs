//! The functions that have no Go source.

use goesc_check::{Signature, TypeId};
use goesc_runtime::{Kind, TypeDesc, WORD};

use super::Translator;
use super::leaves::Scalar;
use super::value::{MemoryRef, Value};
use goesc_code::Op;
use goesc_code::graph::{Arg, Args};

impl Translator<'_, '_> {
    pub(super) fn launcher(&mut self) {
        let [closure] = self.enter(&[TypeId::UNSAFE_POINTER], &[]).params[0].split();
        self.call_value(Args::from_slice(&[closure]), &[]);
        self.builder.run(Op::Finish, &[]);
        self.builder.unreachable();
    }

    pub(super) fn reflect_caller(&mut self, signature: TypeId) {
        let Signature { params, results, .. } = self.types.signature(signature).expect("it is a func type");
        let entry = self.enter(&[TypeId::UNSAFE_POINTER; 3], &[]);
        let [closure, arguments, rooms] = [0, 1, 2].map(|index| entry.params[index].words()[0]);
        let mut args = Args::from_slice(&[closure]);
        for (index, &ty) in params.iter().enumerate() {
            let at = self.listed(arguments, index);
            let value = self.load(at, ty);
            self.pass(&mut args, value, ty);
        }
        for (index, value) in self.call_value(args, results).iter().enumerate() {
            let at = self.listed(rooms, index);
            self.store(at, results[index], value);
        }
        self.return_results(&[], &[rooms]);
    }

    pub(super) fn reflect_callee(&mut self, signature: TypeId) {
        let Signature { params, results, .. } = self.types.signature(signature).expect("it is a func type");
        let entry = self.enter(params, results);
        let arguments: Args =
            entry.params.iter().zip(params.iter()).map(|(value, &ty)| self.in_memory(value, ty)).collect();
        let room = |(room, &ty): (&Option<_>, _)| room.map_or_else(|| self.temporary(ty), Arg::Reg);
        let rooms: Args = entry.results.iter().zip(results.iter()).map(room).collect();
        let handler = self.load_scalar(entry.closure.plus(WORD as u64), Scalar::Pointer);
        let lists = [self.list(&arguments), self.list(&rooms)];
        self.call_value(Args::from_slice(&[handler, lists[0], lists[1]]), &[]);
        let mut words = Args::new();
        for (&room, &ty) in rooms.iter().zip(results.iter()) {
            if let Value::Words(result) = self.load(room.into(), ty) {
                words.extend(result);
            }
        }
        self.return_results(&words, &rooms);
    }

    /// An array of the pointers.
    fn list(&mut self, pointers: &[Arg]) -> Arg {
        let array = self.raw_frame_object(TypeDesc::shape(Kind::UnsafePointer), pointers.len() as u64);
        for (&pointer, offset) in pointers.iter().zip((0..).step_by(WORD)) {
            self.store_scalar(MemoryRef { base: array, offset }, Scalar::Pointer, pointer);
        }
        array
    }

    fn listed(&mut self, array: Arg, index: usize) -> MemoryRef {
        self.load_scalar(MemoryRef { base: array, offset: (index * WORD) as u64 }, Scalar::Pointer).into()
    }
}
