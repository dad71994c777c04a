//! What is special about a function follows from its name only in the standard library.

use bumpalo::Bump;
use goesc_check::{Checker, LATEST_VERSION, Loader, Options, Origin, PackageSource};
use goesc_ir::{Atomicity, Intrinsic, Lowerer, Traits};
use goesc_syntax::{Parser, SourceMap, Symbol};

struct OnePackage(PackageSource);

impl Loader for OnePackage {
    fn load(&mut self, _path: Symbol) -> Result<PackageSource, String> {
        Ok(self.0.clone())
    }
}

/// The traits of the function `name` of a package with this text, and then those of its closures.
fn traits(origin: Origin, path: &str, text: &str, name: &str) -> Vec<Traits> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("x.go", format!("package {path}\n{text}").into_bytes())];
    let loader = OnePackage(PackageSource { path: Symbol::new(path), files, origin, version: LATEST_VERSION });
    let checker = Checker::new(Parser::new(&arena, &sources), Box::new(loader), Options { compile_only: true });
    let mut lowerer = Lowerer::new(checker);
    let func = lowerer.library_func(path, name).unwrap().unwrap();
    lowerer.lower(func).unwrap();
    lowerer.ir.funcs.values().iter().map(|func| func.traits).collect()
}

/// What any function has that is declared without a body.
fn bodyless() -> Traits {
    Traits { keeps_uintptrs_alive: true, ..Traits::default() }
}

#[test]
fn a_namesake_of_a_standard_package_is_nothing_special() {
    for origin in [Origin::User, Origin::Dependency] {
        for (path, name) in [("math", "Floor"), ("runtime", "gopanic"), ("fmt", "Println"), ("reflect", "Copy")] {
            assert_eq!(traits(origin, path, &format!("//go:nosplit\nfunc {name}()"), name), [bodyless()]);
        }
    }
}

#[test]
fn gos_own_source_gets_only_what_is_true_of_it() {
    let floor = traits(Origin::Standard, "math", "//go:nosplit\nfunc Floor()", "Floor");
    let intrinsic = Some(Intrinsic::Floor);
    assert_eq!(
        floor,
        [Traits { intrinsic, is_standard: true, is_cheap_in_go: true, is_small_in_go: true, ..bodyless() }]
    );
    let in_both = |path, source, name| [Origin::Standard, Origin::BuiltIn].map(|it| traits(it, path, source, name)[0]);
    let [gos, ours] = in_both("fmt", "func Print() {}", "Print");
    assert!(gos.model.is_some() && gos.model == ours.model && !gos.is_opaque && gos.recorded.is_none());
    let [gos, ours] = in_both("runtime", "func GC() {}", "GC");
    assert!(gos.is_opaque && ours.is_opaque && !gos.is_stand_in && ours.is_stand_in);
}

#[test]
fn a_stand_in_has_its_model_and_what_was_recorded() {
    let scan = traits(Origin::BuiltIn, "fmt", "func Fscan() {}", "Fscan")[0];
    assert!(scan.model.is_some() && scan.recorded.is_some() && !scan.is_opaque && scan.is_embedded);
    assert!(!scan.is_native && !scan.is_small_in_go);
    assert!(traits(Origin::BuiltIn, "math", "func Floor()", "Floor")[0].is_native);
}

#[test]
fn a_literal_is_hidden_with_its_parent_but_is_neither_atomic_nor_the_panic() {
    let found = traits(Origin::BuiltIn, "runtime", "//go:nosplit\nfunc gopanic() { _ = func() {} }", "gopanic");
    let found: Vec<_> = found.iter().map(|it| (it.is_hidden, it.is_panic, it.never_returns, it.atomicity)).collect();
    assert_eq!(found, [(true, true, true, Atomicity::Atomic), (true, false, false, Atomicity::AsItsCaller)]);
    assert!(!traits(Origin::BuiltIn, "runtime", "func Goexit() {}", "Goexit")[0].is_hidden);
}

#[test]
fn only_a_programs_main_is_main() {
    let text = "func main() { _ = func() {} }";
    assert_eq!(
        traits(Origin::User, "main", text, "main").iter().map(|it| it.is_main).collect::<Vec<_>>(),
        [true, false]
    );
    assert!(!traits(Origin::User, "other", text, "main")[0].is_main);
}
