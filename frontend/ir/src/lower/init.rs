//! Initialises package variables, and orders packages (spec: Program initialization).

use std::collections::BTreeSet;

use goesc_check::{Checked, Initializer, ObjectId, PackageId};
use goesc_syntax::{Diagnostic, Span, Symbol};
use hashbrown::HashMap;

use super::{Builder, Key, LastingGlobal, Lowerer, Recipe};
use crate::{Expr, ExprKind, Func, FuncId, FuncKind, Global, Stmt};

/// A package with work to do before `main`, its own or that of what it imports.
#[derive(Default)]
struct Task {
    funcs: Vec<FuncId>,
    importers: Vec<Symbol>,
    waits_for: usize,
}

/// May give what [`Lowerer::starters`] would, without reading the package's source.
pub type KnownStarters<'k, 'a> = dyn FnMut(&mut Lowerer<'a>, PackageId) -> Checked<Option<Vec<FuncId>>> + 'k;

impl<'a> Lowerer<'a> {
    /// What a program runs, in order: each package's initialiser and `init` functions, then `main.main`.
    pub fn entry(&mut self, main: PackageId) -> Checked<Vec<FuncId>> {
        self.entry_knowing(main, &mut |_, _| Ok(None))
    }

    pub fn entry_knowing(&mut self, main: PackageId, known: &mut KnownStarters<'_, 'a>) -> Checked<Vec<FuncId>> {
        let mut funcs = self.startup(main, known)?;
        let missing = || vec![Diagnostic::new(Span::NONE, "function main is undeclared in the main package")];
        funcs.push(self.member_func(main, "main")?.ok_or_else(missing)?);
        Ok(funcs)
    }

    /// What initialises a package and all that it imports. Of those that are ready, the first by path goes next.
    fn startup(&mut self, package: PackageId, known: &mut KnownStarters<'_, 'a>) -> Checked<Vec<FuncId>> {
        self.checker.load_all_imports();
        let mut funcs: Vec<_> =
            self.checker.linked_data()?.into_iter().map(|step| self.lone_initializer(step)).collect();
        let mut tasks = HashMap::new();
        self.plan(self.checker.types.package(package).path, &mut tasks, known)?;
        let is_ready = |task: &Option<Task>| task.as_ref().is_some_and(|task| task.waits_for == 0);
        let mut ready: BTreeSet<_> = tasks.iter().filter(|(_, task)| is_ready(task)).map(|(&path, _)| path).collect();
        while let Some(path) = ready.pop_first() {
            let task = tasks.remove(&path).flatten().expect("a package is ready once");
            funcs.extend(task.funcs);
            for importer in task.importers {
                let task = tasks.get_mut(&importer).and_then(Option::as_mut).expect("an importer waits");
                task.waits_for -= 1;
                if task.waits_for == 0 {
                    ready.insert(importer);
                }
            }
        }
        Ok(funcs)
    }

    fn plan(
        &mut self,
        path: Symbol,
        tasks: &mut HashMap<Symbol, Option<Task>>,
        known: &mut KnownStarters<'_, 'a>,
    ) -> Checked<()> {
        // The place is taken at once, since a built-in package may import one of Go's that imports it.
        if tasks.try_insert(path, None).is_err() {
            return Ok(());
        }
        let (startup, mut task) = (self.checker.startup(path)?, Task::default());
        for import in startup.imports {
            self.plan(import, tasks, known)?;
            if let Some(Some(imported)) = tasks.get_mut(&import) {
                imported.importers.push(path);
                task.waits_for += 1;
            }
        }
        if startup.has_eager_work {
            let package = self.checker.import_path(path)?;
            task.funcs = known(self, package)?.map_or_else(|| self.starters(package), Ok)?;
        }
        // A package that is initialised lazily runs nothing now, but its importers wait for its turn as they do in Go.
        tasks.insert(path, (startup.takes_a_turn || task.waits_for > 0 || !task.funcs.is_empty()).then_some(task));
        Ok(())
    }

    /// A package's initialiser, if it needs one, and its `init` functions.
    pub fn starters(&mut self, package: PackageId) -> Checked<Vec<FuncId>> {
        let initializer = self.package_initializer(package)?;
        Ok(initializer.into_iter().chain(self.init_functions(package)?).collect())
    }

    /// A package's `init` functions, which get their numbers here.
    pub(super) fn init_functions(&mut self, package: PackageId) -> Checked<Vec<FuncId>> {
        let objects = self.checker.init_functions(package)?;
        let numbered = objects.into_iter().enumerate().map(|(index, object)| {
            let func = self.declared(object, None);
            self.ir.funcs[func].name = self.qualified(package, format_args!("init.{index}"));
            func
        });
        Ok(numbered.collect())
    }

    pub(super) fn package_initializer(&mut self, package: PackageId) -> Checked<Option<FuncId>> {
        let (mut order, early) = (self.checker.eager_initializers(package)?, self.checker.linked_data()?);
        order.retain(|step| early.iter().all(|data| data.targets != step.targets));
        Ok((!order.is_empty()).then(|| self.initializer(Key::Package(package), package, order)))
    }

    pub(super) fn lazy_initializer(&mut self, global: ObjectId) -> Option<FuncId> {
        let step = self.checker.initializer(global).map_err(|errors| self.errors.extend(errors)).ok()??;
        let func = self.lone_initializer(step);
        self.ir.funcs[func].traits.is_late_initializer = true;
        Some(func)
    }

    /// A function that initialises just these variables.
    pub fn lone_initializer(&mut self, step: Initializer<'a>) -> FuncId {
        let package = self.checker.object(step.targets[0]).package.expect("a variable is in a package");
        self.initializer(Key::Variable(step.targets[0]), package, vec![step])
    }

    fn initializer(&mut self, key: Key, package: PackageId, steps: Vec<Initializer<'a>>) -> FuncId {
        if let Some(&func) = self.funcs.get(&key) {
            return func;
        }
        let pos = self.checker.object(steps[0].targets[0]).pos;
        let name = self.qualified(package, "init");
        let traits = self.traits(package, Some(package), &name);
        let func = self.ir.funcs.push(Func::new(name, package, pos, FuncKind::Initializer, traits));
        self.recipes.insert(func, Recipe::Initialize(steps));
        self.remember(key, func)
    }
}

impl Builder<'_, '_> {
    pub(super) fn initialize(mut self, steps: &[Initializer]) -> Vec<Stmt> {
        let mut out = Vec::new();
        for step in steps {
            let targets: Vec<_> = step.targets.iter().map(|&object| self.initialized(object)).collect();
            let pos = targets[0].pos;
            self.assign_values(targets, std::slice::from_ref(step.value), false, pos, &mut out);
            for &object in &step.targets[..] {
                if let Some(copy) = self.first_value(object) {
                    let variable = self.initialized(object);
                    out.push(self.assign(vec![Expr::new(copy, variable.ty, pos)], vec![variable], false, pos));
                }
            }
        }
        out
    }

    /// A built-in package's variable is initialised late, when the program may have changed the exported variables that
    /// its value is made from: `log`'s output is `os.Stderr`. So those keep a copy of their first values, which is
    /// what such initialisers read. `None` if this is no such initialiser, or `object` no such variable.
    pub(super) fn first_value(&mut self, object: ObjectId) -> Option<ExprKind> {
        if !self.func().traits.is_late_initializer || !self.lowerer.checker.object(object).name.is_exported() {
            return None;
        }
        let global = self.lowerer.global(object);
        let Lowerer { first_values, lasting_globals, ir, .. } = &mut *self.lowerer;
        // Only a variable that is itself initialised late has the copy.
        ir.globals[global].lazy_initializer?;
        let copy = || ir.globals.push(Global { name: ir.globals[global].name.clone(), ..ir.globals[global] });
        let copy = *first_values.entry(global).or_insert_with(copy);
        let name = lasting_globals.get(&global).map(|&name| LastingGlobal { is_first_value: true, ..name });
        lasting_globals.extend(name.map(|name| (copy, name)));
        Some(ExprKind::Global(copy))
    }

    fn initialized(&mut self, global: ObjectId) -> Expr {
        let &goesc_check::Object { name, ty, pos, .. } = self.lowerer.checker.object(global);
        Expr::new(if name.is_blank() { ExprKind::Blank } else { self.package_variable(global, pos) }, ty, pos)
    }
}
