//===- Benchmarks.h - A benchmark run in words and tables -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_BENCHMARKS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_BENCHMARKS_H

#include "tools/bench/Assessment.h"
#include "tools/views/text/Layout.h"

namespace loopreport::views::text {

/// "commit 1a2b3c4d, 2026-01-31 12:00 UTC, on node7"
std::string originPhrase(const bench::Run &Run);

/// "Against main: 1 regressed, 11 same; geometric mean 0.981x", for each
/// baseline. Without any, how many ran and failed.
std::vector<std::string> outcomePhrases(const bench::Assessment &Assessment);

/// A sentence on a result that failed, changed or may have, and its causes.
struct Notice {
  stats::Verdict Verdict;
  /// See Judgement::word().
  llvm::StringRef Word;
  std::string Text;
  std::vector<std::string> Causes;
};

/// The worst first.
std::vector<Notice> noticesOf(const bench::Assessment &Assessment);

/// "memory: 0.981x against main"
std::string groupPhrase(const bench::Assessment &Assessment,
                        const bench::Group &Group);

Table benchmarkTable(const bench::Assessment &Assessment,
                     llvm::ArrayRef<size_t> Rows);

/// How to read that table.
std::string benchMethodPhrase(const bench::Assessment &Assessment);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_BENCHMARKS_H
