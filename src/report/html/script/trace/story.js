// Replays a recording, which has each step as changes, and answers questions about it.

import { byId } from "page/dom";

/** Going backwards replays at most this many steps. */
const BOOKMARK_EVERY = 250;

/** @type {Map<string, Story>} */
const stories = new Map();

/**
 * A mode's recording is parsed only when it is first shown.
 * @type {(mode: string) => Story}
 */
export function storyOf(mode) {
  const story = stories.get(mode) ?? studied(JSON.parse(byId(`story-${mode}`).textContent ?? ""));
  stories.set(mode, story);
  return story;
}

/**
 * Finds when each call ends, and when each heap object's place in a frame would be needed for the next.
 * @type {(recording: Recording) => Story}
 */
function studied(recording) {
  /** @type {Story} */
  const story = { ...recording, lives: new Map(), replacedAt: new Map(), bookmarks: [{ calls: new Map(), cells: new Map() }] };
  /** @type {Map<number, Life[]>} The calls of each goroutine, by their depths. */
  const stacks = new Map();
  /** @type {Map<number, OpenCall>} */
  const calls = new Map();
  /** @type {Map<Life, Map<number, number>>} In each frame, the latest object of each site. */
  const latest = new Map();
  /** @type {(goroutine: number, depth: number, index: number) => Life[]} */
  const endFrom = (goroutine, depth, index) => {
    const stack = stacks.get(goroutine) ?? [];
    stacks.set(goroutine, stack);
    stack.splice(depth).forEach((life) => (life.endsAt = index));
    return stack;
  };
  recording.steps.forEach((moment, index) => {
    for (const call of (moment.calls ?? []).filter(({ id }) => !calls.has(id))) {
      const stack = endFrom(call.goroutine, call.depth, index);
      /** @type {Life} */
      const life = { function: call.function, endsAt: Infinity };
      life.frame = call.isInlined ? stack[call.depth - 1]?.frame : life;
      stack[call.depth] = life;
      story.lives.set(call.id, life);
      calls.set(call.id, call);
    }
    // A panic ends calls without their returning.
    const running = calls.get(moment.call ?? 0);
    if (running) endFrom(running.goroutine, running.depth + Number(moment.kind !== "return"), index);
    for (const { id, home, origin, maker } of moment.cells ?? []) {
      const frame = story.lives.get(maker ?? 0)?.frame;
      if (home !== "heap" || origin === undefined || !frame) continue;
      const ofFrame = latest.get(frame) ?? new Map();
      const previous = ofFrame.get(origin) ?? id;
      if (previous < id) story.replacedAt.set(previous, index);
      latest.set(frame, ofFrame.set(origin, Math.max(previous, id)));
    }
  });
  return story;
}

/** @type {(scene: Scene, moments: Moment[]) => Scene} */
function after(scene, moments) {
  const [calls, cells] = [new Map(scene.calls), new Map(scene.cells)];
  for (const moment of moments) {
    moment.erased?.forEach((id) => calls.delete(id) || cells.delete(id));
    moment.calls?.forEach((call) => calls.set(call.id, call));
    moment.cells?.forEach((cell) => cells.set(cell.id, cell));
  }
  return { calls, cells };
}

/** @type {(story: Story, index: number) => Shot} */
export function shotAt(story, index) {
  const { steps, bookmarks } = story;
  const mark = Math.floor(index / BOOKMARK_EVERY);
  for (let last = bookmarks.length - 1; last < mark; last++) {
    bookmarks.push(after(bookmarks[last], steps.slice(last * BOOKMARK_EVERY, (last + 1) * BOOKMARK_EVERY)));
  }
  const before = after(bookmarks[mark], steps.slice(mark * BOOKMARK_EVERY, index));
  return { story, index, moment: steps[index], before, scene: after(before, [steps[index]]) };
}

/**
 * The step of `other` at which the program has got as far as at this one. Goroutines may take turns differently there.
 * @type {(shot: Shot, other: Story) => number}
 */
export function sameStep({ story, index, moment }, other) {
  const { file, line } = story.places[moment.pos] ?? {};
  const alike = (/** @type {Story} */ { steps, places }) => steps.flatMap(({ kind, pos }, at) =>
    (kind === moment.kind && places[pos]?.line === line && places[pos]?.file === file ? [at] : []));
  return alike(other)[alike(story).indexOf(index)] ?? Math.min(index, other.steps.length - 1);
}

/**
 * Why a pointer to this heap object would be wrong by now, had the object stayed in the frame that made it.
 * @type {(shot: Shot, cell: Cell) => string | undefined}
 */
export function whyDangling({ story, index }, cell) {
  const frame = story.lives.get(cell.maker ?? 0)?.frame;
  if (cell.home !== "heap" || cell.isGarbage || !frame || !story.origins[cell.origin ?? -1]?.isSite) return undefined;
  if (frame.endsAt <= index) return `${frame.function} has returned, and its frame is gone`;
  const isReplaced = (story.replacedAt.get(cell.id) ?? Infinity) <= index;
  return isReplaced ? `the frame of ${frame.function} has one place for it, which the next one now needs` : undefined;
}

/**
 * The garbage that this step's collection has freed.
 * @type {(shot: Shot) => Cell[]}
 */
export const swept = ({ moment, before, scene }) =>
  [...before.cells.values()].filter((cell) => moment.swept && cell.home === "heap" && !scene.cells.has(cell.id));

/** @type {(cell: Cell) => string} */
export const titleOf = (cell) => `${cell.name ?? cell.type}${cell.number ? ` #${cell.number}` : ""}`;
