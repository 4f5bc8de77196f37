__attribute__((noinline)) float dot(const float *A, const float *B, int N) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += A[I] * B[I];
  return Sum;
}

__attribute__((noinline)) int seldom(const int *Values) {
  int Product = 1;
  while (*Values)
    Product *= *Values++;
  return Product;
}

#ifndef LIBRARY

float Data[1000];
volatile int Length = 1000;
volatile float Result;
int Factors[] = {2, 3, 0};

int main(void) {
  for (int Round = 0; Round < 300000; ++Round)
    Result = dot(Data, Data, Length);
  return seldom(Factors) != 6;
}

#endif
