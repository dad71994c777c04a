//! Makes objects where their sites were placed.

use goesc_analysis::{EscapeMode, Rule};
use goesc_check::TypeId;
use goesc_ir::{Expr, FuncId, Placement, SiteId};
use goesc_runtime::heap::Note;
use goesc_runtime::{Field, Kind, Type, TypeDesc, WORD};

use super::Translator;
use super::value::{MemoryRef, Value};
use goesc_code::graph::{Arg, RegKind};
use goesc_code::{Op, Source, Static};

/// Go keeps any temporary in the frame, but shares their slots. Here each has its own, so there has to be a limit.
const LARGEST_TEMPORARY: u64 = 4 << 20;
/// A call zeroes more words than this faster than a loop does.
const MOST_WORDS_ZEROED_INLINE: u64 = 16;
/// Machine code zeroes a region's object store by store.
const LARGEST_BUMPED: usize = 256;

impl Translator<'_, '_> {
    /// Sets aside room in the frame, and returns the operand that names it.
    pub(super) fn reserve(&mut self, element: Type, count: u64) -> Arg {
        self.builder.graph.objects.push((element, count));
        Arg::Const(self.builder.graph.objects.len() as u64)
    }

    /// Room in the frame. If it holds pointers, it must be written before the next call, jump or allocation.
    pub(super) fn raw_frame_object(&mut self, element: Type, count: u64) -> Arg {
        if element.size == 0 || count == 0 {
            return self.static_arg(Static::ZeroBase);
        }
        let object = self.reserve(element, count);
        self.builder.pointer(Op::FrameObject, &[object])
    }

    /// Zeroed room in the frame.
    pub(super) fn frame_object(&mut self, element: Type, count: u64) -> Arg {
        let size = element.size as u64 * count;
        let words = size.div_ceil(WORD as u64);
        if (1..=MOST_WORDS_ZEROED_INLINE).contains(&words) {
            let object = self.reserve(element, count);
            return self.builder.pointer(Op::FrameNew, &[object, words.into()]);
        }
        let object = self.raw_frame_object(element, count);
        if size > 0 {
            self.builder.run(Op::Zero, &[object, size.into(), 1.into()]);
        }
        object
    }

    pub(super) fn count_on_stack(&mut self, site: SiteId, bytes: u64) {
        if self.compiler.options.counts_frame_objects {
            let counter = self.static_arg(Static::Counter { site, bytes });
            self.builder.run(Op::CountStack, &[counter]);
        }
    }

    /// Zeroed room for `count` values.
    pub(super) fn allocate(&mut self, element: Type, count: u64, site: SiteId) -> Arg {
        let object = match self.placement(site) {
            Placement::Frame => {
                self.count_on_stack(site, element.size as u64 * count);
                self.frame_object(element, count)
            }
            Placement::Free => self.static_arg(Static::Room { site, element, count }),
            _ => self.heap_object(element, count, Some(site)),
        };
        self.probe_made(object, site, Some((element, count)))
    }

    /// Zeroed room for a variable. Of those that share an object, the first to be declared makes it.
    pub(super) fn variable_object(&mut self, element: Type, site: SiteId) -> Arg {
        let program = self.program;
        let shares = program.options().escape != EscapeMode::Off && self.placement(site) != Placement::Frame;
        let rule = program.go_rule(site).filter(|_| shares);
        let Some(Rule::MergedVariable { host, offset, size }) = rule else { return self.allocate(element, 1, site) };
        let (object, left) = self.merged.remove(&host).unwrap_or_else(|| {
            let whole = self.compiler.descriptors.bytes(size.into());
            (self.heap_object(whole, 1, Some(site)), size.into())
        });
        if left > element.size as u64 {
            self.merged.insert(host, (object, left - element.size as u64));
        }
        self.builder.pointer(Op::Add, &[object, u64::from(offset).into()])
    }

    pub(super) fn heap_object(&mut self, element: Type, count: u64, site: Option<SiteId>) -> Arg {
        if element.size == 0 || count == 0 {
            return self.static_arg(Static::ZeroBase);
        }
        let Some((site, room)) = site.and_then(|site| Some((site, self.room_of(site)?))) else {
            return self.new_values(element, count, site);
        };
        let object = self.builder.variable(room, RegKind::Pointer);
        let (lacking, end) = (self.builder.cold_block(), self.builder.block());
        self.builder.jump_if(Op::JumpEq, room, Arg::ZERO, lacking);
        self.count_on_stack(site, element.size as u64 * count);
        self.builder.jump(end);
        self.builder.start(lacking);
        let made = self.new_values(element, count, Some(site));
        self.builder.set(object, made);
        self.builder.start(end);
        object.into()
    }

