//===- Mix.cpp - Counting a loop's instructions by class ------------------===//

#include "tools/machine/Mix.h"

#include "runtime/Format.h"
#include "tools/machine/Roles.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

constexpr uint16_t SmallestVectorBytes = 16;

void addAlignment(const DependenceNode &Node, InductionAnalysis &Values,
                  InstructionClasses &Found) {
  const MemoryOperand &At = *Node.Inst->Memory;
  if (At.Aligned || Node.usesStack() || !Node.Address.Form)
    return;
  std::optional<uint64_t> Granule = Values.granule(Node.Address);
  bool Known = Granule && *Granule % At.Bytes == 0;
  bool OnBoundary = Node.Address.Constant % At.Bytes == 0;
  if (!Known || !OnBoundary)
    Found.push_back(InstructionClass::UnalignedLoad);
  if (Known && !OnBoundary)
    Found.push_back(InstructionClass::MisalignedLoad);
}

void addAccesses(const DependenceNode &Node, InductionAnalysis &Values,
                 InstructionClasses &Found) {
  const Instruction &I = *Node.Inst;
  if (I.loads())
    Found.push_back(InstructionClass::Load);
  if (I.stores())
    Found.push_back(InstructionClass::Store);
  if (Node.usesStack() && I.loads())
    Found.push_back(InstructionClass::StackLoad);
  if (Node.usesStack() && I.stores())
    Found.push_back(InstructionClass::StackStore);
  if (I.loads() && I.Vector && I.Memory->Bytes >= SmallestVectorBytes) {
    Found.push_back(InstructionClass::VectorLoad);
    addAlignment(Node, Values, Found);
  }
}

std::optional<InstructionClass> classOfOperation(const Instruction &I) {
  using enum Operation;
  if (I.Goes != Flow::Next)
    return I.Goes == Flow::Call ? InstructionClass::Call
                                : InstructionClass::Branch;
  switch (I.Does) {
  case FpAdd:
    return InstructionClass::FpAdd;
  case FpMultiply:
    return InstructionClass::FpMultiply;
  case Fma:
    return InstructionClass::Fma;
  case FpDivide:
  case FpSquareRoot:
  case FpReciprocal:
    return InstructionClass::ExpensiveFp;
  case FpConversion:
    return InstructionClass::FpConversion;
  case IntegerDivide:
    return InstructionClass::IntegerDivide;
  case DotProduct:
    return InstructionClass::DotProduct;
  case Matrix:
    return InstructionClass::Matrix;
  case Shuffle:
    return InstructionClass::Shuffle;
  case Gather:
    return InstructionClass::Gather;
  case Scatter:
    return InstructionClass::Scatter;
  default:
    return std::nullopt;
  }
}

/// A bit for each vector register that an instruction names.
uint32_t vectorRegistersOf(const Instruction &I) {
  uint32_t Mask = 0;
  for (Reg Used : concat<const Reg>(I.Reads, I.Writes))
    if (Used >= FirstVector && Used < FirstVector + format::VectorRegisters)
      Mask |= 1U << (Used - FirstVector);
  return Mask;
}

} // namespace

InstructionClasses classesOf(const DependenceNode &Node, bool HasVectorData,
                             InductionAnalysis &Values) {
  const Instruction &I = *Node.Inst;
  InstructionClasses Found;
  addAccesses(Node, Values, Found);
  if (std::optional<InstructionClass> Own = classOfOperation(I))
    Found.push_back(*Own);
  if (Node.Packed && !I.Floating && Node.isArithmetic())
    Found.push_back(InstructionClass::PackedInteger);
  if (Node.Fusable)
    Found.push_back(InstructionClass::Fusable);
  if (I.Masked)
    Found.push_back(InstructionClass::Masked);
  if (isScalarInteger(Node, HasVectorData))
    Found.push_back(InstructionClass::ScalarInteger);
  return Found;
}

bool seemsAligned(const DependenceGraph &All) {
  auto Moves = make_filter_range(All, [](const DependenceNode &Node) {
    return Node.Serves == Role::Data && Node.Inst->Does == Operation::Move &&
           Node.Inst->Memory->Bytes >= SmallestVectorBytes;
  });
  return !Moves.empty() && all_of(Moves, [](const DependenceNode &Node) {
    return Node.Inst->Memory->Aligned;
  });
}

