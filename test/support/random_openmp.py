"""Writes a random C program of loop nests under OpenMP's constructs.

It has the interface of random_loops.py. Its twin is built without -fopenmp, so the
true counts come from a serial run. Each iteration under a pragma writes a cell of its
own and reads only constants, so every schedule does the same work.
"""

import random

from random_loops import COUNTING, PRINT_COUNTS

PRELUDE = f"""\
#include <stdio.h>
{COUNTING}
unsigned Cells[41 * 41 * 41], Table[64];
volatile int Sizes[] = {{0, 1, 2, 7, 13, 38}};
"""

MAIN = f"""\
int main(void) {{
  for (int I = 0; I < 64; ++I)
    Table[I] = I * 2654435761u >> 9;
  for (int Run = 0; Run < 6; ++Run) {{
    int N = Sizes[Run], M = Sizes[(Run * 5 + 2) %% 6];
%s
  }}
  unsigned Hash = 0;
  for (int I = 0; I < 41 * 41 * 41; ++I)
    Hash = Hash * 31 + Cells[I];
  printf("%%u\\n", Hash);
{PRINT_COUNTS}
}}
"""

# The pragmas before the loop's own, that one, and the clauses that it may take.
THREADS = "num_threads(2)"
SCHEDULES = [f"schedule({kind})" for kind in ("static,1", "dynamic,3", "guided")]
CHUNKS = ["dist_schedule(static,3)", "num_teams(2)"]
CONSTRUCTS = [
    ([], f"parallel for {THREADS}", SCHEDULES + ["if(N > 5)"]),
    ([], f"parallel for simd {THREADS}", SCHEDULES + ["if(simd: N > 5)"]),
    ([f"parallel {THREADS}"], "for", SCHEDULES + ["nowait"]),
    ([], "simd", ["simdlen(4)", "if(N > 5)"]),
    ([], f"parallel loop {THREADS}", []),
    ([], "teams distribute", CHUNKS),
    ([], "teams distribute simd", CHUNKS),
    ([], "teams distribute parallel for", CHUNKS + SCHEDULES),
    ([], "teams distribute parallel for simd", CHUNKS + ["if(parallel: N > 5)"]),
    ([], "target teams distribute parallel for", CHUNKS),
    ([], "target teams loop", []),
    ([f"parallel {THREADS}", "single"], "taskloop", ["grainsize(4)", "num_tasks(3)"]),
    ([], f"parallel master taskloop simd {THREADS}", ["grainsize(9)"]),
]


class OpenMPProgram:
    """`shared` holds the lines of the loops that have an entry for each chunk."""

    def __init__(self, seed, functions=8):
        self.random = random.Random(seed)
        self.lines = PRELUDE.splitlines()
        self.loops = []
        self.plain = set()
        self.shared = set()
        for number in range(functions):
            self.emit(f"__attribute__((noinline)) void nest{number}(int N, int M) {{")
            self.pick(*[self.construct] * 6, self.task)()
            self.emit("}")
        calls = "\n".join(f"    nest{number}(N, M);" for number in range(functions))
        main = MAIN % (calls, ", ".join(map(str, self.loops)))
        self.text = "\n".join(self.lines) + "\n" + main

    def pick(self, *choices):
        return self.random.choice(choices)

    def emit(self, *lines):
        self.lines += lines

    def next_line(self):
        self.loops.append(len(self.lines) + 1)
        return self.loops[-1]

    def construct(self):
        around, directive, clauses = self.pick(*CONSTRUCTS)
        names = ["I", "J", "K"][: self.pick(1, 1, 2, 2, 3)]
        self.emit(*(f"#pragma omp {outer}" for outer in around))
        line = self.next_line()
        self.shared.add(line)
        clause = self.pick("", *clauses)
        self.emit(f"#pragma omp {directive} collapse({len(names)}) {clause}")
        bounds = [self.pick((0, "N"), (1, "M"), (0, 9)) for _ in names]
        # Clang miscompiles a non-rectangular nest that is empty, or that has a
        # bound which depends on one that depends itself.
        if self.pick(False, True):
            inner = [("I", "(N | 2)"), (0, "I + 1"), (0, 3)]
            bounds = [(0, "(N | 2)"), *(self.pick(*inner) for _ in names[1:])]
        for name, (first, last) in zip(names, bounds):
            self.emit(f"for (int {name} = {first}; {name} < {last}; ++{name})")
        self.emit(f"{{ TRIP({line})")
        self.body(names)
        self.emit("}")

    def task(self):
        self.emit(f"#pragma omp parallel {THREADS}", "#pragma omp single")
        self.emit(f"#pragma omp task {self.pick('untied', 'untied', '')}")
        self.emit(f"{{ START({len(self.lines) + 2})")
        self.emit(f"for (int I = 0; I < N; ++I) {{ BODY({self.next_line()})")
        self.body(["I"])
        self.emit(f"if ({self.pick('1', 'I & 1')}) {{", "#pragma omp taskyield", "}}}")

    def body(self, names):
        index = " + ".join(f"{name} * {41**n}" for n, name in enumerate(names))
        cell = f"Cells[{index}]"
        for _ in range(self.pick(1, 1, 2, 3)):
            name = self.pick(*names)
            test = self.pick(f"{name} & 1", f"Table[{name}] % 3 == 0", "N > M")
            kind = self.random.random()
            if kind < 0.4:
                self.emit(f"{cell} += Table[{name}];")
            elif kind < 0.55:
                self.emit(f"if ({test}) {cell} ^= 5;")
            elif kind < 0.7:
                self.emit(f"{cell} += 1; if ({test}) continue;")
            else:
                self.emit(f"{{ START({len(self.lines) + 2})")
                bound = self.pick("M", name, 3)
                line = self.next_line()
                self.emit(f"for (int T = 0; T < {bound}; ++T) {{ BODY({line})")
                self.emit(self.pick("", "if (Table[T] % 7 == 0) break;"))
                self.emit(f"{cell} = {cell} * 3 + Table[T]; }} }}")
