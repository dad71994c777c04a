// The source pane. A file is drawn once, and a step then only marks lines.

import { all, byId, element, fill, markChosen, reveal } from "page/dom";

const pane = byId("source");

/** @type {{file?: string, lines: HTMLElement[]}} */
let shown = { lines: [] };

/**
 * Marks the step's line, and the lines at which other calls wait.
 * @type {(shot: Shot) => void}
 */
export function showSource({ story, moment, scene }) {
  const here = story.places[moment.pos];
  const file = here?.file ?? shown.file ?? Object.keys(story.files)[0];
  if (file !== shown.file) {
    const lines = (story.files[file] ?? []).map((text, index) =>
      element("div", "row", element("span", "line-number", String(index + 1)), element("span", "code", text)));
    pane.style.setProperty("--numbers", `${String(lines.length).length}ch`);
    fill(pane, lines);
    fill(byId("file"), [file ?? ""]);
    shown = { file, lines };
  }
  all(pane, ".waiting").forEach((line) => line.classList.remove("waiting"));
  for (const place of [...scene.calls.values()].map((call) => story.places[call.pos])) {
    if (place?.file === file) shown.lines[place.line - 1].classList.add("waiting");
  }
  const chosen = here && shown.lines[here.line - 1];
  markChosen(pane, chosen);
  if (chosen) reveal(pane, chosen);
}

/** @type {(choose: (file: string | undefined, line: number) => void) => void} */
export function onLineClick(choose) {
  pane.addEventListener("click", ({ target }) => {
    const line = shown.lines.findIndex((node) => node.contains(/** @type {Node} */ (target))) + 1;
    if (line > 0 && getSelection()?.isCollapsed) choose(shown.file, line);
  });
}
