//! Expressions. Each is a primary expression or in parentheses, and none is a constant, so none overflows.

use super::Writer;
use super::path::Access;
use super::types::{Kind, Ty};
use crate::tree::Role;

/// How far past the limit on nesting a value may still be built from its parts.
const OVERDRAFT: i32 = -2;

const ANY_TYPE: &[&str] = &[
    "id[%T]($T)",
    "pick[%T]($B, $T, $T)",
    "last[%T]($T, $T)",
    "func() %T { return $T }()",
    "func(x %T) %T { return x }($T)",
    "any($T).(%T)",
    "(*address[%T]($T))",
    "[]%T{$T, $T}[$I&1]",
    "struct{ n int8; x %T }{1, $T}.x",
    "map[int]%T{1: $T}[1]",
    "holder[%T](&cell[%T]{$T}).get()",
];

const INTEGER: &[&str] = &[
    "($T + $T)",
    "($T - $T)",
    "($T * $T)",
    "($T & $T)",
    "($T | $T)",
    "($T ^ $T)",
    "($T &^ $T)",
    "($T + #T)",
    "($T - #T)",
    "(#T - $T)",
    "($T * #T)",
    "($T & #T)",
    "(#T | $T)",
    "($T ^ #T)",
    "($T &^ #T)",
    "($T * $T + $T)",
    "($T / ($T | 1))",
    "($T % ($T | 1))",
    "(#T / ($T | 1))",
    "($T / (#T | 1))",
    "($T % (#T | 1))",
    "($T / (1 << (#I & 3)))",
    "($T % (1 << (#I & 3)))",
    "($T / (%T(1) << (#I & 6)))",
    "($T << (#I & 63))",
    "($T >> (#I & 63))",
    "($T << (#I & 71))",
    "($T >> (#I & 71))",
    "($T << uint8($N))",
    "($T >> uint64($N))",
    "($T << ($N & 63))",
    "($T >> ($N & 7))",
    "(%T(#T) << ($N & 15))",
    "(%T(#T) >> ($N & 31))",
    "(-$T)",
    "(^$T)",
    "%T($N)",
    "%T($N)",
    "%T($N)",
    "%T(int8($N))",
    "%T(uint16($N))",
    "%T(int32($N))",
    "%T(uint32($N))",
    "%T(int32(tame(float64($F))))",
    "%T(int64(float32(tame($D))))",
    "%T(uint64(max(tame($D), 0) * 8e9))",
    "min($T, $T)",
    "max($T, #T, $T)",
    "%T(bit($B))",
    "%T(len($S))",
    "%T(($S + \"z\")[0])",
];

const FLOAT: &[&str] = &[
    "($T + $T)",
    "($T - $T)",
    "%T($T * $T)",
    "($T / $T)",
    "($T + #T)",
    "(#T - $T)",
    "%T($T * #T)",
    "(#T / $T)",
    "%T($T / 2)",
    "($T / 10)",
    "(-$T)",
    "%T($N)",
    "%T(uint64($N))",
    "%T($F)",
    "%T(float32($F))",
    "min($T, $T)",
    "max($T, #T)",
    "real(complex($T, $T) - 1i)",
];

const STRING: &[&str] = &[
    "clip($T + $T)",
    "($T + #T)",
    "clip(#T + $T + $T)",
    "(\"ab\" + $T)[1:]",
    "($T + \"ab\")[:2]",
    "string(rune($N))",
    "string([]byte($T))",
    "string([]rune($T))",
    "string(append([]byte($T), byte($N)))",
    "min($T, $T)",
];

const LOGIC: &[&str] = &["(!$T)", "($T && $T)", "($T || $T)", "($T == $T)", "($T && #T)", "(#T || $T)"];

const POINTER: &[&str] = &["(&@E)", "(&@E)", "(&@E)", "(&@E)", "new($E)", "address[%E]($E)", "(&[]%E{$E}[0])"];

const SLICE: &[&str] = &[
    "%T{$E}",
    "%T{$E, $E, $E}",
    "$T[:1]",
    "append($T[:1:1], $E)",
    "append((%T)(nil), $E)",
    "append(%T{}, $T[:1]...)",
    "append(make(%T, 0, 3), $E, $E)",
    "append(make(%T, 0, $I&7), $E)",
    "(&[2]%E{$E, $E})[$I&1:]",
    "func(xs ...%E) %T { return xs }($E, $E)",
];

const FUNC: &[&str] = &[
    "func() %E { if spent() { return ^E }; return $E }",
    "func(x %E) %T { return func() %E { return x } }($E)",
    "(&cell[%E]{$E}).get",
    "ref[%E]{&@E}.get",
];

const ACTION: &[&str] = &["(&cell[%E]{$E}).set", "ref[%E]{&@E}.set"];

const HOLDER: &[&str] = &["%T(&cell[%E]{$E})", "%T(ref[%E]{&@E})", "%T(&ref[%E]{&@E})"];

impl Writer {
    pub(super) fn expression(&mut self, ty: Ty) {
        self.expression_room -= 1;
        self.node(Role::Expression(format!("g{ty}")), |writer| writer.choose_expression(ty));
        self.expression_room += 1;
    }

