"""Checks the rewrites of a file against the comments on its loops.

A comment gives a safety and words of a description that must be offered, or
`refused` and words of the reason. Each rewrite must print what the original does.
"""

import json
import pathlib
import re
import subprocess
import sys

rewriter, name = sys.argv[1:]
source = pathlib.Path(name).read_text()
marks = {
    number: found.groups()
    for number, line in enumerate(source.split("\n"), 1)
    if (found := re.search(r"// (proved|guarded|rounding|refused): (.*)", line))
}
sites = [f"{name}:{line}" for line in marks]
printed = subprocess.check_output([rewriter, *sites, "--", "clang", "-O2", name])
loops = json.loads(printed)["loops"]
assert len(loops) == len(marks) > 4
offers = []
for loop in loops:
    kind, words = marks[loop["line"]]
    # A sum that is marked `rounding` is exact in any order.
    kept = [new for new in loop["rewrites"] if new["safety"] != "rounding"]
    if kind == "refused":
        assert not loop["rewrites"] and words in loop["reason"], loop
        continue
    assert any(
        words in new["description"]
        and new["safety"] == kind
        and f"// {kind}" in new["text"]
        for new in loop["rewrites"]
    ), loop
    offers.append(loop["rewrites"] if kind == "rounding" else kept)


def output(text, compiler):
    pathlib.Path("changed.cpp").write_text(text)
    flags = "-Wall -Werror -Wno-unknown-pragmas -ffp-contract=off"
    subprocess.run(f"{compiler} {flags} changed.cpp -o changed".split(), check=True)
    return subprocess.check_output("./changed", timeout=60)


SANITIZED = "clang++ -fsanitize=address,undefined -fno-sanitize-recover=all"
expected = offers and output(source, "g++")
for turn in range(max(map(len, offers), default=0)):
    text = source
    for new in (each[turn] for each in reversed(offers) if turn < len(each)):
        start, end = new["offset"], new["offset"] + new["length"]
        text = text[:start] + new["text"] + text[end:]
    for compiler in [SANITIZED] + ["g++ -fopenmp"] * (turn == 0):
        assert output(text, compiler) == expected, text
