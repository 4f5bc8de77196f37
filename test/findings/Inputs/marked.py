"""Checks the advice of a JSON report against the marks in its sources.

On the line of a loop, `GIVES: regex` must match some advice for that loop, and
`NEVER: regex` none. A mark such as `GIVES(gcc):` holds only for that argument.
"""

import json
import pathlib
import re
import sys

MARK = re.compile(r"(GIVES|NEVER)(?:\((\w+)\))?: (.+?)(?= GIVES| NEVER|$)")


def main():
    source, build = pathlib.Path(sys.argv[1]), sys.argv[2]
    advice = {}
    for loop in json.load(sys.stdin)["loops"]:
        if (loop["file"] or "").endswith(source.name):
            advice.setdefault(loop["line"], []).extend(
                f"{finding['id']}: {finding['advice']}" for finding in loop["findings"]
            )
    failures, checked = [], 0
    for number, line in enumerate(source.read_text().splitlines(), 1):
        for kind, only, pattern in MARK.findall(line):
            if only not in ("", build):
                continue
            checked += 1
            given = advice.get(number)
            found = any(re.search(pattern, text) for text in given or [])
            if given is None or found != (kind == "GIVES"):
                failures.append(f"{source}:{number}: {kind} {pattern}, but got {given}")
    if failures or not checked:
        sys.exit("\n".join(failures) or f"{source} has no marks")


if __name__ == "__main__":
    main()
