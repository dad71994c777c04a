// The flame graph: callers above their callees, each as wide as what is allocated during its calls.

import { markOfLine } from "page/data";
import { all, element, markChosen } from "page/dom";
import { perOperation, share, where, withoutFolders } from "page/format";
import { moveWithKeys, setStop } from "page/keyboard";
import { go, link } from "page/route";
import { groupSubject, toFrame } from "page/subjects";

/** A frame with a smaller share of the width is left out until the reader zooms in. */
const THINNEST = 0.002;
const MOST_LINES = 12;

/** @typedef {{index: number, depth: number, left: number, width: number}} Box */

/** @type {View} */
export const flame = {
  name: "flame",
  label: "Flame graph",
  isOffered: (run) => run.frames.length > 1,
  isScoped: true,
  draw(run, route, filter) {
    const { frames } = run;
    const by = route.by === "bytes" ? "bytes" : "objects";
    const zoom = frames[Number(route.zoom)] ? Number(route.zoom) : 0;
    const boxes = layOut(frames, zoom, by);
    const nodes = new Map(boxes.map((box) => [box.index, drawBox(run, box, by, filter)]));
    const graph = element("div", "flames");
    nodes.forEach((node) => graph.append(node));
    graph.style.setProperty("--depth", String(boxes.reduce((most, { depth }) => Math.max(most, depth), 0) + 1));
    moveWithKeys(graph, (key, from) => nodes.get(neighbour(frames, boxes, Number(from.dataset.key), key) ?? -1));
    graph.addEventListener("keydown", ({ key }) => key === "Escape" && go({ zoom: undefined }));
    setStop(graph, nodes.get(zoom));
    return {
      nodes: [toolbar(by), graph],
      choose({ row }) {
        const chosen = nodes.get(Number(row));
        markChosen(graph, chosen);
        setStop(graph, chosen);
        return chosen;
      },
    };
  },
  subject(run, row) {
    const [{ frames }, { amount }] = [run, perOperation(run)];
    const frame = frames[Number(row)];
    if (!frame) return undefined;
    const fact = `By way of these calls: ${amount(frame)}; ${share(frame.objects, frames[0].objects)} of all objects.`;
    if (frame.row !== null) {
      const subject = groupSubject(run, run.rows[frame.row]);
      return { ...subject, facts: [fact, ...subject.facts] };
    }
    const steps = frame.lines.slice(0, MOST_LINES).map((line) => {
      const mark = markOfLine(line);
      return { mark, words: mark ? amount(line) : `${amount(line)} at ${where(line)}` };
    });
    const links = childrenOf(frames, "objects")[Number(row)].map((index) =>
      ({ words: `${frames[index].name}: ${amount(frames[index])}`, route: toFrame(run, index) }));
    const mark = steps[0]?.mark ?? nearestCall(frames, Number(row));
    const remarks = frame.lines.length > MOST_LINES ? [`Only the first ${MOST_LINES} lines are listed.`] : [];
    const related = [{ heading: "Below it", links }];
    return { mark, title: frame.name, facts: [fact], steps, advice: [], remarks, related };
  },
};

/**
 * The page has no library's source, so such a frame leads to the user's call of the library.
 * @type {(frames: Frame[], index: number) => Mark | null}
 */
function nearestCall(frames, index) {
  for (let at = index; at > 0; at = frames[at].parent) {
    const call = frames[at].called_at;
    const mark = call && markOfLine(call);
    if (mark) return mark;
  }
  return null;
}

/**
 * For each frame, the indexes of its children, largest first.
 * @type {(frames: Frame[], by: keyof Amount) => number[][]}
 */
function childrenOf(frames, by) {
  /** @type {number[][]} */
  const children = frames.map(() => []);
  frames.forEach(({ parent }, index) => index > 0 && children[parent].push(index));
  children.forEach((list) => list.sort((a, b) => frames[b][by] - frames[a][by]));
  return children;
}

/**
 * The frame `zoom` and its callers have the whole width. Boxes come row by row, from left to right.
 * @type {(frames: Frame[], zoom: number, by: keyof Amount) => Box[]}
 */
function layOut(frames, zoom, by) {
  const [children, callers] = [childrenOf(frames, by), [zoom]];
  for (let at = zoom; at > 0; at = frames[at].parent) callers.push(frames[at].parent);
  const boxes = callers.reverse().map((index, depth) => ({ index, depth, left: 0, width: 1 }));
  for (let next = boxes.length - 1; next < boxes.length; next++) {
    let { left, depth } = boxes[next];
    for (const index of children[boxes[next].index]) {
      const width = frames[index][by] / Math.max(frames[zoom][by], 1);
      if (width >= THINNEST) boxes.push({ index, depth: depth + 1, left, width });
      left += width;
    }
  }
  return boxes;
}

/** @type {(run: Run, box: Box, by: keyof Amount, filter: string) => HTMLElement} */
function drawBox(run, { index, depth, left, width }, by, filter) {
  const [{ frames }, { amount }] = [run, perOperation(run)];
  const frame = frames[index];
  const label = frame.kind === "site" || index === 0 ? frame.name : withoutFolders(frame.name);
  const node = link(String(index), toFrame(run, index), frame.kind, label);
  node.classList.toggle("unmatched", !frame.name.toLowerCase().includes(filter));
  node.title = `${frame.name}\n${amount(frame)}; ${share(frame[by], frames[0][by])} of all ${by}`;
  node.tabIndex = -1;
  node.style.cssText = `--row: ${depth}; left: ${100 * left}%; width: ${100 * width}%`;
  return node;
}

/** @type {(frames: Frame[], boxes: Box[], from: number, key: string) => number | undefined} */
function neighbour(frames, boxes, from, key) {
  const at = boxes.findIndex(({ index }) => index === from);
  const beside = (/** @type {Box | undefined} */ box) => (box?.depth === boxes[at].depth ? box.index : from);
  switch (key) {
    case "ArrowUp": return frames[from].parent;
    case "ArrowDown": return boxes.find(({ index }) => index > 0 && frames[index].parent === from)?.index ?? from;
    case "ArrowLeft": return beside(boxes[at - 1]);
    case "ArrowRight": return beside(boxes[at + 1]);
    case "Home": return 0;
  }
}

/** @type {(by: keyof Amount) => HTMLElement} */
function toolbar(by) {
  const choices = element("nav", "choices", ...["objects", "bytes"].map((name) => link(name, { by: name }, "", name)));
  markChosen(choices, all(choices, "a").find((node) => node.dataset.key === by));
  const legend = Object.entries({ user: "your code", library: "library", site: "allocation" });
  return element("div", "toolbar",
    choices,
    link("whole", { zoom: undefined }, "button", "Zoom out"),
    element("span", "legend", ...legend.map(([kind, words]) => element("span", kind, words))));
}
