// @ts-check
"use strict";

/**
 * @typedef {{file: string, line: number, column: number}} Place
 * @typedef {Place & {text: string, type: string, placement: string, reason: string,
 *   heap_objects: number, heap_bytes: number, stack_objects: number}} Site
 * @typedef {Place & {type: string, objects: number, bytes: number}} Live
 * @typedef {{at_ns: number, pause_ns: number, bytes_before: number, bytes_after: number}} Collection
 * @typedef {{escape: string, ending: string, portable: string[], wall_ns: number, heap: {peak_bytes: number, final_bytes: number},
 *   gc: {cycles: number, collections: Collection[]}, sites: Site[], live: Live[]}} Stats
 * @typedef {{file: string, line: number, start: number, end: number}} Mark
 * @typedef {{mark: Mark | null, title: string, steps: [Mark, string][], remarks: string[], advice: string[]}} Detail
 * @typedef {{stats: Stats, details: Detail[]}} Run
 * @typedef {{title: string, files: Record<string, string[]>, runs: Run[]}} Page
 * @typedef {{name: string, key: (site: Site) => number | string, show?: (site: Site) => string}} Column
 */

const MOST_LIVE_ROWS = 20;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{page: Page, totals: string[][]}} */
const { page, totals } = JSON.parse(byId("data").textContent ?? "");

/** @type {(number: number) => string} */
const count = (number) => number.toLocaleString("en-US");

/** @type {(bytes: number) => string} */
function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/** @type {(nanoseconds: number) => string} */
const time = (nanoseconds) =>
  nanoseconds < 1e9 ? `${(nanoseconds / 1e6).toFixed(1)}ms` : `${(nanoseconds / 1e9).toFixed(1)}s`;

/** @type {(place: {file: string, line: number}) => string} */
const where = (place) => `${place.file}:${place.line}`;

/** @type {Column[]} */
const COLUMNS = [
  { name: "objects", key: (site) => site.heap_objects, show: (site) => count(site.heap_objects) },
  { name: "bytes", key: (site) => site.heap_bytes, show: (site) => size(site.heap_bytes) },
  { name: "on stack", key: (site) => site.stack_objects, show: (site) => count(site.stack_objects) },
  { name: "site", key: where },
  { name: "what", key: (site) => site.text },
  { name: "why", key: (site) => site.reason },
  { name: "type", key: (site) => site.type },
];

const state = {
  run: page.runs.find((run) => run.stats.escape === "go") ?? page.runs[0],
  site: 0,
  file: Object.keys(page.files)[0],
  column: COLUMNS[0],
  descending: true,
};

/**
 * A string among the children becomes a text node, so it can never be markup.
 * @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement}
 */
function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...children);
  return node;
}

/**
 * Sets what is between backquotes as code.
 * @type {(text: string) => (Node | string)[]}
 */
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

/** @type {(parent: Element, children: Node[]) => void} */
function fill(parent, children) {
  // Spreading a long list into one call would overflow the stack.
  const fragment = document.createDocumentFragment();
  children.forEach((child) => fragment.append(child));
  parent.replaceChildren(fragment);
}

/** @type {(node: HTMLElement, action: () => void) => HTMLElement} */
function clickable(node, action) {
  node.tabIndex = 0;
  node.onclick = action;
  node.onkeydown = (event) => {
    if (event.key === "Enter" && node.tagName !== "BUTTON") action();
  };
  return node;
}

/** @type {(site: Site) => string} */
const shade = (site) => (site.heap_objects === 0 ? "stack" : site.placement === "heap" ? "heap" : "mixed");

/** @type {(a: Site, b: Site) => boolean} */
const isSameSite = (a, b) => where(a) === where(b) && a.column === b.column && a.text === b.text;

/** @type {(run: Run) => void} */
function showRun(run) {
  const chosen = state.run.stats.sites[state.site];
  state.run = run;
  fill(byId("modes"), page.runs.map((other) => {
    const button = clickable(element("button", "", `--escape=${other.stats.escape}`), () => showRun(other));
    button.ariaPressed = String(other === run);
    return button;
  }));
  const { ending, portable } = run.stats;
  byId("portable").textContent = portable.length ? `In place of assembly, portable files ran in ${portable.join(", ")}.` : "";
  byId("ending").textContent = ending === "exited" ? "" : `The run ${ending === "crashed" ? "" : "was "}${ending}.`;
  showSites();
  showChart();
  showLive();
  choose(Math.max(run.stats.sites.findIndex((site) => chosen && isSameSite(site, chosen)), 0));
}

