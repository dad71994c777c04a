// Shows what the route asks for. Each part is redrawn only if what it depends on has changed.

import { drawChart } from "page/chart";
import { linesOf, page, runOf, siteOf } from "page/data";
import { chooseStep, drawDetail } from "page/detail";
import { all, byId, fill, markChosen, reveal } from "page/dom";
import { flame } from "page/flame";
import { drawOverview } from "page/overview";
import { current, follow, go, link } from "page/route";
import { differences, live, siteSubject, sites } from "page/sites";
import { showSource } from "page/source";

/** The first is the default. */
const VIEWS = [sites, differences, flame, live];

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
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
  const run = runOf(asked);
  const offered = VIEWS.filter((view) => view.isOffered(run));
  const view = offered.find(({ name }) => name === asked.view) ?? offered[0];
  /** @type {Route} */
  const route = { site: run.sites[0]?.id, ...asked };
  if (isStale("header", run.mode, view.name, route.site)) drawHeader(run, offered, view, route);
  if (isStale("overview", run.mode, view.name)) {
    document.body.dataset.view = view.name;
    drawOverview(run);
    drawChart(run.history);
  }
  if (isStale("view", run.mode, view.name, route.sort, route.by, route.zoom, filter.value)) {
    drawing = view.draw(run, route, filter.value.toLowerCase());
    fill(byId("view"), drawing.nodes);
    byId("view").scrollTop = 0;
  }
  const chosen = drawing.choose(route);
  if (chosen && isStale("chosen", run.mode, view.name, route.site, route.row, route.zoom)) reveal(byId("view"), chosen);
  const subject = (route.row && view.subject?.(run, route.row)) || subjectOfSite(run, route.site);
  if (isStale("detail", run.mode, view.name, route.site, route.row)) drawDetail(subject);
  showStep(run, subject, route);
}

/** @type {(run: Run, id: string | undefined) => Subject} */
function subjectOfSite(run, id) {
  const site = siteOf(run, id);
  const title = id === undefined ? "Nothing was allocated." : `No site ${id} ran with --escape=${run.mode}.`;
  return site ? siteSubject(run, site) : { mark: null, title, facts: [], steps: [], advice: [], remarks: [] };
}

/** @type {(run: Run, subject: Subject, route: Route) => void} */
function showStep(run, { mark, steps }, { step, file }) {
  const target = steps[Number(step) - 1]?.mark ?? mark;
  fileMenu.value = file !== undefined && linesOf(file) ? file : (target?.file ?? fileMenu.value);
  chooseStep(Number(step));
  showSource(run, fileMenu.value, steps.flatMap(({ mark }) => mark ?? []), target);
}

/** @type {(run: Run, offered: View[], view: View, route: Route) => void} */
function drawHeader(run, offered, view, { site }) {
  // Rows and steps are numbered anew in each mode and view, but a site keeps its id.
  const afresh = { row: undefined, zoom: undefined, step: undefined };
  const modes = page.runs.map(({ mode }) => link(mode, { ...afresh, mode, site }, "", `--escape=${mode}`));
  fill(byId("modes"), modes);
  markChosen(byId("modes"), modes[page.runs.indexOf(run)]);
  const tabs = offered.map(({ name, label }) => link(name, { ...afresh, view: name, sort: undefined }, "", label));
  fill(byId("views"), tabs);
  markChosen(byId("views"), tabs[offered.indexOf(view)]);
  all(byId("source-pane"), ".legend .region")[0].hidden = !run.sites.some((site) => site.region_objects > 0);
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
filter.oninput = show;
addEventListener("resize", () => drawChart(runOf(current()).history));
follow(show);
addEventListener("click", showOutcome);
