// The source pane. A file is drawn once. A choice then touches only the lines that it marks, or that were marked.

import { leaderOf, linesOf } from "page/data";
import { byId, element, fill, markChosen, reveal } from "page/dom";
import { boundary, count, perOperation, where } from "page/format";
import { moveInOrder, setStop } from "page/keyboard";
import { link, toSite } from "page/route";
import { toGroup } from "page/subjects";

/** The browser lays out a block of this many lines only when it comes into view. Its search still finds them. */
const BLOCK = 100;
/** The rest of a longer line, as generated code has, is folded away. */
const LONGEST_LINE = 1000;

/**
 * @typedef {Mark & {site: Site, tally: Tally, route: Route}} Extent
 * @typedef {{node: HTMLElement, start: number, end: number}} Piece A stretch of a line that one site covers, or none.
 * @typedef {{text: string, extents: Extent[], marks: Mark[],
 *   node: HTMLElement, code: HTMLElement, pieces: Piece[]}} Line
 */

const pane = byId("source");
moveInOrder(pane, { ArrowRight: 1, ArrowLeft: -1 });

/** @type {{run?: Run, file?: string, lines: Line[], marked: Line[], target?: Mark | null}} */
let shown = { lines: [], marked: [] };

/**
 * Underlines the `steps`, and goes to `target`.
 * @type {(run: Run, file: string, steps: Mark[], target: Mark | null) => void}
 */
export function showSource(run, file, steps, target) {
  if (shown.run !== run || shown.file !== file) drawFile(run, file);
  const marks = [...steps, ...(target ? [target] : [])].filter((mark) => mark.file === file);
  const before = shown.marked;
  shown.target = target;
  shown.marked = marks.map((mark) => shown.lines[mark.line - 1]);
  for (const line of new Set([...before, ...shown.marked])) {
    line.marks = marks.filter((mark) => shown.lines[mark.line - 1] === line);
    const fold = line.pieces.at(-1)?.end ?? 0;
    if (line.marks.some((mark) => mark.start >= fold)) drawCode(line, Infinity);
    paint(line);
  }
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
  extentsOf(run).forEach((extent) => extent.file === file && extents[extent.line - 1].push(extent));
  const lines = texts.map((text, index) => drawLine(run, text, index + 1, extents[index]));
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

/**
 * A site with inlined copies is shown where it is written, with their sum, and each copy at its call.
 * @type {(run: Run) => Extent[]}
 */
const extentsOf = (run) => run.rows.flatMap((group) => {
  const whole = { mark: group.mark, site: leaderOf(run, group), tally: group, route: toGroup(run, group) };
  const copies = group.copies
    .map((tally) => ({ tally, site: run.sites[tally.site] }))
    .filter(({ site }) => where(site) !== where(group))
    .map(({ tally, site }) => ({ mark: site.detail.mark, site, tally, route: toSite(site.id) }));
  return [whole, ...copies].flatMap(({ mark, ...rest }) => (mark ? [{ ...mark, ...rest }] : []));
});

/** @type {(run: Run, text: string, number: number, extents: Extent[]) => Line} */
function drawLine(run, text, number, extents) {
  const margin = element("span", "margin");
  if (extents.length > 0) {
    const sum = (/** @type {keyof Tally} */ field) => extents.reduce((total, { tally }) => total + tally[field], 0);
    const [heap, stack, region] = [sum("heap_objects"), sum("stack_objects"), sum("region_objects")];
    const each = perOperation(run);
    margin.append(each.count(heap || stack + region) + each.unit);
    margin.classList.toggle("on-heap", heap > 0);
    const places = Object.entries({ "on the heap": heap, "on the stack": stack, "in regions": region });
    margin.title = places.flatMap(([place, objects]) => (objects ? `${each.count(objects)} ${place}` : [])).join(", ");
  }
  const code = element("span", "code");
  const node = element("div", "row", margin, element("span", "line-number", String(number)), code);
  // A piece belongs to the narrowest site that covers it.
  extents.sort((a, b) => a.end - a.start - (b.end - b.start));
  const line = { text, extents, marks: [], node, code, pieces: [] };
  drawCode(line, LONGEST_LINE);
  return line;
}

/** @type {(line: Line, longest: number) => void} */
function drawCode(line, longest) {
  const { text, extents, code } = line;
  const last = boundary(text, Math.min(text.length, longest));
  line.pieces = cut(0, last, extents).map(([start, end]) => {
    const owner = extents.find((extent) => extent.start <= start && start < extent.end);
    const node = owner ? link(`${owner.site.id} ${start}`, owner.route, shade(owner)) : element("span", "");
    if (owner) Object.assign(node, { tabIndex: -1, title: `${owner.site.text}: ${owner.site.reason}` });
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
    paint(line);
  };
  code.append(unfold);
}

/**
 * Changes only what is inside the pieces, so that one that has the focus keeps it.
 * @type {(line: Line) => void}
 */
function paint({ text, pieces, marks }) {
  const target = marks.find((mark) => mark === shown.target);
  for (const piece of pieces) {
    piece.node.replaceChildren(...cut(piece.start, piece.end, marks).map(([start, end]) => {
      const covers = (/** @type {Mark | undefined} */ mark) => mark && mark.start <= start && start < mark.end;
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

/** @type {(extent: Extent) => string} */
function shade({ site, tally }) {
  if (tally.heap_objects > 0) return site.placement === "heap" ? "heap" : "mixed";
  return site.placement;
}
