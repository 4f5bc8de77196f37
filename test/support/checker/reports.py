"""Claims about a report or a comparison, and what must hold in every report."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

from .claims import claims_in, false_claims, only, parse

REQUIRED_FIELDS = {
    "run": "name command wall_s cpu_s processes threads complete",
    "loops": """id parent file line column function module innermost regions self_s
        total_s calls_s wait_s coverage_pct wall_s max_thread_s threads samples
        entries iterations flops int_ops bytes gflops vectorized vectorized_by
        vector_ratio_pct vector_length_use_pct paths strides remarks findings
        counters versions""",
    "functions": """name module file line self_s total_s coverage_pct wall_s
        max_thread_s threads deviation_coverage_pct deviation_s total_wall_s
        max_thread_total_s""",
}


def report(profile, test, *prefixes):
    """Checks the `PREFIX:` lines of the test, by default `EXPECT:`, on the JSON report.

    That the run's times add up is always checked. Claims see the JSON's members, and:

        loop(LINE), loop(FUNCTION)  the one loop at that line, or in that function
        function(NAME)              the one function of that name, or its clone
        counts(FUNCTION)            that loop's (entries, iterations)
        event(ROW, NAME)            a PAPI event of a loop or of the summary
        failed                      the ids of the checks that failed
        failure(ID)                 the message of a check, or None if it passed
        printed()                   the number in the file PROFILE.out
        near(MEASURED, EXPECTED)    whether two times in seconds agree
    """
    document = parse(output_of(profile, "--format", "json"))
    claims = [
        "abs((summary.loops_s or 0) + (summary.outside_s or 0) + summary.unsampled_s"
        " - run.cpu_s) < 1e-3",
        "summary.unsampled_s >= 0",
    ]
    if document.run.cpu_s is None:
        claims = ["summary.unsampled_s is None"]
    for prefix in prefixes or ["EXPECT"]:
        claims += claims_in(test, prefix)
    return false_in_report(claims, document, profile)


def views(profile, *claims):
    """Checks that the JSON, CSV and text of every view are sound, and then the claims.

    They see the same names as those of `report`.
    """
    document = parse(output_of(profile, "--format", "json"))
    check_fields(document)
    check_totals(document)
    for view in ("loops", "tree", "functions", "threads", "ranks"):
        check_csv(output_of(profile, "--format", "csv", "--view", view), document[view])
        check_text(output_of(profile, "--view", view, "--top", "99"))
    check_text(output_of(profile, "--loop", document.loops[0].id))
    return false_in_report(claims, document, profile)


def comparison(*claims):
    """Checks the claims on the JSON of `loopreport compare`, on standard input.

    They see its members, and:

        loop(LINE, ROWS=loops)  the one loop at that line
        function(NAME)          the one function of that name
        lines(ROW)              a loop's line in each run
        changes(ROW, RUN=1)     the message of each change in that run, by its id
    """
    document = parse(sys.stdin.read())

    def loop(line, rows=document.loops):
        return only(rows, line=line)

    def function(name):
        return only(document.functions, name=name)

    def lines(row):
        return [in_run and in_run.line for in_run in row.runs]

    def changes(row, run=1):
        return {change.id: change.message for change in row.changes[run]}

    return false_claims(claims, document, loop, function, lines, changes)


def output_of(profile, *options):
    return subprocess.check_output(["loopreport", "report", profile, *options]).decode()


def false_in_report(claims, document, profile):
    def loop(place):
        if isinstance(place, int):
            return only(document.loops, line=place)
        # A function's name may go on with its parameters, or a clone's suffix.
        name = re.compile(re.escape(place) + r"\b")
        return only([row for row in document.loops if name.match(row.function or "")])

    def function(name):
        # C++ adds the parameters, and GCC a suffix for each clone.
        full = re.compile(re.escape(name) + r"(\(.*|\.(constprop|isra)\..*)?")
        return only([row for row in document.functions if full.fullmatch(row.name)])

    def counts(place):
        return (loop(place).entries, loop(place).iterations)

    def event(row, name):
        return row.counters[name]

    def failure(check):
        found = only(document.checks, id=check)
        return None if found.passed else found.message

    def printed():
        return float(Path(profile + ".out").read_text())

    def near(measured, expected):
        """Allows for a 100 Hz tick at both ends of a phase, and for a noisy machine."""
        return abs(measured - expected) <= 0.03 + 0.15 * expected

    failed = [check.id for check in document.checks if not check.passed]
    helpers = [loop, function, counts, event, failure, printed, near]
    return false_claims(claims, document | {"failed": failed}, *helpers)


def check_fields(document):
    for part, fields in REQUIRED_FIELDS.items():
        for row in [document.run] if part == "run" else document[part]:
            assert set(fields.split()) <= set(row), (part, row)
    ids = [row.id for row in document.loops]
    assert len(set(ids)) == len(ids), ids
    assert {row.parent for row in document.loops} <= {None, *ids}


def check_totals(document):
    summary, cpu = document.summary, document.run.cpu_s

    def adds_up(parts, whole):
        assert abs(sum(parts) - whole) < 1e-6, (parts, whole)

    adds_up([row.self_s for row in document.functions], cpu - summary.unsampled_s)
    for rows in (document.threads, document.ranks):
        for row in rows:
            if row.work_s is not None:
                adds_up([row.work_s, row.wait_s, row.unsampled_s], row.cpu_s)
        if summary.loops_s is not None:
            adds_up([row.loops_s for row in rows], summary.loops_s)
    if summary.loops_s is not None:
        adds_up([summary.loops_s, summary.outside_s, summary.unsampled_s], cpu)
        adds_up([row.self_s or 0 for row in document.loops], summary.loops_s)


def check_csv(text, json_rows):
    assert text.replace("\n", "").isprintable(), text
    for cells, row in zip(csv.DictReader(io.StringIO(text)), json_rows, strict=True):
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells.values())
        for name in set(cells) & set(row):
            if not isinstance(row[name], (str, list)):
                assert json.loads(cells[name] or "null") == row[name], (name, cells)
        assert cells.get("id") == row.get("id")


def check_text(text):
    for line in text.split("\n"):
        assert len(line) <= 100 and line.isprintable(), line
        assert "<unknown>" not in line, line
