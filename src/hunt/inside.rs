//! Finds the way from a call of a library function to what that allocates.
//!
//! A run's call stacks show that exactly. Without them, the likeliest of the paths that the call can take with its
//! arguments are shown.

use std::cmp::Reverse;

use goesc_analysis::paths::Finding;
use goesc_syntax::{FileId, Note, Pos};
use hashbrown::HashSet;

use super::explanation::Culprit;
use super::measured::LibraryFrame;
use super::{Explanation, Hunter, LibraryCall, short_name};

const MOST_SITES: usize = 3;
const EXTRA_TURNS: usize = 2;

/// A measured place is shown if it made at least one in so many of the call's objects.
const NOTABLE: u64 = 20;

impl Hunter<'_, '_> {
    /// Explains what a library function allocates for the call at `pos`. `name` is as a stack trace shows it.
    pub fn explain_library(&mut self, name: &str, pos: Pos) -> Explanation {
        let funcs = &self.program.ir().funcs;
        match funcs.ids().find(|&func| funcs[func].name == name) {
            Some(callee) => self.explain_library_call(LibraryCall { callee, pos }),
            None => self.without_way(name, pos),
        }
    }

    pub fn explain_library_call(&mut self, LibraryCall { callee, pos }: LibraryCall) -> Explanation {
        let mut explanation = self.without_way(&self.program.ir().funcs[callee].name, pos);
        if let [steps, others @ ..] = &self.measured_ways(pos)[..] {
            explanation.title = format!("{} allocated in the run", self.name(callee));
            explanation.steps.truncate(1);
            explanation.steps.iter_mut().for_each(|call| call.message = format!("{} is called", self.name(callee)));
            explanation.steps.extend(steps.iter().cloned());
            explanation.other_routes = others.to_vec();
            return explanation.tidy();
        }
        if let [first, others @ ..] = &self.likeliest_under(pos)[..] {
            let Explanation { title, steps, .. } = self.explain_finding(first);
            let call = self.head(pos);
            let from_call = |steps: Vec<Note>| Vec::from_iter(steps.into_iter().skip_while(|it| Some(it.span) != call));
            let other_routes = others.iter().map(|other| from_call(self.explain_finding(other).steps));
            explanation.other_routes = other_routes.map(|steps| steps.into_iter().skip(1).collect()).collect();
            // In a built-in package, every path ends at the call.
            explanation.other_routes.retain(|steps: &Vec<Note>| steps.iter().any(|step| Some(step.span) != call));
            (explanation.title, explanation.steps) = (title, from_call(steps));
        }
        explanation.tidy()
    }

    /// All that can be said of a function whose source can't be shown.
    fn without_way(&self, name: &str, pos: Pos) -> Explanation {
        let mut explanation = Explanation {
            pos,
            title: format!("{} can allocate, in code that is built in or is chosen at run time", short_name(name)),
            advice: Vec::from_iter(self.for_library(name, pos)),
            culprit: Some(Culprit::Call(pos)),
            ..Explanation::default()
        };
        self.add_step(&mut explanation, pos, format!("what {} allocates is counted at this call", short_name(name)));
        explanation
    }

    /// The stacks under which the call at `pos` made most of its objects.
    fn measured_ways(&mut self, pos: Pos) -> Vec<Vec<Note>> {
        let Some(measured) = self.measured(pos) else { return Vec::new() };
        // Each place that allocates is shown with its heaviest stack.
        let (all, mut stacks, mut places) =
            (measured.objects, measured.stacks.clone(), Vec::<(Vec<LibraryFrame>, u64)>::new());
        stacks.sort_by_key(|&(_, objects)| Reverse(objects));
        for (frames, objects) in stacks {
            match places.iter_mut().find(|(known, _)| known.last() == frames.last()) {
                Some((_, sum)) => *sum = sum.saturating_add(objects),
                None => places.push((frames, objects)),
            }
        }
        places.sort_by_key(|&(_, objects)| Reverse(objects));
        places.retain(|&(_, objects)| objects >= all / NOTABLE);
        let way = |(frames, objects): (Vec<LibraryFrame>, u64)| {
            let mut steps = Vec::new();
            for (index, frame) in frames.iter().enumerate() {
                let message = frames
                    .get(index + 1)
                    .map_or("it allocates".to_owned(), |next| format!("{} is called", short_name(&next.function)));
                steps.extend(self.position_of(frame).and_then(|pos| self.head(pos)).map(|span| Note { message, span }));
            }
            steps.last_mut()?.message +=
                &format!(": {:.0}% of the call's objects", 100.0 * objects as f64 / all as f64);
            Some(steps)
        };
        places.into_iter().take(MOST_SITES).filter_map(way).collect()
    }

    /// The analysis may not have needed the frame's package, so this loads imports until it has the file.
    fn position_of(&mut self, frame: &LibraryFrame) -> Option<Pos> {
        let sources = self.sources();
        let find = || {
            let mut files = (0..=sources.file_at(Pos(u32::MAX))?.0).rev().map(|id| sources.file(FileId(id)));
            files.find(|file| file.name.as_str().trim_start_matches("./") == frame.file)
        };
        let (mut packages, mut next) = (vec![self.program.root()], 0);
        let file = loop {
            if let Some(file) = find() {
                break file;
            }
            let imports = self.program.checker_mut().imports(*packages.get(next).filter(|_| frame.line > 0)?).ok()?;
            let new = Vec::from_iter(imports.into_iter().filter(|import| !packages.contains(import)));
            packages.extend(new);
            next += 1;
        };
        let line = file.line_span(frame.line)?;
        Some(line.start.plus(frame.column.saturating_sub(1).min(line.end.0 - line.start.0) as usize))
    }

    /// The places at which the call at `pos` can allocate. Left out are those that take many more turns than the first,
    /// and, beside a real allocation, the pools and buffers that are mostly reused.
    fn likeliest_under(&mut self, pos: Pos) -> Vec<Finding> {
        let mut findings =
            Vec::from_iter(self.funcs_around(pos).into_iter().flat_map(|func| self.allocations_under(func, pos)));
        findings.sort_by_key(Finding::rank);
        let Some(first) = findings.first().cloned() else { return findings };
        let mut lines = HashSet::new();
        findings.retain(|finding| {
            let at = self.sources().location(finding.pos);
            finding.path.len() <= first.path.len() + EXTRA_TURNS
                && finding.is_reused() <= first.is_reused()
                && lines.insert((at.file, at.line))
        });
        findings.truncate(MOST_SITES);
        findings
    }
}
