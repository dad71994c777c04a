// Draws one step: the goroutines' frames on the left, and the heap on the right.

import { byId, element, fill, reveal } from "page/dom";
import { count, counted, size, where } from "page/format";
import { swept, titleOf, whyDangling } from "page/trace/story";

/**
 * What has been drawn of a shot so far.
 * @typedef {object} Sheet
 * @property {Shot} shot
 * @property {Map<number, {node: HTMLElement, rows: HTMLElement[]}>} boxes Where each cell is drawn.
 * @property {Map<number, HTMLElement>} vacated Where a frame that is ending would have had an object that is on the heap.
 * @property {Pointer[]} pointers
 */

/**
 * @typedef {object} Pointer
 * @property {HTMLElement} dot
 * @property {[number, number]} to
 * @property {string} kind
 * @property {{cell: Cell, name: string, label: string}} [holder] Unless that is at its end, and so can't dangle.
 */

/** @typedef {{cell: Cell, holder: string, why: string}} Dangling */

/** @type {Record<Home, string>} */
const ELSEWHERE = { heap: "on the heap", region: "in a region", frame: "in a caller's frame", package: "static" };

/**
 * Returns the arrows, which need the boxes to be laid out, and the objects whose pointers would dangle.
 * @type {(shot: Shot) => {arrows: Arrow[], dangling: Dangling[]}}
 */
export function drawMemory(shot) {
  /** @type {Sheet} */
  const sheet = { shot, boxes: new Map(), vacated: new Map(), pointers: [] };
  const goroutines = drawGoroutines(sheet);
  const rest = () => cellsOf(shot).filter((cell) => !sheet.boxes.has(cell.id));
  const lasting = rest().filter((cell) => cell.home === "package").map((cell) => drawCell(sheet, cell));
  const strays = rest().filter((cell) => cell.home === "frame").map((cell) => drawCell(sheet, cell));
  fill(byId("stack"), [
    ...group("package", "Package variables", lasting),
    ...goroutines,
    ...group("frame", "In frames that aren't drawn", strays),
  ]);
  drawHeap(sheet, rest());
  const focus = ["#heap .new", "#stack .changed", "#stack .running"].map((selector) => document.querySelector(selector));
  focus.reverse().forEach((node) => node && reveal(byId("memory"), node));
  return connect(sheet);
}

/** @type {(shot: Shot) => Cell[]} */
const cellsOf = ({ scene }) => [...scene.cells.values()].sort((a, b) => a.id - b.id);

/** @type {(classes: string, heading: string, children: HTMLElement[]) => HTMLElement[]} */
const group = (classes, heading, children) =>
  (children.length > 0 ? [element("div", classes, element("h3", "", heading), ...children)] : []);

/** @type {(sheet: Sheet) => HTMLElement[]} */
function drawGoroutines(sheet) {
  const calls = [...sheet.shot.scene.calls.values()].sort((a, b) => a.goroutine - b.goroutine || a.depth - b.depth);
  const numbers = [...new Set(calls.map((call) => call.goroutine))];
  /** @type {[OpenCall, HTMLElement][]} */
  const frames = [];
  const stacks = numbers.map((number) => {
    const own = calls.filter((call) => call.goroutine === number);
    const waits = own.at(-1)?.waits;
    const heading = numbers.length > 1 || number > 1 ? `Stack of goroutine ${number}` : "Stack";
    const stack = element("div", "goroutine", element("h2", "", heading, element("span", "faint", waits ? ` waits: ${waits}` : "")));
    if (own[0].depth > 0) stack.append(element("p", "faint", `${counted(own[0].depth, "call")} further out`));
    let frame = stack;
    for (const call of own) {
      const node = drawCall(sheet, call);
      (call.isInlined ? frame : stack).append(node);
      if (!call.isInlined) frames.push([call, (frame = node)]);
    }
    return stack;
  });
  // What is left in a frame has no variable there: `new(T)`, a slice's array, a closure, or a callee's result.
  for (const [call, node] of frames) {
    const held = cellsOf(sheet.shot).filter((cell) => cell.owner === call.id && !sheet.boxes.has(cell.id));
    const inHome = (/** @type {Home} */ home) => held.filter((cell) => cell.home === home).map((cell) => drawCell(sheet, cell, call));
    node.querySelector(".variables")?.append(...inHome("frame"), ...group("region", "Region", inHome("region")));
  }
  return stacks.length > 0 ? stacks : [element("h2", "", "Stack")];
}

