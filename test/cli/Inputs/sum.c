// One loop of 1,001 iterations.
volatile int Bound = 1001;
volatile int Sum;

int main(void) {
  for (int I = 0, N = Bound; I < N; ++I)
    Sum += I;
  return 0;
}
