"""The time and memory of `loopreport` itself, and how they grow."""

import json
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .generated import LOOPS_A_FUNCTION, crowd
from .harness import ROOT, Bench, Failure, Run, heading, row, run

# So that short runs have as many different stacks as long ones, where permitted.
MANY_SAMPLES = "10000"


def of_loops(bench: Bench, loops: int, seconds: int = 2) -> Path:
    profile = bench.folder / f"loops-{loops}-{seconds}"
    if not profile.exists():
        arguments = ["1", str(loops // LOOPS_A_FUNCTION), str(seconds * 1_000_000)]
        run(crowd(bench, loops), *arguments, LOOPREPORT_OUTPUT=profile)
    return profile


def of_ranks(bench: Bench, ranks: int) -> Path:
    profile = bench.folder / f"ranks-{ranks}"
    program = crowd(bench, 200)
    permitted = os.geteuid() == 0 or (
        int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2
    )

    def one(rank: int) -> Run:
        return run(
            *(program, "8", str(200 // LOOPS_A_FUNCTION), "8000"),
            LOOPREPORT_OUTPUT=profile,
            PMI_RANK=str(rank),
            PMI_SIZE=str(ranks),
            **({"LOOPREPORT_FREQUENCY": MANY_SAMPLES} if permitted else {}),
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(one, range(ranks)))
    return profile


def costs(done: Run) -> list[str]:
    times = [f"{each:.2f} s" for each in (done.seconds, done.cpu_seconds)]
    return [*times, f"{done.peak_mib:,.0f} MiB"]


def report(bench: Bench) -> None:
    heading(
        "`loopreport PROFILE`: medians of 5, taking turns",
        *("Profile", "Samples", "Process files", "Time", "Peak memory"),
    )
    cases = [
        ("2,000 loops", of_loops(bench, 2000)),
        ("100 processes of 8 threads", of_ranks(bench, 100)),
        ("1,000 processes of 8 threads", of_ranks(bench, 1000)),
        ("20 loops for 3 s", of_loops(bench, 20, 3)),
        ("20 loops for 30 s", of_loops(bench, 20, 30)),
    ]
    rounds = [
        [run(bench.loopreport, profile) for _, profile in cases] for _ in range(5)
    ]
    for (name, profile), runs in zip(cases, zip(*rounds)):
        brief = run(bench.loopreport, profile, "--format", "json", "--top", "1").output
        size = sum(each.stat().st_size for each in profile.glob("*.process"))
        row(
            *(name, f"{json.loads(brief)['summary']['samples']:,}"),
            f"{size / 1024:,.0f} KiB",
            f"{statistics.median(each.seconds for each in runs):.2f} s",
            f"{max(each.peak_mib for each in runs):.0f} MiB",
        )


def commands(bench: Bench) -> None:
    """Ten times the input may cost at most twelve times as much."""
    heading(
        "Each command and format on 20,000 loops, and over that on 2,000: best of 3",
        *("Command", "Time", "CPU time", "Peak memory", "CPU growth", "Memory growth"),
    )

    def best(words: str, loops: int) -> Run:
        inputs = {"PROFILE": of_loops(bench, loops), "PROGRAM": crowd(bench, loops)}
        command = [inputs.get(word, word) for word in words.split()]
        command += ["-o", bench.folder / "output"]
        runs = [run(bench.loopreport, *command) for _ in range(3)]
        return min(runs, key=lambda each: each.cpu_seconds)

    formats = "text json html csv markdown sarif gcc folded pprof".split()
    for words in (
        *(f"PROFILE --format {each}" for each in formats),
        *(f"PROFILE --{each}" for each in ("tree", "callers", "functions")),
        *(f"compare PROFILE PROFILE --format {each}" for each in formats[:3]),
        "static PROGRAM",
    ):
        small, large = best(words, 2000), best(words, 20_000)
        row(
            f"`{words}`",
            *costs(large),
            f"{large.cpu_seconds / small.cpu_seconds:.1f}",
            f"{large.peak_mib / small.peak_mib:.1f}",
        )

    heading("Other large inputs", "Command", "Time", "CPU time", "Peak memory")
    library = Path(run("llvm-config-19", "--libdir").output.strip()) / "libLLVM.so"
    row("`static libLLVM.so`", *costs(run(bench.loopreport, "static", library)))
    profiles = [bench.folder / f"compared-{each}" for each in range(15)]
    for profile in profiles:
        run(crowd(bench, 2000), "1", "50", "200000", LOOPREPORT_OUTPUT=profile)
    compared = run(bench.loopreport, "compare", *profiles)
    row("`compare` of 15 profiles of 2,000 loops", *costs(compared))


def page(bench: Bench) -> None:
    heading(
        "The page of 20,000 loops in Chromium: the slowest of 5", "Size", "Opens in"
    )
    file = bench.folder / "page.html"
    run(bench.loopreport, of_loops(bench, 20_000), "-o", file)
    modules = ROOT / "build/npm/node_modules"
    shown = run("node", Path(__file__).with_name("open.js"), file, NODE_PATH=modules)
    milliseconds, status = shown.output.split(maxsplit=1)
    if not status.startswith("20,0"):
        raise Failure(f"the page lists {status}")
    row(f"{file.stat().st_size / 1e6:.1f} MB", f"{float(milliseconds) / 1000:.2f} s")
