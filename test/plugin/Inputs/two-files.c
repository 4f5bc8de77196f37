// Two files in one, PART 1 and PART 2, whose loops meet only in the link.
// The INLINED lines hold once an optimizing link has brought them together.

void scale(float *Values, int N);
void clear(float *Values, int N);
float twice(float Value);
void spin(int N);

extern volatile int Size, Sink;

#if PART == 1
volatile int Size = 1003, Sink;
float X[2000], Y[2000];

__attribute__((noinline)) static void wait(int N) {
  // LOOP: counts == (1, 7)
  for (int I = 0; I < N; ++I)
    Sink = I;
}

__attribute__((noinline)) static void doubleAll(int N) {
  // LOOP: counts == (1, 1003)
  // INLINED: vectorized and "not vectorized" not in said and lanes == 4
  // INLINED: streams == {"unit": 2} and flops == 1003 and mix["calls"] == 0
  for (int I = 0; I < N; ++I)
    Y[I] = twice(X[I]);
}

int main(void) {
  X[Sink] = 1;
  // LOOP: counts == (1, 11)
  for (int Round = 0; Round < Size % 31; ++Round)
    scale(X, Size - Round);
  doubleAll(Size);
  clear(X, Size / 2);
  wait(Size % 12);
  spin(Size % 10);
  return Y[Sink / 3] != 4096 || X[Sink] != 0;
}
#else
void scale(float *Values, int N) {
  // LOOP: counts == (11, sum(1003 - round for round in range(11)))
  // LOOP: flops == iterations
  // INLINED: around and vectorized and by_kind["vector"] == 10944
  // INLINED: mix["vector_loads"] > 0 and mix["calls"] == 0
  for (int I = 0; I < N; ++I)
    Values[I] *= 2;
}

void clear(float *Values, int N) {
  // LOOP: counts == (1, 501)
  // INLINED: status == "library-call"
  for (int I = 0; I < N; ++I)
    Values[I] = 0;
}

float twice(float Value) { return Value * 2; }

__attribute__((noinline)) static void wait(int N) {
  // LOOP: counts == (1, 3)
  for (int I = 0; I < N; ++I)
    Sink = I;
}

void spin(int N) { wait(N); }

void unused(int N) {
  // INLINED: status == "deleted" and "never called" in uncounted_reason
  for (int I = 0; I < N; ++I)
    Sink = I;
}
#endif
