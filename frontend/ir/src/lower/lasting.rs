//! Names for the standard library's functions and variables that mean the same in every run.

use goesc_check::{Checked, LastingMember, LastingName, LastingType};
use goesc_syntax::{Id, IdVec, Symbol};
use serde::{Deserialize, Serialize};

use super::{Key, Lowerer};
use crate::{FuncId, GlobalId};

#[derive(Serialize, Deserialize)]
pub enum LastingFunc {
    Declared {
        member: LastingMember,
        type_args: Vec<LastingType>,
    },
    MethodExpression(LastingType, LastingName),
    MethodValue(LastingType, LastingName),
    /// The initialiser of the package with this path.
    Package(Symbol),
    /// The initialiser of this variable alone.
    Variable(LastingMember),
    /// Closures are numbered as they are made: first by lowering their parent, and then by inlining into it.
    Closure {
        parent: Box<LastingFunc>,
        number: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LastingGlobal {
    pub(super) member: LastingMember,
    /// It is the hidden copy of that variable's first value.
    pub(super) is_first_value: bool,
}

/// Each function's closures, among the functions that have been looked at.
#[derive(Default)]
pub(super) struct Closures {
    by_parent: IdVec<FuncId, Vec<FuncId>>,
    looked_at: usize,
}

impl Lowerer<'_> {
    pub fn lasting_func(&mut self, func: FuncId) -> Option<LastingFunc> {
        if let Some(parent) = self.ir.funcs[func].parent {
            let name = self.lasting_func(parent)?;
            let number = self.closures(parent).binary_search(&func).expect("it is among its parent's closures");
            return Some(LastingFunc::Closure { parent: Box::new(name), number });
        }
        let checker = &self.checker;
        Some(match self.keys.get(&func)? {
            Key::Declared(object, type_args) => LastingFunc::Declared {
                member: checker.lasting_member(*object)?,
                type_args: checker.lasting_types(type_args.as_deref().unwrap_or_default())?,
            },
            &Key::MethodExpression(ty, name) => {
                LastingFunc::MethodExpression(checker.lasting_type(ty)?, checker.lasting_name(name)?)
            }
            &Key::MethodValue(ty, name) => {
                LastingFunc::MethodValue(checker.lasting_type(ty)?, checker.lasting_name(name)?)
            }
            Key::Package(package) => LastingFunc::Package(checker.lasting_path(*package)?),
            Key::Variable(object) => LastingFunc::Variable(checker.lasting_member(*object)?),
        })
    }

    pub fn lasting_global(&self, global: GlobalId) -> Option<LastingGlobal> {
        self.lasting_globals.get(&global).copied()
    }

    /// The function of a name. A closure doesn't exist until its parent has been inlined into, so the caller finds that,
    /// with [`Self::closures`].
    pub fn find_func(&mut self, name: &LastingFunc) -> Checked<FuncId> {
        let func = match *name {
            LastingFunc::Declared { member, ref type_args } => {
                let (object, type_args) =
                    (self.checker.find_member_named(member)?, self.checker.find_types(type_args)?);
                if let &goesc_check::Object { name, package: Some(package), .. } = self.checker.object(object)
                    && name == "init"
                {
                    self.init_functions(package)?;
                }
                Some(self.declared(object, (!type_args.is_empty()).then_some(type_args)))
            }
            LastingFunc::MethodExpression(ref ty, name) => {
                let (ty, name) = (self.checker.find_type(ty)?, self.checker.find_name(name)?);
                self.method_expression(ty, name.into())
            }
            LastingFunc::MethodValue(ref ty, name) => {
                let (ty, name) = (self.checker.find_type(ty)?, self.checker.find_name(name)?);
                Some(self.method_value(ty, name))
            }
            LastingFunc::Package(path) => {
                let package = self.checker.import_path(path)?;
                self.package_initializer(package)?
            }
            LastingFunc::Variable(member) => {
                let object = self.checker.find_member_named(member)?;
                self.checker.initializer(object)?.map(|step| self.lone_initializer(step))
            }
            LastingFunc::Closure { .. } => None,
        };
        Ok(func.expect("the library is the one that the name was given in"))
    }

    /// Those that have been made so far, in order.
    pub fn closures(&mut self, parent: FuncId) -> &[FuncId] {
        let Closures { by_parent, looked_at } = &mut self.closures;
        for func in (std::mem::replace(looked_at, self.ir.funcs.len())..*looked_at).map(FuncId::from_index) {
            self.ir.funcs[func].parent.into_iter().for_each(|parent| by_parent.entry(parent).push(func));
        }
        by_parent.entry(parent)
    }
}
