// Makes elements. A string always becomes a text node, so nothing from the user's program can be markup.

import { where } from "page/format";

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(parent: Element, selector: string) => HTMLElement[]} */
export const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...children);
  return node;
}

/**
 * Replaces an element's children. If the focus was among them, it goes to the new one with the same `data-key`, or
 * else to the element itself.
 * @type {(parent: HTMLElement, children: (Node | string)[]) => void}
 */
export function fill(parent, children) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const hadFocus = focused !== parent && parent.contains(focused);
  // Spreading a long list into one call would overflow the stack.
  const fragment = document.createDocumentFragment();
  children.forEach((child) => fragment.append(child));
  parent.replaceChildren(fragment);
  if (!hadFocus) return;
  const successor = all(parent, "[data-key]").find((node) => node.dataset.key === focused.dataset.key);
  (successor ?? parent).focus({ preventScroll: true });
}

/**
 * Sets what is between backquotes as code.
 * @type {(text: string) => (Node | string)[]}
 */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

/**
 * A position that gives up its folders first when room is short, and never its line.
 * @type {(position: {file: string, line: number, column?: number}) => HTMLElement}
 */
export function place(position) {
  const { file } = position;
  const name = file.lastIndexOf("/") + 1;
  const parts = { folder: file.slice(0, name), name: file.slice(name), line: where(position).slice(file.length) };
  const node = element("span", "place", ...Object.entries(parts).map(([part, text]) => element("span", part, text)));
  return Object.assign(node, { title: where(position) });
}

/**
 * Gives one element inside `parent` the class `chosen`.
 * @type {(parent: Element, chosen: Element | undefined) => void}
 */
export function markChosen(parent, chosen) {
  for (const node of all(parent, ".chosen")) {
    node.classList.remove("chosen");
    node.ariaCurrent = null;
  }
  chosen?.classList.add("chosen");
  chosen?.setAttribute("aria-current", "true");
}

/**
 * Scrolls `pane`, and not the window, so that `node` is in its middle, unless it is well in view already.
 * @type {(pane: HTMLElement, node: Element) => void}
 */
export function reveal(pane, node) {
  const [outer, inner] = [pane.getBoundingClientRect(), node.getBoundingClientRect()];
  // A table's heading and total cover this much of the pane.
  const edge = 24;
  if (inner.top >= outer.top + edge && inner.bottom <= outer.bottom - edge) return;
  pane.scrollTop += inner.top - outer.top - Math.max((outer.height - inner.height) / 2, 0);
}
