#!/usr/bin/env python3
"""Chooses the runs of instructions that get a handler of their own, from profiles of Go programs.

    GOESC_INSTRUCTION_COUNTS=counts/NAME goesc run NAME.go      for each of many unlike programs
    tools/choose-sequences.py counts/*                          rewrites vm/src/interpret/sequences/

It starts from the most frequent pairs, and then keeps joining the two neighbours whose dispatch costs most. Every
program has the same weight, the gain within one counts for less the larger it is, and a sequence must occur in several.
"""

import argparse
import math
from collections import Counter, defaultdict
from pathlib import Path

LONGEST = 5
FEWEST_PROGRAMS = 3
COMMON_COUNT = 24
TABLES = Path(__file__).resolve().parent.parent / "vm/src/interpret/sequences"

Sequence = tuple[str, ...]
Run = list[tuple[str, float]]
Program = list[Run]


def read(path: Path) -> Program:
    """The straight runs of instructions that ran, each with its share of all that did."""
    rows = [line.split() for line in path.read_text().splitlines()]
    total = sum(int(row[0]) for row in rows)
    runs: Program = [[]]
    for count, name, mode, ends_run in rows:
        if count != "0":
            runs[-1].append((f"{name} {mode}", int(count) / total))
        if runs[-1] and (count == "0" or ends_run == "1"):
            runs.append([])
    return [run for run in runs if run]


def pieces(run: Run, table: set[Sequence]) -> list[tuple[int, int]]:
    """Where each dispatch starts and ends, as the encoder divides a run."""
    names = [name for name, _ in run]
    cost, end = [0] * (len(run) + 1), [0] * len(run)
    for first in reversed(range(len(run))):
        ends = [last for last in range(first + 2, min(first + LONGEST, len(run)) + 1) if tuple(names[first:last]) in table]
        end[first] = min([first + 1, *ends], key=lambda last: (cost[last], -last))
        cost[first] = cost[end[first]] + 1
    found, first = [], 0
    while first < len(run):
        found.append((first, end[first]))
        first = end[first]
    return found


def hot_parts(program: Program) -> Program:
    """Splits each run where a jump into it is the usual way in, since a dispatch starts there in any case."""
    parts: Program = []
    for run in program:
        starts = [0, *(at for at in range(1, len(run)) if run[at][1] > 2 * run[at - 1][1]), len(run)]
        parts += [run[first:last] for first, last in zip(starts, starts[1:])]
    return parts


def dispatches(program: Program, table: set[Sequence]) -> float:
    """An estimate of the dispatches per instruction."""
    return sum(max(share for _, share in run[first:last]) for run in program for first, last in pieces(run, table))


def joins(program: Program, table: set[Sequence]) -> dict[Sequence, float]:
    """What each new sequence would save, if it is two of today's dispatches in one."""
    gains: dict[Sequence, float] = defaultdict(float)
    for run in program:
        parts = pieces(run, table)
        for (first, middle), (_, last) in zip(parts, parts[1:]):
            if last - first <= LONGEST:
                gains[tuple(name for name, _ in run[first:last])] += min(run[middle - 1][1], run[middle][1])
    return gains


def occurrences(program: Program) -> set[Sequence]:
    lengths = range(2, LONGEST + 1)
    return {tuple(name for name, _ in run[at : at + n]) for run in program for n in lengths for at in range(len(run) - n + 1)}


def choose(programs: list[Program], pairs: int, size: int) -> list[Sequence]:
    seen = Counter(sequence for program in programs for sequence in occurrences(program))
    chosen: list[Sequence] = []
    while len(chosen) < size:
        scores: dict[Sequence, float] = defaultdict(float)
        for program in programs:
            for sequence, share in joins(program, set(chosen)).items():
                scores[sequence] += math.sqrt(share) * (seen[sequence] >= FEWEST_PROGRAMS)
        useful = (sequence for sequence, score in scores.items() if score > 0)
        batch = sorted(useful, key=lambda sequence: (-scores[sequence], sequence))[: 20 if chosen else pairs]
        if not batch:
            break
        chosen += batch
    return chosen[:size]


def write(name: str, sequences: list[Sequence]) -> None:
    rows = "".join(f"    {', '.join(sequence)};\n" for sequence in sorted(sequences))
    (TABLES / name).write_text(f"// Written by tools/choose-sequences.py. Each row is instructions with their modes.\nsequences! {{\n{rows}}}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("profiles", nargs="+", type=Path)
    parser.add_argument("--held-out", nargs="*", type=Path, default=[], help="profiles that are scored but not learnt from")
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--size", type=int, default=800)
    options = parser.parse_args()
    programs = {path: hot_parts(read(path)) for path in [*options.profiles, *options.held_out]}
    learnt = [path for path in options.profiles if path not in options.held_out]
    chosen = choose([programs[path] for path in learnt], options.pairs, options.size)
    write("common.rs", chosen[:COMMON_COUNT])
    write("others.rs", chosen[COMMON_COUNT:])
    for label, paths in (("learnt from", learnt), ("held out", options.held_out)):
        if paths:
            mean = sum(dispatches(programs[path], set(chosen)) for path in paths) / len(paths)
            print(f"{label}: {mean:.2f} dispatches per instruction over {len(paths)} programs")


if __name__ == "__main__":
    main()
