"""Fails if a call-free loop of one block, in the IR on stdin, has a counter."""

import re
import sys

module = sys.stdin.read()
bodies = [
    body
    for label, body in re.findall(r"^(\d+):(.*?)\n(?:\n|})", module, re.M | re.S)
    if re.search(rf"br i1 .*label %{label}\b", body)
    and not re.search(r"call [^@]*@(?!llvm\.)", body)
]
assert bodies and "!nosanitize" in module
for body in bodies:
    assert "!nosanitize" not in body, body
