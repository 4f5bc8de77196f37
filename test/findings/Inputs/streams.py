"""Prints the function, id and access of each finding on a stream, by line."""

import json
import re
import sys

for loop in sorted(json.load(sys.stdin)["loops"], key=lambda loop: loop["line"] or 0):
    for finding in loop["findings"]:
        if finding["id"] in ("constant-stride", "unknown-stride", "indirect-access"):
            subject = re.split(r" at line ", finding["message"])[0]
            print(loop["function"].split("(")[0], finding["id"], subject)
