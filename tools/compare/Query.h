//===- Query.h - The part of a Comparison that was asked for ----*- C++ -*-===//
//
// A row passes a filter if it does in any run.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_COMPARE_QUERY_H
#define LOOPREPORT_TOOLS_COMPARE_QUERY_H

#include "tools/compare/Comparison.h"
#include "tools/report/Query.h"

namespace loopreport::compare {

struct Selection {
  /// Loops or Functions.
  report::View Shown = report::View::Loops;
  /// Into the Comparison's lists.
  std::vector<uint32_t> Loops;
  std::vector<uint32_t> Functions;
  /// What passed the filters and fell to the limit.
  size_t MoreLoops = 0;
  size_t MoreFunctions = 0;
  /// Of those loops, the ones whose counts or code changed.
  size_t MoreThatChanged = 0;
  /// The first so many of the rows that are shown get a table of their own.
  size_t Described = 0;
  /// Whether the loops were asked for by name.
  bool InFull = false;
};

/// Fails if Asked.Loop names no loop of any run.
llvm::Expected<Selection> select(const Comparison &From,
                                 const report::Query &Asked);

/// For one run, the loops and functions that Chosen has, and all else.
report::Selection partOf(const Comparison &From, const Selection &Chosen,
                         size_t Run);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_QUERY_H
