// The heap's size over time. It is measured only around each collection and at the end, so the rest is dashed.

import { byId, fill } from "page/dom";
import { count, size, time } from "page/format";

const chart = byId("chart");

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => Element} */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS(chart.namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, String(value)));
  node.append(...children);
  return node;
}

/** @type {(history: HeapHistory) => void} */
export function drawChart({ peak_bytes: peak, final_bytes: last, wall_ns: end, cycles, collections }) {
  const isWhole = collections.length === cycles;
  chart.toggleAttribute("hidden", cycles === 0);
  const which = isWhole ? "each collection" : `the last ${count(collections.length)} collections`;
  byId("chart-caption").textContent = cycles === 0
    ? `No collection ran, so the heap was measured only at the end: ${size(last)}.`
    : `Heap size at ${which}. Dashes are not measured.`;
  if (cycles === 0) return fill(chart, []);
  const { width, height } = chart.getBoundingClientRect();
  const [left, right, top, bottom] = [62, width - 4, 8, height - 18];
  const start = isWhole ? 0 : collections[0].at_ns;
  const x = (/** @type {number} */ at) => left + ((right - left) * (at - start)) / Math.max(end - start, 1);
  const y = (/** @type {number} */ bytes) => bottom - ((bottom - top) * bytes) / Math.max(peak, 1);
  const drops = collections.map(({ at_ns: at, pause_ns: pause, bytes_before: before, bytes_after: after }) =>
    `${x(at)},${y(before)} ${x(at + pause)},${y(after)}`);
  const points = [...(isWhole ? [`${left},${bottom}`] : []), ...drops, `${right},${y(last)}`].join(" ");
  const dots = collections.map(({ at_ns: at, bytes_before: before, bytes_after: after }) => {
    const tip = shape("title", {}, `${time(at)}: ${size(before)} to ${size(after)}`);
    return shape("circle", { cx: x(at), cy: y(before), r: 2.5 }, tip);
  });
  fill(chart, [
    shape("polyline", { points }),
    shape("path", { d: drops.map((drop) => `M${drop}`).join("") }),
    ...dots,
    shape("text", { x: left - 6, y: top + 4, "text-anchor": "end" }, size(peak)),
    shape("text", { x: left - 6, y: bottom, "text-anchor": "end" }, "0"),
    shape("text", { x: left, y: height - 3 }, time(start)),
    shape("text", { x: right, y: height - 3, "text-anchor": "end" }, time(end)),
  ]);
}
