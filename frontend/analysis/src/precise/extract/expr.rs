//! Expressions. Each gives the nodes of its value; those of several values follow one another.

use goesc_check::{Basic, TypeId};
use goesc_ir::{Builtin, CallId, Callee, Constant, Expr, ExprKind, FuncId, Inlined, Placement, SiteId, SiteKind};
use smallvec::smallvec;

use super::{Extractor, Place, Size, row};
use crate::Rule;
use crate::patterns::integer;
use crate::precise::body::{Call, Leaves, Scope, Target};
use crate::precise::graph::{Constraint, Hook, Kind, Node};
use crate::precise::layout::{elem_of, is_flat};
use crate::precise::plan::Shape;
use crate::program::ENTRIES_IN_FRAME;

const WORD: u64 = 8;

impl Extractor<'_, '_> {
    /// The value of an expression that has one leaf.
    pub(super) fn pointer(&mut self, expr: &Expr) -> Node {
        self.value(expr).first().copied().unwrap_or(Node::NOTHING)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Leaves {
        use ExprKind::*;
        let value = match &expr.kind {
            Constant(_) | Zero | Blank => self.zero(expr.ty),
            Var(_) | Global(_) | Deref(_) | Field(..) | Index(..) | MapIndex { .. } => {
                let (place, width) = (self.place(expr), self.width(expr.ty));
                self.read(place, width)
            }
            Unary(_, operand) => self.discard([&**operand]),
            Binary(_, left, right) | Compare(_, left, right) | And(left, right) | Or(left, right) => {
                self.discard([&**left, &**right])
            }
            Convert(operand) => self.convert(operand, expr.ty),
            Assert(operand) => {
                let interface = self.pointer(operand);
                self.assert(interface, expr.ty)
            }
            StructLiteral(fields) => self.literal(expr.ty, |this, whole| {
                for (index, value) in fields {
                    let (place, value) = (this.field(whole, expr.ty, *index), this.value(value));
                    this.write(place, &value);
                }
            }),
            ArrayLiteral(elements) => {
                self.literal(expr.ty, |this, whole| this.fill(whole, elements.iter().map(|e| &e.1)))
            }
            Builtin(builtin, args) => self.builtin(*builtin, args, expr.ty),
            Receive(channel) => {
                let channel = self.pointer(channel);
                self.load(channel, expr.ty)
            }
            Call { callee, args, id } => self.call(*id, callee, args, expr.ty),
            Inlined(inlined) => self.in_expression(|this| this.inlined(inlined)),
            Sequence(stmts, value) => self.in_expression(|this| {
                this.block(stmts);
                this.value(value)
            }),
            _ => smallvec![self.reference(expr)],
        };
        // Even a value that goes nowhere is in use here, and so is what it points to.
        value.iter().for_each(|&leaf| self.mention(leaf, 1));
        value
    }

    /// The expressions that make a pointer, or derive one.
    fn reference(&mut self, expr: &Expr) -> Node {
        use ExprKind::*;
        match &expr.kind {
            AddressOf(operand) => {
                let place = self.place(operand);
                self.address(place)
            }
            SliceToArrayPointer(slice) => self.pointer(slice),
            Slice { operand, low, high, max } => {
                self.discard([low, high, max].into_iter().flatten().map(|bound| &**bound));
                self.pointer(operand)
            }
            Func(func) => self.func_value(*func),
            Closure { func, .. } if self.ir.funcs[*func].captures.is_empty() => self.func_value(*func),
            Closure { func, site } => self.closure(*func, *site),
            MethodValue { receiver, wrapper, site, .. } => {
                let size = Size::Bytes(WORD + self.types.size_of(receiver.ty), Some(Shape::Closure(*wrapper)));
                let value = self.value(receiver);
                self.holding(&value, Kind::Closure(*wrapper), Some((*site, size)))
            }
            ToInterface { value, site } => {
                let (ty, value) = (value.ty.defaulted(), self.value(value));
                self.holding(&value, Kind::Box(ty), Some((*site, self.size_of_values(ty, 1))))
            }
            Concat { parts, site } => {
                let has_text = parts.iter().any(is_text);
                let parts: Leaves = parts.iter().map(|part| self.pointer(part)).collect();
                self.concat(&parts, has_text, *site)
            }
            ConvertString { value, site, .. } => match (self.pointer(value), self.program.go_placement(*site)) {
                (shared, Placement::Free) => shared,
                _ => self.object(0, Kind::Plain, Some((*site, Size::Varies))),
            },
            New { value, site } => self.elements(expr.ty, Some(1), value.as_deref(), *site),
            SliceLiteral { len, elements, site } => {
                self.elements(expr.ty, Some(*len), elements.iter().map(|element| &element.1), *site)
            }
            MakeSlice { len, cap, site } => {
                self.discard([Some(&**len), cap.as_deref()].into_iter().flatten());
                let count = integer(cap.as_ref().unwrap_or(len)).map(|count| count as u64);
                self.elements(expr.ty, count, None, *site)
            }
            MakeChan { size, site } => {
                self.discard(size.as_deref());
                self.elements(expr.ty, None, None, *site)
            }
            MakeMap { hint, site } => {
                self.discard(hint.as_deref());
                let count = hint.as_deref().map_or(Some(0), integer).map(|count| count as u64);
                self.map(expr.ty, count, &[], *site)
            }
            MapLiteral { entries, site } => self.map(expr.ty, Some(entries.len() as u64), entries, *site),
            Append { slice, values, site } => {
                let result = self.grown(slice, *site);
                self.fill(Place::Through(result, 0), values);
                result
            }
            AppendSlice { slice, tail, site } => {
                let (result, tail) = (self.grown(slice, *site), self.pointer(tail));
                self.copy_elements(result, tail, expr.ty);
                result
            }
            _ => unreachable!("`value` has the others"),
        }
    }

    fn zero(&mut self, ty: TypeId) -> Leaves {
        smallvec![Node::NOTHING; self.width(ty) as usize]
    }

    pub(super) fn discard<'x>(&mut self, exprs: impl IntoIterator<Item = &'x Expr>) -> Leaves {
        exprs.into_iter().for_each(|expr| drop(self.value(expr)));
        Leaves::new()
    }

