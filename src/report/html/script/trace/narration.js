// Says in words what one step has done.

import { byId, element, fill, prose } from "page/dom";
import { counted, size } from "page/format";
import { titleOf } from "page/trace/story";

/** @type {Record<Home, [string, string]>} The class and the words for each home. */
const HOMES = {
  heap: ["heap", "Heap"], package: ["heap", "Heap"], region: ["region", "Region"], frame: ["stack", "Stack"],
};

/** @type {(shot: Shot, dangling: import("page/trace/memory").Dangling[]) => void} */
export function narrate(shot, dangling) {
  const { story, index, moment, scene, before } = shot;
  const made = (moment.made ?? []).map(({ origin, home, objects, bytes }) => {
    const { text, reason } = story.origins[origin];
    const amount = `${objects > 1 ? `${counted(objects, "object")}, ` : ""}${size(bytes)}`;
    return event(...HOMES[home], element("code", "", text), ` (${amount}): ${reason}`);
  });
  const dead = [...scene.cells.values()].filter((cell) => cell.isGarbage && !before.cells.get(cell.id)?.isGarbage);
  const newest = dangling.sort((a, b) => b.cell.id - a.cell.id).slice(0, 1);
  fill(byId("narration"), [
    element("h2", "", ...prose(heading(shot))),
    ...made,
    ...(dead.length > 0 ? [event("garbage", "Garbage", `Nothing can reach ${dead.map(titleOf).join(", ")} any more.`)] : []),
    ...(moment.swept ? [event("garbage", "Swept", `The collector has freed ${counted(moment.swept.objects, "object")}, ${size(moment.swept.bytes)}.`)] : []),
    ...newest.map(({ cell, holder, why }) => event(
      "dangling", "Would dangle", element("code", "", holder), ` points to ${titleOf(cell)}, which could not have stayed on the stack: ${why}.`,
    )),
    ...(index === story.steps.length - 1 ? [element("p", "faint", story.conclusion)] : []),
  ]);
}

/** @type {(kind: string, label: string, ...words: (Node | string)[]) => HTMLElement} */
const event = (kind, label, ...words) => element("p", `event ${kind}`, element("b", "", label), " ", ...words);

/** @type {(shot: Shot) => string} */
function heading({ story, moment, scene }) {
  const call = scene.calls.get(moment.call ?? 0);
  if (!call || moment.kind === "end") return "The end.";
  const name = `\`${call.function}\``;
  const line = story.places[moment.pos]?.line;
  if (moment.kind === "line") return `${line ? `Line ${line}` : "A line"} has run, in ${name}.`;
  if (moment.kind === "return") return call.isInlined ? `${name} returns.` : `${name} returns, and its frame ends.`;
  return call.isInlined ? `${name} is called. Go inlines it, so it uses its caller's frame.` : `${name} is called, and gets a frame.`;
}
