//! All that compiled code refers to by address or number: functions, package variables, constants and selectors.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use goesc_check::TypeId;
use goesc_ir::{GlobalId, MethodName, SiteId};
use goesc_runtime::heap::Count;
use goesc_runtime::memory::Block;
use goesc_runtime::{Address, OutOfMemory, Type, zero_base};
use hashbrown::{HashMap, HashSet};

use super::{Compiled, Function, Source};
use crate::machine::Ip;

/// A question about a dynamic type, which descriptors remember their answers to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Selector {
    Method(MethodName),
    Interface(TypeId),
}

#[derive(Default)]
pub struct Code {
    /// Like the descriptors that point to them, functions live as long as the process.
    functions: HashMap<Source, &'static Function>,
    by_entry: BTreeMap<Ip, &'static Function>,
    func_values: HashMap<Source, Box<Closure>>,
    globals: HashMap<GlobalId, Address>,
    roots: Vec<(Address, Type, usize)>,
    memory: Vec<Block>,
    /// The largest block that is always zero, and its size.
    zeros: Option<(Address, usize)>,
    strings: HashSet<Rc<[u8]>>,
    /// How often each site has put an object of so many bytes in a frame.
    stack_counters: Vec<(SiteId, u64, Rc<Cell<u64>>)>,
    selectors: Vec<Selector>,
    selector_numbers: HashMap<Selector, u32>,
}

/// The memory of a func value that captures nothing.
#[repr(transparent)]
struct Closure(&'static Function);

impl Code {
    /// It isn't compiled until it is called.
    pub fn function(&mut self, source: Source) -> &'static Function {
        self.functions.entry(source).or_insert_with_key(|source| Box::leak(Box::new(Function::new(source.clone()))))
    }

    /// A closure that captures nothing.
    pub fn func_value(&mut self, source: Source) -> Address {
        let function = self.function(source.clone());
        let closure = self.func_values.entry(source).or_insert_with(|| Box::new(Closure(function)));
        (&raw mut **closure).cast()
    }

    pub(crate) fn install(&mut self, function: &'static Function, compiled: Compiled) {
        let entry = function.compiled.get_or_init(|| compiled).entry();
        function.entry.set(entry);
        self.by_entry.insert(entry, function);
    }

    pub fn function_at(&self, ip: Ip) -> &'static Function {
        self.by_entry.range(..=ip).next_back().expect("the address is in compiled code").1
    }

    /// A word for code to count in. It stays where it is for as long as the code does.
    pub(crate) fn stack_counter(&mut self, site: SiteId, bytes: u64) -> *mut u64 {
        let counter = Rc::new(Cell::new(0));
        let address = counter.as_ptr();
        self.stack_counters.push((site, bytes, counter));
        address
    }

    pub(crate) fn stack_counts(&self) -> Vec<(SiteId, Count)> {
        let count = |objects, bytes| Count { objects, bytes: objects * bytes };
        self.stack_counters.iter().map(|(site, bytes, counter)| (*site, count(counter.get(), *bytes))).collect()
    }

    /// The static memory that may point into the heap: where, and how many values of which type.
    pub fn statics(&self) -> &[(Address, Type, usize)] {
        &self.roots
    }

    pub(crate) fn global(&mut self, global: GlobalId, ty: Type) -> Result<Address, OutOfMemory> {
        if let Some(&address) = self.globals.get(&global) {
            return Ok(address);
        }
        let address = self.variable(ty, 1)?;
        self.globals.insert(global, address);
        Ok(address)
    }

    /// Zeroed memory for `count` values, which the collector scans.
    pub(crate) fn variable(&mut self, ty: Type, count: usize) -> Result<Address, OutOfMemory> {
        let address = self.allocate(ty.size * count)?;
        if ty.has_pointers() {
            self.roots.push((address, ty, count));
        }
        Ok(address)
    }

    /// A lasting copy of `bytes`, whose pointers all lead to static memory.
    pub(crate) fn constant(&mut self, bytes: &[u8]) -> Result<Address, OutOfMemory> {
        let address = self.allocate(bytes.len())?;
        // SAFETY: the new memory has that size.
        unsafe { address.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(address)
    }

    /// Memory that is only ever read.
    pub(crate) fn zeros(&mut self, size: usize) -> Result<Address, OutOfMemory> {
        if let Some((address, _)) = self.zeros.filter(|&(_, have)| have >= size) {
            return Ok(address);
        }
        let size = size.max(1024);
        let address = self.allocate(size)?;
        self.zeros = Some((address, size));
        Ok(address)
    }

    fn allocate(&mut self, size: usize) -> Result<Address, OutOfMemory> {
        if size == 0 {
            return Ok(zero_base());
        }
        let block = Block::zeroed(size)?;
        let start = block.start();
        self.memory.push(block);
        Ok(start)
    }

    /// Equal constants share their bytes.
    pub(crate) fn string(&mut self, text: &Rc<[u8]>) -> *const u8 {
        if text.is_empty() { std::ptr::null() } else { self.strings.get_or_insert(text.clone()).as_ptr() }
    }

    pub(crate) fn selector(&mut self, selector: Selector) -> u32 {
        *self.selector_numbers.entry(selector).or_insert_with(|| {
            self.selectors.push(selector);
            self.selectors.len() as u32 - 1
        })
    }

    pub(crate) fn selector_meaning(&self, number: u32) -> Selector {
        self.selectors[number as usize]
    }
}
