"""What `run --explain` costs, beside a full simulation of the caches."""

import shutil
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Bench, Word, heading, interleave, row, run
from .programs import chosen

ROUNDS = 2


def seconds(scratch: Path, *command: Word) -> float:
    scratch.mkdir()
    try:
        # Both tools end with a line on standard error.
        return run("sh", "-c", '"$@" 2> /dev/null', "sh", *command).seconds
    finally:
        shutil.rmtree(scratch)


def explain(bench: Bench) -> None:
    flags = [*bench.flags(bench.valgrind_march), "-gdwarf-4"]
    scratch = bench.folder / "scratch"
    heading(
        f"Seconds to find why a loop is slow, at {' '.join(flags)}",
        *("Program", "Plain", "run --explain", "Its limit", "Cachegrind"),
    )
    tools: dict[str, list[Word]] = {
        "plain": [],
        "explain": [bench.loopreport, "run", "--explain", "-o", scratch, "--"],
        "cachegrind": [
            *("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes"),
            f"--cachegrind-out-file={scratch}/counts",
        ],
    }
    for program in chosen(bench):
        built = program.build(bench.folder / "explain" / program.name, flags)
        trials: dict[str, Callable[[], float]] = {
            name: partial(seconds, scratch, *tool, built, *program.timed.split())
            for name, tool in tools.items()
        }
        # It takes so much longer that one run of it is enough.
        simulated = trials.pop("cachegrind")()
        times = interleave(ROUNDS, trials)
        plain, explained = (statistics.median(each) for each in times.values())
        figures = [plain, explained, 2 * plain + 3, simulated]
        row(program.name, *(f"{figure:.2f}" for figure in figures))
