//! The table of instructions. A row is its effect, its name, its inputs and its output.
//!
//! A row of arithmetic, or a branch, ends with its meaning, by which the interpreter runs it and the compiler folds it.
//! Any other row has its work in the interpreter. Integers narrower than a word are kept sign- or zero-extended, so most
//! instructions come in one width. A name that ends in `U` reads its inputs as unsigned.

/// Passes every row to the macro `$expand`.
#[macro_export]
#[rustfmt::skip]
macro_rules! instruction_table {
($expand:ident) => { $expand! {
    /// Copies a word to a register of the same kind.
    Pure Move(a: WordK) -> u64 = a;
    /// Copies a word between a pointer and an integer. It marks where the collector starts or stops seeing the word.
    Immovable Reinterpret(a: IntK) -> u64;
    /// The bits of a `float64`.
    Pure FloatBits(a: FloatK) -> u64 = a.to_bits();
    /// The `float64` with these bits.
    Pure FloatFromBits(a: IntK) -> f64 = f64::from_bits(a);
    /// Does nothing but read its input, which therefore stays alive until here.
    Stores KeepAlive(pointer: SlotK);

    /// `a + b`, wrapping at 64 bits.
    Pure Add(a: Int, b: SlotK) -> u64 = a.wrapping_add(b);
    /// `a - b`, wrapping.
    Pure Sub(a: IntK, b: Int) -> u64 = a.wrapping_sub(b);
    /// `a * b`, wrapping.
    Pure Mul(a: Int, b: SlotK) -> u64 = a.wrapping_mul(b);
    /// `a & b`.
    Pure And(a: Int, b: SlotK) -> u64 = a & b;
    /// `a | b`.
    Pure Or(a: Int, b: SlotK) -> u64 = a | b;
    /// `a ^ b`.
    Pure Xor(a: Int, b: SlotK) -> u64 = a ^ b;
    /// `a << count`, which is zero from a count of 64 on.
    Pure Shl(a: IntK, count: IntK) -> u64 = shift_left(a, count);
    /// `a >> count`, copying the sign.
    Pure Shr(a: Int, count: IntK) -> u64 = shift_right(a, count);
    /// `a >> count`, bringing in zeros.
    Pure ShrU(a: Int, count: IntK) -> u64 = shift_right_unsigned(a, count);
    /// Panics if the count of a shift is negative.
    Checks CheckShift(count: Int);
    /// `a / b`, rounded toward zero. Like the next three, it panics if `b` is zero.
    Checks Div(a: IntK, b: Int) -> i64;
    /// `a % b`, with the sign of `a`.
    Checks Rem(a: IntK, b: Int) -> i64;
    /// `a / b`.
    Checks DivU(a: IntK, b: Int) -> u64;
    /// `a % b`.
    Checks RemU(a: IntK, b: Int) -> u64;
    /// `a / (1 << shift)`, signed.
    Pure DivShift(a: Int, shift: u32) -> u64 = shift_right(a.wrapping_add(rounding(a, (1 << shift) - 1)), shift.into());
    /// `a % (mask + 1)`, signed, where that is a power of two.
    Pure RemMask(a: Int, mask: u64) -> u64 = (a.wrapping_add(rounding(a, mask)) & mask).wrapping_sub(rounding(a, mask));
    /// `a` divided by the constant that has this reciprocal, signed.
    Pure DivConst(a: Int, factor: u64, shift: u32) -> u64 = Reciprocal { factor, shift }.divide(a);
    /// `a` divided by the constant that has this reciprocal.
    Pure DivConstU(a: Int, factor: u64, shift: u32) -> u64 = Reciprocal { factor, shift }.divide_unsigned(a);
    /// `a % divisor`, signed, by way of the divisor's reciprocal.
    Pure RemConst(a: Int, factor: u64, shift: u32, divisor: u64) -> u64 =
        a.wrapping_sub(Reciprocal { factor, shift }.divide(a).wrapping_mul(divisor));
    /// `a % divisor`, by way of the divisor's reciprocal.
    Pure RemConstU(a: Int, factor: u64, shift: u32, divisor: u64) -> u64 =
        a.wrapping_sub(Reciprocal { factor, shift }.divide_unsigned(a).wrapping_mul(divisor));
    /// `int8(a)`.
    Pure Extend8(a: Int) -> i8 = a as i8;
    /// `int16(a)`.
    Pure Extend16(a: Int) -> i16 = a as i16;
    /// `int32(a)`.
    Pure Extend32(a: Int) -> i32 = a as i32;
    /// `min(a, b)`, signed.
    Pure Min(a: Int, b: SlotK) -> i64 = (a as i64).min(b as i64);
    /// `max(a, b)`, signed.
    Pure Max(a: Int, b: SlotK) -> i64 = (a as i64).max(b as i64);
    /// `min(a, b)`.
    Pure MinU(a: Int, b: SlotK) -> u64 = a.min(b);
    /// `max(a, b)`.
    Pure MaxU(a: Int, b: SlotK) -> u64 = a.max(b);
    /// The upper word of the unsigned product.
    Pure MulHigh(a: Int, b: SlotK) -> u64 = multiply_high(a, b);
    /// `bits.OnesCount64(a)`.
    Pure OnesCount(a: Int) -> u32 = a.count_ones();
    /// `bits.LeadingZeros64(a)`.
    Pure LeadingZeros(a: Int) -> u32 = a.leading_zeros();
    /// `bits.TrailingZeros64(a)`.
    Pure TrailingZeros(a: Int) -> u32 = a.trailing_zeros();
    /// `bits.ReverseBytes64(a)`.
    Pure ReverseBytes(a: Int) -> u64 = a.swap_bytes();
    /// `bits.RotateLeft64(a, count)`.
    Pure RotateLeft(a: Int, count: SlotK) -> u64 = a.rotate_left(count as u32);
    /// `bits.RotateLeft32(a, count)`.
    Pure RotateLeft32(a: Int, count: SlotK) -> u32 = (a as u32).rotate_left(count as u32);

    /// `a + b`, in `float64`.
    Pure FAdd(a: Float, b: FloatSlotK) -> f64 = a + b;
    /// `a - b`.
    Pure FSub(a: FloatK, b: FloatK) -> f64 = a - b;
    /// `a * b`.
    Pure FMul(a: Float, b: FloatSlotK) -> f64 = a * b;
    /// `a / b`.
    Pure FDiv(a: FloatK, b: FloatK) -> f64 = a / b;
    /// `-a`.
    Pure FNeg(a: Float) -> f64 = -a;
    /// `math.Abs(a)`.
    Pure FAbs(a: Float) -> f64 = a.abs();
    /// `math.Floor(a)`.
    Pure FFloor(a: Float) -> f64 = a.floor();
    /// `math.Ceil(a)`.
    Pure FCeil(a: Float) -> f64 = a.ceil();
    /// `math.Trunc(a)`.
    Pure FTrunc(a: Float) -> f64 = a.trunc();
    /// `math.Sqrt(a)`.
    Pure FSqrt(a: Float) -> f64 = a.sqrt();
    /// `min(a, b)`, which is NaN if either is.
    Pure FMin(a: Float, b: FloatSlotK) -> f64 = float_min(a, b);
    /// `max(a, b)`, which is NaN if either is.
    Pure FMax(a: Float, b: FloatSlotK) -> f64 = -float_min(-a, -b);
    /// `a + b`, in `float32`.
    Pure F32Add(a: Int, b: SlotK) -> f32 = single(a) + single(b);
    /// `a - b`, in `float32`.
    Pure F32Sub(a: IntK, b: IntK) -> f32 = single(a) - single(b);
    /// `a * b`, in `float32`.
    Pure F32Mul(a: Int, b: SlotK) -> f32 = single(a) * single(b);
    /// `a / b`, in `float32`.
    Pure F32Div(a: IntK, b: IntK) -> f32 = single(a) / single(b);
    /// `float64(a)`, of a `float32`.
    Pure Widen(a: Int) -> f64 = single(a).into();
    /// `float32(a)`, of a `float64`.
    Pure Narrow(a: Float) -> f32 = a as f32;
    /// `float64(a)`, of an `int64`.
    Pure IntToFloat(a: Int) -> f64 = a as i64 as f64;
    /// `float64(a)`, of a `uint64`.
    Pure UintToFloat(a: Int) -> f64 = a as f64;
    /// `float32(a)`, of an `int64`, rounded once.
    Pure IntToF32(a: Int) -> f32 = a as i64 as f32;
    /// `float32(a)`, of a `uint64`, rounded once.
    Pure UintToF32(a: Int) -> f32 = a as f32;
    /// `int64(a)`. Out of range, this and the next two give what amd64 does.
    Pure FloatToInt(a: Float) -> i64 = float_to_int(a);
    /// `int32(a)`.
    Pure FloatToInt32(a: Float) -> i32 = float_to_int32(a);
    /// `uint64(a)`.
    Pure FloatToUint(a: Float) -> u64 = float_to_uint(a);

    /// `a == b`.
    Pure Eq(a: Int, b: SlotK) -> bool = a == b;
    /// `a != b`.
    Pure Ne(a: Int, b: SlotK) -> bool = a != b;
    /// `a < b`, signed.
    Pure Lt(a: IntK, b: IntK) -> bool = (a as i64) < b as i64;
    /// `a <= b`, signed.
    Pure Le(a: IntK, b: IntK) -> bool = a as i64 <= b as i64;
    /// `a < b`.
    Pure LtU(a: IntK, b: IntK) -> bool = a < b;
    /// `a <= b`.
    Pure LeU(a: IntK, b: IntK) -> bool = a <= b;
    /// `a == b`, in `float64`.
    Pure FEq(a: Float, b: FloatSlotK) -> bool = a == b;
    /// `a != b`, which holds if either is NaN.
    Pure FNe(a: Float, b: FloatSlotK) -> bool = a != b;
    /// `a < b`, in `float64`.
    Pure FLt(a: FloatK, b: FloatK) -> bool = a < b;
    /// `a <= b`, in `float64`.
    Pure FLe(a: FloatK, b: FloatK) -> bool = a <= b;

    /// Goes to its one target.
    Control Jump() -> Targets;
    /// Goes to target `index`, or to the one at `count` if there is none.
    Control JumpTable(index: Int, count: u32) -> Targets;
    /// Jumps if `a == b`.
    Control JumpEq(a: Int, b: SlotK) -> Branch = row::Eq::meaning(a, b);
    /// Jumps if `a != b`.
    Control JumpNe(a: Int, b: SlotK) -> Branch = row::Ne::meaning(a, b);
    /// Jumps if `a` has any of the bits.
    Control JumpAny(a: Int, bits: u64) -> Branch = a & bits != 0;
    /// Jumps if `a` has none of the bits.
    Control JumpNone(a: Int, bits: u64) -> Branch = a & bits == 0;
    /// Jumps if `a < b`, signed.
    Control JumpLt(a: IntK, b: IntK) -> Branch = row::Lt::meaning(a, b);
    /// Jumps if `a <= b`, signed.
    Control JumpLe(a: IntK, b: IntK) -> Branch = row::Le::meaning(a, b);
    /// Jumps if `a < b`.
    Control JumpLtU(a: IntK, b: IntK) -> Branch = row::LtU::meaning(a, b);
    /// Jumps if `a <= b`.
    Control JumpLeU(a: IntK, b: IntK) -> Branch = row::LeU::meaning(a, b);
    /// Jumps if `a == b`, in `float64`.
    Control JumpFEq(a: Float, b: FloatSlotK) -> Branch = row::FEq::meaning(a, b);
    /// Jumps if `a != b`, in `float64`.
    Control JumpFNe(a: Float, b: FloatSlotK) -> Branch = row::FNe::meaning(a, b);
    /// Jumps if `a < b`, in `float64`.
    Control JumpFLt(a: FloatK, b: FloatK) -> Branch = row::FLt::meaning(a, b);
    /// Jumps if `a <= b`, in `float64`.
    Control JumpFLe(a: FloatK, b: FloatK) -> Branch = row::FLe::meaning(a, b);
    /// Jumps unless `a < b`. Because of NaN, that is not the same as `b <= a`.
    Control JumpFNotLt(a: FloatK, b: FloatK) -> Branch = !row::FLt::meaning(a, b);
    /// Jumps unless `a <= b`.
    Control JumpFNotLe(a: FloatK, b: FloatK) -> Branch = !row::FLe::meaning(a, b);
    /// Stands for the jump that a recovered panic makes from anywhere after it. It is never encoded.
    Control Recoverable() -> Branch;
    /// Follows what never returns.
    Control Unreachable() -> Leave;

    /// Panics if the pointer is nil.
    Checks CheckNil(pointer: Int);
    /// The `uint8` at `base + offset`. Every load and store panics if `base` is nil.
    Loads Load8(base: IntK, offset: u32) -> u8;
    /// The `int8` at `base + offset`.
    Loads Load8S(base: IntK, offset: u32) -> i8;
    /// The `uint16` at `base + offset`.
    Loads Load16(base: IntK, offset: u32) -> u16;
    /// The `int16` at `base + offset`.
    Loads Load16S(base: IntK, offset: u32) -> i16;
    /// The `uint32` at `base + offset`.
    Loads Load32(base: IntK, offset: u32) -> u32;
    /// The `int32` at `base + offset`.
    Loads Load32S(base: IntK, offset: u32) -> i32;
    /// The integer or pointer of 64 bits at `base + offset`.
    Loads Load64(base: IntK, offset: u32) -> u64;
    /// The `float64` at `base + offset`.
    Loads LoadFloat(base: IntK, offset: u32) -> f64;
    /// Writes the low byte of `value` at `base + offset`.
    Stores Store8(base: IntK, offset: u32, value: IntK);
    /// Writes its low two bytes there.
    Stores Store16(base: IntK, offset: u32, value: IntK);
    /// Writes its low four bytes there.
    Stores Store32(base: IntK, offset: u32, value: IntK);
    /// Writes the whole word there.
    Stores Store64(base: IntK, offset: u32, value: IntK);
    /// Writes a `float64` there.
    Stores StoreFloat(base: IntK, offset: u32, value: FloatK);

    /// Panics unless `index < len`, unsigned.
    Checks CheckIndex(index: IntK, len: IntK, check: Check);
    /// Panics unless `value <= bound`, unsigned.
    Checks CheckBound(value: IntK, bound: IntK, check: Check);
    /// `&data[index]`. It and the rows up to `SetIndexFloat` make the check of `CheckIndex` first.
    Guarded Element(data: Int, len: SlotK, index: IntK, check: Check, stride: u64) -> u64;
    /// `data[index]`, of `uint8`s.
    Loads Index8(data: Int, len: SlotK, index: IntK, check: Check) -> u8;
    /// `data[index]`, of `uint32`s.
    Loads Index32(data: Int, len: SlotK, index: IntK, check: Check) -> u32;
    /// `data[index]`, of `int32`s.
    Loads Index32S(data: Int, len: SlotK, index: IntK, check: Check) -> i32;
    /// `data[index]`, of words.
    Loads Index64(data: Int, len: SlotK, index: IntK, check: Check) -> u64;
    /// `data[index]`, of `float64`s.
    Loads IndexFloat(data: Int, len: SlotK, index: IntK, check: Check) -> f64;
    /// `data[index] = value`, of bytes.
    Stores SetIndex8(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK);
    /// `data[index] = value`, of four bytes each.
    Stores SetIndex32(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK);
    /// `data[index] = value`, of words.
    Stores SetIndex64(data: Slot, len: SlotK, index: IntK, check: Check, value: IntK);
    /// `data[index] = value`, of `float64`s.
    Stores SetIndexFloat(data: Slot, len: SlotK, index: IntK, check: Check, value: FloatK);
    /// `data[low:high:max]`, as its data, length and capacity.
    Checks Reslice(data: Slot, max: SlotK, low: IntK, high: IntK, stride: u64, high_check: Check, low_check: Check)
        -> [u64; 3];

    /// The address of an object in the frame, which holds whatever was there.
    Immovable FrameObject(object: Object) -> u64;
    /// The same, after zeroing its few words.
    Immovable FrameNew(object: Object, words: u32) -> u64;
    /// Adds one to a `Static::Counter`, unless a built-in package's variable is being initialised.
    Stores CountStack(counter: u64);
    /// `new(ty)`.
    Allocates New(ty: Type, site: Site, region: Region) -> u64;
    /// The same for a small value that has a region, with what machine code must know to take it from there: its size, the
    /// bytes that it is given, and those of the note before it.
    Allocates Bump(ty: Type, size: u32, bytes: u32, note: u32, site: Site, region: Region) -> u64;
    /// The data of `make([]elem, len, cap)`.
    Allocates MakeSlice(len: SlotK, cap: SlotK, elem: Type, site: Site, region: Region) -> u64;
    /// Panics where `MakeSlice` would.
    ReadOnlyCall CheckMake(len: Slot, cap: SlotK, elem: Type);
    /// A larger array for `append`, as its data and capacity.
    Allocates GrowSlice(data: Slot, len: Slot, cap: Slot, needed: SlotK, elem: Type, site: Site, region: Region)
        -> [u64; 2];
    /// A new region for the running frame, which other goroutines may share. It may be zero, which means the heap.
    ReadOnlyCall OpenRegion(is_shared: u32) -> u64;
    /// Empties a region. It counts as allocating, so that `--gc-stress` can look at once for pointers into it.
    Allocates ResetRegion(region: Slot);
    /// Releases the regions of the running frame.
    RuntimeCall CloseRegions();
    /// Zeroes `count` elements.
    Stores Zero(to: Int, count: SlotK, stride: u64);
    /// Copies `size` bytes, which may overlap.
    Stores Copy(to: Int, from: IntK, size: u64);
    /// Copies `count` elements to those from `start` on.
    Stores CopyElements(to: Slot, start: SlotK, from: Slot, count: Int, stride: u64);
    /// `*a == *b`, which panics at an interface whose value can't be compared.
    ReadOnlyCall Equal(a: Slot, b: SlotK, ty: Type) -> bool;
    /// Checks the operands of `unsafe.Slice`, or of `unsafe.String` if `is_string` is 1.
    ReadOnlyCall CheckUnsafe(data: Slot, len: SlotK, stride: u64, is_string: u32);

    /// Whether the `len` bytes at `a` and at `b` are the same.
    Loads BytesEqual(a: Slot, b: SlotK, len: SlotK) -> bool;
    /// `strings.Compare`: -1, 0 or 1.
    ReadOnlyCall StringCompare(a: Slot, a_len: Slot, b: Slot, b_len: SlotK) -> i8;
    /// The rune at `index`, and the index after it.
    Loads DecodeRune(data: Slot, len: SlotK, index: Slot) -> [u64; 2];
    /// `len([]rune(s))`.
    ReadOnlyCall CountRunes(data: Slot, len: SlotK) -> u64;
    /// Joins strings, each two words. In this and the conversions, a short result goes in `buffer`, if there is one.
    Allocates Concat(buffer: Object, site: Site, region: Region, parts: List) -> [u64; 2];
    /// `[]byte(a + b + ...)`.
    Allocates StringsToBytes(buffer: Object, site: Site, region: Region, parts: List) -> [u64; 3];
    /// `string(bytes)`.
    Allocates BytesToString(data: Slot, len: SlotK, buffer: Object, site: Site, region: Region) -> [u64; 2];
    /// `[]rune(s)`.
    Allocates StringToRunes(data: Slot, len: SlotK, buffer: Object, site: Site, region: Region) -> [u64; 3];
    /// `string(runes)`.
    Allocates RunesToString(data: Slot, len: SlotK, buffer: Object, site: Site, region: Region) -> [u64; 2];
    /// `string(rune)`.
    Allocates RuneToString(rune: SlotK, buffer: Object, site: Site, region: Region) -> [u64; 2];

    /// `make(map, hint)`. `header` and `group` are frame memory for it, or nil.
    Allocates MakeMap(hint: SlotK, header: Slot, group: Slot, ty: MapType, site: Site, region: Region) -> u64;
    /// The address of the element of a 64-bit key, or `zero`; and whether it was found.
    ReadOnlyCall MapGet64(map: Int, key: IntK, ty: MapType, zero: u64) -> [u64; 2];
    /// The same for a 32-bit key.
    ReadOnlyCall MapGet32(map: Int, key: IntK, ty: MapType, zero: u64) -> [u64; 2];
    /// The same for a string.
    ReadOnlyCall MapGetString(map: Slot, data: Slot, len: SlotK, ty: MapType, zero: u64) -> [u64; 2];
    /// The same for the address of any key.
    ReadOnlyCall MapGet(map: Slot, key: SlotK, ty: MapType, zero: u64) -> [u64; 2];
    /// The address of the element of a 64-bit key, which is added if it is missing.
    Allocates MapEntry64(map: Int, key: IntK, ty: MapType, site: Site, region: Region) -> u64;
    /// The same for a 32-bit key.
    Allocates MapEntry32(map: Int, key: IntK, ty: MapType, site: Site, region: Region) -> u64;
    /// The same for a string.
    Allocates MapEntryString(map: Slot, data: Slot, len: SlotK, ty: MapType, site: Site, region: Region) -> u64;
    /// The same for the address of any key.
    Allocates MapEntry(map: Slot, key: SlotK, ty: MapType, site: Site, region: Region) -> u64;
    /// `delete(map, key)`, for a 64-bit key.
    RuntimeCall MapDelete64(map: Slot, key: SlotK, ty: MapType);
    /// The same for a 32-bit key.
    RuntimeCall MapDelete32(map: Slot, key: SlotK, ty: MapType);
    /// The same for a string.
    RuntimeCall MapDeleteString(map: Slot, data: Slot, len: SlotK, ty: MapType);
    /// The same for the address of any key.
    RuntimeCall MapDelete(map: Slot, key: SlotK, ty: MapType);
    /// `clear(map)`.
    RuntimeCall MapClear(map: Slot, ty: MapType);
    /// Fills in an iterator, which starts at a random entry.
    RuntimeCall MapIterate(iterator: Slot, map: Slot);
    /// The addresses of the next key and element, or nil.
    RuntimeCall MapNext(iterator: Slot, ty: MapType) -> [u64; 2];

    /// Whether the dynamic type implements the interface that `selector` names.
    ReadOnlyCall Implements(dynamic: Slot, selector: Selector) -> bool;
    /// Compares the data words of two interfaces that have the same dynamic type.
    ReadOnlyCall InterfacesEqual(dynamic: Slot, a: Slot, b: SlotK) -> bool;
    /// Panics because an `interface` that holds `dynamic` isn't `wanted`. Both are ids of types.
    RuntimeCall AssertionFailed(dynamic: Slot, interface: u32, wanted: u32);

    /// Calls a function, and compiles it first if this is its first call.
    Calls Call(function: Function, frame: FrameSize, args: List) -> Results;
    /// Calls a func value, which gets itself as one more argument.
    Calls CallValue(closure: Slot, seen: Seen, frame: FrameSize, args: List) -> Results;
    /// Calls a method of the dynamic type. The first argument is the data word of the interface.
    Calls CallMethod(dynamic: Slot, selector: Selector, seen: Seen, frame: FrameSize, args: List) -> Results;
    /// Calls a Rust function, and sets `results` registers.
    Allocates CallNative(native: Native, results: u32, region: Region, args: List);
    /// Returns one word, which is also left in the accumulator.
    Control Return1(value: WordK) -> Leave;
    /// Returns any number of words.
    Control Return(values: List) -> Leave;
    /// The same, and then overwrites the frame, for `--verify`.
    Control ReturnAndPoison(frame: FrameSize, values: List) -> Leave;
    /// For `--lifetimes`: the innermost call, inlined or not, is about to return. It lists the pointers of the results.
    ReadOnlyCall EndCall(results: List);
    /// For `goesc trace`: tells the machine what the compiler's probe with this number says.
    ReadOnlyCall Probe(number: u32, words: List);
    /// Ends a launcher.
    RuntimeCall Finish();
    /// Starts the initialiser of a built-in package's variable, in which nothing is counted or preempted.
    RuntimeCall BeginInitializer();
    /// Ends one.
    RuntimeCall EndInitializer();
    /// Names the running call, for `DeferOuter`.
    Immovable FrameAddress() -> u64;
    /// Defers a call to the end of the running frame.
    Stores Defer(closure: IntK);
    /// Defers a call to the end of another frame, from the body of a range over a function.
    RuntimeCall DeferOuter(frame: Slot, closure: SlotK);
    /// Takes the newest deferred call of this frame, and says whether there was one.
    Stores PopDefer() -> [u64; 2];

    /// Starts a goroutine.
    Allocates Go(closure: SlotK);
    /// `make(chan elem, size)`.
    Allocates MakeChan(size: SlotK, elem: Type, site: Site, region: Region) -> u64;
    /// `close(channel)`.
    RuntimeCall Close(channel: Slot);
    /// Sends a value that fills at most one register.
    RuntimeCall SendWord(channel: Slot, value: List);
    /// Sends the value at an address.
    RuntimeCall Send(channel: Slot, value: SlotK);
    /// Receives, and sets two registers: a value that fills at most one, zero-extended, and whether it was sent.
    RuntimeCall ReceiveWord(channel: Slot);
    /// Receives to an address, and sets one register: whether the value was sent.
    RuntimeCall Receive(channel: Slot, into: SlotK);
    /// Does one of the cases, and sets two registers: which, or `count` for the default, and whether its value was sent.
    RuntimeCall Select(cases: SlotK, count: u32, blocks: u32);
} };
}

pub(super) use instruction_table;
