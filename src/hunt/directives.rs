//! `//goesc:stack` and `//goesc:noalloc`: finds them, and tells where they do not hold.

use goesc_analysis::Ending;
use goesc_analysis::paths::{Certainty, Finding, Risk, Room, TurnKind};
use goesc_ir::{FuncId, FuncKind, SiteKind};
use goesc_syntax::ast::{Decl, File, FuncDecl};
use goesc_syntax::{Diagnostic, Pos, SourceFile, Span};
use hashbrown::HashMap;

use super::{Demand, Explanation, Hunter};

const STACK: &str = "goesc:stack";
const NOALLOC: &str = "goesc:noalloc";
const EXCEPT_GROWTH: &str = "except-growth";

/// How many failures are reported for one directive, and how many doubts.
const MOST_REPORTS: usize = 5;

const MEASURE: &str = "To be sure, measure it: call it under testing.AllocsPerRun in a test, or in a benchmark that \
    `goesc test -bench . --stats-json` records and `goesc diff --max-growth` guards.";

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
    Holds,
    /// The ways in which the promise is broken.
    Broken(Vec<Explanation>),
    /// Only a run can tell. This has the likeliest way to break it, and names the others.
    Doubted(Explanation),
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
        let findings = match promise.line {
            Some(line) => self.findings_on_line(&copies, line),
            None => Some(self.findings_in_function(&copies)),
        };
        let Some(mut findings) = findings else {
            let message = format!("misplaced //{STACK}: the line declares, allocates and calls nothing");
            return Judgement::Misplaced(Diagnostic::new(promise.span, message));
        };
        findings.retain(|finding| !(promise.allows_growth && matches!(finding.risk, Risk::Growth(_, Room::Unknown))));
        let (failures, doubts): (Vec<_>, _) = findings.into_iter().partition(|finding| promise.is_broken_by(finding));
        if !failures.is_empty() {
            let failures = one_for_each_place(failures).into_iter().take(MOST_REPORTS);
            return Judgement::Broken(failures.map(|finding| self.failure(promise, &finding)).collect());
        }
        if doubts.is_empty() { Judgement::Holds } else { Judgement::Doubted(self.doubt(promise, doubts)) }
    }

    fn findings_in_function(&mut self, copies: &[FuncId]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for &func in copies {
            if self.program.ir().funcs[func].kind == FuncKind::Declared {
                findings.extend_from_slice(&self.findings(func));
            }
        }
        findings
    }

    /// What `line` can allocate, in all `copies` of its function. `None` if it has nothing to judge.
    fn findings_on_line(&mut self, copies: &[FuncId], line: Span) -> Option<Vec<Finding>> {
        let (mut findings, mut is_empty) = (Vec::new(), true);
        for &func in copies {
            let inventory = self.inventory(func);
            let calls = inventory.calls.iter().map(|call| &call.pos).chain(&inventory.inlined_calls);
            let declarations = inventory.declarations.iter().map(|&var| &self.program.ir().vars[var].pos);
            is_empty &= !calls.chain(declarations).any(|&pos| line.contains(pos));
            let all = self.findings(func);
            let on_line = || all.iter().filter(|finding| line.contains(finding.start()));
            for finding in on_line().filter(|finding| self.is_made_for_line(finding)) {
                // A call of a library is sure by its first allocation, which needn't be the one that it returns.
                let of_call = on_line().filter(|other| other.entry.is_some() && other.entry == finding.entry);
                let certainty = of_call.map(|other| other.certainty).fold(finding.certainty, Ord::min);
                findings.push(Finding { certainty, ..finding.clone() });
            }
            // What the line itself puts on the heap counts whether or not a path reaches it.
            for allocation in inventory.allocations.values() {
                let pos = self.program.ir().sites[allocation.site].pos;
                is_empty &= !line.contains(pos);
                if line.contains(pos) && allocation.demand == Demand::Always && !allocation.is_rescued {
                    let (risk, certainty) = (Risk::Site(allocation.site), Certainty::Possibly);
                    findings.push(Finding { risk, pos, path: Vec::new(), entry: None, certainty, panics: false });
                }
            }
        }
        (!is_empty).then_some(findings)
    }

    /// Whether the object is the line's own, an inlined call's, or one that a call returns.
    fn is_made_for_line(&self, finding: &Finding) -> bool {
        let mut callees = finding.path.iter().filter_map(|turn| match turn.kind {
            TurnKind::Call { callee, is_inlined: false } => Some(callee),
            _ => None,
        });
        let is_returned = match finding.risk {
            Risk::Site(site) | Risk::Growth(site, _) => {
                callees.clone().next().is_none()
                    || self.program.cause(site).is_some_and(|cause| matches!(cause.ending, Ending::Returned(_)))
                    || self.program.ir().sites[site].kind == SiteKind::MakeChan
            }
            Risk::Native(func) | Risk::Amortized(func) => self.returns_pointers(func),
            Risk::Goroutine | Risk::Unknown(_) | Risk::UnknownArgument => false,
        };
        is_returned && callees.all(|callee| self.returns_pointers(callee))
    }

    fn returns_pointers(&self, func: FuncId) -> bool {
        let (ir, types) = (self.program.ir(), self.program.types());
        ir.funcs[func].results.iter().any(|&var| types.has_pointers(ir.vars[var].ty))
    }

    fn failure(&mut self, promise: &Promise, finding: &Finding) -> Explanation {
        let mut failure = self.report(promise, "does not hold", finding);
        if matches!(finding.risk, Risk::Unknown(_) | Risk::UnknownArgument) {
            failure.advice.push(MEASURE.to_owned());
        }
        failure
    }

    fn doubt(&mut self, promise: &Promise, findings: Vec<Finding>) -> Explanation {
        let mut findings = one_for_each_place(findings);
        findings.sort_by_key(Finding::rank);
        let mut doubt = self.report(promise, "needs a run", &findings[0]);
        for other in findings.iter().take(MOST_REPORTS).skip(1) {
            let title = self.explain_finding(other).title;
            doubt.remarks.push(format!("Also, at {}: {title}.", self.sources().location(other.place())));
        }
        if findings.len() > MOST_REPORTS {
            doubt.remarks.push(format!("There are {} such places in all.", findings.len()));
        }
        Explanation { advice: vec![MEASURE.to_owned()], ..doubt }
    }

    fn report(&mut self, promise: &Promise, verdict: &str, finding: &Finding) -> Explanation {
        let mut explanation = self.explain_finding(finding);
        let directive = if promise.line.is_some() { STACK } else { NOALLOC };
        match finding.risk {
            Risk::Growth(_, Room::Lacking) if promise.allows_growth => {
                explanation.remarks.push(format!("There is never room here, so {EXCEPT_GROWTH} does not excuse it."));
            }
            Risk::Growth(_, Room::Unknown | Room::Limited) if !promise.allows_growth => {
                explanation.remarks.push(format!("If there is always room, write //{directive} {EXCEPT_GROWTH}."));
            }
            _ => {}
        }
        let title = format!("//{directive} {verdict}: {}", explanation.title);
        Explanation { pos: promise.span.start, title, ..explanation }
    }
}

impl Promise<'_> {
    /// The user answers for every path in their own code. A library is blamed only for what it surely does.
    fn is_broken_by(&self, finding: &Finding) -> bool {
        let is_sure = finding.certainty != Certainty::Possibly;
        match finding.risk {
            _ if finding.panics => false,
            Risk::UnknownArgument => true,
            Risk::Amortized(_) => false,
            Risk::Growth(..) if self.allows_growth => is_sure,
            _ => is_sure || finding.entry.is_none(),
        }
    }
}

/// The most telling finding of each place in the user's code, in the order of the places.
fn one_for_each_place(findings: Vec<Finding>) -> Vec<Finding> {
    let mut firsts = Vec::<Finding>::new();
    let mut indexes = HashMap::new();
    for finding in findings {
        let index = *indexes.entry(finding.place()).or_insert(firsts.len());
        match firsts.get_mut(index) {
            Some(first) if finding.rank() < first.rank() => *first = finding,
            Some(_) => {}
            None => firsts.push(finding),
        }
    }
    firsts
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
