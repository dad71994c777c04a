//! `goesc explain --json`, and what explanations take from a run's statistics.

use goesc_syntax::{Note, Pos, SourceMap};
use serde::Serialize;

use super::stats::{Frame, Position, Row, Stats, file_name};
use crate::hunt::measured::{LibraryFrame, Lifetime, Measured, Measurements};
use crate::hunt::{Edit, Explanation};

#[derive(Serialize)]
struct Entry<'e> {
    #[serde(flatten)]
    position: Position,
    title: &'e str,
    routes: Vec<Vec<Step<'e>>>,
    edits: &'e [Edit],
    advice: &'e [String],
    notes: &'e [String],
}

#[derive(Serialize)]
struct Step<'e> {
    #[serde(flatten)]
    position: Position,
    words: &'e str,
}

pub fn json<'e>(explanations: &'e [Explanation], sources: &SourceMap) -> String {
    let position = |pos: Pos| {
        let at = sources.location(pos);
        Position { file: file_name(at.file), line: at.line, column: at.column }
    };
    let step = |step: &'e Note| Step { position: position(step.span.start), words: &step.message };
    let entry = |it: &'e Explanation| Entry {
        position: position(it.pos),
        title: &it.title,
        routes: it.routes().filter(|steps| !steps.is_empty()).map(|steps| steps.iter().map(step).collect()).collect(),
        edits: &it.edits,
        advice: &it.advice,
        notes: &it.remarks,
    };
    serde_json::to_string_pretty(&Vec::from_iter(explanations.iter().map(entry))).expect("it is plain data") + "\n"
}

pub fn measurements(stats: &Stats) -> Measurements {
    fn entry<'m>(measurements: &'m mut Measurements, row: &Row) -> &'m mut Measured {
        let (Position { file, line, column }, source) = row.site.written();
        measurements.entry(file, *line, *column, source)
    }
    let mut measurements = Measurements::default();
    for row in &stats.sites {
        let measured = entry(&mut measurements, row);
        // Of a site's inlined copies, the one that allocates most comes first.
        if measured.objects == 0 {
            measured.lifetime = row.lifetime.as_ref().filter(|it| it.watched > 0).map(|it| match &it.dies_in {
                Some(function) if *function == row.site.function => Lifetime::OwnCall,
                Some(function) => Lifetime::Caller(function.clone()),
                None => Lifetime::LivesOn,
            });
        }
        measured.objects = measured.objects.saturating_add(row.counts.heap_objects);
        measured.bytes = measured.bytes.saturating_add(row.counts.heap_bytes);
    }
    for stack in stats.stacks.iter().filter(|stack| stats.sites[stack.site].site.inside.is_some()) {
        let frame = |Frame { function, position: Position { file, line, column }, .. }: &Frame| LibraryFrame {
            function: function.clone(),
            file: file.clone(),
            line: *line,
            column: *column,
        };
        let mut frames: Vec<_> = stats.frames_of(stack).take_while(|frame| !frame.own).map(frame).collect();
        frames.reverse();
        entry(&mut measurements, &stats.sites[stack.site]).stacks.push((frames, stack.heap_objects));
    }
    measurements
}
