//! What valid programs yield: constants, layouts, names of types, method sets and the order of initialisation.

use goesc_check::{Checker, Constant, Name, ObjectKind, PackageId, Substitution, TypeId, TypeStyle};
use goesc_syntax::Symbol;

use crate::support::{check, user_file};

struct Checked<'c, 'a>(&'c mut Checker<'a>, PackageId);

fn with<T>(declarations: &str, inspect: impl FnOnce(&mut Checked) -> T) -> T {
    let text = format!("package main\n{declarations}\nfunc main() {{}}\n");
    check(user_file(&text), |checker, outcome| inspect(&mut Checked(checker, outcome.unwrap())))
}

impl Checked<'_, '_> {
    fn ty(&mut self, name: &str) -> TypeId {
        let object = self.0.member(self.1, name).unwrap().unwrap();
        self.0.object(object).ty
    }
}

fn constant(expr: &str) -> Constant {
    with(&format!("import \"unsafe\"\nvar _ unsafe.Pointer\nconst c = {expr}"), |checked| {
        let object = checked.0.member(checked.1, "c").unwrap().unwrap();
        let ObjectKind::Const(value) = &checked.0.object(object).kind else { panic!("c is a constant") };
        value.clone()
    })
}

#[test]
fn constants_are_exact() {
    for (expr, value) in [
        ("1 << 500 >> 498", "4"),
        ("-7 / 2", "-3"),
        ("-7 % 2", "-1"),
        ("7 / 2.0", "3.5"),
        ("float64(1) / 4", "0.25"),
        ("^uint8(1)", "254"),
        ("-(1 << 200) >> 300", "-1"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("float64(0.1) + float64(0.2) == 0.3", "false"),
        ("1e600000000 / 1e599999998", "100"),
        ("1e600000000", "1e+600000000"),
        ("0x1p-2 + 0o17 + 0b1 + 010", "24.25"),
        ("(1 + 2i) * (3 - 1i) / 5", "(1 + 1i)"),
        ("max(1, 2.5, 'a')", "97"),
        ("string(rune(0x110000)) + \"\\xff\"", "\"\u{fffd}\\xff\""),
        ("unsafe.Offsetof(struct{ a byte; b complex64 }{}.b)", "4"),
    ] {
        assert_eq!(constant(expr).to_string(), value, "{expr}");
    }
}

#[test]
fn float_literals_round_once_to_the_nearest_float() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut next = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state >> 8
    };
    let edges = [
        "4.9e-324",
        "2.4e-324",
        "1.7976931348623158e308",
        "1.7976931348623159e308",
        "9007199254740993.0",
        "1.00000005960464477539063",
    ];
    let random = (0..2000).map(|index| {
        format!("{}e{}", next(), if index % 2 == 0 { (next() % 660) as i64 - 350 } else { (next() % 100) as i64 - 70 })
    });
    for text in edges.map(String::from).into_iter().chain(random) {
        let value = Constant::from_literal(goesc_syntax::ast::LiteralKind::Float, &text);
        assert_eq!((value.to_f64(), value.to_f32()), (text.parse().unwrap(), text.parse().unwrap()), "{text}");
    }
}

#[test]
fn layout_is_that_of_go_on_amd64() {
    let declarations =
        "type padded struct { a byte; b string; c [3]int16; end struct{} }\ntype lone struct { _ [0]int; f func() }";
    with(declarations, |checked| {
        let (padded, lone) = (checked.ty("padded"), checked.ty("lone"));
        let types = &checked.0.types;
        assert_eq!((types.field_offsets(padded), types.size_of(padded)), (&[0, 8, 24, 30][..], 32));
        assert!(types.comparable(padded) && types.has_pointers(padded) && !types.is_pointer_shaped(padded));
        assert!(types.is_pointer_shaped(lone) && !types.comparable(lone));
    });
}

