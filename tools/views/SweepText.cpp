//===- SweepText.cpp - A sweep's summary for a terminal -------------------===//
//
//   gather: cost against the cache lines touched
//   Points   16, with 9 launches each, on CPU 1 of node7
//   Fastest  11.2 ticks a step, at COLD=0 LINES=1
//   ...
//   COLD explains 86.1% of the variation in tsc, and noise between
//   launches 1.2%.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/text/Influences.h"

using namespace llvm;

namespace loopreport::views {

void printSweepText(raw_ostream &Out, const sweep::Table &Table,
                    const sweep::Summary &About) {
  constexpr size_t LabelWidth = 9;
  text::paragraph(
      Out, "",
      Table.Name + (Table.Description.empty() ? "" : ": " + Table.Description),
      text::Style::Plain, text::Style::Strong);
  for (auto [Label, Text] : text::sweepFacts(Table, About)) {
    Label.resize(LabelWidth, ' ');
    text::paragraph(Out, Label, Text);
  }
  if (std::string Verdict = text::sweepVerdict(About); !Verdict.empty())
    text::paragraph(Out << '\n', "", Verdict);
  if (text::Table Ranked = text::influenceTable(About); !Ranked.body().empty())
    Ranked.print(Out << '\n');
}

} // namespace loopreport::views
