//===- KernelSamples.cpp - Time in the kernel, by stack -------------------===//

#include "runtime/sampling/KernelSamples.h"
#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Storage.h"

#include <span>
#include <utility>

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

CpuMode kernelMode(const ucontext_t &Context) {
  return machine::endsSystemCall(Context) ? CpuMode::SystemCall : CpuMode::Trap;
}

std::span<KernelNode> nodesOf(KernelSamplesRecord *Record, unsigned Chunk) {
  return {reinterpret_cast<KernelNode *>(Record + 1),
          CallTree::FirstChunkNodes << Chunk};
}

uint64_t cachedTickNs() {
  static std::atomic<uint64_t> KnownNs;
  if (KnownNs == 0)
    KnownNs = kernelTickNs();
  return KnownNs;
}

} // namespace

void KernelSamples::start(long Thread, bool HasFastTimer) {
  Tid = Thread;
  skipFaults();
  HasSystemNs = !HasFastTimer;
  if (HasSystemNs)
    SystemNs = systemTimeNs(Tid);
}

CpuMode KernelSamples::modeBesideFastTimer(bool IsTick,
                                           const ucontext_t &Context) {
  HasSystemNs = false;
  return IsTick ? kernelMode(Context) : CpuMode::User;
}

CpuMode KernelSamples::modeAtTick(const ucontext_t &Context, uint64_t PeriodNs,
                                  uint64_t ElapsedNs) {
  // The timer of an older kernel leaves time in the kernel unsampled.
  if (!ticksWaitForSystemCalls())
    return CpuMode::User;
  // The ticks between two samples may have found the thread in other code.
  if (PeriodNs > cachedTickNs())
    return CpuMode::Unknown;
  uint64_t NowNs = systemTimeNs(Tid);
  auto AddedNs = static_cast<int64_t>(NowNs - std::exchange(SystemNs, NowNs));
  if (!std::exchange(HasSystemNs, true))
    return CpuMode::Unknown;
  return 2 * AddedNs > static_cast<int64_t>(ElapsedNs) ? kernelMode(Context)
                                                       : CpuMode::User;
}

uint64_t KernelSamples::takeFaults() {
  rusage Usage;
  if (sys(SYS_getrusage, RUSAGE_THREAD, &Usage) != 0)
    return 0;
  PeakResidentBytes = Usage.ru_maxrss * uint64_t{1024};
  uint64_t Total = Usage.ru_minflt + Usage.ru_majflt;
  return Total - std::exchange(Faults, Total);
}

/// Null if there is no room.
KernelSamplesRecord *KernelSamples::chunk(uint32_t Thread, unsigned Index) {
  KernelSamplesRecord *&Record = Chunks[Index];
  if (Record)
    return Record;
  Record = static_cast<KernelSamplesRecord *>(storage::allocate(
      sizeof(KernelSamplesRecord) +
      (CallTree::FirstChunkNodes * sizeof(KernelNode) << Index)));
  if (Record) {
    *Record = {Thread, CallTree::firstNodeOf(Index), 0, 0};
    storage::publish(Record, ChunkKind::KernelSamples);
  }
  return Record;
}

void KernelSamples::charge(uint32_t Thread, uint32_t Node, CpuMode Mode,
                           uint64_t Ns) {
  KernelSamplesRecord *First = chunk(Thread, 0);
  if (!First || Mode == CpuMode::User)
    return;
  unsigned Index = CallTree::chunkOf(Node);
  KernelSamplesRecord *Record =
      Mode == CpuMode::Unknown ? nullptr : chunk(Thread, Index);
  if (!Record) {
    First->UnknownNs += Ns;
    return;
  }
  KernelNode &Sums = nodesOf(Record, Index)[Node - Record->FirstNode];
  Sums.SystemNs += Ns;
  Sums.SystemCallNs += Mode == CpuMode::SystemCall ? Ns : 0;
  Sums.PageFaults += takeFaults();
  First->PeakResidentBytes = PeakResidentBytes;
}

void KernelSamples::discard() {
  for (unsigned Index = 0; Index < CallTree::MaxChunks; ++Index)
    if (KernelSamplesRecord *Record = Chunks[Index]) {
      Record->UnknownNs = 0;
      for (KernelNode &Sums : nodesOf(Record, Index))
        Sums = {};
    }
}

} // namespace loopreport::rt
