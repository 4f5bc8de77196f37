"""usage: other_host.py FILE

Copies a process file as if a host with another name had written it.
"""

import pathlib
import struct
import sys

HOST, EXITED_WITHOUT_CHECKSUM = 2, 1

path = pathlib.Path(sys.argv[1])
data = bytearray(path.read_bytes())
(first,) = struct.unpack_from("<I", data, 12)
assert struct.unpack_from("<I", data, first) == (HOST,)
data[first + 8] = ord("_")
struct.pack_into("<I", data, 16, EXITED_WITHOUT_CHECKSUM)
path.with_name("_" + path.name[1:]).write_bytes(data)
