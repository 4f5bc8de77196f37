//===- Roles.cpp - What each instruction of a loop is for -----------------===//

#include "tools/machine/Roles.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Operation;

bool accessesData(const DependenceNode &Node) {
  return (Node.Inst->loads() || Node.Inst->stores()) && !Node.usesStack() &&
         !Node.ReadsConstant;
}

Role vectorRole(const DependenceNode &Node) {
  switch (Node.Inst->Does) {
  case Zero:
  case Other:
    return Role::Overhead;
  case Move:
    return accessesData(Node) ? Role::Data : Role::Overhead;
  case Shuffle:
    return accessesData(Node) ? Role::Data : Role::Shuffle;
  default:
    return Role::Data;
  }
}

/// Which integer nodes have a result that is stored, converted or accumulated.
std::vector<bool> findIntegerData(const DependenceGraph &All,
                                  ArrayRef<Indices> Cycles) {
  Indices Pending;
  for (auto [Index, Node] : enumerate(All))
    if (Node.Inst->Vector || (Node.Inst->stores() && !Node.usesStack()))
      Pending.push_back(Index);
  // An index that the loop advances now and then is in a cycle too.
  std::vector<bool> Addresses(All.size());
  for (const DependenceNode &Node : All)
    for (Input In : Node.Inputs)
      Addresses[In.From] = Addresses[In.From] || In.By == Input::Way::Address;
  for (const Indices &Cycle : Cycles)
    if (none_of(Cycle, [&](uint32_t Index) {
          return All[Index].Regular || Addresses[Index];
        }))
      append_range(Pending, Cycle);

  std::vector<bool> IsData(All.size());
  while (!Pending.empty()) {
    uint32_t Index = Pending.pop_back_val();
    if (IsData[Index])
      continue;
    IsData[Index] = true;
    for (Input In : All[Index].Inputs)
      if (In.By != Input::Way::Address && !All[In.From].Regular &&
          All[In.From].Inst->Goes == Flow::Next)
        Pending.push_back(In.From);
  }
  return IsData;
}

Role generalRole(const DependenceNode &Node, bool IsData, bool InCycle) {
  const Instruction &I = *Node.Inst;
  if (I.Goes != Flow::Next || I.Does == Pause)
    return Role::Control;
  if (accessesData(Node) &&
      (I.stores() || !Node.AddressEvolution.isInvariant()) && I.Does != Other)
    return Role::Data;
  if (I.Does == Move || I.Does == Zero || I.Does == Other)
    return Role::Overhead;
  if (IsData)
    return Role::Data;
  return I.Does == Compare || (InCycle && Node.Regular) ? Role::Control
                                                        : Role::Address;
}

/// Compilers negate, select and copy a scalar with a whole-register
/// instruction, so these are as wide as what feeds them.
void narrowToInputs(DependenceNode &Node, const DependenceGraph &All) {
  const Instruction &I = *Node.Inst;
  if (!I.Vector || !I.Packed ||
      !(I.Does == Logic || I.Does == Select || (I.Does == Move && !I.Memory) ||
        Node.usesStack()))
    return;
  uint16_t Widest = 0;
  for (Input In : Node.Inputs) {
    const DependenceNode &From = All[In.From];
    // Invariants and constants may feed scalar and packed code alike.
    if (In.By == Input::Way::Address || !From.Inst->Vector ||
        From.Inst->Does == Zero || From.Inst->Goes != Flow::Next ||
        (From.Inst->Does == Move && From.Inst->loads() &&
         (From.ReadsConstant ||
          (From.Packed && From.AddressEvolution.isInvariant()))))
      continue;
    if (From.Packed && !In.Distance)
      return;
    Widest = From.Packed ? Widest : std::max(Widest, From.Bits);
  }
  bool LoadsData = I.loads() && !Node.AddressEvolution.isInvariant();
  if (Widest && I.Bits == 128 && !LoadsData &&
      (I.Does == Move || I.Does == Logic || I.Does == Select)) {
    Node.Packed = false;
    Node.Bits = Widest;
  }
}

