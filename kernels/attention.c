//===- attention.c - Multi-head transformer attention ---------------------===//
//
// softmax(Q K^T / sqrt(d)) V for each head, written the way the formula reads.
// That leaves three things to fix: a float reduction that the compiler may not
// reorder, a call to expf for every score, and a walk down the columns of V.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

KERNEL void scoreKeys(float *Scores, const float *Query, const float *K,
                      long Tokens, long Dim) {
  float Scale = 1 / sqrtf((float)Dim);
  for (long T = 0; T < Tokens; ++T) {
    float Dot = 0;
    for (long D = 0; D < Dim; ++D)
      Dot += Query[D] * K[T * Dim + D];
    Scores[T] = Dot * Scale;
  }
}

KERNEL void softmax(float *Scores, long Tokens) {
  float Max = Scores[0];
  for (long T = 1; T < Tokens; ++T)
    Max = Scores[T] > Max ? Scores[T] : Max;
  float Sum = 0;
  for (long T = 0; T < Tokens; ++T) {
    Scores[T] = expf(Scores[T] - Max);
    Sum += Scores[T];
  }
  for (long T = 0; T < Tokens; ++T)
    Scores[T] /= Sum;
}

KERNEL void mixValues(float *Out, const float *Weights, const float *V,
                      long Tokens, long Dim) {
  for (long D = 0; D < Dim; ++D) {
    float Sum = 0;
    for (long T = 0; T < Tokens; ++T)
      Sum += Weights[T] * V[T * Dim + D];
    Out[D] = Sum;
  }
}

/// Q, K, V and Out are one head's Tokens x Dim matrices, by rows.
KERNEL void attend(float *Out, float *Scores, const float *Q, const float *K,
                   const float *V, long Tokens, long Dim) {
  for (long Row = 0; Row < Tokens; ++Row) {
    scoreKeys(Scores, Q + Row * Dim, K, Tokens, Dim);
    softmax(Scores, Tokens);
    mixValues(Out + Row * Dim, Scores, V, Tokens, Dim);
  }
}

/// Recomputes the row that starts at element Row of the head that starts at
/// element Head, as a weighted mean in double precision.
static void checkRow(const float *Out, const float *Q, const float *K,
                     const float *V, long Head, long Row, long Tokens,
                     long Dim) {
  double *Weighted = allocate(Dim, sizeof(double));
  double Total = 0;
  for (long Key = Head; Key < Head + Tokens * Dim; Key += Dim) {
    double Logit = 0;
    for (long D = 0; D < Dim; ++D)
      Logit += (double)Q[Row + D] * K[Key + D];
    double Weight = exp(Logit / sqrt((double)Dim));
    Total += Weight;
    for (long D = 0; D < Dim; ++D)
      Weighted[D] += Weight * V[Key + D];
  }
  for (long D = 0; D < Dim; ++D)
    checkClose("output", Row + D, Out[Row + D], Weighted[D] / Total, 1e-4);
  free(Weighted);
}

static float *randomTensor(long Size) {
  float *Tensor = allocate(Size, sizeof(float));
  for (long I = 0; I < Size; ++I)
    Tensor[I] = (float)(2 * nextRandom());
  return Tensor;
}

int main(int argc, char **argv) {
  long Tokens = 512, Dim = 64, Heads = 8, Repeats = 4;
  const Argument Args[] = {{"tokens", &Tokens, 1 << 16},
                           {"head-size", &Dim, 1 << 10},
                           {"heads", &Heads, 1 << 8},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  long PerHead = Tokens * Dim, Size = Heads * PerHead;
  float *Q = randomTensor(Size);
  float *K = randomTensor(Size);
  float *V = randomTensor(Size);
  float *Out = allocate(Size, sizeof(float));
  float *Scores = allocate(Tokens, sizeof(float));

  for (long R = 0; R < Repeats; ++R)
    for (long Head = 0; Head < Size; Head += PerHead)
      attend(Out + Head, Scores, Q + Head, K + Head, V + Head, Tokens, Dim);

  // Checking every row would cost as much as the kernel, so take the first,
  // the middle and the last of each head.
  for (long Head = 0; Head < Size; Head += PerHead)
    for (long Half = 0; Half <= 2; ++Half)
      checkRow(Out, Q, K, V, Head, Head + (Tokens - 1) * Half / 2 * Dim, Tokens,
               Dim);

  double Checksum = 0;
  for (long I = 0; I < Size; ++I)
    Checksum += Out[I];
  printf("attention: %ld heads of %ld x %ld, checksum %.9g\n", Heads, Tokens,
         Dim, Checksum);

  free(Q);
  free(K);
  free(V);
  free(Out);
  free(Scores);
  return 0;
}
