// The controls of `goesc trace`. The address has the mode and the step, so that a link or a reload shows the same picture.

import { all, byId, element, fill, markChosen } from "page/dom";
import { count } from "page/format";
import { drawArrows } from "page/trace/arrows";
import { drawMemory } from "page/trace/memory";
import { narrate } from "page/trace/narration";
import { onLineClick, showSource } from "page/trace/source";
import { sameStep, shotAt, storyOf } from "page/trace/story";

/** @type {Record<string, string>} */
const MODES = { off: "No escape analysis", go: "As Go places values", precise: "By goesc's more precise analysis" };

/** The first is the mode of the real run. */
const recorded = all(document.body, ".story").map((node) => node.id.replace("story-", ""));
const modes = Object.keys(MODES).filter((mode) => recorded.includes(mode));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));

/** @type {Shot} */
let shot;

/** @type {(mode: string, index: number) => void} */
function show(mode, index) {
  const story = storyOf(mode);
  shot = shotAt(story, Math.max(0, Math.min(index, story.steps.length - 1)));
  const address = `#mode=${mode}&step=${shot.index + 1}`;
  history.replaceState(null, "", address);
  byId("link").setAttribute("href", address);
  fill(byId("link"), [`Step ${count(shot.index + 1)} of ${count(story.steps.length)}`]);
  Object.assign(slider, { max: story.steps.length, value: shot.index + 1 });
  markChosen(byId("modes"), byId("modes").children[modes.indexOf(mode)]);
  showSource(shot);
  const memory = drawMemory(shot);
  narrate(shot, memory.dangling);
  drawArrows(memory.arrows);
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const mode = modes.find((name) => name === address.get("mode")) ?? recorded[0];
  show(mode, (parseInt(address.get("step") ?? "") || 1) - 1);
}

/** @type {(index: number) => void} */
const goTo = (index) => show(shot.story.mode, index);

/** @type {(mode: string) => void} */
const switchTo = (mode) => show(mode, sameStep(shot, storyOf(mode)));

/**
 * Goes to the nearest step in one direction that makes or frees a heap object.
 * @type {(isForward: boolean) => void}
 */
function goToHeap(isForward) {
  /** @type {(moment: Moment, index: number) => boolean} */
  const isWanted = ({ made, swept }, index) => (isForward ? index > shot.index : index < shot.index)
    && (Boolean(swept?.objects) || (made ?? []).some(({ home }) => home === "heap"));
  const index = isForward ? shot.story.steps.findIndex(isWanted) : shot.story.steps.findLastIndex(isWanted);
  if (index >= 0) goTo(index);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => goTo(shot.index - 1),
  ArrowRight: () => goTo(shot.index + 1),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  h: () => goToHeap(true),
  H: () => goToHeap(false),
  m: () => switchTo(modes[(modes.indexOf(shot.story.mode) + 1) % modes.length]),
};

addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
byId("back").onclick = KEYS.ArrowLeft;
byId("next").onclick = KEYS.ArrowRight;
byId("next-heap").onclick = KEYS.h;
slider.oninput = () => goTo(slider.valueAsNumber - 1);
onLineClick((file, line) => {
  const { steps, places } = shot.story;
  const onLine = steps.flatMap(({ pos }, index) => (places[pos]?.file === file && places[pos]?.line === line ? [index] : []));
  goTo(onLine.find((index) => index > shot.index) ?? onLine[0] ?? shot.index);
});
fill(byId("modes"), modes.map((mode) =>
  Object.assign(element("button", "button", mode), { title: MODES[mode], onclick: () => switchTo(mode) })));
addEventListener("hashchange", showAddress);
showAddress();
