// Makes a group of links one stop for Tab. The arrow keys move within it.

import { all } from "page/dom";

/** @type {(group: HTMLElement, stop: HTMLElement | null | undefined) => void} */
export function setStop(group, stop) {
  if (!stop) return;
  all(group, 'a[tabindex="0"]').forEach((node) => (node.tabIndex = -1));
  stop.tabIndex = 0;
}

/**
 * The group's links start with a `tabIndex` of -1. `next` says where a key leads from one of them.
 * @type {(group: HTMLElement, next: (key: string, from: HTMLElement) => HTMLElement | null | undefined) => void}
 */
export function moveWithKeys(group, next) {
  group.addEventListener("focusin", ({ target }) =>
    setStop(group, target instanceof HTMLAnchorElement ? target : null));
  group.addEventListener("keydown", (event) => {
    // Alt and an arrow is the browser's Back.
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.target instanceof HTMLAnchorElement)) return;
    const target = next(event.key, event.target);
    if (!target) return;
    event.preventDefault();
    target.focus();
  });
}

/**
 * Moves through the group's links in their order. `strides` has how far each key goes.
 * @type {(group: HTMLElement, strides: Record<string, number>) => void}
 */
export function moveInOrder(group, strides) {
  moveWithKeys(group, (key, from) => {
    if (!(key in strides)) return null;
    const links = all(group, "a");
    return links[Math.min(Math.max(links.indexOf(from) + strides[key], 0), links.length - 1)];
  });
}
