// The views that list sites: all that ran, those that differ between modes, and those with objects alive at exit.

import { page } from "page/data";
import { element, place } from "page/dom";
import { count, counted, size, where } from "page/format";
import { toSite } from "page/route";
import { clipped, summed, table } from "page/table";

/** @type {Column<Position>} */
const PLACE = { name: "site", style: "link", cell: place, key: where, total: (rows) => counted(rows.length, "row") };

/** @type {(site: {text: string, type: string}) => string} */
const what = ({ text, type }) => (type ? `${text} (${type})` : text);

/** @type {Column<{text: string, type: string}>} */
const WHAT = { name: "what", style: "short optional", cell: (site) => clipped(what(site)), key: what };

/** @type {(name: string, field: `${"stack" | "region" | "line"}_objects`, hint: string) => Column<Site>} */
const aside = (name, field, hint) =>
  ({ name, hint, style: "number optional faint", cell: (site) => count(site[field]), key: (site) => site[field] });

/** @type {View} */
export const sites = {
  name: "sites",
  label: "Sites",
  isOffered: () => true,
  draw(run, route, filter) {
    const hasRegions = run.sites.some((site) => site.region_objects > 0);
    /** @type {Column<Site>[]} */
    const columns = [
      summed("objects", (site) => site.heap_objects, count),
      summed("bytes", (site) => site.heap_bytes, size),
      aside("stack", "stack_objects", "The objects that it placed in frames"),
      ...(hasRegions ? [aside("region", "region_objects", "The objects that it placed in regions")] : []),
      aside("on line", "line_objects", "The heap objects of all sites on its line"),
      PLACE,
      WHAT,
      { name: "why", style: "wraps", cell: (site) => site.reason, key: (site) => site.reason },
    ];
    return table({
      columns,
      rows: run.sites,
      words: (site) => `${where(site)} ${what(site)} ${site.reason}`,
      route: (site) => toSite(site.id),
      whenEmpty: "Nothing was allocated.",
    }, { sort: "-objects", ...route }, filter);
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

/**
 * Why a site allocates, with links to the other sites on its line, which may cover the very same text.
 * @type {(run: Run, site: Site) => Subject}
 */
export function siteSubject(run, site) {
  const others = run.sites.filter((other) => other !== site && other.file === site.file && other.line === site.line);
  const links = others.map((other) => ({
    words: `${what(other)}: ${counted(other.heap_objects, "heap object")}`,
    route: toSite(other.id),
  }));
  return { ...site.detail, related: { heading: "Also on this line", links } };
}
