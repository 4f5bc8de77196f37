//===- Experiments.cpp - Timing the traced stretch ------------------------===//

#include "tools/explain/Experiments.h"

#include "tools/explain/Translator.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::explain {
namespace {

/// Other work can only slow a lone thread, so its best replay of a few is
/// taken. It can also keep threads from contending, so for several it is the
/// median.
constexpr unsigned TimedReplays = 3;
/// A shorter replay is slowed by its cold start.
constexpr uint64_t ShortestReplayNs = 3'000'000;
/// A replay that had to copy more than this does not count.
constexpr uint64_t MostCopiedInReplay = 64 << 10;
constexpr unsigned MostReplaysThatCopy = 3;
/// A sample costs tens of microseconds in a virtual machine, so replays with
/// the shorter period only say how the time divides.
constexpr uint64_t TimedPeriodNs = 1'000'000;
constexpr uint64_t SampledPeriodNs = 100'000;
/// Passing the finish line takes up to 2 ns, or nothing in a loop that waits
/// anyway. Half of that is taken off, so the error is a tenth of the time at
/// most.
constexpr uint64_t NsToPassFinish = 1;
constexpr uint64_t LeastNsBetweenPasses = 10;
constexpr uint32_t EnoughSamples = 150;
constexpr unsigned MostSampledReplays = 30;
/// A cause is tried if it has one event in this many instructions.
constexpr uint64_t InstructionsPerEvent = 400;

class Experimenter {
public:
  Experimenter(const Snapshot &Paused, Trace &Result)
      : Paused(Paused), Result(Result), Chosen(&Result.Stretches.front()) {}

  /// Takes the first stretch that is long enough, or else the longest.
  void chooseStretch(Sandbox &Copy, uint64_t DeadlineNs) {
    const Stretch *Timed = Chosen;
    for (const Stretch &Next : Result.Stretches) {
      if (Result.Stretches.size() == 1)
        break;
      Chosen = &Next;
      prepare(Copy, Experiment::Plain, DeadlineNs);
      uint64_t Ns = medianOrBest(Copy, /*Replays=*/1);
      if (!Ns || isSlowedByFinish(Ns))
        break;
      Timed = &Next;
      if (Ns >= ShortestReplayNs)
        break;
    }
    Chosen = Timed;
    LastReplayNs = 0;
    for (auto [Traced, Times] : zip(Result.Instructions, Chosen->Executions)) {
      Traced.ReplayedExecutions = Times;
      Traced.ReplaySamples[0] = 0;
    }
    Result.Header.ReplaySamples[0] = 0;
  }

  void run(Sandbox &Copy, Experiment Kind, uint64_t DeadlineNs) {
    prepare(Copy, Kind, DeadlineNs);
    uint64_t Ns = medianOrBest(Copy, TimedReplays);
    if (!Ns || (Kind == Experiment::Plain && isSlowedByFinish(Ns)))
      return;
    Result.Header.ReplayNs[Index] =
        Ns - std::min(NsToPassFinish * Chosen->Finish.Passes, Ns / 2);
    for (unsigned Replays = 0;
         Replays < MostSampledReplays &&
         Result.Header.ReplaySamples[Index] < EnoughSamples;
         ++Replays)
      if (!replay(Copy, SampledPeriodNs))
        break;
  }

private:
  bool isSlowedByFinish(uint64_t Ns) const {
    return Ns < LeastNsBetweenPasses * Chosen->Finish.Passes;
  }

  void prepare(Sandbox &Copy, Experiment Kind, uint64_t DeadlineNs) {
    sandbox::Shared &State = Copy.shared();
    State.DeadlineNs = DeadlineNs;
    State.Finish = Chosen->Finish;
    State.RereadsMemory = Chosen->IsPart && Kind != Experiment::HugePages;
    State.ThreadCount = Paused.Threads.size();
    for (auto [Thread, Original] : zip(State.Threads, Paused.Threads)) {
      Thread = Original;
      if (Kind == Experiment::NoSubnormals)
        flushSubnormals(Thread);
      if (Kind == Experiment::OneCpu)
        Thread.Cpu = Paused.Threads.front().Cpu;
    }

    // On one CPU, a thread that spins would keep the others from working.
    if (Kind == Experiment::OneCpu)
      copy(Result.Pauses.getArrayRef().take_front(std::size(State.YieldAt)),
           State.YieldAt);

    Index = static_cast<unsigned>(Kind);
  }

