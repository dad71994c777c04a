//! A trace as text: a line for each step, indented by its depth, and below it what became of objects.

use goesc_vm::recording::{Call, Cell, Home, Id, Role, Row, Step, StepKind, Variable};
use hashbrown::HashMap;

use super::{Origin, Story};
use crate::report::text::{base_name, clip, counted, page, size};

/// Deeper calls are indented no further.
const DEEPEST: usize = 16;
const LONGEST_SOURCE: usize = 60;
const LONGEST_VALUE: usize = 60;

/// What has been drawn so far, as it last was.
#[derive(Default)]
struct Scene<'r> {
    calls: HashMap<Id, &'r Call>,
    cells: HashMap<Id, &'r Cell>,
}

impl Story<'_> {
    pub fn text(&self) -> String {
        let place = |step: &Step| self.places.get(&step.pos).map(|at| format!("{}:{}", base_name(&at.file), at.line));
        let place_width = self.steps.iter().filter_map(place).map(|place| place.chars().count()).max().unwrap_or(0);
        let number_width = self.steps.len().to_string().len();
        let (mut scene, mut lines, mut goroutine) = (Scene::default(), Vec::new(), 1);
        for (number, step) in (1..).zip(self.steps) {
            let before = step.call.and_then(|id| scene.calls.get(&id).copied());
            let is_changed = |cell: &&Cell| scene.cells.get(&cell.id).is_none_or(|old| old.rows != cell.rows);
            let changed = Vec::from_iter(step.cells.iter().filter(is_changed));
            let is_new_garbage =
                |cell: &&Cell| cell.is_garbage && scene.cells.get(&cell.id).is_none_or(|old| !old.is_garbage);
            let garbage = Vec::from_iter(step.cells.iter().filter(is_new_garbage).map(title));
            scene.calls.extend(step.calls.iter().map(|call| (call.id, call)));
            scene.cells.extend(step.cells.iter().map(|cell| (cell.id, cell)));
            let call = step.call.and_then(|id| scene.calls.get(&id).copied());
            if let Some(call) = call.filter(|call| std::mem::replace(&mut goroutine, call.goroutine) != call.goroutine)
            {
                lines.push(format!("goroutine {}:", call.goroutine));
            }
            let depth = call.map_or(0, |call| call.depth.min(DEEPEST) + usize::from(step.kind == StepKind::Line));
            let heading = match (step.kind, call) {
                (StepKind::End, _) | (_, None) => "end".to_owned(),
                (StepKind::Call, Some(call)) => scene.call(call),
                (StepKind::Return, Some(call)) => scene.returned(call, step),
                (StepKind::Line, Some(call)) => {
                    let source = self.places.get(&step.pos).map_or("", |place| place.source.trim());
                    clip(source, LONGEST_SOURCE) + &scene.changes(call, before, &changed)
                }
            };
            let (indent, place) = ("  ".repeat(depth), place(step).unwrap_or_default());
            lines.push(format!("{number:>number_width$}  {place:place_width$}  {indent}{heading}"));
            let garbage = (!garbage.is_empty()).then(|| format!("garbage: {}", garbage.join(", ")));
            let margin = " ".repeat(number_width + place_width + 6);
            lines.extend(self.events(step).chain(garbage).map(|event| format!("{margin}{indent}{event}")));
        }
        lines.push(self.conclusion.clone());
        page(&lines)
    }

    fn events(&self, step: &Step) -> impl Iterator<Item = String> {
        let made = step.made.iter().map(|made| {
            let Origin { text, reason, .. } = &self.origins[made.origin];
            let home = match made.home {
                Home::Heap | Home::Package => "heap",
                Home::Region => "region",
                Home::Frame => "stack",
            };
            let many = if made.objects > 1 { counted(made.objects, "object") + ", " } else { String::new() };
            format!("{home}: {} ({many}{}): {reason}", clip(text, LONGEST_SOURCE), size(made.bytes))
        });
        made.chain(step.swept.map(|swept| {
            let (collections, objects) = (counted(swept.collections, "collection"), counted(swept.objects, "object"));
            format!("swept: {objects} ({}), by {collections}", size(swept.bytes))
        }))
    }
}

/// How other values refer to it.
fn title(cell: &Cell) -> String {
    let name = if cell.name.is_empty() { &cell.ty } else { &cell.name };
    cell.number.map_or(name.clone(), |number| format!("{name}#{number}"))
}

impl Scene<'_> {
    fn call(&self, call: &Call) -> String {
        let own = call.variables.iter().filter(|variable| matches!(variable.role, Role::Local | Role::Moved));
        let arguments = Vec::from_iter(own.map(|variable| self.assignment(&variable.name, variable.cell)));
        format!("call {}({}){}", call.function, arguments.join(", "), if call.is_inlined { ", inlined" } else { "" })
    }

    fn returned(&self, call: &Call, step: &Step) -> String {
        let is_caller = |other: &&&Call| other.goroutine == call.goroutine && other.depth + 1 == call.depth;
        let callers = Vec::from_iter(&step.calls);
        let variables = callers.iter().filter(is_caller).flat_map(|caller| &caller.variables);
        let results = variables.filter(|variable| variable.role == Role::Result).map(|result| self.value(result.cell));
        format!("{} returns {}", call.function, Vec::from_iter(results).join(", ")).trim_end().to_owned()
    }

    /// The variables that the call has gained since it was as `before`, and the cells that have `changed`.
    fn changes(&self, call: &Call, before: Option<&Call>, changed: &[&Cell]) -> String {
        let is_new = |variable: &&Variable| before.is_none_or(|before| !before.variables.contains(variable));
        let new = Vec::from_iter(call.variables.iter().filter(is_new));
        let others = changed.iter().filter(|cell| new.iter().all(|variable| variable.cell != cell.id));
        let mut all = Vec::from_iter(new.iter().map(|variable| self.assignment(&variable.name, variable.cell)));
        all.extend(others.map(|cell| self.assignment(&title(cell), cell.id)));
        if all.is_empty() { String::new() } else { format!("    // {}", all.join(", ")) }
    }

    fn assignment(&self, name: &str, cell: Id) -> String {
        format!("{name} = {}", self.value(cell))
    }

    fn value(&self, id: Id) -> String {
        let text = match &self.cells[&id].rows[..] {
            [only] if only.label.is_empty() => self.row(only),
            rows => format!("{{{}}}", Vec::from_iter(rows.iter().map(|row| self.row(row))).join(" ")),
        };
        clip(&text, LONGEST_VALUE)
    }

    fn row(&self, row: &Row) -> String {
        let target =
            row.to.map(|(id, _)| format!("→{}", self.cells.get(&id).map_or("…".to_owned(), |cell| title(cell))));
        let value =
            Vec::from_iter([row.text.clone()].into_iter().chain(target).filter(|part| !part.is_empty())).join(" ");
        let colon = if row.label.is_empty() || value.is_empty() { "" } else { ":" };
        format!("{}{colon}{value}", row.label)
    }
}
