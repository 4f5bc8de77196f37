"""A test's `# PREFIX: expression` lines."""

import re
import sys


def check(test, prefix, scope, rows):
    """Exits, showing the first of those rows, unless there are some and all hold."""
    with open(test, encoding="utf-8") as file:
        claims = re.findall(rf"^# {prefix}: (.*)$", file.read(), re.MULTILINE)
    if not claims:
        sys.exit(f"{test} has no {prefix} line")
    if wrong := [each for each in claims if not eval(each, scope)]:
        print(*rows[:20], sep="\n")
        sys.exit("\n".join(f"not true: {each}" for each in wrong))
