//===- ComparisonText.cpp - A comparison for a terminal -------------------===//
//
// The answer comes first:
//
//   new is 1.44x faster than old (1.25x to 1.66x): 3.01 s to 2.09 s
//      -912 ms  dot.c:12 in dot, 1.83 s to 918 ms: now vectorized, 8 wide
//        -8 ms  everything else
//   In CPU time it is 1.44x faster (1.25x to 1.66x): 3.00 s to 2.08 s
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/text/Differences.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::compare;
using namespace loopreport::views::text;

namespace loopreport::views {
namespace {

void printTables(raw_ostream &Out, const Comparison &Comparison,
                 const Selection &Chosen) {
  runTable(Comparison).print(Out);
  for (const Table &OverviewTable : overviewTables(Comparison, Chosen))
    OverviewTable.print(Out << '\n');
}

void printWarnings(raw_ostream &Out, const Comparison &Comparison) {
  for (const std::string &Warning : Comparison.Warnings)
    paragraph(Out, "warning: ", Warning, Style::Warning);
  if (!Comparison.Warnings.empty())
    Out << '\n';
}

} // namespace

void printComparisonText(raw_ostream &Out, const Comparison &Comparison,
                         const Selection &Chosen) {
  for (size_t Run = 0; Run < Comparison.Runs.size(); ++Run) {
    if (Run == Comparison.Reference)
      continue;
    paragraph(Out, "", answerPhrase(Comparison, Run), Style::Plain,
              Style::Strong);
    for (const auto &[Amount, Text] : causeItems(Comparison, Run))
      paragraph(Out, formatv("{0,10}  ", Amount).str(), Text);
    paragraph(Out, "", cpuTimePhrase(Comparison, Run));
    Out << '\n';
  }
  printWarnings(Out, Comparison);
  printTables(Out, Comparison, Chosen);
  for (const Detail &Detail : detailsOf(Comparison, Chosen)) {
    Out << '\n';
    paragraph(Out, "", Detail.Title, Style::Plain, Style::Strong);
    Detail.Figures.print(Out);
    for (const auto &[Label, Text] : Detail.Items)
      paragraph(Out, formatv("  {0,-10}", Label).str(), Text);
  }
  Out << '\n';
  paragraph(Out, "", methodPhrase(Comparison));
}

void printScalingText(raw_ostream &Out, const Comparison &Comparison,
                      const Selection &Chosen) {
  printTables(Out, Comparison, Chosen);
  Out << '\n';
  printWarnings(Out, Comparison);
}

} // namespace loopreport::views
