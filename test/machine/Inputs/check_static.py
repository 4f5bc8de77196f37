"""usage: check_static.py SOURCE BINARY BUILD...

Builds SOURCE with each BUILD, a compiler and its flags, then checks the file's
`LOOP: expression` comments against `loopreport static`. Options for that follow
a `--` in BUILD.

A comment speaks of the loop on the next line that is not a comment, which must
have exactly one row. In assembly it speaks of the next function's first
innermost loop. It sees that loop's JSON fields and:

    streams   the strides that are not 0
    sorts     the same for the instruction mix
    kinds     those of its versions
    found     the ids of its findings
    around    the line of its parent
    rows      every loop of its function
    build     BUILD, as a list

`ONLY-THESE` anywhere in SOURCE says that it has no other loop.
"""

import json
import re
import shlex
import sys

from profiling import run


def expectations(source):
    waiting = []
    with open(source) as text:
        for number, line in enumerate(text, 1):
            if found := re.match(r"\s*(?://|#|!) LOOP: (.*)", line):
                waiting.append(found[1])
            elif not re.match(r"\s*(//|#|!)", line) and waiting:
                place = line.split()[-1] if source.endswith(".s") else number
                yield from ((place, expression) for expression in waiting)
                waiting = []


def loop_at(place, loops):
    if isinstance(place, str):
        rows = [row for row in loops if row["function"] == place and row["innermost"]]
        return min(rows, key=lambda row: row["offset"], default=None)
    rows = [row for row in loops if (row["user_line"] or row["line"]) == place]
    return rows[0] if len(rows) == 1 else None


def scope(loop, loops, build):
    lines = {row["id"]: row["line"] for row in loops}
    return loop | {
        "streams": {name: n for name, n in (loop["strides"] or {}).items() if n},
        "sorts": {name: n for name, n in loop["mix"].items() if n},
        "kinds": {version["kind"] for version in loop["versions"]},
        "found": {finding["id"] for finding in loop["findings"]},
        "around": lines.get(loop["parent"]),
        "rows": [row for row in loops if row["function"] == loop["function"]],
        "build": build,
    }


def problems(source, loops, build):
    unseen = {row["id"]: row["line"] for row in loops}
    for place, expression in expectations(source):
        if not (loop := loop_at(place, loops)):
            yield f"no one loop at {place}"
            continue
        unseen.pop(loop["id"], None)
        names = scope(loop, loops, build)
        if not eval(expression, dict(names)):
            used = set(re.findall(r"\w+", expression)) & set(names) - {"rows"}
            yield f"{place}: not {expression}: { {name: names[name] for name in used} }"
    with open(source) as text:
        if unseen and "ONLY-THESE" in text.read():
            yield f"other loops at {list(unseen.values())}"


def main(source, binary, *builds):
    assert builds and list(expectations(source))
    failed = False
    for build in builds:
        command, _, options = (shlex.split(part) for part in build.partition(" -- "))
        run(*command, source, "-o", binary)
        report = run("loopreport", "static", binary, "--format", "json", *options)
        for problem in problems(source, json.loads(report.stdout)["loops"], command):
            print(f"{source}: with {build}: {problem}")
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
