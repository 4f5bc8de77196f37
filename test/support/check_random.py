"""Checks loopreport's counts on random programs against each program's twin.

Every count must be exact or null. Ordinary counted loops that still exist as
loops must be exact, unless -flto masked their last trip. So must two thirds of
all: many random loops do nothing, and are removed.
"""

import argparse
import collections
import pathlib
import subprocess
import sys

from profiling import compiler_for, profile, run
from random_loops import Program
from random_openmp import OpenMPProgram


def expected_counts(source):
    twin = source.with_suffix(".twin")
    run(compiler_for(source), "-O0", "-w", "-DTWIN", source, "-o", twin)
    done = run(twin, stderr=subprocess.PIPE)
    rows = (map(int, line.split()) for line in done.stderr.splitlines())
    return done.stdout, {line: (entries, trips) for line, entries, trips in rows}


def faults(program, counts, loops, tally):
    for line, want in counts.items():
        loop = loops.get(line)
        if loop is None:
            # Clang emits no loop for one that it knows cannot repeat.
            if want[0] != want[1]:
                yield f"{line}: not listed"
            continue
        got = (loop["entries"], loop["iterations"])
        kinds = {version["kind"] for version in loop["versions"]}
        if got == (None, None):
            reason = loop["uncounted_reason"]
            if want == (0, 0) and reason.startswith("no code is left"):
                continue
            tally["null"] += 1
            tally[reason] += 1
            ordinary = line in program.plain and "before the link" not in reason
            if ordinary and kinds <= {"scalar", "vector", "remainder"}:
                yield f"{line}: null, as {reason}"
        elif got == want or (line in program.shared and got[1] == want[1]):
            tally["exact"] += 1
        else:
            yield f"{line}: {got}, not {want}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cxx", action="store_true", help="write C++")
    parser.add_argument("--split", action="store_true", help="make two objects")
    parser.add_argument("--tangled", action="store_true", help="add odder shapes")
    parser.add_argument("--openmp", action="store_true", help="write OpenMP's nests")
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("programs", type=int)
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)

    parts = [1, 2] if arguments.split else []
    common = "-w -fopenmp" if arguments.openmp else "-w"
    tally = collections.Counter()
    failed = False
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.programs):
        if arguments.openmp:
            program = OpenMPProgram(seed)
        else:
            program = Program(seed, cxx=arguments.cxx, tangled=arguments.tangled)
        suffix = "cpp" if arguments.cxx else "c"
        source = arguments.folder.resolve() / f"seed{seed}.{suffix}"
        source.write_text(program.text)
        output, counts = expected_counts(source)
        for number, flags in enumerate(arguments.flags):
            built = source.with_suffix(f".{number}")
            got, rows = profile(source, f"{common} {flags}", built, parts)
            loops = {loop["line"]: loop for loop in rows}
            assert len(loops) == len(rows), f"{source} has two rows for one loop"
            found = list(faults(program, counts, loops, tally))
            for fault in found + ["0: output differs"] * (got != output):
                print(f"{flags} {source}:{fault}")
                failed = True
    for name, count in tally.most_common():
        print(f"{count:6} {name}")
    sys.exit(failed or tally["exact"] <= 2 * tally["null"])


if __name__ == "__main__":
    main()
