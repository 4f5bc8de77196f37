//===- Describe.h - The facts and counters of one function ------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_DESCRIBE_H
#define LOOPREPORT_PASSES_DESCRIBE_DESCRIBE_H

#include "passes/counters/Hazards.h"
#include "passes/describe/Naming.h"
#include "passes/ledger/Ledger.h"

namespace loopreport {

struct Description {
  facts::Function Facts;
  /// Null if the function has no counters.
  llvm::GlobalVariable *Counters = nullptr;

  /// An IR loop, with indices into Facts.Loops and that one's versions.
  struct Cycle {
    llvm::BasicBlock *Header;
    size_t Loop;
    size_t Version;
  };
  std::vector<Cycle> Cycles;
};

/// Tags the finished code of \p F, which must have a FunctionState, and adds
/// counters to it unless \p WhyUncounted gives a reason not to.
Description describe(Ledger &TheLedger, llvm::Function &F, Naming &Names,
                     const Hazards &Risks, llvm::StringRef WhyUncounted);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_DESCRIBE_H
