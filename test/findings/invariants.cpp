// What a loop reloads, calls again or may wrap, and the lookalikes that do not.
//
// RUN: clang++ -O3 -march=x86-64-v3 %flags -shared -fPIC -fvisibility=hidden %s -o %t.so
// RUN: loopreport static %t.so --cpu skylake --format json | %marked %s clang
// RUN: g++ -O3 -march=x86-64-v3 -g -c %s -o %t.o
// RUN: loopreport static %t.o --cpu skylake --format json | %marked %s gcc

// clang-format off
#include <cassert>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#define KERNEL __attribute__((noinline))
extern "C" void unseen(void *);

struct Image {
  unsigned char *Pixels;
  int *Levels;
  int Width, Height;
  KERNEL void brighten();
  KERNEL void scale(int Factor);
  KERNEL void shrink();
  KERNEL void report();
};

void Image::brighten() {
  for (int I = 0; I < Width * Height; ++I) // GIVES: reloaded-bound: copy `Width \* Height` and `Pixels` to NEVER: indirect|early-exit|may-alias
    Pixels[I] += 3;
}

void Image::scale(int Factor) {
  for (int I = 0; I < Width; ++I) // GIVES: reloaded-bound: copy `Width` to
    Levels[I] *= Factor;
}

void Image::shrink() {
  for (int I = 0; I < Width; ++I) { // NEVER: reloaded-bound
    Pixels[I] += 3;
    Width -= Pixels[I] & 1;
  }
}

void Image::report() {
  for (int I = 0; I < Width; ++I) // NEVER: reloaded-bound
    unseen(Pixels + I);
}

KERNEL void bytes(std::vector<char> &Bytes) {
  for (size_t I = 0; I < Bytes.size(); ++I) // GIVES: reloaded-bound: copy `Bytes.size\(\)` and `Bytes.data\(\)` to NEVER: indirect|carried|stride
    Bytes[I] += 3;
}

KERNEL void text(std::string &Text, size_t Size) {
  for (size_t I = 0; I < Size; ++I) // GIVES: reloaded-bound: copy `Text.data\(\)` to
    Text[I] ^= 32;
}

KERNEL void rows(std::vector<std::vector<uint8_t>> &Rows, int Y, int Size) {
  for (int X = 0; X < Size; ++X) // GIVES: reloaded-bound: copy `Rows\[Y\].data\(\)` to
    Rows[Y][X] += 1;
}

int Count;
KERNEL void global(int *Values) {
  int I = 0;
  while (I < Count) { // GIVES: reloaded-bound: copy `Count` to
    Values[I] += 3;
    ++I;
  }
}

KERNEL void strided(float *Out, const float *In, uint32_t N) {
  for (uint32_t I = 0; I < N; ++I) // GIVES(gcc): index-wraps: declare `I` as `size_t` NEVER(clang): index-wraps
    Out[I] = In[2 * I] + In[2 * I + 1];
}

#ifdef WIDE
typedef size_t Index;
#else
typedef unsigned Index;
#endif

KERNEL void chosenType(float *Out, Index First, Index N) {
  for (Index I = 0; I < N; ++I) // GIVES(gcc): index-wraps: declare `I`
    Out[First + I] *= 3;
}

KERNEL void wideBound(float *Out, size_t N) {
  for (unsigned I = 0; I < N; ++I) // GIVES(gcc): index-wraps: declare `I`
    Out[I] *= 3;
}

KERNEL void namedIndex(float *Out, unsigned Row, unsigned Width) {
  for (unsigned X = 0; X < Width; ++X) { // GIVES(gcc): index-wraps: declare `X` and `At`
    unsigned At = Row * Width + X;
    Out[At] *= 3;
  }
}

KERNEL void ring(float *Out, const float *Ring, uint8_t Head, int N) {
  for (int I = 0; I < N; ++I) // NEVER: index-wraps
    Out[I] = Ring[Head++];
}

KERNEL void prefixSums(float *Sums, unsigned First, unsigned N) {
  for (unsigned I = 1; I < N; ++I) // NEVER: index-wraps
    Sums[First + I] += Sums[First + I - 1];
}

KERNEL uint64_t folded(const uint8_t *Bytes, unsigned First, unsigned N) {
  uint64_t Hash = 0;
  for (unsigned I = 0; I < N; ++I) // NEVER: index-wraps
    Hash = Hash << 5 | Bytes[First + I];
  return Hash;
}

KERNEL void upper(char *Text) {
  for (size_t I = 0; I < strlen(Text); ++I) // GIVES: invariant-call: compute `strlen\(Text\)` once
    Text[I] = toupper(Text[I]);
}

KERNEL void cut(char *Text) {
  for (size_t I = 0; I < strlen(Text); ++I) // NEVER: invariant-call
    if (Text[I] == ',')
      Text[I] = '\0';
}

KERNEL void twoPowers(double *Out, double Base, double Time, int N) {
  for (int I = 0; I < N; ++I) // GIVES: invariant-call: compute `pow\(Base, Time\)` once GIVES: calls:
    Out[I] = pow(Out[I], Time) / pow(Base, Time);
}

KERNEL void temporary(double *Out, double Hertz, int N) {
  for (int I = 0; I < N; ++I) { // GIVES: invariant-call: .*`exp\(Angle\)`
    double Angle = 6.28 * Hertz;
    Out[I] *= exp(Angle);
  }
}

KERNEL void moving(double *Out, double Time, int N) {
  for (int I = 0; I < N; ++I) { // NEVER: invariant-call
    Out[I] = exp(Time);
    Time += 0.1;
  }
}

KERNEL void overwritten(double *Out, int N) {
  for (int I = 0; I < N; ++I) { // NEVER: invariant-call
    double First = Out[0];
    Out[I] = exp(First) + log(Out[1]);
  }
}

KERNEL void elements(std::vector<double> &Values) {
  for (double &Value : Values) // NEVER: invariant-call
    Value = exp(Value);
}

KERNEL double total(const double *Values, int N) {
  double Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += Values[I];
  return Sum;
}

KERNEL void shares(double *Out, const double *In, int N) {
  for (int I = 0; I < N; ++I) // GIVES: invariant-call: compute `total\(In, N\)` once
    Out[I] = In[I] / total(In, N);
}

KERNEL void sharesInPlace(double *Values, int N) {
  for (int I = 0; I < N; ++I) // NEVER: invariant-call
    Values[I] /= total(Values, N);
}

unsigned Seed;
KERNEL unsigned draw() { return Seed = Seed * 5 + 1; }

KERNEL void noise(unsigned *Out, int N) {
  for (int I = 0; I < N; ++I) // NEVER: invariant-call
    Out[I] = draw();
}
