"""usage: check_loops.py SOURCE PROGRAM [FLAGS...]

Profiles SOURCE once for each FLAGS, and checks its `// LOOP: expression` comments.
Without FLAGS, PROGRAM is built already. The variable PREFIXES, such as `LOOP|MORE`,
selects other comments.

Each comment speaks of the loop on the next line that is not a comment, or of the
loop of a system header that was inlined there. It sees that loop's JSON fields and:

    counts    (entries, iterations)
    by_kind   the iterations of each kind of version
    said      the compiler's remarks, joined
    streams   the strides that are not 0
    around    the line of the parent loop
    flags     FLAGS, as a list
    rows      every loop of that line, outermost first; the fields are the last's
"""

import os
import re
import sys

from profiling import measure, profile

PREFIXES = os.environ.get("PREFIXES", "LOOP")


def expectations(source):
    waiting = []
    with open(source) as text:
        for number, line in enumerate(text, 1):
            if found := re.match(rf"\s*(?://|!) (?:{PREFIXES}): (.*)", line):
                waiting.append(found[1])
            elif not re.match(r"\s*(//|! |#pragma clang)", line):
                yield from ((number, expression) for expression in waiting)
                waiting = []


def line_of(loop):
    return loop["user_line"] or loop["line"]


def scope(loops, line, flags):
    by_id = {loop["id"]: loop for loop in loops}

    def depth(loop):
        return 1 + depth(by_id[loop["parent"]]) if loop["parent"] else 0

    rows = sorted((loop for loop in loops if line_of(loop) == line), key=depth)
    if not rows:
        sys.exit(f"{flags}: no loop at line {line}")
    loop = rows[-1]
    by_kind = {}
    for version in loop["versions"]:
        parts = [by_kind.get(version["kind"], 0), version["iterations"]]
        by_kind[version["kind"]] = None if None in parts else sum(parts)
    return loop | {
        "counts": (loop["entries"], loop["iterations"]),
        "by_kind": by_kind,
        "said": "; ".join(remark["message"] for remark in loop["remarks"] or []),
        "streams": {k: n for k, n in (loop["strides"] or {}).items() if n},
        "around": loop["parent"] and line_of(by_id[loop["parent"]]),
        "flags": flags.split(),
        "rows": rows,
    }


def fails(source, loops, flags):
    expected = list(expectations(source))
    assert expected
    failed = False
    for line, expression in expected:
        names = scope(loops, line, flags)
        if not eval(expression, dict(names)):
            used = set(re.findall(r"\w+", expression)) & set(names)
            seen = {name: names[name] for name in used}
            print(f"{source}:{line}: with {flags}, not {expression}: {seen}")
            failed = True
    return failed


def main(source, program, *builds):
    if not builds:
        sys.exit(fails(source, measure(program)[1], ""))
    failed = False
    for flags in builds:
        failed |= fails(source, profile(source, flags, program)[1], flags)
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
