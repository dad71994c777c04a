//! The parser, the skimmer and positions, through the crate's public interface.

use bumpalo::Bump;
use goesc_syntax::ast::{ChanDir, Decl, Expr, ExprKind, Field, File};
use goesc_syntax::{DeclKind, FileId, Parser, SourceMap, limits, literal};

fn with_parser<T>(source: impl Into<Vec<u8>>, job: impl for<'a> FnOnce(&Parser<'a>, FileId) -> T) -> T {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let id = sources.add("x.go", source.into());
    job(Parser::new(&arena, &sources), id)
}

fn with_tree<T>(source: &str, job: impl FnOnce(&File, &SourceMap) -> T) -> T {
    with_parser(source, |parser, id| job(parser.parse_file(id).unwrap(), parser.sources()))
}

fn errors(source: impl Into<Vec<u8>>) -> Vec<String> {
    with_parser(source, |parser, id| {
        parser.parse_file(id).err().iter().flatten().map(|error| error.to_text(parser.sources())).collect()
    })
}

/// Writes a tree with its structure made plain by brackets.
fn shape(expr: &Expr) -> String {
    let all = |exprs: &[Expr]| exprs.iter().map(shape).collect::<Vec<_>>().join(" ");
    match expr.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Literal(_, text) => text.to_owned(),
        ExprKind::Paren(inner) => shape(inner),
        ExprKind::Unary { op, operand } => format!("({op} {})", shape(operand)),
        ExprKind::Binary { op, left, right } => format!("({op} {} {})", shape(left), shape(right)),
        ExprKind::Selector { base, name } => format!("{}.{}", shape(base), name.name),
        ExprKind::Index { base, indices } => format!("(index {} {})", shape(base), all(indices)),
        ExprKind::Call { callee, args, .. } => format!("(call {} {})", shape(callee), all(args)),
        ExprKind::Composite { ty, elements } => format!("(literal {} {})", ty.map_or("_".into(), shape), all(elements)),
        ExprKind::ArrayType { len, element } => {
            format!("(array {} {})", len.map_or("...".into(), shape), shape(element))
        }
        ExprKind::SliceType(element) => format!("(slice {})", shape(element)),
        ExprKind::ChanType { dir: ChanDir::Both, element } => format!("(chan {})", shape(element)),
        ExprKind::ChanType { dir, element } => format!("({dir:?} {})", shape(element)),
        ExprKind::FuncType(signature) => format!("(func {} {})", fields(signature.params), fields(signature.results)),
        ExprKind::StructType(list) | ExprKind::InterfaceType(list) => fields(list),
        ExprKind::Variadic(element) => format!("(... {})", shape(element)),
        other => panic!("no shape for {other:?}"),
    }
}

fn fields(list: &[Field]) -> String {
    let field =
        |field: &Field| field.names.iter().map(|name| format!("{}:", name.name)).collect::<String>() + &shape(field.ty);
    format!("[{}]", list.iter().map(field).collect::<Vec<_>>().join(" "))
}

#[test]
fn ambiguous_text_is_read_as_the_spec_says() {
    for (decl, wanted) in [
        ("var _ = a || b && c == d + e * -f", "(|| a (&& b (== c (+ d (* e (- f))))))"),
        ("var _ = a - b - c", "(- (- a b) c)"),
        ("var _ = *p.q[i](x)", "(* (call (index p.q i) x))"),
        ("var _ = <-chan int(c)", "(<- (call (chan int) c))"),
        ("var _ = (<-chan <-chan int)(c)", "(call (Receive (Receive int)) c)"),
        ("var _ = []byte(s)", "(call (slice byte) s)"),
        ("var _ = [...]T[int]{{1}}", "(literal (array ... (index T int)) (literal _ 1))"),
        ("type _ chan<- chan int", "[] (Send (chan int))"),
        ("type _ [N]T", "[] (array N T)"),
        ("type _ [N * M]T", "[] (array (* N M) T)"),
        ("type _ [N * len([2]int{})]T", "[] (array (* N (call len (literal (array 2 int) ))) T)"),
        ("type _[P *C,] T", "[P:(* C)] T"),
        ("type _[P *[]C] T", "[P:(* (slice C))] T"),
        ("type _[P *C | ~int] T", "[P:(| (* C) (~ int))] T"),
        ("type _[P, Q [2]C | D, R a.B | C] T", "[P:Q:(| (array 2 C) D) R:(| a.B C)] T"),
        (
            "type _ func(a, b [2]T, c ...T[int]) (T[int], a.B)",
            "[] (func [a:b:(array 2 T) c:(... (index T int))] [(index T int) a.B])",
        ),
        (
            "type _ struct { T[int]; a [N]T; *p.Q; b, c []T; U `tag` }",
            "[] [(index T int) a:(array N T) (* p.Q) b:c:(slice T) U]",
        ),
        ("type _ interface { m(T); T[int] | ~U }", "[] [m:(func [T] []) (| (index T int) (~ U))]"),
    ] {
        let found = with_tree(&format!("package p\n{decl}"), |file, _| match file.decls[0] {
            Decl::Var([spec]) => shape(&spec.values[0]),
            Decl::Type([spec]) => format!("{} {}", fields(spec.type_params), shape(spec.ty)),
            _ => unreachable!("the table has only variables and types"),
        });
        assert_eq!(found, wanted, "{decl}");
    }
}

