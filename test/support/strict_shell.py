"""A lit format in which every command that fails makes its test fail.

lit joins a test's RUN lines with `&&`, and in such a list bash ignores `set -e`: a loop
would report only its last turn. Here each line is a statement of its own. Lines in
which bash would still drop a failure are refused.
"""

import fcntl
import re
import shlex
from unittest import mock

import lit.formats
import lit.TestRunner

run_script = lit.TestRunner.executeScript

# Quoted text, and the operators of a `[[ ]]` or `(( ))`, are not the line's own.
INERT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\[\[ .*? \]\]|\(\(.*?\)\)""")
INNERMOST_LOOP = re.compile(
    r"\b(?:for|while|until) [^;]*; *do\b((?:(?!; *do\b).)*?; *)done\b"
)
LIST_BEFORE_SEMICOLON = re.compile(
    r"(?:&&|(?:^|[;({]|\bthen|\belse)\s*! )(?:(?!\|\|)[^;])*;(?!\s*(?:then\b|[})]))"
)
LOOP_IN_LIST = re.compile(r"<loop>[^;]*(?:&&|\|\|)")


def dropped_failure(command):
    """Why a failure in `command` could go unnoticed under `set -e`, or None."""
    bare = INERT.sub("_", command)
    lists = []
    while loop := INNERMOST_LOOP.search(bare):
        lists.append(loop[1])
        bare = f"{bare[:loop.start()]}<loop>{bare[loop.end():]}"
    for text in [*lists, bare]:
        if LIST_BEFORE_SEMICOLON.search(text):
            return "before a `;`, bash ignores `!` and a failure left of `&&`"
        if LOOP_IN_LIST.search(text):
            return "bash ignores the failures in a loop left of `&&` or `||`"
    return None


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
        # A folder whose tests need the CPUs to themselves sets `runs_alone`.
        alone = getattr(test.config, "runs_alone", False)
        with open(__file__) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            with mock.patch.object(lit.TestRunner, "executeScript", run_strictly):
                return super().execute(test, lit_config)
