//===- Instrument.h - The last step: facts and counters ---------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_INSTRUMENT_H
#define LOOPREPORT_PASSES_INSTRUMENT_H

#include "passes/describe/Naming.h"
#include "passes/ledger/Ledger.h"

#include "llvm/IR/Module.h"

#include "llvm/IR/PassManager.h"

namespace loopreport {

struct InstrumentOptions {
  bool Counting = true;
  /// Such as "O2"; empty if the pipeline does not say.
  std::string OptLevel;
  /// Gets each function's facts as a line of JSON, if not null.
  llvm::raw_ostream *Listing = nullptr;
  /// Set in a link, to the files as the compiler found them.
  std::optional<ResolvedFiles> Compiled = std::nullopt;
};

/// Finishes with \p TheLedger: embeds the facts of every loop in \p M, adds the
/// counters, and takes the labels out.
/// \p Known is null outside a pass; no loop is then replayed.
void instrument(llvm::Module &M, Ledger &TheLedger,
                const InstrumentOptions &Options,
                llvm::FunctionAnalysisManager *Known);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_INSTRUMENT_H
