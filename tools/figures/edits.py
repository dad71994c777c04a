"""Tries the edits that `goesc explain` offers on other people's packages, and has Go count what they save."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from measure import Setup, Stats, run, table
from packages import GOPATH, Package

TOP_SITES = 5


@dataclass(frozen=True)
class Subject:
    package: Package
    benchmarks: str = "."
    iterations: int = 100


SUBJECTS = (
    Subject(Package("github.com/dop251/goja", "golang-github-dop251-goja-dev"), "Array|Put|Get|ToString|Conv|Assert|GoReflect|Regexp|VMAdd|FuncCall", 20),
    Subject(Package("github.com/gin-gonic/gin", "golang-github-gin-gonic-gin-dev")),
    Subject(Package("github.com/go-chi/chi", "golang-github-go-chi-chi-dev")),
    Subject(Package("github.com/google/uuid", "golang-github-google-uuid-dev")),
    Subject(Package("github.com/gorilla/mux", "golang-github-gorilla-mux-dev")),
    Subject(Package("github.com/klauspost/compress/flate", "golang-github-klauspost-compress-dev"), "1e4", 5),
    Subject(Package("github.com/pkg/errors", "golang-github-pkg-errors-dev")),
    Subject(Package("github.com/rs/zerolog", "golang-github-rs-zerolog-dev")),
    Subject(Package("github.com/shopspring/decimal", "golang-github-shopspring-decimal-dev"), ".", 20),
    Subject(Package("github.com/sirupsen/logrus", "golang-github-sirupsen-logrus-dev"), "Formatter"),
    Subject(Package("go.uber.org/zap", "golang-go.uber-zap-dev")),
    Subject(Package("go.uber.org/zap/zapcore", "golang-go.uber-zap-dev"), "JSON|Tee|Console"),
    Subject(Package("golang.org/x/net/html", "golang-golang-x-net-dev"), ".", 10),
    Subject(Package("google.golang.org/protobuf/proto", "golang-google-protobuf-dev"), "(Encode|Decode)/(basic|repeated|maps|oneof)"),
    Subject(Package("gopkg.in/yaml.v3", "golang-gopkg-yaml.v3-dev"), "10KB|100KB", 2),
)


class Site(NamedTuple):
    file: str
    line: int
    column: int


class Trial(NamedTuple):
    """What Go makes of one version of a package."""

    counts: dict[str, int]
    passed: set[str]


def top_sites(stats: Stats) -> dict[Site, set[str]]:
    """By objects per operation, summed over the benchmarks. Each site has the benchmarks in which it allocates."""
    objects: Counter[Site] = Counter()
    benchmarks: defaultdict[Site, set[str]] = defaultdict(set)
    for benchmark in stats["benchmarks"]:
        for share in benchmark["sites"]:
            row = stats["sites"][share["site"]]
            written = row.get("inlined", row)
            site = Site(written["file"], written["line"], written["column"])
            objects[site] += round(100 * share["heap_objects"] / benchmark["operations"])
            benchmarks[site].add(benchmark["name"])
    return {site: benchmarks[site] for site, _ in objects.most_common(TOP_SITES)}


def under_go(setup: Setup, subject: Subject, diff: str) -> Trial:
    """Builds the package's tests with the edited files as an overlay, so that the installed ones stay as they are."""
    folder, replaced = GOPATH / "src" / subject.package.path, {}
    for index, part in enumerate(re.findall(r"^--- .*?(?=^--- |\Z)", diff, re.M | re.S)):
        original, edited, patch = folder / part.split("\n")[0][4:], setup.scratch / f"{index}.go", setup.scratch / "edit.diff"
        patch.write_text(part)
        run(["patch", "--fuzz=0", "-o", edited, original, patch])
        replaced[str(original)] = str(edited)
    overlay, binary = setup.scratch / "overlay.json", setup.scratch / "edited.test"
    overlay.write_text(json.dumps({"Replace": replaced}))
    subject.package.output(["go", "test", "-vet=off", f"-overlay={overlay}", "-c", "-o", binary, subject.package.path])
    flags = ["-test.run=^$", f"-test.bench={subject.benchmarks}", "-test.benchmem", f"-test.benchtime={subject.iterations}x"]
    counts = {name: result.objects for name, result in subject.package.results([binary, *flags]).items()}
    # Some tests fail anywhere, so only those that pass are compared.
    tested = subject.package.output(["sh", "-c", '"$0" -test.short -test.v -test.skip=TC39 || true', binary])
    return Trial(counts, set(re.findall(r"^--- PASS: (\S+)", tested, re.M)))


def statistics(setup: Setup, subject: Subject) -> Path:
    path = setup.scratch / f"{subject.package.path.replace('/', '-')}.json"
    flags = ["-run=^$", f"-bench={subject.benchmarks}", f"-benchtime={subject.iterations}x", "--seed=1", f"--stats-json={path}"]
    subject.package.output([setup.goesc, "test", *flags, subject.package.path])
    return path


def offered(setup: Setup, subject: Subject, stats: Path, site: Site) -> list[dict[str, str]]:
    # A site in a dependency is not the package's to change.
    if Path(site.file).is_absolute():
        return []
    target = ":".join(map(str, site))
    answers = json.loads(subject.package.output([setup.goesc, "explain", "--json", f"--measured={stats}", "--in=.", target]))
    edits = (edit for answer in answers if (answer["line"], answer["column"]) == site[1:] for edit in answer["edits"])
    return list({edit["diff"]: edit for edit in edits}.values())


def edits(setup: Setup) -> str:
    rows: list[list[object]] = []
    sites = edited = lowered = 0
    for subject in (subject for subject in SUBJECTS if setup.wants(subject.package.path)):
        stats, trials = statistics(setup, subject), dict[str, Trial]()
        for site, benchmarks in top_sites(json.loads(stats.read_text())).items():
            found = offered(setup, subject, stats, site)
            sites, edited = sites + 1, edited + bool(found)
            for edit in found:
                trials |= {diff: under_go(setup, subject, diff) for diff in ("", edit["diff"]) if diff not in trials}
                old, new = trials[""], trials[edit["diff"]]
                before, after = (sum(trial.counts.get(name, 0) for name in benchmarks) for trial in (old, new))
                lowered += after < before and new.counts.keys() == old.counts.keys()
                name = subject.package.path.removeprefix("github.com/")
                rows.append([f"{name} `{site.file}:{site.line}`: {edit['summary']}", before, after, len(old.passed - new.passed)])
    return (
        table(["Site and edit", "Go's allocs/op", "With the edit", "Tests broken"], rows)
        + f"\n\n**{edited} of {sites}** sites get an edit, and **{lowered} of {len(rows)}** edits lower Go's count."
    )
