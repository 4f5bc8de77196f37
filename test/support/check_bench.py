"""usage: check_bench.py TEST JSON PREFIX

Checks the JSON of `loopreport bench` against the `# PREFIX: expression` lines of
TEST. They see its members, and:

    b               the benchmarks, by name
    against(NAME)   each benchmark's figures against that baseline, by its name
    verdicts(NAME)  the same, but only the verdicts
"""

import json
import sys
from math import isclose

from claims import check


def main(test, path, prefix):
    with open(path, encoding="utf-8") as file:
        run = json.load(file)
    by_name = {each["name"]: each for each in run["benchmarks"]}

    def against(baseline):
        return {name: each["baselines"][baseline] for name, each in by_name.items()}

    def verdicts(baseline):
        return {name: each["verdict"] for name, each in against(baseline).items()}

    scope = {"b": by_name, "against": against, "verdicts": verdicts, "isclose": isclose}
    check(test, prefix, run | scope, run["benchmarks"])


if __name__ == "__main__":
    main(*sys.argv[1:])
