//! The types of one program.

use std::ops::Range;

use fastrand::Rng;

/// An index in [`Types`].
pub type Ty = usize;

pub const BOOL: Ty = 0;
pub const INT: Ty = 1;
pub const STRING: Ty = 2;
pub const FLOAT: Ty = 3;

/// Keeps arrays of structs of arrays from filling the memory.
const MOST_WORDS: usize = 200;

/// The comments say what holds of every value, so that no expression panics.
#[derive(Clone)]
pub enum Kind {
    Bool,
    String,
    Integer {
        bits: u32,
        signed: bool,
    },
    Float {
        bits: u32,
    },
    /// Not nil.
    Pointer(Ty),
    /// Not empty.
    Slice(Ty),
    Array(Ty, usize),
    /// A pointer to one is a `holder` of its first field.
    Struct(Vec<Ty>),
    /// Has the zero key.
    Map {
        key: Ty,
        element: Ty,
    },
    /// Has one element in its buffer.
    Channel(Ty),
    /// `func() T`, which changes nothing but the fuel.
    Func(Ty),
    /// `func(T)`, which may do anything.
    Action(Ty),
    /// An `any` that holds this type.
    Any(Ty),
    /// The prelude's `holder[T]`.
    Holder(Ty),
}

impl Kind {
    pub fn is_number(&self) -> bool {
        matches!(self, Kind::Integer { .. } | Kind::Float { .. })
    }
}

pub struct Types(pub Vec<Kind>);

impl Types {
    fn basic() -> Self {
        Self(vec![Kind::Bool, Kind::Integer { bits: 0, signed: true }, Kind::String, Kind::Float { bits: 64 }])
    }

    /// `*int`, and each kind of thing that can hold one, so that nearly every statement moves a pointer.
    pub fn around_a_pointer() -> Self {
        let mut types = Self::basic();
        let [pointer, link, node] = [0, 1, 2].map(|index| types.0.len() + index);
        types.0.extend([
            Kind::Pointer(INT),
            Kind::Pointer(node),
            Kind::Struct(vec![pointer, link]),
            Kind::Array(pointer, 1),
            Kind::Map { key: INT, element: pointer },
            Kind::Any(node),
            Kind::Func(pointer),
            Kind::Pointer(pointer),
            Kind::Slice(pointer),
        ]);
        types
    }

    /// Numbers of every width, and for a few of them an array, a slice and a pointer. Then a little of anything else.
    pub fn numbers_and_their_aliases(random: &mut Rng) -> Self {
        let mut types = Self::basic();
        types.0.push(Kind::Float { bits: 32 });
        types.0.extend(
            [8, 16, 32, 64].into_iter().flat_map(|bits| [true, false].map(|signed| Kind::Integer { bits, signed })),
        );
        let (scalars, numbers) = (types.0.len(), types.matching(|_, kind| kind.is_number()));
        for element in random.choose_multiple(numbers, 3) {
            types.0.extend([Kind::Array(element, random.usize(5..9)), Kind::Slice(element), Kind::Pointer(element)]);
        }
        (0..random.usize(..4)).for_each(|_| types.add_composite(random, scalars));
        types
    }

    /// The basic types, with more `numbers` and `composites`, as many as the ranges allow.
    pub fn random(random: &mut Rng, numbers: Range<usize>, composites: Range<usize>) -> Self {
        let (mut types, numbers, composites) = (Self::basic(), random.usize(numbers), random.usize(composites));
        for _ in 0..numbers {
            types.0.push(match random.u32(..9) {
                0 => Kind::Float { bits: 32 },
                _ => Kind::Integer { bits: 8 << random.u32(..4), signed: random.bool() },
            });
        }
        let scalars = types.0.len();
        (0..composites).for_each(|_| types.add_composite(random, scalars));
        types
    }

    fn add_composite(&mut self, random: &mut Rng, scalars: usize) {
        let count = self.0.len();
        let mut part = || match random.u32(..6) {
            0 => INT,
            1 => random.usize(..scalars),
            _ if count > scalars => random.usize(scalars..count),
            _ => random.usize(..count),
        };
        let element = part();
        let mut fields: Vec<_> = (0..6).map(|_| part()).filter(|&ty| self.words(ty) < MOST_WORDS / 4).collect();
        fields.truncate([0, 1, 1, 2, 3, 6][random.usize(..6)]);
        fields.insert(0, element);
        let kind = match random.u32(..20) {
            0..5 => Kind::Pointer(element),
            5..8 => Kind::Slice(element),
            8..10 => {
                let length = [1, 2, 2, 3, 4, 9, 40][random.usize(..7)];
                Kind::Array(element, length.min(MOST_WORDS / self.words(element)).max(1))
            }
            10..12 => Kind::Struct(fields),
            12..14 => {
                self.0.push(Kind::Pointer(count + 1));
                fields.push(count);
                Kind::Struct(fields)
            }
            14 => Kind::Map { key: if random.bool() { INT } else { STRING }, element },
            15 if self.words(element) < MOST_WORDS && random.bool() => Kind::Channel(element),
            15 | 16 => Kind::Func(element),
            17 => Kind::Action(element),
            18 => Kind::Any(element),
            _ => Kind::Holder(element),
        };
        self.0.push(kind);
    }

