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

void printTuneText(raw_ostream &Out, const tune::TuneResult &Of) {
  paragraph(Out, "", tuneAnswer(Of), Style::Plain, Style::Strong);
  for (const Step &Each : stepsOf(Of)) {
    paragraph(Out << '\n', "", Each.Where + ":");
    // On one line, to be pasted.
    paint(Out << "    ", printable(Each.Paste), Style::Good);
    Out << '\n';
    for (const std::string &Note : Each.Notes)
      paragraph(Out, "  - ", Note);
  }
  if (std::string Loops = loopGainsPhrase(Of); !Loops.empty())
    paragraph(Out << '\n', "With all that: ", Loops);
  trialTable(Of).print(Out << '\n');
  paragraph(Out << '\n', "", tuneMethodPhrase(Of));
}

} // namespace loopreport::views
