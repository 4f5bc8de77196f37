"""Writes a random program of loop nests, as C or as C++ with exceptions.

Built with -DTWIN, the program counts its own loops in the source and prints
`line entries iterations` for each on stderr. Built without, it has no trace of
those counters. Built with -DPART=1 and with -DPART=2, it gives two objects, and
the second holds the functions that are meant to be inlined.
"""

import random

COUNTING = """\
#ifdef TWIN
static long Entries[9999], Iterations[9999];
#define START(id) int Fresh##id = 1;
#define BODY(id) Entries[id] += Fresh##id, Fresh##id = 0, ++Iterations[id];
#define TRIP(id) ++Iterations[id];
#else
#define START(id)
#define BODY(id)
#define TRIP(id)
#endif
"""

PRINT_COUNTS = """\
#ifdef TWIN
  static const int Lines[] = {%s};
  for (unsigned I = 0; I < sizeof Lines / sizeof *Lines; ++I)
    fprintf(stderr, "%%d %%ld %%ld\\n", Lines[I], Entries[Lines[I]],
            Iterations[Lines[I]]);
#endif
"""

PRELUDE = """\
#include <setjmp.h>
#include <stdio.h>
COUNTING\
#ifdef PART
#define HELPER
#else
#define HELPER static inline
#endif
extern unsigned A[512], B[512], C[512], Sum;
extern float X[512], Y[512];
extern volatile unsigned Sink;
extern char Text[];
void opaque(unsigned V), leave(unsigned V);
#ifdef __cplusplus
struct Guard { unsigned V; ~Guard() { Sink = V; } };
#define GUARD(V) Guard Held{V};
#define TRY try
#define CATCH catch (int) { ++Sum; }
#define LEAVE throw 1
#else
extern jmp_buf Out;
#define GUARD(V)
#define TRY if (!setjmp(Out))
#define CATCH
#define LEAVE longjmp(Out, 1)
#endif
#if PART != 2
unsigned A[512], B[512], C[512], Sum, Calls;
float X[512], Y[512];
volatile unsigned Sink;
volatile int Sizes[] = {0, 1, 2, 3, 7, 13, 37, 70};
char Text[] = "abcde\\0ghijklmnopq";
jmp_buf Out;
__attribute__((noinline)) void opaque(unsigned V) { Sink = V; }
__attribute__((noinline)) void leave(unsigned V) {
  if (++Calls % 23 == V % 23)
    LEAVE;
}
""".replace("COUNTING", COUNTING)

PARAMETERS = "(int N, int M, int Flag, unsigned *P)"

MAIN = """\
int main(void) {
  for (int I = 0; I < 512; ++I)
    A[I] = I * 2654435761u >> 7, B[I] = I % 11, C[I] = I % 5, X[I] = I % 7;
  for (volatile int Run = 0; Run < 24; Run = Run + 1)
    TRY {
      int N = Sizes[Run % 8], M = Sizes[(Run * 3 + Run / 8) % 8];
%s
    } CATCH
  unsigned Hash = Sum;
  for (int I = 0; I < 512; ++I)
    Hash = Hash * 31 + A[I] + B[I] + C[I] + (unsigned)Y[I];
  printf("%%u\\n", Hash);
PRINT_COUNTS\
}
#endif
""".replace("% ", "%% ").replace("PRINT_COUNTS", PRINT_COUNTS)


