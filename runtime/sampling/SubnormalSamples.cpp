//===- SubnormalSamples.cpp - Subnormal numbers, by stack -----------------===//

#include "runtime/sampling/SubnormalSamples.h"
#include "runtime/store/Storage.h"

#include <algorithm>
#include <functional>

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

constexpr unsigned WordsPerVector = 4;

bool isSubnormalFloat(const uint32_t *Word) {
  return (*Word & 0x7f800000) == 0 && (*Word & 0x007fffff) != 0;
}

bool isSubnormalDouble(const uint32_t *Words) {
  return (Words[1] & 0x7ff00000) == 0 && ((Words[1] & 0xfffff) | Words[0]) != 0;
}

/// A bit for each view in which a register holds a subnormal number.
unsigned subnormalViews(const uint32_t *Words) {
  unsigned Views = 0;
  for (unsigned Word = 0; Word < WordsPerVector; ++Word)
    for (unsigned Bits : {32, 64})
      if (Bits == 32 ? isSubnormalFloat(Words + Word)
                     : Word % 2 == 0 && isSubnormalDouble(Words + Word))
        Views |= 1U << laneView(Bits, true) | 1U << laneView(Bits, Word != 0);
  return Views;
}

/// The best time of some rounds of an operation, each on its own result or each
/// on Start.
template <typename Operation, bool Chained> uint64_t ticksOf(double Start) {
  constexpr int Tries = 5;
  constexpr int Rounds = 64;
  double Factor = 0.9999;
  machine::hideValue(Factor);
  uint64_t Best = UINT64_MAX;
  for (int Try = 0; Try < Tries; ++Try) {
    double Value = Start;
    uint64_t Begin = machine::orderedTicks();
    for (int Round = 0; Round < Rounds; ++Round) {
#pragma GCC unroll 8
      for (int Step = 0; Step < 8; ++Step) {
        machine::hideValue(Value);
        double Result = Operation()(Value, Factor);
        machine::hideValue(Result);
        if constexpr (Chained)
          Value = Result;
      }
    }
    Best = std::min(Best, machine::orderedTicks() - Begin);
  }
  return std::max<uint64_t>(Best, 1);
}

template <typename Operation, bool Chained> uint32_t slowdownPct() {
  uint64_t Normal = ticksOf<Operation, Chained>(1.1);
  return 100 * ticksOf<Operation, Chained>(1e-310) / Normal;
}

/// Measures once in each process. It takes 50 microseconds where subnormal
/// numbers cost little, and 0.5 ms where each costs a microcode assist.
void recordCost() {
  static std::atomic<uint64_t> MeasuredIn;
  uint64_t Pid = storage::header().Pid;
  if (MeasuredIn.exchange(Pid) != Pid)
    storage::add(ChunkKind::SubnormalCost,
                 SubnormalCostRecord{slowdownPct<std::multiplies<>, true>(),
                                     slowdownPct<std::multiplies<>, false>(),
                                     slowdownPct<std::divides<>, true>(),
                                     slowdownPct<std::divides<>, false>()});
}

} // namespace

/// Null if there is no room.
SubnormalSamplesRecord *SubnormalSamples::recordOf(uint32_t Thread,
                                                   uint32_t Node) {
  if (!Table) {
    Table = mapZeroed<RecordTable>();
    if (!Table)
      return nullptr;
    recordCost();
  }
  uint32_t Slot = Node % std::size(Table->Slots);
  while (Table->Slots[Slot] && Table->Slots[Slot]->Node != Node)
    Slot = (Slot + 1) % std::size(Table->Slots);
  SubnormalSamplesRecord *&Record = Table->Slots[Slot];
  if (Record || Count == MaxRecords)
    return Record;
  Record = static_cast<SubnormalSamplesRecord *>(
      storage::allocate(sizeof(SubnormalSamplesRecord)));
  if (Record) {
    ++Count;
    Record->Thread = Thread;
    Record->Node = Node;
    storage::publish(Record, ChunkKind::SubnormalSamples);
  }
  return Record;
}

void SubnormalSamples::charge(uint32_t Thread, uint32_t Node,
                              const ucontext_t &Context) {
  const uint32_t *Words = machine::vectorsIfSubnormal(Context);
  SubnormalSamplesRecord *Record = nullptr;
  for (size_t Register = 0; Words && Register < machine::SavedVectors;
       ++Register) {
    unsigned Views = subnormalViews(Words + (WordsPerVector * Register));
    if (Views && !Record)
      Record = recordOf(Thread, Node);
    for (unsigned View = 0; Record && View < LaneViews; ++View)
      Record->Samples[View][Register] += (Views >> View) & 1;
  }
}

void SubnormalSamples::discard() {
  if (!Table)
    return;
  for (SubnormalSamplesRecord *Record : Table->Slots)
    for (unsigned View = 0; Record && View < LaneViews; ++View)
      for (uint32_t &Samples : Record->Samples[View])
        Samples = 0;
}

void SubnormalSamples::resetAfterFork() {
  if (Table)
    unmap(Table);
  Table = nullptr;
  Count = 0;
}

} // namespace loopreport::rt
