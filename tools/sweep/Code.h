//===- Code.h - What a point's instructions say -----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_CODE_H
#define LOOPREPORT_TOOLS_SWEEP_CODE_H

#include "tools/machine/Costs.h"
#include "tools/sweep/Spec.h"
#include "tools/sweep/Store.h"

namespace loopreport::sweep {

/// MARTA's names, though the model is the report's own.
inline constexpr llvm::StringLiteral ModelColumns[] = {
    "llvm-mca_IPC", "llvm-mca_CyclesPerIteration", "llvm-mca_uOpsPerCycle",
    "llvm-mca_BlockRThroughput"};

class CodeReader {
public:
  explicit CodeReader(const Compilation &Asked);

  /// Fills in what it can, and fails with the reason for the rest.
  llvm::Error read(llvm::StringRef Program, Record &Record);

private:
  const Compilation &Asked;
  std::unique_ptr<machine::Isa> Set;
  std::optional<machine::Costs> Cpu;
};

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_CODE_H
