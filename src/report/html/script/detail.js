// The pane that explains what is chosen, step by step.

import { linesOf } from "page/data";
import { all, byId, element, fill, markChosen, place, prose, reveal } from "page/dom";
import { boundary, count } from "page/format";
import { link } from "page/route";

/** How much of a line is quoted on each side of a step, and of the step itself. */
const [BEFORE, MARKED, AFTER] = [80, 160, 80];
const MOST_RELATED = 20;

/** @type {(subject: Subject) => void} */
export function drawDetail({ title, facts, steps, otherRoutes, advice, edits, remarks, related }) {
  fill(byId("detail"), [
    element("h2", "", title),
    ...facts.map((text) => element("p", "fact", text)),
    element("ol", "", ...steps.map(drawStep)),
    ...(otherRoutes ?? []).flatMap((route) => [
      element("p", "fact", route.heading),
      element("ul", "route", ...route.steps.map(drawSideStep)),
    ]),
    ...(edits ?? []).map(drawEdit),
    ...advice.map((text) => element("p", "advice", ...prose(text))),
    ...remarks.map((text) => element("p", "remark", ...prose(text))),
    ...(related ?? []).filter(({ links }) => links.length > 0).flatMap(drawRelated),
  ]);
  byId("detail").scrollTop = 0;
}

/**
 * Steps are numbered from 1.
 * @type {(step: number) => void}
 */
export function chooseStep(step) {
  const chosen = all(byId("detail"), "ol > li")[step - 1];
  markChosen(byId("detail"), chosen);
  if (chosen) reveal(byId("detail"), chosen);
}

/** @type {(step: Step, index: number) => HTMLElement} */
function drawStep({ mark, words }, index) {
  if (!mark) return element("li", "", ...prose(words));
  const route = { step: String(index + 1), file: undefined };
  return element("li", "", link(`step ${index}`, route, "", ...prose(words), " ", place(mark), quote(mark)));
}

/** @type {(step: Step) => HTMLElement} */
function drawSideStep({ mark, words }) {
  return element("li", "", ...prose(words), ...(mark ? [" ", place(mark), quote(mark)] : []));
}

/** @type {(edit: Edit) => HTMLElement} */
function drawEdit({ summary, conditions, diff }) {
  /** @type {(line: string) => HTMLElement} */
  const drawLine = (line) => element("div", line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "", line);
  return element(
    "div",
    "edit",
    element("p", "", ...prose(summary)),
    ...conditions.map((text) => element("p", "", "Make sure: ", ...prose(text))),
    element("pre", "", ...diff.trimEnd().split(/\r?\n/).map(drawLine)),
  );
}

/** @type {(mark: Mark) => HTMLElement} */
function quote({ file, line, start, end }) {
  const text = linesOf(file)?.[line - 1] ?? "";
  const indentation = Math.min(text.length - text.trimStart().length, start);
  const from = boundary(text, Math.max(start - BEFORE, indentation));
  const until = boundary(text, Math.min(end, start + MARKED));
  const to = until < end ? until : boundary(text, end + AFTER);
  const before = (from > indentation ? "…" : "") + text.slice(from, start);
  const after = text.slice(until, to) + (to < text.length ? "…" : "");
  return element("div", "code", before, element("span", "step", text.slice(start, until)), after);
}

/** @type {(related: Related) => HTMLElement[]} */
function drawRelated({ heading, links }) {
  const [listed, left] = [links.slice(0, MOST_RELATED), links.length - MOST_RELATED];
  const items = listed.map(({ words, route }) => element("li", "", link(words, route, "", words)));
  if (left > 0) items.push(element("li", "remark", `and ${count(left)} more`));
  return [element("h3", "", heading), element("ul", "", ...items)];
}
