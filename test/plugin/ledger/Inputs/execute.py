"""usage: execute.py MODULE [CPU]

Links an instrumented module, runs it, and prints a line for each loop. With CPU,
the module is for AArch64, and runs on that CPU of QEMU's.
"""

import shlex
import sys

from profiling import QEMU, measure, run

module, *cpu = sys.argv[1:]
target = ["--target=aarch64-linux-gnu"] if cpu else []
flags = shlex.split(run("loopreport", "flags", *target).stdout) + target
run("clang", "-w", *flags, module, "-o", f"{module}.out")
_, loops = measure(f"{module}.out", QEMU + ["-cpu", *cpu] if cpu else [])
for loop in sorted(loops, key=lambda loop: loop["function"]):
    line = "{function}: {entries} entries, {iterations} iterations"
    if loop["entries"] is None:
        line += ": {uncounted_reason}"
    print(line.format(**loop))
    for version in loop["versions"]:
        print(f"  {version['kind']}: {version['iterations']}")
