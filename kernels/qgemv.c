//===- qgemv.c - 8-bit block-quantized matrix-vector product --------------===//
//
// The inner step of language-model inference on a CPU. Weights and activations
// are stored as blocks of 8-bit integers that share a scale, so nearly all the
// arithmetic is on integers and a count of FLOPs alone would miss it.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

enum { BlockSize = 32, MaxLevel = 127 };

/// Stands for the numbers `Scale * Levels[I]`.
typedef struct {
  float Scale;
  int8_t Levels[BlockSize];
} Block;

KERNEL void quantize(Block *Out, const float *In, long Blocks) {
  for (long B = 0; B < Blocks; ++B) {
    const float *Values = In + B * BlockSize;
    float Largest = 0;
    for (int I = 0; I < BlockSize; ++I)
      Largest = fmaxf(Largest, fabsf(Values[I]));
    float LevelsPerUnit = Largest > 0 ? MaxLevel / Largest : 0;
    Out[B].Scale = Largest / MaxLevel;
    for (int I = 0; I < BlockSize; ++I)
      Out[B].Levels[I] = (int8_t)rintf(Values[I] * LevelsPerUnit);
  }
}

KERNEL void multiply(float *Y, const Block *Matrix, const Block *X, long Rows,
                     long Blocks) {
  for (long Row = 0; Row < Rows; ++Row) {
    const Block *W = Matrix + Row * Blocks;
    float Sum = 0;
    for (long B = 0; B < Blocks; ++B) {
      int32_t Dot = 0;
      for (int I = 0; I < BlockSize; ++I)
        Dot += W[B].Levels[I] * X[B].Levels[I];
      Sum += W[B].Scale * X[B].Scale * (float)Dot;
    }
    Y[Row] = Sum;
  }
}

static double valueAt(const Block *Blocks, long Index) {
  const Block *B = &Blocks[Index / BlockSize];
  return (double)B->Scale * B->Levels[Index % BlockSize];
}

/// Rounding to the nearest level is off by at most half a level.
static void checkQuantized(const Block *X, const float *Input, long Columns) {
  for (long C = 0; C < Columns; ++C)
    checkClose("activation", C, valueAt(X, C), Input[C], 0.501 / MaxLevel);
}

/// Repeats the product on the decoded numbers, in double precision.
static void checkProduct(const float *Y, const Block *Matrix, const Block *X,
                         long Rows, long Columns) {
  for (long Row = 0; Row < Rows; ++Row) {
    double Sum = 0, Magnitude = 0;
    for (long C = 0; C < Columns; ++C) {
      double Term = valueAt(Matrix, Row * Columns + C) * valueAt(X, C);
      Sum += Term;
      Magnitude += fabs(Term);
    }
    checkClose("row", Row, Y[Row], Sum, 1e-6 * Magnitude);
  }
}

int main(int argc, char **argv) {
  long Rows = 1024, Blocks = 128, Repeats = 3000;
  const Argument Args[] = {{"rows", &Rows, 1 << 20},
                           {"blocks-per-row", &Blocks, 1 << 12},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  long Columns = Blocks * BlockSize;
  Block *Matrix = allocate(Rows * Blocks, sizeof(Block));
  for (long B = 0; B < Rows * Blocks; ++B) {
    Matrix[B].Scale = (float)((2 + nextRandom()) / MaxLevel);
    for (int I = 0; I < BlockSize; ++I)
      Matrix[B].Levels[I] = (int8_t)(MaxLevel * nextRandom());
  }
  float *Input = allocate(Columns, sizeof(float));
  for (long C = 0; C < Columns; ++C)
    Input[C] = (float)nextRandom();
  Block *X = allocate(Blocks, sizeof(Block));
  float *Y = allocate(Rows, sizeof(float));

  for (long R = 0; R < Repeats; ++R) {
    quantize(X, Input, Blocks);
    multiply(Y, Matrix, X, Rows, Blocks);
  }

  checkQuantized(X, Input, Columns);
  checkProduct(Y, Matrix, X, Rows, Columns);
  double Checksum = 0;
  for (long Row = 0; Row < Rows; ++Row)
    Checksum += Y[Row];
  printf("qgemv: %ld x %ld, checksum %.9g\n", Rows, Columns, Checksum);

  free(Matrix);
  free(Input);
  free(X);
  free(Y);
  return 0;
}
