// What the detail pane says of a site, or of all its inlined copies, and the routes that lead there.

import { groupOf } from "page/data";
import { perOperation, what, where, withoutFolders } from "page/format";
import { NOTHING_CHOSEN, toSite } from "page/route";

/** A call stack is named by this many of its innermost functions. */
const NAMED_CALLS = 4;

/** @type {(run: Run, group: Group) => Route} */
export const toGroup = (run, { copies }) =>
  ({ ...toSite(run.sites[copies[0].site].id), copies: copies.length > 1 ? "all" : undefined });

/**
 * A site has nothing below it, so choosing one zooms no further than to its function.
 * @type {(run: Run, index: number) => Route}
 */
export function toFrame(run, index) {
  const { row, parent } = run.frames[index];
  const site = row === null ? NOTHING_CHOSEN : toGroup(run, run.rows[row]);
  return { ...site, view: "flame", row: String(index), zoom: String(row === null ? index : parent) };
}

/** @type {(run: Run, route: Route) => Subject} */
export function siteSubject(run, { site: id, copies }) {
  const [site, group] = [run.sites.find((site) => site.id === id), groupOf(run, id)];
  if (!site) {
    const title = id === undefined ? "Nothing was allocated." : `No site ${id} ran with --escape=${run.mode}.`;
    return { mark: null, title, facts: [], steps: [], advice: [], remarks: [] };
  }
  if (!group) return site.detail;
  if (copies || group.copies.length === 1) return groupSubject(run, group);
  const all = { words: `All ${group.copies.length}: ${made(run, group)}`, route: toGroup(run, group) };
  const related = [{ heading: "Copies", links: [all, ...copyLinks(run, group)] }, sameLine(run, site, group)];
  return { ...site.detail, related };
}

/** @type {(run: Run, group: Group) => Subject} */
export function groupSubject(run, group) {
  const { detail } = run.sites[group.copies[0].site];
  const hasCopies = group.copies.length > 1;
  const facts = [
    ...(run.benchmark === null ? [] : [`In ${run.benchmark}: ${made(run, group)}.`]),
    ...(hasCopies && run.benchmark === null ? [`All copies: ${made(run, group)}.`] : []),
    ...(hasCopies ? [`What follows is about the largest of its ${group.copies.length} copies.`] : []),
  ];
  const related = [
    { heading: "Call stacks", links: stackLinks(run, group) },
    { heading: "Copies", links: hasCopies ? copyLinks(run, group) : [] },
    sameLine(run, group, group),
  ];
  return { ...detail, mark: group.mark ?? detail.mark, facts: [...facts, ...detail.facts], related };
}

/** @type {(run: Run, tally: Tally) => string} */
const made = (run, { heap_objects: objects, heap_bytes: bytes }) =>
  objects > 0 ? perOperation(run).amount({ objects, bytes }) : "nothing on the heap";

/** @type {(run: Run, group: Group) => Related["links"]} */
const copyLinks = (run, { copies }) => copies.map((copy) =>
  ({ words: `${where(run.sites[copy.site])}: ${made(run, copy)}`, route: toSite(run.sites[copy.site].id) }));

/**
 * Other sites may cover the very same text, so the source alone can't lead to them.
 * @type {(run: Run, place: Position, except: Group) => Related}
 */
function sameLine(run, { file, line }, except) {
  const others = run.rows.filter((group) => group !== except && group.file === file && group.line === line);
  const links = others.map((group) =>
    ({ words: `${what(run.sites[group.copies[0].site])}: ${made(run, group)}`, route: toGroup(run, group) }));
  return { heading: "Also on this line", links };
}

/** @type {(run: Run, group: Group) => Related["links"]} */
function stackLinks(run, group) {
  const [{ frames }, row] = [run, run.rows.indexOf(group)];
  const leaves = [...frames.keys()].filter((index) => frames[index].row === row);
  return leaves.sort((a, b) => frames[b].objects - frames[a].objects).map((leaf) => {
    const names = [];
    for (let at = frames[leaf].parent; at > 0 && names.length <= NAMED_CALLS; at = frames[at].parent) {
      names.push(names.length < NAMED_CALLS ? withoutFolders(frames[at].name) : "…");
    }
    return { words: `${perOperation(run).amount(frames[leaf])} in ${names.join(" ← ")}`, route: toFrame(run, leaf) };
  });
}
