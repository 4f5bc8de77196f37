"""Checks that a kernel of kernels/causes/ leads with a finding, and its twin lacks it.

usage: cause.py PROJECT TEMPORARY KERNEL ID WORDS COMPILER [FLAG...]

WORDS must be in the finding's message.
"""

import json
import shutil
import subprocess
import sys


def findings_of(program, function):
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
    return loop["findings"]


def main(project, program, kernel, cause, words, *compiler):
    source = f"{project}/kernels/causes/{kernel}.c"
    subprocess.run([*compiler, "-O2", "-g", source, "-o", program, "-lm"], check=True)
    first, *others = findings_of(program, "slow")
    assert first["id"] == cause and words in first["message"]
    assert first["speedup"] >= 1 and first["fix"]["manual"]["action"]
    assert "stalled" not in [finding["id"] for finding in others]
    assert cause not in [finding["id"] for finding in findings_of(program, "fixed")]


if __name__ == "__main__":
    main(*sys.argv[1:])
