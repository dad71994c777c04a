//! Lowering: turns checked syntax into the IR, one function at a time and only when asked.
//!
//! Needs: user packages that the checker accepted. A library body is checked here, just before it is lowered.
//! Ensures: what [`crate::Ir`] promises. A function that a body mentions has an id and a signature, and stays
//! [`Body::Pending`] until it is asked for itself.
//! Method: one walk over the syntax. A generic function is walked once for each list of type arguments, which replace
//! the type parameters in every type that the checker recorded.
//! Ends because: the checker refuses instantiations that grow without end.

mod assign;
mod builder;
mod builtin;
mod call;
mod closure;
mod composite;
mod convert;
mod declare;
mod expr;
mod init;
mod instances;
mod lasting;
mod loops;
mod range_func;
mod stmt;
mod switch;
mod wrapper;

use std::rc::Rc;

use goesc_check::{
    Checked, Checker, Initializer, Method, Name, ObjectId, ObjectKind, PackageId, Text, TypeId, TypeList,
};
use goesc_syntax::Diagnostic;
use hashbrown::HashMap;

use crate::{Body, FuncId, GlobalId, Ir, MethodName};
use builder::Builder;
pub use init::KnownStarters;
pub use lasting::{LastingFunc, LastingGlobal};

/// Sixty generic functions that each call the next with two types would need more instances than any memory holds.
const MAX_INSTANCES: usize = 100_000;

pub struct Lowerer<'a> {
    pub checker: Checker<'a>,
    pub ir: Ir,
    /// How to make each body that is pending.
    recipes: HashMap<FuncId, Recipe<'a>>,
    funcs: HashMap<Key, FuncId>,
    /// The key that each function was made for.
    keys: HashMap<FuncId, Key>,
    closures: lasting::Closures,
    globals: HashMap<ObjectId, GlobalId>,
    lasting_globals: HashMap<GlobalId, LastingGlobal>,
    /// Whether only generic code has asked for an instance, with type arguments derived from its own.
    derived: HashMap<FuncId, bool>,
    /// The long string constants, by the address of the checker's text, which is kept so that no other gets that address.
    long_strings: HashMap<*const [u8], (Text, Rc<[u8]>)>,
    /// For an exported variable of a built-in package, the hidden one that keeps its first value.
    first_values: HashMap<GlobalId, GlobalId>,
    /// Faults in library code, met while lowering the current function.
    errors: Vec<Diagnostic>,
    instances: usize,
}

/// What makes a function the same as one that exists.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Declared(ObjectId, Option<TypeList>),
    MethodExpression(TypeId, Name),
    MethodValue(TypeId, Name),
    Package(PackageId),
    /// The initialiser, apart from its package's, whose first target this is.
    Variable(ObjectId),
}

#[derive(Clone)]
enum Recipe<'a> {
    Declared(ObjectId),
    /// Calls the method on the capture, if there is one, or else on the first parameter.
    Forward(Method),
    /// Passes its parameters to this instance.
    Enter(FuncId),
    Initialize(Vec<Initializer<'a>>),
}

impl<'a> Lowerer<'a> {
    pub fn new(checker: Checker<'a>) -> Self {
        let (ir, recipes, funcs, globals, derived, long_strings, first_values, errors) = Default::default();
        let (keys, closures, lasting_globals) = Default::default();
        Self {
            checker,
            ir,
            recipes,
            funcs,
            keys,
            closures,
            globals,
            lasting_globals,
            derived,
            long_strings,
            first_values,
            errors,
            instances: 0,
        }
    }

    fn remember(&mut self, key: Key, func: FuncId) -> FuncId {
        self.keys.entry(func).or_insert_with(|| key.clone());
        self.funcs.insert(key, func);
        func
    }

