"""Where the three modes put objects, from goesc's own statistics."""

from collections import Counter
from pathlib import Path

from measure import Setup, Stats, share, table

MODES = ("go", "precise", "off")
TEST_FOLDERS = ("language", "library", "runtime", "gc", "tour")


def heap_sites(stats: Stats) -> set[tuple[object, ...]]:
    """The sites in the program's own code that made a heap object."""
    rows = (row for row in stats["sites"] if row["heap_objects"] and "inside" not in row)
    return {(row["file"], row["line"], row["column"], row["text"]) for row in rows}


def objects_in_regions(stats: Stats) -> int:
    """A region's objects are counted as stack objects, so only the reason tells them apart. A library's row has no
    such reason, and has stack objects only if its caller gave it a region."""
    return sum(row["stack_objects"] for row in stats["sites"] if "region" in row["reason"] or "inside" in row)


def savings(setup: Setup, source: Path) -> Counter[str]:
    go, precise = setup.stats(source, "go"), setup.stats(source, "precise")
    saved = go["heap"]["objects"] - precise["heap"]["objects"]
    return Counter(
        programs=1,
        objects=go["heap"]["objects"],
        saved=saved,
        in_regions=min(saved, objects_in_regions(precise) - objects_in_regions(go)),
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


def pressure(setup: Setup) -> str:
    rows = []
    for source in setup.programs("pressure"):
        fastest = [min((setup.stats(source, mode) for _ in range(setup.rounds)), key=lambda run: run["wall_ns"]) for mode in MODES]
        objects = (run["heap"]["objects"] for run in fastest)
        rows.append([source.stem, *objects, *(f"{run['wall_ns'] / 1e6:.1f}" for run in fastest)])
    return table(["Program", *(f"Objects, `{mode}`" for mode in MODES), *(f"ms, `{mode}`" for mode in MODES)], rows)
