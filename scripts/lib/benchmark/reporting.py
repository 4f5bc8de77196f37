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


def report(bench: Bench) -> None:
    heading(
        "`loopreport PROFILE`: medians of 5, taking turns",
        *("Profile", "Format", "Samples", "Process files", "Time", "Peak memory"),
    )
    large = of_loops(bench, 20_000)
    cases = [
        ("2,000 loops", of_loops(bench, 2000), "text"),
        *(("20,000 loops", large, each) for each in ("text", "json", "html")),
        ("100 processes of 8 threads", of_ranks(bench, 100), "text"),
        ("1,000 processes of 8 threads", of_ranks(bench, 1000), "text"),
        ("20 loops for 3 s", of_loops(bench, 20, 3), "text"),
        ("20 loops for 30 s", of_loops(bench, 20, 30), "text"),
    ]
    rounds = [
        [
            run(bench.loopreport, profile, "--format", kind, "-o", bench.folder / kind)
            for _, profile, kind in cases
        ]
        for _ in range(5)
    ]
    for (name, profile, kind), runs in zip(cases, zip(*rounds)):
        brief = run(bench.loopreport, profile, "--format", "json", "--top", "1").output
        size = sum(each.stat().st_size for each in profile.glob("*.process"))
        row(
            *(name, kind, f"{json.loads(brief)['summary']['samples']:,}"),
            f"{size / 1024:,.0f} KiB",
            f"{statistics.median(each.seconds for each in runs):.2f} s",
            f"{max(each.peak_mib for each in runs):.0f} MiB",
        )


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