/** @type {(sheet: Sheet, call: OpenCall) => HTMLElement} */
function drawCall(sheet, call) {
  const { story, moment } = sheet.shot;
  const state = [call.isInlined && "inlined, no frame of its own", call.hasReturned && "returns"].filter(Boolean);
  const line = story.places[call.pos]?.line;
  const heading = element("h3", "", call.function, element("span", "faint", ` ${state.join("; ") || `line ${line ?? "?"}`}`));
  const variables = element("div", "variables", ...call.variables.flatMap((variable) => drawVariable(sheet, call, variable)));
  const node = element("div", call.isInlined ? "call inlined" : "call frame", heading, variables);
  node.classList.toggle("running", call.id === moment.call);
  node.classList.toggle("returned", call.hasReturned);
  node.dataset.function = call.function;
  return node;
}

/** @type {(sheet: Sheet, call: OpenCall, variable: Variable) => HTMLElement[]} */
function drawVariable(sheet, call, { name, cell: id, role }) {
  const cell = sheet.shot.scene.cells.get(id);
  if (!cell) return [];
  if (role === "local" || (role === "result" && cell.home === "frame")) return [drawCell(sheet, cell, call, name)];
  const dot = element("span", "dot");
  const words = role === "captured" ? "captured" : ELSEWHERE[cell.home];
  const row = element("div", "value", element("span", "text faint", words), dot);
  sheet.pointers.push({ dot, to: [id, 0], kind: "name" });
  if (role === "moved" && call.hasReturned && !call.isInlined) sheet.vacated.set(id, row);
  return [named(element("div", "cell elsewhere", element("div", "name", name), element("div", "values", row)), name)];
}

/** @type {(node: HTMLElement, name: string) => HTMLElement} */
function named(node, name) {
  node.dataset.name = name;
  return node;
}

/**
 * A cell outside the heap. It is in the frame of `call`, where it may be a variable.
 * @type {(sheet: Sheet, cell: Cell, call?: OpenCall, variable?: string) => HTMLElement}
 */
function drawCell(sheet, cell, call, variable) {
  const { story } = sheet.shot;
  const origin = story.origins[cell.origin ?? -1];
  const name = variable ?? cell.name ?? origin?.text ?? cell.type;
  const label = element("div", "name", name, " ", element("small", "", cell.type));
  const node = named(element("div", variable || cell.name ? "cell" : "cell nameless", label), name);
  node.title = `${name}: ${cell.type}, ${size(cell.bytes)}${origin ? `; ${origin.reason}` : ""}`;
  node.append(drawValues(sheet, cell, node, call?.hasReturned ? "" : name));
  return node;
}

/**
 * `name` is empty if the cell is at its end.
 * @type {(sheet: Sheet, cell: Cell, node: HTMLElement, name: string) => HTMLElement}
 */
function drawValues(sheet, cell, node, name) {
  const old = sheet.shot.before.cells.get(cell.id);
  const rows = cell.rows.map((row, index) => {
    const value = element("div", "value", element("span", "label", row.label ?? ""), element("span", "text", row.text));
    value.classList.toggle("changed", JSON.stringify(old?.rows[index]) !== JSON.stringify(row));
    if (!row.to) return value;
    // The name tells where an arrow leads among many, and to a reader who can't see it.
    const [target, dot] = [sheet.shot.scene.cells.get(row.to[0]), element("span", "dot")];
    value.append(element("span", "target", target?.number ? `#${target.number}` : (target?.name ?? "")), dot);
    const holder = name ? { cell, name, label: row.label ?? "" } : undefined;
    sheet.pointers.push({ dot, to: row.to, kind: holder ? "pointer" : "ending", holder });
    return value;
  });
  if (!sheet.boxes.has(cell.id)) sheet.boxes.set(cell.id, { node, rows });
  return element("div", "values", ...rows);
}

