// Each benchmark's figures per operation. A row leads to its sites.

import { page } from "page/data";
import { count, perOperation } from "page/format";
import { NOTHING_CHOSEN } from "page/route";
import { table } from "page/table";

/** @type {(name: string, field: keyof Amount, run: RunData) => Column<Scope>} */
function figure(name, field, run) {
  const same = (/** @type {Scope} */ row) => run.scopes.find(({ benchmark }) => benchmark === row.benchmark);
  return {
    name,
    style: "number",
    cell(row) {
      const scope = same(row);
      return scope ? perOperation(scope)[field === "bytes" ? "size" : "count"](scope.frames[0][field]) : "-";
    },
    key(row) {
      const scope = same(row);
      return scope ? scope.frames[0][field] / scope.operations : -1;
    },
  };
}

/** @type {View} */
export const benchmarks = {
  name: "benchmarks",
  label: "Benchmarks",
  isOffered: (run) => run.scopes.length > 1,
  draw(run, route, filter) {
    const name = (/** @type {Scope} */ row) => row.benchmark ?? "";
    /** @type {Column<Scope>[]} */
    const columns = [
      ...page.runs.map((other) =>
        figure(`objects/op${page.runs.length > 1 ? `, ${other.mode}` : ""}`, "objects", other)),
      figure("bytes/op", "bytes", run),
      { name: "operations", style: "number optional", cell: (row) => count(row.operations) },
      { name: "benchmark", style: "link", cell: name, key: name },
    ];
    const { nodes } = table({
      columns,
      rows: run.scopes.slice(1),
      words: name,
      route: (row) => ({ ...NOTHING_CHOSEN, view: "sites", bench: name(row), sort: undefined }),
      whenEmpty: "No benchmark ran.",
    }, route, filter);
    return { nodes, choose: () => undefined };
  },
};
