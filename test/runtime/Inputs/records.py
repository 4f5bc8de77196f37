"""usage: records.py PROFILE PROGRAM

Compares what each process recorded of its CPU and of PROGRAM with what the kernel
says of them. Reads the files as docs/profile-format.md describes them.
"""

import os
import pathlib
import struct
import sys

MODULE, CPU, MODULE_TIME = 5, 9, 10


def payloads(data, wanted):
    (offset,) = struct.unpack_from("<I", data, 12)
    (end,) = struct.unpack_from("<Q", data, 32)
    while offset < end:
        kind, size = struct.unpack_from("<II", data, offset)
        if kind == wanted:
            yield data[offset + 8:][:size]
        offset += (8 + size + 127) // 128 * 128


def check_cpu(data):
    lines = pathlib.Path("/proc/cpuinfo").read_text().split("\n\n")[0].split("\n")
    known = {k.strip(): v.strip() for k, _, v in (x.partition(":") for x in lines)}
    (record,) = payloads(data, CPU)
    vendor, signature, features, clock = struct.unpack("<16sIIQ", record)
    assert vendor.rstrip(b"\0").decode() == known["vendor_id"], vendor
    family = (signature >> 8 & 15) + (signature >> 20 & 255)
    model = (signature >> 4 & 15) | (signature >> 12 & 240)
    assert (family, model) == (int(known["cpu family"]), int(known["model"]))
    assert features == ("fma" in known["flags"].split()), features
    assert 2e8 <= clock <= 1e10, clock


def check_time(data, program):
    path = os.fsencode(os.path.realpath(program))
    (module,) = [x[:4] for x in payloads(data, MODULE) if x[144:] == path]
    (record,) = [x for x in payloads(data, MODULE_TIME) if x[:4] == module]
    assert struct.unpack("<8xQ", record) == (os.stat(program).st_mtime_ns,)


def main(profile, program):
    files = list(pathlib.Path(profile).glob("*.process"))
    for path in files:
        check_cpu(path.read_bytes())
        check_time(path.read_bytes(), program)
    print(len(files), "checked")


if __name__ == "__main__":
    main(*sys.argv[1:])
