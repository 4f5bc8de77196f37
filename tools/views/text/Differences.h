//===- Differences.h - The parts of a comparison ----------------*- C++ -*-===//
//
// Text and Markdown lay out the same phrases and tables.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_DIFFERENCES_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_DIFFERENCES_H

#include "tools/compare/Query.h"
#include "tools/views/text/Layout.h"

namespace loopreport::views::text {

/// A label, and the text beside it.
using Item = std::pair<std::string, std::string>;

/// "new is 2.10x faster than old (1.80x to 2.45x): 2.52 s to 1.20 s"
std::string answerPhrase(const compare::Comparison &Comparison, size_t Run);
/// "In CPU time it is the same (0.85x to 1.22x): 2.52 s to 2.47 s"
std::string cpuTimePhrase(const compare::Comparison &Comparison, size_t Run);
/// {"-912 ms", "dot.c:12 in dot, 1.83 s to 918 ms: now vectorized, 8 wide"}
std::vector<Item> causeItems(const compare::Comparison &Comparison, size_t Run);
/// What the verdicts rest on.
std::string methodPhrase(const compare::Comparison &Comparison);

Table runTable(const compare::Comparison &Comparison);
/// A row for each loop or function, and a column for each run; several tables
/// if there are many runs.
std::vector<Table> overviewTables(const compare::Comparison &Comparison,
                                  const compare::Selection &Chosen);

/// One loop or function, with a row for each run.
struct Detail {
  std::string Title;
  Table Figures{/*Indent=*/2};
  std::vector<Item> Items = {};
};
std::vector<Detail> detailsOf(const compare::Comparison &Comparison,
                              const compare::Selection &Chosen);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_DIFFERENCES_H
