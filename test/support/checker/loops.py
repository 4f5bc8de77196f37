"""Claims that stand in a `LOOP:` comment above the loop that they are about.

They see that loop's JSON fields, and:

    counts    (entries, iterations)
    by_kind   the iterations of each kind of version
    kinds     the kinds of its versions
    said      the compiler's remarks, joined
    found     the ids of its findings
    streams   the strides that are not 0
    sorts     the same for the instruction mix
    around    the line of its parent

A loop of a system header belongs to the line that it was inlined into. The variable
PREFIXES, such as `LOOP|MORE`, selects other comments.
"""

import os
import re
import shlex
import sys
from pathlib import Path

from profiling import measure, profile, run

from .claims import claim_in, false_claims, parse


def counted(source, program, *builds):
    """Profiles the source with each build's flags, and checks its `LOOP:` comments.

    Without builds, the program is built already. Besides the names that
    checker/loops.py lists, claims see:

        flags  the build's flags, as a list
        rows   every loop of that line, outermost first; the fields are the last's
    """
    # An OpenMP pragma is the line of its loop, and a Clang pragma is not.
    claimed = claims_by_line(source, skipped=r"//|! |#pragma clang")
    for flags in builds or [""]:
        _, loops = profile(source, flags, program) if builds else measure(program)
        by_id = {loop["id"]: loop for loop in loops}
        for line, _, claims in claimed:
            where = f"{source}:{line}: with {flags}"
            rows = [loop for loop in loops if line_of(loop) == line]
            rows.sort(key=lambda loop: depth_of(loop, by_id))
            if not rows:
                yield f"{where}: there is no loop"
                continue
            names = names_for(rows[-1], by_id) | {"flags": flags.split(), "rows": rows}
            yield from (f"{where}: {text}" for text in false_claims(claims, names))


def static(source, binary, *builds):
    """Builds the source in each way, and checks its comments on `loopreport static`.

    A build is a compiler and its flags, and perhaps ` -- ` and options for `static`.
    The line after a comment must have exactly one loop. In assembly, a comment is
    about the first innermost loop of the next function. `ONLY-THESE` anywhere in the
    source claims that it has no other loop. Besides the names that checker/loops.py
    lists, claims see:

        build  the compiler and its flags, as a list
        rows   every loop of the same function
    """
    if not builds:
        sys.exit("no build is given")
    claimed = claims_by_line(source, skipped=r"//|#|!")
    for build in builds:
        command, _, options = (shlex.split(part) for part in build.partition(" -- "))
        run(*command, source, "-o", binary)
        output = run("loopreport", "static", binary, "--format", "json", *options)
        loops = parse(output.stdout).loops
        by_id = {loop.id: loop for loop in loops}
        unclaimed = dict(by_id)
        for line, code, claims in claimed:
            where = f"{source}:{line}: with {build}"
            if source.endswith(".s"):
                matches = first_innermost(loops, function=code.split()[-1])
            else:
                matches = [loop for loop in loops if line_of(loop) == line]
            if len(matches) != 1:
                yield f"{where}: there are {len(matches)} loops"
                continue
            (loop,) = matches
            unclaimed.pop(loop.id, None)
            rows = [row for row in loops if row.function == loop.function]
            names = names_for(loop, by_id) | {"build": command, "rows": rows}
            yield from (f"{where}: {text}" for text in false_claims(claims, names))
        if unclaimed and "ONLY-THESE" in Path(source).read_text():
            lines = [loop.line for loop in unclaimed.values()]
            yield f"{source}: with {build}: there are other loops at {lines}"


def claims_by_line(source, skipped):
    """(number, text, claims) for each line that follows claims and is not skipped."""
    prefix = os.environ.get("PREFIXES", "LOOP")
    claimed, pending = [], []
    for number, line in enumerate(Path(source).read_text().split("\n"), 1):
        if claim := claim_in(line, prefix):
            pending.append(claim)
        elif pending and not re.match(rf"\s*({skipped})", line):
            claimed.append((number, line, pending))
            pending = []
    if not claimed:
        sys.exit(f"{source} has no {prefix} line")
    return claimed


def line_of(loop):
    return loop["user_line"] or loop["line"]


def depth_of(loop, by_id):
    return 1 + depth_of(by_id[loop["parent"]], by_id) if loop["parent"] else 0


def first_innermost(loops, function):
    inside = [loop for loop in loops if loop.function == function and loop.innermost]
    return sorted(inside, key=lambda loop: loop.offset)[:1]


def names_for(loop, by_id):
    def nonzero(counts):
        return {name: count for name, count in (counts or {}).items() if count}

    by_kind = {}
    for version in loop["versions"]:
        parts = [by_kind.get(version["kind"], 0), version["iterations"]]
        by_kind[version["kind"]] = None if None in parts else sum(parts)
    return loop | {
        "counts": (loop["entries"], loop["iterations"]),
        "by_kind": by_kind,
        "kinds": set(by_kind),
        "said": "; ".join(remark["message"] for remark in loop["remarks"] or []),
        "found": {finding["id"] for finding in loop["findings"]},
        "streams": nonzero(loop["strides"]),
        "sorts": nonzero(loop["mix"]),
        "around": loop["parent"] and line_of(by_id[loop["parent"]]),
    }
