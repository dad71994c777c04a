// What `--leaks` found: the paths that held the heap at its largest, and the goroutines that can never go on.

import { markOfLine } from "page/data";
import { element, place } from "page/dom";
import { amount, count, counted, share, size, what, where } from "page/format";
import { NOTHING_CHOSEN } from "page/route";
import { toGroup } from "page/subjects";
import { summed, table } from "page/table";

/** @type {(index: number) => Route} */
const toRow = (index) => ({ ...NOTHING_CHOSEN, row: String(index) });

/** @type {View} */
export const held = {
  name: "held",
  label: "Held memory",
  isOffered: (run) => run.leaks !== null,
  first: (run) => (run.leaks?.retained.length ? toRow(0) : {}),
  draw({ leaks }, route, filter) {
    const { retained = [], largest_live: largest = { objects: 0, bytes: 0 } } = leaks ?? {};
    /** @type {Column<Retained>[]} */
    const columns = [
      summed("bytes", (row) => row.bytes, size),
      summed("objects", (row) => row.objects, count),
      { name: "share", style: "number optional", cell: (row) => bar(row.bytes, largest.bytes) },
      { name: "held by", style: "link path", cell: (row) => row.path, key: (row) => row.path },
    ];
    const drawing = table({
      columns,
      rows: retained,
      words: (row) => row.path,
      route: (row) => toRow(retained.indexOf(row)),
      whenEmpty: "Nothing was held.",
    }, { sort: "-bytes", ...route }, filter);
    const heading = element("p", "remark", `The live heap at its largest: ${amount(largest)}.`);
    return { ...drawing, nodes: [heading, ...drawing.nodes] };
  },
  subject(run, row) {
    const entry = run.leaks?.retained[Number(row)];
    if (!entry) return undefined;
    const { path, parts, also, shared_bytes: shared, sites } = entry;
    const steps = sites.map((maker) => madeAt(run, maker));
    return {
      mark: steps.find(({ mark }) => mark)?.mark ?? null,
      title: path,
      facts: [`It holds ${amount(entry)}.`, ...parts.map((part) => `${size(part.bytes)} in ${part.path}`)],
      steps,
      advice: [],
      remarks: [
        ...also.map((other) => `${other.path === path ? "It" : other.path} is also held by ${other.holder}.`),
        ...(shared > 0 ? [`${size(shared)} would stay alive without this path.`] : []),
      ],
      related: [whyOnTheHeap(run, sites)],
    };
  },
};

/** @type {View} */
export const stuck = {
  name: "stuck",
  label: "Stuck goroutines",
  isOffered: (run) => run.leaks !== null,
  first: (run) => (run.leaks?.stuck.length ? toRow(0) : {}),
  draw({ leaks }, route, filter) {
    const rows = leaks?.stuck ?? [];
    /** @type {(row: Stuck) => string} */
    const how = (row) => `${row.state}, in ${row.function}`;
    /** @type {Column<Stuck>[]} */
    const columns = [
      summed("bytes", (row) => row.bytes, size),
      summed("goroutines", (row) => row.goroutines, count),
      { name: "waiting at", style: "link", cell: ({ file, line }) => place({ file, line }), key: where },
      { name: "state", style: "wraps", cell: how, key: how },
    ];
    return table({
      columns,
      rows,
      words: (row) => `${where(row)} ${how(row)}`,
      route: (row) => toRow(rows.indexOf(row)),
      whenEmpty: "No goroutine is stuck.",
    }, { sort: "-bytes", ...route }, filter);
  },
  subject(run, row) {
    const entry = run.leaks?.stuck[Number(row)];
    if (!entry) return undefined;
    const { goroutines, state, calls, started, holds } = entry;
    return {
      mark: markOfLine(entry),
      title: `${counted(goroutines, "goroutine")} can never go on: ${state}`,
      facts: [`Held on the heap: ${amount(entry)}. Stacks: ${size(entry.stack_bytes)}.`],
      steps: [
        ...calls.map((call, depth) => step(call, `${depth === 0 ? "waiting in" : "called by"} ${call.function}`)),
        ...started.map((start) => step(start, `${count(start.goroutines)} started in ${start.function}`)),
        ...holds.flatMap((hold) => hold.sites.slice(0, 1).map((maker) => {
          const { mark, words } = madeAt(run, maker);
          return { mark, words: `${size(hold.bytes)} held by ${hold.path}; ${words}` };
        })),
      ],
      advice: [],
      remarks: [],
      related: [whyOnTheHeap(run, holds.flatMap(({ sites }) => sites))],
    };
  },
};

/** @type {(part: number, whole: number) => HTMLElement} */
function bar(part, whole) {
  const node = element("div", "share", share(part, whole));
  node.style.setProperty("--share", share(part, whole));
  return node;
}

/** @type {(position: Position, words: string) => Step} */
function step(position, words) {
  const mark = markOfLine(position);
  return { mark, words: mark || position.line === 0 ? words : `${words} at ${where(position)}` };
}

/**
 * A site's row is where it is written, or at the call of its only copy.
 * @type {(run: Run, maker: Maker) => Group | undefined}
 */
const rowOf = (run, maker) => run.rows.find((group) => group.copies.some((copy) => {
  const site = run.sites[copy.site];
  return what(site) === what(maker) && [site, site.written].some((position) => where(position) === where(maker));
}));

/** @type {(run: Run, maker: Maker) => Step} */
function madeAt(run, maker) {
  const found = step(maker, `${amount(maker)} made by ${what(maker)}`);
  const mark = rowOf(run, maker)?.mark;
  return mark?.file === maker.file && mark.line === maker.line ? { ...found, mark } : found;
}

/** @type {(run: Run, makers: Maker[]) => Related} */
function whyOnTheHeap(run, makers) {
  const groups = [...new Set(makers.flatMap((maker) => rowOf(run, maker) ?? []))];
  const links = groups.map((group) => {
    const { text, reason } = run.sites[group.copies[0].site];
    return { words: `${where(group)} ${text}: ${reason}`, route: { ...toGroup(run, group), view: "sites", bench: "" } };
  });
  return { heading: "Why they are on the heap", links };
}
