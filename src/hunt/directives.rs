//! `//goesc:stack` and `//goesc:noalloc`: finds them, and tells where they do not hold.

use goesc_ir::{FuncId, FuncKind};
use goesc_syntax::ast::{Decl, File, FuncDecl};
use goesc_syntax::{Diagnostic, Note, Pos, SourceFile, Span};

use super::reach::Hazard;
use super::{Danger, Demand, Explanation, Forbidden, Hunter};

const STACK: &str = "goesc:stack";
const NOALLOC: &str = "goesc:noalloc";
const EXCEPT_GROWTH: &str = "except-growth";

/// How many failures are reported for one directive.
const MOST_FAILURES: usize = 5;

/// A directive, and the code that it makes a promise about.
pub struct Promise<'a> {
    /// Where the comment is.
    pub span: Span,
    pub func: &'a FuncDecl<'a>,
    /// The line that `//goesc:stack` is about.
    line: Option<Span>,
    allows_growth: bool,
}

pub enum Judgement {
    /// The function is generic, and this program has no instance of it.
    NotCompiled,
    Misplaced(Diagnostic),
    /// The ways in which the promise is broken. It holds if there are none.
    Judged(Vec<Explanation>),
}

impl<'a> Hunter<'_, 'a> {
    /// The directives in a file, and an error for each comment that fails to be one.
    pub fn promises(&self, file: &'a File<'a>) -> Vec<Result<Promise<'a>, Diagnostic>> {
        let source = self.sources().file(file.id);
        let comments = self.program.checker().parser().comments(source.span());
        let read = |&span: &Span| {
            let text = self.sources().text(span);
            let promise = match text.strip_prefix("//goesc:") {
                Some(_) => promise(file, &source, &comments, span, &text[2..]),
                None => Err(format!("this is not read as a directive: write //{}", resembled(&text)?)),
            };
            Some(promise.map_err(|message| Diagnostic::new(span, message)))
        };
        comments.iter().filter_map(read).collect()
    }

    /// `funcs` are all the user's functions that have been prepared.
    pub fn judge(&mut self, promise: &Promise, funcs: &[FuncId]) -> Judgement {
        let is_within = |&func: &FuncId| promise.func.span.contains(self.program.ir().funcs[func].pos);
        let copies: Vec<_> = funcs.iter().copied().filter(is_within).collect();
        if copies.is_empty() {
            return Judgement::NotCompiled;
        }
        let forbidden = Forbidden { results_only: promise.line.is_some(), allows_growth: promise.allows_growth };
        let hazards = match promise.line {
            Some(line) => self.hazards_on_line(&copies, line, forbidden),
            None => Some(self.hazards_in_function(&copies, forbidden)),
        };
        let Some(hazards) = hazards else {
            let message = format!("misplaced //{STACK}: the line declares, allocates and calls nothing");
            return Judgement::Misplaced(Diagnostic::new(promise.span, message));
        };
        Judgement::Judged(hazards.into_iter().take(MOST_FAILURES).map(|hazard| self.failure(promise, hazard)).collect())
    }

    fn hazards_in_function(&mut self, copies: &[FuncId], forbidden: Forbidden) -> Vec<Hazard> {
        let mut hazards = Vec::new();
        for &func in copies {
            if self.program.ir().funcs[func].kind == FuncKind::Declared {
                hazards.extend(self.hazards_in(func, forbidden));
            }
        }
        hazards
    }

    /// What `line` can allocate, in all `copies` of its function. `None` if it has nothing to judge.
    fn hazards_on_line(&mut self, copies: &[FuncId], line: Span, forbidden: Forbidden) -> Option<Vec<Hazard>> {
        let (mut hazards, mut is_empty) = (Vec::new(), true);
        for &func in copies {
            let inventory = self.inventory(func);
            let is_on_line = |pos, inlined: Option<(FuncId, Pos)>| {
                line.contains(pos) || inlined.is_some_and(|(_, call)| line.contains(call))
            };
            is_empty &= !inventory.declarations.iter().any(|&pos| line.contains(pos));
            for &allocation in inventory.allocations.values() {
                if is_on_line(self.program.ir().sites[allocation.site].pos, allocation.context.inlined) {
                    is_empty = false;
                    // An inlined callee may allocate the argument of its `panic`, which is no fault of this line.
                    let counts = !(allocation.context.panics && allocation.context.inlined.is_some());
                    let hazard = Hazard { calls: Vec::new(), danger: Danger::Site(allocation) };
                    hazards.extend((counts && forbidden.includes(allocation)).then_some(hazard));
                }
            }
            for &call in inventory.calls.iter().filter(|call| is_on_line(call.pos, call.context.inlined)) {
                is_empty = false;
                hazards.extend(self.hazards_of_call(func, call, forbidden));
            }
            is_empty &= !inventory.inlined_calls.iter().any(|&pos| line.contains(pos));
        }
        (!is_empty).then_some(hazards)
    }

    fn failure(&self, promise: &Promise, Hazard { calls, danger }: Hazard) -> Explanation {
        let at = |pos, title: String, step: &str| {
            let mut explanation = Explanation { pos, title, ..Explanation::default() };
            self.add_step(&mut explanation, pos, step.to_owned());
            explanation
        };
        let unseen = "what this runs is not known until run time";
        let mut failure = match danger {
            Danger::Site(allocation) => self.explain(allocation),
            Danger::Library(entry) => self.explain_library_call(entry),
            Danger::Goroutine(pos) => at(pos, "a go statement allocates".to_owned(), "a goroutine is made"),
            Danger::Unknown(pos, Some(method)) => {
                at(pos, format!("the interface method {method} may allocate"), unseen)
            }
            Danger::Unknown(pos, None) => at(pos, "a func value may allocate".to_owned(), unseen),
            Danger::UnknownInLibrary(entry) => {
                at(entry.pos, format!("{} calls code that may allocate", self.name(entry.callee)), unseen)
            }
        };
        let call = |&(func, pos): &(FuncId, Pos)| {
            Some(Note { message: format!("{} is called", self.name(func)), span: self.head(pos)? })
        };
        failure.steps.splice(0..0, calls.iter().filter_map(call));
        let directive = if promise.line.is_some() { STACK } else { NOALLOC };
        if matches!(danger, Danger::Site(allocation) if allocation.demand == Demand::Growth) {
            failure.remarks.push(format!("If there is always room, write //{directive} {EXCEPT_GROWTH}."));
        }
        let title = format!("//{directive} does not hold: {}", failure.title);
        Explanation { pos: promise.span.start, title, ..failure }
    }
}

