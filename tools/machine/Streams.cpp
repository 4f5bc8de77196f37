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

StreamKind streamKind(const Extents &Accesses, Evolution Change) {
  if (Change.isInvariant())
    return StreamKind::Invariant;
  if (Change.Step && !Change.AtRunTime &&
      facts::coversStep(Accesses, magnitude(Change.Step)))
    return StreamKind::Unit;
  if (Change.Irregular)
    return StreamKind::Indirect;
  return Change.AtRunTime ? StreamKind::Unknown : StreamKind::Constant;
}

Stream describe(StreamKind Kind, const Extents &Accesses, const Nest &Loops,
                LoopId In, InductionAnalysis &Values) {
  const Extent &Lowest = Accesses.begin()->second;
  const DependenceNode &First = *Lowest.First;
  Stream Found;
  Found.Kind = Kind;
  Found.Where = First.Inst->Address;
  Found.ElementBytes = First.Packed && First.Inst->Floating &&
                               First.Inst->Does != Operation::Move
                           ? First.Inst->LaneBits / 8
                           : Lowest.Bytes;
  Found.Stores =
      any_of(make_second_range(Accesses), std::mem_fn(&Extent::Stores));
  if (Kind == StreamKind::Unit)
    Found.StepBytes = Found.ElementBytes;
  else if (Kind == StreamKind::Constant)
    Found.StepBytes =
        sourceStep(Accesses, magnitude(First.AddressEvolution.Step));
  for (LoopId Outer = Loops.Loops[In].Parent;
       Outer != NoLoop && Kind != StreamKind::Indirect;
       Outer = Loops.Loops[Outer].Parent) {
    Evolution There = Values.evolution(First.Address, Outer);
    Found.OuterSteps.push_back({Outer, std::nullopt});
    if (!There.AtRunTime && !There.Irregular)
      Found.OuterSteps.back().Bytes = magnitude(There.Step);
    if (isStrided(Kind) && !Found.UnitIn &&
        streamKind(Accesses, There) == StreamKind::Unit)
      Found.UnitIn = Outer;
  }
  return Found;
}

/// Vector code may load whole vectors only to pick a few lanes from them. If
/// shuffles pass on less than is loaded, turns \p Unit into the strided stream
/// that the source has. Integers are left alone: narrowing them looks the same.
void findSkippedLanes(const Extents &Accesses, int64_t StepBytes,
                      const DependenceGraph &All, Stream &Unit) {
  const DependenceNode &First = *Accesses.begin()->second.First;
  auto Rearranges = [](const DependenceNode &Node) {
    return Node.Inst->Does == Operation::Shuffle ||
           (Node.Inst->Does == Operation::Select && !Node.Inst->Masked) ||
           (Node.Inst->Does == Operation::Move && !Node.Inst->stores());
  };
  std::vector<bool> Carries(All.size());
  std::map<uint32_t, unsigned> PassedBits;
  unsigned LaneBits = 0;
  for (auto [Index, Node] : enumerate(All)) {
    if (Node.Inst->loads() && Node.Address.Form == First.Address.Form &&
        !Node.usesStack() && Accesses.contains(Node.Address.Constant)) {
      if (!Node.Packed || !Rearranges(Node))
        return;
      Carries[Index] = true;
    }
    for (Input In : Node.Inputs) {
      if (In.By == Input::Way::Address || In.Distance || !Carries[In.From])
        continue;
      if (Rearranges(Node) && !Node.Inst->stores()) {
        Carries[Index] = true;
      } else if (!Node.Inst->Floating || Node.usesStack()) {
        return;
      } else {
        // One load may fill several registers.
        const Instruction &From = *All[In.From].Inst;
        unsigned Registers =
            From.loads() ? std::max(1, 8 * From.Memory->Bytes / From.Bits) : 1;
        PassedBits[In.From] =
            std::max(PassedBits[In.From], Registers * Node.Bits);
        LaneBits = Node.Inst->LaneBits;
      }
    }
  }
  int64_t Passed = 0;
  for (unsigned Bits : make_second_range(PassedBits))
    Passed += Bits / 8;
  if (!Passed || Passed >= StepBytes)
    return;
  Unit.Kind = StreamKind::Constant;
  Unit.Stores = false;
  Unit.ElementBytes = LaneBits / 8;
  Unit.StepBytes = StepBytes * Unit.ElementBytes / Passed;
}

/// The table of a `switch` is not the program's data.
SmallPtrSet<const DependenceNode *, 4>
jumpTableLoads(const DependenceGraph &All) {
  SmallPtrSet<const DependenceNode *, 4> Feeding;
  for (const DependenceNode &Node : reverse(All))
    if (Node.Inst->Goes == Flow::Jump ||
        (Feeding.contains(&Node) && !Node.Inst->loads()))
      for (Input In : Node.Inputs)
        if (In.By == Input::Way::Register && !In.Distance)
          Feeding.insert(&All[In.From]);
  return Feeding;
}

} // namespace

std::vector<Stream> findStreams(const DependenceGraph &All, const Nest &Loops,
                                LoopId In, InductionAnalysis &Values) {
  SmallPtrSet<const DependenceNode *, 4> ForJumps = jumpTableLoads(All);
  // A gather's vector index keeps it apart from other users of its base.
  MapVector<std::pair<uint32_t, const DependenceNode *>, Extents> ByBase;
  for (const DependenceNode &Node : All) {
    const Instruction &I = *Node.Inst;
    if (!(I.loads() || I.stores()) || Node.usesStack() ||
        I.Goes != Flow::Next || Node.ReadsConstant || ForJumps.contains(&Node))
      continue;
    Extent &Here = ByBase[{Node.Address.Form,
                           I.Memory->Index >= FirstVector ? &Node : nullptr}]
                       .try_emplace(Node.Address.Constant, Extent{0, &Node})
                       .first->second;
    Here.Bytes = std::max<int64_t>(Here.Bytes, I.Memory->Bytes);
    Here.Stores |= I.stores();
  }

  std::vector<Stream> Found;
  for (const Extents &Accesses : make_second_range(ByBase)) {
    Evolution AddressEvolution =
        Accesses.begin()->second.First->AddressEvolution;
    int64_t Step =
        AddressEvolution.AtRunTime ? 0 : magnitude(AddressEvolution.Step);
    facts::forEachStream(Accesses, Step, [&](const Extents &Together) {
      StreamKind Kind = streamKind(Together, AddressEvolution);
      Found.push_back(describe(Kind, Together, Loops, In, Values));
      if (Kind == StreamKind::Unit)
        findSkippedLanes(Together, Step, All, Found.back());
    });
  }
  return Found;
}

} // namespace loopreport::machine
