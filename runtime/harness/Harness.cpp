//===- Harness.cpp - Pinning and timing a kernel --------------------------===//
//
// What marta_wrapper.h calls around a measured region. The monotonic clock is
// read outside the time-stamp counter, and PAPI outside both.
//
//===----------------------------------------------------------------------===//

#include "runtime/harness/Events.h"
#include "runtime/support/Affinity.h"
#include "runtime/support/System.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

/// Null unless the kernel was linked with the runtime, to be profiled.
extern "C" [[gnu::weak]] void loopreport_measure_v1(int On);

namespace loopreport::harness {
namespace {

constexpr uint64_t MostEmptySteps = 100'000;
constexpr int EmptyTries = 5;
/// Enough for a hundred samples.
constexpr uint64_t ProfiledNs = 400 * rt::NsPerMs;

KernelResult Sums;
Span Start;
pid_t Owner;

uint64_t nowNs() {
  timespec Now = {};
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return (Now.tv_sec * rt::NsPerSecond) + Now.tv_nsec;
}

[[gnu::noinline]] void startClocks() {
  Start.Ns = nowNs();
  Start.Ticks = rt::machine::fencedTicks();
}

[[gnu::noinline]] Span stopClocks(uint64_t Steps) {
  uint64_t Ticks = rt::machine::fencedTicks() - Start.Ticks;
  return {Steps, nowNs() - Start.Ns, Ticks};
}

Span timeNothing(uint64_t Steps) {
  Span Best = {Steps, UINT64_MAX, UINT64_MAX};
  for (int Try = 0; Try < EmptyTries; ++Try) {
    startClocks();
#pragma GCC unroll 1
    for (uint64_t Step = 0; Step < Steps; ++Step)
      asm volatile("" ::: "memory");
    Span Took = stopClocks(Steps);
    Best.Ns = std::min(Best.Ns, Took.Ns);
    Best.Ticks = std::min(Best.Ticks, Took.Ticks);
  }
  return Best;
}

/// After any taskset of the prefix, and so in its place.
void pin() {
  const char *List = std::getenv(CpusVariable);
  if (List && !*List)
    return;
  rt::CpuSet Wanted;
  if (!List) {
    rt::CpuSet Allowed;
    // If a sandbox refuses the call, the CPU in use is known to be allowed.
    if (!Allowed.readAffinity())
      Allowed.add(sched_getcpu());
    unsigned Last = rt::MaxCpus - 1;
    while (Last > 0 && !Allowed.contains(Last))
      --Last;
    Wanted.add(Last);
  }
  for (char *End = nullptr; List; List = *End == ',' ? End + 1 : nullptr)
    Wanted.add(std::strtoul(List, &End, 10));
  if (!Wanted.setAffinity())
    fail("cannot move to the chosen CPU", std::strerror(errno));
}

[[gnu::constructor]] void prepare() {
  Owner = getpid();
  // A kernel that hangs does not outlive a sweep that is killed.
  if (std::getenv(ResultVariable))
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  pin();
  prepareEvents(Sums.Events);
  // The first reading binds the function, and touches the clock's pages.
  timeNothing(1);
}

[[gnu::destructor]] void report() {
  const Span &Took = Sums.Measured;
  if (getpid() != Owner || Took.Steps == 0)
    return;
  const char *Path = std::getenv(ResultVariable);
  if (!Path) {
    std::fprintf(stderr, "loopreport: %g ns and %g ticks a step\n",
                 static_cast<double>(Took.Ns) / Took.Steps,
                 static_cast<double>(Took.Ticks) / Took.Steps);
    return;
  }
  rt::File Result(Path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (long Error = Result.error() ? Result.error()
                                  : Result.write(&Sums, sizeof(Sums), 0))
    fail(Path, std::strerror(static_cast<int>(-Error)));
}

} // namespace

extern "C" void loopreport_region_begin() {
  if (loopreport_measure_v1)
    loopreport_measure_v1(1);
  startClocks();
}

extern "C" int loopreport_region_is_short() {
  return Sums.Measured.Ns + nowNs() - Start.Ns < ProfiledNs;
}

extern "C" void loopreport_region_end(long Steps) {
  Span Took = stopClocks(Steps);
  if (loopreport_measure_v1)
    loopreport_measure_v1(0);
  Sums.Measured.Steps += Took.Steps;
  Sums.Measured.Ns += Took.Ns;
  Sums.Measured.Ticks += Took.Ticks;
}

extern "C" void loopreport_region_settle(long Steps) {
  Sums.Cpu = sched_getcpu();
  if (Sums.Empty.Steps == 0)
    Sums.Empty = timeNothing(std::min<uint64_t>(Steps, MostEmptySteps));
}

} // namespace loopreport::harness
