//===- Refund.h - The masked-off lanes of a tail-folded loop ----*- C++ -*-===//
//
// A tail-folded loop rounds its trip count up to whole vectors. The excess is a
// run-time value, which a pin in the loop's preheader keeps alive:
//
//     call i64 @llvm.annotation(i64 %excess, ptr null, ptr null, i32 <refund>)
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

  llvm::Value *excess() const { return Call->getArgOperand(0); }
  /// Index into Ledger::Refunds.
  size_t refund() const {
    return llvm::cast<llvm::ConstantInt>(Call->getArgOperand(3))
        ->getZExtValue();
  }

  static void insert(llvm::IRBuilder<> &Builder, llvm::Value *Excess,
                     size_t Refund) {
    auto *Null = llvm::ConstantPointerNull::get(Builder.getPtrTy());
    Builder.CreateIntrinsic(llvm::Intrinsic::annotation,
                            {Excess->getType(), Builder.getPtrTy()},
                            {Excess, Null, Null, Builder.getInt32(Refund)});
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
