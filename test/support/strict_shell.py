"""A lit format in which every command that fails makes its test fail.

lit joins a test's RUN lines with `&&`, and in such a list bash ignores `set -e`: a loop
would report only its last turn. Here each line is a statement of its own. Lines in
which bash would still drop a failure are refused.
"""

import re
import shlex
from unittest import mock

import lit.formats
import lit.TestRunner

run_script = lit.TestRunner.executeScript

# Quoted text, and the operators of a `[[ ]]` or `(( ))`, are not the line's own.
INERT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\[\[ .*? \]\]|\(\(.*?\)\)""")
DROPPED_FAILURES = [
    (
        r"(?:&&|(?:^|[;({]|\bdo|\bthen|\belse)\s*! )(?:(?!\|\|)[^;])*"
        r";(?!\s*(?:then\b|do\b|[})]))",
        "before a `;`, bash ignores `!` and a failure left of `&&`: use `not` and `;`",
    ),
    (
        r";\s*done\b[^;]*(?:&&|\|\|)",
        "bash ignores failures in a loop left of `&&` or `||`: end the line there",
    ),
]


def dropped_failure(command):
    """Why a failure in `command` could go unnoticed under `set -e`, or None."""
    bare = INERT.sub("_", command)
    reasons = (why for shape, why in DROPPED_FAILURES if re.search(shape, bare))
    return next(reasons, None)


def run_strictly(test, lit_config, temporary_base, commands, directory):
    lines = ["set -e", "shopt -s inherit_errexit"]
    for numbered in commands:
        place, command = re.fullmatch(lit.TestRunner.kPdbgRegex, numbered).groups()
        if why := dropped_failure(command):
            return "", f"{place}: {why}\n", 1, None
        lines.append(f": {shlex.quote(place)}")
        # `set -e` does not stop at a line whose `&&` list or `!` failed.
        lines += [command, "(($? == 0))"]
    return run_script(test, lit_config, temporary_base, ["\n".join(lines)], directory)


class StrictShTest(lit.formats.ShTest):
    def __init__(self):
        super().__init__(execute_external=True)

    def execute(self, test, lit_config):
        with mock.patch.object(lit.TestRunner, "executeScript", run_strictly):
            return super().execute(test, lit_config)
