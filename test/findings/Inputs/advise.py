"""Checks that a kernel of kernels/findings/ has a finding, and its twin has not.

Prints the finding. Each --take then applies the finding's fix of that kind, by
its data, builds and runs the kernel again, and checks that the finding is gone.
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


# Each manual change edits `lines`, which start at index 1.
def declare(lines, loop, subject, line):
    at = next(n for n, text in enumerate(lines) if text.startswith("#include"))
    lines[at] += "\n" + subject


def restrict(lines, loop, subject, line):
    for name in subject.split():
        at = next(n for n in range(loop["line"], 0, -1) if f"*{name}," in lines[n])
        lines[at] = lines[at].replace(f"*{name},", f"*restrict {name},")


def interchange(lines, loop, subject, line):
    lines[line], lines[loop["line"]] = lines[loop["line"]], lines[line]


def copy_bound(lines, loop, subject, line):
    header = lines[loop["line"]].replace(subject, "Bound")
    lines[loop["line"]] = f"long Bound = {subject}; {header}"


def copy_locals(lines, loop, subject, line):
    keep_in_locals(lines, loop, subject.split(", "))


def hoist_call(lines, loop, subject, line):
    keep_in_locals(lines, loop, subject.split("; "))


def keep_in_locals(lines, loop, values):
    """The loop has a header and one more line."""
    first = loop["line"]
    for number, value in enumerate(values):
        for at in first, first + 1:
            lines[at] = lines[at].replace(value, f"Local{number}")
        lines[first - 1] += f" __auto_type Local{number} = {value};"


def widen_index(lines, loop, subject, line):
    at = loop["line"]
    lines[at] = lines[at].replace(f"unsigned {subject}", f"size_t {subject}")


def constant_bound(lines, loop, subject, line):
    count = loop["iterations"] // loop["entries"]
    lines[loop["line"]] = lines[loop["line"]].replace(subject, str(count))


def hoist_reciprocal(lines, loop, subject, line):
    lines[loop["line"]] = f"float Inverse = 1.0 / {subject}; {lines[loop['line']]}"
    body = loop["line"] + 1
    lines[body] = lines[body].replace(f"/ {subject}", "* Inverse")


def align(lines, loop, subject, line):
    lines.insert(loop["line"], "In = __builtin_assume_aligned(In, 64);")


def inline(lines, loop, subject, line):
    at = next(n for n, text in enumerate(lines) if f" {subject}(" in text)
    lines[at] = lines[at].replace("KERNEL", "static inline")


def add_clause(lines, loop, subject, line):
    lines[line] += " " + subject


def select(lines, loop, subject, line):
    """The kernel has `?:` already, and lacks only the fix's flags."""


MANUAL = {
    change.__name__.replace("_", "-"): change
    for change in (declare, restrict, interchange, copy_bound, constant_bound, align,
                   hoist_reciprocal, inline, add_clause, select, copy_locals,
                   hoist_call,
                   widen_index)
}


def apply(finding, wanted, lines, loop):
    """Applies the first fix of that kind or action, and returns its flags."""
    fixes = [finding["fix"], *finding["other_fixes"]]
    named = [f for f in fixes if f.get("manual", {}).get("action", f["kind"]) == wanted]
    if not named:
        sys.exit(f"no {wanted} among {fixes}")
    fix = named[0]
    for edit in fix.get("edits", []):
        lines[edit["line"]] = lines[edit["line"]].replace(edit["old"], edit["new"], 1)
    if manual := fix.get("manual"):
        MANUAL[manual["action"]](lines, loop, manual["subject"], manual["line"])
    if pragma := fix.get("pragma"):
        lines.insert(pragma["line"], pragma["text"])
    return fix["flags"]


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
    if options.sampled:
        run("loopreport", "run", "-o", profile, "--", program)
    elif not options.no_run:
        run(program, env={"LOOPREPORT_OUTPUT": profile, "OMP_NUM_THREADS": "2"})
    static = (options.gcc and not options.sampled) or options.no_run
    what = ["static", program] if static else [profile]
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
    parser.add_argument("--sampled", action="store_true", help="run GCC's build too")
    parser.add_argument("--march", default="x86-64-v3")
    parser.add_argument("--flags", default="")
    parser.add_argument("--twin-flags", help="what the twin needs besides")
    parser.add_argument("--cpu", default="skylake")
    parser.add_argument("--report", default="", help="more options for loopreport")
    parser.add_argument("--no-run", action="store_true", help="for AVX-512 code")
    kinds = ["flags", "pragma", "edit", *MANUAL]
    parser.add_argument("--take", action="append", default=[], choices=kinds)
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
        more_flags = apply(finding, name, lines, loop)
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
