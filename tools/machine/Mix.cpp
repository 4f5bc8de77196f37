//===- Mix.cpp - Counting a loop's instructions by class ------------------===//

#include "tools/machine/Mix.h"

#include "tools/machine/Roles.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

constexpr uint16_t SmallestVectorBytes = 16;

void addAlignment(const DependenceNode &Each, InductionAnalysis &Values,
                  InstructionClasses &Found) {
  const MemoryOperand &At = *Each.Is->Memory;
  if (At.Aligned || Each.usesStack() || !Each.Address.Form)
    return;
  std::optional<uint64_t> Granule = Values.granule(Each.Address);
  bool Known = Granule && *Granule % At.Bytes == 0;
  bool OnBoundary = Each.Address.Constant % At.Bytes == 0;
  if (!Known || !OnBoundary)
    Found.push_back(InstructionClass::UnalignedLoad);
  if (Known && !OnBoundary)
    Found.push_back(InstructionClass::MisalignedLoad);
}

void addAccesses(const DependenceNode &Each, InductionAnalysis &Values,
                 InstructionClasses &Found) {
  const Instruction &I = *Each.Is;
  if (I.loads())
    Found.push_back(InstructionClass::Load);
  if (I.stores())
    Found.push_back(InstructionClass::Store);
  if (Each.usesStack() && I.loads())
    Found.push_back(InstructionClass::StackLoad);
  if (Each.usesStack() && I.stores())
    Found.push_back(InstructionClass::StackStore);
  if (I.loads() && I.Vector && I.Memory->Bytes >= SmallestVectorBytes) {
    Found.push_back(InstructionClass::VectorLoad);
    addAlignment(Each, Values, Found);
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

} // namespace

InstructionClasses classesOf(const DependenceNode &Each, bool HasVectorData,
                             InductionAnalysis &Values) {
  const Instruction &I = *Each.Is;
  InstructionClasses Found;
  addAccesses(Each, Values, Found);
  if (std::optional<InstructionClass> Own = classOfOperation(I))
    Found.push_back(*Own);
  if (Each.Packed && !I.Floating && Each.isArithmetic())
    Found.push_back(InstructionClass::PackedInteger);
  if (Each.Fusable)
    Found.push_back(InstructionClass::Fusable);
  if (I.Masked)
    Found.push_back(InstructionClass::Masked);
  if (isScalarInteger(Each, HasVectorData))
    Found.push_back(InstructionClass::ScalarInteger);
  return Found;
}

bool seemsAligned(const DependenceGraph &All) {
  auto Moves = make_filter_range(All, [](const DependenceNode &Each) {
    return Each.Serves == Role::Data && Each.Is->Does == Operation::Move &&
           Each.Is->Memory->Bytes >= SmallestVectorBytes;
  });
  return !Moves.empty() && all_of(Moves, [](const DependenceNode &Each) {
    return Each.Is->Memory->Aligned;
  });
}

void countPacked(const DependenceGraph &All, Figures &Into) {
  uint16_t Needs = 0;
  for (const DependenceNode &Each : All) {
    Needs = std::max(Needs, Each.Is->NeedsBits);
    if (Each.Serves != Role::Data)
      continue;
    ++Into.Packable;
    if (const Instruction &I = *Each.Is;
        I.Does >= Operation::FpAdd && I.Does <= Operation::FpReciprocal &&
        (!Into.FpLaneBits || I.LaneBits < Into.FpLaneBits))
      Into.FpLaneBits = I.LaneBits;
    Into.BitsUsed += Each.Bits;
    if (Each.Packed) {
      ++Into.Packed;
      Into.WidestBits = std::max<uint32_t>(Into.WidestBits, Each.Bits);
    }
  }
  Into.Baseline = Needs == 128 && hasVectorData(All);
}

uint32_t lanesOf(const DependenceGraph &All) {
  // The bits of packed data less those of scalar data, in all and in
  // arithmetic.
  int64_t Lead = 0;
  int64_t ArithmeticLead = 0;
  // The best evidence of the lane width is floating-point arithmetic, then
  // integer arithmetic, then a move.
  std::pair<int, uint32_t> Most = {0, 1};
  for (const DependenceNode &Each : All) {
    if (Each.Serves != Role::Data || Each.ServesLane)
      continue;
    const Instruction &I = *Each.Is;
    int64_t Bits = Each.Packed ? Each.Bits : -Each.Bits;
    Lead += Bits;
    ArithmeticLead += Each.isArithmetic() ? Bits : 0;
    bool Typed =
        Each.isArithmetic() && I.LaneBits && I.Does != Operation::Logic;
    int Rank = I.Does == Operation::DotProduct ? 3 : 1 + I.Floating;
    if (Each.Packed)
      Most = std::max(
          Most, {Typed ? Rank : 0, Each.Bits / (I.LaneBits ? I.LaneBits : 32)});
  }
  return Lead >= 0 || ArithmeticLead > 0 ? Most.second : 1;
}

} // namespace loopreport::machine