class Program:
    """`text` is the source; `plain` holds the lines of ordinary counted loops.

    With `tangled`, nests and some of their statements end in a call that is known
    never to return, and some conditions call a function that has a loop.
    """

    def __init__(self, seed, functions=6, cxx=False, tangled=False):
        self.cxx = cxx
        self.tangled = tangled
        self.random = random.Random(seed)
        self.lines = PRELUDE.splitlines()
        self.loops = []
        self.plain = set()
        self.shared = set()
        self.helpers = []
        self.tests = []
        self.names = 0
        calls = []
        for number in range(functions):
            if tangled and self.chance(0.5):
                self.test(f"test{number}")
            if self.chance(0.4):
                self.emit("#endif", f"HELPER void helper{number}{PARAMETERS};")
                self.emit("#if PART != 1")
                self.function(f"helper{number}", "HELPER", depth=2)
                self.emit("#endif", "#if PART != 2")
                self.helpers.append(f"helper{number}")
            self.function(f"nest{number}", "__attribute__((noinline))", depth=3)
            call = f"nest{number}(N, M, Run & 1, Run % 3 ? B : A + 1);"
            calls.append(" " * 6 + (f"TRY {{ {call} }} CATCH" if tangled else call))
        main = MAIN % ("\n".join(calls), ", ".join(map(str, self.loops)))
        self.text = "\n".join(self.lines) + "\n" + main

    def chance(self, odds):
        return self.random.random() < odds

    def pick(self, *choices):
        return self.random.choice(choices)

    def emit(self, *lines):
        self.lines += lines

    def function(self, name, prefix, depth):
        # The volatile store keeps calls from being merged or removed.
        self.emit(f"{prefix} void {name}{PARAMETERS} {{")
        self.emit("unsigned S = Sink, T = 1; Sink = N;")
        self.may_call = depth == 3
        for _ in range(self.pick(1, 1, 2)):
            self.loop([], depth)
        self.emit("done: __attribute__((unused)); Sum += S + T;")
        leaves = self.tangled and self.may_call and self.chance(0.5)
        self.emit("LEAVE; }" if leaves else "}")

    def test(self, name):
        self.emit(f"static inline int {name}{PARAMETERS} {{")
        self.emit("unsigned S = Sink, T = 1; Sink = N;")
        self.may_call = False
        self.loop([], 1)
        self.emit(f"return {self.pick(0, 1, 'S % 3')};")
        self.emit(f"done: __attribute__((unused)); return {self.pick(0, 1, 1)}; }}")
        self.tests.append(name)

    def call_of_test(self):
        size = self.pick("M", "(N & 7)", "2")
        return f"{self.pick(*self.tests)}({size}, {size}, Flag, P)"

    def bound(self, around):
        constant = str(self.pick(1, 2, 3, 4, 5, 8, 9, 17, 33, 67, 101))
        if len(around) >= 2:
            return self.pick("3", "4", "9", "M", "(N & 7)", around[-1])
        return self.pick("N", "N", "M", "(N & 7)", constant, constant, *around[-1:])

    def condition(self, around):
        i = self.pick(around[-1], *around)
        if self.tests and self.may_call and self.chance(0.2):
            return self.call_of_test()
        return self.pick(
            "Flag",
            "!Flag",
            "N > M",
            f"{i} == 0",
            f"{i} > 0",
            f"{i} < 2",
            f"{i} == 5",
            f"{i} == M",
            f"{i} != {self.pick(*around)}",
            f"{i} & 1",
            f"B[{i}] == 7",
            f"A[{i}] % 3 == 0",
            f"Flag && C[{i}] == 2",
            f"{i} > 9 || P[{i}] == 3",
            "S % 5 == 0",
        )

    def work(self, around):
        i, j = around[-1], self.pick(*around)
        return self.pick(
            f"A[{i}] += B[{i}] + {j};",
            f"A[{i}] = C[{i}] * 3 + 1;",
            f"P[{i}] += A[{i}] & 3;",
            f"Y[{i}] = X[{i}] * 2 + X[{j}];",
            f"Y[{i}] = 0;",
            f"Y[{i}] = X[{i}]; C[{i} + {j}] = 0;",
            f"C[{i}] = B[{i}];",
            f"S += A[{i}];",
            f"S += P[{i}] * C[{j}];",
            f"S += {i};",
            f"S = S * 3 + {i};",
            f"A[{i} + 1] = A[{i}] + 1;",
            f"A[{i}] += T; T = N;",
            f"A[2 * {i}] ^= C[B[{i}] & 63];",
        )

    def statement(self, around, depth):
        """Returns whether the statement is simple work."""
        kind = self.random.random()
        if self.cxx and self.chance(0.1):
            self.emit("TRY {")
            self.statement(around, depth)
            self.emit(f"leave({around[-1]}); }} CATCH")
        elif self.tangled and not self.may_call and self.chance(0.3):
            self.emit(f"if ({self.condition(around)}) goto done;")
        elif self.tangled and self.chance(0.08):
            self.emit(f"if ({self.pick('1', *[self.condition(around)] * 4)}) LEAVE;")
        elif kind < 0.28 and depth > 0:
            self.loop(around, depth)
        elif kind < 0.62:
            self.emit(self.work(around))
            return True
        elif kind < 0.74:
            self.emit(f"if ({self.condition(around)}) {{")
            self.statement(around, depth)
            if self.chance(0.4):
                self.emit("} else {")
                self.statement(around, depth)
            self.emit("}")
        elif kind < 0.88:
            jump = self.pick("break", "break", "continue", "continue", "goto done")
            self.emit(f"if ({self.condition(around)}) {jump};")
        elif kind < 0.91:
            self.emit(f"switch (B[{around[-1]}] & 3) {{ case 0: {self.work(around)}")
            self.emit(f"case 1: {self.work(around)} break; case 2: continue; }}")
        elif kind < 0.96 and self.helpers and self.may_call and len(around) < 3:
            sizes = ", ".join(self.pick("N", "M", "4", "1", "19") for _ in "NM")
            flag = self.pick("Flag", "0", "1")
            self.emit(f"{self.pick(*self.helpers)}({sizes}, {flag}, P);")
        else:
            self.emit(f"{self.pick('opaque', 'opaque', 'leave')}({around[-1]});")
        return False

    def loop(self, around, depth):
        self.names += 1
        i, n = f"I{self.names}", self.bound(around)
        line = len(self.lines) + 2
        step = self.pick(f"++{i}", f"++{i}", f"++{i}", f"{i} += 2", f"{i} += 3")
        counted = [
            (f"for ({i} = 0; {i} < {n}; {step}) {{", "", "}"),
            (f"for ({i} = 1; {i} <= {n}; ++{i}) {{", "", "}"),
            (f"for ({i} = {n} - 1; {i} >= 0; --{i}) {{", "", "}"),
        ]
        others = [
            (f"while ({i} < {n}) {{", f"++{i};", "}"),
            (f"while ({i}++ < {n}) {{", "", "}"),
            (f"while ({i} < {n} && B[{i}] != 9) {{", f"++{i};", "}"),
            (f"while (Text[(N & 7) + {i}]) {{", f"++{i};", "}"),
            (f"for (; Flag && {i} < {n}; ++{i}) {{", "", "}"),
            ("do {", "", f"}} while (++{i} < {n});"),
            ("for (;;) {", f"if ({i}++ >= {n}) break;", "}"),
            ("while (1) {", f"if (!(++{i} < {n})) break;", "}"),
        ]
        if self.tests and self.may_call:
            test = self.call_of_test()
            others += 3 * [
                (f"while ({test} && {i} < {n}) {{", f"++{i};", "}"),
                (f"for (; {i} < {n} && {test}; ++{i}) {{", "", "}"),
                ("do {", "", f"}} while (++{i} < {n} && {test});"),
            ]
        form = self.pick(*counted * 4, *others)
        head, first, tail = form
        self.loops.append(line)
        self.emit(f"{{ int {i} = 0; START({line})", f"{head} BODY({line}) {first}")
        if self.chance(0.25):
            self.emit(f"unsigned Local = {i}; T += Local; GUARD(Local)")
        simple = [
            self.statement(around + [i], depth - 1)
            for _ in range(self.pick(1, 1, 1, 2, 2, 3))
        ]
        self.emit("continue; " * self.chance(0.15) + tail + " }")
        if form in counted and all(simple):
            self.plain.add(line)
