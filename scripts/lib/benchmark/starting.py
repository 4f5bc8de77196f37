"""The runtime's fixed costs: a process, a thread, their memory, and the disk."""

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
    for threads, rounds in ((64, 10 * bench.rounds), (800, 10), (8000, 5)):
        together = added(rounds, f"{threads} 1 0") - process
        row(
            f"Each of {threads:,} threads at once", f"{1e6 * together / threads:.0f} µs"
        )


def disk(bench: Bench) -> None:
    runs, megabytes = 200, 50
    heading(f"{runs} runs of one program", "The program", "loopreport-data")
    folder = bench.folder / "disk"
    folder.mkdir()
    source, program = folder / "large.c", folder / "large"
    source.write_text(
        f"volatile char Data[{megabytes}000000] = {{1}};\n"
        "int main(void) { for (int I = 0; I < 1000; ++I) Data[I] = 2; }\n"
    )
    run("clang-19", "-O2", *bench.plugin_flags, source, "-o", program)
    for _ in range(runs):
        run("env", "-C", folder, "-u", "LOOPREPORT_OUTPUT", program)
    used = run("du", "-sB1", folder / "loopreport-data").output.split()[0]
    row(f"{program.stat().st_size / 1e6:.0f} MB", f"{int(used) / 1e6:.0f} MB")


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