/** @type {() => void} */
function showSites() {
  const { column, descending } = state;
  const order = new Intl.Collator("en", { numeric: true });
  const sorted = state.run.stats.sites.map((site, index) => ({ site, index, key: String(column.key(site)) }));
  sorted.sort((a, b) => order.compare(a.key, b.key) * (descending ? -1 : 1));
  const headings = COLUMNS.map((other) => {
    const button = clickable(element("button", "", other.name), () => {
      state.descending = other === column ? !descending : Boolean(other.show);
      state.column = other;
      showSites();
    });
    const heading = element("th", other.show ? "number" : "", button);
    if (other === column) heading.ariaSort = descending ? "descending" : "ascending";
    return heading;
  });
  const body = element("tbody", "");
  fill(body, sorted.map(({ site, index }) => {
    const cells = COLUMNS.map(({ key, show }) => element("td", show ? "number" : "", String((show ?? key)(site))));
    cells.forEach((cell) => (cell.title = cell.textContent ?? ""));
    const row = clickable(element("tr", index === state.site ? "chosen" : "", ...cells), () => choose(index));
    row.dataset.site = String(index);
    return row;
  }));
  fill(byId("sites"), [element("thead", "", element("tr", "", ...headings)), body]);
}

/** @type {(index: number, stays?: boolean) => void} */
function choose(index, stays = false) {
  state.site = index;
  byId("sites").querySelector(".chosen")?.classList.remove("chosen");
  byId("sites").querySelector(`[data-site="${index}"]`)?.classList.add("chosen");
  showDetail();
  showSource(stays ? null : state.run.details[index]?.mark);
}

/** @type {() => void} */
function showDetail() {
  const [site, detail] = [state.run.stats.sites[state.site], state.run.details[state.site]];
  if (!site) return fill(byId("detail"), [element("h2", "", "Nothing was allocated.")]);
  const steps = detail.steps.map(([mark, words]) => {
    const characters = Array.from(page.files[mark.file][mark.line - 1]);
    const [before, marked, after] = [[0, mark.start], [mark.start, mark.end], [mark.end]].map((ends) =>
      characters.slice(...ends).join(""));
    const code = element("div", "code", before.trimStart(), element("span", "step", marked), after);
    const step = element("li", "", ...prose(words), " ", element("span", "place", where(mark)), code);
    return clickable(step, () => showSource(mark));
  });
  const twin = (/** @type {Run} */ run) => run.stats.sites.find((other) => isSameSite(other, site));
  const byMode = page.runs.map((run) => `${count(twin(run)?.heap_objects ?? 0)} in ${run.stats.escape}`);
  const remarks = [...(page.runs.length > 1 ? [`Heap objects: ${byMode.join(", ")}.`] : []), ...detail.remarks];
  fill(byId("detail"), [
    element("h2", "", detail.title),
    element("ol", "", ...steps),
    ...detail.advice.map((text) => element("p", "advice", ...prose(text))),
    ...remarks.map((text) => element("p", "remark", ...prose(text))),
  ]);
}

/** @type {(target: Mark | null | undefined) => void} */
function showSource(target) {
  state.file = target?.file ?? state.file;
  /** @type {HTMLSelectElement} */ (byId("file")).value = state.file;
  const { stats, details } = state.run;
  /** @type {Map<number, {mark: Mark, index: number}[]>} */
  const byLine = new Map();
  details.forEach(({ mark }, index) => {
    if (mark?.file === state.file) byLine.set(mark.line, [...(byLine.get(mark.line) ?? []), { mark, index }]);
  });
  const steps = (details[state.site]?.steps ?? []).map(([mark]) => mark).filter((mark) => mark.file === state.file);
  const chosen = details[state.site]?.mark;
  const rows = page.files[state.file].map((text, offset) => {
    const line = offset + 1;
    const here = byLine.get(line) ?? [];
    const sum = (/** @type {"heap_objects" | "stack_objects"} */ field) =>
      here.reduce((total, { index }) => total + stats.sites[index][field], 0);
    const [heap, stack] = [sum("heap_objects"), sum("stack_objects")];
    const margin = element("td", heap ? "number heap-count" : "number", heap || stack ? count(heap || stack) : "");
    if (here.length) margin.title = `${count(heap)} on the heap, ${count(stack)} on the stack`;
    const code = element("td", "code", ...pieces(text, here, steps.filter((mark) => mark.line === line)));
    const isChosen = chosen?.file === state.file && chosen.line === line;
    return element("tr", isChosen ? "chosen" : "", margin, element("td", "number", String(line)), code);
  });
  fill(byId("source"), rows);
  const pane = byId("source").parentElement;
  if (target && pane) pane.scrollTop = rows[target.line - 1].offsetTop - pane.clientHeight / 2;
}

