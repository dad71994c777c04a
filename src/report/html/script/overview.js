// What is said of whole runs: their totals, and anything that casts doubt on them.

import { page } from "page/data";
import { byId, element, fill } from "page/dom";

/** @type {(run: Run) => void} */
export function drawOverview(run) {
  const { comparison, totals } = page;
  const chosen = page.runs.length > 1 ? page.runs.findIndex(({ mode }) => mode === run.mode) + 1 : -1;
  fill(byId("totals"), totals.map((cells, row) => element("tr", "", ...cells.map((cell, column) =>
    element(row && column ? "td" : "th", column === chosen ? "number current" : column ? "number" : "", cell)))));
  // After a comparison, its verdict says how every run ended.
  const [warnings, verdict] = !comparison ? [run.warnings, []]
    : comparison.is_sound ? [[], comparison.verdict] : [comparison.verdict, []];
  byId("warnings").textContent = warnings.join("\n");
  const notes = [...(comparison?.savings ?? []), ...verdict, ...run.notes];
  if (run.scopes.length > 1) notes.push("These totals are for the whole run, with the benchmarks' set-up.");
  fill(byId("notes"), notes.map((text) => element("p", "", text)));
}
