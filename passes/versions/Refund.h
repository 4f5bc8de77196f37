//===- Refund.h - The masked-off lanes of a tail-folded loop ----*- C++ -*-===//
//
// A tail-folded loop rounds its trip count up to whole vectors. The excess
// follows from the number of its last iteration, which a pin in its preheader
// keeps alive:
//
//     call i64 @llvm.annotation(i64 %last, ptr null, ptr null, i32 <refund>)
//
// The call costs nothing in LLVM's models, is added only after the vectorizer
// has run, and is taken out again with the labels.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_REFUND_H
#define LOOPREPORT_PASSES_VERSIONS_REFUND_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace loopreport {

struct RefundPin {
  llvm::IntrinsicInst *Call;

  /// Emits the number of masked-off iterations of a loop that steps by \p Step.
  llvm::Value *emitExcess(int64_t Step) const {
    llvm::IRBuilder<> Builder(Call);
    llvm::Value *Last =
        Builder.CreateZExtOrTrunc(Call->getArgOperand(0), Builder.getInt64Ty());
    return Builder.CreateSub(Builder.getInt64(Step - 1),
                             Builder.CreateURem(Last, Builder.getInt64(Step)));
  }

  /// Index into Ledger::Refunds.
  size_t refund() const {
    return llvm::cast<llvm::ConstantInt>(Call->getArgOperand(3))
        ->getZExtValue();
  }

  static void insert(llvm::IRBuilder<> &Builder, llvm::Value *Last,
                     size_t Refund) {
    auto *Null = llvm::ConstantPointerNull::get(Builder.getPtrTy());
    Builder.CreateIntrinsic(llvm::Intrinsic::annotation,
                            {Last->getType(), Builder.getPtrTy()},
                            {Last, Null, Null, Builder.getInt32(Refund)});
  }

  static std::vector<RefundPin> findIn(llvm::Function &F) {
    std::vector<RefundPin> Pins;
    for (llvm::Instruction &I : instructions(F))
      if (auto *Call = llvm::dyn_cast<llvm::IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == llvm::Intrinsic::annotation &&
          llvm::isa<llvm::ConstantPointerNull>(Call->getArgOperand(1)))
        Pins.push_back({Call});
    return Pins;
  }
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_REFUND_H