#[test]
fn first_errors_match_the_table() {
    for row in include_str!("errors.txt").lines() {
        let (text, wanted) = row.split_once("  ⇒ ").unwrap();
        assert_eq!(errors(format!("package p\n{}\n", text.replace('⏎', "\n")))[0], format!("x.go:{wanted}"), "{text}");
    }
}

#[test]
fn each_declaration_gets_its_own_error() {
    let found = errors("package p\nfunc a() {\n\tf(1 2 3)\n\tg(\n}\nfunc b() {}\nvar c = x.(type)\n");
    assert_eq!(
        found,
        [
            "x.go:3:6: syntax error: unexpected literal 2 in argument list; possibly missing comma or )",
            "x.go:7:10: syntax error: use of .(type) outside type switch",
        ]
    );
}

#[test]
fn source_is_read_as_people_save_it() {
    let clean = "package p\n\nvar s = `a\nb` // note\n";
    let value = |source: &str| {
        with_tree(source, |file, _| match file.decls {
            [Decl::Var([spec])] => literal::string(&shape(&spec.values[0])).into_owned(),
            _ => unreachable!("there is one variable"),
        })
    };
    let marked = [format!("\u{FEFF}{clean}"), format!("#!/usr/bin/env goesc\n{clean}")];
    for saved in marked.into_iter().chain([clean.replace('\n', "\r\n"), clean.trim_end().to_owned()]) {
        assert_eq!(value(&saved), b"a\nb", "{saved:?}");
    }
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [[&[0xFF, 0xFE], &utf16[..]].concat(), utf16] {
        assert_eq!(errors(saved), ["x.go:1:1: the file is encoded as UTF-16; save it as UTF-8"]);
    }
    assert!(errors(clean.replace('\n', "\r"))[0].contains("carriage return alone"));
    assert!(errors(format!("\x1b[0m{clean}"))[0].contains("colour code"));
    assert_eq!(errors(b"package p // caf\xE9"), ["x.go:1:17: invalid UTF-8 encoding"]);
    assert_eq!(errors("package p // \0"), ["x.go:1:14: invalid NUL character"]);
    assert_eq!(errors("package p\n\u{FEFF}"), ["x.go:2:1: invalid BOM in the middle of the file"]);
}

#[test]
fn line_directives_move_positions() {
    let source = "package p\n//line a.y:10\n\nvar a /*line :20:5*/, b int\nvar c int\n //line no.go:1\nvar d int";
    let places = with_tree(source, |file, sources| {
        let specs = file.decls.iter().flat_map(|decl| if let Decl::Var(specs) = decl { *specs } else { &[] });
        specs.flat_map(|spec| spec.names).map(|name| sources.location(name.pos).to_string()).collect::<Vec<_>>()
    });
    assert_eq!(places, ["a.y:11", "a.y:20:7", "a.y:21:5", "a.y:23:5"]);
}

