"""Building, running and timing, for every part of the benchmark."""

import math
import os
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[3]
Word = str | Path
Key = TypeVar("Key")


class Failure(Exception):
    """A step failed, so there is no figure to trust."""


@dataclass(frozen=True)
class Bench:
    """What the command line chose."""

    loopreport: str
    plugin_flags: list[str]
    level: str
    # Valgrind runs neither AVX-512 nor SVE, so it has a target of its own.
    march: str
    valgrind_march: str
    rounds: int
    names: list[str]
    folder: Path

    def flags(self, march: str = "") -> list[str]:
        return [f"-O{self.level}", f"-march={march or self.march}"]


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mib: float


def run(*command: Word, **variables: Word) -> Run:
    """Runs a command that must succeed without a word on standard error."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        env = os.environ | {name: str(value) for name, value in variables.items()}
        start = time.perf_counter()
        child = subprocess.Popen(command, env=env, stdout=out, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        said = errors.read()
        if child.returncode or said:
            typed = shlex.join(map(str, command))
            raise Failure(f"{typed} ended with wait status {child.returncode}:\n{said}")
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Run(out.read(), seconds, cpu_seconds, usage.ru_maxrss / 1024)


def one_core() -> list[str]:
    """Goes before a command."""
    return ["taskset", "-c", str(min(os.sched_getaffinity(0)))]


def interleave(
    rounds: int, trials: dict[Key, Callable[[], float]]
) -> dict[Key, list[float]]:
    """Each round takes every trial once, in a new order. The first warms up."""
    values: dict[Key, list[float]] = {name: [] for name in trials}
    for _ in range(rounds + 1):
        for name in random.sample(list(trials), len(trials)):
            values[name].append(trials[name]())
    return {name: each[1:] for name, each in values.items()}


def ratios(values: Sequence[float], base: Sequence[float]) -> list[float]:
    return [value / other for value, other in zip(values, base, strict=True)]


def estimate(groups: Iterable[Sequence[float]]) -> str:
    """The geometric mean of the groups' medians, and its 95% bootstrap interval."""
    every = list(groups)

    def mean(pick: Callable[[Sequence[float]], Sequence[float]]) -> float:
        return statistics.geometric_mean(
            statistics.median(pick(each)) for each in every
        )

    resampled = sorted(
        mean(lambda each: random.choices(each, k=len(each))) for _ in range(2000)
    )
    value, low, high = mean(lambda each: each), resampled[50], resampled[-50]
    places = max(0, 3 - math.floor(math.log10(max(value, 1))))
    return f"{value:.{places}f} ({low:.{places}f}-{high:.{places}f})"


def heading(title: str, *columns: str) -> None:
    """Starts a table, in Markdown."""
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
