// Keeps the reader's choices in the address, so that a link, a reload and Back all lead to the same picture.

import { element } from "page/dom";

/**
 * What any new choice of a site or row leaves behind.
 * @type {Route}
 */
export const NOTHING_CHOSEN = { site: undefined, copies: undefined, row: undefined, step: undefined, file: undefined };

/** @type {WeakMap<Element, Route>} */
const links = new WeakMap();

/** @type {() => Route} */
export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @type {(changes: Route) => string} */
function address(changes) {
  const pairs = Object.entries({ ...current(), ...changes }).filter(([, value]) => value !== undefined);
  // Positions stay readable: a fragment may hold these characters as they are.
  return `#${new URLSearchParams(pairs)}`.replace(/%(2F|3A|7E)/g, decodeURIComponent);
}

/** @type {(changes: Route) => void} */
export function go(changes) {
  if (address(changes) !== address({})) history.pushState(null, "", address(changes));
  dispatchEvent(new Event("route"));
}

/** @type {(id: string) => Route} */
export const toSite = (id) => ({ ...NOTHING_CHOSEN, site: id });

/**
 * A link that makes `changes` to the route. `key` lets the focus find it again after a redraw.
 * @type {(key: string, changes: Route, classes: string, ...children: (Node | string)[]) => HTMLElement}
 */
export function link(key, changes, classes, ...children) {
  const node = element("a", classes, ...children);
  node.dataset.key = key;
  node.setAttribute("href", "#");
  links.set(node, changes);
  return node;
}

/** @type {(event: Event) => [Element, Route] | []} */
function linkAt(event) {
  const node = event.target instanceof Element ? event.target.closest("a") : null;
  const changes = node && links.get(node);
  return changes ? [node, changes] : [];
}

/**
 * Calls `show` now, and whenever the route changes.
 * @type {(show: () => void) => void}
 */
export function follow(show) {
  // A link's address depends on the rest of the route, so it is written just before the reader could copy it.
  for (const type of ["pointerover", "pointerdown", "focusin", "keydown"]) {
    addEventListener(type, (event) => {
      const [node, changes] = linkAt(event);
      if (changes) node?.setAttribute("href", address(changes));
    });
  }
  addEventListener("click", (event) => {
    const [, changes] = linkAt(event);
    if (!changes || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  });
  addEventListener("route", show);
  addEventListener("popstate", show);
  show();
}
