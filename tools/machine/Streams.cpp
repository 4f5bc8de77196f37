//===- Streams.cpp - How machine code steps through memory ----------------===//

#include "tools/machine/Streams.h"

#include "passes/facts/Extents.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using facts::StreamKind;

struct Extent {
  int64_t Bytes = 0;
  const DependenceNode *First = nullptr;
  bool Stores = false;
};
using Extents = std::map<int64_t, Extent>;

int64_t magnitude(int64_t Step) {
  return Step == INT64_MIN ? INT64_MAX : std::abs(Step);
}

/// Unrolled code spreads several of the source's steps evenly over a trip.
int64_t sourceStep(const Extents &Stream, int64_t Step) {
  for (auto Copies = static_cast<int64_t>(Stream.size()); Copies > 1;
       --Copies) {
    int64_t Part = Step / Copies;
    int64_t First = Stream.begin()->first;
    if (Step % Copies == 0 && all_of(seq<int64_t>(1, Copies), [&](int64_t N) {
          return Stream.contains(First + N * Part);
        }))
      return Part;
  }
  return Step;
}

StridedStream describe(const Extents &Stream, const Nest &Loops, LoopId In,
                       InductionAnalysis &Values) {
  const Extent &Lowest = Stream.begin()->second;
  const DependenceNode &First = *Lowest.First;
  StridedStream Made;
  Made.First = First.Is->Address;
  Made.Facts.ElementBytes =
      First.Packed && First.Is->Floating && First.Is->Does != Operation::Move
          ? First.Is->LaneBits / 8
          : Lowest.Bytes;
  Made.Facts.Stores =
      any_of(make_second_range(Stream), std::mem_fn(&Extent::Stores));
  if (First.AddressEvolution.Irregular) {
    Made.Facts.Kind = StreamKind::Indirect;
    return Made;
  }
  if (First.AddressEvolution.AtRunTime)
    Made.Facts.Kind = StreamKind::Unknown;
  else
    Made.Facts.StepBytes =
        sourceStep(Stream, magnitude(First.AddressEvolution.Step));
  for (LoopId Outer = Loops.Loops[In].Parent;
       Outer != NoLoop && Made.UnitIn == NoLoop;
       Outer = Loops.Loops[Outer].Parent) {
    Evolution There = Values.evolution(First.Address, Outer);
    if (There.Step && !There.AtRunTime &&
        facts::coversStep(Stream, magnitude(There.Step)))
      Made.UnitIn = Outer;
  }
  return Made;
}

/// Vector code may load whole vectors only to pick a few lanes from them. Gives
/// the stream that the source then has, if shuffles pass on less than is
/// loaded. Integers are left alone, since narrowing them looks the same.
std::optional<StridedStream> withSkippedLanes(const Extents &Stream,
                                              int64_t StepBytes,
                                              const DependenceGraph &All) {
  const DependenceNode &First = *Stream.begin()->second.First;
  auto Rearranges = [](const DependenceNode &Each) {
    return Each.Is->Does == Operation::Shuffle ||
           (Each.Is->Does == Operation::Select && !Each.Is->Masked) ||
           (Each.Is->Does == Operation::Move && !Each.Is->stores());
  };
  std::vector<bool> Carries(All.size());
  std::map<uint32_t, unsigned> PassedBits;
  unsigned LaneBits = 0;
  for (auto [Index, Each] : enumerate(All)) {
    if (Each.Is->loads() && Each.Address.Form == First.Address.Form &&
        !Each.usesStack() && Stream.contains(Each.Address.Constant)) {
      if (!Each.Packed || !Rearranges(Each))
        return std::nullopt;
      Carries[Index] = true;
    }
    for (Input In : Each.Inputs) {
      if (In.By == Input::Way::Address || In.Distance || !Carries[In.From])
        continue;
      if (Rearranges(Each) && !Each.Is->stores()) {
        Carries[Index] = true;
      } else if (!Each.Is->Floating || Each.usesStack()) {
        return std::nullopt;
      } else {
        // One load may fill several registers.
        const Instruction &From = *All[In.From].Is;
        unsigned Registers =
            From.loads() ? std::max(1, 8 * From.Memory->Bytes / From.Bits) : 1;
        PassedBits[In.From] =
            std::max(PassedBits[In.From], Registers * Each.Bits);
        LaneBits = Each.Is->LaneBits;
      }
    }
  }
  int64_t Passed = 0;
  for (unsigned Bits : make_second_range(PassedBits))
    Passed += Bits / 8;
  if (!Passed || Passed >= StepBytes)
    return std::nullopt;
  StridedStream Made;
  Made.First = First.Is->Address;
  Made.Facts.ElementBytes = LaneBits / 8;
  Made.Facts.StepBytes = StepBytes * Made.Facts.ElementBytes / Passed;
  return Made;
}

/// The table of a `switch` is not the program's data.
SmallPtrSet<const DependenceNode *, 4>
jumpTableLoads(const DependenceGraph &All) {
  SmallPtrSet<const DependenceNode *, 4> Feeding;
  for (const DependenceNode &Each : reverse(All))
    if (Each.Is->Goes == Flow::Jump ||
        (Feeding.contains(&Each) && !Each.Is->loads()))
      for (Input In : Each.Inputs)
        if (In.By == Input::Way::Register && !In.Distance)
          Feeding.insert(&All[In.From]);
  return Feeding;
}

} // namespace

Streams findStreams(const DependenceGraph &All, const Nest &Loops, LoopId In,
                    InductionAnalysis &Values) {
  SmallPtrSet<const DependenceNode *, 4> ForJumps = jumpTableLoads(All);
  // A gather's vector index keeps it apart from other users of its base.
  MapVector<std::pair<uint32_t, const DependenceNode *>, Extents> ByBase;
  for (const DependenceNode &Each : All) {
    const Instruction &I = *Each.Is;
    if (!(I.loads() || I.stores()) || Each.usesStack() ||
        I.Goes != Flow::Next || Each.ReadsConstant || ForJumps.contains(&Each))
      continue;
    Extent &Here = ByBase[{Each.Address.Form,
                           I.Memory->Index >= FirstVector ? &Each : nullptr}]
                       .try_emplace(Each.Address.Constant, Extent{0, &Each})
                       .first->second;
    Here.Bytes = std::max<int64_t>(Here.Bytes, I.Memory->Bytes);
    Here.Stores |= I.stores();
  }

  Streams Found;
  for (const Extents &Accesses : make_second_range(ByBase)) {
    Evolution AddressEvolution =
        Accesses.begin()->second.First->AddressEvolution;
    int64_t Step =
        AddressEvolution.AtRunTime ? 0 : magnitude(AddressEvolution.Step);
    facts::forEachStream(Accesses, Step, [&](const Extents &Stream) {
      if (AddressEvolution.isInvariant())
        ++Found.Invariant;
      else if (!Step || !facts::coversStep(Stream, Step))
        Found.Strided.push_back(describe(Stream, Loops, In, Values));
      else if (std::optional<StridedStream> Sparse =
                   withSkippedLanes(Stream, Step, All))
        Found.Strided.push_back(*Sparse);
      else
        ++Found.Unit;
    });
  }
  return Found;
}

} // namespace loopreport::machine
