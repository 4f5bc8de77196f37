"""Checks that a kernel of kernels/findings/ has a finding, and its twin has not.

Prints the finding. Each --take then makes one kind of change with the words of the
advice, builds and runs the kernel again, and checks that the finding is gone.
"""

import argparse
import json
import pathlib
import re
import shlex
import shutil
import sys

from profiling import run


def search(pattern, text):
    found = re.search(pattern, text)
    if not found:
        sys.exit(f"no {pattern} in: {text}")
    return found


# Each change edits `lines`, which start at index 1, and returns flags to add.
def flags(advice, lines, loop):
    return search(r"compile with `(-[^`]+)`", advice)[1]


def declaration(advice, lines, loop):
    at = next(n for n, line in enumerate(lines) if line.startswith("#include"))
    lines.insert(at + 1, search(r"declare `(.+?)` after the includes", advice)[1])
    return flags(advice, lines, loop)


def pragma(advice, lines, loop):
    found = search(
        r"add `(#pragma [^`]+)` before the loop at line (\d+)"
        r"(?: and compile with `([^`]+)`)?",
        advice,
    )
    lines.insert(int(found[2]), found[1])
    return found[3]


def restrict(advice, lines, loop):
    name, keyword = search(r"declare `(\w+)` as `(\w+)`", advice).groups()
    at = next(n for n in range(loop["line"], 0, -1) if f"*{name}," in lines[n])
    lines[at] = lines[at].replace(f"*{name},", f"*{keyword} {name},")


def interchange(advice, lines, loop):
    outer = int(search(r"interchange this loop with .*? at line (\d+)", advice)[1])
    lines[outer], lines[loop["line"]] = lines[loop["line"]], lines[outer]


def local_bound(advice, lines, loop):
    bound = search(r"copy `(.+)` to a local variable", advice)[1]
    header = lines[loop["line"]].replace(bound, "Bound")
    lines[loop["line"]] = f"long Bound = {bound}; {header}"


def constant_bound(advice, lines, loop):
    bound = search(r"if `(.+)` is always the same", advice)[1]
    count = loop["iterations"] // loop["entries"]
    lines[loop["line"]] = lines[loop["line"]].replace(bound, str(count))


def reciprocal(advice, lines, loop):
    value, divisor = search(r"compute `(1\S* / (\w+))` before", advice).groups()
    lines[loop["line"]] = f"float Inverse = {value}; {lines[loop['line']]}"
    body = loop["line"] + 1
    lines[body] = lines[body].replace(f"/ {divisor}", "* Inverse")


def aligned(advice, lines, loop):
    promise = search(r"`(__builtin_assume_aligned\(p, \d+\))`", advice)[1]
    lines.insert(loop["line"], f"In = {promise.replace('(p', '(In')};")


def inline(advice, lines, loop):
    name, words = search(r"if `(\w+)` is small.* as `(.+?)`", advice).groups()
    at = next(n for n, line in enumerate(lines) if f" {name}(" in line)
    lines[at] = lines[at].replace("KERNEL", words)


def spelling(advice, lines, loop):
    new, old, at = search(r"write `(.+?)` for `(.+?)` .*? line (\d+)", advice).groups()
    lines[int(at)] = lines[int(at)].replace(old, new, 1)


def schedule(advice, lines, loop):
    clause, at = search(r"put `(.+)` on the OpenMP loop at line (\d+)", advice).groups()
    lines[int(at)] += " " + clause


EDITS = restrict, interchange, spelling, local_bound, constant_bound, reciprocal, inline
ADDITIONS = flags, declaration, pragma, aligned, schedule
CHANGES = {each.__name__: each for each in (*ADDITIONS, *EDITS)}


def loops_of(source, options, more_flags=""):
    """Builds a kernel, lets it check its results, and returns its loops."""
    program = f"{options.scratch}.exe"
    profile = f"{options.scratch}.profile"
    shutil.rmtree(profile, ignore_errors=True)
    if options.gcc:
        compiler = "gcc -g"
    else:
        compiler = "clang " + run("loopreport", "flags").stdout
    build = f"{compiler} -O3 -march={options.march} {options.flags} {more_flags}"
    run(*shlex.split(build), f"-I{options.kernels}", source, "-lm", "-o", program)
    if not options.no_run:
        run(program, env={"LOOPREPORT_OUTPUT": profile, "OMP_NUM_THREADS": "2"})
    what = ["static", program] if options.gcc or options.no_run else [profile]
    shown = ["--cpu", options.cpu, "--format", "json", *options.report.split()]
    loops = json.loads(run("loopreport", *what, *shown).stdout)["loops"]
    return [loop for loop in loops if loop["file"] == str(source)]


def findings(loops, function, wanted):
    own = [loop for loop in loops if re.match(rf"{function}\b", loop["function"])]
    if not own:
        sys.exit(f"{function} has no loops")
    return [(f, loop) for loop in own for f in loop["findings"] if f["id"] == wanted]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "project", "scratch", "kernel", "id":
        parser.add_argument(name)
    parser.add_argument("--gcc", action="store_true", help="and without the plugin")
    parser.add_argument("--march", default="x86-64-v3")
    parser.add_argument("--flags", default="")
    parser.add_argument("--twin-flags", help="what the twin needs besides")
    parser.add_argument("--cpu", default="skylake")
    parser.add_argument("--report", default="", help="more options for loopreport")
    parser.add_argument("--no-run", action="store_true", help="for AVX-512 code")
    parser.add_argument("--take", action="append", default=[], choices=CHANGES)
    parser.add_argument("--vectorizes", action="store_true", help="after each change")
    options = parser.parse_args()
    options.kernels = pathlib.Path(options.project, "kernels", "findings")

    source = options.kernels / f"{options.kernel}.c"
    text = source.read_text()
    function = search(r"(\w+)Fixed\(", text)[1]
    loops = loops_of(source, options)
    more_flags = options.twin_flags
    twins = loops_of(source, options, more_flags) if more_flags else loops
    if left := findings(twins, f"{function}Fixed", options.id):
        sys.exit(f"the twin has it too: {left[0][0]}")
    found = findings(loops, function, options.id)
    if not found:
        sys.exit(f"{function} has no {options.id}")
    finding, loop = found[0]
    print(f"{finding['id']} [{''.join(finding['categories'])}]",
          f"rank {loop['findings'].index(finding) + 1}",
          f"speedup {finding['speedup']}: {finding['message']}")
    print(finding["advice"])

    for name in options.take:
        lines = [""] + text.splitlines()
        more_flags = CHANGES[name](finding["advice"], lines, loop)
        edited = pathlib.Path(f"{options.scratch}.c")
        edited.write_text("\n".join(lines[1:]) + "\n")
        loops = loops_of(edited, options, more_flags or "")
        if left := findings(loops, function, options.id):
            sys.exit(f"still there after the {name}: {left[0][0]}")
        if options.vectorizes and not any(
            each["vectorized"] for each in loops if each["function"] == function
        ):
            sys.exit(f"not vectorized after the {name}")


if __name__ == "__main__":
    main()
