"""Checks a test's claims about the output of loopreport.

A claim is a Python expression that must be true. It stands in a comment of the test,
such as `# PREFIX: loop(12).iterations == 100`, or on the command line. Each subject
loads one kind of output and gives the names that claims can use. `check.py SUBJECT`
alone describes a subject, and lit.cfg.py gives each a substitution.
"""

import inspect
import sys

from checker import experiments, loops, reports, schema

SUBJECTS = [
    reports.report,
    reports.views,
    reports.comparison,
    loops.counted,
    loops.static,
    experiments.bench,
    experiments.sweep,
    experiments.tune,
    schema.valid,
]


def main(name="", *arguments):
    by_name = {subject.__name__: subject for subject in SUBJECTS}
    if name not in by_name:
        sys.exit(f"usage: check.py {'|'.join(by_name)} ARGUMENT...\n\n{__doc__}")
    subject = by_name[name]
    if not arguments:
        usage = f"usage: check.py {name} {inspect.signature(subject)}"
        sys.exit(f"{usage}\n\n{inspect.getdoc(subject)}")
    sys.exit("\n".join(subject(*arguments)) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
