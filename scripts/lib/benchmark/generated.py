"""A program with any number of loops, which crowd.c runs."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .harness import Bench, run

LOOPS_A_FUNCTION = 4
FUNCTIONS_A_FILE = 250

FUNCTION = """
void f{0}(float *A, const float *B, int N) {{
  for (int R = 0; R < N / 32; ++R)
    for (int I = 0; I < N; ++I)
      A[I] += B[I] * {0};
  for (int I = 0; I < N; ++I)
    A[I] = B[I] / ({0} + 3);
  for (int I = 1; I < N; ++I)
    A[I] = A[I - 1] * 0.5f;
}}
"""


def crowd(bench: Bench, loops: int, profiled: bool = True) -> Path:
    """Builds it, once for all parts."""
    folder = bench.folder / f"crowd-{loops}-{profiled}"
    if folder.exists():
        return folder / "crowd"
    folder.mkdir()
    numbers = range(loops // LOOPS_A_FUNCTION)
    for first in numbers[::FUNCTIONS_A_FILE]:
        own = numbers[first:][:FUNCTIONS_A_FILE]
        (folder / f"f{first}.c").write_text("".join(map(FUNCTION.format, own)))
    names = ", ".join(f"f{each}" for each in numbers)
    (folder / "table.c").write_text(
        f"typedef void F(float *, const float *, int);\n"
        f"F {names};\nF *const Functions[] = {{{names}}};\n"
    )
    flags = ["-O2", *(bench.plugin_flags if profiled else [])]
    sources = [Path(__file__).with_name("crowd.c"), *sorted(folder.glob("*.c"))]

    def compile_one(source: Path) -> Path:
        run("clang-19", *flags, "-c", source, "-o", folder / f"{source.stem}.o")
        return folder / f"{source.stem}.o"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run("clang-19", *flags, *pool.map(compile_one, sources), "-o", folder / "crowd")
    return folder / "crowd"
