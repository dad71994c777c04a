//! The instruction set. Each row gives an instruction's inputs, its output, its effect and its work; the opcodes, the
//! decoders, the handlers and what the compiler knows all expand from it.
//!
//! Integers narrower than a word are kept sign- or zero-extended, so most instructions come in one width.

use goesc_runtime::map::{Indirect, MapType};
use goesc_runtime::{Address, Type};

use super::{Effect, Mode, OpInfo};
use crate::interpret::arithmetic::*;
use crate::interpret::fault::Check;
use crate::interpret::operands::*;
use crate::interpret::{
    Cpu, Exit, Flow, Handler, Instruction, Variant, calls, goroutines, interfaces, maps, memory, regions, strings,
};
use crate::machine::Stop;
use crate::natives::Native;

macro_rules! instructions {
    ($cpu:ident; $(
        $(#[$doc:meta])*
        $effect:ident $name:ident($($input:ident: $kind:ty),*) $(-> $output:ty)? = $body:expr;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Op { $($(#[$doc])* $name),* }

        /// A type for each instruction, so that handlers can be generic over them.
        pub(crate) mod row { $(pub(crate) struct $name;)* }

        $(impl Instruction for row::$name {
            const INFO: OpInfo = OpInfo {
                name: stringify!($name),
                inputs: &[$(<$kind as Input>::KIND),*],
                outcome: <output!($($output)?) as Output>::KIND,
                effect: Effect::$effect,
            };

            #[inline(always)]
            #[allow(unused_mut, unused_variables, unreachable_code, clippy::diverging_sub_expression, clippy::let_unit_value)]
            unsafe fn execute($cpu: &mut Cpu, mut mode: Mode) -> Result<Flow, Exit> {
                // SAFETY: the contract of the `interpret` module.
                unsafe {
                    $(let $input = <$kind as Input>::read($cpu, &mut mode);)*
                    let value = $body;
                    Ok(<output!($($output)?) as Output>::write($cpu, value))
                }
            }
        })*

        const COUNT: usize = [$(Op::$name),*].len();
        static INFOS: [OpInfo; COUNT] = [$(row::$name::INFO),*];
        static HANDLERS: [[Option<Handler>; Mode::COUNT]; COUNT] = [$(variants::<row::$name>()),*];
    };
}

macro_rules! output {
    () => {
        ()
    };
    ($output:ty) => {
        $output
    };
}

const fn variants<I: Instruction>() -> [Option<Handler>; Mode::COUNT] {
    macro_rules! modes {
        ($($mode:literal)*) => { [$(Variant::<I, $mode>::HANDLER),*] };
    }
    modes!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

impl Op {
    pub(crate) fn info(self) -> &'static OpInfo {
        &INFOS[self as usize]
    }

    pub(crate) fn handler(self, mode: Mode) -> Handler {
        HANDLERS[self as usize][mode.0 as usize].expect("the mode suits the instruction")
    }
}

type Map = &'static MapType;

instructions! {
    cpu;

    Pure Move(a: IntK) -> u64 = a;
    /// A move between a pointer and an integer, which the optimiser must not see through.
    Pinned Reinterpret(a: IntK) -> u64 = a;

    /// Does nothing but read its input, which therefore stays alive until here.
    Stores KeepAlive(pointer: SlotK) = ();

    Pure Add(a: Int, b: SlotK) -> u64 = a.wrapping_add(b);
    Pure Sub(a: IntK, b: Int) -> u64 = a.wrapping_sub(b);
    Pure Mul(a: Int, b: SlotK) -> u64 = a.wrapping_mul(b);
    Pure And(a: Int, b: SlotK) -> u64 = a & b;
    Pure Or(a: Int, b: SlotK) -> u64 = a | b;
    Pure Xor(a: Int, b: SlotK) -> u64 = a ^ b;
    Pure Shl(a: IntK, count: IntK) -> u64 = shift_left(a, count);
    Pure Shr(a: Int, count: IntK) -> u64 = shift_right(a, count);
    Pure ShrU(a: Int, count: IntK) -> u64 = shift_right_unsigned(a, count);
    Checks CheckShift(count: Int) = Check::SHIFT.require(count as i64 >= 0, count, count)?;
    Checks Div(a: IntK, b: Int) -> i64 = (a as i64).wrapping_div(Check::DIVISOR.nonzero(b)? as i64);
    Checks Rem(a: IntK, b: Int) -> i64 = (a as i64).wrapping_rem(Check::DIVISOR.nonzero(b)? as i64);
    Checks DivU(a: IntK, b: Int) -> u64 = a / Check::DIVISOR.nonzero(b)?;
    Checks RemU(a: IntK, b: Int) -> u64 = a % Check::DIVISOR.nonzero(b)?;
    /// Signed division by `1 << shift`, and the remainder by `mask + 1`.
    Pure DivShift(a: Int, shift: u32) -> u64 = shift_right(a.wrapping_add(rounding(a, (1 << shift) - 1)), shift.into());
    Pure RemMask(a: Int, mask: u64) -> u64 = (a.wrapping_add(rounding(a, mask)) & mask).wrapping_sub(rounding(a, mask));
    Pure DivConst(a: Int, factor: u64, shift: u32) -> u64 = Reciprocal { factor, shift }.divide(a);
    Pure DivConstU(a: Int, factor: u64, shift: u32) -> u64 = Reciprocal { factor, shift }.divide_unsigned(a);
    Pure RemConst(a: Int, factor: u64, shift: u32, divisor: u64) -> u64 =
        a.wrapping_sub(Reciprocal { factor, shift }.divide(a).wrapping_mul(divisor));
    Pure RemConstU(a: Int, factor: u64, shift: u32, divisor: u64) -> u64 =
        a.wrapping_sub(Reciprocal { factor, shift }.divide_unsigned(a).wrapping_mul(divisor));
    Pure Extend8(a: Int) -> i8 = a as i8;
    Pure Extend16(a: Int) -> i16 = a as i16;
    Pure Extend32(a: Int) -> i32 = a as i32;
    Pure Min(a: Int, b: SlotK) -> i64 = (a as i64).min(b as i64);
    Pure Max(a: Int, b: SlotK) -> i64 = (a as i64).max(b as i64);
    Pure MinU(a: Int, b: SlotK) -> u64 = a.min(b);
    Pure MaxU(a: Int, b: SlotK) -> u64 = a.max(b);
    Pure MulHigh(a: Int, b: SlotK) -> u64 = multiply_high(a, b);
    Pure OnesCount(a: Int) -> u32 = a.count_ones();
    Pure LeadingZeros(a: Int) -> u32 = a.leading_zeros();
    Pure TrailingZeros(a: Int) -> u32 = a.trailing_zeros();
    Pure RotateLeft(a: Int, count: SlotK) -> u64 = a.rotate_left(count as u32);
    Pure RotateLeft32(a: Int, count: SlotK) -> u32 = (a as u32).rotate_left(count as u32);

    Pure FAdd(a: Float, b: FloatSlotK) -> f64 = a + b;
    Pure FSub(a: FloatK, b: FloatK) -> f64 = a - b;
    Pure FMul(a: Float, b: FloatSlotK) -> f64 = a * b;
    Pure FDiv(a: FloatK, b: FloatK) -> f64 = a / b;
    Pure FNeg(a: Float) -> f64 = -a;
    Pure FAbs(a: Float) -> f64 = a.abs();
    Pure FFloor(a: Float) -> f64 = a.floor();
    Pure FCeil(a: Float) -> f64 = a.ceil();
    Pure FTrunc(a: Float) -> f64 = a.trunc();
    Pure FSqrt(a: Float) -> f64 = a.sqrt();
    Pure FMin(a: Float, b: FloatSlotK) -> f64 = float_min(a, b);
    Pure FMax(a: Float, b: FloatSlotK) -> f64 = -float_min(-a, -b);
    Pure F32Add(a: Int, b: SlotK) -> f32 = single(a) + single(b);
    Pure F32Sub(a: IntK, b: IntK) -> f32 = single(a) - single(b);
    Pure F32Mul(a: Int, b: SlotK) -> f32 = single(a) * single(b);
    Pure F32Div(a: IntK, b: IntK) -> f32 = single(a) / single(b);
    Pure Widen(a: Int) -> f64 = single(a).into();
    Pure Narrow(a: Float) -> f32 = a as f32;
    Pure IntToFloat(a: Int) -> f64 = a as i64 as f64;
    Pure UintToFloat(a: Int) -> f64 = a as f64;
    Pure IntToF32(a: Int) -> f32 = a as i64 as f32;
    Pure UintToF32(a: Int) -> f32 = a as f32;
    Pure FloatToInt(a: Float) -> i64 = float_to_int(a);
    Pure FloatToInt32(a: Float) -> i32 = float_to_int32(a);
    Pure FloatToUint(a: Float) -> u64 = float_to_uint(a);

    Pure Eq(a: Int, b: SlotK) -> bool = a == b;
    Pure Ne(a: Int, b: SlotK) -> bool = a != b;
    Pure Lt(a: IntK, b: IntK) -> bool = (a as i64) < b as i64;
    Pure Le(a: IntK, b: IntK) -> bool = a as i64 <= b as i64;
    Pure LtU(a: IntK, b: IntK) -> bool = a < b;
    Pure LeU(a: IntK, b: IntK) -> bool = a <= b;
    Pure FEq(a: Float, b: FloatSlotK) -> bool = a == b;
    Pure FNe(a: Float, b: FloatSlotK) -> bool = a != b;
    Pure FLt(a: FloatK, b: FloatK) -> bool = a < b;
    Pure FLe(a: FloatK, b: FloatK) -> bool = a <= b;

    Control Jump() -> Targets = 0;
    /// Goes to target `index`, or to the one at `count` if there is none.
    Control JumpTable(index: Int, count: u32) -> Targets = index.min(count.into()) as usize;
    Control JumpEq(a: Int, b: SlotK) -> Branch = a == b;
    Control JumpNe(a: Int, b: SlotK) -> Branch = a != b;
    Control JumpAny(a: Int, bits: u64) -> Branch = a & bits != 0;
    Control JumpNone(a: Int, bits: u64) -> Branch = a & bits == 0;
    Control JumpLt(a: IntK, b: IntK) -> Branch = (a as i64) < b as i64;
    Control JumpLe(a: IntK, b: IntK) -> Branch = a as i64 <= b as i64;
    Control JumpLtU(a: IntK, b: IntK) -> Branch = a < b;
    Control JumpLeU(a: IntK, b: IntK) -> Branch = a <= b;
    Control JumpFEq(a: Float, b: FloatSlotK) -> Branch = a == b;
    Control JumpFNe(a: Float, b: FloatSlotK) -> Branch = a != b;
    Control JumpFLt(a: FloatK, b: FloatK) -> Branch = a < b;
    Control JumpFLe(a: FloatK, b: FloatK) -> Branch = a <= b;
    Control JumpFNotLt(a: FloatK, b: FloatK) -> Branch = a.partial_cmp(&b).is_none_or(|order| order.is_ge());
    Control JumpFNotLe(a: FloatK, b: FloatK) -> Branch = a.partial_cmp(&b).is_none_or(|order| order.is_gt());
    /// Stands for the jump that a recovered panic makes from anywhere after it. It is never encoded.
    Control Recoverable() -> Branch = false;
    /// Follows what never returns.
    Control Unreachable() -> Leave = memory::unreachable();

    Checks CheckNil(pointer: Int) = Check::NIL.require(pointer != 0, pointer, pointer)?;
    Loads Load8(base: IntK, offset: u32) -> u8 = memory::field::<u8>(base, offset)?.0;
    Loads Load8S(base: IntK, offset: u32) -> i8 = memory::field::<i8>(base, offset)?.0;
    Loads Load16(base: IntK, offset: u32) -> u16 = memory::field::<u16>(base, offset)?.0;
    Loads Load16S(base: IntK, offset: u32) -> i16 = memory::field::<i16>(base, offset)?.0;
    Loads Load32(base: IntK, offset: u32) -> u32 = memory::field::<u32>(base, offset)?.0;
    Loads Load32S(base: IntK, offset: u32) -> i32 = memory::field::<i32>(base, offset)?.0;
    Loads Load64(base: IntK, offset: u32) -> u64 = memory::field::<u64>(base, offset)?.0;
    Loads LoadFloat(base: IntK, offset: u32) -> f64 = memory::field::<f64>(base, offset)?.0;
    Stores Store8(base: IntK, offset: u32, value: IntK) = memory::field::<u8>(base, offset)?.0 = value as u8;
    Stores Store16(base: IntK, offset: u32, value: IntK) =
        memory::field::<u16>(base, offset)?.0 = value as u16;
    Stores Store32(base: IntK, offset: u32, value: IntK) =
        memory::field::<u32>(base, offset)?.0 = value as u32;
    Stores Store64(base: IntK, offset: u32, value: IntK) = memory::field::<u64>(base, offset)?.0 = value;
    Stores StoreFloat(base: IntK, offset: u32, value: FloatK) =
        memory::field::<f64>(base, offset)?.0 = value;

    Checks CheckIndex(index: IntK, len: IntK, check: Check) = check.require(index < len, index, len)?;
    Checks CheckBound(value: IntK, bound: IntK, check: Check) = check.require(value <= bound, value, bound)?;
    /// The address of an element.
    Guarded Element(data: Int, len: SlotK, index: IntK, check: Check, stride: u64) -> u64 =
        check.require(index < len, index, len).map(|()| data.wrapping_add(index.wrapping_mul(stride)))?;
    Loads Index8(data: Int, len: SlotK, index: IntK, check: Check) -> u8 =
        memory::element::<u8>(data, len, index, check)?.0;
    Loads Index32(data: Int, len: SlotK, index: IntK, check: Check) -> u32 =
        memory::element::<u32>(data, len, index, check)?.0;
    Loads Index32S(data: Int, len: SlotK, index: IntK, check: Check) -> i32 =
        memory::element::<i32>(data, len, index, check)?.0;
    Loads Index64(data: Int, len: SlotK, index: IntK, check: Check) -> u64 =
        memory::element::<u64>(data, len, index, check)?.0;
    Loads IndexFloat(data: Int, len: SlotK, index: IntK, check: Check) -> f64 =
        memory::element::<f64>(data, len, index, check)?.0;
    Stores SetIndex8(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK) =
        memory::element::<u8>(data, len, index, check)?.0 = value as u8;
    Stores SetIndex32(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK) =
        memory::element::<u32>(data, len, index, check)?.0 = value as u32;
    Stores SetIndex64(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK) =
        memory::element::<u64>(data, len, index, check)?.0 = value;
    Stores SetIndexFloat(data: Slot, len: SlotK, index: IntK, check: Check, value: FloatK) =
        memory::element::<f64>(data, len, index, check)?.0 = value;
    /// `data[low:high:max]`, as its data, length and capacity.
    Checks Reslice(data: Slot, max: SlotK, low: IntK, high: IntK, stride: u64, high_check: Check, low_check: Check)
        -> [u64; 3] = memory::reslice(data, max, (low, low_check), (high, high_check), stride)?;

    /// The address of an object in the frame, which holds whatever was there.
    Pinned FrameObject(offset: u32) -> Address = cpu.fp.address(offset);
    /// The same, after zeroing a few words of it.
    Pinned FrameNew(offset: u32, words: u32) -> Address = memory::zero_words(cpu.fp.address(offset), words);
    /// Adds one to a counter from `Code::stack_counter`, unless a built-in package is being initialised.
    Stores CountStack(counter: u64) = *(counter as *mut u64) += u64::from(cpu.machine.initializing == 0);
    Allocates New(ty: Type, site: Site) -> Address = memory::new(cpu, ty, site)?;
    Allocates MakeSlice(len: SlotK, cap: SlotK, elem: Type, site: Site) -> Address =
        memory::make_slice(cpu, len, cap, elem, site)?;
    /// A region for the running frame, unless `region` already is one. It may still be zero, which means the heap.
    Queries OpenRegion(region: Slot) -> u64 = regions::open(cpu, region);
    /// It counts as allocating, so that `--gc-stress` can look at once for pointers into what has been released.
    Allocates ResetRegion(region: Slot) = regions::reset(cpu, region);
    /// Releases the regions of the running frame.
    Runtime CloseRegions() = cpu.machine.close_regions(Some(cpu.fp));
    /// Has the instructions that follow allocate in `region`, as far as it has room.
    Queries Divert(region: IntK) = regions::divert(cpu, region);
    Allocates NewInRegion(region: IntK, ty: Type, site: Site) -> Address = regions::new(cpu, region, ty, site)?;
    Queries CheckMake(len: Slot, cap: SlotK, elem: Type) =
        cpu.check(goesc_runtime::slices::check_make(elem, len as usize, cap as usize))?;
    /// A larger array for `append`, as its data and capacity.
    Allocates GrowSlice(data: Slot, len: Slot, cap: Slot, needed: SlotK, elem: Type, site: Site) -> [u64; 2] =
        memory::grow_slice(cpu, [data, len, cap], needed, elem, site)?;
    Stores Zero(to: Int, count: SlotK, stride: u64) = memory::zero(cpu, to, count * stride);
    Stores Copy(to: Int, from: IntK, size: u64) = memory::copy(cpu, to, from, size);
    /// Copies `count` elements to those from `start` on.
    Stores CopyElements(to: Slot, start: SlotK, from: Slot, count: Int, stride: u64) =
        memory::copy(cpu, to + start * stride, from, count * stride);
    Queries Equal(a: Slot, b: SlotK, ty: Type) -> bool = memory::equal(cpu, a, b, ty)?;
    /// Checks the operands of `unsafe.Slice`, or of `unsafe.String` if `is_string` is 1.
    Queries CheckUnsafe(data: Slot, len: SlotK, stride: u64, is_string: u32) =
        memory::check_unsafe(cpu, data, len, stride, is_string == 1)?;

    Loads BytesEqual(a: Slot, b: SlotK, len: SlotK) -> bool =
        goesc_runtime::compare::equal_bytes(&strings::whole(cpu, a, len), &strings::text(b, len));
    /// -1, 0 or 1.
    Queries StringCompare(a: Slot, a_len: Slot, b: Slot, b_len: SlotK) -> i8 =
        strings::compare(cpu, strings::text(a, a_len), strings::text(b, b_len));
    /// The rune at `index`, and the index after it.
    Loads DecodeRune(data: Slot, len: SlotK, index: Slot) -> [u64; 2] = strings::decode_rune(data, len, index);
    Queries CountRunes(data: Slot, len: SlotK) -> u64 =
        goesc_runtime::strings::runes(&strings::whole(cpu, data, len)).count() as u64;
    /// In this and the conversions, `buffer` is the offset of frame memory for a short result, or 0.
    Allocates Concat(buffer: u32, site: Site, parts: List) -> [u64; 2] = strings::concat(cpu, parts, buffer, site)?;
    Allocates StringsToBytes(buffer: u32, site: Site, parts: List) -> [u64; 3] =
        strings::to_bytes(cpu, parts, buffer, site)?;
    Allocates BytesToString(data: Slot, len: SlotK, buffer: u32, site: Site) -> [u64; 2] =
        strings::from_bytes(cpu, strings::text(data, len), buffer, site)?;
    Allocates StringToRunes(data: Slot, len: SlotK, buffer: u32, site: Site) -> [u64; 3] =
        strings::to_runes(cpu, strings::text(data, len), buffer, site)?;
    Allocates RunesToString(data: Slot, len: SlotK, buffer: u32, site: Site) -> [u64; 2] =
        strings::from_runes(cpu, data, len, buffer, site)?;
    Allocates RuneToString(rune: SlotK, buffer: u32, site: Site) -> [u64; 2] =
        strings::from_rune(cpu, rune, buffer, site)?;

    /// `header` and `group` are frame memory, or nil.
    Allocates MakeMap(hint: SlotK, header: Slot, group: Slot, ty: Map, site: Site) -> Address =
        maps::make(cpu, ty, hint, header, group, site)?;
    /// The address of an element, or `zero`; and whether it was found. There is one per class of key.
    Queries MapGet64(map: Int, key: IntK, ty: Map, zero: u64) -> [u64; 2] = maps::get(cpu, ty, map, key, zero)?;
    Queries MapGet32(map: Int, key: IntK, ty: Map, zero: u64) -> [u64; 2] = maps::get(cpu, ty, map, key as u32, zero)?;
    Queries MapGetString(map: Slot, data: Slot, len: SlotK, ty: Map, zero: u64) -> [u64; 2] =
        maps::get(cpu, ty, map, strings::text(data, len), zero)?;
    Queries MapGet(map: Slot, key: SlotK, ty: Map, zero: u64) -> [u64; 2] =
        maps::get(cpu, ty, map, Indirect(key as Address), zero)?;
    /// The address of an element, which is added if it is missing.
    Allocates MapEntry64(map: Int, key: IntK, ty: Map, site: Site) -> Address = maps::entry(cpu, ty, map, key, site)?;
    Allocates MapEntry32(map: Int, key: IntK, ty: Map, site: Site) -> Address =
        maps::entry(cpu, ty, map, key as u32, site)?;
    Allocates MapEntryString(map: Slot, data: Slot, len: SlotK, ty: Map, site: Site) -> Address =
        maps::entry(cpu, ty, map, strings::text(data, len), site)?;
    Allocates MapEntry(map: Slot, key: SlotK, ty: Map, site: Site) -> Address =
        maps::entry(cpu, ty, map, Indirect(key as Address), site)?;
    Runtime MapDelete64(map: Slot, key: SlotK, ty: Map) = maps::delete(cpu, ty, map, key)?;
    Runtime MapDelete32(map: Slot, key: SlotK, ty: Map) = maps::delete(cpu, ty, map, key as u32)?;
    Runtime MapDeleteString(map: Slot, data: Slot, len: SlotK, ty: Map) =
        maps::delete(cpu, ty, map, strings::text(data, len))?;
    Runtime MapDelete(map: Slot, key: SlotK, ty: Map) = maps::delete(cpu, ty, map, Indirect(key as Address))?;
    Runtime MapClear(map: Slot, ty: Map) = maps::clear(cpu, ty, map);
    Runtime MapIterate(iterator: Slot, map: Slot) = maps::iterate(cpu, iterator, map);
    /// The addresses of the next key and element, or nil.
    Runtime MapNext(iterator: Slot, ty: Map) -> [u64; 2] = maps::next(ty, iterator);

    /// `selector` names an interface type.
    Queries Implements(dynamic: Slot, selector: u32) -> bool = interfaces::implements(cpu.machine, dynamic, selector);
    /// Compares two interfaces that have the same dynamic type.
    Queries InterfacesEqual(dynamic: Slot, a: Slot, b: SlotK) -> bool = interfaces::equal(cpu, dynamic, a, b)?;
    Runtime AssertionFailed(dynamic: Slot, interface: u32, wanted: u32) =
        Err(interfaces::assertion_failed(cpu, dynamic, interface, wanted))?;

    Calls Call(function: Callee, frame: FrameSize, args: List) -> Results =
        calls::call(cpu, function, frame, args, None)?;
    Calls CallValue(closure: Slot, frame: FrameSize, args: List) -> Results =
        calls::call_value(cpu, closure, frame, args)?;
    /// The first argument is the data word of the interface.
    Calls CallMethod(dynamic: Slot, selector: u32, frame: FrameSize, args: List) -> Results =
        calls::call_method(cpu, dynamic, selector, frame, args)?;
    Allocates CallNative(native: Native, results: u32, args: List) = calls::call_native(cpu, native, args, results)?;
    Control Return1(value: IntK) -> Leave = calls::return_one(cpu, value);
    Control Return(values: List) -> Leave = calls::return_all(cpu, values);
    /// A return under `--verify`.
    Control ReturnAndPoison(frame: FrameSize, values: List) -> Leave = calls::return_and_poison(cpu, frame, values);
    /// Ends a launcher.
    Runtime Finish() = Err(Stop::Finished)?;
    /// Brackets the initialiser of a built-in package's variable.
    Runtime BeginInitializer() = cpu.machine.initializing += 1;
    Runtime EndInitializer() = cpu.machine.initializing -= 1;
    /// Names the running call, for `DeferOuter`.
    Pinned FrameAddress() -> Address = cpu.fp.base();
    Stores Defer(closure: IntK) = cpu.machine.push_defer(cpu.fp, closure as Address);
    /// Defers a call to the end of another frame, from the body of a range over a function.
    Runtime DeferOuter(frame: Slot, closure: SlotK) = goroutines::defer_outer(cpu, frame, closure);
    /// The newest deferred call of this frame, and whether there was one.
    Stores PopDefer() -> [u64; 2] = goroutines::pop_defer(cpu);

    Allocates Go(closure: SlotK) = cpu.machine().go(closure as Address)?;
    Allocates MakeChan(size: SlotK, elem: Type, site: Site) -> Address = goroutines::make_channel(cpu, elem, size, site)?;
    Runtime Close(channel: Slot) = cpu.machine().close(channel as _)?;
    /// Sends a value that fills at most one register.
    Runtime SendWord(channel: Slot, value: List) = cpu.blocking().send(channel as _, value.address(0).cast())?;
    Runtime Send(channel: Slot, value: SlotK) = cpu.blocking().send(channel as _, value as Address)?;
    /// Sets two registers: a value that fills at most one, zero-extended, and whether it was sent.
    Runtime ReceiveWord(channel: Slot) = goroutines::receive_word(cpu, channel)?;
    /// Sets one register: whether the value was sent.
    Runtime Receive(channel: Slot, into: SlotK) = goroutines::receive(cpu, channel, into)?;
    /// Sets two registers: the case that was chosen, or `count` for the default, and whether its value was sent.
    Runtime Select(cases: SlotK, count: u32, blocks: u32) = goroutines::select(cpu, cases, count, blocks == 1)?;
}
