// Loops that the optimizer changes so that their trips are no longer the
// source's iterations.
//
// RUN: %check_loops %levels -Oz '-O2 %avx2' '-O3 %avx2' '-Os %avx2'
// RUN: %check_loops '-O2 -rdynamic %thin'

#define KEEP __attribute__((noinline))

float X[2000], Y[2000];
int Ints[2000];
volatile int Sink;

KEEP void peeledForTest(int N) {
  // LOOP: counts == (1, 101)
  // LOOP: "-O3" not in flags or by_kind["peeled"] == 2
  for (int I = 0; I < N; ++I) {
    if (I < 2)
      Sink = I;
    X[I] += 1;
  }
}

KEEP void peeledForVariable(int N) {
  int Before = 9;
  // LOOP: counts == (2, 101 + 1) and flops == iterations
  for (int I = 0; I < N; ++I) {
    X[I] += (float)Before;
    Before = N;
  }
}

KEEP int rotated(const char *Text) {
  int I = 0;
  // LLVM 22 makes a call of strlen of it.
  // LOOP: counts == (1, 10) or (counts == (None, None) and status == "deleted")
  while (Text[I])
    ++I;
  return I;
}

KEEP int twoConditions(int N) {
  int I = 0;
  // LOOP: counts == (1, 50)
  while (I < N && Ints[I] != 50)
    Sink = I++;
  return I;
}

KEEP void withContinue(int N) {
  int I = 0;
  // LOOP: counts == (1, 101)
  while (I < N) {
    if (Ints[I++] % 20 != 0)
      continue;
    Sink = I;
    N = Sink > 0 ? N : 0;
  }
}

KEEP void onlyContinues(int N) {
  int I = 0;
  // LOOP: counts == (1, 101) and column == 3
  while (I < N) {
    int Value = Ints[I++];
    if (Value & 1)
      continue;
    Sink = Value;
    continue;
  }
}

KEEP int withBreak(int N, int Wanted) {
  int I = 0;
  // The iteration that breaks has begun.
  // LOOP: counts == (3, 43 + 1 + 101)
  for (; I < N; ++I)
    if (Ints[I] == Wanted)
      break;
  return I;
}

KEEP void worksOnTheWayOut(int N, int Wanted) {
  // LOOP: counts == (1, 43) and flops == 1 + 5
  for (int I = 0; I < N; ++I)
    if (Ints[I] == Wanted) {
      X[I] += 1;
      Y[I] = X[I + 1] * X[I + 2] * X[I + 3] + X[I + 4] + X[I + 5] + X[I + 6];
      // LOOP: counts == (1, 42) and around == line - 5
      for (int J = 0; J < I; ++J)
        Sink = J;
      break;
    }
}

KEEP void idleBranch(int N, int M, int Flag) {
  Sink = N;
  int Round = 0;
  for (;;) {
    if (Round++ >= M)
      break;
    int I = 0;
    // Nothing here has an effect, so all runs may be sent past it.
    // LOOP: counts in [(7, 7 * 10), (None, None)]
    while (I < N && Ints[I] != 10) {
      ++I;
      for (int J = 0; J < 3; ++J)
        if (!Flag)
          return;
    }
    if (!Flag)
      break;
  }
}

KEEP void breakIsNoCondition(int N) {
  int I = 0;
  // LOOP: counts == (2, 102 + 1)
  for (;;) {
    if (!(I < N))
      break;
    Sink = I++;
  }
}

KEEP void unswitched(int N, int Flag) {
  // LOOP: counts == (2, 202)
  for (int I = 0; I < N; ++I)
    if (Flag)
      X[I] += Y[I];
    else
      Y[I] *= X[I];
}

KEEP void unswitchedToMemset(int N, int Flag) {
  // LOOP: counts == (2, 202)
  // LOOP: "-O3" not in flags or by_kind["library-call"] == 101
  for (int I = 0; I < N; ++I)
    if (Flag)
      X[I] = 0;
    else
      X[I] += Y[I];
}

