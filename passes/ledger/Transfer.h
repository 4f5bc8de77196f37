//===- Transfer.h - Carrying the ledger across a pass -----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_TRANSFER_H
#define LOOPREPORT_PASSES_LEDGER_TRANSFER_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassHabits.h"

namespace loopreport {

/// Gives each of \p Changed a new sheet, on which every path counts what the
/// same run counted on the old sheets. Where that cannot be done for an
/// account, it is put in doubt. Code that came from another function gets new
/// accounts.
void transfer(Ledger &Books, llvm::ArrayRef<llvm::Function *> Changed,
              const PassHabits &Habits);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_TRANSFER_H
