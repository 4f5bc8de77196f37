// Loops are found and read without the plugin, in objects and libraries.
//
// DEFINE: %{gcc} = aarch64-linux-gnu-gcc -g -O3
// DEFINE: %{clang} = clang %arm -g -O3
// RUN: %check_static '%{gcc} -c' '%{clang} -c' '%{gcc} -shared -fPIC -mbranch-protection=standard' \
// RUN:   '%{clang} -shared -fPIC' '%{gcc} -c -march=armv8.2-a+sve -- --cpu a64fx' \
// RUN:   '%{clang} -c -mcpu=a64fx -- --cpu a64fx'

float outside(float);

void axpy(float *restrict Y, const float *X, float A, long N) {
  // LOOP: vectorized and lanes == (16 if "a64fx" in str(build) or "sve" in str(build) else 4)
  // LOOP: vector_ratio_pct == 100 and streams == {"unit": 2} and sorts["fmas"]
  for (long I = 0; I < N; ++I)
    Y[I] += A * X[I];
}

void column(long *restrict Y, const long *A, long N, long Step) {
  // LOOP: streams == {"unit": 1, "unknown": 1} and "calls" in found
  for (long I = 0; I < N; ++I)
    Y[I] = (long)outside((float)A[I * Step]);
}

void calls(float *Y, const int *At, long N) {
  // LOOP: streams == {"unit": 1, "indirect": 1} and "`outside`" in str(findings)
  for (long I = 0; I < N; ++I)
    Y[At[I]] = outside(1);
}

float chain(const float *X, long N) {
  float Value = 1;
  // LOOP: not vectorized and bottleneck == "dependency chain" and sorts["expensive_fp"]
  for (long I = 0; I < N; ++I)
    Value = X[I] / Value;
  return Value;
}

float table(const char *Code, long N) {
  float Sum = 0;
  // LOOP: innermost and paths in (7, 8) and sorts["calls"] >= 1
  for (long I = 0; I < N; ++I)
    switch (Code[I]) {
    case 0:
      Sum = outside(Sum);
      break;
    case 1:
      Sum += 2;
      break;
    case 2:
      Sum *= 3;
      break;
    case 3:
      Sum /= 7;
      break;
    case 4:
      Sum = -Sum;
      break;
    case 5:
      Sum *= Sum;
      break;
    default:
      Sum -= (float)I;
    }
  return Sum;
}