    /// Gives a pending function its body, and makes the closures in it. After an error it is still pending.
    pub fn lower(&mut self, func: FuncId) -> Checked<()> {
        let Some(recipe) = self.recipes.get(&func).cloned() else { return Ok(()) };
        if self.instances > MAX_INSTANCES && self.ir.funcs[func].instance {
            let message = format!("generic functions need more than {MAX_INSTANCES} instances");
            return Err(vec![Diagnostic::new(self.ir.funcs[func].pos, message)]);
        }
        let body = match recipe {
            Recipe::Declared(object) => {
                let block = self.checker.check_body(object)?.expect("a function without a body isn't pending");
                Builder::new(self, func).declared_body(object, block)
            }
            Recipe::Forward(method) => Builder::new(self, func).forward(&method),
            Recipe::Enter(instance) => Builder::new(self, func).enter(instance),
            Recipe::Initialize(initializers) => Builder::new(self, func).initialize(&initializers),
        };
        if !self.errors.is_empty() {
            return Err(std::mem::take(&mut self.errors));
        }
        self.recipes.remove(&func);
        self.ir.funcs[func].body = Body::Go(body);
        Ok(())
    }

    /// The variable initialiser of a package that was checked whole, if it needs one, then its functions and methods
    /// that aren't generic or blank, in source order.
    pub fn package_funcs(&mut self, package: PackageId) -> Checked<Vec<FuncId>> {
        let mut funcs = Vec::from_iter(self.package_initializer(package)?);
        self.init_functions(package)?;
        for object in self.checker.functions(package) {
            if self.checker.func(object).type_params.is_empty() && !self.checker.object(object).name.is_blank() {
                funcs.push(self.declared(object, None));
            }
        }
        Ok(funcs)
    }

    /// All of a library that code elsewhere may call and that isn't generic: its functions, the initialisers that wait for
    /// a use, and the methods of its types as interfaces call them.
    pub fn library_funcs(&mut self, package: PackageId) -> Checked<Vec<FuncId>> {
        let mut funcs = Vec::new();
        for member in self.checker.members(package) {
            if self.checker.object(member).name.is_blank() || self.checker.is_generic(member)? {
                continue;
            }
            match self.checker.object(member).kind {
                ObjectKind::Func => funcs.push(self.declared(member, None)),
                ObjectKind::Global => {
                    let global = self.global(member);
                    funcs.extend(self.ir.globals[global].lazy_initializer);
                }
                ObjectKind::Type => {
                    let pointer = self.checker.types.pointer(self.checker.object(member).ty);
                    for ty in [self.checker.object(member).ty, pointer] {
                        let methods = self.checker.method_set(ty);
                        funcs.extend(methods.iter().filter_map(|method| self.method(ty, method.name.into())));
                    }
                }
                _ => {}
            }
        }
        Ok(funcs)
    }

    /// A package-level function that isn't generic, exported or not.
    pub fn library_func(&mut self, path: &str, name: &str) -> Checked<Option<FuncId>> {
        let package = self.checker.import(path)?;
        self.member_func(package, name)
    }

    fn member_func(&mut self, package: PackageId, name: &str) -> Checked<Option<FuncId>> {
        let object = self.checker.member(package, name)?.filter(|&object| {
            matches!(self.checker.object(object).kind, ObjectKind::Func)
                && self.checker.func(object).type_params.is_empty()
        });
        Ok(object.map(|object| self.declared(object, None)))
    }

    /// A long constant is copied once, however often it is named.
    fn shared_string(&mut self, text: &Text) -> Rc<[u8]> {
        const LONG: usize = 256;
        let bytes = text.bytes();
        match bytes.len() < LONG {
            true => bytes.into(),
            false => self.long_strings.entry(bytes).or_insert_with(|| (text.clone(), bytes.into())).1.clone(),
        }
    }

    /// A method of the dynamic type `ty`, as a function whose first parameter is an interface's data word.
    pub fn method(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        if self.checker.types.is_pointer_shaped(ty) {
            return self.method_expression(ty, name);
        }
        self.checker.find_method(ty, name.into())?;
        let pointer = self.checker.types.pointer(ty);
        self.method_expression(pointer, name)
    }
}
