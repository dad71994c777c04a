//! What lowering makes of the constructs that the IR has no node for. Run with `INSTA_UPDATE=always` to accept changes.

use bumpalo::Bump;
use goesc_check::{Checker, GoVersion, LATEST_VERSION, Loader, Origin, PackageId, PackageSource};
use goesc_ir::{Body, Lowerer};
use goesc_syntax::{Parser, SourceMap, Symbol};
use insta::assert_snapshot;

const RUNTIME: &str = "func panicRangeState(int); func panicNilReceiver(string); func shareDefers(uintptr)";

/// Packages by name, as text without the package clause. `runtime` and `lazy` are built in.
struct Packages<'a> {
    sources: &'a SourceMap,
    texts: &'a [(&'a str, &'a str)],
    version: GoVersion,
}

impl Loader for Packages<'_> {
    fn load(&mut self, path: Symbol) -> Result<PackageSource, String> {
        let mut texts = self.texts.iter().chain(&[("runtime", RUNTIME)]);
        let (_, text) = texts.find(|(name, _)| path == *name).ok_or("no such package")?;
        let file = self.sources.add(&format!("{path}.go"), format!("package {path}\n{text}").into_bytes());
        let origin = if path == "runtime" || path == "lazy" { Origin::BuiltIn } else { Origin::User };
        Ok(PackageSource { path, files: vec![file], origin, version: self.version })
    }
}

fn with_program<T>(texts: &[(&str, &str)], version: GoVersion, run: impl FnOnce(&mut Lowerer, PackageId) -> T) -> T {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let mut packages = Packages { sources: &sources, texts, version };
    let main = packages.load(Symbol::new("main")).unwrap();
    let options = goesc_check::Options { compile_only: true };
    let mut checker = Checker::new(Parser::new(&arena, &sources), Box::new(packages), options);
    let main = checker.check_package(main).unwrap();
    run(&mut Lowerer::new(checker), main)
}

/// `main.f` and all that it leads to.
fn lowered_as(version: GoVersion, source: &str) -> String {
    with_program(&[("main", source)], version, |lowerer, _| {
        let mut func = lowerer.library_func("main", "f").unwrap().unwrap();
        let mut dumps = Vec::new();
        while let Some(found) = lowerer.ir.funcs.get(func) {
            if matches!(found.body, Body::Pending) {
                lowerer.lower(func).unwrap();
                dumps.push(lowerer.ir.dump(&lowerer.checker.types, func));
            }
            func.0 += 1;
        }
        dumps.join("\n")
    })
}

fn lowered(source: &str) -> String {
    lowered_as(LATEST_VERSION, source)
}

#[test]
fn tuples_and_variadic_calls() {
    assert_snapshot!(lowered("func two() (int, string); func all(any, ...any); func f() { all(two()); all(nil) }"));
}

#[test]
fn promoted_methods_and_method_values() {
    assert_snapshot!(lowered(
        "type T struct{ n int }; func (T) M() int; func (*T) P(); type U struct{ *T }; type V struct{ T }
        func f(u U, v V) (func() int, func(*T) int) { v.P(); return u.M, (*T).M }"
    ));
}

#[test]
fn each_instance_has_its_own_operations() {
    assert_snapshot!(lowered(
        "func add[T int | string](a, b T) any { return a + b }; func f() { add(1, 2); add(\"a\", \"b\"); add(3, 4) }"
    ));
}

#[test]
fn dead_code_is_left_out() {
    assert_snapshot!(lowered(
        "const debug = false; func g() bool
        func f() {
            if debug && g() { print(1) } else { print(2) }
            if g() && debug { print(3) }
            for debug { print(4) }
            switch 2 { case 1: print(5); case 2: print(6) }
            return
            print(7)
        }"
    ));
}

#[test]
fn loop_variables_follow_the_language_version() {
    let source =
        "func keep(*int); func f(s []int) { for i := 0; i < 2; i++ { keep(&i) }; for i := range s { keep(&i) } }";
    assert_snapshot!(format!("go1.21: {}\ngo1.22: {}", lowered_as(21, source), lowered_as(22, source)));
}

#[test]
fn range_over_a_function() {
    assert_snapshot!(lowered(
        "func seq(func(int) bool); func f() int { for x := range seq { defer print(x); if x > 0 { return x } }; return 0 }"
    ));
}

#[test]
fn packages_start_by_path_once_their_imports_have() {
    let packages = [
        ("main", "import (_ \"a\"; _ \"b\"; _ \"c\"); var v = 1; func init() {}; func init() {}; func main() {}"),
        ("a", "import _ \"z\"; func init() {}"),
        ("b", "import _ \"idle\"; func init() {}"),
        ("c", "func init() {}"),
        ("idle", ""),
        ("z", "func init() {}"),
    ];
    let names = with_program(&packages, LATEST_VERSION, |lowerer, main| {
        lowerer.entry(main).unwrap().into_iter().map(|func| lowerer.ir.funcs[func].name.clone()).collect::<Vec<_>>()
    });
    assert_eq!(names.join(" "), "b.init.0 c.init.0 z.init.0 a.init.0 main.init main.init.0 main.init.1 main.main");
}

#[test]
fn built_in_variables_are_initialised_one_by_one() {
    let packages = [
        ("main", "import \"lazy\"; func main() { print(lazy.A, lazy.B, lazy.Zero) }"),
        ("lazy", "var A, B = two(); var Zero int; var Unused = 1; func two() (int, int)"),
    ];
    with_program(&packages, LATEST_VERSION, |lowerer, main| {
        let [main] = lowerer.entry(main).unwrap()[..] else { panic!("only main runs") };
        lowerer.lower(main).unwrap();
        let [a, b, zero] = lowerer.ir.globals.values() else { panic!("three variables are mentioned") };
        assert!(a.lazy_initializer.is_some() && a.lazy_initializer == b.lazy_initializer);
        assert!(zero.lazy_initializer.is_none());
    });
}
