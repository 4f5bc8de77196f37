// C++'s own kinds of loop, and its ways of leaving one.
//
// RUN: %check_loops %levels '-O3 %avx2 -g'
// RUN: %check_loops '-O2 -rdynamic %full'

#include <stdexcept>
#include <string>
#include <vector>

#define KEEP __attribute__((noinline))

volatile int Sink;

KEEP void rangeFor(std::vector<float> &Values) {
  // LOOP: counts == (1, 1003) and column == 3
  for (float &Value : Values)
    Value += 1;
}

template <typename T> KEEP void twice(std::vector<T> &Values) {
  // One row for both instances.
  // LOOP: counts == (2, 1003 + 37) and len(rows) == 1
  for (size_t I = 0; I < Values.size(); ++I)
    Values[I] *= 3;
}

struct Countdown {
  int Left;
  ~Countdown() { Sink = Left; }
  explicit operator bool() const { return Left > 0; }
};

KEEP void conditionVariable(int N) {
  // LOOP: counts == (1, 37)
  while (Countdown Now{N--})
    Sink = Now.Left;
}

KEEP void check(int Value) {
  if (Value == 20)
    throw std::runtime_error("twenty");
}

KEEP void throwing(int N) {
  // LOOP: counts == (1, 5)
  for (int Try = 0; Try < 5; ++Try)
    try {
      // LOOP: counts == (5, 5 * 21)
      for (int I = 0; I < N; ++I) {
        std::string Name(I, 'x');
        check(static_cast<int>(Name.size()));
      }
    } catch (const std::exception &) {
      Sink = Try;
    }
}

KEEP void inLambda(int N) {
  auto Row = [](int Length) {
    // LOOP: counts == (36, 36 * 37 // 2)
    // LOOP: "-O2" not in flags or around == line + 5
    for (int J = 0; J < Length; ++J)
      Sink = J;
  };
  // LOOP: counts == (1, 37)
  // LOOP: "-O2" not in flags or not innermost
  for (int I = 0; I < N; ++I)
    Row(I);
}

int main() {
  volatile int Many = 1003;
  volatile int Few = 37;
  std::vector<float> Floats(Many);
  std::vector<float> None;
  std::vector<int> Ints(Few);
  rangeFor(Floats);
  rangeFor(None);
  twice(Floats);
  twice(Ints);

  conditionVariable(Few);
  throwing(Few);
  inLambda(Few);
}
