// Shows what the route asks for. Each part is redrawn only if what it depends on has changed.

import { benchmarks } from "page/benchmarks";
import { drawChart } from "page/chart";
import { linesOf, page, runOf } from "page/data";
import { chooseStep, drawDetail } from "page/detail";
import { all, byId, fill, markChosen, reveal } from "page/dom";
import { flame } from "page/flame";
import { held, stuck } from "page/leaks";
import { drawOverview } from "page/overview";
import { NOTHING_CHOSEN, current, follow, go, link } from "page/route";
import { differences, live, sites } from "page/sites";
import { showSource } from "page/source";
import { siteSubject, toGroup } from "page/subjects";

/** The first that a run offers is its default. Whoever asked for leaks wants those first. */
const VIEWS = [held, stuck, sites, flame, differences, benchmarks, live];

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const scopeMenu = /** @type {HTMLSelectElement} */ (byId("scope"));
const fileMenu = /** @type {HTMLSelectElement} */ (byId("file"));

/** @type {Map<string, string>} */
const drawnWith = new Map();

/** @type {(part: string, ...inputs: unknown[]) => boolean} */
function isStale(part, ...inputs) {
  const [before, now] = [drawnWith.get(part), JSON.stringify(inputs)];
  drawnWith.set(part, now);
  return before !== now;
}

/** @type {Drawing} */
let drawing;

/** @type {() => void} */
function show() {
  const asked = current();
  const offered = VIEWS.filter((view) => view.isOffered(runOf(asked)));
  const view = offered.find(({ name }) => name === asked.view) ?? offered[0];
  const run = runOf(view.isScoped ? asked : { ...asked, bench: "" });
  const route = asked.site || asked.row ? asked : { ...(view.first?.(run) ?? firstSite(run)), ...asked };
  const shown = [run.mode, run.benchmark, view.name];
  if (isStale("header", ...shown, route.site, route.copies)) drawHeader(run, offered, view, route);
  if (isStale("overview", ...shown)) {
    document.body.dataset.view = view.name;
    drawOverview(run);
    drawChart(run.history);
  }
  if (isStale("view", ...shown, route.sort, route.by, route.zoom, filter.value)) {
    drawing = view.draw(run, route, filter.value.toLowerCase());
    fill(byId("view"), drawing.nodes);
    byId("view").scrollTop = 0;
  }
  const chosen = drawing.choose(route);
  if (isStale("chosen", ...shown, route.site, route.row, route.zoom) && chosen) reveal(byId("view"), chosen);
  const subject = (route.row && view.subject?.(run, route.row)) || siteSubject(run, route);
  if (isStale("detail", ...shown, route.site, route.row, route.copies)) drawDetail(subject);
  showStep(run, subject, route);
}

/** @type {(run: Run) => Route} */
const firstSite = (run) => (run.rows.length > 0 ? toGroup(run, run.rows[0]) : {});

/** @type {(run: Run, subject: Subject, route: Route) => void} */
function showStep(run, { mark, steps }, { step, file }) {
  const target = steps[Number(step) - 1]?.mark ?? mark;
  fileMenu.value = file !== undefined && linesOf(file) ? file : (target?.file ?? fileMenu.value);
  chooseStep(Number(step));
  showSource(run, fileMenu.value, steps.flatMap(({ mark }) => mark ?? []), target);
}

/** @type {(run: Run, offered: View[], view: View, route: Route) => void} */
function drawHeader(run, offered, view, { site, copies }) {
  // Rows and steps are numbered anew in each mode and view, but a site keeps its id.
  const afresh = { row: undefined, zoom: undefined, step: undefined };
  const modes = page.runs.map(({ mode }) => link(mode, { ...afresh, mode, site, copies }, "", `--escape=${mode}`));
  fill(byId("modes"), modes);
  markChosen(byId("modes"), modes.find((node) => node.dataset.key === run.mode));
  const tabs = offered.map(({ name, label, first }) =>
    link(name, { ...afresh, ...(first && NOTHING_CHOSEN), view: name, sort: undefined }, "", label));
  fill(byId("views"), tabs);
  markChosen(byId("views"), tabs[offered.indexOf(view)]);
  all(byId("source-pane"), ".legend .region")[0].hidden = !run.rows.some((row) => row.region_objects > 0);
  const labels = run.scopes.map(({ benchmark }) => new Option(benchmark ?? "The whole run", benchmark ?? ""));
  fill(scopeMenu, labels);
  Object.assign(scopeMenu, { value: run.benchmark ?? "", hidden: labels.length < 2 || !view.isScoped });
}

/**
 * In a narrow window the panes are stacked, so what a click changes may be out of sight.
 * @type {(event: MouseEvent) => void}
 */
function showOutcome({ target }) {
  if (!(target instanceof Element) || !target.closest("#detail ol a")) return;
  byId("source-pane").scrollIntoView({ block: "nearest" });
}

document.title = `goesc: ${page.title}`;
byId("title").textContent = page.title;
fill(fileMenu, Object.keys(page.files).map((name) => new Option(name, name)));
fileMenu.onchange = () => go({ file: fileMenu.value });
scopeMenu.onchange = () => go({ ...NOTHING_CHOSEN, bench: scopeMenu.value, zoom: undefined });
filter.oninput = show;
addEventListener("resize", () => drawChart(runOf(current()).history));
follow(show);
addEventListener("click", showOutcome);
