"""Other people's packages, under goesc and under Go. They are read where Debian and Go install them."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

from measure import Command, Setup, run, share, table

GOPATH = Path("/usr/share/gocode")

# Each package's benchmarks run in a network namespace of their own, so they can reach nothing.
ISOLATED = ("unshare", "--map-root-user", "--net")

BENCHMARKS_PER_PACKAGE = 5
RESULT = re.compile(r"^(Benchmark\S+)\s+\d+\s+([\d.]+) ns/op.*?(\d+) allocs/op", re.M)

# A benchmark that is faster than this in Go has mostly been optimised away.
FEWEST_NANOSECONDS = 10


class PerOperation(NamedTuple):
    ns: float
    objects: int


Results = dict[str, PerOperation]


@dataclass(frozen=True)
class Package:
    path: str
    # None for a standard package.
    debian: str | None = None

    def output(self, command: Command, settings: Mapping[str, str] = {}) -> str:
        """Runs a command in the package's folder."""
        root = GOPATH if self.debian else Path(run(["go", "env", "GOROOT"]).stdout.strip())
        folder = root / "src" / self.path
        if not folder.is_dir():
            sys.exit(f"{folder} is missing: install {self.debian or 'Go'}")
        gopath = {"GO111MODULE": "off", "GOPATH": str(GOPATH)} if self.debian else {}
        done = run([*ISOLATED, *command], folder, {**gopath, **settings})
        return done.stdout + done.stderr

    def results(self, command: Command) -> Results:
        printed = self.output(command, {"GOMAXPROCS": "1"})
        return {name: PerOperation(float(time), int(objects)) for name, time, objects in RESULT.findall(printed)}


PACKAGES = (
    Package("crypto/sha256"),
    Package("encoding/csv"),
    Package("encoding/json"),
    Package("encoding/xml"),
    Package("go/parser"),
    Package("github.com/Masterminds/semver", "golang-github-masterminds-semver-dev"),
    Package("github.com/dustin/go-humanize", "golang-github-dustin-go-humanize-dev"),
    Package("github.com/google/btree", "golang-github-google-btree-dev"),
    Package("github.com/mitchellh/mapstructure", "golang-github-mitchellh-mapstructure-dev"),
    Package("github.com/rivo/uniseg", "golang-github-rivo-uniseg-dev"),
    Package("github.com/shopspring/decimal", "golang-github-shopspring-decimal-dev"),
    Package("golang.org/x/net/html", "golang-golang-x-net-dev"),
)


def chosen(setup: Setup) -> list[Package]:
    return [package for package in PACKAGES if setup.wants(package.path)]


@dataclass(frozen=True)
class Comparison:
    """Of a sample of one package's benchmarks."""

    time_ratios: list[float]
    # For those that allocate under Go or goesc. Agreeing on zero is too easy.
    has_go_count: list[bool]
    # The share of a benchmark's heap objects that precise mode avoids, for those that make any.
    savings: list[float]


def compare_benchmarks(setup: Setup, package: Package) -> Comparison:
    binary = setup.scratch / "package.test"
    package.output(["go", "test", "-vet=off", "-c", "-o", binary, package.path])
    names = sorted(re.findall(r"^Benchmark\w*$", package.output([binary, "-test.list=^Benchmark"]), re.M))
    # Evenly spaced, so that nobody picks them.
    sample = {names[index * len(names) // BENCHMARKS_PER_PACKAGE] for index in range(BENCHMARKS_PER_PACKAGE)}
    flags = ["run=^$", f"bench=^({'|'.join(sorted(sample))})$", "benchmem"]

    def under_go(benchtime: str) -> Results:
        return package.results([binary, *(f"-test.{flag}" for flag in [*flags, f"benchtime={benchtime}"])])

    def under_goesc(benchtime: str, mode: str = "go") -> Results:
        given = [*flags, f"benchtime={benchtime}", f"escape={mode}"]
        return package.results([setup.goesc, "test", *(f"-{flag}" for flag in given), package.path])

    theirs, ours = under_go("100ms"), under_goesc("100ms")
    ratios = [ours[name].ns / go.ns for name, go in theirs.items() if go.ns >= FEWEST_NANOSECONDS]
    # Counts are averages, so they need the same number of iterations on all sides.
    theirs, ours, precise = under_go("10x"), under_goesc("10x"), under_goesc("10x", "precise")
    savings = [1 - precise[name].objects / result.objects for name, result in ours.items() if result.objects]
    agree = [ours[name].objects == go.objects for name, go in theirs.items() if go.objects or ours[name].objects]
    return Comparison(ratios, agree, savings)


def benchmarks(setup: Setup) -> str:
    found = {package.path: compare_benchmarks(setup, package) for package in chosen(setup)}
    rows = (
        [
            path,
            len(of.time_ratios),
            f"{geometric_mean(of.time_ratios):.1f}",
            f"{max(of.time_ratios):.1f}",
            f"{sum(of.has_go_count)} of {len(of.has_go_count)}" if of.has_go_count else "",
            f"{mean(of.savings):.0%}" if of.savings else "",
        ]
        for path, of in found.items()
    )
    slowdown = geometric_mean(geometric_mean(of.time_ratios) for of in found.values())
    agree = [same for of in found.values() for same in of.has_go_count]
    saved = mean([mean(of.savings) for of in found.values() if of.savings] or [0])
    return (
        table(["Package", "Timed", "Time, goesc / Go", "At worst", "With Go's allocs/op", "Objects that `precise` avoids"], rows)
        + f"\n\nWith each package counted once, goesc takes **{slowdown:.1f} times** as long as Go, and `precise` avoids"
        + f" **{saved:.0%}** of the objects.\n`go` mode reports exactly Go's allocs/op in **{sum(agree)} of {len(agree)}** benchmarks that allocate."
    )


def messages(setup: Setup) -> str:
    rows = []
    for label, flags in (("`-m -l`", "-m -l"), ("`-m`", "-m")):
        go_lines = shared = extra = 0
        for package in chosen(setup):
            printed = (package.output([tool, "build", f"-gcflags={flags}", package.path]) for tool in ("go", str(setup.goesc)))
            theirs, ours = (set(re.findall(r"([^/\s]+\.go:\d+:\d+: .*)", text, re.M)) for text in printed)
            go_lines, shared, extra = go_lines + len(theirs), shared + len(theirs & ours), extra + len(ours - theirs)
        rows.append([label, go_lines, share(shared, go_lines), extra])
    return table(["Flags", "Go's lines", "goesc prints too", "Only goesc prints"], rows)
