"""usage: list-ids.py SOURCE PROGRAM FLAGS [LEAST]

Profiles SOURCE, and prints each loop's place and ID, with its parent's. There must
be at least LEAST loops, or 11.
"""

import sys

from profiling import profile

source, program, flags, least = [*sys.argv[1:], 11][:4]
_, loops = profile(source, flags, program)
assert len({loop["id"] for loop in loops}) == len(loops) >= int(least)
for line in sorted("{line}:{column} {id} {parent}".format(**loop) for loop in loops):
    print(line)
