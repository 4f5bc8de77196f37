"""usage: against_mca.py CPU BINARY...

Checks the modelled cycles of each one-block loop against llvm-mca's simulation,
on instructions that llvm-objdump finds.
"""

import json
import re
import statistics
import sys

from profiling import run

TRIPS = 200


def blocks(binary, cpu):
    text = run("llvm-objdump", "-d", "--no-show-raw-insn", binary).stdout
    code = re.findall(r"^ *([0-9a-f]+):\s+([^#<\n]*)", text, re.M)
    places = {int(address, 16): place for place, (address, _) in enumerate(code)}
    report = run("loopreport", "static", binary, "--cpu", cpu, "--format", "json")
    for loop in json.loads(report.stdout)["loops"]:
        for version in loop["versions"]:
            first = places[version["offset"]]
            block = [line for _, line in code[first:][: version["instructions"]]]
            jumps_back = block[-1].split()[-1] == hex(version["offset"])
            mix = version["mix"]
            if jumps_back and mix["branches"] == 1 and not mix["calls"]:
                yield version["modelled_cycles_per_trip"], block[:-1] + ["jne top"]


def main(cpu, *binaries):
    loops = [each for binary in binaries for each in blocks(binary, cpu)]
    regions = "".join(
        "# LLVM-MCA-BEGIN\n" + "\n".join(block) + "\n# LLVM-MCA-END\n"
        for _, block in loops
    )
    options = [f"-mcpu={cpu}", f"-iterations={TRIPS}", "-all-views=0", "-summary-view"]
    output = run("llvm-mca", *options, input=regions).stdout
    totals = re.findall(r"Total Cycles:\s+(\d+)", output)
    ratios = sorted(
        ours * TRIPS / int(total)
        for (ours, _), total in zip(loops, totals, strict=True)
    )
    print(cpu, *(f"{ratio:.2f}" for ratio in ratios))
    assert len(ratios) >= 15
    assert 0.9 <= statistics.median(ratios) <= 1.01
    # Only we see chains through memory, and only it sees ports clash by chance.
    assert sum(0.75 <= ratio <= 1.01 for ratio in ratios) >= 0.9 * len(ratios)


if __name__ == "__main__":
    main(*sys.argv[1:])
