// A loop of gotos has an ID of its own, which is the same at every level.
//
// DEFINE: %{ids} = %python %S/Inputs/list-ids.py %s %t
// RUN: %{ids} -O0 4 > %t.ids && %{ids} -O2 4 | diff %t.ids -
// RUN: %check_loops -O0 -O2

volatile int Size = 4, Rounds;
int Sum;

void labelBeforeLoop(void) {
  int I;
again:
  // LOOP: [(row["column"], row["iterations"]) for row in rows] == [(None, 3), (3, 12)]
  for (I = 0; I < Size; I++)
    Sum += I;
  {
    volatile int Done = ++Rounds;
    if (Done < 3)
      goto again;
  }
}

void labelAfterLoop(void) {
  // LOOP: counts == (1, 2) and len(rows) == 1
  while (Rounds < 5)
    ++Rounds;
again: {
  // LOOP: counts == (1, 3)
  volatile int Done = ++Rounds;
  if (Done < 8)
    goto again;
}
}

int main(void) {
  labelBeforeLoop();
  labelAfterLoop();
}