    pub(super) fn load(&mut self, pointer: Node, ty: TypeId) -> Leaves {
        let width = self.width(ty);
        self.read(Place::Through(pointer, 0), width)
    }

    fn literal(&mut self, ty: TypeId, fill: impl FnOnce(&mut Self, Place)) -> Leaves {
        let width = self.width(ty);
        let first = self.fresh(width);
        fill(self, Place::Direct(first));
        row(first, width).collect()
    }

    pub(super) fn fill<'x>(&mut self, place: Place, values: impl IntoIterator<Item = &'x Expr>) {
        for value in values {
            let value = self.value(value);
            self.write(place, &value);
        }
    }

    fn holding(&mut self, value: &[Node], kind: Kind, site: Option<(SiteId, Size)>) -> Node {
        let pointer = self.object(value.len() as u32, kind, site);
        self.write(Place::Through(pointer, 0), value);
        pointer
    }

    /// An object of `count` elements of the pointer, slice or channel type `ty`.
    fn elements<'x>(
        &mut self,
        ty: TypeId,
        count: Option<u64>,
        values: impl IntoIterator<Item = &'x Expr>,
        site: SiteId,
    ) -> Node {
        let elem = elem_of(self.types, ty);
        let size = match count.map(|count| self.size_of_values(elem, count)) {
            // Its length may be wrong, which takes an instruction of its own to check.
            Some(Size::Bytes(bytes, _)) if self.ir.sites[site].kind == SiteKind::MakeSlice => Size::Bytes(bytes, None),
            size => size.unwrap_or(Size::Varies),
        };
        let width = self.width(elem);
        let pointer = self.object(width, Kind::Plain, Some((site, size)));
        self.fill(Place::Through(pointer, 0), values);
        pointer
    }

    fn map(&mut self, ty: TypeId, count: Option<u64>, entries: &[(Expr, Expr)], site: SiteId) -> Node {
        /// Larger keys and elements are objects of their own.
        const LARGEST_INLINE: u64 = 128;
        let [key_offset, elem_offset, width] = self.layouts.map(self.types, ty);
        let entry = self.types.size_of(self.key_of(ty)) + self.types.size_of(elem_of(self.types, ty));
        let is_small = count.is_some_and(|count| count <= ENTRIES_IN_FRAME as u64) && entry <= LARGEST_INLINE;
        let size = if is_small { Size::Bytes(WORD + ENTRIES_IN_FRAME as u64 * entry, None) } else { Size::Varies };
        let pointer = self.object(width, Kind::Plain, Some((site, size)));
        self.fill(Place::Through(pointer, key_offset), entries.iter().map(|entry| &entry.0));
        self.fill(Place::Through(pointer, elem_offset), entries.iter().map(|entry| &entry.1));
        pointer
    }

    /// The slice, or a larger copy of it.
    fn grown(&mut self, slice: &Expr, site: SiteId) -> Node {
        let (old, new) = (self.pointer(slice), self.elements(slice.ty, None, None, site));
        self.copy_elements(new, old, slice.ty);
        if matches!(self.program.go_rule(site), Some(Rule::SteppedBuffer { .. })) {
            // The function holds on to such a buffer until it returns.
            self.keep_until_return(new);
        }
        self.either([old, new])
    }

    pub(super) fn keep_until_return(&mut self, pointer: Node) {
        let keeper = self.add_nodes(1, Some(Scope::BODY));
        self.copy(keeper, pointer);
    }

    fn copy_elements(&mut self, to: Node, from: Node, slice: TypeId) {
        let elements = self.load(from, elem_of(self.types, slice));
        self.write(Place::Through(to, 0), &elements);
    }

    /// If the other parts are empty, one part is itself the result. That can't be if a constant `has_text`.
    pub(super) fn concat(&mut self, parts: &[Node], has_text: bool, site: SiteId) -> Node {
        let joined = self.object(0, Kind::Plain, Some((site, Size::Varies)));
        if has_text { joined } else { self.either(parts.iter().copied().chain([joined])) }
    }

    fn func_value(&mut self, func: FuncId) -> Node {
        let pointer = self.fresh(1);
        self.body.funcs.push((pointer, func));
        pointer
    }

    fn closure(&mut self, func: FuncId, site: SiteId) -> Node {
        let (mut captures, mut size) = (Leaves::new(), WORD);
        for &var in &self.ir.funcs[func].captures {
            if self.ir.vars[var].captured_by_value {
                captures.extend(self.read_variable(var));
                size += self.types.size_of(self.ir.vars[var].ty);
            } else {
                let place = self.variable(var);
                captures.push(self.address(place));
                size += WORD;
            }
        }
        let size = Size::Bytes(size, Some(Shape::Closure(func)));
        self.holding(&captures, Kind::Closure(func), Some((site, size)))
    }

    fn is_unsafe_pointer(&self, ty: TypeId) -> bool {
        self.types.basic(ty) == Some(Basic::UnsafePointer)
    }

    /// The `p` of `unsafe.Pointer(p)`, in trusted code.
    fn disguised<'x>(&self, expr: &'x Expr) -> Option<&'x Expr> {
        let ExprKind::Convert(pointer) = &expr.kind else { return None };
        (self.is_trusted && self.is_unsafe_pointer(expr.ty) && self.types.elem(pointer.ty).is_some()).then_some(pointer)
    }

    /// An `unsafe.Pointer` points only to the world.
    fn convert(&mut self, operand: &Expr, ty: TypeId) -> Leaves {
        if self.is_unsafe_pointer(ty) {
            // The operand may be arithmetic on an address.
            let was_trusted = std::mem::replace(&mut self.is_trusted, false);
            let value = self.value(operand);
            self.is_trusted = was_trusted;
            self.escape(&value);
            return smallvec![Node::WORLD];
        }
        match self.width(ty) {
            0 => self.discard([self.disguised(operand).unwrap_or(operand)]),
            width => {
                let mut value = self.value(operand);
                // An untyped nil has no leaves.
                value.resize(width as usize, Node::NOTHING);
                value
            }
        }
    }

    pub(super) fn assert(&mut self, interface: Node, ty: TypeId) -> Leaves {
        let width = self.width(ty);
        let to = self.fresh(width);
        match self.types.as_interface(ty) {
            Some(wanted) if wanted.methods.is_empty() => self.copy(to, interface),
            Some(_) => self.constrain(interface, Constraint::Notify(Hook::Narrow { to, interface: ty })),
            None if width > 0 => self.constrain(interface, Constraint::Unbox { to, ty, width }),
            None => {}
        }
        row(to, width).collect()
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Expr], ty: TypeId) -> Leaves {
        use Builtin::*;
        let values: Vec<Leaves> = args.iter().map(|arg| self.value(arg)).collect();
        let pointer = |index: usize| values[index].first().copied().unwrap_or(Node::NOTHING);
        match builtin {
            Copy => self.copy_elements(pointer(0), pointer(1), args[0].ty),
            Panic => self.escape(&values[0]),
            Min | Max if self.width(ty) > 0 => return smallvec![self.either(values.into_iter().flatten())],
            // Pointers could be reached past the one element that the graph knows of.
            UnsafeSlice if !is_flat(self.types, ty) => {
                self.escape(&values[0]);
                return smallvec![Node::WORLD];
            }
            UnsafeSlice | UnsafeSliceData | UnsafeString | UnsafeStringData => return smallvec![pointer(0)],
            Recover | UnsafeAdd => return smallvec![Node::WORLD],
            Len | Cap | Delete | Clear | Close | Min | Max | Complex | Real | Imag | Print | Println | DeferFrame => {}
        }
        Leaves::new()
    }

    fn call(&mut self, id: CallId, callee: &Callee, operands: &[Expr], ty: TypeId) -> Leaves {
        let target = match callee {
            Callee::Static(func) | Callee::Dictionary(func) => Target::Static(*func),
            Callee::Value(closure) => Target::Value(self.pointer(closure)),
            Callee::Interface { receiver, method } => {
                let methods = self.types.as_interface(receiver.ty).map_or(&[][..], |interface| &interface.methods);
                let signature = methods.iter().find(|known| known.name == (*method).into()).map(|known| known.ty);
                Target::Method(self.pointer(receiver), *method, signature)
            }
        };
        let width = self.width(ty);
        // A model knows what becomes of an `unsafe.Pointer`.
        let is_modelled = matches!(target, Target::Static(func) if self.ir.funcs[func].traits.model.is_some());
        let mut args = Leaves::new();
        for operand in operands {
            let operand = if is_modelled { self.disguised(operand).unwrap_or(operand) } else { operand };
            args.extend(self.value(operand));
        }
        self.add_call(Some(id), target, args, width)
    }

    /// Returns the nodes of its results.
    fn add_call(&mut self, id: Option<CallId>, target: Target, args: Leaves, width: u32) -> Leaves {
        self.body.joins |= matches!(target, Target::Static(func) if self.ir.funcs[func].traits.joins_goroutines);
        let results: Leaves = row(self.fresh(width), width).collect();
        self.body.calls.push(Call { target, args, results: results.clone(), scope: self.scope, id });
        results
    }

    fn inlined(&mut self, inlined: &Inlined) -> Leaves {
        self.block(&inlined.arguments);
        self.body.joins |= self.ir.funcs[inlined.callee].traits.joins_goroutines;
        if self.ir.funcs[inlined.callee].traits.model.is_some_and(|model| model.maker.is_none()) {
            let args = inlined.params().flat_map(|var| self.read_variable(var)).collect();
            let width = inlined.results.iter().map(|&var| self.width(self.ir.vars[var].ty)).sum();
            return self.add_call(None, Target::Static(inlined.callee), args, width);
        }
        let is_trusted = self.ir.funcs[inlined.callee].traits.is_standard;
        let was_trusted = std::mem::replace(&mut self.is_trusted, is_trusted);
        self.block(&inlined.body);
        self.is_trusted = was_trusted;
        self.pass_label(inlined.end);
        inlined.results.iter().flat_map(|&var| self.read_variable(var)).collect()
    }
}

/// Whether it is a constant string that isn't empty.
pub fn is_text(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Constant(Constant::String(text)) if !text.is_empty())
}