void countPacked(const DependenceGraph &All, Figures &Figures) {
  uint16_t Needs = 0;
  for (const DependenceNode &Node : All) {
    Needs = std::max(Needs, Node.Inst->NeedsBits);
    if (Node.Serves != Role::Data)
      continue;
    ++Figures.Packable;
    if (const Instruction &I = *Node.Inst;
        I.Does >= Operation::FpAdd && I.Does <= Operation::FpReciprocal &&
        (!Figures.FpLaneBits || I.LaneBits < Figures.FpLaneBits))
      Figures.FpLaneBits = I.LaneBits;
    Figures.BitsUsed += Node.Bits;
    if (Node.Packed) {
      ++Figures.Packed;
      Figures.WidestBits = std::max<uint32_t>(Figures.WidestBits, Node.Bits);
    }
  }
  Figures.Baseline = Needs == 128 && hasVectorData(All);
}

std::array<uint32_t, 4> fpRegistersOf(const DependenceGraph &All) {
  using enum Operation;
  std::array<uint32_t, format::LaneViews> Masks = {};
  // These may hold integers or parts of a number, which look subnormal.
  uint32_t Mixed = 0;
  for (const DependenceNode &Node : All) {
    const Instruction &I = *Node.Inst;
    if (I.Does >= FpAdd && I.Does <= FpSquareRoot && I.LaneBits >= 32)
      Masks[format::laneView(I.LaneBits, Node.Packed)] |= vectorRegistersOf(I);
    else if (I.Goes == Flow::Next &&
             !is_contained({Move, Zero, Nop, Shuffle, Select, Gather},
                           I.Does) &&
             !(I.Floating && is_contained({Compare, MinMax}, I.Does)))
      Mixed |= vectorRegistersOf(I);
  }
  auto &[Float, Floats, Double, Doubles] = Masks;
  Mixed |= (Float | Floats) & (Double | Doubles);
  Floats &= ~Float;
  Doubles &= ~Double;
  for (uint32_t &Mask : Masks)
    Mask &= ~Mixed;
  return Masks;
}

bool hasInvariantDivisor(const DependenceNode &Divide,
                         const DependenceGraph &All) {
  std::vector<bool> Invariant(All.size());
  auto IsInvariant = [&](Input In) -> bool { return Invariant[In.From]; };
  // The second pass finds a constant that is loaded again after a call.
  for (int Pass = 0; Pass < 2; ++Pass)
    for (auto [Index, Node] : enumerate(All))
      Invariant[Index] =
          Node.Inst->Goes == Flow::Next && all_of(Node.Inputs, IsInvariant);

  // A divide that also gives a remainder overwrites its dividend, and no other
  // register. One that does not names its divisor last, or loads it.
  const Instruction &I = *Divide.Inst;
  bool GivesRemainder = count_if(I.Writes, isGeneral) > 1;
  auto HoldsDivisor = [&](Reg Used) {
    return !I.loads() && is_contained(I.Reads, Used) &&
           (GivesRemainder ? !is_contained(I.Writes, Used)
                           : Used == I.Reads.back());
  };
  return all_of(Divide.Inputs, [&](Input In) {
    return IsInvariant(In) ||
           (In.By == Input::Way::Register &&
            none_of(All[In.From].Inst->Writes, HoldsDivisor));
  });
}

uint32_t lanesOf(const DependenceGraph &All) {
  // The bits of packed data less those of scalar data, in all and in
  // arithmetic.
  int64_t Lead = 0;
  int64_t ArithmeticLead = 0;
  // The best evidence of the lane width is floating-point arithmetic, then
  // integer arithmetic, then a move.
  std::pair<int, uint32_t> Most = {0, 1};
  for (const DependenceNode &Node : All) {
    if (Node.Serves != Role::Data || Node.ServesLane)
      continue;
    const Instruction &I = *Node.Inst;
    int64_t Bits = Node.Packed ? Node.Bits : -Node.Bits;
    Lead += Bits;
    ArithmeticLead += Node.isArithmetic() ? Bits : 0;
    bool Typed =
        Node.isArithmetic() && I.LaneBits && I.Does != Operation::Logic;
    int Rank = I.Does == Operation::DotProduct ? 3 : 1 + I.Floating;
    if (Node.Packed)
      Most = std::max(
          Most, {Typed ? Rank : 0, Node.Bits / (I.LaneBits ? I.LaneBits : 32)});
  }
  return Lead >= 0 || ArithmeticLead > 0 ? Most.second : 1;
}

} // namespace loopreport::machine
