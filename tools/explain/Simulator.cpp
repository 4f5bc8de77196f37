//===- Simulator.cpp - What a trace does to the hardware ------------------===//

#include "tools/explain/Simulator.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::explain {
namespace {

/// Addresses this near to a thread's stack pointer are on its stack.
constexpr uint64_t StackReach = 64 << 10;

uint64_t byteMask(uint32_t Bytes) { return ~uint64_t{0} >> (64 - Bytes); }

} // namespace

Simulator::Simulator(const Snapshot &Paused, const std::vector<Block> &Blocks,
                     ArrayRef<CacheLevel> Caches)
    : Paused(Paused), Blocks(Blocks) {
  std::shared_ptr<TagCache> L3;
  for (auto [Index, Thread] : enumerate(Paused.Threads)) {
    if (Caches.size() > 2 && Index % Caches[2].Sharers == 0)
      L3 = std::make_shared<TagCache>(Caches[2].Bytes / CacheLineBytes,
                                      Caches[2].Ways);
    Cores.push_back(std::make_unique<Core>(
        Core{CoreCaches(Caches, L3), Thread.ThreadPointer}));
  }
  if (Cores.size() > 1)
    SharedLines.emplace(Cores.size());
}

void Simulator::addNewBlocks() {
  for (const Block &New : drop_begin(Blocks, States.size())) {
    BlockState &State = States.emplace_back();
    State.Address = New.Address;
    State.End = New.End;
    State.Instructions = New.Instructions.size();
    State.Ends = New.Ends;
    for (const Operand &Operand : New.Operands) {
      Site &Known = Sites[{Operand.Instruction, Operand.Flags}];
      Known.Recorded = Operand;
      Known.Totals.At.Address = Operand.Instruction;
      Known.Totals.Flags |= Operand.Flags;
      Known.Totals.Bytes =
          Operand.Is == Operand::Kind::String ? CacheLineBytes : Operand.Bytes;
      State.Sites.push_back(&Known);
    }
  }
}

bool Simulator::widenRange(Site &Source, uint64_t Address, uint32_t Bytes) {
  TracedAccess &Totals = Source.Totals;
  // A prefetch or a masked access does not fault, so its operand may be any of
  // the program's data.
  if (Address - Source.Mapped.Begin >=
      Source.Mapped.End - Source.Mapped.Begin) {
    const Mapping *Range = Paused.mappingAt(Address);
    if (!Range)
      return false;
    Source.Mapped = *Range;
  }
  if (Totals.Count == 0) {
    Totals.Lowest = Address;
    Totals.Flags |= Source.Mapped.HugePages ? TracedAccess::HugePages : 0U;
    Source.IsCounter = Source.Mapped.HoldsCounters;
    for (const sandbox::Context &Thread : Paused.Threads)
      if (AbsoluteDifference(Address, rt::machine::stackPointerOf(
                                          Thread.Registers)) < StackReach)
        Totals.Flags |= TracedAccess::Stack;
  }
  Totals.Lowest = std::min(Totals.Lowest, Address);
  Totals.Highest = std::max(Totals.Highest, Address + Bytes);
  Source.CountAtGrowth = Totals.Count;
  LinesPastRanges += (Address ^ Source.LastAddress) >= CacheLineBytes;
  return true;
}

[[gnu::always_inline]] inline void
Simulator::access(Core &On, Site &Source, uint64_t Address, uint32_t Bytes) {
  TracedAccess &Totals = Source.Totals;
  if ((Address < Totals.Lowest || Address >= Totals.Highest ||
       Address + Bytes > Totals.Highest) &&
      !widenRange(Source, Address, Bytes))
    return;
  ++Totals.Count;
  uint64_t Line = Address >> LineBits;
  if (Line != Source.LastAddress >> LineBits)
    addToSketch(Totals.Sketch, Line);
  auto Step = static_cast<int64_t>(Address -
                                   std::exchange(Source.LastAddress, Address));

  uint32_t Offset = Address % CacheLineBytes;
  uint64_t Mask = byteMask(Bytes) << Offset;
  On.Caches.touch(Line, Mask, Step, Totals);
  if (SharedLines)
    SharedLines->touch(Line, Mask, Totals);
  if (Offset + Bytes > CacheLineBytes) {
    addToSketch(Totals.Sketch, Line + 1);
    On.Caches.touch(Line + 1, byteMask(Offset + Bytes - CacheLineBytes), Step,
                    Totals);
  }

  if (Step == Totals.Step) {
    ++Totals.Steps;
    ++Source.Votes;
  } else {
    Totals.Jumps += Totals.Count > 1 && std::abs(Step) > LongestRowStep;
    if (Source.Votes-- == 0) {
      Totals.Step = Step;
      Totals.Steps = Source.Votes = 0;
    }
  }

  if (Totals.Flags & TracedAccess::Loads)
    if (uint64_t Store = On.Stores.blocker(Address, Bytes, On.Instructions)) {
      ++Totals.BlockedLoads;
      Totals.BlockingStore.Address = Store;
    }
  if (Totals.Flags & TracedAccess::Stores)
    On.Stores.store(Address, Bytes, Totals.At.Address, On.Instructions);
}

