//===- Cycles.h - The ledger's view of IR loops -----------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_CYCLES_H
#define LOOPREPORT_PASSES_LEDGER_CYCLES_H

#include "passes/ledger/Ledger.h"

#include "llvm/Analysis/LoopInfo.h"

#include <set>

namespace loopreport {

/// The events of one trip around \p L. An account is in doubt unless all trips
/// count the same, the last one too.
Events oneTrip(const Sheet &S, const llvm::Loop &L);

/// The accounts that iterate in \p L.
std::set<AccountId> accountsIn(const Sheet &S, const llvm::Loop &L);

/// Says which source loop each IR loop is: the outermost that iterates in it
/// without starting in it.
class LoopOwners {
public:
  LoopOwners(const Ledger &Books, const Sheet &S, const llvm::LoopInfo &LI);

  std::optional<AccountId> owner(const llvm::Loop *L) const;

  /// The outermost IR loop of account \p Id that holds or borders on \p Where.
  llvm::Loop *loopAt(Sheet::Place Where, AccountId Id) const;

private:
  const Sheet &S;
  const llvm::LoopInfo &LI;
  llvm::DenseMap<const llvm::Loop *, AccountId> Owners;
};

/// Whether \p Where can be reached again without account \p Id starting anew.
bool repeatsWithinEntry(const Sheet &S, Sheet::Place Where, AccountId Id);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_CYCLES_H