/// Two floats go through half of a register.
void narrowToHalf(DependenceNode &Node, const DependenceGraph &All) {
  const Instruction &I = *Node.Inst;
  if (!Node.Packed || I.Bits != 128 || !I.Floating || I.LaneBits != 32 ||
      I.Memory ||
      !is_contained({FpAdd, FpMultiply, Fma, FpDivide, Move}, I.Does))
    return;
  auto IsHalf = [&](Input Input) { return All[Input.From].Bits == 64; };
  if (any_of(Node.Inputs, IsHalf) &&
      (I.Does != Move || All[Node.Inputs[0].From].Packed) &&
      all_of(Node.Inputs,
             [&](Input Input) { return IsHalf(Input) || Input.Distance; }))
    Node.Bits = 64;
}

/// A shuffle that loads or stores moves only as much as its memory operand.
void narrowToMemory(DependenceNode &Node) {
  const Instruction &I = *Node.Inst;
  if (I.Does != Shuffle || !I.Memory)
    return;
  Node.Bits = 8 * I.Memory->Bytes;
  Node.Packed = Node.Bits >= 128;
}

void findLaneMoves(DependenceGraph &All) {
  std::vector<bool> Used(All.size());
  std::vector<bool> UsedAsScalar(All.size());
  for (const DependenceNode &User : All)
    for (Input In : User.Inputs) {
      Used[In.From] = true;
      if (In.By != Input::Way::Address && User.Inst->Does != Shuffle &&
          User.Serves != Role::Address)
        UsedAsScalar[In.From] = true;
    }
  for (auto [Index, Node] : enumerate(All)) {
    const Instruction &I = *Node.Inst;
    bool Extracted =
        I.stores() && any_of(Node.Inputs, [&](Input In) {
          return In.By == Input::Way::Register && All[In.From].Packed;
        });
    Node.ServesLane = !Node.Packed &&
                      (I.Does == Shuffle ||
                       (I.Does == Move &&
                        (Extracted || (Used[Index] && !UsedAsScalar[Index]))));
  }
}

void findFusable(DependenceGraph &All) {
  std::vector<uint32_t> Users(All.size());
  for (const DependenceNode &Node : All)
    for (Input Input : Node.Inputs)
      ++Users[Input.From];
  for (DependenceNode &Node : All)
    Node.Fusable =
        Node.Inst->Does == FpAdd && any_of(Node.Inputs, [&](Input Input) {
          const DependenceNode &From = All[Input.From];
          return From.Inst->Does == FpMultiply && Users[Input.From] == 1 &&
                 !Input.Distance && From.Bits == Node.Bits;
        });
}

} // namespace

void assignRoles(DependenceGraph &All) {
  std::vector<Indices> Cycles = cyclesOf(All);
  std::vector<bool> IsData = findIntegerData(All, Cycles);
  std::vector<bool> InCycle(All.size());
  for (const Indices &Cycle : Cycles)
    for (uint32_t Index : Cycle)
      InCycle[Index] = true;
  for (auto [Index, Node] : enumerate(All)) {
    Node.Serves = Node.Inst->Vector
                      ? vectorRole(Node)
                      : generalRole(Node, IsData[Index], InCycle[Index]);
    narrowToInputs(Node, All);
    narrowToHalf(Node, All);
    narrowToMemory(Node);
  }
  findLaneMoves(All);
  findFusable(All);
}

bool hasVectorData(const DependenceGraph &All) {
  return any_of(All, [](const DependenceNode &Node) {
    return Node.Inst->Vector && Node.Serves == Role::Data;
  });
}

bool isScalarInteger(const DependenceNode &Node, bool HasVectorData) {
  if (Node.Inst->Vector || Node.Serves == Role::Control ||
      Node.Inst->Does == Other)
    return false;
  return Node.Serves != Role::Data || (HasVectorData && Node.isArithmetic());
}

} // namespace loopreport::machine
