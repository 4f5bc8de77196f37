//===- LibraryCalls.h - Loops that became memset or memcpy ------*- C++ -*-===//
//
// The length of such a call is the loop's trips times the bytes that each
// stored. So the call can count for the loop, as long as it stays as it was
// made. It is marked with metadata, which no pass copies to a call that it
// builds anew, and it has a TrackedLoop, whose events say where it ought to be.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_LIBRARYCALLS_H
#define LOOPREPORT_PASSES_LEDGER_LIBRARYCALLS_H

#include "passes/ledger/Ledger.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

namespace loopreport {

/// A call that does what a loop's stores did.
struct Idiom {
  llvm::WeakVH Header;
  llvm::WeakVH Call;
  uint64_t BytesPerTrip = 0;
};

/// Compares a loop before and after LoopIdiomRecognize, to find the call that
/// replaced its stores. Construct it before the pass, and call result() after.
class IdiomObserver {
public:
  explicit IdiomObserver(const llvm::Loop &L);
  std::optional<Idiom> result() const;

private:
  struct Store {
    llvm::WeakVH Instruction;
    const llvm::DILocation *Where;
    uint64_t Bytes;
  };

  llvm::BasicBlock *Header;
  llvm::BasicBlock *Preheader;
  llvm::SmallVector<Store> Stores;
  llvm::SmallPtrSet<const llvm::Instruction *, 2> EarlierCalls;
};

/// Starts to track the call of \p Idiom, which replaced a loop whose trips each
/// had the events \p Trip.
TrackedId trackCall(Ledger &TheLedger, const Idiom &Idiom, const Events &Trip);

/// Records the constant length of each marked call in \p F. Call this before
/// dead-store elimination, which may shorten such a call in place.
void rememberLengths(llvm::Function &F);
/// The length of \p Call before dead-store elimination shortened it.
llvm::Value *lengthAsMade(const llvm::MemIntrinsic &Call);

using CountingCalls = std::vector<std::pair<llvm::MemIntrinsic *, TrackedId>>;

/// Returns each counting call that is where the ledger expects it. If one is
/// not, its source loops become inexact. No instruction may have changed since
/// \p CFG was built.
CountingCalls findCountingCalls(Ledger &TheLedger, ShadowCFG &CFG);

inline constexpr llvm::StringLiteral WhyRemoved =
    "the optimizer removed it, or replaced it by a formula or a library call";

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_LIBRARYCALLS_H