/**
 * Cuts a line at the ends of its marks. A piece belongs to the narrowest site that covers it.
 * @type {(text: string, sites: {mark: Mark, index: number}[], steps: Mark[]) => (Node | string)[]}
 */
function pieces(text, sites, steps) {
  if (sites.length + steps.length === 0) return [text];
  const characters = Array.from(text);
  const ends = [...sites.map(({ mark }) => mark), ...steps].flatMap((mark) => [mark.start, mark.end]);
  const cuts = [...new Set([0, ...ends])].sort((a, b) => a - b);
  const narrowest = [...sites].sort((a, b) => a.mark.end - a.mark.start - (b.mark.end - b.mark.start));
  return cuts.map((start, at) => {
    const covers = (/** @type {Mark} */ mark) => mark.start <= start && start < mark.end;
    const piece = element("span", steps.some(covers) ? "step" : "", characters.slice(start, cuts[at + 1]).join(""));
    const owner = narrowest.find(({ mark }) => covers(mark));
    if (!owner) return piece;
    const site = state.run.stats.sites[owner.index];
    piece.classList.add(shade(site));
    Object.assign(piece, { role: "button", title: `${site.text}: ${site.reason}` });
    return clickable(piece, () => choose(owner.index, true));
  });
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => Element} */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS(byId("chart").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, String(value)));
  node.append(...children);
  return node;
}

/**
 * The size is known at each collection and at the end. Between those, the line is straight.
 * @type {() => void}
 */
function showChart() {
  const { gc, heap, wall_ns: end } = state.run.stats;
  const { width, height } = byId("chart").getBoundingClientRect();
  const [left, right, top, bottom] = [62, width - 4, 8, height - 18];
  const isWhole = gc.collections.length === gc.cycles;
  const start = isWhole ? 0 : gc.collections[0].at_ns;
  const x = (/** @type {number} */ at) => left + ((right - left) * (at - start)) / Math.max(end - start, 1);
  const y = (/** @type {number} */ bytes) => bottom - ((bottom - top) * bytes) / Math.max(heap.peak_bytes, 1);
  const teeth = gc.collections.flatMap((cycle) =>
    [[cycle.at_ns, cycle.bytes_before], [cycle.at_ns + cycle.pause_ns, cycle.bytes_after]]);
  const known = [...(isWhole ? [[0, 0]] : []), ...teeth, [end, heap.final_bytes]];
  const points = known.map(([at, bytes]) => `${x(at)},${y(bytes)}`).join(" ");
  const dots = gc.collections.map(({ at_ns: at, bytes_before: before, bytes_after: after }) => {
    const tip = shape("title", {}, `${time(at)}: ${size(before)} to ${size(after)}`);
    return shape("circle", { cx: x(at), cy: y(before), r: 2.5 }, tip);
  });
  fill(byId("chart"), [
    shape("polygon", { points: `${left},${bottom} ${points} ${right},${bottom}` }),
    shape("polyline", { points }),
    ...dots,
    shape("text", { x: left - 6, y: top + 4, "text-anchor": "end" }, size(heap.peak_bytes)),
    shape("text", { x: left - 6, y: bottom, "text-anchor": "end" }, "0"),
    shape("text", { x: left, y: height - 3 }, time(start)),
    shape("text", { x: right, y: height - 3, "text-anchor": "end" }, time(end)),
  ]);
}

/** @type {(tag: string, cells: string[], isNumber: (column: number) => boolean) => HTMLElement} */
const tableRow = (tag, cells, isNumber) =>
  element("tr", "", ...cells.map((cell, column) => element(tag, isNumber(column) ? "number" : "", cell)));

/** @type {() => void} */
function showLive() {
  const { live } = state.run.stats;
  const rows = live.slice(0, MOST_LIVE_ROWS).map((row) => [count(row.objects), size(row.bytes), row.type, where(row)]);
  if (live.length > MOST_LIVE_ROWS) rows.push(["", "", `and ${count(live.length - MOST_LIVE_ROWS)} more`]);
  const all = live.length ? [["objects", "bytes", "type", "site"], ...rows] : [["Nothing."]];
  fill(byId("live"), all.map((cells, row) => tableRow(row ? "td" : "th", cells, (at) => at < 2 && live.length > 0)));
}

document.title = `goesc: ${page.title}`;
byId("title").textContent = page.title;
fill(byId("totals"), totals.map((cells, row) => tableRow(row ? "td" : "th", cells, (column) => column > 0)));
fill(byId("file"), Object.keys(page.files).map((name) => new Option(name, name)));
byId("file").onchange = () => {
  state.file = /** @type {HTMLSelectElement} */ (byId("file")).value;
  showSource(null);
};
window.onresize = showChart;
showRun(state.run);
