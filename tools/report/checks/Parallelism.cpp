//===- Parallelism.cpp - What threads did with their cores ----------------===//

#include "tools/report/checks/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::report::checks {
namespace {

constexpr double MostWaitPct = 20;
/// The slowest thread works 1.5 times as long as the mean.
constexpr double LeastBalancePct = 100 / 1.5;
/// A thread is idle if it works for less of its life than this.
constexpr double LeastWorkingPct = 50;
constexpr double MostIdleThreadsPct = 25;
/// With less of the busiest process's CPU time, a process is taken for a shell
/// or a launcher. With less of the run's wall time, a thread is not judged.
constexpr double LeastPartPct = 10;
/// Of its process's CPU time, the most that a library's helper thread takes.
constexpr double MostHelperPct = 1;
/// Of another thread's CPU time, the most that one takes to start and join it.
constexpr double MostStarterPct = 25;
/// Refilling a core's caches takes up to about 0.5 ms, so this rate costs 1%.
constexpr double MostMovesPerSecond = 20;
constexpr uint64_t FewestMoves = 20;
/// Moves are seen only by samples, so they must come much more often.
constexpr uint32_t LeastFrequencyForMoves = 100;

struct Life {
  uint64_t AliveNs = 0;
  uint64_t CpuNs = 0;
  uint64_t SampledNs = 0;
};

/// Whether a thread is meant to sleep: a first thread that leaves the work to
/// those it started, or a helper of MPI's.
bool isAttendant(const profile::Process &Process, size_t Index, bool UsesMpi) {
  const profile::Thread &Thread = Process.Threads[Index];
  if (Index != 0)
    return UsesMpi && percent(Thread.CpuNs, Process.CpuNs) < MostHelperPct;
  return any_of(Process.Threads, [&](const profile::Thread &Other) {
    return Thread.CpuNs < MostStarterPct / 100 * Other.CpuNs;
  });
}

/// The lifetimes of the threads that are meant to work, by thread number.
std::map<uint32_t, Life> workersLives(const Report &R,
                                      const Measurements &From) {
  ArrayRef<profile::Process> Processes = From.Profile.Processes;
  uint64_t BusiestNs =
      std::ranges::max_element(Processes, {}, &profile::Process::CpuNs)->CpuNs;
  bool SampledMpi =
      From.Sampled.NsByCategory[static_cast<size_t>(Category::MPI)];
  std::map<uint32_t, Life> Lives;
  for (auto [ProcessIndex, Process] : enumerate(Processes)) {
    if (percent(Process.CpuNs, BusiestNs) < LeastPartPct)
      continue;
    for (auto [Index, Thread] : enumerate(Process.Threads)) {
      if (!Thread.AliveNs ||
          isAttendant(Process, Index, SampledMpi || Process.Job))
        continue;
      Life &Sum = Lives[From.Clock.number(ProcessIndex, Index)];
      Sum.AliveNs += *Thread.AliveNs;
      Sum.CpuNs += Thread.CpuNs;
      for (const profile::Stack &Stack : Thread.Stacks)
        Sum.SampledNs += Stack.CpuNs;
    }
  }
  std::erase_if(Lives, [&](const auto &Entry) {
    return percent(seconds(Entry.second.AliveNs), R.Ran.Wall) < LeastPartPct;
  });
  return Lives;
}

/// CPU time less waiting. What was not sampled is taken to be work.
uint64_t workingNs(uint32_t Thread, const Life &Life, const Tally &Work) {
  uint64_t WorkNs = Work.SelfNsByThread.of(Thread);
  uint64_t WaitNs = Life.SampledNs - std::min(Life.SampledNs, WorkNs);
  return Life.CpuNs - std::min(Life.CpuNs, WaitNs);
}

} // namespace

OptionalResult waiting(const Report &R, const Measurements &) {
  if (!hasShares(R))
    return std::nullopt;
  return CheckResult{
      R.Totals.Wait->Pct <= MostWaitPct,
      pct(R.Totals.Wait->Pct) +
          " of the CPU time is spent waiting in OpenMP or MPI",
      "look for serial loops, uneven work, or more threads than free cores"};
}

OptionalResult balance(const Report &R, const Measurements &) {
  if (!hasShares(R) || !R.Ran.Team || !R.Totals.BalancePct)
    return std::nullopt;
  return CheckResult{*R.Totals.BalancePct >= LeastBalancePct,
                     "the mean thread works " + pct(*R.Totals.BalancePct) +
                         " as long as the busiest",
                     "look for hot loops that run on few threads"};
}

OptionalResult idleThreads(const Report &R, const Measurements &From) {
  // A thread sleeps while its loop is replayed.
  if (!hasShares(R) ||
      any_of(R.Loops, [](const Loop &Loop) { return Loop.Replayed; }))
    return std::nullopt;
  std::map<uint32_t, Life> Lives = workersLives(R, From);
  if (Lives.empty())
    return std::nullopt;
  size_t Idle = 0;
  double IdleWorkingPct = 0;
  for (const auto &[Thread, Life] : Lives) {
    double Pct =
        percent(workingNs(Thread, Life, From.Sampled.Work), Life.AliveNs);
    if (Pct < LeastWorkingPct) {
      ++Idle;
      IdleWorkingPct += Pct;
    }
  }
  if (!Idle)
    return CheckResult{true, "no thread was mostly off the CPU or waiting", ""};
  if (Lives.size() == 1)
    return CheckResult{
        false,
        "the program worked for " + pct(IdleWorkingPct) +
            " of the time it was alive",
        "faster loops shorten only that part; look for I/O, sleeps "
        "or other programs on its core"};
  return CheckResult{
      percent(Idle, Lives.size()) <= MostIdleThreadsPct,
      formatv("{0} of {1} threads {2} mostly off the CPU or waiting, working "
              "{3} of the time",
              Idle, Lives.size(), Idle == 1 ? "was" : "were",
              pct(IdleWorkingPct / Idle)),
      "look for serial phases, locks, I/O, or more threads than free cores"};
}

OptionalResult migration(const Report &R, const Measurements &From) {
  if (!hasShares(R) || R.Ran.Frequency < LeastFrequencyForMoves)
    return std::nullopt;
  uint64_t Moves = 0;
  uint64_t CpuNs = 0;
  for (const profile::Process &Process : From.Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      if (Thread.Moves) {
        Moves += *Thread.Moves;
        CpuNs += Thread.CpuNs;
      }
  if (!CpuNs)
    return std::nullopt;
  double Rate = Moves / seconds(CpuNs);
  return CheckResult{
      Moves < FewestMoves || Rate <= MostMovesPerSecond,
      formatv("threads were seen to move between CPUs {0}, {1:f0} a second of "
              "CPU time",
              counted(Moves, "time", "times"), Rate),
      R.Ran.Threads > 1
          ? "each move leaves the caches behind; pin threads with "
            "OMP_PROC_BIND=true and OMP_PLACES=cores, and ranks with the "
            "launcher's binding option"
          : "each move leaves the caches behind; pin the program to a free "
            "core with taskset -c N"};
}

} // namespace loopreport::report::checks
