"""Checks the rewrites of a Fortran program's marked loops, and runs them.

usage: check_fortran.py REWRITER FILE [--unproved] -- COMPILER ARG...

A line ends with `! proved: WORDS` if a rewrite must have those words, with
`! refused: WORDS` if the reason for none must, or with `! either: ` for both.
"""

import json
import pathlib
import re
import subprocess
import sys


def output_of(text, folder):
    (folder / "changed.f90").write_bytes(text)
    flags = ["-fcheck=bounds", "-std=f2008", "-ffp-contract=off"]
    subprocess.run(["gfortran", *flags, "changed.f90"], cwd=folder, check=True)
    return subprocess.check_output(folder / "a.out", timeout=60)


def main():
    rewriter, name, *rest = sys.argv[1:]
    source = pathlib.Path(name).read_bytes()
    marks = {
        number: found.groups()
        for number, line in enumerate(source.decode().splitlines(), 1)
        if (found := re.search(r"! (proved|refused|either): ?(.*)", line))
    }
    sites = [f"{name}:{line}" for line in marks]
    files = set(pathlib.Path().iterdir())
    loops = json.loads(subprocess.check_output([rewriter, *sites, *rest]))["loops"]
    assert files == set(pathlib.Path().iterdir()), "the compiler left files"
    assert len(loops) == len(marks) > 0
    wrong = []
    for loop in loops:
        kind, words = marks[loop["line"]]
        texts = [new["text"] for new in loop["rewrites"]]
        if kind == "refused" and (texts or words not in loop["reason"]):
            wrong.append(loop)
        if kind == "proved" and not any(
            words in text.replace(f"! {kind}: {words}", "") for text in texts
        ):
            wrong.append(loop)
    assert not wrong, "\n".join(map(str, wrong))

    offers = [loop["rewrites"] for loop in loops if loop["rewrites"]]
    print(f"{len(offers)} of {len(loops)} rewritten")
    folder = pathlib.Path(f"{name}.run")
    folder.mkdir(exist_ok=True)
    expected = offers and output_of(source, folder)
    for turn in range(max(map(len, offers), default=0)):
        text = source
        for new in (some[turn] for some in reversed(offers) if turn < len(some)):
            end = new["offset"] + new["length"]
            text = text[: new["offset"]] + new["text"].encode() + text[end:]
        for comment in re.findall(rb"!.*", source):
            assert comment in text, comment
        if output_of(text, folder) != expected:
            sys.exit(f"the output of {folder}/changed.f90 differs")


main()