    fn new_values(&mut self, element: Type, count: u64, site: Option<SiteId>) -> Arg {
        let (layout, element) = (element, self.static_arg(Static::Type(element)));
        if count == 1 && layout.size <= LARGEST_BUMPED && site.is_some_and(|site| self.has_region(site)) {
            let note = if layout.has_pointers() { size_of::<Note>() } else { 0 };
            let [size, bytes, note] =
                [layout.size, layout.allocated_bytes(), note].map(|bytes| Arg::Const(bytes as u64));
            let args = self.with_site(&[element, size, bytes, note], site);
            return self.builder.pointer(Op::Bump, &args);
        } else if count == 1 {
            let args = self.with_site(&[element], site);
            return self.builder.pointer(Op::New, &args);
        }
        let args = self.with_site(&[count.into(), count.into(), element], site);
        self.builder.pointer(Op::MakeSlice, &args)
    }

    /// Zeroed room for a value that no pointer of the program's will lead to.
    pub(super) fn temporary(&mut self, ty: TypeId) -> Arg {
        let element = self.descriptor(ty);
        if self.size_of(ty) > LARGEST_TEMPORARY {
            self.heap_object(element, 1, None)
        } else {
            self.frame_object(element, 1)
        }
    }

    pub(super) fn temporary_copy(&mut self, value: &Value, ty: TypeId) -> Arg {
        let element = self.descriptor(ty);
        let copy =
            if self.size_of(ty) > LARGEST_TEMPORARY { self.temporary(ty) } else { self.raw_frame_object(element, 1) };
        self.store(copy.into(), ty, value);
        copy
    }

    /// `new(T)` and `&T{...}`.
    pub(super) fn new_object(&mut self, ty: TypeId, initial: Option<&Expr>, site: SiteId) -> Arg {
        let element = self.descriptor(ty);
        // The operands come first, so that the new object's stores follow it at once.
        let small = initial.filter(|_| self.leaves(ty).is_some()).map(|initial| self.value(initial));
        let object = self.allocate(element, 1, site);
        match (small, initial) {
            (Some(value), _) => self.fill(object.into(), ty, &value),
            (None, Some(initial)) => self.initialize(object.into(), initial),
            (None, None) => {}
        }
        object
    }

    /// The layout of a closure: its function, then each capture or a pointer to it. Returns the captures' offsets too.
    pub(super) fn closure_layout(&mut self, func: FuncId) -> (Type, Vec<u64>) {
        let mut fields = vec![Field { offset: 0, ty: TypeDesc::shape(Kind::Uintptr), blank: false }];
        let mut size = WORD;
        for &var in &self.ir.funcs[func].captures {
            let var = &self.ir.vars[var];
            let ty = if var.captured_by_value { self.descriptor(var.ty) } else { TypeDesc::shape(Kind::UnsafePointer) };
            let offset = size.next_multiple_of(ty.align.into());
            fields.push(Field { offset, ty, blank: false });
            size = offset + ty.size;
        }
        size += WORD * usize::from(self.ir.funcs[func].holds_dictionary);
        let layout = self.compiler.descriptors.closure(func, size.next_multiple_of(WORD), &fields);
        (layout, fields[1..].iter().map(|field| field.offset as u64).collect())
    }

    pub(super) fn func_value(&mut self, func: FuncId) -> Arg {
        self.static_arg(Static::FuncValue(Source::Go(func)))
    }

    pub(super) fn closure(&mut self, func: FuncId, site: SiteId) -> Arg {
        let captures = &self.ir.funcs[func].captures;
        // In generic code one that captures nothing is an object all the same, since Go's holds a dictionary.
        if self.placement(site) == Placement::Free {
            return self.func_value(func);
        }
        let capture = |&var| match &self.ir.vars[var] {
            held if held.captured_by_value => (self.read_variable(var), held.ty),
            _ => (self.variable_address(var).into(), TypeId::UNSAFE_POINTER),
        };
        let values: Vec<_> = captures.iter().map(capture).collect();
        self.closure_of(func, &values, site)
    }

    pub(super) fn closure_of(&mut self, func: FuncId, captures: &[(Value, TypeId)], site: SiteId) -> Arg {
        let (layout, offsets) = self.closure_layout(func);
        let closure = MemoryRef::from(self.allocate(layout, 1, site));
        let function = self.static_arg(Static::Function(self.closure_source(func, site)));
        self.fill(closure, TypeId::UINTPTR, &function.into());
        for ((value, ty), offset) in captures.iter().zip(offsets) {
            self.fill(closure.plus(offset), *ty, value);
        }
        closure.base
    }
}
