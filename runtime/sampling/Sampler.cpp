//===- Sampler.cpp - Samples of one thread's CPU time ---------------------===//

#include "runtime/sampling/Sampler.h"
#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Settings.h"
#include "runtime/support/Warning.h"

#include <algorithm>

namespace loopreport::rt {
namespace {

/// A signal this late was blocked, unless it waited for a system call.
constexpr uint64_t MaxDelayNs = 100 * NsPerMs;

/// Deeper stacks are sampled less often, which bounds the cost of walking them.
constexpr uint64_t FramesPerTick = 4096;
constexpr uint64_t PeriodNsPerFrame = 250;

uint64_t periodNs() { return NsPerSecond / samplingFrequency(); }

} // namespace

void Sampler::start(long Tid, uint64_t NowNs) {
  LastNs = NowNs;
  ToSkip = 0;
  SkippedNs = 0;
  if (samplingFrequency() == 0)
    return;

  Fast.start(Tid);
  Timer = startSampleTimer(Tid, periodNs());
  HasTimer = Timer >= 0;
  if (!HasTimer)
    warnOnce("cannot create a timer", "", Timer,
             "time will be shown as unsampled (check `ulimit -i`)");
}

void Sampler::stop() {
  Fast.stop();
  if (HasTimer)
    sys(SYS_timer_delete, Timer);
  HasTimer = false;
}

uint32_t Sampler::sample(Trigger By, const ucontext_t &Context, uint64_t NowNs,
                         uint64_t MostNs, format::ThreadRecord &Record) {
  uint64_t ElapsedNs = std::min(NowNs - LastNs, MostNs);
  LastNs = NowNs;
  // A signal that was held back says nothing of where the time went.
  if (machine::endsUnblocking(Context) ||
      (ElapsedNs > periodNs() + MaxDelayNs &&
       !machine::endsSystemCall(Context)))
    return Dropped;
  if (Fast.runs()) {
    ElapsedNs = Fast.weigh(By, Context, ElapsedNs);
    if (ElapsedNs == 0)
      return Deferred;
  }
  if (ToSkip != 0) {
    --ToSkip;
    SkippedNs += ElapsedNs;
    return Deferred;
  }

  CallStack Stack = Walker.walk(Context);
  uint32_t Node =
      Stack.Lost ? Dropped : Tree.add(Record.Id, Stack, ElapsedNs + SkippedNs);
  if (Node == Dropped)
    Record.DroppedNs += ElapsedNs + SkippedNs;
  ToSkip = Stack.Walked /
           (Fast.runs() ? Fast.periodNs() / PeriodNsPerFrame : FramesPerTick);
  SkippedNs = 0;
  // Our own time, which may include copying a library, is no loop's.
  LastNs = readClock(CLOCK_THREAD_CPUTIME_ID);
  return Node;
}

void Sampler::discard() {
  SkippedNs = 0;
  Fast.discard();
  Tree.discard();
}

void Sampler::resetAfterFork() {
  HasTimer = false;
  Fast.resetAfterFork();
  Tree = CallTree();
}

} // namespace loopreport::rt
