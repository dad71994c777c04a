// The source pane. A file is drawn once. A choice then touches only the lines that it marks, or that were marked.

import { linesOf } from "page/data";
import { byId, element, fill, markChosen, reveal } from "page/dom";
import { boundary, count } from "page/format";
import { moveInOrder, setStop } from "page/keyboard";
import { link, toSite } from "page/route";

/** The browser lays out a block of this many lines only when it comes into view. Its search still finds them. */
const BLOCK = 100;
/** The rest of a longer line, as generated code has, is folded away. */
const LONGEST_LINE = 1000;

/**
 * @typedef {{site: Site, start: number, end: number}} Extent
 * @typedef {{node: HTMLElement, start: number, end: number}} Piece A stretch of a line that one site covers, or none.
 * @typedef {{text: string, extents: Extent[], node: HTMLElement, code: HTMLElement, pieces: Piece[]}} Line
 */

const pane = byId("source");
moveInOrder(pane, { ArrowRight: 1, ArrowLeft: -1 });

/** @type {{run?: Run, file?: string, lines: Line[], marked: Line[]}} */
let shown = { lines: [], marked: [] };

/**
 * Underlines the `steps`, and goes to `target`.
 * @type {(run: Run, file: string, steps: Mark[], target: Mark | null) => void}
 */
export function showSource(run, file, steps, target) {
  if (shown.run !== run || shown.file !== file) drawFile(run, file);
  const marks = [...steps, ...(target ? [target] : [])].filter((mark) => mark.file === file);
  shown.marked.forEach((line) => paint(line, [], null));
  shown.marked = [...new Set(marks.map((mark) => mark.line))].map((number) => {
    const [line, here] = [shown.lines[number - 1], marks.filter((mark) => mark.line === number)];
    if (here.some((mark) => mark.start >= (line.pieces.at(-1)?.end ?? 0))) drawCode(line, Infinity);
    paint(line, here, target && here.includes(target) ? target : null);
    return line;
  });
  const chosen = target?.file === file ? shown.lines[target.line - 1].node : undefined;
  markChosen(pane, chosen);
  if (!chosen) return;
  if (!pane.contains(document.activeElement)) setStop(pane, chosen.querySelector("a"));
  reveal(pane, chosen.querySelector(".target") ?? chosen);
}

/** @type {(run: Run, file: string) => void} */
function drawFile(run, file) {
  const texts = linesOf(file) ?? [];
  /** @type {Extent[][]} */
  const extents = texts.map(() => []);
  for (const site of run.sites) {
    const { mark } = site.detail;
    if (mark?.file === file) extents[mark.line - 1].push({ site, start: mark.start, end: mark.end });
  }
  const lines = texts.map((text, index) => drawLine(text, index + 1, extents[index]));
  const blocks = [];
  for (let first = 0; first < lines.length; first += BLOCK) {
    const block = element("div", "block", ...lines.slice(first, first + BLOCK).map(({ node }) => node));
    block.style.setProperty("--lines", String(block.children.length));
    blocks.push(block);
  }
  const widest = lines.reduce((most, { node }) => Math.max(most, node.firstChild?.textContent?.length ?? 0), 0);
  pane.style.setProperty("--margin", `${widest}ch`);
  pane.style.setProperty("--numbers", `${String(lines.length).length}ch`);
  fill(pane, blocks);
  if (shown.file !== file) pane.scrollTop = 0;
  setStop(pane, pane.querySelector("a"));
  shown = { run, file, lines, marked: [] };
}

/** @type {(text: string, number: number, extents: Extent[]) => Line} */
function drawLine(text, number, extents) {
  /** @type {(field: "heap_objects" | "stack_objects" | "region_objects") => number} */
  const sum = (field) => extents.reduce((total, { site }) => total + site[field], 0);
  const [heap, stack, region] = [sum("heap_objects"), sum("stack_objects"), sum("region_objects")];
  const margin = element("span", heap ? "margin on-heap" : "margin", extents.length ? count(heap || stack + region) : "");
  if (extents.length) {
    margin.title = `${count(heap)} on the heap, ${count(stack)} on the stack${region ? `, ${count(region)} in regions` : ""}`;
  }
  const code = element("span", "code");
  const node = element("div", "row", margin, element("span", "line-number", String(number)), code);
  // A piece belongs to the narrowest site that covers it.
  extents.sort((a, b) => a.end - a.start - (b.end - b.start));
  const line = { text, extents, node, code, pieces: [] };
  drawCode(line, LONGEST_LINE);
  return line;
}

/** @type {(line: Line, longest: number) => void} */
function drawCode(line, longest) {
  const { text, extents, code } = line;
  const last = boundary(text, Math.min(text.length, longest));
  line.pieces = cut(0, last, extents).map(([start, end]) => {
    const site = extents.find((extent) => extent.start <= start && start < extent.end)?.site;
    const node = site ? link(`${site.id} ${start}`, toSite(site.id), shade(site)) : element("span", "");
    if (site) Object.assign(node, { tabIndex: -1, title: `${site.text}: ${site.reason}` });
    node.append(text.slice(start, end));
    return { node, start, end };
  });
  code.replaceChildren();
  line.pieces.forEach(({ node }) => code.append(node));
  if (last === text.length) return;
  const unfold = element("button", "more", `… ${count([...text.slice(last)].length)} more characters`);
  unfold.onclick = () => {
    pane.focus({ preventScroll: true });
    drawCode(line, Infinity);
    dispatchEvent(new Event("route"));
  };
  code.append(unfold);
}

/**
 * Changes only what is inside the pieces, so that one that has the focus keeps it.
 * @type {(line: Line, marks: Mark[], target: Mark | null) => void}
 */
function paint({ text, pieces }, marks, target) {
  for (const piece of pieces) {
    piece.node.replaceChildren(...cut(piece.start, piece.end, marks).map(([start, end]) => {
      const covers = (/** @type {Mark | null} */ mark) => mark && mark.start <= start && start < mark.end;
      const part = text.slice(start, end);
      return marks.some(covers) ? element("span", covers(target) ? "step target" : "step", part) : part;
    }));
  }
}

/**
 * The stretches from `start` to `end` that no end of a range divides.
 * @type {(start: number, end: number, ranges: {start: number, end: number}[]) => [number, number][]}
 */
function cut(start, end, ranges) {
  const inner = ranges.flatMap((range) => [range.start, range.end]).filter((at) => start < at && at < end);
  const cuts = [start, ...new Set(inner)].sort((a, b) => a - b);
  return cuts.map((at, index) => [at, cuts[index + 1] ?? end]);
}

/** @type {(site: Site) => string} */
function shade(site) {
  if (site.heap_objects > 0) return site.placement === "heap" ? "heap" : "mixed";
  return site.region_objects > 0 ? "region" : "stack";
}
