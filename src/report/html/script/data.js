// The report's data, and look-ups in it.

import { byId } from "page/dom";

/** @type {PageData} */
export const page = JSON.parse(byId("data").textContent ?? "");

const files = new Map(Object.entries(page.files));

/** @type {(file: string) => string[] | undefined} */
export const linesOf = (file) => files.get(file);

/**
 * The whole line without its indentation, if the page has its file.
 * @type {(place: {file: string, line: number}) => Mark | null}
 */
export function markOfLine({ file, line }) {
  const text = linesOf(file)?.[line - 1];
  return text === undefined ? null : { file, line, start: text.length - text.trimStart().length, end: text.length };
}

/** @type {(route: Route) => Run} */
export const runOf = (route) =>
  page.runs.find((run) => run.mode === route.mode) ?? page.runs.find((run) => run.mode === "go") ?? page.runs[0];

/** @type {(run: Run, id: string | undefined) => Site | undefined} */
export const siteOf = (run, id) => run.sites.find((site) => site.id === id);
