// The views that list sites: all that ran, those that differ between modes, and those with objects alive at exit.

import { groupOf, leaderOf, page } from "page/data";
import { element, place } from "page/dom";
import { count, counted, perOperation, size, what, where } from "page/format";
import { toSite } from "page/route";
import { toGroup } from "page/subjects";
import { clipped, summed, table } from "page/table";

/** @type {Column<Position>} */
const PLACE = { name: "site", style: "link", cell: place, key: where, total: (rows) => counted(rows.length, "row") };

/** @type {Column<{text: string, type: string}>} */
const WHAT = { name: "what", style: "short optional", cell: (site) => clipped(what(site)), key: what };

/** @type {Column<Group>[]} */
const FATES = [
  ["own call", "The heap objects that died in the call that made them"],
  ["a caller", "The heap objects that died in a caller"],
  ["lived on", "The heap objects that outlived every call that was running when they were made"],
].map(([name, hint], part) => ({
  name,
  hint,
  style: "number optional",
  cell: (row) => row.lifetime?.shares[part] ?? "",
  key: (row) => row.lifetime?.parts[part] ?? 0,
}));

/** @type {(row: Group) => string} */
const verdict = (row) => row.lifetime?.verdict ?? "";

/** @type {Column<Group>} */
const LIFETIME = { name: "lifetime", style: "short", cell: (row) => clipped(verdict(row)), key: verdict };

/** @type {View} */
export const sites = {
  name: "sites",
  label: "Sites",
  isOffered: () => true,
  isScoped: true,
  draw(run, route, filter) {
    const each = perOperation(run);
    /** @typedef {Group & {text: string, type: string, why: string}} Row */
    const rows = run.rows.map((group) => {
      const { text, type, reason } = leaderOf(run, group);
      const copies = group.places > 1 ? ` (${group.places} copies, by inlining)` : "";
      return { ...group, text, type, why: reason + copies };
    });
    /** @type {(name: string, field: `${"stack" | "region" | "line"}_objects`, hint: string) => Column<Row>[]} */
    const aside = (name, field, hint) => rows.some((row) => row[field] > 0)
      ? [{ name, hint, style: "number optional faint", cell: (row) => each.count(row[field]), key: (row) => row[field] }]
      : [];
    /** @type {Column<Row>[]} */
    const columns = [
      summed(`objects${each.unit}`, (row) => row.heap_objects, each.count),
      summed(`bytes${each.unit}`, (row) => row.heap_bytes, each.size),
      ...aside("stack", "stack_objects", "The objects that it placed in frames"),
      ...aside("region", "region_objects", "The objects that it placed in regions"),
      ...aside("on line", "line_objects", "The heap objects of all sites on its line"),
      ...(rows.some((row) => row.lifetime) ? [...FATES, PLACE, LIFETIME] : [PLACE]),
      WHAT,
      { name: "why", style: "wraps", cell: (row) => row.why, key: (row) => row.why },
    ];
    const drawing = table({
      columns,
      rows,
      words: (row) => `${where(row)} ${what(row)} ${row.why} ${verdict(row)}`,
      route: (row) => toGroup(run, row),
      whenEmpty: "Nothing was allocated.",
    }, { sort: `-${columns[0].name}`, ...route }, filter);
    return {
      ...drawing,
      choose({ site }) {
        const group = groupOf(run, site);
        return drawing.choose(group ? toGroup(run, group) : {});
      },
    };
  },
};

/** @type {View} */
export const differences = {
  name: "differences",
  label: "Differences",
  isOffered: () => page.comparison !== null && page.runs.length > 1,
  draw(run, route, filter) {
    /** @type {(row: Difference) => string} */
    const why = ({ reason, limit }) => (limit ? `${reason}; a limit of Go's analysis: ${limit}` : reason);
    /** @type {Column<Difference>[]} */
    const figures = page.runs.map(({ mode }, index) => summed(mode, (row) => row.objects[index], count));
    /** @type {Column<Difference>[]} */
    const columns = [...figures, PLACE, WHAT, { name: "why", style: "wraps", cell: why, key: why }];
    const drawing = table({
      columns,
      rows: page.comparison?.differences ?? [],
      words: (row) => `${where(row)} ${what(row)} ${why(row)}`,
      route: (row) => ({ ...toSite(row.site), ...(row.modes.includes(run.mode) ? {} : { mode: row.modes[0] }) }),
      whenEmpty: "Every site makes as many heap objects in each mode.",
    }, route, filter);
    return { ...drawing, nodes: [element("p", "remark", "Heap objects, where they differ."), ...drawing.nodes] };
  },
};

/** @type {View} */
export const live = {
  name: "live",
  label: "Live at exit",
  isOffered: () => true,
  draw(run, route, filter) {
    const numbers = new Map(run.live.map((row, index) => [row, index]));
    /** @type {Column<Live>[]} */
    const columns = [
      summed("objects", (row) => row.objects, count),
      summed("bytes", (row) => row.bytes, size),
      PLACE,
      { name: "type", style: "wraps", cell: (row) => row.type, key: (row) => row.type },
    ];
    return table({
      columns,
      rows: run.live,
      words: (row) => `${where(row)} ${row.type}`,
      route: (row) => ({ ...toSite(row.site ?? where(row)), row: String(numbers.get(row)) }),
      whenEmpty: "Nothing was reachable at the end.",
    }, { sort: "-bytes", ...route }, filter);
  },
};
