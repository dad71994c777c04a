//! Statements. Only they change variables, call the program's functions or panic.

use super::path::Access;
use super::types::{BOOL, INT, Kind, STRING, Ty};
use super::{ITERATORS, Recipe, Variable, Writer};
use crate::tree::Role;

/// Only the first few functions call earlier ones without fuel, since the calls of a long chain would multiply.
const FREE_CALLERS: usize = 4;

/// How far back a function looks for its callees.
const NEIGHBOURS: usize = 12;

const UPDATES: &[&str] = &[
    "++",
    "--",
    " += $T",
    " -= $T",
    " *= $T",
    " += #T",
    " ^= $T",
    " |= #T",
    " &^= $T",
    " <<= $N & 7",
    " >>= 1",
    " /= $T | 1",
    " %= 10",
];

/// Each may panic, for one reason at a time.
const HAZARDS: &[&str] = &[
    "{ x, y := $I, $I & 1; see(uint64(x / y)) }\n",
    "{ x, y := $I, $N & 1; _ = x % int(y) }\n",
    "{ x, n := $N, $N % 4; see(uint64(x << n)) }\n",
    "{ s, i := []%T{$T, $T}, $N % 4; _ = s[i] }\n",
    "{ a, i := [3]int16{1, 2, 3}, $N; a[i]++; see(uint64(a[1])) }\n",
    "{ s, i, j := make([]int, 2, 4), $N % 5, $N % 7; see(uint64(cap(s[i:j]))) }\n",
    "{ s, i := $S, $N % 5; see(uint64(s[i])) }\n",
    "{ s, i := $S, $N % 5; seeString(s[i:]) }\n",
    "{ s := make([]int, $I & 3); see(uint64([2]int(s)[1])) }\n",
    "{ n := $I % 3; see(uint64(len(make([]%T, n)))) }\n",
    "{ p := pick($B, nil, &@T); _ = *p }\n",
    "{ p, x := pick($B, nil, &@T), $T; *p = x }\n",
    "{ x := pick[any]($B, $T, struct{}{}); _ = x.(%T) }\n",
    "{ m := pick($B, nil, map[int]bool{}); m[0] = true }\n",
    "if $B { panic($T) }\n",
];

impl Writer {
    pub(super) fn statements(&mut self, count: usize) {
        (0..count).for_each(|_| self.node(Role::Statement, Self::statement));
    }

    /// Mostly what the recipe is about, if it is about anything.
    fn statement(&mut self) {
        let ty = self.any_type();
        match (self.recipe, self.random.u32(..10)) {
            (Recipe::CallGraph, 0..4) => self.call(),
            (Recipe::LoopNests, 0..4) if self.statement_room > 0 => self.repeat(ty),
            (Recipe::LoopNests, 4) if self.statement_room > 0 => self.goto(),
            (Recipe::LoopNests, 0..7) => self.jump(),
            (Recipe::LoopNests, 7) => self.form("if $B { defer func() { see(uint64($I)) }() }\n", ty),
            _ => self.any_statement(ty),
        }
    }

    fn any_statement(&mut self, ty: Ty) {
        match self.random.u32(..if self.statement_room > 0 { 42 } else { 26 }) {
            0..3 => self.declare_variable(),
            3..10 if self.chance(if self.is_repeated { 2 } else { 5 }) => self.replacement(),
            3..10 => self.assignment(),
            10..12 => self.tuple_assignment(),
            12..14 => self.update(),
            14..17 => self.change_container(),
            17..19 => self.call(),
            19..21 => {
                let ty = self.random.choice(self.types.matching(|ty, _| self.types.is_scalar(ty))).unwrap_or(INT);
                self.see("$T", ty);
            }
            21 => self.hazard(ty),
            22 => self.hand_over(),
            23..26 => self.jump(),
            26..29 => self.branch(),
            29..34 => self.repeat(ty),
            34..36 => self.switch(ty),
            36 => self.goto(),
            _ => self.function_literal(ty),
        }
    }

    /// The statements between two braces. The variables in scope from `from` on end there.
    fn block(&mut self, from: usize) {
        self.statement_room -= 1;
        let count = self.random.usize(1..4);
        self.statements(count);
        self.observe_scope(from);
        self.scope.truncate(from);
        self.statement_room += 1;
    }

    pub(super) fn declare_variable(&mut self) {
        let ty = self.any_type();
        let value = if self.types.is_scalar(ty) && self.chance(2) { "%T(#T)" } else { "$T" };
        self.declare(ty, value);
    }

    /// Returns the name of the new variable. `value` is a form.
    pub(super) fn declare(&mut self, ty: Ty, value: &str) -> String {
        let name = self.fresh("v");
        self.form(&format!("{name} := {value}; _ = {name}\n"), ty);
        self.scope.push(Variable { name: name.clone(), ty, is_mutable: true });
        name
    }