#[test]
fn literals_decode() {
    let number = |text| {
        let number = literal::number(text);
        (number.radix, number.digits, number.exponent)
    };
    assert_eq!(number("0_17"), (8, "017".into(), 0));
    assert_eq!(number("017i"), (10, "017".into(), 0));
    assert_eq!(number("0X1.8p-1"), (16, "18".into(), -5));
    assert_eq!(number("1.25e+3"), (10, "125".into(), 1));
    assert_eq!([r"'\''", "'é'", r"'\377'", r"'\U0001F600'"].map(literal::rune), [39, 0xE9, 255, 0x1F600]);
    assert_eq!(*literal::string(r#""\xff\u00e9\t\"""#), *b"\xff\xC3\xA9\t\"");
}

const SAMPLE: &str = r#"package p

import . "a"

const (
	A, B = iota, ")" // }
	C, D
)

var (
	//go:embed x
	e, f = g('(', `
}`), 1 / 2
	h struct{ i int }
)

type J[K any] map[K]func() interface{ l() }

//go:noinline
func (j *J[K]) m(n ...int) struct{ o int } {
	for i, v := range []int{1, 2} { /* { */
		if x := (T{1}); x.a > i {
			continue
		} else if v[1:2] {
			go func() { c <- 1 }()
		}
	}
L:
	switch v := x.(type) {
	case int, []T:
		select {
		case y, ok := <-c:
		default:
			break L
		}
	}
}

func native() func() struct{}
"#;

#[test]
fn skimming_finds_each_declaration() {
    with_parser(SAMPLE, |parser, id| {
        let file = parser.skim_file(id).unwrap();
        assert_eq!((file.package.name.as_str(), file.imports[0].path), ("p", "a"));
        let rows = file.decls.iter().map(|decl| {
            parser.parse_decl_header(decl).unwrap();
            let statements = decl.body.map(|body| parser.parse_body(body).unwrap().stmts.len());
            let directives = match parser.parse_decl(decl).unwrap() {
                Decl::Func(func) => func.directives.len(),
                Decl::Var([spec]) => spec.directives.len(),
                _ => 0,
            };
            (decl.kind, format!("{:?} {:?}", decl.receiver, decl.names), statements, directives)
        });
        assert_eq!(
            rows.collect::<Vec<_>>(),
            [
                (DeclKind::Const, r#"None ["A", "B", "C", "D"]"#.into(), None, 0),
                (DeclKind::Var, r#"None ["e", "f"]"#.into(), None, 1),
                (DeclKind::Var, r#"None ["h"]"#.into(), None, 0),
                (DeclKind::Type, r#"None ["J"]"#.into(), None, 0),
                (DeclKind::Func, r#"Some("J") ["m"]"#.into(), Some(2), 1),
                (DeclKind::Func, r#"None ["native"]"#.into(), None, 0),
            ]
        );
    });
}

/// Whatever the parser accepts, the skimmer must divide into declarations that parse.
#[test]
fn damaged_text_never_panics_and_skims_as_it_parses() {
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..5_000 {
        let mut text = SAMPLE.to_owned();
        for _ in 0..=below(2) {
            let (to, from) = (below(text.len() - 8), below(SAMPLE.len() - 8));
            text.replace_range(to..to + below(8), &SAMPLE[from..from + below(8)]);
        }
        with_parser(text.as_str(), |parser, id| {
            let skimmed = parser.skim_file(id);
            let pieces_parse = skimmed.is_ok_and(|file| file.decls.iter().all(|decl| parser.parse_decl(decl).is_ok()));
            assert!(pieces_parse || parser.parse_file(id).is_err(), "{text}");
        });
    }
}

#[test]
fn input_is_accepted_up_to_the_limits_and_refused_past_them() {
    let nest = |open: &str, core: &str, close: &str, n| format!("{}{core}{}", open.repeat(n), close.repeat(n));
    let outcome = |body: String| errors(format!("package p\nfunc f() {{ {body} }}")).concat();
    let check = move || {
        let nestings = [("(", "x", ")"), ("{", "", "}"), ("f(func() {", "", "})"), ("T{", "", "}"), ("[]", "T{}", "")];
        for (open, core, close) in nestings {
            assert_eq!(outcome(nest(open, core, close, 2_000)), "", "{open}");
            assert!(outcome(nest(open, core, close, 100_000)).contains("nested too deeply"), "{open}");
            assert!(outcome(nest(open, "x y", close, 2_000)).contains("syntax error"), "{open}");
        }
        for (open, core, close) in [("a*b + ", "c", ""), ("!", "x", ""), ("", "x", ".y"), ("if x {} else ", "{}", "")] {
            assert_eq!(outcome(nest(open, core, close, 100_000)), "", "{open}{close}");
            assert!(outcome(nest(open, core, close, 130_000)).contains("chain too long"), "{open}{close}");
        }
        let chain_of_chains = nest("(", "x", &format!("{})", "+x".repeat(50_000)), 3);
        assert!(outcome(chain_of_chains).contains("chain too long"));
        assert_eq!(errors(vec![b' '; limits::MAX_FILE_BYTES + 1]), ["x.go:1:1: file too large: the limit is 64 MB"]);
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}