void Simulator::simulate(Core &On, Site &Source, const uint64_t *Words) {
  const Operand &Recorded = Source.Recorded;
  if (Recorded.Is == Operand::Kind::ThreadLocal)
    return access(On, Source, On.ThreadPointer + Words[0], Recorded.Bytes);
  if (Recorded.Is == Operand::Kind::String) {
    uint64_t End = Words[0] + (Words[1] * Recorded.Bytes);
    for (uint64_t At = Words[0]; At < End; At += CacheLineBytes)
      access(On, Source, At, std::min<uint64_t>(End - At, CacheLineBytes));
    return;
  }
  for (unsigned Lane = 0; Lane < Recorded.Lanes; ++Lane) {
    if (!(Words[1] >> Lane & 1))
      continue;
    auto Index = static_cast<int64_t>(
        Recorded.IndexBytes == sizeof(int64_t)
            ? Words[2 + Lane]
            : SignExtend64<32>(Words[2 + (Lane / 2)] >> (Lane % 2 * 32)));
    access(On, Source, Words[0] + (Index * Recorded.Scale), Recorded.Bytes);
  }
}

void Simulator::predictArrival(Core &On, uint32_t Index) {
  uint32_t From = std::exchange(On.Previous, Index);
  if (From == NoBlock || States[From].Ends == Block::Ending::Other ||
      States[From].Ends == Block::Ending::Pause)
    return;
  constexpr unsigned TargetBits = 3;
  BlockState &Source = States[From];
  bool Foreseen =
      Source.Ends == Block::Ending::Branch
          ? On.Branches.predict(From, Source.Branch, Index,
                                States[Index].Address != Source.End, 1)
          : On.Branches.predict(From, Source.Branch, Index,
                                mixBits(Index) >> (64 - TargetBits),
                                TargetBits);
  Source.Counts.Mispredictions += !Foreseen;
}

uint64_t Simulator::consume(uint32_t Thread, ArrayRef<uint64_t> Records) {
  addNewBlocks();
  if (SharedLines)
    SharedLines->beginTurn(Thread);
  Core &On = *Cores[Thread];
  uint64_t Before = On.Instructions;
  // A copy that has gone astray could have written anything here.
  for (const uint64_t *Word = Records.begin();
       Word < Records.end() && *Word < States.size();) {
    uint32_t Index = *Word++;
    predictArrival(On, Index);
    BlockState &State = States[Index];
    ++State.Counts.Executions;
    if (Thread == 0) {
      ++State.Counts.LeadExecutions;
      State.Counts.LastLeadTime = On.Instructions;
    }
    On.Instructions += State.Instructions;
    for (Site *Source : State.Sites) {
      if (Source->Recorded.Is == Operand::Kind::Plain) {
        access(On, *Source, *Word++, Source->Recorded.Bytes);
      } else {
        simulate(On, *Source, Word);
        Word += Source->Recorded.words();
      }
    }
  }
  return On.Instructions - Before;
}

std::vector<BlockCounts> Simulator::counts() const {
  std::vector<BlockCounts> All(States.size());
  transform(States, All.begin(), std::mem_fn(&BlockState::Counts));
  return All;
}

uint64_t Simulator::newLines() const {
  uint64_t ColdFills = 0;
  for (const std::unique_ptr<Core> &Core : Cores)
    ColdFills += Core->Caches.ColdFills;
  return ColdFills + LinesPastRanges;
}

uint64_t Simulator::leadNs() const {
  constexpr uint64_t InstructionsPerNs = 4;
  constexpr uint64_t SlowFillNs = 150;
  const Core &Lead = *Cores.front();
  return (Lead.Instructions / InstructionsPerNs) +
         (Lead.Caches.SlowFills * SlowFillNs);
}

std::vector<TracedAccess> Simulator::finish() {
  for (std::unique_ptr<Core> &Core : Cores)
    Core->Caches.flush();
  std::vector<TracedAccess> All;
  for (Site &Source : make_second_range(Sites)) {
    TracedAccess &Totals = Source.Totals;
    if (Totals.Count == 0 || Source.IsCounter)
      continue;
    Totals.Data.Address = Totals.Lowest;
    // The range of random accesses can grow at any time.
    if (Source.CountAtGrowth > Totals.Count - (Totals.Count / 4) &&
        2 * Totals.Jumps < Totals.Count &&
        Totals.Highest - Totals.Lowest > sandbox::PageBytes)
      Totals.Flags |= TracedAccess::Unfinished;
    All.push_back(Totals);
  }
  return All;
}

} // namespace loopreport::explain