  /// 0 if no replay counted.
  uint64_t medianOrBest(Sandbox &Copy, unsigned Replays) {
    std::vector<uint64_t> Times;
    for (unsigned Tries = 0;
         Times.size() < Replays && Tries < Replays + MostReplaysThatCopy;
         ++Tries)
      if (uint64_t Ns = replay(Copy, TimedPeriodNs))
        Times.push_back(Ns);
    sort(Times);
    return Times.empty()
               ? 0
               : Times[Paused.Threads.size() > 1 ? Times.size() / 2 : 0];
  }

  /// 0 if it failed, or would end after the deadline.
  uint64_t replay(Sandbox &Copy, uint64_t PeriodNs) {
    sandbox::Shared &State = Copy.shared();
    uint64_t BeganNs = nowNs();
    uint64_t CopiedBefore = State.CopiedBytes;
    State.SamplePeriodNs = PeriodNs;
    if (BeganNs + LastReplayNs > State.DeadlineNs ||
        !Copy.run(sandbox::Command::Replay) ||
        State.CopiedBytes - CopiedBefore > MostCopiedInReplay)
      return 0;
    LastReplayNs = State.ReplayNs ? nowNs() - BeganNs : 0;
    if (State.ReplayNs)
      for_each(ArrayRef(State.Samples, State.SampleCount),
               [&](uint64_t Address) { addSample(Address); });
    return State.ReplayNs;
  }

  void addSample(uint64_t Address) {
    ++Result.Header.ReplaySamples[Index];
    if (Address - Chosen->Finish.StubAddress < sandbox::PageBytes)
      Address = Chosen->Finish.Address;
    // A locked instruction is listed after its prefix.
    auto Found = std::ranges::lower_bound(
        Result.Instructions, Address, {},
        [](const TracedInstruction &Traced) { return Traced.At.Address; });
    if (Found != Result.Instructions.end() && Found->At.Address - Address <= 1)
      ++Found->ReplaySamples[Index];
  }

  const Snapshot &Paused;
  Trace &Result;
  const Stretch *Chosen;
  /// Of the current Experiment.
  unsigned Index = 0;
  /// Its wall time, with that of putting the memory back.
  uint64_t LastReplayNs = 0;
};

std::vector<Experiment> experimentsFor(const Trace &Result) {
  uint64_t TlbMisses = 0;
  uint64_t SharedAccesses = 0;
  for (const TracedAccess &Access : Result.Accesses) {
    TlbMisses += Access.Flags & TracedAccess::HugePages ? 0 : Access.TlbMisses;
    SharedAccesses += Access.FalselyShared + Access.TrulyShared;
  }
  std::vector<Experiment> Worthwhile = {Experiment::Plain};
  if (Result.MetSubnormals)
    Worthwhile.push_back(Experiment::NoSubnormals);
  if (SharedAccesses * InstructionsPerEvent > Result.Executions)
    Worthwhile.push_back(Experiment::OneCpu);
  if (TlbMisses * InstructionsPerEvent > Result.Executions)
    Worthwhile.push_back(Experiment::HugePages);
  return Worthwhile;
}

} // namespace

void runExperiments(const std::string &SandboxProgram, const Snapshot &Paused,
                    std::unique_ptr<Sandbox> Copy, uint64_t DeadlineNs,
                    Trace &Result) {
  if (Result.Stretches.empty())
    return;
  Experimenter Timer(Paused, Result);
  std::vector<Experiment> Worthwhile = experimentsFor(Result);
  Timer.chooseStretch(*Copy, std::midpoint(nowNs(), DeadlineNs));
  for (auto [Done, Kind] : enumerate(Worthwhile)) {
    // It comes last, and needs a copy of its own.
    if (Kind == Experiment::HugePages) {
      Copy.reset();
      auto Huge =
          expectedToOptional(Sandbox::start(SandboxProgram, Paused, true));
      if (!Huge)
        return;
      Copy = std::move(*Huge);
    }
    uint64_t LeftNs = DeadlineNs - std::min(DeadlineNs, nowNs());
    Timer.run(*Copy, Kind, nowNs() + (LeftNs / (Worthwhile.size() - Done)));
    if (Result.Header.ReplayNs[0] == 0)
      return;
  }
}

} // namespace loopreport::explain