#[test]
fn identical_types_have_one_id() {
    let declarations = "
        type pair[K, V any] struct { key K; value V }
        type alias[V any] = pair[rune, V]
        type closer interface { Close() error }
        var a func(x alias[byte]) interface { closer; Open() }
        var b func(pair[int32, uint8]) interface { Open(); Close() error }
        var c pair[int, string]";
    with(declarations, |checked| {
        assert_eq!(checked.ty("a"), checked.ty("b"));
        let (generic, instance) = (checked.ty("pair"), checked.ty("c"));
        let types = &mut checked.0.types;
        let params = types.named(generic).unwrap().params.clone();
        assert_eq!(
            types.substitute(generic, &Substitution::new(params.clone(), [TypeId::INT, TypeId::STRING])),
            instance
        );
        let new = types.substitute(generic, &Substitution::new(params, [TypeId::BOOL, TypeId::BOOL]));
        assert_eq!(types.size_of(new), 2);
    });
}

#[test]
fn types_are_spelt_for_their_reader() {
    let declarations = "
        import \"io/fs\"
        type box[T any] struct{}
        var v struct { a []byte `tag`; f func(...any) chan (<-chan box[fs.FileMode]) }";
    with(declarations, |checked| {
        let ty = checked.ty("v");
        let styles = [TypeStyle::Error(checked.1), TypeStyle::Compiler(checked.1), TypeStyle::Reflect];
        assert_eq!(
            styles.map(|style| checked.0.types.display(ty, style)),
            [
                r#"struct{a []byte "tag"; f func(...any) chan (<-chan box[fs.FileMode])}"#,
                r#"struct { a []byte "tag"; f func(...any) chan (<-chan box[io/fs.FileMode]) }"#,
                r#"struct { a []uint8 "tag"; f func(...interface {}) chan (<-chan main.box[io/fs.FileMode]) }"#,
            ]
        );
    });
}

#[test]
fn method_sets_follow_embedding_and_pointers() {
    let declarations = "
        type base struct{}
        func (base) Value() {}
        func (*base) Pointer() {}
        func (base) Hidden() {}
        type outer struct { Hidden int; base; error }
        var p *outer
        var i interface { Pointer(); Value() }";
    with(declarations, |checked| {
        let (outer, pointer, interface) = (checked.ty("outer"), checked.ty("p"), checked.ty("i"));
        let mut set = |ty| {
            checked
                .0
                .method_set(ty)
                .iter()
                .map(|method| format!("{}{:?}", method.name.symbol, method.path))
                .collect::<Vec<_>>()
        };
        assert_eq!(set(outer), ["Error[2]", "Value[1]"]);
        assert_eq!(set(pointer), ["Error[2]", "Pointer[1]", "Value[1]"]);
        assert_eq!(checked.0.missing_method(outer, interface), Some(Name::exported(Symbol::new("Pointer"))));
        assert_eq!(checked.0.missing_method(pointer, interface), None);
    });
}

#[test]
fn variables_are_initialised_as_soon_as_they_are_ready() {
    let declarations = "
        var a = c + b
        var b = even(1)
        var c, e = pair()
        var d = 3
        var f = 4
        func even(n int) int { return odd(n) }
        func odd(n int) int { return even(n) + d }
        func pair() (int, int) { return 1, 2 }";
    with(declarations, |checked| {
        let order = checked.0.init_order(checked.1).unwrap();
        let names = order.iter().flat_map(|step| &step.targets).map(|&target| checked.0.object(target).name.as_str());
        assert_eq!(names.collect::<String>(), "cedbaf");
    });
}

#[test]
fn a_library_body_is_checked_only_on_request() {
    with("import \"sort\"\nvar _ = sort.Sort", |checked| {
        let sort = checked.0.import("sort").unwrap();
        let func = checked.0.member(sort, "Sort").unwrap().unwrap();
        assert!(checked.0.func(func).body.is_none());
        assert!(!checked.0.check_body(func).unwrap().unwrap().stmts.is_empty());
    });
}
