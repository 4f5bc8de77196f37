//===- HotLoop.h - The columns on a point's hottest loop --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_HOTLOOP_H
#define LOOPREPORT_TOOLS_SWEEP_HOTLOOP_H

#include "tools/sweep/Table.h"

#include "llvm/Support/Error.h"

namespace loopreport::sweep {

inline constexpr llvm::StringLiteral HotLoopColumns[] = {
    "hot_loop", "vector_ratio_pct", "gflops", "findings"};

/// Those cells, from the profile in \p Directory.
llvm::Expected<Cells> describeHotLoop(llvm::StringRef Directory);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_HOTLOOP_H
