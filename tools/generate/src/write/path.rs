//! Operands that start at a variable and go down through its structure.

use super::types::{Kind, Ty};
use super::{Variable, Writer};
use crate::tree::Role;

const TRIES: usize = 12;
const LONGEST: usize = 5;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Access {
    Read,
    Assign,
    Address,
}

pub struct AccessPath {
    /// A form, whose only holes are indices.
    pub form: String,
    pub ty: Ty,
    pub access: Access,
}

impl AccessPath {
    fn new(variable: &Variable) -> Self {
        let access = if variable.is_mutable { Access::Address } else { Access::Read };
        Self { form: variable.name.clone(), ty: variable.ty, access }
    }
}

impl Writer {
    /// Looks for a path from a local variable that ends at a type which `wanted` accepts.
    pub(super) fn find_path(&mut self, access: Access, wanted: impl Fn(Ty) -> bool) -> Option<AccessPath> {
        (0..TRIES).find_map(|_| {
            let mut path = AccessPath::new(self.random.choice(&self.scope)?);
            let mut found = Vec::new();
            for _ in 0..LONGEST {
                let next = self.step(&path);
                if path.access >= access && wanted(path.ty) {
                    found.push(path);
                }
                let Some(next) = next else { break };
                path = next;
            }
            self.random.choice(found)
        })
    }

    fn step(&mut self, path: &AccessPath) -> Option<AccessPath> {
        let AccessPath { form, ty, access } = path;
        let element = self.types.element(*ty);
        let inner = if *access == Access::Address { Access::Address } else { Access::Read };
        let is_computed = self.expression_room > 0 && self.chance(2);
        let is_variable = form.chars().all(char::is_alphanumeric);
        let (form, access) = match self.types.0[*ty].clone() {
            Kind::Pointer(_) => (format!("(*{form})"), Access::Address),
            Kind::Slice(_) if is_variable && is_computed => {
                (format!("{form}[uint($N)%uint(len({form}))]"), Access::Address)
            }
            Kind::Slice(_) if is_variable && self.chance(2) => (format!("{form}[len({form})-1]"), Access::Address),
            Kind::Slice(_) => (format!("{form}[0]"), Access::Address),
            Kind::Array(_, length) if is_computed => (format!("{form}[uint($N)%{length}]"), inner),
            Kind::Array(_, length) => (format!("{form}[{}]", self.random.usize(..length)), inner),
            Kind::Struct(_) if self.chance(10) => (format!("{form}.first()"), Access::Read),
            Kind::Struct(fields) => {
                let index = self.random.usize(..fields.len());
                return Some(AccessPath { form: format!("{form}.f{index}"), ty: fields[index], access: inner });
            }
            Kind::Map { key, .. } => (format!("{form}[{}]", self.zero_key(key)), Access::Assign),
            Kind::Channel(_) => (format!("peek({form})"), Access::Read),
            Kind::Func(_) if !self.is_leaf && !self.is_hot => (format!("{form}()"), Access::Read),
            Kind::Any(_) => (format!("{form}.(%<{element}>)"), Access::Read),
            Kind::Holder(_) if self.chance(4) => (format!("fetch[%<{element}>]({form})"), Access::Read),
            Kind::Holder(_) => (format!("{form}.get()"), Access::Read),
            _ => return None,
        };
        Some(AccessPath { form, ty: element, access })
    }

    pub(super) fn zero_key(&self, key: Ty) -> &'static str {
        if matches!(self.types.0[key], Kind::String) { "\"\"" } else { "0" }
    }

    pub(super) fn addressable(&mut self, ty: Ty) {
        self.expression_room -= 1;
        match self.find_path(Access::Address, |found| found == ty) {
            Some(path) => self.form(&path.form, ty),
            None if self.is_hot => self.form("^T", ty),
            None => self.any_form(&["^T", "(*new($T))", "[]%T{$T}[0]"], ty),
        }
        self.expression_room += 1;
    }

    /// Something to assign to. It is seldom a package variable, which would make much escape.
    pub(super) fn target(&mut self, wanted: impl Fn(Ty) -> bool + Copy) -> AccessPath {
        let local = self.find_path(Access::Assign, wanted).filter(|_| !self.chance(25));
        local.unwrap_or_else(|| {
            let ty = self.type_where(|ty, _| wanted(ty)).expect("some type is wanted");
            AccessPath { form: format!("g{ty}"), ty, access: Access::Address }
        })
    }

    /// Adds a scalar that can be reached from `variable` to the checksum.
    pub(super) fn observe(&mut self, variable: &Variable) {
        let mut path = AccessPath::new(variable);
        for _ in 0..3 * LONGEST {
            path = self.step(&path).unwrap_or(path);
        }
        self.node(Role::Statement, |writer| writer.see(&path.form, path.ty));
    }

    pub(super) fn see(&mut self, operand: &str, ty: Ty) {
        let form = match self.types.0[ty] {
            Kind::Bool => format!("see(uint64(bit({operand})))\n"),
            Kind::String => format!("seeString({operand})\n"),
            Kind::Integer { .. } => format!("see(uint64({operand}))\n"),
            Kind::Float { .. } => format!("seeFloat(float64({operand}))\n"),
            Kind::Action(element) => format!("{operand}($<{element}>)\n"),
            _ => format!("_ = {operand}\n"),
        };
        self.form(&form, ty);
    }

    /// Leaves some variables out, so that they die early.
    pub(super) fn observe_scope(&mut self, from: usize) {
        for index in from..self.scope.len() {
            if !self.chance(4) {
                self.observe(&self.scope[index].clone());
            }
        }
    }
}
