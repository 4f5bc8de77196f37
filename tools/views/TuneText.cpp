//===- TuneText.cpp - What tune found, for a terminal ---------------------===//
//
//   1.85x faster (1.79x to 1.91x): 1.32 s, down from 2.44 s
//
//   Before the loop at dot.c:12, in dot:
//       #pragma clang loop vectorize(enable)
//     - assumes that floating-point sums may be reordered
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/text/Trials.h"

#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::views::text;

namespace loopreport::views {

void printTuneText(raw_ostream &Out, const tune::TuneResult &TuneResult) {
  paragraph(Out, "", tuneAnswer(TuneResult), Style::Plain, Style::Strong);
  for (const Step &Step : stepsOf(TuneResult)) {
    paragraph(Out << '\n', "", Step.Where + ":");
    // Not wrapped, so that it can be pasted.
    std::vector<std::string> Lines = linesOf(Step);
    for (const std::string &Line : Lines) {
      paint(Out << "    ", printable(Line),
            Lines.size() == 1 || Line.starts_with('+') ? Style::Good
                                                       : Style::Plain);
      Out << '\n';
    }
    for (const std::string &Note : Step.Notes)
      paragraph(Out, "  - ", Note);
  }
  if (std::string Loops = loopGainsPhrase(TuneResult); !Loops.empty())
    paragraph(Out << '\n', "With all that: ", Loops);
  trialTable(TuneResult).print(Out << '\n');
  for (const TuneList &List : listsOf(TuneResult)) {
    paragraph(Out << '\n', "", List.Title + ":");
    for (const std::string &Item : List.Items)
      paragraph(Out, "  - ", Item);
  }
  paragraph(Out << '\n', "", tuneMethodPhrase(TuneResult));
}

} // namespace loopreport::views
