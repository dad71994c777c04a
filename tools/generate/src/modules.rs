//! Spreads a generated program over three modules, so that most of it is a dependency's code.
//!
//! Every name is exported, and imported with a dot. `base` has the prelude, the types and the variables; it and `middle`
//! have some of the functions, with all that those mention.

use std::collections::BTreeSet;

use regex_lite::{Captures, Regex};

/// The names that aren't the program's to change.
const FIXED: &str = "break case chan const continue default defer else fallthrough for func go goto if import interface map \
    package range return select struct switch type var any bool byte comparable complex64 complex128 error float32 float64 \
    int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close \
    complex copy delete imag len make max min new panic print println real recover _ main init unsafe Pointer Error";

const MODULES: [&str; 2] = ["base", "middle"];

/// Each file's path and text.
pub fn files(source: &str) -> Vec<(String, String)> {
    let source = exported(source);
    let pattern = Regex::new(r"(?m)^(//go:noinline\n)?func (Xfn\d+|main)\(").expect("the pattern is valid");
    let starts: Vec<_> = pattern.find_iter(&source).map(|found| found.start()).chain([source.len()]).collect();
    let functions: Vec<_> = starts.windows(2).map(|pair| &source[pair[0]..pair[1]]).collect();
    // The program's length picks the split. With the widest, the user's own code is only the call of a dependency.
    let in_middle = functions.len() * (1 + source.len() % 4) / 4;
    let homes = [with_all_mentioned(&functions, in_middle / 2), with_all_mentioned(&functions, in_middle)];

    let mut packages = [
        source[..starts[0]].replacen("package main", "package base", 1),
        "package middle\nimport . \"x.test/base\"\nvar _ = Xsee\nvar Anchor int\n".to_owned(),
        "package main\nimport (. \"x.test/base\"; . \"x.test/middle\")\nvar _, _ = Xsee, Anchor\n".to_owned(),
    ];
    for (index, function) in functions.iter().enumerate() {
        match homes.iter().position(|home| home.contains(&index)) {
            Some(home) if function.starts_with("func main") => {
                packages[home] += &function.replacen("main", "Main", 1);
                packages[MODULES.len()] += "func main() { Main() }\n";
            }
            home => packages[home.unwrap_or(MODULES.len())] += function,
        }
    }
    let [base, middle, main] = packages;
    let needs =
        MODULES.map(|name| format!("require x.test/{name} v1.0.0\nreplace x.test/{name} => ./{name}\n")).concat();
    let files = [
        ("go.mod", format!("module x.test/app\ngo 1.26\n{needs}")),
        ("main.go", main),
        ("base/go.mod", "module x.test/base\ngo 1.26\n".to_owned()),
        ("base/base.go", base),
        ("middle/go.mod", "module x.test/middle\ngo 1.26\nrequire x.test/base v1.0.0\n".to_owned()),
        ("middle/middle.go", middle),
    ];
    files.into_iter().map(|(path, text)| (path.to_owned(), text)).collect()
}

/// Puts an `X` before each of the program's own names.
fn exported(source: &str) -> String {
    let token = Regex::new(r#"//.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\d[\w.]*|(?<name>[A-Za-z_]\w*)"#)
        .expect("the pattern is valid");
    let rename = |found: &Captures| match found.name("name") {
        Some(name) if !FIXED.split_whitespace().any(|fixed| fixed == name.as_str()) => format!("X{}", name.as_str()),
        _ => found[0].to_owned(),
    };
    token.replace_all(source, rename).into_owned()
}

/// The first `count` of the functions, and those that they lead to.
fn with_all_mentioned(functions: &[&str], count: usize) -> BTreeSet<usize> {
    let name = Regex::new(r"Xfn\d+\b").expect("the pattern is valid");
    let declaring = |wanted: &str| functions.iter().position(|text| text.contains(&format!("func {wanted}(")));
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(0..count));
    while let Some(index) = pending.pop() {
        if found.insert(index) {
            pending.extend(name.find_iter(functions[index]).filter_map(|mention| declaring(mention.as_str())));
        }
    }
    found
}