/** @type {(sheet: Sheet, cells: Cell[]) => void} */
function drawHeap(sheet, cells) {
  const [objects, garbage] = sheet.shot.moment.heap;
  const freed = swept(sheet.shot);
  const hidden = objects - cells.filter((cell) => cell.home === "heap").length;
  const figures = ` ${counted(objects, "object")}${garbage > 0 ? `, ${count(garbage)} garbage` : ""}`;
  fill(byId("heap"), [
    element("h2", "", "Heap", element("span", "faint", objects > 0 ? figures : " empty")),
    ...[...cells, ...freed].sort((a, b) => a.id - b.id).map((cell) => drawObject(sheet, cell, freed.includes(cell))),
    ...(hidden > 0 ? [element("p", "faint", `${count(hidden)} more, not drawn: garbage, far away, or a library's own`)] : []),
  ]);
}

/** @type {(sheet: Sheet, cell: Cell, isSwept: boolean) => HTMLElement} */
function drawObject(sheet, cell, isSwept) {
  const { story, before } = sheet.shot;
  const origin = story.origins[cell.origin ?? -1];
  const place = origin && story.places[origin.pos];
  const state = isSwept ? "swept" : cell.isGarbage ? "garbage" : cell.home === "region" ? "region" : "";
  const facts = [cell.name && cell.type, size(cell.bytes), place && `line ${place.line}`].filter(Boolean).join(", ");
  const heading = element("h3", "", titleOf(cell), element("span", "faint", ` ${facts}`), element("span", "state", state));
  const node = named(element("div", `object ${state}`, heading), cell.name ?? cell.type);
  node.classList.toggle("new", !before.cells.has(cell.id));
  if (place) node.title = `${origin.text}, at ${where(place)}`;
  node.append(drawValues(sheet, cell, node, isSwept || cell.isGarbage ? "" : titleOf(cell)));
  if (origin) node.append(element("p", "reason", origin.isSite ? `Why: ${origin.reason}` : `Made by ${origin.text}`));
  return node;
}

/** @type {(sheet: Sheet) => {arrows: Arrow[], dangling: Dangling[]}} */
function connect({ shot, boxes, vacated, pointers }) {
  /** @type {Dangling[]} */
  const dangling = [];
  const arrows = pointers.flatMap(({ dot, to: [id, offset], kind, holder }) => {
    const [cell, box] = [shot.scene.cells.get(id), boxes.get(id)];
    dot.classList.toggle("lost", !box);
    if (!cell || !box) return [];
    const inner = offset > 0 ? box.rows[cell.rows.findLastIndex((row) => row.offset <= offset)] : undefined;
    const arrow = { from: dot, to: inner ?? box.node, kind };
    const why = holder && whyDangling(shot, cell);
    if (!why) return [arrow];
    dangling.push({ cell, why, holder: pathOf(holder, pointers) });
    dot.classList.add("dangling");
    const slot = vacated.get(id);
    return [{ ...arrow, kind: "dangling" }, ...(slot ? [{ from: dot, to: slot, kind: "ghost" }] : [])];
  });
  return { arrows, dangling };
}

/**
 * How the program would name a pointer: the element of a nameless array goes by the slice that leads to it.
 * @type {(holder: NonNullable<Pointer["holder"]>, pointers: Pointer[]) => string}
 */
function pathOf({ cell, name, label }, pointers) {
  const variable = pointers.find(({ to, holder }) => to[0] === cell.id && holder?.cell.name && !holder.label)?.holder;
  const start = cell.name ? name : (variable?.name ?? name);
  // A closure's row for a captured variable is `&name`.
  if (!label || label.startsWith("&")) return start;
  return label.startsWith("[") ? start + label : `${start}.${label}`;
}
