//! Writes a random program from a seed.
//!
//! Ensures: the program is valid Go, ends soon, and prints checksums that the language and the capacities of slices
//! determine. So that the order of evaluation can't matter, an expression changes nothing but the fuel, and doesn't
//! panic. Whatever else happens is a statement of its own.
//! Method: forms are text with holes, which [`Writer::form`] fills in turn.
//! Ends because: nesting is bounded, and so are plain loops. Every other loop, and every call that might recur, takes
//! fuel, or the heat that bounds hot loops.

mod expression;
mod hot;
mod path;
mod recipe;
mod statement;
mod types;

use fastrand::Rng;
use recipe::Proportions;
pub use recipe::Recipe;
use types::{BOOL, FLOAT, INT, Kind, STRING, Ty, Types};

use crate::tree::{Node, Part, Role};

const PRELUDE: &str = include_str!("prelude.go");
const HOT_PRELUDE: &str = include_str!("hot.go");

/// The prelude's functions that yield 0, 1 and 2. One is inlined, one is a call's result, and one is neither.
const ITERATORS: [&str; 3] = ["thrice", "counting(3)", "opaqueThrice"];

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Ty,
    /// The counter of a loop that takes no fuel must be left alone.
    is_mutable: bool,
}

#[derive(Clone, Default)]
struct Signature {
    parameters: Vec<Ty>,
    results: Vec<Ty>,
}

/// What a function literal doesn't inherit.
#[derive(Default)]
struct EnclosingFunction {
    results: Vec<Ty>,
    /// The labels of the enclosing loops.
    loops: Vec<String>,
    /// The labels before and after the enclosing blocks, which a `goto` may name.
    labels: Vec<String>,
}

struct Writer {
    random: Rng,
    recipe: Recipe,
    types: Types,
    functions: Vec<Signature>,
    most_statements: usize,
    /// The function that is being written.
    current: usize,
    is_repeated: bool,
    /// In code that runs so often that its expressions should not allocate.
    is_hot: bool,
    /// Inside a function value that takes no fuel, and so must call no other.
    is_leaf: bool,
    scope: Vec<Variable>,
    body: EnclosingFunction,
    names: usize,
    /// How much deeper expressions and statements may nest.
    expression_room: i32,
    statement_room: i32,
    /// The parts of the node that is being written.
    parts: Vec<Part>,
}

pub fn program(recipe: Recipe, seed: u64) -> Node {
    let mut random = Rng::with_seed(seed);
    let Proportions { types, functions: count, most_statements, expression_depth, statement_depth } =
        recipe.proportions(&mut random);
    let (functions, scope, body, parts) = Default::default();
    let mut writer = Writer {
        random,
        recipe,
        types,
        functions,
        most_statements,
        current: 0,
        is_repeated: false,
        is_hot: false,
        is_leaf: false,
        scope,
        body,
        names: 0,
        expression_room: expression_depth,
        statement_room: statement_depth,
        parts,
    };
    writer.file(count);
    Node { role: Role::Declaration, parts: writer.parts }
}

/// The same program, with each loop over one of [`ITERATORS`] made a loop over an integer.
pub fn with_plain_loops(source: &str) -> String {
    ITERATORS.iter().fold(source.to_owned(), |text, iterator| text.replace(&format!("range {iterator} "), "range 3 "))
}

impl Writer {
    fn file(&mut self, functions: usize) {
        let has_hot_loops = self.recipe == Recipe::HotLoops;
        let preludes = [PRELUDE].into_iter().chain(has_hot_loops.then_some(HOT_PRELUDE));
        for declaration in preludes.flat_map(|prelude| prelude.split("\n\n")) {
            self.node(Role::Declaration, |writer| writer.text(format!("{declaration}\n")));
        }
        (0..self.types.0.len()).for_each(|ty| self.declare_type(ty));
        for _ in 0..functions {
            let mut some = |most| (0..self.random.usize(..=most)).map(|_| self.any_type()).collect();
            let signature = match has_hot_loops {
                true => Signature { parameters: some(10), results: some(4) },
                false => Signature { parameters: some(3), results: some(2) },
            };
            self.functions.push(signature);
        }
        for index in 0..self.functions.len() {
            self.current = index;
            self.node(Role::Declaration, Self::function);
        }
        self.current += 1;
        self.text("func main() {\n");
        for index in 0..self.functions.len() {
            self.node(Role::Statement, |writer| writer.round(index));
        }
        self.text("}\n");
    }

    /// Every type has a package variable, which is valid before those of later types are set.
    fn declare_type(&mut self, ty: Ty) {
        if let Kind::Struct(fields) = &self.types.0[ty] {
            let field = |(index, &field): (usize, &Ty)| format!("f{index} {}", self.types.name(field));
            let fields: Vec<_> = fields.iter().enumerate().map(field).collect();
            self.declaration(&format!("type %T struct {{ {} }}\n", fields.join("; ")), ty);
            self.declaration("func (s *%T) get() %E { return s.f0 }\nfunc (s *%T) set(x %E) { s.f0 = x }\n", ty);
            self.declaration("func (s %T) first() %E { return s.f0 }\ntype outer%T struct { n int; *%T }\n", ty);
        }
        let form = match self.types.is_scalar(ty) {
            true => format!("var g{ty} %T = #T\n"),
            false => format!("var g{ty} %T\nfunc init() {{ g{ty} = {} }}\n", self.plainest_form(ty).replace('$', "^")),
        };
        self.declaration(&form, ty);
    }

    fn declaration(&mut self, form: &str, ty: Ty) {
        self.node(Role::Declaration, |writer| writer.form(form, ty));
    }

