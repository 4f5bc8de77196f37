// A loop of a system header is listed once for each line of the user's that it
// was inlined into.
//
// RUN: %check_loops -O1 -O2 '-O3 %avx2'

#include <numeric>
#include <vector>

volatile int Sink = 37;

int main() {
  std::vector<int> Values(Sink);
  // LOOP: counts == (1, 37) and file.endswith("stl_numeric.h")
  Sink = std::accumulate(Values.begin(), Values.end(), 0);
  // LOOP: counts == (1, 30) and function.startswith("int std::accumulate<")
  Sink = std::accumulate(Values.begin() + 7, Values.end(), 1);
}
