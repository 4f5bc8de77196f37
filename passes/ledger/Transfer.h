//===- Transfer.h - Carrying the ledger across a pass -----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_TRANSFER_H
#define LOOPREPORT_PASSES_LEDGER_TRANSFER_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassTraits.h"

namespace loopreport {

/// Gives each of \p Changed a new shadow CFG, on which every path counts what
/// the same run counted on the old shadow CFGs. Where that cannot be done for
/// an tracked loop, it is marked inexact. Code that came from another function
/// gets new tracked loops.
void transfer(Ledger &TheLedger, llvm::ArrayRef<llvm::Function *> Changed,
              const PassTraits &Traits);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_TRANSFER_H
