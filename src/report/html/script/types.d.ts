// What the page is given, which `model.rs` and its neighbours write, and what its modules hand each other.

interface Position { file: string; line: number; column: number }

/** Part of a line. The ends are indexes into the line's string. */
interface Mark { file: string; line: number; start: number; end: number }

interface Step { mark: Mark | null; words: string }

/** What the detail pane explains and the source pane points at: a site, a call, or memory that is held. */
interface Subject {
  mark: Mark | null;
  title: string;
  facts: string[];
  steps: Step[];
  otherRoutes?: { heading: string; steps: Step[] }[];
  advice: string[];
  edits?: Edit[];
  remarks: string[];
  related?: Related[];
}

interface Edit { summary: string; conditions: string[]; diff: string }

interface Related { heading: string; links: { words: string; route: Route }[] }

interface Site extends Position {
  /** The same in every mode. */
  id: string;
  /** For an inlined copy, its position is that of the call. */
  written: Position;
  text: string;
  type: string;
  placement: string;
  reason: string;
  detail: Subject;
}

interface Tally { heap_objects: number; heap_bytes: number; stack_objects: number; region_objects: number }

/** A site as it is written, with all its inlined copies. */
interface Group extends Position, Tally {
  mark: Mark | null;
  /** The heap objects of all sites on its line. */
  line_objects: number;
  /** At how many positions its copies are. */
  places: number;
  /** Most heap objects first. `site` is an index in the run's sites. */
  copies: (Tally & { site: number })[];
  /** With `--lifetimes`. The parts and shares are those that died in their own call, died in a caller, and lived on. */
  lifetime: { parts: number[]; shares: string[]; verdict: string } | null;
}

interface Live extends Position { type: string; objects: number; bytes: number; site: string | null }

interface Collection { at_ns: number; pause_ns: number; bytes_before: number; bytes_after: number }

interface HeapHistory {
  peak_bytes: number;
  final_bytes: number;
  wall_ns: number;
  cycles: number;
  collections: Collection[];
}

interface Amount { objects: number; bytes: number }

/** A box of the flame graph. The first is the whole run, and a parent comes before its children. */
interface Frame extends Amount {
  name: string;
  parent: number;
  kind: "user" | "library" | "site";
  /** For a site, its index in the rows. */
  row: number | null;
  /** The line of its parent that accounts for most of it. */
  called_at: { file: string; line: number } | null;
  /** Its own lines, most objects first. */
  lines: (Amount & { file: string; line: number })[];
}

interface Call extends Position { function: string }

interface Maker extends Call, Amount { text: string; type: string }

interface Retained extends Amount {
  path: string;
  shared_bytes: number;
  parts: (Amount & { path: string })[];
  also: { path: string; holder: string }[];
  sites: Maker[];
}

interface Stuck extends Call, Amount {
  state: string;
  goroutines: number;
  stack_bytes: number;
  started: (Call & { goroutines: number })[];
  calls: Call[];
  holds: Retained[];
}

/** As in the statistics. */
interface Leaks { largest_live: Amount; retained: Retained[]; stuck: Stuck[] }

/** A whole run, or the timed part of one of its benchmarks. Figures are totals, to be divided by `operations`. */
interface Scope { benchmark: string | null; operations: number; rows: Group[]; frames: Frame[] }

interface RunData {
  mode: string;
  /** Why its figures may not be those of a whole, successful run. */
  warnings: string[];
  notes: string[];
  history: HeapHistory;
  sites: Site[];
  live: Live[];
  scopes: Scope[];
  leaks: Leaks | null;
}

/** A run, as seen in one of its scopes. */
type Run = RunData & Scope;

interface Difference extends Position {
  /** The site's id, and the modes in which it ran. */
  site: string;
  modes: string[];
  text: string;
  type: string;
  reason: string;
  limit: string | null;
  /** Heap objects, for each run. */
  objects: number[];
}

interface Comparison { is_sound: boolean; verdict: string[]; savings: string[]; differences: Difference[] }

interface PageData {
  title: string;
  files: Record<string, string[]>;
  totals: string[][];
  runs: RunData[];
  comparison: Comparison | null;
}

/** All that the reader has chosen. It is kept in the address, and what is left out has its default. */
type Route = Partial<Record<RouteKey, string>>;
type RouteKey = "mode" | "bench" | "view" | "sort" | "by" | "zoom" | "site" | "copies" | "row" | "step" | "file";

/** What a tab shows. */
interface View {
  name: string;
  label: string;
  isOffered(run: Run): boolean;
  /** Its figures are those of the chosen benchmark. */
  isScoped?: boolean;
  draw(run: Run, route: Route, filter: string): Drawing;
  /** What is chosen at first, if not the site that allocates most. */
  first?(run: Run): Route;
  /** Explains `route.row`, in a view that lists more than sites. */
  subject?(run: Run, row: string): Subject | undefined;
}

interface Drawing {
  nodes: Node[];
  /** Marks what is chosen, and returns its element. */
  choose(route: Route): HTMLElement | undefined;
}

interface Column<Row> {
  name: string;
  /** A class of the style sheet. */
  style: string;
  cell(row: Row): Node | string;
  /** A column that has this can be sorted by. */
  key?(row: Row): number | string;
  total?(rows: Row[]): string;
  hint?: string;
}
