//! The program as it lies in memory: functions, package variables and constants, each made when first needed.

mod function;
mod link;
mod memory;

use std::collections::BTreeMap;

use goesc_code::{Selector, Source, StaticId};
use goesc_runtime::{Address, Type};
use goesc_syntax::IdVec;
use hashbrown::HashMap;

pub use function::{Function, Ip, Unaligned};
pub use link::LinkError;
pub use memory::StaticMemory;

use crate::frontend::{FrontEnd, type_id};

#[derive(Default)]
pub struct Image {
    pub memory: StaticMemory,
    pub periods: Periods,
    /// Like the descriptors that point to them, functions live as long as the process.
    functions: HashMap<Source, &'static Function>,
    by_entry: BTreeMap<Ip, &'static Function>,
    func_values: HashMap<Source, Box<Closure>>,
    /// The word that each static has become.
    resolved: IdVec<StaticId, Option<u64>>,
    /// By the numbers that code has for them.
    selectors: Vec<Selector>,
}

/// How often newly linked code makes the interpreter pause, so that the native tier can look at it. Each is a mask.
#[derive(Clone, Copy, Default)]
pub struct Periods {
    pub of_calls: u16,
    pub of_loops: u16,
}

/// The memory of a func value that captures nothing.
#[repr(transparent)]
struct Closure(&'static Function);

impl Image {
    /// It isn't compiled until it is called.
    pub fn function(&mut self, source: Source) -> &'static Function {
        self.functions.entry(source).or_insert_with(|| Box::leak(Box::new(Function::new(source))))
    }

    /// A closure that captures nothing.
    pub fn func_value(&mut self, source: Source) -> Address {
        let function = self.function(source);
        let closure = self.func_values.entry(source).or_insert_with(|| Box::new(Closure(function)));
        (&raw mut **closure).cast()
    }

    /// Each static that has been linked, with the word that it has become.
    pub fn statics(&self) -> impl Iterator<Item = (StaticId, u64)> {
        self.resolved.iter().filter_map(|(id, &word)| Some((id, word?)))
    }

    /// The function that a closure which starts with `word` would call.
    pub fn source_at(&self, word: usize) -> Option<Source> {
        self.functions
            .values()
            .find(|&&function| std::ptr::from_ref(function) as usize == word)
            .map(|found| found.source)
    }

    pub fn function_at(&self, ip: Ip) -> &'static Function {
        self.by_entry.range(..=ip).next_back().expect("the address is in linked code").1
    }

    /// Fills in an entry of a descriptor's table: the function for a method, or whether the type has an interface.
    #[cold]
    pub fn answer(&mut self, front: &mut FrontEnd, ty: Type, selector: u32) -> usize {
        let answer = match self.selectors[selector as usize] {
            Selector::Method(name) => {
                let func = front.method(type_id(ty), name).expect("the dynamic type implements the interface");
                std::ptr::from_ref(self.function(Source::Go(func))) as usize
            }
            Selector::Interface(interface) => {
                front.missing_method(type_id(ty), interface).map_or(Selector::IMPLEMENTS, |_| Selector::LACKS_A_METHOD)
            }
        };
        ty.set_method(selector, answer);
        answer
    }
}
