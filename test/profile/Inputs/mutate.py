"""usage: mutate.py PROFILE - reports on seeded mutations of its one process."""

import json
import pathlib
import random
import subprocess
import sys

ROUNDS = 40
STATE_OFFSET = 16
CHECKSUM_OFFSET = 24


def report(profile):
    """The exit status, and the numbers if there are any."""
    command = ["loopreport", "report", profile, "--format", "json"]
    result = subprocess.run(command, capture_output=True, timeout=60)
    assert result.returncode in (0, 2), result
    if result.returncode == 2:
        assert result.stderr.startswith(b"loopreport: "), result
        return None
    fields = json.loads(result.stdout)
    return fields["summary"], fields["loops"]


def main(profile):
    (path,) = pathlib.Path(profile).glob("*.process")
    original = path.read_bytes()
    expected = report(profile)
    used = [i for i, byte in enumerate(original) if byte and i >= CHECKSUM_OFFSET]
    generator = random.Random(1)
    refused = 0
    for sealed in [True, False] * ROUNDS:
        data = bytearray(original)
        if not sealed:
            data[STATE_OFFSET] = 0
        for offset in generator.sample(used, 1 if sealed else 4):
            data[offset + generator.choice([0, 0, -1])] ^= generator.randrange(1, 256)
        path.write_bytes(data)
        result = report(profile)
        assert not sealed or result in (None, expected)
        refused += result is None
    assert refused >= ROUNDS // 2, refused


if __name__ == "__main__":
    main(sys.argv[1])
