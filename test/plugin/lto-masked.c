// Full LTO vectorizes before the link, where a masked loop's trip count cannot
// be kept at hand. Its counts are then unknown, and never include masked lanes.
//
// RUN: %check_loops '-Os %avx2 -rdynamic %thin' '-Os %avx2 -rdynamic %full'

float X[2000], Y[2000];
volatile int Size = 101;

int main(void) {
  int N = Size;
  // LOOP: vectorized and list(by_kind) == ["vector"]
  // LOOP: (iterations, flops) == ((101, 101) if "-flto=thin" in flags else (None, None))
  // LOOP: iterations or "before the link" in uncounted_reason
  for (int I = 0; I < N; ++I)
    Y[I] = X[I] * 3;
}
