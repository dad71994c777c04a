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

const runs = page.runs.map((run) => run.scopes.map((scope) => ({ ...run, ...scope })));

/**
 * As in the terminal, a run with benchmarks is shown by them, until the reader asks for the whole with an empty name.
 * @type {(route: Route) => Run}
 */
export function runOf({ mode, bench }) {
  const inMode = (/** @type {string | undefined} */ name) => runs.find(([run]) => run.mode === name);
  const scopes = inMode(mode) ?? inMode("go") ?? runs[0];
  return (bench === undefined ? scopes[1] : scopes.find(({ benchmark }) => benchmark === bench)) ?? scopes[0];
}

/**
 * The copy that allocates most stands for its group.
 * @type {(run: Run, group: Group) => Site}
 */
export const leaderOf = (run, group) => run.sites[group.copies[0].site];

/** @type {(run: Run, id: string | undefined) => Group | undefined} */
export const groupOf = (run, id) => run.rows.find(({ copies }) => copies.some(({ site }) => run.sites[site].id === id));