/// `text` is the comment after its `//`.
fn promise<'a>(
    file: &File<'a>,
    source: &SourceFile,
    comments: &[Span],
    span: Span,
    text: &str,
) -> Result<Promise<'a>, String> {
    let mut words = text.split_whitespace().take_while(|word| !word.starts_with("//"));
    let name = words.next().unwrap_or_default();
    if name != STACK && name != NOALLOC {
        let meant =
            resembled(&format!("//{text}")).map_or(format!("//{STACK} or //{NOALLOC}"), |name| format!("//{name}"));
        return Err(format!("unknown directive //{name}: write {meant}"));
    }
    let allows_growth = match words.collect::<Vec<_>>()[..] {
        [] => false,
        [EXCEPT_GROWTH] => true,
        _ => return Err(format!("only {EXCEPT_GROWTH}, or another // comment, may follow //{name}")),
    };
    let own_line = line_at(source, span.start);
    let is_alone = source.bytes()[source.range(Span::new(own_line.start, span.start))].trim_ascii().is_empty();
    let line = if is_alone { line_at(source, next_code(source, comments, span.end)) } else { own_line };
    let mut funcs = file.decls.iter().filter_map(|decl| if let Decl::Func(func) = decl { Some(*func) } else { None });
    let func = if name == STACK {
        funcs.find(|func| func.span.contains(span.start) || (!is_alone && line.contains(func.span.start)))
    } else {
        funcs.find(|func| line.contains(func.span.start))
    };
    let func = func.filter(|func| func.body.is_some()).ok_or(match name {
        STACK => format!("misplaced //{STACK}: it belongs on a line inside a function"),
        _ => format!("misplaced //{NOALLOC}: it belongs on the line above a function's declaration"),
    })?;
    Ok(Promise { span, func, line: (name == STACK).then_some(line), allows_growth })
}

fn line_at(source: &SourceFile, pos: Pos) -> Span {
    source.line_span(source.physical_location(pos).line).unwrap_or(pos.into())
}

/// The first position from `pos` on that is neither white space nor in a comment.
fn next_code(source: &SourceFile, comments: &[Span], mut pos: Pos) -> Pos {
    loop {
        let rest = &source.bytes()[source.offset(pos)..];
        pos = pos.plus(rest.len() - rest.trim_ascii_start().len());
        match comments.binary_search_by_key(&pos, |comment| comment.start) {
            Ok(index) => pos = comments[index].end,
            Err(_) => return pos,
        }
    }
}

/// The directive that a comment was probably meant to be. Prose that merely mentions one has more words.
fn resembled(comment: &str) -> Option<&'static str> {
    let text = comment.trim_matches(['/', '*', '\r']).trim().trim_end_matches(EXCEPT_GROWTH).to_lowercase();
    let is_quoted = comment.get(2..).is_some_and(|rest| rest.trim_start().starts_with("//"));
    if is_quoted || text.split_whitespace().count() > 2 {
        return None;
    }
    let text = text.replace(char::is_whitespace, "").replacen("go:", "goesc:", 1);
    [STACK, NOALLOC].into_iter().find(|name| strsim::osa_distance(&text, name) <= 2)
}
