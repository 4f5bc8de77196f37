//===- TuneMarkdown.cpp - What tune found, for a pull request -------------===//

#include "tools/views/Views.h"
#include "tools/views/markdown/Writing.h"
#include "tools/views/text/Trials.h"

using namespace llvm;
using namespace loopreport::views::markdown;
using namespace loopreport::views::text;

namespace loopreport::views {

void printTuneMarkdown(raw_ostream &Out, const tune::TuneResult &TuneResult) {
  Out << "### " << escaped(tuneAnswer(TuneResult)) << "\n\n";
  for (const std::string &Warning : TuneResult.Warnings)
    printNote(Out, "Warning", prose(Warning));
  for (const Step &Step : stepsOf(TuneResult)) {
    Out << escaped(Step.Where) << ":\n\n<pre>" << inHtml(Step.Paste)
        << "</pre>\n\n";
    for (const std::string &Note : Step.Notes)
      Out << "- " << prose(Note) << '\n';
    Out << '\n';
  }
  if (std::string Loops = loopGainsPhrase(TuneResult); !Loops.empty())
    Out << "With all that: " << escaped(Loops) << "\n\n";
  printTable(Out, trialTable(TuneResult));
  Out << "<sub>" << prose(tuneMethodPhrase(TuneResult)) << "</sub>\n";
}

} // namespace loopreport::views
