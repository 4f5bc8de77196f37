"""Claims about the results of bench, sweep and tune."""

import csv
import json

from .claims import claims_in, false_claims, load, only


def bench(test, path, prefix):
    """Checks the test's `PREFIX:` lines on the JSON of `loopreport bench`.

    They see its members, and:

        b               the benchmarks, by name
        against(NAME)   each benchmark's figures against that baseline, by its name
        verdicts(NAME)  the same, but only the verdicts
    """
    document = load(path)
    by_name = {benchmark.name: benchmark for benchmark in document.benchmarks}

    def against(baseline):
        return {name: row.baselines[baseline] for name, row in by_name.items()}

    def verdicts(baseline):
        return {name: row.verdict for name, row in against(baseline).items()}

    names = document | {"b": by_name}
    return false_claims(claims_in(test, prefix), names, against, verdicts)


def sweep(test, path, prefix):
    """Checks the test's `PREFIX:` lines on a CSV table, such as a sweep's. They see:

        names       the header
        rows        a dict for each line, with numbers as numbers and None for no value
        col(NAME)   one column; with several names, tuples
        near(A, B)  whether A is within 1e-9 of B, or within another share of it
    """
    with open(path, newline="", encoding="utf-8") as file:
        header, *lines = csv.reader(file)
    rows = [dict(zip(header, map(cell_value, line), strict=True)) for line in lines]

    def col(*wanted):
        cells = [tuple(row[name] for name in wanted) for row in rows]
        return cells if len(wanted) > 1 else [cell for (cell,) in cells]

    def near(found, expected, share=1e-9):
        return abs(found - expected) <= share * abs(expected)

    names = {"names": header, "rows": rows}
    return false_claims(claims_in(test, prefix), names, col, near)


def tune(test, path, prefix):
    """Checks the test's `PREFIX:` lines on the JSON of `loopreport tune`.

    That no wrong result is recommended is always checked. Claims see its members, and:

        trial(CHANGE, LINE=None)  the one trial with that text, at that line
        advised                   the changes that are recommended
    """
    document = load(path)
    for row in document.trials:
        assert row.output_matches or not row.recommended, row
        assert row.output_matches or row.verdict != "faster", row
        assert (row.file is None) == (row.line is None), row
        if row.speedup is not None:
            assert row.speedup_low <= row.speedup <= row.speedup_high, row
    advised = [row.change for row in document.trials if row.recommended]
    assert bool(advised) == bool(document.best), document

    def trial(change, line=None):
        return only(document.trials, change=change, line=line)

    return false_claims(claims_in(test, prefix), document | {"advised": advised}, trial)


def cell_value(text):
    try:
        number = json.loads(text)
    except ValueError:
        return text or None
    return number if isinstance(number, (int, float)) else text
