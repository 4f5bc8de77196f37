"""usage: expect.py PROFILE EXPRESSION...

Checks what must hold in every report of PROFILE, and then each expression. In
those, `run`, `summary`, `loops` and `functions` are the JSON's, `loop(LINE)` and
`function(NAME)` pick one row, and `failed` lists the checks that failed.
"""

import csv
import io
import json
import subprocess
import sys
from types import SimpleNamespace

NAMES = {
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


def loopreport(*options):
    command = ["loopreport", "report", sys.argv[1], *options]
    return subprocess.check_output(command).decode("utf-8")


def check_names(report):
    for part, names in NAMES.items():
        for row in [report[part]] if part == "run" else report[part]:
            assert set(names.split()) <= set(row), (part, row)
    ids = [row["id"] for row in report["loops"]]
    assert len(set(ids)) == len(ids), ids
    assert {row["parent"] for row in report["loops"]} <= {None, *ids}


def check_totals(report):
    summary, cpu = report["summary"], report["run"]["cpu_s"]

    def adds_up(parts, whole):
        assert abs(sum(parts) - whole) < 1e-6, (parts, whole)

    sampled = cpu - summary["unsampled_s"]
    adds_up([row["self_s"] for row in report["functions"]], sampled)
    for view in ("threads", "ranks"):
        for row in report[view]:
            if row["work_s"] is not None:
                parts = [row["work_s"], row["wait_s"], row["unsampled_s"]]
                adds_up(parts, row["cpu_s"])
        if summary["loops_s"] is not None:
            adds_up([row["loops_s"] for row in report[view]], summary["loops_s"])
    if summary["loops_s"] is not None:
        adds_up([summary[key] for key in ("loops_s", "outside_s", "unsampled_s")], cpu)
        adds_up([row["self_s"] or 0 for row in report["loops"]], summary["loops_s"])


def check_csv(report, view):
    text = loopreport("--format", "csv", "--view", view)
    assert text.replace("\n", "").isprintable(), text
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == len(report[view]), view
    for cells, row in zip(rows, report[view]):
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells.values())
        for name in set(cells) & set(row):
            if not isinstance(row[name], (str, list)):
                assert json.loads(cells[name] or "null") == row[name], (name, cells)
        assert cells.get("id") == row.get("id")


def check_text(*options):
    for line in loopreport(*options).split("\n"):
        assert len(line) <= 100 and line.isprintable(), line
        assert "<unknown>" not in line, line


def only(rows):
    assert len(rows) == 1, rows
    return rows[0]


def main():
    text = loopreport("--format", "json")
    report = json.loads(text)
    check_names(report)
    check_totals(report)
    for view in ("loops", "tree", "functions", "threads", "ranks"):
        check_csv(report, view)
        check_text("--view", view, "--top", "99")
    check_text("--loop", report["loops"][0]["id"])

    parts = json.loads(text, object_hook=lambda row: SimpleNamespace(**row))
    names = dict(
        vars(parts),
        loop=lambda line: only([row for row in parts.loops if row.line == line]),
        function=lambda name: only([f for f in parts.functions if f.name == name]),
        failed=[check.id for check in parts.checks if not check.passed],
    )
    for expression in sys.argv[2:]:
        if not eval(expression, names):
            sys.exit(f"{text}\nfalse: {expression}")


if __name__ == "__main__":
    main()
