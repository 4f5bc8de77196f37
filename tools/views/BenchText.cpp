//===- BenchText.cpp - A benchmark run for a terminal ---------------------===//
//
//   Against main: 1 regressed, 5 same; geometric mean 0.871x
//
//   attention regressed against main: 412.1 ms, was 180.3 ms (0.437x)
//     `attention.c:42` is no longer vectorized: a call to `log` was added
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/text/Benchmarks.h"

using namespace llvm;
using namespace loopreport::views::text;

namespace loopreport::views {

void printBenchText(raw_ostream &Out, const bench::Assessment &Assessment) {
  for (const std::string &Line : outcomePhrases(Assessment))
    paragraph(Out, "", Line, Style::Plain, Style::Strong);
  paragraph(Out, "this run: ", originPhrase(Assessment.Now));
  for (const bench::Baseline &Baseline : Assessment.Baselines)
    paragraph(Out, "",
              Baseline.Name + ": " + originPhrase(Baseline.Latest) +
                  (Baseline.History.empty() ? ", interleaved" : ""));
  for (auto [Place, Notice] : enumerate(noticesOf(Assessment))) {
    paragraph(Out << (Place ? "" : "\n"), "", Notice.Text, Style::Plain,
              Notice.Verdict == stats::Verdict::Faster ? Style::Good
                                                       : Style::Warning);
    for (const std::string &Cause : Notice.Causes)
      paragraph(Out, "  ", Cause);
  }
  for (const bench::Group &Group : Assessment.Groups) {
    Out << '\n';
    if (Assessment.Groups.size() > 1 || !Group.Name.empty())
      paragraph(Out, "", groupPhrase(Assessment, Group), Style::Plain,
                Style::Strong);
    benchmarkTable(Assessment, Group.Rows).print(Out);
  }
  paragraph(Out << '\n', "", benchMethodPhrase(Assessment));
}

} // namespace loopreport::views
