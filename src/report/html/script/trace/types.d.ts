// What the page of `goesc trace` is given, which `report/trace` and the machine's `recording` write.

type Home = "frame" | "region" | "heap" | "package";

interface Recording {
  mode: string;
  files: Record<string, string[]>;
  /** By the numbers that stand for positions. */
  places: Record<number, { file: string; line: number } | undefined>;
  origins: { text: string; reason: string; pos: number; isSite: boolean }[];
  steps: Moment[];
  conclusion: string;
}

/** A step, as changes to the one before. */
interface Moment {
  kind: "call" | "line" | "return" | "end";
  call: number | null;
  pos: number;
  made?: { origin: number; home: Home; objects: number; bytes: number }[];
  swept?: { collections: number; objects: number; bytes: number };
  /** The objects in the heap, and how many of them are garbage. */
  heap: [number, number];
  calls?: OpenCall[];
  cells?: Cell[];
  erased?: number[];
}

interface OpenCall {
  id: number;
  goroutine: number;
  depth: number;
  function: string;
  pos: number;
  isInlined: boolean;
  hasReturned: boolean;
  waits?: string;
  variables: Variable[];
}

interface Variable { name: string; cell: number; role: "local" | "moved" | "captured" | "closure" | "result" }

/** A variable or an object. */
interface Cell {
  id: number;
  home: Home;
  number?: number;
  name?: string;
  type: string;
  bytes: number;
  origin?: number;
  maker?: number;
  owner?: number;
  isGarbage?: boolean;
  rows: CellRow[];
}

/** `to` is the cell that it points into, and the offset there. */
interface CellRow { label?: string; offset: number; text: string; to?: [number, number] }

/** All that is drawn at one step. */
interface Scene { calls: Map<number, OpenCall>; cells: Map<number, Cell> }

/** A call's whole life. `frame` is the call whose frame it uses, which is itself unless it is inlined. */
interface Life { function: string; frame?: Life; endsAt: number }

interface Story extends Recording {
  lives: Map<number, Life>;
  /** For a heap object, the step at which its site makes the next one in the same frame. */
  replacedAt: Map<number, number>;
  /** The scenes before evenly spaced steps, as far as they have been needed. */
  bookmarks: Scene[];
}

/** One step of a story, with the scene before it. */
interface Shot { story: Story; index: number; moment: Moment; scene: Scene; before: Scene }

interface Arrow { from: Element; to: Element; kind: string }
