// Without the plugin, each statement is one row on its own line, however many
// copies and versions the compiler made of it. ONLY-THESE
//
// RUN: %check_static 'g++ -g -O2 -c' 'g++ -g -O3 %avx2 -c' \
// RUN:   'g++ -g -gdwarf-4 -O3 -ffast-math -funroll-loops -ffunction-sections -c' \
// RUN:   'g++ -g -gsplit-dwarf -O3 -ffunction-sections -shared -fPIC' \
// RUN:   'clang++ -g -O2 -c' 'clang++ -g -O3 -ffast-math %avx2 -c' \
// RUN:   'clang++ -gline-tables-only -O3 %avx2 -shared -fPIC'

#include <numeric>

namespace {

float blend(float Value, float Weight) { return Value * Weight + 1; }

template <typename T> void scale(T *Values, int N) {
  // LOOP: function.startswith(("scale", "void (anonymous namespace)::scale"))
  // LOOP: len({version["function"] for version in versions}) == 2
  for (int I = 0; I < N; ++I)
    Values[I] *= 3;
}

} // namespace

void floats(float *Values, int N) { scale(Values, N); }
void doubles(double *Values, int N) { scale(Values, N); }

void nest(float *Out, const float *In, const float *Weights, int N, int M) {
  // LOOP: not innermost and parent is None
  for (int J = 0; J < M; ++J) {
    float Weight = Weights[J];
    // LOOP: innermost and around == line - 6
    // LOOP: vectorized == ("-O3" in build or build[0] == "clang++")
    // LOOP: not vectorized or {"vector", "remainder"} <= kinds
    // LOOP: [(r["first"], r["last"]) for r in regions] == [(line, line + 1), (14, 14)]
    for (int I = 0; I < N; ++I)
      Out[I] += blend(In[I], Weight);
  }
}

int length(const char *Text) {
  int Sum = 0;
  // LOOP: (entries, iterations, flops, remarks, self_s) == (None,) * 5
  // LOOP: "early-exit" in found and not plugin
  while (*Text != ';')
    Sum += *Text++;
  return Sum;
}

int total(const int *Values, int N) {
  // LOOP: file.endswith("stl_numeric.h") and user_file.endswith("rows.cpp")
  return std::accumulate(Values, Values + N, 0);
}
