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

void printTables(raw_ostream &Out, const Comparison &Of,
                 const Selection &Chosen) {
  runTable(Of).print(Out);
  for (const Table &Each : overviewTables(Of, Chosen)) {
    Out << '\n';
    Each.print(Out);
  }
}

void printWarnings(raw_ostream &Out, const Comparison &Of) {
  for (const std::string &Each : Of.Warnings)
    paragraph(Out, "warning: ", Each, Style::Warning);
  if (!Of.Warnings.empty())
    Out << '\n';
}

} // namespace

void printComparisonText(raw_ostream &Out, const Comparison &Of,
                         const Selection &Chosen) {
  for (size_t Run = 0; Run < Of.Runs.size(); ++Run) {
    if (Run == Of.Reference)
      continue;
    paragraph(Out, "", answerPhrase(Of, Run), Style::Plain, Style::Strong);
    for (const auto &[Amount, Text] : causeItems(Of, Run))
      paragraph(Out, formatv("{0,10}  ", Amount).str(), Text);
    paragraph(Out, "", cpuTimePhrase(Of, Run));
    Out << '\n';
  }
  printWarnings(Out, Of);
  printTables(Out, Of, Chosen);
  for (const Detail &Each : detailsOf(Of, Chosen)) {
    Out << '\n';
    paragraph(Out, "", Each.Title, Style::Plain, Style::Strong);
    Each.Figures.print(Out);
    for (const auto &[Label, Text] : Each.Items)
      paragraph(Out, formatv("  {0,-10}", Label).str(), Text);
  }
  Out << '\n';
  paragraph(Out, "", methodPhrase(Of));
}

void printScalingText(raw_ostream &Out, const Comparison &Of,
                      const Selection &Chosen) {
  printTables(Out, Of, Chosen);
  Out << '\n';
  printWarnings(Out, Of);
}

} // namespace loopreport::views
