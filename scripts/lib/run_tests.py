"""Runs the unit tests and lit in a build's test folder, and adds up the results.

Further arguments choose among the folders of lit's tests. Both runners exit with 0
when they skip a test, so the verdict comes from the JUnit files they write. The last
line is "N passed, N failed".
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree


@dataclass
class Tally:
    passed: int = 0
    problems: list[str] = field(default_factory=list)


def problem_with(case: ElementTree.Element) -> str | None:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return None


def run_suite(name: str, command: list[str], report_option: str) -> Tally:
    """Runs `command`, which writes JUnit XML to the path after `report_option`."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        try:
            status = subprocess.call([*command, f"{report_option}{report}"])
        except OSError as error:
            return Tally(problems=[f"{name} did not start: {error}"])
        try:
            cases = list(ElementTree.parse(report).iter("testcase"))
        except (OSError, ElementTree.ParseError):
            return Tally(problems=[f"{name} left no results, with status {status}"])

    tally = Tally()
    for case in cases:
        if problem := problem_with(case):
            test = f"{case.get('classname')}/{case.get('name')}"
            tally.problems.append(f"{test} {problem}")
        else:
            tally.passed += 1
    if not cases:
        tally.problems.append(f"{name} ran no test")
    elif status != 0 and not tally.problems:
        tally.problems.append(f"{name} ended with status {status}")
    return tally


def main(folder: str, *parts: str) -> int:
    unit_tests = [f"{folder}/unit/loopreport-unit-tests", "--gtest_brief=1"]
    lit = [f"{folder}/run", "-sv", *(f"{folder}/{each}" for each in parts or [""])]
    tallies = [
        run_suite("GoogleTest", unit_tests, "--gtest_output=xml:"),
        run_suite("lit", lit, "--xunit-xml-output="),
    ]
    problems = [problem for tally in tallies for problem in tally.problems]
    print()
    for problem in problems:
        print(f"FAILED: {problem}")
    print(f"{sum(tally.passed for tally in tallies)} passed, {len(problems)} failed")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
