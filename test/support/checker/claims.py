"""Finds the claims in a test, and evaluates them."""

import json
import math
import re
import sys
from pathlib import Path

LONGEST_VALUE = 4000


class Record(dict):
    """A JSON object whose members are both `record["name"]` and `record.name`."""

    def __init__(self, members):
        super().__init__(members)
        self.__dict__ = self


def parse(text):
    return json.loads(text, object_hook=Record)


def load(path):
    return parse(Path(path).read_text(encoding="utf-8"))


def only(rows, **wanted):
    """The one row that has those members."""
    found = [row for row in rows if all(row[key] == wanted[key] for key in wanted)]
    if len(found) != 1:
        raise LookupError(f"{len(found)} rows match {wanted or 'the claim'}")
    return found[0]


def claim_in(line, prefix):
    """The claim of a `PREFIX:` comment in C, Fortran or lit, or else None."""
    found = re.match(rf"\s*(?://|#|!) (?:{prefix}): (.*)", line)
    return found and found[1]


def claims_in(test, prefix):
    """All the claims with that prefix, of which there must be one."""
    lines = Path(test).read_text(encoding="utf-8").split("\n")
    claims = [claim for line in lines if (claim := claim_in(line, prefix))]
    if not claims:
        sys.exit(f"{test} has no {prefix} line")
    return claims


def false_claims(claims, names, *helpers):
    """Yields a message for each false claim, with the values that it used.

    Claims see the names, the helper functions, `re` and `isclose`. A name that one
    claim binds with `:=` stays bound for the claims after it.
    """
    calls = []

    def recording(helper):
        def call(*arguments):
            result = helper(*arguments)
            shown = ", ".join(repr(argument)[:40] for argument in arguments)
            calls.append((f"{helper.__name__}({shown})", result))
            return result

        return call

    scope = {"re": re, "isclose": math.isclose, **names}
    scope |= {helper.__name__: recording(helper) for helper in helpers}
    for claim in claims:
        calls.clear()
        if eval(claim, scope):
            continue
        words = re.findall(r"(?<![.\w])\w+(?![(\w])", claim)
        used = {word: scope[word] for word in words if word in scope} | dict(calls)
        values = [f"{name} = {value!r}"[:LONGEST_VALUE] for name, value in used.items()]
        yield "\n  ".join([f"not true: {claim}", *values])
