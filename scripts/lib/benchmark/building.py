"""What the plugin adds to a build, and how long loopreport's own build takes."""

import statistics
from functools import partial
from pathlib import Path

from .harness import ROOT, Bench, estimate, heading, interleave, ratios, row, run
from .programs import chosen


def code_bytes(path: Path) -> int:
    sections = [line.split() for line in run("size", "-A", path).output.splitlines()]
    return sum(
        int(each[1]) for each in sections if each and each[0].startswith(".text")
    )


def first(bench: Bench) -> None:
    """Packages that are installed already take no time."""
    heading("The README's first command, in a fresh clone", "Time", "CPU time")
    clone = bench.folder / "clone"
    run("git", "clone", "--quiet", ROOT, clone)
    done = run("sh", "-c", '"$0" > /dev/null 2>&1', clone / "scripts/demo")
    row(f"{done.seconds:.0f} s", f"{done.cpu_seconds:.0f} s")


def build(bench: Bench) -> None:
    heading(
        f"Compiling to an object file, at {' '.join(bench.flags())}",
        *("Program", "CPU time over plain", "Over plain with line tables", "Code size"),
    )
    extras: dict[str, list[str]] = {
        "plain": [],
        "lines": ["-gline-tables-only"],
        "plugin": bench.plugin_flags,
    }

    def compile_to(name: str, source: Path) -> float:
        flags = bench.flags() + extras[name]
        return run(
            "clang-19", *flags, "-c", source, "-o", bench.folder / name
        ).cpu_seconds

    times: list[list[list[float]]] = []
    sizes = []
    for program in chosen(bench):
        seconds = interleave(
            bench.rounds,
            {name: partial(compile_to, name, program.path) for name in extras},
        )
        times.append(
            [ratios(seconds["plugin"], seconds[base]) for base in ("plain", "lines")]
        )
        sizes.append(
            code_bytes(bench.folder / "plugin") / code_bytes(bench.folder / "plain")
        )
        row(program.name, *(estimate([each]) for each in times[-1]), f"{sizes[-1]:.3f}")
    size = statistics.geometric_mean(sizes)
    row("geometric mean", *map(estimate, zip(*times)), f"{size:.3f}")