    fn function(&mut self) {
        let Signature { parameters, results } = self.functions[self.current].clone();
        let directive = if self.chance(4) { "//go:noinline\n" } else { "" };
        let parameters = self.parameters(&parameters);
        self.text(format!("{directive}func fn{}({parameters}) (", self.current));
        if self.chance(3) {
            self.named_results(&results);
        } else {
            let results: Vec<_> = results.iter().map(|&ty| self.types.name(ty)).collect();
            self.text(results.join(", ") + ") {\n");
        }
        self.body.results = results;
        // The short ones can be inlined.
        let count = if self.chance(3) { self.random.usize(..2) } else { self.random.usize(3..=self.most_statements) };
        (0..count / 2).for_each(|_| self.node(Role::Statement, Self::declare_variable));
        if self.recipe == Recipe::HotLoops {
            self.hot_body();
        }
        self.statements(count);
        if count > 1 || self.recipe == Recipe::HotLoops {
            self.observe_scope(0);
        }
        self.return_values();
        self.text("}\n");
        self.scope.clear();
    }

    /// The results are valid from the start, so the function may recover from a panic.
    fn named_results(&mut self, results: &[Ty]) {
        let start = self.scope.len();
        let list = self.parameters(results);
        self.text(list + ") {\n");
        for result in self.scope.split_off(start) {
            self.form(&format!("{} = $T\n", result.name), result.ty);
            self.scope.push(result);
        }
        if self.chance(2) {
            self.node(Role::Statement, |writer| writer.text("defer catch()\n"));
        }
    }

    fn parameters(&mut self, types: &[Ty]) -> String {
        let list: Vec<_> = types.iter().map(|&ty| format!("{} {}", self.bind(ty), self.types.name(ty))).collect();
        list.join(", ")
    }

    /// Calls a function, and looks at what it may have changed.
    fn round(&mut self, function: usize) {
        self.text("round(func() {\n");
        if self.recipe == Recipe::HotLoops {
            self.text("heat, patience = 6000, 60\n");
        }
        (0..self.random.usize(..3)).for_each(|_| self.node(Role::Statement, Self::declare_variable));
        self.node(Role::Statement, |writer| writer.call_and_declare(function));
        self.observe_scope(0);
        let ty = self.any_type();
        self.observe(&Variable { name: format!("g{ty}"), ty, is_mutable: true });
        self.scope.clear();
        self.text("})\n");
    }

    /// Writes `form`, in which a sign and a letter make a hole. The letter names a type: see [`Self::type_for`].
    ///
    /// | Sign | Stands for |
    /// |---|---|
    /// | `$` | An expression that is not a constant. |
    /// | `#` | A constant. |
    /// | `@` | An addressable operand. |
    /// | `^` | The package variable. |
    /// | `%` | The type's name. |
    ///
    /// A sign before anything else is Go's operator. The letter may be a type's index in angle brackets.
    fn form(&mut self, form: &str, ty: Ty) {
        let mut rest = form;
        while let Some(at) = rest.find(['$', '#', '@', '^', '%']) {
            let Some((hole, length)) = self.type_for(&rest[at + 1..], ty) else {
                self.text(&rest[..=at]);
                rest = &rest[at + 1..];
                continue;
            };
            self.text(&rest[..at]);
            match &rest[at..=at] {
                "$" => self.expression(hole),
                "@" => self.addressable(hole),
                "^" => self.text(format!("g{hole}")),
                "%" => self.text(self.types.name(hole)),
                _ => {
                    let constant = self.types.constant(hole, &mut self.random);
                    self.text(constant);
                }
            }
            rest = &rest[at + 1 + length..];
        }
        self.text(rest);
    }

    /// The type that `text` starts by naming in a form for `ty`, and the length of the name.
    fn type_for(&mut self, text: &str, ty: Ty) -> Option<(Ty, usize)> {
        let found = match text.chars().next()? {
            '<' => {
                return text[1..].split_once('>').and_then(|(index, _)| Some((index.parse().ok()?, index.len() + 2)));
            }
            'T' => ty,
            'E' => self.types.element(ty),
            'B' => BOOL,
            'I' => INT,
            'S' => STRING,
            'D' => FLOAT,
            'N' => self.type_where(|_, kind| matches!(kind, Kind::Integer { .. }))?,
            'F' => self.type_where(|_, kind| matches!(kind, Kind::Float { .. }))?,
            _ => return None,
        };
        Some((found, 1))
    }

    fn any_form(&mut self, forms: &[&str], ty: Ty) {
        // Strings allocate.
        let forms: Vec<_> = forms.iter().filter(|form| !(self.is_hot && form.contains("$S"))).collect();
        let form = forms[self.random.usize(..forms.len())];
        self.form(form, ty);
    }

    fn type_where(&mut self, test: impl Fn(Ty, &Kind) -> bool) -> Option<Ty> {
        self.random.choice(self.types.matching(test))
    }

    /// Mostly one of the later types, which have the most structure.
    fn any_type(&mut self) -> Ty {
        let count = self.types.0.len();
        self.random.usize(..count).max(self.random.usize(..count))
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Brings a new variable into scope.
    fn bind(&mut self, ty: Ty) -> String {
        let name = self.fresh("v");
        self.scope.push(Variable { name: name.clone(), ty, is_mutable: true });
        name
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.random.u32(..one_in) == 0
    }

    fn text(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Text(text.into()));
    }

    fn node(&mut self, role: Role, write: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.parts);
        write(self);
        let parts = std::mem::replace(&mut self.parts, outer);
        self.parts.push(Part::Node(Node { role, parts }));
    }
}
