"""Says whether the loops of a report have any finding that matters."""

import json
import sys

loops = json.load(sys.stdin)["loops"]
found = [
    finding["id"]
    for loop in loops
    for finding in loop["findings"]
    if finding["id"] != "unaligned-loads" or finding["speedup"]
]
print("clean" if loops and not found else f"has {found}")
