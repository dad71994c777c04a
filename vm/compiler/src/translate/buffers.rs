//! The frame buffers that Go starts slices in. A slice has the same capacity wherever its buffer is placed.

use goesc_analysis::Rule;
use goesc_check::TypeId;
use goesc_ir::{Placement, SiteId};

use super::Translator;
use super::slices::Growing;
use super::value::Value;
use goesc_code::Op;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, BlockId, Reg, RegKind};

const BUFFER_BYTES: u64 = 32;
/// The size classes up to `BUFFER_BYTES` are the multiples of this.
const SIZE_STEP: u64 = 8;

impl Translator<'_, '_> {
    /// How many elements fit in a buffer, if any do.
    pub(super) fn buffer_len(&self, elem: TypeId) -> Option<u64> {
        BUFFER_BYTES.checked_div(self.size_of(elem)).filter(|&len| len > 0)
    }

    /// Goes to `ready` if the buffer of the `append` at `site` takes a slice that is full, and else on.
    pub(super) fn try_buffer(&mut self, slice: &Growing, count: u64, site: SiteId, ready: BlockId) {
        let room = self.buffer_len(slice.elem).filter(|&room| count <= room);
        let Some(room) = room.filter(|_| self.program.go_placement(site) == Placement::Frame) else { return };
        let (fits, grow) = (self.builder.cold_block(), self.builder.cold_block());
        if let Some(Rule::SteppedBuffer { buffer }) = self.program.go_rule(site) {
            self.builder.branch(Op::JumpLeU, slice.len, room.into(), fits, grow);
            self.builder.start(fits);
            self.step_in_buffer(slice, room, buffer);
        } else {
            // It serves once a call, for a slice that is still empty.
            let address = self.buffer_address(site, Integer);
            let taken = self.builder.word(Op::Or, &[address.into(), slice.old_len]);
            self.builder.branch(Op::JumpEq, taken, Arg::ZERO, fits, grow);
            self.builder.start(fits);
            let element = self.descriptor(slice.elem);
            let buffer = self.allocate(element, room, site);
            let number = self.builder.word(Op::Reinterpret, &[buffer]);
            self.set_registers(&[slice.data, slice.cap, address], &[buffer, room.into(), number]);
        }
        self.builder.jump(ready);
        self.builder.start(grow);
    }

    /// Zero until the buffer is first used. As an integer, it keeps nothing alive.
    fn buffer_address(&mut self, site: SiteId, kind: RegKind) -> Reg {
        *self.buffers.entry(site).or_insert_with(|| {
            let address = self.builder.reg(kind);
            self.entry_flags.push(address);
            address
        })
    }

    /// Moves the slice to the start of the buffer, with the capacity of the next size class.
    fn step_in_buffer(&mut self, slice: &Growing, room: u64, site: SiteId) {
        let (buffer, made) = (self.buffer_address(site, Pointer), self.builder.cold_block());
        let (element, stride) = (self.descriptor(slice.elem), Arg::from(self.size_of(slice.elem)));
        self.builder.jump_if(Op::JumpNe, buffer.into(), Arg::ZERO, made);
        let object = self.allocate(element, room, site);
        self.builder.set(buffer, object);
        self.builder.start(made);
        let builder = &mut self.builder;
        builder.run(Op::CopyElements, &[buffer.into(), Arg::ZERO, slice.data.into(), slice.old_len, stride]);
        let (kept, spare) =
            (builder.word(Op::Mul, &[slice.old_len, stride]), builder.word(Op::Sub, &[room.into(), slice.old_len]));
        let end = builder.pointer(Op::Add, &[buffer.into(), kept]);
        builder.run(Op::Zero, &[end, spare, stride]);
        let needed = builder.word(Op::Mul, &[slice.len, stride]);
        let padded = builder.word(Op::Add, &[needed, (SIZE_STEP - 1).into()]);
        let class = builder.word(Op::And, &[padded, (!(SIZE_STEP - 1)).into()]);
        let cap = builder.word(Op::DivU, &[class, stride]);
        self.set_registers(&[slice.data, slice.cap], &[buffer.into(), cap]);
    }

    /// An `append` of nothing. At the hand-over of a slice that is still in its buffer, that makes a copy in the heap.
    pub(super) fn leave_buffer(&mut self, slice: Value, elem: TypeId, site: SiteId) -> Value {
        let Some(Rule::MovedSlice { buffer, keeps_capacity }) = self.program.go_rule(site) else {
            return slice;
        };
        let ([data, len, cap], address) =
            (slice.split(), self.buffer_address(buffer, if keeps_capacity { Pointer } else { Integer }));
        let (moved, new_cap) = (self.builder.variable(data, Pointer), self.builder.variable(cap, Integer));
        let end = self.builder.block();
        self.builder.jump_if(Op::JumpEq, address.into(), Arg::ZERO, end);
        let [at, start] = [data, address.into()].map(|word| self.builder.word(Op::Reinterpret, &[word]));
        let offset = self.builder.word(Op::Sub, &[at, start]);
        self.builder.jump_unless(Op::JumpLtU, offset, BUFFER_BYTES.into(), end);
        if keeps_capacity {
            let copy = self.heap_copy([data, len, cap], elem, site);
            self.builder.set(moved, copy);
        } else {
            let args = [Arg::ZERO, Arg::ZERO, Arg::ZERO, len, self.type_arg(elem)];
            let args = self.with_site(&args, site);
            self.builder.emit(Op::GrowSlice, &args, &[moved, new_cap]);
            self.builder.run(Op::CopyElements, &[moved.into(), Arg::ZERO, data, len, self.size_of(elem).into()]);
        }
        self.builder.start(end);
        [moved.into(), len, new_cap.into()].into()
    }

    /// A new array with all that the slice has up to its capacity.
    pub(super) fn heap_copy(&mut self, [data, len, cap]: [Arg; 3], elem: TypeId, site: SiteId) -> Arg {
        let element = self.type_arg(elem);
        let args = self.with_site(&[len, cap, element], site);
        let copy = self.builder.pointer(Op::MakeSlice, &args);
        self.builder.run(Op::CopyElements, &[copy, Arg::ZERO, data, cap, self.size_of(elem).into()]);
        copy
    }
}
