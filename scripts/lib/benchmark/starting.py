"""The runtime's fixed costs: a process, a thread, and a thread's memory."""

import statistics
from functools import partial
from pathlib import Path

from .generated import LOOPS_A_FUNCTION, crowd
from .harness import Bench, Word, heading, interleave, one_core, row, run


def start(bench: Bench) -> None:
    heading("Added to the plain build's time, on one core: medians", "What", "Added")
    # The warm-up round stores the modules, and the others find them there.
    profile = bench.folder / "start"

    def added(rounds: int, arguments: str) -> float:
        def seconds(program: Path) -> float:
            command: list[Word] = [*one_core(), program, *arguments.split()]
            return run(*command, LOOPREPORT_OUTPUT=profile).seconds

        times = interleave(
            rounds,
            {each: partial(seconds, crowd(bench, 200, each)) for each in (False, True)},
        )
        return statistics.median(b - a for a, b in zip(times[False], times[True]))

    process = added(10 * bench.rounds, "0 0 0")
    row("Start and exit, the copies of modules aside", f"{1e3 * process:.2f} ms")
    later = added(bench.rounds, "1 1 0 2000") - process
    row("A thread that follows another", f"{1e6 * later / 2000:.0f} µs")
    together = added(10 * bench.rounds, "64 1 0") - process
    row("Each of 64 threads at once", f"{1e6 * together / 64:.0f} µs")


def memory(bench: Bench) -> None:
    heading(
        "Each thread's resident memory, less that in the plain build",
        *("Loops in the program", "Loops that it runs", "KiB"),
    )
    threads = 32

    def kib(program: Path, loops: int) -> float:
        sizes = [
            run(
                *(program, str(count), str(loops // LOOPS_A_FUNCTION), "20000"),
                LOOPREPORT_OUTPUT=bench.folder / "memory",
            ).output
            for count in (1, 1 + threads)
        ]
        return (int(sizes[1]) - int(sizes[0])) / threads

    plain = kib(crowd(bench, 200, profiled=False), 200)
    for every, loops in ((200, 200), (20_000, 200), (20_000, 20_000)):
        row(
            f"{every:,}", f"{loops:,}", f"{kib(crowd(bench, every), loops) - plain:.0f}"
        )