KEEP void emptyArm(int N, int Flag) {
  // Unswitched into a loop and nothing; exact unless the run takes the nothing.
  // LOOP: counts == (1, 101)
  for (int I = 0; I < N; ++I)
    if (!Flag)
      X[I] += Y[I];
}

KEEP void emptyArmTaken(int N, int Flag) {
  // LOOP: counts in [(2, 202), (None, None)]
  // LOOP: "-O3" not in flags or "removed" in uncounted_reason
  for (int I = 0; I < N; ++I)
    if (!Flag)
      X[I] += Y[I];
}

struct Pair {
  int First, Second;
} Pairs[200];
char Bytes[200];

KEEP void libraryCalls(int N, int M) {
  // LOOP: counts == (1, 101) and ("-O2" not in flags or status == "library-call")
  for (int I = 0; I < N; ++I)
    Pairs[I].First = Pairs[I].Second = 0;
  Sink = 0;
  // LOOP: counts == (1, 101) and ("-O2" not in flags or status == "library-call")
  for (int I = 0; I < N; ++I) {
    Bytes[I] = 1;
    X[I] = Y[I];
  }
  Sink = 0;
  // LOOP: counts == (1, 7)
  for (int I = 0; I < M; ++I)
    // LOOP: counts == (6, 6 * 7 // 2)
    for (int J = 0; J < I; ++J)
      Y[I * 100 + J] = 0;
  Sink = 0;
  // One memset for the whole nest.
  // LOOP: counts in [(1, 7), (None, None)]
  for (long I = 0; I < M; ++I)
    // LOOP: counts in [(7, 707), (None, None)]
    for (long J = 0; J < N; ++J)
      X[I * N + J] = 0;
}

static void clear(float *Values, int N) {
  // LOOP: counts == (2, 100 + 101)
  for (int I = 0; I < N; ++I)
    Values[I] = 0;
}

KEEP void trimmedMemset(int N) {
  clear(X, 100);
  X[0] = 1;
  X[1] = 2;
  clear(Y, N);
}

KEEP void constantMemset(void) {
  // LOOP: counts == (1, 1500)
  // LOOP: "-O2" not in flags or list(by_kind) == ["library-call"]
  for (int I = 0; I < 1500; ++I)
    Y[I] = 0;
}

KEEP int closedForm(int N) {
  int Sum = 0;
  // LOOP: counts in [(1, 101), (None, None)]
  // LOOP: "-O2" not in flags or list(by_kind) == ["deleted"]
  for (int I = 0; I < N; ++I)
    Sum += I;
  return Sum;
}

KEEP void fullyUnrolled(int N) {
  // LOOP: counts == (1, 101)
  // LOOP: "-O2" not in flags or (flops == 3 * 101 and innermost)
  for (int I = 0; I < N; ++I)
    // LOOP: counts == (101, 3 * 101)
    // LOOP: "-O2" not in flags or list(by_kind) == ["unrolled"]
    for (int J = 0; J < 3; ++J)
      X[I] += Y[I + 500 * J];
}

KEEP void tailFolded(float *restrict Out, const float *In, int N) {
  // LOOP: counts == (2, 101 + 5) and (flops, bytes) == (106, 106 * 8)
  // LOOP: flags != ["-Os", "-march=x86-64-v3"] or by_kind == {"vector": 106}
#pragma clang loop vectorize_predicate(enable)
  for (int I = 0; I < N; ++I)
    Out[I] = In[I] * 3;
}

KEEP void smallBound(float *restrict Out, const float *In, int N) {
  // LOOP: counts == (2, (101 & 7) + (7 & 7))
  for (int I = 0; I < (N & 7); ++I)
    Out[I] = In[I] * 3;
}

KEEP void overlapping(float *Out, const float *In, int N) {
  // One of the two entries fails the vectorizer's check for overlap.
  // LOOP: counts == (2, 202) and flops == 202
  // LOOP: "-O2" not in flags or 64 <= by_kind["vector"] <= 101
  // LOOP: "-O2" not in flags or any(v["also_fallback"] for v in versions)
  for (int I = 0; I < N; ++I)
    Out[I] = In[I] + 1;
}

