// A loop has a reason even where the vectorizer never looked at it.
//
// RUN: %check_loops -O0 -O1 '-O2 -fno-vectorize -fno-unroll-loops'

float X[100];

int main(int argc, char **argv) {
  // LOOP: not vectorized and "vectorizer was off" in said
  for (int I = 0; I < 99 * argc; ++I)
    X[I] += 1;
}
