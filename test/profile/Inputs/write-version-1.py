"""usage: llvm-nm PROGRAM | write-version-1.py PROGRAM PROFILE"""

import pathlib
import struct
import sys

SECOND = 10**9
UNKNOWN_CALLERS = 2**32 - 1


def checksum(total, data):
    for (word,) in struct.iter_unpack("<Q", data + bytes(-len(data) % 8)):
        total = ((total ^ word) + 1) * 0x9E3779B97F4A7C15 % 2**64
        total ^= total >> 32
    return total


def chunk(kind, payload):
    return struct.pack("<II", kind, len(payload)) + payload


def padded(data):
    return data + bytes(-len(data) % 128)


def node(address, module, parent, seconds):
    return struct.pack("<QIIQQ8x", address, module, parent, seconds, seconds * SECOND)


def process_file(symbols):
    first = node(symbols["main"], 1, 0, 1) + node(symbols["chew"], 1, 1, 2)
    second = node(0, UNKNOWN_CALLERS, 0, 0) + node(symbols["chew"], 1, 3, 4)
    chunks = [
        chunk(8, struct.pack("<II", 1, 2) + first),
        chunk(2, b"node"),
        chunk(3, b"app\0--size\0"),
        chunk(4, b"Some CPU"),
        chunk(1, b"\xff" * 300),
        chunk(1000, b"from a later release" * 10),
        chunk(5, struct.pack("<II136s", 1, 1, b"abcd0123") + b"/opt/app"),
        chunk(6, struct.pack("<I4xQQQQ", 1, 77, 1, 8 * SECOND, 0)),
        chunk(8, struct.pack("<II", 1, 2) + second + bytes(40)),
    ]
    body = bytes(128) + b"".join(map(padded, chunks))
    times = (1700000000 * SECOND, 9 * SECOND, 0, 8 * SECOND)
    fields = struct.pack("<7Q4I", 128 + len(body), 77, 5, *times, 1000, 256, 0, 0)
    total = checksum(0, fields)
    for each in chunks:
        if each[:4] != struct.pack("<I", 1):
            total = checksum(total, each)
    header = b"loopprof" + struct.pack("<4IQ", 1, 128, 2, 0, total) + fields
    return padded(header) + body


def main(program, profile):
    rows = [line.split() for line in sys.stdin]
    symbols = {row[2]: int(row[0], 16) for row in rows if len(row) == 3}
    (profile / "modules").mkdir(parents=True)
    (profile / "node-77-0.process").write_bytes(process_file(symbols))
    image = program.read_bytes()
    trailer = struct.pack("<QQ", len(image), checksum(0, image)) + b"loopcopy"
    (profile / "modules" / "abcd0123").write_bytes(image + trailer)


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))