static inline __attribute__((always_inline)) void scale(int N) {
  // LOOP: counts == (3, 101 + 4 + 101) and function == "scale"
  for (int I = 0; I < N; ++I)
    Y[I] *= 3;
}

KEEP void inlinedCopies(int N) {
  scale(N);
  scale(4);
  scale(0);
  scale(N);
}

KEEP void tailRecursive(int N) {
  if (N == 0)
    return;
  // LOOP: counts == (7, 7 * 8 // 2)
  for (int I = 0; I < N; ++I)
    Sink = I;
  tailRecursive(N - 1);
}

KEEP void leavesNest(int N) {
  // LOOP: counts == (1, 4)
  for (int I = 0; I < N; ++I)
    // LOOP: counts == (4, 3 * 101 + 6)
    for (int J = 0; J < N; ++J) {
      Sink = J;
      if (I == 3 && J == 5)
        goto Out;
    }
Out:
  Sink = 0;
}

#define SQUARE(N, Body)                                                        \
  for (int I = 0; I < (N); ++I)                                                \
    for (int J = 0; J < (N); ++J)                                              \
  (Body)

KEEP void inMacro(int N) {
  // LOOP: [(r["entries"], r["iterations"]) for r in rows] == [(1, 7), (7, 49)]
  SQUARE(N, Sink = I + J);
}

#define DRAIN(I, N)                                                            \
  for (;;) {                                                                   \
    if ((I) < (N)) {                                                           \
      Sink = (I)++;                                                            \
      continue;                                                                \
    }                                                                          \
    break;                                                                     \
  }

KEEP void conditionUnclearInMacro(int N) {
  int I = 0;
  // LOOP: counts == (1, 8) or "cannot be told from a break" in uncounted_reason
  DRAIN(I, N)
}

#define EACH_CELL(N)                                                           \
  for (int I = 0; I < (N); ++I)                                                \
    for (int J = 0; J < (N); ++J)

KEEP void headsInMacro(int N) {
  // LOOP: [(r["entries"], r["iterations"]) for r in rows] == [(1, 7), (7, 49)]
  EACH_CELL(N) { Sink = I + J; }
}

volatile int Numbers[] = {0, 1, 5, 7, 101};

int main(void) {
  int Zero = Numbers[0], One = Numbers[1], Five = Numbers[2];
  int Seven = Numbers[3], N = Numbers[4];
  for (int I = 0; I < 2000; ++I)
    Ints[I] = I;
  const char *volatile Text = "0123456789";

  peeledForTest(N);
  peeledForVariable(N);
  peeledForVariable(One);
  peeledForVariable(Zero);
  Sink = rotated(Text);
  Sink = rotated(Text + 10);
  twoConditions(N);
  twoConditions(Zero);
  withContinue(N);
  onlyContinues(N);
  Sink = withBreak(N, 42);
  Sink = withBreak(N, 0);
  Sink = withBreak(N, -1);
  worksOnTheWayOut(N, 42);
  idleBranch(N, Seven, One);
  breakIsNoCondition(N);
  breakIsNoCondition(Zero);
  unswitched(N, Zero);
  unswitched(N, One);
  unswitchedToMemset(N, Zero);
  unswitchedToMemset(N, One);
  emptyArm(N, Zero);
  emptyArmTaken(N, Zero);
  emptyArmTaken(N, One);
  libraryCalls(N, Seven);
  trimmedMemset(N);
  constantMemset();
  Sink = closedForm(N);
  fullyUnrolled(N);
  tailFolded(X, Y, N);
  tailFolded(X, Y, Five);
  smallBound(X, Y, N);
  smallBound(X, Y, Seven);
  overlapping(X, Y, N);
  overlapping(X + One, X, N);
  inlinedCopies(N);
  tailRecursive(Seven);
  leavesNest(N);
  inMacro(Seven);
  conditionUnclearInMacro(Seven);
  headsInMacro(Seven);
}
