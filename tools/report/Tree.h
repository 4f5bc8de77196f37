//===- Tree.h - Loops under those that hold or call them --------*- C++ -*-===//
//
// Sampled loops stand where their stacks put them. The others stand once, under
// their parent in the source.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_TREE_H
#define LOOPREPORT_TOOLS_REPORT_TREE_H

#include "tools/report/Attribution.h"

namespace loopreport::report {

/// Loops is the report's list, and Rank gives each row's index in it.
std::vector<TreeNode> buildTree(std::vector<Context> Contexts,
                                llvm::ArrayRef<Loop> Loops,
                                llvm::ArrayRef<uint32_t> Rank,
                                const Threads &Clock);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_TREE_H
