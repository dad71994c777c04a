// Figures, spelled as the terminal spells them.

const WHOLE = new Intl.NumberFormat("en-US");
// Rust rounds a half to the even digit, so 1,280 bytes are 1.2 KiB.
const TENTHS = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven", useGrouping: false,
});

/** @type {(number: number) => string} */
export const count = (number) => WHOLE.format(number);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(bytes: number) => string} */
export function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return power === 0 ? `${bytes} B` : `${TENTHS.format(bytes / 1024 ** power)} ${"KMGT"[power - 1]}iB`;
}

/** @type {(amount: Amount) => string} */
export const amount = ({ objects, bytes }) => `${counted(objects, "object")}, ${size(bytes)}`;

/**
 * Spells totals as figures per operation. A whole run is one operation, and has no unit.
 * @type {(scope: {benchmark: string | null, operations: number}) =>
 *   {unit: string, count(objects: number): string, size(bytes: number): string, amount(amount: Amount): string}}
 */
export function perOperation({ benchmark, operations }) {
  if (benchmark === null) return { unit: "", count, size, amount };
  const average = (/** @type {number} */ objects) => {
    const hundredths = Math.round(100 * (objects / operations));
    return hundredths === 0 && objects > 0 ? "<0.01" : count(hundredths / 100);
  };
  const each = (/** @type {number} */ bytes) => size(Math.round(bytes / operations));
  return {
    unit: "/op",
    count: average,
    size: each,
    amount: ({ objects, bytes }) =>
      `${average(objects)} object${average(objects) === "1" ? "" : "s"}/op, ${each(bytes)}/op`,
  };
}

/** @type {(site: {text: string, type: string}) => string} */
export const what = ({ text, type }) => (type ? `${text} (${type})` : text);

/**
 * `http.(*conn).serve` for `net/http.(*conn).serve`. A receiver or a type argument may have slashes of its own.
 * @type {(name: string) => string}
 */
export const withoutFolders = (name) => name.replace(/^[^[(]*\//, "");

/** @type {(part: number, whole: number) => string} */
export const share = (part, whole) => `${TENTHS.format((100 * part) / Math.max(whole, 1))}%`;

/** @type {(nanoseconds: number) => string} */
export function time(nanoseconds) {
  const power = Math.min(Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3), 3);
  return nanoseconds === 0 ? "0" : TENTHS.format(nanoseconds / 1000 ** power) + ["ns", "µs", "ms", "s"][power];
}

/** @type {(place: {file: string, line: number, column?: number}) => string} */
export const where = ({ file, line, column }) => `${file}:${line}${column ? `:${column}` : ""}`;

/**
 * Moves an index back if it would cut a character in two.
 * @type {(text: string, index: number) => number}
 */
export const boundary = (text, index) => ((text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index);
