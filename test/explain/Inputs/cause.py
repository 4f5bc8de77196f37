"""Checks that a kernel of kernels/causes/ leads with a finding, and its twin lacks it.

usage: cause.py PROJECT TEMPORARY KERNEL ID WORDS COMPILER [FLAG...]

WORDS must be in the finding's message.
"""

import json
import shutil
import subprocess
import sys


def explained_loop(program, function):
    profile = f"{program}.{function}"
    shutil.rmtree(profile, ignore_errors=True)
    command = [program] + (["fixed"] if function == "fixed" else [])
    run = ["loopreport", "run", "--explain", "-o", profile]
    subprocess.run(run + command, check=True)
    output = subprocess.check_output(["loopreport", profile, "--format=json"])
    report = json.loads(output)
    loop = next(row for row in report["loops"] if row["function"].startswith(function))
    assert loop["memory"], f"{function} was not traced"
    for finding in loop["findings"]:
        print(function, finding["id"], finding["message"])
    return loop


def may_lead(cause, slow, fixed):
    """A virtual machine's host may split huge pages, which then gain little or nothing.

    The twins' times and counts say so, and owe nothing to the trace.
    """
    if cause == "tlb-misses":
        before, after = (loop["self_s"] / loop["iterations"] for loop in (slow, fixed))
        print("huge pages gain", before / after)
        if before < 2.5 * after:
            return [cause, "memory-latency"]
    return [cause]


def main(project, program, kernel, cause, words, *compiler):
    source = f"{project}/kernels/causes/{kernel}.c"
    subprocess.run([*compiler, "-O2", "-g", source, "-o", program, "-lm"], check=True)
    slow, fixed = explained_loop(program, "slow"), explained_loop(program, "fixed")
    first, *others = slow["findings"]
    assert first["id"] in may_lead(cause, slow, fixed) and words in first["message"]
    assert first["speedup"] >= 1 and first["fix"]["manual"]["action"]
    assert "stalled" not in [finding["id"] for finding in others]
    assert cause not in [finding["id"] for finding in fixed["findings"]]


if __name__ == "__main__":
    main(*sys.argv[1:])
