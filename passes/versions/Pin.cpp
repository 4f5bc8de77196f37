//===- Pin.cpp - A run-time value that a count depends on -----------------===//

#include "passes/versions/Pin.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace loopreport {

void insertPin(Ledger &TheLedger, Value *Held, Instruction *Before,
               PinnedEvents Meaning) {
  IRBuilder<> Builder(Before);
  auto *Null = ConstantPointerNull::get(Builder.getPtrTy());
  Builder.CreateIntrinsic(
      Intrinsic::annotation, {Held->getType(), Builder.getPtrTy()},
      {Held, Null, Null, Builder.getInt32(TheLedger.Pinned.size())});
  TheLedger.Pinned.push_back(std::move(Meaning));
}

std::vector<IntrinsicInst *> findPins(Function &F) {
  std::vector<IntrinsicInst *> Pins;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::annotation &&
        isa<ConstantPointerNull>(Call->getArgOperand(1)))
      Pins.push_back(Call);
  return Pins;
}

bool eraseUnknownPins(const Ledger &TheLedger, Function &F) {
  bool Erased = false;
  for (IntrinsicInst *Pin : findPins(F)) {
    const auto *Index = dyn_cast<ConstantInt>(Pin->getArgOperand(3));
    if (Index && Index->getZExtValue() < TheLedger.Pinned.size())
      continue;
    Pin->replaceAllUsesWith(Pin->getArgOperand(0));
    Pin->eraseFromParent();
    Erased = true;
  }
  return Erased;
}

const PinnedEvents &meaningOf(const Ledger &TheLedger,
                              const IntrinsicInst &Pin) {
  return TheLedger
      .Pinned[cast<ConstantInt>(Pin.getArgOperand(3))->getZExtValue()];
}

Value *emitTimes(const Ledger &TheLedger, IntrinsicInst &Pin) {
  const PinnedEvents &Meaning = meaningOf(TheLedger, Pin);
  IRBuilder<> Builder(&Pin);
  Value *Held =
      Builder.CreateZExtOrTrunc(Pin.getArgOperand(0), Builder.getInt64Ty());
  switch (Meaning.Times) {
  case PinnedEvents::Rule::IfTrue:
    return Held;
  case PinnedEvents::Rule::IfFalse:
    return Builder.CreateXor(Held, 1);
  case PinnedEvents::Rule::LessMaskedLanes:
    return Builder.CreateSub(
        Builder.CreateURem(Held, Builder.getInt64(Meaning.Step)),
        Builder.getInt64(Meaning.Step - 1));
  case PinnedEvents::Rule::RestOfScalable: {
    Value *Step = Builder.CreateElementCount(
        Builder.getInt64Ty(), ElementCount::getScalable(Meaning.Step));
    Value *Trips = Builder.CreateUDiv(
        Builder.CreateAdd(Held, Builder.CreateSub(Step, Builder.getInt64(1))),
        Step);
    return Builder.CreateSub(
        Held, Builder.CreateMul(Trips, Builder.getInt64(Meaning.Step)));
  }
  }
  llvm_unreachable("every rule is handled");
}

} // namespace loopreport
