//===- Sampler.cpp - Samples of one thread's CPU time ---------------------===//

#include "runtime/sampling/Sampler.h"
#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Warning.h"

#include <algorithm>
#include <utility>

namespace loopreport::rt {
namespace {

/// A signal this late was blocked, unless it waited for a system call.
constexpr uint64_t MaxDelayNs = 100 * NsPerMs;

/// Deeper stacks are sampled less often, which bounds the cost of walking them.
constexpr uint64_t FramesPerTick = 4096;
constexpr uint64_t PeriodNsPerFrame = 250;

/// Threads end too soon to pay for a perf event, which takes about 30
/// microseconds, if this many in the slot have ended this soon on average.
constexpr uint64_t BriefLives = 4;
constexpr uint64_t BriefLifeNs = 4 * NsPerMs;

uint64_t periodNs() { return NsPerSecond / samplingFrequency(); }

} // namespace

/// Beside a FastTimer, every tick is asked whether it came in the kernel.
uint64_t Sampler::timerPeriodNs() const {
  return Fast.runs() ? std::min(periodNs(), NsPerMs / 2) : periodNs();
}

void Sampler::startTimer() {
  Signal = sampleSignal();
  Timer = startSampleTimer(Tid, Signal, timerPeriodNs());
  HasTimer = Timer >= 0;
  if (HasTimer)
    return;
  // Without ticks, time in the kernel would be missing from the loops.
  Fast.stop();
  warnOnce("cannot create a timer", "", Timer,
           "time will be shown as unsampled (check `ulimit -i`)");
}

void Sampler::start(long Thread, uint64_t NowNs,
                    const format::ThreadRecord &Record) {
  Tid = Thread;
  LastNs = NowNs;
  ToSkip = 0;
  SkippedNs = 0;
  if (samplingFrequency() == 0)
    return;

  if (!ticksWaitForSystemCalls())
    UserNs = readClock(threadClock(Tid, CpuClock::User));
  Fast.start(Tid, NowNs,
             Record.Lives > BriefLives &&
                 Record.CpuNs < Record.Lives * BriefLifeNs);
  startTimer();
  // The signal may have moved between those two.
  if (Fast.runs() && Signal != UsualSignal)
    renew(NowNs);
  Kernel.start(Tid, Fast.runs());
}

void Sampler::followSignal() {
  if (!HasTimer || Signal == sampleSignal())
    return;
  stop();
  Fast.renew(LastNs);
  discardPendingSamples();
  startTimer();
}

void Sampler::stop() {
  Fast.stop();
  if (HasTimer)
    sys(SYS_timer_delete, Timer);
  HasTimer = false;
}

void Sampler::renew(uint64_t NowNs) {
  uint64_t OldPeriodNs = timerPeriodNs();
  Fast.renew(NowNs);
  if (timerPeriodNs() != OldPeriodNs)
    changeSampleTimer(Timer, timerPeriodNs());
}

uint64_t Sampler::weigh(Trigger Cause, const ucontext_t &Context,
                        uint64_t ElapsedNs) {
  uint64_t Ns = ElapsedNs;
  if (!ticksWaitForSystemCalls() && Cause == Trigger::Tick) {
    uint64_t NowNs = readClock(threadClock(Tid, CpuClock::User));
    Ns = std::min(Ns, NowNs - std::exchange(UserNs, NowNs));
  }
  if (!Fast.runs()) {
    if (Ticks) {
      Ticks->Cause = Fast.whyNotRunning();
      Ticks->TickOnlyNs += Ns;
    }
    return Ns;
  }
  uint64_t MissedNs = Fast.missedNs();
  Ns = Fast.weigh(Cause, Context, ElapsedNs);
  if (Ticks) {
    Ticks->MissedNs += Fast.missedNs() - std::min(MissedNs, Ticks->MissedNs);
    if (Cause == Trigger::Tick && machine::endsSystemCall(Context))
      Ticks->SystemCallNs += Ns;
  }
  return Ns;
}

uint32_t Sampler::charge(const ucontext_t &Context, CpuMode Mode, uint64_t Ns,
                         format::ThreadRecord &Record) {
  if (Ns == 0 && Fast.runs())
    return Deferred;
  SkippedNs += Ns;
  ChargedNs += Ns;
  if (ToSkip != 0) {
    --ToSkip;
    return Deferred;
  }

  CallStack Stack = Walker.walk(Context);
  uint32_t Node = Stack.Lost ? Dropped : Tree.add(Record.Id, Stack, SkippedNs);
  if (Node == Dropped)
    Record.DroppedNs += SkippedNs;
  else
    Kernel.charge(Record.Id, Node, Mode, SkippedNs);
  if (Node != Dropped && (Mode == CpuMode::User || Mode == CpuMode::Unknown))
    Subnormals.charge(Record.Id, Node, Context);
  uint64_t FramesPerSample = FramesPerTick;
  if (Fast.runs())
    FramesPerSample =
        std::min(FramesPerSample, Fast.periodNs() / PeriodNsPerFrame);
  ToSkip = Stack.Walked / FramesPerSample;
  SkippedNs = 0;
  return Node;
}

uint32_t Sampler::sample(Trigger Cause, const ucontext_t &Context,
                         uint64_t NowNs, uint64_t MostNs,
                         format::ThreadRecord &Record) {
  uint64_t ElapsedNs = std::min(NowNs - LastNs, MostNs);
  // The rest of the time, with its page faults, was outside the region.
  if (NowNs - LastNs > MostNs + periodNs())
    Kernel.skipFaults();
  CpuMode Mode =
      Fast.runs() ? Kernel.modeBesideFastTimer(Cause == Trigger::Tick, Context)
                  : Kernel.modeAtTick(Context, periodNs(), NowNs - LastNs);
  LastNs = NowNs;
  // A signal that was held back says nothing of where the time went.
  if (machine::endsUnblocking(Context) ||
      (ElapsedNs > periodNs() + MaxDelayNs &&
       !machine::endsSystemCall(Context)))
    return Dropped;
  if (!Ticks)
    Ticks = storage::add(
        format::ChunkKind::TickSamples,
        format::TickSamplesRecord{Record.Id, Fast.whyNotRunning(), 0, 0, 0});

  uint32_t Node =
      charge(Context, Mode, weigh(Cause, Context, ElapsedNs), Record);
  bool Renews = HasTimer && Fast.isDue(Cause, NowNs);
  if (Renews)
    renew(NowNs);
  // Our own time, which may include copying a library, is no loop's.
  if (Node != Deferred || Renews)
    LastNs = readClock(CLOCK_THREAD_CPUTIME_ID);
  return Node;
}

void Sampler::discard() {
  SkippedNs = 0;
  if (Ticks)
    Ticks->TickOnlyNs = Ticks->SystemCallNs = Ticks->MissedNs = 0;
  Fast.discard();
  Tree.discard();
  Kernel.discard();
  Subnormals.discard();
}

void Sampler::resetAfterFork() {
  HasTimer = false;
  Ticks = nullptr;
  Fast.resetAfterFork();
  Tree = CallTree();
  Kernel = KernelSamples();
  Subnormals.resetAfterFork();
}

} // namespace loopreport::rt
