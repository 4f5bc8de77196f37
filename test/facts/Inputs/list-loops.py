"""usage: list-loops.py SOURCE PROGRAM FLAGS

Profiles SOURCE, and prints each loop's name and counts.
"""

import sys

from profiling import profile

source, program, flags = sys.argv[1:]
_, loops = profile(source, flags, program)
for loop in sorted(loops, key=lambda loop: (loop["function"], loop["ordinal"])):
    print("{function} {ordinal} line={line} {entries} {iterations}".format(**loop))
