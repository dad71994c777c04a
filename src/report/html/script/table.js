// A table whose rows are links. It sorts and filters, and draws its rows in batches, since there can be thousands.

import { element, markChosen } from "page/dom";
import { count } from "page/format";
import { moveInOrder, setStop } from "page/keyboard";
import { go, link } from "page/route";

const BATCH = 200;
const STRIDES = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity };
const ORDER = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @typedef {object} Listing
 * @property {Column<Row>[]} columns The first whose style is `link` holds each row's link.
 * @property {Row[]} rows In the order that serves until the reader sorts.
 * @property {(row: Row) => string} words What the filter searches.
 * @property {(row: Row) => Route} route
 * @property {string} whenEmpty
 */

/** @type {<Row>(listing: Listing<Row>, route: Route, filter: string) => Drawing} */
export function table(listing, { sort }, filter) {
  const { columns } = listing;
  const rows = sorted(listing.rows.filter((row) => listing.words(row).toLowerCase().includes(filter)), columns, sort);
  if (rows.length === 0) {
    const remark = element("p", "remark", listing.rows.length ? "Nothing matches." : listing.whenEmpty);
    return { nodes: [remark], choose: () => undefined };
  }
  const [body, more] = [element("tbody", ""), element("button", "more")];
  const drawUpTo = (/** @type {number} */ end) => {
    for (let index = body.children.length; index < Math.min(end, rows.length); index++) {
      body.append(drawRow(listing, rows[index]));
    }
    more.textContent = `Show more: ${count(rows.length - body.children.length)} are left`;
    more.hidden = body.children.length === rows.length;
  };
  more.onclick = () => {
    const first = body.children.length;
    drawUpTo(first + 5 * BATCH);
    body.children[first].querySelector("a")?.focus();
  };
  drawUpTo(BATCH);
  moveInOrder(body, STRIDES);
  setStop(body, body.querySelector("a"));
  const head = element("thead", "", element("tr", "", ...columns.map((column) => heading(column, sort))));
  const totals = columns.map(({ style, total }) => element("td", style, total?.(rows) ?? ""));
  const foot = columns.some(({ total }) => total) ? [element("tfoot", "", element("tr", "", ...totals))] : [];
  const node = element("table", "listing", head, body, ...foot);
  const figures = columns.filter(({ style }) => style.includes("number") && !style.includes("optional"));
  node.style.setProperty("--figures", String(figures.length));
  return {
    nodes: [node, more],
    choose(route) {
      const index = rows.findIndex((row) => leadsTo(listing.route(row), route));
      drawUpTo(index + 1);
      const chosen = /** @type {HTMLElement | undefined} */ (body.children[index]);
      markChosen(body, chosen);
      setStop(body, chosen?.querySelector("a"));
      return chosen;
    },
  };
}

/** @type {(target: Route, route: Route) => boolean} */
const leadsTo = (target, route) => (target.row ? target.row === route.row : target.site === route.site);

/**
 * `sort` is a column's name, after a minus if the greatest comes first.
 * @type {<Row>(rows: Row[], columns: Column<Row>[], sort: string | undefined) => Row[]}
 */
function sorted(rows, columns, sort) {
  const key = columns.find(({ name }) => sort === name || sort === `-${name}`)?.key;
  if (!key) return rows;
  const sign = sort?.startsWith("-") ? -1 : 1;
  return rows.sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    return sign * (typeof a === "number" ? a - Number(b) : ORDER.compare(a, String(b)));
  });
}

/** @type {<Row>(column: Column<Row>, sort: string | undefined) => HTMLElement} */
function heading({ name, style, key, hint }, sort) {
  const [first, second] = style.includes("number") ? [`-${name}`, name] : [name, `-${name}`];
  const label = key ? link(`sort ${name}`, { sort: sort === first ? second : first }, "", name) : name;
  const node = Object.assign(element("th", style, label), { title: hint ?? "" });
  if (sort === name || sort === `-${name}`) node.ariaSort = sort === name ? "ascending" : "descending";
  return node;
}

/** @type {<Row>(listing: Listing<Row>, row: Row) => HTMLElement} */
function drawRow(listing, row) {
  const route = listing.route(row);
  const cells = listing.columns.map(({ style, cell }) => {
    if (!style.includes("link")) return element("td", style, cell(row));
    const anchor = link(route.row ?? route.site ?? "", route, "", cell(row));
    return element("td", style, Object.assign(anchor, { tabIndex: -1 }));
  });
  const node = element("tr", "", ...cells);
  node.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("a")) return;
    node.querySelector("a")?.focus({ preventScroll: true });
    go(route);
  };
  return node;
}

/**
 * A column of figures, with their sum below it.
 * @type {<Row>(name: string, key: (row: Row) => number, spell: (figure: number) => string) => Column<Row>}
 */
export const summed = (name, key, spell) => ({
  name,
  key,
  style: "number",
  cell: (row) => spell(key(row)),
  total: (rows) => spell(rows.reduce((sum, row) => sum + key(row), 0)),
});

/**
 * Text that ends in an ellipsis if its column is too narrow, and is whole under the pointer.
 * @type {(text: string) => HTMLElement}
 */
export const clipped = (text) => Object.assign(element("div", "clipped", text), { title: text });