    fn assignment(&mut self) {
        let target = self.target(|_| true);
        let value = if self.types.is_scalar(target.ty) && self.chance(6) { "#T" } else { "$T" };
        self.form(&format!("{} = {value}\n", target.form), target.ty);
    }

    /// Looks at the old value once the new one exists, which an earlier iteration may have made at the same site.
    fn replacement(&mut self) {
        let composites = self.types.matching(|ty, _| !self.types.is_scalar(ty));
        let Some(target) = self.find_path(Access::Assign, |ty| composites.contains(&ty)) else { return self.update() };
        let (new, old) = (self.fresh("v"), self.fresh("v"));
        self.form(&format!("{{ {new}, {old} := $T, {}\n_ = {old}\n", target.form), target.ty);
        self.observe(&Variable { name: old, ty: target.ty, is_mutable: true });
        self.form(&format!("{} = {new} }}\n", target.form), target.ty);
    }

    fn tuple_assignment(&mut self) {
        let first = self.target(|_| true);
        let swaps = self.chance(2);
        let second = self.target(|ty| !swaps || ty == first.ty);
        let (x, y) = (&first.form, &second.form);
        let values = if swaps { format!("{y}, {x}") } else { format!("$T, $<{}>", second.ty) };
        self.form(&format!("{x}, {y} = {values}\n"), first.ty);
    }

    fn update(&mut self) {
        let integers = self.types.matching(|_, kind| matches!(kind, Kind::Integer { .. }));
        let target = self.target(|ty| integers.contains(&ty));
        self.form(&target.form, target.ty);
        self.any_form(UPDATES, target.ty);
        self.text("\n");
    }

    fn change_container(&mut self) {
        let containers = self.types.matching(|ty, _| !self.types.is_scalar(ty));
        let Some(path) = self.find_path(Access::Assign, |ty| containers.contains(&ty)) else { return self.update() };
        let x = &path.form;
        let is_variable = x.chars().all(char::is_alphanumeric);
        let form = match (&self.types.0[path.ty], self.random.u32(..4)) {
            (Kind::Slice(_), 0) => format!("copy({x}, $T)"),
            (Kind::Slice(_), 1) => format!("{{ s := append($T[:1], $E, $E); {x} = s }}"),
            (Kind::Slice(_), _) if is_variable => format!("{x} = append({x}, $E)"),
            (Kind::Slice(_), _) => "{ s := &@T; *s = append(*s, $E) }".into(),
            (Kind::Map { key, .. }, 0) => {
                format!("if k := $<{key}>; k != {} {{ delete({x}, k) }}", self.zero_key(*key))
            }
            (Kind::Map { key, .. }, 1) => {
                format!("if e, ok := {x}[$<{key}>]; ok {{ @E = e }}; see(uint64(len({x})))")
            }
            (Kind::Map { key: INT, .. }, 2) => format!("for k := range 10 {{ {x}[k] = $E }}"),
            (Kind::Map { key, .. }, _) => format!("{x}[$<{key}>] = $E"),
            (Kind::Channel(_), _) => format!("{{ c, e := {x}, $E; <-c; c <- e }}"),
            (Kind::Action(_), _) => format!("{x}($E)"),
            (Kind::Holder(_), _) => format!("{x}.set($E)"),
            (Kind::Struct(_), 0) => "@T.set($E)".into(),
            (Kind::Pointer(_), _) => format!("store({x}, $E)"),
            _ => "store[%T](&@T, $T)".into(),
        };
        self.form(&(form + "\n"), path.ty);
    }

    pub(super) fn call(&mut self) {
        // Mostly an earlier function, so that some components of the call graph have one member and some have several.
        let end = if self.chance(2) { self.current + 1 } else { self.current + 3 };
        let function = self.random.usize(self.current.saturating_sub(NEIGHBOURS)..end.min(self.functions.len()));
        if function < self.current && self.current < FREE_CALLERS && !self.is_repeated {
            return self.call_and_declare(function);
        }
        let from = self.scope.len();
        self.text("if !spent() {\n");
        if self.chance(5) {
            self.text("defer ");
            self.call_expression(function);
        } else {
            self.call_and_declare(function);
            self.node(Role::Statement, Self::assignment);
            self.observe_scope(from);
        }
        self.scope.truncate(from);
        self.text("\n}\n");
    }

    pub(super) fn call_and_declare(&mut self, function: usize) {
        let from = self.scope.len();
        let names: Vec<_> = self.functions[function].results.clone().into_iter().map(|ty| self.bind(ty)).collect();
        let results = self.scope.split_off(from);
        if !names.is_empty() {
            self.text(names.join(", ") + " := ");
        }
        self.call_expression(function);
        self.text(names.iter().map(|name| format!("; _ = {name}")).collect::<String>() + "\n");
        self.scope.extend(results);
    }

