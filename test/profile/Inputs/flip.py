"""usage: flip.py FILE OFFSET BITS - inverts those bits of one byte."""

import sys

with open(sys.argv[1], "r+b") as file:
    data = bytearray(file.read())
    data[int(sys.argv[2])] ^= int(sys.argv[3])
    file.seek(0)
    file.write(data)
