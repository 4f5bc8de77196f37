"""loopreport's own measurements, on cases whose answer is known.

They need an idle machine, so the tests check the same code on scripted figures.
"""

import json
import math
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .harness import ROOT, Bench, Failure, Word, heading, row, run

WAITING_SWEEP = """\
- kernel:
    name: wait
    compilation: {compiler_flags: {clang-19: [-O2]}}
    configuration: {d_features: {WAIT: {value: [20, 200]}}}
    execution: {nexec: 9, nsteps: 3, tsc: True, compute_avg: False}
"""

# Each kernel's hot line and arguments, and the bound and cause of that loop.
LIMITS = {
    "triad": (12, "8000000 2", "memory", "streaming"),
    "limits/divide": (11, "768 1000", "compute", "divides"),
    "limits/chain": (11, "2048 400", "latency", "chain"),
    "limits/random-gather": (12, "2000000 1", "memory", "irregular"),
}


@dataclass(frozen=True)
class Measurement:
    """A figure, and the range that it must be in."""

    what: str
    value: float
    low: float
    high: float = math.inf


def known(bench: Bench) -> None:
    heading("Measurements with a known answer", "What", "Measured", "Expected", "")
    wrong = 0
    for measure in (roofs, limits, sweep, tune):
        folder = bench.folder / measure.__name__
        folder.mkdir()
        for found in measure(bench, folder):
            holds = found.low <= found.value <= found.high
            wrong += not holds
            upper = "or more" if found.high == math.inf else f"to {found.high:g}"
            expected = f"{found.low:g} {upper}"
            row(found.what, f"{found.value:.3g}", expected, "" if holds else "wrong")
    if wrong:
        raise Failure(f"{wrong} of those are wrong; was the machine idle?")


def roofs(bench: Bench, folder: Path) -> Iterator[Measurement]:
    calibration = json_of(bench, folder, "calibrate")
    peak = {roof["name"]: roof["one_thread"] for roof in calibration["peaks"]}
    l1, *_, dram = (roof["one_thread"] for roof in calibration["bandwidths"])
    # A vector holds twice as many floats as doubles, and at least two doubles.
    single, double = peak["vector single"], peak["vector double"]
    yield Measurement("Vector peak, single over double", single / double, 1.4, 2.8)
    yield Measurement("Peak, vector over scalar", double / peak["scalar double"], 1.4)
    yield Measurement("Bandwidth, L1 over DRAM", l1 / dram, 2)


def limits(bench: Bench, folder: Path) -> Iterator[Measurement]:
    for kernel, (line, arguments, bound, cause) in LIMITS.items():
        source = ROOT / "kernels" / f"{kernel}.c"
        found = replay(bench, folder / source.stem, source, line, arguments)
        is_right = (found["bound"], found["cause"]) == (bound, cause)
        what = f"`{source.name}`: gain without its limit ({bound}, {cause})"
        yield Measurement(what, found["speedup"] if is_right else math.nan, 1.5)
        ratio = (found["accesses_cycles"] or math.nan) / found["arithmetic_cycles"]
        if cause == "streaming":
            yield Measurement(f"`{source.name}`: accesses over arithmetic", ratio, 2)
        if cause == "chain":
            what = f"`{source.name}`: arithmetic over accesses"
            yield Measurement(what, 1 / ratio, 2)


def replay(bench: Bench, folder: Path, source: Path, line: int, arguments: str) -> Any:
    """The differential analysis of one loop."""
    folder.mkdir()
    program, first, probed = folder / "app", folder / "first", folder / "probed"
    loop = f"{source.name}:{line}"

    def profile(output: Path, flags: list[str], words: str) -> None:
        # Vectorized whatever level the other parts use, since the verdicts assume it.
        target = f"-march={bench.valgrind_march}"
        run("clang-19", "-O3", target, *flags, source, "-lm", "-o", program)
        run(program, *words.split(), LOOPREPORT_OUTPUT=output, LOOPREPORT_FREQUENCY="0")

    profile(first, bench.plugin_flags, "8 1")
    probes = ("--differential", "--profile", first, "--loop", loop)
    flags = output_of(bench, folder, "flags", *probes).split()
    profile(probed, flags, arguments)
    (found,) = json_of(bench, folder, "report", probed, "--loop", loop)["loops"]
    if found["differential"]["refused"]:
        raise Failure(f"{loop} was not replayed: {found['differential']['refused']}")
    return found["differential"]


def sweep(bench: Bench, folder: Path) -> Iterator[Measurement]:
    shutil.copy(ROOT / "test/sweep/Inputs/scripted.c", folder / "main.c")
    (folder / "wait.yml").write_text(WAITING_SWEEP)
    for point in json_of(bench, folder, "sweep", "wait.yml", "-o", "-")["points"]:
        step, time = f"A step of {point['WAIT']} µs", point["time"]
        yield Measurement(f"{step}: slowdown", 1e6 * time / point["WAIT"], 1, 1.5)
        yield Measurement(f"{step}: TSC, GHz", point["tsc"] / time / 1e9, 0.5, 7)
        yield Measurement(f"{step}: overhead, µs", 1e6 * point["overhead_time"], 0, 1)


def tune(bench: Bench, folder: Path) -> Iterator[Measurement]:
    """Vectorizing the sum of attention's dot products must pay."""
    for name in ("attention.c", "kernel.h"):
        shutil.copy(ROOT / "kernels" / name, folder)
    build = f"clang-19 -O3 -march={bench.valgrind_march} {{flags}} attention.c -lm"
    tuned = json_of(
        *(bench, folder, "tune", "--build", build, "--budget", "60", "--loops", "2"),
        *("--tolerance", "1e-3", "--", "./a.out", "512", "64", "8", "1"),
    )
    (trial,) = [
        trial
        for trial in tuned["trials"]
        if trial["line"] == 16 and trial["change"].endswith(" vectorize(enable)")
    ]
    yield Measurement("`tune`: gain of the loop", trial["loop_speedup"] or math.nan, 2)
    overall = tuned["best"]["speedup_low"] if tuned["best"] else math.nan
    yield Measurement("`tune`: lower bound of the overall gain", overall, 1)


def output_of(bench: Bench, folder: Path, *arguments: Word) -> str:
    """Runs loopreport in the folder, which is also its cache. It may show progress."""
    program = Path(shutil.which(bench.loopreport) or bench.loopreport).absolute()
    done = subprocess.run(
        ["env", f"XDG_CACHE_HOME={folder}", program, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise Failure(f"loopreport {arguments[0]} failed:\n{done.stderr}")
    return done.stdout


def json_of(bench: Bench, folder: Path, command: str, *arguments: Word) -> Any:
    return json.loads(output_of(bench, folder, command, "--format", "json", *arguments))