    fn call_expression(&mut self, function: usize) {
        let arguments = holes(&self.functions[function].parameters);
        let callee = if self.chance(6) { format!("id(fn{function})") } else { format!("fn{function}") };
        self.form(&format!("{callee}({arguments})"), BOOL);
    }

    pub(super) fn return_values(&mut self) {
        self.form(&format!("return {}\n", holes(&self.body.results)), BOOL);
    }

    pub(super) fn hazard(&mut self, ty: Ty) {
        if self.chance(4) {
            return self.any_form(HAZARDS, ty);
        }
        self.form("func() {\ndefer func() { r := recover(); caught(r); if x, ok := r.(%T); ok {\n", ty);
        // Another type may have this one's name and promise less.
        let form = if matches!(self.types.0[ty], Kind::Any(_)) { "_ = x" } else { "@T = x" };
        self.form(&format!("{form}\n}} }}()\n"), ty);
        self.any_form(HAZARDS, ty);
        self.text("}()\n");
    }

    /// Passes a value through a channel or a deferred call.
    fn hand_over(&mut self) {
        let target = self.target(|_| true);
        let x = &target.form;
        let form = match self.random.u32(..4) {
            0 => format!("{{ c := make(chan %T); go func(x %T) {{ c <- x }}($T); x := <-c; {x} = x }}\n"),
            1 => format!("{{ c := make(chan %T, 1); select {{ case c <- $T: default: }}; {x} = <-c }}\n"),
            2 => format!(
                "{{ c := make(chan %T); go func() {{ c <- $T }}(); select {{ case x := <-c: {x} = x; case <-make(chan int): }} }}\n"
            ),
            _ => "defer store[%T](&@T, $T)\n".into(),
        };
        self.form(&form, target.ty);
    }

    fn jump(&mut self) {
        if let Some(label) = self.random.choice(&self.body.labels).cloned().filter(|_| self.chance(2)) {
            return self.form(&format!("if $B && !spent() {{ goto {label} }}\n"), BOOL);
        }
        let label = self.random.choice(&self.body.loops).cloned();
        if label.is_none() && !self.chance(4) {
            return self.assignment();
        }
        self.form("if $B {\n", BOOL);
        match (label, self.random.u32(..7)) {
            (Some(_), 0) => self.text("break\n"),
            (Some(_), 1 | 2) => self.text("continue\n"),
            (Some(label), 3) => self.text(format!("break {label}\n")),
            (Some(label), 4 | 5) => self.text(format!("continue {label}\n")),
            _ => self.return_values(),
        }
        self.text("}\n");
    }

    fn branch(&mut self) {
        self.form("if $B {\n", BOOL);
        self.block(self.scope.len());
        if self.chance(2) {
            self.any_form(&["} else {\n", "} else if $B {\n"], BOOL);
            self.block(self.scope.len());
        }
        self.text("}\n");
    }

    fn repeat(&mut self, ty: Ty) {
        let (label, from, v) = (self.fresh("loop"), self.scope.len(), self.fresh("v"));
        let integer = self.type_where(|_, kind| matches!(kind, Kind::Integer { .. })).unwrap_or(INT);
        let element = self.types.element(ty);
        let is_over_iterator = if self.recipe == Recipe::LoopNests { !self.chance(4) } else { self.chance(10) };
        let iterator = ITERATORS[self.random.usize(..ITERATORS.len())];
        let (header, bound, is_mutable) = match (&self.types.0[ty], self.random.u32(..10)) {
            _ if is_over_iterator => (format!("for {v} := range {iterator} {{"), INT, true),
            (Kind::Slice(_) | Kind::Array(..), 0..5) => {
                (format!("for _, {v} := range ($T) {{ if spent() {{ break }}"), element, true)
            }
            (_, 0) => (format!("for {v} := %<{integer}>(0); {v} < 3; {v}++ {{"), integer, false),
            (_, 1) => (format!("for {v} := ($<{integer}> & 3); {v} > 0; {v}-- {{"), integer, false),
            (_, 2) => (format!("for {v} := range ($<{integer}> & 3) {{"), integer, true),
            (_, 3) => {
                (format!("for {v}, n := %<{integer}>(#<{integer}>), 0; n < 4; {v}, n = {v}+1, n+1 {{"), integer, true)
            }
            (_, 4) => (format!("for {v} := %<{integer}>(1); {v} <= 5 && !spent(); {v} += 2 {{"), integer, true),
            (_, 5) => (format!("for {v} := range (both[%T]($T, $T)) {{"), ty, true),
            (_, 6) => {
                (format!("for {v}, r := range ($S + \"é\") {{ if see(uint64(r)); {v} > 3 {{ break }}"), INT, true)
            }
            (_, 7) => (format!("for {v} := range 3 {{"), INT, true),
            _ => (format!("for {v}, n := ($T), 0; n < 3; n++ {{"), ty, true),
        };
        self.form(&format!("{label}:\n{header}\n_ = {v}\n"), ty);
        self.scope.push(Variable { name: v, ty: bound, is_mutable });
        self.body.loops.push(label.clone());
        let outer = std::mem::replace(&mut self.is_repeated, true);
        if self.chance(2) {
            self.node(Role::Statement, Self::replacement);
        }
        self.block(from);
        self.is_repeated = outer;
        self.body.loops.pop();
        self.text(format!("continue {label}\n}}\n"));
    }

