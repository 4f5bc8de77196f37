//===- Roles.cpp - What each instruction of a loop is for -----------------===//

#include "tools/machine/Roles.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Operation;

bool accessesData(const DependenceNode &Each) {
  return (Each.Is->loads() || Each.Is->stores()) && !Each.usesStack() &&
         !Each.ReadsConstant;
}

Role vectorRole(const DependenceNode &Each) {
  switch (Each.Is->Does) {
  case Zero:
  case Other:
    return Role::Overhead;
  case Move:
    return accessesData(Each) ? Role::Data : Role::Overhead;
  case Shuffle:
    return accessesData(Each) ? Role::Data : Role::Shuffle;
  default:
    return Role::Data;
  }
}

/// Which integer nodes have a result that is stored, converted or accumulated.
std::vector<bool> findIntegerData(const DependenceGraph &All,
                                  ArrayRef<Indices> Cycles) {
  Indices Pending;
  for (auto [Index, Each] : enumerate(All))
    if (Each.Is->Vector || (Each.Is->stores() && !Each.usesStack()))
      Pending.push_back(Index);
  // An index that the loop advances now and then is in a cycle too.
  std::vector<bool> Addresses(All.size());
  for (const DependenceNode &Each : All)
    for (Input In : Each.Inputs)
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
          All[In.From].Is->Goes == Flow::Next)
        Pending.push_back(In.From);
  }
  return IsData;
}

Role generalRole(const DependenceNode &Each, bool IsData, bool InCycle) {
  const Instruction &I = *Each.Is;
  if (I.Goes != Flow::Next || I.Does == Pause)
    return Role::Control;
  if (accessesData(Each) &&
      (I.stores() || !Each.AddressEvolution.isInvariant()) && I.Does != Other)
    return Role::Data;
  if (I.Does == Move || I.Does == Zero || I.Does == Other)
    return Role::Overhead;
  if (IsData)
    return Role::Data;
  return I.Does == Compare || (InCycle && Each.Regular) ? Role::Control
                                                        : Role::Address;
}

/// Compilers negate, select and copy a scalar with a whole-register
/// instruction, so these are as wide as what feeds them.
void narrowToInputs(DependenceNode &Each, const DependenceGraph &All) {
  const Instruction &I = *Each.Is;
  if (!I.Vector || !I.Packed ||
      !(I.Does == Logic || I.Does == Select || (I.Does == Move && !I.Memory) ||
        Each.usesStack()))
    return;
  uint16_t Widest = 0;
  for (Input In : Each.Inputs) {
    const DependenceNode &From = All[In.From];
    // Invariants and constants may feed scalar and packed code alike.
    if (In.By == Input::Way::Address || !From.Is->Vector ||
        From.Is->Does == Zero || From.Is->Goes != Flow::Next ||
        (From.Is->Does == Move && From.Is->loads() &&
         (From.ReadsConstant ||
          (From.Packed && From.AddressEvolution.isInvariant()))))
      continue;
    if (From.Packed && !In.Distance)
      return;
    Widest = From.Packed ? Widest : std::max(Widest, From.Bits);
  }
  bool LoadsData = I.loads() && !Each.AddressEvolution.isInvariant();
  if (Widest && I.Bits == 128 && !LoadsData &&
      (I.Does == Move || I.Does == Logic || I.Does == Select)) {
    Each.Packed = false;
    Each.Bits = Widest;
  }
}

/// Two floats go through half of a register.
void narrowToHalf(DependenceNode &Each, const DependenceGraph &All) {
  const Instruction &I = *Each.Is;
  if (!Each.Packed || I.Bits != 128 || !I.Floating || I.LaneBits != 32 ||
      I.Memory ||
      !is_contained({FpAdd, FpMultiply, Fma, FpDivide, Move}, I.Does))
    return;
  auto IsHalf = [&](Input In) { return All[In.From].Bits == 64; };
  if (any_of(Each.Inputs, IsHalf) &&
      (I.Does != Move || All[Each.Inputs[0].From].Packed) &&
      all_of(Each.Inputs, [&](Input In) { return IsHalf(In) || In.Distance; }))
    Each.Bits = 64;
}

/// A shuffle that loads or stores moves only as much as its memory operand.
void narrowToMemory(DependenceNode &Each) {
  const Instruction &I = *Each.Is;
  if (I.Does != Shuffle || !I.Memory)
    return;
  Each.Bits = 8 * I.Memory->Bytes;
  Each.Packed = Each.Bits >= 128;
}

void findLaneMoves(DependenceGraph &All) {
  std::vector<bool> Used(All.size());
  std::vector<bool> UsedAsScalar(All.size());
  for (const DependenceNode &User : All)
    for (Input In : User.Inputs) {
      Used[In.From] = true;
      if (In.By != Input::Way::Address && User.Is->Does != Shuffle &&
          User.Serves != Role::Address)
        UsedAsScalar[In.From] = true;
    }
  for (auto [Index, Each] : enumerate(All)) {
    const Instruction &I = *Each.Is;
    bool Extracted =
        I.stores() && any_of(Each.Inputs, [&](Input In) {
          return In.By == Input::Way::Register && All[In.From].Packed;
        });
    Each.ServesLane = !Each.Packed &&
                      (I.Does == Shuffle ||
                       (I.Does == Move &&
                        (Extracted || (Used[Index] && !UsedAsScalar[Index]))));
  }
}

void findFusable(DependenceGraph &All) {
  std::vector<uint32_t> Users(All.size());
  for (const DependenceNode &Each : All)
    for (Input In : Each.Inputs)
      ++Users[In.From];
  for (DependenceNode &Each : All)
    Each.Fusable = Each.Is->Does == FpAdd && any_of(Each.Inputs, [&](Input In) {
                     const DependenceNode &From = All[In.From];
                     return From.Is->Does == FpMultiply &&
                            Users[In.From] == 1 && !In.Distance &&
                            From.Bits == Each.Bits;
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
  for (auto [Index, Each] : enumerate(All)) {
    Each.Serves = Each.Is->Vector
                      ? vectorRole(Each)
                      : generalRole(Each, IsData[Index], InCycle[Index]);
    narrowToInputs(Each, All);
    narrowToHalf(Each, All);
    narrowToMemory(Each);
  }
  findLaneMoves(All);
  findFusable(All);
}

bool hasVectorData(const DependenceGraph &All) {
  return any_of(All, [](const DependenceNode &Each) {
    return Each.Is->Vector && Each.Serves == Role::Data;
  });
}

bool isScalarInteger(const DependenceNode &Each, bool HasVectorData) {
  if (Each.Is->Vector || Each.Serves == Role::Control || Each.Is->Does == Other)
    return false;
  return Each.Serves != Role::Data || (HasVectorData && Each.isArithmetic());
}

} // namespace loopreport::machine
