// A build that compiles each file in a sandbox has one text under several paths.
// Its loop is one row. A file that only shares the name has a row of its own.
//
// RUN: rm -rf %t && mkdir -p %t/1 %t/2 %t/3 && cd %t
// RUN: cp %s 1 && cp %s 2 && sed 's/Sum \* 31/Sum * 37/; s/hash/other/' %s > 3/sandboxes.cpp
// RUN: for part in 1 2 3; do (cd $part; clang++ -O2 %flags -DPART=$part -c sandboxes.cpp); done
// RUN: clang++ %flags */sandboxes.o -o program && LOOPREPORT_OUTPUT=profile ./program
// RUN: %expect profile 'sorted(x.iterations for x in loops) == [20 + 300, 4000]'

inline unsigned hash(const unsigned *Values, int Count) {
  unsigned Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum = (Sum * 31) + Values[I];
  return Sum;
}

unsigned second(const unsigned *Values, int Count);
unsigned third(const unsigned *Values, int Count);

#if PART == 2
unsigned second(const unsigned *Values, int Count) {
  return hash(Values, Count);
}
#elif PART == 3
unsigned third(const unsigned *Values, int Count) {
  return hash(Values, Count);
}
#else
unsigned Values[4000];

int main(int argc, char ** /*argv*/) {
  return static_cast<int>(hash(Values, 20 * argc) + second(Values, 300) +
                          third(Values, 4000));
}
#endif