    fn switch(&mut self, ty: Ty) {
        let count = self.random.usize(1..5);
        let (stride, first) = ([1, 1, 2, 9][self.random.usize(..4)], self.random.usize(..3));
        let cases: Vec<_> = match self.random.u32(..5) {
            0 => return self.type_switch(ty),
            1 => {
                self.text("switch {\n");
                vec!["$B".to_owned(); count]
            }
            2 => {
                self.form("switch ($T) {\n", STRING);
                ["\"a\", \"b\"", "\"\"", "$S", "\"ab\""][..count].iter().map(|&case| case.into()).collect()
            }
            _ => {
                self.any_form(&["switch ($N & 7) {\n", "switch ($N % 9) {\n", "switch ($N) {\n"], INT);
                (0..count).map(|n| format!("{}, {}", first + n * stride, first + (n + count) * stride)).collect()
            }
        };
        let default = self.random.usize(..count + 2);
        for (index, case) in cases.iter().enumerate() {
            self.form(&if index == default { "default:\n".into() } else { format!("case {case}:\n") }, BOOL);
            self.block(self.scope.len());
            if index + 1 < count && self.chance(4) {
                self.text("fallthrough\n");
            }
        }
        self.text("}\n");
    }

    fn type_switch(&mut self, ty: Ty) {
        let (from, v) = (self.scope.len(), self.fresh("v"));
        self.form(&format!("switch {v} := (pick[any]($B, $T, nil)).(type) {{\ncase %T:\n_ = {v}\n"), ty);
        self.scope.push(Variable { name: v, ty, is_mutable: true });
        self.block(from);
        self.text("default:\nsee(3)\n}\n");
    }

    fn goto(&mut self) {
        let label = self.fresh("place");
        let (before, after) = match self.chance(2) {
            true => (format!("if $B {{ goto {label} }}\n{{\n"), format!("}}\n{label}:\nsee(1)\n")),
            false => (format!("n := 0\n{label}:\nn++\n"), format!("if n < 3 && !spent() {{ goto {label} }}\n")),
        };
        self.form(&format!("{{\n{before}"), BOOL);
        self.body.labels.push(label);
        self.block(self.scope.len());
        self.body.labels.pop();
        self.text(after + "}\n");
    }

    fn function_literal(&mut self, ty: Ty) {
        let (before, first, after) = match self.random.u32(..8) {
            0 | 1 => ("defer ", "", "($T)\n"),
            2 => ("", "", "($T)\n"),
            3 => ("", "defer catch()\n", "($T)\n"),
            4 => ("{ f := ", "", "\nf($T)\nf($T)\n}\n"),
            5 => ("{ f := ", "", "\napply(func() { f($T) })\n}\n"),
            6 => ("{ done := make(chan bool)\ngo ", "defer close(done)\ndefer catch()\n", "($T)\n<-done\n}\n"),
            _ => ("if !spent() { turn := await()\ngo ", "<-turn\ndefer close(turn)\ndefer catch()\n", "($T)\n}\n"),
        };
        self.text(before);
        self.closure(ty, first);
        self.form(after, ty);
    }

    /// A value of type `func(T)`.
    pub(super) fn action(&mut self, ty: Ty) {
        let outer = (self.is_repeated, self.is_leaf, self.expression_room);
        (self.is_repeated, self.is_leaf, self.expression_room) = (true, false, 1);
        self.closure(ty, "if spent() { return }\n");
        (self.is_repeated, self.is_leaf, self.expression_room) = outer;
    }

    fn closure(&mut self, ty: Ty, first: &str) {
        let (outer, from) = (std::mem::take(&mut self.body), self.scope.len());
        let parameter = self.parameters(&[ty]);
        self.text(format!("func({parameter}) {{\n{first}"));
        self.block(from);
        self.text("}");
        self.body = outer;
    }
}

fn holes(types: &[Ty]) -> String {
    types.iter().map(|ty| format!("$<{ty}>")).collect::<Vec<_>>().join(", ")
}
