// Draws the pointers, over boxes that have been laid out.

import { byId } from "page/dom";

const SVG = "http://www.w3.org/2000/svg";
/** How far an arrow swings out to reach a box in its own column: at least, at most, and for each pixel that it travels. */
const SWING = { least: 22, most: 60, growth: 0.15 };
const HEAD = { length: 7, width: 3.5 };

/** @type {Arrow[]} */
let shown = [];

new ResizeObserver(() => drawArrows(shown)).observe(byId("canvas"));

// Among many arrows, those of the box under the mouse stand out.
byId("canvas").addEventListener("pointerover", ({ target }) => {
  const box = /** @type {Element} */ (target).closest(".cell, .object");
  const isIts = shown.map(({ from, to }) => box?.contains(from) || box?.contains(to));
  const hasAny = isIts.includes(true);
  isIts.forEach((its, index) => byId("arrows").children[index].classList.toggle("dimmed", hasAny && !its));
});

/** @type {(arrows: Arrow[]) => void} */
export function drawArrows(arrows) {
  shown = arrows;
  const origin = byId("canvas").getBoundingClientRect();
  /** @type {(node: Element) => DOMRect} */
  const boxOf = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  byId("arrows").replaceChildren(...arrows.map(({ from, to, kind }) => arrow(boxOf(from), boxOf(to), kind)));
}

/** @type {(dot: DOMRect, target: DOMRect, kind: string) => Element} */
function arrow(dot, target, kind) {
  const [x, y] = [dot.x + dot.width / 2, dot.y + dot.height / 2];
  // It points at a box's first line, from the left if the box is in a column further right.
  const side = target.left > x ? -1 : 1;
  const [tipX, tipY] = [side < 0 ? target.left : target.right, target.top + Math.min(target.height / 2, 11)];
  const neck = tipX + side * HEAD.length;
  const swing = Math.min(SWING.least + SWING.growth * Math.abs(tipY - y), SWING.most);
  const bend = side < 0 ? (x + neck) / 2 : Math.max(x, neck) + swing;
  const node = document.createElementNS(SVG, "g");
  node.setAttribute("class", kind);
  const line = `M${x},${y} C${bend},${y} ${bend},${tipY} ${neck},${tipY}`;
  const head = `M${tipX},${tipY} L${neck},${tipY - HEAD.width} V${tipY + HEAD.width} Z`;
  for (const shape of [line, head]) node.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", shape);
  return node;
}
