//===- Function.cpp - The loops in one function's code --------------------===//

#include "tools/machine/Function.h"

#include "tools/machine/Body.h"
#include "tools/machine/Streams.h"

#include "llvm/ADT/STLExtras.h"

#include <bitset>

using namespace llvm;

namespace loopreport::machine {
namespace {

/// A loop's own guards and set-up take no more blocks than this.
constexpr size_t LongestApproach = 6;

Indices instructionsOf(const ControlFlow &Graph, ArrayRef<uint32_t> Blocks) {
  Indices All;
  for (uint32_t Number : Blocks)
    append_range(All, Graph.Blocks[Number].instructions());
  return All;
}

Indices branchesOf(const ControlFlow &Graph, ArrayRef<uint32_t> Blocks) {
  Indices All;
  for (uint32_t Number : Blocks)
    All.push_back(Graph.Blocks[Number].last());
  return All;
}

Range rangeOf(const ControlFlow &Graph, uint32_t Number) {
  const Block &Block = Graph.Blocks[Number];
  return {Graph.Code[Block.Begin].Address, Graph.Code[Block.last()].end()};
}

} // namespace

Function::Function(Isa &Set, const Image &Module, Callees &Called, Range Extent)
    : Set(Set), Module(Module), Called(Called),
      Graph(disassemble(Set, Module, Extent.Begin, Extent.End)) {
  if (!mayLoop(Graph.Code))
    return;
  findBlocks(Graph, Module, Called);
  Loops.emplace(Graph);
}

InductionAnalysis &Function::values() {
  if (!Loops) {
    findBlocks(Graph, Module, Called);
    Loops.emplace(Graph);
  }
  return Values ? *Values : Values.emplace(Graph, *Loops);
}

std::optional<Value> Function::registerAt(uint64_t Address, Reg Wanted) {
  // A block that nothing leads to could be its own predecessor.
  constexpr unsigned MostBlocks = 16;
  std::optional<uint32_t> End = Graph.indexOf(Address);
  if (!End)
    return std::nullopt;
  InductionAnalysis &Known = values();
  auto Holder = partition_point(
      Graph.Blocks, [&](const Block &Other) { return Other.End <= *End; });
  for (unsigned Step = 0; Step < MostBlocks && Holder != Graph.Blocks.end();
       ++Step) {
    for (uint32_t Index : reverse(seq(std::min(Holder->Begin, *End), *End)))
      if (const Instruction &I = Graph.Code[Index];
          is_contained(I.Writes, Wanted))
        return I.Result.Into == Wanted ? std::optional(Known[Index].Result)
                                       : std::nullopt;
    if (Holder->Begin == 0)
      return Known.atEntry(Wanted);
    if (Holder->Before.size() != 1)
      break;
    Holder = Graph.Blocks.begin() + Holder->Before.front();
    End = Holder->End;
  }
  return std::nullopt;
}

std::optional<SymbolId> Function::pointerAt(uint64_t Address, unsigned Number,
                                            std::optional<int64_t> Offset) {
  Reg Holder = Set.generalRegister(Number);
  std::optional<Value> Held = Holder && Holder != StackPointer
                                  ? registerAt(Address, Holder)
                                  : std::nullopt;
  if (!Held)
    return std::nullopt;
  InductionAnalysis &Known = values();
  if (!Offset)
    return Known.pointerIn(*Held);
  Value Member = {
      Held->Form,
      static_cast<int64_t>(static_cast<uint64_t>(Held->Constant) + *Offset)};
  for (auto [Index, I] : enumerate(Graph.Code))
    if (const Traced &Load = Known[Index]; Load.Address == Member &&
                                           I.loads() && !I.Vector &&
                                           !Load.Slot && !Load.Inputs.empty())
      return Known.pointerIn(Load.Inputs.back());
  return std::nullopt;
}

std::optional<SymbolId> Function::pointerInArgument(int64_t Offset) {
  std::optional<int64_t> First = Set.argumentsFromFramePointer();
  InductionAnalysis &Known = values();
  for (auto [Index, I] : enumerate(Graph.Code))
    if (First && I.loads() && I.Memory->Base == FramePointer &&
        I.Memory->Offset - *First == Offset && !I.Vector && Known[Index].Slot &&
        !Known[Index].Inputs.empty())
      return Known.pointerIn(Known[Index].Inputs.back());
  return std::nullopt;
}

unsigned Function::needsBits() const {
  unsigned Most = 0;
  for (const Instruction &I : Graph.Code)
    Most = std::max<unsigned>(Most, I.NeedsBits);
  return Most;
}

bool Function::isUnoptimized() const {
  bool Tested = numLoops();
  for (auto [Block, In] : zip(Graph.Blocks, Loops->LoopOf)) {
    std::bitset<NumRegs> Fixed;
    for (Reg R : {NoReg, StackPointer, FramePointer})
      Fixed.set(R);
    std::bitset<NumRegs> Set = In == NoLoop ? ~std::bitset<NumRegs>() : Fixed;
    for (uint32_t Index : Block.instructions()) {
      const Instruction &I = Graph.Code[Index];
      auto IsSet = [&](Reg R) { return Set[R] || !isGeneral(R); };
      if (I.Does != Operation::Nop && (In != NoLoop || I.Goes == Flow::Next) &&
          (!all_of(I.Reads, IsSet) ||
           (I.Memory && !(IsSet(I.Memory->Base) && IsSet(I.Memory->Index)))))
        return false;
      for (Reg R : I.Writes)
        Set.set(R);
      // Without a loop, a store outside the frame shows where a statement ends.
      if (!numLoops() && I.stores() && !Fixed[I.Memory->Base]) {
        Set = Fixed;
        Tested = true;
      }
    }
  }
  return Tested && any_of(Graph.Code, [](const Instruction &I) {
           return I.stores() && I.Memory->Base == FramePointer;
         });
}

void Function::addLayout(LoopId Which, const LoopPaths &Paths,
                         LoopLayout &Layout) const {
  const Cycle &Loop = Loops->Loops[Which];
  Layout.Parent = Loop.Parent;
  Layout.Header = Loop.address(Graph);
  for (uint32_t Number : Loop.Blocks) {
    if (Loops->LoopOf[Number] != Which)
      continue;
    Range Code = rangeOf(Graph, Number);
    if (!Layout.Own.empty() && Layout.Own.back().End == Code.Begin)
      Layout.Own.back().End = Code.End;
    else
      Layout.Own.push_back(Code);
  }

  Indices Tests;
  copy_if(Paths.Exits, std::back_inserter(Tests),
          [&](uint32_t Number) { return Loops->LoopOf[Number] == Which; });
  for (uint32_t Number : Tests.empty() ? Paths.Latches : Tests)
    Layout.Tests.push_back(Graph.Code[Graph.Blocks[Number].last()].Address);

  for (uint32_t At = Loop.Headers.front();
       Layout.Approach.size() < LongestApproach;) {
    const Indices &Before = Graph.Blocks[At].Before;
    const auto *From = find_if(Before, [&](uint32_t Predecessor) {
      return Loops->LoopOf[Predecessor] == Loop.Parent &&
             !Loops->isBackEdge(Predecessor, At);
    });
    if (From == Before.end())
      break;
    Layout.Approach.push_back(rangeOf(Graph, At = *From));
  }
}

AnalysedLoop Function::read(LoopId Which, const Request &Request) {
  LoopPaths Paths = findPaths(Graph, *Loops, Which, Request.Samples);
  Indices Own;
  copy_if(Loops->Loops[Which].Blocks, std::back_inserter(Own),
          [&](uint32_t Number) { return Loops->LoopOf[Number] == Which; });
  sort(Own,
       [&](uint32_t A, uint32_t B) { return Loops->Rank[A] < Loops->Rank[B]; });
  bool Innermost = Loops->Loops[Which].End == Which + 1;
  Body Code(Set, Module, Graph, values(), Which, Innermost,
            instructionsOf(Graph, Own), instructionsOf(Graph, Paths.Main));
  AnalysedLoop AnalysedLoop = Code.read(Request, branchesOf(Graph, Paths.Exits),
                                        branchesOf(Graph, Paths.Forks));
  for (uint32_t Index : branchesOf(Graph, Paths.DeadEnds))
    AnalysedLoop.Code.Checks.push_back(Code.locationOf(Graph.Code[Index]));
  addLayout(Which, Paths, AnalysedLoop.Where);
  AnalysedLoop.Code.Address = AnalysedLoop.Where.Header;
  AnalysedLoop.Paths = Paths.Count;
  AnalysedLoop.Code.Streams =
      findStreams(Code.graph(), {Set, Module, Graph, *Loops, values(), Which});
  return AnalysedLoop;
}

std::optional<AnalysedLoop> Function::readBody(const Request &Request) {
  constexpr size_t MostInstructions = 10'000;
  if (Graph.Code.empty() || Graph.Code.size() > MostInstructions)
    return std::nullopt;
  InductionAnalysis &Known = values();
  auto SamplesIn = [&](ArrayRef<uint32_t> Blocks) {
    uint64_t Sum = 0;
    for (uint32_t Number : Blocks) {
      Range Code = rangeOf(Graph, Number);
      Sum += samplesBetween(Request.Samples, Code.Begin, Code.End);
    }
    return Sum;
  };
  Indices Own;
  copy_if(Loops->Order, std::back_inserter(Own),
          [&](uint32_t Number) { return Loops->LoopOf[Number] == NoLoop; });
  if (!SamplesIn(Own) || SamplesIn(Own) < SamplesIn(Loops->Order))
    return std::nullopt;
  LoopPaths Paths = findPaths(Graph, *Loops, NoLoop, Request.Samples);
  AnalysedLoop Read =
      Body(Set, Module, Graph, Known, NoLoop, /*Innermost=*/true,
           instructionsOf(Graph, Own), instructionsOf(Graph, Paths.Main))
          .read(Request, {}, branchesOf(Graph, Paths.Forks));
  Read.Code.Address = Graph.Code.front().Address;
  Read.Code.MainShare =
      static_cast<double>(SamplesIn(Paths.Main)) / SamplesIn(Own);
  Read.Paths = Paths.Count;
  return Read;
}

AnalysedLoop Function::read(ArrayRef<Range> Code, const Request &Request) {
  Indices Chosen;
  for (Range Range : Code)
    for (size_t At = Graph.indexOf(Range.Begin).value_or(Graph.Code.size());
         At < Graph.Code.size() && Graph.Code[At].Address < Range.End; ++At)
      Chosen.push_back(At);
  if (Chosen.empty())
    return {};
  AnalysedLoop AnalysedLoop = Body(Set, Module, Graph, values(), NoLoop,
                                   /*Innermost=*/true, Chosen, Chosen)
                                  .read(Request, {}, {});
  AnalysedLoop.Where.Own = Code;
  AnalysedLoop.Code.Address = AnalysedLoop.Where.Header = Code.front().Begin;
  return AnalysedLoop;
}

} // namespace loopreport::machine
