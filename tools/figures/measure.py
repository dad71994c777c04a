"""Runs commands, times them, and lays out tables."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# Only a hang takes this many seconds.
TIME_LIMIT = 300

# The user's own settings would change what is measured.
SETTINGS = {"GOFLAGS": "", "GOGC": "100", "GOMEMLIMIT": "off", "GODEBUG": "", "CGO_ENABLED": "0", "GOTOOLCHAIN": "local"}

Command = Sequence[str | Path]
Stats = dict[str, Any]


def run(
    command: Command, folder: Path = ROOT, settings: Mapping[str, str] = {}, may_fail: bool = False
) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, **SETTINGS, **settings}, timeout=TIME_LIMIT,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
        )
    except (OSError, subprocess.TimeoutExpired) as problem:
        sys.exit(f"{problem}\ndocs/performance.md says what must be installed.")
    if done.returncode and not may_fail:
        sys.exit(f"{' '.join(map(str, command))}: status {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done


@dataclass(frozen=True)
class Setup:
    goesc: Path
    rounds: int
    only: str
    scratch: Path

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def programs(self, folder: str) -> list[Path]:
        """The programs in a folder of programs/ that have a recorded output."""
        outputs = sorted((ROOT / "programs" / folder).glob("*.out"))
        return [output.with_suffix(".go") for output in outputs if self.wants(output.stem)]

    def go_build(self, source: Path) -> Path:
        run(["go", "build", "-o", self.scratch / source.stem, source])
        return self.scratch / source.stem

    def stats(self, source: Path, mode: str) -> Stats:
        """Some programs are meant to panic, and their statistics count too."""
        path = self.scratch / "stats.json"
        command: Command = [self.goesc, "run", f"--escape={mode}", "--seed=1", f"--stats-json={path}", source]
        run(command, self.scratch, may_fail=source.with_suffix(".err").exists())
        stats: Stats = json.loads(path.read_text())
        path.unlink()
        return stats


def best_times(
    commands: Mapping[str, Command], rounds: int, expected: str | None = None, before_each: Callable[[], object] = lambda: None
) -> dict[str, float]:
    """The least wall time of each command, in seconds. They run in turns, so that a slow moment hits all alike."""
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(rounds):
        before_each()
        for name, command in commands.items():
            start = time.perf_counter()
            printed = run(command).stdout
            best[name] = min(best[name], time.perf_counter() - start)
            if expected not in (None, printed):
                sys.exit(f"{' '.join(map(str, command))} printed a wrong result:\n{printed[:2000]}")
    return best


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is text, and the others are aligned as numbers."""

    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |"

    return "\n".join([line(headings), "|---|" + "--:|" * (len(headings) - 1), *map(line, rows)])


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part:,} ({100 * part // whole}%)" if whole else "0"


def machine(setup: Setup) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    goesc, go = run([setup.goesc, "--version"]).stdout.strip(), run(["go", "env", "GOVERSION"]).stdout.strip()
    processor = model[1] if model else "an unnamed processor"
    return f"Measured with {goesc} and {go}, under Linux, on {len(os.sched_getaffinity(0))} cores of {processor}."
