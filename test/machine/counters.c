// The plugin's counters are not the loop's code.
//
// RUN: %check_static "clang -O0 %flags" "clang -O2 %flags" \
// RUN:   "clang -O2 -c %flags" \
// RUN:   "clang -O2 -fno-pie -no-pie %flags" "clang -O2 -shared -fPIC %flags"
// RUN: loopreport static %t --loop counters.c:20 | FileCheck %s
// CHECK: {{inc|add}}q {{.*}}) counter

volatile int Sink;

__attribute__((noinline)) float visit(float Value) {
  Sink = 1;
  return Value;
}

float walk(const float *Values, float Limit) {
  float Sum = 0;
  // LOOP: mix["stores"] == mix["stack_stores"] and plugin
  // LOOP: "indirect-access" not in found and mix["calls"] == 1
  for (; *Values < Limit; ++Values)
    Sum += *Values > 0 ? visit(*Values) : 1;
  return Sum;
}

int main(void) { return 0; }
