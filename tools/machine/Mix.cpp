//===- Mix.cpp - Counting a loop's instructions by class ------------------===//

#include "tools/machine/Mix.h"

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
