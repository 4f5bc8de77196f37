//===- interpreter.c - A bytecode interpreter -----------------------------===//
//
// One loop with a path for each instruction, and only a few machine
// instructions on each. It runs a program that sums the lengths of Collatz
// sequences.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

typedef enum {
  Push,
  Load,
  Store,
  Add,
  Multiply,
  Halve,
  IsOdd,
  IsLess,
  Jump,
  JumpUnless,
  Stop
} Operation;

typedef struct {
  Operation Does;
  int With;
} Instruction;

KERNEL void interpret(const Instruction *Code, long *Variables) {
  long Stack[16] = {0};
  long *Top = Stack;
  for (const Instruction *Next = Code;;) {
    Instruction Now = *Next++;
    switch (Now.Does) {
    case Push:
      *++Top = Now.With;
      break;
    case Load:
      *++Top = Variables[Now.With];
      break;
    case Store:
      Variables[Now.With] = *Top--;
      break;
    case Add:
      --Top;
      *Top += Top[1];
      break;
    case Multiply:
      --Top;
      *Top *= Top[1];
      break;
    case Halve:
      *Top >>= 1;
      break;
    case IsOdd:
      *Top &= 1;
      break;
    case IsLess:
      --Top;
      *Top = *Top < Top[1];
      break;
    case Jump:
      Next = Code + Now.With;
      break;
    case JumpUnless:
      if (!*Top--)
        Next = Code + Now.With;
      break;
    case Stop:
      return;
    }
  }
}

enum { Start, Value, Steps };

// clang-format off
static const Instruction Collatz[] = {
    /*  0 */ {Push, 0}, {Load, Start}, {IsLess, 0}, {JumpUnless, 33},
    /*  4 */ {Load, Start}, {Store, Value},
    /*  6 */ {Push, 1}, {Load, Value}, {IsLess, 0}, {JumpUnless, 28},
    /* 10 */ {Load, Steps}, {Push, 1}, {Add, 0}, {Store, Steps},
    /* 14 */ {Load, Value}, {IsOdd, 0}, {JumpUnless, 24},
    /* 17 */ {Load, Value}, {Push, 3}, {Multiply, 0}, {Push, 1}, {Add, 0}, {Store, Value}, {Jump, 6},
    /* 24 */ {Load, Value}, {Halve, 0}, {Store, Value}, {Jump, 6},
    /* 28 */ {Load, Start}, {Push, -1}, {Add, 0}, {Store, Start}, {Jump, 0},
    /* 33 */ {Stop, 0}};
// clang-format on

int main(int argc, char **argv) {
  long Repeats = 20000, Last = 27;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30},
                           {"last", &Last, 1 << 20}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  long Expected = 0;
  for (long First = 1; First <= Last; ++First)
    for (long N = First; N > 1; N = N % 2 ? 3 * N + 1 : N / 2)
      ++Expected;
  const Instruction *volatile Program = Collatz;
  for (long R = 0; R < Repeats; ++R) {
    long Variables[] = {Last, 0, 0};
    interpret(Program, Variables);
    checkClose("steps of repeat", R, (double)Variables[Steps], (double)Expected,
               0);
  }
  printf("interpreter: %ld steps\n", Expected);
  return 0;
}