    /// Roughly.
    fn words(&self, ty: Ty) -> usize {
        match &self.0[ty] {
            Kind::Array(element, length) => self.words(*element) * length,
            Kind::Struct(fields) => fields.iter().map(|&field| self.words(field)).sum(),
            _ => 1,
        }
    }

    pub fn name(&self, ty: Ty) -> String {
        let element = || self.name(self.element(ty));
        match &self.0[ty] {
            Kind::Bool => "bool".into(),
            Kind::String => "string".into(),
            Kind::Integer { bits: 0, .. } => "int".into(),
            Kind::Integer { bits, signed } => format!("{}int{bits}", if *signed { "" } else { "u" }),
            Kind::Float { bits } => format!("float{bits}"),
            Kind::Pointer(_) => format!("*{}", element()),
            Kind::Slice(_) => format!("[]{}", element()),
            Kind::Array(_, length) => format!("[{length}]{}", element()),
            Kind::Struct(_) => format!("S{ty}"),
            Kind::Map { key, .. } => format!("map[{}]{}", self.name(*key), element()),
            Kind::Channel(_) => format!("chan {}", element()),
            Kind::Func(_) => format!("func() {}", element()),
            Kind::Action(_) => format!("func({})", element()),
            Kind::Any(_) => "any".into(),
            Kind::Holder(_) => format!("holder[{}]", element()),
        }
    }

    /// A scalar is its own element.
    pub fn element(&self, ty: Ty) -> Ty {
        match &self.0[ty] {
            Kind::Bool | Kind::String | Kind::Integer { .. } | Kind::Float { .. } => ty,
            Kind::Struct(fields) => fields[0],
            Kind::Pointer(element)
            | Kind::Slice(element)
            | Kind::Array(element, _)
            | Kind::Map { element, .. }
            | Kind::Channel(element)
            | Kind::Func(element)
            | Kind::Action(element)
            | Kind::Any(element)
            | Kind::Holder(element) => *element,
        }
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        self.element(ty) == ty
    }

    /// Whether `==` compiles and never panics.
    pub fn is_comparable(&self, ty: Ty) -> bool {
        match &self.0[ty] {
            Kind::Pointer(_) | Kind::Channel(_) => true,
            Kind::Array(element, _) | Kind::Any(element) => self.is_comparable(*element),
            Kind::Struct(fields) => fields.iter().all(|&field| self.is_comparable(field)),
            _ => self.is_scalar(ty),
        }
    }

    pub fn matching(&self, test: impl Fn(Ty, &Kind) -> bool) -> Vec<Ty> {
        (0..self.0.len()).filter(|&ty| test(ty, &self.0[ty])).collect()
    }

    /// An untyped constant that fits the scalar `ty`, often at an edge of some width.
    pub fn constant(&self, ty: Ty, random: &mut Rng) -> String {
        let mut any_of = |choices: &[&str]| choices[random.usize(..choices.len())].to_owned();
        match self.0[ty] {
            Kind::Integer { bits, signed } => {
                let bits = if bits == 0 { 64 } else { bits };
                let value = match random.u32(..6) {
                    0..3 => random.i64(-2..12),
                    3 | 4 => (1_i64 << random.choice([7, 8, 15, 16, 31, 32, 63, bits - 1, 3, 5]).unwrap_or(0))
                        .wrapping_add(random.i64(-1..2)),
                    _ => random.i64(..),
                } << (64 - bits);
                if signed { format!("({})", value >> (64 - bits)) } else { (value as u64 >> (64 - bits)).to_string() }
            }
            Kind::Float { .. } => {
                any_of(&["0", "1", "(-1)", "2", "0.5", "0.1", "(-2.75)", "16777217", "1e30", "1e-40"])
            }
            Kind::Bool => any_of(&["true", "false"]),
            _ => any_of(&[r#""""#, r#""a""#, r#""ab""#, r#""é世\xff""#, r#""a text of more than thirty-two bytes""#]),
        }
    }
}
