volatile int Bound = 7;

int main(void) {
  for (int I = 0; I < Bound; ++I)
    Bound = 7;
  return 0;
}
