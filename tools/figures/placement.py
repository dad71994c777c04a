"""Where the three modes put objects, from goesc's own statistics, and what that costs beside Go."""

import shutil
from collections import Counter
from pathlib import Path

from measure import ROOT, Setup, Stats, run, share, table

MODES = ("go", "precise", "off")
TEST_FOLDERS = ("language", "library", "runtime", "gc", "tour")


def heap_sites(stats: Stats) -> set[tuple[object, ...]]:
    """The sites in the program's own code that made a heap object."""
    rows = (row for row in stats["sites"] if row["heap_objects"] and "inside" not in row)
    return {(row["file"], row["line"], row["column"], row["text"]) for row in rows}


def savings(setup: Setup, source: Path) -> Counter[str]:
    go, precise = setup.stats(source, "go"), setup.stats(source, "precise")
    saved = go["heap"]["objects"] - precise["heap"]["objects"]
    return Counter(
        programs=1,
        objects=go["heap"]["objects"],
        saved=saved,
        in_regions=min(saved, precise["region"]["objects"]),
        sites=len(heap_sites(go)),
        sites_saved=len(heap_sites(go) - heap_sites(precise)),
    )


def precise(setup: Setup) -> str:
    def total(*folders: str) -> Counter[str]:
        return sum((savings(setup, source) for folder in folders for source in setup.programs(folder)), Counter[str]())

    totals = {"`bench`": total("bench"), "`workloads`": total("workloads"), "Test programs": total(*TEST_FOLDERS)}
    totals["`precision`, written to suit it"] = total("precision")
    rows = (
        [name, n["programs"], n["objects"], share(n["saved"], n["objects"]), share(n["in_regions"], n["saved"]), n["sites"], share(n["sites_saved"], n["sites"])]
        for name, n in totals.items()
    )
    return table(["Programs", "Count", "Heap objects in `go`", "Kept off the heap", "Of those, in regions", "Sites", "Wholly off the heap"], rows)


def under_go(setup: Setup, source: Path) -> tuple[int, int]:
    """The objects and the nanoseconds of the fastest run of Go's binary, on one thread as goesc has."""
    files = [shutil.copy(path, setup.scratch) for path in (source, ROOT / "benches/support/meter.go")]
    run(["go", "build", "-o", "metered", *files], setup.scratch)
    reports = (run([setup.scratch / "metered"], settings={"GOMAXPROCS": "1"}).stderr.split() for _ in range(setup.rounds))
    return min(((int(objects), int(wall)) for objects, *_, wall in reports), key=lambda figures: figures[1])


def under_goesc(setup: Setup, source: Path, mode: str) -> tuple[int, int]:
    fastest = min((setup.stats(source, mode) for _ in range(setup.rounds)), key=lambda stats: stats["wall_ns"])
    return fastest["heap"]["objects"], fastest["wall_ns"]


def pressure(setup: Setup) -> str:
    has_go = shutil.which("go") is not None
    rows = []
    for source in setup.programs("pressure"):
        figures = ([under_go(setup, source)] if has_go else []) + [under_goesc(setup, source, mode) for mode in MODES]
        rows.append([source.stem, *(objects for objects, _ in figures), *(f"{wall / 1e6:.1f}" for _, wall in figures)])
    runners = (["Go"] if has_go else []) + [f"`{mode}`" for mode in MODES]
    return table(["Program", *(f"Objects, {runner}" for runner in runners), *(f"ms, {runner}" for runner in runners)], rows)
