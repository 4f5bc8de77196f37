//===- Query.h - The part of a Report that was asked for --------*- C++ -*-===//
//
// Filters, order and limits are applied here, once for every format.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_QUERY_H
#define LOOPREPORT_TOOLS_REPORT_QUERY_H

#include "tools/profile/RunRecord.h"
#include "tools/report/Report.h"

namespace loopreport::report {

enum class View : uint8_t {
  Loops,
  Tree,
  Functions,
  Callers,
  Threads,
  Ranks,
  Roofline
};

enum class SortKey : uint8_t {
  Time,
  Self,
  Total,
  Calls,
  Entries,
  Iterations,
  Flops,
  Bytes,
  GFlops,
  Location
};

struct Query {
  View Shown = View::Loops;
  SortKey Sort = SortKey::Time;
  std::optional<size_t> Top;
  /// Without Top, keep to what fills a screen or two.
  bool Concise = false;
  /// Describe no loop beyond its row in the table.
  bool Brief = false;
  /// FILE:LINE, FILE:LINE:COLUMN, FUNCTION#ORDINAL, MODULE+OFFSET or an id.
  std::optional<std::string> Loop;

  /// Parts of names; an empty one matches all.
  std::string Function;
  std::string File;
  std::string Module;
  Figure MinCoveragePct;
  bool Innermost = false;
  bool NotVectorized = false;
  /// The run's config, which may leave out more.
  profile::RunRecord Config;
};

/// Indices into the Report's lists, in the order to show them.
struct Selection {
  View Shown = View::Loops;
  std::vector<uint32_t> Loops;
  std::vector<uint32_t> Functions;
  std::vector<uint32_t> Tree;
  /// Into the threads or the ranks, whichever is shown.
  std::vector<uint32_t> Workers;
  /// How many of Loops, from the first, are described with their source.
  size_t Described = 0;
  /// The functions whose bodies are described, and whether in full.
  std::vector<uint32_t> Bodies;
  bool BodiesInFull = false;
  /// Whether the loops were asked for by name, and so are described in full.
  bool InFull = false;
  /// Whether it describes loops, and no filter names a part of the program.
  bool ShowsWholeRun = false;
  /// The report's leads that are about Loops and Bodies.
  std::vector<Lead> Leads;

  /// How many passed the query's own filters, but not the config's.
  size_t HiddenLoops = 0;
  size_t HiddenFunctions = 0;
  /// How many passed the filters, but were cut by the limit.
  size_t MoreLoops = 0;
  size_t MoreThatNeverRan = 0;
  Figure MoreLoopsPct;
  size_t MoreFunctions = 0;
  size_t MoreNodes = 0;
};

/// Fails if Query.Loop names no loop.
llvm::Expected<Selection> select(const Report &From, const Query &Query);

/// `file.c:12`; `function#2` without debug information; `app+0x1a40` without
/// symbols. Query::Loop takes it.
std::string label(const Loop &Loop);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_QUERY_H
