"""What profiling adds to a run: wall time and instructions, beside the peers."""

import re
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .harness import (
    Bench,
    Failure,
    Word,
    estimate,
    heading,
    interleave,
    one_core,
    ratios,
    row,
    run,
)
from .programs import Program, chosen

PGO = "-fprofile-generate"


def builds(
    bench: Bench, program: Program, part: str, flags: list[str]
) -> dict[str, Path]:
    folder = bench.folder / part / program.name
    extras: dict[str, list[str]] = {
        "plain": [],
        "loopreport": bench.plugin_flags,
        PGO: [PGO],
    }
    return {
        name: program.build(folder / str(index), flags + extra)
        for index, (name, extra) in enumerate(extras.items())
    }


def timed(scratch: Path, expected: str, profiled: bool, *command: Word) -> float:
    """Each run writes a new profile, as a user's does."""
    scratch.mkdir()
    result = run(
        *command,
        LOOPREPORT_OUTPUT=scratch / "profile",
        LLVM_PROFILE_FILE=scratch / "raw",
    )
    if result.output != expected:
        raise Failure(f"the output changed:\n{expected}{result.output}")
    if profiled and not any(scratch.iterdir()):
        raise Failure(f"{command[0]} wrote no profile")
    shutil.rmtree(scratch)
    return result.seconds


def time(bench: Bench) -> None:
    scratch = bench.folder / "scratch"
    # Without the first two, perf takes up to a second more at its start and end.
    perf: list[Word] = ["perf", "record", "--no-bpf-event", "-B", "-N", "-q", "-g"]
    perf += ["-o", scratch / "perf", "--"]
    columns = ["plain again", "loopreport", "perf record", PGO]
    try:
        timed(scratch, "", True, *perf, "true")
    except (Failure, OSError) as problem:
        print(f"\nperf is left out: {problem}")
        shutil.rmtree(scratch)
        columns.remove("perf record")

    title = f"Wall time over the plain build's, at {' '.join(bench.flags())}"
    heading(f"{title}: medians of {bench.rounds} rounds", "Program", *columns)
    every: list[dict[str, list[float]]] = []
    for program in chosen(bench):
        built = builds(bench, program, "time", bench.flags())
        commands: dict[str, list[Word]] = {name: [path] for name, path in built.items()}
        commands["plain again"] = [shutil.copy(built["plain"], f"{built['plain']}-2")]
        commands["perf record"] = [*perf, built["plain"]]
        arguments = program.timed.split()
        expected = run(built["plain"], *arguments).output
        seconds = interleave(
            bench.rounds,
            {
                name: partial(
                    timed,
                    scratch,
                    expected,
                    "plain" not in name,
                    *commands[name],
                    *arguments,
                )
                for name in ["plain", *columns]
            },
        )
        every.append(
            {name: ratios(seconds[name], seconds["plain"]) for name in columns}
        )
        row(program.name, *(estimate([every[-1][name]]) for name in columns))
    row("geometric mean", *(estimate(each[name] for each in every) for name in columns))


def cpu(bench: Bench) -> None:
    """Builds that share one core take turns every few milliseconds, so that
    whatever disturbs the machine disturbs them alike."""
    columns = ["plain again", "loopreport", PGO]
    rounds = max(3, bench.rounds // 4)
    title = f"CPU time over the plain build's, all at once on one core: {rounds} rounds"
    heading(title, "Program", *columns)
    every: list[dict[str, list[float]]] = []
    for program in chosen(bench):
        built = builds(bench, program, "cpu", bench.flags())
        built["plain again"] = built["plain"]

        def seconds(name: str) -> float:
            command: list[Word] = [*one_core(), built[name], *program.timed.split()]
            with tempfile.TemporaryDirectory(dir=bench.folder) as scratch:
                return run(
                    *command,
                    LOOPREPORT_OUTPUT=scratch,
                    LLVM_PROFILE_FILE=f"{scratch}/raw",
                ).cpu_seconds

        with ThreadPoolExecutor(len(built)) as pool:
            times = [dict(zip(built, pool.map(seconds, built))) for _ in range(rounds)]
        every.append(
            {name: [each[name] / each["plain"] for each in times] for name in columns}
        )
        row(program.name, *(estimate([every[-1][name]]) for name in columns))
    row("geometric mean", *(estimate(each[name] for each in every) for name in columns))


def under_callgrind(program: Path, arguments: list[str]) -> tuple[int, float]:
    """Returns the whole process's instructions, and the seconds that it took."""
    counts = program.with_name("counts")
    result = run(
        "valgrind",
        "--tool=callgrind",
        f"--callgrind-out-file={counts}",
        f"--log-file={program.with_name('log')}",
        program,
        *arguments,
        LOOPREPORT_FREQUENCY="0",
        LOOPREPORT_OUTPUT=program.with_name("profile"),
        LLVM_PROFILE_FILE=program.with_name("raw"),
    )
    summary = re.search(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)
    if not summary:
        raise Failure(f"Callgrind gave no total for {program}")
    return int(summary[1]), result.seconds


def instructions(bench: Bench) -> None:
    flags = bench.flags(bench.valgrind_march)
    heading(
        f"Instructions over the plain build's, at {' '.join(flags)}",
        *("Program", "Plain", "loopreport", PGO, "Callgrind's wall time"),
    )
    # Valgrind 3.19 cannot read Clang's DWARF 5. Unlike -gdwarf-4, this option
    # leaves the amount of debug information as it is.
    flags.append("-fdebug-default-version=4")

    def show(name: str, plain: str, figures: list[float]) -> None:
        row(name, plain, f"{figures[0]:.3f}", f"{figures[1]:.3f}", f"{figures[2]:.0f}")

    groups: dict[bool, list[list[float]]] = {}
    for program in chosen(bench):
        built = builds(bench, program, "instructions", flags)
        arguments = program.counted.split()
        # This stores the modules, which would weigh on runs as short as these.
        profiled = built["loopreport"]
        run(profiled, *arguments, LOOPREPORT_OUTPUT=profiled.with_name("profile"))
        counts = {
            name: under_callgrind(path, arguments) for name, path in built.items()
        }
        plain, slowed = counts["plain"]
        native = min(run(built["plain"], *arguments).seconds for _ in range(3))
        figures = [
            counts["loopreport"][0] / plain,
            counts[PGO][0] / plain,
            slowed / native,
        ]
        groups.setdefault(program.is_hard, []).append(figures)
        show(program.name, f"{plain:,}", figures)
    for is_hard, rows in groups.items():
        means = [statistics.geometric_mean(column) for column in zip(*rows)]
        show(f"geometric mean, {'hard cases' if is_hard else 'kernels'}", "", means)
