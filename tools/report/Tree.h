//===- Tree.h - Loops under those that hold or call them --------*- C++ -*-===//
//
// Sampled loops stand where their stacks put them. The others stand once, under
// their parent in the source.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_TREE_H
#define LOOPREPORT_TOOLS_REPORT_TREE_H

#include "tools/report/Threads.h"

namespace loopreport::report {

std::vector<TreeNode> buildTree(const CallTree &Calls,
                                llvm::ArrayRef<Loop> Loops,
                                const Threads &Clock);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_TREE_H
