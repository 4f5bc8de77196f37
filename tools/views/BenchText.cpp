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

void printBenchText(raw_ostream &Out, const bench::Assessment &Of) {
  for (const std::string &Line : outcomePhrases(Of))
    paragraph(Out, "", Line, Style::Plain, Style::Strong);
  paragraph(Out, "this run: ", originPhrase(Of.Now));
  for (const bench::Baseline &Each : Of.Baselines)
    paragraph(Out, "",
              Each.Name + ": " + originPhrase(Each.Latest) +
                  (Each.History.empty() ? ", interleaved" : ""));
  for (auto [Place, Each] : enumerate(noticesOf(Of))) {
    paragraph(Out << (Place ? "" : "\n"), "", Each.Text, Style::Plain,
              Each.Verdict == stats::Verdict::Faster ? Style::Good
                                                     : Style::Warning);
    for (const std::string &Cause : Each.Causes)
      paragraph(Out, "  ", Cause);
  }
  for (const bench::Group &Each : Of.Groups) {
    Out << '\n';
    if (Of.Groups.size() > 1 || !Each.Name.empty())
      paragraph(Out, "", groupPhrase(Of, Each), Style::Plain, Style::Strong);
    benchmarkTable(Of, Each.Rows).print(Out);
  }
  paragraph(Out << '\n', "", benchMethodPhrase(Of));
}

} // namespace loopreport::views
