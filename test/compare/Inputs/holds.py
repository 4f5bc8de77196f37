"""Checks Python expressions on the JSON that standard input holds.

Its keys are names, and `loop(LINE)` and `function(NAME)` find a row.
"""

import json
import sys
from types import SimpleNamespace

data = json.load(sys.stdin, object_hook=lambda each: SimpleNamespace(**each))


def loop(line, rows=data.loops):
    (found,) = [each for each in rows if each.line == line]
    return found


def function(name):
    (found,) = [each for each in data.functions if each.name == name]
    return found


def lines(row):
    return [each and each.line for each in row.runs]


def changes(row, run=1):
    return {each.id: each.message for each in row.changes[run]}


names = {**globals(), **vars(data)}
failed = [each for each in sys.argv[1:] if not eval(each, names)]
sys.exit("\n".join(f"false: {each}" for each in failed) or None)
