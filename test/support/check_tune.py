"""usage: check_tune.py TEST JSON PREFIX

Checks tune's JSON against the `# PREFIX: expression` lines of TEST. They see
`trials`, `best`, `warnings` and `checked`, and:

    trial(CHANGE)  the one trial with that text, or that text and line
    advised        the changes that are recommended
"""

import json
import sys
from types import SimpleNamespace

from claims import check


def main(test, path, prefix):
    with open(path, encoding="utf-8") as file:
        tuned = json.load(file, object_hook=lambda row: SimpleNamespace(**row))
    for each in tuned.trials:
        assert each.output_matches or not each.recommended, each
        assert each.output_matches or each.verdict != "faster", each
        assert (each.file is None) == (each.line is None), each
        if each.speedup is not None:
            assert each.speedup_low <= each.speedup <= each.speedup_high, each
    advised = [each.change for each in tuned.trials if each.recommended]
    assert bool(advised) == bool(tuned.best), tuned

    def trial(change, line=None):
        [found] = [t for t in tuned.trials if (t.change, t.line) == (change, line)]
        return found

    check(test, prefix, dict(vars(tuned), trial=trial, advised=advised), tuned.trials)


if __name__ == "__main__":
    main(*sys.argv[1:])
