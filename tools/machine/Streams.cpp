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
  SmallVector<const Instruction *, 2> Instructions = {};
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

Stream describe(StreamKind Kind, const Extents &Accesses,
                const LoopInFunction &Loop) {
  const Extent &Lowest = Accesses.begin()->second;
  const DependenceNode &First = *Lowest.First;
  Stream Found;
  Found.Kind = Kind;
  Found.Where = {{}, First.Inst->Address, Loop.Set.mnemonic(*First.Inst)};
  SmallVector<const Instruction *> Members;
  for (const Extent &Here : make_second_range(Accesses))
    append_range(Members, Here.Instructions);
  std::ranges::sort(Members, {}, &Instruction::Address);
  for (const Instruction *Member : Members) {
    Found.Instructions.push_back(Member->Address);
    Found.Sites.push_back(
        {{}, Member->stores(), Member->Does != Operation::Move});
  }
  Found.Pointers = Loop.Values.pointersTo(First.Address);
  if (!First.AddressEvolution.AtRunTime && !First.AddressEvolution.Irregular)
    Found.TripBytes = First.AddressEvolution.Step;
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
  ArrayRef<Cycle> Loops = Loop.Loops.Loops;
  for (LoopId Outer = Loops[Loop.In].Parent;
       Outer != NoLoop && Kind != StreamKind::Indirect;
       Outer = Loops[Outer].Parent) {
    Evolution There = Loop.Values.evolution(First.Address, Outer);
    uint64_t Header = Loops[Outer].address(Loop.Function);
    Found.OuterSteps.push_back({Header, std::nullopt});
    if (!There.AtRunTime && !There.Irregular)
      Found.OuterSteps.back().Bytes = magnitude(There.Step);
    if (isStrided(Kind) && !Found.UnitIn &&
        streamKind(Accesses, There) == StreamKind::Unit)
      Found.UnitIn = Header;
  }
  return Found;
}

/// The global that \p Accesses are in, if their address holds no pointer.
std::optional<Global> globalOf(const Extents &Accesses, bool IndexStartsAtZero,
                               const LoopInFunction &Loop) {
  const DependenceNode &First = *Accesses.begin()->second.First;
  if (IndexStartsAtZero && First.Inst->Memory->Index < FirstVector) {
    // The first trip may skip the access, as in `if (i > 0) x = a[i - 1]`, so
    // the second trip must agree.
    uint64_t Second = First.Address.Constant;
    for (LoopId In = Loop.In; In != NoLoop; In = Loop.Loops.Loops[In].Parent)
      Second += Loop.Values.evolution(First.Address, In).Step;
    if (std::optional<Global> Found =
            Loop.Module.globalAround(First.Address.Constant);
        Found && Found == Loop.Module.globalAround(Second))
      return Found;
  }
  // The constant part of `a[i - 1]` lies in the variable before `a`, so only
  // the very start of a variable counts.
  for (uint64_t Offset : make_first_range(Accesses))
    if (std::optional<Global> Found = Loop.Module.globalAround(Offset);
        Found && Found->Address == Offset)
      return Found;
  return std::nullopt;
}

/// The number of each object of a loop, by its pointer or its global.
using ObjectNumbers = std::map<std::pair<Value, uint64_t>, uint32_t>;

void findObject(const Extents &Accesses, const LoopInFunction &Loop,
                ObjectNumbers &Numbers, Stream &Found) {
  const DependenceNode &First = *Accesses.begin()->second.First;
  AddressParts Parts = Loop.Values.split(First.Address, Loop.In);
  // A thread-local address is an offset from the thread's own storage.
  if (Parts.PointerVaries || First.Inst->Memory->ThreadLocal)
    return;
  if (std::optional<Global> Variable =
          Parts.Pointer.Form
              ? Loop.Module.globalInSlot(
                    Loop.Values.slotOrConstant(Parts.Pointer))
              : globalOf(Accesses, Parts.IndexStartsAtZero, Loop)) {
    Found.ObjectName = std::move(Variable->Name);
    Found.ObjectAddress = Variable->Address;
  } else if (!Parts.Pointer.Form ||
             Loop.Module.globalAround(First.Address.Constant)) {
    // What looks like a pointer may be an offset into that global.
    return;
  }
  Found.Object =
      Numbers
          .try_emplace({Parts.Pointer, Found.ObjectAddress}, Numbers.size() + 1)
          .first->second;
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

std::vector<Stream> findStreams(const DependenceGraph &All,
                                const LoopInFunction &Loop) {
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
    Here.Instructions.push_back(&I);
  }

  std::vector<Stream> Found;
  ObjectNumbers Numbers;
  for (const Extents &Accesses : make_second_range(ByBase)) {
    Evolution AddressEvolution =
        Accesses.begin()->second.First->AddressEvolution;
    int64_t Step =
        AddressEvolution.AtRunTime ? 0 : magnitude(AddressEvolution.Step);
    facts::forEachStream(Accesses, Step, [&](const Extents &Together) {
      StreamKind Kind = streamKind(Together, AddressEvolution);
      Found.push_back(describe(Kind, Together, Loop));
      findObject(Together, Loop, Numbers, Found.back());
      if (Kind == StreamKind::Unit)
        findSkippedLanes(Together, Step, All, Found.back());
    });
  }
  return Found;
}

} // namespace loopreport::machine
