"""usage: threads-that-counted.py PROFILE NUMBER

Checks that so many threads have a counter that is not 0.
"""

import pathlib
import sys

sys.path.append(str(pathlib.Path(__file__).parents[2] / "runtime" / "Inputs"))
payloads = __import__("records").payloads
COUNTERS = 7

(process,) = pathlib.Path(sys.argv[1]).glob("*.process")
threads = {x[:4] for x in payloads(process.read_bytes(), COUNTERS) if any(x[8:])}
assert len(threads) == int(sys.argv[2]), threads
