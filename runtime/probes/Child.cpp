//===- Child.cpp - Timing variants where they do no harm ------------------===//

#include "runtime/probes/Child.h"

#include "runtime/probes/Stopwatch.h"
#include "runtime/support/Affinity.h"

#include <algorithm>
#include <sys/prctl.h>
#include <sys/time.h>

using namespace loopreport::format;

namespace loopreport::rt::probes {
namespace {

/// Each variant runs in every round. Rounds go on for this much CPU time.
constexpr uint64_t PatienceNs = 300 * NsPerMs;
constexpr unsigned LeastRounds = 2;
constexpr unsigned MostRounds = 20;
constexpr long MostSeconds = 120;

/// Away from the program's stack, which recorded entries may point into.
struct Workspace {
  alignas(machine::PageSize) char Slots[SlotsSize];
  char Stack[256 << 10];
  const ReplaySite *Site;
  const void *Entries;
  /// The one mapping that stays shared and writable.
  ReplayRecord *Result;
};

[[noreturn]] void leave(ReplayOutcome Outcome) {
  for (;;)
    sys(SYS_exit_group, static_cast<int>(Outcome));
}

void onSignal(int Signal, siginfo_t *Info, void * /*Context*/) {
  leave(Signal == SIGALRM ? ReplayOutcome::TookTooLong
        : Signal == SIGSEGV && Info->si_code == SEGV_ACCERR
            ? ReplayOutcome::WritesShared
            : ReplayOutcome::Crashed);
}

/// Installs the handlers by system call. In libc's sigaction, a sanitizer might
/// wait for a thread that is not here.
void catchSignals() {
  // x86-64 wants this flag, though the handler never returns.
  constexpr uint64_t HasRestorer = 0x04000000;
  const uint64_t Action[] = {toWord(onSignal), SA_SIGINFO | HasRestorer, 0,
                             UINT64_MAX};
  uint64_t Caught = 0;
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGALRM}) {
    sys(SYS_rt_sigaction, Signal, Action, nullptr, sizeof(Caught));
    Caught |= uint64_t{1} << (Signal - 1);
  }
  sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &Caught, nullptr, sizeof(Caught));
  itimerval Limit = {{}, {MostSeconds, 0}};
  sys(SYS_setitimer, ITIMER_REAL, &Limit, nullptr);
}

/// Line starts as in `7f12a000-7f12b000 rw-s`.
bool protectIfShared(const char *Line, uintptr_t Spared) {
  uintptr_t Bounds[2] = {};
  for (uintptr_t &Bound : Bounds)
    for (char Digit = *Line++; Digit != '-' && Digit != ' '; Digit = *Line++)
      Bound = Bound * 16 + (Digit <= '9' ? Digit - '0' : Digit - 'a' + 10);
  return Line[1] != 'w' || Line[3] != 's' || Bounds[0] == Spared ||
         sys(SYS_mprotect, Bounds[0], Bounds[1] - Bounds[0], PROT_READ) == 0;
}

bool protectSharedMappings(uintptr_t Spared) {
  File Maps("/proc/self/maps", O_RDONLY);
  char Block[4096];
  char Line[64];
  size_t Length = 0;
  long Size = 0;
  while ((Size = sys(SYS_read, Maps.fd(), Block, sizeof(Block))) > 0)
    for (long At = 0; At < Size; ++At) {
      if (Length < sizeof(Line))
        Line[Length++] = Block[At];
      if (Block[At] != '\n')
        continue;
      Length = 0;
      if (!protectIfShared(Line, Spared))
        return false;
    }
  return Size == 0;
}

void stayOnThisCpu() {
  unsigned Cpu = 0;
  static uint64_t Set[MaxCpus / 64];
  if (sys(SYS_getcpu, &Cpu, nullptr, nullptr) != 0 || Cpu >= 8 * sizeof(Set))
    return;
  Set[Cpu / 64] = uint64_t{1} << Cpu % 64;
  sys(SYS_sched_setaffinity, 0, sizeof(Set), Set);
}

uint64_t cpuNs() { return readClock(CLOCK_THREAD_CPUTIME_ID); }

void runChild(void *Data) {
  auto &Work = *static_cast<Workspace *>(Data);
  ReplayRecord &Result = *Work.Result;
  sys(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  // Each page that it writes is copied. If memory runs out, the kernel should
  // kill this child first.
  File("/proc/self/oom_score_adj", O_WRONLY).write("1000", 4, 0);
  catchSignals();
  if (!protectSharedMappings(toWord(&Result)))
    leave(ReplayOutcome::Unprotected);
  stayOnThisCpu();
  // Running a loop again and again on its own results could make subnormals.
  machine::flushSubnormals();

  // This also takes the page faults of the first writes.
  VariantFunction *const *Variants = Work.Site->Variants;
  Variants[0](Work.Entries, Result.Entries, Work.Slots);
  uint64_t EndNs = cpuNs() + PatienceNs;
  for (unsigned Round = 0;
       Round < LeastRounds || (Round < MostRounds && cpuNs() < EndNs); ++Round)
    for (unsigned Index = 1; Index < NumVariants; ++Index) {
      if (!Variants[Index])
        continue;
      uint64_t BeganNs = cpuNs();
      uint64_t Began = machine::orderedTicks();
      Variants[Index](Work.Entries, Result.Entries, Work.Slots);
      uint64_t Ticks = machine::orderedTicks() - Began;
      uint64_t Cycles =
          std::max<uint64_t>(cyclesOnCpu(Ticks, cpuNs() - BeganNs), 1);
      Result.Cycles[Index] =
          Round ? std::min(Result.Cycles[Index], Cycles) : Cycles;
    }
  leave(ReplayOutcome::Timed);
}

ReplayOutcome forkAndWait(Workspace &Work) {
  long Child = forkUnseen();
  if (Child == 0)
    machine::callOnStack(runChild, &Work, std::end(Work.Stack));
  if (Child < 0)
    return ReplayOutcome::NoChild;
  int Status = awaitExit(Child);
  return Status < 0 ? ReplayOutcome::Crashed
                    : static_cast<ReplayOutcome>(Status);
}

} // namespace

void timeVariants(const ReplaySite &Site, const void *Entries,
                  ReplayRecord &Result) {
  calibrateStopwatch();
  Result.Outcome = ReplayOutcome::NoChild;
  auto *Work = mapZeroed<Workspace>();
  if (!Work)
    return;
  long Shared = sys(SYS_mmap, 0, sizeof(Result), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared >= 0) {
    Work->Site = &Site;
    Work->Entries = Entries;
    Work->Result = toPointer<ReplayRecord>(Shared);
    Work->Result->Entries = Result.Entries;
    Result.Outcome = forkAndWait(*Work);
    for (unsigned Index = 0; Index < NumVariants; ++Index)
      Result.Cycles[Index] = Work->Result->Cycles[Index];
    unmap(Work->Result);
  }
  unmap(Work);
}

} // namespace loopreport::rt::probes
