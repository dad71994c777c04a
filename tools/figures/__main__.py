"""Measures the figures of docs/performance.md, and prints its tables in Markdown.

    python3 tools/figures --update        every part, written into the page
    python3 tools/figures start-up        one part, printed

That page says what must be installed. Times mean something only for a release build on an idle machine.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import edits
import packages
import placement
import speed
from measure import ROOT, Setup, machine

PAGE = ROOT / "docs/performance.md"

PARTS: dict[str, Callable[[Setup], str]] = {
    "machine": machine,
    "bench": speed.bench,
    "workloads": speed.workloads,
    "packages": packages.benchmarks,
    "start-up": speed.start_up,
    "heap": speed.heap,
    "analysis": speed.analysis,
    "overhead": speed.overhead,
    "messages": packages.messages,
    "edits": edits.edits,
    "precise": placement.precise,
    "pressure": placement.pressure,
}


def update_page(part: str, text: str) -> None:
    opening, closing = f"<!-- {part} -->", f"<!-- /{part} -->"
    page, found = re.subn(f"{opening}.*{closing}", lambda _: f"{opening}\n{text}\n{closing}", PAGE.read_text(), flags=re.S)
    if not found:
        sys.exit(f"{PAGE} has no {opening} ... {closing}")
    PAGE.write_text(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/goesc", help="the goesc binary")
    parser.add_argument("--rounds", type=int, default=3, help="how many runs a time is the best of")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--only", default="", metavar="REGEX", help="only the programs and packages whose name matches")
    scope.add_argument("--update", action="store_true", help="also write the tables into the page")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(options.bin.resolve(), options.rounds, options.only, Path(scratch))
        for part in options.parts or PARTS:
            text = PARTS[part](setup)
            print(f"## {part}\n\n{text}\n", flush=True)
            if options.update:
                update_page(part, text)


if __name__ == "__main__":
    main()
