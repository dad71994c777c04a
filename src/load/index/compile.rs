//! The second half of making the index: compiles the library as a run would, one that has the first half.

use std::collections::BTreeMap;
use std::thread;

use goesc_compiler::StoredEntry;
use goesc_syntax::Symbol;

use super::Index;
use super::make::with_empty_program;
use crate::load::PackageFinder;

/// The packages are dealt into so many shares on any machine, so that the index is always the same.
const SHARES: usize = 4;
/// The library nests far less deeply than the limits allow a program to.
const STACK_BYTES: usize = 64 << 20;

/// The code for each key, by the package's path.
pub type Code = BTreeMap<Symbol, BTreeMap<Vec<u8>, Vec<u8>>>;

/// `index` is all of the file but the code. Each package comes with the size of its source.
pub fn compile(index: &'static [u8], packages: &[(Symbol, usize)]) -> Result<Code, String> {
    let work = move |paths: Vec<Symbol>| {
        let (index, source) = Index::in_memory(index);
        let finder = PackageFinder::for_index(&source, Some(index))?;
        Ok::<_, String>(with_empty_program(&finder, [], |program| goesc_compiler::store(program, &paths)))
    };
    let start = |paths: &Vec<Symbol>| {
        let paths = paths.clone();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(paths))
    };
    let mut code = Code::new();
    // More threads than cores would only take more memory.
    for shares in share_out(packages).chunks(thread::available_parallelism().map_or(1, usize::from)) {
        let threads: Result<Vec<_>, _> = shares.iter().map(start).collect();
        for thread in threads.map_err(|error| format!("cannot start a thread: {error}"))? {
            for StoredEntry { path, key, bytes } in thread.join().expect("compiling doesn't panic")? {
                code.entry(path).or_default().entry(key).or_insert(bytes);
            }
        }
    }
    Ok(code)
}

/// Neighbours by path stay together, since they use the same packages. The built-in ones, which have no size, go last:
/// they alone haven't been checked, and an error ends a share's work.
fn share_out(packages: &[(Symbol, usize)]) -> [Vec<Symbol>; SHARES] {
    let (mut shares, mut before) = ([const { Vec::new() }; SHARES], 0);
    let total: usize = packages.iter().map(|(_, size)| size).sum();
    for &(path, size) in packages.iter().filter(|(_, size)| *size > 0) {
        shares[before * SHARES / total].push(path);
        before += size;
    }
    shares[SHARES - 1].extend(packages.iter().filter(|(_, size)| *size == 0).map(|(path, _)| path));
    shares
}
