// The cases of a switch, and the labels of a computed goto, are in their loop.
//
// RUN: %check_static 'gcc -g -O0 -c' 'gcc -g -O2 -c' 'clang -g -O0 -c' \
// RUN:   'gcc -g -O2 -shared -fPIC' 'gcc -g -O2 -fno-pie -no-pie' \
// RUN:   'gcc -g -Os -fcf-protection' 'clang -g -O2 -shared -fPIC' \
// RUN:   'clang -g -O2 -fno-pie -no-pie' 'clang -g -O2 -fuse-ld=lld'
// RUN: loopreport static %t --function threaded --format json \
// RUN:   | %python -c 'import json, sys; loops = json.load(sys.stdin)["loops"]; \
// RUN:       assert sum(loop["mix"]["expensive_fp"] for loop in loops) == 1'

volatile int Sink;
volatile float Value;

void dispatch(const unsigned char *Code, int Length) {
  // LOOP: len(rows) == 1 and paths >= 7 and "indirect" not in streams
  // LOOP: ("-O0" in build) == (opt_level == "O0")
  // LOOP: (mix["expensive_fp"], mix["fp_multiplies"]) == (1, 1)
  for (int I = 0; I < Length; ++I)
    switch (Code[I]) {
    case 0:
      Value = Value / 3;
      break;
    case 1:
      Value = Value * 5;
      break;
    case 2:
      Value = Value + 7;
      break;
    case 3:
      Sink = Sink << 2;
      break;
    case 4:
      Sink = Sink ^ 9;
      break;
    case 5:
      Sink = -Sink;
      break;
    }
}

// The jump to Next is a tail call, not another way into the cases.
void thenCall(const unsigned char *Code, void (*Next)(void)) {
  switch (*Code) {
  case 0:
    // LOOP: len(rows) == 1 and paths == 1
    for (int I = 0; I < Sink; ++I)
      Value = 1;
    break;
  case 1:
    Sink = Sink * 3;
    break;
  case 2:
    Sink = Sink ^ 5;
    break;
  case 3:
    Value = 2;
    break;
  case 4:
    Value = Value * 3;
    break;
  }
  Next();
}

void threaded(const unsigned char *Code) {
  static const void *const Labels[] = {&&Divide, &&Shift, &&Stop};
  goto *Labels[*Code++];
Divide:
  Value = Value / 3;
  goto *Labels[*Code++];
Shift:
  Sink = Sink << 2;
  goto *Labels[*Code++];
Stop:;
}

int main(void) { return 0; }
