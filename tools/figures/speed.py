"""Time and memory of whole processes, beside Go and other interpreters."""

import re
import time
from pathlib import Path
from statistics import geometric_mean

from measure import ROOT, Command, Setup, best_times, run, table

INPUTS = ROOT / "benches/inputs"
HEAP_LOADS = ("tree", "list", "strings", "cache", "goroutines")
STARTS_GOROUTINES = re.compile(r"^\s*go \w|\.Go\(", re.M)
HELLO = 'package main\n\nimport "fmt"\n\nfunc main() { fmt.Printf("%d apples\\n", 3) }\n'


def beside_go(setup: Setup, folder: str, with_lua: bool) -> str:
    times: dict[str, dict[str, float]] = {}
    for source in setup.programs(folder):
        commands: dict[str, Command] = {"goesc": [setup.goesc, "run", source], "Go": [setup.go_build(source)]}
        if with_lua:
            port = source.with_suffix(".lua")
            commands |= {"Lua 5.4": ["lua5.4", port], "LuaJIT, interpreting": ["luajit", "-joff", port], "LuaJIT": ["luajit", port]}
        times[source.stem] = best_times(commands, setup.rounds, source.with_suffix(".out").read_text())
    rows = [[name, *(f"{seconds:.3f}" for seconds in row.values()), f"{row['goesc'] / row['Go']:.1f}"] for name, row in times.items()]
    concurrent = [source.stem for source in setup.programs(folder) if STARTS_GOROUTINES.search(source.read_text())]
    if len(concurrent) == len(times):
        concurrent = []
    others = [row for name, row in times.items() if name not in concurrent]
    ratios = [row["goesc"] / row["Go"] for row in others]
    text = table(["Program", *commands, "goesc / Go"], rows)
    text += f"\n\ngoesc takes **{geometric_mean(ratios):.1f} times** as long as Go, and {max(ratios):.1f} times at worst."
    if with_lua:
        lead = geometric_mean(min(row["Lua 5.4"], row["LuaJIT, interpreting"]) / row["goesc"] for row in others)
        against_jit = geometric_mean(row["LuaJIT"] / row["goesc"] for row in others)
        text += f"\nIt is **{against_jit:.1f} times** as fast as LuaJIT with its compiler, and {lead:.1f} times as fast as the faster Lua interpreter."
    if concurrent:
        text += f"\nThese means leave out {', '.join(f'`{name}`' for name in concurrent)}: one thread has an easy lead where goroutines hand work to each other."
    return text


def bench(setup: Setup) -> str:
    return beside_go(setup, "bench", with_lua=True)


def workloads(setup: Setup) -> str:
    return beside_go(setup, "workloads", with_lua=False)


def start_up(setup: Setup) -> str:
    script = setup.scratch / "hello.go"
    commands: dict[str, Command] = {
        "`goesc run`, with Go's library and its index": [setup.goesc, "run", script],
        "`goesc run --std=builtin`": [setup.goesc, "run", "--std=builtin", script],
        "`yaegi run`": ["yaegi", "run", script],
        "`go run`, after an edit": ["go", "run", script],
    }

    def edit() -> None:
        script.write_text(f"{HELLO}\nvar edit int64 = {time.time_ns()}\n")

    times = best_times(commands, 5 * setup.rounds, "3 apples\n", before_each=edit)
    return table(["Command", "ms"], ([name, f"{seconds * 1000:.1f}"] for name, seconds in times.items()))


def time_and_memory(setup: Setup, command: Command) -> list[str]:
    """Of the fastest run. GNU time measures it, since a child of Python starts with Python's peak memory."""
    report = setup.scratch / "time"
    runs = []
    for _ in range(setup.rounds):
        run(["time", "-f", "%e %M", "-o", report, *command])
        runs.append(report.read_text().split())
    seconds, kibibytes = min(runs, key=lambda figures: float(figures[0]))
    return [seconds, f"{int(kibibytes) // 1024:,}"]


def heap(setup: Setup) -> str:
    source = INPUTS / "heap.go"
    ours: Command = [setup.goesc, "run", source]
    theirs: Command = ["env", "GOMAXPROCS=1", setup.go_build(source)]
    loads = filter(setup.wants, HEAP_LOADS)
    rows = ([load, *time_and_memory(setup, [*ours, load]), *time_and_memory(setup, [*theirs, load])] for load in loads)
    return table(["Load", "goesc, s", "goesc, MiB", "Go, s", "Go, MiB"], rows)


def generated_package(setup: Setup, lines: int) -> Path:
    unit, path = (INPUTS / "unit.go.txt").read_text(), setup.scratch / "large.go"
    numbers = range(lines // (unit.count("\n") + 1))
    # Precise mode analyses only what main can reach.
    calls = "".join(f"\tsurvey{number}(nil, 1)\n" for number in numbers)
    units = "".join(unit.replace("#", str(number)) for number in numbers)
    path.write_text(f"package main\nfunc main() {{\n{calls}}}\n{units}")
    return path


def analysis(setup: Setup) -> str:
    rows = []
    for lines in filter(lambda lines: setup.wants(f"{lines} lines"), (10_000, 100_000)):
        source = generated_package(setup, lines)
        commands: list[Command] = [
            [setup.goesc, "tool", "compile", "-m", source],
            [setup.goesc, "tool", "compile", "--escape=precise", source],
            ["go", "tool", "compile", "-p=main", "-m", "-o", setup.scratch / "large.a", source],
        ]
        rows.append([lines, *(figure for command in commands for figure in time_and_memory(setup, command))])
    return table(["Lines", "`-m`, s", "MiB", "`precise`, s", "MiB", "Go's `-m`, s", "MiB"], rows)


def overhead(setup: Setup) -> str:
    flags = ("--stats", "--escape=precise", "--escape=off")
    times = []
    for source in setup.programs("bench"):
        commands: dict[str, Command] = {flag: [setup.goesc, "run", flag, source] for flag in ("--escape=go", *flags)}
        times.append(best_times(commands, setup.rounds, source.with_suffix(".out").read_text()))
    rows = []
    for flag in flags:
        ratios = [row[flag] / row["--escape=go"] for row in times]
        rows.append([f"`{flag}`", *(f"{ratio:.2f}" for ratio in (min(ratios), geometric_mean(ratios), max(ratios)))])
    return table(["Flag", "Least", "Mean", "Most"], rows)
