//===- Opaque.cpp - Values that the back end cannot see through -----------===//

#include "passes/requests/Opaque.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace loopreport {

Value *Opaque::passRegister(Value *V, bool Returns) {
  Type *Held = V->getType();
  Triple Target(Builder.GetInsertBlock()->getModule()->getTargetTriple());
  std::string Bank = Held->isIntOrPtrTy() ? "r" : Target.isX86() ? "v" : "w";
  return Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Returns ? Held : Builder.getVoidTy(),
                                       {Held}, /*isVarArg=*/false),
                     "", Returns ? "=" + Bank + ",0" : Bank,
                     /*hasSideEffects=*/true),
      {V});
}

Value *Opaque::passVector(Value *V, bool Returns) {
  constexpr uint64_t SmallestBits = 128;
  auto *Whole = cast<FixedVectorType>(V->getType());
  unsigned Lanes = Whole->getNumElements();
  unsigned LaneBits = Whole->getScalarSizeInBits();
  unsigned Bits = std::clamp<uint64_t>(PowerOf2Ceil(Lanes * LaneBits),
                                       SmallestBits, VectorBits);
  unsigned PerPiece = Bits / LaneBits;
  Type *Register = FixedVectorType::get(Builder.getFloatTy(), Bits / 32);
  SmallVector<Value *> Pieces;
  for (unsigned First = 0; First < Lanes; First += PerPiece) {
    unsigned Used = std::min(PerPiece, Lanes - First);
    Value *Piece = Builder.CreateShuffleVector(
        V, createSequentialMask(First, Used, PerPiece - Used));
    Value *Passed =
        passRegister(Builder.CreateBitCast(Piece, Register), Returns);
    if (Returns)
      Pieces.push_back(Builder.CreateBitCast(Passed, Piece->getType()));
  }
  if (!Returns)
    return nullptr;
  return Builder.CreateShuffleVector(
      Pieces.size() == 1 ? Pieces.front() : concatenateVectors(Builder, Pieces),
      createSequentialMask(0, Lanes, 0));
}

Value *Opaque::passThrough(Value *V, bool Returns) {
  Type *Whole = V->getType();
  Type *Lane = Whole->getScalarType();
  // A type that fits no register is cast to one that does.
  auto As = [&](Type *Other, Instruction::CastOps There,
                Instruction::CastOps Back) -> Value * {
    Value *Passed = passThrough(
        Builder.CreateCast(There, V, Whole->getWithNewType(Other)), Returns);
    return Returns ? Builder.CreateCast(Back, Passed, Whole) : nullptr;
  };
  if (Lane->isPointerTy() && Whole->isVectorTy())
    return As(Builder.getInt64Ty(), Instruction::PtrToInt,
              Instruction::IntToPtr);
  if (Lane->is16bitFPTy())
    return As(Builder.getInt16Ty(), Instruction::BitCast, Instruction::BitCast);
  if (unsigned Bits = Lane->getScalarSizeInBits();
      Lane->isIntegerTy() && (Bits < 8 || !isPowerOf2_32(Bits)))
    return As(Bits < 32 ? Builder.getInt32Ty() : Builder.getInt64Ty(),
              Instruction::SExt, Instruction::Trunc);
  return Whole->isVectorTy() ? passVector(V, Returns)
                             : passRegister(V, Returns);
}

} // namespace loopreport
