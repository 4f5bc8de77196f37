"""The compile time of one very large function, at two sizes."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Bench, estimate, heading, interleave, ratios, row, run

ROUNDS = 2


def lexer(states: int) -> str:
    pick = random.Random(0).randrange
    body = "".join(
        f"s{state}: c = *text++; if (!c) return {state};\n"
        f"if (c < {pick(40, 90)}) goto s{pick(states)};\n"
        f"if (c > {pick(100, 120)}) goto s{state};\n"
        for state in range(states)
    )
    return f"int scan(const unsigned char *text) {{ int c;\n{body}return -1; }}\n"


def repeated(head: str, statement: str, count: int) -> str:
    body = "".join(statement.replace("K", str(each)) + "\n" for each in range(count))
    return f"{head}\nvoid large(int *n, int *a, int m) {{\n{body}}}\n"


loops = partial(repeated, "void use(int, int);")
LOOP = "for (int i = 0; i < n[K]; ++i)"
SHAPES: list[tuple[str, Callable[[int], str], int]] = [
    ("States of a lexer", lexer, 600),
    (
        "Blocks that build a `vector<string>`",
        partial(
            repeated,
            "#include <string>\n#include <vector>\n"
            "void use(const std::vector<std::string> &);",
            '{ std::vector<std::string> words{"K", "k"}; use(words); }',
        ),
        400,
    ),
    ("Loops that call", partial(loops, f"{LOOP} use(i, K);"), 1000),
    ("Loops that are vectorized", partial(loops, f"{LOOP} a[i] += K;"), 1000),
    (
        "Nests of two loops",
        partial(loops, f"{LOOP} for (int j = 0; j < m; ++j) a[i + j] += K;"),
        500,
    ),
    (
        "Loops that are unswitched",
        partial(loops, f"{LOOP} if (m) use(i, K); else a[i] += K;"),
        500,
    ),
]


def large(bench: Bench) -> None:
    heading(
        "Compiling one large function at -O2: CPU time over plain",
        *("The function has", "How many", "Plain", "loopreport"),
    )
    source = bench.folder / "large.cpp"

    def seconds(*flags: str | Path) -> float:
        command = ["clang++-19", "-O2", "-w", "-c", "-o", "/dev/null"]
        return run(*command, *flags, source).cpu_seconds

    for name, generate, most in SHAPES:
        for count in (most // 10, most):
            source.write_text(generate(count))
            trials: dict[bool, Callable[[], float]] = {
                False: seconds,
                True: partial(seconds, *bench.plugin_flags),
            }
            times = interleave(ROUNDS, trials)
            over = estimate([ratios(times[True], times[False])])
            row(name, f"{count:,}", f"{min(times[False]):.2f} s", over)
