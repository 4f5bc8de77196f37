"""usage: corrupt.py BINARY - reads seeded corruptions of it, which must not crash."""

import pathlib
import random
import subprocess
import sys

ROUNDS = 60


def main(binary):
    original = pathlib.Path(binary).read_bytes()
    used = [offset for offset, byte in enumerate(original) if byte]
    damaged = pathlib.Path(binary + ".damaged")
    generator = random.Random(1)
    statuses = set()
    for _ in range(ROUNDS):
        data = bytearray(original)
        for offset in generator.sample(used, generator.choice([1, 10, 100])):
            data[offset] = generator.randrange(256)
        damaged.write_bytes(data)
        command = ["loopreport", "static", damaged, "--top", "100"]
        result = subprocess.run(command, capture_output=True, timeout=60)
        assert result.returncode in (0, 2), result
        statuses.add(result.returncode)
    assert 0 in statuses


if __name__ == "__main__":
    main(sys.argv[1])
