"""Checks a profile against the Python expressions in a test.

usage: expect.py PROFILE TEST [PREFIX...]

Every `PREFIX: expression` line of TEST must be true; PREFIX is EXPECT by default.
Expressions see `run`, `summary` and `loops` of the JSON report, and the functions
in `scope` below. That the times add up is always checked.
"""

import json
import re
import subprocess
import sys
from types import SimpleNamespace


def named(entry, name):
    return re.match(re.escape(name) + r"\b", entry or "")


def only(matches, what):
    if len(matches) != 1:
        raise LookupError(f"{len(matches)} matches for {what}")
    return matches[0]


def near(measured, expected):
    """Allows for a 100 Hz tick at both ends of a phase, and for a noisy machine."""
    return abs(measured - expected) <= 0.03 + 0.15 * expected


def scope(report, profile):
    def loop(function):
        """The one loop of a function."""
        return only([x for x in report.loops if named(x.function, function)], function)

    def function(name):
        return only([x for x in report.functions if named(x.name, name)], name)

    def counts(function):
        return (loop(function).entries, loop(function).iterations)

    def printed():
        """The number that the program wrote to PROFILE.out."""
        with open(profile + ".out") as output:
            return float(output.read())

    def failure(check):
        """The message of a check, or None if it passed."""
        found = only([x for x in report.checks if x.id == check], check)
        return None if found.passed else found.message

    def event(holder, name):
        """A PAPI event of a loop or of the summary."""
        return vars(holder.counters)[name]

    helpers = [loop, function, counts, event, printed, failure, near, re]
    return vars(report) | {helper.__name__: helper for helper in helpers}


def main(profile, test, *prefixes):
    command = ["loopreport", "report", profile, "--format", "json"]
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    report = json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields))

    with open(test) as source:
        lines = source.read()
    expressions = [
        "abs((summary.loops_s or 0) + (summary.outside_s or 0) + summary.unsampled_s"
        " - run.cpu_s) < 1e-3",
        "summary.unsampled_s >= 0",
    ]
    if report.run.cpu_s is None:
        expressions = ["summary.unsampled_s is None"]
    for prefix in prefixes or ["EXPECT"]:
        found = re.findall(rf"^(?://|#) {prefix}: (.*)$", lines, re.MULTILINE)
        if not found:
            sys.exit(f"{test} has no {prefix} line")
        expressions += found

    failures = [x for x in expressions if not eval(x, scope(report, profile))]
    if failures:
        print(report.run, report.summary, sep="\n")
        for x in report.loops:
            print(x.function, x.line, x.entries, x.iterations, x.self_s, x.total_s)
            print(" ", x.counters)
        sys.exit("\n".join(f"not true: {x}" for x in failures))


if __name__ == "__main__":
    main(*sys.argv[1:])
