"""usage: list-ids.py SOURCE PROGRAM FLAGS

Profiles SOURCE, and prints each loop's place and ID, with its parent's.
"""

import sys

from profiling import profile

source, program, flags = sys.argv[1:]
_, loops = profile(source, flags, program)
assert len({loop["id"] for loop in loops}) == len(loops) > 10
for line in sorted("{line}:{column} {id} {parent}".format(**loop) for loop in loops):
    print(line)
