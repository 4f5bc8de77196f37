"""Edits random programs in place, and checks that `compare` follows each loop.

usage: edits.py DIRECTORY BEFORE AFTER FIRST_SEED SEEDS [LEAST_PCT]

BEFORE and AFTER are `plugin` or `gcc`. The first source is gone by the time of
the comparison, as it is for a user.
"""

import json
import os
import random
import shlex
import sys
from dataclasses import dataclass, replace
from subprocess import DEVNULL

from profiling import run

BODIES = [
    ["A[I] += B[I];"],
    ["A[I] = A[I] * B[I] + C[I];"],
    ["C[I] = A[I] / (B[I] + 2);"],
    ["Sum += A[I] * B[I];"],
    ["B[I] = C[I] - 1;", "A[I] = 3 * C[I];"],
    ["if (A[I] > 1)", "  Sum += C[I];"],
    ["Sum = Sum * 0.5f + A[Order[I]];"],
]


@dataclass(frozen=True)
class Loop:
    name: int
    body: int
    trips: int
    nested: bool
    comments: int = 0


def new_loop(rng):
    body = rng.randrange(len(BODIES))
    return Loop(rng.getrandbits(48), body, rng.randrange(100, 4000), rng.random() < 0.3)


def edit(rng, functions):
    """Makes one change to each function, and may put them in another order."""
    edited = []
    for name, loops in functions:
        loops = list(loops)
        at = rng.randrange(len(loops))
        kind = rng.choice(["comment", "insert", "delete", "trips", "body", "none"])
        if kind == "comment":
            loops[at] = replace(loops[at], comments=rng.randrange(1, 6))
        elif kind == "insert":
            loops.insert(rng.randrange(len(loops) + 1), new_loop(rng))
        elif kind == "delete" and len(loops) > 1:
            del loops[at]
        elif kind == "trips":
            loops[at] = replace(loops[at], trips=2 * loops[at].trips)
        elif kind == "body":
            loops[at] = replace(loops[at], body=rng.randrange(len(BODIES)))
        edited.append((name, loops))
    if rng.random() < 0.5:
        rng.shuffle(edited)
    return edited


def write(functions, heading):
    """Returns the name of the loop on each line."""
    lines = ["// A comment."] * heading
    lines += ["float A[8000], B[8000], C[8000], Total;", "int Order[8000];"]
    names = {}
    for function, loops in functions:
        lines += [
            f"__attribute__((noinline)) void {function}(int One) {{",
            "  float Sum = 0;",
        ]
        for loop in loops:
            lines += ["  // A comment."] * loop.comments
            indent = "    " if loop.nested else "  "
            if loop.nested:
                lines.append("  for (int J = 0; J < 3 * One; ++J)")
                names[len(lines)] = -loop.name
            lines.append(f"{indent}for (int I = 0; I < {loop.trips} * One; ++I) {{")
            names[len(lines)] = loop.name
            lines += [f"{indent}  {each}" for each in BODIES[loop.body]] + [
                f"{indent}}}"
            ]
        lines += ["  Total += Sum;", "}"]
    calls = " ".join(f"{function}(argc);" for function, _ in functions)
    lines.append(f"int main(int argc, char **argv) {{ {calls} }}")
    with open("app.c", "w") as source:
        source.write("\n".join(lines) + "\n")
    return names


def profile(how, directory):
    flags = shlex.split(run("loopreport", "flags").stdout)
    compiler = ["clang", *flags] if how == "plugin" else ["gcc", "-g"]
    run(*compiler, "-O2", "app.c", "-o", "app")
    run("loopreport", "run", "-o", directory, "--", "./app", stderr=DEVNULL)


def main(directory, before, after, first, seeds, least_pct="100"):
    right = wrong = 0
    for seed in range(int(first), int(first) + int(seeds)):
        os.makedirs(f"{directory}/{seed}")
        os.chdir(f"{directory}/{seed}")
        rng = random.Random(seed)
        functions = [
            (f"f{each}", [new_loop(rng) for _ in range(rng.randrange(1, 5))])
            for each in range(8)
        ]
        names = [write(functions, 0)]
        profile(before, "before")
        names.append(write(edit(rng, functions), rng.randrange(4)))
        profile(after, "after")
        compared = run(
            "loopreport",
            "compare",
            "before",
            "after",
            "--format",
            "json",
            stderr=DEVNULL,
        )
        rows = [
            [
                loop and known.get(loop["line"])
                for loop, known in zip(row["runs"], names)
            ]
            for row in json.loads(compared.stdout)["loops"]
        ]
        listed = [{row[side] for row in rows} for side in (0, 1)]
        for old, new in rows:
            if old == new or not (
                old and new or old in listed[1] - {None} or new in listed[0] - {None}
            ):
                right += 1
            else:
                wrong += 1
                print(f"seed {seed}: {old} is matched with {new}")
    print(f"{right} rows are right, and {wrong} wrong")
    return right < 10 * int(seeds) or 100 * right < float(least_pct) * (right + wrong)


sys.exit(main(*sys.argv[1:]))
