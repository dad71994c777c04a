//! Gives the statics of a compiled function their addresses, and installs its code.

use std::ptr;

use goesc_code::graph::Arg;
use goesc_code::{Bytecode, Source, Static, StaticId};
use goesc_ir::FuncId;
use goesc_runtime::map::MapType;
use goesc_runtime::{OutOfMemory, WORD, zero_base};

use super::{Function, Image};
use crate::frontend::FrontEnd;

static SMALL_VALUES: [u64; Static::SMALL_VALUE_COUNT] = {
    let mut values = [0; _];
    let mut value = 0;
    while value < values.len() {
        values[value] = value as u64;
        value += 1;
    }
    values
};

pub enum LinkError {
    OutOfMemory,
    MissingBody(FuncId),
}

impl From<OutOfMemory> for LinkError {
    fn from(_: OutOfMemory) -> Self {
        LinkError::OutOfMemory
    }
}

/// The operand for the native of a name, if there is one that takes and gives so many words.
pub type FindNative = fn(name: &str, parameter_words: usize, result_words: usize) -> Option<u64>;

struct Linker<'l, 'a> {
    image: &'l mut Image,
    front: &'l FrontEnd<'a>,
    find_native: FindNative,
    initializers: Vec<FuncId>,
}

impl Image {
    /// `handlers` has the first word of each line.
    pub fn link(
        &mut self,
        front: &FrontEnd,
        function: &'static Function,
        bytecode: Bytecode,
        handlers: &[usize],
        find_native: FindNative,
    ) -> Result<(), LinkError> {
        let mut linker = Linker { image: self, front, find_native, initializers: Vec::new() };
        for arg in bytecode.lines.iter().flat_map(|line| &line.inst.args) {
            if let Arg::Static { id, .. } = *arg {
                linker.resolve(id)?;
            }
        }
        let others = linker.initializers.into_iter().map(Source::Go).filter(|&source| source != function.source);
        let initializers = others.map(|source| self.function(source)).filter(|other| !other.is_ready()).collect();
        let code = bytecode.encode(
            handlers,
            |id| self.resolved[id].expect("every static has been resolved"),
            self.periods.of_loops,
        );
        function.period.set(self.periods.of_calls);
        function.set_linked(bytecode, code, initializers);
        self.by_entry.insert(function.entry(), function);
        Ok(())
    }
}

impl Linker<'_, '_> {
    fn resolve(&mut self, id: StaticId) -> Result<u64, LinkError> {
        let wanted = &self.front.statics()[id];
        if let Static::Global(global, _) = *wanted {
            self.initializers.extend(self.front.ir().globals[global].lazy_initializer);
        }
        if let Some(&Some(word)) = self.image.resolved.get(id) {
            return Ok(word);
        }
        let word = self.make(wanted)?;
        *self.image.resolved.entry(id) = Some(word);
        Ok(word)
    }

    fn make(&mut self, wanted: &Static) -> Result<u64, LinkError> {
        let image = &mut *self.image;
        Ok(match *wanted {
            Static::Type(ty) => ptr::from_ref(ty) as u64,
            Static::TypeId(ty) => ty.0.into(),
            Static::MapType(ty) => ptr::from_ref(MapType::of(ty)) as u64,
            Static::Function(source) => ptr::from_ref(image.function(source)) as u64,
            Static::FuncValue(source) => image.func_value(source) as u64,
            Static::Native { func, parameter_words, result_words } => {
                let name = &self.front.ir().funcs[func].name;
                (self.find_native)(name, parameter_words, result_words).ok_or(LinkError::MissingBody(func))?
            }
            Static::Selector(selector) => {
                image.selectors.push(selector);
                image.selectors.len() as u64 - 1
            }
            Static::Global(_, ty) => image.memory.variable(ty, 1)? as u64,
            Static::Room { element, count, .. } => image.memory.variable(element, count as usize)? as u64,
            Static::Counter { site, bytes } => image.memory.counter(site, bytes) as u64,
            Static::Text(ref text) => image.memory.text(text.clone()) as u64,
            Static::Data(ref data) => {
                let mut bytes = data.bytes.clone();
                for &(offset, target) in &data.pointers {
                    bytes[offset..][..WORD].copy_from_slice(&self.resolve(target)?.to_le_bytes());
                }
                self.image.memory.constant(&bytes)? as u64
            }
            Static::Zeros(size) => image.memory.zeros(size as usize)? as u64,
            Static::ZeroBase => zero_base() as u64,
            Static::SmallValues => SMALL_VALUES.as_ptr() as u64,
        })
    }
}
