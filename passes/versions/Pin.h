//===- Pin.h - A run-time value that a count depends on ---------*- C++ -*-===//
//
// Some events happen as often as a value says, rather than as often as a place
// runs. A pin keeps that value alive until the counters go in:
//
//     call i64 @llvm.annotation(i64 %value, ptr null, ptr null, i32 <index>)
//
// The call costs nothing in LLVM's models, is added only after the vectorizer
// has run, and is taken out again with the labels.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_PIN_H
#define LOOPREPORT_PASSES_VERSIONS_PIN_H

#include "passes/ledger/Ledger.h"

#include "llvm/IR/IntrinsicInst.h"

namespace loopreport {

enum class Pinning : uint8_t {
  /// Nothing will be counted.
  Needless,
  Allowed,
  /// The link will optimize the code again, and a pin would sway that.
  Forbidden,
};

/// Pins \p Held, an integer, before \p Before.
void insertPin(Ledger &TheLedger, llvm::Value *Held, llvm::Instruction *Before,
               PinnedEvents Meaning);

std::vector<llvm::IntrinsicInst *> findPins(llvm::Function &F);

/// Erases the calls in \p F that look like pins but do not name one, as when a
/// pass has merged two. Returns whether there were any.
bool eraseUnknownPins(const Ledger &TheLedger, llvm::Function &F);

const PinnedEvents &meaningOf(const Ledger &TheLedger,
                              const llvm::IntrinsicInst &Pin);

/// Emits how often the events of \p Pin happen there, as an i64.
llvm::Value *emitTimes(const Ledger &TheLedger, llvm::IntrinsicInst &Pin);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_PIN_H
