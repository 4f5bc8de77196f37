// Loops whose stores are dead did run, though the optimizer then takes them out.
//
// RUN: %check_loops %levels

volatile int Flag, Sink;

int main(void) {
  int Three[3], One[1], Grid[1][1], I, J;
  if (Flag == 0) {
    // LOOP: counts in [(1, 3), (None, None)]
    for (I = 0; I < 3; I++)
      Three[I] = 7;
    // LOOP: counts in [(1, 1), (None, None)]
    for (I = 0; I < 1; I++)
      One[I] = 7;
  }
  Sink = 1;
  // LOOP: counts in [(1, 1), (None, None)]
  for (I = 0; I < 1; I++)
    // LOOP: counts in [(1, 1), (None, None)]
    for (J = 0; J < 1; J++)
      Grid[I][J] = 7;
  return 0;
}