    fn choose_expression(&mut self, ty: Ty) {
        let is_full = self.expression_room < 0;
        if self.expression_room < OVERDRAFT && !self.types.is_scalar(ty) {
            return self.form("^T", ty);
        }
        if (is_full || self.chance(if self.is_hot { 2 } else { 3 }))
            && let Some(path) = self.find_path(Access::Read, |found| found == ty)
        {
            return self.form(&path.form, ty);
        }
        match is_full {
            true if self.types.is_scalar(ty) => self.scalar_leaf(ty),
            true => self.form(&self.plainest_form(ty), ty),
            false if self.is_hot && self.chance(12) => self.form("opaque[%T]($T)", ty),
            false if self.is_hot => self.construct(ty),
            false if self.chance(if self.types.is_scalar(ty) { 20 } else { 6 }) => self.any_form(ANY_TYPE, ty),
            false => self.construct(ty),
        }
    }

    /// The checksum makes values differ from one time to the next, so that two objects in one place are noticed.
    fn scalar_leaf(&mut self, ty: Ty) {
        let varying = match self.types.0[ty] {
            Kind::Bool => "(sum&8 == 0)",
            Kind::String => "\"abcdefghijklmnop\"[sum&15:]",
            _ => "%T(sum)",
        };
        self.any_form(&["^T", varying, varying], ty);
    }

    fn construct(&mut self, ty: Ty) {
        let element = self.types.element(ty);
        let whole = |kind: &Kind| matches!(kind, Kind::Array(first, _) if *first == element);
        let array = self.type_where(|_, kind| whole(kind)).filter(|_| self.chance(3));
        let owner = self.type_where(|_, kind| matches!(kind, Kind::Struct(fields) if fields[0] == element));
        let owner = owner.filter(|_| !self.chance(3));
        match (self.types.0[ty].clone(), array, owner) {
            (Kind::Bool, ..) if self.chance(3) => self.any_form(LOGIC, ty),
            (Kind::Bool, ..) => self.comparison(),
            (Kind::String, ..) => self.any_form(STRING, ty),
            (Kind::Integer { .. }, ..) => self.any_form(INTEGER, ty),
            (Kind::Float { .. }, ..) => self.any_form(FLOAT, ty),
            (Kind::Pointer(_), ..) if matches!(self.types.0[element], Kind::Struct(_)) && self.chance(3) => {
                self.form(&format!("(&{})", self.plainest_form(element)), element);
            }
            (Kind::Pointer(_), ..) => self.any_form(POINTER, ty),
            (Kind::Slice(_), Some(array), _) => self.form("@T[:]", array),
            (Kind::Slice(_), ..) => self.any_form(SLICE, ty),
            (Kind::Func(_), _, Some(owner)) => self.any_form(&["@T.get", "$T.first", "outer%T{1, &@T}.get"], owner),
            (Kind::Func(_), ..) if self.chance(2) => self.leaf_function(ty),
            (Kind::Func(_), ..) => self.any_form(FUNC, ty),
            (Kind::Action(_), ..) if self.statement_room > 0 && !self.chance(4) => self.action(element),
            (Kind::Action(_), _, Some(owner)) => self.form("@T.set", owner),
            (Kind::Action(_), ..) => self.any_form(ACTION, ty),
            (Kind::Holder(_), _, Some(owner)) => {
                self.any_form(&["holder[%E](&@T)", "holder[%E](outer%T{1, &@T})"], owner);
            }
            (Kind::Holder(_), ..) => self.any_form(HOLDER, ty),
            _ => self.form(&self.plainest_form(ty), ty),
        }
    }

    fn comparison(&mut self) {
        let comparable =
            self.types.matching(|ty, kind| if self.is_hot { kind.is_number() } else { self.types.is_comparable(ty) });
        let ty = comparable[self.random.usize(..comparable.len())];
        let is_ordered = self.types.is_scalar(ty) && !matches!(self.types.0[ty], Kind::Bool);
        let operator = ["==", "!=", "<", "<=", ">", ">="][self.random.usize(..if is_ordered { 6 } else { 2 })];
        let (left, right) = [("$", "$"), ("$", "#"), ("#", "$")][self.random.usize(..if is_ordered { 3 } else { 1 })];
        self.form(&format!("({left}T {operator} {right}T)"), ty);
    }

    fn leaf_function(&mut self, ty: Ty) {
        let outer = std::mem::replace(&mut self.is_leaf, true);
        self.form("func() %E { return $E }", ty);
        self.is_leaf = outer;
    }

    /// Builds a value of a composite type straight from its parts.
    pub(super) fn plainest_form(&self, ty: Ty) -> String {
        match &self.types.0[ty] {
            Kind::Pointer(element) if *element > ty => "(&^E)".into(),
            Kind::Pointer(_) => "new($E)".into(),
            Kind::Array(_, length @ ..=3) => format!("%T{{{}}}", "$E, ".repeat(*length)),
            Kind::Array(element, length) if self.types.is_scalar(*element) => format!("%T{{$E, {}: $E}}", length - 1),
            Kind::Array(..) => "func(x %E) (a %T) { for i := range a { a[i] = x }; return }($E)".into(),
            Kind::Struct(fields) => {
                format!("%T{{{}}}", fields.iter().map(|field| format!("$<{field}>, ")).collect::<String>())
            }
            Kind::Map { key, .. } => format!("%T{{{}: $E}}", self.zero_key(*key)),
            Kind::Channel(_) => "func(x %E) %T { c := make(%T, 1); c <- x; return c }($E)".into(),
            Kind::Func(_) => FUNC[1].into(),
            Kind::Action(_) => ACTION[0].into(),
            Kind::Any(_) => "any($E)".into(),
            Kind::Holder(_) => HOLDER[0].into(),
            _ => SLICE[0].into(),
        }
    }
}
