//! Loops that run long enough to be compiled to machine code, with more live values than there are registers.
//!
//! Most of a loop's body is arithmetic, and writes through names that share memory. It allocates nothing, so it stays
//! quick under `--gc-stress`. Now and then an iteration also does something that makes machine code put its values back in
//! the frame: it allocates, calls, panics, grows the stack or lets another goroutine run.

use super::types::{BOOL, INT, Kind, Ty};
use super::{Variable, Writer};
use crate::tree::Role;

/// What may follow a number. Most keep something of the old value, so that a wrong one reaches the checksum.
const INTEGER_STEPS: &[&str] = &[" += $T", " -= $T", " ^= $T", " += %T($N)", " *= $T | 1", " = $T"];
const FLOAT_STEPS: &[&str] = &[" += %T(tame(float64($T)))", " -= %T($N & 63)", " *= 0.5", " = $T"];

const INTERRUPTIONS: &[&str] = &[
    "escaped = address[%T]($T)\n",
    "escaped = make([]*%T, $I&7)\n",
    "escaped = make([]byte, 300000)\n",
    "see(descend(uint64($N), int($N & 3) * 150))\n",
    "see(<-rival(int($N & 15)))\n",
    "{ x := relay[%T]($T); @T = x }\n",
    "{ x := rescue[%T]($T, $B); @T = x }\n",
];

impl Writer {
    /// The statements of a function: many variables, and then loops that work on them.
    pub(super) fn hot_body(&mut self) {
        for _ in 0..self.random.usize(4..20) {
            let ty = self.any_number();
            self.node(Role::Statement, |writer| drop(writer.declare(ty, "$T")));
        }
        (0..self.random.usize(..3)).for_each(|_| self.node(Role::Statement, Self::declare_aliases));
        (0..self.random.usize(..3)).for_each(|_| self.node(Role::Statement, Self::declare_variable));
        for _ in 0..self.random.usize(1..3) {
            self.node(Role::Statement, Self::hot_loop);
        }
    }

    fn any_number(&mut self) -> Ty {
        self.type_where(|_, kind| kind.is_number()).unwrap_or(INT)
    }

    /// An array, two slices of it that overlap, and pointers to its elements and to some other number.
    fn declare_aliases(&mut self) {
        let is_trio = |kinds: &[Kind]| matches!(kinds, [Kind::Array(a, 5..), Kind::Slice(b), Kind::Pointer(c), ..] if a == b && b == c);
        let trios = self.types.matching(|ty, _| is_trio(&self.types.0[ty..]));
        let array = self.random.choice(trios).expect("the recipe has an array, a slice and a pointer in a row");
        let (slice, pointer) = (array + 1, array + 2);
        let whole = self.declare(array, "$T");
        let first = self.declare(slice, &format!("{whole}[$I&1:]"));
        self.declare(slice, &format!("{first}[$I&1:][:3]"));
        self.declare(pointer, &format!("&{first}[$I&3]"));
        self.declare(pointer, &format!("opaque(pick($B, &{whole}[$I&3], &@E))"));
    }

    fn hot_loop(&mut self) {
        let (from, counter) = (self.scope.len(), self.fresh("v"));
        let has_rival = !self.is_hot && self.chance(3);
        // While it is runnable, the loop is preempted wherever its turn runs out.
        self.text(if has_rival { "{\nother := rival(heat / 4)\n" } else { "{\n" });
        let count = [5, 40, 700, 3000, 3000][self.random.usize(..5)];
        let header = match self.random.u32(..3) {
            0 => format!("for {counter} := range hot({count}) {{\n"),
            1 => format!("for {counter} := hot({count}); {counter} > 0; {counter}-- {{\n"),
            _ => format!("for {counter}, n := 0, hot({count}); {counter} < n; {counter} += 2 {{\n"),
        };
        self.text(format!("{header}_ = {counter}\n"));
        if has_rival {
            self.text("burn()\n");
        }
        self.scope.push(Variable { name: counter.clone(), ty: INT, is_mutable: false });
        let outer = (self.is_repeated, self.is_hot);
        (self.is_repeated, self.is_hot) = (true, true);
        self.hot_block(&counter, from, 4..14);
        (self.is_repeated, self.is_hot) = outer;
        self.text(if has_rival { "}\nsee(<-other)\n}\n" } else { "}\n}\n" });
    }

    fn hot_block(&mut self, counter: &str, from: usize, count: std::ops::Range<usize>) {
        self.statement_room -= 1;
        for _ in 0..self.random.usize(count) {
            self.node(Role::Statement, |writer| writer.hot_statement(counter));
        }
        self.observe_scope(from);
        self.scope.truncate(from);
        self.statement_room += 1;
    }

    fn hot_statement(&mut self, counter: &str) {
        let numbers = self.types.matching(|_, kind| kind.is_number());
        let (x, can_nest) = (self.target(|ty| numbers.contains(&ty)), self.statement_room > 0);
        let (y, z) = (self.target(|ty| ty == x.ty).form, self.target(|ty| ty == x.ty).form);
        match self.random.u32(..if can_nest { 22 } else { 19 }) {
            0..7 => {
                let is_float = matches!(self.types.0[x.ty], Kind::Float { .. });
                self.form(&x.form, x.ty);
                self.any_form(if is_float { FLOAT_STEPS } else { INTEGER_STEPS }, x.ty);
                self.text("\n");
            }
            7 | 8 => drop(self.declare(x.ty, "$T")),
            9 => self.form(&format!("{0}, {y}, {z} = {y}, {z}, {0}\n", x.form), x.ty),
            10 => {
                let arguments = "$T, ".repeat(9);
                self.form(
                    &format!("{{ a, b, c := shuffle[%T]({arguments}); {}, {y}, {z} = a, b, c }}\n", x.form),
                    x.ty,
                );
            }
            // The second read must not reuse the first, if the write was to the same memory.
            11 | 12 => {
                self.form(&format!("{{ before := {0}; {y} += before + 1; {z} += {0} - before }}\n", x.form), x.ty);
            }
            13 => self.form(&format!("id(store[%T])(&@T, {})\n", x.form), x.ty),
            14 => self.see(&x.form, x.ty),
            15..19 => self.interruption(counter),
            19 | 20 => {
                self.form("if $B {\n", BOOL);
                self.hot_block(counter, self.scope.len(), 1..4);
                self.any_form(&["} else {\n", "} else {\n", "continue\n} else {\n"], BOOL);
                self.hot_block(counter, self.scope.len(), 0..3);
                self.text("}\n");
            }
            _ => self.hot_loop(),
        }
    }

    /// Something slow, in few iterations, which may be the first or come long after the loop has been compiled.
    fn interruption(&mut self, counter: &str) {
        let (period, from) = ([37, 211, 661][self.random.usize(..3)], self.scope.len());
        let phase = if self.chance(2) { 2 } else { self.random.usize(..period / 2) * 2 };
        self.text(format!("if {counter}%{period} == {phase} && !weary() {{\n"));
        self.is_hot = false;
        let ty = self.any_type();
        match self.random.u32(..6) {
            0..3 => self.any_form(INTERRUPTIONS, ty),
            3 => self.call(),
            4 => self.hazard(ty),
            _ => self.statements(1),
        }
        self.is_hot = true;
        self.scope.truncate(from);
        self.text("}\n");
    }
}
