//===- Flame.h - Functions and loops under their callers --------*- C++ -*-===//
//
// The call tree without its instructions, so that all the calls of one function
// from one frame are one node.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_FLAME_H
#define LOOPREPORT_TOOLS_REPORT_FLAME_H

#include "tools/report/CallTree.h"

namespace loopreport::report {

struct FlameNode {
  /// As in ContextNode. It is never the root or an instruction.
  ContextKind Kind = ContextKind::Function;
  uint32_t Index = 0;
  uint32_t Depth = 0;
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0;
};

/// In preorder, the hottest sibling first. Nodes with less than 0.01% of the
/// time are left out.
std::vector<FlameNode> flameGraph(const CallTree &Calls);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_FLAME_H
