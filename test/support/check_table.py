"""usage: check_table.py TEST TABLE PREFIX

Checks a sweep's CSV against the `# PREFIX: expression` lines of TEST. They see:

    names       the header
    rows        a dict for each point, with numbers as numbers and None for no value
    col(NAME)   one column; with several names, tuples
    near(A, B)  whether A is within 1e-9 of B, or within another share of it
"""

import csv
import json
import sys

from claims import check


def value(text):
    try:
        number = json.loads(text)
    except ValueError:
        return text or None
    return number if isinstance(number, (int, float)) else text


def main(test, table, prefix):
    with open(table, newline="", encoding="utf-8") as file:
        names, *lines = csv.reader(file)
    rows = [dict(zip(names, map(value, line), strict=True)) for line in lines]

    def col(*wanted):
        cells = [tuple(row[name] for name in wanted) for row in rows]
        return cells if len(wanted) > 1 else [each for each, in cells]

    def near(found, expected, share=1e-9):
        return abs(found - expected) <= share * abs(expected)

    scope = {"names": names, "rows": rows, "col": col, "near": near}
    check(test, prefix, scope, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
